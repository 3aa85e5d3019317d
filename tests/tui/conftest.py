import gc

import pytest

from wizard.cli.wizard import GARBAGE_THRESHOLD


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    """The screens show the folder's name, which must not be a path of the machine."""
    monkeypatch.chdir(tmp_path)
    for name in ("NO_COLOR", "TEXTUAL_THEME"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(autouse=True)
def collecting_garbage_as_the_command_does():
    before = gc.get_threshold()
    gc.set_threshold(GARBAGE_THRESHOLD)
    yield
    gc.set_threshold(*before)
