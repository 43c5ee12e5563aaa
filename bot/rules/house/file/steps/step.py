"""What every step must provide, and what it may use while it runs."""

from abc import abstractmethod
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Protocol

from bot.core.scene import Scene
from bot.rules.house.file.fields import Section, Written
from bot.rules.house.file.steps.words import Words
from bot.rules.house.sheet import HouseSheet

# A line of the file, and what its author may not have meant there, in Markdown.
Doubt = tuple[int, str]
# Sentences for `/rules`, each after the number of branches that it is inside.
Lines = Iterator[tuple[int, str]]


class NamedDice(NamedTuple):
    """A roll that later formulas can read by its name."""

    name: str
    formula: Written
    target: Written | None
    at_most: bool


@dataclass(frozen=True, slots=True)
class May:
    """What a step may do. Checks, odds and cures read this, and never a step's class."""

    branches: Sequence[Sequence["Step"]] = ()
    roll: NamedDice | None = None
    sets: dict[str, Written] = field(default_factory=dict)
    gain: bool = False
    # It lowers the score, or takes away a mark or a condition.
    cure: bool = False
    refuse: bool = False
    # The tables that it reads, and whether it may roll their dice.
    mark_from: str = ""
    show_from: str = ""
    draw: bool = False
    # Whether it passes over rows that are held, and whether a row's number then decides anything.
    avoid_held: bool = False
    go_by_number: bool = False
    unmark: bool = False
    # The conditions that it gives and ends.
    give: str = ""
    end: str = ""
    # The routine that it plays, and whether it may do so any number of times.
    routine: str = ""
    repeat: bool = False
    # The spell counter that it puts back to 0.
    clear: str = ""
    # False if the odds can pass it over, apart from what it `sets` and what its branches do.
    change_odds: bool = True
    # The values that it shows in braces, which cannot roll dice.
    show: Sequence[Written] = ()
    # It stops for someone to choose.
    ask: bool = False

    @property
    def raise_score(self) -> bool:
        return self.gain or "score" in self.sets

    @property
    def table(self) -> str:
        return self.mark_from or self.show_from


class Wording(NamedTuple):
    # For `/rules`, in Markdown: "add 2 to Strain".
    clause: str
    # For a cure or a threshold's label, in plain text: "higher Strain".
    brings: str = ""
    stop: str = "."


class Runner(Protocol):
    """An action or a dawn in progress. `interpreter.run.Run` describes each method."""

    scene: Scene[HouseSheet]
    words: Words
    # False while the odds are being worked out.
    live: bool

    def steps(self, steps: Sequence["Step"]) -> None: ...
    def branch(self, test: Written, then: Sequence["Step"], other: Sequence["Step"]) -> None: ...
    def explaining(self, amount: Written) -> AbstractContextManager[None]: ...
    def routine(self, name: str) -> None: ...
    def repeat(self, name: str, times: int) -> None: ...
    def needed(self, written: Written) -> bool: ...
    def number(self, written: Written, name: str = "") -> int: ...
    def shown(self, written: Written) -> str: ...
    def holds(self, written: Written, name: str = "") -> bool: ...
    def roll(self, dice: NamedDice) -> bool: ...
    def move_score(self, points: int) -> None: ...
    def assign(self, name: str, written: Written) -> None: ...
    def clear(self, name: str) -> None: ...
    def other_actions(self) -> list[str]: ...
    def spend(self, work: int, *texts: str) -> None: ...


class Step(Section):
    """A subclass's fields are its keys in the file, and their types read them."""

    example = "gain: 1"

    @abstractmethod
    def declare(self) -> May: ...

    @abstractmethod
    def run(self, run: Runner) -> None: ...

    @abstractmethod
    def word(self, words: Words) -> Wording: ...

    @cached_property
    def may(self) -> May:
        return self.declare()

    @property
    def formulas(self) -> list[Written]:
        """Its own, less those of its branches."""
        return [value for value in vars(self).values() if isinstance(value, Written)]

    def doubts(self, names_read: Collection[str]) -> Iterable[Doubt]:
        """`names_read` holds every name that some formula of the file reads."""
        return ()

    def lines(self, words: Words, depth: int) -> Lines:
        clause, _, stop = self.word(words)
        yield depth, f"{clause[0].upper()}{clause[1:]}{stop}"


def every_step(steps: Iterable[Step]) -> Iterator[Step]:
    for step in steps:
        yield step
        for branch in step.may.branches:
            yield from every_step(branch)


def branch_lines(words: Words, lead: str, steps: Sequence[Step], depth: int) -> Lines:
    """A short branch is one sentence, and any other is a list under its lead."""
    if len(steps) > 3 or any(branch for step in steps for branch in step.may.branches):
        yield depth, f"{lead}:"
        yield from (line for step in steps for line in step.lines(words, depth + 1))
    elif worded := [step.word(words) for step in steps]:
        yield depth, f"{lead}, {'; '.join(one.clause for one in worded)}{worded[-1].stop}"
