"""Holds one entry of a new assignment, and writes entries and conventions as TOML."""

import json
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from ridgemark.reference import PRESETS, Convention, Objective
from ridgemark.reference.convention import Scale


class Entry(NamedTuple):
    """How one part of the solution is graded.

    keys: those of its table in assignment.toml, without the convention.
    depends_on: the parts of the convention that matter to it.
    source: the file of its own exercise, if it was drafted.
    doubts: sentences on what a person should look at.
    """

    part: str
    keys: Mapping[str, Any]
    convention: Convention = Convention()
    depends_on: tuple[str, ...] = ()
    source: str = ""
    doubts: tuple[str, ...] = ()

    @property
    def id(self) -> str:
        """The id of its exercise."""
        return str(self.keys["id"])

    @property
    def libraries(self) -> set[str]:
        """The libraries whose objects it passes to the student's code."""
        terms = [self.keys.get(key, ()) for key in ("construct", "before", "arguments")]
        return set(re.findall(r"\b(pandas|torch|sklearn)\.", str(terms)))

    def fits(self, preset: str) -> bool:
        """Return whether a preset agrees with the convention in all that matters here."""
        return PRESETS[preset].restricted(self.depends_on) == self.convention

    def toml(self, preset: str) -> str:
        """Return its table, for an assignment whose convention is this preset."""
        keys = dict(self.keys)
        if not self.fits(preset):
            keys["convention"] = next(filter(self.fits, PRESETS), None) or self._written_out()
        lines = (f"{key} = {toml_value(value)}\n" for key, value in keys.items())
        return "[[exercises]]\n" + "".join(lines)

    def _written_out(self) -> dict[str, Any]:
        """Return the table of what differs from `ng`, which is where such a table starts."""
        table: dict[str, Any] = {}
        for name, value, usual in zip(Convention._fields, self.convention, Convention()):
            if name == "options":
                table.update(self.convention.options)
            elif value != usual and isinstance(value, Objective):
                table[name] = {"loss": _factor(value.loss), "penalty": _factor(value.penalty)}
            elif value != usual:
                table[name] = value
        return table


def _factor(scale: Scale) -> str:
    return f"{1 / scale.divisor:g}" if scale.divisor < 1 else scale.under("1")


def toml_value(value: Any) -> str:
    """Return text, a number, a list or a table as TOML, on one line."""
    if isinstance(value, Mapping):
        pairs = (f"{_key(key)} = {toml_value(item)}" for key, item in value.items())
        return f"{{ {', '.join(pairs)} }}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(toml_value, value))}]"
    return json.dumps(value, ensure_ascii=False)


def _key(key: str) -> str:
    return key if re.fullmatch(r"[\w-]+", key, re.ASCII) else toml_value(key)
