import pytest

from newsclip import extract

SITE = "http://127.0.0.1:8000"
ONE = "<p>The island ferries sailed again on Monday after a strike.</p>"
TWO = (
    ONE + "<p>Shops had run short of bread, milk and fuel, and the school was shut.</p>"
)
OG_ARTICLE = "<meta property=og:type content=article>"
HEADLINE = "<h1>Ferry crews return to work</h1>"


def repeated(template, count):
    return "".join(template.format(n=n) for n in range(1, count + 1))


def links(count):
    items = repeated(
        "<li><a href=/story/{n}>Harbour wall to be mended in stage {n}</a></li>", count
    )
    return f"<ul>{items}</ul>"


MENU = f"<nav>{repeated('<div><a href=/s{n}>Section {n}</a></div>', 200)}</nav>"
TEASER = "<p>The council has agreed to pay for stage {n} of the work, which will start in the spring.</p>"
STORIES = {
    "one paragraph": HEADLINE + ONE,
    "a terse headline": f"<h1>Story 1</h1>{TWO}",
    "no headline": TWO,
    "no full stop": "<h1>Story 1</h1><p>The ferries are back</p>",
    "Chinese": "<h1>渡轮恢复运营</h1><p>岛上的渡轮周一恢复运营，船员接受了新的方案。</p>",
    "Thai": "<h1>เรือกลับมาวิ่ง</h1><p>เรือข้ามฟากกลับมาให้บริการอีกครั้งในวันจันทร์</p>",
    "Arabic": "<h1>عودة العبارات</h1><p>عادت العبارات إلى العمل يوم الاثنين بعد الإضراب.</p>",
    "a script": f"<script src=app.js></script>{HEADLINE}{ONE}",
    "a menu": f"{MENU}<h1>Story 1</h1>{TWO}",
    "other stories below": HEADLINE + TWO + links(6),
    "related stories": f"{HEADLINE}{ONE}<div class=related>{links(12)}</div>",
    "page 2": f"<h1>Story 1 (2)</h1>{TWO}<ul>{repeated('<li><a href=?page={n}>{n}</a></li>', 5)}</ul>",
    "a paywall": f"{HEADLINE}{ONE}<div class=paywall>Subscribe to read on.<input type=password></div>",
    "a live blog": HEADLINE
    + repeated(
        "<article><a href=#e{n}><time>10:{n}</time></a>" + TEASER + "</article>", 70
    ),
    "a list": HEADLINE
    + ONE
    + repeated(
        "<h2><a href=https://inn{n}.example/>The inn, number {n}</a></h2>" + TEASER, 8
    ),
    "links between long paragraphs": HEADLINE
    + "<h2>Crews accept an offer</h2>"
    + (f"<p>{'The ferries sailed again on Monday. ' * 20}</p>" + links(1)) * 2,
    "404": f"<h1>Error 404: how a typo closed the harbour</h1>{TWO}",
    "not found": f"<h1>Missing ferry not found</h1>{TWO}",
    "search": f"<h1>Search for missing sailor ends</h1>{TWO}",
    "login": f"<h1>Login fault locks out ferry crews</h1>{TWO}",
}
LISTINGS = {
    "links": links(3),
    "short links": repeated("<a href=/story/{n}>Story {n}</a> ", 3),
    "one link": links(1),
    "many links": links(300),
    "an introduction": f"<p>The latest from the island.</p>{links(5)}",
    "two teasers": repeated("<h2><a href=/story/{n}>Stage {n}</a></h2>" + TEASER, 2),
    "teasers": repeated(
        "<article><h2><a href=/story/{n}>Stage {n}</a></h2>" + TEASER + "</article>", 8
    ),
    "many dated teasers": repeated(
        "<div><h2><a href=/story/{n}>Harbour wall, stage {n}</a></h2><p>By Mira Holt, 5 March 2024</p>"
        + TEASER
        + "</div>",
        90,
    ),
    "read more": repeated(
        "<h2>Stage {n}</h2>" + TEASER + "<a href=/story/{n}>Read more</a>", 4
    ),
    "linked cards": repeated(
        "<a href=/story/{n}><h2>Stage {n}</h2>" + TEASER + "</a>", 4
    ),
    "teasers in items": repeated(
        "<li><a href=/story/{n}>Harbour wall, stage {n}</a> Work starts in the spring.</li>",
        5,
    ),
}


@pytest.mark.parametrize("url", [None, f"{SITE}/", f"{SITE}/story/1", f"{SITE}/a.html"])
@pytest.mark.parametrize("name", STORIES)
def test_plain_stories_are_articles(name, url):
    assert extract(STORIES[name], url).page_kind == "article"


@pytest.mark.parametrize(
    "url", [None, f"{SITE}/", f"{SITE}/world", f"{SITE}/list/2.html"]
)
@pytest.mark.parametrize(
    "opening",
    ["", "<h1>World</h1>", f"{OG_ARTICLE}<h1>The latest news from the island</h1>"],
)
@pytest.mark.parametrize("name", LISTINGS)
def test_pages_of_leads_are_listings(name, opening, url):
    assert extract(opening + LISTINGS[name], url).page_kind == "listing"


@pytest.mark.parametrize(
    ("html", "kind"),
    [
        ("<h1>404</h1>", "error"),
        (f"<h1>404 - Page not found</h1>{TWO}{links(5)}", "error"),
        (
            f"<title>Seite nicht gefunden | Hafenblatt</title><h1>Hoppla</h1>{ONE}",
            "error",
        ),
        (
            "<h1>Lost at sea</h1><p>Sorry, the page you are looking for does not exist. Try the menu.</p>",
            "error",
        ),
        (
            "<h1>503 Service Unavailable</h1><p>Please try again in a few minutes.</p>",
            "error",
        ),
        (f"<h1>Search results for “ferry”</h1>{links(5)}", "search"),
        (
            "<h1>Sign in</h1><p>Enter your address and we will send you a link.</p>",
            "login",
        ),
        (
            "<h1>Welcome back</h1><form><input name=user><input type=password></form>",
            "login",
        ),
        (
            "<title>News</title><div id=root></div><script src=app.js></script>",
            "script_shell",
        ),
        (
            f"{MENU}<div id=root>Loading…</div><script src=app.js></script>",
            "script_shell",
        ),
        (
            "<p>You need to enable JavaScript to run this application.</p><script></script>",
            "script_shell",
        ),
        ("", "empty"),
    ],
)
def test_other_kinds(html, kind):
    found = extract(html, f"{SITE}/story/1")
    assert (found.page_kind, found.is_article) == (kind, False)


def test_a_base_address_does_not_make_a_story_the_home_page():
    html = f"<base href='{SITE}/'>{MENU}{HEADLINE}<p>By Mira Holt, 5 March 2024</p>{TWO * 4}{links(20)}"
    assert extract(html, f"{SITE}/news/48213").page_kind == "article"


def test_a_search_is_known_by_its_address():
    assert (
        extract(f"<h1>ferry</h1>{links(5)}", f"{SITE}/search?q=ferry").page_kind
        == "search"
    )


def test_a_shell_that_declares_its_text_is_an_article():
    data = f'{{"@type": "NewsArticle", "articleBody": "{TWO * 5}"}}'
    html = f"<script type=application/ld+json>{data}</script><div id=root></div><script src=app.js></script>"
    assert extract(html, f"{SITE}/story/1").page_kind == "article"


def test_a_login_form_may_explain_itself():
    html = f"<h1>Log in to Harbour Times</h1>{TWO}<form><input name=user><input type=password></form>"
    assert extract(html, f"{SITE}/story/1").page_kind == "login"


def test_a_wrapper_named_for_the_sidebar_does_not_hide_a_long_story():
    paragraph = f"<p>{'The ferries sailed again on Monday. ' * 6}</p>"
    html = f"{HEADLINE}<div class=with-sidebar>{paragraph * 9}</div>{links(12)}"
    assert extract(html, f"{SITE}/story/1").page_kind == "article"


def test_the_boxes_of_a_portal_are_not_subheadings_of_its_story():
    boxes = repeated("<div><h3>Around the island, {n}</h3>" + links(3) + "</div>", 25)
    headline = "<h1>Ferry crews return to work after a strike of nine days</h1>"
    page = f"{MENU}<div>{headline}<p>5 March 2024</p>{repeated(TEASER, 4)}</div><div>{boxes}</div>"
    assert extract(page, f"{SITE}/ferry-crews-return-to-work").page_kind == "article"


def test_a_signed_brief_among_many_links_is_an_article():
    page = f"{OG_ARTICLE}{MENU}<div>{HEADLINE}<p>By Mira Holt, 5 March 2024</p>{TWO}</div>{links(15)}"
    assert extract(page, f"{SITE}/story/90817").page_kind == "article"


def test_a_section_with_an_introduction_and_one_story_is_a_listing():
    page = f"<h1>News</h1><p>Here is the latest from the island and its harbour.</p>{links(1)}"
    assert extract(page, f"{SITE}/news/").page_kind == "listing"
