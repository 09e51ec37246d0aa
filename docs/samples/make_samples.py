"""Draws the sample pictures beside this file. They are synthetic, and seeded."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image


def cells(rng: np.random.Generator, count: int = 40) -> NDArray[np.uint8]:
    """Bright ellipses that do not touch, and specks of dust, on a dark and noisy field."""
    y, x = np.mgrid[:192, :256]
    light = np.zeros(y.shape)
    centres: list[NDArray[np.float64]] = []
    while len(centres) < count:
        centre = rng.uniform(12, np.array(y.shape) - 12)
        if any(np.hypot(*(centre - other)) < 25 for other in centres):
            continue
        centres.append(centre)
        turned = (y - centre[0] + 1j * (x - centre[1])) * np.exp(1j * rng.uniform(0, np.pi))
        radius = np.hypot(turned.real / rng.uniform(6, 10), turned.imag / rng.uniform(4, 7))
        light += rng.uniform(150, 220) * np.exp(-radius ** 6)
    light.flat[rng.integers(light.size, size=25)] = 180
    return (light + 4 * rng.integers(2, 6, light.shape)).clip(0, 255).astype(np.uint8)


def maze(rng: np.random.Generator, rooms: int = 20, scale: int = 5) -> NDArray[np.bool_]:
    """White corridors between black walls, dug by a depth-first walk."""
    grid = np.zeros((2 * rooms + 1,) * 2, bool)
    grid[1, 1] = True
    trail = [(1, 1)]
    while trail:
        y, x = trail[-1]
        ways = [(y + dy, x + dx) for dy, dx in ((0, 2), (2, 0), (0, -2), (-2, 0))
                if 0 < y + dy < len(grid) and 0 < x + dx < len(grid) and not grid[y + dy, x + dx]]
        if ways:
            to = ways[rng.integers(len(ways))]
            grid[to] = grid[(y + to[0]) // 2, (x + to[1]) // 2] = True
            trail.append(to)
        else:
            trail.pop()
    return grid.repeat(scale, 0).repeat(scale, 1)


if __name__ == "__main__":
    for draw in (cells, maze):
        picture = Image.fromarray(draw(np.random.default_rng(1)))
        picture.save(Path(__file__).with_name(draw.__name__ + ".png"), optimize=True)
