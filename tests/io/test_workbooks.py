import datetime
import zipfile

import openpyxl
import pytest
import xlwt
from odf import opendocument, table, text

import icmstat

STACKS = [["Player", "Chips", "Bounty"], ["álfa", 1.125, 2.125], [7, 2.375, 4]]
PRIZES = [["Place", "Prize"], [1, 1.625], ["2-3", 1.125]]


def write_xlsx(path, sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.remove(book.worksheets[0])
    book.save(path)


def write_xls(path, sheets):
    book = xlwt.Workbook()
    for title, rows in sheets.items():
        sheet = book.add_sheet(title)
        for line, row in enumerate(rows):
            for column, value in enumerate(row):
                sheet.write(line, column, value)
    book.save(str(path))


def write_ods(path, sheets):
    book = opendocument.OpenDocumentSpreadsheet()
    for title, rows in sheets.items():
        book.spreadsheet.addElement(sheet := table.Table(name=title))
        for row in rows:
            sheet.addElement(line := table.TableRow())
            for value in row:
                kind = {"valuetype": "float", "value": value}
                cell = table.TableCell(
                    **{"valuetype": "string"} if isinstance(value, str) else kind
                )
                cell.addElement(text.P(text=str(value)))
                line.addElement(cell)
    book.save(str(path))


@pytest.fixture
def book(tmp_path):
    def book(write=write_xlsx, **sheets):
        write(tmp_path / "book", sheets)
        return tmp_path / "book"

    return book


@pytest.mark.parametrize("write", [write_xlsx, write_xls, write_ods])
@pytest.mark.parametrize("decimal", [None, ","])
def test_numeric_cells_are_numbers_and_each_reader_finds_its_sheet(book, write, decimal):
    path = book(write, Notes=[["Agreed on Sunday"]], B=PRIZES, C=STACKS)
    stacks = icmstat.read_stacks(path, decimal=decimal)
    assert (stacks.names, stacks.tolist()) == (("álfa", "7"), [1.125, 2.375])
    assert stacks.bounties.tolist() == [2.125, 4]
    assert icmstat.read_prizes(path, decimal=decimal).tolist() == [1.625, 1.125, 1.125]


@pytest.mark.parametrize("heading", ["% of chips", "Share", "%", "BBs", "Bounty"])
def test_a_chip_counts_other_figures_are_not_prizes(book, heading):
    count = [["Player", "Chips", heading], ["alfa", 6000, 0.6], ["bravo", 4000, 0.4]]
    assert icmstat.read_prizes(book(A=count, B=PRIZES)).tolist() == [1.625, 1.125, 1.125]
    with pytest.raises(icmstat.InputError, match=r"no column of prizes.*--prize-column"):
        icmstat.read_prizes(book(A=count), pool=100)
    with pytest.raises(icmstat.InputError, match="no prizes in any sheet"):
        icmstat.read_prizes(book(Notes=[["Agreed on Sunday"]], A=count), pool=100)
    assert icmstat.read_prizes(book(A=count), pool=100, column=heading).tolist() == [60, 40]


@pytest.mark.parametrize("headings", [["Place", "%"], ["Seat", "% of pool"]])
def test_shares_of_the_pool_may_stand_beside_a_chip_count(book, headings):
    rows = [["Player", "Chips", "% of chips", *headings], ["a", 6, 60, 1, 70], ["b", 4, 40, 2, 30]]
    assert icmstat.read_prizes(book(A=rows), pool=1000).tolist() == [700, 300]


def test_text_cells_keep_their_grouping_beside_numeric_ones(book):
    assert icmstat.read_stacks(book(A=[["a", "5,000"], ["b", 1.125]])).tolist() == [5000, 1.125]


def test_a_sheet_is_chosen_where_several_fit(book):
    path = book(Monday=STACKS, Tuesday=[["Chips"], [5], [3]])
    with pytest.raises(icmstat.InputError, match="'Monday' or 'Tuesday'; choose with --sheet"):
        icmstat.read_stacks(path)
    for sheet in "tuesday", 2:
        assert icmstat.read_stacks(path, sheet=sheet).tolist() == [5, 3]
    with pytest.raises(icmstat.InputError, match="no sheet 'Friday'; it has 'Monday', 'Tuesday'"):
        icmstat.read_stacks(path, sheet="Friday")


def test_the_flags_name_different_sheets(book, run, refuse):
    path = book(A=STACKS, B=[["Chips"], [5], [3]], C=PRIZES, D=[["Prize"], [80]])
    command = "equity", "--stacks", path, "--prizes", path, "--sheet", "B", "--format", "csv"
    assert ",50.0" in run(*command, "--prize-sheet", "D")
    assert "'C' or 'D'; choose with --prize-sheet" in refuse(*command)


def test_a_range_that_became_a_date_is_named(book):
    path = book(A=[["Place", "Prize"], [1, 5], [datetime.date(2025, 2, 3), 3]])
    with pytest.raises(icmstat.InputError, match="sheet 'A', line 3: '2025-02-03' is not a place"):
        icmstat.read_prizes(path)


def test_a_formula_that_was_never_calculated_is_named(book):
    path = book(A=[["Place", "Prize"], [1, 5], [2, "=B2/2"]])
    with (
        pytest.warns(icmstat.InputWarning, match="formulas with no saved value"),
        pytest.raises(icmstat.InputError, match="line 3: an amount is missing"),
    ):
        icmstat.read_prizes(path)


def test_a_workbook_past_the_limits_is_refused(book):
    path = book(A=[*STACKS, *[[]] * 2000, {"XFD": 1}])
    with pytest.raises(icmstat.InputError, match="spans more than 20,000,000 cells"):
        icmstat.read_stacks(path)
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("padding", bytes(64_000_000))
    with pytest.raises(icmstat.InputError, match="unpacks past the limit of 64 MB"):
        icmstat.read_stacks(path)
