"""Sets aside the methods of a class that do not parse, so that each costs only itself."""

import ast
import re
from collections.abc import Callable, Sequence

_METHOD = re.compile(r"([ \t]+)(?:async\s+)?def\s+(\w+)")


def with_broken_methods_raising(
    lines: Sequence[str], parse: Callable[[str], ast.Module | SyntaxError]
) -> list[str]:
    """Return a class's lines, with each broken method raising its SyntaxError on that line."""
    first = next(filter(None, map(_METHOD.match, lines)), None)
    if first is None:
        return list(lines)
    indent, starts, is_decorated = first[1], [], False
    for number, line in enumerate(lines):
        if re.match(rf"{indent}(@|def\b|async\b)", line):
            if not is_decorated:
                starts.append(number)
            is_decorated = line.startswith(f"{indent}@")
    mended = list(lines)
    for start, end in zip(starts, [*starts[1:], len(lines)]):
        problem = parse("\n".join(["class _:", *lines[start:end]]))
        name = next(filter(None, map(_METHOD.match, lines[start:end])), None)
        if isinstance(problem, SyntaxError) and name:
            at = min(max(start + (problem.lineno or 2) - 2, start), end - 1)
            raising = f"raise {type(problem).__name__}({problem.msg!r})"
            mended[start:end] = [""] * (end - start)
            mended[at] = f"{indent}def {name[2]}(*args, **kwargs): {raising}"
    return mended
