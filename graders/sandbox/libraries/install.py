"""Inside the worker: decides what the student's code finds when it imports a library.

Libraries that only show or speed up things are replaced by stand-ins, installed or not, so that
a score is the same on every host. Only the student's own imports are answered here: no stand-in
for a whole library enters `sys.modules`, where other libraries would take it for the real one.
"""

import builtins
import os
import sys
from collections.abc import Callable, Collection, Mapping
from importlib import import_module
from types import ModuleType
from typing import Any

from ..limits import MB
from . import older_numpy, quiet_numba, quiet_plots, quiet_tqdm, refusal
from .placeholder import is_submission
from .quiet_plots import Drawing

_DISPLAYS = ("IPython", "ipywidgets", "matplotlib", "mpl_toolkits", "plotly", "pylab", "seaborn")
# These parts of Matplotlib compute or load values, so the real ones are used where they exist.
_COMPUTING = {
    *(f"matplotlib.{part}" for part in ("cbook", "dates", "mlab", "path", "tri")),
    *("matplotlib.image.imread", "matplotlib.pyplot.imread", "pylab.imread"),
}
# The modules that have members of our own making.
_MEMBERS: dict[str, Mapping[str, Any]] = {
    **{f"tqdm{part}": quiet_tqdm.NAMES for part in ("", ".auto", ".autonotebook", ".notebook")},
    "tqdm.std": quiet_tqdm.NAMES,
    "tqdm.contrib": quiet_tqdm.CONTRIB_NAMES,
    "numba": quiet_numba.NAMES,
    "numba.experimental": quiet_numba.NAMES,
    "numba.types": quiet_numba.TYPES,
    "numba.core.errors": {},
    "numba.typed": {"List": list},
    "IPython.display": {"display": lambda *values, **_: print(*values)},
}
_STAR_NAMES = {
    "IPython.display": quiet_plots.DISPLAY_NAMES,
    "IPython.core.display": quiet_plots.DISPLAY_NAMES,
    "matplotlib.pyplot": quiet_plots.PYPLOT_NAMES,
    "pylab": quiet_plots.PYPLOT_NAMES,
}


class _StandIn(ModuleType):
    """A module whose members are looked up, by their dotted names, when they are first used."""

    def __init__(self, name: str, find: Callable[[str], Any]) -> None:
        super().__init__(name)
        self._find = find
        self.__version__ = "0.0.0"
        self.__all__ = [*_MEMBERS.get(name, ()), *_STAR_NAMES.get(name, "").split()]
        vars(self).update(_MEMBERS.get(name, {}))
        if name == "pylab":
            numerical = older_numpy.pylab_names()
            vars(self).update(numerical)
            self.__all__ += numerical

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        member = self._find(f"{self.__name__}.{name}")
        setattr(self, name, member)
        return member


class _Libraries:
    """Takes the place of `__import__`. `own` names the student's modules, which come first."""

    def __init__(self, refused: Collection[str], own: Collection[str]) -> None:
        self._refused = refused
        self._replaced = {*refused, *_DISPLAYS, "numba", "tqdm"}
        self._replaced -= {name.partition(".")[0] for name in own}
        self._import = builtins.__import__

    def __call__(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        # Compiled code that imports a module for itself passes a list as `fromlist`.
        if level or fromlist == [] or not is_submission(sys._getframe(1)):
            return self._import(name, globals, locals, fromlist, level)
        library = name.partition(".")[0]
        if library in self._replaced:
            return self._module(name if fromlist else library)
        if fromlist and name.startswith(("numpy.core.", "numpy.lib.")):
            return older_numpy.inner_module(name, fromlist)
        module = self._import(name, globals, locals, fromlist, level)
        if name == "numpy" and fromlist == ("*",):
            return older_numpy.star_import(taken=globals)
        if library in _ADAPTERS:
            _ADAPTERS[library]()
        return module

    def _module(self, name: str) -> Any:
        name = name.replace("matplotlib.pylab", "pylab")
        library = name.partition(".")[0]
        if name not in _COMPUTING and (library in (*self._refused, *_DISPLAYS) or name in _MEMBERS):
            return _StandIn(name, self._member)
        return self._member(name)

    def _member(self, name: str) -> Any:
        library = name.partition(".")[0]
        if name.endswith(("Warning", "Error")):
            return type(name, (Warning,), {})  # `except` and warning filters need a real class.
        if library in self._refused:
            return refusal.Refused(name)
        if name in (*_MEMBERS, *_STAR_NAMES, "matplotlib.image", "matplotlib.pylab"):
            return self._module(name)
        if library not in _DISPLAYS:
            return _real(name)
        try:
            return _real(name) if name in _COMPUTING else Drawing(name)
        except ImportError:
            return Drawing(name)


def _real(name: str) -> Any:
    """Return the installed library's module or member of that dotted name."""
    parent, _, last = name.rpartition(".")
    module = import_module(parent)
    return getattr(module, last) if hasattr(module, last) else import_module(name)


def _use_threads() -> None:
    """Let pools work on threads, since a worker may neither start processes nor share locks."""
    import concurrent.futures
    import multiprocessing.context
    import multiprocessing.pool
    import threading

    # Stacks count as memory, so a pool of one thread for each core would fail on a large host.
    threading.stack_size(2 * MB)
    vars(os).update(cpu_count=lambda: 2, process_cpu_count=lambda: 2)

    def pool(processes: Any = None, *args: Any, **options: Any) -> Any:
        options.pop("maxtasksperchild", None)
        return multiprocessing.pool.ThreadPool(processes, *args[:2], **options)

    def executor(
        max_workers: Any = None, mp_context: Any = None, *args: Any, **options: Any
    ) -> Any:
        options.pop("max_tasks_per_child", None)
        return concurrent.futures.ThreadPoolExecutor(max_workers, "", *args, **options)

    for name, replacement in (("Lock", threading.Lock), ("Pool", pool)):
        setattr(multiprocessing.context.BaseContext, name, staticmethod(replacement))
        setattr(multiprocessing, name, replacement)
    vars(concurrent.futures)["ProcessPoolExecutor"] = executor


def _adapt_pandas() -> None:
    """Make `frame.plot()` draw nothing, and `frame.to_csv()` leave a missing folder to `open`."""
    backend = "pandas.plotting._matplotlib"
    sys.modules.setdefault(backend, _StandIn(backend, lambda name: Drawing("pandas")))
    if files := sys.modules.get("pandas.io.common"):
        vars(files)["check_parent_directory"] = lambda path: None


# What is done once the student's code has imported one of these libraries.
_ADAPTERS = {
    **dict.fromkeys(("concurrent", "joblib", "multiprocessing"), _use_threads),
    "pandas": _adapt_pandas,
}


def install(refused: Collection[str], own: Collection[str]) -> None:
    """Prepare the libraries, before any of the student's code runs."""
    refusal.forbid_files(refused)
    vars(builtins).update(__import__=_Libraries(refused, own), get_ipython=Drawing("get_ipython"))


def adapt_loaded() -> None:
    """Adapt pandas where an argument, and not the student's own import, has loaded it."""
    if "pandas" in sys.modules:
        _adapt_pandas()
