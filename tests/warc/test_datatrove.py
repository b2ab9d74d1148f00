import gzip
import json
import subprocess
import sys

import pytest
from archives import response, stories
from loopback import ROOT, newsclip
from newsroom import hub, paged_story, story

pytestmark = pytest.mark.recipes

RECIPE = [sys.executable, ROOT / "examples/datatrove_news.py"]


@pytest.fixture
def folder(tmp_path):
    archives = {
        "a": [*stories(2), response("/", hub(f"/news/story-{n}x" for n in range(20)))],
        "b": [
            *stories(1),
            *(response(*page) for page in paged_story("vote", "/vote").items()),
            response("https://other.example/a", story("other")),
        ],
    }
    (tmp_path / "in").mkdir()
    for name, records in archives.items():
        (tmp_path / f"in/{name}.warc.gz").write_bytes(
            b"".join(map(gzip.compress, records))
        )
    return tmp_path


def test_the_recipe_gives_records_that_export_reads(folder):
    options = ["--tasks", "2", "--site", "tide.example"]
    subprocess.run([*RECIPE, "in", "out", *options], cwd=folder, check=True)
    shards = sorted(folder.glob("out/records/*.jsonl.gz"))
    run = newsclip("export", *shards, "-o", "-")
    pages = sorted(len(json.loads(line)["pages"]) for line in run.stdout.splitlines())
    assert (len(shards), pages) == (2, [1, 1, 3])


def test_an_archive_that_cannot_be_opened_leaves_its_task_undone(folder):
    (folder / "paths").write_text("absent.warc.gz\n")
    run = subprocess.run(
        [*RECIPE, "in", "out", "--paths", "paths"], cwd=folder, capture_output=True
    )
    assert (run.returncode, list(folder.glob("out/logs/completions/*"))) == (1, [])
    assert b"absent.warc.gz" in run.stderr


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_saved_error_page_is_no_article_and_leaves_its_task_undone(folder, pack):
    (folder / "in/a.warc.gz").write_bytes(pack(story("slow-down").encode()))
    run = subprocess.run([*RECIPE, "in", "out"], cwd=folder, capture_output=True)
    assert (run.returncode, list(folder.glob("out/logs/completions/*"))) == (1, [])
    assert list(folder.glob("out/records/*")) == []
    assert b"a.warc.gz is no web archive" in run.stderr
