"""A harvest that an earlier release began is continued, with nothing lost or repeated.

Each folder here holds what that commit wrote: three stories, one that failed, and one
that its limit left over. That of 25980eb also has what its rules made of `hidden_pages`.
"""

import json
import shutil
from pathlib import Path
from time import time

import pytest
import tide
from forking import run_forked
from loopback import UNTHROTTLED, Reply, read_records
from newsroom import paragraphs, story

from newsclip.text.dates import timestamp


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
@pytest.mark.parametrize("release", ["8bb516c", "25980eb"])
def test_a_harvest_is_continued(serve, tmp_path, monkeypatch, request, release, store):
    folder = Path(shutil.copytree(Path(__file__).with_name(release), tmp_path / "news"))
    hidden = tide.hidden_pages() if release == "25980eb" else {}
    proxy, output = serve(hidden | tide.pages()), folder / f"{store}.jsonl"
    state = ["--state", folder / "sqlite.jsonl.state.sqlite"]
    if store == "redis":
        load_into(request.getfixturevalue("client"), folder / "redis.json")
        state = ["--redis", request.getfixturevalue("redis").url]
    released = json.loads((folder / "status.json").read_text())
    status = json.loads(run_forked(["status", "--json", *state]).stdout)
    for key in ("outlet", "found", "new", "failures", "deferred", "flags"):
        assert status["outlets"][0][key] == released["outlets"][0][key]
    unfetched = run_forked(["status", "--urls", *state]).stdout.splitlines()
    fates = {one["url"][-1]: one["fate"] for one in map(json.loads, unfetched)}
    assert (fates["b"], fates["d"]) == ("failed", "waiting")
    # Only now, or the server that forks the commands would keep the proxy.
    for name, value in tide.through(proxy).items():
        monkeypatch.setenv(name, value)

    def harvest(*arguments):
        """It writes to a new file, so that the state alone must know the old ones."""
        new = folder / "new.jsonl"
        before = len(read_records(new)) if new.exists() else 0
        line = "harvest", "--sites", folder / "sites.toml", "-o", new, *UNTHROTTLED
        next_morning = timestamp(released["ended"]) + 12 * 3600 - time()
        run = run_forked(
            [*line, "-sNEWSCLIP_WORKERS=0", *state, *arguments], next_morning
        )
        assert (run.returncode, run.stderr) == (0, "")
        return read_records(new)[before:]

    old = {record["url"]: record["id"] for record in read_records(output)}
    output.unlink()
    added = harvest()
    assert sorted([*old, *(record["url"] for record in added)]) == sorted(
        url for url in proxy.pages if "rss" not in url and "?page" not in url
    )
    assert len({*old.values(), *(record["id"] for record in added)}) == len(old) + len(
        added
    )
    assert harvest("--recheck") == []

    url = f"{tide.ORIGIN}/news/harbour-report-a"
    proxy.pages[url] = Reply(story("a", text=paragraphs("a", 6)))
    [record] = harvest("--recheck")
    assert (record["id"], record["revision"]) == (old[url], 2)
