"""A title less what a template adds to it: the site's name and a page counter."""

import re
from functools import lru_cache

from newsclip.text.languages import any_word

MAX_TITLE_LENGTH = 400  # four times the longest headlines in common use

_PAGE_WORDS = any_word("pager.page", "pager.page_abbreviations")
_OF = f"/|{any_word('pager.of')}"
_WORDED = (
    rf"(?:(?:{_PAGE_WORDS}) ?\d{{1,3}}(?: ?(?:{_OF}) ?\d{{1,3}})?"
    r"|第 ?[\d一二三四五六七八九十]{1,3} ?[页頁](?: ?[/,，] ?共 ?\d{1,3} ?[页頁])?"
    r"|\d{1,3}(?: ?/ ?\d{1,3})? ?(?:ページ目?|페이지)|\d{1,3}\. (?:sayfa|oldal))"
)
_BARE = rf"(?:\d{{1,2}}(?: ?(?:{_OF}) ?\d{{1,2}})?|[二三四五六七八九十])"
_BARS = r"[-–—|｜:,_·•»/]"
_ENDS = rf"(?=$| {_BARS}| ?[|｜_])"
_PAGE_COUNTER = re.compile(
    rf"(?: ?{_BARS})? ?[(\[（【] ?{_WORDED} ?[)\]）】]"
    rf"|(?: ?{_BARS})? ?[(\[（【] ?{_BARE} ?[)\]）】]{_ENDS}"
    rf"| ?{_BARS} ?{_WORDED}{_ENDS}"
    rf"| (?:{_PAGE_WORDS}) \d{{1,3}} ?(?:{_OF}) ?\d{{1,3}}{_ENDS}"
    rf"| ?(?=第|\d{{1,3}}ページ目){_WORDED}{_ENDS}"
    rf"| [-–—|] \d{{1,2}} ?(?:/|of) ?\d{{1,2}}{_ENDS}"
    rf"|^{_WORDED} ?[-–—|:] ",
    re.IGNORECASE,
)
# How every counter ends, which is far quicker to rule out.
_COUNTER_SIGN = re.compile(
    rf"[\d二三四五六七八九十](?<!\d{{4}})"
    rf"(?: ?(?:$|[)\]）】页頁ペ페]|{_BARS}(?!\d))|\. [SsOo])"
)

# A headline may hold a dash or a colon, but hardly ever a strong separator.
_WIDE = r"[^\x00-\u2e7f]"
_STRONG = rf" ?(?:\|+|｜|::) ?| (?:›|//) |(?<={_WIDE}) ?_+ ?|_+(?={_WIDE})"
_WEAK = rf" (?:-+|[–—·•/>~*:»«]) |: |(?<={_WIDE})(?:-+|－|—+)|(?:-+|－)(?={_WIDE})"
_STRONG_SEPARATOR = re.compile(_STRONG)
_SEPARATOR = re.compile(f"(?=[- |｜:_－—])({_STRONG}|{_WEAK})")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_HOST_NOISE = {"www", "com", "org", "net", "co", "gov", "edu", "blog", "news"}
_NAME_SLACK = 9  # letters that a site's name may gain in a title: "The", "Online"
_MAX_NAME_WORDS, _MAX_NAME_LENGTH = 4, 100
_MIN_NAME_LENGTH = 4  # a shorter name turns up inside ordinary words


def strip_page_counter(title: str) -> str:
    """Return the title without "(2)", "- Page 2 of 3", "第2页" or the like."""
    if not _COUNTER_SIGN.search(title):
        return title
    return _PAGE_COUNTER.sub("", title).strip() or title


@lru_cache(maxsize=128)  # a page repeats its title in many places
def letters_of(text: str) -> str:
    """Return a text without its case, spaces and punctuation, to compare it."""
    return _NOT_ALPHANUMERIC.sub("", text.casefold())


class SiteName:
    """The names under which a site signs its pages."""

    def __init__(self, names: list[str], host: str, title: str) -> None:
        host = host.removeprefix("www.")
        labels = set(host.split(".")[:-1]) - _HOST_NOISE
        known = [*names, host, *(label for label in labels if not label.isdigit())]
        self._names = {letters_of(name[:MAX_TITLE_LENGTH]) for name in known} - {""}
        if not names and len(pieces := pieces_of(title)) > 1:
            names = [piece for piece in (pieces[-1], pieces[0]) if self._is_in(piece)]
            last = _STRONG_SEPARATOR.split(title)[-1]
            names += [last] * (last == pieces[-1] and len(last) < len(title) / 2)
        fitting = (
            n.strip() for n in names if len(n) <= _MAX_NAME_LENGTH and "://" not in n
        )
        self.name = next(fitting, None)  # to show

    def _is_in(self, text: str) -> bool:
        """True of "The Wexmoor Ledger" for `ledger.example`, but not of a headline."""
        words = set(map(letters_of, text.split()))
        is_brief = len(words) <= _MAX_NAME_WORDS
        return self.resembles(text) or (is_brief and not words.isdisjoint(self._names))

    def matches(self, text: str) -> bool:
        return letters_of(text) in self._names

    def resembles(self, text: str) -> bool:
        letters = letters_of(text)
        for name in self._names:
            shorter, longer = sorted((len(name), len(letters)))
            is_close = shorter >= max(_MIN_NAME_LENGTH, longer - _NAME_SLACK)
            if is_close and (name in letters or name.startswith(letters)):
                return True
        return letters in self._names

    def strip_from(self, title: str) -> str:
        pieces = _SEPARATOR.split(title)  # the separators are the odd ones
        if len(pieces) == 1:
            return title
        while len(pieces) > 1 and pieces[-2] != ": " and self.resembles(pieces[-1]):
            del pieces[-2:]
        if len(pieces) > 1 and self.matches(pieces[0]) and pieces[1] != ": ":
            del pieces[:2]
        if any(map(_STRONG_SEPARATOR.fullmatch, pieces[1::2])):
            pieces = [max(_STRONG_SEPARATOR.split("".join(pieces)), key=len)]
        return "".join(pieces).strip() or title


def pieces_of(title: str) -> list[str]:
    return _SEPARATOR.split(title)[::2]
