"""What only a real card can show: streams, and sharing its memory with PyTorch."""

import gc
import os
import re
import time

import numpy as np
import pytest
from scipy import ndimage

from daemon import ROOT
from tensor_libraries import CuPy, Torch

MASK = np.random.default_rng(0).random((1024, 1024)) < 0.55
LABELS = ndimage.label(MASK)[0]
SLOW = 200_000_000  # clock cycles, or about a tenth of a second
MIB = 1 << 20


@pytest.fixture
def torch(engine):
    library = Torch()
    engine.label(library.put(MASK))
    return library.torch


def free_bytes(torch):
    return torch.cuda.mem_get_info()[0]


@pytest.mark.parametrize("on_side_stream", [False, True])
def test_a_slow_producer_is_waited_for(engine, torch, on_side_stream):
    source = torch.tensor(MASK, device="cuda")
    mask = torch.zeros_like(source)
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream() if on_side_stream else None):
        torch.cuda._sleep(SLOW)
        mask.copy_(source)
        labels = engine.label(mask).labels
    with torch.cuda.stream(torch.cuda.Stream()):  # any stream can use the result at once
        assert np.array_equal(labels.cpu(), LABELS)


def test_cupys_current_stream_is_waited_for(engine, torch):
    cupy = CuPy().cupy
    source, mask = cupy.asarray(MASK), cupy.zeros(MASK.shape, bool)
    torch.cuda.synchronize()
    with cupy.cuda.Stream(non_blocking=True) as stream:
        with torch.cuda.stream(torch.cuda.ExternalStream(stream.ptr)):
            torch.cuda._sleep(SLOW)
        mask[:] = source
        assert np.array_equal(engine.label(mask).labels.get(), LABELS)


def test_a_busy_side_stream_is_not_waited_for_and_may_still_read_a_dropped_result(engine, torch):
    mask, side = torch.tensor(MASK, device="cuda"), torch.cuda.Stream()
    inverse, labels = ~mask, engine.label(mask).labels
    copy = torch.zeros_like(labels)
    torch.cuda.synchronize()
    with torch.cuda.stream(side):
        torch.cuda._sleep(10 * SLOW)
        copy.copy_(labels)
    del labels
    for _ in range(4):
        others = engine.label(inverse).labels
    assert not side.query()
    side.synchronize()
    assert np.array_equal(copy.cpu(), LABELS)
    assert np.array_equal(others.cpu(), ndimage.label(~MASK)[0])


def test_a_tensor_that_needs_gradients_keeps_them(engine, torch):
    logits = torch.tensor(MASK - 0.5, device="cuda", requires_grad=True)
    labels = engine.label(logits * 2, threshold=0).labels
    (logits * (labels == 1)).sum().backward()
    assert not labels.requires_grad and np.array_equal(logits.grad.cpu(), LABELS == 1)


def test_running_out_of_memory_leaves_both_sides_usable(engine, torch):
    mask = torch.ones((16384, 16384), dtype=torch.bool, device="cuda")
    engine.trim()
    model = torch.empty(free_bytes(torch) - 700 * MIB, dtype=torch.uint8, device="cuda")
    with pytest.raises(MemoryError):
        engine.label(mask)
    assert mask[:9].sum() == 9 * 16384
    del model
    torch.cuda.empty_cache()
    assert engine.label(mask).labels.min() == 1


def test_idle_memory_is_given_back_on_request_and_unasked(engine, torch):
    mask = torch.ones((8192, 8192), dtype=torch.bool, device="cuda")
    gc.collect()
    engine.trim()
    at_rest = free_bytes(torch) - 16 * MIB
    engine.label(mask)
    assert free_bytes(torch) < at_rest - 256 * MIB
    engine.trim()
    assert free_bytes(torch) > at_rest
    engine.label(mask)
    deadline = time.monotonic() + 60
    while free_bytes(torch) <= at_rest and time.monotonic() < deadline:
        time.sleep(0.1)
    assert free_bytes(torch) > at_rest


def test_ten_thousand_calls_leak_nothing(engine, torch):
    mask = torch.tensor(MASK, device="cuda")
    views = [mask[:side, :side] for side in (8, 100, 300, 1024)]

    def held_after(calls):
        for call in range(calls):
            engine.label(views[call % len(views)])
        engine.trim()
        with open("/proc/self/statm") as pages:
            resident = int(pages.read().split()[1]) * os.sysconf("SC_PAGESIZE")
        return np.array([len(os.listdir("/proc/self/fd")), -free_bytes(torch), resident])

    before = held_after(500)
    files, on_card, on_host = held_after(10_000) - before
    assert files == 0 and on_card <= 0 and on_host < 2 * MIB


def test_thousands_of_results_can_be_kept(engine, torch):
    mask = torch.tensor(MASK[:256, :256], device="cuda")
    files = len(os.listdir("/proc/self/fd"))
    kept = [engine.label(mask).labels for _ in range(2000)]
    assert len(os.listdir("/proc/self/fd")) < files + 200
    assert (torch.stack(kept).cpu().numpy() == ndimage.label(MASK[:256, :256])[0]).all()


def test_the_manuals_examples_run(torch):
    page = (ROOT / "docs" / "tensors.md").read_text(encoding="utf-8")
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), names)
    classes, cleaned = names["classes"][0].cpu().numpy(), names["cleaned"][0].cpu().numpy()
    for value in 1, 2, 3:
        pieces = ndimage.label(classes == value)[0]
        largest = pieces == np.bincount(pieces.ravel())[1:].argmax() + 1
        assert np.array_equal(cleaned == value, largest)


def test_each_card_serves_its_own_tensors(engine, torch):
    if torch.cuda.device_count() < 2:
        pytest.skip("there is only one card")
    for index in range(torch.cuda.device_count()):
        result = engine.label(torch.tensor(MASK, device=f"cuda:{index}"))
        assert result.labels.device.index == index and result.timing_ms["upload"] == 0
        assert np.array_equal(result.labels.cpu(), LABELS)
