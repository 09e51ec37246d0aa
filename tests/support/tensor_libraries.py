"""The array libraries that can put a tensor on a CUDA device, behind one interface."""

import os

import numpy as np
import pytest

import pretend_tensors

os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")  # or JAX takes most of the card


class Library:
    """`put` copies to the device, `get` back, and `view` applies a function that slices."""

    def view(self, array, cut):
        return cut(self.put(array))

    def get(self, tensor):
        assert self.holds(tensor)
        return np.asarray(self.to_host(tensor))

    def to_host(self, tensor):
        return tensor


class Pretend(Library):
    def __init__(self):
        if not pretend_tensors.IS_LOADED:
            pytest.skip("test_tensors.py runs this in a process with an imitated CUDA")
        self.put = pretend_tensors.asarray

    def view(self, array, cut):
        return self.put(cut(array))

    def bfloat16(self, array):
        upper_halves = (array.view(np.uint32) >> 16).astype(np.uint16)
        return self.put(upper_halves, code=pretend_tensors.BFLOAT)

    def holds(self, tensor):
        return isinstance(tensor, pretend_tensors.Tensor)


class Torch(Library):
    def __init__(self):
        self.torch = pytest.importorskip("torch")
        if not self.torch.cuda.is_available():
            pytest.skip("PyTorch has no CUDA device")

    def put(self, array):
        return self.torch.tensor(array, device="cuda")

    def bfloat16(self, array):
        return self.put(array).bfloat16()

    def holds(self, tensor):
        return isinstance(tensor, self.torch.Tensor) and tensor.is_cuda

    def to_host(self, tensor):
        return tensor.cpu()


class CuPy(Library):
    def __init__(self):
        self.cupy = pytest.importorskip("cupy")
        if not self.cupy.cuda.is_available():
            pytest.skip("CuPy has no device")
        self.put = self.cupy.asarray

    def bfloat16(self, array):
        pytest.skip("CuPy has no bfloat16 of its own")

    def holds(self, tensor):
        return isinstance(tensor, self.cupy.ndarray)

    def to_host(self, tensor):
        return tensor.get()


class Jax(Library):
    def __init__(self):
        self.jax = pytest.importorskip("jax")
        if self.jax.default_backend() != "gpu":
            pytest.skip("JAX has no GPU")
        self.jax.config.update("jax_enable_x64", True)
        self.put = self.jax.device_put

    def bfloat16(self, array):
        return self.put(array.astype(self.jax.numpy.bfloat16))

    def holds(self, tensor):
        return isinstance(tensor, self.jax.Array) and tensor.device.platform == "gpu"


LIBRARIES = {"pretend": Pretend, "torch": Torch, "cupy": CuPy, "jax": Jax}
