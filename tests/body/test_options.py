import subprocess
import sys

import pytest
from content_pages import STORY, TITLE, URL, news_page, paragraphs

from newsclip import Options, extract


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"threshold": -1}, "threshold must be a number"),
        ({"alpha": float("nan")}, "alpha must be a number"),
        ({"radius": 1.5}, "radius must be a whole number"),
        ({"max_elements": 0}, "max_elements must be a whole number of 1 or more"),
        ({"blocked_hosts": "ads.example"}, "blocked_hosts must be a list"),
        ({"overrides": {"a.example": {"bdy": "p"}}}, "may set body, keep, drop"),
        ({"overrides": {"a.example": {"body": "p >"}}}, "not a valid selector"),
        (
            {"overrides": {"a.example": {"drop": "//p[nonsense()]/../@x | ("}}},
            "not a valid selector",
        ),
    ],
)
def test_a_wrong_option_is_named(given, cause):
    with pytest.raises(ValueError, match=cause):
        Options(**given)


def test_an_unknown_method_is_named():
    with pytest.raises(ValueError, match="unknown method 'best'; choose from auto"):
        extract("", method="best")


@pytest.mark.parametrize("limit", ["max_page_bytes", "max_elements"])
def test_a_page_past_a_limit_is_refused_with_the_limit_as_reason(limit):
    article = extract(news_page(paragraphs(STORY)), URL, options=Options(**{limit: 20}))
    assert (article.text, article.page_kind, article.complete, article.stop_reason) == (
        "",
        "too_large",
        False,
        limit,
    )


@pytest.mark.parametrize(
    ("encoding", "title"),
    [
        ("shift_jis", "港のフェリーが再開"),
        ("gbk", "渡轮恢复运营了"),
        ("windows-1251", "Паром вернулся"),
        ("utf-16", TITLE),
    ],
)
def test_bytes_in_a_declared_encoding(encoding, title):
    html = (
        news_page(paragraphs(STORY), title=title)
        .replace("utf-8", encoding)
        .replace("©", "")
    )
    assert extract(html.encode(encoding), URL).title == title


@pytest.mark.parametrize("as_bytes", [False, True])
def test_xhtml_with_an_xml_declaration(as_bytes):
    html = '<?xml version="1.0" encoding="iso-8859-1"?>' + news_page(
        paragraphs(STORY), title="Café reopens on the quay"
    )
    html = html.replace('<meta charset="utf-8">', '<script src="a.js"/><title/>')
    article = extract(html.encode("latin-1") if as_bytes else html, URL)
    assert (article.title, article.text.split("\n\n")) == (
        "Café reopens on the quay",
        STORY,
    )


def test_importing_newsclip_does_not_import_scrapy():
    program = "import newsclip, sys; newsclip.extract('<p>x</p>'); print('scrapy' in sys.modules)"
    assert (
        subprocess.check_output([sys.executable, "-c", program], text=True).strip()
        == "False"
    )
