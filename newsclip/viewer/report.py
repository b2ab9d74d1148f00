"""The page for a harvest. The browser decompresses only the stories that it needs."""

import gzip
import shlex
from base64 import b64encode
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, starmap
from pathlib import PurePath
from tempfile import TemporaryFile
from time import time

import msgspec

from newsclip.options import Options
from newsclip.records.queries import SearchText
from newsclip.records.selection import Selection
from newsclip.text.dates import utc_time
from newsclip.viewer.document import TEMPLATES, write_document
from newsclip.viewer.outlets import OutletNames, OutletReport, chart_days, list_outlets
from newsclip.viewer.sanitising import Sanitiser
from newsclip.viewer.stories import LOW_CONFIDENCE, Entry, Story

CHUNK_SIZE = 100  # stories; a chunk opens in a few milliseconds
_COMPRESSION = 4  # higher levels take twice the time to save a twentieth
_ASSETS = "report.css chunks.js query.js snippets.js list.js report.js".split()


def report_page(
    selection: Selection,
    reports: Sequence[OutletReport] | None,
    options: Options,
    remote: bool,
    filters: str = "",
) -> Iterator[bytes]:
    """Yield the page in pieces, with the texts of one chunk in memory at a time.

    `reports` is None without a state. `filters` is as the user typed them.
    """
    now, names, entries = time(), OutletNames(reports or ()), list[Entry]()
    frame = TEMPLATES.get_template("stored_story.html")
    clean = Sanitiser(remote, options.video_hosts).clean

    def stored(story: Story) -> tuple[dict[str, str], str]:
        """Add a story to `entries`. Return what is shown of it, and what searched."""
        story.outlet, text = names.of(story), SearchText(vars(story))
        entries.append(Entry.of(story, now))
        around = frame.render(story=story, quoted_url=shlex.quote(story.url or ""))
        shown = {"frame": around, "body": str(clean(story.html)), "text": text.original}
        return shown, text.cased

    # The chunks come last in the page, but its top counts their stories.
    with TemporaryFile("w+") as chunks:
        stories = map(stored, starmap(Story, selection.histories()))
        while chunk := list(islice(stories, CHUNK_SIZE)):
            for column in zip(*chunk, strict=True):
                print(_compressed(column), file=chunks)
        chunks.seek(0)
        outlets = list_outlets(entries, reports or ())
        yield from write_document(
            "report.html",
            _ASSETS,
            remote,
            files=[PurePath(name).name for name in selection.names],
            filters=filters,
            stories=entries,
            lines=selection.reader,
            skipped_in=PurePath(selection.reader.first_skipped_in).name,
            made=utc_time(now),
            written_today=sum(one.age <= 1 for one in entries),
            has_state=reports is not None,
            outlets=outlets,
            days=chart_days(outlets),
            kinds=Counter(kind for one in entries for kind in one.kinds),
            queries=sorted({query for one in entries for query in one.matches}),
            languages=sorted({one.language for one in entries}),
            low_confidence=LOW_CONFIDENCE,
            index=_compressed(entries),
            chunk_size=CHUNK_SIZE,
            chunks=chunks,
        )


def _compressed(value: object) -> str:
    encoded = msgspec.json.encode(value)
    return b64encode(gzip.compress(encoded, _COMPRESSION, mtime=0)).decode()
