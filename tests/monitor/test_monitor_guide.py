"""Follows docs/guides/monitor.md, with loopback in place of its example hosts."""

import re
import shlex
import time

from forking import run_forked
from loopback import ROOT
from monitoring_rig import prose
from newsroom import hub, story

PATH = "/news/flood-gate"
LEAD = "Mayor Müller opened the flood gate, which cost 1,200 euros a metre."


def test_the_guide_leads_to_an_alert_and_a_correction(
    serve, receiver, tmp_path, monkeypatch
):
    def page(title, lead=LEAD):
        return story("gate", title=title, text=[lead, *prose("gate")])

    def herald_page(_):
        # It answers second, so that the Gazette's story is the first to be stored.
        while not (output.exists() and output.stat().st_size):
            time.sleep(0.05)
        return page("Gate opens at last")

    def run(block):
        results = [run_forked(shlex.split(line)[1:]) for line in block]
        assert [one.returncode for one in results] == [0] * len(block), results
        return results[-1].stdout

    monkeypatch.chdir(tmp_path)
    output = tmp_path / "news.jsonl"
    gazette = serve({"/": hub([PATH]), PATH: page("Harbour gets its flood gate")})
    herald = serve({"/": hub([PATH]), PATH: page("Gate opens at last")})
    guide = (
        (ROOT / "docs/guides/monitor.md")
        .read_text(encoding="utf-8")
        .replace("https://gazette.example/", gazette.url())
        .replace("https://herald.example/", herald.url())
        .replace("json://localhost:8000/alerts", receiver.url)
    )
    blocks = re.findall(r"```\w+\n(.*?)```", guide, re.DOTALL)
    outlets, check, watchlist, harvest, alert, recheck, changes = blocks[:7]
    (tmp_path / "outlets.csv").write_text(outlets, encoding="utf-8")
    (tmp_path / "watchlist.txt").write_text(watchlist, encoding="utf-8")

    assert "The Gazette" in run(check.splitlines())
    herald.pages[PATH] = herald_page
    run(harvest.splitlines())
    assert receiver.take() == [alert.replace("\n\n", "\n").strip()]

    corrected = LEAD.replace("1,200", "1,300")
    gazette.pages[PATH] = page("Harbour gets its flood gate", corrected)
    assert run(recheck.splitlines()).split()[1:] == changes.split()[1:]
    [message] = receiver.take()
    assert "Corrected: Harbour gets its flood gate" in message


def test_the_demo_shows_a_match_and_a_reprint():
    shown = run_forked(["demo"]).stdout
    assert "Matches “Ferry”: " in shown and "Matches “Tea”: " in shown
    assert shown.count("Reprint of “") == 1
