"""Spherical and cylindrical fields, and maps."""

import flowtrace
import h5py
import numpy as np
import pytest
import xarray
from numpy.testing import assert_allclose

AXES = {"r": np.geomspace(1, 3, 6), "theta": np.linspace(0, np.pi, 61), "phi": np.linspace(0, 2 * np.pi, 9)}
_, THETA, _ = np.meshgrid(*AXES.values(), indexing="ij")
UPWARD = np.cos(THETA), -np.sin(THETA), 0 * THETA


def assert_rises(field):
    r, theta, phi = field.trace([[1.5, np.pi / 2, 1]], max_time=2, last=True).points[-1]
    assert_allclose([r * np.sin(theta), r * np.cos(theta), phi], [1.5, 2, 1], atol=2e-3)


def test_arrays():
    assert_rises(flowtrace.Field(*UPWARD, x=AXES["r"], y=AXES["theta"], z=AXES["phi"], coords="spherical"))


def test_names_in_any_order_and_in_degrees():
    data = xarray.Dataset({name: (list(AXES), b) for name, b in zip(["br", "btheta", "bphi"], UPWARD)}, AXES)
    data["theta"] = "theta", np.degrees(AXES["theta"]), {"units": "degrees"}
    assert_rises(flowtrace.from_xarray(data.transpose("phi", "r", "theta")))
    assert_rises(flowtrace.from_xarray(data.rename_dims(r="k", theta="i", phi="j")))
    with pytest.raises(flowtrace.Error, match='coords="spherical"'):
        flowtrace.from_xarray(data.rename(br="bx", btheta="by", bphi="bz"))


def test_labelled_components():
    dims, labels = ["component", *AXES], {"component": ["r", "theta", "phi"]}
    data = xarray.Dataset({"B": (dims, np.stack(UPWARD)), "open": (list(AXES), 1 + THETA)}, AXES | labels)
    assert_rises(flowtrace.from_xarray(data, mask="open"))


def test_an_eastward_wind_on_a_polar_map():
    x, y = np.meshgrid(np.linspace(-20, 20, 41), np.linspace(20, -20, 41))
    places = {"lon": (("y", "x"), np.degrees(np.arctan2(x, -y))), "lat": (("y", "x"), 90 - np.hypot(x, y))}
    wind = {"u_east": (("y", "x"), 1 + 0 * x), "u_north": (("y", "x"), 0 * x)}
    field = flowtrace.from_xarray(xarray.Dataset(wind, places), coords="lonlat")
    quarter = 6371e3 * np.cos(np.radians(75)) * np.pi / 2
    assert_allclose(field.trace([[10, 75]], max_length=quarter, last=True).points[-1], [100, 75, 0], atol=0.02)


def test_a_field_period_wraps():
    ones = np.ones((4, 3, 3))
    field = {f"b{c}_001": (("phi", "zee", "rad"), ones * (c == "p")) for c in "rpz"}
    data = xarray.Dataset(field | {"rmin": 1.0, "rmax": 3.0, "zmin": -1.0, "zmax": 1.0, "nfp": 5})
    lines = flowtrace.from_xarray(data).trace([[2, 0, 0]], max_length=20, last=True)
    assert_allclose(lines.points[-1], [2, 10, 0], atol=1e-3)


def test_bare_arrays_on_a_polar_map():
    x, y = np.meshgrid(np.linspace(-20, 20, 41), np.linspace(-20, 20, 31))
    places = {"x": np.degrees(np.arctan2(x, -y)), "y": 90 - np.hypot(x, y), "coords": "lonlat"}
    wind, point = (3 + 0 * x, 4 + 0 * x), [[90, 80]]  # where x points south, and y east
    with pytest.warns(flowtrace.Warning, match="left-handed.*axes="):
        assert_allclose(flowtrace.Field(*wind, **places).probe(point), [[4, -3, 0]], atol=0.02)
    assert_allclose(flowtrace.Field(*wind, **places, axes="yx").probe(point), [[4, -3, 0]], atol=0.02)
    assert_allclose(flowtrace.Field(*wind, **places, frame="earth").probe(point), [[3, 4, 0]], atol=0.02)


def test_one_plane_of_phi_goes_round():
    ones = np.ones((5, 4))
    arrays = {"x": np.linspace(1, 3, 5), "z": np.linspace(-1, 1, 4), "coords": "cylindrical"}
    lines = flowtrace.Field(0, ones, 0, **arrays, periodic="y").trace([[2, 0, 0]], max_length=20, last=True)
    assert_allclose(lines.points[-1], [2, 10, 0], atol=1e-3)
    flat = flowtrace.Field(0, ones, 0, **arrays)
    assert "flat along φ" in repr(flat) and 'periodic="y"' in flat.info["notes"][-1]
    with pytest.raises(flowtrace.Error, match='opened flat.*periodic="y"'):
        flat.trace([[2, 0, 0]], periodic="y")


def test_lists_in_plain_hdf5():
    def opened(lengths, names, **keywords):
        with h5py.File(path := f"{len(keywords)}{names[0]}.h5", "w") as file:
            file.update({name: np.linspace(1, 2, n) for name, n in lengths.items()})
            file.update({name: np.ones((5, 5, 5)) for name in names})
        field = flowtrace.open(path, **keywords)
        field.probe([[1.5, 1.5, 1.5]])
        return field.info["coords"]

    shell = {"r": 5, "theta": 5, "phi": 5}, ["br", "bt", "bp"]
    with pytest.warns(flowtrace.Warning, match="several ways"):
        opened(*shell)
    assert opened(*shell, axes="xyz") == "spherical"
    assert opened({"r": 9, "z": 5}, "uvw") == "cartesian"
