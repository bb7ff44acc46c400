"""Keywords, messages and help."""

import datetime
import inspect
import pickle
import pydoc
import re
import subprocess
import sys
import types
from pathlib import Path

import flowtrace
import numpy as np
import pytest
from conftest import COMMAND
from numpy.testing import assert_array_equal


@pytest.mark.parametrize("name", ["trace", "probe", "ftle", "map"])
def test_every_flag_is_a_keyword_in_the_help(name):
    usage = subprocess.run([COMMAND, *([] if name == "trace" else [name]), "-help"], capture_output=True, check=True)
    flags = set(re.findall(r"^ +-([a-z-]+)", usage.stdout.decode(), re.MULTILINE)) - {"help", "version", "seeds"}
    functions = getattr(flowtrace.Field, name), flowtrace.open
    keywords = {key for function in functions for key in inspect.signature(function).parameters}
    assert len(flags) > 20
    assert {flag.replace("-", "_") for flag in flags} <= keywords
    assert "Threads on the CPU" in pydoc.render_doc(functions[0])


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"max_tme": 1}, 'did you mean "max_time"'),
        ({"step": -1}, "^step=-1: "),
        ({"direction": "up"}, '^direction="up": '),
        ({"max_time": 1, "normalize": "nodes"}, 'max_time= and pathlines=True follow .* with normalize="nodes"$'),
        ({"grid": (4, 4, 4)}, "grid= is an option of ftle"),
        ({"mask": "speed:1"}, "when the field is opened"),
        ({"command": "merge"}, "no keyword command="),
        ({"step": object()}, "step= cannot be"),
        ({"max_time": np.timedelta64(1, "M")}, "max_time= cannot be"),
        ({"step": 1j}, "step= cannot be"),
        ({"steps": 10**5000}, "steps= cannot be"),
        ({"periodic": (True, False)}, "periodic= cannot be"),
        ({"normalize": False}, "it takes nodes"),
        ({"steps": 2.5}, "steps=2.5"),
        ({"o": "\udcff.csv"}, "Unicode"),
        ({"o": "tornado.vti"}, "format|overwrite"),
    ],
)
def test_refusals(tornado, keywords, message):
    with pytest.raises(flowtrace.Error, match=message):
        tornado.trace("random:3", **keywords)


@pytest.mark.parametrize(
    "seeds", [np.zeros((3, 5)), [[1, 2, 3], [1]], [], [[0, 0, np.nan]], 7, "absent.txt", [[0, 0]], {}]
)
def test_bad_seeds(tornado, seeds):
    with pytest.raises(flowtrace.Error, match="seeds|absent"):
        tornado.trace(seeds)


def test_pythons_values(spin):
    field = flowtrace.Field(np.stack([spin] * 3), t=np.arange("2024-03-01", "2024-03-04", dtype="M8[D]"))
    want = field.trace("random:3", pathlines=True, time="2024-03-02", max_time="6s", steps="1e3").points
    for time, span in (
        (datetime.date(2024, 3, 2), datetime.timedelta(seconds=6)),
        (np.datetime64("2024-03-02T00", "ns"), np.timedelta64(6000, "ms")),
        (datetime.datetime(2024, 3, 2, 1, tzinfo=datetime.timezone(datetime.timedelta(hours=1))), np.array(6)),
    ):
        got = field.trace("random:3", pathlines=np.True_, time=time, max_time=span, steps=1e3, every=None, attr=[])
        assert_array_equal(got.points, want)


def test_a_warning_points_at_the_users_line(tornado):
    with pytest.warns(flowtrace.Warning, match="origin= and spacing=") as caught:
        tornado.trace([9, 9, 9])
    assert [warning.filename for warning in caught] == [__file__]


def test_a_field_stays_loaded_in_another_folder(tornado, monkeypatch):
    Path("elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    flowtrace.gen("abc", "tornado.vti", dims=24)
    first, second = tornado.trace("random:5"), tornado.trace("random:5")
    assert [lines.summary["bytes"]["loaded"] for lines in (first, second)] == [24**3 * 16, 0]
    for twin in flowtrace.open("../tornado.vti"), pickle.loads(pickle.dumps(tornado)):
        assert_array_equal(twin.trace("random:5").points, first.points)


def test_a_fields_keywords_are_defaults(spin):
    field = flowtrace.Field(spin + [0, 0, 1], periodic="z", check="off")
    assert field.trace([5, 4, 1]).summary["stops"] == {"steps": 1}
    assert [field.trace([5, 4, 1], check=check).summary["checked"] for check in (None, "all")] == [0, 1]


def test_info():
    np.savez("two.npz", a=np.ones((4, 4, 4, 3)), b=np.ones((4, 4, 4, 3)))
    assert flowtrace.info("two.npz")["choices"] == ["a", "b"]
    with pytest.raises(flowtrace.Error, match='field="a" or field="b"'):
        flowtrace.open("two.npz")


def test_a_notebook_shows_the_page_and_progress(tornado, monkeypatch):
    from IPython.core.formatters import DisplayFormatter

    page = DisplayFormatter().format(tornado.trace("random:5"))[0]["text/html"]
    assert re.match(r"<iframe .*&lt;canvas", page, re.DOTALL)

    shown = []

    def display(content, **_):
        shown.append(content["text/html"])
        if content["text/html"]:
            raise InterruptedError

    kernel = types.SimpleNamespace(kernel=None)
    notebook = types.SimpleNamespace(get_ipython=lambda: kernel, display=types.SimpleNamespace(display=display))
    monkeypatch.setitem(sys.modules, "IPython", notebook)
    with pytest.raises(InterruptedError):
        tornado.trace("random:1e9", last=True, keep="id", backend="cpu")
    assert shown[0].startswith("<progress")
