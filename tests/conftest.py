import pytest
from hypothesis import settings

from icmstat.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture
def run(capsys):
    """Run a command that should succeed, and return what it printed."""

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        printed = capsys.readouterr()
        assert status == 0, printed.err
        run.warnings = printed.err
        return printed.out

    return run


@pytest.fixture
def refuse(capsys):
    """Run a command that should fail with one line, and return that line."""

    def refuse(*arguments):
        status = main([str(argument) for argument in arguments])
        printed = capsys.readouterr()
        assert (status, printed.out) == (2, "")
        assert printed.err.startswith("error: ")
        assert printed.err.count("\n") == 1
        return printed.err

    return refuse


@pytest.fixture
def file(tmp_path):
    """Write a text to a file, and return its path."""

    def file(text):
        (tmp_path / "file.txt").write_bytes(text.encode())
        return tmp_path / "file.txt"

    return file
