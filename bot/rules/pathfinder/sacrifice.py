"""Sacrificial magic (rules 9 to 12)."""

from typing import NamedTuple

from bot.core.errors import Refusal
from bot.core.text import numbers
from bot.rules.pathfinder import events
from bot.rules.pathfinder.corruption import Caster

VICTIM_LIMIT = 50


class Blood(NamedTuple):
    # Points added to a failed save.
    extra: int = 0
    con: bool = False
    victims: bool = False
    fatal: bool = False


def offer_blood(
    scene: Caster, cast: events.Cast, hit_points: int | None, con: int | None, victims: str | None
) -> Blood:
    """Check and pay a sacrifice, if the cast has one."""
    if not (hit_points or con or victims):
        return Blood()
    scene.world.require("sacrifice", "Sacrificial magic")
    if hit_points and con:
        raise Refusal("A sacrifice is of hit points or of Constitution, never both.")
    if not (hit_points or con):
        raise Refusal("Say what the victims pay, with `blood_hp` or `blood_con`.")
    if hit_points:
        _check_hit_points(scene, hit_points)
    if victims:
        hit_dice = numbers(victims, "victims", 1, 100, VICTIM_LIMIT)
        if sum(hit_dice) < cast.adjusted:
            raise Refusal(
                f"The victims have {sum(hit_dice)} Hit Dice, and need at least "
                f"**{cast.adjusted}**: the spell's level with its metamagic."
            )
        scene.tell(events.Sacrificed(hit_points or 0, con or 0, hit_dice))
        return Blood(victims=True)
    if con:
        return _bleed_con(scene, cast, con)
    scene.tell(events.Sacrificed(hit_points or 0, 0))
    return Blood(extra=(hit_points or 0) // 10)


def _check_hit_points(scene: Caster, hit_points: int) -> None:
    if hit_points % 10:
        raise Refusal(f"Hit points are sacrificed in tens, not {hit_points}.")
    limit, reason = 10, "a quarter of caster level, at least 10"
    if scene.world.setting("blood_limit") == "scaled":
        limit = 10 * max(1, scene.sheet.cl // 4)
        reason = f"10 × (caster level {scene.sheet.cl} ÷ 4), at least 10"
    if hit_points > limit:
        raise Refusal(f"One spell takes at most **{limit}** hit points: {reason}.")


def _bleed_con(scene: Caster, cast: events.Cast, con: int) -> Blood:
    sheet = scene.sheet
    if sheet.con is None:
        sheet.con_damage += con
        scene.tell(events.Sacrificed(0, con))
        scene.tell(events.ConUnknown(sheet.con_damage))
        return Blood(extra=con, con=True)
    current = max(0, sheet.con - sheet.con_damage)
    if con > current:
        raise Refusal(
            f"At most **{current}** Constitution can be sacrificed: "
            f"{sheet.con} less {sheet.con_damage} damage."
        )
    price = events.Sacrificed(0, con, (), current - con)
    if con == current:
        scene.confirm(cast, price, events.FatalSacrifice())
    sheet.con_damage += con
    scene.tell(price)
    return Blood(extra=con, con=True, fatal=con == current)


def heal_con(scene: Caster) -> None:
    if scene.sheet.con_damage:
        scene.sheet.con_damage -= 1
        scene.tell(events.ConHealed(scene.sheet.con_damage))
