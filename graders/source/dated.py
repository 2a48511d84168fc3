"""Rewrites code for Python 2, or for libraries older than we support, line for line.

The result is never scored. It is run only to tell the student whether the rest is right.
What NumPy has removed since 1.25 needs no rewrite, because the worker puts it back.
"""

import re

# The mistakes that a newer Python or library brings out, and that `updated` mends.
DATED_MISTAKES = (
    "python-2",
    "numpy-version",
    "boolean-arithmetic",
    "ragged-array",
    "start-not-flat",
)
# The names that NumPy removed before 1.25, with what to write for each.
RENAMED_IN_NUMPY = {
    **{name: name for name in ("float", "int", "bool", "object", "str", "complex")},
    "long": "int",
    "unicode": "str",
    "alen": "len",
    "rank": "np.ndim",
    "asscalar": "a.item()",
}
_RAGGED_ARRAY = (
    r"(lambda a, *rest, **options: \1.array([*a, None], object)[:-1] "
    r"if isinstance(a, (list, tuple)) and len({getattr(part, 'shape', None) "
    r"or hasattr(part, '__len__') and (len(part),) for part in a}) > 1 "
    r"else \g<0>(a, *rest, **options))"
)
_FLAT_START = (
    r"\1(lambda fun, x0, *rest, **options: "
    r"\2(fun, __import__('numpy').ravel(x0), *rest, **options))"
)
# Each is a pattern and its replacement. None adds or removes a line.
_REWRITES = (
    # What a print statement prints is an expression, even over several lines.
    (r"(^ *|[:;] *)print(?: +(?![ (])|(?=['\"]))", r"\1_ = '', "),
    (r"\bxrange\b", "range"),
    (r"\braw_input\b", "input"),
    (r"(?<![\w.])long(?=\()", "int"),
    (r"(?<![\w.])unicode(?=\()", "str"),
    (r"(?<![\w.])(?<!def )reduce(?=\()", "__import__('functools').reduce"),
    (r"\.iter(items|keys|values)\(", r".\1("),
    (r"\.has_key\(", ".__contains__("),
    (r"\btime\.clock\(", "time.perf_counter("),
    (r" <> ", " != "),
    (r"^( *except [\w.]+), *(\w+):", r"\1 as \2:"),
    (r"^( *raise [\w.]+), *(.+)$", r"\1(\2)"),
    # A product with a number turns booleans into integers, which can be negated.
    (r"((?:[=(\[,]|\breturn) *)-(?= *[A-Za-z_(])", r"\1-1 * "),
    (r"\b(np|numpy)\.(?:as)?array(?=\()", _RAGGED_ARRAY),
    (r"((?:=|\breturn) *)((?:\w+\.)*minimize)(?=\()", _FLAT_START),
)


def updated(text: str) -> str:
    """Return the source text with its dated lines brought up to date."""
    text = text.expandtabs(8)
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text, flags=re.MULTILINE)
    text = re.sub(r"(?<=from numpy import )[\w, ]+$", _numpy_imports, text, flags=re.MULTILINE)
    return re.sub(r"\b(?:np|numpy)\.(\w+)", _numpy_name, text)


def _numpy_imports(match: re.Match[str]) -> str:
    """Return the names of a `from numpy import`, with each removed one as an assignment."""
    names = [name.strip() for name in match[0].split(",")]
    kept = [name for name in names if name not in RENAMED_IN_NUMPY] or ["ndarray"]
    assignments = [f"{name} = np.{name}" for name in names if name in RENAMED_IN_NUMPY]
    return "; ".join([", ".join(kept), *assignments])


def _numpy_name(match: re.Match[str]) -> str:
    new = RENAMED_IN_NUMPY.get(match[1], match[0])
    return f"(lambda a: {new})" if "(" in new else new
