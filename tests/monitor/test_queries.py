import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from newsclip.records.queries import Query, QueryError, Watchlist


def finds(query, text):
    record = {"title": None, "text": text}
    alone = Query(query).matches(record)
    assert bool(Watchlist({"q": Query(query)}).matches(record)) == alone
    return alone


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("muller", "Frau MÜLLER sagte"),
        ("Müller", "Frau Mu\u0308ller sagte"),
        ("strasse", "in der Straße"),
        ("lodz orsted", "Ørsted builds in Łódź"),
        ("istanbul diyarbakir", "İSTANBUL ve Diyarbakır"),
        ("αθηνα", "Στην Αθήνα"),
        ("елка", "Ёлка"),
        ("محمد", "قال مُحَمَّد"),
        ('"O\'Neill"', "Ms O’Neill said"),
        ("O’Neill", "Ms OʼNeill said"),
        ("acme", "Acme’s profit"),
        ("covid-19", "after COVID‑19 struck"),
        ("Marks & Spencer", "Marks & Spencer fell"),
        ("“flood gate”", "the flood\xa0gate"),
        ("flood*", "Flooding again"),
        ('"flood gat*"', "the flood gates"),
        ('"flood gat"*', "the flood gates"),
        ("水門", "市は新しい水門を開いた。"),
        ("NHK", "昨日ＮＨＫが伝えた"),
        ("ガス", "都市ｶﾞｽの料金"),
        ("น้ำท่วม", "เกิดน้ำท่วมในเมือง"),
        ("삼성", "삼성은 발표했다"),
        ("किताब", "यह किताब है"),
        ("(ferry OR bridge) harbour", "the harbour bridge"),
        ("ferry AND NOT bridge", "the ferry"),
        ("ferry NOT bridge harbour", "the harbour ferry"),
        ("NOT bridge", "the ferry"),
        ("NOT bridge", ""),
        ("words:ferry", "in other words: ferry"),
    ],
)
def test_finds(query, text):
    assert finds(query, text)


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("art", "a smart artist"),
        ("art*", "a smart move"),
        ('"flood gate"', "gate flood"),
        ('"flood gate"', "after the flood\n\nGate prices rose"),
        ("水門", "冷たい水。門を開けた"),
        ("ガス", "カスタム"),
        ("कम", "काम"),
        ("ferry bridge", "the ferry"),
        ("ferry NOT bridge", "ferry and bridge"),
        ("ferry NOT bridge harbour", "the ferry"),
        ("NOT bridge", "the bridge"),
        ('"to be OR not"', "to be"),
    ],
)
def test_does_not_find(query, text):
    assert not finds(query, text)


def test_headline_standfirst_and_text_are_searched_and_nothing_else():
    record = {"title": "Ferry", "summary": "bridge", "text": "tunnel", "site": "boat"}
    assert Query("ferry bridge tunnel").matches(record)
    assert not Query('boat OR "ferry bridge"').matches(record)


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ('"flood gate', "quotation mark"),
        ("(ferry OR bridge", "brackets"),
        ("ferry AND", "missing at its end"),
        ("OR ferry", "missing before OR"),
        ("ferry ()", r"missing before \)"),
        ("NOT NOT ferry", "missing before NOT"),
        ("", "no word"),
        ("?!", "no word"),
        ("*", "end of a word"),
        ("wom*n", "end of a word"),
        ("ferry -bridge", "NOT bridge"),
        ("ferry NEAR/5 bridge", "not an operator"),
        ("(" * 500 + "a" + ")" * 500, "SQLite says"),
        ("a " * 6000, "longer than"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_query_is_refused_with_its_cause(query, cause):
    with pytest.raises(QueryError, match=cause):
        Query(query)


def test_a_snippet_is_the_storys_own_text_around_the_match():
    filler = "Nothing happens here. " * 20
    text = f"A bridge.\n\n{filler}Then Frau MÜLLER spoke. {filler}"
    queries = {"M": Query("muller NOT (bridge AND tunnel)"), "T": Query("tunnel")}
    [match] = Watchlist(queries).matches({"title": "Council", "text": text})
    assert match["name"] == "M"
    assert "Then Frau MÜLLER spoke." in match["snippet"]
    assert match["snippet"].strip("…") in text
    assert len(match["snippet"]) < 250


def test_a_query_can_be_sent_to_a_worker():
    assert pickle.loads(pickle.dumps(Query("ferry"))).matches({"text": "Ferry"})


WORDS = ["ant", "bee", "cat", "dog"]
EXPRESSIONS = st.recursive(
    st.sampled_from(WORDS),
    lambda inner: st.one_of(
        st.builds("({})".format, inner),
        st.builds("NOT ({})".format, inner),
        st.builds("{} {} {}".format, inner, st.sampled_from(["AND", "OR"]), inner),
        st.builds("{} AND NOT {}".format, inner, st.sampled_from(WORDS)),
    ),
    max_leaves=6,
)


@settings(derandomize=True, deadline=None)
@given(EXPRESSIONS, st.lists(st.sampled_from(WORDS)))
def test_operators_mean_what_they_mean_in_python(query, words):
    expected = eval(query.lower(), {word: word in words for word in WORDS})
    assert finds(query, " ".join(words)) == expected
    assert finds(query.replace(" AND ", " "), " ".join(words)) == expected


@settings(derandomize=True, deadline=None)
@given(st.text(), st.text())
def test_any_query_is_refused_or_runs_on_any_text(query, text):
    try:
        assert finds(query, text) in (True, False)
    except QueryError as error:
        assert "is not a query" in str(error)
