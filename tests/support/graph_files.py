"""Seeded graphs, and checks of what the daemon reads from a file against NetworkX."""

import struct

import networkx as nx
import numpy as np

NAMES = ["Ada", "ada", "Zoë", "New York", "O'Neil", 'the "Rock"', "Smith, J", "a;b", "007", "7",
         "李", "x|y", "a-long-shared-prefix-1", "a-long-shared-prefix-2"]
WEIGHTS = [0.125, 0.5, 0.75, 2.0]


def random_graph(ids, edge_count=20, seed=0):
    """Directed and weighted, and with no vertex that lacks an edge."""
    random = np.random.default_rng(seed)
    graph = nx.DiGraph()
    for source, target in random.integers(len(ids), size=(edge_count, 2)):
        if source != target:
            graph.add_edge(ids[source], ids[target], weight=float(random.choice(WEIGHTS)))
    return graph


def ascending(ids):
    return sorted(ids, key=lambda id: id.encode() if isinstance(id, str) else id)


def vertices_of(reply):
    return reply.get("vertices", list(range(reply["num_vertices"])))


def check_components(reply, graph):
    order = ascending(graph)
    assert vertices_of(reply) == order
    labels = {}
    count = 0
    undirected = graph.to_undirected()
    for vertex in order:
        if vertex not in labels:
            labels.update(dict.fromkeys(nx.node_connected_component(undirected, vertex), count))
            count += 1
    assert reply["labels"] == [labels[vertex] for vertex in order]


def check_read(skerry, body, graph, entries=None, **options):
    """The body must give this graph's vertices, components and distances. Returns the warnings."""
    reply = skerry.label(body, **options).json()
    check_components(reply, graph)
    assert reply["num_edges"] == (graph.number_of_edges() if entries is None else entries)
    source = max(graph, key=graph.degree)
    found = skerry.bfs(body, source=source, **options).json()
    assert found["directed"] == graph.is_directed()
    distances = nx.single_source_shortest_path_length(graph, source)
    assert found["distances"] == [distances.get(vertex, -1) for vertex in ascending(graph)]
    return [text for text in reply.get("warnings", []) if "weak" not in text]


def at_least(graph, weight):
    kept = graph.copy()
    kept.remove_edges_from([(u, v) for u, v, w in graph.edges(data="weight") if w < weight])
    return kept


def padded(data):
    return data + bytes(-len(data) % 8)


def column_chunk(position, values, dtype):
    """Its validity and its offsets start late, as in a slice of an Arrow array."""
    present = np.array([False] * 3 + [value is not None for value in values])
    validity = b"" if present[3:].all() else np.packbits(present, bitorder="little").tobytes()
    chunk = struct.pack("<IHHQ", position, bool(validity), 3, len(values)) + padded(validity)
    if dtype is not None:
        return chunk + padded(np.array([value or 0 for value in values], dtype).tobytes())
    texts = [(value or "").encode(errors="surrogateescape") for value in values]
    offsets = np.cumsum([5, *map(len, texts)]).astype("<u8" if position % 2 else "<u4")
    return chunk + padded(offsets.tobytes()) + padded(b"".join(texts))


def columns_body(table, chunk_rows=None):
    """The columns format, from a dict of arrays, of lists in which None is missing, or of None for
    a column that is left out. Column k's chunks have `chunk_rows` + k rows."""
    rows = max(len(values) for values in table.values() if values is not None)
    head, chunks = struct.pack("<8sII", b"\x93COLUMNS", 1, len(table)), b""
    for position, (name, values) in enumerate(table.items()):
        name = name.encode() if isinstance(name, str) else b""
        kind, width, dtype = "x", 0, None
        if values is not None:
            known = [value for value in values if value is not None]
            if known and isinstance(known[0], str):
                kind, width = "t", 8 if position % 2 else 4
            else:
                dtype = np.asarray(known).dtype
                kind, width = dtype.kind, dtype.itemsize
            step = chunk_rows + position if chunk_rows else rows or 1
            chunks += b"".join(column_chunk(position, values[start:start + step], dtype)
                               for start in range(0, rows, step))
        head += struct.pack("<cBBBHHQ", kind.encode(), width, 0, 1, 0, len(name), rows)
        head += padded(name)
    return head + chunks


def read_columns(body):
    """A reply in the columns format, as nested lists by "name" or "table/name"."""
    at = 0

    def take(size):
        nonlocal at
        at += size + -size % 8
        return body[at - size - -size % 8:][:size]

    magic, version, count = struct.unpack("<8sII", take(16))
    assert (magic, version) == (b"\x93COLUMNS", 1)
    described = []
    for _ in range(count):
        kind, width, _, rank, table_size, name_size = struct.unpack("<cBBBHH", take(8))
        shape = struct.unpack(f"<{rank}Q", take(8 * rank))
        name = take(table_size + name_size).decode()
        described.append((f"{name[:table_size]}/{name[table_size:]}".lstrip("/"),
                          kind.decode(), width, shape))
    arrays = {}
    while at < len(body):
        position, _, _, count = struct.unpack("<IHHQ", take(16))
        name, kind, width, shape = described[position]
        if kind == "t":
            offsets = np.frombuffer(take(width * (count + 1)), f"<i{width}").tolist()
            text = take(offsets[-1])
            arrays[name] = [text[a:b].decode() for a, b in zip(offsets, offsets[1:])]
        else:
            values = np.frombuffer(take(width * count), f"<{kind}{width}")
            arrays[name] = values.reshape(shape).tolist()
    assert at == len(body) and len(arrays) == len(described)
    return arrays


def post_parts(skerry, path, parts, **options):
    """`parts` maps names to bytes or text."""
    body = b"".join(
        b'--cut\r\nContent-Disposition: form-data; name="%s"\r\n\r\n%s\r\n'
        % (name.encode(), data.encode() if isinstance(data, str) else data)
        for name, data in parts.items())
    return skerry.request("POST", path, body + b"--cut--\r\n",
                          {"Content-Type": "multipart/form-data; boundary=cut"}, **options)
