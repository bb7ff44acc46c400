"""check_curved.py FOLDER: compare the Cartesian files of each curved grid with those that keep its coordinates.

Prints the number of grids that were checked.
"""

import sys
from pathlib import Path
from typing import Any

import numpy as np
import pyvista as pv
from numpy.testing import assert_allclose, assert_array_equal


def in_space(name: str, points: Any, vectors: Any) -> tuple[Any, Any]:
    a, b, c = points.astype(float).T
    zero = 0 * a
    if name == "shell":
        basis = [
            [np.sin(b) * np.cos(c), np.sin(b) * np.sin(c), np.cos(b)],
            [np.cos(b) * np.cos(c), np.cos(b) * np.sin(c), -np.sin(b)],
            [-np.sin(c), np.cos(c), zero],
        ]
        points = (a * np.array(basis[0])).T
    elif name == "wedge":
        basis = [[np.cos(b), np.sin(b), zero], [-np.sin(b), np.cos(b), zero], [zero, zero, zero + 1]]
        points = np.stack([a * np.cos(b), a * np.sin(b), c], axis=1)
    else:
        return points, vectors
    return points, np.einsum("pi,ijp->pj", vectors.astype(float), np.array(basis))


def check_lines(path: Path) -> None:
    own = np.load(path.with_suffix(".npz"))
    points, velocity = in_space(path.name, own["points"], own["velocity"])
    jumps = np.abs(np.diff(own["points"][:, 1])) > np.pi / 4
    cuts = np.delete(jumps, own["offsets"][1:-1] - 1).sum() if path.name == "wedge" else 0
    assert own["stop_names"][own["stop"][1, 1]] == "folded" and ",folded," in path.with_suffix(".csv").read_text()
    for suffix in ".vtp", ".vtk":
        mesh: Any = pv.read(path.with_suffix(suffix))
        assert_allclose(mesh.points, points, atol=1e-6)
        assert_allclose(mesh["velocity"], velocity, rtol=1e-6)
        assert_array_equal(mesh["cartesian"], own["cartesian"])
        assert mesh.n_lines == 20 + cuts
        assert set(mesh["ReasonForTermination"][mesh["stop"] == 10]) == {3}
    out = np.fromfile(path.with_suffix(".out"), "<f4")
    assert_allclose(out[8 + 21 :].reshape(-1, 4)[:, :3], points, atol=1e-6)


def check_nodes(path: Path) -> None:
    table = np.loadtxt(f"{path}-scalar.csv", delimiter=",", skiprows=1)
    points, vectors = in_space(path.name, table[:, :3], table[:, :3])
    mesh: Any = pv.read(f"{path}-scalar.vts")
    assert_array_equal(mesh["n"], table[:, 3])
    if path.name == "map":
        points[:, 0] %= 360
    else:
        assert_allclose(pv.read(f"{path}_0000.vts")["velocity"], vectors, atol=1e-5)
    assert_allclose(mesh.points, points, atol=1e-12)


def main() -> None:
    paths = [path.with_suffix("") for path in Path(sys.argv[1]).glob("*.npz")]
    for path in paths:
        check_lines(path)
        check_nodes(path)
    print(len(paths))


if __name__ == "__main__":
    main()
