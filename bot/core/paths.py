"""Every way that a rule can go, found by running it once for each distinct reading of its dice."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain, repeat
from typing import Any, NamedTuple, TypeVar

from bot.core.errors import Refusal
from bot.core.rolls import Roll
from bot.core.rolls.dice import Dice
from bot.core.scene import Scene

R = TypeVar("R")
T = TypeVar("T")
BRANCH_LIMIT = 20_000
# A roll's reading, with the chance of the path up to and including it.
Path = tuple[tuple[Any, Fraction], ...]
# A point in a loop of a rule, which ends with minus the repeats left. A later one is greater.
Place = tuple[int, ...]


class Met(Exception):
    """Stops a path, so that all which reach this place in this state go on as one."""

    def __init__(self, place: Place, state: Hashable) -> None:
        self.place, self.state = place, state


class PathDice:
    """Follows a path of readings. Past its end it takes each first reading and notes the others."""

    def __init__(self, path: Path, pending: list[Path]) -> None:
        self.path, self._pending = path, pending
        self.rolls: list[Roll[Any]] = []
        # How many meetings the path has yet to pass. None where paths are not merged.
        self.meetings: int | None = None

    @property
    def chance(self) -> Fraction:
        return self.path[-1][1] if self.path else Fraction(1)

    def roll(self, roll: Roll[R]) -> tuple[R, None]:
        if len(self.rolls) == len(self.path):
            so_far = self.chance
            first, *others = (
                (*self.path, (reading, so_far * chance))
                for reading, chance in roll.readings().items()
            )
            self._pending += reversed(others)
            self.path = first
        self.rolls.append(roll)
        return self.path[len(self.rolls) - 1][0], None

    def steps(self) -> list[Sequence[str]]:
        """What each roll's reading is called."""
        read = zip(self.rolls, self.path, strict=True)
        return [roll.steps(reading) for roll, (reading, _) in read]

    def meet(self, place: Place, state: Callable[[], Hashable]) -> None:
        """Let the paths that are here in one state merge. Call it around each repeat of a loop.

        The state must say which loop it is, and with the repeats left decide all that follows.
        """
        if self.meetings == 0:
            raise Met(place, state())
        if self.meetings:
            self.meetings -= 1


def branches(
    run: Callable[[PathDice], T], start: Path = (), runs: int = 0
) -> Iterator[tuple[PathDice, T]]:
    """Every way that `run` can go on from `start`, each with the dice that know its chance.

    `runs` have been counted against the limit already.
    """
    pending = [start]
    for _ in range(runs, BRANCH_LIMIT):
        dice = PathDice(pending.pop(), pending)
        yield dice, run(dice)
        if not pending:
            return
    raise Refusal(
        f"That can go more than {BRANCH_LIMIT:,} ways, too many for exact odds. "
        "For a cast, `/forecast` with `days:1` estimates them."
    )


class Ending(NamedTuple):
    """One way for a rule to end, which may stand for many that merged."""

    scene: Scene[Any]
    chance: Fraction
    # The part of that chance in which each thing happened.
    seen: dict[Hashable, Fraction]


@dataclass
class _Stretch:
    """All the paths from one meeting to a later one. The first of them is played for all."""

    readings: tuple[Any, ...]
    meetings: int
    # How often each thing happens on that first path.
    counts: Counter[Hashable]
    chance: Fraction
    seen: dict[Hashable, Fraction]

    def then(self, later: "_Stretch") -> "_Stretch":
        seen = {thing: self.chance * part for thing, part in later.seen.items()}
        for thing, part in self.seen.items():
            seen[thing] = seen.get(thing, 0) + part * (later.chance - later.seen.get(thing, 0))
        return _Stretch(
            self.readings + later.readings,
            self.meetings + later.meetings,
            self.counts + later.counts,
            self.chance * later.chance,
            seen,
        )

    def merge_into(self, stretches: "dict[T, _Stretch]", key: T) -> None:
        if (first := stretches.setdefault(key, self)) is not self:
            first.chance += self.chance
            for thing, part in self.seen.items():
                first.seen[thing] = first.seen.get(thing, 0) + part


def _moved(place: Place, by: Place, sign: int = 1) -> Place:
    return tuple(a + sign * b for a, b in zip(place, chain(by, repeat(0)), strict=False))


def endings(
    stage: Callable[[Dice], Scene[Any]],
    rule: Callable[[Scene[Any]], None],
    happened: Callable[[PathDice, Scene[Any]], Iterable[Hashable]],
) -> Iterator[Ending]:
    """How a rule can end. `happened` lists what a path has seen, once for each time."""

    def run(dice: PathDice) -> tuple[Scene[Any], tuple[Place, Hashable] | None]:
        dice.meetings, scene = so_far.meetings, stage(dice)
        try:
            rule(scene)
        except Met as met:
            return scene, (_moved(met.place, place, -1), met.state)
        return scene, None

    waiting: dict[Place, dict[Hashable, _Stretch]] = defaultdict(dict)
    waiting[()][None], runs = _Stretch((), 0, Counter(), Fraction(1), {}), 0
    # The ways from a state to the next meeting are the same, however many repeats are left.
    onward: dict[Hashable, dict[tuple[Place, Hashable], _Stretch]] = {}
    while waiting:
        for state, so_far in waiting.pop(place := min(waiting)).items():
            if (key := (state, place[-1:] == (0,))) not in onward:
                onward[key], start = {}, tuple((one, Fraction(1)) for one in so_far.readings)
                for dice, (scene, meeting) in branches(run, start, runs):
                    runs += 1
                    new = Counter(happened(dice, scene)) - so_far.counts
                    readings = tuple(reading for reading, _ in dice.path[len(start) :])
                    step = _Stretch(readings, 1, new, dice.chance, dict.fromkeys(new, dice.chance))
                    if meeting:
                        step.merge_into(onward[key], meeting)
                    else:
                        whole = so_far.then(step) if place else step
                        yield Ending(scene, whole.chance, whole.seen)
            for (distance, after), step in onward[key].items():
                so_far.then(step).merge_into(waiting[_moved(distance, place)], after)
