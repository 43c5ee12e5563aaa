"""A GM's action for several characters: one entry, and so one undo."""

from collections.abc import Mapping
from contextlib import suppress

from bot.core.errors import Refusal
from bot.core.rolls.dice import LiveDice
from bot.core.system import Action
from bot.core.text import called, escape, fold, match, split_list
from bot.service.access.seat import Seat
from bot.service.access.viewer import EVERYONE
from bot.service.ledger.draft import Draft
from bot.service.ledger.events import NotNeeded
from bot.service.play import actions
from bot.service.play.rehearsal import rehearse
from bot.service.prompts.waiting import Commit, dice_for
from bot.service.requests import Act
from bot.store.records import Character

ALL = "all"
# A large gain may pass hundreds of thresholds for each character.
LIGHT = 5
ROLLING = "Rolling for them"
_REASONS_SHOWN = 5


class Group:
    """Characters who take one action in turn, drafted as one entry."""

    def __init__(self, seat: Seat, request: Act, *, called: bool = False) -> None:
        self._seat, self._called = seat, called
        action = actions.find_action(seat.system, request.action)
        assert isinstance(action, Action)
        self.action = action
        self.draft = Draft(seat, actions.kind_of(action, request), secret=request.secret)
        self.refused: dict[Character, str] = {}

    def play(self, character: Character, turn: Act, dice: LiveDice, *, last: bool = True) -> None:
        """Draft one character's part, or note why it is refused. Faulty dice refuse everyone."""
        try:
            play = self._prepare(turn)
            scene = actions.run(play, dice, turn, last=last)
        except Refusal as refusal:
            if turn.dice and self._needs_only_other_dice(turn):
                raise Refusal(f"{named(character, str(refusal))} Nobody was changed.") from None
            self.refused[character] = str(refusal)
        else:
            report = self.draft.report
            earlier, report.notes = report.notes, []
            actions.record(self.draft, play, scene, play.request)
            own = [named(character, note) for note in report.notes]
            report.notes = earlier + own if EVERYONE.knows(character) else earlier

    def _prepare(self, turn: Act) -> actions.Play:
        return prepare(self._seat, turn, self.draft, called=self._called)

    def _needs_only_other_dice(self, turn: Act) -> bool:
        try:
            rehearse(self._prepare(turn), turn)
        except Refusal:
            return False
        return True


def are_meant(seat: Seat, request: Act) -> bool:
    """A character's own name comes first, even "All" or one with a comma in it."""
    typed = fold(request.character or "")
    if not (typed and (typed == ALL or split_list(typed) != [typed])):
        return bool(request.keys)
    seat.require_system(request.system)
    action = actions.find_action(seat.system, request.action)
    if not (isinstance(action, Action) and action.rolls) or called(typed, seat.roster()):
        return False
    if not seat.gm:
        # To a player, "all" is only how Allan's name begins.
        with suppress(Refusal):
            match(typed, seat.roster(), "character")
            return False
    return True


def weigh(seat: Seat, request: Act) -> str | None:
    return ROLLING if seat.gm and len(_chosen(seat, request)) > LIGHT else None


async def act(seat: Seat, request: Act) -> Commit:
    seat.require_gm("act for several characters")
    chosen, request = await pinned(seat, request)
    group, dice = Group(seat, request), dice_for(seat, request)
    for character in chosen:
        group.play(character, turn_of(request, character), dice, last=character is chosen[-1])
    reasons = reasons_for(group.refused)
    if len(group.refused) == len(chosen):
        raise Refusal("\n".join(reasons))
    if chosen[-1] in group.refused and (spare := dice.typed.spare()):
        reasons.append(NotNeeded(spare).line())
    group.draft.report.asides += reasons
    return group.draft.commit


async def pinned(seat: Seat, request: Act) -> tuple[list[Character], Act]:
    """Who is meant, one or several, and the request with keys in place of every name."""
    if are_meant(seat, request):
        chosen = _chosen(seat, request)
    else:
        chosen = [seat.acting(request.character, request.key)]
    await seat.load(*chosen)
    action, again = actions.find_action(seat.system, request.action), request.keys or request.key
    options, _ = actions.with_keys(seat, action, request.options, pinned=bool(again))
    keys = tuple(character.key for character in chosen)
    return chosen, request.but(character=None, system=None, keys=keys, options=options)


def turn_of(request: Act, character: Character) -> Act:
    """The request with that character's own answers, so that one Confirm is not everyone's."""
    answers = request.others_answers | ({request.key: request.answers} if request.key else {})
    own = answers.pop(character.key, ())
    others = {key: given for key, given in answers.items() if given}
    return request.but(key=character.key, answers=own, others_answers=others)


def prepare(
    seat: Seat, turn: Act, draft: Draft | None = None, *, called: bool = False
) -> actions.Play:
    """One character's part, as the ledger will keep it."""
    alone = turn.but(
        keys=(), others_answers={}, call=None, may_call=False, for_call=None
    ).without_dice()
    return actions.prepare(seat, alone, draft, called=called)


def named(character: Character, reason: str) -> str:
    name = f"**{escape(character.name)}**"
    return reason if reason.startswith(name) else f"{name}: {reason}"


def reasons_for(refused: Mapping[Character, str]) -> list[str]:
    """A line for each reason, with the names of all who were refused for it."""
    shared: dict[str, list[Character]] = {}
    for character, reason in refused.items():
        shared.setdefault(reason, []).append(character)
    lines = [
        named(first, reason) + (f" So too for {names(rest)}." if rest else "")
        for reason, (first, *rest) in list(shared.items())[:_REASONS_SHOWN]
    ]
    untold = [c for some in list(shared.values())[_REASONS_SHOWN:] for c in some]
    return [*lines, f"Also refused: {names(untold)}."] if untold else lines


def names(characters: list[Character], most: int = 20) -> str:
    shown = ", ".join(f"**{escape(character.name)}**" for character in characters[:most])
    return f"{shown} and {len(characters) - most} more" if len(characters) > most else shown


def _chosen(seat: Seat, request: Act) -> list[Character]:
    if request.keys:
        return [seat.keyed(key) for key in request.keys]
    typed = request.character or ""
    if fold(typed) == ALL:
        chosen = [c for c in EVERYONE.known(seat.characters) if seat.sheet(c).in_play]
    else:
        chosen = list(dict.fromkeys(actions.named_list(seat, typed)))
    if not chosen:
        raise Refusal("That is nobody. `all` means everyone on `/party` who is in play.")
    return chosen
