"""Copies of what the release stored, for a test to change."""

import shutil

import pytest
from support import RELEASED

collect_ignore = [RELEASED.name]


@pytest.fixture
def course(tmp_path):
    return shutil.copytree(RELEASED / "course", tmp_path / "course")


@pytest.fixture
def catalogue_course(tmp_path):
    return shutil.copytree(RELEASED / "catalogue", tmp_path / "catalogue")
