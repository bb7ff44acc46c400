"""Hatchling's build hook: adds what "make python" builds to the wheel, and says which platforms can run it."""

import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from packaging.tags import platform_tags


def require_tools() -> None:
    if sys.platform == "win32":
        sys.exit("The flowtrace package cannot be built on Windows. Use WSL.")
    tools = {
        os.environ.get("GO") or "go": "Go 1.26 or later",
        os.environ.get("CC") or ("clang" if sys.platform == "darwin" else "gcc"): "a C compiler",
        "make": "GNU make",
    }
    missing = [f"{what} ({tool})" for tool, what in tools.items() if not shutil.which(shlex.split(tool)[0])]
    if missing:
        sys.exit(f"Building flowtrace needs {' and '.join(missing)} on the PATH. A ready-made wheel needs no tools.")


def platform_tag(native: Path) -> str:
    """On Linux, names the newest version of glibc that a binary asks for."""
    contents = b"".join(file.read_bytes() for file in native.iterdir() if file.is_file())
    versions = [int(minor) for minor in re.findall(rb"\0GLIBC_2\.(\d+)", contents)]
    if not versions:
        return str(next(iter(platform_tags())))
    return f"manylinux_2_{max(17, *versions)}_{platform.machine()}"  # 2.17 is the oldest that all pips know


class NativeHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        require_tools()
        if version == "editable":
            native = Path("python/flowtrace/native")
        else:
            self.stage = tempfile.TemporaryDirectory()  # lives until the wheel is written
            native = Path(self.stage.name)
            build_data["force_include"][str(native)] = "flowtrace/native"
        if subprocess.call(["make", "-s", "python", f"NATIVE={native}"], cwd=self.root) != 0:
            sys.exit("Building flowtrace's library failed. The compiler's message is above.")
        build_data.update(pure_python=False, tag=f"py3-none-{platform_tag(self.root / native)}")
