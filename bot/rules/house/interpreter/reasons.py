"""Why a test came out as it did: its values, in the file's own words. All of it is plain text."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from bot.core.formula.arithmetic import COMPARISONS
from bot.core.formula.tree import DICE, LEAVES, Node, PastLimit, Term, walk, written
from bot.core.spellbook.names import loose_key
from bot.core.text import clip, minus
from bot.rules.house.events import Reason
from bot.rules.house.file.model import Threshold
from bot.rules.house.interpreter.values import NoValueError, Values

_LENGTH = 150
_OPPOSITES = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
_SIGNS = {
    "==": "equals",
    "!=": "is not",
    "<": "is below",
    "<=": "is at most",
    ">": "is above",
    ">=": "is at least",
}
_LOOKS = {"natural": "natural {}", "highest": "highest die {}", "match": "{} dice alike"}
_PREPOSITIONS = "at", "on", "to", "from"
_TESTS = "compare", "and", "or", "not", "has"
_TRACKS = Term("name", (), "score"), Term("name", (), "pool")
_LEVEL = Term("name", (), "level")
# That a spell is no cantrip explains nothing.
_ANY_SPELL = (">", 0), (">=", 1), ("!=", 0)


class Reasons:
    """Keeps the values as they stand, so that a test is worded only if it leads to a change."""

    def __init__(self, values: Values, secrecy: int) -> None:
        """`secrecy` is the action's, as a `SpellCount` has it."""
        sheet, rolls = values.sheet.model_copy(), dict(values.rolls)
        self._values = replace(values, sheet=sheet, rolls=rolls, roll_input=None)
        self._rules, self._secrecy = values.rules, secrecy

    def of_test(self, test: Node, held: bool) -> Iterator[Reason]:
        if isinstance(test, int):
            return
        if test.op == "not":
            yield from self.of_test(test.args[0], not held)
        elif test.op in ("and", "or"):
            # Either every part agrees with the whole, or the first that does has settled it.
            parts = test.args if held == (test.op == "and") else self._settling(test, held)
            yield from (reason for part in parts for reason in self.of_test(part, held))
        elif test.op == "compare":
            yield from self._of_comparison(test, held)
        elif test.op == "has":
            yield "they", f"are {test.name}" if held else f"are not {test.name}"
        elif (dial := self._dial(test)) and dial.op in _TESTS:
            yield from self.of_test(dial, held)
        elif not (self._is_hidden(test) or (held and test == _LEVEL)):
            if test.op == "name" and (value := self._value(test)) is not None:
                yield self._called(test.name), f"is {minus(value)}"
            else:
                yield self._side(test), "is not 0" if held else "is 0"

    def of_amount(self, amount: Node) -> Iterator[Reason]:
        """The tests that held in a formula such as `2 if natural(save) = 1 else 1`."""
        if isinstance(amount, int):
            return
        parts = amount.args
        if dial := self._dial(amount):
            parts = (dial,)
        elif amount.op == "if":
            test, then, otherwise = parts
            if held := self._value(test):
                yield from self.of_test(test, True)
            parts = () if held is None else (then if held else otherwise,)
        yield from (reason for part in parts for reason in self.of_amount(part))

    def of_threshold(self, threshold: Threshold, reached: int) -> Iterator[Reason]:
        size = threshold.score.formula.tree
        if self._is_hidden(size):
            goal = str(reached)
        elif threshold.every and reached != self._value(size):
            goal = f"{reached}, a multiple of {self._value(size)}"
        else:
            goal = str(reached) if threshold.every else self._goal(size)
        yield self._called("score"), f"has reached {goal}"

    def _settling(self, test: Term, held: bool) -> tuple[Node, ...]:
        """With dice in both parts, only the roll's own line can tell."""
        first, second = (self._value(part) for part in test.args)
        if first is not None:
            return test.args[:1] if bool(first) == held else test.args[1:]
        if second is not None:
            return test.args[1:] if bool(second) == held else test.args[:1]
        return ()

    def _of_comparison(self, chain: Term, held: bool) -> Iterator[Reason]:
        links = list(zip(chain.args, chain.name.split(), chain.args[1:], strict=False))
        if not held and links[1:]:
            links = [link for link in links if self._is_broken(*link)][:1]
        for left, written_sign, right in links:
            sign = written_sign if held else _OPPOSITES[written_sign]
            if self._is_hidden(left) or self._is_hidden(right):
                continue
            if left == _LEVEL and (sign, self._value(right)) in _ANY_SPELL:
                continue
            match left, sign:
                case Term("name", _, name), "==":
                    yield self._called(name), f"is {self._goal(right)}"
                case Term("natural", _, name), "==":
                    yield f"the natural {self._called(name)}", f"is {self._goal(right)}"
                case Term("remainder", (whole, part)), "==" | "!=" if right == 0:
                    is_one = "is" if sign == "==" else "is not"
                    yield self._side(whole), f"{is_one} a multiple of {self._goal(part)}"
                case Term(op), "==" if isinstance(right, int) and op not in LEAVES:
                    yield clip(written(self._filled(left)), _LENGTH), f"is {minus(right)}"
                case _, ">=" if any(term in _TRACKS for term in walk(left)):
                    yield self._side(left), f"has reached {self._goal(right)}"
                case _:
                    yield self._side(left), f"{_SIGNS[sign]} {self._goal(right)}"

    def _is_broken(self, left: Node, sign: str, right: Node) -> bool:
        one, other = self._value(left), self._value(right)
        return one is not None and other is not None and not COMPARISONS[sign](one, other)

    def _dial(self, term: Term) -> Term | None:
        """The formula of the dial that it names, unless that is only a number."""
        dial = self._rules.dials.get(term.name) if term.op == "name" else None
        return dial.formula.tree if dial and isinstance(dial.formula.tree, Term) else None

    def _is_hidden(self, node: Node) -> bool:
        """Whether it reads an unlisted counter, or one that a secret cast has set."""
        names = (term.name for term in self._rules.walk(node) if term.op == "name")
        return bool(self._hidden) and not self._hidden.isdisjoint(names)

    @cached_property
    def _hidden(self) -> set[str]:
        kept = (one for one in self._values.sheet.spell_counts if one.secrecy > self._secrecy)
        spell = loose_key(self._values.spell or "")
        return {
            *self._rules.file.unlisted,
            *(o.counter for o in kept if loose_key(o.name) == spell),
        }

    def _value(self, node: Node) -> int | None:
        """None if it has dice, or was never worked out."""
        try:
            value = self._values.reduced(node)
        except (NoValueError, PastLimit):
            return None
        return value if isinstance(value, int) else None

    def _called(self, name: str) -> str:
        label = self._rules.words.label(name)
        return label if name in ("score", "pool") else label.lower()

    def _goal(self, node: Node) -> str:
        """The right of a comparison: "the limit of 5", or "2 (mishap)" for `mishap_at`."""
        is_dial = isinstance(node, Term) and node.op == "name" and node.name in self._rules.dials
        if not (isinstance(node, Term) and is_dial) or (value := self._value(node)) is None:
            return self._side(node)
        name = self._called(node.name)
        what, _, last = name.rpartition(" ")
        if what and last in _PREPOSITIONS:
            return f"{minus(value)} ({what})"
        return f"{minus(value)} ({name})" if what else f"the {name} of {minus(value)}"

    def _side(self, node: Node) -> str:
        filled = self._filled(node)
        text = clip(written(filled), _LENGTH)
        value = self._value(node) if isinstance(filled, Term) and filled.op != "name" else None
        return text if value is None else f"{text} = {minus(value)}"

    def _filled(self, node: Node) -> Node:
        """The formula with each name's value beside it, and only the case that was taken."""
        if isinstance(node, int):
            return node
        op, args, name = node
        if op == "if" and (held := self._value(args[0])) is not None:
            return self._filled(args[1 if held else 2])
        if op in DICE or op not in LEAVES:
            parts = tuple(map(self._filled, args))
            return parts[0] if op in ("+", "-") and parts[1] == 0 else Term(op, parts, name)
        if (value := self._value(node)) is None:
            words = self._called(name)
        elif op == "name":
            words = f"{self._called(name)} {minus(value)}"
        elif op == "count":
            faces = " to ".join(str(self._value(arg)) for arg in args)
            words = f"{value} {'die' if value == 1 else 'dice'} showing {faces}"
        elif op == "has":
            words = name if value else f"not {name}"
        else:
            words = _LOOKS[op].format(value)
        return Term("name", (), words)
