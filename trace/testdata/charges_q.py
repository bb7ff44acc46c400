"""Print Q of the four buried charges, from their formula and SciPy's integrator, for each seed on the bottom face.

Two neighbours are traced beside each line, and Q is Titov's, of the mapping from x and y to the far face.

Usage: charges_q.py X,Y ...
"""

import sys

import numpy as np
from numpy.typing import NDArray
from scipy.integrate import solve_ivp

Array = NDArray[np.float64]

CHARGES = np.array([1, -1, 0.12, -0.12])
PLACES = np.array([[-1.5, 0, -0.6], [1.5, 0, -0.6], [0.15, 0.26, -0.3], [-0.15, -0.26, -0.3]])
CENTRE, HALF = np.array([0, 0, 1.125]), np.array([2.25, 2.25, 1.125])
APART = 1e-8


def heading(points: Array) -> Array:
    ways = points.reshape(-1, 1, 3) - PLACES
    field = (CHARGES[:, None] * ways / np.linalg.norm(ways, axis=2, keepdims=True) ** 3).sum(axis=1)
    return np.asarray(field / np.linalg.norm(field, axis=1, keepdims=True))


class Leaves:
    terminal, direction = True, 1

    def __call__(self, _: float, points: Array) -> float:
        return float((np.abs(points[:3] - CENTRE) - HALF).max())


def squashing(x: float, y: float) -> float:
    seeds = np.array([[x, y, 0], [x + APART, y, 0], [x, y + APART, 0]])
    sign = np.sign(heading(seeds)[0, 2])
    path = solve_ivp(
        lambda _, points: sign * heading(points).ravel(),
        (0, 100), seeds.ravel(), "DOP853", events=Leaves(), rtol=1e-9, atol=1e-9, first_step=1e-4,
        max_step=0.04,  # or a line could leave through a side and come back unseen
    )
    ends = path.y[:, -1].reshape(3, 3)
    axis, along = np.argmax(np.abs(ends[0] - CENTRE) - HALF), heading(ends)[0]
    beside = (ends[1:] - ends[0]) / APART
    mapping = np.delete(beside - np.outer(beside[:, axis] / along[axis], along), axis, axis=1)
    return float((mapping**2).sum() / abs(np.linalg.det(mapping)))


if __name__ == "__main__":
    for seed in sys.argv[1:]:
        print(squashing(*map(float, seed.split(","))))
