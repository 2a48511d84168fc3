"""Turns a pandas Series or DataFrame into plain lists and back, for practice files."""

from importlib import import_module
from typing import Any

from ..errors import UsageError


def pack_table(table: Any) -> dict[str, Any] | None:
    """Return the table as plain data, or None if something about it would be lost."""
    try:
        if table.ndim == 1:
            packed = {"name": table.name, "values": _pack_column(table)}
        else:
            values = [_pack_column(column) for _, column in table.items()]
            packed = {"columns": _pack_axis(table.columns), "values": values}
        packed["index"] = _pack_axis(table.index)
        return packed if unpack_table(packed).equals(table) else None
    except (TypeError, ValueError):
        return None


def unpack_table(packed: dict[str, Any]) -> Any:
    """Return the Series or DataFrame that `pack_table` was given."""
    try:
        pandas = import_module("pandas")
    except ImportError:
        raise UsageError("This exercise needs pandas: run `pip install pandas`.") from None
    index = _unpack_axis(pandas, packed["index"])
    if "columns" not in packed:
        return _unpack_column(pandas, packed["values"]).set_axis(index).rename(packed["name"])
    columns = [_unpack_column(pandas, column) for column in packed["values"]]
    frame = pandas.DataFrame(dict(enumerate(columns)), index=range(len(index)))
    return frame.set_axis(index).set_axis(_unpack_axis(pandas, packed["columns"]), axis=1)


def _pack_column(column: Any) -> list[Any]:
    if column.dtype == "category":
        codes = column.array.codes.tolist()
        return ["category", codes, _pack_column(column.dtype.categories), column.dtype.ordered]
    if column.dtype.kind in "mM":
        column_as_text = [None if cell != cell else str(cell) for cell in column]
        return [str(column.dtype), column_as_text]
    missing = import_module("pandas").NA
    return [str(column.dtype), [None if cell is missing else cell for cell in column.tolist()]]


def _unpack_column(pandas: Any, packed: list[Any]) -> Any:
    dtype, cells, *details = packed
    if dtype == "category":
        categories = _unpack_column(pandas, details[0])
        return pandas.Series(pandas.Categorical.from_codes(cells, categories, details[1]))
    return pandas.Series(cells, dtype=dtype)


def _pack_axis(axis: Any) -> list[Any]:
    return [[axis.names[n], _pack_column(axis.get_level_values(n))] for n in range(axis.nlevels)]


def _unpack_axis(pandas: Any, packed: list[Any]) -> Any:
    levels = [pandas.Index(_unpack_column(pandas, cells), name=name) for name, cells in packed]
    return levels[0] if len(levels) == 1 else pandas.MultiIndex.from_arrays(levels)
