"""npy, raw and npz bodies, and the containers around any body."""

import gzip
import io
import zipfile

import numpy as np
import pytest
import scipy.sparse
from scipy.sparse import csgraph

from binary_files import MULTIPART, multipart, npy_header, pillow, written, zstd
from daemon import npy
from pixel_checks import check_mask, check_values, noise

MASK = noise((21, 37), bool)
EDGES = np.array([[0, 1], [1, 2], [4, 3], [5, 5]])
LABELS = [0, 0, 0, 1, 1, 2]


@pytest.mark.parametrize("code", "? u1 i1 u2 i2 u4 i4 u8 i8 f2 f4 f8".split())
def test_every_type_in_every_order(skerry, code):
    array = noise((3, 5, 7), code)
    check_values(skerry, array, array)
    check_values(skerry, np.asfortranarray(array.astype(array.dtype.newbyteorder(">"))), array)
    check_values(skerry, array.tobytes(), array, dtype=array.dtype.name, shape=array.shape)


@pytest.mark.parametrize("shape", [(70, 131), (2, 3, 4, 5)])
def test_fortran_order(skerry, shape):
    array = noise(shape, np.uint16)
    options = {"output": "npy", "mode": "value", "batch": len(shape) == 4}
    np.testing.assert_array_equal(skerry.label(np.asfortranarray(array), **options).array(),
                                  skerry.label(array, **options).array())


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
def test_npy_versions(skerry, version):
    check_mask(skerry, written(np.lib.format.write_array, MASK, version), MASK)


def test_npy_header_from_another_writer(skerry):
    header = b'{"shape":(2L,3L),"fortran_order":False,"descr":"u1"}\n'
    file = b"\x93NUMPY\1\0" + bytes([len(header), 0]) + header + bytes([1, 0, 2, 0, 0, 3])
    check_values(skerry, file, np.array([[1, 0, 2], [0, 0, 3]]))


@pytest.mark.parametrize("code", "u1 i2 <i4 >i4 u4 i8 u8 f8".split())
def test_edge_arrays(skerry, code):
    edges = EDGES.astype(code)
    for array in edges, edges.T, edges.T.copy(), np.asfortranarray(edges):
        reply = skerry.bfs(array, input="graph", directed=True, source=1).json()
        assert reply["distances"] == [-1, 0, 1, -1, -1, -1]


def test_edge_array_corner_cases(skerry):
    square = np.array([[0, 1], [2, 3]])
    for array in square, np.asfortranarray(square):
        assert skerry.label(array, input="graph").json()["labels"] == [0, 0, 1, 1]
    for empty in np.zeros((0, 2), int), np.array([]):
        assert skerry.label(empty, input="graph", num_vertices=3).json()["count"] == 3
    assert "input=graph" in skerry.label(EDGES).problem(400)
    check_mask(skerry, EDGES, EDGES, input="image")
    assert "(m, 2)" in skerry.label(np.ones((3, 3), int), input="graph").problem(422)
    assert "0.5" in skerry.label(EDGES / 2, input="graph").problem(422)


def test_raw_edges(skerry):
    body = EDGES.astype("<u4").tobytes()
    assert skerry.label(body, input="graph", dtype="uint32").json()["labels"] == LABELS
    assert "pairs" in skerry.label(body[:-4], input="graph", dtype="uint32").problem(400)
    assert "dtype" in skerry.label(body, input="graph", format="raw").problem(400)


@pytest.mark.parametrize("opening", [b"\x1f\x8b\x08", b"\x28\xb5\x2f\xfd", b"\xff\xd8\xff", b"{"])
def test_raw_values_may_look_like_a_file(skerry, opening):
    body = opening.ljust(12, b"\7")
    check_values(skerry, body, np.frombuffer(body, np.uint8).reshape(3, 4), dtype="uint8",
                 shape=(3, 4))


@pytest.mark.parametrize("array, words", [
    (np.ones(5), "two or more axes"), (np.ones((1,) * 5), "more than 4 axes"),
    (np.ones((2, 2), complex), "c16"), (np.array([["a", "b"]]), "U1"),
    (np.array([[None]]), "'|O'"), (np.zeros((2, 2), "i4,f4"), "named fields")])
def test_arrays_that_are_no_images(skerry, array, words):
    assert words in skerry.label(array).problem(422)


def test_sizes_must_match_the_header(skerry):
    assert "should have 12 bytes" in skerry.label(npy_header((3, 4)) + bytes(11)).problem(400)
    assert "one array" in skerry.label(npy(MASK) * 2).problem(400)
    assert "takes 12 bytes" in skerry.label(bytes(13), dtype="uint8", shape=(3, 4)).problem(400)
    assert "shape" in skerry.label(bytes(12), dtype="uint8").problem(400)
    assert "dtype" in skerry.label(MASK, dtype="bool").problem(422)


@pytest.mark.parametrize("layout", ["csr", "csc", "coo", "bsr", "dia"])
@pytest.mark.parametrize("min_weight", [None, 0.5])
def test_sparse_matrices(skerry, layout, min_weight):
    matrix = scipy.sparse.random(24, 24, 0.07, "csr", random_state=3)
    matrix.data[0] = 0
    matrix = matrix.tobsr((2, 3)) if layout == "bsr" else matrix.asformat(layout)
    entries = matrix.tocoo()  # keeps stored zeros, except those on DIA's diagonals
    rows, columns, weights = entries.row, entries.col, entries.data
    kept = weights >= (min_weight or 0)
    if layout == "bsr":  # its zeros only pad the blocks
        kept &= weights != 0
    graph = scipy.sparse.csr_matrix((np.ones(kept.sum()), (rows[kept], columns[kept])), (24, 24))
    source = int(rows[kept][0])
    file = written(scipy.sparse.save_npz, matrix, compressed=min_weight is None)
    reply = skerry.bfs(file, source=source, min_weight=min_weight).json()
    expected = csgraph.shortest_path(graph, unweighted=True, indices=source)
    assert reply["distances"] == np.where(np.isinf(expected), -1, expected).tolist()
    assert (reply["directed"], reply["num_edges"]) == (True, kept.sum())


def test_sparse_matrix_with_coords(skerry):
    for coords in EDGES.T, EDGES.T.copy():
        file = written(np.savez, format="coo", shape=(6, 6), coords=coords, data=np.ones(4))
        assert skerry.label(file).json()["labels"] == LABELS


@pytest.mark.parametrize("change, status, words", [
    ({"shape": (3, 4)}, 422, "square"), ({"indptr": [0, 2, 1, 2]}, 400, "indptr"),
    ({"indptr": [0, 1, 2, 3]}, 400, "indptr"), ({"indptr": [0, 2]}, 400, "indptr"),
    ({"indices": [1, 3]}, 422, "index 3"), ({"indices": [1.0, 2.0]}, 400, "integers"),
    ({"format": "lil"}, 400, "format"), ({"shape": (2**40, 2**40)}, 413, "--max-vertices")])
def test_damaged_sparse_matrices(skerry, change, status, words):
    arrays = {"format": "csr", "shape": (3, 3), "indptr": [0, 1, 2, 2], "indices": [1, 2]}
    assert skerry.label(written(np.savez, **arrays)).json()["count"] == 1
    assert words in skerry.label(written(np.savez, **{**arrays, **change})).problem(status)


def test_npz_of_plain_arrays(skerry):
    large = noise((300, 301), bool)
    check_mask(skerry, written(np.savez_compressed, mask=large), large)
    assert skerry.label(written(np.savez, EDGES), input="graph").json()["labels"] == LABELS
    assert "2 arrays" in skerry.label(written(np.savez, MASK, MASK)).problem(400)
    damaged = bytearray(written(np.savez, MASK))
    damaged[400] ^= 1
    assert "CRC" in skerry.label(bytes(damaged)).problem(400)
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        archive.writestr("edges.csv", "0,1\n")
    assert "zip" in skerry.label(out.getvalue()).problem(415)


@pytest.mark.parametrize("name, pack", [("gzip", gzip.compress), ("zstd", zstd)])
def test_compressed_bodies(skerry, name, pack):
    large = noise((400, 401), bool)
    file = npy(large)
    check_mask(skerry, pack(file), large)
    check_mask(skerry, pack(file[:999]) + pack(file[999:]), large)
    check_mask(skerry, pack(MASK.tobytes()), MASK, dtype="bool", shape=MASK.shape)
    check_mask(skerry, pack(multipart(pack(pillow(MASK, "PNG")))), MASK,
               headers={**MULTIPART, "Content-Encoding": name})
    assert skerry.label(pack(b"0 1\n2 3\n")).json()["count"] == 2
    assert name in skerry.label(file, headers={"Content-Encoding": name}).problem(400)
    assert name in skerry.label(pack(file) + b"junk").problem(400)


def test_zstd_that_states_its_size(skerry):
    file = npy(MASK)
    check_mask(skerry, zstd(file, f"--stream-size={len(file)}"), MASK)


def test_unknown_codings_and_formats(skerry):
    assert "gzip" in skerry.label(MASK, headers={"Content-Encoding": "br"}).problem(415)
    assert "GIF" in skerry.label(pillow(MASK, "GIF")).problem(415)
    assert "image" in skerry.label(pillow(MASK, "PNG"), input="graph").problem(422)


def test_multipart(skerry):
    check_mask(skerry, multipart(npy(MASK)), MASK, headers=MULTIPART)
    quoted = {"Content-Type": 'Multipart/Form-Data; Boundary="cut"; charset=utf-8'}
    check_mask(skerry, b"preamble\r\n" + multipart(npy(MASK)), MASK, headers=quoted)
    lookalike = np.frombuffer(b"\r\n--cutlery\0", np.uint8).reshape(2, 6)
    check_values(skerry, multipart(npy(lookalike)), lookalike, headers=MULTIPART)
    assert "query" in skerry.label(multipart(b"8", npy(MASK)), headers=MULTIPART).problem(400)
    assert "closing" in skerry.label(multipart(npy(MASK))[:-9], headers=MULTIPART).problem(400)
