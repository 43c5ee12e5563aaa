"""Tables as other keyboards and pages of prose write them, and layouts that leave doubt."""

import pytest

from bot.core.text.keyboards import with_d
from bot.intake.tables.reader import read_upload
from bot.rules.shared.spell_list import SPELLS
from tests.intake import table_files as files
from tests.intake.test_table_formats import odds, told
from tests.intake.test_table_reader import ROLLED, cases, names, refusal, rows

SIGNS = ["Moss Beard", "Glass Nails", "Owl Neck"]
PAGE = "# Bog\n\nIt gets in.\n\nGain one:\n\n{}\n\nIt fades.\n\n## Cures\n\nSalt, mostly."


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("3W20 + 2д6 - к6 + k10 + 2T6 + W%", "3d20 + 2d6 - d6 + d10 + 2d6 + d%"),
        ("4k6k3", "4d6k3"),
        ("4d6k3 + 4d6 k3 + 4d6!k3 + 4d6r1k3 + 8d10 t7 + (1d6,1d8)k1", None),
        ("3x2W6", "3x2d6"),
        ("1d20 attack2 Bow1 блок3", None),
    ],
)
def test_other_letters_are_dice_except_after_dice(typed, meant):
    assert with_d(typed) == (meant or typed)


@pytest.mark.parametrize("letter", "WwTkKдк")
@cases(
    "form",
    markdown="| {} | Wirkung |\n|-|-|\n| {} | A |\n| {} | B |",
    csv="{};Wirkung\n{};A\n{};B",
    in_brackets="Wurf ({}),Name\n{},A\n{},B",
    title="Makel, {}\n{} A\n{} B",
)
def test_a_heading_may_name_its_dice_with_any_letter(form, letter):
    assert odds(form.format(f"2{letter}6", "≤4", "5+").replace("≤4 ", "2-4 "))[0] == "2d6"
    assert odds(form.format(f"2{letter}10", "2-8", "9-20"))[0] == "2d10"
    assert "gap at 19–20" in refusal(form.format(f"{letter}20", "1-10", "11-18"))


@cases(
    "text",
    wave_dash=files.markdown([["1D6", "効果"], ["1〜3", "苔"], ["4～5", "爪"], ["6", "息"]]),
    long_vowel="1ー3,苔\n4ー5,爪\n6,息",
    listed="d6,name\n1、2、3,苔\n4、5,爪\n6、,息",
    lines="1〜3 苔\n4〜5　爪\n6 息",
    commas="1至3、苔\n4至5、爪\n6、息",
    full_width="１－３：苔\n４－５：爪\n６：息",
    brackets="（1～3）苔\n（4～5）爪\n（6）息",
    open_ended="突变表d6\n3以下 苔\n4~5 爪\n6以上 息",
)
def test_ranges_are_read_as_japanese_and_chinese_keyboards_write_them(text):
    assert rows(text) == [(1, 3, "苔"), (4, 5, "爪"), (6, 6, "息")]


def test_sentences_with_no_spaces_are_a_rows_text_and_a_gms_notes_are_not():
    cells = [
        ["d2", "名称", "备注", "描述", "效果"],
        ["1-2", "苔须", "这是一个谎言。", "下巴长出潮湿的绿色苔藓。", "潜行检定获得优势"],
    ]
    [row] = read_upload(ROLLED, files.markdown(cells)).table.rows
    assert [row.name, row.description, row.effect] == [cells[1][1], *cells[1][3:]]


def test_a_long_result_with_no_spaces_is_named_by_its_first_sentence():
    assert names("1、苔の髭。" + "顎に苔が生える。" * 30) == ["苔の髭"]


@pytest.mark.parametrize("marker", ["- ", "* ", "• ", "・", "{}. ", "{}) ", "{}、"])
@pytest.mark.parametrize("front", ["", "---\ntags:\n- bog\n- fen\n---\n"])
def test_a_page_of_prose_with_one_list_is_that_list(marker, front):
    items = "\n".join(marker.format(n) + sign for n, sign in enumerate(SIGNS, 1))
    reading = read_upload(ROLLED, front + PAGE.format(items))
    assert ([row.name for row in reading.table.rows], reading.choices) == (SIGNS, {})
    assert "“It fades.”" in told(front + PAGE.format(items))


def choices(text):
    found = read_upload(ROLLED, text).choices
    return {label: [row.name for row in read.table.rows] for label, read in found.items()}


def test_a_page_with_two_lists_may_be_either_or_both():
    assert choices(PAGE.format("- A\n- B\n- C") + "\n\n- Salt\n- Fire") == {
        "All 2 lists": ["A", "B", "C", "Salt", "Fire"],
        "The list at line 7": ["A", "B", "C"],
        "The list at line 17": ["Salt", "Fire"],
    }


def test_a_bare_line_beside_a_list_is_not_dropped_unasked():
    assert list(choices("- Gills\n- Fur\n\nTail").values()) == [
        ["Gills", "Fur", "Tail"],
        ["Gills", "Fur"],
    ]
    assert not choices("Strange gifts\n- Gills\n- Fur")


def test_lines_around_a_list_may_be_rows_too():
    assert choices("Gills\nFur\nTail\nHorns, either\n- curled\n- straight\n\nHooves") == {
        "Every line": ["Gills", "Fur", "Tail", "Horns, either", "- curled", "- straight", "Hooves"],
        "Only the list": ["curled", "straight"],
    }


@cases(
    "form",
    letters="{tag},{name}",
    and_numbers="{tag},{some},{name}",
    numbered="{n},{tag},{name}",
    tabs="{tag}\t{name}",
)
def test_repeated_letters_are_not_the_names(form):
    lines = [
        form.format(n=n, tag=tag, some=n % 2 + 1, name=f"Sign of {n}")
        for n, tag in enumerate("VHBV", 1)
    ]
    reading = read_upload(ROLLED, "\n".join(lines))
    assert [(r.name, r.description) for r in reading.table.rows[:1]] == [("Sign of 1", "")]
    assert (reading.choices, "“V”" in " ".join(reading.notes)) == ({}, True)


def test_a_total_under_repeated_letters_does_not_make_them_names():
    assert names("G,1,Fur\nB,2,Tail\nG,1,Horns\nB,1,Gills\nTotal,5,")[:2] == ["Fur", "Tail"]


def test_repeated_words_may_be_tags_or_names():
    assert choices("Mild,Gills\nMild,Fur\nDire,Tail") == {
        "Names are in column 1": ["Mild", "Mild", "Dire"],
        "Names are in column 2": ["Gills", "Fur", "Tail"],
    }
    assert not choices("Fur,Grey\nFur,Red\nTail,Long\nEye,Third")


@cases(
    "header",
    german="Wurf;Mutation;Notizen;Wirkung;Beschreibung",
    french="Dé;Nom;Remarques MJ;Effet;Description",
    russian="к6;Название;Заметки мастера;Эффект;Описание",
    japanese="出目;名前;メモ;効果;説明",
    korean="주사위;이름;비고;효과;설명",
)
def test_headings_are_known_in_other_languages_and_so_are_a_gms_notes(header):
    reading = read_upload(
        ROLLED, f"{header}\n1-3;Moos;It was the Baron.;+2;Grün\n4-6;Glas;;-1;Klar"
    )
    row = reading.table.rows[0]
    assert (row.high, row.name, row.description, row.effect) == (3, "Moos", "Grün", "+2")
    assert [note[:17] for note in reading.notes] == ["Left out column 3"]


@cases(
    "text",
    weights="名称,权重\n苔,3\n爪,1",
    chances="Ergebnis;Wahrscheinlichkeit\n苔;0,75\n爪;0,25",
    from_and_to="von;bis;Name\n1;3;苔\n4;4;爪",
    words="W4;Name\n1 bis 3;苔\n4;爪",
    lines="1 à 3 : 苔\n4 : 爪",
    kana="1から3 苔\n4 爪",
    open_ended="d4,name\n〜3,苔\n4〜,爪",
    titled="W4 Mutationen\n1-3 苔\n4 爪",
)
def test_odds_are_read_in_other_languages(text):
    assert rows(text) == [(1, 3, "苔"), (4, 4, "爪")]


def test_brief_text_under_an_unlisted_heading_of_another_language_is_kept():
    assert (
        read_upload(ROLLED, "名称,影响\n苔须,潜行+2\n玻璃,力量-1").table.rows[0].description
        == "潜行+2"
    )


@pytest.mark.parametrize("die", ["W 20", "d 20", "Ｗ２０"])
def test_a_headings_die_may_be_spaced_or_full_width(die):
    assert "gap at 19–20" in refusal(f"{die};Name\n1-10;Moos\n11-18;Glas")


def test_dice_that_begin_each_result_do_not_number_them():
    assert names("1W4 Augen\n2W6 Finger") == ["1W4 Augen", "2W6 Finger"]


def test_tags_under_an_unknown_heading_are_not_the_names():
    table = "d3,Type,Description\n1,{},Moss Beard\n2,{},Glass Nails\n3,{},Owl Neck"
    assert names(table.format(*"VVH")) == SIGNS
    assert len(read_upload(ROLLED, table.format("Body", "Body", "Mind")).choices) == 2


@pytest.mark.parametrize("mark", "，；、､｜")
def test_a_header_makes_another_keyboards_mark_the_delimiter(mark):
    text = "d6，名称，描述\n1-4，苔须，又绿，又湿\n5-6，鳃，能在水下呼吸".replace("，", mark)
    read = read_upload(ROLLED, text).table.rows
    assert [(row.high, row.name, row.description) for row in read] == [
        (4, "苔须", f"又绿{mark}又湿"),
        (6, "鳃", "能在水下呼吸"),
    ]


def test_with_no_header_a_full_width_comma_is_prose():
    assert names("皮肤变绿，并且发光\n长出鳃，声音嘶哑") == [
        "皮肤变绿，并且发光",
        "长出鳃，声音嘶哑",
    ]


@pytest.mark.parametrize(
    "text", ["火球，3\n闪电，4", "火球,3,大，热，快，亮\n闪电,4,长，白，快，响"]
)
def test_a_list_that_needs_a_column_takes_a_full_width_comma_if_it_has_no_other(text):
    read = read_upload(SPELLS, text).table.rows
    plain = read_upload(SPELLS, "火球,3\n闪电,4").table.rows
    assert [(row.name, row.cells) for row in read] == [(row.name, row.cells) for row in plain]
