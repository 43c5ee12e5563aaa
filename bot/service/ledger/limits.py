"""How far play may take a campaign, so that its file always keeps to the limits of an import."""

from collections.abc import Mapping

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.core.errors import Refusal
from bot.core.text import escape, fold, quote
from bot.service.access.seat import Seat
from bot.store import sizes
from bot.store.patches import items_of
from bot.store.records import Character, Entry, Fields, Kind

# Rules count up to a sheet's numbers, and add to them.
NUMBER_LIMIT = 10**6
# Well short of that, since daily dawns are never refused and sheets name days to come.
DAY_LIMIT = 100_000
# Bytes. The ledger has each mark twice more, and all of it must fit in a worker's memory.
MARKS_LIMIT = 5_000_000
# Hidden ones are counted apart, so that the limit gives none away.
CHARACTER_LIMIT = 200
# Deleted ones stay in the file, for undo.
CHARACTERS_EVER = 10_000
# Past this, the oldest that has left the inbox is dropped.
WHISPER_LIMIT = 1000
# Characters, of a whisper or of a reply.
WHISPER_LENGTH = 1000


def require_room(seat: Seat, character: Character | None, fields: Fields) -> None:
    """Names are unique among the visible characters, and among the hidden ones."""
    hidden = "hidden" in fields
    alike = [c for c in seat.characters if c.hidden == hidden and c is not character]
    if any(fold(other.name) == fold(fields["name"]) for other in alike):
        raise Refusal(
            f"There is already a character called {quote(fields['name'])}. "
            "Choose another name, or change theirs with `/character rename`."
        )
    if len(alike) >= CHARACTER_LIMIT:
        raise Refusal(
            f"A campaign holds at most {CHARACTER_LIMIT} characters. "
            "Make room with `/character delete`."
        )


async def require_within_limits(
    connection: AsyncConnection, entry: Entry, sheets: Mapping[Character, Fields]
) -> None:
    """Refuse an entry that is about to be saved, with the `sheets` that it leaves.

    Only growth is refused, and never an undo, so a campaign at a limit has a way back.
    """
    if entry.kind in (Kind.UNDO, Kind.REDO):
        return
    for change in entry.changes:
        _require_numbers(change.before or {}, change.after or {})
    campaign_id = entry.campaign.id
    ever = await sizes.characters_ever(connection, campaign_id) if entry.kind == Kind.CREATE else 0
    if ever > CHARACTERS_EVER:
        raise Refusal(
            f"A campaign holds at most {CHARACTERS_EVER:,} characters, counting deleted ones. "
            "Give one that it has a new name with `/character rename`."
        )
    remarked = [c for c in entry.changes if c.character and "marks" in (c.after or ())]
    growth = sum(_marks(change.after) - _marks(change.before) for change in remarked)
    # Counting every mark takes longer as the party grows, so a short list may always grow.
    lists = (sheets[change.character].get("marks", ()) for change in remarked if change.character)
    long = growth > 0 and any(sizes.of_marks(marks) > MARKS_LIMIT // 1000 for marks in lists)
    if long and growth + await sizes.of_all_marks(connection, campaign_id) > MARKS_LIMIT:
        raise Refusal(
            f"A campaign's marks hold at most {MARKS_LIMIT:,} bytes of text, so nothing "
            "changed. Make room with `/gm mutation remove` or `/character delete`."
        )


def _marks(side: Fields | None) -> int:
    return sizes.of_marks(items_of(side, "marks"))


def _require_numbers(before: Fields, after: Fields) -> None:
    for name, number in after.items():
        limit = DAY_LIMIT if name == "day" else NUMBER_LIMIT
        # The owner is a row's id, which no file holds.
        if type(number) is int and name != "owner" and number > max(limit, before[name] or 0):
            raise Refusal(f"That would take {escape(name)} past {limit:,}, so nothing changed.")
