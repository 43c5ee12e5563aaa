"""Learning and casting spells, and the checks that they call for (rules 2 to 4)."""

from bot.core.options import Options, name_option, option
from bot.core.rolls import Sum
from bot.core.sheet import Spell
from bot.core.spells import suggest_spells
from bot.core.system import Action
from bot.core.text import count, spell_key
from bot.rules.acks import events
from bot.rules.acks.cleansing import REPERTOIRE_LIMIT, relapse
from bot.rules.acks.colours import Colour, find_spell
from bot.rules.acks.corruption import fail_check
from bot.rules.acks.dcc import risk_corruption
from bot.rules.acks.forgiveness import break_faith
from bot.rules.acks.milestones import mark_milestones
from bot.rules.acks.sheet import Sorcerer
from bot.rules.acks.stages import uses_points
from bot.rules.acks.tables import HIGHEST_SPELL_LEVEL


class SpellOptions(Options):
    spell: str | None = name_option("The spell's name", None, suggest_spells)
    level: int | None = option("Its level, if it is new", None, low=1, high=HIGHEST_SPELL_LEVEL)
    colour: Colour | None = option("Its colour, if it is new", None)


def cast(scene: Sorcerer, options: SpellOptions) -> None:
    sheet, before = scene.sheet, scene.sheet.score
    spell = find_spell(scene, options.spell, options.level, options.colour)
    scene.tell(events.Cast(spell.name, spell.level, spell.note))
    if sheet.has("bedridden"):
        scene.tell(events.OutOfBed())
    _take_up(scene, spell)
    if exempt := _exemption(scene, spell):
        scene.tell(events.NoCheck(exempt))
    elif not uses_points(scene.world):
        risk_corruption(scene, spell)
    elif not _resists(scene, spell, penalty=0):
        fail_check(scene)
        if not scene.save(sheet.save("Death")):
            rounds = count(scene.roll(Sum("Rounds", 3, flavour=True)), "round")
            scene.afflict("shaken", f"for {rounds}: −2 to every roll and to AC", days=1)
        mark_milestones(scene, before)


def learn(scene: Sorcerer, options: SpellOptions) -> None:
    before = scene.sheet.score
    # Unlike a cast, learning always needs the level, so an unnamed spell's colour is not enough.
    colour = options.colour if options.spell or options.level else None
    spell = find_spell(scene, options.spell, options.level, colour)
    scene.tell(events.Learnt(spell.name, spell.level, spell.note))
    _take_up(scene, spell)
    if exempt := _exemption(scene, spell):
        scene.tell(events.NoCheck(exempt))
    elif not uses_points(scene.world):
        scene.tell(events.NoCheck("under the DCC way, only casting corrupts"))
    elif not _resists(scene, spell, penalty=spell.level):
        fail_check(scene)
        mark_milestones(scene, before)


def _take_up(scene: Sorcerer, spell: Spell) -> None:
    """A black spell joins the repertoire, and ends any attempt to be rid of Chaos."""
    if spell.note != "black":
        return
    sheet = scene.sheet
    if spell.name and spell_key(spell.name) not in map(spell_key, sheet.repertoire):
        sheet.repertoire = (*sheet.repertoire, spell.name)[-REPERTOIRE_LIMIT:]
    relapse(scene)
    break_faith(scene)


def _exemption(scene: Sorcerer, spell: Spell) -> str | None:
    if scene.sheet.has("transcended"):
        return "the transcended are beyond Corruption"
    if spell.note == "white":
        return "white magic does not corrupt"
    if spell.note == "grey" and uses_points(scene.world) and not scene.world.on("grey"):
        return "grey magic does not corrupt in this campaign"
    return None


def _resists(scene: Sorcerer, spell: Spell, penalty: int) -> bool:
    """The Corruption check. A grey spell has its bonus in place of any penalty."""
    bonus = ("grey", 7 - spell.level) if spell.note == "grey" else ("spell level", -penalty)
    return scene.save(scene.sheet.save("Spells", bonuses=(bonus,)))


CAST = Action(
    "cast", "Cast a spell: black magic risks Corruption", SpellOptions, cast, level_option="level"
)
LEARN = Action(
    "learn", "Add a spell to your repertoire: a black one risks Corruption", SpellOptions, learn
)
