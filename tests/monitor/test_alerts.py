import json
import re
import socket
import subprocess
import threading
import time

from forking import run_forked
from loopback import UNTHROTTLED, Reply, command
from monitoring_rig import Outlet, Receiver, prose
from newsroom import rss, story

MENTION = "Frau Müller opened the gate."
NOTICE = (
    "This story has been retracted, because its sources could not be confirmed. "
    "We apologise to our readers, and to everyone whom it named."
)
WALL = (
    "<title>Just a moment...</title><h1>Checking your browser</h1>"
    "<p>Please enable JavaScript and cookies to continue.</p>"
)


def test_a_story_from_match_to_withdrawal(monitor, outlet, serve, receiver, store):
    def alerts(*feeds):
        monitor.harvest(*feeds, "--notify", receiver.url, "--recheck", *store)
        return receiver.take()

    url = outlet.publish("a", MENTION, title="Gate opens")
    outlet.publish("b", "Herr Meier shut the door.")
    outlet.publish("c")
    [message] = alerts(outlet.feed)
    assert message == f"newsclip: 1 match\nMatch: Gate opens\n{url}\n• Mayor: {MENTION}"

    copy = (other := Outlet(serve())).publish("a", MENTION, title="Open at last")
    [message] = alerts(outlet.feed, other.feed)
    assert f"New reprints of: Gate opens\n  Reprint: Open at last\n  {copy}" in message
    assert url not in message

    outlet.publish("a", "Frau Meier opened the gate.", title="Gate opens")
    outlet.publish("b", "Herr Meyer shut the door.")
    assert alerts(outlet.feed) == [
        f"newsclip: 1 correction\nCorrected: Gate opens\n{url}\nWas: “Müller”. Now: “Meier”."
    ]

    outlet.replace("a", Reply("Gone", 410))
    assert alerts(outlet.feed) == [
        f"newsclip: 1 withdrawal\nWithdrawn: Gate opens\n{url}"
    ]
    assert alerts(outlet.feed) == []

    shown = run_forked(["changes", monitor.output]).stdout
    assert "Frau [-Müller-]{+Meier+} opened" in shown
    assert shown.count(f"withdrawn: Gate opens\n  {url}") == 1


def test_only_what_a_later_run_confirms_is_told(monitor, outlet, receiver, store):
    def alerts(hours):
        options = "--notify", receiver.url, "--recheck", "--matches-only", *store
        monitor.harvest(outlet.feed, *options, statuses=(0, 3), hours_ahead=hours)
        return re.findall(r"(?m)^([\w ]+): .*\n(http.*)", "\n".join(receiver.take()))

    gone, retracted, _ = [outlet.publish(n, MENTION, title=f"Gate {n}") for n in "abc"]
    outlet.publish("d")
    assert len(alerts(0)) == 3
    outlet.replace("a", Reply("Not found", 404))
    outlet.publish("b", text=[NOTICE], title="Gate b")
    outlet.replace("c", Reply("Busy", 503))
    assert alerts(0) == []
    assert alerts(2) == [("Withdrawn", gone), ("Corrected", retracted)]
    outlet.publish("a", MENTION, title="Gate a")
    assert alerts(2) == [("Back online", gone)]

    lines = run_forked(["changes", "--json", monitor.output]).stdout.splitlines()
    changes = {one["url"]: one for one in map(json.loads, lines)}
    assert len(lines) == 2 and changes[gone]["event"] == "withdrawn"
    assert "retracted" in " ".join(changes[retracted]["added"])


def test_a_wall_on_one_story_is_no_news(monitor, outlet, receiver, store):
    options = "--notify", receiver.url, "--recheck", "--matches-only", *store
    outlet.publish("a", MENTION)
    outlet.publish("b")
    monitor.harvest(outlet.feed, *options)
    assert len(receiver.take()) == 1
    outlet.replace("a", WALL)
    for name in "cd":
        outlet.publish(name)  # it is not written, yet shows that the outlet works
        assert monitor.harvest(outlet.feed, *options, statuses=(0, 3)) == []
        assert receiver.take() == []


def test_an_outlet_that_is_down_withdraws_nothing(monitor, outlet, receiver, store):
    options = outlet.feed, "--notify", receiver.url, "--recheck", *store
    for name in "abc":
        outlet.publish(name, MENTION)
    assert len(monitor.harvest(*options)) == 3
    for name in "abc":
        outlet.replace(name, Reply("Not found", 404))
    for _ in range(2):
        assert monitor.harvest(*options, statuses=(0, 1, 3)) == []
    assert "Withdrawn" not in "".join(receiver.take())
    changes = run_forked(["changes", "--json", monitor.output])
    assert (changes.returncode, changes.stdout) == (0, "")


def test_a_first_run_is_one_digest(monitor, outlet, receiver):
    urls = [outlet.publish(f"{number}-x", MENTION) for number in range(40)]
    monitor.harvest(outlet.feed, "--notify", receiver.url)
    [message] = receiver.take()
    assert [message.count(url) for url in urls] == [1] * 40


def test_one_query_serves_as_a_watchlist(outlet, receiver, tmp_path):
    outlet.publish("a", MENTION)
    options = "--match", "muller", "--notify", receiver.url, *UNTHROTTLED
    run_forked(["harvest", outlet.feed, "-o", tmp_path / "news.jsonl", *options])
    [message] = receiver.take()
    assert message.endswith(f"• muller: {MENTION}")


def test_a_receiver_that_is_down_catches_up_alone(monitor, outlet, receiver, store):
    url = outlet.publish("a", MENTION)
    with Receiver() as down:
        both = outlet.feed, "--notify", down.url, "--notify", receiver.url, *store
        down.status = 503
        assert len(monitor.harvest(*both, "-sLOG_LEVEL=DEBUG")) == 1
        log = monitor.result.stderr + monitor.result.stdout
        assert "Could not notify receiver 1 (JSON)" in log and "s3cret" not in log
        assert not [
            p for p in monitor.output.parent.iterdir() if b"s3cret" in p.read_bytes()
        ]
        assert (len(receiver.take()), down.take()) == (1, [])
        down.status = 200
        monitor.harvest(*both)
        [message] = down.take()
        assert url in message and receiver.take() == []


def test_a_receiver_that_never_answers_loses_nothing(monitor, outlet, receiver):
    url = outlet.publish("a", MENTION)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        never = f"json://127.0.0.1:{silent.getsockname()[1]}/?rto=1"
        assert len(monitor.harvest(outlet.feed, "--notify", never)) == 1
    monitor.harvest(outlet.feed, "--notify", receiver.url)
    [message] = receiver.take()
    assert url in message


def test_an_outlet_breaks_once_and_recovers_once(monitor, outlet, receiver):
    def alerts():
        monitor.harvest(outlet.feed, "--notify", receiver.url, statuses=(0, 1, 3))
        return receiver.take()

    outlet.publish("a")
    feed, outlet.website.pages["/feed.xml"] = (
        outlet.website.pages["/feed.xml"],
        Reply("", 500),
    )
    [message] = alerts()
    assert "Outlet broken: 127.0.0.1" in message and outlet.feed in message
    assert alerts() == []
    monitor.harvest(outlet.publish("one-story-alone"), "--notify", receiver.url)
    assert receiver.take() == []
    outlet.website.pages["/feed.xml"] = feed
    [message] = alerts()
    assert "Outlet recovered: 127.0.0.1" in message


def test_no_key_or_login_is_told(monitor, serve, receiver, tmp_path):
    page = "/news/report-a?p=1&key=hush1"
    site = serve({page: story("a", text=[MENTION, *prose("a")])})
    site.pages["/rss?key=hush1"] = rss({site.url(page).replace("&", "&amp;"): None})
    feed = "/9f8e7d6c5b4a3928/rss?key=hush2"
    down = serve({feed: Reply("", 500)})
    login = down.url(feed).replace("//", "//ann:hush3@")
    (sites := tmp_path / "outlets.csv").write_text(
        f"Name,URL\nThe Gazette,{site.url('/rss?key=hush1')}\nThe Herald,{login}\n"
    )
    monitor.harvest("--sites", sites, "--notify", receiver.url, statuses=(3,))
    [message] = receiver.take()
    assert f"Outlet broken: The Herald\n{down.url('/%E2%80%A6/rss')}\n" in message
    assert "9f8e" not in message
    assert "the server answered 500" in message
    assert site.url("/news/report-a?p=1\n") in message
    assert "hush" not in message
    assert "hush" not in monitor.result.stdout + monitor.result.stderr


def test_a_minor_revision_is_written_and_not_told(monitor, outlet, receiver):
    options = outlet.feed, "--notify", receiver.url, "--recheck"
    outlet.publish("a", "Frau Müller opened the town's gate.")
    monitor.harvest(*options)
    assert len(receiver.take()) == 1
    outlet.publish("a", "Frau Müller opened the town’s gate.")
    [record] = monitor.harvest(*options)
    assert (record["revision_reason"], receiver.take()) == ("minor", [])


def test_alerts_go_out_while_an_outlet_keeps_the_crawl_open(
    monitor, outlet, serve, receiver
):
    outlet.publish("quiet")
    is_over = threading.Event()
    slow = serve({"/": lambda _: str(is_over.wait(120))})
    options = "--notify", receiver.url, "--every", "1s", "-sDOWNLOAD_TIMEOUT=120"
    line = command(*monitor.arguments(outlet.feed, slow.url(), *options))
    with subprocess.Popen(line, stdout=subprocess.DEVNULL) as process:
        try:
            for name in "ab":
                url = outlet.publish(name, MENTION)
                deadline = time.monotonic() + 90
                while not (messages := receiver.take()):
                    assert time.monotonic() < deadline
                    time.sleep(0.1)
                assert url in messages[0] and "1 match" in messages[0]
        finally:
            is_over.set()
            process.terminate()
