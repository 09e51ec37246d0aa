"""Large text is read in pieces, side by side, with the outcome of a single pass."""

import csv
import io
import random

import networkx as nx
import pytest

from graph_files import check_components

ROWS = 30_000  # of 20 bytes or more, which makes several pieces
PLAIN = [f"{100_000_000 + n},{200_000_000 + n // 2}" for n in range(ROWS)]


def with_rows(changes, rows=PLAIN, header="source,target", end="\n"):
    """`changes` maps line numbers to what stands there instead."""
    lines = [header, *rows]
    for number, line in changes.items():
        lines[number - 1] = line
    return end.join(lines) + end


@pytest.mark.parametrize("inside", ["\n", "\r\n1,2,3\r\n" * 5, '\n"a","b","c"\n' * 40],
                         ids=["line break", "rows", "quoted rows"])
def test_quotes_may_hold_what_looks_like_rows(skerry, inside):
    pick = random.Random(1)
    rows = [(f"a{inside}{pick.randrange(900)}", f"b{n}", inside)
            for n in range(800_000 // (2 * len(inside) + 20))]
    out = io.StringIO()
    csv.writer(out).writerows([("source", "target", "note"), *rows])
    check_components(skerry.label(out.getvalue()).json(), nx.Graph(row[:2] for row in rows))
    line = out.getvalue().count("\n") + 1
    assert f"line {line} " in skerry.label(out.getvalue() + "alone\n").problem(400)


def test_a_quote_may_be_longer_than_a_piece(skerry):
    inside = "\n".join(PLAIN)
    reply = skerry.label(f'source,target,note\n1,2,"{inside}"\n2,3,\n4,5,,6\n')
    assert f"line {ROWS + 3} " in reply.problem(400)
    reply = skerry.label(f'source,target,note\n1,2,"{inside}"\n2,3,\n4,5,\n').json()
    assert reply["vertices"] == [1, 2, 3, 4, 5]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_the_first_oddity_and_the_first_fault_are_named(skerry, end):
    odd = {9_000: "", 20_000: "source,target", 29_000: "source,target"}
    reply = skerry.label(with_rows(odd, end=end)).json()
    assert reply["num_edges"] == ROWS - 3
    assert "line 20000" in reply["warnings"][0]
    body = with_rows({**odd, 16_000: "5", 28_000: '"open,5'}, end=end)
    assert "line 16000 " in skerry.label(body).problem(400)


@pytest.mark.parametrize("first, last, text", [
    ("1.0,2", "2,3", False), ("1.0,2", "2,x", True), ("-1,2", f"2,{2**63}", True),
    ("1,2", f"2,{2**63}", False)])
def test_the_last_row_can_change_how_the_first_is_read(skerry, first, last, text):
    def read(id):
        return (str if text else int)(id.removesuffix(".0"))

    rows = [first, *PLAIN, last]
    graph = nx.Graph(tuple(map(read, row.split(","))) for row in rows)
    check_components(skerry.label(with_rows({}, rows)).json(), graph)


@pytest.mark.parametrize("header, letter", [
    (f"%%MatrixMarket matrix coordinate real general\n{ROWS} {ROWS} {ROWS}", ""),
    (f"c two lines\np sp {ROWS} {ROWS}", "a ")], ids=["mtx", "dimacs"])
def test_formats_of_one_entry_a_line(skerry, header, letter):
    edges = [(n + 1, n * 7 % ROWS + 1, n % 3 / 4) for n in range(ROWS)]
    rows = [f"{letter}{u} {v} {w:.6f}" for u, v, w in edges]
    graph = nx.Graph((u, v) for u, v, w in edges if w >= 0.25)
    graph.add_nodes_from(range(1, ROWS + 1))
    check_components(skerry.label(with_rows({}, rows, header), min_weight=0.25).json(), graph)
    body = with_rows({25_000: letter + "0 1 1", 29_000: "x"}, rows, header)
    assert "0 at line 25001" in skerry.label(body).problem(422)


@pytest.mark.parametrize("shift", range(3))
def test_a_character_may_lie_across_the_blocks_that_are_checked(skerry, shift):
    body = "#" + " " * shift + "李" * 400_000 + "\nsource,target\n李,é\n"
    assert skerry.label(body).json()["vertices"] == ["é", "李"]
