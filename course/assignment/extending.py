"""Lets an assignment start from a preset, and say only what differs."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

from ridgemark.graders.errors import did_you_mean
from ridgemark.graders.report import printable

from .toml_table import TomlTable


def extend(top: TomlTable, folder: Path, presets: Collection[str]) -> TomlTable:
    """Give a table what it leaves out, from the preset that it `extends`.

    An entry with the name of one of the preset's changes that one's keys. Return the preset's
    stand-ins, which are kept apart since their files lie in the presets' `folder`.
    """
    base = TomlTable.read(folder / f"{top.choice('extends', presets, '')}.toml")
    stand_ins = base.table("stand_ins")
    if "extends" in base.values:
        stand_ins.values = {**extend(base, folder, presets).values, **stand_ins.values}
    entries = {_name(entry): entry for entry in base.values["exercises"]}
    without = top.texts("without")
    for name in without:
        if name not in entries:
            hint = did_you_mean(name, entries) or f" It has {', '.join(entries)}."
            raise top.error(
                "without", f"names {printable(name, 60)}, which the preset lacks.{hint}"
            )
    own, added = top.values.get("exercises", []), []
    if not isinstance(own, list):
        raise top.wrong("exercises", "a list of ids or tables")
    for entry in own:
        if isinstance(entry, dict) and _name(entry) in entries:
            entries[_name(entry)] = {**entries[_name(entry)], **entry}
        else:
            added.append(entry)
    kept = [entry for name, entry in entries.items() if name not in without]
    inherited = {key: value for key, value in base.values.items() if key != "stand_ins"}
    top.values = {**inherited, **top.values, "exercises": [*kept, *added]}
    return stand_ins


def _name(entry: dict[str, Any]) -> str:
    name = entry.get("name") or entry.get("function") or entry.get("id")
    return str(name[0] if isinstance(name, list) else name)
