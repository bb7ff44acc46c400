"""Time Parcels, in its compiled mode, beside the Python package, and check that their drifters end alike.

Each is timed from drifters and currents in memory to their last places in memory, without Parcels' compiling.
Parcels has no threads, so it gets a process for each core with a share of the drifters, as under MPI.
"""

import argparse
import multiprocessing
import os
import sys
import time
from dataclasses import dataclass
from importlib.metadata import version
from threading import Barrier
from typing import Any

import flowtrace
import numpy as np
import parcels
from work import Floats

DAY, STEP, CELL = 86400.0, 900.0, 1 / 12
LON, LAT = CELL * np.arange(601), 10 + CELL * np.arange(481)
# Parcels' degree is 60 nautical miles, and ours is that of a sphere of 6371 km.
TO_PARCELS = 1852 * 60 / (6371e3 * np.pi / 180)


@dataclass(frozen=True)
class Currents:
    """Daily snapshots in m/s, indexed [t, lat, lon]. Land is NaN."""

    u: Floats
    v: Floats
    times: Floats


@dataclass(frozen=True)
class Run:
    """Where the drifters ended, as longitude and latitude, and the steps a second."""

    ends: Floats
    rate: float


def eddies(days: int, islands: bool) -> Currents:
    """Return eddies of 2 degrees and half a metre a second, which move west and pulse."""
    times = DAY * np.arange(days + 1)
    day = times[:, None, None] / DAY
    x, y = np.pi / 2 * (LON + 0.05 * day), np.pi / 2 * LAT[:, None]
    speed = 0.5 + 0.1 * np.sin(day)
    u, v = speed * np.sin(x) * np.cos(y), -speed * np.cos(x) * np.sin(y)
    if islands:
        land = np.sin(1.7 * LON) * np.sin(2.3 * LAT[:, None]) > 0.8
        u[:, land] = v[:, land] = np.nan
    return Currents(u.astype(np.float32), v.astype(np.float32), times)


def release(currents: Currents, count: int) -> Floats:
    """Return drifters whose nearest node is in the water, far from the edges, in float32 as Parcels holds them."""
    seeds = np.random.default_rng(1).uniform([10, 20], [40, 40], (2 * count + 100, 2)).astype(np.float32)
    i, j = np.rint((seeds - np.array([LON[0], LAT[0]])) / CELL).astype(int).T
    return seeds[np.isfinite(currents.u[0, j, i])][:count]


def drift_in_parcels(currents: Currents, seeds: Floats, ready: Barrier) -> tuple[Floats, float]:
    """Return the ends, and the seconds of all steps but the first, in which the kernel is compiled."""
    parcels.logger.setLevel("ERROR")
    data = {"U": np.nan_to_num(currents.u) * TO_PARCELS, "V": np.nan_to_num(currents.v) * TO_PARCELS}
    fields = parcels.FieldSet.from_data(data, {"lon": LON, "lat": LAT, "time": currents.times}, mesh="spherical")
    drifters = parcels.ParticleSet(fields, parcels.JITParticle, lon=seeds[:, 0], lat=seeds[:, 1], time=0)
    kernel = drifters.Kernel(parcels.AdvectionRK4)
    drifters.execute(kernel, runtime=STEP, dt=STEP, verbose_progress=False)
    ready.wait(timeout=600)
    start = time.perf_counter()
    drifters.execute(kernel, endtime=currents.times[-1], dt=STEP, verbose_progress=False)
    seconds = time.perf_counter() - start
    if not np.all(drifters.time_nextloop == currents.times[-1]):
        raise RuntimeError("Parcels stopped early")
    return np.stack([drifters.lon_nextloop, drifters.lat_nextloop], axis=1), seconds  # lon and lat lag by a step


def theirs(currents: Currents, seeds: Floats, cores: int) -> Run:
    context = multiprocessing.get_context("spawn")
    with context.Manager() as manager, context.Pool(cores) as pool:
        ready = manager.Barrier(cores)
        shares = pool.starmap(drift_in_parcels, [(currents, s, ready) for s in np.array_split(seeds, cores)], 1)
    steps = len(seeds) * (currents.times[-1] / STEP - 1)
    return Run(np.concatenate([ends for ends, _ in shares]), steps / max(seconds for _, seconds in shares))


def ours(currents: Currents, seeds: Floats, cores: int) -> Run:
    grid: Any = {"x": LON, "y": LAT, "t": currents.times, "coords": "lonlat", "time_unit": "s", "axes": "zyx"}
    walls: Any = "zero" if np.isnan(currents.u).any() else "stop"
    with flowtrace.Field(currents.u, currents.v, **grid, backend="cpu", threads=cores, check="off") as field:
        start = time.perf_counter()
        lines = field.trace(seeds, pathlines=True, step=STEP, walls=walls, last=True)
        seconds = time.perf_counter() - start
    return Run(lines.points[:, :2], lines.summary["steps"] / seconds)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--drifters", type=int, default=50_000, help="the same for both")
    parser.add_argument("--days", type=int, default=10, help="for which they drift")
    parser.add_argument("--cores", type=int, default=os.cpu_count() or 1, help="for each")
    parser.add_argument("--repeats", type=int, default=3, help="timed runs; the best counts")
    args = parser.parse_args()
    print(f"{args.drifters} drifters for {args.days} days in RK4 steps of {STEP:.0f} s, on {args.cores} cores")
    print(f"{len(LON)} × {len(LAT)} nodes in daily snapshots; Parcels {version('parcels')}; best of {args.repeats}")
    print(f"{'':12}{'M steps/s':>20}{'':8}{'metres apart':>27}")
    print(f"{'':12}{'Parcels':>10}{'flowtrace':>10}{'ratio':>8}{'median':>9}{'99%':>9}{'most':>9}{'agrees':>8}")
    agreed = []
    for name, islands in ("open water", False), ("islands", True):
        currents = eddies(args.days, islands)
        seeds = release(currents, args.drifters)
        # They take turns, since a shared machine's speed drifts.
        turns = [[run(currents, seeds, args.cores) for run in (theirs, ours)] for _ in range(args.repeats)]
        peer, own = (max(runs, key=lambda r: r.rate) for runs in zip(*turns, strict=True))
        east, north = (peer.ends.astype(float) - own.ends).T
        cells = np.hypot(east * np.cos(np.radians(own.ends[:, 1])), north) / CELL
        median, high, worst = np.quantile(cells, [0.5, 0.99, 1])
        agreed.append(median < 0.01 and high < 0.1)  # Parcels rounds each step to a float32 of degrees
        rates = f"{peer.rate / 1e6:10.2f}{own.rate / 1e6:10.1f}{own.rate / peer.rate:7.1f}×"
        apart = "".join(f"{part * CELL * 111_195:9.1f}" for part in (median, high, worst))
        print(f"{name:12}{rates}{apart}{'yes' if agreed[-1] else 'NO':>8}", flush=True)
    return 0 if all(agreed) else 1


if __name__ == "__main__":
    sys.exit(main())
