import gzip
import json
from dataclasses import fields

import pytest

from newsclip import Article
from newsclip.records.reader import RecordReader

LINES = [
    json.dumps({"id": str(n), "text": "Grüße\u2028"}, ensure_ascii=False)
    for n in range(3)
]


def read(tmp_path, content):
    path, said = tmp_path / "a.jsonl", []
    path.write_bytes(content)
    records = list(RecordReader(said.append).read(path))
    return records, [line.removeprefix(f"{path}, ") for line in said]


@pytest.mark.parametrize(
    "content",
    [
        "\n".join(LINES).encode(),
        "\r\n\r\n".join(LINES).encode("utf-8-sig"),
        "\r\n".join(LINES).encode("utf-16"),
        ("[\n" + ",\n".join(LINES) + "\n]").encode(),
        "\n".join(f'{{"sku": 1, "article": {line}}}' for line in LINES).encode(),
        b"".join(gzip.compress(f"{line}\n".encode()) for line in LINES),
    ],
)
def test_each_way_of_saving_gives_the_same_whole_records(tmp_path, content):
    records, said = read(tmp_path, content)
    assert [(one["id"], one["text"]) for one in records] == [
        (str(n), "Grüße\u2028") for n in range(3)
    ]
    assert set(records[0]) - {"sku"} == {one.name for one in fields(Article)}
    assert (records[0]["authors"], records[0]["revision"], said) == ([], 1, [])


def test_bad_lines_are_named_and_cost_only_themselves(tmp_path):
    newer = '{"schema": 2, "id": "x", "text": ""}'
    lines = [LINES[0][:9], '{"sku": 1}', LINES[1], "7", newer]
    records, said = read(tmp_path, "\n".join(lines).encode())
    assert [one["id"] for one in records] == ["1"]
    assert said == [
        "line 1: torn or not JSON",
        "line 2: not a record",
        "line 4: not a record",
        "line 5: of a newer schema",
    ]


def test_half_a_pair_costs_one_character(tmp_path):
    [record], said = read(tmp_path, '{"id": "a", "text": "ü \\ud83d"}'.encode())
    assert (record["text"], said) == ("ü \ufffd", [])


@pytest.mark.parametrize(
    ("text", "encoding"), [("Grüße", "cp1252"), ("Мюллер", "cp1251")]
)
def test_a_code_page_is_read_and_named_once(tmp_path, text, encoding):
    records, said = read(
        tmp_path, f'{{"id": "a", "text": "{text}"}}\n'.encode(encoding) * 2
    )
    assert [one["text"] for one in records] == [text] * 2
    assert said == [f"line 1: not UTF-8, and read as {encoding}"]


@pytest.mark.parametrize("text", ["Müller", "Мюллер", "水門"])
def test_stray_bytes_cost_only_themselves(tmp_path, text):
    line = b'{"id": "a", "text": "%s \x93no\x94"}' % text.encode()
    [record], said = read(tmp_path, line)
    assert record["text"] == f"{text} \ufffdno\ufffd"
    assert said == ["line 1: a byte that is not UTF-8 is read as U+FFFD"]


def test_an_older_record_gains_its_time_in_utc(tmp_path):
    old = {"id": "a", "text": "", "published": "2025-03-01T00:30:00+01:00"}
    [record], _ = read(tmp_path, json.dumps(old).encode())
    assert record["published_utc"] == "2025-02-28T23:30:00+00:00"


def test_a_cut_gzip_file_keeps_its_whole_lines(tmp_path):
    records, said = read(tmp_path, gzip.compress("\n".join(LINES).encode())[:-12])
    assert (len(records), said) == (2, ["line 3: cut off by damaged gzip"])


def test_a_number_may_be_spelled_as_other_tools_do(tmp_path):
    [record], _ = read(
        tmp_path, b'{"id": "a", "text": "", "revision": 2.0, "confidence": "0.5"}'
    )
    assert repr((record["revision"], record["confidence"])) == "(2, 0.5)"
