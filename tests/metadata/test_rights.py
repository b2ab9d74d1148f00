import pytest

from newsclip import extract
from newsclip.extraction.metadata.rights import opt_outs_in_headers
from tests.metadata.test_fields import meta, script, story

CC_BY = "https://creativecommons.org/licenses/by/4.0/"


@pytest.mark.parametrize(
    ("parts", "license"),
    [
        ({"head": script({"@type": "NewsArticle", "license": CC_BY})}, CC_BY),
        ({"head": f"<link rel=license href={CC_BY}>"}, CC_BY),
        ({"head": meta("dc.rights", "CC BY-SA 4.0")}, "CC BY-SA 4.0"),
        (
            {"after": "<a rel='license noopener' href=/terms>Terms</a>"},
            "https://harbourtimes.example/terms",
        ),
        ({"head": meta("copyright", "© Harbour Times")}, None),
        ({"after": f"<figure><a rel=license href={CC_BY}>Photo</a></figure>"}, None),
    ],
)
def test_license(parts, license):
    assert story(**parts).license == license


def test_opt_outs_in_tags():
    head = "<meta name=ROBOTS content='index, NoAI,noarchive'><meta name=googlebot content=nosnippet>"
    head += "<meta name=tdm-reservation content=1>"
    assert story(head).opt_outs == ["noai", "noarchive", "tdm-reservation"]
    assert story("<meta name=tdm-reservation content=0>").opt_outs == []


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (["noai, noimageai"], ["noai", "noimageai"]),
        (["max-snippet: 20, noarchive"], ["noarchive"]),
        (["googlebot: noindex, noarchive", "noai"], ["noai"]),
        (["otherbot: noai, newsclip: noarchive"], ["noarchive"]),
    ],
)
def test_opt_outs_in_headers(values, expected):
    assert opt_outs_in_headers(values) == expected


@pytest.mark.parametrize(
    ("head", "outlet"),
    [
        (meta("og:site_name", "The Harbour Times"), "The Harbour Times"),
        (script({"@type": "NewsArticle", "publisher": {"name": "HT"}}), "HT"),
        ("<title>Ferry crews return to work - Harbour Times</title>", "Harbour Times"),
        ("<title>Ferry crews return to work - and at once</title>", None),
    ],
)
def test_outlet(head, outlet):
    assert story(head).outlet == outlet


@pytest.mark.parametrize(
    ("published", "in_utc"),
    [
        ("2024-03-05T00:30:00+01:00", "2024-03-04T23:30:00+00:00"),
        ("2024-03-05T14:30-05:00", "2024-03-05T19:30:00+00:00"),
        ("2024-03-05T14:30", None),
        ("2024-03-05", None),
    ],
)
def test_published_utc(published, in_utc):
    assert extract(meta("article:published_time", published)).published_utc == in_utc
