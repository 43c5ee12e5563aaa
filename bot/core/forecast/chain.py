"""A character's possible futures as a Markov chain, found by running the rules of live play."""

import json
import time
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal, NamedTuple

from bot.core.errors import Refusal
from bot.core.forecast.bonuses import Memory
from bot.core.formula.tree import PastLimit
from bot.core.paths import PathDice
from bot.core.resolve import take_dawn
from bot.core.rolls.dice import Dice
from bot.core.scene import Scene
from bot.core.sheet import Sheet
from bot.core.system import System
from bot.core.world import World

Move = Literal["cast", "recover", "dawn"]
# Once one move can leave this many different sets of marks, the moves after it are too many.
MOST_RESULTS = 300


class OverBudget(Exception):
    """A method needs more work than it was allowed."""


@dataclass
class Budget:
    """Work left. It is counted, not timed, so that a forecast is the same on any machine."""

    # Runs of a rule, and steps along transitions that are already known.
    runs: float
    steps: int
    # A preview must answer quickly, so it alone also stops at a time on the clock.
    until: float | None = None

    @property
    def spent(self) -> bool:
        return self.runs < 0 or self.steps < 0 or bool(self.until and time.time() > self.until)

    def half(self) -> "Budget":
        return Budget(self.runs / 2, self.steps // 2, self.until)

    def spend(self, runs: int = 0, steps: int = 0) -> None:
        self.runs -= runs
        self.steps -= steps
        if self.spent:
            raise OverBudget


@dataclass(eq=False)
class State:
    """All the sheets that `Descent.essence` makes equal.

    The essence may leave the score out. Each edge still records how much the score changed.
    """

    sheet: Sheet
    world: World
    edges: dict[Move, list[tuple["Edge", float]]] = field(default_factory=dict)


class Edge(NamedTuple):
    target: State
    gain: int
    # A bit for each of the descent's `watched` that happened on the way.
    seen: int
    # How far the score fell back from its highest on the way.
    ebb: int = 0


class Standing(NamedTuple):
    """Where one future has got to."""

    state: State
    score: int
    peak: int
    seen: int


class Peaks(dict[int, int]):
    """Rounds a future's highest score down to a threshold, so that more futures merge."""

    def __init__(self, rungs: Callable[[int], Sequence[int]] | None, start: int) -> None:
        self._rungs, self._start = rungs, start
        self._known: Sequence[int] = ()
        self._top = -1

    def __missing__(self, score: int) -> int:
        if self._rungs is None:
            return self.setdefault(score, score)
        if score > self._top:
            self._top = 2 * score
            self._known = self._rungs(self._top)
        passed = bisect_right(self._known, score)
        return self.setdefault(score, max(self._start, self._known[passed - 1] if passed else 0))


class Chain:
    """The states met so far, with each transition worked out at most once.

    It keeps the tracks that are `idle` at 0, and so says nothing of them.
    """

    def __init__(
        self,
        system: System[Any],
        sheet: Sheet,
        world: World,
        casts: int,
        spell: str | None,
        level: int | None,
        idle: Sequence[str] = (),
    ) -> None:
        self.system, self.descent, self._idle = system, system.descent, dict.fromkeys(idle, 0)
        self._spell, self._level = spell, level
        self._world, self.memory = world, Memory(system, world)
        self._worlds: dict[str, World] = {}
        self._states: dict[tuple[object, ...], State] = {}
        self._bits = {name: 1 << bit for bit, name in enumerate(self.descent.watched)}
        # The first move sees the whole sheet, and only its results are reduced to their essence.
        self.start = Standing(State(sheet, world), sheet.score, sheet.score, 0)
        rungs = self.descent.rungs and partial(self.descent.rungs, sheet, world)
        self.peaks = Peaks(rungs, sheet.score)
        moves: list[Move] = ["recover"] if self.descent.recover and not casts else []
        moves += ["cast"] * casts
        self.day: tuple[Move, ...] = (*moves, "dawn")

    def edges(self, state: State, move: Move, budget: Budget) -> list[tuple[Edge, float]]:
        """Every distinct result of a move, with its chance."""
        if move not in state.edges:
            found: dict[Edge, float] = defaultdict(float)
            pending: list[Any] = [()]
            while pending:
                budget.spend(runs=1)
                dice = PathDice(pending.pop(), pending)
                edge = self.run(state, move, dice)
                found[edge] += float(dice.chance)
                if self.memory.rows_sorted and len(found) > MOST_RESULTS:
                    raise OverBudget
            state.edges[move] = list(found.items())
        return state.edges[move]

    def run(self, state: State, move: Move, dice: Dice) -> Edge:
        """Play one move. As in live play, the dead do nothing and a refusal changes nothing."""
        if not state.sheet.in_play:
            return Edge(state, 0, 0)
        scene = Scene(self.system, state.sheet.model_copy(), state.world.copy(), dice)
        scene.looks_ahead = True
        if move == "dawn":
            take_dawn(scene)
            # Only the character's own day moves on, so that many states can share one world.
            scene.sheet.lag -= 1
        else:
            try:
                self._act(scene, move)
            except PastLimit:
                # Ignoring this refusal would make the forecast wrong without saying so.
                raise
            except Refusal:
                return Edge(state, 0, 0)
        seen = 0
        for told in scene.told if self._bits else ():
            seen |= self._bits.get(told.event.outcome_key() or "", 0)
        world = state.world if scene.world.state == state.world.state else self._shared(scene.world)
        gain, ebb = scene.sheet.score - state.sheet.score, scene.crest - scene.sheet.score
        if "score" in self._idle:
            gain = ebb = 0
        vars(scene.sheet).update(self._idle)
        return Edge(self._state(scene.sheet, world), gain, seen, ebb)

    def _act(self, scene: Scene[Any], move: Move) -> None:
        if move == "cast":
            self.descent.cast(scene, self._spell, self._level)
        elif self.descent.recover:
            self.descent.recover(scene)

    def _state(self, sheet: Sheet, world: World) -> State:
        essence = self.memory.restored(self.descent.essence(sheet, world), sheet)
        key = (id(world), *vars(essence).values())
        return self._states.setdefault(key, State(essence, world))

    def _shared(self, world: World) -> World:
        """One object for all equal worlds."""
        first = self._world.state
        changed = {key: value for key, value in world.state.items() if first.get(key) != value}
        gone = sorted(first.keys() - world.state.keys())
        return self._worlds.setdefault(json.dumps([changed, gone], sort_keys=True), world)
