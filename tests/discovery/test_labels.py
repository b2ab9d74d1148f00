"""An outlet's title and labels, from a spreadsheet or from TOML."""

import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from newsclip.discovery.sites import SitesError
from newsclip.discovery.sites.list_file import parse_list

OUTLETS = [
    ("a.example", "Gazette, The", {"country": "NZ", "owner": "Harbour Media"}),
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


def test_rows_of_one_host_that_disagree_are_named(read_file, caplog):
    sites = read_file("url,country\na.example/uk,GB\na.example/mundo,ES")
    assert described(sites) == [("a.example", None, {"country": "GB"})]
    assert "line 3: 'country' is left out" in caplog.text


def test_a_cell_that_is_not_utf_8_costs_no_outlet(read_file, caplog):
    sites = read_file("name,url,country\nSüd,a.example,DE".encode("cp1252"))
    assert described(sites) == [("a.example", "Süd", {"country": "DE"})]
    sites = read_file("name,url,country\nВести,a.example,DE".encode("cp1251"))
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
