"""Gaining and losing Corruption Ranks (rule 5)."""

from typing import NamedTuple

from bot.core.errors import Refusal
from bot.rules.genesys import events
from bot.rules.genesys.afflictions import draw_affliction, shed_afflictions
from bot.rules.genesys.dice import Net, Pool
from bot.rules.genesys.rolling import DESPAIR, SUCCEEDS, THREE_THREAT, Circumstances, make_check
from bot.rules.genesys.sheet import TOP_RANK, GenesysSheet, Sorcerer


class Risked(NamedTuple):
    """The reading of a check that can corrupt."""

    succeeds: bool
    three_threat: bool
    despair: bool

    @classmethod
    def of(cls, net: Net) -> "Risked":
        return cls(net.succeeds, net.threat >= 3, net.despair)

    def steps(self) -> dict[str, bool]:
        return dict(zip((SUCCEEDS, THREE_THREAT, DESPAIR), self, strict=True))


def use_magic(scene: Sorcerer) -> None:
    """Today is not a day without magic, so the wait for recovery starts again tomorrow."""
    scene.sheet.clean_since = scene.today + 1


def sorcery_check(scene: Sorcerer, difficulty: int, added: Circumstances) -> bool:
    """Roll Intellect and Sorcery, at the risk of a Rank. Returns whether it succeeded."""
    sheet = scene.sheet
    use_magic(scene)
    pool = Pool.skilled(sheet.intellect, sheet.sorcery, difficulty)
    result = make_check(scene, "Sorcery", pool, added, Risked.of)
    if result.three_threat or result.despair:
        scene.tell(events.Backlash(result.three_threat, result.despair, sheet.score < TOP_RANK))
        gain(scene, 1)
    return result.succeeds


def gain(scene: Sorcerer, ranks: int) -> None:
    before = scene.sheet.score
    after = min(TOP_RANK, before + ranks)
    scene.set_score(after, lost_to_cap=before + ranks - after)
    for rank in range(before + 1, after + 1):
        draw_affliction(scene, rank)
    if after == TOP_RANK:
        scene.tell(events.LastRank(already=before == TOP_RANK))
    _follow_rank(scene, before)


def lose(scene: Sorcerer, ranks: int) -> None:
    before = scene.sheet.score
    scene.set_score(max(0, before - ranks))
    _follow_rank(scene, before)


def adjust(scene: Sorcerer, ranks: int) -> None:
    if ranks > 0:
        gain(scene, ranks)
    else:
        lose(scene, -ranks)


def settle(scene: Sorcerer, before: GenesysSheet | None) -> None:
    sheet = scene.sheet
    if sheet.score > TOP_RANK:
        raise Refusal(f"Corruption Ranks run from 0 to {TOP_RANK}, not {sheet.score:,}.")
    if sheet.pool > sheet.pool_cap:
        if before is None or before.pool != sheet.pool:
            raise Refusal(
                f"The pool holds at most {sheet.pool_cap} invested strain (5 × Willpower), "
                f"not {sheet.pool:,}."
            )
        scene.set_pool(sheet.pool_cap)
    _follow_rank(scene, before.score if before else 0)


def _follow_rank(scene: Sorcerer, before: int) -> None:
    """What follows from the Rank without a roll."""
    sheet = scene.sheet
    shed_afflictions(scene)
    if sheet.score and not before:
        # Days before there was anything to recover from do not count.
        sheet.clean_since = max(sheet.clean_since, scene.today)
