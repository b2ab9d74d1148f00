import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from newsclip.records.queries import Query, QueryError, SearchText, Watchlist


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
        ("hochwasser", "Hoch\xadwasser"),
        ("C++ C# Disney+", "C++, C# and Disney+."),
        ('"C++ developer"', "a C++ developer"),
        ("Disney metoo", "Disney+ and #MeToo"),
        ("Kühne+Nagel", "Kühne + Nagel"),
        ("5% $100 AT&T", "5 % of $100 at AT&T"),
        ("1,200", "it cost 1,200 euros"),
        ("flood and storm", "Flood, Sturm, storm"),
        ('"or"', "gold, or silver"),
        ("مصر", "زيارة لمصر"),
        ("مصر", "وبمصر"),
        ("الحكومة", "قال للحكومة"),
        ("حكومة", "والحكومة"),
        ("ישראל", "ובישראל"),
        ("=WHO", "the WHO’s view"),
        ('="New York" =Mull*', "Müller in New York"),
        ("ferry NEAR/2 bridge", "The bridge, and the ferry"),
        ("ferry NEAR/0 bridge", "ferry one two ferry bridge"),
        ('(boat OR ferr*) NEAR/1 "old bridge"', "ferries, the old bridge"),
        ("a NEAR/1 b NEAR/1 c", "a x b x c"),
        ("زيارة NEAR/0 مصر", "زيارة لمصر"),
        ("水 NEAR/1 門", "水の門"),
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
        ("C++", "Vitamin C"),
        ("Disney+", "Disney + Hulu"),
        ("#metoo", "metoo"),
        ("$100", "€100"),
        ("مصر", "تمصر المصريين"),
        ("=مصر", "لمصر"),
        ("서", "선"),
        ("カ", "ガス"),
        ("=WHO", "Who knows who"),
        ("title:ferry", "the ferry"),
        ("ferry NEAR/1 bridge", "The bridge, and the ferry"),
        ("ferry NEAR/3 ferry", "one ferry"),
        ("NOT ferry NEAR/1 bridge", "ferry bridge"),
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
        ("ferry NEAR bridge", "NEAR/5"),
        ("ferry near/5 bridge", "NEAR/5"),
        ("ferry NEAR/5 (a b)", "each side"),
        ("flood or storm", "write OR in capitals"),
        ("flood not storm", "write NOT in capitals"),
        ("flood, storm", "write OR"),
        ("flood / storm", "write OR"),
        ("wom?n", "no wildcard"),
        ('"flood gate"~5', "write NEAR/5"),
        ("mayor 'flood gate'", "double quotation"),
        ("洪水、台風", "write OR"),
        ("flood|storm", "write OR"),
        ("title:", "missing at its end"),
        ("= WHO", "right before"),
        ("(" * 500 + "a" + ")" * 500, "deep"),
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


@pytest.mark.parametrize(
    ("query", "is_found"),
    [
        ("title:ferry", True),
        ('Title:"ferry sinks" bridge', True),
        ("title:(boat OR =WHO)", True),
        ("title:=who", False),
        ("title:bridge", False),
        ("title:(ferry bridge)", False),
        ("bridge NOT title:ferry", False),
    ],
)
def test_title_searches_the_headline_alone(query, is_found):
    record = {"title": "WHO ferry\nsinks", "summary": "bridge", "text": "who"}
    assert Query(query).matches(record) == is_found


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(WORDS)), st.integers(0, 3))
def test_near_counts_the_words_between(words, distance):
    ants, bees = ([n for n, w in enumerate(words) if w == one] for one in WORDS[:2])
    expected = any(abs(a - b) <= distance + 1 for a in ants for b in bees)
    assert finds(f"ant NEAR/{distance} bee", ", ".join(words)) == expected


@settings(derandomize=True, deadline=None)
@given(st.text("aß é\u0301\xad한ガ…\n😀", max_size=200), st.text("ß .\n"))
def test_the_mark_lies_on_the_match_whatever_is_folded_before_it(before, after):
    story = SearchText({"text": f"{before} Cafe\u0301 {after}"})
    snippet, [(start, end)] = Query("café").snippet(story)
    assert snippet[start:end] == "Cafe\u0301"
