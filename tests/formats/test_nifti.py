"""NIfTI in both directions, against nibabel, whose axes are the reverse of the daemon's."""

import gzip

import nibabel
import numpy as np
import pytest
import scipy.ndimage

from binary_files import RGB, nifti, read_nifti, tiff, written
from pixel_checks import check_mask, check_values, joined, noise

VOLUME = noise((4, 5, 7), np.int16)
OBLIQUE = nibabel.affines.from_matvec(
    nibabel.eulerangles.euler2mat(0.3, -0.2, 0.1) * [-0.7, 0.8, 2.5], [90, -126, -72])
EACH_KIND = pytest.mark.parametrize("version, order", [(1, "<"), (1, ">"), (2, "<"), (2, ">")])


@EACH_KIND
def test_every_type(skerry, version, order):
    for code in "u1 i1 u2 i2 u4 i4 u8 i8 f4 f8".split():
        file = nifti(noise((4, 5, 7), code), version, order)
        assert not check_values(skerry, file, np.asarray(read_nifti(file).dataobj).T)
    check_values(skerry, gzip.compress(nifti(VOLUME[0], version, order)), VOLUME[0])


@EACH_KIND
def test_scaling(skerry, version, order):
    for slope, offset in (1, -1024), (-3, 7), (0.37, 0.1), (2**20, 0), (0, 5), (np.nan, np.nan):
        file = nifti(VOLUME, version, order, scl_slope=slope, scl_inter=offset)
        check_values(skerry, file, read_nifti(file).get_fdata().T)


def test_extensions_are_skipped(skerry):
    scan = nibabel.Nifti1Image(VOLUME.T, OBLIQUE)
    scan.header.extensions.append(nibabel.nifti1.Nifti1Extension("comment", b"x" * 99))
    check_values(skerry, scan.to_bytes(), VOLUME)
    check_values(skerry, nifti(VOLUME, vox_offset=0), VOLUME)


def test_time_and_channels(skerry):
    series = noise((2, 3, 4, 5, 7))
    file = nifti(series[0])
    assert "batch=true" in skerry.label(file).problem(422)
    assert "0 to 2" in skerry.label(file, frame=3).problem(422)
    check_values(skerry, file, series[0, 2], frame=2)
    assert (skerry.label(file, batch=True).json()["labels"]
            == skerry.label(series[0], batch=True).json()["labels"])
    check_values(skerry, nifti(series[0, :1]), series[0, 0])
    assert "channel=" in skerry.label(nifti(series), frame=0).problem(422)
    check_values(skerry, nifti(series), series[1, 2], channel=1, frame=2)
    assert "channel" in skerry.label(nifti(VOLUME), channel=0).problem(422)


def test_colours(skerry):
    samples = noise((4, 5, 7, 3))
    file = nifti(samples.view(RGB)[..., 0])
    check_values(skerry, file, joined(samples))
    check_values(skerry, file, samples[..., 2], channel=2)


def test_refusals(skerry):
    header = written(nibabel.Nifti1Pair(VOLUME, OBLIQUE).header.write_to)
    for file, status, cause in [
            (header, 415, ".img"), (nifti(VOLUME.astype("c8")), 415, "COMPLEX64"),
            (nifti(VOLUME)[:-1], 400, "ends at byte"), (nifti(VOLUME)[:99], 400, "header"),
            (nifti(VOLUME, 2, dim=[99] * 8), 400, "99 axes"),
            (nifti(VOLUME, dim=[3, 7, -5, 4, 1, 1, 1, 1]), 400, "dim[2]"),
            (nifti(VOLUME, vox_offset=np.inf), 400, "ends at byte"),
            (nifti(VOLUME.reshape(2, 1, 1, 2, 5, 7)), 422, "more axes")]:
        assert cause in skerry.label(file).problem(status)
    edges = np.array([[348, 1], [1, 2]], "<i4").tobytes()
    assert skerry.label(edges, dtype="int32", input="graph").json()["count"] == 1


@EACH_KIND
def test_reply_lies_on_the_scan(skerry, version, order):
    other = nibabel.affines.from_matvec(np.diag([0.7, -0.8, 2.5]), [1, 2, 3])
    scan = read_nifti(nifti(VOLUME, version, order, OBLIQUE))
    scan.set_qform(other, "scanner")
    scan.header.set_xyzt_units("mm", "sec")
    scan.header["cal_max"] = 999
    reply = read_nifti(skerry.label(scan.to_bytes(), output="nifti").ok().body)
    np.testing.assert_array_equal(np.asarray(reply.dataobj).T, scipy.ndimage.label(VOLUME)[0])
    assert (type(reply), reply.get_data_dtype(), reply.header["cal_max"]) == (type(scan), "i4", 0)
    assert reply.header.diagnose_binaryblock(reply.header.binaryblock) == ""
    for form in "get_sform", "get_qform":
        np.testing.assert_equal(getattr(reply, form)(coded=True), getattr(scan, form)(coded=True))
    assert reply.header.get_zooms() == scan.header.get_zooms()
    assert reply.header.get_xyzt_units() == ("mm", "sec")


def test_reply_has_the_scans_axes(skerry):
    series = noise((3, 4, 5, 7))
    pixdim = [1, 2, 3, 4, 0.5, 1, 1, 1]
    for array, options, shape in [(series, {"batch": True}, (7, 5, 4, 3)),
                                  (series, {"frame": 1}, (7, 5, 4)), (series[:1], {}, (7, 5, 4, 1)),
                                  (series[0, 0], {}, (7, 5))]:
        reply = skerry.label(nifti(array, pixdim=pixdim), output="nifti", **options).ok()
        header = read_nifti(reply.body).header
        assert (header.get_data_shape(), header.get_zooms()) == (shape, (*pixdim[1:][:len(shape)],))


def test_reply_to_other_formats(skerry):
    mask = noise((2, 5, 7))
    file = tiff(mask, imagej=True, resolution=(1 / 250, 1 / 500),
                metadata={"axes": "ZYX", "unit": "nm", "spacing": 2000})
    reply = read_nifti(skerry.label(file, output="nifti").ok().body)
    np.testing.assert_array_equal(reply.affine, np.diag([0.25, 0.5, 2, 1]))
    assert reply.header.get_xyzt_units()[0] == "micron"
    row = noise((1, 40000))  # too long for NIfTI-1
    check_mask(skerry, skerry.label(row, output="nifti").ok().body, row)
    assert "empty" in skerry.label(np.zeros((0, 3)), output="nifti").problem(422)
    distances = skerry.bfs(np.ones((1, 3)), source=(0, 0), output="nifti").ok().body
    assert read_nifti(distances).get_fdata().T.tolist() == [[0, 1, 2]]
