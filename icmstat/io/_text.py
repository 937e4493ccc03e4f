"""A file's text, and its rows of cells."""

import csv
import io
import os
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from icmstat._checks import MAX_PLAYERS, InputError, check_choice, quote
from icmstat.io._headers import is_heading, names_a_column
from icmstat.io._numbers import is_amount

DELIMITERS = {",": ",", ";": ";", "|": "|", "\t": "\t", "tab": "\t", "space": " ", "none": ""}
MAX_LINE_LENGTH = 10_000
_MAX_LINES = MAX_PLAYERS + 1000
_SAMPLED_LINES = 300
# A comma that groups thousands, or marks one or two decimals.
_COMMA_IN_NUMBER = re.compile(
    r"(?<![\w,.–-])(?:[1-9]\d{0,2}(?:,\d\d\d?)*,\d{3}|\d[\d.]*,\d\d?)(?![\d,])"
)


class Row(NamedTuple):
    line: int
    cells: list[str]

    def __str__(self) -> str:
        return " ".join(filter(None, self.cells))

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def decode(content: bytes) -> str:
    """Return the text, with every line end as a line feed."""
    from bs4 import UnicodeDammit

    # A line feed added to UTF-16 leaves half a character, and no other text needs its last one.
    data = content.removesuffix(b"\n") if len(content) % 2 else content
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    # partypoker ends a file with a NUL.
    return text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\n").removesuffix("\0")


def text_of(content: bytes, path: str | os.PathLike[str]) -> tuple[str, str]:
    """Return what to call the file, and its text."""
    name = "standard input" if path == "-" else os.fspath(path)
    if "\0" in (text := decode(content)):
        raise InputError(f"{name} is not text in UTF-8, UTF-16 or cp1252; save it as CSV")
    if not text or text.isspace():
        raise InputError(f"{name} is empty")
    return name, text


def check_length(text: str, name: str) -> None:
    if text.count("\n") > _MAX_LINES:
        raise InputError(f"{name} has more lines than the limit of {MAX_PLAYERS:,} players")


def split_rows(text: str, name: str, delimiter: str | None, *, has_places: bool) -> list[Row]:
    """Return the rows that hold anything. ``has_places`` says that a count from 1 is expected."""
    if delimiter is not None:
        check_choice(delimiter, "delimiter", DELIMITERS)
    lines = io.StringIO(text, newline=None).readlines()
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_LINE_LENGTH:
            raise InputError(
                f"{name}, line {number} is past the limit of {MAX_LINE_LENGTH:,} characters"
            )
    if declared := re.fullmatch(r'"?sep=([,;|\t])"?\n', lines[0]):
        lines[0], delimiter = "\n", declared[1]
    if delimiter is None:
        delimiter = _find_delimiter(lines[:_SAMPLED_LINES], name, has_places)
    mark = DELIMITERS.get(delimiter, delimiter)
    rows = _delimited(lines, mark, name) if mark.strip(" ") else _typed(lines, mark, name)
    return _paired([row for row in rows if any(map(str.isalnum, "".join(row.cells)))])


def _paired(rows: list[Row]) -> list[Row]:
    """A table pasted from a web page may have one cell a line: a label, then its amount."""
    if len(rows) < 4 or len(rows) % 2 or any(len(row.cells) > 1 for row in rows):
        return rows
    labels, amounts = rows[::2], rows[1::2]
    counted = len(rows) > 4 and all(
        row.cells == [str(place)] for place, row in enumerate(labels, 1)
    )
    if not (counted or not any(is_amount(str(row)) for row in labels)):
        return rows
    if not all(is_amount(str(row)) for row in amounts):
        return rows
    return [
        Row(row.line, label.cells + row.cells) for label, row in zip(labels, amounts, strict=True)
    ]


def _delimited(lines: Sequence[str], mark: str, name: str) -> Iterator[Row]:
    reader, line = csv.reader(lines, delimiter=mark, skipinitialspace=True), 1
    try:
        for cells in reader:
            # A heading may wrap. With digits on a later line, an open quote has swallowed rows.
            if any(
                re.search(rf"\n.*{re.escape(mark)}.*\d", cell) for cell in cells if "\n" in cell
            ):
                raise InputError(f"{name}, line {line}: a quotation mark is never closed")
            yield Row(line, [cell.strip() for cell in cells])
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{name}, line {line}: {error}") from None


def _find_delimiter(sample: Sequence[str], name: str, has_places: bool) -> str:
    # What stands in quotes is one cell, and so says nothing about the delimiter.
    bare = [re.sub(r'"[^"]*"', "_0_", line).strip("\n ") for line in sample]
    for line in sample:
        for mark in "\t;|,":
            if sum(map(names_a_column, line.split(mark))) > 1:
                return mark
    data = [line for line in bare if re.search(r"\d", line)]
    for mark in "\t;|,":
        loose = data if mark != "," else [_COMMA_IN_NUMBER.sub("0", line) for line in data]
        if 2 * sum(mark in line for line in loose) >= max(len(data), 1):
            return mark

    # What is left has one column, or commas and spaces that may all be inside numbers.
    amounts = [line for line in data if is_amount(line)]
    headings = [line for line in bare if names_a_column(line) and not re.search(r"\d", line)]
    for mark, flag in (",", ","), (" ", "space"):
        heads = [line.partition(mark)[0].rstrip(".") for line in amounts if mark in line]
        counts = len(amounts) > 1 and heads == [str(place + 1) for place in range(len(amounts))]
        decimals = bool(amounts) and all(re.fullmatch(rf"\d+{mark}\d\d?", line) for line in amounts)
        if (counts and has_places) or (heads and any(mark == "," in line for line in headings)):
            return flag
        if (counts or decimals) and not headings:
            raise InputError(
                f"{name}, line {bare.index(amounts[0]) + 1}: {quote(amounts[0])} could be one "
                f"number or two; pass --delimiter none or --delimiter {flag} (delimiter=)"
            )
    return "none"


def _typed(lines: Sequence[str], mark: str, name: str) -> Iterator[Row]:
    """Read lines such as "4th to 6th: $500", "alfa 5,000", or columns lined up with spaces."""
    columns = 0
    for number, line in enumerate(map(str.strip, lines), 1):
        line = re.sub(r"(?i) ?\([0-9.,]+ ?bbs?\)$", "", line)
        words = line.split()
        if len(aligned := re.split(r"\s{2,}", line)) > 1:
            yield Row(number, aligned)
        elif not columns and len(words) > 1 and is_heading(words):
            columns = len(words)
            yield Row(number, words)
        elif len(words) == columns > 2 or (mark and len(words) == 2):
            yield Row(number, words)
        else:
            yield Row(number, _label_and_amount(line, f"{name}, line {number}"))


def _label_and_amount(line: str, where: str) -> list[str]:
    line = line[1:-1] if re.fullmatch(r'"[^"]*"', line) else line
    if is_amount(line) and not re.match(r"\d+\. ", line):
        return [line]
    if (parts := re.fullmatch(r"(.*)[:=](.*)|(.*\D) [-–—] (.*)", line)) and is_amount(
        right := parts[2] or parts[4] or ""
    ):
        return [(parts[1] or parts[3] or "").strip(), right.strip()]
    words = line.split()
    # The amount is the last word, with a currency or a suffix beside it if there is one.
    for start in range(max(len(words) - 3, 1), len(words)):
        amount = words[start:]
        if sum(bool(re.search(r"\d", word)) for word in amount) == 1 and amount[0] not in "-–—":
            if not is_amount(" ".join(amount)):
                continue
            before = words[start - 1]
            if (
                start > 1
                and is_amount(before)
                and not _numbers_a_label(words[start - 2 : start + 1])
            ):
                raise InputError(
                    f"{where}: {quote(line)} ends in two numbers; put a colon before the amount"
                )
            return [" ".join(words[:start]).rstrip(" -–—"), " ".join(amount)]
    return [line]


def _numbers_a_label(words: Sequence[str]) -> bool:
    """In "Seat 3 1500" or "4 to 6 500", the middle number belongs to the label."""
    label_words = ("-", "–", "to", "seat", "player", "place", "day", "level", "event", "table")
    return words[0].lower() in label_words
