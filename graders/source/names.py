"""Takes apart the names of graded parts, which have the form `file.py:Class.method` at most."""


def file_of(name: str) -> str:
    """Return the file that a name is tied to, or an empty string."""
    return name.rpartition(":")[0]


def in_file(name: str) -> str:
    """Return the name without its file: `function` or `Class.method`."""
    return name.rpartition(":")[2]


def top_level(name: str) -> str:
    """Return the name that the file must define: the function's, or the class's."""
    return in_file(name).partition(".")[0]
