"""A field that stays loaded, and the jobs on it."""

import contextlib
import functools
import os
import weakref
from collections.abc import Callable, Generator, Iterable, Mapping
from pathlib import Path
from typing import Any, Self, Unpack, cast

from . import _arrays, _keywords, _library, _notebook, _pyvista, _seeds, _xarray
from ._buffers import Array
from ._dataset import Dataset
from ._errors import Error, refusing, warn
from ._library import Json
from ._lines import Lines
from ._map import Map
from ._result import Result
from ._scalars import Exponents
from ._spec import is_set, shows, spec_of, with_box

Progress = Callable[[float], object] | None
Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]


class _Opened:
    """A field of the library's. Its source stays alive until it is closed, which dropping this does too."""

    def __init__(self, spec: Json, source: object = None) -> None:
        dataset = source if isinstance(source, Dataset) else None
        self.read, self.quiet = dataset.read if dataset else None, is_set(spec, "quiet")
        done = _library.call({"do": "open", "spec": spec, "dataset": dataset and dataset.json}, self.read)
        self.handle: int = done["field"]
        self.info: Json = done["info"]
        self.grid: Array | None = None  # from the first lines, on a curvilinear grid
        self.close = weakref.finalize(self, _library.close, self.handle, source)


# The keywords of a trace that say which field its lines met, and those that pick the copy of it that is loaded.
_MEETING = ("time", "pathlines", "direction", "walls", "interpolate", "periodic", "solid", "section")
_LOADING = ("normalize", "max_time", "interval", "backend", "device", "memory", "threads", "tmp")


def _surveyor(opened: _Opened, traced: Mapping[str, Any]) -> Callable[[Mapping[str, Any]], str | None]:
    """Returns Result.surveyor for the lines of these keywords. It does not keep the field open."""
    reference, meeting = weakref.ref(opened), {key: traced[key] for key in _MEETING + _LOADING if key in traced}

    def backdrop(drawing: Mapping[str, Any]) -> str | None:
        field = reference()
        if field is None or not field.close.alive:
            return None
        keywords, meshes = _pyvista.with_files(meeting | {key: drawing.get(key) for key in ("slice", "color")})
        with meshes:
            request = {"do": "backdrop", "field": field.handle, "spec": spec_of(keywords)}
            return str(_library.call(request, field.read)["result"].get("backdrop", ""))

    return backdrop


class Field:
    """A vector field that stays loaded between calls, on the GPU too. Any number of threads may use it at once.

    Field() makes one of arrays; open(), from_xarray() and from_pyvista() make others.
    """

    # The job that opens it again, if it is made of the user's files.
    _files: Json

    @shows(_keywords.Open)
    def __init__(
        self,
        *components: Any,
        x: Any = None,
        y: Any = None,
        z: Any = None,
        t: Any = None,
        scalars: Mapping[str, Any] | None = None,
        units: Mapping[str, str] | str | None = None,
        **keywords: Unpack[_keywords.Open],
    ) -> None:
        """Takes Field(u, v), Field(u, v, w), or Field(vectors) with the components last or first.

        a[i, j, k] is x, y, z unless axes="zyx". Vectors of one snapshot that are in memory are copied at once.
        Scalars, series and lazy arrays are read when a call needs them, so leave those unchanged.
        Vectors of CuPy, PyTorch or JAX that are on a GPU stay there.

        Parameters
        ----------
        x, y, z
            The nodes along each axis, or the edges of the cells, or meshgrids, which may be curvilinear.
            Default: by origin= and spacing=.
        t
            The times of the snapshots, as numbers or dates. With t= or dt=, the first index is time.
        scalars
            Arrays by name, for attr= and mask=. mask= also takes an array, in which False and 0 are missing.
        units
            By x, y, z and t, and for the vectors, as in {"x": "km", "y": "km", "vectors": "m/s"}.
        """
        options: dict[str, Any] = dict(keywords)
        coordinates = {"x": x, "y": y, "z": z, "t": t}
        scalars, units = {} if scalars is None else scalars, {} if units is None else units
        self._open(options, _arrays.dataset_of(components, coordinates, scalars, units, options))

    def _open(self, keywords: Mapping[str, Any], source: object = None, **fixed: Any) -> Self:
        self._opened = _Opened(spec_of(keywords, **fixed), source)
        return self

    @functools.cached_property
    def _opened(self) -> _Opened:
        """Opens a field from a pickle at its first use. An error in unpickling would hang a pool of processes."""
        return _Opened(self._files)

    def __getstate__(self) -> Json:
        if not hasattr(self, "_files"):
            raise Error("only a field from open() can be pickled; send the arrays, and make it where they arrive")
        return self._files

    def __setstate__(self, state: Json) -> None:
        self._files = state

    @property
    def info(self) -> dict[str, Any]:
        """The grid, the arrays and the times, as "flowtrace info -json" gives them."""
        return self._opened.info

    def close(self) -> None:
        """Frees the field, and ends the calls on it. Its results stay. A field that is dropped closes by itself."""
        self._opened.close()
        self._opened.read = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        info = self.info
        snapshots = f", {len(info['times'])} snapshots" if len(info["times"]) > 1 else ""
        kind = ", curvilinear" if "curvilinear" in info else ""
        kind += f", {info['coords']}" if info["coords"] in ("spherical", "cylindrical") else ""
        phi = {"cylindrical": 1, "spherical": 2}.get(info["coords"])
        kind += ", flat along φ" if phi and info["dims"][phi] == 1 else ""
        return f"<flowtrace.Field: {info['vectors']} on {' × '.join(map(str, info['dims']))} nodes{kind}{snapshots}>"

    def _results(
        self, command: str, seeds: Any, progress: Progress, keywords: Mapping[str, Any], **how: bool
    ) -> Generator[Result, None, None]:
        field = self._opened
        if not field.close.alive:
            raise Error("the field is closed")
        if progress is not None and not callable(progress):
            raise Error("progress= takes a function; quiet=True hides the bar")
        sources, buffers = _seeds.describe(seeds, copy=how.get("batches", False))
        surveyor = _surveyor(field, keywords) if command == "trace" else None
        keywords, meshes = _pyvista.with_files(keywords)
        spec = spec_of(keywords, command=command, seeds=sources)
        if command == "trace" and "density" in spec:
            how["density"] = bool(spec.pop("density") if isinstance(spec["density"], bool) else spec["density"])
        request = {
            "do": "run",
            "field": field.handle,
            "spec": spec,
            "has_grid": field.grid is not None,
            "faces": True,
            **how,
            **buffers,
        }
        with (
            meshes,
            _notebook.progress_bar(not (progress or field.quiet or is_set(spec, "quiet"))) as bar,
            contextlib.closing(_library.events(request, field.read, progress or bar)) as events,
        ):
            for event in events:
                if event.get("report", {}).get("resumed"):
                    warn("the shard was finished before, so the result is empty; its lines are in the file of o=")
                result = Result.of(event, field.info, is_set(spec, "pathlines"))
                if result.kind == "lines":
                    result.grid = field.grid = result.grid if field.grid is None else field.grid
                    result.surveyor = surveyor
                yield result

    @shows(_keywords.Trace)
    def trace(
        self,
        seeds: Any = None,
        *,
        progress: Progress = None,
        on_device: bool = False,
        **keywords: Unpack[_keywords.Trace],
    ) -> Lines:
        """Traces a line from each seed.

        With density=True, or a file to save it to, the result has a density. last=True then spares the points.

        Parameters
        ----------
        seeds
            An (n, 3) array, or (n, 2) on a plane; a table with the columns x, y, z and maybe id, steps and release;
            a PyVista mesh; a file; a source; or a list of files and sources. The sources, where P is x,y,z, are
            point:P, line:P:P:N, grid:nx,ny,nz[:P:P], random:N[:P:P], sphere:P:R:N, disk:P:NORMAL:R:N,
            surface:MESH:N and face:FACE:N, where FACE is x- to z+. Default: random:1000.
        progress
            Is called now and then with the part of the work that is done. Default: a bar, in a notebook.
        on_device
            Leaves the arrays in the GPU's memory, each as a DeviceArray, for from_dlpack of PyTorch, CuPy or JAX.
        """
        (result,) = self._results("trace", seeds, progress, keywords, on_device=bool(on_device))
        return Lines(result)

    @shows(_keywords.Trace)
    def batches(
        self,
        seeds: Any = None,
        *,
        progress: Progress = None,
        on_device: bool = False,
        **keywords: Unpack[_keywords.Trace],
    ) -> Generator[Lines, None, None]:
        """Yields the lines of trace() in parts, for jobs larger than memory. memory= bounds their size.

        The next part is traced while you work on one. Leaving the loop ends the job, and discards the files of o=.
        """
        summary: Json = {}
        density: Json = {}
        results = self._results("trace", seeds, progress, keywords, batches=True, on_device=bool(on_device))
        with contextlib.closing(results):
            for result in results:
                summary |= result.summary
                density |= result.density
                if result.arrays:
                    result.summary, result.density = summary, density
                    yield Lines(result)

    @shows(_keywords.Probe)
    def probe(self, points: Any, *, on_device: bool = False, **keywords: Unpack[_keywords.Probe]) -> Array:
        """Returns the field's own vectors at the points, (n, 3), with NaN where they are outside or masked.

        The points are given as the seeds of trace() are, and on_device= is as it is there.
        """
        (result,) = self._results("probe", points, None, keywords, on_device=bool(on_device))
        return result.arrays["vectors"]

    @shows(_keywords.FTLE)
    def ftle(self, *, box: Any = None, progress: Progress = None, **keywords: Unpack[_keywords.FTLE]) -> Exponents:
        """Returns the finite-time Lyapunov exponents over max_time=, at the field's nodes or on grid=.

        With shard= it returns the Lines of that shard, from whose files merge() makes the exponents.

        Parameters
        ----------
        box
            Two opposite corners, for grid= to fill. Default: the domain.
        """
        (result,) = self._results("ftle", None, progress, with_box(keywords, box))
        return cast(Exponents, wrap(result))

    @shows(_keywords.Map)
    def map(
        self, seeds: Any = None, *, box: Any = None, progress: Progress = None, **keywords: Unpack[_keywords.Map]
    ) -> Map:
        """Returns values= of the whole line through each seed, such as the squashing factor, the twist and the length.

        With shard= it returns the Lines of that shard, from whose files merge() makes the map.

        Parameters
        ----------
        seeds
            As for trace(), in place of grid=. With neither, the seeds are the field's own nodes.
        box
            Two opposite corners, for grid= to fill, as in ((-1, -1, 0), (1, 1, 0)). Default: the domain.
        """
        (result,) = self._results("map", seeds, progress, with_box(keywords, box))
        return cast(Map, wrap(result))


def wrap(result: Result) -> Lines | Exponents | Map:
    if result.kind == "map":
        return Map(result)
    return Exponents._of(result) if result.kind == "ftle" else Lines(result)


@refusing("the paths cannot be used")
def flatten(paths: tuple[Paths, ...]) -> list[Any]:
    """Returns paths that were given one by one, or in lists."""
    is_list = [isinstance(path, Iterable) and not isinstance(path, (str, bytes)) for path in paths]
    return [path for item, many in zip(paths, is_list) for path in (cast(Any, item) if many else [item])]


@shows(_keywords.Open)
def open(*paths: Paths, **keywords: Unpack[_keywords.Open]) -> Field:
    """Opens files of any format that the command reads. Their values are read by the first call that needs them.

    Files that hold different variables form one field; files that hold the same are time steps, in the order given.
    """
    inputs = flatten(paths)
    field = Field.__new__(Field)._open(keywords, inputs=inputs)
    field._files = spec_of(keywords, inputs=[Path(os.fsdecode(path)).absolute() for path in inputs])
    return field


@shows(_keywords.Open)
def from_xarray(data: Any, **keywords: Unpack[_keywords.Open]) -> Field:
    """Makes a field of a Dataset or a DataArray, by the names of its dimensions and its CF attributes.

    It is read as a NetCDF file would be. Lazy variables are read by snapshots and bricks, when a call needs them.
    """
    options: dict[str, Any] = dict(keywords)
    return Field.__new__(Field)._open(options, _xarray.dataset_of(data, options))


@shows(_keywords.Open)
def from_pyvista(grid: Any, **keywords: Unpack[_keywords.Open]) -> Field:
    """Makes a field of a copy of a grid of PyVista or VTK, which is read as its file would be.

    The copy is a temporary file, in tmp= if that is given.
    """
    copy = _pyvista.Copy(grid, keywords.get("tmp"))
    try:
        return Field.__new__(Field)._open(keywords, copy, inputs=[copy.path])
    except Error as error:
        raise Error(str(error).replace(copy.path, "the grid")) from None
