"""The work that every tracer is given, and the test of what it gives back."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]

STEP = 0.25


@dataclass(frozen=True)
class Work:
    """A cube of unit vectors, indexed [z, y, x], with its nodes at whole numbers."""

    vectors: Floats
    steps: int
    threads: int

    @property
    def nodes(self) -> int:
        return len(self.vectors)


@dataclass(frozen=True)
class Result:
    """Each seed's last point and the steps it took, and the time of the call."""

    ends: Floats
    taken: NDArray[np.integer]
    seconds: float

    @property
    def rate(self) -> float:
        return int(self.taken.sum(dtype=np.int64)) / self.seconds


def abc_flow(nodes: int) -> Floats:
    """Return the ABC flow over [0, 2π]³, with A = √3, B = √2 and C = 1, normalized."""
    angles = np.linspace(0, 2 * np.pi, nodes)
    x, y = angles[None, :], angles[:, None]
    a, b = np.sqrt(3), np.sqrt(2)
    vectors = np.empty((nodes, nodes, nodes, 3), np.float32)
    plane = np.empty((nodes, nodes, 3))
    for k, z in enumerate(angles):
        plane[..., 0] = a * np.sin(z) + np.cos(y)
        plane[..., 1] = b * np.sin(x) + a * np.cos(z)
        plane[..., 2] = np.sin(y) + b * np.cos(x)
        vectors[k] = plane / np.linalg.norm(plane, axis=-1, keepdims=True)
    return vectors


def random_seeds(nodes: int, count: int) -> Floats:
    """Return seeds all over the cube, in float32, which every tracer holds exactly."""
    return np.random.default_rng(1).random((count, 3), np.float32) * (nodes - 1)


@dataclass(frozen=True)
class Agreement:
    """How far a peer's lines end from ours, in cells, and how many more steps they take."""

    full_median: float | None
    """The median over lines that ran to the step limit in both, if any did."""
    p99: float
    extra_steps: float

    @classmethod
    def of(cls, peer: Result, ours: Result, steps: int) -> "Agreement":
        distance = np.linalg.norm(peer.ends - ours.ends, axis=1)
        full = distance[(peer.taken == steps) & (ours.taken == steps)]
        return cls(
            float(np.median(full)) if len(full) else None,
            float(np.quantile(distance, 0.99)),
            float(np.mean(peer.taken - ours.taken)),
        )

    @property
    def holds(self) -> bool:
        """Lines that leave may differ by a step: ours end on the face, the peers' near it."""
        rounding_only = self.full_median is None or self.full_median < 0.01
        return rounding_only and self.p99 < 2 * STEP and abs(self.extra_steps) < 3
