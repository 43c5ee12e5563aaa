"""Growing the pool, rolling it and suffering its degrees (rules 3 to 5 and 7)."""

from bot.core.errors import Refusal
from bot.core.rolls import Save
from bot.core.scene import Scene, mark_from
from bot.core.sheet import Spell
from bot.core.text import count
from bot.rules.death import ask_about_death
from bot.rules.reddice import events
from bot.rules.reddice.dice import RedDice
from bot.rules.reddice.sheet import POOL_LIMIT, RedDiceSheet
from bot.rules.reddice.tables import DEGREES, level_for, mortal_from

Caster = Scene[RedDiceSheet]


def has_room(sheet: RedDiceSheet, spell: Spell) -> bool:
    return sheet.pool + spell.level <= POOL_LIMIT


def embrace(scene: Caster, spell: Spell) -> None:
    """Cast with Red Dice, once it is known to be allowed."""
    scene.tell(events.Cast(spell.name, spell.level))
    scene.set_pool(scene.sheet.pool + spell.level)
    roll_pool(scene)


def roll_pool(scene: Caster) -> None:
    degrees = scene.roll(RedDice(scene.sheet.pool))
    if degrees and scene.save(Save("Save vs Spells", scene.sheet.save_target)):
        scene.tell(events.Halved(degrees))
        degrees //= 2
    if degrees:
        suffer(scene, degrees)


def suffer(scene: Caster, degrees: int) -> None:
    """The degrees of one roll are its severity, and give one mark."""
    table = scene.world.tables[DEGREES.name]
    level, mortal = level_for(table, degrees), mortal_from(table)
    scene.tell(events.Corrupted(degrees, level.meaning, mortal))
    scene.set_score(scene.sheet.score + degrees)
    scene.add_mark(mark_from(scene.fresh_row("Mark", level.marks), DEGREES.name))
    if degrees >= mortal:
        ask_about_death(scene, f"{count(degrees, 'degree')} of Corruption at once")


def adjust(scene: Caster, points: int) -> None:
    if points > 0:
        suffer(scene, points)
    else:
        scene.set_score(max(0, scene.sheet.score + points))


def settle(scene: Caster, before: RedDiceSheet | None) -> None:
    if scene.sheet.pool > POOL_LIMIT:
        raise Refusal(f"A pool holds at most {POOL_LIMIT:,} dice, not {scene.sheet.pool:,}.")
