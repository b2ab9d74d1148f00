"""One site with every trap we know among its good stories. No trap points beyond the test's own servers."""

import gzip
import zlib

from newsroom import feed_link, hub, paged_story, paragraphs, rss, sitemap, story
from wire import endless, head, redirect, reply

XML = "application/xml"
ACTIVE = """<p onclick="steal()">The board met again on Friday, and <a href="javascript:steal()">voted</a> to
print &lt;script&gt; as text. \u2028\x1b[2J&#xD800;<script>steal()</script><img src=x onerror="steal()"></p>
<iframe src="https://youtube.com.lookalike.example/embed/1"></iframe>"""
LEGACY_TEXTS = {
    "shift_jis": "港の委員会は金曜日、新しいフェリーの時刻表を承認し、冬の間も運航を続けると発表した。",
    "gbk": "港口委员会星期五批准了新的渡轮时刻表，并宣布整个冬季都将继续运营。",
    "windows-1251": "Совет порта в пятницу утвердил новое расписание парома и обещал рейсы на всю зиму. ",
}


def page(html):
    return reply(html.encode(), "text/html; charset=utf-8")


def bomb(opening, megabytes):
    packer = zlib.compressobj(wbits=31)
    parts = [
        packer.compress(opening),
        *(packer.compress(b" " * 1_000_000) for _ in range(megabytes)),
    ]
    return b"".join(parts) + packer.flush()


class Routes(dict):
    """Adds a calendar that has 300 more days on every page."""

    def get(self, path):
        if path.startswith("/calendar/"):
            day = int(path.rpartition("/")[2])
            return page(hub([f"/calendar/{300 * day + n}" for n in range(300)]))
        return super().get(path)


def good_stories(inside):
    """Routes, and for each story a passage that its record must hold."""
    routes = {f"/news/plain-{n}": page(story(n)) for n in range(10)}
    passages = {f"/news/plain-{n}": paragraphs(n)[-1] for n in range(10)}

    def add(name, html, passage=None):
        routes[f"/news/{name}"] = html if isinstance(html, bytes) else page(html)
        passages[f"/news/{name}"] = passage or paragraphs(name)[-1]

    add("active", story("active").replace("</p>", f"</p>{ACTIVE}", 1))
    add("unclosed", story("unclosed").replace("<p>", "<font><span>" * 60 + "<p>"))
    add(
        "xhtml",
        reply(
            f'<?xml version="1.0"?>{story("xhtml")}'.encode(), "application/xhtml+xml"
        ),
    )
    add(
        "packed",
        reply(gzip.compress(story("packed").encode()), Content_Encoding="gzip"),
    )
    for encoding, text in LEGACY_TEXTS.items():
        html = story(encoding, text=[f"{n}. {text * 3}" for n in range(5)]).replace(
            "utf-8", encoding
        )
        add(encoding, reply(html.encode(encoding)), text.strip())

    # Their first pages are good, and their second pages are traps.
    for name, second in {
        "lured": redirect(f"{inside}/page"),
        "filmed": reply(b"x", "video/mp4"),
    }.items():
        add(
            name,
            paged_story(name, f"/news/{name}")[f"/news/{name}"],
            paragraphs(f"{name}/1")[-1],
        )
        routes[f"/news/{name}?page=2"] = second
    return routes, passages


def traps(inside, megabytes):
    packed = bomb(story("bomb").encode(), megabytes)
    return {
        "/news/inward": redirect(f"{inside}/redirect"),
        "/news/inward-by-name": redirect(inside.replace("127.0.0.1", "localhost")),
        "/news/inward-by-number": redirect(inside.replace("127.0.0.1", "2130706433")),
        "/news/refresh": page(
            f'<meta http-equiv="refresh" content="0;url={inside}/refresh">'
        ),
        "/news/loop": redirect("/news/loop"),
        "/news/bad-redirect": redirect("http://[/"),
        **{f"/news/bomb-{n}": reply(packed, Content_Encoding="gzip") for n in range(4)},
        "/news/bad-gzip": reply(b"not gzip", Content_Encoding="gzip"),
        "/news/endless": endless(head(), b"<p>more</p>" * 10_000),
        "/news/endless-headers": endless(
            b"HTTP/1.1 200 OK\r\n", b"X-More: more\r\n" * 1000
        ),
        "/news/drip": endless(head(), b"x", pause=0.2),
        "/news/film": endless(head("video/mp4"), b"x" * 10_000),
        "/news/report": reply(b"%PDF-1.7 " + story("report").encode()),
        "/news/crowd": page(story("crowd", below="<i></i>" * 150_000)),
        "/news/swarm": page(story("swarm", below="<br>" * 1_200_000)),
        "/news/not-http": lambda: [b"\0\1\2\r\n\r\n"],
    }


def build(site, inside, secret, megabytes):
    """Fill `site`. `secret` is a local file that holds a story. Returns the good stories' passages."""
    secret.write_text(story("secret"), encoding="utf-8")
    stories, passages = good_stories(inside)
    trapped = traps(inside, megabytes)
    lures = [
        f"{inside}/news/link",
        secret.as_uri(),
        f"file://127.0.0.1{secret}",
        "data:text/html,x",
    ]
    links = [site.url + path for path in (*trapped, *passages)] + lures

    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    entities = f"""<!DOCTYPE urlset SYSTEM "{inside}/dtd" [<!ENTITY e0 "ha">{laughs}
    <!ENTITY far SYSTEM "{inside}/entity">]><urlset><url><loc>/news/&e9;&far;</loc></url></urlset>"""
    children = [
        "/index.xml",
        "/stories.xml",
        "/entities.xml",
        "/bomb.xml.gz",
        "/inward.xml",
        "/endless.xml",
    ]
    robots = f"Sitemap: {site.url}/index.xml\nSitemap: {inside}/sitemap.xml\n"
    site.routes = Routes(
        {
            "/": page(
                hub(
                    [*links, "/calendar/1"],
                    feed_link("/feed") + feed_link(f"{inside}/feed"),
                )
            ),
            "/robots.txt": reply(robots.encode(), "text/plain"),
            "/feed": reply(
                b"\n\n" + rss(dict.fromkeys([*links[::2], "/calendar/1"])).encode()
            ),
            "/index.xml": reply(
                sitemap(dict.fromkeys([*children, *lures]), index=True).encode(), XML
            ),
            "/stories.xml": reply(sitemap(dict.fromkeys(links[1::2])).encode(), XML),
            "/entities.xml": reply(entities.encode(), XML),
            "/bomb.xml.gz": reply(bomb(b"<urlset>", megabytes), "application/gzip"),
            "/inward.xml": redirect(f"{inside}/sitemap.xml"),
            "/endless.xml": endless(
                head(XML) + b"<urlset>", b"<url><loc>/</loc></url>" * 10_000
            ),
            **stories,
            **trapped,
        }
    )
    return {site.url + path: passage for path, passage in passages.items()}
