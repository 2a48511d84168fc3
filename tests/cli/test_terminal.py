"""A report as a terminal or a CI log shows it."""

import os
import pty
import subprocess

from support import GRADE, ROOT, run_grade

RIGHT, WRONG = ROOT / "examples" / "right.py", ROOT / "examples" / "submit.py"


def test_output_fits_80_columns_without_colour_and_leaves_no_file(tmp_path):
    done = run_grade(WRONG, "--deep", cwd=tmp_path)
    assert done.returncode == 1
    assert max(map(len, done.stdout.splitlines())) <= 80 and "\x1b" not in done.stdout
    assert not list(tmp_path.iterdir())


def test_a_terminal_gets_colour():
    ours, theirs = pty.openpty()
    subprocess.run([GRADE, WRONG, "--only", "soft_threshold"], stdout=theirs, check=False)
    assert b"\x1b[31m" in os.read(ours, 10_000)


def test_a_ci_log_gets_no_commands_from_the_student(tmp_path):
    source = (
        "def sigmoid(z):\n    print('##[error]')\n    raise Exception('x' * 77 + ' ::error::x')"
    )
    (tmp_path / "submit.py").write_text(source)
    printed = run_grade("submit.py", cwd=tmp_path).stdout
    assert "## [error]" in printed and "##[" not in printed
    assert not any(line.lstrip().startswith("::") for line in printed.splitlines())


def test_a_locale_without_utf_8_still_gets_the_report():
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = run_grade(WRONG, env=ascii_only)
    assert (done.returncode, done.stderr) == (1, "")
    assert "x ridge_cost" in done.stdout
