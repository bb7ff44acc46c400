"""Fields from xarray and PyVista are those of their files."""

import gc
import os

import flowtrace
import netCDF4
import numpy as np
import pytest
import pyvista
import xarray
from numpy.testing import assert_allclose, assert_array_equal


def write_ocean(path, calendar="standard", packed=False):
    rng = np.random.default_rng(5)
    axes = {
        "time": ([0, 24, 48], {"units": "hours since 2020-02-28", "calendar": calendar}),
        "depth": ([0, 10, 50], {"units": "m", "positive": "down"}),
        "lat": ([3, 2, 1, 0], {"units": "degrees_north"}),
        "lon": ([10, 11, 12, 13, 14], {"units": "degrees_east"}),
    }
    with netCDF4.Dataset(path, "w") as file:
        for name, (values, attributes) in axes.items():
            file.createDimension(name, len(values))
            file.createVariable(name, "f8", name).setncatts(attributes)
            file[name][:] = values
        for name in "uo", "vo", "salt":
            variable = file.createVariable(name, "i2" if packed else "f4", tuple(axes), fill_value=-999)
            variable[:] = rng.integers(-40, 40, variable.shape)
            variable[:, :, 0, 0], variable[:, :, 3, 4] = -999, 77
            variable.setncatts({"units": "cm s-1", "valid_range": np.array([-40, 40], variable.dtype)})
            if packed:
                variable.setncatts({"scale_factor": np.float32(-0.25), "add_offset": np.float32(16)})


@pytest.mark.parametrize("opening", [{}, {"chunks": {"time": 1, "lat": 2}}, {"decode_cf": False}, "load"])
@pytest.mark.parametrize("file", [{}, {"calendar": "noleap"}, {"packed": True}])
def test_xarray_is_read_as_its_file(file, opening):
    write_ocean("v.nc", **file)
    dataset = xarray.load_dataset("v.nc") if opening == "load" else xarray.open_dataset("v.nc", **opening)
    keywords = {"pathlines": True, "time": "2020-02-28T06:00", "max_time": "30h", "attr": ["salt"]}
    want = flowtrace.open("v.nc", field="uo,vo").trace("random:300", **keywords)
    turned = dataset.transpose("lon", "time", "lat", "depth")
    got = flowtrace.from_xarray(turned, field="uo,vo").trace("random:300", **keywords)
    assert {"masked", "time"} <= set(want.stop[:, 1])
    for name in want.names:
        assert_array_equal(got[name], want[name], name)
    day = "2020-03-01" if file.get("calendar") else "2020-02-29"
    assert str(got.to_xarray()["time"].max().values).replace(" ", "T").startswith(day + "T12:00:00")


def test_selections_of_xarray():
    write_ocean("v.nc")
    dataset = xarray.open_dataset("v.nc")
    want = flowtrace.open("v.nc", field="uo,vo").probe([[11.5, 1.5, 10]], time="24h")
    assert_array_equal(flowtrace.from_xarray(dataset.isel(time=1, depth=1)).probe([[11.5, 1.5]]), want)
    members = xarray.concat([2 * dataset, dataset], "member")
    members["uo"].attrs = members["vo"].attrs = dataset["uo"].attrs
    with pytest.raises(flowtrace.Error, match='select="member=I"'):
        flowtrace.from_xarray(members)
    assert_array_equal(flowtrace.from_xarray(members, select={"member": 1}).probe([[11.5, 1.5, 10]], time="24h"), want)


def test_a_data_array_with_labelled_components(spin):
    array = xarray.DataArray(spin, dims=["x", "y", "z", "k"], coords={"k": ["u", "v", "w"]}).rename(k="part")
    assert_array_equal(flowtrace.from_xarray(array.transpose("y", "part", "z", "x")).probe([7, 4, 1]), [[0, 3, 0]])
    with pytest.raises(flowtrace.Error, match="neither space, time nor components"):
        flowtrace.from_xarray(array.isel(part=[1, 0, 2]))
    with pytest.raises(flowtrace.Error, match="from_xarray"):
        flowtrace.Field(array)


def grids():
    turned = pyvista.ImageData(dimensions=(6, 5, 4), origin=(1, 2, 3), spacing=(0.1, 0.3, 0.7))
    turned.direction_matrix = [[0, -1, 0], [0.6, 0, 0.8], [-0.8, 0, 0.6]]
    uneven = pyvista.RectilinearGrid([0, 1, 3, 4.0], [0, 2, 3.0], [0, 1, 5.0])
    for grid, extension in (turned, "vti"), (uneven, "vtr"):
        for count in grid.n_points, grid.n_cells:
            copy = grid.copy()
            copy["flow"] = np.random.default_rng(6).random((count, 3)) - 0.3
            yield copy, extension


@pytest.mark.parametrize(("grid", "extension"), list(grids()))
def test_pyvista_is_read_as_its_file(grid, extension):
    grid.save(f"v.{extension}")
    field = flowtrace.from_pyvista(grid, tmp=".")
    grid["flow"][:] = 0
    assert_array_equal(field.trace("random:50").points, flowtrace.open(f"v.{extension}").trace("random:50").points)
    del field
    gc.collect()
    assert os.listdir() == [f"v.{extension}"]


def test_what_pyvista_cannot_give():
    with pytest.raises(flowtrace.Error, match="UnstructuredGrid"):
        flowtrace.from_pyvista(next(grids())[0].cast_to_unstructured_grid())
    with pytest.raises(flowtrace.Error, match="MultiBlock"):
        flowtrace.from_pyvista(pyvista.MultiBlock())


def test_a_mesh_as_seeds(spin):
    mesh = pyvista.Sphere(radius=1, center=(4, 4, 2))
    assert_allclose(flowtrace.Field(spin).trace(mesh, steps=0).points, mesh.points)


def test_a_mesh_to_stop_at(spin):
    wall = pyvista.Plane(center=(4, 7, 2), direction=(1, 0, 0), i_size=6, j_size=6)
    lines = flowtrace.Field(spin).trace([7, 4, 1], stop_at=wall, last=True)
    assert_allclose(lines.points, [[4, 7, 1]], atol=1e-4)
    assert lines["surface"].tolist() == [["", "stop_at_0.obj"]]


def test_a_packed_range_that_has_lost_its_scale():
    write_ocean("v.nc", packed=True)
    dataset = xarray.open_dataset("v.nc")[["uo", "vo"]]
    louder = dataset.copy(data={name: dataset[name].values * 100 for name in dataset}).drop_encoding()
    with pytest.warns(flowtrace.Warning, match="valid_range for packed integers"):
        field = flowtrace.from_xarray(louder, mask=louder.lat + 0 * louder.lon < 3)
    assert_allclose(field.probe([11, 1, 0]), 100 * flowtrace.from_xarray(dataset).probe([11, 1, 0]), rtol=1e-6)
    assert np.isnan(field.probe([11, 2.5, 0])).all()
