"""A bar chart of Skerry beside its best peer, as SVG."""

from html import escape

from report import Row, figure

WIDTH, LEFT, LONGEST_BAR, TOP, ROW_HEIGHT = 900, 330, 380, 58, 36
OURS, THEIRS = "#0b7285", "#adb5bd"


def _bar(y: int, length: float, colour: str, caption: str) -> str:
    return (f'<rect x="{LEFT}" y="{y}" width="{length:.1f}" height="13" fill="{colour}"/>'
            f'<text x="{LEFT + length + 6:.1f}" y="{y + 11}">{escape(caption)}</text>')


def svg(rows: list[Row], device: str) -> str:
    """Each pair of bars has a scale of its own, since the rows span three orders of magnitude."""
    pairs = [(row.work, row.ms, row.best_peer) for row in rows if row.ms and row.best_peer]
    height = TOP + ROW_HEIGHT * len(pairs) + 6
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" role="img" '
        f'width="{WIDTH}" font-family="sans-serif" font-size="12" fill="#212529">',
        f'<rect width="{WIDTH}" height="{height}" fill="#fff"/>',
        '<text x="12" y="22" font-size="15" font-weight="bold">'
        f'Skerry and the fastest peer on {escape(device)}</text>',
        '<text x="12" y="40">Whole calls: arrays, then tensors on the GPU, then files. '
        'Shorter is better, and each pair has its own scale.</text>']
    for index, (work, ms, peer) in enumerate(pairs):
        y, scale = TOP + ROW_HEIGHT * index, LONGEST_BAR / max(ms, peer.ms)
        parts += [f'<text x="{LEFT - 8}" y="{y + 18}" text-anchor="end">{escape(work)}</text>',
                  _bar(y, ms * scale, OURS, f"{figure(ms)} ms, Skerry"),
                  _bar(y + 14, peer.ms * scale, THEIRS, f"{figure(peer.ms)} ms, {peer.name}")]
    return "\n".join([*parts, "</svg>\n"])
