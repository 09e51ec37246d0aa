"""What every section uses: the sizes, the daemon, and timing a request with each reply checked."""

import contextlib
import importlib
import statistics
from dataclasses import dataclass, field
from typing import Any, Iterable, Iterator, Optional

import bare
from arrays import receive_buffer
from checks import Check
from inputs import Graph
from report import figure, verdict
from wire import Connection, Reply, Request


@dataclass(frozen=True)
class Sizes:
    side: int  # of the large images; the others have a quarter of it
    volume_side: int
    scale: int  # a graph has 2**scale vertices
    maze_side: int
    text_edges: int
    repeats: int  # the fewest timed requests in a case
    patience_ms: float  # quick cases repeat for this long
    has_targets: bool = False


SIZES = {
    "full": Sizes(8192, 512, 22, 254, 10_000_000, repeats=3, patience_ms=100, has_targets=True),
    "small": Sizes(1024, 64, 14, 254, 500_000, repeats=3, patience_ms=100),
    "tiny": Sizes(128, 12, 8, 22, 2000, repeats=1, patience_ms=0),
}


@dataclass
class Timing:
    """Medians, in milliseconds."""
    whole: float  # by the client's clock
    stages: dict[str, float]  # by the daemon's
    reply_size: int
    iterations: int
    kernels: str

    @property
    def compute(self) -> float:
        return self.stages["compute"]


def start_daemon(*flags: str) -> Any:
    """A context manager for a daemon of our own, from SKERRY_BIN or the build folder."""
    return importlib.import_module("daemon").Daemon(*flags)


@dataclass
class Bench:
    url: str
    sizes: Sizes
    own_daemon: bool
    workloads: list[str]
    cpu_peers: bool
    profile: bool
    buffer: memoryview = field(default_factory=lambda: receive_buffer(1 << 16))

    def chosen(self, names: Iterable[str]) -> list[str]:
        return [name for name in names if not self.workloads or name in self.workloads]

    def judged(self, value: str, target: str, met: bool) -> str:
        return f"{value}, target {verdict(target, met)}" if self.sizes.has_targets else value

    def send(self, request: Request) -> Reply:
        with Connection(self.url) as connection:
            return connection.send(request)

    def _repeat(self, connection: Connection, request: Request,
                check: Optional[Check]) -> list[Reply]:
        """The replies after the first, which warms the pools and tells how large they are."""
        replies: list[Reply] = []
        while (len(replies) <= self.sizes.repeats
               or sum(reply.ms for reply in replies[1:]) < self.sizes.patience_ms):
            reply = connection.send(request, self.buffer)
            if check:
                check(reply)
            if len(reply.body) > len(self.buffer):
                self.buffer = receive_buffer(len(reply.body) + 4096)
            replies.append(reply)
        return replies[1:]

    def measure(self, request: Request, check: Check, url: str = "") -> Timing:
        with Connection(url or self.url) as connection:
            replies = self._repeat(connection, request, check)
            kernels = self._kernels(connection, request, check) if self.profile else ""
        stages = [reply.stages() for reply in replies]
        return Timing(statistics.median(reply.ms for reply in replies),
                      {name: statistics.median(one[name] for one in stages) for name in stages[0]},
                      len(replies[0].body),
                      statistics.median_low(reply.summary()["iterations"] for reply in replies),
                      kernels)

    def _kernels(self, connection: Connection, request: Request, check: Check) -> str:
        """From a request of its own, since timing each kernel slows the whole."""
        reply = connection.send(request.using(profile="true"), self.buffer)
        check(reply)
        return ", ".join(f"{kernel['name']} {figure(kernel['ms'])}"
                         + (f" (×{kernel['dispatches']})" if kernel["dispatches"] > 1 else "")
                         for kernel in reply.summary()["kernels"])

    def bare_socket_ms(self, request: Request, reply_size: int, unix: bool) -> float:
        with bare.server(unix) as url, Connection(url) as connection:
            replies = self._repeat(connection, bare.same_bytes(request, reply_size), None)
        return statistics.median(reply.ms for reply in replies)

    @contextlib.contextmanager
    def resident(self, graph: Graph) -> Iterator[dict[str, Any]]:
        """Keeps a graph on the device, and yields the options that query it."""
        name = f"bench-{graph.name}"
        self.send(graph.request(f"/graphs/{name}", "PUT"))
        try:
            yield {"graph": name, "output": "npy"}
        finally:
            self.send(Request(f"/graphs/{name}", method="DELETE"))
