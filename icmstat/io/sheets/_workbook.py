"""The sheets of an .xlsx, .xls or .ods file."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from icmstat._checks import InputError, InputWarning, quote
from icmstat.io._files import MAX_FILE_BYTES
from icmstat.io._numbers import Number
from icmstat.io.sheets._rows import Rows

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
MAX_CELLS = 20_000_000
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c\b[^<>]*? r="([A-Z]{1,3})(\d+)"[^<>]*(?<!/)>')
# The look-behind comes second, as a pattern that starts with plain text is sought far faster.
_UNSAVED_FORMULA = re.compile(rb'><f>(?<!t="str"><f>)[^<]*</f>(?:<v ?/>|<v></v>)?</c>')


def read_workbook(content: bytes, name: str, sheet: str | int | None) -> dict[str, Rows]:
    """Return the sheet that is asked for, or else every visible sheet that holds anything."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    with _errors_named(name):
        if content.startswith(SIGNATURES[0]):
            _check_parts(zipfile.ZipFile(io.BytesIO(content)), name)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        titles = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        if sheet is not None:
            by_key = {str(number): title for number, title in enumerate(titles, 1)}
            by_key |= {title.casefold(): title for title in book.sheet_names}
            if (key := str(sheet).casefold()) not in by_key:
                listed = ", ".join(map(quote, titles[:20]))
                raise InputError(f"{name} has no sheet {quote(sheet)}; it has {listed}")
            titles = [by_key[key]]
        sheets = {title: _rows(book.get_sheet_by_name(title)) for title in titles}
    if not any(sheets.values()):
        raise InputError(f"{name}{'' if sheet is None else f', sheet {quote(sheet)}'} is empty")
    return {title: rows for title, rows in sheets.items() if rows}


@contextmanager
def _errors_named(name: str) -> Iterator[None]:
    try:
        yield
    except (InputError, InputWarning, KeyboardInterrupt, MemoryError):
        raise
    except BaseException as error:  # which a panic in the library's Rust is
        raise InputError(
            f"{name} cannot be read as a workbook ({error}); save it as CSV or .xlsx"
        ) from None


def _check_parts(archive: zipfile.ZipFile, name: str) -> None:
    if sum(part.file_size for part in archive.infolist()) > MAX_FILE_BYTES:
        raise InputError(f"{name} unpacks past the limit of {MAX_FILE_BYTES // 10**6} MB")
    for part in archive.infolist():
        # Reading proves the stated size. The library then allocates the whole rectangle of cells.
        column, height = b"", 0
        for cell in _FILLED_CELL.finditer(xml := archive.read(part)):
            column, height = max(column, cell[1].rjust(3, b"@")), max(height, int(cell[2]))
        width = sum((letter - ord("@")) * 26**power for power, letter in enumerate(column[::-1]))
        if width * height > MAX_CELLS:
            raise InputError(f"{name} has a sheet that spans more than {MAX_CELLS:,} cells")
        if _UNSAVED_FORMULA.search(xml):
            message = f"{name} has formulas with no saved value, read as empty; save it in Excel"
            warnings.warn(message, InputWarning, stacklevel=6)


def _rows(sheet: Any) -> Rows:
    table = sheet.to_python(skip_empty_area=False)
    return Rows.of((line, list(map(_text, cells))) for line, cells in enumerate(table, 1))


def _text(cell: Any) -> str:
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() and abs(cell) < 1e16 else Number(cell)
    return str(cell).replace("\0", "").strip()
