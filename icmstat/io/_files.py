"""Read a whole file, up to a limit on its size, and write one whole or not at all."""

import os
import shutil
import sys
import tempfile
from contextlib import nullcontext
from pathlib import Path

from icmstat._checks import InputError, quote

MAX_FILE_BYTES = 64_000_000


def read_bytes(path: str | os.PathLike[str]) -> bytes:
    """Read a file, or standard input for "-", up to the limit on its size."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"the path must be text or a Path, not {quote(path)}")
    try:
        with nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', error)}") from None
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"{path} is past the limit of {MAX_FILE_BYTES // 10**6} MB for a file")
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
        raise InputError(f"cannot write {name}: {getattr(error, 'strerror', error)}") from None
