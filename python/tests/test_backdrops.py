"""Land, slices and ranges in the pictures of results."""

import pickle
from pathlib import Path

import flowtrace
import numpy as np
import pytest


@pytest.fixture
def island(spin):
    vectors = spin.copy()
    vectors[1:3, 1:3] = np.nan
    return flowtrace.Field(vectors, scalars={"temp": spin[..., 0] + 20})


def same(*names):
    return len({Path(name).read_bytes() for name in names}) == 1


def test_lines_keep_their_land_and_take_a_slice_from_their_field(island):
    job = {"seeds": "random:20", "steps": 30, "attr": "speed", "walls": "zero", "size": 200}
    sliced = {"slice": "z=2", "color": "temp", "range": (-5, 30)}
    lines = island.trace(o="plain.png", **job)
    island.trace(o="sliced.png", **job, **sliced)
    lines.save("later.png", size=200, **sliced)
    assert same("later.png", "sliced.png") and not same("plain.png", "sliced.png")
    island.close()
    pickle.loads(pickle.dumps(lines)).save("kept.png", size=200)
    assert same("kept.png", "plain.png")
    with pytest.raises(flowtrace.Error, match="field is not open"):
        lines.save("late.png", slice="z=2")


def test_the_land_of_a_large_field_is_found_only_to_draw_it():
    vectors = np.ones((200, 100, 1, 3))
    vectors[90:120, 30:60] = np.nan
    field, job = flowtrace.Field(vectors), {"seeds": "random:50", "attr": "speed"}
    lines = field.trace(**job)
    assert not lines._result.backdrop
    lines.save("later.png")
    field.trace(o="direct.png", **job)
    assert same("later.png", "direct.png")
    field.close()
    lines.save("lines.vtp")
    with pytest.warns(flowtrace.Warning, match="shows no land"):
        lines.save("late.png")
    assert not same("late.png", "direct.png")


def test_values_on_nodes_keep_their_causes(island):
    drawing = {"slice": "z=2", "range": (0, 2), "size": 200}
    results = {
        "ftle": island.ftle(max_time=1, o="ftle.png", **drawing),
        "map": island.map(values="length", steps=20, o="map.png", **drawing),
        "density": island.trace("random:20", max_time=1, density="density.png", **drawing).density,
    }
    for name, result in results.items():
        pickle.loads(pickle.dumps(result)).save("saved.png", **drawing)
        assert same("saved.png", f"{name}.png")
