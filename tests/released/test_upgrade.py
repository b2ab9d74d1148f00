"""A harvest that an earlier release began is continued, with nothing lost or repeated.

Each folder here holds what that commit wrote: three stories, one that failed, and one
that its limit left over.
"""

import json
import shutil
from pathlib import Path

import pytest
import tide
from loopback import UNTHROTTLED, Reply, newsclip, read_records
from newsroom import paragraphs, story

RELEASE = Path(__file__).with_name("8bb516c")


@pytest.fixture
def folder(tmp_path):
    return Path(shutil.copytree(RELEASE, tmp_path / "harvest"))


def load_into(client, dump):
    for key, (kind, value) in json.loads(dump.read_text()).items():
        match kind:
            case "string":
                client.set(key, value)
            case "hash":
                client.hset(key, mapping=value)
            case "set":
                client.sadd(key, *value)
            case "zset":
                client.zadd(key, value)


@pytest.mark.parametrize("store", ["sqlite", "redis"])
def test_a_harvest_is_continued(serve, folder, store, request):
    proxy, output = serve(tide.pages()), folder / f"{store}.jsonl"
    state = ["--state", folder / "sqlite.jsonl.state.sqlite"]
    if store == "redis":
        load_into(request.getfixturevalue("client"), folder / "redis.json")
        state = ["--redis", request.getfixturevalue("redis").url]
    status = json.loads(newsclip("status", "--json", *state).stdout)
    released = json.loads((folder / "status.json").read_text())
    assert released["outlets"][0].items() <= status["outlets"][0].items()

    def harvest(*arguments):
        """It writes to a new file, so that the state alone must know the old ones."""
        new = folder / "new.jsonl"
        before = len(read_records(new)) if new.exists() else 0
        arguments = "--sites", "sites.toml", "-o", new, *state, *arguments, *UNTHROTTLED
        run = newsclip("harvest", *arguments, cwd=folder, env=tide.through(proxy))
        assert (run.returncode, run.stderr) == (0, "")
        return read_records(new)[before:]

    old = {record["url"]: record["id"] for record in read_records(output)}
    output.unlink()
    added = [record["url"] for record in harvest()]
    assert sorted([*old, *added]) == sorted(
        url for url in tide.pages() if "/news/" in url and "?" not in url
    )
    assert harvest("--recheck") == []

    url = f"{tide.ORIGIN}/news/harbour-report-a"
    proxy.pages[url] = Reply(story("a", text=paragraphs("a", 6)))
    [record] = harvest("--recheck")
    assert (record["id"], record["revision"]) == (old[url], 2)
