import os
from contextlib import closing

import pytest
from loopback import SparePort, Website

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
