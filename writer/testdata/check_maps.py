"""check_maps.py FOLDER NAME: check that the value NAME of each map there is x + 10y + 100z, and q 1e100 times that.

Prints the number of files that were checked.
"""

import sys
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
import pyvista as pv
from numpy.testing import assert_allclose, assert_array_equal

LINKS = np.array(["=wäll,1/x+", "x-/x+"])[np.minimum(np.arange(24) % 4, 1)]


def q_at(sums: Any) -> Any:
    return np.concatenate([[np.nan, np.inf], sums[2:] * 1e100])


def check_npy(path: Path) -> None:
    values = np.load(path)
    assert values.shape == (4, 3, 2)
    if path.stem == "link":
        assert_array_equal(values.ravel("F"), LINKS)
    else:
        points = np.moveaxis(np.indices((4, 3, 2)), 0, -1) * [2, -0.5, 4] + [10, -20, 5]
        assert_allclose(values.ravel("F"), q_at((points @ [1, 10, 100]).ravel("F")))


def check(path: Path, name: str) -> None:
    arrays: Any
    if path.suffix == ".npz":
        assert zipfile.ZipFile(path).testzip() is None
        arrays = np.load(path)
        x, y, z = np.ix_(*(arrays[c] for c in "xyz")) if path.stem == "uneven" else (arrays[c] for c in "xyz")
        sums = (x + 10 * y + 100 * z).ravel("F")
        assert arrays["q"].shape == ((24,) if path.stem == "list" else (4, 3, 2))
        assert path.stem != "list" or arrays["id"].tolist() == list(range(100, 76, -1))
    else:
        arrays = pv.read(path)
        sums = np.array(arrays.points) @ [1, 10, 100]
        assert arrays.dimensions == (4, 3, 2) and arrays.point_data.active_scalars_name == "q"
    assert_allclose(arrays[name].ravel("F"), sums, rtol=1e-6, err_msg=path.name)
    assert_allclose(arrays["q"].ravel("F"), q_at(sums), rtol=1e-6, err_msg=path.name)
    assert_array_equal(np.array(arrays["link_names"])[arrays["link"].ravel("F")], LINKS)


paths = sorted(Path(sys.argv[1]).iterdir())
for each in paths:
    if each.suffix == ".npy":
        check_npy(each)
    else:
        check(each, sys.argv[2])
print(len(paths))
