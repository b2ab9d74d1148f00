import gzip

import pytest
from scrapy import Request
from scrapy.http import Response
from w3lib.http import basic_auth_header

from newsclip.middlewares.redaction import without_secrets

SECRET = b"k9+Tz/41-hush"


def kept(
    sent, received, body, url="https://tide.example/news/sea-wall-vote", **options
):
    request = Request(url, headers=sent, **options)
    return without_secrets(request, Response(url, headers=received, body=body), None)


@pytest.mark.parametrize("coding", [None, "gzip"])
@pytest.mark.parametrize(
    ("sent", "received"),
    [
        ({"Cookie": b"a=1; session=" + SECRET}, {}),
        ({}, {"Set-Cookie": b"session=%s; Secure" % SECRET}),
        ({"Authorization": b"Bearer " + SECRET}, {}),
        ({"Proxy-Authorization": basic_auth_header("me", SECRET.decode())}, {}),
        ({"X-Api-Key": SECRET}, {}),
    ],
)
def test_an_echo_of_a_secret_is_masked_wherever_it_is(sent, received, coding):
    page, query = b"<p>Key %s.</p>" % SECRET, "?key=k9%2BTz%2F41-hush"
    echoes = {"X-Echo": SECRET, "Location": f"/a{query}", "Content-Encoding": coding}
    url, headers, body = kept(
        sent,
        received | echoes,
        gzip.compress(page) if coding else page,
        f"https://tide.example/{query}",
        cookies={"a": "1"},
    )
    assert body == b"<p>Key xxxxxxxxxxxxx.</p>"
    assert [name for name, _ in headers] == [b"X-Echo", b"Location"]
    assert "hush" not in f"{url} {headers}"


@pytest.mark.parametrize(
    ("cookie", "login"),
    [
        ("tier=subscriber; seen=2025-03-10; last=sea-wall-vote", {"a": "1"}),
        ("city=Port Ellen", None),
    ],
)
def test_a_cookie_that_is_no_secret_spoils_no_story(cookie, login):
    page = b'<a href="/sea-wall-vote">A subscriber in Port Ellen, 2025-03-10</a>'
    assert kept({"Cookie": cookie}, {}, page, cookies=login)[2] == page
