"""Carries out `pytest --grade FILE`, with one test for each exercise."""

from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any

import pytest

from ridgemark.course.output.plain_text import inert
from ridgemark.graders.errors import RidgemarkError
from ridgemark.graders.report import Report, Result
from ridgemark.graders.sandbox.launcher import Launcher

from .terminal import for_a_log, report_lines, result_lines


class Grading:
    """A pytest plugin that grades the file while pytest collects its tests."""

    report: Report | None = None

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self, session: pytest.Session) -> None:
        """Keep pytest from looking for other tests, unless the user named some."""
        if session.config.args_source != pytest.Config.ArgsSource.ARGS:
            session.config.args = []  # Other tests run only if they are named.

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(
        self, collector: pytest.Collector
    ) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
        """Grade the file, and add its exercises to the collected tests."""
        collected = yield
        if isinstance(collector, pytest.Session):
            config = collector.config
            path = config.invocation_params.dir / config.getoption("grade")
            self.report = _graded(path, config)
            file = _GradedFile.from_parent(collector, path=path)
            file.report = self.report
            collected.result.append(file)
        return collected

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        """Print the report's title, notes and score after the tests."""
        if self.report:
            *notes, _ = report_lines(self.report._replace(exercises=()))
            *_, score = report_lines(self.report)
            terminalreporter.write_line(for_a_log([*notes, score]))


def _graded(path: Path, config: pytest.Config) -> Report:
    assignment, student = map(config.getoption, ("grade_assignment", "grade_student"))
    try:
        with Launcher() as launcher:
            from ridgemark.course.student.grade_file import grade_file

            return grade_file(path, launcher, assignment=assignment, student=student)
    except RidgemarkError as error:
        pytest.exit(inert(str(error)), error.exit_code)


class _GradedFile(pytest.File):
    report: Report

    def collect(self) -> Iterator[pytest.Item]:
        for result in self.report.exercises:
            item = _GradedExercise.from_parent(self, name=result.id)
            item.result = result
            item.user_properties += [("score", result.score), ("max_score", result.max_score)]
            yield item


class _GradedExercise(pytest.Item):
    result: Result

    def runtest(self) -> None:
        if self.result.status != "passed":
            pytest.fail(for_a_log(result_lines(self.result)), pytrace=False)

    def reportinfo(self) -> tuple[Path, int | None, str]:
        place = self.result.location
        here = place and place.cell is None and place.file == self.path.name
        return self.path, place.line - 1 if place and here else None, self.name
