"""What the writers of test files share: a field, and a list of what each file should read as."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

NT, NZ, NY, NX = 4, 5, 6, 7
X = np.array([0.0, 1, 2.5, 4, 8, 9, 11])
Y = np.arange(NY) * -0.5 + 3
Z = np.array([1000, 850, 700, 500, 200])


def field(shape: tuple[int, ...] = (NZ, NY, NX), components: int = 3) -> Array:
    """Return whole numbers from 0 to 99, which every type holds, with the components last."""
    return np.random.default_rng(1).integers(0, 100, (*shape, components)).astype("f8")


class Cases:
    """Collects cases in a folder. A case's members are those of the Go type fileCase."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.cases: list[dict[str, Any]] = []

    def add(self, name: str, vectors: Array | None = None, **members: Any) -> str:
        """Expect these vectors, indexed [t, z, y, x, component], and return the path to write."""
        case = {"File": name, **members}
        if vectors is not None:
            vectors = vectors.reshape((1,) * (5 - vectors.ndim) + vectors.shape)
            padded = np.zeros((*vectors.shape[:4], 3), "<f4")
            padded[..., : vectors.shape[4]] = vectors
            case.update(Values=f"{len(self.cases)}.f32", Dims=vectors.shape[3:0:-1], Snapshots=len(vectors))
            padded.tofile(self.folder / case["Values"])
        self.cases.append(case)
        return str(self.folder / name)

    def save(self) -> None:
        """Write the list."""
        (self.folder / "cases.json").write_text(json.dumps(self.cases, default=np.ndarray.tolist))
