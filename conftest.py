import doctest
import shutil

import pytest


@pytest.fixture(autouse=True)
def examples_write_to_scratch(request: pytest.FixtureRequest) -> None:
    """The manual's examples read examples/ and save figures, so they run in a scratch folder."""
    if isinstance(getattr(request.node, "dtest", None), doctest.DocTest):
        folder = request.getfixturevalue("tmp_path")
        shutil.copytree(request.config.rootpath / "examples", folder / "examples")
        request.getfixturevalue("monkeypatch").chdir(folder)
