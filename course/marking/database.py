"""Opens the SQLite files in a folder of results."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ridgemark.graders.errors import UsageError

_FORMAT = 1
_SECONDS_TO_WAIT = 30


def connect(path: Path | str, schema: str) -> sqlite3.Connection:
    """Open a database, and make its tables if it is new.

    It keeps SQLite's default journal, since the faster one fails in folders on a network.
    """
    # Only one thread uses it at a time, but a server's may not be the one that opened it.
    database = sqlite3.connect(
        path, _SECONDS_TO_WAIT, isolation_level=None, check_same_thread=False
    )
    try:
        (version,) = database.execute("PRAGMA user_version").fetchone()
        if version > _FORMAT:
            raise UsageError(f"{path} is from a newer Ridgemark: upgrade.")
        if not version:
            database.executescript(
                f"BEGIN IMMEDIATE; {schema} PRAGMA user_version = {_FORMAT}; COMMIT;"
            )
    except BaseException:
        database.close()
        raise
    return database


@contextmanager
def transaction(database: sqlite3.Connection) -> Iterator[None]:
    """Keep other writers out during the block, and store all that it writes or none of it."""
    database.execute("BEGIN IMMEDIATE")
    with database:
        yield
