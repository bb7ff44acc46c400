"""check_lines.py FOLDER: for each CSV file there, check that the other formats of that name say the same.

Prints the number of CSV files. A name tells what its lines are: see Schemas in internal/dev/testlines.
"""

import csv
import sys
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
import pyvista as pv
import xarray
from numpy.testing import assert_array_equal as same
from vtkmodules.vtkFiltersFlowPaths import vtkStreamTracer as Tracer

REASONS = {
    "boundary": Tracer.OUT_OF_DOMAIN, "masked": Tracer.OUT_OF_DOMAIN, "outside": Tracer.OUT_OF_DOMAIN,
    "surface": Tracer.OUT_OF_DOMAIN, "time": Tracer.OUT_OF_LENGTH, "length": Tracer.OUT_OF_LENGTH,
    "steps": Tracer.OUT_OF_STEPS, "stagnant": Tracer.STAGNATION, "closed": Tracer.FIXED_REASONS_FOR_TERMINATION_COUNT,
    "folded": Tracer.UNEXPECTED_VALUE, "crossings": int(Tracer.FIXED_REASONS_FOR_TERMINATION_COUNT) + 1,
    "crowded": int(Tracer.FIXED_REASONS_FOR_TERMINATION_COUNT) + 2,
}


class Table:
    """The columns of a CSV file, and what its name implies."""

    def __init__(self, path: Path) -> None:
        with path.open(newline="", encoding="utf-8") as file:
            names, *rows = csv.reader(file)
        self.text = {name.lstrip("'"): np.array([row[i].lstrip("'") for row in rows], str)
                     for i, name in enumerate(names)}
        self.name = path.stem
        self.last = self.name.startswith("last")
        self.section = "section" in self.name
        self.dots = self.last or self.section
        self.backward = self.name.endswith("backward")
        self.full = "face" in names
        self.both = self.full or self.name in ("thinned", "many")
        self.ids = self.text["id"].astype(np.int64)
        self.steps = self.text["step"].astype(np.int64)
        self.t = self.numbers("t")
        self.points = np.stack([self.numbers(c) for c in "xyz"], 1).astype("f8" if self.full else "f4")
        self.starts = np.flatnonzero(np.diff(self.ids, prepend=1))
        self.offsets = np.append(self.starts, len(rows))
        self.firsts, self.finals = self.offsets[:-1], self.offsets[1:] - 1

    def numbers(self, name: str) -> Any:
        return np.array([float(text or "nan") for text in self.text[name]])

    def check_attributes(self, arrays: Any) -> None:
        names = [name for name in list(self.text)[7:] if name not in ("source", "surface", "weight", "face")]
        assert bool(names) == (self.full or self.section or self.name == "backward")
        if self.section:
            assert set(self.text["crossing"]) == {"1", "-1", "0"} and arrays["crossing"].dtype.kind == "i"
            same(arrays["step"], self.steps)
        for name in names:
            got = arrays[name[:-2]][:, "xyz".index(name[-1])] if name.startswith("velocity") else arrays[name]
            same(got, self.numbers(name).astype(got.dtype), name)

    def check_ends(self, rows: Any, ends: dict[str, Any], legends: Any) -> None:
        same(ends["steps"], abs(self.steps[rows]))
        same(ends["t_end"], self.t[rows])
        for name in ("stop", "face", "surface") if self.full else ("stop",):
            same(np.append(legends[name + "_names"], "")[ends[name]], self.text[name][rows], name)

    def check_lines(self, rows: Any, arrays: Any) -> None:
        if self.full:
            same(arrays["source"], self.numbers("source")[rows])
            same(arrays["weight"], self.numbers("weight")[rows])


ODD = '=a<b> "é",100%'  # NetCDF allows no name to start so
END_NAMES = ("steps", "t_end", "stop", "face", "surface")


def check_npz(table: Table, path: Path) -> None:
    assert zipfile.ZipFile(path).testzip() is None
    z = dict(np.load(path))
    assert z["points"].dtype == table.points.dtype
    same(z["points"], table.points)
    same(z["offsets"], table.offsets)
    same(z["id"], table.ids[table.firsts])
    table.check_attributes(z)
    table.check_lines(table.firsts, z)
    if table.full or table.section:
        same(z["t"], table.t)
    if table.last or table.section and table.both:
        same(z["seed_point"], -1)
    else:
        same(table.steps[table.firsts + z["seed_point"]], 0)

    def side(index: int, lines: Any) -> dict[str, Any]:
        return {name: z[name][lines, index] for name in END_NAMES if name in z}

    every, several = slice(None), table.firsts != table.finals
    if table.backward:
        table.check_ends(table.firsts, side(0, every), z)
    else:
        table.check_ends(table.finals, side(1, every), z)
    if table.both:
        table.check_ends(table.firsts[several], side(0, several), z)
    else:
        same(z["stop_names"][z["stop"][:, int(table.backward)]], "not traced")


def check_netcdf(table: Table, path: Path) -> None:
    """Ids of over 32 bits make these files CDF-5. The arrays of lines are compared with those of the .npz."""
    ds, z = xarray.load_dataset(path), np.load(path.with_suffix(".npz"))
    assert ds["x"].dtype == table.points.dtype
    same(np.stack([ds.coords[name] for name in "xyz"], 1), table.points)
    same(ds["step"], table.steps)
    same(ds["t"], table.t)
    same(ds["rowSize"], np.diff(table.offsets))
    same(ds["trajectory"], z["id"])
    table.check_attributes({name: ds[name].values for name in ds} | {ODD: ds.get("attr_" + ODD)})
    for name in "source", "seed_point", "weight", *END_NAMES:
        assert (name in ds) == (name in z)
        if name in z:
            same(ds[name], np.append(z[name + "_names"], "")[z[name]] if name + "_names" in z else z[name], name)


def check_vtk(table: Table, path: Path) -> None:
    with pv.VtkErrorCatcher(raise_errors=True):
        mesh: Any = pv.read(path)
    if len(table.ids) == 0:
        assert mesh.n_points == mesh.n_cells == 0
        return
    same(mesh.points, table.points)
    table.check_attributes(mesh.point_data)
    if table.both or table.name == "backward":
        time = table.t if table.both else np.where(table.numbers("step") < 0, -1, 1) * table.numbers("time")
        same(mesh.point_data["IntegrationTime"], time)
    else:
        assert "IntegrationTime" not in mesh.point_data

    begins = np.full(len(table.ids), table.dots)
    begins[table.firsts] = True
    if table.name == "wrapped":
        begins[1:] |= (abs(np.diff(table.points.astype("f8"), axis=0))[:, [0, 2]] > 4).any(1)
        assert begins.sum() > len(table.firsts)
    firsts = np.flatnonzero(begins)
    sizes = np.diff(firsts, append=len(begins))
    repeats = np.ones(len(begins), int)
    repeats[firsts[sizes == 1]] = 1 if table.dots else 2
    cells = mesh.GetVerts() if table.dots else mesh.GetLines()
    assert mesh.n_cells == cells.GetNumberOfCells() == len(firsts)
    same(pv.convert_array(cells.GetConnectivityArray()), np.repeat(np.arange(len(begins)), repeats))
    same(pv.convert_array(cells.GetOffsetsArray()), np.append(0, np.cumsum(repeats))[np.append(firsts, len(begins))])

    data, line = mesh.cell_data, np.searchsorted(table.firsts, firsts, "right") - 1
    rows = (table.firsts if table.backward else table.finals)[line]
    if table.dots and table.both:
        rows = np.where((firsts == table.firsts[line]) | (table.steps < 0), table.firsts[line], rows)
    same(data["SeedIds"], table.ids[firsts])
    same(data["ReasonForTermination"], [int(REASONS[stop]) for stop in table.text["stop"][rows]])
    table.check_lines(firsts, data)
    table.check_ends(rows, {name: data[name] for name in END_NAMES if name in data}, mesh.field_data)
    if table.both and not table.dots:
        ends = {name: data[name + "_backward"][sizes > 1] for name in END_NAMES if name in data}
        table.check_ends(firsts[sizes > 1], ends, mesh.field_data)
    if table.name == "plain":
        assert mesh.tube(radius=0.1).n_points > 0


def check_osuflow(table: Table, path: Path) -> None:
    words, count = np.fromfile(path, "<i4"), len(table.firsts)
    same(words[8:9 + count], np.append(np.diff(table.offsets), -1))
    same(words[9 + count:].view("<f4").reshape(-1, 4), np.column_stack([table.points, table.t]).astype("f4"))
    t = table.t if count else np.zeros(1)
    same(words[:8].view("<f4"), np.array([0, 0, 0, t.min(), 8, 8, 8, t.max()], "f4"))


def main() -> None:
    paths = sorted(Path(sys.argv[1]).glob("*.csv"))
    for path in paths:
        print(path.stem, file=sys.stderr)
        table = Table(path)
        check_npz(table, path.with_suffix(".npz"))
        check_netcdf(table, path.with_suffix(".nc"))
        check_vtk(table, path.with_suffix(".vtp"))
        check_vtk(table, path.with_suffix(".vtk"))
        check_osuflow(table, path.with_suffix(".out"))
    print(len(paths))


if __name__ == "__main__":
    main()
