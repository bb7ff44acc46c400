"""The code in the docs, and the example in C."""

import re
import subprocess
from pathlib import Path

import flowtrace
import pytest
from conftest import COMMAND

ROOT = Path(__file__).parents[2]
PAGES = [path for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")] if "import flowtrace\n" in path.read_text()]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_blocks_run_in_order(page):
    flowtrace.gen("tornado", "tornado.vti", dims=16)
    blocks = re.findall(r"(?ms)^(<!-- not run: [^\n]+\n+)?```python\n(.*?)^```$", page.read_text())
    names = {}
    for exempt, code in blocks:
        if not exempt:
            exec(compile(code, page.name, "exec"), names)  # noqa: S102
    assert "flowtrace" in names


def test_the_example_in_c():
    native = COMMAND.parent
    flags = ["-std=c99", "-Wall", "-Wextra", "-Werror", f"-I{native}", f"-L{native}", f"-Wl,-rpath,{native}"]
    subprocess.run(["cc", *flags, ROOT / "examples/c/ends.c", "-lflowtrace"], check=True)
    assert subprocess.check_output(["./a.out"], timeout=60) == b"1.000 4.000\n"
