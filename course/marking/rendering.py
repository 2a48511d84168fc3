"""Turns students' text and code into HTML in which nothing can run, and nothing is fetched."""

from collections.abc import Sequence
from html import escape
from typing import Any

import nh3
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.texmath import texmath_plugin
from pygments.lexers.python import PythonLexer
from pygments.token import STANDARD_TYPES

# Past these lengths, text is shown as it was typed, so that no answer can stall the page.
_LONGEST_MARKDOWN = 20_000
_LONGEST_FORMULA = 2000
_LONGEST_HIGHLIGHTED = 50_000
_MATHS = {
    "math_inline": "inline",
    "math_single": "inline",
    "math_inline_double": "block",
    "math_block": "block",
    "math_block_eqno": "block",
    "amsmath": "block",
}
_TAGS = """
    p br hr em strong s code pre blockquote ul ol li h1 h2 h3 h4 h5 h6 table thead tbody tr th td
    math mrow mi mn mo mtext mspace msub msup msubsup mfrac msqrt mroot mover munder munderover
    mtable mtr mtd mstyle mpadded menclose
"""
_ATTRIBUTES = """
    display displaystyle mathvariant stretchy fence form accent linethickness columnalign start
    movablelimits
"""
_LEXER = PythonLexer(stripnl=False)


def _formula(renderer: Any, tokens: Sequence[Token], index: int, *_: Any) -> str:
    token = tokens[index]
    as_typed = f"<code>{escape(token.content)}</code>"
    # The converter defines macros without a limit, and does not escape what it passes through.
    if len(token.content) > _LONGEST_FORMULA or any(
        command in token.content for command in (r"\def", "command", r"\newenvironment")
    ):
        return as_typed
    try:
        source = token.content.replace("{aligned}", "{align*}").replace("<", r"\lt ")
        return convert(source, display=_MATHS[token.type])
    except Exception:  # It has a dozen unrelated errors for a formula that it cannot read.
        return as_typed


def _parser() -> MarkdownIt:
    # HTML, links and images stay as they were typed, so the marker sees all of the answer.
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    parser.disable(["image", "link", "autolink", "reference"])
    parser.use(texmath_plugin, delimiters="brackets").use(amsmath_plugin)
    parser.use(dollarmath_plugin, allow_labels=False, double_inline=True)
    for kind in _MATHS:
        parser.add_render_rule(kind, _formula)
    return parser


_PARSER = _parser()


def text_html(markdown: str) -> str:
    """Return Markdown as HTML, with its formulas in MathML."""
    if len(markdown) > _LONGEST_MARKDOWN:
        return f"<pre>{escape(markdown)}</pre>"
    html = _PARSER.render(markdown.encode(errors="replace").decode())
    return nh3.clean(html, tags=set(_TAGS.split()), attributes={"*": set(_ATTRIBUTES.split())})


def code_tokens(code: str) -> list[list[tuple[str, str]]]:
    """Return each line of Python as pieces of plain text, each after its class for highlighting."""
    if len(code) > _LONGEST_HIGHLIGHTED:
        return [[("", line)] for line in code.split("\n")]
    lines: list[list[tuple[str, str]]] = [[]]
    for _, kind, text in _LEXER.get_tokens_unprocessed(code):
        for number, piece in enumerate(text.split("\n")):
            if number:
                lines.append([])
            lines[-1].append((STANDARD_TYPES.get(kind, ""), piece))
    return lines
