"""The package as a guest in a process: threads, signals, forks, damage and leaks."""

import concurrent.futures
import subprocess
import sys
import textwrap
import threading

import flowtrace
import netCDF4
import numpy as np
import pytest
from numpy.testing import assert_array_equal

ENDLESS = {"steps": 2_000_000_000, "last": True, "check": "off", "periodic": "z"}


def run(script):
    head = "import os, sys, numpy as np, flowtrace\nspin = np.load('spin.npy')\n"
    done = subprocess.run(
        [sys.executable, "-c", head + textwrap.dedent(script)], capture_output=True, text=True, timeout=120, check=False
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.split()


@pytest.fixture(autouse=True)
def spin(spin, in_a_folder_with_no_warnings):
    """With a draught along z, in which lines never come to rest."""
    spin[..., 2] = 1
    np.save("spin.npy", spin)
    return spin


def test_only_numpy_is_imported():
    assert run("flowtrace.Field(spin).trace(); print({'xarray', 'pandas', 'pyvista'} & set(sys.modules))") == ["set()"]


def test_threads_share_a_field(tornado):
    jobs = [
        {"rng": i, "normalize": ["nodes", "samples", "off"][i % 3], "threads": 1 + i % 2, "steps": 99}
        for i in range(24)
    ]
    with concurrent.futures.ThreadPoolExecutor(8) as pool:
        got = list(pool.map(lambda keywords: tornado.trace("random:200", **keywords), jobs))
    for lines, keywords in zip(got, jobs):
        assert_array_equal(lines.points, tornado.trace("random:200", **keywords).points)


def test_closing_a_field_ends_its_calls(spin):
    field, running = flowtrace.Field(spin), threading.Event()
    waiting = field.batches("random:1e8", last=True, steps=1)
    next(waiting)
    with concurrent.futures.ThreadPoolExecutor(1) as pool:
        call = pool.submit(field.trace, "sphere:4,4,2:1:999", progress=lambda _: running.set(), **ENDLESS)
        running.wait()
        field.close()
        for late in call.result, lambda: list(waiting), field.trace:
            with pytest.raises(flowtrace.Error, match="the field is closed"):
                late()


def test_ctrl_c():
    assert run(f"""
        import signal
        signal.signal(signal.SIGINT, signal.default_int_handler)
        signal.signal(signal.SIGALRM, lambda *_: os.kill(os.getpid(), signal.SIGINT))
        field = flowtrace.Field(spin)
        signal.setitimer(signal.ITIMER_REAL, 0.3)
        try:
            field.trace("sphere:4,4,2:1:999", o="lines.npz", **{ENDLESS})
        except KeyboardInterrupt:
            print(len(field.trace("random:3")), os.path.exists("lines.npz"))
    """) == ["3", "False"]


def test_the_interpreter_ends_while_calls_run():
    assert run(f"""
        import threading
        field, running = flowtrace.Field(spin), threading.Event()
        waiting = field.batches("random:1e8", last=True, steps=1)
        next(waiting)
        def endless():
            try:
                field.trace("sphere:4,4,2:1:999", progress=lambda _: running.set(), **{ENDLESS})
            except flowtrace.Error:
                pass
        threading.Thread(target=endless, daemon=True).start()
        print(running.wait())
    """) == ["True"]


def test_fork():
    assert run("""
        import warnings
        warnings.simplefilter("ignore", DeprecationWarning)
        def in_a_child(work):
            if os.fork() == 0:
                try:
                    print(work())
                except flowtrace.Error as error:
                    print("spawn" in str(error))
                sys.exit()
            os.wait()
        in_a_child(lambda: len(flowtrace.Field(spin).trace("random:4")))
        field = flowtrace.Field(spin)
        lines = field.trace("random:5")
        for work in field.trace, lambda: flowtrace.Field(spin), field.close, lambda: len(lines[1:]):
            in_a_child(work)
    """) == ["4", "True", "True", "None", "4"]


def test_a_mapped_file_that_is_cut_short():
    assert run("""
        field = flowtrace.Field(np.load("spin.npy", mmap_mode="r"))
        os.truncate("spin.npy", 0)
        try:
            field.trace()
        except flowtrace.Error as error:
            print("cut short" in str(error))
    """) == ["True"]


def test_damaged_netcdf_files(spin):
    with netCDF4.Dataset("whole.nc", "w") as file:
        for name, n in zip("xyz", spin.shape):
            file.createDimension(name, n)
        for c, name in enumerate("uvw"):
            file.createVariable(name, "f4", ("x", "y", "z"), zlib=c > 0, chunksizes=(3, 3, 2))[:] = spin[..., c]
    (refused,) = run("""
        import warnings
        warnings.simplefilter("ignore")
        whole, rng, refused = np.fromfile("whole.nc", np.uint8), np.random.default_rng(8), 0
        for i in range(60):
            damaged = whole.copy()
            damaged[rng.integers(8, len(whole), 6)] = rng.integers(0, 256, 6)
            damaged.tofile(f"{i}.nc")
            try:
                flowtrace.open(f"{i}.nc").trace("random:3")
            except flowtrace.Error as error:
                assert f"{i}.nc" in str(error), error
                refused += 1
        print(refused)
    """)
    assert int(refused) > 20


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_a_thousand_fields_leave_nothing():
    files, threads, megabytes = run("""
        vectors = np.ones((32, 32, 32, 3))
        np.save("v.npy", vectors)
        def use(count):
            for i in range(count):
                field = flowtrace.open("v.npy") if i % 4 == 0 else flowtrace.Field(vectors.copy())
                field.trace("random:500")
                next(field.batches("random:500"))
            pages = int(open("/proc/self/statm").read().split()[1])
            return np.array([len(os.listdir("/proc/self/fd")), len(os.listdir("/proc/self/task")), pages >> 8])
        before = use(100)
        print(*use(1000) - before)
    """)
    assert int(files) == 0
    assert int(threads) < 20
    assert int(megabytes) < 100  # the fields, their arrays and their lines are each over 300


def test_a_pool_that_is_sent_a_field():
    assert run("""
        import multiprocessing, operator, warnings
        warnings.simplefilter("ignore", DeprecationWarning)
        field = flowtrace.open("spin.npy")
        for way in "fork", "spawn":
            with multiprocessing.get_context(way).Pool(1) as pool:
                try:
                    print(len(pool.apply(operator.methodcaller("trace", "random:4"), [field])))
                except flowtrace.Error as error:
                    print("spawn" in str(error))
    """) == ["True", "4"]
