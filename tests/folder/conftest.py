import os

import pytest

from tests.folder.helpers import MAIN, generate


@pytest.fixture(autouse=True)
def no_waiting_for_the_disk(monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)


@pytest.fixture
def folder(tmp_path):
    """A folder in which main.tf has been generated."""
    generate(tmp_path / "infra", {"main.tf": MAIN})
    return tmp_path / "infra"
