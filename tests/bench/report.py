"""Results as Markdown tables."""

from dataclasses import dataclass, field
from typing import Optional

from peers import Peer


@dataclass
class Row:
    work: str
    ms: Optional[float] = None
    peers: list[Peer] = field(default_factory=list)
    target: Optional[float] = None  # the most milliseconds that meet it
    floor: Optional[float] = None
    more: dict[str, str] = field(default_factory=dict)  # further columns
    kernels: str = ""

    @property
    def best_peer(self) -> Optional[Peer]:
        return fastest(self.peers)


def fastest(peers: list[Peer]) -> Optional[Peer]:
    return min(peers, key=lambda peer: peer.ms) if peers else None


def figure(value: Optional[float]) -> str:
    if value is None:
        return ""
    return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}".rstrip(".")


def verdict(target: str, met: bool) -> str:
    return f"{target}: {'met' if met else '**missed**'}"


def _cells(row: Row, with_targets: bool) -> dict[str, str]:
    cells = dict.fromkeys(["Work", "Skerry, ms", "Best peer", "Peer, ms", "Peer ÷ Skerry",
                           "Target, ms", "Floor, ms", "Also timed in this run, ms"], "")
    cells.update({"Work": row.work, "Skerry, ms": figure(row.ms), "Floor, ms": figure(row.floor)})
    best = row.best_peer
    if best and row.ms:
        cells["Best peer"] = best.name + (" †" if best.recorded else "")
        cells["Peer, ms"] = figure(best.ms)
        cells["Peer ÷ Skerry"] = figure(best.ms / row.ms)
    if with_targets and row.target and row.ms:
        cells["Target, ms"] = verdict(f"≤ {figure(row.target)}", row.ms <= row.target)
    cells["Also timed in this run, ms"] = ", ".join(
        f"{peer.name} {figure(peer.ms)}" for peer in row.peers
        if not peer.recorded and peer is not best)
    return {**cells, **row.more}


def markdown(rows: list[Row], with_targets: bool) -> str:
    """A table without its empty columns, and then the kernels' times if there are any."""
    cells = [_cells(row, with_targets) for row in rows]
    names = [name for name in dict.fromkeys(name for row in cells for name in row)
             if any(row.get(name) for row in cells)]
    table = [names, ["---"] * len(names), *([row.get(name, "") for name in names] for row in cells)]
    lines = ["| " + " | ".join(line) + " |" for line in table] if rows else []
    profiles = [f"- {row.work}: {row.kernels}" for row in rows if row.kernels]
    return "\n".join(lines + [""] * bool(profiles) + profiles)
