import pytest

from newsclip.storage import StorageError

Connection = pytest.importorskip("newsclip.storage.redis.connection").Connection


def test_a_server_that_evicts_keys_is_refused(monitor, outlet, redis, client):
    outlet.publish("a")
    client.config_set("maxmemory-policy", "allkeys-lru")
    assert monitor.harvest(outlet.feed, "--redis", redis.url, statuses=(1, 2)) == []
    assert "maxmemory-policy to noeviction, not allkeys-lru" in monitor.result.stderr
    assert outlet.website.paths == []


@pytest.mark.parametrize(
    "form",
    [
        "redis://:QQ@ZZ@{}/0",
        "redis://ann:QQ@ZZ@ZZ@{}/0",
        "redis://:QQ%40ZZ@{}/0",
        ":QQ@ZZ@{}",
        "redis://:QQ/ZZ@{}/0",
        "redis://:QQ@ZZ/ZZ@{}/0",
        "redis://:QQ@ZZ#ZZ@{}/0",
        "redis://:QQ@ZZ?ZZ@{}/0",
        "redis://{}/0?password=QQ@ZZ",
    ],
)
def test_no_part_of_a_password_is_printed_or_taken_for_the_host(form, monkeypatch):
    def refuse(host, *_):
        hosts.append(host)
        raise ConnectionRefusedError

    hosts = []
    monkeypatch.setattr("socket.getaddrinfo", refuse)
    with pytest.raises(StorageError) as caught:
        Connection(form.format("127.0.0.1:6379"), "newsclip")
    assert set(hosts) <= {"127.0.0.1"}
    assert not any(part in str(caught.value).upper() for part in ("QQ", "ZZ"))
