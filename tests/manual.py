"""Runs the programs that a manual shows, be it today's or a released one."""

import os
import re
import shutil
import subprocess
import sys

from support import GRADE, ROOT, run_grade

COURSES = ROOT / "tests/corpus/course_repositories"
CANVAS_EXPORT = """\
Student,ID,SIS User ID,SIS Login ID,Section,Homework 1 (881)
    Points Possible,,,,,10
"A, Student",4021,s1,a,A,
"B, Student",4022,s2,b,A,
"C, Student",4023,s3,c,A,
"""
# Runs its argument as a notebook's cell, after one that holds the student's code.
NOTEBOOK = """
import sys
from IPython import InteractiveShell
shell = InteractiveShell.instance()
for cell in (open("submit.py").read(), sys.argv[1]):
    shell.run_cell(cell, store_history=True).raise_error()
"""


def blocks(page, language):
    return re.findall(rf"^```(?:{language})\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


class Manual:
    """A folder of pages, with `examples/` beside it."""

    def __init__(self, folder):
        self.folder, self.examples = folder, folder.with_name("examples")

    def programs(self, name):
        """A page's commands, in order: its shell blocks as one script, then its Python blocks.

        Transcripts and YAML also install and publish, so only their `grade` lines join the script.
        """
        page = self.folder / name
        if not page.exists():
            return []
        transcripts = "".join(blocks(page, "console|yaml"))
        script = blocks(page, "sh") + re.findall(r"^ *[$-] (grade .*)", transcripts, re.M)
        commands = [["bash", "-exc", "\n".join(script)]] if script else []
        for code in blocks(page, "python"):
            notebook = [NOTEBOOK] if "check(" in code else []
            commands.append([sys.executable, "-c", *notebook, code])
        return commands

    def pages_with_programs(self):
        return sorted(page.name for page in self.folder.glob("*.md") if self.programs(page.name))

    def assignments(self):
        return sorted(path.name for path in self.examples.glob("*.toml"))

    def run(self, name, folder):
        self._lay_out(folder)
        if any("grade start" in command[-1] for command in self.programs(name)):
            _post_handout(folder)
        path = f"{GRADE.parent}{os.pathsep}{os.environ['PATH']}"
        env = {**os.environ, "PATH": path, "IPYTHONDIR": str(folder / ".ipython")}
        for command in self.programs(name):
            done = subprocess.run(
                command, cwd=folder, env=env, capture_output=True, encoding="utf-8"
            )
            assert done.returncode == 0, done.stdout + done.stderr
            if command[0] == sys.executable:
                assert done.stderr == ""  # check() prints its errors, and raises none.

    def _lay_out(self, folder):
        """Supplies the files that the pages expect a reader to have."""
        shutil.copytree(self.examples, folder / "examples")
        shutil.copy(self.examples / "right.py", folder / "submit.py")
        shutil.copy(ROOT / "tests/corpus/courses/epfl_right.py", folder / "implementations.py")
        shutil.copy(COURSES / "ng_right_1.ipynb", folder / "exercise3.ipynb")
        (folder / "export.csv").write_text(CANVAS_EXPORT)
        (folder / "download").mkdir()
        shutil.copy(folder / "submit.py", folder / "download/astudent_4021_99310_submit.py")
        shutil.make_archive(folder / "submissions", "zip", folder / "download")


def _post_handout(folder):
    """Leaves a course's handout.zip in the folder, as a student who downloaded it has it."""
    (folder / "posted.toml").write_text('exercises = ["ridge"]')
    (folder / "posted.csv").write_text("id\ns001\n")
    done = run_grade(
        "sheets", "posted.toml", "--roster", "posted.csv", "--out", "posted", cwd=folder
    )
    assert done.returncode == 0, done.stdout + done.stderr
    shutil.copy(folder / "posted/handout.zip", folder)


def deal_example(assignment, folder):
    """Deals one sheet of an example assignment, whose key must get full marks."""
    shutil.copy(assignment, folder / "hw.toml")
    dealing = ("sheets", "hw.toml", "--count", 1, "--out", "sheets")
    grading = ("sheets/keys/v001/solution.py", "--assignment", "hw.toml", "--student", "v001")
    for arguments in (dealing, grading):
        done = run_grade(*arguments, cwd=folder)
        assert done.returncode == 0, done.stdout + done.stderr
