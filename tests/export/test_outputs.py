import fcntl
import gzip
import sqlite3
from contextlib import closing

import pytest
from loopback import newsclip
from newsroom import story

from newsclip import extract
from newsclip.cli.command import CommandError
from newsclip.cli.outputs import guard_output, replacing
from newsclip.records.output import to_compact_line, to_line

RECORD = extract(story("a"), "https://tide.example/a").to_dict()
LINE = to_line(RECORD)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"out": b"", "out.state.sqlite": b""}, "holds a harvest"),
        ({"out": LINE}, "harvested stories"),  # its state is elsewhere, or in Redis
        ({"out": gzip.compress(LINE)}, "harvested stories"),
        ({"out": to_line({"sku": 1, "article": RECORD})}, "harvested stories"),
        ({"out": to_compact_line(RECORD) + LINE}, "harvested stories"),  # appended
        ({"out": to_compact_line(RECORD), "out.progress": b""}, "extract -o"),
        ({"out": gzip.compress(b"WARC/1.1\r\n")}, "web archive"),
    ],
)
def test_a_harvests_files_are_kept_under_any_name(tmp_path, files, cause):
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    (tmp_path / "link").symlink_to("out")
    for name in ("out", "link"):
        with pytest.raises(CommandError, match=cause):
            guard_output(tmp_path / name)


def test_a_state_is_kept(tmp_path):
    with closing(sqlite3.connect(tmp_path / "mine")) as state:
        state.execute("CREATE TABLE urls (url)")
    for name in ("mine", "news.jsonl.state.sqlite-wal"):
        with pytest.raises(CommandError, match="state"):
            guard_output(tmp_path / name)


def test_a_harvest_that_begins_meanwhile_keeps_its_file(tmp_path):
    path = tmp_path / "out.jsonl"
    with path.open("ab") as harvest, pytest.raises(CommandError, match="being written"):  # noqa: SIM117
        with replacing(path) as file:
            file.write(b"export")
            fcntl.flock(harvest, fcntl.LOCK_EX)
    assert [one.read_bytes() for one in tmp_path.iterdir()] == [b""]


@pytest.mark.parametrize("output", ["out.jsonl", "out.jsonl.gz"])
def test_an_export_replaces_an_export_and_no_harvest(tmp_path, output):
    for name in ("a.jsonl", "b.jsonl"):
        (tmp_path / name).write_bytes(LINE)
        assert newsclip("export", name, "-o", output, cwd=tmp_path).returncode == 0
    harvested = LINE + to_line(RECORD | {"fetched_at": "2025-03-01T10:00:00+00:00"})
    (tmp_path / "b.jsonl").write_bytes(harvested)
    run = newsclip("export", output, "-o", "b.jsonl", cwd=tmp_path)
    assert (run.returncode, (tmp_path / "b.jsonl").read_bytes()) == (2, harvested)


def test_an_export_replaces_that_of_an_older_release(tmp_path):
    (tmp_path / "news.jsonl").write_bytes(LINE + to_line(RECORD | {"id": "b"}))
    (tmp_path / "out.jsonl").write_bytes(LINE)
    run = newsclip("export", "news.jsonl", "-o", "out.jsonl", cwd=tmp_path)
    assert (run.returncode, (tmp_path / "out.jsonl").read_text().count("\n")) == (0, 2)
