"""The egg that `scrapyd-deploy` builds is the whole project."""

import os
import shutil
import subprocess
import sys
from zipfile import ZipFile

from loopback import ROOT, UNTHROTTLED, command, read_records
from newsroom import paged_story


def test_the_spider_and_its_workers_run_from_the_egg(serve, tmp_path):
    checkout, server = tmp_path / "checkout", tmp_path / "server"
    for folder in ("newsclip", "settings"):
        shutil.copytree(
            ROOT / folder,
            checkout / folder,
            ignore=shutil.ignore_patterns("__pycache__"),
        )
    sources = {
        path.relative_to(checkout).as_posix()
        for path in checkout.rglob("*")
        if path.is_file()
    }
    for name in ("setup.py", "pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, checkout)
    subprocess.run(
        [sys.executable, "setup.py", "-q", "bdist_egg", "-d", server],
        cwd=checkout,
        check=True,
    )
    [egg] = server.glob("*.egg")
    with ZipFile(egg) as contents:
        assert b"[scrapy]\nsettings = settings" in contents.read(
            "EGG-INFO/entry_points.txt"
        )
        assert sources - set(contents.namelist()) == set()

    site = serve(paged_story("long", "/news/read"))
    arguments = [
        "-a",
        f"urls={site.url('/news/read')}",
        "-s",
        "NEWSCLIP_OUTPUT=out.jsonl",
        *UNTHROTTLED,
    ]
    subprocess.run(
        command("crawl", "news", *arguments, module="scrapy"),
        cwd=server,
        env={
            **os.environ,
            "PYTHONPATH": str(egg),
            "SCRAPY_SETTINGS_MODULE": "settings",
        },
        check=True,
        timeout=180,
    )
    assert [len(record["pages"]) for record in read_records(server / "out.jsonl")] == [
        3
    ]
