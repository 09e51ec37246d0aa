"""Draws the sample pictures and volumes beside this file. They are synthetic, and seeded."""

from pathlib import Path

import nibabel
import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage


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


def nuclei(rng: np.random.Generator) -> NDArray[np.uint8]:
    """Nuclei in blue, with dark nucleoli and some cut by the edge, and a marker in green."""
    stain = cells(rng)[16:-16, 16:-16]
    labels, count = ndimage.label(stain > 80)
    for y, x in np.rint(ndimage.center_of_mass(stain, labels, range(1, count, 2))).astype(int):
        stain[y:y + 2, x:x + 2] = 20
    marker = rng.choice([30, 160], count + 1)[labels] * (labels > 0) + stain // 8
    return np.stack([np.zeros_like(stain), marker, stain], axis=-1).astype(np.uint8)


def clumps(rng: np.random.Generator, count: int = 36) -> tuple[NDArray[np.uint8], ...]:
    """Round nuclei of which many touch, and the number of the one that each pixel was drawn for."""
    y, x = np.mgrid[:160, :224]
    centres: list[NDArray[np.float64]] = []
    while len(centres) < count:
        centre = rng.uniform(13, np.array(y.shape) - 13)
        if all(np.hypot(*(centre - other)) > 15 for other in centres):
            centres.append(centre)
    radii = np.array([np.hypot(y - at[0], x - at[1]) / rng.uniform(8, 11) for at in centres])
    light = 190 * np.exp(-radii.min(axis=0) ** 12) + 4 * rng.integers(2, 6, y.shape)
    truth = (radii.argmin(axis=0) + 1) * (radii.min(axis=0) < 1)
    return light.astype(np.uint8), truth.astype(np.uint8)


def organs(rng: np.random.Generator) -> nibabel.Nifti1Image:
    """A segmentation of three organs, with stray voxels of each, in voxels of 1.5 x 1.5 x 3 mm."""
    voxels = np.zeros((64, 64, 32), np.uint8)
    voxels.flat[rng.integers(voxels.size, size=30)] = rng.integers(1, 4, 30)
    x, y, z = np.indices(voxels.shape)
    for value, (across, along, radius) in enumerate([(20, 24, 15), (46, 20, 9), (40, 46, 11)], 1):
        voxels[(x - across) ** 2 + (y - along) ** 2 + (2 * z - 32) ** 2 < radius**2] = value
    scan = nibabel.Nifti1Image(voxels, np.diag([1.5, 1.5, 3, 1]))
    scan.header.set_xyzt_units("mm")
    return scan


def rock(rng: np.random.Generator) -> list[NDArray[np.bool_]]:
    """Slices of a porous solid, with its pores in white."""
    field = ndimage.gaussian_filter(rng.random((40, 48, 48)), 1.5)
    return list(field > np.quantile(field, 0.78))


if __name__ == "__main__":
    folder = Path(__file__).parent
    for draw in (cells, maze, nuclei):
        picture = Image.fromarray(draw(np.random.default_rng(1)))
        picture.save(folder / (draw.__name__ + ".png"), optimize=True)
    for name, pixels in zip(["clumps", "clumps_truth"], clumps(np.random.default_rng(1))):
        Image.fromarray(pixels).save(folder / (name + ".png"), optimize=True)
    nibabel.save(organs(np.random.default_rng(1)), folder / "organs.nii.gz")
    first, *others = map(Image.fromarray, rock(np.random.default_rng(1)))
    first.save(folder / "rock.tif", save_all=True, append_images=others, compression="group4")
