"""What the package raises. All of it survives pickling, so it can leave a worker process."""

from __future__ import annotations


class SkerryError(Exception):
    """A call that failed. `detail` says why, `code` is stable, and `status` is HTTP's."""

    def __init__(self, detail: str, status: int | None = None, code: str | None = None,
                 retry_after: float | None = None) -> None:
        super().__init__(detail, status, code, retry_after)
        self.detail = detail
        self.status = status
        self.code = code
        self.retry_after = retry_after

    def __str__(self) -> str:
        return self.detail if self.status is None else f"{self.detail} (status {self.status})"


class BadInput(SkerryError, ValueError):
    """The input or an option is at fault."""


class OutOfMemory(SkerryError, MemoryError):
    """The device has no room for the call."""


class Unreachable(SkerryError):
    """Nothing could answer: no engine is open, or no whole reply came from the daemon."""


class DamagedReply(Unreachable):
    """A reply came that breaks the rules of its format."""

    def __str__(self) -> str:
        return f"the daemon's reply is damaged: {self.detail}"


class SkerryWarning(UserWarning):
    """Something about the input that is worth a look."""


def refusal(detail: str, status: int, code: str | None,
            retry_after: float | None = None) -> SkerryError:
    kind = {400: BadInput, 422: BadInput, 507: OutOfMemory}.get(status, SkerryError)
    return kind(detail, status, code, retry_after)


def ambiguous(detail: str) -> SkerryError:
    """For an input with two readings. `detail` names the option that decides."""
    return BadInput(detail, 400, "ambiguous")


def malformed(detail: str) -> SkerryError:
    return BadInput(detail, 400, "malformed")
