import csv
import gzip
import json
import resource
import signal
import subprocess
import sys
import time
from datetime import datetime, timezone

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from loopback import command, newsclip
from newsroom import story
from pyarrow import parquet

from newsclip import extract
from newsclip.records.export.spreadsheet import to_cell
from newsclip.records.filters import Filters
from newsclip.records.selection import Choice, Selection

RECORD = extract(story("a"), "https://tide.example/a").to_dict()


def line(name, **fields):
    return json.dumps(RECORD | {"id": name, **fields}) + "\n"


@pytest.fixture
def export(tmp_path):
    """Export lines from `a.jsonl`; give the output's path and the finished run."""

    def run(lines, output, *options, **more):
        (tmp_path / "a.jsonl").write_text("".join(lines))
        done = newsclip(
            "export", "a.jsonl", "-o", output, *options, cwd=tmp_path, **more
        )
        return tmp_path / output, done

    return run


def ids(text):
    return [json.loads(one)["id"] for one in text.splitlines()]


@settings(derandomize=True, deadline=None, max_examples=30)
@given(
    st.lists(
        st.lists(st.tuples(st.sampled_from("abc"), st.integers(1, 3))),
        min_size=1,
        max_size=3,
    ),
    st.booleans(),
)
def test_revisions_are_chosen_from_files_in_any_order(
    tmp_path_factory, files, keep_all
):
    folder = tmp_path_factory.mktemp("files")
    for number, lines in enumerate(files):
        (folder / str(number)).write_text(
            "".join(line(name, revision=n) for name, n in lines)
        )
    paths = [(path.name, path) for path in folder.iterdir()]
    choice = Choice(filters=Filters(), all_revisions=keep_all)
    selection = Selection(paths, choice, pytest.fail)
    written = sorted({pair for lines in files for pair in lines})
    expected = written if keep_all else list(dict(written).items())
    assert sorted((one["id"], one["revision"]) for one in selection) == expected
    assert selection.left_out["superseded"] == sum(map(len, files)) - len(expected)
    if not keep_all:
        histories = list(selection.histories())
        assert sorted((one["id"], one["revision"]) for one, _ in histories) == expected
        assert sum(len(one.revisions) for one in histories) == sum(map(len, files))


LATER = {"fetched_at": "2025-03-02T00:00:00+00:00", "content_hash": "b", "text": "B"}


@pytest.mark.parametrize(
    ("first", "later", "wins"),
    [
        ({}, {"is_article": False}, "first"),
        ({}, {"paywalled": True}, "first"),
        ({}, {"complete": False}, "first"),
        (
            {"labels": {"country": "IE"}},
            {"content_hash": RECORD["content_hash"]},
            "first",
        ),
        ({"labels": {"country": "IE"}}, {}, "later"),
        ({"revision": 2}, {}, "later"),  # from a harvest whose state was lost
    ],
)
def test_the_best_record_of_a_story_is_chosen_in_either_order(
    export, tmp_path, first, later, wins
):
    lines = [
        line("a", **first, section="first", fetched_at="2025-03-01T00:00:00+00:00"),
        line("a", **LATER | later, section="later"),
    ]
    for ordered in (lines, lines[::-1]):
        assert json.loads(export(ordered, "-")[1].stdout)["section"] == wins
    if wins == "first" and "labels" not in first:
        (tmp_path / "a.jsonl").write_text("".join(lines) + line("b", pages=3))
        changes = newsclip("changes", tmp_path / "a.jsonl")
        assert changes.stdout == "" and "wrong type in pages" in changes.stderr


@pytest.mark.parametrize(
    ("stories", "kept"),
    [
        ({"a": {}, "b": {"reprint_of": "a"}}, "a"),
        ({"b": {"reprint_of": "elsewhere"}, "c": {"reprint_of": "elsewhere"}}, "b"),
        ({"a": {"language": "de"}, "b": {"reprint_of": "a"}}, "b"),
        ({"a": {"paywalled": True, "text": "A stub"}, "b": {"reprint_of": "a"}}, "b"),
        ({"a": {}, "b": {"reprint_of": "a", "language": "de"}, "c": {"reprint_of": "b"}}, "a"),
        ({"a": {"reprint_of": "b"}, "b": {"reprint_of": "c"}, "c": {"reprint_of": "b"}, "d": {}}, "ad"),
    ],
)  # fmt: skip
def test_unique_keeps_the_fullest_of_a_group_that_passes(tmp_path, stories, kept):
    (path := tmp_path / "a").write_text(
        "".join(line(k, **v) for k, v in stories.items())
    )
    choice = Choice(filters=Filters(languages=("en",)), unique=True)
    assert [one["id"] for one in Selection([("a", path)], choice, pytest.fail)] == [
        *kept
    ]


@pytest.mark.parametrize("options", [[], ["--all-revisions"]])
def test_a_wall_that_was_taken_back_is_left_out(export, options):
    taken_back = {"revision": 2, "revision_reason": "not_a_story", "is_article": False}
    lines = [line("wall"), line("wall", **taken_back), line("back", **taken_back)]
    lines += [line("back", revision=3, revision_reason="minor")]
    _, run = export(lines, "-", *options)
    assert (ids(run.stdout), "not_a_story" in run.stderr) == (["back"], True)


def test_own_fields_are_kept_in_every_format(export):
    own = {"sku": -1, "title": "Mine", "shop": {"url": "u", "staff": [1]}, "mixed": 1}
    lines = [
        json.dumps(own | {"article": RECORD}) + "\n",
        line("b", sku=0.5, mixed="x"),
    ]
    expected = {"sku": -1, "item_title": "Mine", "title": RECORD["title"]}
    first = json.loads(export(lines, "-")[1].stdout.splitlines()[0])
    assert first.items() >= (expected | {"shop": own["shop"]}).items()
    first, second = parquet.read_table(export(lines, "b.parquet")[0]).to_pylist()
    assert first.items() >= expected.items() and second["sku"] == 0.5
    assert (json.loads(first["shop"]), second["mixed"]) == (own["shop"], '"x"')
    with export(lines, "b.csv")[0].open(encoding="utf-8-sig", newline="") as file:
        first, second = csv.DictReader(file)
    assert (first["sku"], first["item_title"], second["mixed"]) == ("-1", "Mine", "x")
    assert json.loads(first["shop"]) == own["shop"]


def test_filters_judge_the_latest_revision_and_all_is_counted(export):
    lines = [
        line("moved", published="2025-03-02"),
        line("moved", published="2025-04-02", revision=2),
        line("torn")[:50] + "\n",
        line("copy", reprint_of="kept"),
        line("home", is_article=False),
        line("odd", authors="Ann Lee"),
        line("kept", fetched_at="2025-03-09T00:00:00+00:00", title="Later"),
        line("kept", fetched_at="2025-03-08T00:00:00+00:00"),
    ]
    path, run = export(
        lines, "b.jsonl.gz", "--until", "2025-03", "--unique", "--articles-only"
    )
    [record] = map(json.loads, gzip.decompress(path.read_bytes()).splitlines())
    assert (record["title"], run.returncode) == ("Later", 0)
    assert run.stderr.splitlines() == [
        "newsclip: a.jsonl, line 3: torn or not JSON",
        "newsclip: a.jsonl, line 6: with a wrong type in authors",
        "newsclip: b.jsonl.gz: 1 record; "
        "left out: 2 superseded, 1 not_an_article, 1 reprint, 1 too_new; "
        "lines passed over: 1 torn or not JSON, 1 with a wrong type in authors",
    ]


def test_a_pipe_can_be_exported_to_a_pipe():
    run = newsclip("export", "-", "-o", "-", input=line("a") + line("b") + line("a"))
    assert ids(run.stdout) == ["b", "a"]


def test_parquet_has_one_schema_whatever_it_holds(export):
    full = line(
        "full",
        title="Half a pair: \ud83d",
        fetched_at="2025-03-01T10:00:00+01:00",
        images=[{"url": "https://tide.example/a.jpg", "caption": None, "alt": "Wall"}],
    )
    bare = '{"id": "bare", "text": ""}\n'
    path, _ = export([bare, full], "full.parquet")
    empty, _ = export([], "empty.parquet")
    assert parquet.read_schema(path) == parquet.read_schema(empty)
    first, second = parquet.read_table(path).to_pylist()
    assert (first["authors"], first["title"]) == ([], None)
    assert second["fetched_at"] == datetime(2025, 3, 1, 9, tzinfo=timezone.utc)
    assert (second["title"], second["images"][0]["alt"]) == (
        "Half a pair: \ufffd",
        "Wall",
    )


def test_csv_is_for_spreadsheets(export):
    fields = {
        "title": "=1+1",
        "authors": ["Zoë Ng", "李明"],
        "labels": {"country": "AT", "owner": "Müller"},
        "text": '- "a",\n\n' + "😀" * 20_000,
    }
    path, run = export([line("a", **fields)], "out.CSV")
    assert path.read_bytes().count(b"\xef\xbb\xbf") == 1
    with path.open(encoding="utf-8-sig", newline="") as file:
        [row] = csv.DictReader(file)
    assert (row["title"], row["authors"], row["summary"]) == (
        "'=1+1",
        "Zoë Ng; 李明",
        "",
    )
    assert row["labels"] == "country=AT; owner=Müller"
    assert row["text"] == '\'- "a",\n\n' + "😀" * 16_379
    assert (row["complete"], row["stop_reason"]) == ("False", "cell_limit")
    assert "cells cut to Excel's limit of 32,767 characters: 1" in run.stderr


@settings(derandomize=True)
@given(st.text("=+-@ \t\r\n\0a"))
def test_no_cell_is_a_formula(text):
    for value in (text, [text], {text: text}, [{"name": text}]):
        assert not to_cell(value).lstrip().startswith(("=", "+", "-", "@"))


@pytest.mark.parametrize(
    ("lines", "arguments", "status", "cause"),
    [
        ([line("a")], ["b.xlsx"], 2, "must end in one of .parquet"),
        ([line("a")], ["a.jsonl"], 2, "is an input"),
        ([line("a")], ["b.csv", "--match", "(open"], 2, "--match"),
        ([line("a")], ["b.csv", "absent.jsonl"], 1, "absent.jsonl: no such file"),
        (["id,title\n"], ["b.csv"], 1, "no line is a newsclip record"),
    ],
    ids=range(5),
)
def test_a_mistake_is_named_and_writes_nothing(export, lines, arguments, status, cause):
    path, run = export(lines, *arguments)
    assert (run.returncode, cause in run.stderr) == (status, True)
    assert [one.read_text() for one in path.parent.iterdir()] == lines


@pytest.mark.parametrize("output", ["b.parquet", "b.csv", "b.jsonl.gz"])
def test_a_full_disk_leaves_the_earlier_export(export, tmp_path, output):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))

    (tmp_path / output).write_text("earlier")
    path, run = export([line("a")], output, preexec_fn=limit_files)
    assert (run.returncode, run.stderr) == (
        1,
        f"newsclip: {output}: file too large; nothing was written\n",
    )
    assert (path.read_text(), len(list(tmp_path.iterdir()))) == ("earlier", 2)


def test_a_stopped_export_leaves_nothing(tmp_path):
    (tmp_path / "a.jsonl").write_text("".join(line(str(n)) for n in range(5000)))
    with subprocess.Popen(
        command("export", "a.jsonl", "-o", "b.csv"), cwd=tmp_path
    ) as run:
        while run.poll() is None and len(list(tmp_path.iterdir())) == 1:
            time.sleep(0.005)
        run.send_signal(signal.SIGTERM)
    assert (run.returncode, [one.name for one in tmp_path.iterdir()]) == (
        130,
        ["a.jsonl"],
    )


def test_without_pyarrow_the_extra_is_named():
    script = "import sys; sys.modules['pyarrow'] = None; from newsclip.cli import main; main()"
    line = [sys.executable, "-c", script, "export", "-", "-o", "b.parquet"]
    assert (
        "newsclip[parquet]"
        in subprocess.run(line, capture_output=True, text=True).stderr
    )
