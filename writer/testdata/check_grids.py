"""check_grids.py FOLDER NAME: check that each vector there is its node's position, and each scalar x + 10y + 100z.

Prints the number of files that were checked.
"""

import sys
from pathlib import Path
from typing import Any

import numpy as np
import pyvista as pv
from numpy.testing import assert_allclose


def check_snapshot(path: Path, name: str) -> None:
    if path.suffix == ".npy":
        values = np.load(path)
        points = np.moveaxis(np.indices((4, 3, 2)), 0, -1) * [2, -0.5, 4] + [10, -20, 5]
    else:
        mesh: Any = pv.read(path)
        assert mesh.dimensions == (4, 3, 2)
        assert name in (mesh.point_data.active_vectors_name, mesh.point_data.active_scalars_name)
        values, points = mesh.point_data[name], np.array(mesh.points)
    if path.name.startswith("scalar"):
        points = points @ [1, 10, 100]
        points.flat[0] = np.nan
    assert_allclose(values, points, rtol=1e-6, err_msg=path.name)


def check_series(path: Path) -> None:
    reader: Any = pv.get_reader(path)
    assert reader.time_values == [0.5, 3]
    for time in reader.time_values:
        reader.set_active_time_value(time)
        mesh = reader.read()[0]
        assert_allclose(mesh["velocity"], mesh.points + time, err_msg=path.name)


def main() -> None:
    folder = Path(sys.argv[1])
    snapshots, series = [*folder.glob("vector-*"), *folder.glob("scalar-*")], list(folder.glob("*.pvd"))
    for path in snapshots:
        check_snapshot(path, sys.argv[2])
    for path in series:
        check_series(path)
    print(len(snapshots) + len(series))


if __name__ == "__main__":
    main()
