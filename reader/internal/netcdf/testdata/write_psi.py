"""Write fields in the layouts of Predictive Science's codes, each into a folder within the one given."""

import sys
from pathlib import Path

import h5py
import numpy as np
from cases import Array

MAIN = [np.geomspace(1, 2.5, 5), np.pi * np.linspace(0, 1, 7) ** 1.2, np.linspace(0, 2 * np.pi, 9)]


def half(main: Array) -> Array:
    """Return the centres of the cells, and a ghost beyond each end."""
    centres = (main[1:] + main[:-1]) / 2
    return np.r_[2 * main[0] - centres[0], centres, 2 * main[-1] - centres[-1]]


def write(path: Path, scales: list[Array], offset: int) -> None:
    """Write the field offset + r + 10 theta + cos(phi), with its scales attached in reverse as those codes do."""
    r, theta, *phi = np.meshgrid(*scales, indexing="ij")
    with h5py.File(path, "w") as f:
        f["Data"] = (offset + r + 10 * theta + sum(np.cos(p) for p in phi)).T.astype("f4")
        for a, scale in enumerate(scales):
            f[f"dim{a + 1}"] = scale.astype("f4")
            f["Data"].dims[a].attach_scale(f[f"dim{a + 1}"])


for layout in "pot3d", "mas", "old_pot3d", "old_mas", "collocated", "axisymmetric":
    folder = Path(sys.argv[1]) / layout
    folder.mkdir()
    for c, name in enumerate(["br", "bt", "bp", "rho"]):
        on_main = [layout == "collocated" or (a == c) != ("mas" in layout) for a in range(3)]
        scales = [main if on else half(main) for main, on in zip(MAIN, on_main, strict=True)]
        if "old" in layout:
            scales[2] = scales[2][:-1] if on_main[2] else scales[2][1:-1]
        for step in 1, 2:
            write(folder / f"{name}00{step}.h5", scales[: 2 if layout == "axisymmetric" else 3], 100 * c * step)
