"""A slipped indent or a missing dash: each cure that is offered works, and one of them is right."""

import os
import random
import re
from functools import cache

import pytest

from bot.rules.house import adopting
from bot.rules.house.adopting import accept
from bot.rules.house.file import mending
from bot.rules.house.file.faults import LINE_LIMIT, SIZE_LIMIT, Fault
from bot.rules.house.file.reader import read_file
from bot.rules.house.file.rewriting import without_tables
from bot.rules.house.library import PRESETS, preset
from tests.rules.house.files import THIN_ICE, named


def slips_of(line):
    """The line as a thumb might leave it."""
    words = line.lstrip()
    spaces = len(line) - len(words)
    slipped = [" " * (spaces + by) + words for by in (-2, -1, 1, 2) if spaces + by >= 0]
    if words.startswith("- "):
        slipped += [line.replace("- ", left, 1) for left in ("", " ", "  ")]
    return slipped


def with_line(text, number, line):
    lines = text.split("\n")
    return "\n".join([*lines[: number - 1], line, *lines[number:]])


def followed(text, refusal):
    """The file after each cure, going only by the words of the refusal."""
    cures = re.findall(r"(?:put line (\d+)[^\n]*|Write:)\n```\n(.*?)\n```", refusal, re.DOTALL)
    at_fault = re.match(r"There is a fault on line (\d+)", refusal)[1]
    return [with_line(text, int(n or at_fault), line.replace("\u200b", "")) for n, line in cures]


def refusal_of(text, tables_of=""):
    with pytest.raises(Fault) as fault:
        accept(text, (), tables_of)
    return str(fault.value)


def meaning(accepted):
    return re.sub(r"line=\d+", "", repr(read_file(accepted.text).file))


@cache
def as_written(text):
    return meaning(accept(text, ()))


def mends(text, number, slip):
    """Whether the GM gets their file back, or is told of the line, or never lost it."""
    right, slipped = as_written(text), with_line(text, number, slip)
    try:
        accepted = accept(slipped, ())
    except Fault as fault:
        cured = [accept(one, ()) for one in followed(slipped, str(fault))]
        return right in map(meaning, cured) and not any(one.notes for one in cured)
    return meaning(accepted) == right or f"On line {number}," in "".join(accepted.notes)


@pytest.mark.parametrize("key", [*PRESETS, THIN_ICE], ids=[*PRESETS, "thin-ice"])
def test_each_line_of_a_preset_is_slipped_and_cured(key):
    text, chance = named(key), random.Random(f"{os.environ.get('TEST_SEED')} {key}")
    lines = [(n, line) for n, line in enumerate(text.split("\n"), 1) if line.strip()]
    slips = [(number, chance.choice(slips_of(line))) for number, line in lines]
    assert [slip for slip in slips if not mends(text, *slip)] == []


def test_a_row_that_is_one_space_too_deep_is_sent_back_and_not_deeper():
    slipped = THIN_ICE.replace("    - Creaking", "     - Creaking")
    assert refusal_of(slipped) == (
        "There is a fault on line 34. It does not line up with its neighbours. "
        "It needs 4 spaces in front. Write:\n```\n    - Creaking Step\n```"
    )


def test_the_line_that_slipped_is_named_and_not_the_one_where_it_shows():
    slipped = THIN_ICE.replace("  - at: 6", "    at: 6")
    refusal = refusal_of(slipped)
    assert "line 26. Its dash is missing." in refusal
    assert followed(slipped, refusal) == [THIN_ICE]


def test_two_cures_that_both_work_are_both_shown():
    head = "name: A\ncast:\n  - if: level\n    then:\n      - gain: 1\n"
    refusal = refusal_of(f"{head}    - lose: 1\n")
    assert "line 6 inside “then” (line 4), write it with 6 spaces" in refusal
    assert "line 6 inside “cast” (line 2), write it with 2 spaces" in refusal
    assert len(followed(f"{head}    - lose: 1\n", refusal)) == 2


def test_with_no_cure_the_lines_are_shown_with_what_was_expected():
    slipped = THIN_ICE.replace("    as:", "   as:").replace("    - Creak", "     - Creak")
    refusal = refusal_of(slipped)
    assert "It has 3 spaces in front, where I expected 0, 2 (with a dash) or 4." in refusal
    assert "  12 |   - roll: d20 + will + wards\n  13 |    as: save\n" in refusal
    assert followed(slipped, refusal) == []


def test_a_missing_then_is_put_above_the_whole_branch():
    slipped = "name: A\ncast:\n  - if: level\n    - gain: 1\n    - lose: 1\n"
    cured = [read_file(one).file.cast for one in followed(slipped, refusal_of(slipped))]
    assert [len(step.then) for (step,) in cured] == [2]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("actions:\n  rest:\n  - lose: 1\ndawm:\n  - lose: 1", "dawn"),
        ("dials:\n  a: 1\ncapp: a", "cap"),
    ],
)
def test_a_misspelt_key_is_named_though_an_indent_would_hide_it(typed, meant):
    refusal = refusal_of(f"name: A\ncast: [gain: 1]\n{typed}")
    assert f"Did you mean **{meant}**" in refusal


def test_a_slip_in_the_form_is_cured_with_the_tables_that_it_left_out():
    shown = without_tables(THIN_ICE) + "\n"
    slipped = shown.replace("      - mark", "   - mark")
    assert followed(slipped, refusal_of(slipped, THIN_ICE)) == [shown]


@pytest.mark.parametrize(
    ("slipped", "note"),
    [
        ("actions:\n  rest:\n    - lose: 1\n  dawn:\n    - lose: 1", "line 6, `dawn` is indented"),
        (
            "dials:\n  end: score >= 5",
            "line 4, `end` is indented, so it is only one of the `dials`",
        ),
        ("tables:\n  counters: [casts]", "line 4, `counters` is indented"),
        ("about: |\n  Dark.\n  pool: Shadow", "line 5, `pool` is indented, so it is only part of"),
        ("dawn: [mark: t]\ntables:\n t:\n - Gills\n  - Tail", "line 7, “\\- Tail” has merged"),
        ("dawn: [mark: t]\ntables:\n t:\n - A: Wet.\n     - B", "line 7, “\\- B” has merged"),
        ("dawn: [mark: t]\ntables:\n t:\n - Gills\n   Tail", "line 7, “Tail” has merged"),
        ("dawn: [mark: t]\ntables:\n t:\n - Gills\n - bonus: 1", "line 7, `bonus` is the name"),
    ],
)
def test_a_likely_slip_that_can_be_read_is_named_once(slipped, note):
    (only,) = accept(f"name: A\ncast: [gain: 1]\n{slipped}", ()).notes
    assert note in only


@pytest.mark.parametrize(
    "meant",
    [
        "dials: {cap: 5}\nend: score >= cap",
        "actions: {end: [lose: 1]}\nfigures: {Cap: 5}",
        "dawn: [mark: t]\ntables:\n t:\n - Gills: They gape.\n     Keep them wet.",
    ],
)
def test_what_is_meant_has_no_note(meant):
    assert accept(f"name: A\ncast: [gain: 1]\n{meant}", ()).notes == []


def test_only_a_table_that_the_gm_wrote_is_called_unused():
    typed = "name: Mine\ncast: [gain: 1]\n"
    assert accept(typed, (), preset("save")).notes == []
    notes = accept(typed + "tables: {omens: [Owl]}", (), preset("save")).notes
    assert notes == ["No step uses the table “omens”."]


def largest():
    rows = "".join(f"    - Omen of the number {n:04} ok\n" for n in range(LINE_LIMIT - 40))
    text = THIN_ICE + "  omens:\n" + rows
    assert 0.95 * SIZE_LIMIT < len(text) < SIZE_LIMIT
    return text


def test_the_largest_file_is_cured_too():
    slipped = largest().replace("    - Omen of the number 2000", "   - Omen of the number 2000")
    assert followed(slipped, refusal_of(slipped)) == [largest()]


def test_the_search_for_a_cure_is_bounded(monkeypatch):
    read, whole = [], adopting._accept
    monkeypatch.setattr(adopting, "_accept", lambda text, *a: read.append(text) or whole(text, *a))
    assert "Did you mean" in refusal_of(largest().replace("- gain: 2 if", "- gian: 2 if"))
    assert 1 < len(read) <= 1 + mending.WORK_LIMIT // (2 * SIZE_LIMIT)


def test_two_cures_that_mean_the_same_are_offered_as_one():
    text = named(
        "cast:\n  - ask: Well?\n    choices:\n      Stay:\n      Go:\n"
        "        if: score > 0\n          do:\n          - lose: 1\n"
    )
    with pytest.raises(Fault) as refused:
        accept(text, ())
    assert len(followed(text, str(refused.value))) == 1
