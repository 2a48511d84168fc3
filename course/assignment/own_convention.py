"""Reads a convention that an assignment names, or writes out as a table."""

import re

from ridgemark.reference import PRESETS, Convention, Objective, Scale
from ridgemark.reference.options import OPTIONS

from .toml_table import TomlTable

_OBJECTIVES = ("ridge", "logistic", "lasso")
_FACTOR = re.compile(r"(\d{1,3}(?:\.\d{1,6})?)(?:/\(?(\d{1,3})?\*?([nm])?\)?)?")
_SMALLEST, _LARGEST = 0.01, 100


def read_convention(holder: TomlTable) -> Convention:
    """Return the convention under a table's `convention` key."""
    if not isinstance(holder.values["convention"], dict):
        return PRESETS[holder.choice("convention", PRESETS, "ng")]
    table = holder.table("convention")
    table.only(("like", *_OBJECTIVES, "bias_penalized", "ones", "labels", *OPTIONS))
    convention = PRESETS[table.choice("like", PRESETS, "ng")]
    for name in _OBJECTIVES:
        factors, usual = table.table(name).only(Objective._fields), convention.objective(name)
        scales = {term: _scale(factors, term) for term in factors.values}
        convention = convention.with_objective(name, usual._replace(**scales))
    if "bias_penalized" in table.values:
        convention = convention._replace(bias_penalized=table.flag("bias_penalized"))
    chosen = {n: table.choice(n, OPTIONS[n].choices, "") for n in OPTIONS if n in table.values}
    convention = convention.with_options(**chosen)
    is_first = table.choice("ones", ("first", "last"), convention.ones) == "first"
    is_binary = table.choice("labels", ("0/1", "-1/+1"), convention.labels) == "0/1"
    return convention._replace(
        ones="first" if is_first else "last", labels="0/1" if is_binary else "-1/+1"
    )


def _scale(factors: TomlTable, key: str) -> Scale:
    """Return the factor that is written as a number, or as a fraction such as 1/2N."""
    text = str(factors.values[key]).replace(" ", "").lower()
    match = _FACTOR.fullmatch(text)
    if match and float(match[1]) and ("/" not in text or match[2] or match[3]):
        divisor = int(match[2] or 1) / float(match[1])
        if _SMALLEST <= divisor <= _LARGEST:
            return Scale(int(divisor) if divisor.is_integer() else divisor, int(bool(match[3])))
    raise factors.wrong(key, 'a factor from 0.01 to 100, such as 2, "1/2", "1/N" or "1/2N"')
