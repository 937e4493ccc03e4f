"""Write a result as a table, JSON or CSV, and save its figure."""

import csv
import io
import json
import math
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
import numpy as np

from icmstat._checks import InputError
from icmstat._results import Result, printable
from icmstat._version import __version__
from icmstat.io._files import replace_file

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_FIGURE_FORMATS = (".png", ".pdf", ".svg")


@dataclass(frozen=True)
class Output:
    """Where a command's result goes. Paths are checked at once, not after a long run."""

    form: str | None
    path: str | None
    figure_path: str | None = None

    def __post_init__(self) -> None:
        check_writable({"--output": self.path, "--plot": self.figure_path})
        if (path := self.figure_path) is not None and Path(
            path
        ).suffix.lower() not in _FIGURE_FORMATS:
            raise InputError(f"--plot {path} must end in {', '.join(_FIGURE_FORMATS)}")

    def write(self, result: Result, draw: "Callable[[], Axes] | None" = None) -> None:
        """Render everything first, so that a failure leaves existing files as they were."""
        form = self.form or Path(self.path or "").suffix[1:].lower()
        text = {"json": _json, "csv": _csv}.get(form, _table)(result)
        if draw and self.figure_path:
            picture = io.BytesIO()
            figure: Any = draw().figure
            figure.savefig(picture, format=Path(self.figure_path).suffix[1:].lower(), dpi=150)
            replace_file(self.figure_path, picture.getvalue())
        if self.path in (None, "-"):
            encoding = sys.stdout.encoding or "utf-8"
            sys.stdout.write(text.encode(encoding, "backslashreplace").decode(encoding))
            sys.stdout.flush()
        elif self.path:
            replace_file(self.path, text.encode(errors="backslashreplace"))


def check_writable(by_flag: dict[str, str | None]) -> None:
    paths = [Path(path) for path in by_flag.values() if path is not None]
    for path in paths:
        if any(_same_file(path, source) for source in _input_arguments()):
            raise InputError(f"cannot write {path}: it is also an input")
        if path.is_dir():
            raise InputError(f"cannot write {path}: it is a folder")
        if not path.parent.is_dir():
            raise InputError(f"cannot write {path}: there is no folder {path.parent}")
    if len({path.resolve() for path in paths}) < len(paths):
        raise InputError(f"{' and '.join(by_flag)} name the same file")


def _input_arguments() -> list[str]:
    given = click.get_current_context().params
    texts = [
        given.get(name) for name in ("stacks", "prizes", "others", "known", "history", "bounties")
    ]
    return [*filter(None, texts), *given.get("paths", ())]


def _same_file(path: Path, text: str) -> bool:
    return path.is_file() and os.path.isfile(text) and path.samefile(text)


def _table(result: Result) -> str:
    return result._text(None) + "\n"


def _rows(result: Result) -> list[dict[str, Any]]:
    columns = {name: _plain(column) for name, column in result.to_dict().items()}
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def _plain(value: Any) -> Any:
    """Turn NumPy's values into Python's. JSON has no infinity, so that becomes null."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _json(result: Result) -> str:
    return (
        json.dumps(
            _plain(result._facts()) | {"version": __version__, "rows": _rows(result)}, indent=2
        )
        + "\n"
    )


def _csv(result: Result) -> str:
    rows = _rows(result)
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    for row in [list(rows[0]), *(row.values() for row in rows)]:
        writer.writerow(map(_inert, row))
    return text.getvalue()


def _inert(cell: Any) -> Any:
    """A leading apostrophe keeps a spreadsheet from running text as a formula."""
    if not isinstance(cell, str):
        return cell
    cell = printable(cell)
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell
