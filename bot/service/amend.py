"""Amending a cast: it is undone and resolved again with the faces that it had."""

from bot.core.errors import Refusal
from bot.core.rolls import Rolled
from bot.core.system import Action
from bot.service import play
from bot.service.caller import Request
from bot.service.draft import Draft
from bot.service.events import Amended
from bot.service.seat import Seat
from bot.service.staging import Commit, dice_for, packed, rolls_in
from bot.service.undo import find_entry, take_back
from bot.store.records import Entry

CAST_KINDS = ("cast", "amend")


async def amend(seat: Seat, request: Request) -> Commit:
    seat.require_gm()
    entry = await _cast_to_amend(seat, request)
    change = next(change for change in entry.changes if change.request)
    first = Request.model_validate(change.request)
    asked = request.options
    if not asked.keys() & {"level", "modifier", "spell"}:
        raise Refusal("Say what was wrong, with `level`, `modifier` or `spell`.")
    request = request.but(options=asked | {"entry": entry.code}, character=None)
    draft = Draft(seat, "amend", secret=entry.secret)
    await take_back(draft, entry, request)
    # The new result speaks for itself, so the reversal tells only of later entries that went.
    for reversal in draft.entry.changes:
        if len(draft.undoes) <= len(entry.changes):
            reversal.events, reversal.told, reversal.public = None, [], False

    amended = _corrected(seat, first, request)
    replay = play.prepare(seat, amended, draft)
    replay.world = replay.world.copy()
    replay.world.state["day"] = min(entry.day, seat.campaign.day)
    draft.entry.day = replay.world.day
    old = rolls_in(first.kept or change.events or ())
    dice = dice_for(seat, request.but(kept=request.kept or packed(old)))
    scene = play.run(replay, dice, request)
    scene.tell(Amended(entry.code))
    kept = packed(_longest(old, dice.thrown))
    play.record(draft, replay, scene, replay.request.but(kept=kept))
    return draft.commit


async def _cast_to_amend(seat: Seat, request: Request) -> Entry:
    typed = request.options.get("entry")
    if not typed:
        whose = seat.named(request.character) if request.character else None
        latest = await seat.history.in_force(whose, 1, CAST_KINDS)
        if not latest:
            raise Refusal("There is no cast to amend.")
        typed = latest[0].code
    entry = await find_entry(seat, typed)
    if entry.kind not in CAST_KINDS or not any(change.request for change in entry.changes):
        raise Refusal(f"`{entry.code}` is not a cast. Use `/gm undo`, and do it again.")
    return entry


def _corrected(seat: Seat, first: Request, request: Request) -> Request:
    action = play.find_action(seat.system, first.action)
    assert isinstance(action, Action)
    level = action.level_option or "level"
    options = dict(first.options)
    if "spell" in request.options:
        options["spell"] = request.options["spell"]
        if "spell" in first.options:
            options.pop(level, None)
    if "level" in request.options:
        options[level] = request.options["level"]
    return first.but(
        options=options,
        modifier=request.options.get("modifier", first.modifier),
        answers=(*first.answers, *request.answers),
    )


def _longest(old: list[Rolled], new: list[Rolled]) -> list[Rolled]:
    """Every face ever rolled for this cast, so that amending it twice is no reroll either."""
    spare, kept = list(old), []
    for roll in new:
        earlier = next((one for one in spare if one.name == roll.name), None)
        if earlier:
            spare.remove(earlier)
        kept.append(earlier if earlier and len(earlier.faces) >= len(roll.faces) else roll)
    return kept + spare
