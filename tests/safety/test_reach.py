"""Real crawls of loopback servers, of which one stands for the inside."""

import ssl

import pytest
import trustme
from loopback import newsclip
from wire import Server, clean_environment, probe, redirect, reply


@pytest.fixture
def site():
    with Server() as server:
        server.routes["/"] = reply()
        yield server


@pytest.fixture
def inside():
    with Server() as server:
        yield server


def test_nothing_leads_inside(site, inside, tmp_path):
    (secret := tmp_path / "secret.html").write_text("secret")
    port = inside.server_port
    site.routes["/redirect"] = redirect(inside.url)
    site.routes["/refresh"] = reply(
        f'<meta http-equiv="refresh" content="0;url={inside.url}/">'.encode()
    )
    site.routes["/robots.txt"] = redirect(f"{inside.url}/robots.txt")
    hosts = [
        "127.0.0.1",
        "localhost",
        "127.1",
        "2130706433",
        "0x7f.0.0.1",
        "[::ffff:127.0.0.1]",
        "news.test",
    ]
    inward = [f"http://{host}:{port}/" for host in hosts]
    inward += [
        f"{site.url}/redirect",
        f"{site.url}/refresh",
        f"http://news.test:{site.server_port}/",
    ]
    not_web = [
        secret.as_uri(),
        f"file://127.0.0.1{secret}",
        "data:,x",
        f"ftp://127.0.0.1:{port}/",
    ]

    run = probe(
        [f"{site.url}/", *inward, *not_web],
        typed=[site.url, f"http://news.test:{port}/"],
        names={"news.test": ["127.0.0.1"]},
        settings={"ROBOTSTXT_OBEY": True},
    )

    expected = dict.fromkeys(inward, "private_address") | dict.fromkeys(
        not_web, "not_http"
    )
    assert run.outcomes == {f"{site.url}/": "ok", **expected}
    assert inside.connections == 0
    assert run.stats["newsclip/refused/not_http"] == len(not_web)
    assert run.stats["newsclip/refused/private_address"] >= len(inward)
    assert "retry/count" not in run.stats
    assert any(
        "WARNING" in line and "NEWSCLIP_ALLOW_PRIVATE" in line
        for line in run.log.splitlines()
    )
    assert "Traceback" not in run.log
    assert "listening on" not in run.log.lower()


def test_a_name_is_judged_by_the_address_connected_to(site, inside):
    allowed, rebound = (
        f"http://wiki.test:{site.server_port}/",
        f"http://rebound.test:{inside.server_port}/",
    )
    run = probe(
        [allowed, rebound],
        names={"wiki.test": ["127.0.0.1"], "rebound.test": ["127.0.0.2", "127.0.0.1"]},
        settings={
            "NEWSCLIP_ALLOW_PRIVATE": "wiki.test,127.0.0.2",
            "DNSCACHE_ENABLED": False,
        },
    )
    assert run.outcomes == {allowed: "ok", rebound: "private_address"}
    assert (inside.connections, inside.requests) == (1, [])


def test_a_proxy_works_and_is_no_way_inward(site, inside):
    proxy, port = site, inside.server_port
    proxy.routes["http://news.test/"] = reply()
    proxy.routes["http://news.test/away"] = redirect(inside.url)
    inward = [
        inside.url,
        proxy.url,
        f"https://inward.test:{port}/",
        f"http://0x7f000001:{port}/",
    ]
    inward += ["http://news.test/away", f"http://wiki:{port}/"]

    address = proxy.url.replace("//", "//operator:hush@")
    run = probe(
        ["http://news.test/", "https://news.test/", *inward],
        names={"inward.test": ["127.0.0.1"]},
        env={"http_proxy": address, "https_proxy": address},
    )

    tunnel = {"https://news.test/": "TunnelError"}  # this proxy declines every tunnel
    assert run.outcomes == {
        "http://news.test/": "ok",
        **tunnel,
        **dict.fromkeys(inward, "private_address"),
    }
    assert {path for path, _ in proxy.requests} == {
        "http://news.test/",
        "http://news.test/away",
        "news.test:443",
    }
    assert inside.connections == 0
    assert "hush" not in run.log


def test_certificates_are_verified(tmp_path):
    def serving(authority, name):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        authority.issue_cert(name).configure_cert(context)
        server = Server(context)
        server.routes["/"] = reply()
        return server

    trusted = trustme.CA()
    trusted.cert_pem.write_to_path(bundle := tmp_path / "trusted.pem")
    with (
        serving(trusted, "localhost") as good,
        serving(trusted, "other.test") as misnamed,
        serving(trustme.CA(), "localhost") as unknown,
    ):
        urls = [
            f"https://localhost:{server.server_port}/"
            for server in (good, misnamed, unknown)
        ]
        run = probe(urls, typed=urls, env={"SSL_CERT_FILE": str(bundle)})
    assert [run.outcomes[url] for url in urls] == [
        "ok",
        "bad_certificate",
        "bad_certificate",
    ]
    assert misnamed.requests == unknown.requests == []


def test_logins_and_cookies_stay_with_their_site(site, inside):
    other = inside
    site.routes["/in"] = redirect("/out", Set_Cookie="session=crumb")
    site.routes["/out"] = redirect(
        other.url.replace("//", "//planted:planted@") + "/landing"
    )
    other.routes["/landing"] = reply()

    run = probe(
        [f"{site.url}/in"], typed=[site.url.replace("//", "//ann:s%40cret@"), other.url]
    )

    assert run.outcomes == {f"{site.url}/in": "ok"}
    [own], [foreign] = site.headers_of("/out"), other.headers_of("/landing")
    assert (own["Authorization"], own["Cookie"]) == (
        "Basic YW5uOnNAY3JldA==",
        "session=crumb",
    )
    assert (foreign["Authorization"], foreign["Cookie"]) == (None, None)
    assert not any(
        secret in run.log
        for secret in ("cret@", "s@cret", "YW5uOn", "crumb", "planted")
    )


def test_a_cookie_starts_no_download_of_public_suffixes(site, inside, tmp_path):
    """Scrapy's cookie middleware would fetch that list over https, past every guard."""
    site.routes["/story"] = reply(Set_Cookie="session=crumb")
    environment = clean_environment() | {
        "https_proxy": inside.url,
        "TLDEXTRACT_CACHE": str(tmp_path),
    }
    environment.pop("TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS", None)

    newsclip("extract", f"{site.url}/story", env=environment)

    assert site.headers_of("/story")
    assert inside.connections == 0
