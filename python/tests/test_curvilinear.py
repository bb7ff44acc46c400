"""Fields whose nodes have places of their own."""

import flowtrace
import numpy as np
import pytest
import pyvista
import xarray
from numpy.testing import assert_allclose

I, J, K = np.meshgrid(np.arange(7.0), np.arange(6.0), np.arange(5.0), indexing="ij")
X, Y, Z = I + 0.3 * np.sin(J), J + 0.2 * I, K + 0.1 * I * J / 5
POINTS = np.random.default_rng(1).uniform([1, 1.5, 1], [5, 4.5, 3.5], (20, 3))


def linear(x, y, z):
    """A field that trilinear cells of any shape hold exactly."""
    return x + 2 * y, 3 - z, y - x


def assert_linear(field, points=POINTS):
    assert_allclose(field.probe(points), np.transpose(linear(*points.T)), atol=1e-4)


def test_meshgrids():
    assert_linear(flowtrace.Field(*linear(X, Y, Z), x=X, y=Y, z=Z))
    assert_linear(flowtrace.Field(np.stack(linear(X.T, Y.T, Z.T), -1), x=X.T, y=Y.T, z=Z.T, axes="zyx"))
    series = [np.stack([c, c]) for c in linear(X, Y, Z)]
    assert_linear(flowtrace.Field(*series, x=X, y=Y, z=Z, t=[0, 1]))


def test_a_plane_at_several_heights():
    heights = np.array([0, 0.5, 2, 3, 4])
    vectors = linear(X, Y, heights + 0 * Z)
    assert_linear(flowtrace.Field(*vectors, x=X[..., 0], y=Y[..., 0], z=heights))
    assert_linear(flowtrace.Field(*(c.T for c in vectors), x=X[..., 0].T, y=Y[..., 0].T, z=heights, axes="zyx"))


def test_heights_over_a_terrain():
    assert_linear(flowtrace.Field(*linear(I, J, Z), x=np.arange(7), y=np.arange(6), z=Z))


def test_a_plane():
    x, y, points = X[..., 0], Y[..., 0], POINTS * [1, 1, 0]
    assert_linear(flowtrace.Field(*linear(x, y, 0 * x), x=x, y=y), points)
    with pytest.raises(flowtrace.Error, match="origin.* not supported on a curvilinear grid"):
        flowtrace.Field(x, y, x=x, y=y, origin=(1, 2))


@pytest.mark.parametrize("indices", [{}, {"a": np.linspace(0, 1, 7), "b": np.linspace(0, 1, 6)}])
def test_xarray(indices):
    x, y, dims = X[..., 0], Y[..., 0], ("a", "b")
    vectors = {name: (dims, c) for name, c in zip("uvw", linear(x, y, 0 * x))}
    data = xarray.Dataset(vectors, {"x": (dims, x), "y": (dims, y), **indices})
    assert_linear(flowtrace.from_xarray(data), POINTS * [1, 1, 0])
    data.to_netcdf("v.nc")
    assert_linear(flowtrace.open("v.nc"), POINTS * [1, 1, 0])


def test_a_grid_that_moves():
    x, dims = np.stack([X[..., 0], X[..., 0] + 1]), ("time", "a", "b")
    data = xarray.Dataset({"u": (dims, x), "v": (dims, x)}, {"x": (dims, x), "y": (dims[1:], Y[..., 0])})
    with pytest.raises(flowtrace.Error, match="a grid that moves"):
        flowtrace.from_xarray(data)


def test_pyvista():
    grid = pyvista.StructuredGrid(X, Y, Z)
    grid["V"] = np.transpose(linear(*grid.points.T))
    assert_linear(flowtrace.from_pyvista(grid))
    cells = pyvista.StructuredGrid(X, Y, Z)
    cells["V"] = np.transpose(linear(*cells.cell_centers().points.T))
    assert_linear(flowtrace.from_pyvista(cells), POINTS * 0.5 + [1.5, 1.5, 1])
