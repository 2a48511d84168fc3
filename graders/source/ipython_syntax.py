"""Rewrites IPython's special syntax as plain Python, by IPython's own rules.

Magics and shell commands become calls on `get_ipython()`, as they do in IPython and in a script
that nbconvert exports. `magics.py` then says what those calls do. Every line keeps its number.
"""

import re
from collections.abc import Iterator
from textwrap import dedent

# What matters for finding where a statement ends, and whether it assigns a magic's value.
_TOKEN = re.compile(
    r"""
      (?P<string> \"\"\"(?:\\.|[^\\])*?(?:\"\"\"|\\?\Z) | '''(?:\\.|[^\\])*?(?:'''|\\?\Z)
                | "(?:\\.|[^\\"\n])*"? | '(?:\\.|[^\\'\n])*'? | \\\n )
    | (?P<comment> \#[^\n]* )
    | (?P<opening> [(\[{] )
    | (?P<closing> [)\]}] )
    | (?P<assignment> (?<![-+*/%@&|^<>=!:])=[ \t]*(?=%[ \t]*[^\W\d]|!(?!=)) )
    | (?P<help> (?<=[\w*\]])\?\??[ \t]*(?=\n) )
    | (?P<end> \n )
    """,
    re.VERBOSE | re.DOTALL,
)
_INDENT = re.compile(r"[ \t]*")
_COMMAND = re.compile(r"(?:\\\n|[^\n])*")
_ESCAPES = ("%", "!", "?", ",", ";", "/")
_CELL_MAGIC = re.compile(r"%%(?!\w+\?)(\S*)[ \t]*(.*)\n?")
_FIRST_PROMPT = re.compile(r"\s*(?:>>>|(?:\[nav\] |\[ins\] )?In \[\d+\]:)")
_PROMPT = re.compile(
    r"^(?:[ \t]*(?:>>>|\.{3,}:|\.\.\.)|(?:\[nav\] |\[ins\] | )?In \[\d+\]:)[ \t]?", re.MULTILINE
)
# In a cell of one line, IPython also takes a magic without its percent sign.
_AUTOMAGIC = re.compile(
    r"\A(\s*)(?=(?:run|time|timeit|prun|env|set_env|pylab|matplotlib|load_ext|autoreload|cd|ls|pip"
    r"|conda|config|reset|cat|mkdir) +[^=,\s][^\n]*\s*\Z)"
)


def spellings(cell: str) -> Iterator[str]:
    """Yield what a cell may mean once prompts and indentation are removed, the likeliest first."""
    text = dedent(cell)
    without_prompts = dedent(_PROMPT.sub("", text))
    if _FIRST_PROMPT.match(text):
        yield without_prompts
    yield text
    yield without_prompts
    # Older versions of IPython remove the first line's indentation from each line that has it.
    first_line = text.lstrip("\n")
    indent = first_line[: len(first_line) - len(first_line.lstrip(" \t"))]
    yield "\n".join(line.removeprefix(indent) for line in text.split("\n"))
    yield _AUTOMAGIC.sub(r"\1%", text)


def cell_magic(cell: str) -> tuple[int, str, str, str] | None:
    """Return the line, name, arguments and body of the magic that a cell opens with, if any."""
    if not cell.lstrip().startswith("%%"):
        return None
    text = dedent(cell)
    blank = len(text) - len(text.lstrip())
    header = _CELL_MAGIC.match(text, blank)
    if header is None:
        return None
    body = text[header.end() :]
    if body and not body.endswith("\n"):
        body += "\n"
    return text.count("\n", 0, blank) + 1, header[1], header[2].strip(), body


def as_python(text: str) -> str:
    """Return the text with each line magic, shell command and request for help as Python."""
    text += "\n"
    parts, position = [], 0
    while position < len(text):
        python, position = _statement(text, position)
        parts.append(python)
    return "".join(parts).removesuffix("\n")


def _statement(text: str, start: int) -> tuple[str, int]:
    """Translate the logical line that begins at `start`. Return it, and where the next begins."""
    code = _end_of(_INDENT, text, start)
    if text.startswith(_ESCAPES, code):
        return _command(text, start, code)
    depth = 0
    for token in _TOKEN.finditer(text, code):
        kind = token.lastgroup
        if kind == "opening":
            depth += 1
        elif kind == "closing":
            depth = max(depth - 1, 0)
        elif depth == 0 and kind == "assignment":
            return _command(text, start, token.end())
        elif depth == 0 and kind == "help":
            line_breaks = "\n" * text.count("\n", start, token.end() + 1)
            return f"{text[start:code]}pass{line_breaks}", token.end() + 1
        elif depth == 0 and kind == "end":
            return text[start : token.end()], token.end()
    return text[start:], len(text)


def _command(text: str, start: int, escape: int) -> tuple[str, int]:
    """Translate a command that begins at `escape`, and may go on after a backslash."""
    end = _end_of(_COMMAND, text, escape)
    command = text[escape:end].replace("\\\n", " ").rstrip()
    line_breaks = "\n" * (text.count("\n", escape, end) + 1)
    return text[start:escape] + _call(command) + line_breaks, end + 1


def _call(command: str) -> str:
    escape, content = command[0], command[1:]
    name, _, arguments = content.partition(" ")
    if escape == "!":
        return f"get_ipython().getoutput({content!r})"
    if escape == "%":
        return f"get_ipython().run_line_magic({name!r}, {arguments!r})"
    if escape == "?":
        return "pass"
    # The other three call a function: `/f 1 2` is f(1, 2), and `,f a b` is f("a", "b").
    if not all(part.isidentifier() for part in name.split(".")):
        return command
    if escape == "/":
        return f"{name}({', '.join(arguments.split())})"
    words = arguments.split() if escape == "," else [arguments]
    return f"{name}({', '.join(map(repr, words))})"


def _end_of(pattern: re.Pattern[str], text: str, start: int) -> int:
    match = pattern.match(text, start)
    return match.end() if match else start
