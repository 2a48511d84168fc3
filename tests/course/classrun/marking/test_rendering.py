import random
from html.parser import HTMLParser

import pytest

pytest.importorskip("nh3", reason="the mark extra is not installed")
from ridgemark.course.marking.rendering import code_tokens, text_html  # noqa: E402

PIECES = [
    *(
        "$",
        "$$",
        r"\(",
        r"\)",
        r"\text{",
        "}",
        "{",
        r"\frac",
        "^",
        "_",
        "\n",
        "\n\n",
        "`",
        "|",
        "&",
    ),
    *("<script>x</script>", "<img src=x onerror=x>", "[a](javascript:x)", "![a](x.png)", "\ud800"),
    *(
        r"\href{javascript:x}{a}",
        r"\style{a:b}{c}",
        r"\begin{align}",
        r"\end{align}",
        "&#60;b&#62;",
    ),
]


@pytest.mark.parametrize(
    "text",
    ["$w^2$", r"\(w^2\)", "$$\nw^2\n$$", "\\[w^2\\]", "\\begin{align}w^2 &< 1\\end{align}"],
)
def test_formulas_become_mathml(text):
    assert "<msup><mi>w</mi><mn>2</mn></msup>" in text_html(text)


def test_what_cannot_be_set_is_shown_as_typed():
    assert "x^" in text_html("$x^$")
    assert "&lt;b and c&gt;" in text_html("a <b and c> d")


def test_no_text_gives_markup_that_runs_or_fetches():
    class Check(HTMLParser):
        def handle_starttag(self, tag, attributes):
            assert tag not in ("script", "img", "a", "svg", "style")
            assert not {"href", "src", "style", "onerror"} & dict(attributes).keys()

    draw = random.Random(1)
    for _ in range(400):
        text = "".join(draw.choices(PIECES, k=8))
        Check().feed(text_html(text))
        assert ["".join(piece for _, piece in line) for line in code_tokens(text)] == text.split(
            "\n"
        )
