from contextlib import closing

import pytest

from newsclip.monitoring.outbox import Outbox
from newsclip.storage.sqlite import SqliteBackend
from newsclip.storage.state import State


@pytest.fixture
def outbox():
    with closing(State(SqliteBackend(None))) as state:
        yield Outbox(state)


def revision(reason, *names, story="a"):
    return {
        "id": story,
        "url": f"https://a.example/{story}",
        "title": "Gate opens",
        "content_hash": str(reason),
        "revision_reason": reason,
        "matches": [{"name": name, "snippet": ""} for name in names],
    }


@pytest.mark.parametrize(
    ("revisions", "kinds"),
    [
        ([(None, "Mayor"), ("minor", "Mayor", "Gate")], ["match", None]),
        ([("minor", "Mayor"), ("completed", "Mayor")], [None, "match"]),
        ([(None, "Mayor"), ("minor",), ("corrected",)], ["match", None, "corrected"]),
        ([("not_a_story", "Mayor")], [None]),
        (
            [(None, "Mayor"), ("not_a_story", "Mayor", "Gate"), ("replaced", "Mayor")],
            ["match", None, "match"],
        ),
    ],
)
def test_which_revisions_are_news(outbox, revisions, kinds):
    assert [outbox.add_story(revision(*one)) for one in revisions] == kinds


def test_a_wall_takes_its_waiting_alert_back(outbox):
    for story in "ab":
        outbox.add_story(revision(None, "Mayor", story=story))
    outbox.add_story(revision("not_a_story", "Mayor"))
    assert [alert.story for alert in outbox.claim(0).values()] == ["b"]
