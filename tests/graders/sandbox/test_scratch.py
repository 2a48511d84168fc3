"""The scratch folder is emptied, whatever a worker leaves in it."""

import os

from support import run_grade

from ridgemark.graders.sandbox.scratch import empty


def test_a_tree_1500_folders_deep_is_removed(tmp_path):
    (temporary := tmp_path / "tmp").mkdir()
    (tmp_path / "submit.py").write_text(
        "import os, numpy as np\nhome = os.getcwd()\ndef sigmoid(z):\n"
        "    if not os.path.exists(home + '/deep'):\n"
        "        for _ in range(1500): os.mkdir('deep'); os.chdir('deep')\n"
        "        os.chdir(home)\n"
        "    return 1 / (1 + np.exp(-z))\n"
    )
    assert run_grade(tmp_path / "submit.py", env={"TMPDIR": str(temporary)}).returncode == 0
    assert os.listdir(temporary) == []


def test_closed_folders_go_and_links_are_not_followed(tmp_path):
    scratch, outside = tmp_path / "scratch", tmp_path / "outside"
    for folder in (scratch / "removed-0" / "closed", outside):
        folder.mkdir(parents=True)
        (folder / "file").touch()
    (scratch / "link").symlink_to(outside)
    (scratch / "removed-0" / "closed").chmod(0)
    assert empty(str(scratch))
    assert (os.listdir(scratch), os.listdir(outside)) == ([], ["file"])
