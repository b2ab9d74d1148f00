"""Follows docs/guides/corpus.md, with loopback in place of its example hosts."""

import gzip
import os
import random
import re
import subprocess
import sys
from datetime import datetime, timezone
from pathlib import Path

import pytest
from archives import HTML, response
from common_crawl import BUSY, LIST, CommonCrawl, cut_at
from loopback import ROOT, Reply, read_records
from newsroom import hub, sitemap, story
from pyarrow import parquet

WHO = [
    "Der Stadtrat",
    "Die Hafenmeisterin",
    "Ein Fischer",
    "Das Bauamt",
    "Die Kämmerei",
]
WHAT = ["den Deich", "die Fähre", "das Rathaus", "die Brücke", "den Fahrplan"]
LICENSE = "https://creativecommons.org/licenses/by/4.0/"


def german(name, published="2025-03-10T09:00:00+01:00", text_of=None, head=""):
    pick = random.Random(text_of or name)

    def sentence():
        return (
            f"{pick.choice(WHO)} will {pick.randrange(10**4)} Euro für {pick.choice(WHAT)} "
            f"ausgeben, weil {pick.randrange(10**4)} Bürger es seit {pick.randrange(2, 99)} Wochen fordern."
        )

    text = [" ".join(sentence() for _ in range(3)) for _ in range(5)]
    title = f"Streit um {name} spaltet die Stadt"
    page = story(name, text=text, title=title, published=published, head=head)
    return page.replace('lang="en"', 'lang="de"')


def outlet(serve, months):
    """Serve an outlet that has a sitemap for each month."""
    site = serve({"/": hub([])})
    for month, pages in months.items():
        paths = {f"/politik/streit-um-{name}": page for name, page in pages.items()}
        listing = sitemap(dict.fromkeys(map(site.url, paths)))
        site.pages |= paths | {f"/sitemap-{month}.xml": listing}
    index = dict.fromkeys(site.url(f"/sitemap-{month}.xml") for month in months)
    site.pages["/index.xml"] = sitemap(index, index=True)
    site.pages["/robots.txt"] = f"Sitemap: {site.url('/index.xml')}\n"
    return site


def write_archives(folder):
    mole = response("/streit-um-mole", german("Mole"))
    reserved = HTML + "TDM-Reservation: 1\r\n"
    archives = {
        "a": [mole, response("/", hub(f"/streit-um-{n}" for n in range(20)))],
        "b": [
            mole,
            response("https://echo.example/mole", german("Pier", text_of="Mole")),
            response("/streit-um-turm", german("Turm"), headers=reserved),
            response("/streit-um-tor", german("Tor", "2025-04-20")),
        ],
    }
    folder.mkdir()
    for name, records in archives.items():
        (folder / f"{name}.warc.gz").write_bytes(b"".join(map(gzip.compress, records)))


def follow(guide, folder, kinds):
    """Run the guide's blocks of these kinds in turn, and return what each printed."""
    environment = os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "HF_HOME": str(folder / "huggingface"),
        "HF_HUB_OFFLINE": "1",
    }
    printed, tables = [], ["outlets.csv", "stories.csv"]
    for kind, block in re.findall(rf"```({kinds})\n(.*?)```", guide, re.DOTALL):
        if kind == "csv":
            (folder / tables.pop(0)).write_text(block)
            continue
        line = ["sh", "-ec", block] if kind == "sh" else ["python", "-c", block]
        run = subprocess.run(
            line, cwd=folder, env=environment, capture_output=True, encoding="utf-8"
        )
        assert run.returncode == 0, run.stdout + run.stderr
        printed.append(run.stdout + run.stderr)
    return printed


@pytest.fixture
def guide(serve, tmp_path):
    """The guide's text, with its outlets and Common Crawl served, and its first outlet."""
    march = {
        "deich": german("Deich", head=f'<link rel="license" href="{LICENSE}">'),
        "zoll": german("Zoll"),
        "kran": Reply(german("Kran"), headers={"X-Robots-Tag": "noai"}),
        "english": story("english", published="2025-03-10"),
    }
    kurier = outlet(
        serve,
        {
            "2025-01": {"eis": german("Eis", "2025-01-10")},
            "2025-03": march,
            "2025-05": {"mai": german("Mai", "2025-05-10")},
        },
    )
    bote = outlet(
        serve,
        {"2025-03": {"alm": german("Alm"), "maut": german("Maut", text_of="Zoll")}},
    )
    kurier.pages["/politik/streit-um-werft"] = german("Werft")
    crawled = [
        [response(kurier.url("/politik/streit-um-deich"), march["deich"])],
        [
            response(bote.url("/politik/streit-um-lift"), german("Lift")),
            response("https://other.example/streit-um-damm", german("Damm")),
        ],
    ]
    crawl = CommonCrawl(serve(), crawled)
    crawl.faults = {LIST: [BUSY], 0: [BUSY], 1: [cut_at(300)]}
    write_archives(tmp_path / "archives")
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    text = (
        (ROOT / "docs/guides/corpus.md")
        .read_text(encoding="utf-8")
        .replace("https://hafenkurier.example", kurier.url(""))
        .replace("https://alpenbote.example", bote.url(""))
        .replace("https://data.commoncrawl.org", crawl.site.url(""))
    )
    return text, kurier


def texts(path):
    return {one["id"]: one["text"] for one in read_records(path) if one["is_article"]}


def test_the_guide_leads_to_one_month_in_one_language_with_no_story_twice(
    guide, tmp_path
):
    text, kurier = guide
    on_one_machine = text.partition("## Past one machine")[0]
    harvest, crawl, _, extract, export, _ = follow(on_one_machine, tmp_path, "csv|sh")

    assert "1 other_site" in crawl
    assert [path for path in kurier.paths if "2025" in path] == ["/sitemap-2025-03.xml"]
    assert "opted_out" in harvest
    assert "1 opted_out" in extract
    assert "2 reprint" in export
    rows = parquet.read_table(tmp_path / "march.parquet").to_pylist()
    stories = {row["title"].split()[2]: row for row in rows}
    assert (len(rows), stories.keys() - {"Zoll", "Maut"}) == (
        6,
        {"Deich", "Alm", "Mole", "Lift", "Werft"},
    )
    deich = stories["Deich"]
    assert (deich["outlet"], deich["license"]) == ("Hafenkurier", LICENSE)
    assert deich["labels"] == [{"key": "country", "value": "DE"}]
    assert deich["published_utc"] == datetime(2025, 3, 10, 8, tzinfo=timezone.utc)

    assert stories["Lift"]["outlet"] == stories["Alm"]["outlet"] == "Alpenbote"
    assert stories["Lift"]["labels"] == stories["Alm"]["labels"]
    assert {one["value"] for one in stories["Werft"]["labels"]} == {"DE", "Hafen"}
    assert texts(tmp_path / "again.jsonl") == texts(tmp_path / "harvested.jsonl")


@pytest.mark.recipes
def test_the_guides_recipes_shard_and_load_the_month(guide, tmp_path):
    guide, _ = guide
    follow(guide, tmp_path, "csv|sh")
    sharded = parquet.read_table(tmp_path / "sharded.parquet")
    assert sorted(sharded["id"].to_pylist()) == sorted(
        texts(tmp_path / "archived.jsonl")
    )
    pandas, duckdb, datasets = follow(guide, tmp_path, "python")
    assert "Alpenbote" in pandas
    assert re.search(r"\bAT\b", duckdb)
    assert datasets.splitlines()[0] == "6"
