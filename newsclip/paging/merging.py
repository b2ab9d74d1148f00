"""From the readings of a story's pages to its record."""

import hashlib
from collections.abc import Sequence

from newsclip.article import Article, Image
from newsclip.content import Body
from newsclip.identity import story_id
from newsclip.reading import Reading
from newsclip.urls import host_of


def merge(readings: Sequence[Reading], stop_reason: str | None) -> Article:
    first, metadata = readings[0], readings[0].metadata
    body = Body(
        tuple(part for reading in readings for part in reading.body.parts),
        tuple(picture for reading in readings for picture in reading.body.pictures),
        first.body.standfirst,
    )
    stop_reason = stop_reason or next((reading.flaw for reading in readings if reading.flaw), None)
    content = "\0".join((metadata.title or "", body.standfirst or "", body.text))
    content_hash = hashlib.sha256(content.encode()).hexdigest()[:32]
    return Article(
        id=story_id(first.url, metadata.canonical_url, content_hash),
        url=first.url,
        canonical_url=metadata.canonical_url,
        site=host_of(first.url or metadata.canonical_url) or None,
        title=metadata.title,
        summary=body.standfirst,
        description=metadata.description,
        authors=list(metadata.authors),
        tags=list(metadata.tags),
        published=metadata.published,
        modified=metadata.modified,
        language=metadata.language,
        section=metadata.section,
        text=body.text,
        html=body.html,
        images=[Image(url=one.url, caption=one.caption, alt=one.alt) for one in body.pictures],
        pages=[reading.url for reading in readings if reading.url],
        complete=stop_reason is None,
        stop_reason=stop_reason,
        is_article=metadata.is_article,
        page_kind=metadata.page_kind,
        paywalled=metadata.paywalled,
        confidence=round(min(reading.confidence for reading in readings), 3),
        method=first.method,
        content_hash=content_hash,
    )
