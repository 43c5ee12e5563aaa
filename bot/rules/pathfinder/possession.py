"""Life with a possessor: who is inside, the daily struggle, and exorcism (rules 29 to 31)."""

import re
from dataclasses import dataclass, replace
from typing import NamedTuple

from bot.core.cures import WayOut
from bot.core.errors import Refusal
from bot.core.options import Options, option
from bot.core.rolls import Save
from bot.core.sheet import Cause, Condition, Decision
from bot.core.system import Action, DecisionKind
from bot.core.tables import Row
from bot.core.text import TEXT_LIMIT, less_article
from bot.core.text.labels import labelled
from bot.core.world import World
from bot.rules.pathfinder import events
from bot.rules.pathfinder.corruption import Caster
from bot.rules.pathfinder.sheet import PathfinderSheet, modifier_of

UNNAMED = "Something unseen"
RESIST_LABEL = labelled("Resist", "Resist")


class Might(NamedTuple):
    """A creature's Hit Dice and Charisma score, which set both DCs."""

    hd: int
    cha: int

    @property
    def save_dc(self) -> int:
        return 10 + self.hd // 2 + modifier_of(self.cha)

    @property
    def exorcism_dc(self) -> int:
        return 10 + self.hd + modifier_of(self.cha)


def might_of(creature: Cause) -> Might | None:
    """None until a GM gives the numbers of a creature that is not on the list."""
    return Might(*creature.numbers) if len(creature.numbers) == len(Might._fields) else None


def creature_in(row: Row) -> Cause:
    return Cause(row.name, row.description, (int(row.cells["hd"]), int(row.cells["cha"])))


def creature_met(event: events.Attacked | events.Identified) -> Cause:
    wants = event.wants if isinstance(event, events.Attacked) else ""
    return Cause(event.creature, wants, (event.hit_dice, event.charisma))


def named(world: World, name: str, day: int | None = None) -> Cause:
    """The listed creature of that name, or else one of whom only the name is known."""
    names = (name, f"The {name}", less_article(name))
    row = next(filter(None, map(world.tables["possessors"].find, names)), None)
    return replace(creature_in(row) if row else Cause(name or UNNAMED), day=day)


def behind(held: Condition, world: World) -> Cause:
    """The creature behind a possession. A GM's own words, such as "by Tattlewick", may name it."""
    if held.cause and might_of(held.cause):
        return held.cause
    return named(
        world, re.sub(r"(?i)^by ", "", held.detail), held.cause.day if held.cause else None
    )


def cause_of(held: Condition, world: World) -> Cause | None:
    return behind(held, world) if held.name == "possessed" else None


def ways_out(held: Condition, world: World) -> list[WayOut]:
    if (creature := cause_of(held, world)) is None:
        return []
    ways = [WayOut("release", "Release"), WayOut("exorcise", "Exorcise", ("caster_level",))]
    if might_of(creature) is None:
        why = "It is not on the list, so a struggle or an exorcism waits for its `hd` and `cha`."
        ways.append(WayOut("possess", "Give hd and cha", ("hd", "cha"), why))
    return ways


def possessor(sheet: PathfinderSheet, world: World) -> Cause | None:
    held = sheet.condition("possessed")
    return behind(held, world) if held else None


def in_secret(scene: Caster) -> bool:
    return scene.world.setting("possession") == "secret"


def day_now(scene: Caster) -> int:
    """The campaign's day. At dawn, that is the day which is beginning."""
    return scene.world.day + scene.at_dawn


def put_out(scene: Caster, how: type[events.PutOut] = events.PutOut) -> None:
    held = scene.sheet.condition("possessed")
    assert held
    creature = behind(held, scene.world)
    days = None if creature.day is None else max(0, day_now(scene) - creature.day)
    with scene.secretly(held.secret):
        scene.tell(how(creature.name, days))
        scene.relieve("possessed")


def waiting(scene: Caster, *kinds: DecisionKind) -> list[Decision]:
    return [one for one in scene.sheet.decisions if any(one.kind == kind.kind for kind in kinds)]


@dataclass(frozen=True)
class _UnseenSave(Save):
    """It takes no typed face and is never asked for, since either would show that it happened."""

    def notation(self) -> str:
        return ""


def struggle(scene: Caster, held: Condition) -> None:
    """The host's save at dawn. It waits for the GM if the creature's numbers are not known."""
    creature = behind(held, scene.world)
    if (might := might_of(creature)) is None:
        return
    # The table has just seen the Doorway rolled, as if nothing were inside.
    beside_public_rolls = held.secret and not (scene.secret or in_secret(scene))
    with scene.secretly(held.secret):
        if scene.world.setting("doorway_save") == "player" and not scene.secret:
            scene.tell(events.Stirs(creature.name))
            scene.leave_open(STRUGGLE.kind, creature.name, might.save_dc)
        else:
            _fight(scene, might.save_dc, _UnseenSave if beside_public_rolls else Save)


def _fight(scene: Caster, dc: int, save: type[Save] = Save) -> None:
    bonuses = (("", scene.sheet.will), ("corruption", scene.sheet.penalty))
    if scene.save(save("Struggle (Will)", dc, bonuses, naturals=True, against="DC")):
        put_out(scene, events.FoughtOff)


def settle_struggle(scene: Caster, fight: Decision) -> bool:
    """Roll a struggle that waited for its player. False if that possession has ended since."""
    creature = possessor(scene.as_told(scene.sheet), scene.world)
    if might := creature and creature.name == fight.subject and might_of(creature):
        _fight(scene, might.save_dc)
    return bool(might)


def _struggle_now(scene: Caster, decision: Decision, choice: str) -> None:
    scene.tell(events.Resisting(decision.subject))
    if not settle_struggle(scene, decision):
        scene.tell(events.AlreadyGone(decision.subject))


class ExorciseOptions(Options):
    caster_level: int = option("The exorcist's caster level", low=1, high=60)


class ReleaseOptions(Options):
    reason: str = option("How it ended, for the history", "", length=TEXT_LIMIT)


def exorcise(scene: Caster, options: ExorciseOptions) -> None:
    held = _require_possession(scene)
    creature = behind(held, scene.world)
    if (might := might_of(creature)) is None:
        raise Refusal(
            "An exorcism's DC needs the possessor's Hit Dice and Charisma. Give them first, as "
            "`hd` and `cha` of `/pathfinder possess`."
        )
    # The exorcist rolls, so the host's own bonuses do not count.
    modifier, scene.modifier = scene.modifier, 0
    bonuses = (("caster level", options.caster_level), ("modifier", modifier))
    check = Save("Exorcism", might.exorcism_dc, bonuses, False, "DC", events.ExorcismRolled)
    with scene.secretly(held.secret):
        scene.tell(events.Exorcised(creature.name))
        if scene.check(check):
            put_out(scene)
        else:
            scene.tell(events.HoldsOn(creature.name))


def release(scene: Caster, options: ReleaseOptions) -> None:
    with scene.secretly(_require_possession(scene).secret):
        scene.tell(events.Released(options.reason))
        put_out(scene)


def identify(scene: Caster, held: Condition, creature: Cause) -> None:
    """Complete the record of a possessor whose numbers were not known. Nothing is rolled."""
    might = might_of(creature)
    assert might
    known = replace(held, cause=creature, detail=held.detail or f"by {creature.name}")
    scene.sheet.conditions = tuple(known if one is held else one for one in scene.sheet.conditions)

    with scene.secretly(held.secret):
        scene.tell(events.Identified(creature.name, *might, might.save_dc))


def _require_possession(scene: Caster) -> Condition:
    if (held := scene.sheet.condition("possessed")) is None:
        raise Refusal("That character is not possessed.")
    return held


STRUGGLE = DecisionKind(
    "struggle",
    lambda fight: (
        f"may struggle against **{fight.subject}**: Will DC {fight.number}. "
        "If nobody does, the bot rolls at the next dawn."
    ),
    (RESIST_LABEL,),
    _struggle_now,
    gm=False,
    ends_with="possessed",
)
EXORCISE = Action(
    "exorcise", "GM: try to cast a possessor out", ExorciseOptions, exorcise, True, own_dice=False
)
RELEASE = Action("release", "GM: end a possession", ReleaseOptions, release, gm=True, rolls=False)
