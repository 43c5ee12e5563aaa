"""Learning and casting spells, and the checks that they call for (rules 2 to 4)."""

from bot.core.errors import Refusal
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
from bot.rules.acks.sheet import SecretSpell, Sorcerer
from bot.rules.acks.stages import uses_points
from bot.rules.acks.tables import HIGHEST_SPELL_LEVEL


class SpellOptions(Options):
    spell: str | None = name_option("The spell's name", None, suggest_spells)
    # 0 is how a spell of unknown level is remembered, and an import checks it against this.
    level: int | None = option("Its level, if it is new", None, low=0, high=HIGHEST_SPELL_LEVEL)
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
    elif not _resists(scene, spell, learning=False):
        fail_check(scene)
        if not scene.save(sheet.save("Death")):
            rounds = count(scene.roll(Sum("Rounds", 3, flavour=True)), "round")
            scene.afflict("shaken", f"for {rounds}: −2 to every roll and to AC", days=1)
        mark_milestones(scene, before)


def learn(scene: Sorcerer, options: SpellOptions) -> None:
    before = scene.sheet.score
    spell = find_spell(scene, options.spell, options.level, options.colour)
    scene.tell(events.Learnt(spell.name, spell.level, spell.note))
    _take_up(scene, spell)
    if exempt := _exemption(scene, spell):
        scene.tell(events.NoCheck(exempt))
    elif not uses_points(scene.world):
        scene.tell(events.NoCheck("under the DCC way, only casting corrupts"))
    elif not _resists(scene, spell, learning=True):
        fail_check(scene)
        mark_milestones(scene, before)


def _take_up(scene: Sorcerer, spell: Spell) -> None:
    """A black spell joins the repertoire, and ends any attempt to be rid of Chaos."""
    if spell.note != "black":
        return
    sheet = scene.sheet
    names = (held if isinstance(held, str) else held.name for held in sheet.repertoire)
    if spell.name and spell_key(spell.name) not in map(spell_key, names):
        entry = SecretSpell(spell.name, True) if scene.unseen else spell.name
        sheet.repertoire = (*sheet.repertoire, entry)[-REPERTOIRE_LIMIT:]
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


def _resists(scene: Sorcerer, spell: Spell, *, learning: bool) -> bool:
    """The Corruption check. A grey spell has its bonus in place of any penalty."""
    if not spell.level and (learning or spell.note == "grey"):
        raise Refusal("This check depends on the spell's level. Add `level` this once.")
    penalty = spell.level if learning else 0
    bonus = ("grey", 7 - spell.level) if spell.note == "grey" else ("spell level", -penalty)
    return scene.save(scene.sheet.save("Spells", bonuses=(bonus,)))


CAST = Action(
    "cast", "Cast a spell: black magic risks Corruption", SpellOptions, cast, level_option="level"
)
LEARN = Action(
    "learn", "Add a spell to your repertoire: a black one risks Corruption", SpellOptions, learn
)
