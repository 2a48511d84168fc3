def test_keep_best_lowers_nobody_after_a_correction(course):
    course.enrol("a", "b")
    course.hand_in({"a/submit.py": course.RIGHT, "b/submit.py": course.HALF})
    course.run()
    before = course.column()
    course.assign(convention="epfl")
    assert "--keep-best gives those scores back" in course.run()
    corrected = course.column()
    assert float(corrected["a"]) < float(before["a"])
    for _ in range(2):
        course.run("--keep-best")
        assert course.column() == {id: max(before[id], corrected[id], key=float) for id in "ab"}
    assert course.column("note")["a"] == "It keeps its earlier score on ridge."

    course.write(course.out / "overrides.csv", "id,exercise,score\na,ridge,1\n")
    course.run("--keep-best")
    assert course.column()["a"] == "6"
