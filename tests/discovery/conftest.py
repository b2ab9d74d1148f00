import pytest

from newsclip.discovery.sites import read_sites


@pytest.fixture
def read_file(tmp_path):
    """`read_file(content)` saves a sites file, and returns its sites."""

    def read(content):
        path = tmp_path / "sites"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_sites(path)

    return read
