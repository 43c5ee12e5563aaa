"""What a file may do, but its author may not have meant. Each note is in Markdown."""

import re
from collections.abc import Collection, Iterator

from bot.core.formula.tree import LOOKS, Term, walk
from bot.core.sheet import SCORE_LIMIT
from bot.core.text import quote, suggest
from bot.rules.house.consequences import end_score
from bot.rules.house.file.fields import Written
from bot.rules.house.file.steps.step import Doubt, every_step
from bot.rules.house.interpreter.values import Values
from bot.rules.house.rules import Rules
from bot.rules.house.sheet import LOST, HouseSheet


def doubts(rules: Rules, spared: Collection[str]) -> Iterator[str]:
    """The names in `spared` may go unused without a note."""
    file = rules.file
    for key, name in (("score", file.score), ("pool", file.pool), ("level", file.level)):
        if name.isdecimal():
            what = "level" if key == "level" else "track"
            yield f"`{key}` is only what the {what} is called, so it is called {quote(name)}."
    read = {term.name for written in rules.formulas() for term in rules.terms(written)}
    lined = [doubt for step in file.steps() for doubt in step.doubts(read)]
    lined += [*_track(rules), *_thresholds(rules), *_formulas(rules), *_spell_counters(rules)]
    yield from (f"On line {line}, {doubt}" for line, doubt in sorted(lined))
    if any(row.verbatim for table in file.tables.values() for row in table.rows):
        yield "With `format: 1`, marked dice in rows stay as text. To roll them, write `format: 2`."
    yield from _unrolled(rules)
    yield from _unused(rules, spared)


def _track(rules: Rules) -> Iterator[Doubt]:
    file, new = rules.file, Values(rules, HouseSheet(), 0)
    at_dawn = (written for step in every_step(file.dawn) for written in step.formulas)
    for written in (*(written for _, written in file.standing()), *file.figures.values(), *at_dawn):
        if "level" in rules.names([written]):
            yield written.line, "`level` is a spell's, or else 0. For a caster's, add a stat."
    start = new.plain(file.start) if file.start else 0
    if not (end := file.end) or start is None:
        return
    new.sheet.score = max(start, 0)
    cap = file.cap.formula.number if file.cap else SCORE_LIMIT
    if number := end.formula.number:
        yield end.line, f"`end` always holds. For a score, write `score >= {number}`."
    elif new.plain(end):
        yield end.line, f"`end` holds from the start, when the score is {new.sheet.score:,}."
    elif cap is not None and (end_score(new) or 0) > cap:
        yield end.line, f"`end` is above the cap of {cap:,}, so no gain reaches it."


def _thresholds(rules: Rules) -> Iterator[Doubt]:
    for threshold in rules.file.thresholds:
        key, line = "at" if threshold.at else "every", threshold.score.line
        match threshold.score.formula.tree:
            case Term("compare" | "and" | "or"):
                yield line, f"a test comes to 1 or 0. Give only the score, as in `{key}: 5`."
            case Term("-", (int(low), int(high))) if low < high:
                yield line, f"`{low}-{high}` is a subtraction. Write `{key}: {low}`."
            case 0 if threshold.do:
                yield line, "no gain reaches 0, so this `do` never runs."
        if re.search(r"\{.+\}", threshold.effect):
            yield threshold.line, "the `effect` is shown as it stands. Only `say` fills in braces."


def _formulas(rules: Rules) -> Iterator[Doubt]:
    """Those that would mean something else in a rulebook."""
    for written in (*rules.dials.values(), *rules.formulas()):
        for term in walk(written.formula.tree):
            match term:
                case Term("or", (_, int(last))) if last:
                    yield written.line, f"`or {last}` always holds. Compare it too."
                case Term("compare", (_, Term("-", (int(low), int(high)))), "==") if low < high:
                    meant = f"A range is written `{low} <= roll <= {high}`."
                    yield written.line, f"`{low}-{high}` is a subtraction. {meant}"
                case Term("d", (_, 0)):
                    yield written.line, "a die with no sides gives 0. For 1 to 100, write `d%`."
                case Term("count", (int(low), int(high))) if low > high:
                    yield written.line, f"no die shows {low} to {high}. Give the lower face first."


def _spell_counters(rules: Rules) -> Iterator[Doubt]:
    file = rules.file
    for written in (*(written for _, written in file.standing()), *file.figures.values()):
        for name in sorted(rules.names([written]) & file.spell_counters.keys()):
            yield written.line, f"`{name}` is 0 on the sheet, where no spell is in hand."
    for name, written in (pair for step in rules.fired for pair in step.may.sets.items()):
        if name in file.spell_counters:
            yield written.line, f"`{name}` needs a spell, so a dawn or `/gm adjust` will stop here."


def _unrolled(rules: Rules) -> Iterator[str]:
    """A routine may read a roll that only some of its callers make."""
    found: dict[tuple[Written, str], bool] = {}
    for steps in rules.file.programs():
        made: set[str] = set()
        for step in rules.played(steps):
            made |= {step.may.roll.name} if step.may.roll else set()
            for written in step.formulas:
                read = {t.name for t in rules.terms(written) if t.op == "name" or t.op in LOOKS}
                for name in sorted(read & rules.rolls):
                    found[written, name] = found.get((written, name)) or name in made
    for written, name in (pair for pair, rolled in found.items() if not rolled):
        yield f"On line {written.line}, `{name}` is 0, since no step above it rolls it."


def _led_to(rules: Rules) -> list[str]:
    return list(dict.fromkeys(n for table in rules.file.tables.values() for n in table.leads_to))


def names_in_use(rules: Rules) -> set[str]:
    """The names that some step, row or formula refers to."""
    named = (name for step in rules.file.steps() for name in (step.may.table, step.may.routine))
    return {*named, *_led_to(rules), *rules.names(rules.formulas())}


def _unused(rules: Rules, spared: Collection[str]) -> Iterator[str]:
    given = (*rules.given_conditions, LOST)
    for name in (name for name in rules.conditions if name not in given):
        near = "".join(f" Did you mean {quote(other)}?" for other in suggest(name, given, 1))
        yield f"No step gives the condition {quote(name)}, so only a GM can.{near}"
    led_to = _led_to(rules)
    for name in (n for n in led_to if n not in rules.file.tables and n not in rules.file.routines):
        yield (
            f"A row's `then` names {quote(name)}, which is no table or routine of this file. "
            "`/table import` adds a table, if the campaign does not have it."
        )
    used = {*spared, *led_to, *(step.may.table for step in rules.file.steps())}
    for name in (name for name in rules.file.tables if name not in used):
        yield f"No step uses the table {quote(name)}."
    run = {*spared, *led_to, *(step.may.routine for step in rules.file.steps())}
    for name in (name for name in rules.file.routines if name not in run):
        yield f"Nothing runs the routine {quote(name)}."
    read = {*spared, *rules.names(rules.formulas())}
    for name in (name for name in rules.dials if name not in read):
        yield f"Nothing reads the dial `{name}`."
