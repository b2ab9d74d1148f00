"""A title as declared, less what a template adds to it: the site's name and a page counter."""

import re
from functools import lru_cache

MAX_TITLE_LENGTH = 400  # four times the longest headlines in common use

_PAGE_WORDS = (
    r"page|pg\.?|p\.|seite|página|pagina|pág\.?|strona|str\.|strana|страница|стр\.|сторінка|sayfa|sida|side"
    r"|sivu|halaman|trang|σελίδα|oldal|صفحة|الصفحة|עמוד|หน้า|페이지|ページ"
)
_OF = "/|of|von|de|di|sur|van|z|из|з|av|af|dari|από|من"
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
    rf"[\d二三四五六七八九十](?<!\d{{4}})(?: ?(?:$|[)\]）】页頁ペ페]|{_BARS}(?!\d))|\. [SsOo])"
)

# A headline may hold a dash or a colon, but hardly ever one of the strong separators.
_STRONG = r" ?(?:\|+|｜|::) ?| (?:›|//) |(?<=[^\x00-\u2e7f]) ?_+ ?|_+(?=[^\x00-\u2e7f])"
_WEAK = r" (?:-+|[–—·•/>~*:»«]) |: |(?<=[^\x00-\u2e7f])(?:-+|－|—+)|(?:-+|－)(?=[^\x00-\u2e7f])"
_STRONG_SEPARATOR = re.compile(_STRONG)
_SEPARATOR = re.compile(f"(?=[- |｜:_－—])({_STRONG}|{_WEAK})")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_HOST_NOISE = frozenset(
    {"www", "com", "org", "net", "co", "gov", "edu", "blog", "news"}
)
_NAME_SLACK = (
    9  # letters that a site's name may gain in a title: "The", "Online", "News"
)
_MIN_NAME_LENGTH = 4  # a shorter name turns up inside ordinary words


def strip_page_counter(title: str) -> str:
    """The title without "(2)", "- Page 2 of 3", "第2页" or the like."""
    if not _COUNTER_SIGN.search(title):
        return title
    return _PAGE_COUNTER.sub("", title).strip() or title


@lru_cache(maxsize=128)  # a page repeats its title in many places
def letters_of(text: str) -> str:
    """What is left to compare once case, spacing and marks are set aside."""
    return _NOT_ALPHANUMERIC.sub("", text.casefold())


class SiteName:
    """The names under which a site signs its pages."""

    def __init__(self, names: list[str], host: str) -> None:
        host = host.removeprefix("www.")
        labels = [
            label
            for label in host.split(".")[:-1]
            if label not in _HOST_NOISE and not label.isdigit()
        ]
        self._names = {
            letters_of(name[:MAX_TITLE_LENGTH]) for name in (*names, host, *labels)
        } - {""}

    def matches(self, text: str) -> bool:
        return letters_of(text) in self._names

    def resembles(self, text: str) -> bool:
        letters = letters_of(text)
        return letters in self._names or any(
            (
                name in letters
                and len(name) >= _MIN_NAME_LENGTH
                and len(letters) <= len(name) + _NAME_SLACK
            )
            or (
                name.startswith(letters)
                and len(letters) >= max(_MIN_NAME_LENGTH, len(name) - _NAME_SLACK)
            )
            for name in self._names
        )

    def strip_from(self, title: str) -> str:
        pieces = _SEPARATOR.split(title)  # the separators are the odd ones
        if len(pieces) == 1:
            return title
        while len(pieces) > 1 and pieces[-2] != ": " and self.resembles(pieces[-1]):
            del pieces[-2:]
        if len(pieces) > 1 and self.matches(pieces[0]) and pieces[1] != ": ":
            del pieces[:2]
        if any(map(_STRONG_SEPARATOR.fullmatch, pieces[1::2])):
            return (
                max(_STRONG_SEPARATOR.split("".join(pieces)), key=len).strip() or title
            )
        return "".join(pieces).strip() or title


def pieces_of(title: str) -> list[str]:
    return _SEPARATOR.split(title)[::2]
