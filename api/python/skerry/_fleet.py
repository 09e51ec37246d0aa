"""Several daemons that stand in for one another."""

from __future__ import annotations

import functools
import time
from dataclasses import dataclass
from typing import Callable

from ._errors import SkerryError, Unreachable
from ._result import Result
from .remote.client import Client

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
    """Small enough to go into every task. Connections belong to the process that uses it."""

    urls: tuple[str, ...]
    token: str | None = None
    timeout: float = 600

    def ask(self, turn: int, question: Callable[[Client], Result]) -> Result:
        """Asks the daemon whose turn it is, and then the others.

        A daemon that did not answer goes to the back for a while. Busy ones are waited for.
        """
        first = turn % len(self.urls)
        deadline = time.monotonic() + self.timeout
        rounds_unanswered = 0
        while True:
            now = time.monotonic()
            errors: list[SkerryError] = []
            for url in sorted(self.urls[first:] + self.urls[:first],
                              key=lambda url: _shunned_until.get(url, 0) > now):
                try:
                    return question(_client(url, self.token, self.timeout))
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
