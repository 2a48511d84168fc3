"""Turns Markdown with $LaTeX$ into Typst or HTML, and escapes plain text for each."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin

from .formula_breaks import breakable
from .typeset import equation, mathml, picture

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
_MATHS = {"math_inline": False, "math_inline_double": True, "math_block": True}
_DISPLAYS = ("math_block", "fence", "table", "bullet_list", "ordered_list")
_WRAPPERS = {
    "strong": "#strong[{}];",
    "em": "#emph[{}];",
    "blockquote": "#quote(block: true)[{}]\n\n",
    "heading": "#heading(level: 2)[{}]\n\n",
    "paragraph": "{}\n\n",
    "bullet_list": "#list({})\n\n",
    "ordered_list": "#enum({})\n\n",
    "list_item": "[{}], ",
    "th": "[{}], ",
    "td": "[{}], ",
    "thead": "table.header({}), table.hline(stroke: 0.4pt), ",
    "softbreak": " ",
    "hardbreak": "#linebreak();",
    "hr": "#line(length: 100%)\n\n",
}


def _parser() -> MarkdownIt:
    def element(renderer: Any, tokens: Sequence[Token], index: int, *_: Any) -> str:
        token = tokens[index]
        markup = str(token.meta["mathml"])
        return f'<span class="formula">{markup}</span>\n' if _MATHS[token.type] else markup

    parser = MarkdownIt("commonmark", {"html": False, "typographer": True})
    parser.enable(["table", "smartquotes"])
    parser.use(dollarmath_plugin, allow_labels=False, double_inline=True)
    for kind in _MATHS:
        parser.add_render_rule(kind, element)
    return parser


_PARSER = _parser()


@lru_cache(maxsize=1024)
def to_html(markdown: str) -> Markup:
    """Return the Markdown as HTML, with its formulas in MathML."""
    tokens = _PARSER.parse(markdown)
    maths = [t for block in tokens for t in block.children or [block] if t.type in _MATHS]
    elements = mathml([(token.content, _MATHS[token.type]) for token in maths])
    for token, element in zip(maths, elements, strict=True):
        token.meta["mathml"] = breakable(element)
    for node in filter(_is_lettered, SyntaxTreeNode(tokens).children):
        node.attrs["class"] = "lettered"
    return Markup(_PARSER.renderer.render(tokens, _PARSER.options, {}))


def image_addresses(markdown: str) -> list[str]:
    """Return the address of each image in the Markdown."""
    nodes = SyntaxTreeNode(_PARSER.parse(markdown)).walk()
    return [str(node.attrs["src"]) for node in nodes if node.type == "image"]


@lru_cache(maxsize=1024)
def to_typst(markdown: str) -> str:
    """Return the Markdown as Typst source."""
    return _typst(SyntaxTreeNode(_PARSER.parse(markdown)))


def _typst(node: SyntaxTreeNode) -> str:
    kind = node.type
    if kind == "text":
        return typst_text(node.content)
    if kind in _MATHS:
        maths = equation(node.content, _MATHS[kind])
        return maths + "\n" if kind == "math_block" else maths
    if kind == "code_inline":
        return f"#raw({typst_string(node.content)});"
    if kind in ("fence", "code_block"):
        language = typst_string(node.info) if node.info else "none"
        return f"#raw({typst_string(node.content.rstrip())}, block: true, lang: {language})\n\n"
    if kind == "image":
        return picture(typst_string(str(node.attrs["src"])), typst_string(node.content))
    inside = "".join(map(_typst, node.children))
    if kind == "link" and node.attrs["href"]:
        return f"#link({typst_string(str(node.attrs['href']))})[{inside}];"
    if kind == "table":
        columns = len(node.children[0].children[0].children)
        return f"#align(center, table(columns: {columns}, {inside}))\n\n"
    if kind == "paragraph" and _leads_to_display(node):
        # So that no page starts with a bare formula.
        return f"#block(sticky: true, width: 100%, par[{inside}])\n\n"
    if _is_lettered(node):
        return f"#block(breakable: false, list(marker: none, {inside}))\n\n"
    if kind == "ordered_list":
        inside = f"start: {node.attrs.get('start', 1)}, {inside}"
    if kind == "list_item":
        inside = inside.rstrip()
    return _WRAPPERS.get(kind, "{}").format(inside)


def _leads_to_display(paragraph: SyntaxTreeNode) -> bool:
    if any(node.type == "image" for node in paragraph.walk()):
        return False  # Typst would drop the image from an explicit paragraph.
    return paragraph.next_sibling is not None and paragraph.next_sibling.type in _DISPLAYS


def _is_lettered(node: SyntaxTreeNode) -> bool:
    """Return whether this is a list of options, (a), (b) and so on, which needs no bullets."""
    if node.type != "bullet_list":
        return False
    texts = (
        next((n.content for n in item.walk() if n.type == "inline"), "") for item in node.children
    )
    return all(re.match(r"\([a-z]\) ", text) for text in texts)


def one_line(text: str) -> str:
    """Remove line breaks, control characters, and marks that would reverse the text after them."""
    controls = "[\0-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
    return " ".join(re.sub(controls, " ", text).split())


def typst_text(text: str) -> str:
    """Escape text so that Typst finds no markup in it."""
    return _PUNCTUATION.sub(r"\\\g<0>", text)


def typst_string(text: str) -> str:
    """Return the text as a Typst string, in quotes."""
    return '"' + re.sub(r'["\\]', r"\\\g<0>", text) + '"'


def notebook_text(text: str) -> str:
    """Escape text for a notebook's Markdown cell.

    MathJax pairs dollars even when they are escaped, but not across elements.
    """

    def inert(match: re.Match[str]) -> str:
        entity = f"&#{ord(match[0])};"
        return f"<span>{entity}</span>" if match[0] in "$\\" else entity

    return re.sub(r"[\\`*_\[\]<>&$#~|@]|:(?=/)", inert, text)
