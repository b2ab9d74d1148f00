"""The page for a harvest. The browser decompresses only the stories that it needs."""

import gzip
import json
import shlex
from base64 import b64encode
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from newsclip.options import Options
from newsclip.viewer.document import TEMPLATES, write_document
from newsclip.viewer.outlets import list_outlets
from newsclip.viewer.records import LOW_CONFIDENCE, Harvest, Story
from newsclip.viewer.sanitising import Sanitiser

PACK_SIZE = 100  # stories; a pack opens in a few milliseconds
_COMPRESSION = 4  # higher levels take twice the time to save a twentieth


def report_page(
    name: str,
    harvest: Harvest,
    last_run: Mapping[str, Any] | None,
    options: Options,
    remote: bool,
) -> bytes:
    """`last_run` is the report that `newsclip status` shows."""
    stories = sorted(harvest.stories, key=lambda story: story.confidence or 0)
    return write_document(
        "report.html",
        ("report.css", "packs.js", "report.js"),
        remote,
        name=name,
        harvest=harvest,
        last_run=last_run,
        outlets=list_outlets(stories, last_run["outlets"] if last_run else ()),
        low_confidence=LOW_CONFIDENCE,
        index=_pack([_entry(story) for story in stories]),
        pack_size=PACK_SIZE,
        packs=_packs(stories, Sanitiser(remote, options.video_hosts)),
    )


def _entry(story: Story) -> dict[str, object]:
    marks = {
        "low confidence": story.is_doubtful,
        "incomplete": story.stop_reason,
        "no date": not story.published,
        "paywalled": story.paywalled,
        "not an article": story.other_kind,
        "revised": story.revision > 1,
    }
    return {
        "title": story.title or story.url or "No headline",
        "site": story.site,
        "published": story.published,
        "confidence": story.confidence,
        "length": story.length,
        "language": story.language,
        "marks": [mark for mark, applies in marks.items() if applies],
        "keywords": " ".join(
            [story.url or "", story.summary, story.section, *story.authors, *story.tags]
        ),
    }


def _packs(stories: Sequence[Story], sanitiser: Sanitiser) -> Iterator[str]:
    stored = TEMPLATES.get_template("stored_story.html")
    for start in range(0, len(stories), PACK_SIZE):
        yield _pack(
            [
                {
                    "frame": stored.render(
                        story=story, quoted_url=shlex.quote(story.url or "")
                    ),
                    "body": sanitiser.clean(story.html),
                }
                for story in stories[start : start + PACK_SIZE]
            ]
        )


def _pack(value: object) -> str:
    return b64encode(
        gzip.compress(
            json.dumps(value, ensure_ascii=False).encode(), _COMPRESSION, mtime=0
        )
    ).decode()
