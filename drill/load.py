"""One life of the bot: the real service, scheduler and courier, kept busy."""

import asyncio
import gc
import itertools
import logging
import pickle
import random
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from typing import TypeVar

from bot.core.errors import Refusal
from bot.core.spells import find_listed
from bot.core.world import World
from bot.dawn.courier import Courier
from bot.dawn.scheduler import Scheduler
from bot.intake.tables.bundled import bundled_tables
from bot.rules import SYSTEMS
from bot.service import dispatch, inbox, offload, packing
from bot.service.access.caller import Caller
from bot.service.access.seat import REPEATED
from bot.service.clock.daybreak import CATCH_UP_LIMIT
from bot.service.requests import (
    Act,
    Advance,
    AnswerCall,
    Days,
    Decide,
    Request,
    RollTheRest,
    Undo,
    WhichChoice,
    read_request,
)
from bot.service.results import Asked, CallMade, Report
from bot.service.transfer import importing
from bot.service.whispers import answering, sending
from bot.store.admin.migrate import migrate
from bot.store.engine import Database
from bot.ui.outcomes import outcome_reply
from bot.workers.worker import Worker
from drill import checks
from drill.fake_discord import FakeDiscord
from drill.journal import Journal, Record
from drill.stage import ADVANCED, HAUNTED, TABLES, file_beside, gm_at

T = TypeVar("T")
PLAYERS = 4
# The shares of requests that are offers, calls for a roll, and turns of a possession.
_WHISPERS, _CALLS, _POSSESSIONS = 0.1, 0.1, 0.15
CALL = Act(action="gm adjust", character="all", options={"points": 1}, call=True)
# How far the clock jumps between rounds. The longest is an outage, to be caught up.
_HOURS = (5, 11, 24, 24, 70)
# Each child is forked from a process that has read and indexed the bundled tables.
packing.prepare()
for _system in SYSTEMS.values():
    find_listed(World({}, {}, bundled_tables(_system)), "")
gc.freeze()


class Life:
    def __init__(self, database: Database, journal: Journal) -> None:
        self._database, self._journal = database, journal
        settled = journal.read("settled", since="settled")
        times = (
            [settled[0][name], *(one["at"] for one in journal.read(name, since="settled"))][-1]
            for name in ("clock", "caught_up")
        )
        self._now, self._caught_up = (datetime.fromtimestamp(at, UTC) for at in times)
        client = FakeDiscord(journal)
        self._courier = Courier(client, database, None)
        self._scheduler = Scheduler(client, database, self._courier, None, 1)

    async def run(self, rounds: int | None, players: int) -> None:
        """Work for so many rounds of the scheduler or, with None, until killed."""
        journal = self._journal
        await migrate(self._database)
        async with self._database.read() as connection:
            journal.write("left", campaigns=await checks.unlisted(connection))
        answered = {record["id"] for record in journal.read("answer", since="settled")}
        # Whatever the last kill left unanswered arrives a second time.
        asked = journal.read("ask", since="settled")
        await asyncio.gather(*(self._serve(one) for one in asked if one["id"] not in answered))
        journal.write("settled", clock=self._now.timestamp(), caught_up=self._caught_up.timestamp())
        clock = asyncio.create_task(self._keep_time(rounds))
        playing = [self._play(clock) for _ in range(players)]
        await asyncio.gather(clock, *playing, *([self._import(clock)] if players % 2 else []))
        await self._courier.stop()

    async def _keep_time(self, rounds: int | None) -> None:
        for _ in range(rounds) if rounds else itertools.count():
            # Any further ahead, and days would rightly be skipped.
            limit = self._caught_up + timedelta(days=CATCH_UP_LIMIT - 1)
            self._now = min(self._now + timedelta(hours=random.choice(_HOURS)), limit)
            self._journal.write("clock", at=self._now.timestamp())
            await self._scheduler.run_due(self._now)
            self._caught_up = self._scheduler.caught_up or self._caught_up
            self._journal.write("caught_up", at=self._caught_up.timestamp())

    async def _play(self, clock: asyncio.Task[None]) -> None:
        while not clock.done():
            table = random.choice(list(TABLES))
            if random.random() < _WHISPERS:
                await self._ask(table, whisper_to=_anyone(table))
            elif random.random() < _CALLS:
                await self._ask(table, request=CALL.stored())
            elif random.random() < _POSSESSIONS:
                await self._haunt(random.choice(HAUNTED))
            else:
                await self._ask(table, request=_any_request(table).stored())

    async def _haunt(self, table: int) -> None:
        """A creature attacks, and then **Resist** or **Release** is clicked twice at once."""
        # With a modifier, the save is rolled at once and leaves no button.
        attack = Act(action="possess", character=_anyone(table), modifier=random.choice((0, -10)))
        await self._ask(table, request=attack.stored())
        waiting = await inbox.show(self._database, gm_at(table, self._now))
        clicks: list[Request] = [
            Decide(key=one.character.key, options=WhichChoice(tag=one.tag, choice=0))
            for one in waiting.decisions
        ]
        clicks += [Act(action="release", key=held.character.key) for held in waiting.conditions]
        sent = [random.choice(clicks)] * 2 if clicks else []
        await asyncio.gather(*(self._ask(table, request=one.stored()) for one in sent))

    async def _import(self, clock: asyncio.Task[None]) -> None:
        while not clock.done():
            server = random.getrandbits(62)
            await self._ask(server, id=server, imports=True)

    async def _ask(self, table: int, **what: object) -> None:
        asked = {"id": random.getrandbits(62), "table": table, **what}
        self._journal.write("ask", **asked)
        await self._serve(asked)

    async def _serve(self, asked: Record) -> None:
        caller = gm_at(asked["table"], self._now, asked["id"])
        try:
            if "imports" in asked:
                data = file_beside(self._journal).read_bytes()
                await importing.import_campaign(self._database, caller, data, None, _is_here)
                self._journal.write("answer", id=asked["id"], imported=True)
                return
            if "whisper_to" in asked:
                await self._tempt(caller, asked)
                return
            if "prompt" in asked:
                outcome = await dispatch.answer(self._database, caller, asked["prompt"], 0)
            else:
                outcome = await dispatch.perform(
                    self._database, caller, read_request(asked["request"])
                )
        except Refusal as refusal:
            self._journal.write("answer", id=asked["id"], repeat=str(refusal) == REPEATED)
            return
        outcome_reply(outcome)
        code = outcome.entry.code if isinstance(outcome, Report) else None
        kind = outcome.entry.kind if isinstance(outcome, Report) else None
        if isinstance(outcome, CallMade):
            await self._heed(asked, outcome.standing.call.code)
            return
        self._journal.write("answer", id=asked["id"], code=code, what=kind)
        if isinstance(outcome, Asked):
            await self._ask(asked["table"], prompt=outcome.prompt.code)

    async def _heed(self, asked: Record, code: str) -> None:
        """**Roll** and **Roll the rest** are clicked at once."""
        self._journal.write("answer", id=asked["id"], call=code)
        clicks = AnswerCall(call=code), RollTheRest(call=code)
        await asyncio.gather(*(self._ask(asked["table"], request=one.stored()) for one in clicks))

    async def _tempt(self, caller: Caller, asked: Record) -> None:
        """The GM plays every character here, and so accepts their own offer."""
        offer = {"text": "Let me in.", "points": 1}
        sent = await sending.whisper(self._database, caller, asked["whisper_to"], offer)
        self._journal.write("answer", id=asked["id"], whisper=sent.whisper.code, key=sent.key)
        # It has two copies, and a player may click both.
        accept = answering.acceptance(sent.key, sent.whisper.code).stored()
        await asyncio.gather(*(self._ask(asked["table"], request=accept) for _ in range(2)))


async def _is_here(user_id: int) -> bool:
    return True


def _anyone(table: int) -> str:
    return random.choice(list(SYSTEMS[TABLES[table][0]].demo_party))


def _any_request(table: int) -> Request:
    if table in ADVANCED and random.random() < 0.6:
        # A year is planned first, and committed only if nothing else came between.
        return Advance(options=Days(days=random.choice((1, 3, 7, 365))))
    who = _anyone(table)
    cast = Act(action="/cast", character=who, options={"spell": "Sleep", "level": 1})
    adjust = Act(action="gm adjust", character=who, options={"points": random.choice((-2, 1))})
    reset = Act(action="gm set", character=who, options={"score": random.randint(1, 9)})
    return random.choice((cast, cast, adjust, reset, Undo(character=who)))


class _InThread(Worker):
    """A worker writes nothing, and starting its process would take most of each life."""

    async def do(self, work: Callable[[], T], seconds: float) -> T:
        def elsewhere() -> T:
            result: T = pickle.loads(packing.pack(pickle.loads(packing.pack(work))()))
            return result

        return await asyncio.get_running_loop().run_in_executor(None, elsewhere)


class _Errors(logging.Handler):
    def __init__(self, journal: Journal) -> None:
        super().__init__(logging.ERROR)
        self._journal = journal

    def emit(self, record: logging.LogRecord) -> None:
        self._journal.write("error", text=self.format(record))


def live(url: str, journal: Journal, rounds: int | None) -> None:
    """The child process."""

    async def run() -> None:
        database = Database(url)
        try:
            # With fewer callers in its way, more of a life is the scheduler's.
            await Life(database, journal).run(rounds, random.randint(0, PLAYERS))
        finally:
            await database.close()

    offload.POOL.main = _InThread(0, packing.pack, lambda _: None)
    logging.getLogger().addHandler(_Errors(journal))
    asyncio.run(run())
