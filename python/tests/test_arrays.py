"""Fields from bare arrays."""

import datetime
import os

import flowtrace
import h5py
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal


def nodes_of(field):
    """Returns the field's vectors at its nodes, as a[i, j, k, component]."""
    dims = field.info["dims"]
    return field.probe("grid:{},{},{}".format(*dims)).reshape(*dims[::-1], 3).transpose(2, 1, 0, 3)


@pytest.mark.parametrize("dtype", ["f2", "f4", "f8", ">f4", ">f8", "i1", "u1", ">i2", "u2", "i4", "u8", "g", "O"])
def test_every_type(noise, dtype):
    assert_array_equal(nodes_of(flowtrace.Field(noise.astype(dtype))), noise)


def test_every_layout(noise):
    rng = np.random.default_rng(2)
    for _ in range(40):
        order, steps = rng.permutation(4), rng.choice([-2, -1, 1, 3], 4)
        room = np.zeros((np.array(noise.shape) * abs(steps))[order], rng.choice(["f4", "f8", "i2"]))
        view = room.transpose(np.argsort(order))[tuple(slice(None, None, step) for step in steps)]
        view[...] = noise
        assert_array_equal(nodes_of(flowtrace.Field(view)), noise)


def test_odd_arrays(noise):
    unaligned = np.frombuffer(b"x" + noise.tobytes(), np.float32, offset=1).reshape(noise.shape)
    u, v, w = np.moveaxis(noise, -1, 0)
    for field in (
        flowtrace.Field(unaligned),
        flowtrace.Field(noise.tolist()),
        flowtrace.Field(np.stack([u, v, w])),
        flowtrace.Field(u.T, v.T, w.T, axes="zyx"),
        flowtrace.Field(noise.transpose(1, 0, 2, 3), axes="yxz"),
    ):
        assert_array_equal(nodes_of(field), noise)
    assert_array_equal(nodes_of(flowtrace.Field(u, None, w)), noise * [1, 0, 1])
    assert_array_equal(nodes_of(flowtrace.Field(np.broadcast_to([1, 2, 3], noise.shape))), 0 * noise + [1, 2, 3])


def test_an_array_of_many_slabs():
    vectors = np.random.default_rng(3).random((65, 33, 129, 3), np.float32)
    assert_allclose(nodes_of(flowtrace.Field(vectors)), vectors, atol=1e-6)


def test_the_same_lines_as_from_a_file(noise, command):
    x, y, z = np.array([0, 1, 3, 4, 8, 9, 9.5]), np.linspace(5, -5, 6), np.arange(5.0)
    np.savez("v.npz", vectors=noise - 50, x=x, y=y, z=z)
    command("-seeds random:200 -direction both -o want.npz v.npz")
    for coordinates in (x, y, z), np.meshgrid(x, y, z, indexing="ij"):
        field = flowtrace.Field(noise - 50, **dict(zip("xyz", coordinates)))
        assert_array_equal(field.trace("random:200", direction="both").points, np.load("want.npz")["points"])


def test_placing(noise):
    placed = flowtrace.Field(noise, origin=(1, 2, 3), spacing=np.array([0.5, 2, 1]))
    assert placed.info["bounds"] == [[1, 4], [2, 12], [3, 7]]
    assert flowtrace.Field(noise, x=np.arange(8)).info["bounds"][0] == [0, 7]  # the edges of cells
    assert flowtrace.Field(noise, crop=[(1, 3), (0, 5), (2, 2)]).info["dims"] == [3, 6, 1]


def test_planes(spin):
    u, v = spin[:, :, 0, 0], spin[:, :, 0, 1]
    for field in flowtrace.Field(u, v), flowtrace.Field(spin[:, :, 0, :2]), flowtrace.Field(u.T, v.T, axes="zyx"):
        assert_allclose(field.trace([[7, 4]], max_time=np.pi / 2, last=True).points, [[4, 7, 0]], atol=1e-4)
    upright = flowtrace.Field(u, 0, v, x=range(9), z=range(9))
    assert_allclose(upright.trace([7, 4], max_time=np.pi / 2, last=True).points, [[4, 0, 7]], atol=1e-4)


def test_components_that_could_be_first_or_last():
    vectors = np.arange(3 * 4 * 5 * 3.0).reshape(3, 4, 5, 3)
    with pytest.warns(flowtrace.Warning, match="first or last"):
        assert flowtrace.Field(vectors).info["dims"] == [3, 4, 5]
    assert flowtrace.Field(vectors, x=range(4)).info["dims"] == [4, 5, 3]


def test_steady_vectors_are_copied_at_once(spin):
    field, want = flowtrace.Field(spin), flowtrace.Field(spin.copy()).trace("random:9", normalize="nodes").points
    spin[...] = 0
    assert_array_equal(field.trace("random:9", normalize="nodes").points, want)


def test_scalars_and_masks(spin):
    wet = np.ones(spin.shape[:3], bool)
    wet[:, 7:] = False
    hidden = np.ma.masked_array(spin, np.broadcast_to(~wet[..., None], spin.shape))
    for field in (
        flowtrace.Field(spin, mask=wet),
        flowtrace.Field(spin, mask=wet[:, :, 0]),
        flowtrace.Field(spin, scalars={"wet": wet}, mask="wet"),
        flowtrace.Field(hidden),
    ):
        assert field.trace([[7, 4, 1], [5, 4, 1]]).stop[:, 1].tolist() == ["masked", "steps"]
    lines = flowtrace.Field(spin, scalars={"depth": 2 * spin[..., 1]}).trace("random:5", attr="depth")
    assert_allclose(lines["depth"], 2 * (lines.points[:, 0] - 4), atol=1e-5)


def test_the_largest_integer_is_a_value(spin):
    field = flowtrace.Field(spin, scalars={"count": np.full(spin.shape[:3], 65535, np.uint16)})
    assert field.trace([4, 5, 1], attr="count", steps=0)["count"].tolist() == [65535]


@pytest.mark.parametrize(
    "times",
    [
        {"t": [0, 3600, 7200], "time_unit": "s"},
        {"t": np.array([0, 1, 2], "m8[h]")},
        {"t": np.array(["2024-03-01T00", "2024-03-01T01", "2024-03-01T02"], "M8[h]")},
        {"t": [datetime.datetime(2024, 3, 1, hour, tzinfo=None) for hour in range(3)]},  # noqa: DTZ001
        {"dt": datetime.timedelta(hours=1)},
    ],
)
def test_units_and_times(times):
    u = np.arange(3.0)[:, None, None] * np.ones((3, 20, 4))  # m/s, and one more each hour
    field = flowtrace.Field(u, 0 * u, units={"x": "km", "y": "km", "vectors": "m/s"}, **times)
    assert_allclose(field.trace([1, 1], pathlines=True, max_time="2h").points[-1], [8.2, 1, 0], rtol=1e-5)


class Counting:
    """A lazy array that remembers the size of each read."""

    def __init__(self, array):
        self.array, self.shape, self.dtype, self.reads = array, array.shape, array.dtype, []

    def __getitem__(self, box):
        self.reads.append(self.array[box].size)
        return self.array[box]


def test_lazy_arrays(noise):
    dask, zarr = pytest.importorskip("dask.array"), pytest.importorskip("zarr")
    np.save("v.npy", noise)
    with h5py.File("v.h5", "w") as file:
        for array in (
            dask.from_array(noise, chunks=(3, 4, 2, 3)),
            zarr.array(noise, chunks=(3, 4, 2, 1)),
            file.create_dataset("v", data=noise, compression="gzip"),
            np.load("v.npy", mmap_mode="r"),
        ):
            assert_array_equal(nodes_of(flowtrace.Field(array)), noise)


def test_a_lazy_series_is_read_by_snapshots(spin):
    series = Counting(np.stack([spin] * 30))
    field = flowtrace.Field(series, dt=1)
    assert series.reads == []
    end = field.trace([7, 4, 1], pathlines=True, max_time=2, step=0.05).points[-1]
    assert_allclose(end, [4 + 3 * np.cos(2), 4 + 3 * np.sin(2), 1], atol=1e-4)
    assert max(series.reads) == spin.size
    assert sum(series.reads) <= 8 * spin.size


def test_a_lazy_volume_is_read_by_bricks():
    vectors = np.random.default_rng(4).random((160, 160, 160, 3), np.float32)
    lazy = Counting(vectors)
    got = flowtrace.Field(lazy, memory="32MB").trace("sphere:20,20,20:5:50", steps=100)
    assert got.summary["bricks"] > 0
    assert sum(lazy.reads) < vectors.size / 4
    assert_array_equal(got.points, flowtrace.Field(vectors).trace("sphere:20,20,20:5:50", steps=100).points)


def test_a_read_that_fails_leaves_the_field_usable(spin):
    lazy = Counting(spin)
    field, lazy.array = flowtrace.Field(lazy), None
    with pytest.raises(flowtrace.Error, match="vectors cannot be read") as raised:
        field.trace("random:3")
    assert isinstance(raised.value.__cause__, TypeError)
    lazy.array = spin
    assert len(field.trace("random:3")) == 3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (lambda v: ((), {}), "one array of vectors"),
        (lambda v: (("v.raw",), {}), "takes files"),
        (lambda v: ((v.astype(complex),), {}), "real numbers"),
        (lambda v: ((v[..., 0],), {}), "length 2 or 3"),
        (lambda v: ((v[..., 0], v[1:, ..., 1]), {}), r"v has the shape \(6, 6, 5\)"),
        (lambda v: ((v[1:, :, :, 0], v[:, 1:, :, 1]), {}), r"u has \(nx \+ 1, ny\)"),
        (lambda v: ((v[:, 1:, :, 0], v[1:, :, :, 1]), {"mask": v[..., 0]}), "the cells number {'x': 6, 'y': 5, "),
        (lambda v: ((v[:, :, 0],), {"z": [5]}), "no index along z"),
        (lambda v: ((v[:0],), {}), "no values"),
        (lambda v: ((v,), {"x": range(3)}), "x has the shape .* axes="),
        (lambda v: ((v,), {"x": [0, 1, 2, 2, 3, 4, 5]}), "order"),
        (lambda v: ((v,), {"scalars": {"p": np.ones((2, 2, 2))}}), "p has the shape"),
        (lambda v: ((v,), {"units": {"X": "m"}}), "'X'"),
        (lambda v: ((v.astype(float) * 1e60,), {}), "too large"),
        (lambda v: ((v,), {"step": 1}), "step= is an option of each job"),
    ],
)
def test_refusals(noise, arguments, message):
    components, keywords = arguments(noise)
    with pytest.raises(flowtrace.Error, match=message):
        flowtrace.Field(*components, **keywords)


def test_shards_of_other_arrays_do_not_merge():
    spin = np.ones((200, 201, 2))
    other = spin.copy()
    other[7, 190] = 2
    for i, vectors in enumerate([spin, spin, other]):
        flowtrace.Field(vectors).trace("random:9", shard=f"{min(i, 1)}/2", o=f"{i}.npz")
    assert_array_equal(flowtrace.merge("0.npz", "1.npz").points, flowtrace.Field(spin).trace("random:9").points)
    with pytest.raises(flowtrace.Error, match="differ"):
        flowtrace.merge("0.npz", "2.npz", o="all.npz")
    assert not os.path.exists("all.npz")


class Quantity:
    """What the package knows of pint's."""

    def __init__(self, magnitude, units):
        self.magnitude, self.units, self.shape, self.ndim = magnitude, units, np.shape(magnitude), np.ndim(magnitude)


def test_masks_and_units_inside_other_things():
    u = np.ma.masked_equal(np.repeat([-999.0, 1, 1, 1, 1], 7).reshape(5, 7), -999)
    in_metres = {"units": {"x": "m", "y": "m"}}
    with h5py.File("v.h5", "w") as file:
        file["u"] = (2 * u).filled(-999).astype("i2")
        file["u"].attrs.update({"_FillValue": np.int16(-999), "scale_factor": 0.5, "units": "cm/s"})
        for field in (
            flowtrace.Field(Quantity(u, "cm/s"), Quantity(u, "cm/s"), **in_metres),
            flowtrace.Field([Quantity(u, "cm/s")] * 2, **in_metres),
            flowtrace.Field([u, u], [u, u], t=[0, 9], units={"x": "m", "y": "m", "t": "s", "vectors": "cm/s"}),
            flowtrace.Field(file["u"], file["u"], **in_metres),
        ):
            ends = field.trace([[0.5, 1], [2, 1]], max_time=Quantity(1, "s"), last=True)
            assert ends.stop[0, 1] == "masked"
            assert_allclose(ends.points[1], [2.01, 1.01, 0], rtol=1e-6)
    with pytest.raises(flowtrace.Error, match="u is in cm/s, and units= says m/s"):
        flowtrace.Field(Quantity(u, "cm/s"), u, units="m/s")
    with pytest.raises(flowtrace.Error, match="the seeds are in km"):
        flowtrace.Field(u, u).trace([Quantity([1, 1], "km")])


def test_times_as_objects():
    import cftime

    u = np.ones((2, 4, 4))
    for times, seconds in (
        ([cftime.datetime(2000, month, 28, calendar="noleap") for month in (2, 3)], 28 * 86400),
        (["2000-02-28", "2000-03-28"], 29 * 86400),
        (np.array([0, 2], object), 2),
    ):
        assert flowtrace.Field(u, u, t=times).info["times"] == [0, seconds]
    for times in ["0", "1"], np.array([0, 1], "m8[M]"), [[0], [1, 2]], 10**30:
        with pytest.raises(flowtrace.Error, match="^t"):
            flowtrace.Field(u, u, t=times)


def test_a_plane_takes_two_numbers(noise):
    field = flowtrace.Field(
        noise[:, :, 0, :2], axes="yx", origin=(1, 2), spacing=(2, 3), crop=np.array([[0, 1], [0, 2]])
    )
    assert field.info["bounds"] == [[1, 3], [2, 8], [0, 0]]


@pytest.mark.parametrize(
    "place",
    [
        {"origin": (1, 0), "spacing": (2, 1)},
        {"x": 1 + 2 * np.arange(5)},
        {"x": 2 + 2 * np.arange(4), "y": np.arange(3) + 0.5},
    ],
)
def test_components_on_faces(place):
    u, v = np.add.outer(np.arange(5.0), 10 * np.arange(3)), np.add.outer(10 * np.arange(4), np.arange(4.0))
    for field in flowtrace.Field(u, v, **place), flowtrace.Field(u.T, v.T, axes="yx", **place):
        assert_allclose(field.probe([[3.5, 2.75, 0]]), [[21.25, 12.75, 0]], rtol=1e-6)
