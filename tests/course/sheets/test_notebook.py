import shutil

import nbformat
from nbclient import NotebookClient


def test_the_check_cell_grades_unsaved_work_in_a_real_kernel(mixed, tmp_path):
    folder = shutil.copytree(mixed.handout(), tmp_path / "handout")
    book = nbformat.read(folder / "submit.ipynb", nbformat.NO_CONVERT)
    nbformat.validate(book)
    check = book.cells[-1].source
    half_right = (
        "def sigmoid(z):\n    return 1 / (1 + np.exp(-z))\n\nrow_norms = lambda X: (X**2).sum(1)"
    )
    solved = mixed.key("solution.py").read_text("utf-8").partition("\n\n")[2]
    book.cells += map(nbformat.v4.new_code_cell, [half_right, check, solved, check])
    NotebookClient(book, timeout=120, resources={"metadata": {"path": folder}}).execute()
    untouched, begun, finished = (
        "".join(output.text for output in cell.outputs) for cell in book.cells[-5::2]
    )
    assert "Practice score: 0/25" in untouched
    assert "✓ sigmoid" in begun and "The root is missing." in begun
    assert "Practice score: 25/25" in finished and "Well formed." in finished
    assert (folder / "submit.ipynb").read_bytes() == mixed.handout("submit.ipynb").read_bytes()


def test_the_keys_notebook_runs_through_to_full_marks(mixed, tmp_path):
    folder = shutil.copytree(mixed.key(), tmp_path / "key")
    book = nbformat.read(folder / "solution.ipynb", nbformat.NO_CONVERT)
    nbformat.validate(book)
    NotebookClient(book, timeout=120, resources={"metadata": {"path": folder}}).execute()
    assert "29/29" in "".join(output.text for output in book.cells[-1].outputs)
