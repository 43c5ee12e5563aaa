"""Rolls, times and names as other languages and keyboards type them."""

import pytest

from bot.core.dials import Dial
from bot.core.errors import Refusal
from bot.core.formula import no_such_name, read_formula
from bot.core.spellbook.names import loose_key
from bot.core.tables.acting import read_then
from bot.core.tables.marked_dice import plain_dice, replace_marked, unrollable
from bot.core.text import fold, match, numbers, split_list, suggest
from bot.intake.dice.dialects import translate
from bot.intake.dice.reader import read_dice
from bot.intake.times import parse_dawn
from bot.rules.genesys.narrative.notation import parse_pool
from bot.rules.house.adopting import accept
from bot.rules.house.file.reader import read_file
from bot.rules.house.typed_numbers import read_inputs, read_numbers
from bot.rules.pathfinder.metamagic import parse_feats


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("3W1+4", "3d1+4"),
        ("w20", "d20"),
        ("2д6 + к6", "2d6 + d6"),
        ("K10", "d10"),
        ("4k6k3", "4d6k3"),
        ("4w6 ro1 k3", "4d6 ro1 k3"),
        ("10t10t7", "10d10t7"),
        ("(1w6+1, 1w4+2)k1", "(1d6+1, 1d4+2)k1"),
        ("6x4W6k3", "6x4d6k3"),
        ("W20+5 adv", "d20+5 adv"),
        ("Schleichen: W%", "Schleichen: d%"),
        ("1W8 Kälte + 2W6 Feuer", "1d8 Kälte + 2d6 Feuer"),
        ("5d1 ー2", "5d1 - 2"),
        ("５ｄ１ｰ１ｄ４", "5d1 - 1d4"),
        ("4d1*1,5", "4d1*1.5"),
        ("(1,5*2d6) + 1", "(1.5*2d6) + 1"),
        ("(2d6 × 0,25)", "(2d6 * 0.25)"),
        ("1d1+3攻击", "1d1+3 攻击"),
        ("2d20kh공격", "2d20kh 공격"),
        ("1d8冰+2d6火", "1d8 冰 + 2d6 火"),
        ("1d20ハンマー2", "1d20 # ハンマー2"),
        ("1d20 pets K9", "1d20 # pets K9"),
        ("(1d20*2,10)kh1", "(1d20*2, 10)kh1"),
        ("(1d6,5)", "(1d6, 5)"),
    ],
)
def test_a_roll_is_the_same_on_any_keyboard(typed, plain):
    assert translate(typed) == translate(plain)


@pytest.mark.parametrize(
    "typed",
    ["1d20 Feuer 2W6", "1d6攻击2d6", "1d20攻击+3", "1d20 攻撃 ー2", "1d20ー", "1d20攻撃ー2"],
)
def test_part_of_a_roll_is_never_taken_for_its_label(typed):
    with pytest.raises(Refusal, match="not a roll"):
        translate(typed)


def test_typed_dice_take_other_letters_and_commas():
    assert read_dice("2W20kh1 (~~4~~, 14) + 8 = 22").tokens == ("14",)
    assert read_dice("１７、４").tokens == ("17", "4")
    assert read_dice("total ー2").total() == -2
    assert read_dice("1W20").tokens == ("1w20",)
    assert parse_pool("2k1p") == parse_pool("kkp")


def test_a_formula_takes_counted_dice_and_keeps_its_names():
    assert read_formula("2W6 + 1к4 ー 2").tree == read_formula("2d6 + 1d4 - 2").tree
    assert read_formula("w6 + t1").names == {"w6", "t1"}
    assert "`1d20`" in no_such_name("w20", ["will"])
    with pytest.raises(Refusal):
        read_formula("4d6k3")


@pytest.mark.parametrize("die", ["1W6", "W6", "к6"])
def test_an_inputs_default_may_have_another_letter(die):
    file = read_file(f"name: A\ninputs: {{missed: {die}}}\ncast: [gain: missed]\n").file
    assert file.inputs["missed"].formula.tree == read_formula("1d6").tree


HOUSE = """name: Der W6
stats: {{t1: 2}}
dials:
  cost: {0}6 + t1  # W6
cast:
  - {{roll: "{0}20 + cost", as: wurf}}
  - say: Ein W20
  - if: wurf > {0}100 and not has(K9 bite)
    then:
      - gain: >
          1 +
          {0}4
"""


@pytest.mark.parametrize("letter", "WwTkкдＷ")
def test_a_files_die_needs_no_count_unless_the_file_has_that_name(letter):
    accepted = accept(HOUSE.format(letter), ())
    assert accepted.text == HOUSE.format("d")
    assert f"“{fold(letter)}20”, so I took it for `d20`" in " ".join(accepted.notes)


def test_a_lone_die_is_refused_where_no_die_may_stand():
    with pytest.raises(Refusal, match="dice"):
        accept("name: A\nstart: W6\ncast: [gain: 1]\n", ())


def test_stats_and_inputs_are_read_from_any_keyboard():
    assert read_inputs("missed W6", ["missed"]) == read_inputs("missed d6", ["missed"])
    assert read_inputs("t1 2k6", ["t1"]) == read_inputs("t1 2d6", ["t1"])
    assert read_numbers("volonte ー2", ["volonté", "force"], "stat", "stats") == {"volonté": -2}


@pytest.mark.parametrize("typed", ["8h", "8 H", "08h00", "8 Uhr", "8.00 Uhr", "8時", "8点", "8 ч"])
def test_an_hour_needs_no_minutes(typed):
    assert parse_dawn(typed) == "08:00"


@pytest.mark.parametrize(
    "typed", ["20h30", "20 h 30", "20u30", "20:30h", "２０時３０分", "8:30 pm"]
)
def test_minutes_follow_any_word_for_the_hour(typed):
    assert parse_dawn(typed) == "20:30"


@pytest.mark.parametrize("typed", ["24h", "h", "8h5", "8h60", "20min"])
def test_what_is_no_time_of_day_is_refused(typed):
    with pytest.raises(Refusal, match="not a time"):
        parse_dawn(typed)


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("Eloise", "Éloïse"),
        ("ilkay", "İlkay"),
        ("ISIK", "Işık"),
        ("Łukasz", "Lukasz"),
        ("soren", "Søren"),
        ("Федор", "Фёдор"),
        ("ΕΛΕΝΗ", "Ελένη"),
    ],
)
def test_a_name_is_found_without_its_accents_as_a_spell_is(typed, name):
    assert match(typed, ["Bruno", name], "character") == name
    assert match(typed[:3], ["Bruno", name], "character") == name
    assert suggest(typed[:3], ["Bruno", name]) == [name]
    assert loose_key(typed) == loose_key(name)


def test_names_that_differ_only_by_an_accent_are_each_reached():
    names = ["Renée", "Renee", "Rénee"]
    assert [match(name.upper(), names, "character") for name in names] == names
    assert [suggest(name, names)[0] for name in names] == names
    with pytest.raises(Refusal, match="Type its accents too"):
        match("renee", ["Renée", "Rénee"], "character")


def test_stored_keys_keep_their_accents():
    assert (fold("Éloïse"), fold("İlkay")) == ("éloïse", "i\u0307lkay")


def test_a_mark_that_makes_another_letter_is_no_accent():
    with pytest.raises(Refusal, match="no character"):
        match("カイ", ["ガイ"], "character")


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("4к6к3", "4d6k3"),
        ("2к6 к урону", "2d6 # к урону"),
        ("2к6 х 2", "2d6 x 2"),
        ("3х1к20", "3x1d20"),
        ("３ｘ１Ｗ２０", "3x1d20"),
        ("٢d٦+٣", "2d6+3"),
        ("2d6*1٫5", "2d6*1.5"),
        ("1d100≦50", "1d100<=50"),
        ("1d6✕2 ➕ 1", "1d6*2 + 1"),
        ("攻击：1d20+5", "1d20+5 攻击"),
        ("1d20＃攻撃+2", "1d20 # 攻撃+2"),
        ("1d20+5、攻撃。", "1d20+5 攻撃"),
    ],
)
def test_every_scripts_digits_and_signs_are_read_in_a_roll(typed, plain):
    assert translate(typed) == translate(plain)


@pytest.mark.parametrize(
    "typed", ["1d20 Сила+2", "1d20 und W6", "1d20 и к6", "2d6·2", "1d20一2", "2d6*1。5", "1d6²"]
)
def test_no_scripts_arithmetic_is_passed_over(typed):
    with pytest.raises(Refusal, match="not a roll"):
        translate(typed)


@pytest.mark.parametrize("comma", "、，；،､")
def test_any_comma_parts_a_list(comma):
    assert split_list(f"Mira{comma}Bran") == ["Mira", "Bran"]
    assert numbers(f"2{comma}1", "slots", 0, 9, 9) == (2, 1)
    assert read_dice(f"١٤{comma}3").tokens == ("14", "3")
    assert read_then(f"phobias{comma}again") == ("phobias", "again")
    assert parse_feats(f"quicken{comma}ー1") == parse_feats("quicken, -1")
    assert read_numbers(f"a ٣{comma}b 2", "ab", "stat", "stats") == {"a": 3, "b": 2}


@pytest.mark.parametrize(
    ("typed", "plain"),
    [("(level)W6", "(level)d6"), ("max（١、level）≧3", "max(1, level) >= 3")],
)
def test_a_formula_takes_every_scripts_signs(typed, plain):
    assert read_formula(typed).tree == read_formula(plain).tree


def test_a_name_keeps_its_own_scripts_digits():
    assert read_formula("قوة٢ + ٢").names == {"قوة٢"}


def test_a_dial_takes_a_die_with_no_count_unless_that_is_a_name():
    dial = Dial(name="points", summary="", values=("1",), names=("t1",), dice=True)
    assert dial.parse("W6 + t1") == "d6 + t1"


@pytest.mark.parametrize("dice", ["1W4", "W4", "1к4", "１ｄ４"])
def test_marked_dice_are_rolled_in_any_letter_and_shown_as_written(dice):
    found = replace_marked(f"[[{dice}]]", lambda one: f"{one.text} {one.tree}")
    assert found == f"{dice} {read_formula('1d4').tree}"
    assert unrollable(f"[[{dice} + @level]] [[K9]] [[T1]]") == [f"[[{dice} + @level]]"]


@pytest.mark.parametrize(
    "text", ["2W6+1 Schaden", "урон 2к6+1.", "造成2d6+1点伤害", "２Ｄ６＋１のダメージ"]
)
def test_plain_dice_are_offered_in_any_language(text):
    assert plain_dice(text, "K9, T1, Bow6") == ["2d6+1"]


@pytest.mark.parametrize(
    "typed",
    ["午後8時半", "下午8点30分", "오후 8시 반", "8:30 вечера", "kl. 20,30", "٢٠:٣٠", "20h30m"],
)
def test_a_time_may_be_told_in_other_languages(typed):
    assert parse_dawn(typed) == "20:30"


@pytest.mark.parametrize(
    ("typed", "name"),
    [("Иван", "Ива́н"), ("محمد", "مُحَمَّد"), ("שרה", "שָׂרָה"), ("みら", "ミラ"), ("Ka'a", "Kaʻa")],
)
def test_other_scripts_have_marks_that_nobody_types(typed, name):
    assert match(typed, ["Bruno", name], "character") == name
