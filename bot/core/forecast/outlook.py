"""A rule in two figures: the chance that a cast corrupts, and the casts to the end."""

import time
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from bot.core.errors import Refusal
from bot.core.events import MarkGained
from bot.core.forecast import Wait, casts_to_end
from bot.core.options import checked
from bot.core.paths import endings
from bot.core.rolls.dice import Dice, LiveDice
from bot.core.scene import Question, Scene
from bot.core.sheet import Sheet
from bot.core.system import System
from bot.core.world import World


@dataclass(frozen=True)
class Outlook:
    # That the score rises or a mark is gained, and the mean change in the score.
    corrupts: Fraction
    gain: Fraction
    # None if the rules have no point of no return.
    wait: Wait | None


def outlook(system: System[Any], sheet: Sheet, world: World, *, level: int, casts: int) -> Outlook:
    """For the cast that a forecast plays. Raises its refusal."""
    corrupts, gain = one_cast(system, sheet, world, level)
    wait = casts_to_end(system, sheet, world, casts=casts, spell=None, level=level)
    return Outlook(corrupts, gain, wait)


def one_cast(
    system: System[Any], sheet: Sheet, world: World, level: int, until: float | None = None
) -> tuple[Fraction, Fraction]:
    """An outlook's `corrupts` and `gain`. Raises a refusal, or TimeoutError after `until`."""

    def stage(dice: Dice) -> Scene[Any]:
        if until and time.time() > until:
            raise TimeoutError
        return Scene(system, sheet.model_copy(), world.copy(), dice)

    ends = endings(
        stage,
        lambda scene: system.descent.cast(scene, None, level),
        lambda dice, scene: (MarkGained for e, _ in scene.told if isinstance(e, MarkGained)),
    )
    corrupts = gain = Fraction()
    try:
        for scene, chance, seen in ends:
            corrupts += chance if scene.sheet.score > sheet.score else seen.get(MarkGained, 0)
            gain += chance * (scene.sheet.score - sheet.score)
    except Question:
        raise Refusal("That cast needs an answer first.") from None
    return corrupts, gain


def new_sheet(system: System[Any], world: World, given: dict[str, Any]) -> Sheet:
    """A character as `create` would make them."""
    scene = Scene(system, checked(system.sheet, given), world.copy(), LiveDice())
    system.settle(scene, None)
    sheet: Sheet = scene.sheet
    return sheet
