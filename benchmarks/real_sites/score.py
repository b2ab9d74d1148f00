"""Compares a harvest's records with the posts as they stand."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from benchmarks.real_sites.newsroom import Post

Record = dict[str, Any]


def find_faults(
    records: list[Record], posts: list[Post], since: int
) -> Iterator[tuple[str, str]]:
    """Yield the kind and the details of each. Posts from `since` on are wanted."""
    revisions: defaultdict[str, list[Record]] = defaultdict(list)
    for record in records:
        revisions[record["id"]].append(record)
    stories: defaultdict[Post, list[list[Record]]] = defaultdict(list)
    for story in revisions.values():
        latest = story[-1]
        if post := _post_in(latest, posts):
            stories[post].append(story)
        else:
            yield "no post", f"{latest['url']} {latest['title']!r}"
    for post in posts:
        urls = " ".join(story[-1]["url"] for story in stories[post])
        if not urls and post.published >= since:
            yield "lost", post.slugs[-1]
        elif urls and post.published < since:
            yield "too old", urls
        elif len(stories[post]) > 1:
            yield "doubled", urls
        elif urls:
            for kind, detail in _differences(stories[post][0], post):
                yield kind, f"{urls} {detail}"


def _paragraphs(record: Record) -> list[str]:
    """Both kinds of software curl apostrophes."""
    return record["text"].replace("’", "'").split("\n\n")


def _post_in(record: Record, posts: list[Post]) -> Post | None:
    """The post whose address and first paragraph the record has."""
    for post in posts:
        is_there = any(f"/{slug}/" in record["url"] for slug in post.slugs)
        if is_there and post.paragraphs[0] in _paragraphs(record):
            return post
    return None


def _differences(revisions: list[Record], post: Post) -> Iterator[tuple[str, str]]:
    latest = revisions[-1]
    if latest["title"] != post.title:
        yield "wrong headline", repr(latest["title"])
    if (paragraphs := _paragraphs(latest)) != post.paragraphs:
        extra = [text[:50] for text in paragraphs if text not in post.paragraphs]
        lacking = sum(text not in paragraphs for text in post.paragraphs)
        yield "wrong text", f"lacks {lacking} paragraphs, and adds {extra}"
    if (latest["section"] or "").casefold() != post.category.casefold():
        yield "wrong section", f"{latest['section']!r} for {post.category!r}"
    if bool(latest["withdrawn_at"]) != post.is_trashed:
        yield "withdrawal missed" if post.is_trashed else "falsely withdrawn", ""
    reasons = [revision["revision_reason"] for revision in revisions[1:]]
    if reasons.count("corrected") > post.corrections:
        yield "false correction", str(reasons)
    elif post.corrections and not {"corrected", "completed"} & set(reasons):
        yield "correction missed", str(reasons)
