"""skerry.local() and skerry.label work in this process, and are good guests there."""

import gc
import os
import pickle
import subprocess
import sys
import threading

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy import ndimage

from client_package import SOURCE, package

MASK = np.random.default_rng(0).random((300, 400)) < 0.5


def run(script, **environment):
    inherited = {name: value for name, value in os.environ.items() if name != "SKERRY_URL"}
    done = subprocess.run([sys.executable, "-W", "ignore::DeprecationWarning", "-c", script],
                          capture_output=True, text=True, timeout=120,
                          env={**inherited, "PYTHONPATH": str(SOURCE), **environment})
    assert done.returncode == 0, done.stderr
    return done


def test_results_outlive_the_engine():
    with package.local(max_memory="512M") as engine:
        assert engine.info()["limits"]["max_memory"] == 512 << 20
        assert engine.info()["version"] == package.__version__
        row = engine.label(MASK).labels[7]
        named = engine.label(edges=[("a", "b"), ("c", "d")])
    with pytest.raises(package.Unreachable, match="closed"):
        engine.label(MASK)
    del engine
    gc.collect()
    assert_array_equal(row, ndimage.label(MASK)[0][7])
    assert pickle.loads(pickle.dumps(named)).vertices.tolist() == list("abcd")


def test_results_are_freed_and_never_shared(engine):
    def resident_bytes():
        with open("/proc/self/statm") as file:
            return int(file.read().split()[1]) * os.sysconf("SC_PAGESIZE")

    mask = np.ones((1024, 1024), bool)
    kept, before = engine.label(~mask).labels, resident_bytes()
    for _ in range(40):
        assert engine.label(mask).labels[-1, -1] == 1
    assert not kept.any()
    assert resident_bytes() - before < 15 * kept.nbytes


def test_engines_are_apart(engine):
    with package.local() as other:
        other.put_graph("mine", edges=[(1, 2)])
        assert "mine" not in [graph.name for graph in engine.list_graphs()]
        other.trim()
        assert other.label(graph="mine").count == 1
    with pytest.raises(TypeError, match=r"skerry\.local\(\)"):
        pickle.dumps(engine)


def test_closing_while_other_threads_call():
    engine, counts = package.local(), []
    started = threading.Event()

    def work():
        try:
            while True:
                counts.append(engine.label(MASK).count)
                started.set()
        except package.Unreachable:
            counts.append("closed")

    threads = [threading.Thread(target=work) for _ in range(3)]
    for thread in threads:
        thread.start()
    assert started.wait(60)
    engine.close()
    for thread in threads:
        thread.join()
    assert set(counts) == {ndimage.label(MASK)[1], "closed"} and counts.count("closed") == 3


def test_settings_and_options_that_are_refused(engine):
    with pytest.raises(ValueError, match="no_such_setting"):
        package.local(no_such_setting=1)
    with pytest.raises(ValueError, match="zero byte"):
        engine.bfs(edges=[("a", "b")], source="a\0b")


def test_label_needs_no_daemon_and_prints_nothing():
    done = run("import skerry; print(skerry.label([[1, 0, 1]])[0].tolist()); skerry.trim()")
    assert (done.stdout, done.stderr) == ("[[1, 0, 2]]\n", "")


def test_other_threads_run_and_ctrl_c_stops_a_call():
    """The signal comes from a thread, which could not send it if the call held the GIL."""
    assert run("""
import os, signal, threading, numpy as np, skerry
engine, library = skerry.local(), skerry.engine.library.load()
def search(length):  # with a round trip to the device for each vertex of a path
    path = np.arange(length)[:, None] + [0, 1]
    return engine.bfs(edges=path, source=0, algorithm="scan", fields="none")
search(8)

def interrupted(*arguments, run=library.skerry_run):
    threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
    library.skerry_run = run
    print("finished" if run(*arguments) else "stopped")
library.skerry_run = interrupted
try:
    search(300_000)
except KeyboardInterrupt:
    print(search(8).depth)
""").stdout == "stopped\n8\n"


def test_a_forked_child_fails_at_once_and_harms_nothing():
    assert run("""
import os, sys, skerry
labels, _ = skerry.label([[1, 0, 1]])
if not os.fork():
    try:
        skerry.label([[1]])
    except skerry.SkerryError as error:
        print(error.code, "fork" in error.detail, labels.tolist())
    sys.exit()
assert os.wait()[1] == 0
print(skerry.label([[1, 0, 1]])[1])
""").stdout == "device_lost True [[1, 0, 2]]\n2\n"


def test_a_child_forked_before_the_first_call_works():
    assert run("""
import multiprocessing, skerry
with multiprocessing.get_context("fork").Pool(1) as pool:
    print(pool.apply(skerry.label, ([[1, 0, 1]],))[1])
""").stdout == "2\n"


@pytest.mark.parametrize("variable, advice", [("VK_ICD_FILENAMES", "mesa-vulkan-drivers"),
                                              ("SKERRY_LIBRARY", "SKERRY_URL")])
def test_what_is_missing_is_named(variable, advice):
    assert advice in run("""
import skerry
try:
    skerry.label([[1]])
except skerry.Unreachable as error:
    print(error)
""", **{variable: "/no/such/file"}).stdout
