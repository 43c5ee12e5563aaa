"""Shedding Corruption into insanity, and living with it afterwards (rule 10)."""

from typing import Literal, NamedTuple

from bot.core.errors import Refusal, Unclear
from bot.core.options import Options, option
from bot.core.rolls import Sum
from bot.core.sheet import Mark
from bot.core.system import Action
from bot.core.text import count
from bot.rules.acks import events
from bot.rules.acks.corruption import lose
from bot.rules.acks.sheet import AcksSheet, Sorcerer
from bot.rules.acks.stages import require_points


class Insanity(NamedTuple):
    major: bool
    description: str
    effect: str = ""


INSANITIES = {
    "delusion": Insanity(False, "One small, wrong belief that no evidence can shift."),
    "phobia": Insanity(
        False, "A dread of one common kind of creature.", "In its presence, save vs Death or panic."
    ),
    "insomnia": Insanity(
        False,
        "Sleep comes late, or not at all.",
        "Save vs Death at each dawn or be fatigued: −1 to all rolls that day.",
    ),
    "paranoia": Insanity(True, "Everyone is part of the plot, and friends most of all."),
    "voices": Insanity(
        True,
        "They used to suggest. Now they insist.",
        "Under stress, save vs Paralysis or the GM has control for 1d6 turns.",
    ),
    "hallucination": Insanity(
        True,
        "Things that are not there crowd out the things that are.",
        "−1 to surprise rolls and attack throws.",
    ),
}
_SOURCE = "insanity: "


class ShedOptions(Options):
    insanity: Literal["delusion", "phobia", "insomnia", "paranoia", "voices", "hallucination"] = (
        option("The first three are minor (−1d4), the rest major (−2d4)")
    )
    detail: str | None = option("What you fear, believe, hear or see", None, length=200)


class TriggerOptions(Options):
    insanity: Literal["phobia", "voices"] | None = option("Which, if you have both", None)


def is_insanity(mark: Mark) -> bool:
    return mark.source.startswith(_SOURCE)


def suffers(sheet: AcksSheet, insanity: str) -> bool:
    return any(mark.source == _SOURCE + insanity for mark in sheet.marks)


def sleeplessness(sheet: AcksSheet) -> tuple[Mark, ...]:
    """Insomnia, if the sorcerer has it, as a mark with no text.

    A forecast keeps only this mark, because no other can change a save.
    """
    return (Mark("", source=_SOURCE + "insomnia"),) if suffers(sheet, "insomnia") else ()


def shed(scene: Sorcerer, options: ShedOptions) -> None:
    require_points(scene.world, "to shed")
    sheet, insanity = scene.sheet, INSANITIES[options.insanity]
    if sheet.score <= 1:
        raise Refusal(f"Shedding never takes Corruption below 1, and it is {sheet.score}.")
    if bed := sheet.condition("bedridden"):
        wait = "" if bed.until is None else f", in {count(bed.until - scene.today + 1, 'dawn')}"
        raise Refusal(f"That character is still bedridden. Shed again once that ends{wait}.")
    scene.tell(events.Shedding(insanity.major))
    dice = 2 if insanity.major else 1
    lose(scene, scene.roll(Sum("Points shed", 4, dice)))
    days = scene.roll(Sum("Days in bed", 6, dice, flavour=True))
    description = options.detail or insanity.description
    name, source = options.insanity.capitalize(), _SOURCE + options.insanity
    scene.add_mark(Mark(name, description, insanity.effect, source), "insanity")
    scene.afflict("bedridden", f"for {count(days, 'day')}", days=days)


def trigger(scene: Sorcerer, options: TriggerOptions) -> None:
    sheet = scene.sheet
    wanted = [options.insanity] if options.insanity else ["phobia", "voices"]
    held = [insanity for insanity in wanted if suffers(sheet, insanity)]
    if not held:
        raise Refusal(
            f"That character has no {' or '.join(wanted)} to trigger. "
            "Insanities come from `/acks shed`."
        )
    if len(held) > 1:
        both = "That character has both a phobia and voices. Choose one with `insanity`."
        raise Unclear(both, "", held, "insanity")
    scene.tell(events.Triggered(held[0]))
    if held[0] == "phobia":
        if not scene.save(sheet.save("Death")):
            scene.afflict("panicked", "as by a Fear spell", days=1)
    elif not scene.save(sheet.save("Paralysis")):
        turns = count(scene.roll(Sum("Turns", 6, flavour=True)), "turn")
        scene.afflict("controlled", f"by the GM for {turns}", days=1)


def lie_awake(scene: Sorcerer) -> None:
    if suffers(scene.sheet, "insomnia") and not scene.save(scene.sheet.save("Death", "Insomnia")):
        scene.afflict("fatigued", "for the day: −1 to all rolls", days=1)


SHED = Action("shed", "Trade Corruption for a lasting insanity and days in bed", ShedOptions, shed)
TRIGGER = Action("trigger", "Save against your phobia or your voices", TriggerOptions, trigger)
