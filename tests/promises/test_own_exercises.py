"""Exercises that instructors wrote, or copied from the release, still load, grade and verify."""

import shutil

from support import grade_class, run_grade

from ridgemark.course import grade

OWN = ["ridge", "kmeans_step", "weighted_norm", "q_precision"]
SLIPS = """
_ridge = ridge

def ridge(X, y, lam):
    return _ridge(X, y, lam**2)

def kmeans_step(X, centres):
    nearest = np.abs(X[:, None] - centres).sum(axis=2).argmin(axis=1)
    return np.array([X[nearest == j].mean(axis=0) for j in range(len(centres))])

def weighted_norm(w, gammas, lam):
    return lam * gammas @ w**2, lam * gammas * w
"""


def test_they_are_still_sound(course):
    (course / "own.toml").write_text(f'convention = "random"\nexercises = {OWN}\n')
    done = run_grade("verify", "own.toml", "--quick", cwd=course)
    assert done.returncode == 0, done.stdout + done.stderr
    assert all(id in done.stdout for id in OWN)


def test_their_mistakes_are_still_named(course):
    path = course / "submissions/s001/submit.py"
    path.write_text(path.read_text("utf-8") + SLIPS, "utf-8")
    report = grade(path, assignment=course / "hw.toml", student="s001")
    charged = {result.id: result for result in report.exercises if result.score < result.max_score}
    assert {id: [mistake.id for mistake in result.mistakes] for id, result in charged.items()} == {
        "ridge": ["lambda-squared"],
        "kmeans_step": ["manhattan"],
        "weighted_norm": ["no-two"],
    }
    assert charged["weighted_norm"].score == 2  # The share that its file gives the value.


def test_a_copy_of_any_built_in_still_grades(catalogue_course):
    shutil.unpack_archive(catalogue_course / "exercises.zip", catalogue_course / "exercises")
    (catalogue_course / "keys/v002.py").unlink()
    row = grade_class(catalogue_course, "assignment.toml", "keys")["v001"]
    assert row["score"] == row["max_score"] != "0", row
