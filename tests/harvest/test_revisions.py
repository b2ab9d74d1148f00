"""A revision means that the newsroom changed something, and says what kind of thing."""

import random
from itertools import count

import pytest
from loopback import Reply
from newsroom import paragraphs, rss, stories, story

from newsclip.harvest.edits import edits_between
from newsclip.harvest.revisions import story_of
from newsclip.harvest.volatility import Volatility, after_no_change
from newsclip.storage import State
from newsclip.storage.sqlite import SqliteBackend

ALWAYS_DUE = "-s", "NEWSCLIP_RECHECK_AFTER=0"
PROMOTIONS = [
    "Sign up for our morning letter, and never miss a tide.",
    "Readers who give a subscription this winter get a second one free.",
    "Our podcast returns on Friday with the harbour master as its guest.",
]
VOLATILE = {
    "counter": lambda n, pick: f"This story has been read {n * 37 + 100:,} times.",
    "label": lambda n, pick: f"Updated {n + 1} {'minutes' if n < 4 else 'hours'} ago",
    "rotation": lambda n, pick: PROMOTIONS[n % 3],
    "chance": lambda n, pick: pick.choice(PROMOTIONS),
    "flicker": lambda n, pick: PROMOTIONS[0] * (n % 2),
}


def record(name, lines, title="Sea wall"):
    text = "\n\n".join(filter(None, lines))
    return {
        "id": name * 8,
        "url": "http://a.example/",
        "title": title,
        "text": text,
        "content_hash": "",
    }


def written(fetches, state=None):
    """Return the numbers of the fetches that are news."""
    state, on_record, news = state or State(SqliteBackend(None)), fetches[0], []
    story = story_of(on_record)
    for number, fetch in enumerate(fetches[1:], start=1):
        if not (edits := edits_between(on_record, fetch)):
            story.slots = after_no_change(story.slots)
            continue
        volatility = Volatility(state, "a.example", story)
        volatility.judge(edits)
        story.slots = volatility.slots
        if volatility.is_news:
            on_record = fetch
            news.append(number)
    return news


@pytest.mark.parametrize("kind", VOLATILE)
def test_a_corrected_digit_is_news_beside_volatile_text_which_is_learned(kind):
    false = 0
    for seed in range(40):
        pick, fetches = random.Random(seed), []
        text, corrected_at = paragraphs(seed), pick.randrange(5, 10)
        for n in range(10):
            toll = f"The repairs cost {12 + (n >= corrected_at)} million."
            fetches.append(
                record("a", [*text[:2], toll, VOLATILE[kind](n, pick), *text[2:]])
            )
        news = written(fetches)
        assert corrected_at in news
        false += len(news) - 1
    # One to learn each. A promotion picked by chance may also hold still for a while.
    assert false <= (50 if kind == "chance" else 40)


@pytest.mark.parametrize("kind", VOLATILE)
def test_what_two_stories_have_taught_costs_the_others_nothing(kind):
    state, pick = State(SqliteBackend(None)), random.Random(1)
    news = [
        written(
            [
                record(name, [*paragraphs(name), VOLATILE[kind](n, pick)])
                for n in range(10)
            ],
            state,
        )
        for name in "abcdefgh"
    ]
    assert news[4:] == [[]] * 4


def test_a_figure_that_keeps_rising_is_written_once_it_holds_still():
    tolls = [12, 14, 17, 21, 21, 21, 21]
    news = written([record("a", [f"The toll rose to {n}."]) for n in tolls])
    assert [tolls[number] for number in news] == [14, 21]


def test_two_corrections_of_a_paragraph_in_a_row_are_both_written_at_once():
    [text] = paragraphs("a", 1)
    assert written([record("a", [f"{text} It cost {n}."]) for n in "123"]) == [1, 2]


def test_a_headline_is_news_only_in_a_wording_that_it_never_had():
    assert written([record("a", ["Text."], title) for title in "ABABBAC"]) == [1, 6]


def test_a_counter_makes_one_revision_in_a_harvest(serve, harvest):
    views, text = count(1_000), paragraphs("a")

    def page(_):
        counter = f"This story has been read by {next(views)} people so far today."
        return story("a", text=[*text[:2], counter, *text[2:]])

    site = serve({"/news/a": page})
    assert [len(harvest(site.url("/news/a"))) for _ in range(4)] == [1, 1, 0, 0]
    text[3] += " The vote was 7 to 2."
    [corrected] = harvest(site.url("/news/a"))
    assert (corrected["revision"], corrected["revision_reason"]) == (3, "corrected")


@pytest.mark.parametrize(
    "link", ["/story/7712{n}/slug-{run}", "/news/item-{n}-x?cb={run}"]
)
def test_a_story_keeps_its_id_under_changing_links(serve, harvest, link):
    site = serve()
    for run in range(3):
        links = [link.format(n=n, run=r) for n in range(3) for r in range(run + 1)]
        for n in range(3):
            page = story(
                f"{n}/{run}" if n == 2 else n,
                title=f"Harbour vote {n}, take {run * (n > 0)}",
            )
            own = [link.format(n=n, run=r) for r in range(run + 1)]
            site.pages |= dict.fromkeys(
                [*own, own[0].partition("?cb")[0] if "cb" in link else own[0]], page
            )
        site.pages["/rss"] = rss(dict.fromkeys(links[run :: run + 1]))
        harvest(site.url("/rss"))
    assert len({one["id"] for one in harvest.records}) == 3


def test_a_changing_parameter_is_learned_and_costs_nothing_more(serve, harvest):
    pages, site = stories("abc"), serve()
    for run in range(4):
        site.pages |= pages | {f"{path}?cb={run}": page for path, page in pages.items()}
        site.pages["/rss"] = rss({f"{path}?cb={run}": None for path in pages})
        site.hits.clear()
        harvest(site.url("/rss"))
    assert (site.paths, len(harvest.records)) == (["/robots.txt", "/rss"], 3)


def test_stories_that_share_a_number_in_their_urls_stay_apart(serve, harvest):
    site = serve()
    for name in "abc":
        site.pages[f"/desk/48213/{name}"] = story(name)
        harvest(site.url(f"/desk/48213/{name}"))
    assert len({one["id"] for one in harvest.records}) == 3


def test_a_new_selector_is_no_correction_and_rewrites_nothing_unasked(
    serve, harvest, tmp_path
):
    def page(name, *more):
        box = f'<p class="box">{paragraphs("box" + name, 1)[0]}</p>'
        return story(name, text=[*paragraphs(name), *more]).replace(
            "</div>", f"{box}</div>"
        )

    site = serve(
        {"/a": page("a"), "/b": page("b"), "/rss": rss({"/a": None, "/b": None})}
    )
    harvest(site.url("/rss"), *ALWAYS_DUE)
    sites = tmp_path / "sites.toml"
    sites.write_text(f'[[site]]\nurl = "{site.url("/rss")}"\ndrop = ".box"\n')
    site.pages["/b"] = page(
        "b", "The board has since said that the vote will be held again in May."
    )
    [changed] = harvest("--sites", sites, *ALWAYS_DUE)
    assert (changed["url"], changed["revision_reason"]) == (site.url("/b"), "corrected")
    assert harvest("--sites", sites, *ALWAYS_DUE) == []
    [asked] = harvest("--sites", sites, "--recheck")
    assert (asked["url"], asked["revision_reason"]) == (site.url("/a"), "reextracted")


@pytest.mark.parametrize(
    ("after", "reason"),
    [("had been", "corrected"), ("had <i class=hint>not </i>been", "reextracted")],
)
def test_a_lost_word_is_the_newsrooms_unless_we_left_it_out(
    serve, harvest, after, reason
):
    line = "The harbour pilots {} consulted before the vote, the clerk said."
    site = serve(
        {"/a": story("a", text=[*paragraphs("a"), line.format("had not been")])}
    )
    harvest(site.url("/a"))
    site.pages["/a"] = story("a", text=[*paragraphs("a"), line.format(after)])
    [revised] = harvest(site.url("/a"), '-sNEWSCLIP_OVERRIDES={"*": {"drop": ".hint"}}')
    assert revised["revision_reason"] == reason


@pytest.fixture(params=["sqlite", "redis"])
def store(request):
    return (
        ["--redis", request.getfixturevalue("redis").url]
        if request.param == "redis"
        else []
    )


def test_a_takedown_keeps_the_last_text_and_a_return_clears_it(serve, harvest, store):
    pages = stories("abcd")
    site = serve(pages | {"/rss": rss(dict.fromkeys(pages))})
    a, b, c, _ = pages
    run = [site.url("/rss"), *ALWAYS_DUE, *store]
    first = {one["url"]: one for one in harvest(*run)}
    harvest.output.unlink()  # as when the stories are handed on
    site.pages |= {a: Reply(status=410), b: Reply(status=404), c: Reply(status=503)}
    [gone], [confirmed] = harvest(*run), harvest(*run)
    for one, path in ((gone, a), (confirmed, b)):
        before = first[site.url(path)]
        assert (one["id"], one["text"], one["revision"]) == (
            before["id"],
            before["text"],
            2,
        )
        assert one["withdrawn_at"] and one["revision_reason"] == "withdrawn"
    assert harvest(*run) == []
    site.pages |= pages
    back = [(one["withdrawn_at"], one["revision_reason"]) for one in harvest(*run)]
    assert back == [(None, "restored")] * 2


def test_an_outlet_that_has_lost_all_its_stories_withdraws_none(serve, harvest):
    feed = {"/rss": rss(dict.fromkeys(stories("abc")))}
    site = serve(stories("abc") | feed)
    harvest(site.url("/rss"), *ALWAYS_DUE)
    site.pages = feed
    for _ in range(3):
        assert harvest(site.url("/rss"), *ALWAYS_DUE, status=None) == []


@pytest.mark.parametrize("title", [None, "Retraction"])
def test_a_retraction_is_written_once_a_later_run_confirms_it(serve, harvest, title):
    site = serve({"/news/a": story("a", published="2026-01-31")})
    harvest(site.url("/news/a"))
    notice = [
        "This story has been retracted because it did not meet our standards. We apologise to the board."
    ]
    site.pages["/news/a"] = story("a", title=title, text=notice)
    assert harvest(site.url("/news/a")) == []
    [retracted] = harvest(site.url("/news/a"))
    assert (retracted["text"], retracted["revision_reason"]) == (notice[0], "corrected")


def test_a_wall_on_one_story_does_not_hold_back_anothers_retraction(serve, harvest):
    pages = stories("abcd")
    site = serve(pages | {"/rss": rss(dict.fromkeys(pages))})
    a, *_, d = pages
    run = [site.url("/rss"), "--recheck", "-sCONCURRENT_REQUESTS=1"]
    harvest(*run)
    site.pages[a] = (
        "<title>Just a moment...</title><h1>Checking your browser</h1><p>Enable JavaScript and cookies to continue</p>"
    )
    site.pages[d] = story(
        "d",
        text=[
            "This story has been retracted because it did not meet our standards. We apologise to the board."
        ],
    )
    assert harvest(*run, status=None) == []
    assert [one["url"] for one in harvest(*run, status=None)] == [site.url(d)]


def test_recheck_finds_a_takedown_that_has_left_the_feed(serve, harvest, store):
    pages = stories("ab")
    site = serve(pages | {"/rss": rss(dict.fromkeys(pages))})
    a, b = pages
    harvest(site.url("/rss"), *store)
    site.pages |= {a: Reply(status=410), "/rss": rss({b: None})}
    [gone] = harvest(site.url("/rss"), "--recheck", *store)
    assert (gone["url"], gone["revision_reason"]) == (site.url(a), "withdrawn")
