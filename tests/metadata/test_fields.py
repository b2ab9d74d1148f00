import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from newsclip import Options, extract
from newsclip.extraction.metadata.names import names_in

URL = "https://harbourtimes.example/news/ferry"
HEADLINE = "Ferry crews return to work"
TEXT = (
    "<p>The island ferries sailed again on Monday, after the crews accepted an offer that was made to them"
    " on Friday and ends a strike of nine days.</p>"
    "<p>Shops on the island had run short of bread, milk and fuel, and the school was closed for a week"
    " because its teachers could not reach it.</p>"
)
SIDEBAR = (
    "<aside><h2>Latest</h2><a href='/other'>Harbour wall to be mended</a>"
    "<span class=author>By Olaf Brandt</span>"
    "<time datetime='2020-01-02' itemprop=datePublished>2 January 2020</time></aside>"
)


def story(head="", byline="", after="", url=URL, html="<html>", text=TEXT):
    body = f"<article><h1>{HEADLINE}</h1>{byline}{text}{after}</article>{SIDEBAR}"
    return extract(
        f"{html}<head>{head}</head><body><header>Friday, 9 May 2025</header>{body}", url
    )


def script(data):
    return f"<script type='application/ld+json'>{data if isinstance(data, str) else json.dumps(data)}</script>"


def meta(name, content):
    return f'<meta property="{name}" content="{content}">'


def test_a_graph_with_references_gives_every_field():
    article = {
        "@type": ["NewsArticle"],
        "headline": HEADLINE,
        "description": "Boats &amp; crews are back.",
        "author": [{"@id": "#mira"}, {"@type": "Person", "name": "By Tom Ek"}],
        "datePublished": "2024-03-05T10:00:00+01:00",
        "dateModified": "2024-03-06T08:00:00Z",
        "articleSection": ["Transport"],
        "keywords": "ferries, Strikes, strikes",
        "inLanguage": "en_gb",
        "image": {"@id": "#photo"},
        "isAccessibleForFree": "False",
    }
    teaser = {
        "@type": "NewsArticle",
        "headline": "Harbour wall",
        "datePublished": "2020-01-02",
    }
    others = [
        {"@id": "#mira", "name": "Mira Holt"},
        {"@id": "#photo", "url": "/ferry.jpg"},
    ]
    head = f"<title>{HEADLINE}</title><link rel=canonical href='/ferry'>"
    found = story(head + script({"@graph": [teaser, article, *others]}))
    assert found.authors == ["Mira Holt", "Tom Ek"]
    assert (found.published, found.modified) == (
        "2024-03-05T10:00:00+01:00",
        "2024-03-06T08:00:00+00:00",
    )
    assert (found.section, found.tags, found.language) == (
        "Transport",
        ["ferries", "Strikes"],
        "en-GB",
    )
    assert (found.description, found.paywalled) == ("Boats & crews are back.", True)
    assert found.canonical_url == "https://harbourtimes.example/ferry"
    assert found.images[0]["url"] == "https://harbourtimes.example/ferry.jpg"


GOOD = (
    '"@type": "Article", "datePublished": "2024-03-05", "author": {"name": "Mira Holt"}'
)


@pytest.mark.parametrize(
    "broken",
    [
        f"{{{GOOD},}}",
        f"{{{GOOD}}};",
        f"//<![CDATA[\n{{{GOOD}}}\n//]]>",
        f'{{"@type": "WebSite"}} {{{GOOD}}}',
        f'{{"description": "two\nlines, it\\\'s so", {GOOD}}}',
        f'{{"description": "a "quoted" word", {GOOD}}}',
        f"{{{GOOD}}}".replace('"', "&quot;"),
    ],
)
def test_slightly_broken_json_is_read(broken):
    found = story(script(broken))
    assert (found.published, found.authors) == ("2024-03-05", ["Mira Holt"])


@pytest.mark.parametrize(
    "byline",
    [
        "<p>By Mira Holt and Tom Ek | 5 March 2024</p>",
        "<p>Posted on March 5, 2024 by Mira Holt &amp; Tom Ek</p>",
        "<div>Von Mira Holt und Tom Ek</div><div>05.03.2024</div>",
        "<p class=byline>Mira Holt, Editor, and Tom Ek</p><time datetime='2024-03-05'>Tuesday</time>",
        "<p><a rel=author href=/m>Mira Holt</a>, <a rel=author href=/t>Tom Ek</a> 5 mars 2024</p>",
        "<div class=byline><span>By</span><b>Mira Holt</b><b>Tom Ek</b><i>Senior reporters</i></div>"
        "<p>2024-03-05</p>",
        "<p itemprop=author><b itemprop=name>Mira Holt</b></p><p itemprop=author>Tom Ek</p>"
        "<span itemprop=datePublished content='2024-03-05'></span>",
    ],
)
def test_the_shown_byline_is_read(byline):
    found = story(byline=byline)
    assert (found.authors, found.published) == (["Mira Holt", "Tom Ek"], "2024-03-05")


@pytest.mark.parametrize(
    "extra",
    [
        "",
        "<p>The vote is on 5 March 2024.</p>",
        "<p>By the end of the week, all was calm.</p>",
        "<figure><figcaption>The harbour, 5 March 2019</figcaption></figure>",
        "<div class=related><time datetime='2021-01-01'>1 Jan</time> <i class=author>Olaf Ek</i></div>",
        "<ul><li><a href='/x'>Harbour wall is to be mended</a> <time>1 January 2021</time></li></ul>",
        "<section class=comments><p class=author>Olaf Brandt</p><p>Posted 1 January 2021</p></section>",
    ],
)
@pytest.mark.parametrize("place", ["byline", "after"])
def test_dates_and_names_of_other_things_are_not_taken(extra, place):
    found = story(**{place: extra})
    assert (found.published, found.modified, found.authors) == (None, None, [])


def test_an_update_is_not_the_publication():
    found = story(
        byline="<p>Updated 6 March 2024, 09:00 CET</p><p>Published 5 March 2024</p>"
    )
    assert (found.published, found.modified) == ("2024-03-05", "2024-03-06T09:00+01:00")


@pytest.mark.parametrize(
    "vaguer", ["2024-03-05", "2024-03-05T10:00:00", "2024-03-05T09:00:00Z"]
)
def test_the_fullest_spelling_of_a_time_is_kept(vaguer):
    full = "2024-03-05T10:00:00+01:00"
    head = script({"@type": "Article", "datePublished": vaguer}) + meta(
        "article:published_time", full
    )
    assert story(head).published == full


def test_a_dateline_and_the_address_are_last_resorts():
    assert (
        story(text=TEXT.replace("<p>", "<p>Oban, 5 March 2024 - ", 1)).published
        == "2024-03-05"
    )
    assert (
        story(url="https://harbourtimes.example/2024/03/05/ferry").published
        == "2024-03-05"
    )


def test_a_person_comes_before_the_outlet():
    head = script({"@type": "Article", "author": "Harbour Times"})
    assert story(head, "<p>By Mira Holt</p>").authors == ["Mira Holt"]
    assert story(head).authors == ["Harbour Times"]


@pytest.mark.parametrize(
    ("byline", "names"),
    [
        ("By Mira Holt in Oban", ["Mira Holt"]),
        ("Mira Holt, Oban", ["Mira Holt"]),
        ("Holt, Mira", ["Mira Holt"]),
        ("mira@harbourtimes.example (Mira Holt)", ["Mira Holt"]),
        ("Mira Holt (@mira)", ["Mira Holt"]),
        ("Par Zoé d'Arc et Jan van der Ek", ["Zoé d'Arc", "Jan van der Ek"]),
        ("Tom Ek, Jr.", ["Tom Ek Jr."]),
        ("Di Stefano", ["Di Stefano"]),
        ("Автор: Мира Холт", ["Мира Холт"]),
        ("记者 王小明、李华", ["王小明", "李华"]),
        ("김민수 기자", ["김민수"]),
        ("https://social.example/mira", []),
        ("admin", []),
    ],
)
def test_names_are_clean(byline, names):
    assert names_in(byline) == names


@pytest.mark.parametrize(
    ("html", "text", "language"),
    [
        ("<html lang=zh_hant_tw>", "<p>渡輪週一恢復營運。</p>", "zh-Hant-TW"),
        ("<html lang=de>", TEXT, "en"),
        ("<html lang=en-US>", TEXT, "en-US"),
        ("<html lang='{{lang}}'>", TEXT, "en"),
        (
            "<html lang=en>",
            "<p>Die Fähren sind auf der Insel zurück, und das ist nicht nur für den Hafen gut.</p>",
            "de",
        ),
        (
            "<html>",
            "<p>島のフェリーは月曜日に運航を再開しました。乗組員が新しい提案を受け入れたためです。</p>",
            "ja",
        ),
        (
            "<html lang=en>",
            "<p>המעבורות לאי חזרו לפעול ביום שני, לאחר שהצוותים קיבלו הצעה חדשה.</p>",
            "he",
        ),
        ("<html>", "<p>Lorem ipsum.</p>", None),
    ],
)
def test_language(html, text, language):
    assert story(html=html, text=text).language == language


@pytest.mark.parametrize(
    ("head", "after", "paywalled"),
    [
        (meta("article:content_tier", "locked"), "", True),
        ("", "<div><p>Subscribe to continue reading.</p></div>", True),
        ("", "<div class=paywall><a href=/join>Join us</a></div>", True),
        ("", "<p>Subscribe to our newsletter.</p>", False),
        ("", "<div class=paywall hidden>Subscribe to continue reading.</div>", False),
        (
            script({"@type": "Article", "isAccessibleForFree": True}),
            "<p>Already a subscriber?</p>",
            False,
        ),
    ],
)
def test_paywall(head, after, paywalled):
    assert story(head, after=after).paywalled is paywalled


def test_an_absurd_entity_does_not_spoil_the_page():
    assert story(meta("og:description", f"&amp;#{'9' * 5000};")).title == HEADLINE


def test_an_address_that_is_not_on_the_web_is_refused():
    found = story(
        "<link rel=canonical href='javascript:go()'>"
        + meta("og:image", "file:///photo.jpg")
    )
    assert (found.canonical_url, found.images) == (None, [])


KEYS = st.sampled_from(
    [
        "@id",
        "@type",
        "@graph",
        "name",
        "author",
        "headline",
        "image",
        "keywords",
        "datePublished",
        "hasPart",
    ]
)
LEAVES = (
    st.none()
    | st.integers()
    | st.text(max_size=12)
    | st.sampled_from(["NewsArticle", "#a", "\x00\ud800 A B"])
)
VALUES = st.recursive(
    LEAVES,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner),
    max_leaves=8,
)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.dictionaries(KEYS, VALUES))
def test_json_of_any_shape_gives_printable_fields(properties):
    found = story(script({**properties, "@type": "NewsArticle"}))
    for text in (found.title, *found.authors, *found.tags):
        assert text == text.strip() != ""
        assert b"\0" not in text.encode()


@pytest.mark.parametrize(
    ("declared", "shown", "published"),
    [
        ("2024-03-06T02:25:10Z", "March 5, 2024, 9:25 pm", "2024-03-05T21:25:10-05:00"),
        ("2024-03-05T20:10:00Z", "6 March 2024 01:40", "2024-03-06T01:40:00+05:30"),
        ("2024-03-05T23:00:00Z", "6 March 2024", "2024-03-06"),
        ("2024-03-05T23:14:00Z", "6 March 2024", "2024-03-05T23:14:00+00:00"),
        ("2024-03-05T23:14:00Z", "6 March 2024 00:31", "2024-03-05T23:14:00+00:00"),
        (
            "2024-03-05T23:14:00Z",
            "Updated 6 March 2024 00:14",
            "2024-03-05T23:14:00+00:00",
        ),
        ("2024-03-05T14:30:00Z", "5 March 2024 15:30", "2024-03-05T14:30:00+00:00"),
    ],
)
def test_a_time_in_utc_falls_on_the_day_shown(declared, shown, published):
    assert (
        story(meta("article:published_time", declared), f"<p>{shown}</p>").published
        == published
    )


@pytest.mark.parametrize(
    ("byline", "published"),
    [
        ("<p>5 Μαρτίου 2024, 2:30 μμ</p>", "2024-03-05T14:30"),
        ("<p>令和6年3月5日</p>", "2024-03-05"),
        ("<p>5 มีนาคม 2567 14:30 น.</p>", "2024-03-05T14:30"),
        ("<p>Publicerad 5 mars 2024 kl. 14.30</p>", "2024-03-05T14:30"),
        ("<p>2024. március 5. 14:30</p>", "2024-03-05T14:30"),
        (
            "<aside><ul class=meta><li><a href=/local>Local</a><li>5 March 2024</ul></aside>",
            "2024-03-05",
        ),
        (
            "<p>(5 March 2024) The harbour was busy again this morning, for the first time.</p>",
            "2024-03-05",
        ),
    ],
)
def test_dates_in_other_calendars_and_places(byline, published):
    assert story(byline=byline).published == published


@pytest.mark.parametrize(
    ("label", "published"), [("Published", "2024-03-05"), ("Recorded", None)]
)
def test_a_date_below_the_text_is_read_by_the_label_above_it(label, published):
    details = f"<dl><dt>{label}</dt><dd>5 March 2024</dd></dl>"
    assert story(text=TEXT * 3, after=details).published == published


def test_the_top_of_the_text_is_read_when_the_headline_stands_near_its_end():
    page = f"<article><p>By Mira Holt, 5 March 2024</p>{TEXT * 4}<h1>{HEADLINE}</h1>{TEXT}</article>"
    found = extract(
        page,
        URL,
        options=Options(overrides={"harbourtimes.example": {"body": "p + p"}}),
    )
    assert (found.authors, found.published) == (["Mira Holt"], "2024-03-05")


def test_an_update_straight_after_a_korean_time_is_read():
    assert (
        story(byline="<p>입력 2024.03.05. 14:30 수정 2024.03.06. 09:05</p>").modified
        == "2024-03-06T09:05"
    )


@pytest.mark.parametrize(
    ("day", "published"), [("25-03", "2024-03-25"), ("05-03", None)]
)
def test_a_day_first_address_counts_only_if_it_has_one_reading(day, published):
    assert story(url=f"{URL}/{day}-2024").published == published


OTHER_STORY = "<a href=/other>Harbour wall to be mended in the spring</a>"
OTHER_CREDITS = (
    "<div class=meta>By Olaf Brandt, <time datetime=2019-05-02>2 May 2019</time></div>"
)


@pytest.mark.parametrize("place", ["byline", "after"])
@pytest.mark.parametrize(
    "teaser",
    [
        f"<aside>{OTHER_CREDITS}{OTHER_STORY}</aside>",
        f"<div class=teaser>{OTHER_STORY}{OTHER_CREDITS}</div>",
        f"<div><h4>{OTHER_STORY}</h4>{OTHER_CREDITS}</div>",
    ],
)
def test_a_teaser_inside_the_story_lends_it_no_credits(teaser, place):
    found = story(**{place: teaser})
    assert (found.published, found.authors) == (None, [])


SOUND_SCRIPT = json.dumps(
    {
        "@type": "NewsArticle",
        "datePublished": "2024-03-05",
        "author": [{"name": "Mira Holt"}, "Jon Reed"],
    }
)


@pytest.mark.parametrize(
    "data",
    [
        SOUND_SCRIPT[:-1],
        "\ufeff" + SOUND_SCRIPT,
        SOUND_SCRIPT.replace('"', "'"),
        SOUND_SCRIPT.replace('", "date', '" "date'),
        SOUND_SCRIPT[:-1] + ', "description": "He said "no" twice"}',
        SOUND_SCRIPT.replace("[", '{"@list": [').replace("]", "]}"),
    ],
)
def test_an_odd_script_keeps_its_date_and_every_author(data):
    found = story(script(data))
    assert (found.published, found.authors) == ("2024-03-05", ["Mira Holt", "Jon Reed"])


@pytest.mark.parametrize(
    ("byline", "authors"),
    [
        (
            "By Mira Holt and Jon Reed, Island Press | 5 March 2024",
            ["Mira Holt", "Jon Reed"],
        ),
        ("By Mira Holt, dpa", ["Mira Holt"]),
        ("Του Νίκου Παππά", ["Νίκου Παππά"]),
    ],
)
def test_a_byline_gives_only_its_people(byline, authors):
    assert story(byline=f"<p>{byline}</p>").authors == authors


def test_a_section_in_microdata():
    assert story(byline="<span itemprop=articleSection>Local</span>").section == "Local"


def test_a_date_on_the_last_line_of_a_heading_is_no_part_of_the_title():
    found = extract(f"<h1>{HEADLINE}<br><small>5 March 2024</small></h1>{TEXT}", URL)
    assert (found.title, found.published) == (HEADLINE, "2024-03-05")


@pytest.mark.parametrize(
    ("links", "section"),
    [
        ("<a href=/category/boats rel='category tag'>Boats</a>", "Boats"),
        ("<a href=/?cat=4 rel=category>Boats</a>", "Boats"),
        (
            "<div class=taxonomy-category><a href=/boats rel=tag>Boats</a></div>",
            "Boats",
        ),
        ("<a href=/?cat=1 rel=category>Uncategorized</a>", None),
    ],
)
def test_a_linked_category_is_the_section_and_no_tag(links, section):
    found = story(after=f"<footer>{links} <a href=/tag/pay rel=tag>Pay</a></footer>")
    assert (found.section, found.tags) == (section, ["Pay"])
