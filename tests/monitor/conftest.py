import pytest
from monitoring_rig import Monitor, Outlet, Receiver


@pytest.fixture
def monitor(tmp_path):
    return Monitor(tmp_path)


@pytest.fixture
def outlet(serve):
    return Outlet(serve())


@pytest.fixture
def receiver():
    with Receiver() as receiver:
        yield receiver


@pytest.fixture(params=["sqlite", "redis"])
def store(request):
    if request.param == "sqlite":
        return []
    return ["--redis", request.getfixturevalue("redis").url]
