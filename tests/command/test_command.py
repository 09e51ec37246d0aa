"""`skerry label` and `skerry bfs`, run on files as a user would."""

import gzip
import io
import json
import os
import pty
import re
import signal
import subprocess

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import tifffile
from PIL import Image
from scipy import ndimage

from daemon import COMPLAINT, PROGRAM, npy

MASKS = [np.random.default_rng(seed).random((40, 50)) < 0.4 for seed in range(5)]
NAMES = ["a.png", 'b,"c".png', "=d.png", "e\nf.png", "g.png"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, mask in zip(NAMES, MASKS):
        Image.fromarray(mask).save(name)
    return tmp_path


def run(*arguments, status=0, **more):
    ran = subprocess.run([PROGRAM, *map(str, arguments)], timeout=120,
                         **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **more})
    ran.said = (ran.stderr or b"").decode()
    assert ran.returncode == status and not COMPLAINT.search(ran.said), ran.said
    return ran


def test_the_summary_is_printed_without_arrays():
    summary = json.loads(run("label", "--connectivity", 8, "-", input=npy(MASKS[0])).stdout)
    assert summary["count"] == ndimage.label(MASKS[0], np.ones((3, 3)))[1]
    assert "labels" not in summary


@pytest.mark.parametrize("name, read", [
    ("out.npy", np.load), ("out.TIF", tifffile.imread),
    ("new/folder/out.npy.gz", lambda path: np.load(gzip.open(path))),
    ("out.json", lambda path: json.load(open(path))["labels"])])
def test_the_extension_picks_the_form(name, read):
    assert run("label", "--invert", "a.png", "-o", name).stdout == b""
    assert np.array_equal(read(name), ndimage.label(~MASKS[0])[0])


def test_many_files_make_one_table_in_their_order(folder):
    (folder / "cut.png").write_bytes((folder / "a.png").read_bytes()[:90])
    np.save("volume.npy", np.ones((2, 2, 2)))
    files = [*NAMES[:2], "cut.png", "absent\x1b.png", *NAMES[2:], "volume.npy"]
    ran = run("label", *files, "--min_size=3", "--fields", "stats", "--jobs", 4, "-o", "t.csv",
              status=1)
    table = pd.read_csv("t.csv")
    assert list(table["file"].unique()) == \
        [name.replace("=", "'=") for name in [*NAMES, "volume.npy"]]
    assert table["centroid_z"].notna().tolist() == (table["file"] == "volume.npy").tolist()
    for (_, rows), mask in zip(table.groupby("file", sort=False), [*MASKS, np.ones((2, 2, 2))]):
        sizes = np.bincount(ndimage.label(mask)[0].ravel())[1:]
        assert rows["size"].tolist() == sizes[sizes >= 3].tolist()
    assert re.search(r"cut.png: The PNG.*absent\\x1b.png: It cannot be read.*2 of 8 files",
                     ran.said, re.S)
    assert "curl" not in ran.said


def test_many_summaries_are_a_line_each():
    lines = [json.loads(line) for line in run("label", *NAMES).stdout.splitlines()]
    assert [(line["file"], line["count"]) for line in lines] == \
        [(name, ndimage.label(mask)[1]) for name, mask in zip(NAMES, MASKS)]


@pytest.mark.parametrize("flags, path", [(["-o", "out/", "--output", "npy"], "out/{}.npy"),
                                         (["-o", "{name}_labels.npy"], "{}_labels.npy")])
def test_each_file_gets_its_own_output(folder, flags, path):
    (folder / "scan.npy.gz").write_bytes(gzip.compress(npy(MASKS[1])))
    (folder / "bad.png").write_bytes(b"\x89PNG")
    run("label", "a.png", "bad.png", "scan.npy.gz", *flags, status=1)
    for name, mask in [("a", MASKS[0]), ("scan", MASKS[1])]:
        assert np.array_equal(np.load(path.format(name)), ndimage.label(mask)[0])
    assert not os.path.exists(path.format("bad")) and not list(folder.rglob(".skerry*"))


def test_a_failure_leaves_the_old_output(folder):
    (folder / "out.npy").write_text("earlier")
    assert "--max-pixels" in run("label", "a.png", "--max-pixels", 9, "-o", "out.npy",
                                 status=1).said
    assert (folder / "out.npy").read_text() == "earlier" and not list(folder.glob(".skerry*"))
    assert "No space" in run("label", "a.png", "--output", "npy", "-o", "/dev/full", status=1).said


def test_an_interrupt_leaves_no_file(folder):
    os.mkfifo("slow")
    with subprocess.Popen([PROGRAM, "label", "a.png", "slow", "--jobs=1", "--fields=stats", "-o",
                           "t.csv"]) as process:
        with open("slow", "wb"):  # which returns once the command has come to it
            assert list(folder.glob(".skerry*"))
            process.send_signal(signal.SIGINT)
    assert process.returncode == -signal.SIGINT
    assert not (folder / "t.csv").exists() and not list(folder.glob(".skerry*"))


def test_files_that_fit_only_alone_are_all_answered():
    for number in range(6):
        np.savez_compressed(f"{number}.npz", np.full((1000, 1000), number, "f8"))
    ran = run("label", *(f"{number}.npz" for number in range(6)), "--jobs=6", "--max-memory=28M")
    assert [json.loads(line)["count"] for line in ran.stdout.splitlines()] == [0, 1, 1, 1, 1, 1]


@pytest.mark.parametrize("arguments, words", [
    (["a.png", "-o", "./a.png"], "also an input"),
    (["a.png", "-o", "results/../a.png"], "also an input"),
    (["a.png", "-o", "new/deeper/../../link.png"], "also an input"),
    (["a.png", "-o", "new/../{name}.png"], "also an input"),
    (["g.png", "a.png", "-o", "{name}/../out.npy"], "both be written"),
    (["g.png", "--intensity", "{name}.png/../a.png", "-o", "g.png"], "also an input"),
    (["a.png", "-o", "link.png"], "also an input"),
    (["a.png", "g.png", "-o", ".", "--output", "png"], "also an input"),
    (["g.png", "--intensity", "a.png", "-o", "a.png"], "also an input"),
    (["a.png", "other/a.tif", "-o", "{name}.npy"], "/a.npy. Run them apart"),
    (["a.png", "g.png", "-o", "out.tif"], "'out/{name}.tif'"),
    (["a.png", "-o", "out/"], "--output tiff"),
    (["a.png", "-o", "out.xlsx"], "names no form"),
    (["a.png", "--output", "out.csv"], "use -o out.csv"),
    (["a.png", "--minsize", "3"], "Did you mean --min-size?"),
    (["a.png", "--min-size"], "needs a value"),
    (["a.png", "--source", "1,1"], "does not apply"),
    (["a.png", "--graph", "g"], "no flag --graph"),
    (["a.png", "--max-pixels", "many"], "--max-pixels takes"),
    (["--invert"], "at least one file")])
def test_a_wrong_command_does_nothing(folder, arguments, words):
    os.symlink("a.png", "link.png")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    assert words in run("label", *arguments, status=2).said
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


@pytest.mark.parametrize("route", ["label", "bfs"])
def test_help_and_errors_are_the_daemons(skerry, route):
    usage = " ".join(run(route, "--help").stdout.decode().split())
    for option in skerry.get("/openapi.json").json()["paths"][f"/{route}"]["post"]["parameters"]:
        if option["name"] not in ("graph", "version"):
            assert f"--{option['name'].replace('_', '-')} " in usage
            assert option["description"] in usage
    detail = skerry.request("POST", f"/{route}", MASKS[0], connectivity=5).problem(400)
    assert detail in run(route, "a.png", "--connectivity", 5, status=2).said


def on_terminal(*arguments, status=0):
    ours, theirs = pty.openpty()
    run(*arguments, status=status, stdout=theirs, stderr=theirs)
    os.close(theirs)
    with open(ours, "rb", buffering=0) as terminal:
        return terminal.read(1 << 16).decode()


def test_a_terminal_gets_progress_and_no_binary():
    assert "cannot show npy" in on_terminal("label", "a.png", "--output", "npy", status=2)
    assert "] 4 of 5 files" in on_terminal("label", *NAMES, "--fields=stats", "-o", "t.csv")
    piped = run("label", "a.png", "--output", "npy")
    assert np.array_equal(np.load(io.BytesIO(piped.stdout)), ndimage.label(MASKS[0])[0])


def test_a_search_prints_its_path():
    graph = nx.path_graph(9)
    nx.write_edgelist(graph, "edges.txt", data=False)
    answer = json.loads(run("bfs", "edges.txt", "--source", 7, "--target", 2).stdout)
    assert answer["path"] == nx.shortest_path(graph, 7, 2)
    ran = run("bfs", "-", "--source", 1, "--output", "csv", input=b"1 2\n2 3\n")
    assert ran.stdout == b"vertex,distance\n1,0\n2,1\n3,2\n"


@pytest.mark.parametrize("arguments, words", [
    (["label", "--threshold", 1, "--background", 2], "Give one of them"),
    (["label", "--mode", "value", "--invert"], "Leave out one of them"),
    (["label", "--per-value", "--fields", "stats", "-o", "t.csv"], "needs `largest`"),
    (["label", "--fields", "labels,stats", "-o", "{name}.npy"], "exactly one array"),
    (["label", "--threshold", 1, "--connection", "strong"], "`connection` is for graphs"),
    (["bfs", "--source", "1,1", "--fields", "path"], "needs a `target`"),
    (["bfs"], "needs a `source`")])
def test_flags_that_contradict_are_said_once(folder, arguments, words):
    before = set(folder.iterdir())
    ran = run(*arguments, *NAMES, status=2)
    assert len(ran.said.splitlines()) == 1 and words in ran.said and ".png" not in ran.said
    assert set(folder.iterdir()) == before and ran.stdout == b""


def test_flags_that_suit_only_some_files_fail_only_the_others():
    np.save("volume.npy", np.ones((2, 2, 2)))
    ran = run("label", "a.png", "volume.npy", "--connectivity", 26, status=1)
    assert json.loads(ran.stdout)["file"] == "volume.npy"


@pytest.mark.parametrize("name", ["...txt", "..txt", "...", "..gz"])
def test_a_name_of_dots_stays_in_the_output_folder(folder, name):
    (folder / name).write_text("1 2\n")
    run("label", f"./{name}", "-o", "out/{name}/l.csv")
    assert list(folder.rglob("l.csv")) == [folder / "out" / name / "l.csv"]


@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_replaced_file_keeps_its_mode_and_its_links(folder, mode):
    (folder / "out.npy").write_text("earlier")
    os.chmod("out.npy", mode)
    os.symlink("out.npy", "link.npy")
    run("label", "a.png", "-o", "link.npy")
    assert os.stat("out.npy").st_mode & 0o777 == mode and os.path.islink("link.npy")
    assert np.array_equal(np.load("out.npy"), ndimage.label(MASKS[0])[0])


def test_names_that_are_not_utf_8_stay_apart_in_a_table():
    names = [os.fsdecode(name) for name in [b"caf\xe9.png", b"caf\xe8.png", "café.png".encode()]]
    for name in names:
        os.link("a.png", name)
    run("label", *names, "--fields", "stats", "-o", "t.csv")
    assert list(pd.read_csv("t.csv")["file"].unique()) == \
        ["caf\\xe9.png", "caf\\xe8.png", "café.png"]


@pytest.mark.parametrize("order", [["plain.tif", "sized.tif"], ["sized.tif", "plain.tif"]])
def test_files_with_and_without_a_pixel_size_share_a_table(order):
    mask = MASKS[0].astype("u1")
    tifffile.imwrite("plain.tif", mask)
    tifffile.imwrite("sized.tif", mask, imagej=True, resolution=(2, 2), metadata={"unit": "um"})
    run("label", *order, "--fields", "stats", "-o", "t.csv")
    table = pd.read_csv("t.csv")
    sizes = np.bincount(ndimage.label(mask)[0].ravel())[1:]
    assert table["size"].tolist() == [*sizes, *sizes]
    sized = table[table["file"] == "sized.tif"]
    assert sized["physical_size"].tolist() == (sizes / 4).tolist()
    assert set(sized["unit"]) == {"um"} and table.columns[-1] == "unit"


def test_each_file_is_measured_in_its_own_intensity_image():
    pictures = {name: np.random.default_rng(len(name)).integers(0, 999, (40, 50), "u2") + offset
                for name, offset in [("a", 0), ("g", 5)]}
    for name, pixels in pictures.items():
        tifffile.imwrite(f"{name}_gfp.tif", pixels)
    run("label", "a.png", "g.png", "--intensity", "{name}_gfp.tif", "-o", "t.csv")
    table = pd.read_csv("t.csv")
    for name, mask in [("a", MASKS[0]), ("g", MASKS[4])]:
        labels, count = ndimage.label(mask)
        assert table[table["file"] == f"{name}.png"]["intensity_sum"].tolist() == \
            ndimage.sum_labels(pictures[name], labels, range(1, count + 1)).tolist()
    alone = json.loads(run("label", "a.png", "--intensity", "a_gfp.tif").stdout)
    assert alone["stats"]["intensity_sum"] == list(table["intensity_sum"][:alone["count"]])
    assert "absent_a.tif" in run("label", "a.png", "--intensity", "absent_{name}.tif",
                                 status=1).said


@pytest.mark.parametrize("inside, words", [(".zarray", "a Zarr folder"), ("zarr.json", "a Zarr"),
                                           ("a.tif", "Name the files in it")])
def test_a_folder_is_named_for_what_it_is(folder, inside, words):
    (folder / "scan").mkdir()
    (folder / "scan" / inside).write_text("{}")
    assert words in run("label", "scan", status=1).said
