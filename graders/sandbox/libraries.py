"""Inside the worker: the libraries that a student's code finds when it imports them."""

import sys
from collections.abc import Collection
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from . import quiet_tqdm


class RefusedLibrary(Exception):
    """A call into a library that the assignment does not allow; the argument is its name."""


class _Refused(ModuleType):
    """Whatever is imported from a refused library. It fails only when it is called."""

    __path__: list[str] = []
    __all__: list[str] = []

    def __getattr__(self, name: str) -> "_Refused":
        if name.startswith("__"):
            raise AttributeError(name)
        return _Refused(f"{self.__name__}.{name}")

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        raise RefusedLibrary(self.__name__)

    def __mro_entries__(self, bases: Any) -> tuple[type, ...]:
        return (type(self.__name__, (), {"__getattr__": self}),)


class _RefusingFinder:
    def __init__(self, refused: Collection[str]) -> None:
        self._refused = refused

    def find_spec(self, name: str, *_: Any) -> ModuleSpec | None:
        loader: Any = self
        refused = name.partition(".")[0] in self._refused
        return ModuleSpec(name, loader, is_package=True) if refused else None

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return _Refused(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        pass


def install(refused: Collection[str]) -> None:
    """Prepare the libraries, before any of the student's code runs."""
    sys.meta_path[:] = [_RefusingFinder(refused), *sys.meta_path, quiet_tqdm.Finder()]
