"""A program written against the released version keeps working."""

import json
import os
import subprocess
import sys

import pytest
from skimage import measure

from daemon import PROGRAM, ROOT, Daemon
from exchanges import IMAGE, RECORD, exchange, interface, requests

RELEASE = "1e47780"
INTERFACE, *ANSWERS = json.loads(RECORD.read_text())
STORED_COLUMNS = RECORD.with_name("columns.hex").read_text()
# Lists of what is offered, which may grow.
OFFERS = {"input", "output", "options", "algorithms", "connectivity"}


def losses(old, new, path="", may_grow=False):
    """Where `new` lacks or contradicts a part of `old`."""
    if isinstance(old, dict) and isinstance(new, dict):
        return [loss for key in old for loss in
                (losses(old[key], new[key], f"{path}/{key}", may_grow or key in OFFERS)
                 if key in new else [f"{path}/{key} is gone"])]
    if isinstance(old, list) and isinstance(new, list) and may_grow:
        return [f"{path} has lost {item}" for item in old
                if all(losses(item, other, may_grow=True) for other in new)]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [loss for pair in zip(old, new) for loss in losses(*pair, path)]
    return [] if old == new else [f"{path} was {old}, and is {new}"]


def test_losses_are_seen():
    old = {"count": 1, "labels": [0, 1], "options": ["a"]}
    assert losses(old, {**old, "more": 2, "options": ["b", "a"]}) == []
    for new in [{"labels": [0, 1], "options": ["a"]}, {**old, "labels": [0, 1, 2]},
                {**old, "options": ["b"]}, {**old, "count": 2}]:
        assert len(losses(old, new)) == 1


def test_the_requests_use_every_released_option():
    assert {name for options in INTERFACE["routes"].values() for name in options} <= \
        {name for *_, options in requests() for name in options}


def test_routes_options_flags_and_answers_remain():
    with Daemon() as daemon:
        for request, answer in zip(requests(), ANSWERS, strict=True):
            assert losses(answer, exchange(daemon, *request)) == [], request
        assert losses(INTERFACE, interface(daemon), may_grow=True) == []


def test_stored_runs_open_whole(skerry):
    stored = [(options, bytes.fromhex(answer["body"]))
              for (*_, options), answer in zip(requests(), ANSWERS) if "runs" in answer["type"]]
    assert len(stored) == 2
    for options, body in stored:
        labels = measure.label(IMAGE if "mode" in options else IMAGE != 0, connectivity=1)
        assert skerry.label(body, mode="value", fields="cleaned").json()["cleaned"] == \
            labels.tolist()


def test_stored_columns_open_whole(skerry):
    """The bytes are those that the release's client wrote for this table."""
    answer = skerry.label(bytes.fromhex(STORED_COLUMNS), min_weight=0.5).json()
    assert (answer["vertices"], answer["labels"]) == (["ann", "bo", "cy"], [0, 0, 1])


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    """The released client and its tests."""
    folder = tmp_path_factory.mktemp("release")
    archive = subprocess.run(["git", "-C", ROOT, "archive", RELEASE, "api/python", "tests", "docs"],
                             capture_output=True)
    if archive.returncode:
        pytest.skip(f"this checkout's history lacks {RELEASE}")
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    return folder


def test_the_released_client_passes_its_own_tests(release):
    # The one that is left out wants the daemon's version to be the client's.
    ran = subprocess.run([sys.executable, "-m", "pytest", "-q", "client/test_client.py", "-k",
                          "not test_a_unix_socket_with_a_token_and_a_limit"],
                         cwd=release / "tests", env={**os.environ, "SKERRY_BIN": PROGRAM},
                         capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout[-4000:]


LIST_SIGNATURES = """
import inspect, json, skerry, skerry.dask
def members(owner, names):
    return {name: getattr(owner, name) for name in names if not name.startswith("_")}
found = members(skerry, skerry.__all__)
found.update({"dask." + name: getattr(skerry.dask, name) for name in ["label", "components"]})
for owner in [skerry.Client, skerry.Result]:
    found["." + owner.__name__] = owner.__init__
    found.update({f"{owner.__name__}.{name}": member
                  for name, member in members(owner, dir(owner)).items()})
def parameters(member):
    listed = inspect.signature(member).parameters.values() if inspect.isfunction(member) else []
    return {one.name: place if one.kind == one.POSITIONAL_OR_KEYWORD else None
            for place, one in enumerate(listed) if one.kind != one.VAR_KEYWORD}
print(json.dumps({name: parameters(member) for name, member in found.items()}))
"""


def test_client_functions_keep_their_parameters(release):
    pytest.importorskip("dask")
    old, new = (json.loads(subprocess.check_output([sys.executable, "-c", LIST_SIGNATURES],
                                                   cwd=root / "api" / "python"))
                for root in [release, ROOT])
    assert old["Client.label"]
    # One that had to be named may since have gained a place.
    assert [loss for loss in losses(old, new) if "was None" not in loss] == \
        ["/local/program is gone"]  # as the changelog says
