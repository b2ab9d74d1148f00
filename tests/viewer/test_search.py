"""The report's search finds what `--match` finds."""

import json
import random

from playwright.sync_api import expect
from view_pages import record

from newsclip.records.queries import Query, QueryError

TEXTS = [
    "A smart start",
    "Modern art, said MÜLLER",
    "O’Neill and Oʼneill sailed",
    "“Łódź” is on the Straße",
    "ΟΔΥΣΣΕΑΣ in İSTANBUL, Ærø",
    "町の水門は閉じた。門を、開く",
    "مَدْرَسَة في کابل",
    "हिन्दी समाचार 서울에서 ข่าววันนี้",
    "The sea\n\nwall costs 1,200 ﬁne e-mails",
    "The sea wall",
    "The WHO uses C++ لمصر",
]
TERMS = """art sma* muller Müller o'neill O`NEILL lodz “Łódź” strasse STRAẞE οδυσσεας istanbul aero 水門 は閉
門を開 を、開 مدرسة كابل हिन्दी हिंदी 서울 ข่าว "sea+wall" „sea+wall“ "sea+wa"* 1,200 200 fine e-mail* mails
headline picture tide.example story ... -art a*t * " | and =WHO =who C# مصر title:sea a,b""".split()
JOINS = ["", "AND", "OR", "OR", "OR", "NOT", "OR NOT", "NOT NOT", ")", "NEAR/2"]
LINES = [
    record(
        str(n),
        title=None,
        summary=None,
        text=text,
        html='<img src="https://tide.example/a.jpg">',
    )
    for n, text in enumerate(TEXTS)
]
SEARCH = """async (queries) => {
    const box = document.querySelector("[name=query]"), count = document.querySelector("#count"), results = [];
    for (box.value of queries) {
        await new Promise((done) => {
            new MutationObserver(() => count.textContent.startsWith("Searching") || done()).observe(count, { childList: true });
            box.dispatchEvent(new Event("input", { bubbles: true }));
        });
        const ids = [...document.querySelectorAll("#list a")].map((link) => link.hash.slice("#story=".length));
        results.push(count.textContent.includes("not a query") ? null : ids);
    }
    return results;
}"""


def matching(text):
    try:
        query = Query(text)
    except QueryError:
        return None
    return [one["id"] for one in map(json.loads, LINES) if query.matches(one)]


def test_a_search_matches_whole_words_however_they_are_written(view, browse, screen):
    page = browse(view("".join(LINES), name="out.jsonl"), viewport=screen).page
    for query, found in [
        ("art", [1]),
        ("“o'neill”", [2]),
        ("lodz strasse", [3]),
        ("水門", [5]),
        ("picture OR headline", []),
    ]:
        page.get_by_label("Search", exact=True).fill(query)
        expect(page.locator("#list .title")).to_have_text(
            [f"https://tide.example/{n}" for n in found]
        )
    page.get_by_label("Search", exact=True).fill('"sea')
    expect(page.locator("#count")).to_contain_text("a quotation mark is not closed")


def test_random_queries_agree_with_the_command(view, browse):
    pick = random.Random(1)
    terms = [term.replace("+", " ") for term in TERMS]

    def random_query(depth):
        if not depth:
            return pick.choice(terms[:28])
        left, right = (random_query(pick.randrange(depth)) for _ in range(2))
        return pick.choice(["{} {} {}", "({}) {} ({})", "NOT {} {} {}"]).format(
            left, pick.choice(JOINS), right
        )

    # Chromium allows 200 changes of the address in a row.
    queries = terms + [random_query(3) for _ in range(140)]
    page = browse(view("".join(LINES), name="out.jsonl")).page
    expect(page.locator("#list li")).to_have_count(len(LINES))
    expected = {query: matching(query) for query in queries}
    assert dict(zip(queries, page.evaluate(SEARCH, queries), strict=True)) == expected
    assert sum(map(bool, expected.values())) > 40
