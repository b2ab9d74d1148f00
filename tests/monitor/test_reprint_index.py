import random
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from monitoring_rig import prose

from newsclip.monitoring.reprints import ReprintIndex, Shingles
from newsclip.storage.sqlite import SqliteBackend
from newsclip.storage.state import State
from newsclip.storage.tables import BANDS, SKETCHES


def sources(*texts, host=None, **fields):
    """Add the texts in turn, and return the position of each one's source."""
    with closing(State(SqliteBackend(None))) as state:
        index = ReprintIndex(state, 3600)
        found = [
            index.add(record(number, text, host) | fields)
            for number, text in enumerate(texts)
        ]
    return [one and int(one) for one in found]


def record(number, text, host=None):
    url = f"https://{host or number}.example/{number}"
    return {"id": str(number), "url": url, "text": "\n\n".join(text)}


def chinese(seed, count=6, words=80):
    rng, characters = random.Random(str(seed)), list(map(chr, range(0x4E00, 0x5000)))
    return ["".join(rng.choices(characters, k=words)) + "。" for _ in range(count)]


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.integers(), st.sampled_from([prose, chinese]))
def test_a_desks_edits_leave_a_reprint(seed, write):
    wire, (lead, local) = write(seed, 9), write((seed, "desk"), 2)
    edited = [lead, *(f"{one[:30]}x{one[31:]}" for one in wire[1:6]), local]
    assert sources(wire, write((seed, "other")), edited, wire) == [None, None, 0, 0]
    assert sources(edited, wire) == [None, 0]


@pytest.mark.parametrize(
    "marks", ["“{}”", '"{}"', "„{}“", "«{}»", "»{}«", "「{}」", "‘{}’", "'{}'", "– {}"]
)
def test_shared_quotations_make_no_reprint(marks):
    said = [marks.format(one) for one in prose("said", 4)]
    first, second = ([one[0], *said, one[1]] for one in (prose(1), prose(2)))
    assert sources(first, second, first) == [None, None, 0]


def test_a_shared_block_quotation_makes_no_reprint():
    said = prose("said", 4)
    html = f"<blockquote><p>{'</p><p>'.join(said)}</p></blockquote>"
    first, second = ([one[0], *said, one[1]] for one in (prose(1), prose(2)))
    assert sources(first, second) == [None, 0]
    assert sources(first, second, html=html) == [None, None]


@pytest.mark.parametrize("write", [prose, chinese])
@pytest.mark.parametrize("paragraphs", [1, 2, 3])
def test_a_standing_footer_makes_no_reprint(write, paragraphs):
    first, second = (write(n, 1, 25) + write("footer", paragraphs) for n in (1, 2))
    assert sources(first, second, second) == [None, None, 1]


def test_a_round_up_is_no_reprint_of_a_brief_that_it_includes():
    assert sources(prose(1, 2), prose(1, 2) + prose(2, 20)) == [None, None]


def test_stories_on_one_host_must_be_more_alike():
    first, second = (prose("template", 3) + prose(n, 3) for n in (1, 2))
    assert sources(first, second, first, host="one") == [None, None, 0]


def test_a_few_words_are_no_evidence():
    assert sources(["More soon."], ["More soon."], [""]) == [None, None, None]


def test_a_revised_source_stays_the_first():
    with closing(State(SqliteBackend(None))) as state:
        index = ReprintIndex(state, 3600)
        added = [index.add(record(number, prose(0))) for number in (0, 1, 0, 1)]
    assert added == [None, "0", None, "0"]


def test_a_retraction_notice_neither_makes_nor_unmakes_a_reprint():
    stories = [record(0, prose(0)), record(1, prose(1)), record(2, prose(0))]
    notices = [record(number, prose("retracted", 1)) for number in range(3)]
    with closing(State(SqliteBackend(None))) as state:
        added = list(map(ReprintIndex(state, 3600).add, stories + notices))
    assert added == [None, None, "0"] * 2


def test_nothing_outlives_the_window():
    with closing(State(SqliteBackend(None))) as state:
        index = ReprintIndex(state, 0)
        index.add(record(0, prose(0)))
        assert list(state.scan(BANDS))
        state.prune()
        assert not [*state.scan(BANDS), *state.scan(SKETCHES)]
        assert index.add(record(1, prose(0))) is None


def test_signatures_stay_as_states_have_stored_them():
    """rensa changed them at 0.4 and at 0.5. Stored ones would then match nothing."""
    text = "The harbour got its flood gate on Monday, after nine years of talks."
    assert " ".join(Shingles({"text": text}).bands()) == (
        "071b9722a 1c30afcb7 24af1594c 3f56214b 44c7929fe 5c0507cbb 65884a9ca 71b8e7095 "
        "8c2fea153 91904071c a132148f0 b103d2a4b ca3024763 da7f02a37 e850a8df f571bbdc3"
    )
