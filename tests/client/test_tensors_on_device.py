"""Tensors on a CUDA device, from each library that has one; and on an imitation of CUDA."""

import gc
import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from scipy import ndimage, sparse
from scipy.sparse import csgraph

import pretend_tensors
from client_package import package
from tensor_libraries import LIBRARIES, Pretend

RANDOM = np.random.default_rng(0)
MASK = ndimage.uniform_filter(RANDOM.random((70, 130)), 3) > 0.52
LABELS, COUNT = ndimage.label(MASK)
LARGE = np.tile(MASK, (6, 3))  # whose labels have a block of memory to themselves
GREY = RANDOM.integers(0, 4000, MASK.shape).astype(np.int16)
EDGES = RANDOM.integers(0, 900, (701, 2))
FIRST, LAST = np.argwhere(LABELS == np.bincount(LABELS[MASK]).argmax())[[0, -1]]


@pytest.fixture(scope="module", params=LIBRARIES)
def library(request):
    return LIBRARIES[request.param]()


@pytest.fixture
def pretend():
    return Pretend()


def stayed_on_device(result):
    return result.timing_ms["upload"] == 0


@pytest.mark.parametrize("mask", [MASK, LARGE, MASK[:1, :1], MASK[:0]], ids=len)
def test_labels_are_scipys_and_of_the_callers_kind(engine, library, mask):
    result = engine.label(library.put(mask))
    labels = library.get(result.labels)
    assert labels.dtype == np.int32 and np.array_equal(labels, ndimage.label(mask)[0])
    assert stayed_on_device(result)


def assert_same(library, found, expected):
    if isinstance(expected, dict):
        assert found.keys() == expected.keys()
        for name in expected.keys() - {"timing_ms", "iterations"}:
            assert_same(library, found[name], expected[name])
    else:
        found = library.get(found) if library.holds(found) else found
        np.testing.assert_array_equal(found, expected, strict=True)


QUESTIONS = {
    "filters": ("label", MASK, dict(min_size=4, clear_border=True, fields="labels,stats")),
    "narrow": ("label", MASK, dict(label_dtype="smallest", connectivity=8)),
    "cleaned": ("label", MASK, dict(fill_holes=True, largest=3, fields="cleaned,labels")),
    "batch": ("label", MASK.reshape(2, 35, -1), dict(batch=True)),
    "otsu": ("label", GREY, dict(threshold="otsu", fields="cleaned,stats")),
    "intensity": ("label", MASK, dict(intensity=GREY)),
    "classes": ("label", GREY // 1500, dict(mode="value", fields="labels,contacts")),
    "colour": ("label", np.dstack([MASK] * 3).astype(np.uint8), dict(connectivity=4)),
    "objects": ("label", MASK, dict(split=True, expand=2, fields="labels,edt")),
    "overlaps": ("label", MASK, dict(reference=LABELS[::-1].copy())),
    "sieve": ("label", GREY // 1500, dict(mode="value", sieve=True, min_size=3, fields="cleaned")),
    "search": ("bfs", MASK, dict(source=tuple(FIRST), target=tuple(LAST),
                                 fields="distances,predecessors,path")),
    "mask of sources": ("bfs", MASK, dict(source=MASK & (GREY < 90), avoid=GREY > 3900,
                                          fields="distances,nearest")),
    "list of sources": ("bfs", MASK, dict(source=np.stack([FIRST, LAST]))),
    "positions": ("label", EDGES.astype(np.int32), dict(input="graph", num_vertices=900)),
    "edge_index": ("label", EDGES.T.copy(), dict(input="graph", num_vertices=900)),
    "ids": ("label", EDGES * 77, dict(input="graph", fields="labels,representatives,stats")),
    "about edges": ("label", EDGES, dict(input="graph", fields="degrees,bridges")),
    "narrow ids": ("label", EDGES.astype(np.int16), dict(input="graph", num_vertices=900)),
    "graph search": ("bfs", EDGES * 77, dict(input="graph", source=EDGES[:3, 0] * 77,
                                             fields="distances,predecessors,visited")),
}


@pytest.mark.parametrize("question", QUESTIONS)
def test_every_kind_of_question_gets_the_hosts_answer(engine, library, question):
    method, data, options = QUESTIONS[question]
    on_device = {name: library.put(value) if isinstance(value, np.ndarray) else value
                 for name, value in options.items()}
    found = getattr(engine, method)(library.put(data), **on_device)
    assert_same(library, vars(found), vars(getattr(engine, method)(data, **options)))
    for name in {"labels", "cleaned", "distances", "edt", "nearest"} & vars(found).keys():
        assert library.holds(getattr(found, name))


def test_the_stand_in_for_scipy_takes_tensors(engine, library, monkeypatch):
    monkeypatch.delenv("SKERRY_URL", raising=False)
    monkeypatch.setattr(package.engine.engine, "_shared", [engine])
    labels, count = package.label(library.put(MASK))
    assert count == COUNT and np.array_equal(library.get(labels), LABELS)


def test_a_graph_from_a_tensor_can_stay_resident(engine, library):
    engine.put_graph("tensor", library.put(EDGES.astype(np.int32)), num_vertices=900)
    engine.label(library.put(MASK))  # which uses the input's memory again
    matrix = sparse.coo_matrix((np.ones(len(EDGES)), EDGES.T), (900, 900))
    assert np.array_equal(engine.label(graph="tensor").labels,
                          csgraph.connected_components(matrix, directed=False)[1])
    engine.append_edges("tensor", library.put(np.array([[0, 1], [1, 2], [2, 3]])))
    assert engine.bfs(graph="tensor", source=0, target=3).distance <= 3
    engine.delete_graph("tensor")


@pytest.mark.parametrize("dtype", ["u1", "f2", "f4", "i8"])
def test_views_are_read_by_their_strides(engine, library, dtype):
    volume = np.stack([MASK, ~MASK, MASK[::-1]]).astype(dtype)
    cuts = [lambda a: a[1].T, lambda a: a[:, 3:60:2, 1:-4:3], lambda a: a[2, 1:],
            lambda a: a[..., 7]]
    if isinstance(library, Pretend):  # PyTorch has neither of these
        cuts += [lambda a: a[::-1, :, ::-2], lambda a: np.broadcast_to(a[0, 4], (5, 130))]
    for cut in cuts:
        result = engine.label(library.view(volume, cut))
        assert np.array_equal(library.get(result.labels), ndimage.label(cut(volume) != 0)[0])


def test_bfloat16_is_compared_as_float32(engine, library):
    scores = (GREY // 16 - 125).astype(np.float32) / 64  # all exact in eight bits
    result = engine.label(library.bfloat16(scores), threshold=0.3)
    assert np.array_equal(library.get(result.labels), ndimage.label(scores > 0.3)[0])


def test_mistakes_are_named(engine, library):
    with pytest.raises(ValueError, match="Edge 1 .* id -5"):
        engine.label(library.put(np.array([[0, 1], [2, -5], [1, 1]])), input="graph",
                     num_vertices=3)
    with pytest.raises(ValueError, match="booleans, integers or floats"):
        engine.label(library.put(MASK.astype(np.complex64)))
    with pytest.raises(ValueError, match="axes"):
        engine.label(library.put(MASK[0]))


def test_results_are_the_callers_to_keep_and_outlive_their_engine(library):
    masks = [np.roll(mask, shift, 1) for mask in (MASK, LARGE) for shift in range(3)]
    with package.local() as engine:
        kept = [engine.label(library.put(mask)).labels for mask in masks]
    for mask in masks:
        assert np.array_equal(library.get(kept.pop(0)), ndimage.label(mask)[0])


def test_threads_share_an_engine(engine, library):
    def check(shift):
        mask = np.roll(LARGE, shift, 1)
        assert np.array_equal(library.get(engine.label(library.put(mask)).labels),
                              ndimage.label(mask)[0])

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(check, range(12)))


def test_a_daemon_gets_it_by_way_of_the_host(remote, library):
    assert np.array_equal(library.get(remote.label(library.put(MASK)).labels), LABELS)


def test_so_does_an_engine_that_cannot_share_memory(library):
    with package.local(portable=True) as engine:
        result = engine.label(library.view(MASK, lambda mask: mask.T))
    assert np.array_equal(library.get(result.labels), ndimage.label(MASK.T)[0])
    assert not stayed_on_device(result)


def test_so_does_a_card_that_vulkan_lacks(engine, pretend):
    with pytest.warns(package.SkerryWarning, match="cannot reach cuda:1"):
        result = engine.label(pretend.put(MASK[::-1], device=1))
    assert np.array_equal(pretend.get(result.labels), ndimage.label(MASK[::-1])[0])
    assert result.labels.device == 1 and not stayed_on_device(result)
    with pytest.raises(package.SkerryError, match="cuda:1"):
        package.local(device="cuda:1")
    with pytest.raises(ValueError, match="CUDA"):
        engine.label(pretend.put(MASK, device=2))


@pytest.fixture
def switches(pretend):
    folder = Path(os.environ["VULKAN_FAULTS"])
    yield folder
    for switch in folder.iterdir():
        switch.unlink()


def test_a_second_card_serves_its_own_tensors(pretend, switches):
    (switches / "two-cards").touch()
    with package.local() as engine:
        results = [engine.label(pretend.put(MASK, device=card)) for card in (1, 0, 1)]
    assert [result.labels.device for result in results] == [1, 0, 1]
    for result in results:
        assert stayed_on_device(result) and np.array_equal(pretend.get(result.labels), LABELS)


def test_a_dropped_result_is_not_used_again_while_a_stream_may_read_it(engine, pretend, switches):
    def address():
        labels = engine.label(pretend.put(LARGE)).labels  # `managed` is freed with it
        return labels.managed.data

    with_idle_streams = {address() for _ in range(6)}
    (switches / "side-stream").touch()
    assert len({address() for _ in range(6)}) == 6 > len(with_idle_streams)


def test_a_call_waits_for_the_stream_until_its_time_is_up(engine, pretend, switches):
    mask = np.zeros_like(MASK)

    def finish_writing():
        mask[:] = MASK
        (switches / "busy").unlink()

    with package.local(timeout=0.1) as hasty:
        (switches / "busy").touch()
        with pytest.raises(package.SkerryError, match="longer"):
            hasty.label(pretend.put(mask))
    threading.Timer(0.1, finish_writing).start()
    assert np.array_equal(pretend.get(engine.label(pretend.put(mask)).labels), LABELS)


def test_running_out_of_memory_leaves_the_engine_usable(pretend, switches):
    with package.local(max_device_memory="8M", max_pixels="16M") as engine:
        for side in 1500, 3000:  # too large for its labels, and then for itself
            with pytest.raises(MemoryError):
                engine.label(pretend.put(np.ones((side, side), bool)))
        (switches / "cuda-full").touch()
        with pytest.raises(MemoryError):
            engine.label(pretend.put(MASK))
        (switches / "cuda-full").unlink()
        assert np.array_equal(pretend.get(engine.label(pretend.put(MASK)).labels), LABELS)


def test_memory_serves_again_and_is_given_back(engine, pretend):
    def held():
        return pretend_tensors.mapped_bytes(), len(os.listdir("/proc/self/fd"))

    gc.collect()
    engine.trim()
    assert held()[0] == 0
    rounds = []
    for _ in range(3):
        for mask in [MASK, LARGE] * 4:
            engine.label(pretend.put(mask))
        rounds.append(held())
    assert rounds[1] == rounds[2] and held()[0] > LARGE.size * 4
    deadline = time.monotonic() + 60
    while held()[0] and time.monotonic() < deadline:
        time.sleep(0.1)
    assert held()[0] == 0
