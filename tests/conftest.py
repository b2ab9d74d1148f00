import os
import shutil
from contextlib import closing
from importlib.util import find_spec

import pytest
from loopback import SparePort, Website
from redis_server import RedisServer

# At its first cookie, a spider other than ours would download the list of public suffixes.
os.environ["TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS"] = ""
# The tests start hundreds of processes, and each would compile the package anew.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


@pytest.fixture
def spare_port():
    with closing(SparePort()) as port:
        yield port.number


@pytest.fixture
def serve():
    """`serve(pages)` starts a `Website` that lasts for the test."""
    websites = []

    def start(pages=None):
        websites.append(Website(pages))
        return websites[-1]

    yield start
    for website in websites:
        website.close()


@pytest.fixture
def redis(tmp_path, spare_port):
    if not (shutil.which("redis-server") and find_spec("redis")):
        pytest.skip("needs redis-server and the extra newsclip[redis]")
    server = RedisServer(tmp_path, spare_port)
    server.start()
    yield server
    server.close()


@pytest.fixture
def client(redis):
    from redis import Redis

    with Redis.from_url(redis.url) as client:
        yield client
