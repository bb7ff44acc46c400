import subprocess
import warnings
from pathlib import Path

import flowtrace
import numpy as np
import pytest

COMMAND = Path(flowtrace.__file__).parent / "native" / "flowtrace"


@pytest.fixture(autouse=True)
def in_a_folder_with_no_warnings(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with warnings.catch_warnings():
        warnings.simplefilter("error", flowtrace.Warning)
        yield


@pytest.fixture
def command():
    return lambda line: subprocess.run([COMMAND, *line.split(), "-quiet"], check=True, timeout=60)


@pytest.fixture
def spin():
    """Rigid rotation about x = y = 4, with a period of 2π, as a[i, j, k, component]."""
    x, y, z = np.meshgrid(np.arange(9.0), np.arange(9.0), np.arange(5.0), indexing="ij")
    return np.stack([4 - y, x - 4, 0 * z], axis=-1)


@pytest.fixture
def noise():
    """Small whole numbers, which every type holds, on a grid with no symmetry."""
    return np.random.default_rng(1).integers(1, 100, (7, 6, 5, 3)).astype(np.float32)


@pytest.fixture
def tornado():
    flowtrace.gen("tornado", "tornado.vti", dims=24)
    return flowtrace.open("tornado.vti")
