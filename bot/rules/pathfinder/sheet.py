"""A Pathfinder caster's sheet, and the figures that follow from it."""

from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from bot.core.options import option
from bot.core.sheet import Sheet

CasterClass = Literal[
    "wizard", "sorcerer", "cleric", "druid", "bard", "paladin", "ranger", "witch", "oracle",
    "alchemist", "antipaladin", "arcanist", "bloodrager", "hunter", "inquisitor", "investigator",
    "magus", "shaman", "skald", "summoner", "warpriest",
]  # fmt: skip


class Tradition(NamedTuple):
    ability: str
    divine: bool = False
    # Classes whose spell lists stand in where a spell gives no level for this one.
    borrows: tuple[str, ...] = ()


TRADITIONS: dict[str, Tradition] = {
    "alchemist": Tradition("Int"),
    "antipaladin": Tradition("Cha", divine=True),
    "arcanist": Tradition("Int", borrows=("wizard",)),
    "bard": Tradition("Cha"),
    "bloodrager": Tradition("Cha", borrows=("magus",)),
    "cleric": Tradition("Wis", divine=True),
    "druid": Tradition("Wis", divine=True),
    "hunter": Tradition("Wis", divine=True, borrows=("ranger", "druid")),
    "inquisitor": Tradition("Wis", divine=True),
    "investigator": Tradition("Int", borrows=("alchemist",)),
    "magus": Tradition("Int"),
    "oracle": Tradition("Cha", divine=True, borrows=("cleric",)),
    "paladin": Tradition("Cha", divine=True),
    "ranger": Tradition("Wis", divine=True),
    "shaman": Tradition("Wis", divine=True),
    "skald": Tradition("Cha", borrows=("bard",)),
    "sorcerer": Tradition("Cha", borrows=("wizard",)),
    "summoner": Tradition("Cha"),
    "warpriest": Tradition("Wis", divine=True, borrows=("cleric",)),
    "witch": Tradition("Int"),
    "wizard": Tradition("Int", borrows=("sorcerer",)),
}


class PathfinderSheet(Sheet):
    level: int = option("Character level", low=1, high=40)
    will: int = option("Will save bonus", low=-20, high=60)
    ability: int = option("Casting ability score, such as Int 18", low=1, high=99)
    caster_level: int | None = option("If not your level; 0 for a non-caster", None, low=0, high=40)
    caster_class: CasterClass = option("Your casting class (default wizard)", "wizard")
    fortitude: int | None = option("Fortitude save bonus, for pollution", None, low=-20, high=60)
    con: int | None = option("Constitution score, for sacrifice", None, low=1, high=99)
    alignment: int = option("1–3 good, 4–6 neutral, 7–9 evil (default 5)", 5, low=1, high=9)
    evil_patron: bool = option("Your divine magic comes from an evil power", False)

    con_damage: int = 0
    atoned_on: int | None = None
    withstood_ritual_on: int | None = None
    # The last day with a corrupting act, the first day of the present wait, and waits won so far.
    spoiled_on: int | None = None
    clean_since: int | None = None
    abstinence_wins: Annotated[int, Field(ge=0, le=40)] = 0
    area: str = ""

    @property
    def cl(self) -> int:
        return self.level if self.caster_level is None else self.caster_level

    @property
    def tradition(self) -> Tradition:
        return TRADITIONS[self.caster_class]

    @property
    def casting_ability(self) -> int:
        return 1 if self.has("tranquil") and self.tradition.ability != "Wis" else self.ability

    @property
    def cap(self) -> int:
        if self.cl == 0:
            return 2 * self.level
        return max(0, 2 * self.cl + modifier_of(self.casting_ability))

    @property
    def penalty(self) -> int:
        """To resist corruption and possession."""
        return -(self.score // 5)

    @property
    def wait(self) -> int:
        """The days of abstinence that earn the next save."""
        return 1 << self.abstinence_wins


def modifier_of(ability: int) -> int:
    return (ability - 10) // 2
