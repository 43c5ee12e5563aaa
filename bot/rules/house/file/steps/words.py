"""A file's names and formulas as people read them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from bot.core.formula.tree import Node, Term, written
from bot.core.text import escape
from bot.rules.house.file.fields import Written

# A dial that is no longer than this is shown in place of its name.
_SHORT = 60
_LOOKS = {
    "natural": "the natural {}",
    "highest": "the highest die of the {}",
    "match": "the most dice alike in the {}",
}


def title(name: str) -> str:
    return name.replace("_", " ").strip().capitalize() or name


@dataclass(frozen=True)
class Words:
    # What the file calls `score`, `pool` and `level`.
    tracks: Mapping[str, str]
    dials: Mapping[str, Written]
    rolls: Collection[str]
    counters: Collection[str]
    several_mark_tables: bool

    def label(self, name: str) -> str:
        """In plain text, to start a line."""
        return self.tracks.get(name) or title(name)

    def called(self, name: str) -> str:
        """In Markdown, for the middle of a sentence."""
        return escape(self.tracks.get(name) or title(name).lower())

    def formula(self, formula: Written | Node) -> str:
        """In Markdown."""
        tree = formula.formula.tree if isinstance(formula, Written) else formula
        return escape(written(self._worded(tree)))

    def amount(self, formula: Written) -> str:
        words = self.formula(formula)
        tree = self._worded(formula.formula.tree)
        has_brackets = isinstance(tree, Term) and tree.op in ("min", "max", "abs")
        return f"({words})" if " " in words and not has_brackets else words

    def is_one(self, formula: Written) -> bool:
        return self._worded(formula.formula.tree) == 1

    def _worded(self, node: Node) -> Node:
        if isinstance(node, int):
            return node
        op, name, args = node.op, node.name, tuple(map(self._worded, node.args))
        if op == "name" and (dial := self.dials.get(name)):
            meaning = self._worded(dial.formula.tree)
            if len(written(meaning)) <= _SHORT:
                return meaning
        spoken = title(name).lower()
        if op == "name" and name in self.rolls:
            words = f"the {spoken}"
        elif op == "name":
            words = "marks held" if name == "marks" else self.tracks.get(name) or spoken
        elif op == "has":
            words = f"they are {name}"
        elif op == "count":
            words = f"the {spoken}’s dice showing {' to '.join(map(written, args))}"
        elif op == "remainder":
            words = f"the remainder of ({written(Term('/', args))})"
        elif op in _LOOKS:
            words = _LOOKS[op].format(spoken)
        else:
            return _tidied(Term(op, args, name))
        return Term("name", (), words)


def _tidied(term: Term) -> Node:
    """Work out the sums that dials leave when written out, such as `20 − 1` and `1 × level`."""
    match term:
        case Term("+" | "-", (int(left), int(right))):
            return left + right if term.op == "+" else left - right
        case Term("*", (1, other)) | Term("*" | "/", (other, 1)):
            return other
    return term
