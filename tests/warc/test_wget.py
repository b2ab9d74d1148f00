"""What a real wget leaves of a site: a WARC file and a mirror."""

import json
import shutil
import subprocess

import pytest
from loopback import newsclip
from newsroom import hub, paged_story, paragraphs

pytestmark = pytest.mark.skipif(not shutil.which("wget"), reason="needs wget")

PAGE_TWO = {
    "query": "/query/read?page=2",
    "folders": "/folders/read/2/",
    "index": "/index/read/2/index.html",
}


@pytest.fixture
def site(serve):
    """Three stories of two pages, each with its own style of address."""
    pages = {}
    for name, second in PAGE_TWO.items():
        first = second.replace("?page=2", "").replace("2/", "")
        for path, page in zip(
            (first, second), paged_story(name, first, 2).values(), strict=True
        ):
            pages[path] = page.replace(f"{first}?page=2", second)
    return serve(pages | {"/": hub(pages)})


def wget(site, folder, *options):
    line = [
        "wget",
        "--quiet",
        "--no-proxy",
        "--recursive",
        "--no-host-directories",
        *options,
        site.url(),
    ]
    subprocess.run(line, cwd=folder, check=True, timeout=60)


def extract(*arguments):
    result = newsclip("extract", *arguments)
    records = map(json.loads, result.stdout.splitlines())
    return {
        one["url"].split("/")[3]: one["text"] for one in records if one["is_article"]
    }, result.stderr


WHOLE = {
    name: "\n\n".join(paragraphs(f"{name}/1") + paragraphs(f"{name}/2"))
    for name in PAGE_TWO
}


@pytest.mark.parametrize("options", [[], ["--adjust-extension"]])
def test_the_archive_and_the_mirror_give_whole_stories(site, tmp_path, options):
    wget(site, tmp_path, "--warc-file=site", "--directory-prefix=mirror", *options)
    assert extract(tmp_path / "site.warc.gz")[0] == WHOLE
    assert extract(tmp_path / "mirror", "--url", site.url())[0] == WHOLE


def test_a_changed_letter_in_a_plain_archive_is_damage(site, tmp_path):
    wget(site, tmp_path, "--warc-file=site", "--no-warc-compression")
    archive, paragraph = tmp_path / "site.warc", paragraphs("query/2")[0].encode()
    archive.write_bytes(archive.read_bytes().replace(paragraph, b"?" + paragraph[1:]))
    texts, log = extract(archive)
    assert texts == WHOLE | {"query": "\n\n".join(paragraphs("query/1"))}
    assert "1 damaged" in log
