"""Bringing a new file in: checking it, and seeing what on the sheets no longer fits."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from bot.core.tables import Row
from bot.core.text import count, escape, listing, quote
from bot.core.text.keyboards import with_lone_d
from bot.rules.house.checks import check_new
from bot.rules.house.doubts import doubts, names_in_use
from bot.rules.house.file import fields
from bot.rules.house.file.faults import Fault
from bot.rules.house.file.formats import with_format
from bot.rules.house.file.joining import joined, new_rows
from bot.rules.house.file.mending import Trial, with_cures
from bot.rules.house.file.outline import Keys, outline
from bot.rules.house.file.reader import read_file, text_of
from bot.rules.house.file.rewriting import (
    take_out_rows,
    with_dice,
    with_tables,
    without_tables,
)
from bot.rules.house.file.rows import FIRST_FORMAT, LATEST_FORMAT, loose_rows
from bot.rules.house.file.strays import strays
from bot.rules.house.interpreter.values import Values, missing_stats
from bot.rules.house.rules import Rules
from bot.rules.house.sheet import LOST, HouseSheet, stats_in, stats_text
from bot.rules.house.system import system_of

_NOTES_SHOWN = 8


class Accepted(NamedTuple):
    text: str
    # What its author should know, in Markdown.
    notes: list[str]
    # The rows that the form added to tables that it left out, by table.
    added: Mapping[str, Sequence[Row]] = {}
    # The lines that have likely slipped.
    strays: Collection[int] = ()


def accept(
    content: bytes | str, settings: Collection[str], tables_of: str = "", *, stored: bool = False
) -> Accepted:
    """Read a file, or raise its first fault.

    Text from the form keeps the tables of the file `tables_of`, and its own rows join them.
    A file that was `stored` is taken just as it is.
    """
    text = text_of(content)

    def trial(mended: str) -> Trial:
        accepted = _accept(mended, settings, tables_of, stored)
        return Trial(read_file(accepted.text).file, len(accepted.notes), accepted.strays)

    try:
        accepted = _accept(text, settings, tables_of, stored)
    except Fault as fault:
        raise (fault if stored else with_cures(fault, text, trial, tables_of)) from None
    if more := accepted.notes[_NOTES_SHOWN:]:
        accepted.notes[_NOTES_SHOWN:] = [f"And {count(len(more), 'more note')}."]
    return accepted


def _accept(written: str, settings: Collection[str], tables_of: str, stored: bool) -> Accepted:
    # Tables that the form left out stay in their format, unless its text gives another.
    is_old = tables_of and with_format(tables_of, FIRST_FORMAT) != tables_of
    formatted = (
        str if stored else partial(with_format, number=FIRST_FORMAT if is_old else LATEST_FORMAT)
    )
    earlier = read_file(tables_of).file.tables if tables_of else {}
    is_edit = earlier and not _starts_afresh(written, tables_of)
    text, typed = take_out_rows(written, earlier) if is_edit else (written, {})
    notes = list(read_file(formatted(text)).notes)
    added = {name: new_rows(earlier[name], loose_rows(part, notes)) for name, part in typed.items()}
    tables = {name: joined(earlier[name], rows) if rows else None for name, rows in added.items()}
    whole = with_tables(text, tables_of, tables) if tables_of else text
    try:
        whole = text_of(formatted(whole))
        whole = whole if stored else _with_d(whole, notes)
        rules = system_of(whole, ()).rules
        check_new(rules, settings)
    except Fault as fault:
        raise Fault(_as_typed(fault.line, text, whole), fault.cause, fault.mended) from None
    slipped = strays(written, names_in_use(rules))
    notes = [f"On line {stray.line}, {stray.note}" for stray in slipped] + notes
    # Neither a slipped key nor a table that the form kept is something that the author named.
    notes += dict.fromkeys(doubts(rules, {*earlier, *(stray.name for stray in slipped)}))
    return Accepted(whole, notes, added, [stray.line for stray in slipped])


def _with_d(text: str, notes: list[str]) -> str:
    """`W6` is a die or a name, and only the whole file can say which."""
    file = read_file(text).file
    rules = Rules(text, file, file.dials)
    own = {name for _, name, _ in rules.own_names}
    formulas = [*file.dials.values(), *rules.formulas()]
    unknown = {name for written in formulas for name in written.formula.names} - own
    dice = sorted(name for name in unknown if with_lone_d(name, ()) != name)
    notes += (f"Nothing is named {quote(die)}, so I took it for `d{die[1:]}`." for die in dice)
    return with_dice(text, formulas, dice)


def _starts_afresh(text: str, earlier: str) -> bool:
    """Whether other rules were pasted over the form: its name and most of its lines are gone."""
    root, kept = outline(text), {line.strip() for line in text.split("\n")}
    name = root.find("name") if isinstance(root, Keys) else None
    if not name or fields.title(name[1]) == read_file(earlier).file.name:
        return False
    shown = {line.strip() for line in (without_tables(earlier) or earlier).split("\n")}
    return len(shown & kept) < len(shown) / 2


def _as_typed(line: int, typed: str, whole: str) -> int:
    """A line's number before tables were put in above it."""
    before, after = typed.split("\n"), whole.split("\n")
    return line if before[:line] == after[:line] else max(1, line - len(after) + len(before))


def carried_over(old: Rules, new: Rules, sheet: HouseSheet) -> HouseSheet:
    """Write down each stat whose default is changing, so that the character keeps their value."""
    now = new.file.stats
    had = {
        name: stat.default
        for name, stat in old.file.stats.items()
        if stat.default is not None and name in now and now[name].default != stat.default
    }
    return sheet.model_copy(update={"stats": stats_text({**had, **stats_in(sheet.stats)})})


def misfits(old: Rules, new: Rules, sheet: HouseSheet, day: int) -> Iterator[str]:
    """Each in Markdown, to follow the character's name."""
    if missing := missing_stats(new, sheet):
        stats = listing((f"`{name}`" for name in missing), "and")
        yield f"needs {stats} from `/house edit`, and until then cannot act and takes no dawns"
    cap = Values(new, sheet, day).plain(new.file.cap)
    if cap is not None and sheet.score > max(cap, 0):
        yield f"stays at {sheet.score:,}, above the cap of {max(cap, 0):,}"
    if sheet.pool and not new.pool_name:
        yield f"keeps a pool of {sheet.pool:,} that these rules do not use"
    unused = [
        name for name in stats_in(sheet.stats) if name in old.file.stats.keys() - new.file.stats
    ]
    unused += [
        name for name, _ in sheet.counters if name in old.file.counters.keys() - new.file.counters
    ]
    counted = dict.fromkeys(one.counter for one in sheet.spell_counts if not one.secret)
    unused += [
        name for name in counted if name in old.file.spell_counters.keys() - new.file.spell_counters
    ]
    if unused:
        yield f"no longer uses {listing((f'`{name}`' for name in unused), 'or')}"
    dropped = {*old.conditions} - {*new.conditions} | ({LOST} if not new.file.end else set())
    if held := [c.name for c in sheet.conditions if c.name in dropped and c.until is None]:
        yield f"stays {escape(listing(held, 'and'))} until a GM ends it"
    gone = old.file.tables.keys() - new.file.tables
    if marks := sum(mark.source in gone for mark in sheet.marks):
        yield f"keeps {count(marks, 'mark')} from a table that is gone"
