"""Time the Python package: small calls beside streamtracer's and PyVista's, and large ones beside the Go library."""

import argparse
import functools
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import flowtrace
import numpy as np
from library import Ours
from work import STEP, Floats, Work, abc_flow, random_seeds

STEPS, REPEATS = 1000, 5


def seconds_of(call: Callable[[], object], repeats: int) -> list[float]:
    """Time calls after a first one. Freeing a result is no part of the call."""
    times = []
    for _ in range(repeats + 1):
        start = time.perf_counter()
        result = call()
        times.append(time.perf_counter() - start)
        del result
    return times[1:]


def small_calls() -> None:
    import pyvista
    import streamtracer

    vectors = abc_flow(128)
    field = flowtrace.Field(vectors, axes="zyx")
    grid = streamtracer.VectorGrid(np.ascontiguousarray(vectors.transpose(2, 1, 0, 3), float), grid_spacing=[1.0] * 3)
    image = pyvista.ImageData(dimensions=(128,) * 3)
    image["velocity"] = vectors.reshape(-1, 3)
    in_vtk = {"integrator_type": 4, "initial_step_length": STEP, "step_unit": "l", "max_steps": STEPS}
    in_vtk |= {"integration_direction": "forward", "compute_vorticity": False}
    tracers: dict[str, Callable[[Floats], object]] = {
        "flowtrace": field.trace,
        "streamtracer": lambda seeds: streamtracer.StreamTracer(STEPS + 1, STEP).trace(seeds, grid, direction=1),
        "PyVista": lambda seeds: image.streamlines_from_source(pyvista.PolyData(seeds), **in_vtk),
    }
    print("Whole lines from ten seeds in a loaded 128³ field, with each tracer's defaults; ms for 300 sets of seeds")
    print(f"{'':14}{'median':>8}{'90%':>8}")
    for name, trace in tracers.items():
        sets = iter(random_seeds(128, 3010).astype(float).reshape(-1, 10, 3))
        times = seconds_of(lambda: trace(next(sets)), 300)  # noqa: B023
        print(f"{name:14}{statistics.median(times) * 1e3:8.2f}{np.quantile(times, 0.9) * 1e3:8.2f}")


def large_calls(build: Path) -> None:
    work = Work(abc_flow(256), STEPS, 0)
    field = flowtrace.Field(work.vectors, axes="zyx", check="off")
    jobs = [("cpu", "last", 200_000), ("cpu", "lines", 100_000)]
    try:
        field.trace("random:1", backend="cuda")
        jobs += [("cuda", "last", 10_000_000), ("cuda", "lines", 500_000)]
    except flowtrace.Error as error:
        print(f"\n{error}")
    print(f"\nFrom seeds in memory to results in fresh memory, at 256³, with the check off; best of {REPEATS}, in s")
    print(f"{'':24}{'Go':>8}{'Python':>8}{'ratio':>8}{'only points':>13}")
    with tempfile.TemporaryDirectory() as scratch:
        library = Ours(work, build, Path(scratch), REPEATS)
        for backend, output, count in jobs:
            seeds = random_seeds(256, count).astype(float)
            in_go = library.trace(seeds, output, "nodes", backend)
            keywords: Any = {"backend": backend, "last": output == "last", "normalize": "nodes", "step": STEP}
            call = functools.partial(field.trace, seeds, **keywords)
            lines = call()
            if not np.array_equal(lines.points[lines.offsets[1:] - 1], in_go.ends):
                raise RuntimeError("Python's ends are not Go's")
            del lines
            whole = min(seconds_of(call, REPEATS))
            bare = min(seconds_of(functools.partial(call, keep="points"), REPEATS))
            times = f"{in_go.seconds:8.3f}{whole:8.3f}{whole / in_go.seconds:8.2f}{bare:13.3f}"
            print(f"{backend:5}{output:6}{count:13,}{times}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help="the folder that make has filled")
    parser.add_argument("--only", choices=["small", "large"])
    args = parser.parse_args()
    if args.only != "large":
        small_calls()
    if args.only != "small":
        large_calls(args.build)


if __name__ == "__main__":
    main()
