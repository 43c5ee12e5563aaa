"""The GM's side: whispering, withdrawing a whisper, and reading its answer."""

from contextlib import suppress

from bot.core.errors import Refusal
from bot.core.options import checked, option
from bot.core.scene import Question
from bot.core.sheet import Sheet
from bot.core.text import NAME_LIMIT, clip, escape
from bot.rules.shared.bargains import Terms, accept
from bot.rules.shared.suggested_commands import refusing_for
from bot.service.access.caller import Caller
from bot.service.access.seat import REPEATED, About, Seat, reading, writing
from bot.service.access.viewer import EVERYONE
from bot.service.ledger import unrecorded
from bot.service.ledger.limits import WHISPER_LENGTH, WHISPER_LIMIT
from bot.service.play.scenes import scene_at
from bot.service.results import Notice
from bot.service.whispers.answering import close_prompts, find
from bot.store import ledger
from bot.store.engine import Database
from bot.store.records import Character, Fields
from bot.store.waiting import whispers
from bot.store.waiting.whispers import Addressed, Whisper

# How many may wait for one character's answer.
WAITING_LIMIT = 5


class Words(Terms):
    text: str = option("What only their player hears", length=WHISPER_LENGTH)
    voice: str = option("Who speaks: A cold voice", "", length=NAME_LIMIT, shown_as="from")


def can_hear(character: Character) -> bool:
    return bool(character.player_id) and EVERYONE.knows(character)


def voice_in(seat: Seat, sheet: Sheet) -> str:
    """The name of the being that is inside the character, if there is one."""
    causes = (seat.system.cause_of(held, seat.world) for held in sheet.conditions)
    return next((cause.name for cause in causes if cause), "")


async def whisper(database: Database, caller: Caller, typed: str, given: Fields) -> Addressed:
    async with writing(database, caller, About(typed)) as seat:
        seat.require_gm("whisper")
        return await _send(seat, seat.named(typed), given)


async def whisper_as_possessor(
    database: Database, caller: Caller, key: str, given: Fields
) -> Addressed:
    async with writing(database, caller, About(key=key)) as seat:
        voice = _possessor(seat, key)
        return await _send(seat, seat.keyed(key), given | {"voice": voice})


async def possessor(database: Database, caller: Caller, key: str) -> str:
    async with reading(database, caller, About(key=key)) as seat:
        return _possessor(seat, key)


def _possessor(seat: Seat, key: str) -> str:
    seat.require_gm("whisper")
    if voice := voice_in(seat, seat.sheet(seat.keyed(key))):
        return clip(voice, NAME_LIMIT)
    raise Refusal("That character is no longer possessed. `/gm whisper` speaks in any voice.")


async def _send(seat: Seat, character: Character, given: Fields) -> Addressed:
    caller, words = seat.caller, _checked(given)
    if caller.interaction_id and await ledger.has_interaction(
        seat.connection, caller.interaction_id
    ):
        raise Refusal(REPEATED)
    if not can_hear(character):
        cure = "`/character transfer` gives them one."
        if character.player_id:
            cure = "They are hidden from their own player, until `/gm reveal`."
        raise Refusal(f"**{escape(character.name)}** has no player to hear it. {cure}")
    # Try it on a copy, so that the rules refuse it now and not when it is accepted.
    with suppress(Question), refusing_for(character.name, character.key):
        accept(scene_at(seat, character), words)
    await _make_room(seat, character)
    new = Whisper(
        seat.campaign.id,
        character.id,
        character.fields["owner"],
        caller.at,
        **words.model_dump(exclude_defaults=True),
        score_name=seat.system.score_name,
        sender_id=(await seat.enrolled()).id,
        interaction_id=caller.interaction_id,
    )
    await whispers.add(seat.connection, [new])
    await unrecorded.note_at(seat, "sent a whisper, which `/gm inbox` can withdraw")
    return await find(seat, new.code)


def _checked(given: Fields) -> Words:
    words = checked(Words, given)
    for name in ("points", "bonus"):
        if given.get(name) == 0:
            raise Refusal(f"`{name}` is a number such as `2` or `-2`. For none, leave it out.")
    if words.days and not words.bonus:
        raise Refusal("`days` is how long a `bonus` lasts. Give a `bonus`, or leave out `days`.")
    return words


async def _make_room(seat: Seat, character: Character) -> None:
    held = [one.whisper for one in await whispers.in_campaign(seat.connection, seat.campaign.id)]
    if sum(one.character_id == character.id and not one.answer for one in held) >= WAITING_LIMIT:
        raise Refusal(
            f"{WAITING_LIMIT} whispers already wait for **{escape(character.name)}**'s answer. "
            "Withdraw one in `/gm inbox` first."
        )
    if len(held) < WHISPER_LIMIT:
        return
    oldest = next((one for one in held if not one.notice), None)
    if oldest is None:
        raise Refusal(
            f"A campaign keeps at most {WHISPER_LIMIT:,} whispers, and all of them are in "
            "`/gm inbox`. Dismiss or withdraw one first."
        )
    await whispers.remove(seat.connection, oldest)


async def show(database: Database, caller: Caller, code: str) -> Addressed:
    async with reading(database, caller, About()) as seat:
        seat.require_gm()
        return await find(seat, code)


async def withdraw(database: Database, caller: Caller, code: str) -> Notice:
    async with writing(database, caller, About()) as seat:
        seat.require_gm()
        whisper = (await find(seat, code)).whisper
        if whisper.answer:
            raise Refusal("That whisper has been answered since. See `/gm inbox`.")
        await close_prompts(seat, whisper)
        await whispers.remove(seat.connection, whisper)
        await unrecorded.note_at(seat, "withdrew a whisper")
    return Notice("Withdrawn. Its player may have read it already, but can no longer answer it.")


async def dismiss(database: Database, caller: Caller, code: str) -> None:
    """Take an answer out of the inbox."""
    async with writing(database, caller, About()) as seat:
        seat.require_gm()
        whisper = (await find(seat, code)).whisper
        await whispers.change(seat.connection, whisper, notice=not whisper.answer)
        await unrecorded.note_at(seat, "dismissed a notice from the inbox")
