"""Read a whole file, up to a limit on its size."""

import os
import sys
from contextlib import nullcontext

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
