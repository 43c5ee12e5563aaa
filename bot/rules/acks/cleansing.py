"""Renouncing Chaos, and going back to it (rules 11 and 12)."""

from bot.core.errors import Refusal
from bot.core.options import Options, option
from bot.core.system import Action
from bot.rules.acks import events
from bot.rules.acks.corruption import lose
from bot.rules.acks.sheet import AcksSheet, Sorcerer
from bot.rules.acks.stages import require_points, uses_points

WEEK = 7
REPERTOIRE_LIMIT = 200


class CleanseOptions(Options):
    spells: int | None = option(
        "Black spells to give up, if not those used here", None, low=0, high=REPERTOIRE_LIMIT
    )


def dawns_to_save(sheet: AcksSheet, today: int) -> int | None:
    """How many dawns until the next weekly save, the coming one being 1. None if not cleansing."""
    if sheet.divested_on is None or not sheet.has("cleansing"):
        return None
    days = today - sheet.divested_on
    return WEEK - (days % WEEK if days >= 0 else days)


def cleanse(scene: Sorcerer, options: CleanseOptions) -> None:
    require_points(scene.world, "to cleanse")
    sheet = scene.sheet
    spells = len(sheet.repertoire) if options.spells is None else options.spells
    if dawns_to_save(sheet, scene.today):
        raise Refusal("That character is already cleansing. `/sheet` shows what comes next.")
    if sheet.score <= 1 and not spells:
        raise Refusal(
            f"Cleansing never takes Corruption below 1. It is {sheet.score}, "
            "and there is no black spell to give up."
        )
    scene.tell(events.Renounced(spells, WEEK * (spells + 1)))
    scene.afflict("cleansing", "until the next black spell")
    sheet.divested_on = scene.today + WEEK * spells
    if not spells:
        sheet.repertoire = ()


def end_cleansing_day(scene: Sorcerer) -> None:
    sheet, dawns = scene.sheet, dawns_to_save(scene.sheet, scene.today)
    if dawns == WEEK + 1:
        sheet.repertoire = ()
        scene.tell(events.Divested())
    saves = dawns == 1 and sheet.score > 1 and uses_points(scene.world)
    if saves and scene.save(sheet.save("Death", "Cleansing")):
        lose(scene, 1)


def stop_cleansing(scene: Sorcerer) -> None:
    scene.relieve("cleansing")
    scene.sheet.divested_on = None


def relapse(scene: Sorcerer) -> None:
    sheet = scene.sheet
    if sheet.has("cleansing"):
        stop_cleansing(scene)
        if sheet.score < sheet.peak:
            scene.afflict("relapsed", "until back at the highest score: each failed check adds 2")


CLEANSE = Action(
    "cleanse",
    "Give up black magic, then save each week to lose a point",
    CleanseOptions,
    cleanse,
    rolls=False,
)
