"""The methods that Client and Engine share. They differ only in how a request is answered."""

from __future__ import annotations

import abc
import warnings
from typing import Any, TypeVar

from ._errors import SkerryWarning
from ._graphs import check_id_types
from ._inputs import Columns
from ._options import spelled
from ._request import CONDITIONS, WRITES, Request, prepare
from ._result import Result

Self = TypeVar("Self", bound="Calls")


class Calls(abc.ABC):
    _takes_cuda = False  # whether a CUDA tensor can stay where it is

    def __init__(self) -> None:
        self._versions: dict[str, str] = {}  # of each resident graph, as last written from here

    def label(self, data: Any = None, *, edges: Any = None, **options: Any) -> Result:
        """Finds connected components. `options` are those of POST /label.

        `data` is an image or volume as an array, a file's path or bytes, a scipy sparse matrix, a
        NetworkX graph or a table. In its place, `edges` takes pairs of ids, and `graph` the name
        of a resident graph. `vertices` lists further ids, `intensity` is an image to measure, and
        `reference` one to compare with.
        """
        return self._ask(self._query("label", data, edges, options))

    def bfs(self, data: Any = None, source: Any = None, *, edges: Any = None,
            **options: Any) -> Result:
        """Finds hop distances from `source`. `options` are those of POST /bfs.

        The input is given as for `label`. `source`, `target` and `avoid` are each an id, a tuple
        of coordinates, a list or an array of either, or a mask of booleans.
        """
        if source is None:
            raise TypeError("bfs needs source=, a vertex's id or a pixel's (y, x)")
        return self._ask(self._query("bfs", data, edges, {**options, "source": source}))

    def put_graph(self, name: str, data: Any = None, *, edges: Any = None,
                  **options: Any) -> Result:
        """Keeps a graph on the device, for `label(graph=name)` and `bfs(graph=name, ...)`."""
        return self._ask(self._write("put_graph", name, data, edges, options))

    def append_edges(self, name: str, data: Any = None, *, edges: Any = None,
                     **options: Any) -> Result:
        """Adds edges and new vertices to a resident graph: all of them, or on an error none."""
        return self._ask(self._write("append_edges", name, data, edges, options))

    def remove_edges(self, name: str, data: Any = None, *, edges: Any = None,
                     **options: Any) -> Result:
        """Takes edges out of a resident graph, and `vertices` with all of theirs; or on an error,
        nothing. With `skip_missing=True`, what the graph lacks is passed over.
        """
        return self._ask(self._write("remove_edges", name, data, edges, options))

    def get_edges(self, name: str, **options: Any) -> Result:
        """Gives a resident graph back as the table `edges`, and the `vertices` that have none."""
        options.setdefault("version", self._versions.get(name))
        return self._ask(Request("get_edges", spelled(options), name))

    def get_graph(self, name: str) -> Result:
        """Describes a resident graph."""
        return self._ask(Request("get_graph", name=name))

    def list_graphs(self) -> list[Result]:
        """Describes every resident graph."""
        return [Result(graph) for graph in self._answer(Request("list_graphs"))["graphs"]]

    def delete_graph(self, name: str, **options: Any) -> None:
        self._answer(Request("delete_graph", spelled(options), name))
        self._versions.pop(name, None)

    def info(self) -> dict[str, Any]:
        """The version, the device, the limits and the formats."""
        return self._answer(Request("info"))

    def algorithms(self) -> list[dict[str, Any]]:
        """What `algorithm=` can name, and the options that each supports."""
        return list(self._answer(Request("algorithms"))["algorithms"])

    @abc.abstractmethod
    def close(self) -> None: ...

    def __enter__(self: Self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @abc.abstractmethod
    def _answer(self, request: Request) -> dict[str, Any]:
        """The reply's fields, with its arrays among them."""

    def _label_runs(self, image: Any, **options: Any) -> Result:
        """Labels a plain array, but leaves `.labels` unpainted: it is a `Runs` or a `Dense`."""
        request = prepare("label", image, None, options, plain_array=True)
        request.paint = False
        return self._ask(request)

    def _query(self, operation: str, data: Any, edges: Any, options: dict[str, Any],
               plain_array: bool = False) -> Request:
        if options.get("graph") is not None:
            options.setdefault("version", self._versions.get(options["graph"]))
        return prepare(operation, data, edges, options, takes_cuda=self._takes_cuda,
                       plain_array=plain_array)

    def _write(self, operation: str, name: str, data: Any, edges: Any,
               options: dict[str, Any]) -> Request:
        """Refuses a table whose ids would change their type, before it changes a graph."""
        write = prepare(operation, data, edges, options, name, takes_cuda=self._takes_cuda)
        graph = write.graph
        if graph is not None and graph.may_mix_types() and isinstance(write.main, Columns):
            # The answer about its first row says which columns hold the ids.
            reading = {name: value for name, value in write.options.items()
                       if name not in (*CONDITIONS, "skip_missing")}
            self._answer(Request("label", reading, main=write.main.head(), graph=graph))
            check_id_types(graph, resident=True)
        return write

    def _ask(self, request: Request) -> Result:
        fields = self._answer(request)
        if request.name is not None and request.operation in WRITES:
            self._versions[request.name] = fields["version"]
        if "shape" in fields:
            fields["shape"] = tuple(fields["shape"])
        for warning in fields.setdefault("warnings", []):
            warnings.warn(warning, SkerryWarning, stacklevel=3)
        return Result(fields, request.options, request.kind)
