"""The bundled tables, and the cells that a GM's own may hold."""

from statistics import median

import pytest

from bot.rules.pathfinder import PATHFINDER
from bot.rules.pathfinder.sheet import TRADITIONS
from bot.rules.pathfinder.tables import POSSESSORS, SPELLS

TABLES = PATHFINDER.bundled
PARSE = {column.name: column.parse for column in (*SPELLS.columns, *POSSESSORS.columns)}


@pytest.mark.parametrize("name", TABLES)
def test_every_row_is_found_by_its_own_name(name):
    assert all(TABLES[name].find(row.name) is row for row in TABLES[name].rows)


@pytest.mark.parametrize("name", ["marks", "possessors"])
def test_every_row_has_a_description_of_its_own(name):
    rows = TABLES[name].rows
    assert len({row.description for row in rows} - {""}) == len(rows)


def test_the_spell_list_names_only_classes_that_a_sheet_can_have():
    rows = TABLES["spells"].rows
    named = {pair.split(":")[0] for row in rows for pair in row.cells["levels"].split(";")}
    assert len(rows) >= 150
    assert named <= set(TRADITIONS)
    assert named >= {name for name, tradition in TRADITIONS.items() if not tradition.borrows}


def test_there_are_ten_marks_of_each_severity():
    sizes = {severity: len(rows) for severity, rows in TABLES["marks"].grouped("severity").items()}
    assert sizes == {"1": 10, "2": 10, "3": 10}


@pytest.mark.parametrize("cr", ["1/2", *map(str, range(1, 21))])
def test_each_cr_has_an_outsider_and_an_incorporeal_undead(cr):
    types = {row.cells["type"] for row in TABLES["possessors"].grouped("cr")[cr]}
    assert types == {"outsider", "incorporeal undead"}


@pytest.mark.parametrize(
    ("cr", "dc"), [(1, 8), (2, 12), (5, 15), (8, 18), (9, 18), (10, 18), (13, 22), (17, 26),
                   (20, 29)],
)  # fmt: skip
def test_possessors_have_the_median_dcs_of_published_creatures(cr, dc):
    cells = [row.cells for row in TABLES["possessors"].grouped("cr")[str(cr)]]
    assert median(10 + int(c["hd"]) // 2 + (int(c["cha"]) - 10) // 2 for c in cells) == dc


@pytest.mark.parametrize(
    ("column", "cell", "read"),
    [
        ("levels", "Sor/Wiz 3, Clr 4", "sorcerer:3;wizard:3;cleric:4"),
        ("levels", "Bard: 2; witch=3;", "bard:2;witch:3"),
        ("levels", "3rd", "3"),
        ("cr", "CR ½", "1/2"),
        ("cr", "0,333", "1/3"),
        ("cr", "7.0", "7"),
    ],
)
def test_cells_are_read_as_books_and_spreadsheets_write_them(column, cell, read):
    assert PARSE[column](cell) == read


@pytest.mark.parametrize(
    ("column", "cell"), [("levels", "wizard"), ("levels", "wizard:10"), ("cr", "0"), ("cr", "1/0")]
)
def test_a_bad_cell_is_answered_with_an_example(column, cell):
    with pytest.raises(ValueError, match="such as"):
        PARSE[column](cell)
