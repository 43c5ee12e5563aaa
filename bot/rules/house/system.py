"""The system that one file makes, with its dials as one campaign has turned them."""

import re
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

from bot.core.dials import DEFAULT, Dial
from bot.core.errors import Refusal
from bot.core.events import ConditionGained, Event
from bot.core.formula import read_formula
from bot.core.sheet import HIGHEST_SCORE
from bot.core.tables import Table, TableSpec
from bot.core.text import clip, fold
from bot.core.text.keyboards import with_lone_d
from bot.core.world import Section, World
from bot.rules.house import consequences, play, spell_counts
from bot.rules.house.checks import check
from bot.rules.house.descent import descent, stand_ins
from bot.rules.house.file.faults import Fault
from bot.rules.house.file.fields import Written
from bot.rules.house.file.reader import KEPT, read_file
from bot.rules.house.library import text_in
from bot.rules.house.rulebook import credit, rulebook
from bot.rules.house.rules import Rules
from bot.rules.house.sheet import LOST, MARK_NOUN, HouseSheet, stats_text
from bot.rules.house.spell_lists import LISTS, spell_list, spellbook
from bot.rules.shared.spell_list import SPELLS

KEY = "house"
# About what a system takes beside its file, and each term of its formulas once it has been played.
_SYSTEM_BYTES, _TERM_BYTES = 12_000, 60
# The formulas of the dials that differ from the file's, in the file's order.
Turned = tuple[tuple[str, str], ...]


@dataclass(frozen=True, eq=False, kw_only=True)
class HouseSystem(play.Playable):
    turned: Turned

    @cached_property
    def inline_tables(self) -> dict[str, Table]:
        file = self.rules.file
        return {
            spec.name: spell_list(file.spells) if spec is SPELLS else file.tables[spec.name]
            for spec in self.tables
        }

    def __reduce__(self) -> tuple[Callable[..., Any], tuple[Any, ...]]:
        return system_of, (self.rules.text, self.turned)


@dataclass(frozen=True)
class HouseDial(Dial):
    """It takes any formula that could stand in its place in the file."""

    text: str = ""
    others: Turned = ()

    def parse(self, typed: str) -> str:
        typed = with_lone_d(typed, re.findall(r"\w+", fold(self.text)))
        formula = read_formula(self.default if fold(typed) == DEFAULT else typed)
        own = formula.tree == read_formula(self.default).tree
        try:
            _rules(self.text, dict(self.others) | ({} if own else {self.name: formula.text}))
        except Fault as fault:
            where = f"That does not fit line {fault.line} of the rules. " if fault.line else ""
            raise Refusal(where + fault.cause) from None
        return self.default if own else formula.text


def _rules(text: str, turned: Mapping[str, str]) -> Rules:
    file = read_file(text).file
    dials = file.dials | {name: Written(read_formula(to), 0) for name, to in turned.items()}
    check(rules := Rules(text, file, dials))
    return rules


def vary(world: World) -> HouseSystem:
    reading, key = read_file(text_in(world)), Section.SETTING.key
    turned = tuple((name, to) for name in reading.file.dials if (to := world.state.get(key(name))))
    try:
        return _system_for(reading.text, turned)
    except Fault:
        return system_of(reading.text, _fitting(reading.text, turned))


def _fitting(text: str, turned: Turned) -> Turned:
    """An undo in 1.1.0 could leave a dial as it was turned under a later file. It does nothing."""
    kept: Turned = ()
    for dial in turned:
        with suppress(Fault):
            kept = system_of(text, (*kept, dial)).turned
    return kept


def system_of(text: str, turned: Turned) -> HouseSystem:
    """Raises a Fault unless the file can be played."""
    # Its file is asked for too, so that the cache goes on counting it while a system holds it.
    return _system_for(read_file(text).text, turned)


def _system_for(text: str, turned: Turned) -> HouseSystem:
    system: HouseSystem | None = KEPT.get(key := (text, turned))
    if system is None:
        rules = _rules(text, dict(turned))
        size = _SYSTEM_BYTES + _TERM_BYTES * sum(map(rules.size, rules.formulas()))
        system = KEPT.add(key, _system(rules, turned), size)
    return system


def _system(rules: Rules, turned: Turned) -> HouseSystem:
    file = rules.file
    return HouseSystem(
        rules=rules,
        turned=turned,
        key=KEY,
        title="House rules",
        credit=credit(rules),
        score_name=file.score,
        pool_name=rules.pool_name,
        highest=HIGHEST_SCORE,
        mark_noun=MARK_NOUN,
        sheet=HouseSheet,
        settings=tuple(_dial(rules, name, turned) for name in file.dials),
        tables=(*_specs(rules), SPELLS) if file.spells in LISTS else _specs(rules),
        routines=tuple(file.routines),
        play_routine=play.play_routine,
        check_leads=partial(_check_leads, rules),
        actions=(play.CAST, play.DO),
        cast=play.CAST,
        spellbook=spellbook(file.spells),
        known_spells=spell_counts.names,
        conditions=tuple(dict.fromkeys((*rules.conditions, LOST))),
        grave=_is_lost,
        remedies=_remedies,
        dawn=play.dawn,
        heft=rules.heft,
        # Enough for `gain: d20`: a score for each face, and one for no gain.
        scores_listed=21,
        dawn_waits=partial(play.dawn_waits, rules),
        asks_midway=any(step.may.ask for step in file.steps()),
        adjust=play.adjust,
        settle=play.settle,
        track=lambda sheet: consequences.track(rules, sheet)[0],
        track_name=lambda sheet: consequences.track(rules, sheet)[1],
        figures=partial(consequences.figures, rules),
        secret_figures=partial(consequences.secret_figures, rules),
        tell_figures=partial(consequences.tell_figures, rules),
        effects=partial(consequences.effects, rules),
        due=partial(consequences.due, rules),
        thresholds=partial(consequences.thresholds, rules),
        cures=partial(consequences.cures, rules),
        marks_add_up=rules.acting.marks_add_up,
        row_kind=rules.acting.row_kind,
        descent=descent(rules),
        rulebook=partial(rulebook, rules),
        vary=vary,
        demo_party=_party(rules),
        demo_tips=_tips(rules),
    )


def _check_leads(rules: Rules, leads: Mapping[str, Collection[str]]) -> None:
    try:
        if (changed := rules.with_leads(leads.get)) is not rules:
            check(changed)
    except Fault as fault:
        where = f"A row's `then` in this campaign's tables does not fit line {fault.line}"
        raise Refusal(f"{where} of the rules. {fault.cause}") from None


def _dial(rules: Rules, name: str, turned: Turned) -> HouseDial:
    own = rules.file.dials[name]
    return HouseDial(
        name,
        (own.formula.text,),
        clip(own.remark, 100) or "A dial of the house rules",
        text=rules.text,
        others=tuple(pair for pair in turned if pair[0] != name),
    )


def _specs(rules: Rules) -> tuple[TableSpec, ...]:
    """Tables of marks come first. One that no step uses is for a GM to give marks from."""
    tables = rules.file.tables
    passing = {step.may.show_from for step in rules.file.steps()} - {*rules.mark_tables}
    return tuple(
        TableSpec(
            name,
            "Passing results" if name in passing else "Lasting marks",
            die=tables[name].size,
            marks=name not in passing,
        )
        for name in dict.fromkeys([*rules.mark_tables, *tables])
    )


def _is_lost(event: Event) -> bool:
    return isinstance(event, ConditionGained) and event.name == LOST


def _remedies(event: Event) -> str:
    if not _is_lost(event):
        return ""
    return "`/gm condition name:lost on:False` ends it, until the rules' `end` next holds."


def _party(rules: Rules) -> dict[str, dict[str, Any]]:
    stats = stats_text(stand_ins(rules, list(rules.asked)))
    second = stats_text(stand_ins(rules, list(rules.file.stats)))
    return {"Mira": {"stats": stats} if stats else {}, "Odo": {"stats": second} if second else {}}


def _tips(rules: Rules) -> tuple[str, ...]:
    which = " level:2" if "" in rules.levelled else ""
    spell = " spell:Sleep" if "" in rules.spelled else ""
    if rules.file.spells in LISTS:
        spell, which = "", " spell:Fireball"
    needy = rules.levelled | rules.spelled
    plain = (name for name in rules.file.actions if name.isalnum() and name not in needy)
    action = [f"/house do action:{name}" for name in plain][:1]
    return (f"/cast{spell}{which}", f"/odds{which}", *action, "/house export")
