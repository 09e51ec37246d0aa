import pytest

from client_package import package


@pytest.fixture(scope="session")
def engine():
    with package.local() as engine:
        yield engine


@pytest.fixture(scope="module")
def remote(skerry):
    with package.Client(skerry.url) as client:
        yield client


@pytest.fixture(params=["remote", "engine"])
def client(request, monkeypatch):
    """A daemon's client, and then the engine in this process. `skerry.label` uses the same."""
    client = request.getfixturevalue(request.param)
    if request.param == "remote":
        monkeypatch.setenv("SKERRY_URL", client.url)
    else:
        monkeypatch.delenv("SKERRY_URL", raising=False)
        monkeypatch.setattr(package.engine.engine, "_shared", [client])
    return client
