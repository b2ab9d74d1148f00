"""`complete` is true only of a whole story."""

import pytest
from loopback import UNTHROTTLED, Website, newsclip, read_records
from newsroom import paragraphs, story
from pagers import KINDS, link, opening_and_rest, paged, texts, whole
from test_chain import FIRST, SECOND, THIRD, ending, gather, part, text_of

from newsclip import extract, find_next_page

SITE = "https://tide.example"
NOT_FREE = '<script type="application/ld+json">{"@type": "NewsArticle", "isAccessibleForFree": false}</script>'


def test_a_harvest_follows_each_kind_of_pager(tmp_path):
    stories = [paged(kind) for kind in KINDS]
    stories += [
        opening_and_rest("/news/sea-wall-a", "?display=1", "続きを読む"),
        opening_and_rest("/news/sea-wall-b", "?loadall=1", "Read the rest"),
    ]
    gate = f"<p>Subscribe to continue reading.</p>{link('?full=1', 'Read the rest')}"
    stub = {"/news/ferry-stub": story("ferry", head=NOT_FREE, below=gate)}
    site = Website(
        {path: html for one in [*stories, stub] for path, html in one.items()}
    )
    starts = [site.url(next(iter(one))) for one in [*stories, stub]]
    newsclip("harvest", *starts, "-o", tmp_path / "out.jsonl", *UNTHROTTLED)
    site.close()
    records = {one["url"]: one for one in read_records(tmp_path / "out.jsonl")}
    assert records.pop(starts.pop())["stop_reason"] == "paywall"
    found = {url: (one["text"], one["complete"]) for url, one in records.items()}
    names = [*KINDS, "?display=1", "?loadall=1"]
    assert found == {
        url: (whole(x), True) for url, x in zip(starts, names, strict=True)
    }
    assert sorted(x for x in site.paths if x.startswith("/news/")) == sorted(site.pages)


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_of_pager_from_each_page(kind):
    site = paged(kind, SITE)
    for start, html in site.items():
        article = gather(site, start)[0]
        assert (ending(article), article.text) == ((list(site), None), whole(kind)), (
            start
        )
        assert not extract(html, start).complete, start


@pytest.mark.parametrize("kind", KINDS)
def test_two_of_three_pages_are_not_complete(kind):
    site = paged(kind, SITE)
    first, _, third = site
    site[third] = story("ferry", title="The ferry is late again")
    is_counted = kind != "offsets-by-next"  # then "Next" leads to the next story
    assert gather(site, first)[0].complete != is_counted


@pytest.mark.parametrize(
    "below",
    [
        "<p>Page 1 of 3</p>",
        "<p>1 / 4</p>",
        "<p>Страница 1 из 3</p>",
        "<p>第1/3页</p>",
        "<p>صفحة ١ من ٣</p>",
        f"<div class=pager><b>7</b> {link('#', 6)} {link('#', 5)}</div>",
        "<div><span>1 of 3</span> <button>Next</button></div>",
        f"<p>Seite 1 von 2 {link('javascript:go(2)', 'Weiter')}</p>",
        f"<div class=pager><b>1</b> {link('#', 2)} {link('#', 3)}</div>",
        "<nav class=pagination><button>1</button><button>2</button></nav>",
        "<div><div>1</div><div>/</div><div>3</div></div>",
        "<form><select name=page><option>1<option>2<option>3</select></form>",
        "<div class=pages><span class=on>1</span><span>2</span><span>3</span></div>",
        "<div><button>Nächste Seite</button></div>",
        f"<p>{link('javascript:next()', '下一页')}</p>",
    ],
)
def test_a_counter_that_cannot_be_followed_makes_the_story_incomplete(below):
    assert extract(story("wall", below=below), FIRST).stop_reason == "page_missing"


@pytest.mark.parametrize(
    "below",
    [
        "<p>Page 1 of 1</p>",
        "<p>4/5</p>",
        "<form><p>Step 1 of 2</p></form>",
        "<div><button disabled>Next page</button></div>",
        "<div id=comments><p>Agreed.</p><button>Next page</button></div>",
        "<form><select name=seats><option>1<option>2<option>3</select></form>",
        f"<p>1/12 {link('/news/ferry', 'The ferry is late once again')}</p>",
        f"<p>01/12 10:26 {link('/news/ferry', 'Ferry')}</p>",
        "<div class=rating>1/5</div>",
        "<div><img src=/a.jpg><span>1 / 8</span><button>Next</button></div>",
        f"<div class=gallery><span>1 / 8</span> {link('/photos/8', 'Next')}</div>",
        "<div id=comments><p>Agreed.</p><p>Page 1 of 3</p></div>",
        f"<p>Page 1 of 3 {link('?cpage=2', 'Next')}</p>",
        f"<p><b>1</b> {link('#b', 2)} {link('#c', 3)}</p>",
        "<table><tr><td>1</td><td>2</td><td>3</td></tr></table>",
        f"<p>{link('/news/ferry-is-late', 'Read the rest')}</p>",
    ],
)
def test_what_counts_other_things_leaves_the_story_complete(below):
    assert extract(story("wall", below=below), FIRST).complete


def test_a_later_page_that_has_lost_its_pager_does_not_end_the_count():
    site = {FIRST: part(1, SECOND, below="<p>Page 1 of 3</p>"), SECOND: part(2)}
    assert ending(gather(site)[0]) == ([FIRST, SECOND], "page_missing")


def test_a_slide_met_alone_takes_no_other_pages_id():
    site = paged("slides", SITE)
    site = {
        url.replace("/sea-wall-slides", ""): html.replace("/sea-wall-slides", "")
        for url, html in site.items()
    }
    assert len({extract(html, url).id for url, html in site.items()}) == 3
    assert gather(site, [*site][1])[0].text == whole("slides")


@pytest.mark.parametrize("address", ["?display=1", "?loadall=1", "?view=full", "/full"])
@pytest.mark.parametrize(
    ("words", "cut"),
    [
        ("Read the rest of this story", "."),
        ("Read the full article", "."),
        ("Lire la suite", "."),
        ("Weiterlesen", "..."),
        ("阅读全文", "."),
        ("Читать полностью", "…"),
        ("Lesa meira", "…"),
    ],
)
def test_an_opening_gives_way_to_the_whole_story(address, words, cut):
    site = opening_and_rest(FIRST, address, words, cut)
    article = gather(site)[0]
    assert (ending(article), article.text) == ((list(site), None), whole(address))
    assert extract(site[FIRST], FIRST).stop_reason == "not_followed"
    assert gather({FIRST: site[FIRST]})[0].stop_reason == "http_404"


@pytest.mark.parametrize("address", ["?loadall=1", "?display=1"])
def test_an_address_may_say_that_it_is_the_whole_story(address):
    site = opening_and_rest(FIRST, address, "Celý článek", cut=".")
    assert gather(site)[0].text == whole(address)


def test_a_number_after_the_slug_leads_on_from_a_later_page_too():
    slug = f"{SITE}/news/sea-wall-is-rebuilt"
    html = story("wall", below=f'<a rel=next href="{slug}/3/">Endelea</a>')
    assert find_next_page(html, f"{slug}/2/") == f"{slug}/3/"


def test_the_rest_may_have_pages_of_its_own():
    site = {
        FIRST: story(
            "wall", text=paragraphs("wall/1", 2), below=link("?display=1", "続きを読む")
        )
    }
    site |= {f"{FIRST}?display=1": part(1, SECOND), SECOND: part(2)}
    article = gather(site)[0]
    assert (article.complete, article.text) == (True, text_of(1, 2))


@pytest.mark.parametrize(
    ("title", "is_later"),
    [
        ("Sea wall - Page 2", True),
        ("Sea wall (Seite 3 von 3)", True),
        ("海堤（第2页）", True),
        ("Sea wall - Page 1", False),
        ("Sea wall (2)", False),
        ("The page 2 scandal", False),
        ("Sea wall | Página 12", False),
    ],
)
def test_a_title_may_tell_of_a_later_page(title, is_later):
    article = extract(story("wall", title=title), "https://pagina12.example/sea-wall")
    assert article.stop_reason == ("first_page_missing" if is_later else None)


@pytest.mark.parametrize(
    ("head", "last", "below", "breaks_off"),
    [
        ("", "", "<p>Subscribe to continue reading.</p>", True),
        (NOT_FREE, "", "<p>Cet article est réservé aux abonnés.</p>", True),
        (NOT_FREE, "", f"<div>Läs vidare. {link('/prenumerera', 'Köp')}</div>", True),
        (NOT_FREE, "", "<div class=piano-offer><p>Tilaa nyt</p></div>", True),
        (NOT_FREE, " The clerk then sa…", "", True),
        (NOT_FREE, "", "", False),
        (NOT_FREE, "", f"<p>{link('/newsletter/subscribe', 'Our letter')}</p>", False),
        (NOT_FREE, "", f"<div id=comments>{link('/login', 'Log in')}</div>", False),
        (NOT_FREE, "", "<p hidden>Subscribe to continue reading.</p>", False),
        ("", " And so it goes…", "", False),
    ],
)
def test_a_text_that_breaks_off_at_a_paywall(head, last, below, breaks_off):
    *text, closing = paragraphs("wall", 3)
    html = story("wall", text=[*text, closing + last], head=head, below=below)
    assert extract(html, FIRST).stop_reason == ("paywall" if breaks_off else None)


@pytest.mark.parametrize(
    "matter",
    [
        ["Our harbour correspondent has covered the board for eleven years."],
        ["The board's minutes can be read at the library on weekdays.", "(tide/ab)"],
    ],
)
def test_end_matter_stands_once_at_the_end(matter):
    urls = [FIRST, SECOND, THIRD, None]
    site = {
        urls[at]: story(
            "wall",
            text=text + matter,
            below=link(urls[at + 1], "Next page") if at < 2 else "",
        )
        for at, text in enumerate(texts("wall"))
    }
    assert gather(site)[0].text == "\n\n".join([whole("wall"), *matter])


@pytest.mark.parametrize(
    ("language", "line", "is_counter"),
    [
        ("en", "Síða 1 af 3", True),
        ("en", "1. oldal / 3", True),
        ("en", "共3页 第1页", True),
        ("en", "3ページ中1ページ目", True),
        ("en-US", "Teil 1 von 3", False),
        ("en", "Pages 1-3", False),
        ("sw", "Ukurasa 1 kati ya 3", True),
        ("sw", "Simba 1 Yanga 3", False),
        ("sw", "Alama 4 kati ya 5", False),
        ("sw", "<img src=/a.jpg>Picha 1 kati ya 3", False),
    ],
)
def test_a_counter_is_known_by_its_shape(language, line, is_counter):
    swahili = [
        "Baraza la jiji liliidhinisha ujenzi wa ukuta wa bahari baada ya mjadala mrefu.",
        "Wakazi wanahofia kelele, na tayari wamekusanya sahihi za kupinga mradi huo.",
        "Serikali imeahidi msaada, lakini bado haijatoa fedha hizo kwa wajenzi wake.",
    ]
    text = swahili if language == "sw" else None
    html = story("wall", text=text, below=f"<div>{line}</div>")
    article = extract(html.replace('lang="en"', f"lang={language}"), FIRST)
    assert article.stop_reason == ("page_missing" if is_counter else None)


@pytest.mark.parametrize(
    ("words", "count", "below", "breaks_off"),
    [
        (None, 16, "<p>Already a subscriber? Log in.</p>", False),
        (None, 16, "<p>This article is for subscribers only.</p>", False),
        (None, 16, "<p>Il vous reste 60% de cet article à lire.</p>", True),
        (1, 3, f"<p>{link('/subscribe', 'Support our work')}</p>", False),
        (1, 3, "<p>Subscribe to continue reading.</p>", True),
        (4, 3, "", True),
    ],
)
def test_a_whole_text_may_be_followed_by_a_notice(words, count, below, breaks_off):
    text = paragraphs("wall", count)
    declared = words and words * len(" ".join(text).split())
    head = NOT_FREE.replace("false", f'false, "wordCount": "{declared}"')
    article = extract(story("wall", text=text, head=head, below=below), FIRST)
    assert article.stop_reason == ("paywall" if breaks_off else None)
