"""Every upgrade of the state, in SQLite and in Redis. A kill leaves one to be resumed.

Version 2 joined SQLite's tables, and gained the texts of recent stories. Version 3 gave
each URL a fate, and dropped what had been learned about sites.
"""

from collections.abc import Iterator
from typing import Any

from newsclip.storage.state import BATCH, Row, State
from newsclip.storage.tables import (
    FORMAT,
    OUTLET_REPORTS,
    OUTLETS,
    OUTPUTS,
    RECENT,
    STORIES,
    URLS,
    Json,
    Table,
)
from newsclip.storage.values import Coverage, Origin, OutletState, UrlState
from newsclip.urls.identity import address_key

VERSION = 3

SQLITE_SCHEMA = """
CREATE TABLE notes (
  section TEXT, name TEXT, value TEXT NOT NULL, queue TEXT, due REAL,
  PRIMARY KEY (section, name)
) WITHOUT ROWID;
CREATE INDEX notes_due ON notes (section, queue, due) WHERE due IS NOT NULL;
"""
_SQLITE_FROM_1 = f"""
ALTER TABLE notes RENAME TO old_notes;
{SQLITE_SCHEMA}
INSERT INTO notes SELECT 'addresses', key, value, outlet, due FROM addresses ORDER BY 2;
INSERT INTO notes SELECT 'stories', id, value, '', NULL FROM stories ORDER BY 2;
INSERT INTO notes SELECT section, name, value, '', NULL FROM old_notes ORDER BY 1, 2;
DROP TABLE addresses;
DROP TABLE stories;
DROP TABLE old_notes;
"""
# For a command that may only read.
SQLITE_VIEW_OF_1 = """
CREATE TEMPORARY VIEW notes AS SELECT section, name, value FROM main.notes
UNION ALL SELECT 'addresses', key, value FROM addresses
"""
_DROPPED = """expiring history latest listings parameters passages places restamped
    texts twins volatile witnesses"""
_RAW_URLS, _RAW_STORIES = Table[Json](URLS.name), Table[Any](STORIES.name)
_NO_FATE = ("feed", "absent", "listing", "story", "alias")


def sqlite_script(version: int) -> str:
    """Return what gives a file of that version today's schema. A new one has 0."""
    return {0: SQLITE_SCHEMA, 1: _SQLITE_FROM_1}.get(version, "")


def migrate(state: State) -> None:
    """Convert the rows, and note in "rebuild" what a harvest must then derive."""
    if (version := state.get(FORMAT, "version")) == VERSION:
        return
    _convert_stories(state)
    for batch in _batches(state, _RAW_URLS):
        with state.exclusively("migration"):
            state.save_urls([_reconsidered(state, _url(row)) for row in batch.values()])
    for section in _DROPPED.split():
        rows = [Row(name, None) for name, _ in state.backend.scan(section)]
        state.backend.put(section, rows)
    for name, report in state.scan(OUTLET_REPORTS):
        hosts = [f"//{host}" for host in report.get("hosts", ())]
        state.put(OUTLETS, {name: OutletState(name, hosts)})
    has_outputs = any(state.scan(OUTPUTS))
    rebuild = "hints" if version else "texts" if has_outputs else "all"
    state.put(FORMAT, {"version": VERSION, "rebuild": rebuild})


def urls_without_record(state: State) -> Iterator[UrlState]:
    """Yield each URL that has a fate, from a state of any version. It only reads."""
    is_current = state.get(FORMAT, "version") == VERSION
    rows = state.scan(_RAW_URLS, '"fate":' if is_current else "")
    urls = (URLS.from_json(row) if is_current else _url(row) for _, row in rows)
    return (url for url in urls if url.fate)


def _batches(state: State, table: Table[Any]) -> Iterator[dict[str, Any]]:
    names = list({name for name, _ in state.backend.scan(table.name)})
    for start in range(0, len(names), BATCH):
        yield state.get_many(table, names[start : start + BATCH])


def _convert_stories(state: State) -> None:
    for batch in _batches(state, _RAW_STORIES):
        with state.exclusively("migration"):
            for name, row in batch.items():
                if isinstance(row, dict) and "marks" in row:
                    state.put(STORIES, {name: STORIES.from_json(_story(state, row))})


def _story(state: State, row: Json) -> Json:
    record = recent.record if (recent := state.get(RECENT, row["id"])) else {}
    content_hash = row["content_hash"]
    if row.get("is_wall"):  # by a rule that is gone
        content_hash = record.get("content_hash", "")
    return row | {
        "paragraph_hashes": row["marks"],
        # A stale one was compared with a reading that had never been written.
        "content_hash": "" if row.get("is_stale") else content_hash[:16],
        "is_wall": False,
        "output": row.get("journal", ""),
        "published": record.get("published"),
        "opt_outs": record.get("opt_outs", ()),
    }


def _url(row: Json) -> UrlState:
    if "origin" in row or "fate" in row:  # it was converted before a kill
        return URLS.from_json(row)
    own = [row["url"], row.get("etag"), row.get("last_modified")]  # version 1
    row.setdefault("validators", [own, *row.get("parts", ())] if any(own[1:]) else [])
    origin = {name: row[name] for name in Origin._fields if name in row}
    url: UrlState = URLS.from_json(row | {"origin": origin, "since": None})
    url = url._replace(first_fetched=url.first_fetched or url.checked)
    if url.kind in _NO_FATE or (url.kind is None and url.due is None):
        return url._replace(coverage=Coverage())
    url = url._replace(since=row.get("walled_since") or url.checked or url.due)
    if url.attempts:
        reason = "wall" if row.get("walled_since") else "unknown"
        return url._replace(fate="failed", reason=reason)
    if url.kind is None:
        return url._replace(fate="waiting", reason="queued")
    reason = {"unwanted": "pattern", "refused": "unknown"}.get(url.kind, url.kind)
    return url._replace(fate="left_out", reason=reason)


def _reconsidered(state: State, url: UrlState) -> UrlState:
    """Make due whatever the old rules may have hidden, held back or filtered."""
    story, recent = state.story(url.story), state.get(RECENT, url.story)
    if not story or (story.revision and not recent):
        return url
    pages = map(address_key, recent.record.get("pages", ()) if recent else ())
    if url.kind == "alias" and url.key in pages:
        return url
    if not story.revision:
        url = url._replace(fate="waiting", reason="queued", since=url.checked)
    return url._replace(due=0, validators=())
