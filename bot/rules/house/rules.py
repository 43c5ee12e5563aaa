"""A file with its dials as they stand, and what can be known of it without playing."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from bot.core.cures import Cure
from bot.core.formula.tree import DICE, Node, Term, walk
from bot.core.text import listing, naming
from bot.rules.house.acting_rows import ActingRows, Leads, RowRoutines, leads_in
from bot.rules.house.file.fields import Written
from bot.rules.house.file.model import Number, RuleFile
from bot.rules.house.file.steps.step import Step, every_step
from bot.rules.house.file.steps.words import Words, title

BUILT_IN = ("level", "score", "pool", "marks", "day")
SEE_RULES = naming("see ", "/rules")
# A dawn that reaches its limit of work costs about this many ordinary ones: 4.6 ms against 0.05.
_HEAVIEST = 100
_SCORE = Term("name", (), "score")


@dataclass(frozen=True, eq=False)
class Rules:
    text: str
    file: RuleFile
    dials: Mapping[str, Written]
    # Where a campaign's own tables lead to other routines than the file's do.
    own_row_routines: RowRoutines | None = None
    _terms: dict[Written, tuple[Term, ...]] = field(default_factory=dict)
    _sizes: dict[Written, int] = field(default_factory=dict)
    _briefs: dict[int, str] = field(default_factory=dict)

    def terms(self, written: Written) -> tuple[Term, ...]:
        """Every term of a formula and of the dials that it reads. Check its size first."""
        if written not in self._terms:
            self._terms[written] = tuple(self.walk(written.formula.tree))
        return self._terms[written]

    def size(self, written: Written | None) -> int:
        """The work that a formula takes, as the count of its terms and numbers."""
        if written and written not in self._sizes:
            numbers = (isinstance(arg, int) for term in self.terms(written) for arg in term.args)
            self._sizes[written] = max(1, len(self.terms(written)) + sum(numbers))
        return self._sizes[written] if written else 0

    def walk(self, node: Node) -> Iterator[Term]:
        for term in walk(node):
            yield term
            if term.op == "name" and term.name in self.dials:
                yield from self.terms(self.dials[term.name])

    def names(self, formulas: Iterable[Written]) -> set[str]:
        """The values that some formulas read, through any dials."""
        return {t.name for written in formulas for t in self.terms(written) if t.op == "name"}

    def has_dice(self, written: Written) -> bool:
        return any(term.op in DICE for term in self.terms(written))

    def with_leads(self, leads: Leads) -> "Rules":
        """These rules over a campaign's tables, which need not be the file's."""
        if not self.file.routines:
            return self
        found = self.acting.routines(leads)
        return self if dict(found) == self.row_routines else _with_row_routines(self, found)

    @cached_property
    def row_routines(self) -> dict[str, tuple[str, ...]]:
        own = self.own_row_routines
        return dict(self.acting.routines(leads_in(self.file.tables)) if own is None else own)

    def routines_of(self, step: Step) -> tuple[str, ...]:
        """Those that a step plays, by name or through a row's `then`."""
        may = step.may
        return (may.routine,) if may.routine else self.row_routines.get(may.table, ())

    def played(self, steps: Iterable[Step]) -> list[Step]:
        """Each step that these can lead to, by branches, rows and routines, once and in order."""
        found, seen, pending = [], set[str](), [every_step(steps)]
        while pending:
            if (step := next(pending[-1], None)) is None:
                pending.pop()
                continue
            found.append(step)
            new = [name for name in self.routines_of(step) if name not in seen]
            seen.update(new)
            pending += (every_step(self.file.routines[name]) for name in reversed(new))
        return found

    def with_thresholds(self, steps: Iterable[Step]) -> list[Step]:
        """As `played`, with the steps of any threshold that they can set off."""
        played = self.played(steps)
        return played + self.fired if any(step.may.raise_score for step in played) else played

    @cached_property
    def fired(self) -> list[Step]:
        """Each step that a threshold can play."""
        return self.played(step for threshold in self.file.thresholds for step in threshold.do)

    def in_brief(self, steps: Sequence[Step]) -> str:
        """The first four things that one of the file's lists of steps can bring, in plain text."""

        def brought(some: Iterable[Step]) -> list[str]:
            found = (step.word(self.words).brings for step in self.played(some))
            return list(dict.fromkeys(filter(None, found)))

        if id(steps) not in self._briefs:
            text = listing(brings[:4], "and") if (brings := brought(steps)) else ""
            played = self.played(steps)
            unsure = any(brought(branch) for step in played for branch in step.may.branches)
            unsure |= any(step.may.table in self.row_routines for step in played)
            self._briefs[id(steps)] = f"perhaps {text}" if unsure else text
        return self._briefs[id(steps)]

    def formulas(self) -> Iterator[Written]:
        """Every formula of the file, less the dials, which count only where they are read."""
        yield from (written for _, written in self.file.standing())
        yield from self.file.figures.values()
        yield from (written for step in self.file.steps() for written in step.formulas)

    def _actions_using(self, names: Collection[str]) -> frozenset[str]:
        """Those that read or set any of these names. The cast is ""."""

        def uses(step: Step) -> bool:
            return any(name in names for name in (*step.may.sets, *self.names(step.formulas)))

        actions = {"": self.file.cast, **self.file.actions}.items()
        return frozenset(n for n, steps in actions if any(map(uses, self.with_thresholds(steps))))

    @cached_property
    def levelled(self) -> frozenset[str]:
        """The actions that need a level."""
        return self._actions_using(["level"])

    @cached_property
    def spelled(self) -> frozenset[str]:
        """The actions that need a spell's name."""
        return self._actions_using(self.file.spell_counters)

    @cached_property
    def cures(self) -> tuple[Cure, ...]:
        named = self.file.cures
        names = filter(self._only_cures, self.file.actions) if named is None else named
        return tuple(map(self._cure, names))

    def _only_cures(self, action: str) -> bool:
        """Whether it can undo something, and adds nothing."""
        mays = [step.may for step in self.played(self.file.actions[action])]
        harms = any(may.gain or may.mark_from or may.give for may in mays)
        return not harms and any(may.cure or may.sets for may in mays)

    def _cure(self, action: str) -> Cure:
        need = "spell" if action in self.spelled else "level" if action in self.levelled else ""
        brief = self.in_brief(self.file.actions[action])
        takes = naming(brief and f"{brief}; ", "/house do", f" takes its {need}")
        terms = takes if need else brief or SEE_RULES
        return Cure("do", title(action), terms, {"action": action}, not need)

    @cached_property
    def switches(self) -> frozenset[Term]:
        """Stats and inputs that are 0 unless they are given, such as `cleric`. No step sets one."""
        file = self.file
        names = {name for name, stat in file.stats.items() if stat.default == 0}
        names |= {name for name, default in file.inputs.items() if default.formula.tree == 0}
        names -= {name for step in file.steps() for name in step.may.sets}
        return frozenset(Term("name", (), name) for name in names)

    @cached_property
    def repeats(self) -> bool:
        return any(step.may.repeat for step in self.file.steps())

    @cached_property
    def looks_at_marks(self) -> bool:
        """Whether any step goes by which marks are held."""
        return any(step.may.avoid_held or step.may.unmark for step in self.file.steps())

    @cached_property
    def relieved(self) -> tuple[str, ...]:
        return tuple(step.may.end for step in self.file.steps() if step.may.end)

    @cached_property
    def heft(self) -> int:
        """A dawn's worst cost. Only a threshold or a routine can make a step run more than once."""
        steps = self.played(self.file.dawn)
        runs = [step.may.routine for step in steps if step.may.routine]
        fires = self.fired and any(step.may.raise_score for step in steps)
        # A campaign's own rows may name any routine.
        repeats = any(s.may.repeat or (s.may.table and self.file.routines) for s in steps)
        if fires or repeats or len(runs) > len(set(runs)):
            return _HEAVIEST
        formulas = [*self.file.figures.values(), *(w for step in steps for w in step.formulas)]
        terms = sum(len(self.terms(written)) for written in formulas)
        return min(1 + (4 * len(steps) + terms) // 16, _HEAVIEST)

    @cached_property
    def own_names(self) -> list[tuple[int, str, str]]:
        """Each name that the file gives to a value: its line, the name, and what it is."""
        file = self.file
        declared: dict[str, Mapping[str, Number | Written]] = {
            "a stat": file.stats,
            "a counter": file.counters,
            "a spell counter": file.spell_counters,
            "an input": file.inputs,
            "a dial": file.dials,
        }
        named = [(v.line, n, kind) for kind, some in declared.items() for n, v in some.items()]
        return named + [(s.line, s.may.roll.name, "a roll") for s in file.steps() if s.may.roll]

    @cached_property
    def has_own_spell(self) -> bool:
        """Whether `{spell}` is one of the file's values, and not the spell's name."""
        return any(name == "spell" for _, name, _ in self.own_names)

    @cached_property
    def rolls(self) -> frozenset[str]:
        return frozenset(step.may.roll.name for step in self.file.steps() if step.may.roll)

    @cached_property
    def roll_titles(self) -> dict[Written, str]:
        """By each roll's formula. Two tests called `save` in one action are Save and Save 2."""
        file, titles = self.file, dict[Written, str]()
        fired = [step for threshold in file.thresholds for step in threshold.do]
        elsewhere: set[str] = set()
        for steps in (file.cast, file.dawn, *file.actions.values(), fired, *file.routines.values()):
            tests: list[str] = []
            for dice in filter(None, (step.may.roll for step in self.played(steps))):
                clashes = steps is fired and dice.target and dice.name in elsewhere
                name = f"threshold {dice.name}" if clashes else dice.name
                tests += [name] if dice.target else []
                nth = tests.count(name) if dice.target else 1
                titles.setdefault(dice.formula, f"{title(name)} {nth}" if nth > 1 else title(name))
            elsewhere.update(tests)
        return titles

    @cached_property
    def given_conditions(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(step.may.give for step in self.file.steps() if step.may.give))

    @cached_property
    def conditions(self) -> tuple[str, ...]:
        """Those that it gives, ends or asks about."""
        read = (t.name for written in self.formulas() for t in self.terms(written) if t.op == "has")
        return tuple(dict.fromkeys((*self.given_conditions, *self.relieved, *read)))

    @cached_property
    def mark_tables(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(s.may.mark_from for s in self.file.steps() if s.may.mark_from))

    @cached_property
    def acting(self) -> ActingRows:
        return ActingRows(self.file)

    @cached_property
    def pool_name(self) -> str | None:
        is_set = any("pool" in step.may.sets for step in self.file.steps())
        used = is_set or "pool" in self.names(self.formulas())
        return self.file.pool or ("Pool" if used else None)

    @cached_property
    def words(self) -> Words:
        file = self.file
        tracks = {"score": file.score, "pool": self.pool_name or "", "level": file.level}
        return Words(tracks, self.dials, self.rolls, file.counters, len(self.mark_tables) > 1)

    @cached_property
    def bonus_names(self) -> dict[str, str]:
        """Where a roll's working calls a number by another name than a formula does, or by none."""
        named = {name: label for name, label in self.words.tracks.items() if label}
        return named | {name.replace("_", " "): "" for name in self.file.unlisted}

    @cached_property
    def track_moves_with_day(self) -> bool:
        return "day" in self.names(filter(None, [self.file.cap, self.file.end]))

    @cached_property
    def end_limits(self) -> tuple[tuple[Node, int], ...]:
        """What `end` compares the score with, and how far beyond that the score must go."""
        end = self.file.end
        plain = end and self.terms(end).count(_SCORE) == 1
        return tuple(_limits(end.formula.tree)) if end and plain else ()

    @cached_property
    def asked(self) -> tuple[str, ...]:
        return tuple(name for name, stat in self.file.stats.items() if stat.default is None)


def _limits(end: Node) -> Iterator[tuple[Node, int]]:
    match end:
        case Term("or", parts):
            yield from (limit for part in parts for limit in _limits(part))
        case Term("compare", (left, right), ">=" | ">" | "==" as sign) if left == _SCORE:
            yield right, int(sign == ">")
        case Term("compare", (left, right), "<=" | "<" | "==" as sign) if right == _SCORE:
            yield left, int(sign == "<")


@lru_cache(maxsize=64)
def _with_row_routines(rules: Rules, routines: RowRoutines) -> Rules:
    return Rules(rules.text, rules.file, rules.dials, routines)
