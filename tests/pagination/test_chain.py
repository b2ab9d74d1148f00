from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from newsroom import canonical, hub, paged_story, paragraphs, story

from newsclip import Options, extract
from newsclip.extraction.analysis import analyse
from newsclip.extraction.body import Body, Part, Picture
from newsclip.extraction.pagination import Chain

FIRST = "https://tide.example/news/sea-wall-vote"
SECOND, THIRD, FOURTH, ALL = (f"{FIRST}?page={n}" for n in (2, 3, 4, "all"))
TITLE = "Harbour report wall divides the town"


def read(html, url):
    return analyse(html, url, "auto", Options()).result


def gather(site, start=FIRST, redirects=None, **limits):
    """The record and the addresses fetched, from a site that maps addresses to markup."""
    chain, fetched = Chain(read(site[start], start), Options(**limits)), []
    while url := chain.wanted:
        fetched.append(url)
        url = (redirects or {}).get(url, url)
        chain.add(read(site[url], url)) if url in site else chain.fail("http_404")
    return chain.merge(), fetched


def text_of(*numbers):
    return "\n\n".join(
        one for number in numbers for one in paragraphs(f"wall/{number}")
    )


def part(number, onward=None, text="Next page", **details):
    below = f'<p><a href="{onward}">{text}</a></p>' if onward else ""
    return story(
        "wall",
        text=paragraphs(f"wall/{number}"),
        below=below + details.pop("below", ""),
        **details,
    )


def ending(article):
    assert article.complete == (article.stop_reason is None)
    return article.pages, article.stop_reason


@pytest.fixture
def site():
    return paged_story("wall", FIRST)


@pytest.mark.parametrize("start", [FIRST, SECOND, THIRD])
def test_any_page_gives_the_same_record_and_none_is_fetched_twice(site, start):
    article, fetched = gather(site, start)
    assert article == gather(site)[0]
    assert (article.url, article.text, ending(article)) == (
        FIRST,
        text_of(1, 2, 3),
        (list(site), None),
    )
    assert sorted([start, *fetched]) == list(site)


@pytest.mark.parametrize(
    "urls",
    [
        [FIRST, f"{FIRST}/2", f"{FIRST}/3"],
        [f"{FIRST}/", f"{FIRST}/2/", f"{FIRST}/3/"],
        [f"{FIRST}/1", f"{FIRST}/2", f"{FIRST}/3"],
        [f"{FIRST}.html", f"{FIRST}_2.html", f"{FIRST}_3.html"],
        [f"{FIRST}.html", f"{FIRST}_1.html", f"{FIRST}_2.html"],
        [f"{FIRST}.html", f"{FIRST}-2.html", f"{FIRST}-3.html"],
        [FIRST, f"{FIRST}?page=1", f"{FIRST}?page=2"],
        [f"{FIRST}?page=1", f"{FIRST}?page=2", f"{FIRST}?page=3"],
        [
            "https://tide.example/story",
            "https://tide.example/story/2",
            "https://tide.example/story/3",
        ],
        [
            "https://tide.example/a.html",
            "https://tide.example/a_2.html",
            "https://tide.example/a_3.html",
        ],
        [f"https://tide.example/a/page{n}.html" for n in (1, 2, 3)],
    ],
)
@pytest.mark.parametrize("style", ["numbers", "previous and next", "next only"])
def test_the_first_page_is_found_from_any_other(urls, style):
    site = {}
    for index, url in enumerate(urls):
        links = {"Next": index + 1} | (
            {"Previous": index - 1} if style != "next only" else {}
        )
        links = (
            {n + 1: n for n in range(3) if n != index} if style == "numbers" else links
        )
        pager = " ".join(
            f'<a href="{urls[n]}">{text}</a>' for text, n in links.items() if 0 <= n < 3
        )
        site[url] = part(index + 1, below=f"<div>{pager}</div>")
    # With no link back, only an address that has the look of a later page tells that there are earlier ones.
    mute = ("=1", "-3.html", "story/3") if style == "next only" else ()
    for start in (url for url in urls if not url.endswith(mute)):
        article = gather(site, start)[0]
        assert (ending(article), article.text) == ((urls, None), text_of(1, 2, 3)), (
            start
        )


def test_a_lone_page_tells_what_it_lacks(site):
    articles = [extract(html, url) for url, html in site.items()]
    assert [one.stop_reason for one in articles] == [
        "not_followed",
        *["first_page_missing"] * 2,
    ]
    assert [one.text for one in articles] == [text_of(1), text_of(2), text_of(3)]
    assert {one.id for one in articles} == {gather(site)[0].id}


def test_a_failed_page_ends_the_chain(site):
    del site[SECOND]
    assert ending(gather(site)[0]) == ([FIRST], "http_404")
    assert ending(gather(site, THIRD)[0]) == ([FIRST, THIRD], "http_404")


def test_a_missing_first_page_is_admitted_and_the_id_kept(site):
    whole = gather(site)[0]
    del site[FIRST]
    article = gather(site, SECOND)[0]
    assert (ending(article), article.id) == (
        ([SECOND, THIRD], "first_page_missing"),
        whole.id,
    )


def test_loops(site):
    assert ending(gather(site, redirects={SECOND: FIRST})[0]) == ([FIRST], "loop")
    circle = {FIRST: part(1, SECOND), SECOND: part(2, FIRST)}
    assert ending(gather(circle)[0]) == ([FIRST, SECOND], "loop")
    circle[SECOND] = part(2, FIRST, below="<p>Page 2 of 2</p>")
    assert ending(gather(circle)[0]) == ([FIRST, SECOND], None)


def test_a_redirect_off_the_site_ends_the_chain(site):
    elsewhere = "https://other.example/news/sea-wall-vote?page=2"
    site[elsewhere] = site[SECOND]
    assert ending(gather(site, redirects={SECOND: elsewhere})[0]) == (
        [FIRST],
        "off_site",
    )


def test_limits(site):
    article, fetched = gather(site, max_article_pages=2)
    assert (ending(article), fetched) == (
        ([FIRST, SECOND], "max_article_pages"),
        [SECOND],
    )
    assert gather(site, max_article_pages=3)[0].complete
    room = len(site[FIRST]) + len(site[SECOND])
    assert ending(gather(site, max_article_bytes=room)[0]) == (
        [FIRST, SECOND],
        "max_article_bytes",
    )


@pytest.mark.parametrize(
    "title",
    [
        f"{TITLE} (2)",
        f"{TITLE} - Page 2 of 2",
        f"{TITLE}: what it costs",
        f"{TITLE} (continued)",
    ],
)
def test_a_title_confirms_a_page_whatever_is_added_to_it(title):
    article = gather({FIRST: part(1, SECOND), SECOND: part(2, title=title)})[0]
    assert (article.title, article.text) == (TITLE, text_of(1, 2))


def test_a_page_with_its_own_headline_is_confirmed_by_its_canonical_address():
    article = gather(
        {
            FIRST: part(1, SECOND),
            SECOND: part(2, title="The cost", head=canonical(FIRST)),
        }
    )[0]
    assert article.text == f"{text_of(1)}\n\nThe cost\n\n{text_of(2)}"


@pytest.mark.parametrize(
    ("ours", "theirs"), [(TITLE, "The ferry is late again"), ("Report 1", "Report 2")]
)
def test_another_story_is_left_out_and_leaves_this_one_complete(ours, theirs):
    article = gather(
        {FIRST: part(1, SECOND, title=ours), SECOND: part(2, title=theirs)}
    )[0]
    assert (ending(article), article.text) == (([FIRST], None), text_of(1))


def test_stories_with_small_numbers_stay_apart():
    urls = [f"https://tide.example/news/{n}" for n in (1, 2, 3)]
    below = f'<a href="{urls[0]}">Previous</a> <a href="{urls[2]}">Next</a>'
    site = {
        urls[0]: story("one"),
        urls[1]: story("two", below=below),
        urls[2]: story("three"),
    }
    article = gather(site, urls[1])[0]
    assert (ending(article), article.id) == (
        ([urls[1]], None),
        extract(story("two"), urls[1]).id,
    )


def test_a_wrong_page_in_a_proven_pager_leaves_the_story_incomplete(site):
    site[THIRD] = story("subscribe", title="Subscribe to read on")
    assert ending(gather(site)[0]) == ([FIRST, SECOND], "title_mismatch")


def test_repeated_text_is_refused(site):
    site[SECOND] = site[FIRST]
    assert ending(gather(site)[0]) == ([FIRST], "repeated_text")


def test_a_pager_that_moves_while_the_text_stays_is_not_the_storys():
    site = {FIRST: part(1, SECOND), SECOND: part(1, THIRD), THIRD: part(1)}
    assert [ending(gather(site, start)[0]) for start in site] == [([FIRST], None)] * 3


def test_a_listing_is_not_walked():
    listing = hub([f"/news/item-{n}" for n in range(12)]).replace(
        "</body>", '<a href="?page=3">Next</a>'
    )
    assert Chain(read(listing, SECOND), Options()).wanted is None


@pytest.fixture
def site_with_view(site):
    site[FIRST] = site[FIRST].replace(
        "Next page</a>", f'Next page</a> <a href="{ALL}">Single page</a>'
    )
    site[ALL] = story("wall", text=text_of(1, 2, 3).split("\n\n"))
    return site


@pytest.mark.parametrize("start", [FIRST, THIRD, ALL])
def test_a_working_single_page_view_is_used(site_with_view, start):
    article, fetched = gather(site_with_view, start)
    assert (article.url, article.text, ending(article)) == (
        FIRST,
        text_of(1, 2, 3),
        ([FIRST, ALL], None),
    )
    assert SECOND not in fetched


@pytest.mark.parametrize(
    "view", [None, part(1), part(2), story("other", text=paragraphs("other", 20))]
)
def test_a_broken_single_page_view_gives_way_to_the_pages(site_with_view, view):
    site_with_view.pop(ALL) if view is None else site_with_view.update({ALL: view})
    assert ending(gather(site_with_view)[0]) == ([FIRST, SECOND, THIRD], None)


def test_urls_hold_redirected_addresses_too(site):
    chain = Chain(read(site[FIRST], FIRST), Options())
    chain.add(read(part(2), f"{FIRST}/2"))
    assert chain.urls == [FIRST, f"{FIRST}/2", SECOND]


def body(*texts, standfirst=None, pictures=()):
    figures = [
        Part("figure", "", f'<figure><img src="{url}" alt="{texts[0]}"></figure>')
        for url in pictures
    ]
    parts = [Part("paragraph", text, f"<p>{text}</p>") for text in texts]
    return Body((*figures, *parts), tuple(map(Picture, pictures)), standfirst)


def merged(*bodies):
    site = paged_story("wall", FIRST, len(bodies))
    first, *rest = (
        replace(read(site[url], url), body=one)
        for url, one in zip(site, bodies, strict=True)
    )
    chain = Chain(first, Options())
    for result in rest:
        chain.add(result)
    return chain.merge()


def test_what_each_page_repeats_stands_once():
    a, b, c, d, e = paragraphs("merge")
    lead, note = (
        "The vote was close.",
        "Our harbour correspondent has covered the board for years.",
    )
    article = merged(
        body(a, note, "Page 1 of 3", standfirst=lead, pictures=["https://i/1"]),
        body(
            f"{TITLE} (2)",
            lead,
            b,
            note,
            "« Previous 1 2 3 Next »",
            pictures=["https://i/1", "https://i/2"],
        ),
        body(d, a, e, standfirst=c),
    )
    assert (article.summary, article.text.split("\n\n")) == (
        lead,
        [a, b, c, d, a, e, note],
    )
    assert [image["url"] for image in article.images] == ["https://i/1", "https://i/2"]
    assert article.html.count("<img") == 2


@pytest.mark.parametrize("joint", [" ", "<br>"])
def test_a_link_that_closes_the_last_paragraph_is_cut(joint):
    *opening, last = paragraphs("wall/1")
    article = extract(
        story(
            "wall", text=[*opening, f'{last}{joint}<a href="{SECOND}">Next page</a>']
        ),
        FIRST,
    )
    assert article.text == text_of(1)
    assert "Next" not in article.html


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(st.tuples(st.integers(0, 3), st.integers(0, 4)), min_size=4, max_size=4),
    st.integers(0, 3),
)
def test_any_tangle_of_pages_ends_with_each_text_once(pages, start):
    urls = [FIRST, SECOND, THIRD, FOURTH, None]
    site = {
        url: part(text, urls[onward])
        for url, (text, onward) in zip(urls, pages, strict=False)
    }
    article, fetched = gather(site, urls[start])
    assert len(fetched) == len(set(fetched))
    assert len(set(article.text.split("\n\n"))) == 5 * len(article.pages)
