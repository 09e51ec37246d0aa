"""skerry.dask on a cluster of worker processes, which loses daemons and workers on the way."""

import gc
import os
import signal

import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy import ndimage

from client_package import package
from daemon import Daemon

da = pytest.importorskip("dask.array")
distributed = pytest.importorskip("distributed")

LIMIT = ("--max-vertices", 500)


@pytest.fixture(scope="module")
def cluster():
    status_page = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1",
                                  scheduler_kwargs=status_page) as cluster:
        with distributed.Client(cluster) as client:
            yield client


@pytest.fixture(scope="module")
def survivor():
    with Daemon(*LIMIT) as daemon:
        yield daemon


@pytest.fixture
def doomed():
    daemon = Daemon(*LIMIT)
    yield daemon
    daemon.stop()


def strike_at_call(number, monkeypatch, module, cluster, doomed):
    """Kills the daemon and a worker once `module` has waited that often for its tables."""
    lengths, calls = module.lengths, []

    def counted(tables):
        calls.append(lengths(tables))
        if len(calls) == number:
            held = cluster.has_what()
            os.kill(cluster.run(os.getpid)[max(held, key=lambda at: len(held[at]))], signal.SIGKILL)
            doomed.process.kill()
        return calls[-1]

    cluster.wait_for_workers(2)
    monkeypatch.setattr(module, "lengths", counted)


def test_with_no_urls_each_worker_has_its_own_engine(cluster):
    image = np.random.default_rng(5).random((24, 30)) < 0.5
    labels, _ = package.dask.label(da.from_array(image, chunks=12))
    assert_array_equal(labels.compute(), ndimage.label(image)[0])

    found = package.dask.bfs([[(1, 2), (2, 3)], [(3, 4), (8, 9)]], source=1).compute()
    assert dict(found.values.tolist()) == {1: 0, 2: 1, 3: 2, 4: 3}

    def graphs():
        from skerry.engine import engine
        return [each.list_graphs() for each in engine._shared]

    engines = sum(cluster.run(graphs).values(), [])
    assert engines and not any(engines)


def test_errors_cross_the_cluster(survivor, cluster):
    with pytest.raises(package.SkerryError, match="threshold") as caught:
        package.dask.label(da.ones((4, 4), chunks=2), survivor.url, mode="value", threshold=1)
    assert caught.value.status == 422


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGTERM], ids=["killed", "stopped"])
def test_labelling_outlives_a_daemon(skerry, cluster, doomed, capsys, stop):
    volume = np.random.default_rng(5).random((24, 30, 36)) < 0.12
    log, pid = doomed._log.name, doomed.process.pid

    def stop_midway(block):
        # Whichever chunk is read first after the doomed daemon has answered for one.
        with open(log) as lines:
            if "/label" in lines.read():
                os.kill(pid, stop)  # it stays a zombie until reaped, so the id is not reused
        return block

    array = da.from_array(volume, chunks=(8, 10, 12)).map_blocks(stop_midway, dtype=bool)
    labels, _ = package.dask.label(array, [doomed.url, skerry.url], connectivity=26, progress=True)
    assert 1 <= doomed.log().count("path=/label status=200") < 14  # its share of 27
    assert_array_equal(labels.compute(), ndimage.label(volume, np.ones((3, 3, 3)))[0])
    assert "100%" in capsys.readouterr().out


def test_representatives_outlive_a_daemon_and_a_worker(cluster, survivor, doomed, monkeypatch):
    pairs = np.random.default_rng(1).integers(0, 1500, (1000, 2))
    with pytest.raises(package.SkerryError, match="max-vertices"):
        package.Client(survivor.url).label(edges=pairs)
    strike_at_call(2, monkeypatch, package.dask.contraction, cluster, doomed)
    found = package.dask.representatives(da.from_array(pairs, chunks=(500, 2)),
                                         [doomed.url, survivor.url])
    gc.collect()  # the frame alone must hold what it needs
    distributed.wait(found := found.persist())
    found = found.compute()
    assert doomed.process.poll() is not None and "path=/label status=200" in doomed.log()
    assert sorted(found.values.tolist()) == sorted(
        [vertex, min(component)] for component in nx.connected_components(nx.Graph(pairs.tolist()))
        for vertex in component)


def test_a_search_outlives_a_daemon_and_a_worker(cluster, survivor, doomed, monkeypatch):
    pairs = np.random.default_rng(2).integers(0, 200, (400, 2))
    strike_at_call(5, monkeypatch, package.dask.search, cluster, doomed)
    found = package.dask.bfs(da.from_array(pairs, chunks=(200, 2)), [doomed.url, survivor.url],
                             source=pairs[0, 0]).compute()
    assert sorted(map(tuple, found.values.tolist())) == sorted(
        nx.shortest_path_length(nx.Graph(pairs.tolist()), pairs[0, 0]).items())

    def puts(daemon):
        return {line.split("path=")[1].split()[0] for line in daemon.log().splitlines()
                if "method=PUT" in line}

    assert puts(doomed) and puts(doomed) <= puts(survivor)
    assert package.Client(survivor.url).list_graphs() == []
