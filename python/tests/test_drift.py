"""Walls, diffusion, intervals and densities."""

import datetime
import pickle
from pathlib import Path

import flowtrace
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal


def test_intervals(spin):
    field = flowtrace.Field(spin, units="m/s", scalars={"step": spin[..., 0]})
    job = {"max_time": 4, "direction": "both", "attr": "step"}
    lines = field.trace([[5, 4, 1], [6, 4, 1]], interval=1.5, o=["a.csv", "a.npz", "a.vtp"], **job)
    assert lines["t"].tolist() == [-4, -3, -1.5, 0, 1.5, 3, 4] * 2
    assert lines["step"][3] == 0 and (np.diff(lines["step"][:7]) > 1).all()
    for same in "1.5s", datetime.timedelta(seconds=1.5), np.timedelta64(1500, "ms"):
        assert_array_equal(field.trace([5, 4, 1], interval=same, **job).points, lines[0])
    table, csv = lines.to_pandas(), pd.read_csv("a.csv")
    assert list(table) == list(csv)
    assert_array_equal(table[["step", "t"]], csv[["step", "t"]])
    assert_array_equal(lines[[1]].to_xarray()["step"], lines["step"][7:])
    pickle.loads(pickle.dumps(lines)).save("b.csv", "b.npz", "b.vtp")
    for kind in "csv", "npz", "vtp":
        assert Path(f"a.{kind}").read_bytes() == Path(f"b.{kind}").read_bytes()


@pytest.mark.parametrize(("diffusivity", "variances"), [(0.02, [0.08] * 3), ((0.02, 0.005), [0.08, 0.08, 0.02])])
def test_diffusivity_is_a_number_or_a_pair(spin, diffusivity, variances):
    ends = flowtrace.Field(0 * spin).trace([[4, 4, 2]] * 4000, max_time=2, diffusivity=diffusivity, last=True)
    assert_allclose(ends.points.var(axis=0), variances, rtol=0.1)


def test_walls_may_be_the_fields(spin):
    water = np.indices(spin.shape[:3])[0] < 7
    for walls, stop in (None, "masked"), ("slip", "time"):
        assert flowtrace.Field(spin, mask=water, walls=walls).trace([4, 1.5, 1], max_time=3).stop[0, 1] == stop


def test_a_density_is_an_array_that_knows_its_grid(spin):
    field = flowtrace.Field(spin, origin=(10, 0, 0))
    job = {"seeds": "line:15,4,1:17,4,1:5", "max_time": 3, "last": True}
    lines = field.trace(density=True, **job)
    density = lines.density
    assert density.shape == (9, 9, 5) and density.coordinates[0][0] == 10
    assert_allclose(density[:, :, 1].sum(), 15, rtol=1e-6)
    assert density.to_xarray().name == list(density.to_pandas())[-1] == density.to_pyvista().array_names[0] == "density"
    for kind in "vti", "png":
        assert_array_equal(field.trace(density=Path(f"a.{kind}"), **job).density, density)
        pickle.loads(pickle.dumps(density)).save(f"b.{kind}")
        assert Path(f"a.{kind}").read_bytes() == Path(f"b.{kind}").read_bytes()
    batches = list(field.batches(density=True, **job))
    for other in pickle.loads(pickle.dumps(lines)), lines[1:], batches[0]:
        assert isinstance(other.density, flowtrace.Density)
        assert_array_equal(other.density, density)
    with pytest.raises(flowtrace.Error, match="density=True"):
        _ = field.trace(density=False, **job).density


def test_the_density_of_a_staggered_field_lies_in_its_cells():
    channel = flowtrace.Field(np.ones((5, 3)), np.zeros((4, 4)))
    density = channel.trace("face:x-:30", density=True, last=True).density
    assert density.coordinates[0].tolist() == [0.5, 1.5, 2.5, 3.5]
    assert_allclose(density, np.ones((4, 3, 1)), rtol=1e-5)
