"""A caller's seat at a campaign: one transaction, with what they may see and do in it."""

from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from sqlalchemy.exc import DBAPIError, IntegrityError
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.core.errors import Refusal
from bot.core.system import System
from bot.core.tables import Table
from bot.core.text import escape, fold, match
from bot.core.world import World
from bot.rules import SYSTEMS
from bot.service.access import screens, table_cache
from bot.service.access.caller import Caller
from bot.service.access.campaign_world import load_world
from bot.service.access.viewer import EVERYONE, Viewer
from bot.store import campaigns, characters, ledger, undoing
from bot.store.engine import Database
from bot.store.history import History
from bot.store.records import Campaign, Character, Entry, Member, NotLoaded

T = TypeVar("T")
REPEATED = "That has already been done. See `/history`."
_GONE = "That campaign is no longer here. See `/campaign list`."


class NoCampaign(Refusal):
    """No campaign is played here. `/help` catches this, and answers all the same."""


class WhichCampaign(NoCampaign):
    """Several campaigns have this channel as their `gm_channel`, so the caller must choose."""

    def __init__(self, meant: Sequence[Campaign]) -> None:
        super().__init__("Several campaigns use this channel. Which one do you mean?")
        self.campaigns = meant


class About(NamedTuple):
    """The one character whom a command needs: by key, by name, or else the caller's usual one."""

    typed: str | None = None
    key: str | None = None


@dataclass
class Seat:
    connection: AsyncConnection
    caller: Caller
    campaign: Campaign
    member: Member | None
    # Never changed: a rule is given a copy.
    world: World
    # If the seat is `About` one character, the others have no sheets until `load` is called.
    characters: list[Character]
    # The member whose prompt the caller is answering.
    answers_for: int | None = None
    # The characters and entries that the command's options name.
    mentions: list[Character | Entry] = field(default_factory=list)

    @cached_property
    def system(self) -> System[Any]:
        """As the campaign played it when the seat was taken."""
        return SYSTEMS[self.campaign.system].variant(self.world)

    @property
    def history(self) -> History:
        return History(self.connection, self.campaign, self.characters)

    @property
    def gm(self) -> bool:
        by_role = not self.caller.roles.isdisjoint(self.campaign.gm_roles)
        return by_role or bool(self.member and self.member.gm)

    @property
    def viewer(self) -> Viewer:
        return Viewer(self.gm, self.member.id if self.member else None)

    def require_gm(self, what: str = "do that") -> None:
        if not self.gm:
            raise Refusal(
                f"Only a GM of **{escape(self.campaign.name)}** can {what}. "
                "Someone with Manage Server can name GMs with `/campaign gm`."
            )

    def require_system(self, key: str | None) -> None:
        if key and key != self.campaign.system:
            raise Refusal(
                f"**{escape(self.campaign.name)}** plays {self.system.title}. "
                f"Use the `/{self.system.key}` commands here."
            )

    async def enrolled(self) -> Member:
        """The caller's member row, made when they first do something."""
        caller = self.caller
        if self.member is None or self.member.name != caller.name:
            self.member = await campaigns.enrol(
                self.connection, self.campaign.id, caller.user_id, caller.name
            )
        return self.member

    async def load(self, *some: Character) -> None:
        await characters.load(self.connection, some)

    async def load_meant(self, about: About) -> None:
        """Load that character's sheet. If there is no such character, the command will say so."""
        with suppress(Refusal):
            if about.key:
                await self.load(self.keyed(about.key))
            elif about.typed:
                await self.load(self._called(about.typed))
            else:
                for character in self._preferred():
                    await self.load(character)
                    if not retired(character):
                        break

    async def with_sheets(self, plan: Callable[[], Awaitable[T]]) -> T:
        """Run a plan, which must save nothing, and run it again if it needs sheets not loaded.

        Most need one other character, if any. One that needs a second is given the whole party.
        """
        try:
            return await plan()
        except NotLoaded as lacking:
            await self.load(*(c for c in self.characters if c.id == lacking.character_id))
        try:
            return await plan()
        except NotLoaded:
            await self.load(*self.characters)
        return await plan()

    def sheet(self, character: Character) -> Any:
        return self.system.sheet.model_validate(character.fields)

    def sheet_as_seen(self, character: Character) -> Any:
        return self.viewer.sheet(self.sheet(character))

    def roster(self) -> dict[str, Character]:
        """The characters that the caller may know of, under names that tell them apart."""
        shown = {c.name: c for c in EVERYONE.known(self.characters)}
        taken = {fold(name) for name in shown}
        for character in self.viewer.known(self.characters):
            if not EVERYONE.knows(character):
                name = character.name
                shown[f"{name} (hidden)" if fold(name) in taken else name] = character
        return shown

    def named(self, typed: str) -> Character:
        return self.mentioned(self._called(typed))

    def _called(self, typed: str) -> Character:
        roster = self.roster()
        return roster[match(typed, roster, "character", option="character")]

    def mentioned(self, character: Character) -> Character:
        """Note that one of the command's options names this character."""
        self.mentions.append(character)
        return character

    def keyed(self, key: str) -> Character:
        for character in self.viewer.known(self.characters):
            if character.key == key:
                return character
        raise Refusal("That character is no longer in this campaign. See `/party`.")

    def owns(self, character: Character) -> bool:
        return character.player_id == self.caller.user_id and self.viewer.knows(character)

    def require_control(self, character: Character) -> Character:
        if not (self.gm or self.owns(character)):
            raise Refusal(f"Only **{escape(character.name)}**'s player or a GM can act for them.")
        return character

    def usual(self) -> Character | None:
        """The character last created or chosen, or else the caller's newest who is in play."""
        mine = self._preferred()
        return next((c for c in mine if not retired(c)), mine[0] if mine else None)

    def _preferred(self) -> list[Character]:
        """Those who could be the caller's usual character, the likeliest first."""
        active = self.member and self.member.active
        mine = [c for c in self.characters if self.owns(c) or (self.gm and c.key == active)]
        left = (c for c in mine if not c.deleted)
        return sorted(left, key=lambda c: (c.key == active, c.id), reverse=True)

    def character(self, typed: str | None) -> Character:
        """The one named, or the caller's usual one."""
        if found := self.named(typed) if typed else self.usual():
            return found
        others = " Or name someone with `character:`." if self.gm and self.characters else ""
        raise Refusal(
            f"You have no character in **{escape(self.campaign.name)}** yet. "
            f"Make one with `{create_example(self.system)}`.{others}"
        )

    def acting(self, typed: str | None, key: str | None = None) -> Character:
        return self.require_control(self.keyed(key) if key else self.character(typed))


def retired(character: Character) -> bool:
    return any(held["name"] == "retired" for held in character.fields.get("conditions", ()))


def create_example(system: System[Any]) -> str:
    example = next(iter(system.examples.values()))
    needed = (key for key, field in system.sheet.model_fields.items() if field.is_required())
    return " ".join([f"/{system.key} create name:Wren", *(f"{k}:{example[k]}" for k in needed)])


async def take_seat(
    connection: AsyncConnection, caller: Caller, *, lock: bool, about: About | None = None
) -> Seat:
    found = await campaigns.find(
        connection, caller.guild_id, caller.user_id, caller.channels, caller.campaign_id, lock=lock
    )
    if not (caller.campaign_id or (found and screens.is_surely_meant(caller, found[0]))):
        meant = await screens.screened_here(connection, caller)
        if len(meant) > 1:
            raise WhichCampaign(meant)
        if meant and not (found and found[0].id == meant[0].id):
            caller = replace(caller, campaign_id=meant[0].id)
            return await take_seat(connection, caller, lock=lock, about=about)
    if found is None:
        raise await _no_campaign(connection, caller)
    campaign, member = found
    world = await load_world(connection, campaign)
    if about is None:
        party = await characters.in_campaign(connection, campaign.id)
        return Seat(connection, caller, campaign, member, world, party)
    # The likeliest character's sheet is fetched with the list, which usually saves a query.
    key = about.key or (member.active if member and not about.typed else None)
    name = about.typed if about.typed and about.typed.isprintable() else ""
    party = await characters.listed(connection, campaign.id, key or "", name)
    seat = Seat(connection, caller, campaign, member, world, party)
    await seat.load_meant(about)
    return seat


async def _no_campaign(connection: AsyncConnection, caller: Caller) -> Refusal:
    if caller.campaign_id:
        return Refusal(_GONE)
    everything = await campaigns.in_guild(connection, caller.guild_id)
    last = max(everything, key=lambda campaign: campaign.deleted_at or 0, default=None)
    restore = ""
    if last and last.deleted_at:
        restore = f"**{escape(last.name)}** was deleted, and `/campaign restore` brings it back."
    if all(campaign.deleted_at for campaign in everything):
        if restore:
            return NoCampaign(f"{restore} That takes Manage Server, as `/campaign create` does.")
        return NoCampaign(
            "This server has no campaign yet. Someone with Manage Server can start one with "
            f"`/campaign create name:Nightfall system:{next(iter(SYSTEMS))}`."
        )
    bound = await campaigns.bound_channels(connection, caller.guild_id)
    places = ", ".join(f"<#{channel}>" for channel in list(bound)[:20])
    return NoCampaign(
        "No campaign is played in this channel. "
        + (f"These have one: {places}. " if places else "")
        + f"A GM can bring one here with `/campaign bind`. {restore}".rstrip()
    )


async def home_of(database: Database, campaign_id: int) -> tuple[int, int]:
    """The ids of a campaign's server and of its table."""
    async with database.read() as connection:
        for campaign in await campaigns.by_ids(connection, [campaign_id]):
            if campaign.guild_id > 0:
                return campaign.guild_id, campaign.table
    raise Refusal(_GONE)


def reading(
    database: Database, caller: Caller, about: About | None = None
) -> AbstractAsyncContextManager[Seat]:
    return _seated(database, caller, about, lock=False)


def writing(
    database: Database, caller: Caller, about: About | None = None
) -> AbstractAsyncContextManager[Seat]:
    """The campaign is locked until the block ends, and nothing is kept if it raises."""
    return _seated(database, caller, about, lock=True)


@asynccontextmanager
async def _seated(
    database: Database, caller: Caller, about: About | None, *, lock: bool
) -> AsyncIterator[Seat]:
    """If tables must be loaded or an undo finished, do that outside the transaction, and retry."""
    held: list[Table] = []
    while True:
        async with once(database, caller) if lock else database.read() as connection:
            seat = await take_seat(connection, caller, lock=lock, about=about)
            if not ((lacking := table_cache.lacking(seat.world)) or seat.campaign.undoing):
                yield seat
                break
        held += await table_cache.load(database, lacking)
        if seat.campaign.undoing:
            if database.visiting:
                raise Refusal("A long undo is still being saved. Try again in a moment.")
            await undoing.finish(database, seat.campaign.id)
    if seat.campaign.undoing:
        # The undo stands whatever happens here, and the next seat would finish it.
        with suppress(DBAPIError):
            await undoing.finish(database, seat.campaign.id)


@asynccontextmanager
async def once(database: Database, caller: Caller) -> AsyncIterator[AsyncConnection]:
    """A transaction that is refused if its interaction has been applied before."""
    try:
        async with database.write() as connection:
            yield connection
    except IntegrityError:
        async with database.read() as connection:
            repeat = caller.interaction_id
            if repeat and await ledger.has_interaction(connection, repeat):
                raise Refusal(REPEATED) from None
        raise
