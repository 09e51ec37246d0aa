"""Directions, lists of what was visited, separate searches, and sources and targets as parts."""

import csv
import io

import networkx as nx
import numpy as np
import pytest
from scipy import ndimage
from skimage import filters

import option_oracles as oracle
from algorithm_cases import (LARGE, Graph, dispatches, each, kept, noise, path, random_graph,
                             spiral, star)
from daemon import npy

BOUNDARY = "cut-along-this-line"


def bfs_with_parts(daemon, parts, **options):
    body = b"".join(
        f'--{BOUNDARY}\r\nContent-Disposition: form-data; name="{name}"\r\n\r\n'.encode()
        + (npy(part) if isinstance(part, np.ndarray) else part) + b"\r\n"
        for name, part in parts.items() if part is not None) + f"--{BOUNDARY}--\r\n".encode()
    headers = {"Content-Type": f"multipart/form-data; boundary={BOUNDARY}"}
    return daemon.bfs(body, headers=headers, **options)


def arcs(graph, direction="out"):
    """The vertex count, and the tails and heads of the arcs that a search follows."""
    edges = graph.edges.astype(np.int64)
    if direction == "both" or not graph.directed:
        edges = np.concatenate([edges, edges[:, ::-1]])
    return graph.count, *(edges[:, ::-1] if direction == "in" else edges).T


def pixel_arcs(mask, connectivity):
    reach = {4: 1, 6: 1, 8: 2, 18: 2, 26: 3}[connectivity]
    pairs = np.column_stack(oracle.neighbour_pairs(mask.shape, reach))
    return arcs(Graph(mask.size, pairs[mask.ravel()[pairs].all(axis=1)]))


def expect(all_arcs, sources, target=None, max_depth=None):
    found = oracle.search(*all_arcs, [int(one) for one in sources], target, max_depth)
    reached = np.flatnonzero(found["distances"] >= 0)
    visited = reached[np.argsort(found["distances"][reached], kind="stable")]
    return {**found, "visited": visited, "visited_distances": found["distances"][visited]}


def coordinates(pixels, shape):
    return np.column_stack(np.unravel_index(np.asarray(pixels, int), shape))


def flat(arrays, name, shape):
    """An array of a reply, with pixels as indices."""
    if shape and name in ("visited", "path"):
        return np.ravel_multi_index(arrays[name].T, shape)
    return arrays[name].ravel()


def check_single(reply, expected, shape=None):
    arrays, summary = reply.array(), reply.summary()
    assert len(arrays) > 0
    for name in arrays:
        assert np.array_equal(flat(arrays, name, shape), expected[name]), name
    assert [summary.get(name) for name in ("reached", "depth", "distance")] == [
        expected["reached"], expected["depth"], expected["distance"]]


def check_separate(reply, all_arcs, sources, targets, max_depth=None, shape=None):
    """Compares the rows at both ends, and a sample of the rest, with a search of their own."""
    arrays, count = dict(reply.array()), len(sources)
    assert reply.summary()["count"] == count == len(arrays["searches_reached"])
    assert ("searches_distance" in arrays) == (targets is not None)
    lists = {name: flat(arrays, name, shape)
             for name in ("visited", "visited_distances", "path") if name in arrays}
    for row in {0, count - 1, *np.random.default_rng(0).integers(count, size=25)}:
        target = None if targets is None else int(targets[row % len(targets)])
        expected = expect(all_arcs, [sources[row]], target, max_depth)
        for name in ("reached", "depth", "distance")[:2 if targets is None else 3]:
            assert arrays[f"searches_{name}"][row] == expected[name], (row, name)
        for name, joined in lists.items():
            offsets = arrays[name.split("_")[0] + "_offsets"]
            assert (offsets[0], offsets[-1]) == (0, len(joined))
            own = joined[offsets[row]:offsets[row + 1]]
            assert np.array_equal(own, expected[name]), (row, name)


@each("/bfs", "graph")
@pytest.mark.parametrize("direction", ["out", "in", "both"])
def test_directions_on_posted_and_resident_graphs(skerry, algorithm, direction):
    rng = np.random.default_rng(1)
    for seed in range(30 if LARGE else 3):
        count = int(2 ** rng.uniform(3, 13))
        graph = random_graph(seed, count, count * int(rng.choice([1, 2, 12])), seed != 2, 2)
        sources, target = graph.edges[:2, 1].tolist(), int(rng.integers(count))
        expected = expect(arcs(graph, direction), sources, target)
        with kept(skerry, graph) as name:
            for body, options in (graph.asked(None), graph.asked(name)):
                check_single(skerry.bfs(body, source=sources, target=target, direction=direction,
                                        fields="distances,predecessors,path,levels,visited",
                                        algorithm=algorithm, output="npz", **options), expected)


def test_direction_in_needs_to_know_that_a_graph_is_undirected(skerry):
    body = {"edges": [[0, 1]]}
    assert "directed=true" in skerry.bfs(body, source=0, direction="in").problem(422)
    found = skerry.bfs(body, source=0, direction="in", directed=False).json()
    assert found["distances"] == [0, 1] and "warnings" not in found


def test_visited_lists_ids_and_nothing_of_the_rest(skerry):
    body = {"edges": [["m", "z"], ["m", "b"], ["z", "a"], ["x", "y"]], "source": "m"}
    found = skerry.bfs(body, fields="visited").json()
    assert (found["visited"], found["visited_distances"]) == (list("mbza"), [0, 1, 1, 2])
    assert "vertices" not in found
    table = skerry.bfs(body, fields="visited", output="csv").ok().body
    assert table == b"vertex,distance\nm,0\nb,1\nz,1\na,2\n"
    table = skerry.bfs({"image": [[1, 1], [1, 0]]}, source=(0, 1), fields="visited", output="csv")
    assert table.ok().body == b"y,x,distance\n0,1,0\n0,0,1\n1,0,2\n"


def test_replies_do_not_grow_with_the_graph(skerry):
    skerry.request("PUT", "/graphs/long", 3 * path(0, 100_000), input="graph").ok()
    for asked in ({"fields": "visited", "max_depth": 4}, {"target": 12}):
        reply = skerry.bfs(graph="long", source=0, output="npz", **asked)
        assert reply.array()[asked.get("fields", "path")].tolist() == [0, 3, 6, 9, 12]
        assert len(reply.body) < 1000
    skerry.request("DELETE", "/graphs/long").ok()


@pytest.mark.parametrize("steps", [1, 2, 64, 65, 128, 129, 3000])
def test_paths_that_are_traced_and_doubled(skerry, steps):
    graph, ids = Graph(3000, path(0, 3000)).shuffled(steps)
    found = skerry.bfs(graph.edges, source=ids[0], target=ids[steps - 1], output="npy",
                       **graph.options)
    assert np.array_equal(found.array(), ids[:steps])


@pytest.mark.parametrize("count", [1, 33, 100, 1024, 2100] if LARGE else [1, 33, 1100])
def test_separate_searches_of_graphs(skerry, count):
    rng = np.random.default_rng(count)
    for seed in range(12 if LARGE else 3):
        graph = random_graph(seed, 400, int(rng.choice([300, 600, 3000])), seed != 1, 3)
        direction, max_depth = rng.choice(["out", "in", "both"]), [None, 2, None][seed % 3]
        sources = rng.integers(400, size=count)
        targets = [rng.integers(400, size=count), None, rng.integers(400, size=1)][seed % 3]
        places = {"source": sources.tolist()}
        if targets is not None:
            places["target"] = targets.tolist()
        with kept(skerry, graph) as name:
            body = places if seed else {**places, "edges": graph.edges.tolist()}
            reply = skerry.bfs(body, **graph.asked(name if seed else None)[1], separately=True,
                               fields="visited" if targets is None else "visited,path",
                               direction=direction, max_depth=max_depth, output="npz")
        check_separate(reply, arcs(graph, direction), sources, targets, max_depth)


def test_separate_searches_that_visit_more_than_was_guessed(skerry):
    graph, sources = random_graph(8, 600, 2000), np.arange(600)
    reply = skerry.bfs(graph.edges, source=sources.tolist(), separately=True, fields="visited",
                       output="npz", **graph.options)
    check_separate(reply, arcs(graph), sources, None)
    assert len(reply.array()["visited"]) > 2**18


def test_separate_paths_past_hubs_and_along_chains(skerry):
    """Both take more than one dispatch to trace, and the hub's row is cut into long chunks."""
    leaves = np.arange(1500, 81_500)
    graph = Graph(81_500, np.concatenate([path(0, 1500), star(1499, leaves)]))
    sources, targets = [81_499, 0, 7], [0, 50_000, 7]
    reply = skerry.bfs(graph.edges, source=sources, target=targets, separately=True, fields="path",
                       output="npz", **graph.options)
    check_separate(reply, arcs(graph), sources, targets)


@pytest.mark.parametrize("shape, connectivity", [((30, 41), 4), ((30, 41), 8), ((7, 9, 11), 18)])
def test_separate_searches_of_images(skerry, shape, connectivity):
    mask = noise(2, shape, 0.6)
    sources, targets = np.random.default_rng(3).choice(np.flatnonzero(mask), (2, 70))
    targets[0] = np.flatnonzero(~mask)[0]
    reply = bfs_with_parts(skerry, {"image": mask, "source": coordinates(sources, shape),
                                    "target": coordinates(targets, shape)},
                           separately=True, fields="visited,path", connectivity=connectivity,
                           output="npz")
    check_separate(reply, pixel_arcs(mask, connectivity), sources, targets, shape=shape)


def test_separate_searches_as_json_and_csv(skerry):
    def ask(**options):
        return skerry.bfs({"edges": [["a", "b"], ["b", "c"], ["x", "y"]], "source": ["a", "x", "c"],
                           "target": "c"}, separately=True, **options)

    assert ask().json()["searches"] == {"reached": [3, 2, 1], "depth": [2, 1, 0],
                                        "distance": [2, -1, 0]}
    found = ask(fields="path").json()
    assert (found["path"], found["path_offsets"]) == (list("abcc"), [0, 3, 3, 4])
    for fields, table in {"none": "search,reached,depth,distance 0,3,2,2 1,2,1,-1 2,1,0,0",
                          "path": "search,distance,vertex 0,0,a 0,1,b 0,2,c 2,0,c",
                          "visited": "search,vertex,distance 0,a,0 0,b,1 0,c,2 1,x,0 1,y,1 2,c,0"
                          }.items():
        assert ask(fields=fields, output="csv").ok().body.decode().split() == table.split()


@pytest.mark.parametrize("options, words", [
    ({"target": [0, 1, 2]}, "3 targets and 2 sources"), ({"fields": "levels"}, "`levels`"),
    ({"algorithm": "scan"}, "one search at a time"), ({"fields": "path"}, "needs a `target`")])
def test_separate_searches_that_are_refused(skerry, options, words):
    reply = skerry.bfs({"edges": [[0, 1], [1, 2]]}, source=[0, 1], separately=True, **options)
    assert words in reply.problem(422)


@pytest.mark.parametrize("shape", [(12, 20, 30), (40, 2), (1, 90), (90, 1), (20, 30, 1)])
def test_from_one_face_to_the_nearest_pixel_of_another(skerry, shape):
    mask, connectivity = noise(4, shape, 0.7), 26 if len(shape) == 3 else 8
    inlet, outlet = np.zeros((2, *shape), bool)
    inlet[0] = outlet[-1] = mask.flat[0] = True
    all_arcs, sources = pixel_arcs(mask, connectivity), np.flatnonzero(inlet & mask)
    distances = np.where(outlet.ravel(), expect(all_arcs, sources)["distances"], -1)
    nearest = int(np.argmin(np.where(distances < 0, mask.size, distances)))
    expected = expect(all_arcs, sources, nearest if distances.max() >= 0 else mask.size - 1)
    listed = coordinates(np.repeat(sources, 3), shape)
    as_text = "\n".join(",".join(map(str, row)) for row in listed).encode()
    for source, target in ((inlet, outlet), (listed, np.argwhere(outlet)), (as_text, outlet)):
        check_single(bfs_with_parts(skerry, {"image": mask, "source": source, "target": target},
                                    fields="visited,path,distances,predecessors", output="npz",
                                    connectivity=connectivity), expected, shape)


def test_ids_as_parts(skerry):
    graph = random_graph(7, 3000, 4000, directed=True)
    sources, targets = np.random.default_rng(7).integers(3000, size=(2, 200))
    few, mask = sources[:9], np.isin(np.arange(3000), sources[:9])
    with kept(skerry, graph) as name:
        for source in (few, mask, "\n".join(map(str, few)).encode(), str(few.tolist()).encode()):
            for body, options in (graph.asked(None), graph.asked(name)):
                check_single(bfs_with_parts(skerry, {"edges": body, "source": source},
                                            fields="visited", output="npz", **options),
                             expect(arcs(graph), few))
        reply = bfs_with_parts(skerry, {"source": sources, "target": targets}, graph=name,
                               separately=True, output="npz")
        check_separate(reply, arcs(graph), sources, targets)
        assert "3000" in bfs_with_parts(skerry, {"source": b"1\n3000\n"}, graph=name).problem(422)
        assert "no place" in bfs_with_parts(skerry, {"source": mask & False},
                                            graph=name).problem(400)


def test_the_nearest_of_several_vertices(skerry):
    edges = b"source,target\nme,a\nme,b\na,shop2\nb,shop1\nshop1,shop0\nx,shop3\n"
    parts = {"edges": edges, "target": b"shop3\nshop2\nshop1\nshop0\n"}
    found = bfs_with_parts(skerry, parts, source="me").json()
    assert (found["distance"], found["path"], found["reached"]) == (2, ["me", "b", "shop1"], 5)
    found = bfs_with_parts(skerry, parts, source="me", max_depth=1).json()
    assert (found["distance"], found["path"], found["reached"]) == (-1, [], 3)


def test_a_search_above_otsus_threshold(skerry):
    image = np.array([[200, 210, 20, 220], [10, 190, 15, 205]], np.uint8)
    found = skerry.bfs(image, source=(0, 0), threshold="otsu").json()
    assert found["threshold"] == filters.threshold_otsu(image)
    assert found["distances"] == [[0, 1, -1, -1], [-1, 2, -1, -1]]


@pytest.mark.parametrize("part", [b"0,3\n2,1", b"y,x\n0,3\n2,1\n", b'"X";"Y"\r\n3;0\r\n1;2\r\n',
                                  b",x,y\n0,3,0\n1,1,2\n", b"[[0, 3], [2, 1]]\n"])
def test_coordinates_as_people_save_them(skerry, part):
    found = bfs_with_parts(skerry, {"image": np.ones((4, 4), bool), "source": part}, max_depth=0,
                           fields="visited").json()
    assert found["visited"] == [[0, 3], [2, 1]]


@pytest.mark.parametrize("part, warnings", [(b"2,1\n", 0), (b"about 0,3\n2,1\n", 1)])
def test_one_place_is_no_oddity_but_a_skipped_row_is(skerry, part, warnings):
    found = bfs_with_parts(skerry, {"image": np.ones((4, 4), bool), "source": part}, max_depth=0,
                           fields="visited").json()
    assert found["visited"] == [[2, 1]]
    assert ["skipped" in text for text in found.get("warnings", [])] == [True] * warnings


@pytest.mark.parametrize("part, status, words", [
    (b"", 400, "`source` lists no place"), (np.zeros((0, 2), int), 400, "`source` lists no place"),
    (b"\0\1\2", 415, "`source`"), (b"[[0, 1], [2", 400, "`source`")])
def test_parts_without_a_place(skerry, part, status, words):
    reply = bfs_with_parts(skerry, {"image": np.ones((4, 4), bool), "source": part},
                           separately=True)
    assert words in reply.problem(status)


def test_a_blocked_inlet_reaches_nothing(skerry):
    image, inlet = np.array([[0, 0], [1, 1]], bool), np.array([[1, 1], [0, 0]], bool)
    found = bfs_with_parts(skerry, {"image": image, "source": inlet}, target=(1, 1),
                           fields="distances,levels,visited,path").json()
    assert (found["reached"], found["distance"], found["distances"]) == (0, -1, [[-1, -1]] * 2)
    assert found["levels"] == found["visited"] == found["path"] == []


def test_a_million_sources(skerry):
    seeds = noise(5, (1100, 1100), 0.85)
    expected = ndimage.distance_transform_cdt(~seeds, "taxicab")
    for source in (seeds, np.argwhere(seeds).astype(np.int32)):
        reply = bfs_with_parts(skerry, {"image": np.ones_like(seeds), "source": source},
                               output="npy")
        assert seeds.sum() > 10**6 and np.array_equal(reply.array(), expected)


@pytest.mark.parametrize("source, options, words", [
    (np.ones((3, 3), bool), {}, "(3, 4), or a row of 2"),
    (np.array([[0, 0], [1, 4]]), {}, "Row 1 of the part `source` has 4 for x"),
    (np.array([[0.5, 0]]), {}, "whole number"), (np.array([[-1, 0]]), {}, "-1 for y"),
    (np.array([[0, 0], [0, 1]]), {}, "0,1 is a background pixel"),
    (np.array([[0, 0], [0, 1]]), {"separately": True}, "0,1 is a background pixel"),
    (np.ones((3, 4), bool), {"separately": True}, "not a mask"),
    (np.array([[0, 0]]), {"source": (0, 0)}, "both an option and a part")])
def test_parts_that_are_refused(skerry, source, options, words):
    reply = bfs_with_parts(skerry, {"image": np.eye(3, 4, dtype=bool), "source": source}, **options)
    assert words in reply.problem(422)


def winding(seed, side, loops):
    """Corridors that double back, with dead ends, shortcuts, rooms and a ring that is cut off."""
    rng, mask = np.random.default_rng(seed), spiral(side)
    mask[tuple(rng.integers(side // 6, side - side // 6, size=(2, loops)))] = True
    for y, x in rng.integers(side // 4, side // 2, size=(loops // 8, 2)):
        mask[y:y + 9, x:x + 9] = True
    return np.hstack([mask, np.zeros((side, 1), bool), ~np.pad(np.ones((side - 2, 3), bool), 1)])


def check_deep_search(daemon, mask, connectivity, case):
    """Searches from the corner, wholly or up to a limit. Returns the kernels that ran."""
    all_arcs = pixel_arcs(mask, connectivity)
    whole = expect(all_arcs, [0])
    target = int(whole["visited"][-100 * case]) if case % 4 == 1 else None
    max_depth = whole["depth"] - 100 if case % 4 == 3 else None
    reply = daemon.bfs(mask, source=(0,) * mask.ndim, connectivity=connectivity, output="npz",
                       target=target and np.unravel_index(target, mask.shape), max_depth=max_depth,
                       fields="distances,path" if target else "distances", profile=True)
    check_single(reply, expect(all_arcs, [0], target, max_depth), mask.shape)
    return dispatches(reply.summary())


@pytest.mark.parametrize("connectivity", [4, 8, 6, 26])
def test_corridors(skerry, connectivity):
    crossed = 0
    for seed in range(40 if LARGE else 4):
        mask = winding(seed, 150, [0, 30, 400, 30][seed % 4])
        if connectivity in (6, 26):
            mask = np.stack([mask, noise(seed, mask.shape, 0.001)], seed % 3)
            mask.flat[0] = True
        crossed += "relax_junctions" in check_deep_search(skerry, mask, connectivity, seed)
    assert crossed >= 3


@pytest.mark.parametrize("connectivity", [4, 8])
def test_wider_passages(skerry, connectivity):
    """Rough passages lead to a field of noise, in which tiles take many rounds and visits."""
    for seed in range(40 if LARGE else 4):
        passages = np.kron(spiral(48 + seed % 7), np.ones((4, 4), bool))
        passages |= noise(seed, passages.shape, 0.05)
        field = noise(seed, (len(passages), 127 + seed % 3), 0.62 if connectivity == 4 else 0.45)
        field[:, 0] = False
        field[-3, :30] = field[-30:, 29] = True
        mask = np.hstack([passages, field])
        assert "relax_tiles" in check_deep_search(skerry, mask.T if seed % 2 else mask,
                                                  connectivity, seed)


def test_a_passage_through_the_corners_of_tiles(skerry):
    y, x = np.ogrid[:256, :4096]
    mask = (abs((x + 256) % 512 - 255.5) - 0.5 == y) | (abs((x + 256) % 512 - 255.5) - 1.5 == y)
    mask |= np.roll(mask, 1, axis=1) & (y % 64 > 3) & (y % 64 < 60)
    assert "relax_tiles" in check_deep_search(skerry, mask, 8, 0)


def test_a_spiral_takes_few_iterations(skerry):
    mask = spiral(512)
    reply = skerry.bfs(mask, source=(0, 0), output="npz")
    check_single(reply, expect(pixel_arcs(mask, 4), [0]), mask.shape)
    assert reply.summary()["iterations"] < reply.summary()["depth"] / 20


@pytest.mark.parametrize("name", ["wiki-Vote.txt", "p2p-Gnutella08.txt.gz"])
def test_real_graphs_against_networkx(skerry, corpus, name):
    file = corpus / "graphs" / name
    graph = nx.read_edgelist(file, create_using=nx.DiGraph, nodetype=int)
    sources, targets = np.random.default_rng(6).choice(list(graph), (2, 40)).tolist()
    for direction, view in (("out", graph), ("in", graph.reverse(False)),
                            ("both", graph.to_undirected(as_view=True))):
        asked = {"directed": True, "direction": direction}
        hops = nx.single_source_shortest_path_length(view, sources[0], 3)
        table = skerry.bfs(file.read_bytes(), source=sources[0], max_depth=3, fields="visited",
                           output="csv", **asked).ok().body.decode()
        assert [(int(row["distance"]), int(row["vertex"]))
                for row in csv.DictReader(io.StringIO(table))] == sorted(zip(hops.values(), hops))
        found = skerry.bfs(file.read_bytes(), source=sources, target=targets, separately=True,
                           **asked).json()
        assert found["searches"]["distance"] == [
            nx.shortest_path_length(view, *pair) if nx.has_path(view, *pair) else -1
            for pair in zip(sources, targets)]
