import pytest
from content_pages import STORY, TITLE, URL, news_page, paragraphs

from newsclip import Options, extract

NOTE = "Timetables are on sale at the harbour office."
DECK = "The island is linked to the mainland again after a winter without boats."


def read(html, url=URL, method="auto", domain="*", **selectors):
    options = Options(overrides={domain: selectors})
    return extract(html, url, method=method, options=options)


@pytest.mark.parametrize("method", ["auto", "candidates", "setpr"])
def test_keep_adds_to_what_the_method_finds(method):
    html = news_page(paragraphs(STORY)).replace(
        "</body>", f'<aside><a class="note" href="/shop">{NOTE}</a></aside></body>'
    )
    plain, kept = read(html, method=method), read(html, method=method, keep=".note")
    assert kept.text == f"{plain.text}\n\n{NOTE}"
    assert kept.confidence == plain.confidence
    assert read(html, method=method, keep=".absent") == plain


def test_keep_above_the_standfirst_leaves_it_the_summary():
    html = f"""<h1>{TITLE}</h1><div class="share">{NOTE}</div>
        <p class="standfirst">{DECK}</p><div>{paragraphs(STORY)}</div>"""
    article = read(html, keep=".share")
    assert (article.summary, article.text.split("\n\n")) == (DECK, [NOTE, *STORY])


def test_keep_adds_to_a_body_selector():
    html = f"<div id=story>{paragraphs(STORY)}</div><footer>{NOTE}</footer>"
    article = read(html, body="#story", keep="footer")
    assert (article.text.split("\n\n"), article.confidence) == ([*STORY, NOTE], 1)


@pytest.mark.parametrize("method", ["auto", "candidates"])
@pytest.mark.parametrize("selector", [".absent", "h1", ".scrap", ".label"])
def test_a_body_selector_that_matches_a_scrap_is_a_miss(method, selector):
    html = f"""<nav class="label">News</nav><h1>{TITLE}</h1>
        <div>{paragraphs(STORY)}<p class="scrap">{NOTE}</p></div>"""
    article = read(html, method=method, body=selector)
    assert article.text == read(html, method=method).text
    assert article.confidence < 1


def test_a_body_selector_may_choose_a_short_story_that_the_method_overlooks():
    html = f"""<h1>{TITLE}</h1><div>{paragraphs(STORY * 3)}</div>
        <footer class="comments">{DECK} {NOTE}</footer>"""
    article = read(html, body="footer")
    assert (article.text, article.confidence) == (f"{DECK} {NOTE}", 1)


@pytest.mark.parametrize(
    ("host", "applies"),
    [("straße.de", True), ("www.xn--strae-oqa.de", True), ("strasse.de", False)],
)
def test_overrides_for_a_domain_outside_ascii(host, applies):
    html = news_page(paragraphs(STORY))
    article = read(html, f"https://{host}/a", domain="Straße.de", drop="p")
    assert (STORY[0] not in article.text) == applies
