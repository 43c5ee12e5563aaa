"""A house campaign's file: replacing it, and handing it out."""

import asyncio
from dataclasses import dataclass, replace
from typing import cast

from bot.core.errors import Refusal
from bot.core.events import Told
from bot.core.spells import REMEMBERED
from bot.core.tables import Table
from bot.core.tables.circles import refuse_circle
from bot.core.tables.places import Place
from bot.core.text import count, escape, listing
from bot.core.world import RULES, Section
from bot.intake.tables.bundled import bundled_tables
from bot.rules.house.adopting import Accepted, accept, carried_over, misfits
from bot.rules.house.events import RulesChanged
from bot.rules.house.file.faults import Fault
from bot.rules.house.file.formats import with_format
from bot.rules.house.file.joining import joined, new_rows
from bot.rules.house.file.rewriting import with_dials, without_tables
from bot.rules.house.file.rows import FIRST_FORMAT
from bot.rules.house.interpreter.values import missing_stats
from bot.rules.house.library import kept_dice_as_levels, preset, preset_meant
from bot.rules.house.play import read_stats
from bot.rules.house.system import KEY, HouseSystem, Turned, system_of
from bot.service import offload, settling
from bot.service.access.caller import Caller
from bot.service.access.campaign_world import SHARED_SETTINGS, world_of
from bot.service.access.seat import About, Seat, reading, writing
from bot.service.access.table_cache import rows_of, tables_loaded
from bot.service.access.viewer import EVERYONE
from bot.service.ledger.draft import Draft, patched, with_sheet
from bot.service.manage.tables import file_stem
from bot.service.play.comparison import compared
from bot.service.results import Download, Report
from bot.store import rule_files, table_copies
from bot.store.engine import Database
from bot.store.records import Character, Fields, Kind

_MISFITS_SHOWN = 10
# Changes to a campaign's state, where None removes a key.
Patch = dict[str, str | None]
# The campaign's own tables that have gained rows, by name, each with its hash.
Joins = dict[str, tuple[Table, str]]


@dataclass(frozen=True)
class Editable:
    campaign_id: int
    # The rules less their tables, or None if they cannot be parted.
    text: str | None
    whole: Download


@dataclass(frozen=True)
class StatsWanted:
    campaign_id: int
    # Each stat's value so far, or None if it is asked for.
    stats: dict[str, int | None]


def _house(seat: Seat) -> HouseSystem:
    seat.require_system(KEY)
    return cast(HouseSystem, seat.system)


async def require_gm(database: Database, caller: Caller) -> tuple[int, HouseSystem]:
    async with reading(database, caller) as seat:
        system = _house(seat)
        seat.require_gm("change its rules")
        return seat.campaign.id, system


async def stats_wanted(database: Database, caller: Caller, typed: str = "") -> StatsWanted:
    """A new character's stats, with those that are in `typed` filled in."""
    async with reading(database, caller) as seat:
        rules = _house(seat).rules
    defaults = {name: stat.default for name, stat in rules.file.stats.items()}
    return StatsWanted(seat.campaign.id, defaults | read_stats(rules, typed))


async def stats_lacking(
    database: Database, caller: Caller, whose: About
) -> tuple[StatsWanted, Character]:
    async with reading(database, caller, whose) as seat:
        rules, character = _house(seat).rules, seat.acting(*whose)
        missing = missing_stats(rules, seat.sheet(character))
        return StatsWanted(seat.campaign.id, dict.fromkeys(missing)), character


def _download(system: HouseSystem) -> Download:
    name, text = system.rules.file.name, with_dials(system.rules.text, dict(system.turned))
    text = with_format(text, FIRST_FORMAT)
    words = f"**{escape(name)}**, with its dials as they stand. `/house import` reads it back."
    return Download(words, f"{file_stem(name)}.yaml", text.encode())


async def export(database: Database, caller: Caller) -> Download:
    async with reading(database, caller) as seat:
        system = _house(seat)
    download = await asyncio.to_thread(_download, system)
    own = [
        name
        for name in Section.TABLE.names(seat.campaign.state)
        if name in system.rules.file.tables
    ]
    if seat.gm and own:
        names = listing((f"**{escape(name)}**" for name in own), "and")
        words = f"{download.text} It has the file's own {names}: `/table export` gives yours."
        words += " Yours stay when you import it, unless you change that table in the file."
        return replace(download, text=words)
    return download


async def editable(database: Database, caller: Caller) -> Editable:
    """The form shows each dial's default, so saving it never makes a turned value the default."""
    campaign_id, system = await require_gm(database, caller)
    text = await asyncio.to_thread(without_tables, system.rules.text)
    return Editable(campaign_id, text, await asyncio.to_thread(_download, system))


async def use(database: Database, caller: Caller, typed: str) -> Report:
    campaign_id, _ = await require_gm(database, caller)
    key = preset_meant(typed)
    caller = replace(caller, campaign_id=campaign_id)
    return await _adopt(database, caller, Accepted(preset(key), []), is_preset=True)


async def upload(database: Database, caller: Caller, content: bytes | str) -> Report:
    """Text comes from the form, which leaves the tables out, so they are kept."""
    campaign_id, system = await require_gm(database, caller)
    kept = system.rules.text if isinstance(content, str) else ""
    accepted = await offload.run(
        caller, accept, content, list(SHARED_SETTINGS), kept, doing="Reading the rules", brief=True
    )
    return await _adopt(database, replace(caller, campaign_id=campaign_id), accepted, kept)


async def _adopt(
    database: Database,
    caller: Caller,
    accepted: Accepted,
    form_of: str = "",
    *,
    is_preset: bool = False,
) -> Report:
    """`form_of` is the file that the form was opened on, if the text came from the form."""
    new = await asyncio.to_thread(system_of, accepted.text, ())
    async with writing(database, caller) as seat:
        seat.require_gm("change its rules")
        settled = await settling.settle(seat, seat.characters)
        old, draft = _house(seat), Draft(seat, Kind.SETTING)
        if form_of and form_of != old.rules.text:
            raise Refusal("The rules changed while I read yours. Try again.")
        patch = _dials_put_back(draft.report, old, new, _still_turned(old, new) if form_of else ())
        patch |= _left_behind(draft.state, old)
        joins = await _join_rows(draft, new, accepted)
        put_back = _tables_put_back(draft, old, new, accepted, is_preset)
        _refuse_circles(seat, new, joins, put_back)
        patch |= {Section.TABLE.key(name): copy for name, (_, copy) in joins.items()}
        patch |= {Section.TABLE.key(name): None for name in put_back}
        if forgets := kept_dice_as_levels(seat.world.rules):
            patch |= {key: None for key in draft.state if key.startswith(REMEMBERED)}
            draft.report.notes.append("Spells' levels are asked afresh, as they were dice.")
        patch[RULES] = await rule_files.add(seat.connection, seat.campaign.id, accepted.text)
        draft.record_world(patched(draft.state, patch), [Told(RulesChanged(new.rules.file.name))])
        _carry_sheets_over(draft, old, new, forgets)
        draft.report.notes += [f"⚠ {note}" for note in accepted.notes]
        report = await draft.commit()
    settling.mention(report, settled)
    _name_misfits(report, seat, old, new)
    report.notes.append("`/rules` words them, and `/gm undo` takes this back.")
    async with tables_loaded(database, [seat.campaign.id]):
        report.notes += await compared(seat, world_of(seat.campaign, accepted.text))
    return report


def _carry_sheets_over(draft: Draft, old: HouseSystem, new: HouseSystem, forgets: bool) -> None:
    for character in draft.seat.characters:
        sheet = draft.seat.sheet(character)
        kept = carried_over(old.rules, new.rules, sheet)
        if forgets:
            kept.own_spells = kept.secret_spells = ()
        if vars(kept) != vars(sheet):
            draft.record(character, with_sheet(character.fields, kept), [])


def _still_turned(old: HouseSystem, new: HouseSystem) -> Turned:
    """The turned dials whose lines in the form were left as they were."""
    was, turned = old.rules.file.dials, dict(old.turned)
    kept = tuple(
        (name, turned[name])
        for name, dial in new.rules.file.dials.items()
        if name in turned and dial.formula.tree == was[name].formula.tree
    )
    try:
        system_of(new.rules.text, kept)
    except Fault as fault:
        dials = listing((f"`{name}` is turned to {escape(to)}" for name, to in kept), "and")
        raise Refusal(
            f"These rules do not fit the dials as they stand: {dials}. {fault.cause} Change that "
            "dial's line too, or put it back with `/campaign set`."
        ) from None
    return kept


def _dials_put_back(report: Report, old: HouseSystem, new: HouseSystem, kept: Turned) -> Patch:
    gone = [pair for pair in old.turned if pair not in kept]
    # An exported file has the dials as they stood, so nothing has changed for those.
    now = {name: dial.formula.text for name, dial in new.rules.dials.items()}
    if dials := [f"`{name}` (was {escape(to)})" for name, to in gone if now.get(name) != to]:
        report.notes.append(f"Dials put back: {', '.join(dials)}.")
    if dials := [f"`{name}` is {escape(to)}" for name, to in kept]:
        report.notes.append(f"Dials still turned: {', '.join(dials)}.")
    return {Section.SETTING.key(name): None for name, _ in gone}


def _left_behind(state: Fields, old: HouseSystem) -> Patch:
    """Dials that an undo in 1.1.0 left from another file. A new file must not inherit them."""
    in_force = (SHARED_SETTINGS.keys() - old.rules.file.dials.keys()) | dict(old.turned).keys()
    names = Section.SETTING.names(state).keys() - in_force
    return {Section.SETTING.key(name): None for name in sorted(names)}


async def _join_rows(draft: Draft, new: HouseSystem, accepted: Accepted) -> Joins:
    """Rows from the form have joined the file's tables. They join those of `/table` as well."""
    seat, joins = draft.seat, Joins()
    for name, typed in accepted.added.items():
        table = bundled_tables(new)[name]
        if Section.TABLE.key(name) in draft.state:
            table = seat.world.tables[name]
            if rows := new_rows(table, typed):
                table = await asyncio.to_thread(joined, table, rows)
                stored = rows_of(table)
                copy = table_copies.hash_of(stored)
                await table_copies.add(seat.connection, seat.campaign.id, stored, copy)
                joins[name] = table, copy
        draft.report.asides.append(
            f"Your rows joined **{escape(name)}**, which has {count(table.length, 'row')}. To "
            "remove one use `/table edit`, and to replace them all use `/table import`."
        )
    return joins


def _tables_put_back(
    draft: Draft, old: HouseSystem, new: HouseSystem, accepted: Accepted, is_preset: bool
) -> list[str]:
    """What `/table` made of a table stays, unless the new file has changed that table."""

    def stays(name: str) -> bool:
        if name not in bundled_tables(old):
            # A GM added it, so only a table of the same name can displace it.
            return name not in bundled_tables(new)
        same = (
            name in bundled_tables(new)
            and bundled_tables(new)[name].rows == bundled_tables(old)[name].rows
        )
        return not is_preset and (same or name in accepted.added)

    names = [name for name in Section.TABLE.names(draft.state) if not stays(name)]
    if names:
        # That a table was replaced is the GM's business.
        shown = ", ".join(f"**{escape(name)}**" for name in names)
        draft.report.asides.append(f"Tables put back: {shown}.")
    return names


def _refuse_circles(seat: Seat, new: HouseSystem, joins: Joins, put_back: list[str]) -> None:
    """The file has none of its own, but it may close one through the campaign's tables."""
    own = Section.TABLE.names(seat.campaign.state).keys() - put_back
    tables = bundled_tables(new) | {name: seat.world.tables[name] for name in own}
    tables |= {name: table for name, (table, _) in joins.items()}
    for name in sorted(own):
        where = Place(f"with these rules, your table **{escape(name)}**")
        refuse_circle(name, dict.fromkeys(tables[name].leads_to, where), tables)
    new.check_leads({name: table.leads_to for name, table in tables.items()})


def _name_misfits(report: Report, seat: Seat, old: HouseSystem, new: HouseSystem) -> None:
    public: list[str] = []
    hidden: list[str] = []
    for character in seat.characters:
        sheet = EVERYONE.sheet(seat.sheet(character))
        found = misfits(old.rules, new.rules, sheet, seat.world.day_for(sheet))
        if sheet.in_play and (words := "; ".join(found)):
            lines = public if EVERYONE.knows(character) else hidden
            lines.append(f"⚠ **{escape(character.name)}** {words}.")
    for lines, shown in ((public, report.notes), (hidden, report.asides)):
        shown += lines[:_MISFITS_SHOWN]
        if more := len(lines[_MISFITS_SHOWN:]):
            shown.append(f"⚠ And {more:,} more. See `/party`.")
