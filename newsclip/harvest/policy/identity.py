"""Which story a fetch is. Two URLs are one story only on evidence."""

import re
from collections.abc import Iterator
from urllib.parse import parse_qsl, urlsplit

from rapidfuzz.distance import Indel

from newsclip.harvest.policy.visit import Effects, Knowledge, Page, Record, Visit
from newsclip.storage.values import StoryState, UrlState
from newsclip.text.dates import timestamp
from newsclip.urls import site_key
from newsclip.urls.hints import looks_like_story
from newsclip.urls.identity import ID_PARAMETER, address_key, digest, story_id

_HASH_LENGTH, _MARK_LENGTH = 16, 6  # digits that the state keeps
_END_PARAGRAPHS = 4
_NEARLY_SAME = 0.9  # of the words, since two fetches may differ in a promotion
_MOST_ASKED = 3
# An id, but no year or day.
_NUMBER = re.compile(r"(?<!\d)(?!(?:19|20)\d\d(?:[01]\d[0-3]\d)?(?!\d))\d{4,}")
_DIGITS = re.compile(r"\d+")


def story_of(record: Record, written: float) -> StoryState:
    paragraphs = _paragraphs(record)
    ends = dict.fromkeys(paragraphs[:_END_PARAGRAPHS] + paragraphs[-_END_PARAGRAPHS:])
    return StoryState(
        id=str(record["id"]),
        home=address_key(record["url"]),
        revision=int(record.get("revision", 1)),
        content_hash=record["content_hash"][:_HASH_LENGTH],
        title=title_hash(record.get("title")),
        paragraph_hashes=[digest(paragraph)[:_MARK_LENGTH] for paragraph in ends],
        length=len(record.get("text") or ""),
        pages=len(record.get("pages") or ()),
        complete=record.get("complete", True),
        paywalled=record.get("paywalled", False),
        modified=record.get("modified"),
        written=written,
        published=record.get("published"),
        opt_outs=record.get("opt_outs") or (),
        attributed=bool(record.get("published") or record.get("authors")),
        withdrawn=bool(record.get("withdrawn_at")),
        is_wall=record.get("revision_reason") == "not_a_story",
        extractor=digest(f"{record.get('extractor')} {record.get('method')}")[:6],
    )


def story_on(page: Page) -> StoryState:
    record = {**page._asdict(), "id": "", "content_hash": ""}
    return story_of(record, 0)._replace(attributed=page.is_attributed)


def title_hash(title: str | None) -> str:
    return digest(title or "")[:_MARK_LENGTH]


def is_related(one: StoryState, other: StoryState) -> bool:
    """Whether they share their headline or a paragraph."""
    return one.title == other.title or bool(shared_paragraphs(one, other))


def shared_paragraphs(one: StoryState, other: StoryState) -> int:
    return len(set(one.paragraph_hashes) & set(other.paragraph_hashes))


def is_successor(
    new: StoryState, record: Record, old: StoryState, known: Knowledge
) -> bool:
    """Whether its headline, its text and its day of publication are all new."""
    if not has_new_day(new, old) or new.title == old.title:
        return False
    if not (recent := known.recent(old.id)):
        return not _shares_most(new, old)
    # Two issues of a briefing share their greeting and their closing lines.
    fresh = set(_paragraphs(record)) - set(_paragraphs(recent.record))
    kept = set(_paragraphs(record)) - fresh
    return sum(map(len, kept)) < min(sum(map(len, fresh)), old.length / 2)


def has_new_day(new: StoryState, old: StoryState) -> bool:
    return bool(new.published and old.published) and _day(new) != _day(old)


def slug_of(key: str) -> str:
    """Return what names the story in a URL's key: its number, or else its last part."""
    path, _, query = key.partition("?")
    pairs = parse_qsl(query)
    ids = [
        f"{k}={v}" for k, v in pairs if ID_PARAMETER.fullmatch(k) or k.endswith("no")
    ]
    number = max(_NUMBER.findall(path.partition("/")[2]), key=len, default=None)
    return "&".join([number or path.rpartition("/")[2], *ids])


def hints_for(story: StoryState, record: Record, guid: str | None) -> Effects:
    """Index a story, so that a URL to which it moves leads to it."""
    lasting, passing = _hints(story, record, guid)
    return Effects(
        hints=dict.fromkeys(lasting, story.id),
        passing_hints=dict.fromkeys(passing, story.id),
    )


def address_hint(key: str) -> str:
    """Return the hint for a URL to which a story's own has redirected."""
    return digest("address", key)[:12]


def identify(
    new: StoryState, record: Record, asked: UrlState, visit: Visit, known: Knowledge
) -> tuple[StoryState | None, str]:
    """Return the story that a fetch is of, or None, and the id that it has.

    The story's `home` is the fetch's own if it has moved there.
    """
    here = known.url(record["url"])
    holders = [
        (url, story) for url in (here, asked) if (story := known.story(url.story))
    ]
    for url, old in sorted(holders, key=lambda pair: pair[0].kind != "story"):
        if not old.is_wall and _still_serves(old, new, url, record, known):
            return (old._replace(home=new.home) if url.kind == "story" else old), old.id
    # Where pages share a canonical URL, or stories a URL, the later ones get their own.
    own = story_id(record["url"], None, ""), digest("page", new.home)
    dated = (
        digest("page", new.home, _day(new)),
        digest("page", new.home, new.content_hash),
    )
    ids = list(dict.fromkeys([new.id, *own, *dated]))
    named = list(_taken(ids, known))
    for old in named:
        is_here = old.home == new.home and not old.is_wall
        if is_here and not has_new_day(new, old):
            return old, old.id
    hints = [hint for some in _hints(new, record, asked.origin.guid) for hint in some]
    hints.insert(0, address_hint(new.home))
    candidates = {one.id: one for one in [*named, *known.hinted(hints)]}
    others = [one for one in candidates.values() if one.home != new.home]
    for old in others:
        if _is_copy(new, record, old, known):
            return old, old.id
    others = [
        one for one in others if not _is_another_outlets(one, record, visit, known)
    ]
    for old in others[:_MOST_ASKED]:
        if found := _ask(new, record, old, visit, known):
            return found, found.id
    for url, old in holders:
        if old.is_wall and url.kind == "story":  # the story takes its place
            return old._replace(home=new.home), old.id
    return None, ids[min(len(named), len(ids) - 1)]


def url_of(story: StoryState, neighbour: str, known: Knowledge) -> UrlState:
    """Return a story's home. A retired one has lost its scheme and any `www.`."""
    if (url := known.urls_by_key([story.home]).get(story.home)) and url.url:
        return url
    parts, host = urlsplit(neighbour), story.home.partition("/")[0]
    www = "www." * (parts.netloc == f"www.{host}")
    return known.url(f"{parts.scheme}://{www}{story.home}")


def _taken(ids: list[str], known: Knowledge) -> Iterator[StoryState]:
    for one in ids:
        if not (story := known.story(one)):
            return
        yield story


def _still_serves(
    old: StoryState, new: StoryState, url: UrlState, record: Record, known: Knowledge
) -> bool:
    """Whether a URL that has held a story holds it still, or has redirected for it."""
    if url.kind == "story":
        return url.key != new.home or not is_successor(new, record, old, known)
    is_alike = new.title == old.title or _shares_most(new, old)
    is_same_site = site_key(f"//{old.home}") == site_key(record["url"])
    return is_alike and is_same_site and _is_same_time(new, old)


def _is_copy(
    new: StoryState, record: Record, old: StoryState, known: Knowledge
) -> bool:
    """On another site, the same text is a reprint and a story of its own."""
    is_same_site = site_key(f"//{old.home}") == site_key(record["url"])
    if not is_same_site or not _is_same_time(new, old) or old.is_wall:
        return False
    if new.content_hash == old.content_hash:
        return True
    recent = known.recent(old.id)
    if recent and _is_canonical(new, record, old, recent.record):
        # A template may give every story one canonical URL, and a column one headline.
        fewest = min(len(new.paragraph_hashes), len(old.paragraph_hashes))
        return 2 * shared_paragraphs(new, old) > fewest
    text = recent.record["text"] if recent else ""
    return new.title == old.title and _is_nearly(record["text"], text, new, old)


def _is_canonical(
    new: StoryState, record: Record, old: StoryState, was: Record
) -> bool:
    """Whether a canonical link joins them, directly or through a third URL."""
    own, other = (address_key(one.get("canonical_url") or "") for one in (record, was))
    is_shared = bool(own) and own == other and new.title == old.title
    return own == old.home or other == new.home or is_shared


def _is_another_outlets(
    old: StoryState, record: Record, visit: Visit, known: Knowledge
) -> bool:
    """Agency copy has one headline and time at many outlets, and none has moved."""
    site, owners = site_key(f"//{old.home}"), visit.outlet.owners
    home = known.urls_by_key([old.home]).get(old.home)
    owner = owners.get(home.outlet if home else "") or owners.get(site)
    return site != site_key(record["url"]) and owner not in (None, visit.outlet.key)


def _ask(
    new: StoryState, record: Record, old: StoryState, visit: Visit, known: Knowledge
) -> StoryState | None:
    """Fetch a likely story's URL, and return the story if it leads to this one."""
    home = url_of(old, record["url"], known)
    is_just_served = home.checked == visit.started and not home.attempts
    if home.story != old.id or is_just_served or old.is_wall:
        return None
    page = known.page(home.url)
    if new.home in (address_key(page.url), address_key(page.canonical_url or "")):
        is_moved = address_key(page.url) == new.home or is_related(story_on(page), new)
        return old._replace(home=new.home) if is_moved else None
    now = story_on(page)
    text = record["text"][: len(page.text)] if new.pages > 1 else record["text"]
    is_same = now.title == new.title and _is_same_time(
        new, now if now.published else old
    )
    is_same &= site_key(page.url) == site_key(record["url"])
    return old if is_same and _is_nearly(text, page.text, new, old) else None


def _is_nearly(text: str, other: str, new: StoryState, old: StoryState) -> bool:
    is_same_name = slug_of(new.home) == slug_of(old.home) and (
        "?" not in new.home or looks_like_story(f"//{new.home.partition('?')[0]}")
    )
    has_other_figures = text != other and _DIGITS.sub("", text) == _DIGITS.sub(
        "", other
    )
    if has_other_figures and not (is_same_name or "T" in (new.published or "")):
        return False  # two draws of a lottery, with no time to tell them apart
    words = [one.split() if " " in one else one for one in (text, other)]
    return bool(Indel.normalized_similarity(*words, score_cutoff=_NEARLY_SAME))


def _is_same_time(one: StoryState, other: StoryState) -> bool:
    first, second = one.published, other.published
    if not first or not second:
        return True
    if "T" in first and "T" in second:
        return timestamp(first) == timestamp(second)
    return first[:10] == second[:10]


def _shares_most(new: StoryState, old: StoryState) -> bool:
    return 2 * shared_paragraphs(new, old) > len(old.paragraph_hashes)


def _hints(
    story: StoryState, record: Record, guid: str | None
) -> tuple[list[str], list[str]]:
    """Return the hints that last, and those that pass. None is evidence."""
    site, slug = site_key(f"//{story.home}"), slug_of(story.home)
    time = story.published if "T" in (story.published or "") else None
    passage = max(_paragraphs(record), key=len)
    lasting = [
        ("slug", slug, story.title),  # on any host
        ("title", story.title, time),
        ("number", site, slug if _DIGITS.search(slug) and "-" not in slug else None),
        ("time", site, time) if time else ("passage", site, passage),
    ]
    passing = [
        ("guid", guid),
        ("slug", site, slug),
        ("title", site, story.title),
        ("passage", site, passage if time else None),
    ]
    return (
        [digest(*map(str, hint))[:12] for hint in lasting if hint[-1]],
        [digest(*map(str, hint))[:12] for hint in passing if hint[-1]],
    )


def _paragraphs(record: Record) -> list[str]:
    return str(record.get("text") or "").split("\n\n")  # a pipeline may remove it


def _day(story: StoryState) -> str:
    return (story.published or "")[:10]
