"""Turns a statement's Markdown and LaTeX into text for a terminal."""

import re
from textwrap import fill

from pylatexenc.latex2text import LatexNodes2Text

from ..terminal import WIDTH

_MATHS = re.compile(r"\$\$(.+?)\$\$|\$(.+?)\$", re.DOTALL)
_PART = r"\{((?:[^{}]|\{[^{}]*\})*)\}"
_FRACTION = re.compile(rf"\\t?frac{_PART}{_PART}")
_SCRIPT = re.compile(rf"([_^]){_PART}")


def readable(markdown: str) -> str:
    """Return the statement wrapped to the terminal's width, with its formulas in Unicode."""
    paragraphs = []
    for paragraph in markdown.split("\n\n"):
        indent = "    " if paragraph.startswith("$$") else ""
        text = _MATHS.sub(lambda match: _plain(match[1] or match[2]), paragraph)
        lines = (
            text.splitlines() if text.startswith(("- ", "1. ", "|")) else [" ".join(text.split())]
        )
        paragraphs.append(
            "\n".join(
                fill(line, WIDTH, initial_indent=indent, subsequent_indent=indent) for line in lines
            )
        )
    return "\n\n".join(paragraphs)


def _plain(latex: str) -> str:
    def grouped(part: str) -> str:
        return part if re.fullmatch(r"\\?[a-zA-Z]+|\d+|\([^()]*\)", part) else f"({part})"

    # Braces vanish in plain text, so what they group needs brackets.
    latex = _SCRIPT.sub(
        lambda m: m[1] + grouped(m[2]), latex.replace(r"^\top", " ᵀ").replace(r"\|", "‖")
    )
    latex = _FRACTION.sub(lambda m: f"{grouped(m[1])}/{grouped(m[2])}", latex)
    converter = LatexNodes2Text(strict_latex_spaces=True)
    spaced = re.sub(
        r"(\\[a-zA-Z]+) ", r"\1{} ", re.sub(r"\\(ln|exp|max|min|log|tanh)\b", r"\1", latex)
    )
    return str(converter.latex_to_text(spaced)).strip().replace(" ᵀ", "ᵀ")
