import pytest

from newsclip.discovery.sites import start_url
from newsclip.urls import (
    absolute_url,
    ascii_host,
    is_same_host,
    is_same_site,
    is_within_site,
)
from newsclip.urls.hints import is_on_site


@pytest.mark.parametrize(
    ("host", "encoded"),
    [
        ("straße.de", "xn--strae-oqa.de"),
        ("BÜCHER.example", "xn--bcher-kva.example"),
        ("My_Site.example", "my_site.example"),
    ],
)
def test_a_host_is_encoded_alike_wherever_it_is_met(host, encoded):
    assert ascii_host(host) == encoded
    url = f"https://{encoded}:8443/a"
    assert start_url(f"https://{host}:8443/a") == url
    assert absolute_url(f"//ann@{host}:8443/a", "https://gazette.example/") == url


@pytest.mark.parametrize(
    ("url", "count"),
    [
        ("http://WWW.news.gazette.example:80/a", 4),
        ("https://m.news.gazette.example/", 3),
        ("https://sport.news.gazette.example/", 2),
        ("https://gazette.example/", 1),
        ("https://www.news.gazette.example:8443/", 0),
        ("https://othernews.gazette.example/", 0),
        ("https://example/", 0),
    ],
)
def test_each_sense_of_same_site_is_wider_than_the_last(url, count):
    home, key = "https://www.news.gazette.example/", "news.gazette.example"
    found = [
        is_same_host(url, home),
        is_same_site(url, home),
        is_within_site(url, key),
        is_on_site(url, key),
    ]
    assert found == [False] * (4 - count) + [True] * count
