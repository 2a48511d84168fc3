"""Replaces IPython's magics with the plain Python that has the same effect on a notebook's names.

Magics that only display, measure or configure something are dropped, and so are shell commands.
"""

import ast
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol, TypeVar

from .ipython_syntax import cell_magic
from .salvage import Broken, Piece, cell_pieces
from .statement import Statement

Tree = TypeVar("Tree", bound=ast.AST)

_DEEPEST_MAGIC = 8
_BLOCKS = ("body", "orelse", "finalbody")
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_WORD = re.compile(r"""\s*("[^"]*"|'[^']*'|(?:\\ |\S)+)""")
_VARIABLE = re.compile(r"\$(\w+)|\$?\{(\w+)\}")
# Each magic's options, as getopt writes them: a letter before a colon takes a value.
_OPTIONS = {"timeit": "n:r:tcp:qov:", "prun": "D:l:rs:T:q", "run": "nidtN:b:pD:l:rs:T:em:G"}
_TIMEIT_REPEATS = 7
_PYLAB = """
import numpy, numpy as np, matplotlib
from matplotlib import pylab, mlab, pyplot, pyplot as plt
"""
# NumPy's parts are named too, so that they are there even where Matplotlib is not installed.
_PYLAB_STARS = """
from numpy.fft import *; from numpy.random import *; from numpy.linalg import *
from matplotlib.pylab import *; from numpy import *
"""
_TIMEIT = """
for _timeit_repeat in range({repeats}):
    def _timeit():
        for _timeit_loop in range({loops}):
            pass
    _timeit()
"""
# What is left of `get_ipython()` elsewhere, as in `if "colab" in str(get_ipython())`.
_SHELL = "type('ZMQInteractiveShell', (), {'__getattr__': lambda *_: lambda *a, **k: None})"


class Host(Protocol):
    """What magics need from the surroundings of a notebook.

    constants: the top-level variables known to hold a text or number, for `$name` and `{name}`.
    """

    constants: dict[str, str]

    def write(self, path: str, text: str, append: bool) -> None:
        """Remember a file that a cell writes."""

    def change_folder(self, path: str) -> None:
        """Look for files in this folder from now on."""

    def run(
        self, path: str, shares_names: bool, as_main: bool
    ) -> Sequence[ast.stmt | Statement] | None:
        """Return the statements that run a file, or None if there is no such file."""


class _Magic(NamedTuple):
    """One use of a magic. `body` is None for a line magic.

    body_follows: whether the body is on the lines below, rather than in a string on this line.
    """

    line: int
    name: str
    arguments: str
    body: str | None = None
    body_follows: bool = False


class _Scope(NamedTuple):
    """Where a magic stands: whether in a function, and inside how many other magics."""

    in_function: bool = False
    depth: int = 0


_TOP_LEVEL = _Scope()

# A file that `%run` brings in has statements that already know where they came from.
Expanded = Piece | Statement


class Magics:
    """Expands the magics of one cell or script, in the order in which they would run."""

    def __init__(self, host: Host, in_notebook: bool) -> None:
        self._host, self._in_notebook = host, in_notebook

    def cell(self, text: str) -> Iterator[Expanded]:
        """Yield the statements of a cell, which may open with a cell magic."""
        yield from self._code(text, 1, True, _TOP_LEVEL)

    def expand(self, pieces: Sequence[Piece], scope: _Scope = _TOP_LEVEL) -> Iterator[Expanded]:
        """Yield the statements, with each call of a magic replaced by what it does."""
        for piece in pieces:
            if isinstance(piece, Broken):
                yield piece
            elif magic := _magic_in(piece):
                yield from self._with_value(piece, list(self._effect(magic, scope)), magic)
            else:
                self._expand_inside(piece, scope)
                yield piece

    def _expand_inside(self, statement: ast.stmt, scope: _Scope) -> None:
        """Expand the blocks of a compound statement in place."""
        pending: list[tuple[ast.AST, bool]] = [(statement, scope.in_function)]
        while pending:
            node, in_function = pending.pop()
            in_function = in_function or isinstance(node, _FUNCTIONS)
            inner = _Scope(in_function, scope.depth)
            for field in _BLOCKS:
                block = getattr(node, field, None)
                if isinstance(block, list) and any(map(_magic_in, block)):
                    setattr(node, field, self._block(block, inner))
            if self._in_notebook and isinstance(node, ast.Call) and _is_shell(node):
                node.func = _placed(ast.parse(_SHELL, mode="eval").body, node.lineno)
            else:
                pending += [(child, in_function) for child in ast.iter_child_nodes(node)]

    def _block(self, block: list[ast.stmt], scope: _Scope) -> list[ast.stmt]:
        expanded: list[ast.stmt] = []
        for statement in block:
            if _magic_in(statement):
                expanded += _as_block(list(self.expand([statement], scope)), statement.lineno)
            else:
                expanded.append(statement)
        return expanded

    def _with_value(self, call: ast.stmt, effect: list[Expanded], magic: _Magic) -> list[Expanded]:
        """Return a magic's effect, followed by the assignment of its value if there is one."""
        if not isinstance(call, ast.Assign | ast.AnnAssign | ast.Return):
            return effect
        last = effect[-1] if effect else None
        if magic.name in ("time", "env", "pwd", "sx") and isinstance(last, ast.Expr):
            call.value = last.value
            return [*effect[:-1], call]
        call.value = _placed(ast.Constant(None), magic.line)
        return [*effect, call]

    def _effect(self, magic: _Magic, scope: _Scope) -> Iterator[Expanded]:
        if scope.depth >= _DEEPEST_MAGIC:
            return
        scope = scope._replace(depth=scope.depth + 1)
        if magic.name in ("time", "prun"):
            yield from self._timed(magic, scope)
        elif magic.name == "timeit":
            yield from self._repeated(magic, scope)
        elif magic.body is None:
            yield from self._line_magic(magic._replace(arguments=self._filled(magic)), scope)
        elif magic.name == "capture":
            yield from self._body(magic, scope)
        elif magic.name in ("writefile", "file"):
            words = _words(self._filled(magic))
            paths = [word for word in words if not word.startswith("-")]
            if len(paths) == 1:
                self._host.write(paths[0], magic.body, append=len(words) > 1)

    def _line_magic(self, magic: _Magic, scope: _Scope) -> Sequence[Expanded]:
        name, arguments = magic.name, magic.arguments.strip()
        if name == "run" and not scope.in_function:
            return self._run(magic)
        if name == "cd":
            words = [word for word in _words(arguments) if not word.startswith("-")]
            self._host.change_folder(" ".join(words))
        if name == "pylab" and not scope.in_function:
            stars = "" if "--no-import-all" in arguments else _PYLAB_STARS
            return _python(_PYLAB + stars, magic.line)
        if name == "aimport" and re.fullmatch(r"[\w., ]+", arguments):
            return list(self._code(f"import {arguments}", magic.line, False, scope))
        if name in ("env", "set_env") and arguments:
            return _python(_environment(arguments), magic.line)
        if name == "pwd":
            return _python("__import__('os').getcwd()", magic.line)
        if name == "sx":
            return _python("[]", magic.line)  # The lines that a shell command printed.
        return []

    def _timed(self, magic: _Magic, scope: _Scope) -> Iterator[Expanded]:
        """Yield the code that `%time` or `%prun` runs, once and in the notebook's own names."""
        _, code = _options(magic.name, magic.arguments)
        for piece in [*self._code(code, magic.line, False, scope), *self._body(magic, scope)]:
            # In a function the code gets a copy of the local names, so what it assigns is lost.
            if scope.in_function and isinstance(piece, ast.Assign) and _assigns_names(piece):
                yield ast.copy_location(ast.Expr(piece.value), piece)
            else:
                yield piece

    def _repeated(self, magic: _Magic, scope: _Scope) -> Iterator[Expanded]:
        """Yield the loops of `%timeit`. Its code runs in a function, so it binds no name."""
        options, code = _options(magic.name, magic.arguments)
        loops, repeats = 1, 1
        # Without -n the number of runs depends on the clock, so no result can rely on it.
        if re.fullmatch(r"[1-9]\d{0,8}", options.get("n", "")):
            loops, repeats = int(options["n"]), _TIMEIT_REPEATS
            if re.fullmatch(r"\d{1,9}", options.get("r", "")):
                repeats = int(options["r"])
        scope = _Scope(True, scope.depth)
        setup = list(self._code(code, magic.line, False, scope))
        timed = list(self._body(magic, scope))
        if magic.body is None:
            setup, timed = [], setup
        (outer,) = _python(_TIMEIT.format(loops=loops, repeats=repeats), magic.line)
        function = next(node for node in ast.walk(outer) if isinstance(node, ast.FunctionDef))
        loop = next(node for node in function.body if isinstance(node, ast.For))
        loop.body = _as_block(timed, magic.line)
        function.body = [*_as_block(setup, magic.line), loop]
        yield outer

    def _run(self, magic: _Magic) -> Sequence[Expanded]:
        options, rest = _options("run", magic.arguments)
        path = options["m"].replace(".", "/") if "m" in options else [*_words(rest), ""][0]
        found = self._host.run(path, "i" in options, "n" not in options)
        if found is None:
            return _python(f"raise OSError({f'%run finds no file {path}'!r})", magic.line)
        return [s if isinstance(s, Statement) else _placed(s, magic.line) for s in found]

    def _body(self, magic: _Magic, scope: _Scope) -> Iterator[Expanded]:
        first_line = magic.line + 1 if magic.body_follows else magic.line
        return self._code(magic.body or "", first_line, magic.body_follows, scope)

    def _code(self, text: str, line: int, spread: bool, scope: _Scope) -> Iterator[Expanded]:
        """Yield the statements of code that starts at `line`, and stays on it unless `spread`."""
        if opening := cell_magic(text):
            offset, name, arguments, body = opening
            header = line + offset - 1 if spread else line
            yield from self._effect(_Magic(header, name, arguments, body, spread), scope)
        else:
            yield from self.expand([_moved(p, line, spread) for p in cell_pieces(text)], scope)

    def _filled(self, magic: _Magic) -> str:
        """Return a magic's arguments with `$name` and `{name}` filled in, where that is known."""
        constants = self._host.constants
        return _VARIABLE.sub(lambda use: constants.get(use[1] or use[2], use[0]), magic.arguments)


def _is_shell(node: ast.expr) -> bool:
    if not isinstance(node, ast.Call) or node.args:
        return False
    return isinstance(node.func, ast.Name) and node.func.id == "get_ipython"


def _magic_in(statement: ast.stmt) -> _Magic | None:
    """Return the magic that a statement calls, where that call is the statement's whole value."""
    if not isinstance(statement, ast.Expr | ast.Assign | ast.AnnAssign | ast.Return):
        return None
    call, line = statement.value, statement.lineno
    if not isinstance(call, ast.Call) or not isinstance(call.func, ast.Attribute):
        return None
    if not _is_shell(call.func.value):
        return None
    texts = [a.value for a in call.args if isinstance(a, ast.Constant) and isinstance(a.value, str)]
    match call.func.attr, texts:
        case "run_line_magic", [name, arguments]:
            return _Magic(line, name, arguments)
        case "run_cell_magic", [name, arguments, body]:
            return _Magic(line, name, arguments, body)
        case "run_cell", [body]:
            return _Magic(line, "capture", "", body)
        case "magic", [command]:
            name, _, arguments = command.lstrip("%").partition(" ")
            return _Magic(line, name, arguments)
        case "getoutput" | "system" | "run_line_magic" | "run_cell_magic" | "magic", _:
            return _Magic(line, "sx" if call.func.attr == "getoutput" else "", "")
    return None


def _options(name: str, arguments: str) -> tuple[dict[str, str], str]:
    """Split a magic's leading options from the rest of its line."""
    letters, options = _OPTIONS.get(name, ""), {}
    rest = arguments.strip().removeprefix("--no-raise-error")
    while (word := _WORD.match(rest)) and word[1][0] == "-" and word[1][1:2].isalpha():
        if word[1][1] not in letters:
            break
        rest = rest[word.end() :]
        for position, letter in enumerate(word[1][1:], 2):
            options[letter] = ""
            if f"{letter}:" in letters:
                options[letter] = word[1][position:]
                if not options[letter] and (value := _WORD.match(rest)):
                    options[letter], rest = value[1], rest[value.end() :]
                break
    return options, rest.strip()


def _words(text: str) -> list[str]:
    """Split a command line into words. Unlike shlex, this keeps the backslashes of a path."""
    return [word.strip("'\"").replace("\\ ", " ") for word in _WORD.findall(text.strip())]


def _environment(arguments: str) -> str:
    """Return the Python for `%env name`, `%env name value` or `%env name=value`."""
    name, separator, value = arguments.partition("=" if "=" in arguments else " ")
    variable = f"__import__('os').environ[{name.strip()!r}]"
    return f"{variable} = {value.strip()!r}" if separator else variable


def _assigns_names(assignment: ast.Assign) -> bool:
    nodes = (node for target in assignment.targets for node in ast.walk(target))
    return not any(isinstance(node, ast.Attribute | ast.Subscript) for node in nodes)


def _as_block(expanded: list[Expanded], line: int) -> list[ast.stmt]:
    """Return statements that can stand inside another. Broken code fails when it is reached."""
    block: list[ast.stmt] = []
    for piece in expanded:
        if isinstance(piece, Broken):
            block += _python(f"raise SyntaxError({piece.problem.msg!r})", piece.line)
        elif isinstance(piece, ast.stmt):
            block.append(piece)
        elif piece.node:
            # One statement cannot span two files, so this is shown on the line of its `%run`.
            block.append(_placed(piece.node, line))
    return block or _python("pass", line)


def _python(code: str, line: int) -> list[ast.stmt]:
    return _placed(ast.parse(code), line).body


def _placed(tree: Tree, line: int) -> Tree:
    """Put all of a syntax tree on one line."""
    for node in ast.walk(tree):
        vars(node).update(lineno=line, end_lineno=line, col_offset=0, end_col_offset=0)
    return tree


def _moved(piece: Piece, line: int, spread: bool) -> Piece:
    """Move a statement from the code inside a magic to where that code stands in the cell."""
    if not isinstance(piece, Broken):
        return ast.increment_lineno(piece, line - 1) if spread else _placed(piece, line)
    piece.problem.lineno = (piece.problem.lineno or 1) + line - 1 if spread else line
    return piece._replace(line=piece.line + line - 1 if spread else line)
