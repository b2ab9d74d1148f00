"""The kinds of page on which extractors most often go wrong."""

import json

import pytest
from content_pages import FURNITURE, OTHER, STORY, TITLE, URL, news_page, paragraphs

from newsclip import extract
from newsclip.extraction.body.learned.wording import is_notice, is_pointer
from newsclip.options import METHODS


def blocks(html, **arguments):
    return extract(html, URL, **arguments).text.split("\n\n")


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("count", [1, 2, 6])
def test_every_method_reads_a_plain_story(method, count):
    assert blocks(news_page(paragraphs(STORY[:count])), method=method) == STORY[:count]


@pytest.mark.parametrize("method", METHODS)
def test_paragraphs_that_are_all_alike(method):
    texts = [
        f"On day {day} of the trial, the court heard from witness {day}, who spoke at length."
        for day in range(1, 7)
    ]
    assert blocks(news_page(paragraphs(texts)), method=method) == texts


def test_a_one_paragraph_story_on_a_bare_page():
    article = extract(f"<h1>{TITLE}</h1><p>{STORY[0]}</p>")
    assert (article.title, article.text, article.is_article) == (TITLE, STORY[0], True)


def test_opening_paragraphs_in_a_teaser_like_wrapper():
    body = f'<div class="teaser">{paragraphs(STORY[:2])}</div><div class="rest">{paragraphs(STORY[2:])}</div>'
    assert blocks(news_page(body)) == STORY


def test_a_body_cut_into_wrappers_around_adverts():
    advert = '<div class="ad-slot"><span>Advertisement</span><a href="https://shop.example">Half-price sofas</a></div>'
    assert (
        blocks(
            news_page(
                advert.join(
                    f"<section><div><p>{text}</p></div></section>" for text in STORY
                )
            )
        )
        == STORY
    )


@pytest.mark.parametrize("heading", ["h1", "h2"])
def test_other_full_stories_after_the_one_asked_for(heading):
    other = f'<article><{heading}>Frost ruins the plum harvest</{heading}><div class="story">{paragraphs(OTHER)}</div></article>'
    assert blocks(news_page(paragraphs(STORY[:3]), after=other * 2)) == STORY[:3]


@pytest.mark.parametrize("heading", ["h1", "h2"])
def test_stories_in_a_row_each_with_its_time_are_no_live_blog(heading):
    def story(tag, title, texts):
        return f"<article><{tag}>{title}</{tag}><time>09:30</time>{paragraphs(texts)}</article>"

    others = story(heading, "Frost ruins the plums", OTHER[:2]) + story(
        heading, "Growers ask for help", OTHER[2:]
    )
    assert (
        blocks(
            f"<title>{TITLE}</title><main>{story('h1', TITLE, STORY[:4])}{others}</main>"
        )
        == STORY[:4]
    )


def test_comments_longer_than_the_article():
    thread = "".join(
        f'<div class="comment"><b>reader{number}</b><p>{text} I have said so {number} times.</p></div>'
        for number, text in enumerate(OTHER * 5)
    )
    after = f'<section id="comments"><h2>20 comments</h2>{thread}</section>'
    assert blocks(news_page(paragraphs(STORY[:2]), after=after)) == STORY[:2]


def test_comments_with_no_names_on_a_bare_page():
    thread = "".join(
        f'<div><span>a reader wrote</span><p>{text}</p><a href="#r">Reply</a></div>'
        for text in OTHER
    )
    assert (
        blocks(f"<h1>{TITLE}</h1>{paragraphs(STORY[:3])}<div>{thread}</div>")
        == STORY[:3]
    )


def test_a_time_is_parted_from_the_name_after_it():
    line = "<time>19:55</time><span>Al Roy</span> was the first ashore, and the last to leave the quay."
    assert (
        "19:55 Al Roy was"
        in extract(news_page(paragraphs([*STORY[:2], line, *STORY[2:]]))).text
    )


@pytest.mark.parametrize("count", [1, 2, 3, 6])
@pytest.mark.parametrize(
    "byline",
    [
        '<p class="byline">Al Roy · 2024-03-05</p>',
        "<p>Al Roy, <time>5 March 2024</time></p>",
    ],
)
def test_a_byline_beside_the_paragraphs(byline, count):
    assert blocks(news_page(byline + paragraphs(STORY[:count]))) == STORY[:count]


def test_a_story_that_ends_in_code():
    assert blocks(news_page(paragraphs(STORY) + "<pre>make all</pre>")) == [
        *STORY,
        "make all",
    ]


def test_an_element_with_very_many_attributes():
    attributes = " ".join(f"a{number}=1" for number in range(20_000))
    page = news_page(
        f"<p hidden {attributes}>{OTHER[0]}</p>{paragraphs(STORY)}",
        head=f"<meta {attributes}>",
    )
    assert blocks(page) == STORY


def test_a_list_article_made_of_subheadings():
    headings = [
        f"{rank}. {place}"
        for rank, place in enumerate(
            ["North quay", "The old mill", "Gull rock", "Fort beach"], 1
        )
    ]
    body = f"<p>{STORY[0]}</p>" + "".join(f"<h2>{heading}</h2>" for heading in headings)
    assert blocks(news_page(body)) == [STORY[0], *headings]


def test_a_table_with_spans_breaks_and_lists_in_cells():
    table = """<table><caption>Sailings</caption><tr><th rowspan="2">Quay</th><th colspan="2">Departures</th></tr>
    <tr><th>Weekday</th><th>Sunday</th></tr>
    <tr><td>North</td><td>07:10<br>09:40</td><td><ul><li>noon</li><li>dusk</li></ul></td></tr>
    <tr><td>South</td><td></td><td>none</td></tr></table>"""
    article = extract(
        news_page(paragraphs(STORY[:2]) + table + paragraphs(STORY[2:])), URL
    )
    rows = "Sailings\nQuay\tDepartures\n\tWeekday\tSunday\nNorth\t07:10 09:40\tnoon dusk\nSouth\t\tnone"
    assert article.text.split("\n\n") == [*STORY[:2], rows, *STORY[2:]]
    assert (
        '<tr><th rowspan="2">Quay</th><th colspan="2">Departures</th></tr>'
        in article.html
    )
    assert "<td>07:10<br>09:40</td><td>noon<br>dusk</td>" in article.html


def test_a_code_block_keeps_its_lines_and_indentation():
    code = "def fare(age):\n    if age < 16:\n        return 0\n\n    return 3"
    listing = f'<pre><code><span class="k">def</span>{code[3:].replace("<", "&lt;")}</code></pre>'
    article = extract(
        news_page(paragraphs(STORY[:2]) + listing + paragraphs(STORY[2:4])), URL
    )
    assert article.text == "\n\n".join([*STORY[:2], code, *STORY[2:4]])


def test_text_separated_only_by_breaks():
    assert blocks(news_page("<br><br>".join(STORY))) == STORY
    assert blocks(news_page("<br>".join(STORY))) == ["\n".join(STORY)]


@pytest.mark.parametrize(
    ("feed", "entry"), [("div", "article"), ("ol", "li"), ("section", "div")]
)
def test_a_live_blog_keeps_each_entry_with_its_time(feed, entry):
    entries = [(f"1{hour}:05", text) for hour, text in enumerate(STORY)]
    body = "".join(
        f'<{entry} class="live-entry"><time>{at}</time><p>{text}</p></{entry}>'
        for at, text in entries
    )
    assert blocks(news_page(f"<{feed}>{body}</{feed}>")) == [
        piece for pair in entries for piece in pair
    ]


@pytest.mark.parametrize(
    "entry",
    [
        '<li><header><a href="#at"><time>{}</time></a></header><div><p>{}</p></div></li>',
        '<div class="post"><div class="post-meta"><span>{}</span></div><div class="post-body"><p>{}</p></div></div>',
        '<article><time>{}</time><p>{}</p><a href="#share">Share</a></article>',
    ],
)
def test_a_live_blog_whose_entries_look_like_comments(entry):
    entries = [(f"1{hour}:05", text) for hour, text in enumerate(STORY)]
    body = "".join(entry.format(*pair) for pair in entries)
    assert blocks(news_page(body)) == [piece for pair in entries for piece in pair]


@pytest.mark.parametrize(
    "image",
    [
        '<img src="data:image/gif;base64,R0lGOD" data-src="/ferry.jpg" width="1" height="1">',
        '<img src="/tiny.jpg" srcset="/small.jpg 320w, /ferry.jpg 1280w,/middle.jpg 640w">',
        '<picture><source srcset="/ferry.jpg 2x, /small.jpg"><img></picture>',
        '<img src="/blank.gif"><noscript><img src="/ferry.jpg"></noscript>',
    ],
)
def test_lazy_images_and_source_sets(image):
    figure = f"<figure>{image}<figcaption>The ferry at dawn.</figcaption></figure>"
    article = extract(
        news_page(paragraphs(STORY[:2]) + figure + paragraphs(STORY[2:])), URL
    )
    assert article.images == [
        {
            "url": "https://gazette.example/ferry.jpg",
            "caption": "The ferry at dawn.",
            "alt": None,
        }
    ]
    assert article.text.split("\n\n") == STORY


SCRIPTS = {
    "zh": ("渡轮停航五个月后恢复运营", ["港口渡轮周二恢复运营，首班船载着一百四十名乘客驶往北码头。", "工程师更换了在去年风暴中开裂的传动轴，由于零件需要在国外铸造，工期比原计划长了一倍。", "市政府表示，今年票价不会上涨，但购买第二艘渡轮的计划将会推迟。"]),
    "ja": ("港のフェリーが運航を再開", ["港のフェリーは火曜日、五か月ぶりに運航を再開し、百四十人の乗客を北埠頭へ運んだ。", "技術者は嵐で割れた軸を交換したが、部品を海外で鋳造したため、工期は予定の二倍になった。", "市は、今年は運賃を上げないとしている。"]),
    "ko": ("항구 여객선 운항 재개", ["항구 여객선이 화요일 다섯 달 만에 운항을 재개해 승객 140명을 북쪽 부두로 실어 날랐다.", "기술자들은 폭풍으로 갈라진 축을 교체했으며, 부품을 해외에서 만들어야 해서 공사 기간이 두 배로 늘었다.", "시는 올해 요금을 올리지 않겠다고 밝혔다."]),
    "th": ("เรือข้ามฟากกลับมาให้บริการ", ["เรือข้ามฟากกลับมาให้บริการอีกครั้งเมื่อวันอังคาร หลังจากหยุดซ่อมนานห้าเดือน โดยมีผู้โดยสารกว่าร้อยคน", "วิศวกรได้เปลี่ยนเพลาใบจักรที่ร้าวจากพายุ งานใช้เวลานานกว่าที่วางแผนไว้ถึงสองเท่า", "เทศบาลกล่าวว่าจะไม่ขึ้นค่าโดยสารในปีนี้ แต่จะเลื่อนการซื้อเรือลำที่สองออกไป"]),
    "ar": ("عودة عبّارة الميناء إلى العمل", ["عادت عبّارة الميناء إلى العمل يوم الثلاثاء بعد توقف دام خمسة أشهر، ونقلت مئة وأربعين راكبا إلى الرصيف الشمالي.", "واستبدل المهندسون عمود المروحة الذي تشقق في عاصفة، واستغرق العمل ضعف المدة المقررة.", "وقال المجلس إن الأسعار لن ترتفع هذا العام."]),
}  # fmt: skip


@pytest.mark.parametrize("method", ["auto", "candidates"])
@pytest.mark.parametrize("language", SCRIPTS)
def test_other_scripts(language, method):
    title, texts = SCRIPTS[language]
    article = extract(
        news_page(paragraphs(texts), title=title, lang=language), URL, method=method
    )
    assert (article.title, article.text.split("\n\n"), article.is_article) == (
        title,
        texts,
        True,
    )


@pytest.mark.parametrize("declared", ["\n".join(STORY), paragraphs(STORY)])
def test_a_body_present_only_in_json_ld(declared):
    data = json.dumps(
        {"@type": "NewsArticle", "headline": TITLE, "articleBody": declared}
    )
    article = extract(
        f'<script type="application/ld+json">{data}</script><div id="app"></div>', URL
    )
    assert (article.text.split("\n\n"), article.is_article) == (STORY, True)


def test_a_paywalled_stub():
    wall = '<div class="paywall"><h3>Subscribe to keep reading</h3><p>Already a subscriber? <a href="/in">Log in</a></p></div>'
    article = extract(news_page(paragraphs(STORY[:1]) + wall), URL)
    assert (article.text, article.paywalled, article.is_article) == (
        STORY[0],
        True,
        True,
    )


def test_an_empty_script_shell():
    shell = '<title>Bay Gazette</title><noscript>Turn on scripts.</noscript><div id="root"></div><script src="/app.js"></script>'
    article = extract(shell, URL)
    assert (
        article.text,
        article.is_article,
        article.page_kind,
        article.confidence,
    ) == (
        "",
        False,
        "script_shell",
        0,
    )


def test_hidden_text_is_left_out_unless_it_is_the_story():
    aside = f'<p style="display: none">{OTHER[0]}</p><p>{STORY[3]}<span hidden> Not shown.</span></p>'
    assert blocks(news_page(paragraphs(STORY[:3]) + aside)) == STORY[:4]
    assert blocks(news_page(f"<div hidden>{paragraphs(STORY)}</div>")) == STORY


def test_a_copy_for_another_screen_size_is_given_once():
    assert (
        blocks(
            news_page(
                f'<div class="wide">{paragraphs(STORY)}</div><div class="narrow">{paragraphs(STORY)}</div>'
            )
        )
        == STORY
    )


def test_a_pull_quote_is_given_once():
    pull = "<blockquote><p>“The work took twice as long as planned, because the part had to be cast abroad”</p></blockquote>"
    assert (
        blocks(news_page(paragraphs(STORY[:3]) + pull + paragraphs(STORY[3:]))) == STORY
    )


def test_a_story_inside_an_unclosed_button():
    assert (
        blocks(
            news_page(paragraphs(STORY)).replace("<main>", "<button>Menu<div><main>")
        )
        == STORY
    )


def test_large_menus_are_skipped_but_not_a_story_inside_one():
    menu = "".join(f'<a href="/section/{number}">Section</a>' for number in range(900))
    page = news_page(paragraphs(STORY))
    assert blocks(page.replace("<main>", f"<nav>{menu}</nav><main>")) == STORY
    assert blocks(page.replace("<main>", f"<nav>{menu}<main>")) == STORY


@pytest.mark.parametrize(
    "tag", ["<div>", "<font>", "<b>", "<span>", "<div><p>", "<section><div><p>"]
)
@pytest.mark.parametrize("count", [30, 400])
def test_many_unclosed_tags(tag, count):
    texts = [f"{STORY[number % 6]} That was entry {number}." for number in range(count)]
    article = extract(news_page("".join(f"{tag}{text}<br><br>" for text in texts)), URL)
    assert (article.text.split("\n\n"), article.complete) == (texts, True)
    assert not any(word in article.text for word in FURNITURE)


def test_a_page_that_the_parser_cut_short_is_incomplete():
    article = extract(
        news_page(paragraphs(STORY[:3]) + "<div>" * 3000 + paragraphs(STORY[3:])), URL
    )
    assert (article.text.split("\n\n"), article.complete, article.stop_reason) == (
        STORY[:3],
        False,
        "truncated",
    )


@pytest.mark.parametrize(
    "line",
    [
        'READ MORE: <a href="/plums">Frost ruins the plum harvest</a> on the eastern slopes, growers say',
        'Lesen Sie auch: <a href="/plums">Frost vernichtet die Ernte</a>',
        "Follow the Gazette on Facebook and Instagram, and never be the last to hear.",
    ],
)
def test_set_phrases_among_the_paragraphs(line):
    assert blocks(news_page(paragraphs([*STORY[:3], line, *STORY[3:]]))) == STORY


def test_a_request_for_consent_to_an_embed():
    notice = "Here you would see external content from a video site. We need your consent before we can load it."
    assert is_notice(notice)
    body = f"{paragraphs(STORY[:3])}<div><p>{notice}</p></div>{paragraphs(STORY[3:])}"
    assert blocks(news_page(body)) == STORY


@pytest.mark.parametrize(
    "line",
    [
        "“Follow us on Facebook,” the skipper told the crowd, and then he cast off.",
        "Related repairs to the quay will take until June, the council said.",
        "For more than a year, passengers had complained on Facebook about the bus.",
        "Follow-up checks were announced on Twitter, an hour after the crossing.",
    ],
)
def test_prose_that_opens_like_a_set_phrase(line):
    assert line in blocks(news_page(paragraphs([*STORY[:3], line, *STORY[3:]])))
    assert not is_pointer(line)


@pytest.mark.parametrize(
    "name",
    [
        "ad",
        "adSlot",
        "promo_box",
        "related-articles",
        "newsletter",
        "author-bio",
        "cookie-notice",
    ],
)
@pytest.mark.parametrize("place", [3, 6])
def test_a_small_box_is_known_by_its_name_however_much_it_reads_like_the_story(
    name, place
):
    box = f"<div class={name}>{paragraphs(OTHER[:1])}</div>"
    assert (
        blocks(news_page(paragraphs(STORY[:place]) + box + paragraphs(STORY[place:6])))
        == STORY[:6]
    )


def test_a_story_that_is_a_newsletter_is_kept():
    assert (
        blocks(news_page(f"<div class=newsletter>{paragraphs(STORY[:3])}</div>"))
        == STORY[:3]
    )


@pytest.mark.parametrize("name", ["ad-free", "after-ad", "address"])
def test_a_name_that_only_resembles_a_box_does_not_rule_out_its_text(name):
    inner = f"{paragraphs(STORY[:3])}<div class={name}>{paragraphs(STORY[3:4])}</div>{paragraphs(STORY[4:6])}"
    assert blocks(news_page(inner)) == STORY[:6]


@pytest.mark.parametrize("tag", ["aside", "footer"])
def test_a_small_aside_or_footer_in_the_story_is_left_out(tag):
    page = f"<article><h1>{TITLE}</h1>{paragraphs(STORY[:3])}<{tag}>{OTHER[0]}</{tag}></article>"
    assert blocks(page) == STORY[:3]
