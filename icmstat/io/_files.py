"""Read a whole file, up to a limit on its size, and write one whole or not at all."""

import os
import shutil
import sys
import tempfile
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path

from icmstat._checks import InputError, quote

MAX_FILE_BYTES = 64_000_000
_START_BYTES = 65_536


def read_bytes(
    path: str | os.PathLike[str], limit_for: Callable[[bytes], int] | None = None
) -> bytes:
    """Read a file, or standard input for "-", up to a limit that may depend on how it starts."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"the path must be text or a Path, not {quote(path)}")
    if path == "-" and (sys.stdin is None or sys.stdin.closed):
        raise InputError("cannot read standard input: it is closed")
    try:
        with nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as file:
            limit, content = MAX_FILE_BYTES, file.read(MAX_FILE_BYTES + 1)
            if len(content) > limit and limit_for:
                limit = limit_for(content[:_START_BYTES])
                content += file.read(limit + 1 - len(content))
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {path}: {_cause(error, path)}") from None
    if len(content) > limit:
        raise InputError(f"{path} is past the limit of {limit // 10**6} MB for a file")
    return content


def replace_file(name: str | os.PathLike[str], content: bytes) -> None:
    """Swap in the whole file or none of it."""
    if not isinstance(name, str | os.PathLike):
        raise InputError(f"the path must be text or a Path, not {quote(name)}")
    try:
        if Path(name).exists() and not Path(name).is_file():
            Path(name).write_bytes(content)  # a device or a pipe
            return
        path = Path(name).resolve()
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".icmstat") as folder:
            with open(draft := Path(folder, "draft"), "wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            if path.exists():
                shutil.copymode(path, draft)
            os.replace(draft, path)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot write {name}: {_cause(error, name)}") from None


def _cause(error: Exception, path: str | os.PathLike[str]) -> str:
    """Windows says "Permission denied" of a directory, and of a file that Excel holds open."""
    if os.path.isdir(path):
        return "it is a directory"
    cause = str(getattr(error, "strerror", error))
    if sys.platform == "win32" and isinstance(error, PermissionError):
        cause += "; if another program has it open, close it there"
    return cause
