"""Checks that a file's keys agree with each other, so that no fault waits for the first cast."""

from collections.abc import Collection, Iterable

from bot.core.formula import no_such_name
from bot.core.formula.parser import FUNCTIONS_ONLY, READS_AS_DICE, WORDS
from bot.core.formula.tree import DICE, LOOKS, Term, depth, walk
from bot.core.tables import AGAIN
from bot.core.text import fold, listing, quote, suggest
from bot.rules.house.file.faults import NAMES_LIMIT, STEP_LIMIT, TERM_DEPTH, TERM_LIMIT, Fault
from bot.rules.house.file.fields import SpellName, Written
from bot.rules.house.file.steps.step import Step
from bot.rules.house.order import check_circles, check_refusals
from bot.rules.house.rules import BUILT_IN, Rules

_RESERVED = frozenset({*BUILT_IN, "reached", *FUNCTIONS_ONLY, *WORDS})


def check(rules: Rules) -> None:
    """Raise the first Fault that is found."""
    file, kinds = rules.file, _kinds(rules)
    steps = list(file.steps())
    if extra := steps[STEP_LIMIT:]:
        raise Fault(extra[0].line, f"A file has at most {STEP_LIMIT} steps. Remove some.")
    for written in sorted([*rules.dials.values(), *rules.formulas()], key=lambda w: w.line):
        _check_names(rules, kinds, written)
    _check_sizes(rules)
    for step in steps:
        _check_step(rules, kinds, step)
    check_circles(rules)
    _check_lists(rules)
    standing = [(f"`{key}`", written) for key, written in file.standing()]
    for what, written in (*standing, *(("A figure", w) for w in file.figures.values())):
        _refuse_dice(rules, written, what)
        _refuse_rolled_inputs(rules, written, what)
        _refuse_reached(rules, written)
    for program in (file.cast, file.dawn, *file.actions.values()):
        for written in (written for step in rules.played(program) for written in step.formulas):
            _refuse_reached(rules, written)
    _check_dawn(rules)
    check_refusals(rules)
    if len(rules.conditions) > NAMES_LIMIT:
        raise Fault(steps[-1].line, f"A file names at most {NAMES_LIMIT} conditions. Remove some.")


def check_new(rules: Rules, settings: Collection[str]) -> None:
    """Refuse a dial named like a setting. A stored file is spared, as the setting may be newer."""
    for name, written in rules.dials.items():
        if name in settings:
            raise Fault(written.line, _taken(name, "is one of the campaign's settings"))


def _taken(name: str, why: str) -> str:
    return f"The name {quote(name)} is taken: it {why}. Choose another."


def _kinds(rules: Rules) -> dict[str, str]:
    """What each of the file's own names is."""
    kinds: dict[str, str] = {}
    for line, name, kind in sorted(rules.own_names):
        if name in _RESERVED:
            raise Fault(line, _taken(name, "already means something in formulas"))
        if READS_AS_DICE.fullmatch(name):
            raise Fault(line, _taken(name, "reads as dice"))
        if kinds.setdefault(name, kind) != kind:
            raise Fault(line, _taken(name, f"is {kinds[name]} already"))
    return kinds


def _unknown(rules: Rules, name: str, known: Collection[str]) -> str:
    for key, called in (
        ("score", rules.file.score),
        ("pool", rules.file.pool),
        ("level", rules.file.level),
    ):
        if name == fold(called).replace(" ", "_"):
            return f"Formulas call {quote(called)} `{key}`. Write that."
    said = no_such_name(name, known)
    return said if suggest(name, known, 1) else f"{said} Or add it under `stats` or `counters`."


def _check_names(rules: Rules, kinds: dict[str, str], written: Written) -> None:
    if isinstance(written, SpellName):
        return
    for term in walk(written.formula.tree):
        if term.op == "name" and not (term.name in kinds or term.name in (*BUILT_IN, "reached")):
            raise Fault(written.line, _unknown(rules, term.name, [*kinds, *BUILT_IN]))
        if term.op in LOOKS and term.name not in rules.rolls:
            unknown = no_such_name(term.name, sorted(rules.rolls), "roll")
            raise Fault(written.line, f"{unknown} `{term.op}` takes the name that `as` gives one.")


def _check_sizes(rules: Rules) -> None:
    """Dials are measured and not written out: ten that each read the next twice would be vast."""
    dials: dict[str, tuple[int, int]] = {}

    def measure(written: Written, within: tuple[str, ...]) -> tuple[int, int]:
        terms = list(walk(written.formula.tree))
        read = [t.name for t in terms if t.op == "name" and t.name in rules.dials]
        for name in read:
            if name in within:
                circle = " → ".join(f"`{n}`" for n in (*within[within.index(name) :], name))
                cause = f"Dials depend on each other in a circle: {circle}. Break it."
                raise Fault(written.line, cause)
            if name not in dials:
                dials[name] = measure(rules.dials[name], (*within, name))
        size = len(terms) + sum(dials[name][0] for name in read)
        deep = depth(written.formula.tree) + max((dials[name][1] for name in read), default=0)
        if size > TERM_LIMIT or deep > TERM_DEPTH:
            raise Fault(
                written.line,
                f"With its dials written out, a formula has at most {TERM_LIMIT} terms, nested "
                f"{TERM_DEPTH} deep. Make it simpler.",
            )
        return size, deep

    for name, written in rules.dials.items():
        measure(written, (name,))
    for written in rules.formulas():
        measure(written, ())
        for term in rules.terms(written):
            if term.op == "count" and any(_rolls(rules, arg) for arg in term.args):
                raise Fault(written.line, "`count` takes faces, not dice. Roll those first.")
    standing = (written for _, written in rules.file.standing())
    _check_total(rules, standing, "`start`, `cap`, `end`, `at` and `every`")
    _check_total(rules, rules.file.figures.values(), "The figures")


def _check_total(rules: Rules, formulas: Iterable[Written], what: str) -> None:
    total = 0
    for written in formulas:
        if (total := total + len(rules.terms(written))) > TERM_LIMIT:
            cause = f"{what} have at most {TERM_LIMIT} terms in all. Make them simpler."
            raise Fault(written.line, cause)


def _rolls(rules: Rules, node: Term | int) -> bool:
    return any(term.op in DICE for term in rules.walk(node))


def _check_step(rules: Rules, kinds: dict[str, str], step: Step) -> None:
    file, may = rules.file, step.may
    if may.table and may.table not in file.tables:
        unknown = no_such_name(may.table, file.tables, "table")
        raise Fault(step.line, f"{unknown} A table is listed under `tables`.")
    if may.routine and may.routine not in file.routines:
        unknown = no_such_name(may.routine, file.routines, "routine")
        raise Fault(step.line, f"{unknown} A routine's steps go under its name, in `routines`.")
    if may.clear in file.counters:
        raise Fault(step.line, f"`clear` is for spell counters. Use `set`, with `{may.clear}: 0`.")
    if may.clear and may.clear not in file.spell_counters:
        unknown = no_such_name(may.clear, file.spell_counters, "spell counter")
        raise Fault(step.line, f"{unknown} One is listed under `spell_counters`.")
    # A dial's dice are shown unrolled, so that showing a dial never limits how it can be turned.
    for written in (one for one in may.show if one.formula.has_dice):
        _refuse_dice(rules, written, "A value in braces")
    settable = [*file.counters, *file.spell_counters, *file.stats, "pool", "score"]
    for name, written in may.sets.items():
        if name in settable:
            continue
        if name in kinds or name in _RESERVED:
            cause = f"{quote(name)} is {kinds.get(name, 'built in')}, and cannot be set."
            raise Fault(written.line, f"{cause} Set a counter, a stat, `pool` or `score`.")
        raise Fault(written.line, _unknown(rules, name, settable))


def _check_lists(rules: Rules) -> None:
    file = rules.file
    counters = [*file.counters, *file.spell_counters]
    for name, line in file.unlisted.items():
        if name not in counters:
            unknown = no_such_name(name, counters, "counter")
            raise Fault(line, f"{unknown} List it under `counters` too.")
    for name, steps in file.routines.items():
        if name in file.tables or name == AGAIN:
            why = "is a table's" if name in file.tables else "means a row's own table"
            raise Fault(
                steps[0].line, _taken(name, f"{why}, and `then` could not name the routine")
            )
    for name, line in (file.cures or {}).items():
        if name not in file.actions:
            unknown = no_such_name(name, file.actions, "action")
            raise Fault(line, f"{unknown} A cure's steps go under `actions`.")


def _check_dawn(rules: Rules) -> None:
    for step in rules.played(rules.file.dawn):
        for name, written in step.may.sets.items():
            if name in rules.file.spell_counters:
                raise Fault(
                    written.line,
                    f"No spell is in hand at dawn, so `{name}` cannot be set then. "
                    f"`- clear: {name}` puts it back to 0 for every spell.",
                )


def _refuse_rolled_inputs(rules: Rules, written: Written, what: str) -> None:
    for name in sorted(rules.names([written]) & rules.file.inputs.keys()):
        if rules.file.inputs[name].formula.has_dice:
            cause = f"{what} cannot read `{name}`, which is dice. Have a step set a counter to it."
            raise Fault(written.line, cause)


def _refuse_dice(rules: Rules, written: Written, what: str) -> None:
    if rules.has_dice(written):
        dials = [
            f"`{n}`" for n in sorted(written.formula.names) if _rolls(rules, Term("name", (), n))
        ]
        through = f", as the dial {listing(dials, 'and')} does" if dials else ""
        raise Fault(
            written.line,
            f"{what} cannot roll dice{through}. Only steps roll: use a `roll` step, or a stat "
            "that each player rolls for.",
        )


def _refuse_reached(rules: Rules, written: Written) -> None:
    if "reached" in rules.names([written]):
        raise Fault(written.line, "`reached` has a value only in a threshold's `do`. Use `score`.")
