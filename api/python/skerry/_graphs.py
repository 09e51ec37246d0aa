"""A graph in Python's objects as the inputs that the core is given."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Iterator

import numpy as np
from numpy.typing import NDArray

from ._arrow_files import file_kind, open_file
from ._cells import NO_STAND_INS, Draft, StandIns, as_text_column, cells_of, from_numbers, in_order
from ._edge_lists import (are_tuples, by_id, by_position, edges_alone, from_matrix, from_rows,
                          id_array, is_networkx, is_sparse, rows_table)
from ._errors import ambiguous
from ._id_types import IdSpace, are_mixed
from ._inputs import LEFT_OUT, TEXT, Column, Input, file_input, is_file, type_name
from ._options import as_list, is_on
from ._tables import (END_OPTIONS, Table, draft_of, is_indexed, is_table, open_table, read_edges,
                      read_ids)
from ._tensors import is_tensor, to_numpy


@dataclass
class Graph:
    """The inputs that the core is given, and how the ids in them relate to the caller's."""

    edges: Input | None = None
    vertices: Input | None = None
    directed: bool = False
    keyed: bool = False
    bipartite: bool = False
    nodes: NDArray[Any] | None = None  # the caller's ids, if positions in this were sent
    stand_ins: StandIns = field(default_factory=StandIns)
    # The caller's cells, unless ids="string" has said that their types do not matter.
    table: Table | None = None
    listed: Table | None = None

    def has_tuple(self, vertex: tuple[Any, ...]) -> bool:
        if self.nodes is not None:
            return vertex in self.nodes.tolist()
        return self.keyed or vertex in self.stand_ins

    def as_sent(self, vertices: Any, role: str, may_lack: bool = False) -> Any:
        if self.nodes is None:
            return list(map(self._with_stand_ins, vertices)) if self.stand_ins else vertices
        index = {vertex: position for position, vertex in enumerate(self.nodes.tolist())}
        found = []
        for vertex in vertices:
            position = index.get(vertex, index.get(str(vertex)))
            if position is None and not may_lack:
                raise ValueError(f"the {role} {vertex!r} is not a vertex of the graph")
            found.append(index.setdefault(vertex, len(index)) if position is None else position)
        return found

    def learn_ends(self, places: list[int]) -> None:
        """From the core, which chooses the columns unless options name them."""
        if self.table is not None and self.table.ends is None:
            self.table.ends = [[place] for place in places]

    def may_mix_types(self) -> bool:
        """Whether numbers and text might meet in ids whose columns are not yet known."""
        return self.table is not None and self.table.ends is None and are_mixed(
            self.table.drafts + (self.listed.drafts if self.listed else []))

    def id_drafts(self, part: int, side: int | None) -> list[Draft]:
        """The caller's columns for one part of the ids, of one side or of both."""
        if self.table is None:
            return []
        ends = self.table.ends or []
        drafts = [self.table.drafts[places[part]] for end, places in enumerate(ends)
                  if side in (None, end) and part < len(places)]
        if self.listed is not None and drafts and len(self.listed.id_places()) == len(ends[0]):
            drafts.append(self.listed.drafts[self.listed.id_places()[part]])
        return drafts

    def _with_stand_ins(self, vertex: Any) -> Any:
        if self.keyed and isinstance(vertex, (tuple, list)):
            return tuple(map(self.stand_ins.text_for, vertex))
        return self.stand_ins.text_for(vertex)


def is_graph(data: Any) -> bool:
    if is_file(data):
        return file_kind(data) is not None
    return is_sparse(data) or is_networkx(data) or is_table(data) or is_indexed(data)


def has_keys(options: dict[str, Any]) -> bool:
    return is_on(options.get("bipartite")) or len(as_list(options.get("source_columns"))) > 1


def _id_table(ids: Any, keyed: bool, id_column: Any = None) -> Table:
    """A list of ids, with a column for each part if they are keys."""
    if is_file(ids):
        return read_ids(open_file(ids, file_kind(ids) or ""), id_column)
    if is_table(ids):
        return read_ids(open_table(ids), id_column)
    if isinstance(ids, np.ndarray) and ids.ndim == 2:
        return Table([draft_of(cells) for cells in ids.T])
    cells: Any = draft_of(ids)
    is_keys = keyed and not isinstance(cells, Column) and are_tuples(cells)
    return Table(list(zip(*cells)) if is_keys else [cells])


def ids_input(ids: Any, keyed: bool, graph: Graph | None = None) -> Input:
    """`graph` is the one whose ids these are, if they may have been sent as others."""
    if is_file(ids) and not file_kind(ids):
        return file_input(ids)
    table = _id_table(ids, keyed)
    if graph is not None and (graph.nodes is not None or graph.stand_ins):
        columns = list(map(cells_of, table.drafts))
        listed = columns[0] if len(columns) == 1 else list(zip(*columns))
        table = _id_table(graph.as_sent(listed, "id"), keyed)
    return table.columns(NO_STAND_INS)


def _wants_weights(options: dict[str, Any]) -> bool:
    asked = {*as_list(options.get("fields")), *as_list(options.get("measure"))}
    return "min_weight" in options or bool(asked & {"edges", "bridges"})


def _refuse_a_grid(table: Table) -> None:
    """As a mask or an adjacency matrix is, in a DataFrame."""
    columns = [draft for draft in table.drafts
               if isinstance(draft, Column) and draft.kind not in (TEXT, LEFT_OUT)]
    if table.ends is not None or len(columns) < max(3, len(table.drafts)) or not len(columns[0]):
        return
    is_square = not table.names and len(columns[0]) == len(columns) > 3
    chunks: list[Any] = [chunk.values for column in columns for chunk in column.chunks]
    if is_square or all(np.isin(values[:stop], (0, 1)).all()
                        for stop in (64, None) for values in chunks):
        raise ambiguous("This table of numbers may be a grid and not a list of edges. Add "
                        'input="image" for pixels or input="graph" for edges. Pass an adjacency '
                        "matrix as a scipy sparse one.")


def _is_pairs(tensor: Any) -> bool:
    shape = tuple(tensor.shape)
    return len(shape) == 2 and 2 in shape and shape != (2, 3) and "int" in type_name(tensor.dtype)


def to_graph(data: Any, options: dict[str, Any], operation: str) -> Graph:
    """Changes `options` to suit the inputs."""
    graph, resident = Graph(), operation not in ("label", "bfs")
    weighted = operation != "remove_edges" and (resident or _wants_weights(options))
    if operation == "remove_edges":
        data = edges_alone(data, options)
    others = options.pop("vertices", None)
    if others is not None and "num_vertices" in options:
        raise ValueError("give num_vertices or vertices, not both")
    is_said_to_be_edges = "input" in options
    options.setdefault("input", "graph")

    if is_tensor(data):
        if _is_pairs(data) and others is None and not has_keys(options):
            return Graph(edges=data)
        data = to_numpy(data)
    elif isinstance(data, Iterator) and not is_table(data):
        data = list(data)  # whose first row shows whether the rows have names

    edges: Table | NDArray[Any]
    if is_file(data):
        edges = read_edges(open_file(data, file_kind(data) or ""), options, weighted)
    elif is_sparse(data):
        graph.directed = not is_on(options.get("bipartite"))
        edges = from_matrix(data, options, weighted)
    elif is_networkx(data):
        graph.directed = data.is_directed()
        nodes = in_order(list(dict.fromkeys([*data, *([] if others is None else others)])))
        graph.nodes = id_array(nodes)
        if resident and graph.nodes is not None:
            edges, others, graph.nodes = by_id(data, nodes, weighted), nodes, None
        else:
            edges, others = by_position(data, nodes, options, weighted), None
    elif is_table(data) or is_indexed(data):
        edges = read_edges(open_table(data), options, weighted)
        if not is_said_to_be_edges:
            _refuse_a_grid(edges)
    else:
        edges = from_rows(data, options)

    graph.keyed, graph.bipartite = has_keys(options), is_on(options.get("bipartite"))
    if isinstance(edges, np.ndarray):
        if edges.shape[1] == 2 and others is None and not graph.keyed:
            graph.edges = _narrowed(edges, "num_vertices" in options)
            return graph
        edges = rows_table([from_numbers(ends) for ends in edges.T])
    if edges.is_rows and options.keys() & {*END_OPTIONS, "link_by"}:
        edges.ends = None
    elif edges.is_rows and len(edges.drafts) == 3:
        _name_the_weights(edges, options, weighted)
    _add_inputs(graph, edges, others, options, resident)
    return graph


def _name_the_weights(edges: Table, options: dict[str, Any], weighted: bool) -> None:
    """The third of a row is its weight, so the core has nothing to guess."""
    weights = edges.drafts[2]
    is_numbers = isinstance(weights, Column) and weights.kind not in (TEXT, LEFT_OUT)
    if "min_weight" in options or weighted and is_numbers:
        options["columns"] = [0, 1] if "weight_column" in options else [0, 1, 2]
    else:
        edges.drafts.pop()


def check_id_types(graph: Graph, resident: bool) -> list[Draft]:
    """Returns the columns of those parts of the ids in which numbers and text meet."""
    mixed = []
    ends = graph.table.ends if graph.table else None
    for part in range(len(ends[0]) if ends else 0):
        for side in (0, 1) if graph.bipartite else (None,):
            if are_mixed(drafts := graph.id_drafts(part, side)):
                if resident:
                    raise ambiguous("These ids mix numbers with text, and a resident graph would "
                                    'give them all back as text. Add ids="string" to accept that.')
                IdSpace(drafts)  # refuses an id that is given in both ways
                mixed += drafts
    return mixed


def _add_inputs(graph: Graph, edges: Table, others: Any, options: dict[str, Any],
                resident: bool) -> None:
    listed = None
    if others is not None and is_file(others) and not file_kind(others):
        graph.vertices = file_input(others)
    elif others is not None:
        listed = _id_table(others, graph.keyed,
                           None if graph.keyed else options.get("id_column", "id"))
    tables = [edges, listed] if listed else [edges]
    graph.stand_ins = StandIns([cells for table in tables for cells in table.objects()],
                               not graph.vertices and not any(map(Table.has_typed_ids, tables)))
    if resident and graph.stand_ins:
        raise TypeError("a resident graph's ids are integers or strings, or tuples of them")
    if options.get("ids") != "string":
        graph.table, graph.listed = edges, listed
    mixed = set(map(id, check_id_types(graph, resident)))

    def typed(table: Table) -> Input:
        # In a key, a part from a column of numbers would differ from the same digits as text.
        drafts = [as_text_column(draft, graph.stand_ins) if graph.keyed and id(draft) in mixed
                  else draft for draft in table.drafts]
        return Table(drafts, table.names).columns(graph.stand_ins)

    graph.edges = typed(edges)
    if listed:
        graph.vertices = typed(listed)


def _narrowed(pairs: NDArray[Any], counted: bool) -> NDArray[Any]:
    narrow = counted and pairs.itemsize > 4 and (
        not pairs.size or (0 <= pairs.min() and pairs.max() < 2**31))
    return pairs.astype(np.int32, order="C") if narrow or pairs.itemsize < 4 else pairs
