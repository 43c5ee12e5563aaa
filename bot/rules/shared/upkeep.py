"""What a player keeps up on a sheet in any system: bonuses, remembered spells, starting marks."""

from typing import Any

from bot.core.bonuses import BonusCleared, BonusGained
from bot.core.errors import Refusal
from bot.core.events import Event
from bot.core.options import Options, name_option, option
from bot.core.scene import Scene
from bot.core.sheet import BONUS_LIMIT, BONUS_NAME_LIMIT, BONUSES_HELD, Bonus, Sheet
from bot.core.spellbook.names import completions
from bot.core.spells import forget, forget_secret
from bot.core.system import Action
from bot.core.text import fold, match, quote, suggest, with_accents
from bot.core.world import World

DAYS_LIMIT = 10_000


class Forgot(Event, kind="Forgot"):
    leads = True
    # "" for one that was cast in secret.
    spell: str

    def line(self) -> str:
        return f"forgets *{self.spell}*" if self.spell else "forgets a spell"


class MarksRolled(Event, kind="MarksRolled"):
    leads = True
    wording = "bears the marks of their past"


def _suggest_bonuses(typed: str, world: World, sheet: Sheet | None) -> list[str]:
    return suggest(typed, [bonus.name for bonus in sheet.standing_bonuses]) if sheet else []


def _suggest_remembered(typed: str, world: World, sheet: Sheet | None) -> list[str]:
    return completions(typed, [spell.name for spell in reversed(sheet.own_spells)]) if sheet else []


class BonusOptions(Options):
    name: str = option("What gives it: Heroism", length=BONUS_NAME_LIMIT, suggest=_suggest_bonuses)
    value: int = option("Such as 2 or -1; 0 ends it", low=-BONUS_LIMIT, high=BONUS_LIMIT)
    days: int | None = option(
        "Dawns until it runs out (default: never)", None, low=1, high=DAYS_LIMIT
    )


class ForgetOptions(Options):
    spell: str = name_option("A spell whose level was remembered", suggest=_suggest_remembered)


def set_bonus(scene: Scene[Any], options: BonusOptions) -> None:
    held: dict[str, Bonus] = {bonus.name: bonus for bonus in scene.sheet.standing_bonuses}
    if not options.value:
        ended = held.pop(match(options.name, held, "bonus on that sheet"))
        scene.sheet.standing_bonuses = tuple(held.values())
        scene.tell(BonusCleared(ended.name, ended.value))
        return
    meant = with_accents(options.name, held, "bonus")
    others = [bonus for name, bonus in held.items() if fold(name) != fold(meant)]
    if len(others) >= BONUSES_HELD:
        raise Refusal(f"A sheet holds at most {BONUSES_HELD} bonuses. End one with `value:0`.")
    until = options.days and scene.today + options.days - 1
    scene.sheet.standing_bonuses = (*others, Bonus(meant, options.value, until))
    scene.tell(BonusGained(meant, options.value, options.days or 0))


def forget_spell(scene: Scene[Any], options: ForgetOptions) -> None:
    secret, known = forget_secret(scene, options.spell), forget(scene, options.spell)
    if not (secret or known):
        raise Refusal(
            f"That character remembers no level for {quote(options.spell)}. "
            "A listed spell is a GM's to change, with `/table edit`."
        )
    # Discord would show everyone the name in a command that is answered in public.
    scene.private = not known
    scene.tell(Forgot(known.name if known else ""))


def roll_marks(scene: Scene[Any], options: Options) -> None:
    had = scene.sheet.marks
    scene.tell(MarksRolled())
    scene.system.starting_marks(scene)
    if scene.sheet.marks == had:
        raise Refusal("That character has the marks that go with their score. See `/sheet`.")


BONUS = Action(
    "character bonus", "Keep a bonus to saves and checks", BonusOptions, set_bonus, rolls=False
)
FORGET = Action(
    "character forget", "Forget a mistyped spell", ForgetOptions, forget_spell, rolls=False
)
ROLL_MARKS = Action("character marks", "Roll the marks of a starting score", Options, roll_marks)
UPKEEP = {action.name: action for action in (BONUS, FORGET, ROLL_MARKS)}
