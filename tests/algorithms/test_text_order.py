"""Text ids that share long prefixes come back in the order of their bytes, in few rounds."""

import random

import pytest

from graph_files import ascending

FAMILIES = {
    "each begins the next": lambda pick: ["p" * n for n in range(1, 900)] * 2,
    "each parts from the next": lambda pick: ["p" * n + pick.choice("aéz") for n in range(900)],
    "the longest parts first": lambda pick: ["p" * n + "q" * (1200 - 2 * n) for n in range(600)],
    "several, past one comparison": lambda pick: [
        pick.choice("ab") + "p" * pick.randrange(9000) + pick.choice(["", "a", "z"])
        for _ in range(300)],
}


@pytest.mark.parametrize("family", FAMILIES)
def test_long_shared_prefixes(skerry, family):
    pick = random.Random(1)
    ids = FAMILIES[family](pick)
    pick.shuffle(ids)
    reply = skerry.label({"edges": [], "vertices": ids}, profile=True).json()
    assert reply["vertices"] == ascending(set(ids))
    [rounds] = [one["dispatches"] for one in reply["kernels"] if one["name"] == "split_ties"]
    assert rounds < 50  # seven bytes at a time would take more than twice as many
