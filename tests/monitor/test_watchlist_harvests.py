import pytest
from loopback import newsclip, read_records, scrapy
from monitoring_rig import Outlet, prose


def test_matches_are_filled(monitor, outlet):
    wanted = outlet.publish("a", "Frau MÜLLER opened the gate.")
    other = outlet.publish("b")
    assert {one["url"]: one["matches"] for one in monitor.harvest(outlet.feed)} == {
        wanted: [{"name": "Mayor", "snippet": "Frau MÜLLER opened the gate."}],
        other: [],
    }


@pytest.mark.parametrize("only", [["--matches-only"], ["--match", "muller"]])
def test_a_story_that_was_passed_over_is_written_once_it_matches(monitor, outlet, only):
    url = outlet.publish("a", "Frau Meier opened the gate.")
    assert monitor.harvest(outlet.feed, *only) == []
    assert "no_match" in monitor.result.stdout
    outlet.publish("a", "Frau Müller opened the gate.")
    [record] = monitor.harvest(outlet.feed, *only, "--recheck")
    assert (record["url"], record["revision"]) == (url, 1)


@pytest.mark.parametrize("only", [["--matches-only"], ["--match", "muller"]])
def test_a_correction_that_removes_the_name_is_written(monitor, outlet, only):
    outlet.publish("a", "Frau Müller opened the gate.")
    monitor.harvest(outlet.feed, *only)
    outlet.publish("a", "Frau Meier opened the gate.")
    [record] = monitor.harvest(outlet.feed, *only, "--recheck")
    assert (record["revision"], record["matches"]) == (2, [])


def test_mistakes_are_refused_before_anything_is_fetched(monitor, outlet, receiver):
    monitor.harvest(outlet.feed, "--notify", "jsn://hunter2@host", statuses=[2])
    assert "URL number 1" in monitor.result.stderr
    assert "hunter2" not in monitor.result.stderr
    monitor.harvest(
        outlet.feed, f"--notify={receiver.url}", "--notify=hunter2", statuses=[2]
    )
    assert "hunter2" not in monitor.result.stderr
    monitor.watchlist.write_text("ferry\nGate = (flood OR\n")
    monitor.harvest(outlet.feed, statuses=[2])
    assert "watchlist.txt, line 2: " in monitor.result.stderr
    result = newsclip("harvest", outlet.feed, "-o", monitor.output, "--matches-only")
    assert result.returncode == 2 and "needs --watchlist" in result.stderr
    assert outlet.website.hits == []


def test_reprints_in_one_run_all_name_the_first_stored(monitor, serve):
    outlets = [Outlet(serve()) for _ in range(6)]
    for number, outlet in enumerate(outlets):
        outlet.publish("wire", prose(number, 1)[0], title=f"Desk {number} reports")
    first, *others = monitor.harvest(*(one.feed for one in outlets))
    assert first["reprint_of"] is None
    assert [one["reprint_of"] for one in others] == [first["id"]] * 5


DROPPER = """
from scrapy.exceptions import DropItem

class Dropper:
    def process_item(self, item):
        if "Rumour" in item["title"]:
            raise DropItem("a rumour")
        return item
"""


def test_a_story_that_a_pipeline_drops_is_no_source(monitor, serve, monkeypatch):
    first, second = Outlet(serve()), Outlet(serve())
    first.publish("wire", title="Rumour at the harbour")
    second.publish("wire", title="News from the harbour")
    monitor.output.with_name("dropper.py").write_text(DROPPER)
    monkeypatch.syspath_prepend(monitor.output.parent)
    pipelines = '-sITEM_PIPELINES={"dropper.Dropper": 300}'
    assert monitor.harvest(first.feed, pipelines) == []
    [record] = monitor.harvest(second.feed, pipelines)
    assert record["reprint_of"] is None


HOST = """
import scrapy

class Slimmer:
    def process_item(self, item):
        for name in ("title", "html", "content_hash"):
            item.get("article", {}).pop(name, None)
        return item

class Host(scrapy.Spider):
    name = "host"
    custom_settings = {
        "ADDONS": {"newsclip.addon.Addon": 500},
        "ITEM_PIPELINES": {Slimmer: 300},
    }

    async def start(self):
        yield scrapy.Request(self.url)

    def parse(self, response):
        yield {"mine": response.url}
        yield {"no_story": True}
"""


def test_the_pipelines_work_in_someone_elses_project(monitor, serve, receiver, store):
    folder = monitor.output.parent
    (folder / "host.py").write_text(HOST)
    urls = [Outlet(serve()).publish("wire", "Frau Müller spoke.") for _ in range(2)]
    settings = [
        "-sNEWSCLIP_WATCHLIST=watchlist.txt",
        "-sNEWSCLIP_REPRINT_DAYS=7",
        "-sNEWSCLIP_WORKERS=0",
        f"-sNEWSCLIP_REDIS_URL={store[1]}" if store else "-sNEWSCLIP_STATE=host.sqlite",
        f"-sNEWSCLIP_NOTIFY={receiver.url}",
    ]
    for url in [*urls, urls[0]]:
        result = scrapy(
            "runspider",
            "host.py",
            f"-aurl={url}",
            "-oitems.jsonl",
            *settings,
            cwd=folder,
        )
        assert "s3cret" not in result.stderr and "Traceback" not in result.stderr
    items = read_records(folder / "items.jsonl")
    source, reprint, again = (one["article"] for one in items if "mine" in one)
    assert len(items) == 6 and source["matches"][0]["name"] == "Mayor"
    assert (reprint["reprint_of"], again["reprint_of"]) == (source["id"], None)
    first, second = receiver.take()
    assert urls[0] in first and urls[1] in second
