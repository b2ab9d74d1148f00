"""The field `links`."""

from content_pages import OTHER, STORY, URL, news_page, paragraphs

from newsclip import Options, clip, extract
from newsclip.extraction.analysis import analyse
from newsclip.extraction.pagination import Chain

LINKED = (
    'The <a href="../report?a=1&amp;b=2">harbour <b>master\'s</b>\n report</a> blames '
    'the storm, <a href="javascript:go()">as expected</a>, and so does the '
    '<a href="//insurer.example/">insurer</a>, which has agreed to pay.'
)
PAGE = news_page(paragraphs([*STORY[:2], LINKED, *STORY[2:]]))
LINKS = [
    {
        "url": "https://gazette.example/news/report?a=1&b=2",
        "text": "harbour master's report",
    },
    {"url": "https://insurer.example/", "text": "insurer"},
]


def test_only_the_body_s_links_are_listed_with_absolute_urls():
    assert extract(PAGE, URL).to_dict()["links"] == LINKS


def test_a_body_without_links():
    assert extract(news_page(paragraphs(STORY)), URL).links == []
    assert extract("", URL).links == []


def test_a_clip_has_the_links_of_its_blocks():
    article = extract(PAGE, URL)
    assert (clip(article, "3").links, clip(article, "1-2").links) == (LINKS, [])


def test_the_links_of_all_pages_are_listed_but_not_the_pager():
    first = PAGE.replace("</article>", '<a rel="next" href="?page=2">Next page</a>')
    closing = 'The <a href="/fund">fund</a> is to be topped up in the next budget.'
    second = news_page(paragraphs([*OTHER, closing]))
    chain = Chain(analyse(first, URL, "auto", Options()).result, Options())
    chain.add(analyse(second, chain.wanted, "auto", Options()).result)
    fund = {"url": "https://gazette.example/fund", "text": "fund"}
    assert chain.merge().links == [*LINKS, fund]
