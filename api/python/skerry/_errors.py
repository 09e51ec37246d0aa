"""What the client raises. All of it survives pickling, so it can leave a worker process."""

from __future__ import annotations


class SkerryError(Exception):
    """A request that failed. `detail` is the daemon's account of why, and `code` is stable."""

    def __init__(self, detail: str, status: int | None = None, code: str | None = None,
                 retry_after: float | None = None) -> None:
        super().__init__(detail, status, code, retry_after)
        self.detail = detail
        self.status = status
        self.code = code
        self.retry_after = retry_after

    def __str__(self) -> str:
        return self.detail if self.status is None else f"{self.detail} (HTTP {self.status})"


class BadInput(SkerryError, ValueError):
    """The input or an option is at fault."""


class Unreachable(SkerryError):
    """No whole reply came: the connection was refused, broke or timed out."""


class DamagedReply(Unreachable):
    """A reply came that breaks the rules of its format."""

    def __str__(self) -> str:
        return f"the daemon's reply is damaged: {self.detail}"


class SkerryWarning(UserWarning):
    """Something that the daemon assumed about the input."""
