"""Finds the first story that has substantially the same text as a new one.

Texts are compared by their shingles: runs of a few words. MinHash finds candidates
with a fixed number of lookups. A sample of each candidate's shingles then decides.
The thresholds come from benchmarks/reprints.py.
"""

import re
import string
from array import array
from base64 import b64decode, b64encode
from collections.abc import Mapping
from functools import cached_property
from itertools import chain
from time import time
from typing import Any, TypedDict
from urllib.parse import urlsplit
from zlib import crc32

import lxml.html
from rensa import RMinHash

from newsclip.storage.state import State
from newsclip.storage.tables import BANDS, SKETCHES
from newsclip.text.tokens import folded_words

_SHINGLE_WORDS = 4
_SHINGLE_CHARACTERS = 7  # in a script without spaces
# Each band is one hash, because a heavily edited reprint shares only a third of the
# two texts' shingles. Then 16 bands miss it once in 650 times.
_BANDS = 16
_SAMPLE_SIZE = 96
_MIN_SHINGLES = 12  # about a sentence: less is no evidence
_MIN_OWN_SHARE = 0.05  # with less outside quotations, the story is the quotation
_MIN_SHARE_OF_SHORTER = 0.4
_MIN_SHARE_OF_LONGER = 0.2  # a round-up that includes a brief is no reprint of it
# On one host, stories written to a template share up to two thirds of their text.
_MIN_SHARE_ON_ONE_HOST = 0.7
_MIN_SHARE_LEFT = 0.5  # of a story, for its revision to be compared anew
_FOOTER_PARAGRAPHS = 3
_MAX_CHARACTERS = 50_000  # of each text; it bounds the time that a live blog takes

# Each branch opens with a plain character, which lets `re` skip ahead.
_QUOTATION = re.compile(
    r"""
      “[^“”\n]*”? | „[^“”\n]*[“”]? | "[^"\n]*"?
    | «[^»\n]*»? | »[^«»\n]*« | 「[^」\n]*」?
    | ‘(?<!\w.) (?:[^‘’\n]|’(?=\w))* ’(?!\w)
    | '(?<!\w.) (?:[^'\n]|\b'\b)* '(?!\w)
    """,
    re.VERBOSE,
)
_DASHES = ("–", "—")  # in many languages they open a paragraph of speech
_PUNCTUATION = string.punctuation.encode()
_LONGEST_MEAN_WORD = 15  # characters; over it, a paragraph is written without spaces


class Sketch(TypedDict):
    """What the state keeps of a story."""

    source: str  # the first story with this text, which may be the story itself
    since: float  # when the source was stored
    host: str
    size: int  # in shingles
    sample: str  # evenly spaced hashes of its shingles, in base64
    ending: list[int]  # hashes of its last paragraphs


class Shingles:
    """A story's text without its quotations, which independent reports share."""

    def __init__(self, record: Mapping[str, Any]) -> None:
        self._host = urlsplit(record.get("url") or "").netloc
        paragraphs = record["text"][:_MAX_CHARACTERS].split("\n\n")
        quoted = _block_quotations(record.get("html") or "")
        own = [
            "" if one in quoted or one.startswith(_DASHES) else _QUOTATION.sub("", one)
            for one in paragraphs
        ]
        if len("".join(own)) < _MIN_OWN_SHARE * len("".join(paragraphs)):
            own = paragraphs
        shingled = list(map(_shingles, own))
        self.all = list(dict.fromkeys(chain.from_iterable(shingled)))
        lead = next((n for n, one in enumerate(paragraphs) if _shingles(one)), 0)
        last = list(filter(None, shingled[lead + 1 :]))[-_FOOTER_PARAGRAPHS:]
        self._ending = {crc32(b"".join(one)): one for one in last}

    def bands(self) -> list[str]:
        minhash = RMinHash(num_perm=_BANDS, seed=0)
        minhash.update(self.all)
        return [f"{band:x}{value:x}" for band, value in enumerate(minhash.digest())]

    def sketch(self, source: str, since: float) -> Sketch:
        size = len(self.all)
        count = min(size, _SAMPLE_SIZE)
        sample = array("I", (crc32(self.all[n * size // count]) for n in range(count)))
        return Sketch(
            source=source,
            since=since,
            host=self._host,
            size=size,
            sample=b64encode(sample).decode(),
            ending=list(self._ending),
        )

    def shares_text_with(self, other: Sketch) -> bool:
        # Paragraphs that end both stories may be a standing footer.
        footer = {s for key in other["ending"] for s in self._ending.get(key, ())}
        hashes = self._hashes - set(map(crc32, footer)) if footer else self._hashes
        sample = array("I", b64decode(other["sample"]))
        shared = sum(one in hashes for one in sample) / len(sample) * other["size"]
        shorter, longer = sorted([len(self.all), other["size"]])
        is_same_host = self._host and self._host == other["host"]
        needed = _MIN_SHARE_ON_ONE_HOST if is_same_host else _MIN_SHARE_OF_SHORTER
        return shared > max(
            needed * (shorter - len(footer)),
            _MIN_SHARE_OF_LONGER * (longer - len(footer)),
        )

    @cached_property
    def _hashes(self) -> set[int]:
        return set(map(crc32, self.all))


class ReprintIndex:
    """The stories of the last `window` seconds, in the state."""

    def __init__(self, state: State, window: float) -> None:
        self._state = state
        self._window = window

    def add(self, record: Mapping[str, Any]) -> str | None:
        """Remember the story, and return the id of the story that it reprints."""
        story_id, shingles = record["id"], Shingles(record)
        known: Sketch | None = self._state.get(SKETCHES, story_id)
        # What is left may be a retraction notice, which unrelated stories share.
        if known and len(shingles.all) < _MIN_SHARE_LEFT * known["size"]:
            return None if known["source"] == story_id else known["source"]
        if len(shingles.all) < _MIN_SHINGLES:
            return None
        bands, now = shingles.bands(), time()
        with self._state.exclusively("reprints"):
            holders = self._state.get_many(BANDS, bands).values()
            sketches: dict[str, Sketch] = self._state.get_many(
                SKETCHES, list({story_id, *holders})
            )
            # A story that is seen again keeps its source, or its place as the first.
            origins = [
                (sketch["since"], sketch["source"])
                for other_id, sketch in sketches.items()
                if other_id == story_id or shingles.shares_text_with(sketch)
            ]
            since, source = min(origins, default=(now, story_id))
            sketch, expires = shingles.sketch(source, since), now + self._window
            self._state.put(SKETCHES, {story_id: sketch}, expires)
            if source != story_id:
                # It is no candidate itself, or likeness would drift from copy to copy.
                return source
            holder = dict.fromkeys(bands, story_id)
            self._state.put(BANDS, holder, expires)
        return None

    def __contains__(self, story_id: str) -> bool:
        return bool(self._state.get(SKETCHES, story_id))

    def forget(self, story_id: str) -> None:
        self._state.put(SKETCHES, {story_id: None})


def _shingles(paragraph: str) -> list[bytes]:
    # Splitting bytes takes a tenth of the time of `folded_words`.
    plain = paragraph.lower().replace("’", "").encode(errors="replace")
    words, length = plain.translate(None, _PUNCTUATION).split(), _SHINGLE_WORDS
    if len(paragraph.strip()) > _LONGEST_MEAN_WORD * len(words):
        words = [word.encode() for word in folded_words(paragraph)]
        length = _SHINGLE_CHARACTERS
    runs = zip(*(words[n:] for n in range(length)), strict=False)
    return list(map(b" ".join, runs))


def _block_quotations(html: str) -> str:
    if "<blockquote" not in html:
        return ""
    quotations = lxml.html.fromstring(html).iter("blockquote")
    return " ".join("".join(map(str, one.itertext())) for one in quotations)
