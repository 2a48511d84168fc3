"""Inside the worker: a value that stands for the result of a library call that was not made.

Both the stand-ins for plotting and those for refused libraries are built on it.
"""

import dis
from collections.abc import Iterator
from types import FrameType, FunctionType
from typing import Any, TypeVar

Same = TypeVar("Same", bound="Placeholder")


def is_submission(frame: FrameType) -> bool:
    """Return whether a frame runs the student's own code, and not a library's."""
    # Code that is run by `exec` belongs to whoever called it. SciPy imports NumPy in that way.
    while frame.f_code.co_filename == "<string>" and frame.f_back:
        frame = frame.f_back
    file = frame.f_code.co_filename
    return file.startswith("<") and "#" in file


def next_instructions(frame: FrameType) -> Iterator[dis.Instruction]:
    """Yield the instruction that a frame is running, and those that follow it."""
    return (step for step in dis.get_instructions(frame.f_code) if step.offset >= frame.f_lasti)


def names_to_unpack(frame: FrameType) -> int | None:
    """Return how many values a frame is unpacking, as in `a, b = pair`, or None if it is not."""
    step = next(next_instructions(frame))
    if step.opname == "UNPACK_EX":
        return sum(divmod(step.argval, 256))  # The names after and before the starred one.
    return int(step.argval) if step.opname == "UNPACK_SEQUENCE" else None


class Placeholder:
    """Accepts any attribute, call, index or arithmetic, and gives another placeholder."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return type(self)(f"{self._name}.{name}")

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        # Used as a decorator, it must leave the student's function in place.
        if len(args) == 1 and not kwargs and isinstance(args[0], FunctionType):
            return args[0]
        return self._result(*args, **kwargs)

    def _result(self, *args: Any, **kwargs: Any) -> Any:
        return self

    def _absorb(self: Same, *args: Any, **kwargs: Any) -> Same:
        return self

    def __exit__(self, *_: object) -> None:
        pass

    def __repr__(self) -> str:
        return f"<{self._name}, not run>"

    def __format__(self, specification: str) -> str:
        return repr(self)

    def __mro_entries__(self, bases: Any) -> tuple[type, ...]:
        """Let the student derive a class from it, whose inherited parts are placeholders too."""
        members: dict[str, Any] = {"__init__": lambda *args, **kwargs: None}
        if self._name.endswith(("BaseEstimator", "Mixin")):
            # These bases only add conveniences. The class may ask `hasattr` about its own state.
            members.update(dict.fromkeys(("get_params", "set_params", "score"), self))
        else:
            members["__getattr__"] = lambda _, name: getattr(self, name)
        return (type(self._name, (), members),)


_BINARY = ("add", "sub", "mul", "matmul", "truediv", "floordiv", "mod", "pow", "and", "or")
_OTHERS = "lt le gt ge eq ne neg pos abs invert round getitem setitem enter"
for _operator in (*_BINARY, *(f"r{name}" for name in _BINARY), *_OTHERS.split()):
    setattr(Placeholder, f"__{_operator}__", Placeholder._absorb)
for _protocol in ("__array_ufunc__", "__array_function__"):
    setattr(Placeholder, _protocol, Placeholder._absorb)
