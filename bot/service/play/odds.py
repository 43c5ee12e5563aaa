"""Odds and forecasts, worked out in a worker from no more than the caller may know."""

from contextlib import suppress
from dataclasses import dataclass, replace

from bot.core.errors import Refusal
from bot.core.forecast import Forecast, forecast
from bot.core.odds import Odds
from bot.core.options import Options, checked, name_option, option
from bot.core.paths import PathDice
from bot.core.scene import Question
from bot.core.spells import UnknownSpell
from bot.rules.shared.suggested_commands import refusing_for
from bot.service import offload
from bot.service.access.caller import Caller
from bot.service.access.seat import About, Seat, reading, writing
from bot.service.ledger.draft import with_sheet
from bot.service.play import actions, looked_up, several
from bot.service.play.looked_up import LookedUp
from bot.service.prompts import asking, choices
from bot.service.prompts.waiting import Waiting
from bot.service.requests import Act, Pace, Reckon
from bot.service.results import Asked
from bot.store.engine import Database

RECKONING = "Working out the odds"


class Habit(Options):
    days: int = option("How many days (default 30)", 30, low=1, high=365)
    casts: int = option("Casts a day (default 1); 0 to get clean", 1, low=0, high=20)
    spell: str | None = name_option("The spell to cast", None)
    level: int | None = option("Its level (default: one that can corrupt)", None, low=0, high=100)


@dataclass(frozen=True)
class OddsFor:
    name: str
    odds: Odds
    asked: LookedUp
    of_a_cast: bool


@dataclass(frozen=True)
class ForecastFor:
    name: str
    forecast: Forecast
    asked: LookedUp


Reckoned = OddsFor | ForecastFor


def redact(seat: Seat) -> None:
    """Take the secrets off the seat's sheets, since odds that allowed for one would reveal it."""
    for character in seat.characters:
        if not character.listing:
            character.fields = with_sheet(character.fields, seat.sheet_as_seen(character))


async def show_odds(database: Database, caller: Caller, request: Act) -> Reckoned | Asked:
    return await _reckon(database, caller, Reckon(act=request))


async def show_forecast(
    database: Database, caller: Caller, typed: str | None, given: dict[str, object]
) -> Reckoned | Asked:
    habit = checked(Habit, given)
    spell = habit.model_dump(include={"spell", "level"}, exclude_none=True)
    cast = Act(action=actions.PLAIN_CAST, character=typed, options=spell)
    pace = Pace(days=habit.days, casts=habit.casts)
    return await _reckon(database, caller, Reckon(act=cast, pace=pace))


async def at_another_pace(
    database: Database, caller: Caller, code: str, days: int, casts: int
) -> Reckoned | Asked:
    habit = checked(Habit, {"days": days, "casts": casts})
    async with looked_up.used(database, caller, code) as request:
        pace = Pace(days=habit.days, casts=habit.casts)
        return await _reckon(database, caller, request.but(pace=pace))


async def resume(
    database: Database, caller: Caller, request: Reckon, chosen: str
) -> Reckoned | Asked:
    act = asking.answered(request.act, chosen, None, request.fills.get(chosen))
    return await _reckon(database, caller, request.but(act=act))


async def _reckon(database: Database, caller: Caller, request: Reckon) -> Reckoned | Asked:
    doing = "Working out the forecast" if request.pace else RECKONING
    found = await offload.read(database, caller, _work_out, request, doing=doing, brief=True)
    if not isinstance(found, Waiting):
        await looked_up.keep(database, caller, found.asked)
        return found
    unsure = request.but(act=found.request, unclear=True, fills=found.fills)
    async with writing(database, caller) as seat:
        return await asking.ask(seat, replace(found, request=unsure))


async def _work_out(database: Database, caller: Caller, request: Reckon) -> Reckoned | Waiting:
    async with reading(database, caller, About(request.act.character, request.act.key)) as seat:
        seat.require_system(request.act.system)
        play = await seat.with_sheets(lambda: _as_seen(seat, request.act))
    asked = LookedUp(seat.campaign.id, Reckon(act=play.request, pace=request.pace))
    try:
        if (request.pace is None or request.pace.casts) and (doubt := _doubt(play)):
            return doubt
        if request.pace:
            with refusing_for(play.character.name, play.character.key):
                return ForecastFor(play.character.name, _forecast(play, request.pace), asked)
        return OddsFor(play.character.name, play.odds(), asked, bool(play.action.level_option))
    except UnknownSpell as unknown:
        which = choices.which_spell(unknown, play.action, play.request, play.character)
        if isinstance(which, Waiting):
            return which
        raise


async def _as_seen(seat: Seat, act: Act) -> actions.Play:
    if several.are_meant(seat, act):
        raise Refusal("Odds are for one character at a time. Name one in `character`.")
    redact(seat)
    return actions.prepare(seat, act)


def _doubt(play: actions.Play) -> Waiting | None:
    """Ask which spell was meant, if the name is close to a known one. Odds never guess that."""
    try:
        with suppress(Refusal):
            play.rule(play.stage(PathDice((), [])))
    except Question as question:
        if question.fills and question.risk:
            return choices.which_likely(question.fills, question.risk, play.request, play.character)
    return None


def _forecast(play: actions.Play, pace: Pace) -> Forecast:
    given = play.request.options
    spell, level = given.get("spell"), given.get(play.action.level_option or "level")
    if pace.casts and spell is None and level is None:
        level = play.system.descent.level
    return forecast(
        play.system,
        play.sheet,
        play.world,
        days=pace.days,
        casts=pace.casts,
        spell=spell,
        level=level,
    )
