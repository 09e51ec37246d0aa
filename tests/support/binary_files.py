"""Writes pictures, arrays and containers in memory, for the format tests and the fuzzers' seeds."""

import gzip
import io
import struct
import subprocess
import warnings
import zlib

import nibabel
import numpy as np
import scipy.sparse
import tifffile
from PIL import Image

MULTIPART = {"Content-Type": "multipart/form-data; boundary=cut"}
MASK_PAGE = {"subfiletype": 4, "photometric": "mask", "metadata": None}
RGB = np.dtype([(name, "u1") for name in "RGB"])
ADAM7 = [(0, 0, 8, 8), (0, 4, 8, 8), (4, 0, 8, 4), (0, 2, 4, 4), (2, 0, 4, 2), (0, 1, 2, 2),
         (1, 0, 2, 1)]


def written(write, *arguments, **options):
    out = io.BytesIO()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        write(out, *arguments, **options)
    return out.getvalue()


def pillow(picture, format, **options):
    if isinstance(picture, np.ndarray):
        picture = Image.fromarray(picture)
    return written(picture.save, format, **options)


def pillow_pages(pages, format="TIFF", **options):
    first, *rest = [Image.fromarray(page) if isinstance(page, np.ndarray) else page
                    for page in pages]
    return pillow(first, format, save_all=True, append_images=rest, **options)


def exif(orientation):
    tags = Image.Exif()
    tags[274] = orientation
    return tags


def with_palette(indices, colours):
    picture = Image.frombytes("P", indices.shape[::-1], indices.astype(np.uint8).tobytes())
    picture.putpalette(np.asarray(colours, np.uint8).tobytes())
    return picture


def tiff(array, **options):
    return written(tifffile.imwrite, array, **options)


def tiff_series(*writes, **file_options):
    """A TIFF from several calls of TiffWriter.write, each given as (array, options)."""
    def write(out):
        with tifffile.TiffWriter(out, **file_options) as writer:
            for array, options in writes:
                writer.write(array, **options)

    return written(write)


def with_tag(file, name, value):
    """The TIFF with one tag of its first page replaced."""
    out = io.BytesIO(file)
    with tifffile.TiffFile(out) as opened:
        opened.pages[0].tags[name].overwrite(value)
    return out.getvalue()


def pack_rows(samples, bits):
    """Rows of big-endian samples, each padded to a byte."""
    rows = samples.reshape(len(samples), -1).astype(np.uint16)
    planes = rows[..., None] >> np.arange(bits - 1, -1, -1) & 1
    return np.packbits(planes.reshape(len(rows), -1).astype(np.uint8), axis=1)


def png_chunk(name, data):
    return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))


def filter_rows(rows, step, filters):
    """Each row of bytes after its filter's number, with `step` bytes to a pixel."""
    padded = np.pad(rows.astype(int), ((1, 0), (step, 0)))
    left, up, corner = padded[1:, :-step], padded[:-1, step:], padded[:-1, :-step]
    near = np.stack([left, up, corner])
    paeth = np.choose(np.argmin(abs(left + up - corner - near), axis=0), near)
    guesses = np.stack([0 * up, left, up, (left + up) // 2, paeth])
    numbers = np.resize(filters, len(rows))
    return np.c_[numbers, rows - guesses[numbers, np.arange(len(rows))]].astype(np.uint8)


def png(samples, bits, colour_type, chunks=b"", interlaced=False, claim=None, filters=(0,),
        surplus=b""):
    """The PNG variants that Pillow cannot write. `claim` is a false shape for the header."""
    height, width = claim or samples.shape[:2]
    passes = [samples[y::down, x::across] for y, x, down, across in ADAM7]
    step = (samples[0, 0].size * bits + 7) // 8
    rows = [filter_rows(pack_rows(part, bits), step, filters).tobytes()
            for part in (passes if interlaced else [samples]) if part.size] + [surplus]
    header = struct.pack(">IIBBBBB", width, height, bits, colour_type, 0, 0, interlaced)
    return (b"\x89PNG\r\n\x1a\n" + png_chunk(b"IHDR", header) + chunks
            + png_chunk(b"IDAT", zlib.compress(b"".join(rows))) + png_chunk(b"IEND", b""))


def pnm(kind, samples, maximum=1):
    header = b"P%d\n# a comment\n%d %d\n" % (kind, samples.shape[1], samples.shape[0])
    if kind % 3 != 1:
        header += b"%d\n" % maximum
    if kind > 3:
        return header + pack_rows(samples, 1 if kind == 4 else 8 << (maximum > 255)).tobytes()
    return header + b"".join(b" ".join(b"%d" % value for value in row.ravel()) + b"\n"
                             for row in samples)


def nifti(array, version=1, order="<", affine=np.eye(4), **fields):
    """`array` has its axes as the daemon gives them. `fields` replace those of the header."""
    kind = nibabel.Nifti1Image if version == 1 else nibabel.Nifti2Image
    header = kind.header_class(endianness=order)
    file = kind(array.T, affine, header, dtype=array.dtype).to_bytes()
    header = kind.header_class(file[:header.sizeof_hdr])
    for name, value in fields.items():
        header[name] = value
    return header.binaryblock + file[header.sizeof_hdr:]


def read_nifti(file):
    kind = nibabel.Nifti1Image if file[344:347] == b"n+1" else nibabel.Nifti2Image
    return kind.from_bytes(file)


def no_data(text):
    """tifffile's option for GDAL's tag."""
    return {"extratags": [(42113, "s", 0, text, False)]}


def geotiff(array, corner=(500000, 4000000), size=(30, 20), system=32633, extratags=(), **options):
    """North is up, unless `size` has a negative height. The unit is the metre."""
    keys = (1, 1, 0, 3, 1024, 0, 1, 1, 3072, 0, 1, system, 3076, 0, 1, 9001)
    tags = [(33550, "d", 3, (*size, 0), False), (33922, "d", 6, (0, 0, 0, *corner, 0), False),
            (34735, "H", len(keys), keys, False), *extratags]
    return tiff(array, extratags=tags, metadata=None, **options)


def npy_header(shape, descr="|u1"):
    header = {"descr": descr, "fortran_order": False, "shape": shape}
    return written(np.lib.format.write_array_header_1_0, header)


def zstd(data, *flags):
    return subprocess.run(["zstd", "-cq", *flags], input=data, stdout=subprocess.PIPE,
                          check=True).stdout


def multipart(*files):
    head = b'--cut\r\nContent-Disposition: form-data; name="file"; filename="x"\r\n\r\n'
    return b"".join(head + file + b"\r\n" for file in files) + b"--cut--\r\n"


def tiff_seeds(grey):
    stack = np.stack([grey[:4, :5]] * 8).reshape(2, 2, 2, 4, 5)
    colour = np.dstack([grey, grey // 2, grey // 3, grey % 2])
    yield "", tiff(grey > 99)
    yield "", tiff(grey.astype(">u2"), bigtiff=True, tile=(16, 16), compression="zlib")
    yield "", tiff(grey.astype("f4"), rowsperstrip=2, metadata=None)
    yield "connectivity=4", tiff(colour, photometric="rgb")
    yield "", tiff(colour.T[:3], photometric="rgb", planarconfig="separate")
    yield "channel=1", tiff(colour[..., :2], photometric="minisblack", metadata={"axes": "YXC"})
    yield "", tiff(stack[0, 0], truncate=True)
    yield "", tiff(stack[0, 0], truncate=True, imagej=True, metadata={"axes": "ZYX"})
    yield "frame=1", tiff_series((stack[0, 0], {}), (stack[0, 0], {}))
    for flavour in {}, {"imagej": True}, {"ome": True}:
        yield "channel=1&frame=1", tiff(stack, metadata={"axes": "TZCYX"}, **flavour)
        yield "channel=1&batch=true", tiff(stack, resolution=(2, 3), **flavour, metadata={
            "axes": "TZCYX", "unit": "um", "spacing": 2, "PhysicalSizeX": 1, "PhysicalSizeY": 2})
    yield "", tiff(grey.astype("i2"), tile=(16, 16), **no_data("37"))
    yield "", tiff(grey.astype("f4"), **no_data("-3.4028e38"))
    yield "", pillow_pages([grey > 99, grey > 9], compression="group4")
    yield "", pillow(with_palette(grey % 4, [[9, 9, 9]] * 4), "TIFF", compression="tiff_lzw")
    yield "", pillow(Image.fromarray(grey).convert("CMYK"), "TIFF", compression="packbits")
    yield "", pillow(colour[..., :3], "TIFF", compression="jpeg")
    yield "", geotiff(grey, extratags=no_data("37")["extratags"])
    yield "", tiff_series((grey, {"metadata": None}), (grey > 99, MASK_PAGE))
    yield "", tiff(grey, imagej=True, metadata={"cf": 0, "c0": -9, "c1": 0.5})
    yield "frame=1", tiff_series((grey, {}), (stack[0, 0, 0], {}), ome=True)


def seed_files():
    """Small valid files, as (format or container, query, bytes)."""
    grey = (np.arange(54).reshape(6, 9) * 37 % 256).astype(np.uint8)
    colour = np.dstack([grey, grey // 2, grey // 3])
    edges = np.array([[0, 1], [1, 2], [4, 3]])
    for array in grey > 99, grey.astype(">i2").T, np.asfortranarray(colour.astype("f2")):
        yield "npy", "", written(np.save, array)
        yield "npz", "", written(np.savez_compressed, array)
    yield "npy", "connectivity=4", written(np.save, np.dstack([colour, grey % 2]))
    yield "npz", "", written(np.savez, data=grey, mask=grey > 99)
    for array in edges, edges.T.astype("f8"), edges.astype("u1"):
        yield "npy", "input=graph", written(np.save, array)
    yield "raw", "dtype=uint8&shape=6,9", grey.tobytes()
    yield "raw", "dtype=int64&input=graph", edges.astype("<i8").tobytes()
    matrix = scipy.sparse.csr_matrix(grey[:4, :4] % 3)
    for layout in matrix, matrix.tocsc(), matrix.tocoo(), matrix.tobsr((2, 2)), matrix.todia():
        for query in "", "min_weight=2":
            yield "npz", query, written(scipy.sparse.save_npz, layout, compressed=bool(query))
    yield "png", "", png(grey % 2, 1, 0, png_chunk(b"tRNS", b"\0\1"), interlaced=True)
    yield "png", "channel=1", png(np.dstack([colour, grey % 2]), 16, 6)
    yield "png", "", pillow(with_palette(grey % 4, colour[0, :4]), "PNG", transparency=1)
    yield "png", "", png(grey // 99, 8, 0, filters=range(5))
    yield "png", "", png(colour, 8, 2, filters=range(5))
    series = np.stack([grey, grey // 2] * 8).reshape(2, 2, 4, 6, 9)
    yield "nifti", "", nifti(series[0, 0].astype("i2"), order=">", scl_slope=2, scl_inter=-9)
    yield "nifti", "batch=true", nifti(series[0].astype("f4"), version=2)
    yield "nifti", "channel=1&frame=1", nifti(series)
    yield "nifti", "", nifti(np.tile(colour, (3, 1, 1)).view(RGB)[..., 0])
    for kind in range(1, 7):
        samples = [colour, grey % 2, grey][kind % 3]
        yield "pnm", "", pnm(kind, samples, 255)
        yield "pnm", "", 2 * pnm(kind, samples % 8, 7 if kind % 2 else 999)
    yield "jpeg", "", pillow(grey, "JPEG", exif=exif(6))
    yield "jpeg", "", pillow(colour, "JPEG", progressive=True)
    for query, file in tiff_seeds(grey):
        yield "tiff", query, file
    yield "multipart", "", multipart(pnm(5, grey, 255))
    yield "multipart", "", b"preamble\r\n" + multipart(gzip.compress(pnm(1, grey % 2)))
    yield "gzip", "", gzip.compress(b"P1 2 1 ") + gzip.compress(b"0 1")
    yield "gzip", "", gzip.compress(pnm(5, grey, 255))
    yield "zstd", "", zstd(pnm(5, grey, 255))
