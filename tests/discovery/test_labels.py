"""An outlet's title and labels, from a spreadsheet or from TOML."""

import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from newsclip.discovery.sites import SitesError, read_urls
from newsclip.discovery.sites.list_file import parse_list

OUTLETS = [
    ("Gazette, The", "Gazette, The", {"country": "NZ", "owner": "Harbour Media"}),
    ("b.example", None, {"country": "AU"}),
]


def described(sites):
    return [(site.name, site.title, site.labels) for site in sites]


@pytest.mark.parametrize(
    "text",
    [
        'name,url,country,owner\n"Gazette, The",a.example,NZ,Harbour Media\n,b.example,AU,',
        "Outlets\n\n COUNTRY ;Website;Outlet Name;Owner;\nNZ ;a.example;Gazette, The;Harbour  Media;x\n;;;\nAU;b.example",
        'URL\tTitle\tCountry\tOwner\r\na.example\tGazette, The\tNZ\t"Harbour\r\nMedia"\r\n# c.example\r\nb.example\t\tAU\t',
        'owner,name,url,country\n"Harbour\nMedia","Gazette, The",a.example,NZ\n,,b.example,AU',
        'url;name;country;owner\na.example;Gazette, The;;"Harbour Media\nb.example;;AU\na.example/feed;;NZ',
    ],
)
def test_a_spreadsheets_other_columns(read_file, text, caplog):
    assert described(read_file(text)) == OUTLETS
    assert not caplog.records


@pytest.mark.parametrize(
    ("rows", "outlets"),
    [
        ("A,h.example/a,NZ\nB,h.example/b,AU", {"A": "/a NZ", "B": "/b AU"}),
        ("A,a.example/a,NZ\na,h.example/b,", {"A": "/a /b NZ"}),
        ("Ä,a.example/a,\nA\u0308,h.example/b,", {"Ä": "/a /b"}),
        (",h.example/a,NZ\nA,h.example/b,", {"A": "/b /a NZ"}),
        ("A,h.example/a,\n,h.example/c,\nB,h.example/b,", {"A": "/a", "h.example": "/c", "B": "/b"}),
        ("T,a.example/a,GB\nT,b.example/b,MT", {"T (a.example)": "/a GB", "T (b.example)": "/b MT"}),
    ],
)  # fmt: skip
def test_an_outlet_is_what_its_name_says(read_file, rows, outlets):
    assert {
        site.name: " ".join([url[-2:] for url in site.urls] + [*site.labels.values()])
        for site in read_file(f"Name,URL,Country\n{rows}")
    } == outlets


@pytest.mark.parametrize(
    "text",
    [
        "media_url,url\nhttps://b.example/,a.example",
        "Logo URL;Website\nb.example/logo.png;a.example",
        "Address,Contact,Homepage\n1 Quay St.,desk@b.example,a.example",
        "Nombre;Correo;Sitio web\nA;desk@b.example;a.example",
        "Exported from b.example, links\nName,Link\nA,a.example\nName,Link",
        "| Name | URL |\n|---|---|\n| A | a.example |",
    ],
)
def test_the_column_of_addresses_is_found(read_file, text):
    assert [site.urls for site in read_file(text)] == [("https://a.example/",)]


@pytest.mark.parametrize(
    "text",
    [
        "Name,Country\nGazette,NZ",
        "Name;Ours;Theirs\nGazette;a.example;b.example",
        "Gazette,a.example\nCourier,b.example",
    ],
)
def test_no_column_of_addresses_is_said(read_file, text):
    with pytest.raises(SitesError, match="no column of addresses"):
        read_file(text)


def test_a_row_without_an_address_is_named(read_file, caplog):
    assert len(read_file("Name,URL\nA,a.example\nB,")) == 1
    assert "Line 3 is left out" in caplog.text


def test_columns_set_options_as_toml_does(read_file, tmp_path):
    [site] = read_file(
        "URL;Delay (s);Deny;Limit;Next link;Keep;Depth;Cookies;Headers;Proxy;Browser\n"
        'a.example;2,5;/video/, /live/;1,000;a.next;.box;n/a;c.txt;"X-A: 1\nX-B: ${B}";${P};Yes\n'
        "b.example;;;;;;2"
    )[:1]
    assert [site] == read_file(
        '[[site]]\nurl = "a.example"\ndelay = 2.5\ndeny = ["/video/", "/live/"]\nlimit = 1000\n'
        'next_link = "a.next"\nkeep = ".box"\ncookies = "c.txt"\nproxy = "${P}"\nbrowser = true\n'
        'headers = { x-a = 1, X-B = "${B}" }'
    )
    assert (site.delay, site.overrides.keep, site.labels) == (2.5, ".box", {})
    assert site.access.cookies == tmp_path / "c.txt"


def test_a_column_that_only_shares_an_options_name_stays_a_label(read_file, caplog):
    [site] = read_file("URL,Since,Allow\na.example,1949,yes")
    assert (site.labels, site.allow) == ({"since": "1949", "allow": "yes"}, ())
    assert "'since' is read as a label" in caplog.text


def test_opml(read_file):
    sites = read_file("""<?xml version="1.0"?><opml version="2.0"><body>
      <outline text="Local"><outline title="Süd">
        <outline text="Fish &amp; Chips" xmlUrl="https://h.example/f?a=1&b=2" htmlUrl="https://c.example"/>
      </outline><outline text="News" xmlUrl="feed://h.example/news"></outline></outline>
      <!-- <outline xmlUrl="https://gone.example/"/> -->
      <outline text="Daily"><outline text="News" xmlUrl="https://h.example/news"/></outline>
      <outline text="News" xmlUrl="https://a.example/rss"/><outline xmlurl="https://b.example/rss"/>
    </body></opml>""")
    assert described(sites) == [
        ("Fish & Chips", "Fish & Chips", {"category": "Local/Süd"}),
        ("News (h.example)", "News", {"category": "Local; Daily"}),
        ("News (a.example)", "News", {}),
        ("b.example", None, {}),
    ]
    assert sites[0].urls == ("https://h.example/f?a=1&b=2",)


def test_a_spreadsheet_of_stories_keeps_each_rows_cells(tmp_path):
    path = tmp_path / "stories.csv"
    path.write_text("Domain,URL,Title\na.example,a.example/1,One\n,a.example/2,Two")
    assert read_urls(path) == {
        "https://a.example/1": {"domain": "a.example", "title": "One"},
        "https://a.example/2": {"title": "Two"},
    }


def test_rows_of_one_host_that_disagree_are_named(read_file, caplog):
    sites = read_file("url,country\na.example/uk,GB\na.example/mundo,ES")
    assert described(sites) == [("a.example", None, {"country": "GB"})]
    assert "line 3: 'country' is left out" in caplog.text


def test_a_cell_that_is_not_utf_8_costs_no_outlet(read_file, caplog):
    sites = read_file("name,url,country\nSüd,a.example,DE".encode("cp1252"))
    assert described(sites) == [("Süd", "Süd", {"country": "DE"})]
    sites = read_file("name,url,country\nS\ufffdd,a.example,DE")
    assert described(sites) == [("a.example", None, {"country": "DE"})]
    assert "line 2: 'name' is left out, because it is not UTF-8" in caplog.text


def test_a_login_becomes_no_label(read_file):
    [site] = read_file("url,feed\nann:hush@a.example,https://ann:hush@a.example/rss")
    assert site.labels == {"feed": "https://a.example/rss"}


def test_labels_in_toml_are_text(read_file):
    [site] = read_file(
        '[defaults.labels]\ncountry = "NZ"\nowner = "none"\n'
        '[[site]]\nname = "A"\nurl = "a.example"\n'
        '[site.labels]\nowner = "B"\nfounded = 1949\npaid = true\ntopics = ["x", "y"]'
    )
    assert (site.name, site.title) == ("A", "A")
    assert site.labels == {
        "country": "NZ", "owner": "B", "founded": "1949", "paid": "true", "topics": "x; y",
    }  # fmt: skip


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[[site]]\nurl = "a.example"\nlabels = "NZ"', "line 3: .*must be a table"),
        ('[[site]]\nurl = "a.example"\nlabels = { a.b = 1 }', "line 3: .*in quotes"),
        ('[site.a]\nurl = "a.example"\n[site.a.labels]\n[site.b]\nlimt = 1', "line 5"),
        ("url,delay\na.example,\nb.example,soon", "line 3: delay: "),
        ('<opml>\n<outline xmlUrl="ftp://a.example"/>', "line 2: .*only http"),
        ('url,note\na.example,"two\nlines"\nftp://b.example,', "line 4: .*only http"),
    ],
)
def test_mistakes_keep_their_lines(read_file, text, message):
    with pytest.raises(SitesError, match=message):
        read_file(text)


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.text('ab é#",;\t\n', max_size=8), min_size=1), st.sampled_from(",;\t")
)
def test_what_a_spreadsheet_writes_is_read_back(notes, separator):
    file = io.StringIO()
    rows = [(f"s{number}.example", note) for number, note in enumerate(notes)]
    writer = csv.writer(file, delimiter=separator, lineterminator="\n")
    writer.writerows([("url", "note"), *rows])
    sites, mistakes = parse_list(file.getvalue())
    assert not mistakes
    assert [site.labels.get("note", "") for site in sites] == [
        " ".join(note.split()) for note in notes
    ]


def test_an_address_in_several_rows_keeps_the_labels_of_each(tmp_path):
    path, url = tmp_path / "urls.csv", "https://a.example/story"
    path.write_text(f"Client,Link,Desk\nAcme,{url},City\nBolt,{url},City\n")
    assert read_urls(path) == {url: {"client": "Acme; Bolt", "desk": "City"}}
