"""Which of a file's formulas and values can change a chance. Odds and forecasts skip the rest."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache

from bot.core.formula.arithmetic import reduce, unknown
from bot.core.formula.spread import Watch
from bot.core.formula.tree import LOOKS, Node, PastLimit, Term
from bot.core.world import World
from bot.rules.house.acting_rows import leads_in
from bot.rules.house.file.fields import Written
from bot.rules.house.file.steps.step import Step, every_step
from bot.rules.house.rules import Rules

Names = frozenset[str]
NeedsByWorld = Callable[[World], "Needs"]


def held(condition: str) -> str:
    """A condition's name among the names of values."""
    return f"has {condition}"


class Needs:
    """Found by going backwards through the steps, until nothing more turns out to be read."""

    def __init__(self, rules: Rules, programs: Sequence[Sequence[Step]], acting: Names) -> None:
        """`acting` names the tables that have `bonus` or `then`."""
        self._acting = acting
        self._rules, file = rules, rules.file
        self.formulas: set[Written] = set()
        self._firing = [threshold for threshold in file.thresholds if threshold.do]
        standing = [*filter(None, [file.cap, file.end]), *(t.score for t in self._firing)]
        self._standing = self._read(standing) | {"score", "pool"}
        # What a sheet must remember from one action or dawn to the next.
        self.kept: Names = self._standing
        self._in_threshold = False
        # What must be known after and before each routine, whichever step has run it.
        self._after: dict[str, Names] = {}
        self._entering: dict[str, Names] = {}
        self._tracks_read: dict[str, bool] = {}
        known = None
        while known != (known := self._found()):
            for steps in programs:
                self.kept |= self._before(steps, self.kept) - rules.rolls - file.inputs.keys()
            for name, live in list(self._after.items()):
                self._entering[name] = self._before(file.routines[name], live)

    def between_repeats(self, routine: str) -> Names:
        """What must be known before, between and after the repeats of a routine."""
        return self._after[routine]

    def is_read(self, track: str) -> bool:
        """Whether the score or the pool feeds anything but itself."""
        if track not in self._tracks_read:
            own = {step.may.sets.get(track) for step in self._rules.file.steps()}
            self._tracks_read[track] = track in self._rules.names(self.formulas - own)
        return self._tracks_read[track]

    def _found(self) -> tuple[object, ...]:
        return self.kept, len(self.formulas), dict(self._after), dict(self._entering)

    def _read(self, formulas: Iterable[Written]) -> Names:
        self.formulas.update(formulas := list(formulas))
        terms = [term for written in formulas for term in self._rules.terms(written)]
        return frozenset(held(t.name) if t.op == "has" else t.name for t in terms if t.name)

    def _before(self, steps: Sequence[Step], live: Names) -> Names:
        """What must be known before these steps, for `live` to be known after them."""
        for step in reversed(steps):
            if step.may.branches:
                live = Names().union(*(self._before(branch, live) for branch in step.may.branches))
            if step.may.roll:
                live -= {step.may.roll.name}
            if routines := self._rules.routines_of(step):
                once = bool(step.may.routine) and not step.may.repeat
                live = self._before_routines(routines, live, once=once)
            live = self._before_setting(step.may.sets, live)
            if step.may.gain:
                live = self._before_gain(live)
            if self._formulas_matter(step):
                live |= self._read(step.formulas)
        return live

    def _before_routines(self, names: Sequence[str], live: Names, *, once: bool) -> Names:
        """Unless one is played exactly once, any may follow any other, or none be played."""
        entering = Names().union(*(self._entering.get(name, ()) for name in names))
        if not once:
            live |= entering
        for name in names:
            self._after[name] = self._after.get(name, Names()) | live
        return entering if once else live

    def _before_setting(self, sets: dict[str, Written], live: Names) -> Names:
        for name, written in reversed(sets.items()):
            if name == "score":
                live = self._before_gain(live)
            if name in ("score", "pool"):
                live |= self._read([written])
            elif name in live:
                live = live - {name} | self._read([written])
        return live

    def _before_gain(self, live: Names) -> Names:
        """Any threshold may fire, any number of times. Their own gains fire none."""
        live |= self._standing
        if not self._in_threshold:
            self._in_threshold, known = True, None
            while known != (known := live):
                live = live.union(*(self._before(t.do, live) for t in self._firing))
            self._in_threshold = False
        return live

    def _formulas_matter(self, step: Step) -> bool:
        if step.may.change_odds:
            # Which row of a table comes up changes no later chance, unless its rows act.
            # The odds do read `choose`, to say whether there was a choice.
            return step.may.ask or not step.may.table or step.may.table in self._acting
        inside = (one.may for branch in step.may.branches for one in every_step(branch))
        return any(may.change_odds or self.formulas & {*may.sets.values()} for may in inside)

    @cached_property
    def watches(self) -> dict[str, Watch]:
        """What is looked at in each named roll, besides any test of its total."""
        watches = dict.fromkeys(self._rules.rolls, Watch(total=False))
        for term in (term for written in self.formulas for term in self._rules.terms(written)):
            if term.name in watches and (term.op == "name" or term.op in LOOKS):
                watches[term.name] = self._watching(watches[term.name], term)
        return watches

    def _watching(self, watch: Watch, term: Term) -> Watch:
        if term.op != "count":
            return watch._replace(**{"total" if term.op == "name" else term.op: True})  # type: ignore[arg-type]
        try:
            faces = [reduce(arg, self._dials) for arg in term.args]
        except PastLimit:
            faces = [term]
        if isinstance(faces[0], int) and isinstance(faces[-1], int):
            return watch._replace(counts=tuple(sorted({*watch.counts, (faces[0], faces[-1])})))
        return watch._replace(faces=True)

    def _dials(self, term: Term, parts: tuple[Node, ...]) -> Node:
        dial = self._rules.dials.get(term.name) if term.op == "name" else None
        return reduce(dial.formula.tree, self._dials) if dial else unknown(term, parts)


def needs_by_world(rules: Rules, programs: Sequence[Sequence[Step]]) -> NeedsByWorld:
    """They depend on what a campaign's tables do."""
    found = lru_cache(maxsize=16)(lambda over, acting: Needs(over, programs, acting))
    return lambda world: found(rules.with_leads(leads_in(world.tables)), rules.acting.tables(world))
