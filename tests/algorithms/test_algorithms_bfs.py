"""Every algorithm for searching a graph gives scipy's distances."""

import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from algorithm_cases import (LARGE, Graph, assert_same, check_search, dispatches, each, kept,
                             lattice, listing, path, random_graph, star, stretches)
from daemon import ROOT, Daemon

every = each("/bfs", "graph")
either_way = pytest.mark.parametrize("directed", [False, True])


def is_tuned(algorithm):
    return listing()[algorithm]["default"]


def hubs_in_one_level(directed):
    """Degrees either side of queue's thresholds, with neighbours that the hubs compete for."""
    rng, degrees = np.random.default_rng(1), [126, 127, 128, 129, 130, 2047, 2048, 2049, 9000]
    parts = [star(hub, 10 + rng.choice(12_000, degree, replace=False))
             for hub, degree in enumerate(degrees, 1)]
    onwards = np.column_stack([np.arange(10, 12_010), np.arange(12_010, 24_010)])
    return Graph(24_010, np.concatenate([star(0, np.arange(1, 10)), onwards, *parts]), directed)


def wide_tree():
    """A hundred vertices, none of them a hub, claim 10,000 in one level from one workgroup."""
    children = np.arange(1, 20_000)
    return Graph(20_000, np.column_stack([(children - 1) // 100, children]))


@every
@either_way
def test_random_graphs(skerry, algorithm, directed):
    rng = np.random.default_rng(2)
    for seed in range(150 if LARGE else 15):
        count = int(2 ** rng.uniform(0, 13))
        graph = random_graph(seed, count, int(count * rng.choice([0.3, 1, 2, 4, 20])), directed,
                             rng.choice([1, 4]))
        sources = rng.integers(count, size=rng.choice([1, 1, 2, 40]))
        check_search(skerry, algorithm, graph, sources)
        limits = [{"max_depth": rng.integers(5)}, {"target": rng.integers(count)},
                  {"max_depth": rng.integers(5), "target": rng.integers(count)}]
        check_search(skerry, algorithm, graph, sources, **limits[seed % 3])


@every
def test_counts_either_side_of_a_workgroup_and_a_scan_block(skerry, algorithm):
    for count in (1, 2, 255, 256, 257, 510, 511, 512, 513, 1023, 1024, 1025):
        check_search(skerry, algorithm, random_graph(count, count, 3 * count), [count - 1])
        check_search(skerry, algorithm, Graph(count, star(0, np.arange(count))), [0])


@every
@pytest.mark.parametrize("count", [512 * 512 - 1, 512 * 512])
def test_counts_either_side_of_a_third_level_of_scan(skerry, algorithm, count):
    inner = np.arange(count - 1, count // 2, -97)
    edges = np.concatenate([star(0, inner), np.column_stack([inner, inner - count // 2])])
    check_search(skerry, algorithm, Graph(count, edges), [0])


@every
def test_small_cases(skerry, algorithm):
    def distances(edges, **options):
        return skerry.bfs({"edges": edges}, algorithm=algorithm, **options).json()["distances"]

    assert distances(path(0, 5).tolist(), source=[0, 4, 0]) == [0, 1, 2, 1, 0]
    assert distances([[0, 1]], source=0, directed=True) == [0, 1]
    assert distances([[0, 1]], source=1, directed=True) == [-1, 0]
    assert distances([[0, 0], [0, 1], [1, 0]], source=0, num_vertices=3) == [0, 1, -1]
    check_search(skerry, algorithm, Graph(600, []), [599])
    check_search(skerry, algorithm, Graph(5, path(0, 5)), [2], target=2)
    check_search(skerry, algorithm, Graph(5, path(0, 5)), [2], max_depth=0)


@every
def test_paths_and_levels_work_with_each(skerry, algorithm):
    body = {"edges": [[0, 2], [0, 1], [2, 3], [1, 3], [3, 4], [4, 5]], "source": 0}
    found = skerry.bfs(body, algorithm=algorithm, target=4, fields="path,levels").json()
    assert (found["path"], found["levels"]) == ([0, 1, 3, 4], [1, 2, 1, 1])


@every
@either_way
def test_several_hubs_in_one_level(skerry, algorithm, directed):
    check_search(skerry, algorithm, hubs_in_one_level(directed), [0])


@every
def test_a_level_that_overflows_a_workgroups_queue(skerry, algorithm):
    check_search(skerry, algorithm, wide_tree(), [0])


@every
@either_way
def test_star_larger_than_a_drivers_loops(skerry, algorithm, directed):
    leaves = np.arange(1, 200_001)
    check_search(skerry, algorithm, Graph(200_001, star(0, leaves), directed), [0])
    # A search that pulls looks through the hub's neighbours, and only the last ones will do.
    inwards = np.concatenate([star(0, leaves)[:, ::-1], star(200_001, leaves[-30_000:])])
    check_search(skerry, algorithm, Graph(200_002, inwards, directed), [200_001])


def test_a_pull_gives_up_on_a_hub_and_the_level_is_pushed(skerry):
    """The hub's 700,000 neighbours are all further on, so looking among them is in vain."""
    near, hub, far = np.arange(1, 150_000), 150_000, np.arange(150_001, 850_001)
    graph = Graph(850_001, np.concatenate([star(0, near), star(hub, far), [[1, far[0]]]]))
    assert check_search(skerry, "adaptive", graph, [0])["depth"] == 4


@every
@pytest.mark.parametrize("order", ["ascending", "descending", "shuffled"])
def test_long_path(skerry, algorithm, order):
    """The ports return to the host at every level on a software driver, and scan always does."""
    length = 200_000 if is_tuned(algorithm) else 2500 if LARGE else 150
    graph, source = Graph(length, path(0, length)), 0 if order == "ascending" else length - 1
    if order == "shuffled":
        graph, ids = graph.shuffled(3)
        source = ids[0]
    assert check_search(skerry, algorithm, graph, [source])["depth"] == length - 1


@every
def test_limits_stop_the_work(skerry, algorithm):
    graph = Graph(100_000, path(0, 100_000))
    for limit in ({"max_depth": 2}, {"target": 2}):
        summary = check_search(skerry, algorithm, graph, [0], **limit)
        assert summary["reached"] == 3 and summary["iterations"] <= 4


@every
@either_way
def test_thin_stretches_between_hubs_and_dense_cores(skerry, algorithm, directed):
    sizes = [(3000, 300), (40, 8000), (700, 3000)] if is_tuned(algorithm) else [(20, 1500)]
    if LARGE:
        sizes = sizes * 4 + [(400, 100_000)]
    for seed, (length, width) in enumerate(sizes):
        graph, start = stretches(seed, directed, length, width)
        depth = check_search(skerry, algorithm, graph, [start])["depth"]
        others = np.random.default_rng(seed).integers(graph.count, size=3)
        with kept(skerry, graph) as name:
            check_search(skerry, algorithm, graph, [start], name, max_depth=depth // 2)
            check_search(skerry, algorithm, graph, [start], name, target=others[0])
            check_search(skerry, algorithm, graph, [start, *others], name)


@every
def test_lattice(skerry, algorithm):
    side = 1000 if LARGE else 300 if is_tuned(algorithm) else 40
    graph = lattice(4, side, 0.75)
    check_search(skerry, algorithm, graph, [side * side // 2 + side // 2, 0])


@every
def test_more_workgroups_than_fit_on_one_axis(skerry, algorithm):
    """Only the first and last few of the 17 million edges lead anywhere."""
    if not (is_tuned(algorithm) or LARGE):
        pytest.skip("shares the building of the CSR; runs with SKERRY_TEST_SCALE=large")
    few = random_graph(5, 500, 1500, directed=True)
    edges = (500 + np.arange(34_000_000, dtype=np.uint32) // 512).reshape(-1, 2)
    edges[:750], edges[-750:] = few.edges[:750], few.edges[750:]
    source, count = int(few.edges[0, 0]), 70_000
    found = skerry.bfs(edges, algorithm=algorithm, input="graph", num_vertices=count,
                       directed=True, source=source, output="npy").array()
    assert_same(found, Graph(count, few.edges, True).distances([source]), "17 million edges")


@every
def test_profile_names_the_listed_kernels(skerry, algorithm):
    summary = check_search(skerry, algorithm, hubs_in_one_level(False), [0], profile=True)
    ran, listed = set(dispatches(summary)), set(listing()[algorithm]["kernels"])
    assert summary["algorithm"] == algorithm
    assert ran & listed if is_tuned(algorithm) else ran >= listed


def test_scan_recurses_at_every_level(skerry):
    summary = check_search(skerry, "scan", Graph(512 * 512, path(0, 2)), [0], profile=True)
    ran = dispatches(summary)
    assert summary["iterations"] == ran["bfs_expand"] == ran["bfs_update"] == ran["compact"] == 2
    assert (ran["prescan"], ran["uniform_add"]) == (3 * 2, 2 * 2)


def check_queue(daemon):
    """Returns how many times bfs_queue is dispatched for the 64 levels of a path."""
    for graph in (hubs_in_one_level(False), wide_tree(), random_graph(6, 20_000, 60_000, skew=3)):
        start = int(graph.edges[0, 0])
        check_search(daemon, "queue", graph, [start], repeats=20 if LARGE else 1)
        check_search(daemon, "queue", graph, [start], max_depth=2)
        check_search(daemon, "queue", graph, [start], target=5000)
    check_search(daemon, "queue", hubs_in_one_level(True), np.arange(1, 900))
    summary = check_search(daemon, "queue", Graph(64, path(0, 64)), [0], profile=True)
    assert summary["iterations"] == 64
    return dispatches(summary)["bfs_queue"]


@pytest.fixture
def with_barrier(tmp_path):
    """Starts a daemon that uses queue's barrier on any device, and whose shader is changed to look
    `patience` times in a wait, and to make the wait at one barrier of each dispatch run out."""
    named = os.environ.get("SKERRY_FAULTS_LIBRARY")
    library = (Path(named).parent if named else ROOT / "build" / "tests") / "libswap_shader.so"
    if not named and not (library.exists() and shutil.which("glslangValidator")):
        pytest.skip("needs glslangValidator, and libswap_shader.so from the build")

    def change(name, old, new):
        shader = tmp_path / "shaders" / "queue" / name
        assert shader.read_text().count(old) == 1
        shader.write_text(shader.read_text().replace(old, new))

    def start(patience, failing_barrier=0):
        shutil.copytree(ROOT / "shaders", tmp_path / "shaders")
        # Which also keeps within lavapipe's 65,535 loop steps.
        change("bfs_queue.comp", "MOST_WORK = 512;", "MOST_WORK = 16;")
        change("grid_barrier.glsl", "PATIENCE = 65536;", f"PATIENCE = {patience};")
        arrival = f"(member == 0 && barriers_reached == {failing_barrier} ? BARRIER_BROKEN + 1 : 1)"
        change("grid_barrier.glsl", "BARRIER], 1) + 1;", f"BARRIER], {arrival}) + {arrival};")
        subprocess.run(["glslangValidator", "--quiet", "--target-env", "vulkan1.2", "-I.",
                        "-DUSE_SUBGROUPS=0", "-o", "changed.spv", "shaders/queue/bfs_queue.comp"],
                       cwd=tmp_path, check=True)
        return Daemon("--poison-pools", env={
            "LD_PRELOAD": str(library.resolve(strict=True)), "SKERRY_PORTABLE": "false",
            "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0",
            "SWAP_SHADER_NAME": "arrive_and_wait",
            "SWAP_SHADER_FILE": str(tmp_path / "changed.spv")})

    return start


@pytest.mark.parametrize("patience", [0, 1000])
def test_queue_runs_many_levels_behind_its_barrier(with_barrier, patience):
    """A lone workgroup never waits. With no patience, waits between several do run out."""
    with with_barrier(patience) as daemon:
        assert check_queue(daemon) == 64 / 16


@pytest.mark.parametrize("barrier", [1, 2, 3, 4, 5] if LARGE else [1, 2, 3])
def test_queue_falls_back_when_a_wait_runs_out(with_barrier, barrier):
    """A level with hubs has three barriers, and the search must go on from any of them."""
    with with_barrier(1000, barrier) as daemon:
        assert check_queue(daemon) > 64


def test_queue_takes_a_dispatch_for_each_phase_when_portable():
    with Daemon("--poison-pools", "--portable") as daemon:
        assert check_queue(daemon) == 2 * 64
