import re

from hypothesis import given, settings
from hypothesis import strategies as st
from monitoring_rig import match

from newsclip.monitoring.digests import Room, digest_messages


def test_the_urgent_come_first_and_reprints_stand_under_their_source():
    alerts = {
        "copy": match("copy", source="wire", is_reprint=True, source_title="wire"),
        "late": match("late", source="old", is_reprint=True, source_title="Old news"),
        "wire": match("wire", at=1),
        "gone": match("gone", kind="withdrawn", at=2, matches=[]),
    }
    [message] = digest_messages(alerts, Room(10_000))
    assert message.title == "newsclip: 1 withdrawal, 3 matches"
    assert message.body.split("\n") == [
        "Withdrawn: gone",
        "https://a.example/gone",
        "",
        "Match: wire",
        "https://a.example/wire",
        "• Mayor: Müller spoke",
        "  Reprint: copy",
        "  https://a.example/copy",
        "",
        "New reprints of: Old news",
        "  Reprint: late",
        "  https://a.example/late",
        "  • Mayor: Müller spoke",
    ]


def test_a_long_digest_is_split_between_alerts():
    alerts = {str(number): match(f"story{number}x") for number in range(100)}
    messages = list(digest_messages(alerts, Room(1_000)))
    assert [key for one in messages for key in one.keys] == list(alerts)
    for message in messages:
        assert len(message.body.encode()) <= 1_000
        assert all(alerts[key].url in message.body for key in message.keys)


def test_a_flood_stops_at_ten_messages_and_says_what_is_left():
    alerts = {str(number): match(f"story{number}x") for number in range(2_000)}
    messages = digest_messages(alerts, Room(1_000))
    left = len(alerts) - sum(len(one.keys) for one in messages)
    assert len(messages) == 10
    assert messages[-1].title.endswith(f"({left:,} more in the next digest)")


MARKUP = ["<!channel>", "@everyone", "[a](b)", "&lt;b&gt;", "&#64;", "*_`~|", "\n\x1b"]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(MARKUP) | st.text(max_size=3)).map("".join))
def test_page_text_stays_text(text):
    matches = [{"name": text, "snippet": text}]
    alert = match("x", title=text, url=f"https://a.example/{text}", matches=matches)
    [message] = digest_messages({"key": alert}, Room(100_000))
    title, url, snippet = message.body.split("\n")
    assert not re.search(r"[<>@\[\]*`|\x1b]", message.body)
    assert not re.search(r"[_~]|&#?\w+;", title + " " + snippet)
    assert not re.search(r"[\s()]", url)
