"""Playing futures one at a time with a fixed seed, where there are too many to follow them all."""

import random
from bisect import bisect
from collections.abc import Iterator
from itertools import accumulate
from typing import Any, TypeVar

from bot.core.forecast_chain import Budget, Chain, Edge, Move, Standing, State
from bot.core.rolls import Roll

R = TypeVar("R")
SEED = 20_131_028
FEWEST_TRIALS = 20
MOST_TRIALS = 2_000
# Working out the readings of more dice than this costs about as much as throwing them that often.
HANDFUL = 100
# Throwing this many dice counts as one rule run.
DICE_A_RUN = 400


class Fork:
    """One roll of a move, and what is known to follow each of its readings."""

    def __init__(self, roll: Roll[Any], generator: random.Random, budget: Budget) -> None:
        self.after: dict[Any, Fork | Edge] = {}
        self._roll, self._random, self._budget = roll, generator.random, budget
        self._dice = len(roll.throw(self._face))
        self._throws_left = HANDFUL if self._dice > HANDFUL else 0
        self._readings: list[Any] = []
        self._bounds: list[float] = []

    def draw(self) -> Any:
        if self._throws_left:
            self._throws_left -= 1
            self._budget.runs -= self._dice / DICE_A_RUN
            return self._roll.read(self._roll.throw(self._face))
        if not self._readings:
            chances = self._roll.readings()
            self._readings = list(chances)
            self._bounds = list(accumulate(map(float, chances.values())))[:-1]
        return self._readings[bisect(self._bounds, self._random())]

    def _face(self, sides: int) -> int:
        return int(self._random() * sides) + 1


class TreeDice:
    """Repeats the readings already drawn, then draws more, growing the move's tree as it goes."""

    def __init__(self, sampler: "Sampler", root: tuple[State, Move], drawn: list[Any]) -> None:
        self._sampler, self._drawn = sampler, drawn[::-1]
        self._parent: dict[Any, Fork | Edge] = sampler.trees
        self._key: Any = root

    def roll(self, roll: Roll[R]) -> tuple[R, None]:
        fork = self._parent.get(self._key)
        if not isinstance(fork, Fork):
            fork = Fork(roll, self._sampler.generator, self._sampler.budget)
            self._parent[self._key] = fork
        reading = self._drawn.pop() if self._drawn else fork.draw()
        self._parent, self._key = fork.after, reading
        return reading, None

    def end(self, edge: Edge) -> Edge:
        self._parent[self._key] = edge
        return edge


class Sampler:
    """Runs a rule only for readings that its state has not met before."""

    def __init__(self, chain: Chain, budget: Budget) -> None:
        self.chain, self.budget = chain, budget
        self.generator = random.Random(SEED)
        self.trees: dict[tuple[State, Move], Fork | Edge] = {}

    def trials(self, days: int) -> Iterator[list[Standing]]:
        """Whole futures, each as its standing after every dawn, until the budget is spent."""
        for done in range(MOST_TRIALS):
            if done >= FEWEST_TRIALS and self.budget.spent:
                return
            yield list(self._trial(days))
            self.budget.steps -= days * len(self.chain.day)

    def _trial(self, days: int) -> Iterator[Standing]:
        state, score, peak, seen = self.chain.start
        for _ in range(days):
            for move in self.chain.day:
                state, gain, sights = self._edge(state, move)
                score += gain
                seen |= sights
                if score > peak:
                    peak = score
            yield Standing(state, score, peak, seen)

    def _edge(self, state: State, move: Move) -> Edge:
        branch = self.trees.get((state, move))
        drawn = []
        while isinstance(branch, Fork):
            drawn.append(reading := branch.draw())
            branch = branch.after.get(reading)
        if branch is not None:
            return branch
        self.budget.runs -= 1
        dice = TreeDice(self, (state, move), drawn)
        return dice.end(self.chain.run(state, move, dice))
