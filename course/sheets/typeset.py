"""Runs Typst to make PDFs and MathML, and converts LaTeX formulas for it."""

import re
from functools import cache, lru_cache
from pathlib import Path

import typst
from tex2typst import tex2typst

from ridgemark.graders.errors import UsageError
from ridgemark.graders.report import printable

from . import formula_breaks

# What tex2typst does not know, or writes in a way that Typst spaces badly or has renamed.
_IN_LATEX = [
    (r"\\[bB]igg?[lrm]?(?![a-zA-Z])", ""),  # Typst sizes brackets by itself.
    (r"\\[lr]Vert(?![a-zA-Z])", r"\\|"),
    (r"\\[lr]vert(?![a-zA-Z])", "|"),
    (r"\{,\}", r"\\text{,}"),
    (r"\\arg(?:\\,)?\s*\\(min|max)", r"\\operatorname*{arg\1}"),
]
_IN_TYPST = [
    (r"\bbar\.v\.double(?![a-zA-Z.])", ' class("normal", bar.v.double)'),
    (r" ?\| ?", "|"),
    (r"\b(dot|times|plus)\.circle\b", r"\1.o"),
    (r", ?\)", ' class("normal", comma))'),  # The shape of a vector, (d,).
    (r' "," ', '","'),
]
_MOST_ELEMENTS = 4096
_ELEMENTS: dict[tuple[str, bool], str] = {}


@lru_cache(maxsize=4096)
def formula(latex: str) -> str:
    """Return a LaTeX formula in Typst's notation, without its dollars."""
    source = latex
    for pattern, replacement in _IN_LATEX:
        source = re.sub(pattern, replacement, source)
    try:
        converted: str = tex2typst(source.strip(), frac_to_slash=False)
    except ValueError as error:
        raise _unreadable(latex, str(error)) from None
    for pattern, replacement in _IN_TYPST:
        converted = re.sub(pattern, replacement, converted)
    return converted.strip()


def mathml(formulas: list[tuple[str, bool]]) -> list[str]:
    """Return a MathML element for each pair of a LaTeX formula and whether it is displayed."""
    # Students share most formulas even where their texts differ, and each run of Typst is slow.
    if len(_ELEMENTS) > _MOST_ELEMENTS:
        _ELEMENTS.clear()
    new = [item for item in dict.fromkeys(formulas) if item not in _ELEMENTS]
    _ELEMENTS.update(zip(new, _set_in_mathml(new), strict=True))
    return [_ELEMENTS[item] for item in formulas]


def _set_in_mathml(formulas: list[tuple[str, bool]]) -> list[str]:
    try:
        page = _page("\n\n".join(equation(*item) for item in formulas)) if formulas else ""
    except typst.TypstError as error:
        if len(formulas) == 1:
            raise _unreadable(formulas[0][0], error.message) from None
        return [element for item in formulas for element in _set_in_mathml([item])]
    return re.findall(r"(?s)<math[ >].*?</math>", page)


@cache
def mathml_style() -> str:
    """Return the CSS that the MathML elements rely on."""
    return "".join(re.findall(r"(?s)<style>(.*?)</style>", _page("$x$"))) + formula_breaks.STYLE


def equation(latex: str, displayed: bool) -> str:
    """Return a LaTeX formula as a Typst equation, either displayed or in the line."""
    return f"$ {formula(latex)} $" if displayed else f"${formula(latex)}$"


def picture(path: str, description: str) -> str:
    """Return Typst source that centres an image, given two Typst strings. A large one is shrunk."""
    return (
        f"#align(center, layout(page => {{ let it = image.with({path}, alt: {description}); "
        "let size = measure(it()); "
        "it(width: size.width * calc.min(1, page.width / size.width, 10cm / size.height)) }));"
    )


def check_image(path: str, root: Path, name: str) -> None:
    """Refuse an image that Typst cannot read. `path` leads to it from `root`."""
    try:
        _compiler(root).compile(f'#image("{path}")'.encode(), format="pdf")
    except typst.TypstError as error:
        raise UsageError(f"The image {name} cannot be read: {printable(error.message)}.") from None


def pdf(source: str, root: Path | None) -> bytes:
    """Compile Typst source to a PDF. It may read files, such as a logo, from the folder `root`."""
    try:
        document = _compiler(root).compile(source.encode(), format="pdf")
    except typst.TypstError as error:
        raise UsageError(f"Typst cannot set the sheet: {printable(error.message, 200)}.") from None
    assert isinstance(document, bytes)
    return document


def _page(source: str) -> str:
    page = _compiler(None).compile(source.encode(), format="html")
    assert isinstance(page, bytes)
    return page.decode()


@cache
def _compiler(root: Path | None) -> typst.Compiler:
    return typst.Compiler(root=root or Path(__file__).parent, font_paths=_fonts())


@cache
def _fonts() -> typst.Fonts:
    """Load the fonts, with the system's too, for names in scripts that Typst's do not cover."""
    return typst.Fonts()


def _unreadable(latex: str, cause: str) -> UsageError:
    shown = printable(" ".join(latex.split()), 100)
    return UsageError(f"The formula ${shown}$ cannot be set: {printable(cause.splitlines()[0])}.")
