import json
import os
import subprocess
import sys

import pytest
from loopback import command, newsclip


def record(name, revision, text, **fields):
    return {
        "id": name,
        "url": f"https://{name}.example/story",
        "title": f"Story {name}",
        "text": text,
        "revision": revision,
        "fetched_at": f"2025-03-0{revision}T09:00:00+00:00",
        "complete": True,
    } | fields


def write(path, *records):
    path.write_text("".join(json.dumps(one) + "\n" for one in records))
    return path


@pytest.fixture
def files(tmp_path):
    """Two dated files, the later one first."""
    gone = {"withdrawn_at": "2025-03-02T12:00:00+00:00"}
    first = write(
        tmp_path / "03-01.jsonl",
        record("a", 1, "Calm day.\n\nMüller paid 1,200 euros."),
        record("b", 1, "A rumour."),
        record("c", 1, "Page one.", complete=False),
    )
    second = write(
        tmp_path / "03-02.jsonl",
        record("b", 2, "A rumour.", **gone),
        record("a", 2, "Calm day.\n\nMeier paid 1,300 euros."),
        record("c", 2, "Page one.\n\nPage two."),
    )
    return second, first


def events(*arguments, **options):
    result = newsclip("changes", "--json", *arguments, **options)
    assert result.returncode == 0, result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_json(files):
    assert events(*files, files[0]) == [
        {
            "event": "corrected",
            "id": "a",
            "url": "https://a.example/story",
            "title": "Story a",
            "at": "2025-03-02T09:00:00+00:00",
            "removed": ["Müller", "1,200"],
            "added": ["Meier", "1,300"],
        },
        {
            "event": "withdrawn",
            "id": "b",
            "url": "https://b.example/story",
            "title": "Story b",
            "at": "2025-03-02T12:00:00+00:00",
            "removed": [],
            "added": [],
        },
    ]


def test_text_shows_only_the_paragraphs_that_changed(files):
    assert newsclip("changes", *files, "--site", "a.example").stdout == (
        "2025-03-02T09:00:00+00:00 corrected: Story a\n"
        "  https://a.example/story\n"
        "    [-Müller-]{+Meier+} paid [-1,200-]{+1,300+} euros.\n\n"
    )


def test_minor_revisions_are_shown_only_on_request(tmp_path):
    path = write(
        tmp_path / "news.jsonl",
        record("a", 1, "Read 5 times.\n\nTwo died."),
        record("a", 2, "Read 9 times.\n\nTwo died.", revision_reason="minor"),
        record("a", 3, "Read 9 times.\n\nSix died.", revision_reason="corrected"),
    )
    minor, correction = events(path, "--all")
    assert (minor["event"], minor["removed"], minor["added"]) == ("minor", ["5"], ["9"])
    assert (correction["event"], correction["added"]) == ("corrected", ["Six"])
    assert events(path) == [correction]


def test_a_query_may_match_the_text_that_was_removed(files):
    piped = "".join(path.read_text() for path in files)
    assert [one["id"] for one in events("-", "--match", "muller", input=piped)] == ["a"]


def test_what_cannot_be_read_or_compared_is_named(tmp_path):
    path = write(
        tmp_path / "late.jsonl", record("a", 2, "x", revision_reason="corrected")
    )
    path.write_text(path.read_text() + '{"id": "torn')
    result = newsclip("changes", path)
    assert "corrected: Story a" in result.stdout
    assert "line 2: torn" in result.stderr and "earlier files" in result.stderr
    missing = newsclip("changes", tmp_path / "missing.jsonl")
    assert missing.returncode == 1 and "missing.jsonl: no such file" in missing.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_gets_our_colours_and_none_of_the_pages_codes(tmp_path):
    path = write(tmp_path / "f", record("a", 1, "Two."), record("a", 2, "Six\x1b[2J."))
    screen, terminal = os.openpty()
    environment = os.environ | {"NO_COLOR": ""}
    subprocess.run(
        command("changes", path), stdout=terminal, env=environment, check=True
    )
    shown = os.read(screen, 10_000).decode()
    os.close(screen)
    os.close(terminal)
    assert "\x1b[31;9mTwo\x1b[0m" in shown and "\x1b[2J" not in shown
