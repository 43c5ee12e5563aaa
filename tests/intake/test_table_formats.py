"""Workbooks, Markdown and tabletops' exports, their odds, and the formats that are refused."""

import json
import re
import runpy
from datetime import date
from fractions import Fraction
from types import MappingProxyType

import pytest
from markdown_it.ruler import Ruler
from mdurl import _decode, _encode

from bot.core.tables import TableSpec
from bot.core.tables.writer import write_table
from bot.intake.tables.formats import markdown, pages
from bot.intake.tables.reader import read_table, read_upload
from bot.rules.pathfinder.tables import POSSESSORS
from tests.intake import table_files as files
from tests.intake.test_table_reader import ROLLED, cases, refusal

CELLS = [["d4", "Mutation"], ["1-3", "Gills"], [4, "Écailles"]]
D66 = [tens * 10 + units for tens in range(1, 7) for units in range(1, 7)]


def odds(content, spec=ROLLED):
    table = read_upload(spec, content).table
    assert read_table(spec, write_table(spec, table)).rows == table.rows
    throws = sum(row.weight for row in table.rows)
    return str(table.die), {row.name: Fraction(row.weight, throws) for row in table.rows}


def told(content, spec=ROLLED):
    return " ".join(read_upload(spec, content).notes).replace("\\", "")


@cases(
    "content",
    xlsx=files.xlsx(CELLS),
    xlsx_with_margins=files.xlsx([["Taint"], [], *([None, *row] for row in CELLS)]),
    xlsx_by_its_sheets_name=files.xlsx([["Read me"]], Mutations=CELLS),
    xlsx_of_one_column=files.xlsx([["1-3 Gills"], ["4 Écailles"]]),
    xlsx_after_a_cover=files.xlsx([["Read me"], ["By the GM"]], Gifts=CELLS),
    fenced_json=b"```json\n// Mine\n%b\n```"
    % files.foundry("d4", (1.0, 3.0, "Gills"), (4, 4, "Écailles")),
    exponents="Name,Weight\nGills,7.5E-01\nÉcailles,2.5E-01",
    coloured="\x1b[32m1-3 Gills\x1b[0m\n4 Écailles",
    ods=files.ods(CELLS),
    markdown=files.markdown(CELLS),
    markdown_in_a_note=b"---\ntags: x\n---\n# Taint\n\n" + files.markdown(CELLS) + b"\n^taint",
    markdown_in_a_callout=re.sub(b"(?m)^", b"> ", files.markdown(CELLS)),
    markdown_headed_by_a_title=files.markdown([["Taint", ""], *CELLS]),
    obsidian_dice=files.markdown([["`dice: d4`", "Mutation"], *CELLS[1:]]),
    boxed="+-----+---+\n| 1-3 | Gills |\n+=====+===+\n| 4 | Écailles |\n+-----+---+",
    foundry=files.foundry("1d4", (1, 3, "<p>Gills</p>"), (4, 4, "@UUID[Item.a]{&Eacute;cailles}")),
    five_etools=files.five_etools([CELLS[0], ["1-3", "{@b {@spell Gills|PHB}}"], CELLS[2]]),
    five_etools_cells=files.five_etools(
        [CELLS[0], [{"roll": {"min": 1, "max": 3}}, "Gills"], [{"roll": {"exact": 4}}, "Écailles"]]
    ),
    five_etools_encounters='{"tables": [{"diceExpression": "1d4", "table": [{"min": 1, "max": 3, '
    '"result": "{@creature Gills}"}, {"min": 4, "max": 4, "result": "Écailles"}]}]}',
    roll20=files.roll20(("Gills", 3), ("<%%201%%>cailles", 1)),
    weights="Name,Weight\nGills,3\nÉcailles,1\nTotal,4",
    markdown_across_a_page_break=files.markdown(CELLS[:2])
    + "\n\n\\page\n| 4 | Écailles |".encode(),
    markdown_above_a_broken_table=files.markdown(CELLS) + b"\n\n| a | b |\n|-|\n| 5 | Fur |",
    faces_listed=files.markdown([CELLS[0], ["1, 2 or 3", "Gills"], ["Nat 4*", "Écailles"]]),
    faces_compared="d4,Name\n<4,Gills\n>3,Écailles",
    faces_and_under="d4,Name\n3-,Gills\n4+,Écailles",
    min_and_max_beside_a_count="#,Name,Min,Max\n1,Gills,1,3\n2,Écailles,4,4",
    min_and_max_in_other_words="id,MinRoll,range_end,text\n1,1,3,Gills\n2,4,4,Écailles",
    one_heading_over_two=files.xlsx([["d4", None, "Name"], [1, 3, "Gills"], [4, None, "Écailles"]]),
    foundry_with_quoted_numbers=files.foundry("1d4", ("1", "3", "Gills"), ("4", "4", "Écailles")),
    foundry_past_its_die=files.foundry("1d4", (-5, 3, "Gills"), (4, 999, "Écailles")),
    roll20_closed_tightly="!import-table-item --T --Gills --3--\n!import-table-item --T --Écailles",
    one_in="Name,Odds\nGills,3 in 4\nÉcailles,1 in 4",
    fractions="Name,Chance\nGills,0.75\nÉcailles,1/4",
)
@pytest.mark.parametrize("spec", [ROLLED, TableSpec("mutations", "")], ids=["rolled", "list"])
def test_every_format_gives_the_same_rows_and_odds(content, spec):
    assert odds(content, spec) == ("d4", {"Gills": Fraction(3, 4), "Écailles": Fraction(1, 4)})


@pytest.mark.parametrize(
    ("content", "die", "chance"),
    [
        ("2d6,Mutation\n2-4,Gills\n5-9,Antlers\n10-12,Hooves", "2d6", "1/6"),
        ("2d6,Mutation\n1-4,Gills\n5-9,Antlers\n10-12,Hooves", "2d6", "1/6"),
        ("2-4 Gills\n5-12 Antlers", "2d6", "1/6"),
        ("2d6,Name\n4 or less,Gills\n5+,Antlers", "2d6", "1/6"),
        ("3 Gills\n4-18 Antlers", "3d6", "1/216"),
        ("11-21 Gills\n22-66 Antlers", "d66", "7/36"),
        ("d666,Name\n111-166,Gills\n211-666,Antlers", "d666", "1/6"),
        (
            "d66,Name\n1-1,Gills\n" + "\n".join(f"{n // 10}-{n % 10},N{n}" for n in D66[1:]),
            "d66",
            "1/36",
        ),
        (files.foundry("(1d6 * 10) + 1d6", (11, 16, "Gills"), (21, 66, "Fur")), "d66", "1/6"),
        (files.foundry("1d6 + 1d6", (2, 2, "Gills"), (3, 12, "Fur")), "2d6", "1/36"),
        (
            "d6,d6,Name\n1,1,Gills\n" + "\n".join(f"{n // 10},{n % 10},N" for n in D66[1:]),
            "d66",
            "1/36",
        ),
        ("Gills,30%\nFur,70%", "d100", "3/10"),
        ("30%,Gills\n70%,Fur", "d100", "3/10"),
        ("%,Name\n70,Fur\n30,Gills", "d100", "3/10"),
        ("Name,Percent\nGills,30\nFur,70", "d100", "3/10"),
        ("d%,Name\n01-30%,Gills\n31-100%,Fur", "d100", "3/10"),
        ("Name,% in lair\nGills,30\nFur,20", "d2", "1/2"),
        ("1. Gills\n1. Fur\n1. Tail", "d3", "1/3"),
        ("d2,Item,Weight\n1,Gills,3\n2,Rope,10", "d2", "1/2"),
    ],
)
def test_a_table_keeps_its_true_odds(content, die, chance):
    found, chances = odds(content)
    assert (found, chances["Gills"]) == (die, Fraction(chance))


@pytest.mark.parametrize(
    ("formula", "low", "high"),
    [
        ("2d6kh1", 1, 6),
        ("4d6kh3", 3, 18),
        ("1d8 + 1d12", 2, 20),
        ("1d11+1", 2, 12),
        ("2d6+1", 3, 13),
    ],
)
def test_dice_that_cannot_be_rolled_are_never_swapped_for_plainer_ones(formula, low, high):
    said = refusal(files.foundry(formula, (low, low, "Gills"), (low + 1, high, "Fur")))
    assert formula in said
    assert "cannot roll" in said


@cases(
    "case",
    link=("You are [dazed](notes/states.md#dazed) by bells", "You are dazed by bells"),
    link_with_a_space=("You are [dazed](My notes/states.md#dazed)", "You are dazed"),
    wiki_link=("Skin is [[States#Slick|slick]] to the touch", "Skin is slick to the touch"),
    escaped_pipe=(r"[[States\|slick]] a \| b", "slick a | b"),
    code=("Say `a|b` twice", "Say a|b twice"),
    dice=("`dice: 1d4` eyes", "[[1d4]] eyes"),
    products=("Lose 2*level or 1d6*10", "Lose 2*level or 1d6*10"),
    line_break=("Wet<br>**and** *cold*", "Wet and cold"),
)
def test_markdown_gives_the_words_that_a_reader_sees(case):
    written, shown = case
    for content in (
        files.markdown([["d2", "Name"], [1, written], [2, "Fur"]]),
        f"1. {written}\n2. Fur",
    ):
        assert read_upload(ROLLED, content).table.rows[0].name == shown


def test_foundrys_links_show_no_paths():
    text = "&Reference[prone] for [[/r 1d4]] by @UUID[Compendium.a.Item.JJjhhU1Br9ThNEWA]"
    assert list(odds(files.foundry("1d1", (1, 1, text)))[1]) == ["prone for [[1d4]] by (link)"]


def test_a_tabletops_own_markup_shows_as_words():
    text = "@Check[type:will|dc:15] or [[/r 2d6[fire]]] and &Reference[prone apply=false]"
    assert list(odds(files.foundry("1d1", (1, 1, text)))[1]) == [
        "will dc 15 or [[2d6]] fire and prone"
    ]
    text = "{@quickref Cover||3} from {@classFeature Rage|Barbarian||1}"
    assert list(odds(files.five_etools([["d1", "Name"], [1, text]]))[1]) == ["Cover from Rage"]


def test_foundrys_secrets_reach_no_row():
    content = files.foundry("1d1", (1, 1, 'Gills<section class="secret">A lie</section>'))
    [row] = read_upload(ROLLED, content).table.rows
    assert (row.name, row.description, row.effect) == ("Gills", "", "")
    assert "Left out column 4: “secret”" in told(content)


@cases(
    "case",
    min_and_max=("d2,Name,Min,Max\n1,Rats,1,3\n2,Bats,4,6", "Left out column 3: “Min”"),
    column=("name,page\nGills,12", "Left out column 2: “page”"),
    gms_column=("name,GM notes\nGills,It is a lie", "Left out column 2: “GM notes”"),
    cell_with_no_heading=("| d2 | Name |\n|-|-|\n| 1 | A | ★ |\n| 2 | B |", "column 3: “★”"),
    title=("Strange gifts\n1 Gills\n2 Fur", "Left out line 1: “Strange gifts”"),
    wrapped=("1. Gills\n2. Fur\n3. Eye\nby the GM", "row above: line 4 (“by the GM”)"),
    no_weight=("Name,Weight\nGills,0\nFur,1", "Left out line 2: “Gills,0”"),
    short_of_100=("Name,Chance\nGills,30%\nFur,20%", "add up to 50%"),
    trimmed=("2d6,Name\n1-4,Gills\n5-12,Fur", "2d6 rolls only 2–4"),
    sheet=(files.xlsx(CELLS, Omens=[["Crows"]]), "Left out: “Omens”"),
    errors=(files.xlsx([["name", "effect"], ["A", "#REF!"], ["B", "=1+1"]]), "result: B2 and B3"),
    drawn_once=(files.foundry("1d1", (1, 1, "A"), replacement=False), "may come again"),
)
def test_what_is_left_out_or_changed_is_said(case):
    assert case[1] in told(case[0])


@pytest.mark.parametrize("word", ["Total", "TOTAL:", "Total (2 creatures)", "Average"])
def test_a_total_is_no_creature(word):
    text = f"name,cr,hd,cha\nImp,2,3,14\nLemure,1,2,5\n{word},3,5,19"
    assert list(odds(text, POSSESSORS)[1]) == ["Imp", "Lemure"]
    assert f"Left out line 4: “{word}" in told(text, POSSESSORS)


def test_a_result_may_be_called_average_or_begin_with_total():
    assert list(odds("Name,Weight\nAverage,3\nTotal blindness,1")[1]) == [
        "Average",
        "Total blindness",
    ]


@cases(
    "case",
    html=('### Taint\n\n<table>\n<tr style="a"><td>1</td></tr>\n</table>', "HTML"),
    yaml=("name: Taint\nresults:\n  - type: text\n    text: Gills", "YAML"),
    toml=('[[rows]]\nname = "Gills"', "TOML"),
    bbcode=("[table]\n[tr][td]Gills[/td][/tr]\n[/table]", "BBCode"),
    other_json=(json.dumps(["Gills", "Fur"]), "neither a Foundry"),
    broken_json=('{"results": [', "broken at line 1"),
    json_under_a_title=('Taint\n{\n  "results": []\n}', "broken at line 1"),
    compendium=('{"results": []}\n{"results": []}', "several JSON documents"),
    pdf=(b"%PDF-1.7", "a PDF"),
    xls=(b"\xd0\xcf\x11\xe0", "`.xls`"),
    word=(files.zipped({"word/document.xml": ""}), "a Word document"),
    cut_short=(files.xlsx(CELLS)[:900], "damaged"),
    date=(files.xlsx([["roll", "name"], [date(2026, 1, 2), "A"], [3, "B"]]), "into a date"),
    lettered=("1. Gills\n2. Horns\n2a. Tail\n3. Fur", "“2a. Tail”"),
    zip_bomb=(files.zip_bomb(), "at most 20 MB"),
    far_cell=(files.with_sheet(lambda xml: xml.replace(b'"A2"', b'"XFD1048576"')), "500,000 cells"),
    repeats=(files.ods([["Gills"]], repeated=10**6), "500,000 cells"),
)
def test_a_refusal_names_the_true_cause(case):
    assert case[1] in refusal(case[0])


def test_a_workbook_of_ten_thousand_rows_is_read():
    rows = [["roll", "name"], *([face, f"Gift {face}"] for face in range(1, 10_001))]
    table = read_upload(ROLLED, files.xlsx(rows)).table
    assert (str(table.die), table.at(10_000).name) == ("d10000", "Gift 10000")


@pytest.mark.parametrize("written", ["12", "+12", "12.0", '"12,00"', "1.2E+01"])
def test_a_whole_number_may_be_written_as_spreadsheets_do(written):
    [imp] = read_upload(POSSESSORS, f"name,cr,hd,cha\nImp,2,{written},14").table.rows
    assert imp.cells["hd"] == "12"


def test_an_effect_may_have_its_text_beside_it():
    [row] = read_upload(ROLLED, "name,effect,effect_text\nGills,Swim,You breathe water").table.rows
    assert (row.effect, row.description) == ("Swim", "You breathe water")


def test_no_parser_is_left_for_the_first_thread_to_finish(monkeypatch):
    """A second thread would read with half the rules, and crash or lose the markup."""
    escapes = {_encode: "encode_cache", _decode: "decode_cache"}
    for module, name in escapes.items():
        monkeypatch.setattr(module, name, {})
    fresh = runpy.run_path(markdown.__file__) | runpy.run_path(pages.__file__)
    for module, name in escapes.items():
        monkeypatch.setattr(module, name, MappingProxyType(getattr(module, name)))
    monkeypatch.setattr(Ruler, "__compile__", lambda _: pytest.fail("Its rules were not listed"))
    assert fresh["plain"]("**Gills**, [fins](é), <ab:c>") == "Gills, fins, ab:c"
    assert fresh["longest_table"](["|d2|Mark|", "|-|-|", "|1|Gills|"], True)[3][:2] == [
        "1",
        "Gills",
    ]
    assert fresh["page_of"](["Roll here.", "", "- Gills", "- Fins"]).lists
