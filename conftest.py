import doctest

import pytest


@pytest.fixture(autouse=True)
def examples_write_to_scratch(request: pytest.FixtureRequest) -> None:
    """The manual's examples read examples/ and save figures, so they run in a scratch folder."""
    if isinstance(getattr(request.node, "dtest", None), doctest.DocTest):
        folder = request.getfixturevalue("tmp_path")
        (folder / "examples").symlink_to(request.config.rootpath / "examples")
        request.getfixturevalue("monkeypatch").chdir(folder)
