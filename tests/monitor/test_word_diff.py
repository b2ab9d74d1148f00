import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from newsclip.monitoring.changes import event_of, passages, word_diff


@pytest.mark.parametrize(
    ("old", "new", "removed", "added"),
    [
        ("It cost 1,200 euros.", "It cost 1,300 euros.", ["1,200"], ["1,300"]),
        ("He did agree.", "He didn’t agree.", ["did"], ["didn’t"]),
        ("12 dead and 30 hurt", "13 dead and 31 hurt", ["12", "30"], ["13", "31"]),
        ("Ann Lee spoke.", "Bo Ray spoke.", ["Ann Lee"], ["Bo Ray"]),
        ("市は三つの水門を開いた。", "市は五つの水門を開いた。", ["三"], ["五"]),
        ("One.\n\nThree.", "One.\n\nTwo.\n\nThree.", [], ["Two."]),
        ("One.\n\nTwo.\n\nThree.", "One.", ["Two.", "Three."], []),
        (
            "Police blamed the driver of a bus.",
            "Nobody knows the reason for it.",
            ["Police blamed the driver of a bus"],
            ["Nobody knows the reason for it"],
        ),
    ],
)
def test_passages(old, new, removed, added):
    spans = word_diff(old, new)
    assert passages(spans, "removed") == removed
    assert passages(spans, "added") == added


TEXTS = st.lists(st.sampled_from([*"ab 水1,.’\r", "\n", "\n\n", " the "])).map("".join)


@settings(derandomize=True, deadline=None)
@given(TEXTS, TEXTS)
def test_the_spans_give_back_both_texts(old, new):
    spans = word_diff(old, new)
    assert "".join(text for kind, text in spans if kind != "added") == old
    assert "".join(text for kind, text in spans if kind != "removed") == new


FIRST = {"text": "Two died.", "complete": True, "pages": ["1"], "method": "auto"}
GONE = {"withdrawn_at": "2026-01-02T00:00:00Z"}
FIXED = {"text": "Three died."}
LONGER = {"text": "Two died.\n\nMore.", "pages": ["1", "2"]}


@pytest.mark.parametrize(
    ("before", "after", "event"),
    [
        ({}, FIXED | {"revision_reason": "corrected"}, "corrected"),
        ({}, FIXED | {"revision_reason": "reextracted"}, None),
        ({}, FIXED | {"revision_reason": "replaced"}, None),
        ({}, LONGER | {"revision_reason": "completed"}, None),
        ({}, GONE, "withdrawn"),
        (GONE, GONE, None),
        (GONE, {"revision_reason": "restored"}, None),
        (GONE, FIXED | {"revision_reason": "restored"}, "corrected"),
        # Records that give no reason
        ({}, FIXED, "corrected"),
        ({}, {"title": "A new headline"}, "corrected"),
        ({}, FIXED | {"method": "cepr"}, None),
        ({"complete": False}, LONGER, None),
        ({"complete": False}, FIXED | {"complete": False}, "corrected"),
        ({"paywalled": True}, {"text": "Two died. More."}, None),
        ({}, LONGER, None),
    ],
)
def test_event(before, after, event):
    assert event_of(FIRST | before, FIRST | after) == event
