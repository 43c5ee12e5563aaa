"""The shape of a list of spells, whose levels may differ from one class to another."""

import re

from bot.core.tables import Column, TableSpec
from bot.core.text import fold
from bot.core.text.keyboards import COMMAS

_SHORT_CLASSES = {
    "sor": "sorcerer", "wiz": "wizard", "clr": "cleric", "drd": "druid", "brd": "bard",
    "pal": "paladin", "rgr": "ranger",
}  # fmt: skip


def _parse_levels(cell: str) -> str:
    """From "cleric:3;wizard:4", "Sor/Wiz 3, Clr 4", or one level for every class."""
    text = fold(cell)
    if text == "cantrip":
        return "0"
    if found := re.fullmatch(r"(\d)(?:[.,]0|st|nd|rd|th)?(?:[ -]level)?", text):
        return found[1]
    pairs = [
        re.fullmatch(r"([a-z][a-z/() -]*?) ?[:= ] ?(\d)", part.strip())
        for part in re.split(rf"[{COMMAS}|]", text)
        if part.strip()
    ]
    if not pairs or not all(pairs):
        raise ValueError("a level from 0 to 9, or levels by class such as cleric:3;wizard:4")
    return ";".join(
        f"{_SHORT_CLASSES.get(name.strip(), name.strip())}:{pair[2]}"
        for pair in filter(None, pairs)
        for name in pair[1].split("/")
    )


SPELLS = TableSpec(
    "spells",
    "Spells and their levels by class",
    columns=(Column("levels", _parse_levels, aliases=("level", "spell level")),),
    marks=False,
    drawn=False,
)


def levels_by_class(cell: str) -> dict[str, int]:
    """From a `levels` cell such as "cleric:3;wizard:4"."""
    pairs = (pair.split(":") for pair in cell.split(";") if pair)
    return {caster_class: int(level) for caster_class, level in pairs}
