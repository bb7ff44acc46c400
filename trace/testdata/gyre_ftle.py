"""Print the double gyre's FTLE, from its formula and SciPy's integrator, one node a line with x fastest.

Usage: gyre_ftle.py NX NY START SPAN
"""

import sys

import numpy as np
from numpy.typing import NDArray
from scipy.integrate import solve_ivp

AMPLITUDE, SWAY, PERIOD = 0.1, 0.25, 10


def velocity(time: float, places: NDArray[np.float64]) -> NDArray[np.float64]:
    x, y = places.reshape(2, -1)
    sway = SWAY * np.sin(2 * np.pi * time / PERIOD)
    f, slope = x + sway * x * (x - 2), 1 + 2 * sway * (x - 1)
    u = -np.sin(np.pi * f) * np.cos(np.pi * y)
    v = np.cos(np.pi * f) * np.sin(np.pi * y) * slope
    return np.pi * AMPLITUDE * np.concatenate([u, v])


def main() -> None:
    nx, ny = int(sys.argv[1]), int(sys.argv[2])
    start, span = float(sys.argv[3]), float(sys.argv[4])
    xs, ys = np.linspace(0, 2, nx), np.linspace(0, 1, ny)
    seeds = np.array(np.meshgrid(xs, ys)).ravel()
    path = solve_ivp(velocity, (start, start + span), seeds, "DOP853", rtol=1e-10, atol=1e-10)
    ends = path.y[:, -1].reshape(2, ny, nx)
    gradient = np.array([np.gradient(end, ys, xs) for end in ends]).transpose(2, 3, 0, 1)
    stretch = np.linalg.svd(gradient, compute_uv=False)[..., 0]
    np.savetxt(sys.stdout, (np.log(stretch) / abs(span)).ravel())


if __name__ == "__main__":
    main()
