"""Splits source into top-level statements, so that a syntax error costs only its own."""

import ast
import re
import warnings
from collections.abc import Iterator
from typing import NamedTuple

_STARTS_STATEMENT = re.compile(r"(?![\s#)\]}]|(?:else|elif|except|finally)\b).")
_DEFINITION = re.compile(r"(?:async\s+)?(?:def|class)\s+(\w+)")
_DEFINES = re.compile(rf"^[ \t]*{_DEFINITION.pattern}|\A(\w+)\s*=", re.MULTILINE)
_CONFLICT = re.compile(r"[<>]{7} |={7}$")
# Bounds the work of parsing pieces again, as a multiple of the source's size.
_MOST_PASSES = 30


class Broken(NamedTuple):
    """A statement that does not parse, and the name that it was meant to define, if any."""

    line: int
    problem: SyntaxError
    defines: str


Piece = ast.stmt | Broken


def plain_pieces(text: str) -> list[Piece] | None:
    """Return the top-level statements of text that is all valid Python, and otherwise None."""
    # A pasted prompt, as in `In [3]: x = 1`, happens to parse as an annotation.
    if text.lstrip().startswith("In ["):
        return None
    parsed = _parse(text)
    return list(parsed.body) if isinstance(parsed, ast.Module) else None


def script_pieces(text: str) -> list[Piece]:
    """Return the top-level statements of a script. IPython's magics are allowed in it."""
    parsed = _parse_with_magics(text)
    if isinstance(parsed, SyntaxError):
        return list(_Salvage(text).pieces())
    return list(parsed.body)


def cell_pieces(text: str) -> list[Piece]:
    """Return the top-level statements of a cell, which may also be indented or hold prompts."""
    if (pieces := plain_pieces(text)) is not None:
        return pieces
    from .ipython_syntax import spellings

    readings = list(dict.fromkeys(spellings(text)))
    for reading in readings:
        parsed = _parse_with_magics(reading)
        if isinstance(parsed, ast.Module):
            return list(parsed.body)
    return list(_Salvage(readings[0]).pieces())


def _parse_with_magics(text: str) -> ast.Module | SyntaxError:
    parsed = _parse(text)
    if isinstance(parsed, ast.Module):
        return parsed
    # Plain Python is the usual case, and need not wait for this import.
    from .ipython_syntax import as_python

    python = as_python(text)
    return parsed if python == text else _parse(python)


def _parse(text: str) -> ast.Module | SyntaxError:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(text)
    except SyntaxError as error:
        return error
    except ValueError as error:
        return SyntaxError(str(error))
    except (RecursionError, MemoryError):
        return SyntaxError("the code is nested too deeply")


class _Salvage:
    """Cuts the text at each line that starts in column 0, and parses the pieces one by one."""

    def __init__(self, text: str) -> None:
        self.lines = text.split("\n")
        self.budget = _MOST_PASSES * len(text) + 1_000_000

    def pieces(self) -> Iterator[Piece]:
        cuts, index = self._cuts(), 0
        while index < len(cuts) - 1:
            start, end = cuts[index], index + 1
            first = parsed = self._parse(start, cuts[end])
            while end < len(cuts) - 1 and self._continues(parsed, cuts[end]):
                end += 1
                parsed = self._parse(start, cuts[end])
            if isinstance(parsed, ast.Module):
                yield from ast.increment_lineno(parsed, start).body
                index = end
            elif salvaged := self._class(start, cuts[index + 1]):
                yield from ast.increment_lineno(salvaged, start).body
                index += 1
            elif isinstance(first, SyntaxError):
                first.lineno = start + (first.lineno or 1)
                name = _DEFINES.search("\n".join(self.lines[start : cuts[index + 1]]))
                yield Broken(start + 1, first, (name[1] or name[2]) if name else "")
                index += 1

    def _class(self, start: int, end: int) -> ast.Module | None:
        """Return the class on these lines without its broken methods, if the rest parses."""
        if self.budget < 0 or not self.lines[start].startswith("class "):
            return None
        from .broken_methods import with_broken_methods_raising

        text = "\n".join(with_broken_methods_raising(self.lines[start:end], _parse_with_magics))
        self.budget -= 2 * len(text)
        parsed = _parse_with_magics(text)
        return parsed if isinstance(parsed, ast.Module) else None

    def _cuts(self) -> list[int]:
        cuts, decorated = [0], False
        for number, line in enumerate(self.lines):
            if _STARTS_STATEMENT.match(line) and not self._splits_body(number):
                if number and not decorated:
                    cuts.append(number)
                decorated = line.startswith("@")
        return [*cuts, len(self.lines)]

    def _splits_body(self, number: int) -> bool:
        """Return whether this line is a merge conflict's marker in the middle of a function."""
        following = self.lines[number + 1 : number + 2]
        return bool(_CONFLICT.match(self.lines[number]) and following and following[0][:1] == " ")

    def _continues(self, parsed: ast.Module | SyntaxError, cut: int) -> bool:
        """Return whether the cut may lie inside a string, a bracket or a continued line."""
        if isinstance(parsed, ast.Module) or self.budget < 0:
            return False
        unclosed = "never closed" in parsed.msg and not _DEFINITION.match(self.lines[cut])
        return unclosed or "triple-quoted" in parsed.msg or self.lines[cut - 1].endswith("\\")

    def _parse(self, start: int, end: int) -> ast.Module | SyntaxError:
        text = "\n".join(self.lines[start:end])
        self.budget -= len(text) + 1
        parsed = _parse_with_magics(text)
        if isinstance(parsed, SyntaxError):
            row = min(start + (parsed.lineno or 1), end) - 1
            if _CONFLICT.match(self.lines[row]):
                parsed.msg = "an unresolved merge conflict"
        return parsed
