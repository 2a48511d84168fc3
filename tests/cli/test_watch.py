"""`grade FILE --watch`."""

import signal
import subprocess

from support import GRADE

SIGMOID = "import numpy as np\ndef sigmoid(z):\n    return 1 / (1 + np.exp(-z))\n"


def test_watch_grades_each_save_and_survives_an_empty_file(tmp_path):
    (path := tmp_path / "submit.py").write_text("")
    process = subprocess.Popen(
        [GRADE, path, "--watch"], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8"
    )

    def next_report():
        lines = []
        while "Ctrl-C" not in (line := process.stdout.readline()) and line:
            lines.append(line)
        return "".join(lines)

    try:
        assert "is empty" in next_report()
        for source, score in ((SIGMOID.replace("-z", "z"), "0/5"), (SIGMOID, "5/5")):
            path.with_suffix(".new").write_text(source)
            path.with_suffix(".new").replace(path)
            assert f"Score: {score}" in next_report()
    finally:
        process.send_signal(signal.SIGINT)
    assert process.wait(60) == 0
