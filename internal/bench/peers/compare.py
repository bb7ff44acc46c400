"""Time flowtrace's peers beside it on the CPU, and check that their lines end where ours do."""

import argparse
import functools
import os
import platform
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from library import Ours
from tracers import Peer, peers
from work import STEP, Agreement, Floats, Result, Work, abc_flow, random_seeds

PILOT_SEEDS_PER_THREAD = 128
MOST_LINE_BYTES = 3 << 30

NOTES = """
M steps/s counts the steps really taken, over one whole call from seeds in memory to results in memory. A peer marked *
took only the first seeds, for want of time or memory. The ratios are flowtrace's rate over the peer's, with the same
normalization: on the peer's seeds, on all seeds, and on all seeds with each batch of lines dropped after its delivery,
as when writing a file. In the first two flowtrace keeps all lines, as the peers do. The distances between last points
are in cells: the median of the lines that ran to the step limit, and the 99th percentile of all. Ours end on the face
that they leave by, and the peers' up to a step from it."""


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    add = parser.add_argument
    add("--build", type=Path, required=True, help="the folder that make has filled")
    add("--dims", type=positive, default=256, help="nodes along each axis")
    add("--seeds", type=positive, default=200_000, help="random seeds")
    add("--steps", type=positive, default=1000, help="the most steps of a line")
    add("--threads", type=positive, default=processors(), help="for every tracer")
    add("--repeats", type=positive, default=2, help="timed runs; the best counts")
    add("--budget", type=float, default=8, help="about the most seconds of a run")
    return parser.parse_args()


def processors() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def processor_name() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = (line.partition(":")[2] for line in lines if line.startswith("model name"))
    return next(names, platform.machine()).strip()


def time_peer(peer: Peer, seeds: Floats, args: argparse.Namespace) -> Result:
    """Return the best run, on as many of the first seeds as time and memory allow."""
    trace = peer.prepare()
    pilot = seeds[: PILOT_SEEDS_PER_THREAD * args.threads]
    seconds = min(trace(pilot).seconds for _ in range(2))
    most = args.budget * len(pilot) / seconds
    if peer.bytes_per_step:
        most = min(most, MOST_LINE_BYTES / (peer.bytes_per_step * args.steps))
    taken = seeds[: max(int(most), len(pilot))]
    return min((trace(taken) for _ in range(args.repeats)), key=lambda r: r.seconds)


def print_row(*cells: str) -> None:
    widths = (9, 9, 9, 10, 10, 9, 9, 9, 9, 6)
    rest = (cell.rjust(width) for cell, width in zip(cells[1:], widths, strict=False))
    print(cells[0].ljust(20), *rest, flush=True)


def compare(
    peer: Peer,
    result: Result,
    ours: Callable[[int, str, str], Result],
    args: argparse.Namespace,
) -> bool:
    """Print a peer's row, and return whether it agrees with us."""
    count = len(result.ends)
    same = ours(count, peer.output, peer.normalize)
    rivals = [same, ours(args.seeds, peer.output, peer.normalize)]
    if peer.output == "lines":
        rivals.append(ours(args.seeds, "streamed", peer.normalize))
    ratios = [f"{rival.rate / result.rate:.1f}×" for rival in rivals]
    agreement = Agreement.of(result, same, args.steps)
    print_row(
        peer.name,
        peer.normalize,
        f"{count}{'*' if count < args.seeds else ' '}",
        f"{result.rate / 1e6:.2f}",
        f"{rivals[1].rate / 1e6:.1f}",
        *[*ratios, "-"][:3],
        "-" if agreement.full_median is None else f"{agreement.full_median:.1e}",
        f"{agreement.p99:.2f}",
        "yes" if agreement.holds else "NO",
    )
    if not agreement.holds:
        print(f"{peer.name} disagrees: {agreement}", file=sys.stderr)
    return agreement.holds


def main() -> int:
    args = parse_arguments()
    work = Work(abc_flow(args.dims), args.steps, args.threads)
    seeds = random_seeds(args.dims, args.seeds)
    with tempfile.TemporaryDirectory() as scratch:
        library = Ours(work, args.build, Path(scratch), args.repeats)

        @functools.cache
        def ours(count: int, output: str, normalize: str) -> Result:
            return library.trace(seeds[:count], output, normalize)

        ours(args.seeds, "last", "nodes")
        print(
            f"ABC flow on {args.dims}³ nodes, normalized; {args.seeds} random seeds; "
            f"at most {args.steps} RK4 steps of {STEP} cell; best of {args.repeats}\n"
            f"{processor_name()}; flowtrace: {library.engine}"
        )
        agreed = []
        for output, title in ("last", "Last points"), ("lines", "Whole lines"):
            print()
            print_row(title, "", "", *["M steps/s"] * 2, *["ratio"] * 3, *["cells"] * 2)
            print_row(
                *("peer", "normalize", "seeds ", "peer", "flowtrace", "its seeds"),
                *("all seeds", "streamed", "median", "99%", "agrees"),
            )
            for peer in peers(work, args.build):
                if peer.output == output:
                    result = time_peer(peer, seeds, args)
                    agreed.append(compare(peer, result, ours, args))
    print(NOTES)
    return 0 if all(agreed) else 1


if __name__ == "__main__":
    sys.exit(main())
