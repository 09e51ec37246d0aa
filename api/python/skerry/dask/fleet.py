"""Whatever answers a task's questions: daemons that stand in for one another, or its own engine."""

from __future__ import annotations

import contextlib
import functools
import time
from dataclasses import dataclass
from typing import Callable, Iterator, Optional, Sequence, TypeVar, Union

from .._calls import Calls
from .._errors import SkerryError, Unreachable
from ..engine.engine import shared_engine
from ..remote.client import Client

T = TypeVar("T")
Urls = Optional[Union[str, Sequence[str]]]

# Busy, stopping or out of device memory; or, from a proxy, gone.
PASSING_STATUSES = (429, 502, 503, 507)
SHUN_SECONDS = 30.0
ROUNDS_UNANSWERED = 5

_shunned_until: dict[str, float] = {}


@functools.lru_cache(maxsize=256)
def _client(url: str, token: str | None, timeout: float) -> Client:
    return Client(url, token, timeout=timeout, retries=0)


@dataclass(frozen=True)
class Fleet:
    """Small enough to go into every task. Connections and engines belong to the process that uses
    it, so only tasks may ask it: a worker forked from a process with an engine could open none.
    """

    urls: tuple[str, ...]  # or none, for the engine in this process
    token: str | None = None
    timeout: float = 600

    @classmethod
    def at(cls, urls: Urls, token: str | None, timeout: float) -> Fleet:
        if urls is None:
            return cls(())
        listed = (urls,) if isinstance(urls, str) else tuple(urls)
        if not listed:
            raise ValueError("urls must name at least one daemon, or be None for the workers' own "
                             "engines")
        return cls(listed, token, timeout)

    def ask(self, turn: int, question: Callable[[Calls], T]) -> T:
        return self.ask_and_name(turn, question)[0]

    def ask_and_name(self, turn: int, question: Callable[[Calls], T]) -> tuple[T, int]:
        """Asks the daemon whose turn it is, and then the others. Also says whose turn answered.

        A daemon that did not answer goes to the back for a while. Busy ones are waited for.
        """
        if not self.urls:
            return question(shared_engine()), 0
        first = turn % len(self.urls)
        deadline = time.monotonic() + self.timeout
        rounds_unanswered = 0
        while True:
            now = time.monotonic()
            errors: list[SkerryError] = []
            for url in sorted(self.urls[first:] + self.urls[:first],
                              key=lambda url: _shunned_until.get(url, 0) > now):
                try:
                    return question(_client(url, self.token, self.timeout)), self.urls.index(url)
                except Unreachable as error:
                    _shunned_until[url] = time.monotonic() + SHUN_SECONDS
                    errors.append(error.with_traceback(None))
                except SkerryError as error:
                    if error.status not in PASSING_STATUSES:
                        raise
                    errors.append(error.with_traceback(None))

            waits = [error.retry_after for error in errors if error.retry_after is not None]
            rounds_unanswered = 0 if waits else rounds_unanswered + 1
            if rounds_unanswered == ROUNDS_UNANSWERED or time.monotonic() > deadline:
                raise next((error for error in errors if error.status), errors[0])
            time.sleep(min(waits) if waits else 0.1 * 2**rounds_unanswered)

    def ask_each(self, question: Callable[[Calls], T]) -> Iterator[T]:
        """The answers of those that can be reached, each of which is asked once."""
        if not self.urls:
            yield question(shared_engine())
        for url in self.urls:
            with _passing_over():
                yield question(_client(url, self.token, self.timeout))

    def most_edges(self) -> int:
        """How many edges any of them can take at once, even if no two share a vertex."""
        infos = list(self.ask_each(Calls.info)) or [self.ask(0, Calls.info)]
        return int(min(min(info["limits"]["max_vertices"] // 2, info["limits"]["max_edges"])
                       for info in infos))


@contextlib.contextmanager
def _passing_over() -> Iterator[None]:
    try:
        yield
    except SkerryError as error:
        if not isinstance(error, Unreachable) and error.status not in PASSING_STATUSES:
            raise
