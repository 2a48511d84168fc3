"""The zips in which `grade class` returns feedback through Moodle and Canvas."""

import ast
import io
import json
import zipfile

WORKSHEET = "Identifier,Full name,Email address,Status,Group,Grade,Maximum grade\n"


def entries(source):
    with zipfile.ZipFile(source) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_moodle_gives_each_member_of_a_group_their_own_page(course):
    course.enrol(*"abcd")
    rows = [
        f"Participant {n},Student {id.upper()},{id}@example.edu,Submitted,{group},,10\n"
        for n, id, group in zip(range(51, 55), "abcd", ["Lab 1", "Lab 1", "Lab 2", "Lab 3"])
    ]
    sheet = course.write("worksheet.csv", WORKSHEET + "".join(rows))
    course.hand_in(
        {
            "Lab 1_53_assignsubmission_file/hw.py": course.RIGHT,
            "Lab 2_9_assignsubmission_file/hw.py": course.HALF,
        }
    )
    assert "moodle-feedback.zip" in course.run("--gradebook", sheet)
    pages = entries(course.out / "moodle-feedback.zip")
    names = ["Student A_51", "Student B_52", "Student C_53"]
    assert list(pages) == [f"{name}_assignsubmission_file_/feedback.html" for name in names]
    for id, page in zip("abc", pages.values()):
        assert course.feedback(id).startswith(page.decode())
    assert course.table("similar.csv") == []
    assert not (course.out / "canvas-feedback.zip").exists()


def test_without_a_roster_a_moodle_folder_may_be_a_groups_and_is_not_answered(course):
    course.hand_in({"Student A_53_assignsubmission_file/hw.py": course.HALF})
    assert "give the grading worksheet" in course.run()
    assert not (course.out / "moodle-feedback.zip").exists()
    course.enrol("a")
    course.run()
    (name,) = entries(course.out / "moodle-feedback.zip")
    assert name.startswith("Student A_53_")


def test_canvas_gets_each_file_back_in_its_own_kind(course):
    cells = [{"cell_type": "code", "source": course.HALF, "metadata": {}, "outputs": []}]
    slip = course.RIGHT.replace("np.exp(-", "np.exp(")
    course.hand_in(
        {
            "a_LATE_11_501_hw_linkage-2.py": slip,
            "b_12_502_hw.ipynb": json.dumps({"cells": cells, "nbformat": 4, "nbformat_minor": 4}),
            "b_12_503_data.csv": "1,2",
            "c_13_504_all.zip": course.zip({"hw.py": course.HALF}),
            "d_14_505_essay.pdf": "%PDF",
            "e_15_506_hw.ipynb": "{broken",
        },
        zipped=True,
    )
    assert "script, notebook or zip to return: 14." in course.run()
    path = course.out / "canvas-feedback.zip"
    files = entries(path)
    script = files.pop("a_LATE_11_501_hw_linkage-2_feedback.py").decode()
    assert ast.dump(ast.parse(script)) == ast.dump(ast.parse(slip))
    lines = script.splitlines()
    at = next(n for n, line in enumerate(lines) if "np.exp(" in line and "#>" not in line)
    assert lines[at - 1].startswith("    #> ") and "#> HW1: 5/10" in lines
    assert "np.exp(-" not in script
    summary, code = json.loads(files.pop("b_12_502_hw_feedback.ipynb"))["cells"]
    assert "HW1: 5/10" in summary["source"] and "bias" in code["source"]
    assert list(entries(io.BytesIO(files.pop("c_13_504_all_feedback.zip")))) == ["feedback.html"]
    assert b"not a notebook" in files.pop("e_15_506_hw_feedback.ipynb")
    assert files == {}

    before = path.read_bytes()
    assert "edited" not in course.run() and path.read_bytes() == before
    path.write_bytes(course.zip({"mine.py": ""}))
    assert "canvas-feedback-edited-1.zip" in course.run() and path.read_bytes() == before
