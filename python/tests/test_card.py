"""Arrays on the GPU. Each library's tests skip where it, or a GPU, is missing."""

import functools
import gc
import os
import pickle
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import flowtrace
import numpy as np
import pytest

os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")


@functools.cache
def why_no_gpu():
    try:
        flowtrace.Field(np.ones((4, 4, 4, 3))).probe([1, 1, 1], backend="cuda")
    except flowtrace.Error as error:
        return str(error)
    return None


def needs(name):
    if why_no_gpu():
        pytest.skip(why_no_gpu())
    return pytest.importorskip(name)


@pytest.fixture
def torch():
    return needs("torch")


@pytest.fixture
def cupy():
    return needs("cupy")


@pytest.fixture(params=["torch", "cupy", "jax"])
def library(request):
    """How a library puts an array on the GPU, takes one there, finds its address, and brings it back."""
    module = needs(request.param)
    if request.param == "torch":
        return SimpleNamespace(
            put=lambda a: module.tensor(a, device="cuda"),
            take=module.from_dlpack,
            address=lambda a: a.data_ptr(),
            get=lambda a: a.cpu().numpy(),
        )
    if request.param == "cupy":
        return SimpleNamespace(
            put=module.array, take=module.from_dlpack, address=lambda a: a.data.ptr, get=module.asnumpy
        )
    return SimpleNamespace(
        put=module.device_put,
        take=module.dlpack.from_dlpack,
        address=lambda a: a.unsafe_buffer_pointer(),
        get=np.asarray,
    )


@pytest.fixture(scope="module")
def abc():
    x, y, z = np.meshgrid(*[np.linspace(0, 6, n) for n in (96, 80, 72)], indexing="ij")
    return np.stack([np.sin(z) + np.cos(y), np.sin(x) + np.cos(z), np.sin(y) + np.cos(x)], -1).astype(np.float32)


SEEDS = np.random.default_rng(2).uniform(-1, 70, (500, 3)).astype(np.float32)


def assert_same(got, want):
    assert got.names == want.names
    for name in want.names:
        mine = np.asarray(got[name])
        assert (mine.dtype, mine.shape, mine.tobytes()) == (want[name].dtype, want[name].shape, want[name].tobytes()), (
            name
        )


def assert_traced_on_the_card(vectors, on_host, **keywords):
    lines = flowtrace.Field(*vectors, **keywords).trace("random:300", steps=20)
    assert_same(lines, flowtrace.Field(*on_host, **keywords).trace("random:300", steps=20, backend="cpu"))
    assert (lines.summary["backend"], lines.summary["bytes"]["loaded"]) == ("cuda", 0)


@pytest.mark.parametrize("keywords", [{"steps": 20}, {"last": True, "max_time": 5, "attr": "speed"}])
def test_a_field_and_its_seeds_come_from_the_card(library, abc, keywords):
    lines = flowtrace.Field(library.put(abc)).trace(library.put(SEEDS), **keywords)
    assert_same(lines, flowtrace.Field(abc).trace(SEEDS, backend="cpu", **keywords))
    crossed = lines.summary["bytes"]
    assert crossed["loaded"] == 0 and crossed["up"] + crossed["down"] < abc.nbytes / 10


def test_results_are_taken_without_a_copy_and_outlive_all_else(library, abc):
    with flowtrace.Field(library.put(abc)) as field:
        want, lines = field.trace(SEEDS, steps=20), field.trace(SEEDS, steps=20, on_device=True)
    points, again, stop = library.take(lines.points), library.take(lines.points), library.take(lines["steps"])
    assert library.address(points) == library.address(again)
    del lines, again
    gc.collect()
    assert library.get(points).tobytes() == want.points.tobytes()
    assert library.get(stop).tobytes() == want["steps"].tobytes()


@pytest.mark.parametrize("dtype", ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8", "?"])
def test_every_type(cupy, noise, dtype):
    assert_traced_on_the_card([cupy.array(noise.astype(dtype))], [noise.astype(dtype)])


def test_bfloat16_and_tensors_with_gradients(torch, abc):
    vectors = torch.tensor(abc, device="cuda").bfloat16().requires_grad_()
    assert_traced_on_the_card([vectors], [vectors.detach().float().cpu().numpy()])


@pytest.mark.parametrize(
    "views",
    [
        lambda a: [a[::-1, 3:60:2, ::-3]],
        lambda a: [a.transpose(3, 2, 0, 1)],
        lambda a: [a[..., 2], a[::-1, ..., 0], a[..., 1].astype("f8")],
        lambda a: [a[:, :, 5, :2]],
    ],
)
def test_any_strides(cupy, abc, views):
    assert_traced_on_the_card(views(cupy.array(abc)), views(abc))


def test_masks_coordinates_scalars_and_series(cupy, abc):
    def lines(put, **keywords):
        series, x, t = put(np.stack([abc, abc[::-1], 2 * abc])), put(np.arange(96.0) ** 1.125), put(np.arange(3.0))
        field = flowtrace.Field(series, t=t, x=x, mask=series[0, ..., 1] < 1.5, scalars={"heat": series[..., 0]})
        return field.trace(put(SEEDS), pathlines=True, attr="heat", **keywords)

    on_card = lines(cupy.array)
    assert_same(on_card, lines(np.array, backend="cpu"))
    assert on_card.summary["bytes"]["loaded"] == 0 and on_card.summary["bytes"]["down"] > 3 * abc[..., 0].nbytes


def test_what_mixes_with_the_host_goes_by_way_of_it(cupy, abc):
    mask = abc[..., 0] < 1.5
    lines = flowtrace.Field(cupy.array(abc), mask=mask).trace(cupy.array(SEEDS[0] + 2), steps=20)
    assert_same(lines, flowtrace.Field(abc, mask=mask).trace(SEEDS[0] + 2, steps=20))


def test_probes_exponents_the_check_and_the_cpu(cupy, abc):
    field, on_host = flowtrace.Field(cupy.array(abc)), flowtrace.Field(abc)
    vectors = field.probe(cupy.array(SEEDS), on_device=True)
    assert cupy.from_dlpack(vectors).get().tobytes() == on_host.probe(SEEDS).tobytes()
    grid = {"max_time": 0.01, "grid": (9, 9, 9), "periodic": "x,y,z"}
    assert np.asarray(field.ftle(**grid)).tobytes() == np.asarray(on_host.ftle(backend="cpu", **grid)).tobytes()
    assert field.trace(SEEDS, steps=20).summary["checked"] == 0
    checked = field.trace(SEEDS, steps=20, check="all")
    assert checked.summary["checked"] == len(SEEDS) and checked.summary["bytes"]["down"] > abc.nbytes
    assert_same(field.trace(SEEDS, steps=20, backend="cpu"), checked)


@pytest.mark.parametrize("values", [["q", "length", "link"], ["qperp", "twist", "ends"]])
def test_a_map_is_that_of_the_cpu_and_only_its_values_come_down(cupy, abc, values):
    keywords = {"grid": (100, 80, 4), "values": values, "steps": 300}
    got = flowtrace.Field(cupy.array(abc)).map(**keywords)
    assert got.summary["backend"] == "cuda" and got.summary["bytes"]["down"] < 130 * 100 * 80 * 4
    assert_same(got, flowtrace.Field(abc).map(backend="cpu", **keywords))


def test_work_on_another_stream_is_waited_for_and_later_changes_do_not_matter(torch, abc):
    want = flowtrace.Field(abc).trace(SEEDS, steps=20)
    source, source_seeds = torch.tensor(abc, device="cuda"), torch.tensor(SEEDS, device="cuda")
    vectors, seeds, stream = torch.zeros_like(source), torch.zeros_like(source_seeds), torch.cuda.Stream()

    def fill_slowly(array, values):
        torch.cuda.synchronize()
        with torch.cuda.stream(stream):
            torch.cuda._sleep(400_000_000)
            array.copy_(values)

    fill_slowly(vectors, source)
    field = flowtrace.Field(vectors)
    vectors.zero_()
    fill_slowly(seeds, source_seeds)
    assert_same(field.trace(seeds, steps=20), want)


@pytest.mark.parametrize(
    "keywords",
    [
        {},
        {"direction": "both", "attr": "speed,velocity,length,t", "every": 3},
        {"method": "rk45", "attr": "t,vorticity", "keep": "t,vorticity,offsets,id"},
    ],
)
def test_the_points_of_whole_lines_do_not_cross_the_bus(cupy, abc, keywords):
    field, keywords = flowtrace.Field(cupy.array(abc)), keywords | {"steps": 2000, "periodic": "x,y,z"}
    lines = field.trace(SEEDS, on_device=True, **keywords)
    assert_same(lines, field.trace(SEEDS, **keywords))
    assert lines.summary["bytes"]["up"] + lines.summary["bytes"]["down"] < 12 * lines.summary["points"] / 5


@pytest.mark.parametrize("keywords", [{"last": True}, {"backend": "cpu"}, {"o": "lines.npz"}, {"section": "x=3"}])
def test_other_results_are_uploaded(cupy, abc, keywords):
    field = flowtrace.Field(abc)
    lines, want = field.trace(SEEDS, steps=20, on_device=True, **keywords), field.trace(SEEDS, steps=20, **keywords)
    assert_same(lines, want)
    assert cupy.from_dlpack(lines.points).shape == want.points.shape
    assert lines.summary["bytes"]["up"] > want.points.nbytes


def test_lines_on_the_card_do_what_others_do(cupy, abc):
    field = flowtrace.Field(cupy.array(abc))
    lines, want = field.trace(SEEDS, steps=20, on_device=True), field.trace(SEEDS, steps=20)
    assert isinstance(lines[7], flowtrace.DeviceArray) and len(lines) == len(want)
    assert cupy.from_dlpack(lines[7]).get().tobytes() == want[7].tobytes()
    assert_same(lines[3:9], want[3:9])
    assert_same(pickle.loads(pickle.dumps(lines)), want)
    lines.save("card.vtp")
    want.save("host.vtp")
    assert Path("card.vtp").read_bytes() == Path("host.vtp").read_bytes()
    batches = [np.asarray(batch.points) for batch in field.batches(SEEDS, steps=20, on_device=True)]
    assert np.concatenate(batches).tobytes() == want.points.tobytes()


def test_threads_share_a_field(cupy, abc):
    field = flowtrace.Field(cupy.array(abc))
    want = field.trace(SEEDS, steps=20)
    with ThreadPoolExecutor(8) as pool:
        for lines in pool.map(lambda _: field.trace(SEEDS, steps=20, on_device=True), range(32)):
            assert_same(lines, want)


def test_what_cannot_be_a_field_is_an_error(cupy, abc):
    with pytest.raises(flowtrace.Error, match="real numbers"):
        flowtrace.Field(cupy.array(abc, "c8"))
    with pytest.raises(flowtrace.Error, match="too large for float32"):
        flowtrace.Field(cupy.array(abc, "f8") * 1e60)
    beyond = cupy.lib.stride_tricks.as_strided(cupy.zeros(9), (4, 4, 4, 3), (1 << 40, 8, 8, 8))
    with pytest.raises(flowtrace.Error, match="not all in the memory of GPU"):
        flowtrace.Field(beyond)


def test_fields_and_results_give_their_memory_back(cupy, abc):
    def work():
        lines = flowtrace.Field(cupy.array(abc)).trace("random:20000", steps=20, on_device=True)
        cupy.from_dlpack(lines.points)
        lines.points.__dlpack__()  # which nobody takes

    def free():
        gc.collect()
        cupy.get_default_memory_pool().free_all_blocks()
        return cupy.cuda.runtime.memGetInfo()[0]

    work()
    before = free()
    for _ in range(100):
        work()
    assert free() >= before


def test_without_a_gpu_results_cannot_stay_there(noise):
    if not why_no_gpu():
        pytest.skip("this machine has a GPU")
    with pytest.raises(flowtrace.Error, match="GPU"):
        flowtrace.Field(noise).trace(on_device=True)
