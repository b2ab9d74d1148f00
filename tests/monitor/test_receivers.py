"""Delivery through Apprise to loopback receivers that behave as real services do."""

import re
import time

import pytest
from monitoring_rig import Receiver, match

from newsclip.monitoring import receivers
from newsclip.monitoring.digests import digest_messages
from newsclip.monitoring.secrets import without_keys

MENTION = "Frau Müller opened the gate."


def deliver(url, alerts):
    receiver = receivers.Receiver(url, 1)
    return [receiver.send(one) for one in digest_messages(alerts, receiver.room)]


def stories_in(messages):
    return sorted(re.findall(r"http\S+", "\n".join(messages)))


@pytest.mark.parametrize("status", [301, 302, 303])
def test_a_redirect_is_no_delivery(receiver, serve, status):
    receiver.status, receiver.location = status, serve({"/": "Welcome"}).url()
    [delivery] = deliver(receiver.url, {"a": match("a")})
    assert not delivery.is_sent and f"{status}, so give the URL" in delivery.cause


def test_a_hook_may_take_longer_than_apprise_would_wait(receiver):
    receiver.status = lambda _: time.sleep(4.5) or 200
    assert [one.is_sent for one in deliver(receiver.url, {"a": match("a")})] == [True]


@pytest.mark.parametrize("word", ["gate", "ворота", "水門", "🌊🌊"])
def test_a_digest_fits_ntfy(receiver, word):
    receiver.status = lambda one: 400 if len(one["message"].encode()) >= 4096 else 200
    long = [{"name": "Mayor", "snippet": f"{word} " * 100}]
    alerts = {str(n): match(str(n), title=f"{word} " * 10) for n in range(30)}
    alerts["long"] = match("long", title=word * 300, matches=long * 6)
    deliver(f"ntfy://{receiver.host}/desk?mode=private", alerts)
    assert stories_in(receiver.take("desk")) == sorted(
        one.url for one in alerts.values()
    )


def test_a_service_that_shows_two_lines_gets_every_alert(receiver):
    alerts = {name: match(name) for name in "abcde"}
    deliver(f"kodi://{receiver.host}", alerts)
    assert stories_in(receiver.take()) == [one.url for one in alerts.values()]


def test_a_failing_target_catches_up_alone(monitor, outlet):
    def harvest():
        both = f"ntfy://{ntfy.host}/desk/archive?mode=private"
        monitor.harvest(outlet.feed, "--notify", both)
        return [stories_in(ntfy.take(topic)) for topic in ("desk", "archive")]

    with Receiver() as ntfy:
        ntfy.status = lambda posted: 403 if posted["topic"] == "archive" else 200
        first = outlet.publish("a", MENTION)
        assert harvest() == [[first], []]
        assert "receiver 1 (ntfy): it answered 403" in monitor.result.stderr
        second = outlet.publish("b", MENTION)
        assert harvest() == [[second], []]
        ntfy.status = 200
        assert harvest() == [[], [first, second]]


def test_a_message_that_is_too_large_is_sent_in_parts(monitor, outlet, receiver):
    receiver.status = lambda posted: 413 if len(posted["message"]) > 400 else 200
    urls = [outlet.publish(name, MENTION) for name in "abcdef"]
    monitor.harvest(outlet.feed, "--notify", receiver.url)
    assert stories_in(receiver.take()) == urls


def test_an_alert_that_is_refused_holds_up_no_other(monitor, outlet, receiver):
    urls = [outlet.publish(name, MENTION) for name in "abcde"]
    receiver.status = lambda posted: 400 if urls[1] in posted["message"] else 200
    monitor.harvest(outlet.feed, "--notify", receiver.url)
    assert stories_in(receiver.take()) == [urls[0], *urls[2:]]
    receiver.status = 200
    monitor.harvest(outlet.feed, "--notify", receiver.url)
    assert stories_in(receiver.take()) == [urls[1]]


@pytest.mark.parametrize(
    ("start", "query", "expected"),
    [
        ("key=abc", "?key=abc", ""),
        ("cat=5&api_key=abc", "?p=1&api_key=other&cat=5", "?p=1&cat=5"),
        ("u=9f8e7d6c5b", "?u=9f8e7d6c5b&menu=1", "?menu=1"),
        ("9f8e7d6c5b", "?9f8e7d6c5b", ""),
        ("key=abc", "?monkey=1&keys=2", "?monkey=1&keys=2"),
        ("id=20250301&author=ann", "?id=7&author=ann", "?id=7&author=ann"),
    ],
)
def test_a_start_urls_key_is_removed_from_other_urls(start, query, expected):
    text = without_keys(f"see /a{query} now", [f"https://a.example/rss?{start}"])
    assert text == f"see /a{expected} now"
