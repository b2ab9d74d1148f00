"""Whatever a page or a stored record holds is shown as text: nothing runs and nothing is fetched."""

import json
from html import escape

import pytest
from newsroom import story
from playwright.sync_api import expect
from view_pages import PROSE, URL, WHOLE_BODY, is_firefox, record

from newsclip.viewer.sanitising import Sanitiser

ACTIVE = ":is(script, style, img, iframe, object, embed, form, link, meta, base, svg, math, video, [onerror], [onclick], [style], [href^=javascript])"


@pytest.fixture
def trap(serve):
    return serve()


@pytest.fixture
def attack(trap):
    url = trap.url("/trap")
    return (
        f"""'"></title></script></template><script>window.ran = 1</script><img src="{url}" onerror="window.ran = 1">"""
        f"""<iframe src="{url}"><p>inside</p></iframe><link rel="stylesheet" href="{url}"><style>@import "{url}";</style>"""
        f"""<meta http-equiv="refresh" content="0;url={url}"><base href="{url}"><video poster="{url}"></video>"""
        f"""<a href="javascript:window.ran = 1" id="query" onclick="window.ran = 1">press</a><object data="{url}"></object>"""
        f"""<p style="background: url({url})">styled</p><svg onload="window.ran = 1"><image href="{url}"/></svg>"""
        """<math><mtext><table><mglyph><style><img src=x onerror="window.ran = 1"></style></table></math>{{ 7 * 7 }}<!--"""
    )


def assert_inert(tab, trap):
    assert tab.page.locator(f".reader {ACTIVE}").count() == 0
    assert tab.page.evaluate("window.ran") is None
    # No error means that the policy, the second defence, had nothing to refuse.
    assert (tab.errors, tab.requests, trap.hits) == ([], [], [])


def test_a_hostile_page_is_inert_in_the_reader_and_the_explanation(
    view, browse, trap, attack
):
    text = escape(attack)
    declared = json.dumps(
        {
            "@type": "NewsArticle",
            "author": attack,
            "keywords": [attack],
            "articleSection": attack,
        }
    )
    html = story(
        "x",
        title=text,
        text=[PROSE[0], text, f"{attack}-->"],
        head='<script type="application/ld+json">{}</script>'.format(
            declared.replace("<", "\\u003c")
        ),
        below=f'<div class="{text}" id="{text}"><a rel="next" href="?page=2&{text}">{text}</a></div>',
    )
    tab = browse(view(html, "--url", URL, "-s", WHOLE_BODY))
    expect(tab.page.locator(".content").nth(1)).to_have_text(attack)
    tab.page.keyboard.press("e")
    tab.page.locator("tr.kept .fix").nth(1).click()
    expect(tab.page.locator("tr.kept bdi").nth(1)).to_have_text(attack)
    assert_inert(tab, trap)


def test_a_hostile_record_is_inert_in_the_report(view, browse, trap, attack):
    names = "title summary site section language published modified fetched_at method stop_reason html text outlet withdrawn_at".split()
    fields = dict.fromkeys(names, attack) | {
        "authors": [attack],
        "tags": [attack],
        "complete": False,
        "matches": [{"name": attack, "snippet": attack}],
    }
    tab = browse(
        view(
            record(attack, **fields | {"text": "Before"}, url=None)
            + record(attack, **fields, revision=2, url="javascript:window.ran = 1"),
            name="<img src=x>.jsonl",
        )
    )
    expect(tab.page.locator("#list .title")).to_have_text(attack)
    tab.page.locator("#list a").click()
    expect(tab.page.locator("#opened h1")).to_have_text(attack)
    tab.page.locator("#opened .body").get_by_text("press", exact=True).click()
    assert_inert(tab, trap)


def test_the_policy_alone_stops_what_slips_through(view, browse, trap):
    path = view(story("wall"))
    smuggled = f'<script>window.ran = 1</script><img src="{trap.url()}"><iframe src="{trap.url()}"></iframe></main>'
    path.write_text(path.read_text("utf-8").replace("</main>", smuggled), "utf-8")
    tab = browse(path)
    assert tab.page.evaluate("window.ran") is None
    assert trap.hits == []
    if not is_firefox(tab.page):
        assert any("Content Security Policy" in error for error in tab.errors)


def test_pictures_load_only_when_asked_for_and_tell_no_referrer(view, browse, trap):
    html = story(
        "wall", head=f'<meta property="og:image" content="{trap.url("/harbour.jpg")}">'
    )
    expect(browse(view(html)).page.locator("a.media")).to_have_attribute(
        "href", trap.url("/harbour.jpg")
    )
    assert trap.hits == []
    page = browse(view(html, "--remote")).page
    expect(page.locator(".body img")).to_have_js_property("complete", True)
    assert [(hit.path, hit.headers["Referer"]) for hit in trap.hits] == [
        ("/harbour.jpg", None)
    ]


def test_only_a_known_video_host_is_ever_framed():
    html = '<iframe src="https://video.example/1" srcdoc="x">a</iframe><iframe src="https://other.example/2"></iframe>'
    cleaned = Sanitiser(True, ["video.example"]).clean(html)
    assert cleaned.startswith(
        '<iframe src="https://video.example/1" sandbox="allow-scripts allow-same-origin"></iframe><a '
    )
    assert cleaned.count("<iframe") == 1
    assert "<iframe" not in Sanitiser(False, ["video.example"]).clean(html)
