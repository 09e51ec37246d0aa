"""Finds each vertex's representative in rounds, none of which brings all the vertices together.

A round shuffles the forests by vertex. A vertex that is in several pieces joins them, and the
pieces are the vertices of the next round's graph, which the engines contract into new forests.
Edges go to an engine by a random one of their pieces, so whatever the order of the ids, a constant
share of the pieces is expected to merge. Once the forests fit one engine, it labels them, and the
answers go back through the rounds. forests.py has the steps.
"""

from __future__ import annotations

import math
from typing import Sequence

import numpy as np
import pandas as pd
from dask.delayed import Delayed

from . import forests
from .forests import Work
from .ids import Form
from .scheduling import item, keep, lengths, shuffle, task

FORESTS_PER_MERGE = 16
ROWS_PER_PARTITION = 1 << 23


def partitions_for(work: Work, rows: int, requests: float = 0.9) -> int:
    """By default each is one request, with room for a shuffle's unevenness."""
    return max(1, math.ceil(rows / min(ROWS_PER_PARTITION, requests * work.most_edges)))


def merged(work: Work, parts: Sequence[Delayed]) -> Delayed:
    """The one forest of some that fit one engine together."""
    while True:
        parts = [task(forests.merge, work, turn)(list(parts[start:start + FORESTS_PER_MERGE]))
                 for turn, start in enumerate(range(0, len(parts), FORESTS_PER_MERGE))]
        if len(parts) == 1:
            return parts[0]


def _questions(form: Form, pairs: Sequence[Delayed]) -> list[Delayed]:
    return shuffle([task(forests.questions, form)(part) for part in pairs],
                   form.empty(form.names, home=np.uint32, size=np.int64), len(pairs))


def _followed(work: Work, anchors: list[Delayed], answers: list[Delayed]) -> list[Delayed]:
    """Anchors ask for their answers. Sending them there would gather a giant component."""
    form, count = work.form, len(anchors)
    answers = keep([task(forests.moved, form)(part) for part in answers])
    if sum(lengths(answers)) <= min(ROWS_PER_PARTITION, work.most_edges):
        replies = keep([task(pd.concat)(answers)]) * count
    else:
        if len(answers) != count:
            answers = shuffle([task(forests.routed, form.names)(part) for part in answers],
                              form.empty(form.names, form.others), count)
        replies = shuffle([task(forests.reply, form)(*both)
                           for both in zip(_questions(form, anchors), answers)],
                          form.empty(form.names, form.others), count)
    return keep([task(forests.follow, form)(*both) for both in zip(anchors, replies)])


def _round(work: Work, number: int, parts: Sequence[Delayed], rows: int,
           progress: bool) -> tuple[list[Delayed], list[Delayed]]:
    """The vertices' anchors, and the next round's forests."""
    # These partitions go to no engine, and fewer make every shuffle of the round cheaper.
    form, count = work.form, partitions_for(work, rows, requests=2)
    stars = shuffle([task(forests.routed_stars, form)(part) for part in parts],
                    form.empty(form.names, form.others), count)
    hooked = [task(forests.hook, form, number, rows // (4 * count * count), turn)(part)
              for turn, part in enumerate(stars)]
    kept = keep(item(0, hooked) + item(1, hooked))
    anchors, edges = kept[:count], kept[count:]
    del stars, hooked, kept  # so that the workers may drop what has been used
    edges = shuffle(edges, form.empty(form.names, form.others),
                    partitions_for(work, sum(lengths(edges))))
    return anchors, keep([task(forests.contract, work, turn)(part)
                          for turn, part in enumerate(edges)], progress)


def solve(work: Work, parts: list[Delayed], rows: int, progress: bool) -> list[Delayed]:
    """Tables of each vertex with its representative. As many `rows` give the same partitions."""
    rounds: list[list[Delayed]] = []
    while rows > work.most_edges:
        anchors, parts = _round(work, len(rounds) + 1, parts, rows, progress)
        rounds.append(anchors)
        rows = sum(lengths(parts))
    answers = keep([task(forests.stars, work.form)(merged(work, parts))], progress)
    while rounds:
        answers = _followed(work, rounds.pop(), answers)
    return answers


def dropped(form: Form, answers: Sequence[Delayed], min_size: int) -> list[Delayed]:
    """For each table of answers, its representatives whose components are too small."""
    return shuffle([task(forests.too_small, form, min_size)(part)
                    for part in _questions(form, answers)], form.empty(form.names), len(answers))
