"""Other libraries' arrays in the host's memory; and the device's tests, on an imitation of CUDA."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from scipy import ndimage

import pretend_tensors

MASK = np.random.default_rng(0).random((40, 70)) < 0.5
LABELS = ndimage.label(MASK)[0]


class Plain:
    """An array that offers DLPack and the array API's namespace, and nothing else."""

    device = "cpu"

    def __init__(self, array, device=None):
        self.array, self.shape, self.ndim = array, array.shape, array.ndim
        self.__dlpack_device__ = array.__dlpack_device__

    def __dlpack__(self, **wishes):
        return self.array.__dlpack__(**wishes)

    def __array_namespace__(self):
        return type("Namespace", (), {"asarray": Plain})


def test_any_dlpack_array_is_taken_and_answered_in_kind(client):
    grey = np.arange(MASK.size, dtype=np.float32).reshape(MASK.shape)
    mask = Plain(MASK.astype("u1").T)
    result = client.label(mask, intensity=Plain(grey.T), fields="labels,stats")
    labels, count = ndimage.label(MASK.T)
    assert np.array_equal(result.labels.array, labels)
    assert np.allclose(result.stats["intensity_mean"],
                       ndimage.mean(grey.T, labels, np.arange(count) + 1))


def test_pytorchs_host_tensors(client):
    torch = pytest.importorskip("torch")
    mask = torch.tensor(MASK)
    for tensor in mask, mask.half(), mask.bfloat16(), mask.float().requires_grad_():
        labels = client.label(tensor).labels
        assert labels.dtype == torch.int32 and np.array_equal(labels, LABELS)
    with pytest.raises(ValueError, match="dense"):
        client.label(mask.to_sparse())


def test_device_tensors_on_an_imitation_of_cuda(engine, tmp_path):
    if not engine.info()["software"] or os.environ.get("LD_PRELOAD"):
        pytest.skip("the imitation needs a software driver, with nothing else in front of it")
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-rs", "-p", "no:cacheprovider", "-k",
         "not torch and not cupy and not jax",
         Path(__file__).with_name("test_tensors_on_device.py")],
        env={**os.environ, "LD_PRELOAD": str(pretend_tensors.DRIVER.resolve(strict=True)),
             "VULKAN_FAULTS": str(tmp_path)}, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0 and "skipped" not in done.stdout, done.stdout + done.stderr
