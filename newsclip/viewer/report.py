"""The page for a harvest. The browser decompresses only the stories that it needs."""

import gzip
import json
import math
import shlex
from base64 import b64encode
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from time import time

from newsclip.options import Options
from newsclip.records.queries import SearchText
from newsclip.records.reader import RecordReader
from newsclip.storage.values import DAY
from newsclip.text.dates import timestamp, utc_time
from newsclip.viewer.document import TEMPLATES, write_document
from newsclip.viewer.outlets import OutletReport, chart_days, list_outlets
from newsclip.viewer.sanitising import Sanitiser
from newsclip.viewer.stories import LOW_CONFIDENCE, Story

CHUNK_SIZE = 100  # stories; a chunk opens in a few milliseconds
_COMPRESSION = 4  # higher levels take twice the time to save a twentieth
_ASSETS = "report.css chunks.js query.js list.js report.js".split()


def report_page(
    name: str,
    stories: Sequence[Story],
    reader: RecordReader,
    reports: Sequence[OutletReport] | None,
    options: Options,
    remote: bool,
    skipped_in: str = "",
) -> bytes:
    """`reports` is None without a state.

    `reader` knows the lines that it skipped. Of several files, `skipped_in` names the
    one with the first of them.
    """
    now = time()
    outlets = list_outlets(stories, reports or ())
    outlet_of = {story: outlet.name for outlet in outlets for story in outlet.stories}
    entries = [_entry(story, outlet_of[story], now) for story in stories]
    by_id, reprints = {story.id: story for story in stories}, defaultdict(list)
    for story in stories:
        reprints[story.reprint_of].append(story)
    template = TEMPLATES.get_template("stored_story.html")
    clean = Sanitiser(remote, options.video_hosts).clean

    def rendered(story: Story) -> list[str]:
        frame = template.render(
            story=story,
            source=by_id.get(story.reprint_of),
            reprints=reprints[story.id],
            quoted_url=shlex.quote(story.url or ""),
        )
        return [frame, clean(story.html)]

    return write_document(
        "report.html",
        _ASSETS,
        remote,
        name=name,
        stories=stories,
        lines=reader,
        skipped_in=skipped_in,
        made=utc_time(now),
        written_today=sum(_age(story, now) <= 1 for story in stories),
        has_state=reports is not None,
        outlets=outlets,
        days=chart_days(outlets),
        kinds=Counter(kind for story in stories for kind in _kinds(story)),
        queries=sorted({query for story in stories for query in story.matches}),
        languages=sorted({_language(story) for story in stories}),
        low_confidence=LOW_CONFIDENCE,
        index=_compressed(entries),
        chunk_size=CHUNK_SIZE,
        story_chunks=_chunks(stories, rendered),
        word_chunks=_chunks(stories, _words),
    )


def _entry(story: Story, outlet: str, now: float) -> dict[str, object]:
    """Return what the list shows of a story, and sorts and filters it by."""
    return {
        "id": story.id,
        "source": story.reprint_of or story.id,
        "title": story.title or story.url or "No headline",
        "direction": story.direction,
        "outlet": outlet,
        "time": story.time,
        "fetched": story.written,
        "age": _age(story, now),
        "confidence": story.confidence,
        "length": len(story.text),
        "language": _language(story),
        "kinds": _kinds(story),
        "matches": story.matches,
        "about": "\n".join(
            [story.url or "", story.section, *story.authors, *story.tags]
        ),
    }


def _age(story: Story, now: float) -> int:
    """Return the days since its latest revision was written, rounded up."""
    return math.ceil((now - (timestamp(story.written) or 0)) / DAY)


def _kinds(story: Story) -> list[str]:
    kinds = {
        "watchlist match": story.matches,
        "corrected": story.corrections,
        "withdrawn": story.withdrawn_at,
        "reprint": story.reprint_of,
        "low confidence": story.is_doubtful,
        "incomplete": not story.complete,
        "no date": not story.published,
        "paywalled": story.paywalled,
        "not an article": not story.is_article,
    }
    return [kind for kind, applies in kinds.items() if applies]


def _language(story: Story) -> str:
    return story.language.partition("-")[0].lower() or "unknown"


def _words(story: Story) -> str:
    """Return the folded text that `query.js` searches."""
    return SearchText(vars(story)).cased


def _chunks(stories: Sequence[Story], form: Callable[[Story], object]) -> Iterator[str]:
    for start in range(0, len(stories), CHUNK_SIZE):
        yield _compressed(list(map(form, stories[start : start + CHUNK_SIZE])))


def _compressed(value: object) -> str:
    encoded = json.dumps(value, ensure_ascii=False).encode()
    return b64encode(gzip.compress(encoded, _COMPRESSION, mtime=0)).decode()
