"""Metamagic feats and the spell levels that they add."""

import re
from typing import NamedTuple

from bot.core.errors import Refusal
from bot.core.text import fold, listing, quote, suggest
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
_NAMES = {name.casefold(): name for name in (*COSTS, *VARIABLE)} | {"maximise": "Maximize"}


class Feat(NamedTuple):
    name: str
    levels: int

    def __str__(self) -> str:
        return f"{self.name} +{self.levels}".strip()


def parse_feats(typed: str | None) -> tuple[Feat, ...]:
    """Read a list such as "Quicken Spell, empowered, heighten 2, +1"."""
    feats = []
    text = re.sub(r"\b(spell|and)\b|[():]", " ", fold(typed or ""))
    for word, number, bare in re.findall(r"([^\s,;/&+\d]+)(?: *\+? *(\d+))?|(\d+)", text):
        if bare:
            feats.append(Feat("", _levels("Metamagic as `+N`", int(bare), 0, BARE_LIMIT)))
            continue
        name = _feat_name(word)
        if name in VARIABLE:
            feats.append(Feat(name, _levels(name, int(number or 0), 1, VARIABLE[name])))
        elif number and int(number) != COSTS[name]:
            raise Refusal(f"{name} is always +{COSTS[name]}. Put a comma before a separate `+N`.")
        else:
            feats.append(Feat(name, COSTS[name]))
    return tuple(feats)


def _feat_name(word: str) -> str:
    for stem in (word, word.removesuffix("d"), word.removesuffix("ed")):
        if stem in _NAMES:
            return _NAMES[stem]
    near = suggest(word, [*COSTS, *VARIABLE], 3)
    guess = f" Did you mean {listing(near)}?" if near else ""
    raise Refusal(f"{quote(word)} is not a metamagic feat.{guess} For any other, type `+2`.")


def _levels(what: str, levels: int, low: int, high: int) -> int:
    if not low <= levels <= high:
        raise Refusal(f"{what} takes a number of levels from {low} to {high}, such as `+2`.")
    return levels


def suggest_feats(typed: str, world: World, sheet: object) -> list[str]:
    """Complete the last feat of a list, keeping those before it."""
    *chosen, last = (part.strip() for part in typed.split(","))
    names = [*sorted(COSTS), *(f"{name} {n}" for name in VARIABLE for n in (1, 2, 3))]
    taken = {fold(feat).split(" ")[0] for feat in chosen}
    left = [name for name in names if fold(name).split(" ")[0] not in taken]
    return [", ".join([*filter(None, chosen), name]) for name in suggest(last, left)]
