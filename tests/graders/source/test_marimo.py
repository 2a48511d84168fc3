"""A marimo notebook is graded as marimo runs it."""

from ridgemark.graders.source.submission import open_submission

NOTEBOOK = '''import marimo

app = marimo.App(width="medium")

with app.setup:
    import numpy as np


@app.cell(hide_code=True)
def _(one):
    _unit = one

    def sigmoid(z):
        return _unit / (1 + np.exp(-z))

    return (sigmoid,)


@app.function
def soft_threshold(z, t):
    return np.sign(z) * np.maximum(abs(z) - t, 0)


@app.cell
def _():
    import marimo as mo

    one = 1
    return mo, one


@app.cell
def _(mo):
    _unit = 2
    mo.md("Done")
    return


@app.cell(disabled=True)
def _():
    def sigmoid(z):
        return z

    return


app._unparsable_cell(
    r"""
    def ridge(X, y, lam)
        return y
    """,
    name="_",
)

if __name__ == "__main__":
    app.run()
'''


def test_cells_run_in_dataflow_order_with_their_own_private_names(mark, tmp_path):
    (tmp_path / "work.py").write_text(NOTEBOOK)
    results = mark(tmp_path / "work.py", "sigmoid", "soft_threshold", "ridge")
    assert [result.status for result in results.values()] == ["passed", "passed", "error"]
    assert results["sigmoid"].location.line == 13
    assert results["ridge"].location.code == "def ridge(X, y, lam)"


def test_a_script_that_only_mentions_marimo_is_a_script(tmp_path):
    (tmp_path / "work.py").write_text("import marimo\ndef f(): pass")
    assert open_submission(tmp_path / "work.py").definition("f").line == 2
