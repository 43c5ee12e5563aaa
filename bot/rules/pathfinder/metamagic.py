"""Metamagic feats and the spell levels that they add."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bot.core.errors import Refusal, Unclear
from bot.core.text import fold, listing, quote, signed, split_unfinished, suggest
from bot.core.text.keyboards import COMMAS, with_plain_signs
from bot.core.world import World

_BY_COST = {
    0: "Merciful",
    1: "Enlarge Extend Silent Still Bouncing Disruptive Ectoplasmic Elemental Focused Intensified "
    "Lingering Selective Flaring Piercing Rime Toppling",
    2: "Empower Persistent Sickening Thundering Burning Concussive Thanatopic Threnodic",
    3: "Maximize Widen Dazing Echoing",
    4: "Quicken",
}
COSTS = {name: cost for cost, names in _BY_COST.items() for name in names.split()}
# These take a number of levels, up to the one given.
VARIABLE = {"Heighten": 9, "Reach": 3}
BARE_LIMIT = 99
REDUCTION_LIMIT = 9
_ROD = "Rod of "
_ROD_WORD = re.compile(r"\brod\b")
_ROD_GRADE = re.compile(r"\b(a|of|lesser|normal|greater|metamagic)\b")
_TERM = re.compile(r"- *(\d+)|([^\s+\d-]+|-)(?: *\+? *(\d+))?|(\d+)")
_NAMES = {name.casefold(): name for name in (*COSTS, *VARIABLE)} | {"maximise": "Maximize"}


class Feat(NamedTuple):
    name: str
    levels: int
    rod: bool = False

    def __str__(self) -> str:
        return f"{_ROD if self.rod else ''}{self.name} {signed(self.levels)}".strip()


def parse_feats(typed: str | None) -> tuple[Feat, ...]:
    """Read a list such as "Quicken Spell, empowered, heighten 2, rod of extend, +1, -1"."""
    text = re.sub(r"\bspell\b|[():]", " ", with_plain_signs(fold(typed or "")))
    text = _ROD_GRADE.sub(" ", text) if _ROD_WORD.search(text) else text
    parts = re.split(rf"[{COMMAS}・/&]|\band\b|\+(?! *\d)", text)
    return tuple(
        feat for part in parts for feat in (_rod(part) if _ROD_WORD.search(part) else _feats(part))
    )


def _feats(part: str) -> Iterator[Feat]:
    for less, word, number, bare in _TERM.findall(part):
        if less:
            yield Feat("", -_levels("Metamagic as `-N`", int(less), 0, REDUCTION_LIMIT))
        elif bare:
            yield Feat("", _levels("Metamagic as `+N`", int(bare), 0, BARE_LIMIT))
        elif (name := _feat_name(word)) in VARIABLE:
            yield Feat(name, _levels(name, int(number or 0), 1, VARIABLE[name]))
        elif number and int(number) != COSTS[name]:
            raise Refusal(f"{name} is always +{COSTS[name]}. Put a comma before a separate `+N`.")
        else:
            yield Feat(name, COSTS[name])


def _rod(part: str) -> list[Feat]:
    """A rod gives its feat at no cost in levels."""
    words = _ROD_WORD.sub(" ", part).split()
    if len(words) != 1:
        raise Refusal(
            "A rod has one feat and adds no levels. Type it as `rod of empower`, with a comma "
            "before any other feat or number."
        )
    return [Feat(_feat_name(words[0]), 0, rod=True)]


def _feat_name(word: str) -> str:
    for stem in (word, word.removesuffix("d"), word.removesuffix("ed")):
        if stem in _NAMES:
            return _NAMES[stem]
    near = suggest(word, [*COSTS, *VARIABLE], 3)
    guess = f" Did you mean {listing(near)}?" if near else ""
    raise Unclear(
        f"{quote(word)} is not a metamagic feat.{guess} For any other, type `+2` or `-1`.",
        word,
        near,
    )


def _levels(what: str, levels: int, low: int, high: int) -> int:
    if not low <= levels <= high:
        raise Refusal(f"{what} takes a number of levels from {low} to {high}, such as `+2`.")
    return levels


def suggest_feats(typed: str, world: World, sheet: object) -> list[str]:
    """Complete the last feat of a list, keeping those before it."""
    chosen, last = split_unfinished(typed)
    names = [*sorted(COSTS), *(f"{name} {n}" for name in VARIABLE for n in (1, 2, 3))]
    if _ROD_WORD.search(fold(last)):
        names = [_ROD + name for name in sorted(COSTS)]
    taken = {fold(feat).split(" ")[0] for feat in chosen}
    left = [name for name in names if fold(name).split(" ")[0] not in taken]
    return [", ".join([*chosen, name]) for name in suggest(last, left)]
