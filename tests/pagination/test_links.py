from urllib.parse import urljoin

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from newsroom import hub, paragraphs, story

from newsclip import Options, extract, find_next_page
from newsclip.extraction.analysis import analyse
from newsclip.extraction.pagination import weigh_links

SITE = "https://tide.example"
STORY = "/news/sea-wall-vote"


def link(href, text, attributes=""):
    return f'<a href="{href}" {attributes}>{text}</a>'


def plain(below, head=""):
    """A page as small as one written by hand."""
    text = "<p>The board met on Monday, and it voted for the wall.</p><p>Work starts in May.</p>"
    return f"<html><head><title>Sea wall</title>{head}</head><body><h1>Sea wall</h1>{text}{below}</body></html>"


def full(below, head=""):
    return story("wall", below=below, head=head)


def teasers(count=4):
    items = (
        link(f"/news/other-{n}", f"Another headline from the harbour, number {n}")
        for n in range(count)
    )
    return "<ul>" + "".join(f"<li>{item}</li>" for item in items) + "</ul>"


both_pages = pytest.mark.parametrize("page", [plain, full])


@both_pages
@pytest.mark.parametrize("text", ["Next", "Next page »", "number"])
@pytest.mark.parametrize(
    ("own", "href", "number"),
    [
        (STORY, f"{STORY}/2", 2),
        (f"{STORY}/", "2/", 2),
        (f"{STORY}/2/", "../3/", 3),
        (f"{STORY}/", f"{STORY}/page/2/", 2),
        (f"{STORY}/24", f"{STORY}/25", 25),
        (STORY, "?page=2", 2),
        (STORY, "?page=1", 2),
        (f"{STORY}?page=1", "?page=2", 3),
        (f"{STORY}?utm_source=feed", f"{STORY}?seite=2", 2),
        (f"{STORY}?_r=1&pagewanted=2", f"{STORY}?pagewanted=3&_r=2", 3),
        (STORY, "?showall=&start=1", 2),
        (STORY, "?page=0%2C1", 2),
        ("/story", "/story/2", 2),
        ("/story/1", "/story/2", 2),
        ("/story/2", "/story/3", 3),
        ("/story?p=2", "/story?p=3", 3),
        ("/a.html", "a2.html", 2),
        ("/a/page1.html", "page2.html", 2),
        ("/a/p1", "/a/p2", 2),
        ("/story-1.html", "/story-2.html", 2),
        ("/story.html", "/story-page-2.html", 2),
        ("/wall/", "/wall/index_2.html", 2),
        ("/wall/index.html", "/wall/2.html", 2),
        ("/2031/c_90817.html", "c_90817_2.html", 2),
        ("/2031/c_90817.html", "c_90817_1.html", 2),
        ("/2031/c_90817_1.html", "c_90817_2.html", 3),
        ("/sea-wall,90817.html", "/sea-wall,page,2,90817.html", 2),
        ("/sea-wall,news.html", "/sea-wall,page,2,news.html", 2),
        ("/90817,1,sea-wall.read", "/90817,2,sea-wall.read", 2),
        ("/90817-sea-wall.html", "/page,2,90817-sea-wall.html", 2),
        ("/read.php?id=90817", "/read.php?id=90817&page=2", 2),
        ("/?p=90817", "/?p=90817&page=2", 2),
        ("/articles/-/90817", "/articles/-/90817?page=2", 2),
        (
            "/новости/дамба",
            "/%D0%BD%D0%BE%D0%B2%D0%BE%D1%81%D1%82%D0%B8/%D0%B4%D0%B0%D0%BC%D0%B1%D0%B0/2",
            2,
        ),
    ],
)
def test_forms_of_address(page, text, own, href, number):
    below = f"<div>{link(href, number if text == 'number' else text)}</div>"
    assert find_next_page(page(below), SITE + own) == urljoin(SITE + own, href)


ANCHOR_TEXTS = [
    "Nächste Seite", "weiter", "Page suivante", "Siguiente", "Próxima página",
    "Pagina successiva", "Volgende", "Nästa sida", "Neste", "Næste side", "Seuraava sivu",
    "Następna strona", "Další", "Következő oldal", "Pagina următoare", "Sonraki sayfa",
    "İleri", "Следующая страница", "Далі", "Επόμενη", "הבא", "الصفحة التالية", "صفحه بعد",
    "अगला पेज", "পরবর্তী", "Halaman selanjutnya", "Trang sau", "หน้าถัดไป", "다음 페이지", "次のページへ",
    "下一页", "下一頁", "Continue reading", "Page 2", "[2]", "２", "»", "Next: the cost",
    "Story continues on the next page", '<img src="/i/b.gif" alt="Next page">',
    "Go to page two", "第二页", "【次ページ】この写真が示すもの",
    "<b>Nächste Seite</b><i>Das Bild vom Deich, und was er am Ende kostet</i>",
    "Click here to continue reading on the next page of this story",
    '<img src="/i/next.gif">', '<i class="icon-chevron-right"></i>',
]  # fmt: skip


@pytest.mark.parametrize("text", ANCHOR_TEXTS)
def test_anchor_texts(text):
    assert (
        find_next_page(full(link(f"{STORY}/2", text)), SITE + STORY)
        == f"{SITE}{STORY}/2"
    )


@both_pages
@pytest.mark.parametrize(
    ("own", "below", "head", "href"),
    [
        (STORY, "", '<link rel="next" href="?page=2">', "?page=2"),
        (STORY, link("?page=2", "", 'aria-label="Next page"'), "", "?page=2"),
        (STORY, link("?page=2", "What it will cost", 'rel="next"'), "", "?page=2"),
        (STORY, link("?page=2#top", "Next"), "", "?page=2"),
        (
            STORY,
            link("/news/ferry", "Next", 'rel="next"') + link("?page=2", "2"),
            "",
            "?page=2",
        ),
        (
            STORY,
            link("?page=3", "3") + link("?page=2", "2") + link("?page=9", "»"),
            "",
            "?page=2",
        ),
        (
            f"{STORY}/2",
            link(STORY, "1") + link(f"{STORY}/3", "3") + link(f"{STORY}/4", "4"),
            "",
            f"{STORY}/3",
        ),
        (
            STORY,
            f"<p>Page 1 of 3</p>{link('/news/costs', 'Next page')}",
            "",
            "/news/costs",
        ),
        (
            STORY,
            f"<p class=pager>{link(f'{STORY}/costs', 'Next page')}</p>",
            "",
            f"{STORY}/costs",
        ),
        (STORY, link("?page=2", "2. What it will cost"), "", "?page=2"),
        (STORY, link("?page=2", "Next page of this article"), "", "?page=2"),
        (
            STORY,
            f"<div class=pager>{link('?page=2', 'What it will cost')}</div>",
            "",
            "?page=2",
        ),
        (
            STORY,
            f"<div><h3>Comments</h3><p>4</p><p>Add</p></div>{link('?page=2', '2')}",
            "",
            "?page=2",
        ),
        (
            "/a.asp?id=90817&from=home",
            link("?id=90817&from=a&p=2", "2"),
            "",
            "?id=90817&from=a&p=2",
        ),
        (
            "/90817/sea-wall",
            link("/90817/the-cost/2", "Next page"),
            "",
            "/90817/the-cost/2",
        ),
        ("/commentary/no-comment-at-all", link("?page=2", "Next"), "", "?page=2"),
        (STORY, link("?df=2", "Next"), "", "?df=2"),
        (
            STORY,
            f"<div class=post-navigation>{link('?page=2', 'Next')}</div>",
            "",
            "?page=2",
        ),
        (
            STORY,
            f"<footer class=has-comments>{link('?page=2', '2')}</footer>",
            "",
            "?page=2",
        ),
        (
            STORY,
            f"<div><p>12 comments</p><p>Print</p>{link('?page=2', '2')}</div>",
            "",
            "?page=2",
        ),
        (f"/m{STORY}", link(f"{STORY}?page=2", "2"), "", f"{STORY}?page=2"),
        (f"/m{STORY}", link(f"{STORY}/2", "2"), "", f"{STORY}/2"),
        (
            "/a.php?id=7&cHash=aa",
            link("?id=7&p=2&cHash=bb", "Next"),
            "",
            "?id=7&p=2&cHash=bb",
        ),
        (
            "/a;jsessionid=A?id=7",
            link("a;jsessionid=B?id=7&p=2", "Next"),
            "",
            "a;jsessionid=B?id=7&p=2",
        ),
        (
            "/sea-wall_index.html",
            link("sea-wall_2.html", "Next"),
            "",
            "sea-wall_2.html",
        ),
        ("/a-very-long-day/2", link("3", "Next"), "", "3"),
        (
            "/90817.html",
            f"1 {link('90818.html', '2')} {link('90818.html', '下一页')}",
            "",
            "90818.html",
        ),
        (STORY, f"<p>Work ends in June. 1 | {link('?page=2', '2')}</p>", "", "?page=2"),
        (
            STORY,
            f"<p>The rest is on page {link('?page=2', '2')} of the report.</p>",
            "",
            "?page=2",
        ),
        (
            "/wall/index.html",
            f"<p>1 {link('001.html', '2')} {link('002.html', '3')}</p>",
            "",
            "001.html",
        ),
        (f"{STORY}.html", link(f"{STORY}_2.html", "Next"), "", f"{STORY}_2.html"),
        (
            "/wall/7_3-90817.html",
            link("/wall-page-2/7_3-90817-2.html", "2"),
            "",
            "/wall-page-2/7_3-90817-2.html",
        ),
    ],
)
def test_other_pagers(page, own, below, head, href):
    assert find_next_page(page(below, head), SITE + own) == urljoin(SITE + own, href)


@both_pages
@pytest.mark.parametrize(
    ("own", "below"),
    [
        (STORY, link("/news/ferry-times", "Next", 'rel="next"')),
        (STORY, link("/news/sea-wall-votes", "Next page")),
        ("/news/90817.html", link("90818.html", "Next")),
        ("/news/101", link("/news/102", "Next »", 'rel="next"')),
        ("/news/story-1", link("/news/story-2", "Next story")),
        ("/news/story-1", link("/news/story-2", "下一篇")),
        (
            "/news/story-1",
            link("/news/story-2", "The ferry is late again", 'rel="next"'),
        ),
        (
            "/news/story-1",
            f"<nav class=post-navigation>{link('/news/story-2', 'Next')}</nav>",
        ),
        ("/read.php?id=7", link("?id=8", "Next page")),
        ("/?p=7", link("/?p=8", "Next")),
        ("/2031/05/01/briefing", link("/2031/05/02/briefing", "Next")),
        (f"{STORY}/", link(f"{STORY}-2/", "Next")),
        (STORY, link(f"{STORY}/comment-page-2/", "Next")),
        (STORY, link("?cpage=2", "2")),
        (STORY, link("?page=2#comments", "2")),
        (STORY, link("?page=2", "More comments »")),
        (
            STORY,
            f"<div id=comments><p>Agreed.</p><div class=pager>{link('?page=2', '2')}</div></div>",
        ),
        (STORY, f"<h2>14 comments</h2><p>Agreed.</p>{link('?page=2', 'Next')}"),
        (
            STORY,
            f"<section><h2>More news</h2>{teasers()}{link('?page=2', 'Next')}</section>",
        ),
        (STORY, link("?photo=2", "Next")),
        ("/diary/2031/05/11", link("12", "Next")),
        ("/news/20310501_03.html", link("20310501_04.html", "Next")),
        ("/archives/7", link("8", "Next")),
        (
            "/blog-entry-11.html",
            f"<p class=pager>{link('blog-entry-12.html', 'Next page')}</p>",
        ),
        ("/sea-wall-part-1", link("sea-wall-part-2", "Next")),
        ("/read.php?no=7", f"<p class=pager>{link('?no=8', 'Next')}</p>"),
        ("/index.php?page=1", link("?page=2", "Contact us")),
        ("/news/908170", link("/news/photo/908170?page=2", "2")),
        (STORY, link("/comments/sea-wall-vote/2", "2")),
        (STORY, f"{teasers(15)}<div class=pager>{link('?page=2', '2')}</div>"),
        (STORY, link("?fontsize=2", "2")),
        (STORY, f"<p>Page 1 of 120 {link('/page/2/', 'Next page')}</p>"),
        (STORY, f"<div class=gallery><p>1 of 12</p>{link('?page=2', 'Next')}</div>"),
        (
            STORY,
            f"<h2>45 thoughts on “Sea wall”</h2><p>Agreed.</p>{link('?page=2', '2')}",
        ),
        (STORY, f"<div>{teasers()}{'<p>1</p>' * 15}{link('?page=2', 'Next')}</div>"),
        (STORY, link("/news?page=2", "Next page")),
        (STORY, link("#page2", "Next page")),
        (STORY, link("javascript:go(2)", "Next page")),
        (STORY, link("?page=3", "3")),
        (STORY, f"<p>The cost is in Table {link(f'{STORY}/t2', '2')}, by year.</p>"),
        (STORY, link(f"{STORY}/table/T2", "2")),
        (STORY, f"<p>{link('?page=2#2', '2')} posted on Monday by Ann</p>"),
        (
            f"{STORY}.html",
            f"<div class=blog-pager>{link(f'{STORY}_2.html', 'Next')}</div>",
        ),
        (f"{STORY}.html", link(f"{STORY}_2.html", "Sea wall vote", 'rel="next"')),
        ("/column/001.html", f"<p class=pager>{link('002.html', 'Next')}</p>"),
        (
            "/news/item081.html",
            f"<p class=pager>{link('item082.html', 'Next page')}</p>",
        ),
        ("/?page_id=2", f"<p class=pager>{link('?page_id=3', 'Next')}</p>"),
        (
            "/a.asp?catid=4&PageID=2",
            f"<p class=pager>{link('?catid=4&PageID=3', 'Next')}</p>",
        ),
        (f"{STORY}/3", link(f"{STORY}/2", "2") + link(f"{STORY}/3", "Next")),
    ],
)
def test_look_alikes(page, own, below):
    assert find_next_page(page(below), SITE + own) is None
    assert extract(page(below), SITE + own).stop_reason in (
        None,
        "first_page_missing" * own.endswith("/3"),
    )


def test_a_storys_pager_may_follow_a_list_of_related_links():
    page = full(f"{teasers()}<div class=pager>{link('?page=2', '2')}</div>")
    assert find_next_page(page, SITE + STORY) == f"{SITE}{STORY}?page=2"


def test_a_counter_of_visits_in_the_address_is_no_page_number():
    below = link("?page=all&_r=1", "Single page") + link("?page=2&_r=1", "Next page")
    article = extract(full(below), f"{SITE}{STORY}?page=1&_r=4")
    assert article.stop_reason == "not_followed"


def test_rel_next_gives_way_to_a_link_that_names_other_stories():
    page = full(link("?page=2", "Older posts"), '<link rel="next" href="?page=2">')
    assert find_next_page(page, SITE + STORY) is None


def test_a_table_of_contents_is_no_list_of_teasers():
    entries = (
        link(f"sea-wall-vote/{n}#top", f"What the wall will cost in year {n}")
        for n in range(3, 20)
    )
    page = full(f"<div>{'<br>'.join(entries)}<p>{link(f'{STORY}/2', 'Next')}</p></div>")
    assert find_next_page(page, SITE + STORY) == f"{SITE}{STORY}/2"


def test_an_international_name_is_one_site_in_either_spelling():
    found = find_next_page(
        full(link("?page=2", "Next")), f"https://bücher.example{STORY}"
    )
    assert found == f"https://xn--bcher-kva.example{STORY}?page=2"


def test_a_next_address_holds_no_control_character():
    found = find_next_page(full(link(f"{STORY}\x9b/2", "Next")), SITE + STORY)
    assert found == f"{SITE}{STORY}%C2%9B/2"


def test_a_login_in_the_callers_address_stays_out_of_the_record():
    article = extract(full(""), f"https://ann:hush@tide.example{STORY}")
    assert (article.url, article.pages) == (SITE + STORY, [SITE + STORY])


def test_a_listing_has_no_next_page():
    listing = hub([f"/news/item-{n}" for n in range(12)]).replace(
        "</body>", link("?page=2", "Next page")
    )
    assert find_next_page(listing, f"{SITE}/news") is None


def test_a_listing_whose_address_is_like_a_storys_has_no_next_page():
    listing = hub([f"/news/item-{n}" for n in range(12)])
    declaring = listing.replace("</head>", '<link rel="next" href="?page=2"></head>')
    assert declaring != listing
    assert find_next_page(declaring, f"{SITE}/harbour-and-coast-news") is None


def test_a_link_to_another_host_is_not_given_but_the_story_is_incomplete():
    page = full(link(f"https://other.example{STORY}/2", "Next page"))
    assert find_next_page(page, SITE + STORY) is None
    assert extract(page, SITE + STORY).stop_reason == "off_site"


def test_a_saved_page_with_no_address_is_known_to_go_on():
    article = extract(full(f"<p>{link('?page=2', 'Next page')}</p>"))
    assert (article.complete, article.stop_reason) == (False, "not_followed")
    assert article.text == "\n\n".join(paragraphs("wall"))


CANONICAL = f'<link rel="canonical" href="{SITE}{STORY}">'


@pytest.mark.parametrize(
    ("pager", "stop_reason"),
    [
        (f"<p>Pages: {link(STORY, '1')} <span>2</span></p>", "first_page_missing"),
        (
            f"<p>{link(STORY, '1')} | {link('?page=2', '2')} | 3</p>",
            "first_page_missing",
        ),
        (
            f"<p>{link('?page=1', '1')} 2 {link('?page=3', '3')}</p>",
            "first_page_missing",
        ),
        (f"<ul><li>{link(STORY, '1')}</li><li>2</li></ul>", "first_page_missing"),
        (f"<p>{link(STORY, 'Previous')} Page 2 of 2</p>", "first_page_missing"),
        (f"<p>Pages: {link(STORY, '1')} {link('?page=2', '2')}</p>", "not_followed"),
        (f"<p>Pages: {link(STORY, '1')}</p>", None),
        (
            f"<div id=comments><p>Pages: {link(STORY, '1')} <span>2</span></p></div>",
            None,
        ),
    ],
)
def test_a_saved_later_page_with_no_address_is_known_by_its_link_back(
    pager, stop_reason
):
    assert extract(full(pager, CANONICAL)).stop_reason == stop_reason


def test_a_saved_later_page_is_known_by_its_own_canonical_address():
    page = full(link(STORY, "Previous"), CANONICAL.replace(STORY, f"{STORY}/2"))
    assert extract(page).stop_reason == "first_page_missing"


def menu(*values):
    options = "".join(
        f'<option value="{value}">The wall, in more detail</option>' for value in values
    )
    return (
        f'<div>Page: <select><option value="">Choose</option>{options}</select></div>'
    )


@both_pages
def test_a_menu_of_pages(page):
    pager = menu(STORY, f"{STORY}/2", f"{STORY}/3")
    found = [
        find_next_page(page(pager), f"{SITE}{STORY}{ending}")
        for ending in ("", "/2", "/3")
    ]
    assert found == [f"{SITE}{STORY}/2", f"{SITE}{STORY}/3", None]
    assert extract(page(pager), f"{SITE}{STORY}/3").stop_reason == "first_page_missing"


@both_pages
@pytest.mark.parametrize(
    "below",
    [
        menu("/news/ferry", "/news/tides"),
        f"<div id=comments>{menu('?page=1', '?page=2')}</div>",
    ],
)
def test_a_menu_of_other_things(page, below):
    assert find_next_page(page(below), SITE + STORY) is None


@both_pages
@pytest.mark.parametrize("item", ["{} ", "<p>{}</p>"])
def test_pages_with_ids_are_numbered_by_a_pager_that_links_to_each(page, item):
    urls = [f"{SITE}/{number}.html" for number in (90817, 90821, 90822, 90830, 90831)]
    numbers = "".join(item.format(link(url, n)) for n, url in enumerate(urls, start=1))
    html = page(f"<div class=pages>{numbers}</div>")
    assert [find_next_page(html, url) for url in urls] == [*urls[1:], None]
    assert find_next_page(html, f"{SITE}/90816.html") is None


@pytest.mark.parametrize(
    "selector", ["a.onward", "p.more", "p.more b", "//a[@class='onward']/@href"]
)
def test_a_sites_selector_decides(selector):
    options = Options(overrides={"tide.example": {"next_link": selector}})
    chosen = f"<p class=more>{link('/x/abc', '<b>Turn</b>', 'class=onward')}</p>"

    def next_url(below):
        return analyse(full(below), SITE + STORY, "auto", options).result.pager.next_url

    assert next_url(link("?page=2", "Next page") + chosen) == f"{SITE}/x/abc"
    assert next_url(link("?page=2", "Next page")) is None


def test_each_link_keeps_its_reason():
    below = (
        link("/news/ferry", "Next")
        + link("?cpage=2", "2")
        + link("?page=2", "Next page")
    )
    found = analyse(full(below), SITE + STORY, "auto", Options())
    weighed = weigh_links(
        found.page, found.selection, found.result.metadata, Options(), all_links=True
    )
    assert [(one.role, one.reason) for one in weighed] == [
        ("refused", "its address is that of another story"),
        ("refused", "its address pages the comments"),
        ("next", "numbered address +3, text says next page +3"),
    ]


pieces = st.sampled_from(
    [*"/?&=#,_.-%[ İ²٢", "//", "page", "2", "1", "all", "wall", "9" * 5000, "http:"]
)
addresses = st.lists(pieces, max_size=8).map("".join)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    addresses,
    addresses,
    st.sampled_from(["Next", "2", "1", "²", "Previous", "View all", "Page 2 of 2"]),
)
def test_any_address_gives_a_link_on_the_site_or_none(own, href, text):
    found = find_next_page(plain(link(href, text)), f"{SITE}/{own}")
    assert found is None or found.startswith((SITE, "http://tide.example"))


@both_pages
@pytest.mark.parametrize("url", [STORY, "/cikk/48213", "/cikk.php?id=48213"])
@pytest.mark.parametrize(
    ("box", "name", "text"),
    [("lapozo", "pIdx", "Következő"), ("x", "part", "Next"), ("x", "s", "Weiter »")],
)
def test_a_lone_next_link_may_count_pages_from_zero(page, url, box, name, text):
    href = f"{url}{'&' if '?' in url else '?'}{name}=1"
    html = page(f"<div class={box}>{link(href, text)}</div>")
    assert find_next_page(html, SITE + url) == SITE + href
    assert not extract(html, SITE + url).complete
