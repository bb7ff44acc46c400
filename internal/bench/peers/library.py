"""flowtrace's Go library, as a tracer to time."""

import json
import subprocess
from pathlib import Path

import numpy as np
from work import STEP, Floats, Result, Work


class Ours:
    """flowtrace's library, through the program in the folder ours."""

    def __init__(self, work: Work, build: Path, scratch: Path, repeats: int) -> None:
        self.program, self.scratch, self.engine = build / "ours", scratch, ""
        work.vectors.tofile(scratch / "vectors")
        self.flags = {
            **{name: scratch / name for name in ("vectors", "seeds", "ends")},
            "nodes": work.nodes,
            "step": STEP,
            "steps": work.steps,
            "threads": work.threads,
            "repeats": repeats,
        }

    def trace(self, seeds: Floats, output: str, normalize: str, backend: str = "cpu") -> Result:
        seeds.astype(np.float64).tofile(self.scratch / "seeds")
        flags = self.flags | {"output": output, "normalize": normalize, "backend": backend}
        command = [str(self.program), *(f"-{k}={v}" for k, v in flags.items())]
        report = json.loads(subprocess.check_output(command))
        self.engine = report["engine"]
        rows = np.fromfile(self.scratch / "ends").reshape(-1, 4)
        return Result(rows[:, :3], rows[:, 3].astype(np.int32), report["seconds"])
