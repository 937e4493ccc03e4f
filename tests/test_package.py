"""The package as a whole: what it loads, how it is layered, and whether its examples run."""

import ast
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import icmstat
from icmstat.cli import _commands

PACKAGE = Path(icmstat.__file__).parent
ROOT = Path(__file__).parents[1]
MAY_IMPORT = {
    "sampling": set(),
    "fields": {"sampling"},
    "io": set(),
    "models": {"sampling"},
    "holdem": {"sampling"},
    "analysis": {"io", "models", "sampling"},
    "decisions": {"models", "holdem", "sampling"},
    "pushfold": {"decisions", "models", "holdem", "sampling"},
    "plot": {"analysis", "decisions", "fields", "holdem", "models", "pushfold"},
}


def python(*arguments, folder=None):
    return subprocess.run([sys.executable, *arguments], cwd=folder, capture_output=True, text=True)


def test_importing_loads_numpy_only():
    loaded = python("-c", "import sys, icmstat; print(*sys.modules)").stdout.split()
    assert "numpy" in loaded
    assert not {"scipy", "matplotlib", "rich", "click", "charset_normalizer"} & set(loaded)


def test_it_runs_as_a_module():
    assert icmstat.__version__ in python("-m", "icmstat", "--version").stdout


def test_an_unbuilt_tree_says_what_to_run(tmp_path):
    shutil.copytree(PACKAGE, tmp_path / "icmstat", ignore=shutil.ignore_patterns("*.so"))
    # Without site, an editable install cannot step in; NumPy is found by its path.
    program = f"import sys; sys.path += {sys.path!r}; import icmstat"
    assert "make build" in python("-S", "-c", program, folder=tmp_path).stderr


@pytest.mark.parametrize("part", MAY_IMPORT)
def test_imports_point_one_way(part):
    used = set()
    for path in (PACKAGE / part).glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("icmstat"):
                used |= set(node.module.split(".")[1:2]) or {alias.name for alias in node.names}
    assert used - {part, "_checks", "_results"} <= MAY_IMPORT[part]


@pytest.mark.parametrize("module", [icmstat, icmstat.fields, icmstat.holdem, icmstat.plot])
def test_nothing_is_public_by_accident(module):
    visible = {name for name in vars(module) if not name.startswith("_")}
    assert visible - set(MAY_IMPORT) - {"cli"} == set(module.__all__) - set(MAY_IMPORT)


def shown_commands():
    pages = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    texts = [page.read_text("utf-8") for page in pages]
    texts += [command.help for command in (_commands, *_commands.commands.values())]
    joined = re.sub(r"\\\n\s*", "", "\n".join(texts))
    lines = re.findall(r"(?m)^\s*icmstat ([a-z]+ [-\"A-Z].*)$", joined)
    return sorted(set(lines))


@pytest.mark.parametrize("line", shown_commands())
def test_the_commands_in_the_manual_run(line, run, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    assert run(*shlex.split(line))
    assert run.warnings == ""


@pytest.mark.parametrize("name", _commands.commands)
def test_every_help_has_an_example(name, run):
    assert re.search(rf"Examples?:\s+icmstat {name} ", run(name, "--help"))
