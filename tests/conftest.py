import pytest
from loopback import Website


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
