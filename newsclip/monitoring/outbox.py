"""Decides what is worth an alert, and keeps it in the state until it is delivered."""

from collections.abc import Collection, Mapping
from dataclasses import asdict, replace
from time import time
from typing import Any
from uuid import uuid4

from newsclip.monitoring.changes import passages, word_diff
from newsclip.monitoring.digests import Alert
from newsclip.records.queries import story_text
from newsclip.storage import State
from newsclip.storage.tables import ALERTED_OUTLETS, ALERTED_STORIES, OUTBOX, RECENT

_SHOWN = 130  # characters of what a correction removed, and of what it added


class Outbox:
    def __init__(self, state: State) -> None:
        self._state = state

    def add_story(self, record: Mapping[str, Any]) -> str | None:
        """Queue the alert that a record calls for, and return its kind."""
        if not record["matches"] and not self._state.get(ALERTED_STORIES, record["id"]):
            return None
        if (reason := record.get("revision_reason")) == "minor":
            return None
        with self._state.exclusively(OUTBOX.name):
            if reason == "not_a_story":
                self._take_back(record)
                return None
            before = self._state.get(ALERTED_STORIES, record["id"])
            now = _summary(record, before)
            if kind := _kind_of(record, before, now):
                self._add(self._story_alert(kind, record))
            self._state.put(ALERTED_STORIES, {record["id"]: now})
        return kind

    def add_outlet(self, name: str, title: str, url: str, trouble: str) -> str | None:
        """Queue an alert if the outlet has just broken or recovered."""
        with self._state.exclusively(OUTBOX.name):
            kind = None
            if bool(trouble) != bool(self._state.get(ALERTED_OUTLETS, name)):
                kind = "broken" if trouble else "recovered"
                self._add(
                    Alert(kind=kind, at=time(), title=title, url=url, detail=trouble)
                )
            if kind or trouble:
                note = {name: trouble or None}
                self._state.put(ALERTED_OUTLETS, note)
        return kind

    def claim(self, seconds: float) -> dict[str, Alert]:
        """Return the waiting alerts, and keep other workers off them for a time."""
        with self._state.exclusively(OUTBOX.name):
            notes, now = dict(self._state.scan(OUTBOX)), time()
            alerts = {
                key: replace(Alert(**note), claimed_until=now + seconds)
                for key, note in notes.items()
                if note["claimed_until"] <= now
            }
            self._save(alerts)
        return alerts

    def mark_sent(self, alerts: Mapping[str, Alert], receiver: str) -> None:
        for alert in alerts.values():
            alert.sent_to.append(receiver)
        self._save(alerts)

    def mark_reached(
        self, alerts: Mapping[str, Alert], receiver: str, targets: Collection[str]
    ) -> None:
        """Note that some of a receiver's targets have the alerts."""
        for alert in alerts.values():
            alert.reached[receiver] = sorted(
                {*alert.reached.get(receiver, ()), *targets}
            )
        self._save(alerts)

    def release(self, alerts: Mapping[str, Alert], receivers: Collection[str]) -> int:
        """Delete the alerts that every receiver has, and count those that are left."""
        left = {
            key: asdict(alert) | {"claimed_until": 0}
            for key, alert in alerts.items()
            if not set(receivers) <= set(alert.sent_to)
        }
        self._state.put(OUTBOX, dict.fromkeys(alerts) | left)
        return len(left)

    def _take_back(self, record: Mapping[str, Any]) -> None:
        """Forget a wall and its waiting alerts, so that the story behind it is new."""
        notes = self._state.scan(OUTBOX)
        waiting = [key for key, note in notes if note.get("story") == record["id"]]
        self._state.put(OUTBOX, dict.fromkeys(waiting))
        self._state.put(ALERTED_STORIES, {record["id"]: None})

    def _story_alert(self, kind: str, record: Mapping[str, Any]) -> Alert:
        source = record.get("reprint_of")
        alerted_source = source and self._state.get(ALERTED_STORIES, source)
        return Alert(
            kind=kind,
            at=time(),
            title=record["title"] or "(no headline)",
            url=record["url"],
            detail=self._changes(record) if kind == "corrected" else "",
            matches=record["matches"],
            story=record["id"],
            source=source or record["id"],
            is_reprint=bool(source),
            source_title=alerted_source["title"] if alerted_source else None,
        )

    def _changes(self, record: Mapping[str, Any]) -> str:
        if not (recent := self._state.get(RECENT, record["id"])):
            return ""
        spans = word_diff(story_text(recent.record), story_text(record))
        sides = {"Was": passages(spans, "removed"), "Now": passages(spans, "added")}
        texts = {side: " … ".join(found) for side, found in sides.items() if found}
        return " ".join(
            f"{side}: “{text[:_SHOWN]}{'…' * (len(text) > _SHOWN)}”."
            for side, text in texts.items()
        )

    def _add(self, alert: Alert) -> None:
        self._save({uuid4().hex: alert})

    def _save(self, alerts: Mapping[str, Alert]) -> None:
        self._state.put(OUTBOX, {k: asdict(one) for k, one in alerts.items()})


def _summary(record: Mapping[str, Any], before: Any) -> dict[str, Any]:
    """Return what the receivers know of a story once this record's alert is sent."""
    names = {match["name"] for match in record["matches"]}
    return {
        "title": record["title"],
        "names": sorted(names.union(before["names"] if before else ())),
        "content_hash": record["content_hash"],
        "is_withdrawn": bool(record.get("withdrawn_at")),
    }


def _kind_of(record: Mapping[str, Any], before: Any, now: Any) -> str | None:
    if now["is_withdrawn"] != bool(before and before["is_withdrawn"]):
        return "withdrawn" if now["is_withdrawn"] else "restored"
    is_changed = not before or before["content_hash"] != now["content_hash"]
    if is_changed and record.get("revision_reason") == "corrected":
        return "corrected"
    return "match" if not before or before["names"] != now["names"] else None
