"""A file that was stored before rows could act rolls no more dice than it did."""

from dataclasses import replace
from textwrap import indent

import pytest

from bot.core.tables import TableSpec
from bot.intake.tables.editing import edit_table
from bot.rules.house.file.formats import with_format
from bot.rules.house.file.reader import read_file
from bot.rules.house.library import PRESETS, preset
from bot.rules.house.system import system_of
from tests.bench import Bench
from tests.rules.house.files import caster, marks, read

BLOCKS = {
    "markdown": "| d2 | Name |\n|---|---|\n| 1 | Small for [[1d4]] days |\n| 2 | Gills |",
    "list": "- Small for `dice: 1d4` days\n- Gills",
    "foundry": '{"name": "x", "results": [{"range": [1, 1], "text": "Small for [[/r 1d4]] days"},'
    ' {"range": [2, 2], "text": "Gills"}]}',
    "5etools": '{"colLabels": ["d2", "x"],'
    ' "rows": [["1", "Small for {@dice 1d4} days"], ["2", "Gills"]]}',
}


def first_row(text):
    return read_file(text).file.tables["woes"].rows[0].name


@pytest.mark.parametrize("block", BLOCKS)
def test_a_blocks_marked_dice_stay_plain_in_a_stored_file_and_roll_in_a_new_one(block):
    text = f"name: T\ncast: [mark: woes]\ntables:\n  woes: |\n{indent(BLOCKS[block], '    ')}\n"
    assert first_row(text) == "Small for 1d4 days"
    assert first_row(with_format(text, 2)) == "Small for [[1d4]] days"


@pytest.mark.parametrize(
    ("block", "stored", "new"),
    [
        ('{"results": [{"text": "[[/r 1d6]]{Some} warts"}]}', "Some warts", "Some ([[1d6]]) warts"),
        ('{"rows": [["{@dice 1d6|Some} warts"]]}', "Some warts", "Some ([[1d6]]) warts"),
        (
            "!import-table-item --woes --[[1d6]]{Some} warts --1",
            "Some warts",
            "Some ([[1d6]]) warts",
        ),
    ],
)
def test_a_labelled_roll_is_only_its_label_in_a_stored_file(block, stored, new):
    text = f"name: T\ncast: [mark: woes]\ntables:\n  woes: |\n    {block}\n"
    assert (first_row(text), first_row(with_format(text, 2))) == (stored, new)


WRITTEN_OUT = {
    "list": "\n    - Small for [[1d4]] days\n    - Gills",
    "csv": " |\n    roll,name\n    1,Small for [[1d4]] days\n    2,Gills",
}


def with_woes(form):
    return f"name: T\ncast: [mark: woes]\ntables:\n  woes:{WRITTEN_OUT[form]}\n"


@pytest.mark.parametrize("form", WRITTEN_OUT)
def test_a_marking_that_a_stored_file_kept_as_text_is_not_rolled(form):
    stored = Bench(replace(system_of(with_woes(form), ()), vary=None))
    stored.run(stored.rule("/cast", {"level": 1}), "1")
    assert marks(stored) == ["Small for [[1d4]] days"]

    new = caster(with_woes(form))
    new.run(new.rule("/cast", {"level": 1}), "1 3")
    assert marks(new) == ["Small for 3 (1d4) days"]


def test_an_author_is_told_why_marked_dice_will_not_roll():
    assert not read(with_woes("list")).notes
    (note,) = read(with_woes("list") + "format: 1\n").notes
    assert "write `format: 2`" in note


def test_editing_a_row_makes_its_dice_roll_and_leaves_the_others():
    text = with_woes("list").replace("Gills", "Gills for [[1d6]] days")
    table = read_file(text).file.tables["woes"]
    edited, _ = edit_table(TableSpec("woes", "", die=2), table, row="2", description="Wet.")
    assert [row.verbatim for row in edited.rows] == [True, False]


@pytest.mark.parametrize("key", PRESETS)
def test_a_preset_whose_rows_act_gives_its_format(key):
    assert with_format(preset(key), 2) == preset(key)


@pytest.mark.parametrize(
    ("lines", "names"),
    [
        (["- 1〜3 horns", "- Gills"], ["1〜3 horns", "Gills"]),
        (["Gills", "1、2 tails"], ["Gills", "1、2 tails"]),
        (["・苔", "・爪"], ["・苔", "・爪"]),
        (["名称,描述", "苔,顎"], ["名称", "苔"]),
        (["名称，描述", "苔，顎"], ["名称，描述", "苔，顎"]),
        (["W6 Mutations", "Gills"], ["W6 Mutations", "Gills"]),
        (["name,T1", "Gills,x", "Tail,y"], ["Gills", "Tail"]),
        (["1D20表", "1-10 苔", "11-18 爪"], ["苔", "爪"]),
        (["1 Gills", "2 bis 3 Tage"], ["Gills", "bis 3 Tage"]),
        (["名前,出目,説明", "えら,1〜2", "尾,3〜4"], ["名前", "えら", "尾"]),
        (["Gills,1 bis 2", "Tail,5 bis 6"], ["Gills", "Tail"]),
        (["1) Gills", "2) 1〜3 horns"], ["Gills", "1〜3 horns"]),
        (["- Wait [[/r 1d4]] days", "- Gills"], ["Wait r 1d4 days", "Gills"]),
    ],
)
def test_a_stored_block_keeps_the_rows_that_it_had(lines, names):
    block = indent("\n".join(lines), "    ")
    text = f"name: T\ncast: [mark: woes]\ntables:\n  woes: |\n{block}\n"
    assert [row.name for row in read_file(text).file.tables["woes"].rows] == names


@pytest.mark.parametrize(
    ("first", "second", "highs"),
    [
        ("1〜3: Gills", "4〜6: Tail", [3, 6]),
        ("1～3：Gills", "4以上：Tail", [3, 4]),
        ("1〜3 Gills", "4、Tail", [3, 4]),
        ("1．Gills", "2-6：Tail", [1, 6]),
    ],
)
def test_a_new_files_rows_may_be_numbered_from_other_keyboards(first, second, highs):
    text = f"name: T\ncast: [mark: woes]\ntables:\n  woes:\n    - {first}\n    - {second}\n"
    rows = read_file(read(text).text).file.tables["woes"].rows
    assert [(row.name, row.high) for row in rows] == [("Gills", highs[0]), ("Tail", highs[1])]
    assert first_row(text) == first.partition(": ")[0]


def test_a_stored_block_takes_no_new_column_for_its_text():
    block = "    d2,name,X\n    1,苔,下巴长出潮湿的苔藓。\n    2,爪,指甲变成了玻璃。\n"
    text = f"name: T\ncast: [mark: woes]\ntables:\n  woes: |\n{block}"
    assert not read_file(text).file.tables["woes"].rows[0].description
    assert read_file(with_format(text, 2)).file.tables["woes"].rows[0].description
