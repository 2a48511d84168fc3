"""Checks that the names in an entry are those of its exercise's inputs or outputs."""

from collections.abc import Collection

from ridgemark.graders.errors import did_you_mean
from ridgemark.graders.report import printable

from .toml_table import TomlTable


def require_known(
    item: TomlTable, key: str, names: Collection[str], known: Collection[str]
) -> None:
    """Refuse the first of these names that the entry's exercise does not have."""
    for name in names:
        if name not in known:
            raise item.error(
                key,
                f"names {printable(name, 60)}, but {item.text('id')} has {', '.join(known)}."
                f"{did_you_mean(name, known)}",
            )
