"""Pacts and turning (rules 16 to 18)."""

import pytest

from bot.core.errors import Refusal
from bot.rules.acks import ACKS
from tests.bench import Bench


def bound(level, *, greater=True, **fields):
    b = Bench(ACKS, level=level, **fields)
    b.do("pact", kind="lesser", being="The Pale Aunt")
    if greater:
        b.do("pact", kind="greater", being="the pale aunt")
    return b


@pytest.mark.parametrize(("level", "half"), [(1, 1), (3, 1), (4, 2), (5, 2)])
def test_a_lesser_pact_turns_at_half_level_and_a_greater_at_full(level, half):
    assert bound(level, greater=False).effects() == [
        f"turns undead as a level {half} cleric",
        "Divine Power",
    ]
    assert bound(level).sheet.cleric_level == level


def test_a_greater_pact_needs_the_lesser_with_the_same_being():
    for b in (Bench(ACKS, level=1), bound(1, greater=False)):
        with pytest.raises(Refusal, match="same being"):
            b.do("pact", kind="greater", being="Another")


def test_a_pacts_being_can_be_named_late_or_never():
    b = Bench(ACKS, level=4)
    b.do("pact", kind="lesser")
    assert (b.sheet.cleric_level, b.figures()["Pact"]) == (2, "lesser, with a nameless power")
    b.do("pact", kind="greater", being="The Pale Aunt")
    assert (b.sheet.cleric_level, b.figures()["Pact"]) == (4, "greater, with The Pale Aunt")


def test_turning_needs_a_pact_or_a_cleric():
    b = bound(1)
    b.do("pact", kind="none")
    with pytest.raises(Refusal, match="needs a pact"):
        b.do("turn", kind="skeleton")
    assert "vs 7+" in b.do("turn", "6", kind="skeleton", cleric_level=2)


@pytest.mark.parametrize(
    ("level", "kind", "dice", "says"),
    [
        (1, "skeleton", "9", "vs 10+, failed"),
        (1, "skeleton", "10 3 4", "Turned: 7 HD"),
        (1, "wight", "19 1 1", "vs 19+, succeeded"),
        (1, "wraith", None, "Impossible: that takes a cleric of level 2"),
        (3, "skeleton", "3", "vs 4+, failed"),
        (4, "skeleton", "1 1", "Turned"),
        (5, "skeleton", "1 1", "Turned"),
        (6, "skeleton", "1 1", "Destroyed"),
        (6, "infernal", "18", "vs 19+"),
    ],
)
def test_the_turning_table(level, kind, dice, says):
    assert says in bound(level).do("turn", dice, kind=kind)


def test_the_chaotic_control_instead():
    assert "Controlled" in bound(6, alignment="chaotic").do("turn", "1 1", kind="skeleton")


@pytest.mark.parametrize(
    ("hd", "kind"), [(1, "Ghoul"), (5, "Spectre"), (6, "Vampire"), (7, "Vampire"), (8, "Infernal")]
)
def test_a_summoned_creature_counts_as_two_hit_dice_more(hd, kind):
    told = bound(14).do("turn", "1 1", kind="summoned", hd=hd)
    assert f"counts as {kind}" in told
    assert ("2 creatures" if hd == 1 else "1 creature") in told


def test_a_sorcerer_counts_as_four_more_and_is_only_frightened():
    told = bound(14).do("turn", kind="sorcerer", hd=1)
    assert "counts as Wraith" in told
    assert "Fear" in told


def test_a_mood_overrides_how_a_sorcerer_is_turned():
    foe = Bench(ACKS, level=2, score=10, alignment="chaotic")
    for face, kind in (("5", "Wight"), ("6", "Mummy")):
        foe.dawn(face)
        assert kind in bound(14).do("turn", others={"k": foe.sheet}, target="k")


@pytest.mark.parametrize(("score", "alignment"), [(9, "chaotic"), (10, "neutral")])
def test_only_a_corrupt_chaotic_sorcerer_can_be_turned(score, alignment):
    foe = Bench(ACKS, level=2, score=score, alignment=alignment)
    with pytest.raises(Refusal, match="10 or more"):
        bound(14).do("turn", others={"k": foe.sheet}, target="k")


@pytest.mark.parametrize("options", [{}, {"kind": "summoned"}, {"kind": "ghoul", "target": "k"}])
def test_an_unclear_foe_is_refused(options):
    with pytest.raises(Refusal, match="`kind"):
        bound(1).do("turn", **options)
