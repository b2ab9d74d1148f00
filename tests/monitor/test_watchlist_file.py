import csv
import io

import pytest

from newsclip.monitoring.watchlist_file import read_watchlist
from newsclip.records.queries import QueryError

ROWS = [
    ("Mayor", 'muller OR "O\'Neill"'),
    ("Gate, north", '"flood gate"'),
    ("Ferry", "ferry harbour"),
]
STORIES = {
    "Frau MÜLLER spoke": ["Mayor"],
    "A flood gate, and a harbour ferry": ["Gate, north", "Ferry"],
    "The gate in the flood": [],
}


def spreadsheet(rows, **dialect):
    csv.writer(text := io.StringIO(), **dialect).writerows(rows)
    return text.getvalue()


def names_found(tmp_path, content, text, encoding="utf-8"):
    (path := tmp_path / "watchlist").write_bytes(content.encode(encoding))
    return [match["name"] for match in read_watchlist(path).matches({"text": text})]


LINES = [f"{name} = {query}" for name, query in ROWS]
FILES = {
    "lines": "# Clients\n\n" + "\n".join(LINES) + "  # ours",
    "one column": spreadsheet([line] for line in LINES),
    "one column, padded": spreadsheet([line, "", ""] for line in ["Query", *LINES]),
    "commas": spreadsheet(ROWS),
    "heading": spreadsheet([("Name", "Query"), *ROWS]),
    "semicolons": "sep=;\r\n" + spreadsheet([("Name", "Suche"), *ROWS], delimiter=";"),
    "tabs": spreadsheet(ROWS, delimiter="\t"),
    "pasted cells": "\n".join(map("\t".join, ROWS)),
    "cells of several lines": spreadsheet(
        (name, query.replace(" OR ", "\nOR\n")) for name, query in ROWS
    ),
    "all quoted": spreadsheet([("name", "query"), *ROWS], quoting=csv.QUOTE_ALL),
    "title and more columns": spreadsheet(
        [["Our clients", "", ""], ["", "", ""], ["Search terms", "Desk", "Name"]]
        + [[query, "north", name] for name, query in ROWS]
    ),
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("form", FILES)
def test_every_form_means_the_same(tmp_path, form, encoding):
    for text, names in STORIES.items():
        assert names_found(tmp_path, FILES[form], text, encoding) == names


@pytest.mark.parametrize(
    "query", ['"flood gate"', '"John, Smith"', "1,000", "=John", "x OR =John", "gate*"]
)
def test_a_bare_query_is_its_own_name(tmp_path, query):
    assert names_found(tmp_path, query, "John Smith's 1,000 flood gate") == [query]


def test_lines_with_one_name_are_alternatives(tmp_path):
    content = "Us = acme corp\nUs = globex"
    assert names_found(tmp_path, content, "Acme Corp") == ["Us"]
    assert names_found(tmp_path, content, "Globex") == ["Us"]
    assert names_found(tmp_path, content, "Acme") == []


def test_every_mistake_is_named_with_its_line(tmp_path):
    with pytest.raises(QueryError) as raised:
        names_found(tmp_path, 'ferry\n\na = "gate\nb =\nUN =WHO', "")
    assert [line.partition(", ")[2] for line in str(raised.value).split("\n")] == [
        "line 3: '\"gate' is not a query: a quotation mark is not closed",
        "line 4: 'b' has no query",
        "line 5: its = may end a name or ask for this letter case; "
        "write `UN = WHO` or `UN AND =WHO`",
    ]


def test_excels_plain_csv_is_read_with_a_warning(tmp_path, caplog):
    content = "Mayor;Müller\r\nPort;“São João”\r\n"
    found = names_found(tmp_path, content, "Muller in Sao Joao", "cp1252")
    assert found == ["Mayor", "Port"] and "If 'Müller' is misread" in caplog.text


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("水門", "shift_jis"), ("Мюллер", "cp1251"), ("Wałęsa", "cp1250")],
)
def test_other_code_pages_are_read(tmp_path, name, encoding):
    assert names_found(tmp_path, name, name, encoding) == [name]


def test_a_line_in_another_encoding_than_the_rest_is_named(tmp_path):
    content = "Müller\n".encode() + "João\n".encode("cp1252")
    with pytest.raises(QueryError, match=r"^.*line 2: this line is not UTF-8.*$"):
        names_found(tmp_path, content.decode("latin-1"), "", "latin-1")


@pytest.mark.parametrize("line", ["UN = =WHO", "UN==WHO", "UN,=WHO", "UN\t=WHO OR x"])
def test_a_named_query_may_ask_for_letter_case(tmp_path, line):
    assert names_found(tmp_path, line, "the WHO") == ["UN"]
    assert names_found(tmp_path, line, "who") == []


def test_an_empty_watchlist_is_refused(tmp_path):
    with pytest.raises(QueryError, match="has no query"):
        names_found(tmp_path, "# nothing yet\n,,\n", "")


def test_a_third_column_without_headings_is_refused(tmp_path):
    with pytest.raises(QueryError, match=r"line 1: .* Name and Query"):
        names_found(tmp_path, "Mayor,muller,added by Ann\n", "")


@pytest.mark.parametrize(
    "content", ["flood, storm", "Wet = flood,storm", "Name,Query\nWet,flood, storm"]
)
def test_a_list_of_alternatives_is_told_to_use_or(tmp_path, content):
    with pytest.raises(QueryError, match="write OR"):
        names_found(tmp_path, content, "")
