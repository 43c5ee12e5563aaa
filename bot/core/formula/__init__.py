"""The formulas that GMs type: whole-number arithmetic, comparisons, names and dice."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache

from bot.core.formula.arithmetic import reduce, unknown, value
from bot.core.formula.parser import BadFormula, parse
from bot.core.formula.rolling import Total, split_sum
from bot.core.formula.tree import DICE, LOOKS, Node, Term, rolls_dice, walk
from bot.core.text import clean, escape, listing, quote, suggest
from bot.core.text.keyboards import with_counted_d

# YAML leaves a phone's curly quotation marks in the text, and Discord leaves any.
_QUOTED = re.compile("[\"'“„‘](.*)[\"'”“’]")


@dataclass(frozen=True)
class Formula:
    # As typed, on one line.
    text: str
    tree: Node

    @cached_property
    def names(self) -> frozenset[str]:
        """The values that it reads, folded."""
        return frozenset(term.name for term in walk(self.tree) if term.op == "name")

    @cached_property
    def has_dice(self) -> bool:
        return rolls_dice(self.tree)

    @property
    def number(self) -> int | None:
        """What it comes to, if it has neither names nor dice."""
        result = reduce(self.tree, unknown)
        return result if isinstance(result, int) else None

    def check(self, names: Collection[str], *, dice: bool = False) -> "Formula":
        """Refuse it unless it reads only these names, and has dice only if `dice`."""
        for term in walk(self.tree):
            if term.op == "name" and term.name not in names:
                near = suggest(term.name, names, 1)
                raise BadFormula(no_such_name(term.name, names), term.name, near)
            if term.op in LOOKS or term.op == "has":
                raise BadFormula(f"`{term.op}` works only in a file of house rules.")
            if term.op in DICE and not dice:
                raise BadFormula("This formula cannot roll dice. Use numbers and names.")
        return self

    def value(self, values: Mapping[str, int]) -> int:
        """What a checked formula with no dice comes to. Raises PastLimit."""
        return value(self.tree, lambda term, _: values[term.name])

    def roll(self, name: str, values: Mapping[str, int], roll: Callable[[Total], int]) -> int:
        """What a checked formula comes to. Any dice that it reaches go to `roll`, as one roll."""

        def leaf(term: Term, parts: tuple[Node, ...]) -> Node:
            return unknown(term, parts) if term.op in DICE else values[term.name]

        total = Total(name, *split_sum(self.tree, lambda part: reduce(part, leaf)))
        return total.bonus if total.dice == 0 else roll(total)


@lru_cache(maxsize=4096)
def read_formula(text: str) -> Formula:
    """Parse a formula, or raise BadFormula. Its names are not checked."""
    if found := _QUOTED.fullmatch(text.strip()):
        text = found[1]
    return Formula(clean(text), parse(text))


def no_such_name(name: str, known: Collection[str], what: str = "name") -> str:
    """Say that a name is unknown, with the nearest that is known, or else all of them."""
    if what == "name" and (dice := with_counted_d(f"1{name}")) != f"1{name}":
        return f"There is no name {quote(name)}. For a die, give its count: `{dice[:20]}`."
    if nearest := suggest(name, known, 1):
        return f"There is no {what} {quote(name)}. Did you mean **{escape(nearest[0])}**?"
    others = [f"**{escape(other)}**" for other in list(known)[:20]]
    return f"There is no {what} {quote(name)}." + (f" Try {listing(others)}." if others else "")
