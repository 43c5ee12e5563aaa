"""The five stages of Corruption, each valued at the score where it starts."""

from enum import IntEnum

from bot.core.errors import Refusal
from bot.core.world import World
from bot.rules.acks.sheet import AcksSheet


class Stage(IntEnum):
    UNTOUCHED = 0
    TROUBLED = 1
    DISTURBED = 4
    DETACHED = 7
    CORRUPT = 10
    LOST = 14

    @property
    def label(self) -> str:
        return self.name.capitalize()


_FALLING = sorted(Stage, reverse=True)


def uses_points(world: World) -> bool:
    return world.setting("method") == "points"


def require_points(world: World, what: str) -> None:
    if not uses_points(world):
        raise Refusal(
            f"This campaign corrupts the DCC way, so there are no points {what}. "
            "A GM can change that with `/campaign set setting:method value:points`."
        )


def stage_of(sheet: AcksSheet, world: World) -> Stage:
    """Points left from before a change to the DCC way have no effect."""
    score = sheet.score if uses_points(world) else 0
    return next(stage for stage in _FALLING if score >= stage)


def beyond_doubt(sheet: AcksSheet) -> bool:
    """Whether the sorcerer has ever been Lost."""
    return max(sheet.peak, sheet.score) >= Stage.LOST
