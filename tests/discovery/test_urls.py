import pytest

from newsclip.discovery.sites import start_url
from newsclip.urls import absolute_url, ascii_host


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
