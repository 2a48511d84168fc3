"""Reads the values of a TOML table, and names the key of any that is wrong."""

import re
import sys
from collections.abc import Collection
from keyword import iskeyword
from pathlib import Path
from typing import Any

from ridgemark.graders.errors import UsageError, did_you_mean
from ridgemark.graders.report import printable

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

from ..tables.table import read_text

_LARGEST = 2**20
_DEEPEST = 20
# Looked for first, as the parser's memory grows with the square of a dotted key's length.
_ENDLESS_KEY = re.compile(r"""(?m)^[ \t\[]*(?:[\w"' \t-]+\.){100}""")


class TomlTable:
    """One table of a TOML file, with a method to read each kind of value.

    `place` begins every message, and ends where a key's name can follow.
    """

    def __init__(self, values: dict[str, Any], place: str, outer: Collection[str] = ()) -> None:
        self.values, self.place, self._outer = values, place, outer
        self._keys: Collection[str] = ()

    @classmethod
    def read(cls, path: Path) -> "TomlTable":
        """Read a TOML file, and return its top table."""
        name, text = printable(str(path)), read_text(path, _LARGEST)
        try:
            if _ENDLESS_KEY.search(text):
                raise RecursionError
            _check_size(values := tomllib.loads(text), _DEEPEST)
            return cls(values, f"{name}: ")
        except RecursionError:
            raise UsageError(f"{name} nests its values more than {_DEEPEST} deep.") from None
        except ValueError as error:
            raise UsageError(f"{name} is not valid TOML: {printable(str(error))}.") from None

    def only(self, keys: Collection[str]) -> "TomlTable":
        """Refuse any key but these, and return the table."""
        self._keys = keys
        for key in self.values:
            if key not in keys:
                hint = did_you_mean(key, keys) or f" The keys are {', '.join(keys)}."
                if key in self._outer:
                    hint = " Move it above the first [heading] of the file."
                raise self.error(key, f"is not a key here.{hint}")
        return self

    def error(self, key: str, problem: str) -> UsageError:
        """Return an error that names the file, the key and the problem."""
        return UsageError(f"{self.place}{printable(key, 80)} {problem}".replace("\n", " "))

    def wrong(self, key: str, wanted: str, hint: str = "") -> UsageError:
        """Return the error for a key that is missing, or whose value is not what is `wanted`."""
        if key not in self.values:
            return self.error(key, f"is missing: it must be {wanted}.")
        value = self.values[key]
        shown = printable(f'"{value}"' if isinstance(value, str) else str(value), 60)
        return self.error(key, f"must be {wanted}, not {shown}.{hint}")

    def table(self, key: str) -> "TomlTable":
        """Return the table under this key, which is empty if the key is absent."""
        if not isinstance(values := self.values.get(key, {}), dict):
            raise self.wrong(key, "a table, in { } or under a [heading]")
        return self.inner(values, f"{key}.")

    def inner(self, values: dict[str, Any], label: str) -> "TomlTable":
        """Return a table that lies inside this one, and that messages call `label`."""
        return TomlTable(values, self.place + label, self._outer or self._keys)

    def text(self, key: str, default: str | None = None) -> str:
        """Return a text that is not blank, without the spaces around it."""
        value = self.values.get(key, default)
        if not isinstance(value, str) or not value.strip():
            raise self.wrong(key, "text in quotes")
        return value.strip()

    def texts(self, key: str) -> tuple[str, ...]:
        """Return a list of texts that are not blank. A single one may stand without brackets."""
        value = self.values.get(key, [])
        texts = value if isinstance(value, list) else [value]
        if not all(isinstance(text, str) and text.strip() for text in texts):
            raise self.wrong(key, "text in quotes, or a list of texts")
        return tuple(texts)

    def choice(self, key: str, options: Collection[str], default: str) -> str:
        """Return one of the options, which may be written in any letter case."""
        value = str(self.values.get(key, default)).strip().lower()
        if value not in options:
            raise self.wrong(key, f"one of {', '.join(options)}", did_you_mean(value, options))
        return value

    def flag(self, key: str) -> bool:
        """Return true or false. An absent key is false."""
        if not isinstance(value := self.values.get(key, False), bool):
            raise self.wrong(key, "true or false, without quotes")
        return value

    def number(self, key: str, low: float, high: float, default: float | None = None) -> float:
        """Return a number from `low` to `high`."""
        value: Any = self.values.get(key, default)
        if type(value) not in (int, float) or not low <= value <= high:
            raise self.wrong(key, f"a number from {low:g} to {high:g}")
        number: float = value
        return number

    def whole(self, key: str, low: int, high: int, default: int | None = None) -> int:
        """Return a whole number from `low` to `high`."""
        value = self.values.get(key, default)
        if type(value) is not int or not low <= value <= high:
            raise self.wrong(key, f"a whole number from {low} to {high}")
        return value

    def names(self, key: str, default: tuple[str, ...] = ()) -> tuple[str, ...]:
        """Return a list of different Python names. A single name may stand without brackets."""
        value = self.values.get(key, list(default))
        names = value if isinstance(value, list) else [value]
        if not all(isinstance(n, str) and n.isidentifier() and not iskeyword(n) for n in names):
            raise self.wrong(key, "a Python name in quotes, or a list of them")
        if len(set(names)) < len(names):
            raise self.wrong(key, "a list of different names")
        return tuple(names)


def _check_size(value: Any, depth_left: int) -> None:
    if depth_left < 0:
        raise RecursionError
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            _check_size(inner, depth_left - 1)
    elif isinstance(value, int) and value.bit_length() > 64:
        raise ValueError("a whole number has more than 64 bits")
