"""With SKERRY_TEST_ONE_IN=N, a test here that has many cases runs only about one in N of them."""

import os
import random
from collections import defaultdict
from pathlib import Path

MANY = 20


def pytest_collection_modifyitems(config, items):
    one_in = int(os.environ.get("SKERRY_TEST_ONE_IN", 1))
    cases = defaultdict(list)
    for item in items:
        if item.path.parent == Path(__file__).parent:
            cases[item.path.name, item.originalname].append(item)
    dropped = {item for (_, name), group in cases.items() if len(group) >= MANY
               for item in random.Random(name).sample(
                   group, len(group) - max(1, len(group) // one_in))}
    config.hook.pytest_deselected(items=list(dropped))
    items[:] = [item for item in items if item not in dropped]
