"""Turns an entry's interface into plain data and back, for headers and fingerprints."""

from typing import Any

import numpy as np

from ridgemark.exercises import catalogue
from ridgemark.graders.oracles.interface import Interface
from ridgemark.graders.stored import checked

from .record import convention_from_json, convention_to_json


def interface_to_json(interface: Interface) -> dict[str, Any]:
    """Return an interface as plain data. What is empty is left out, to keep a header short."""
    fields = {key: value for key, value in interface._asdict().items() if value}
    if interface.fixed:
        fields["fixed"] = {
            name: {"array": value.tolist()} if isinstance(value, np.ndarray) else value
            for name, value in interface.fixed.items()
        }
    if interface.convention:
        fields["convention"] = convention_to_json(interface.convention)
    if interface.exercise:
        fields["exercise"] = interface.exercise.id
    if interface.also:
        fields["also"] = list(map(interface_to_json, interface.also))
    return fields


def interface_from_json(fields: dict[str, Any]) -> Interface:
    """Undo `interface_to_json`. Raise ValueError, or the like, on anything else."""
    interface = checked(Interface, {**fields, "also": []})
    fixed = interface.fixed.items()
    return interface._replace(
        fixed={key: np.array(v["array"]) if isinstance(v, dict) else v for key, v in fixed},
        convention=interface.convention and convention_from_json(interface.convention),
        exercise=interface.exercise and catalogue.load(interface.exercise),
        also=tuple(interface_from_json({**other, "also": []}) for other in fields.get("also", ())),
    )
