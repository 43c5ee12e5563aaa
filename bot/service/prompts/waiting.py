"""Giving a rule its dice, and stopping for an answer when it needs one."""

from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from bot.core.choosing import ChoiceWanted
from bot.core.errors import Refusal
from bot.core.events import Event, Told, pack, unpack, words
from bot.core.odds import Odds
from bot.core.resolve import resolve
from bot.core.rolls import Rolled
from bot.core.rolls.dice import LiveDice, RollWanted
from bot.core.scene import CONFIRM, Fills, Question, Scene
from bot.core.text import escape
from bot.core.text.labels import label, labelled
from bot.intake.dice.reader import read_dice
from bot.rules.shared.suggested_commands import refusing_for
from bot.service.access.seat import Seat
from bot.service.requests import Act, Advance, Amend, Decide, OpenChoice, Request, Reroll, Rolling
from bot.service.results import Outcome
from bot.store.records import Character

ENTER_ROLL = labelled("Enter roll", "Enter roll")
ROLL_FOR_ME = labelled("Roll for me", "Roll for me")
ROLL_THE_REST = labelled("Roll the rest", "Roll the rest")
# How many of the latest events a choice shows.
_STORY = 20
# A use case saves nothing itself. It returns this function, which saves what it has planned, so
# a caller that only wants to know what would be asked can leave the function uncalled.
Commit = Callable[[], Awaitable[Outcome]]
Played = Act | Amend | Advance | Decide | Reroll


@dataclass
class Waiting(Exception):
    """A request cannot go on without a button. It will be run again from the start."""

    request: Request
    about: Sequence[str]
    choices: Sequence[str] = (CONFIRM,)
    character: Character | None = None
    # The choice whose odds are worth showing, and how to find them.
    risk: str | None = None
    reckon: Callable[[], Odds | None] | None = None
    # For choices that answer no question of the rule's: the options that each fills in.
    fills: Fills = field(default_factory=dict)
    # What `about` says, as keys and numbers. If these change, the question is asked again.
    facts: Sequence[object] = ()
    # A few words about each choice, for a menu.
    hints: Mapping[str, str] = field(default_factory=dict)

    @property
    def choice(self) -> OpenChoice | None:
        """The choice that a rule waits for, if this is one."""
        return self.request.choice if isinstance(self.request, Rolling) else None


def confirm(
    request: Request, *about: str, character: Character | None = None, facts: Sequence[object] = ()
) -> None:
    if CONFIRM not in request.answers:
        raise Waiting(request, about, character=character, facts=facts)


def rolls_in(packed: Iterable[Sequence[Any]]) -> list[Rolled]:
    events = (unpack(one).event for one in packed)
    return [event for event in events if isinstance(event, Rolled)]


def packed(rolls: Iterable[Rolled]) -> tuple[list[Any], ...]:
    return tuple(pack(Told(roll)) for roll in rolls)


def dice_for(seat: Seat, request: Rolling) -> LiveDice:
    who_rolls = seat.world.setting("dice")
    if request.dice and who_rolls == "bot" and not (seat.gm or request.dice_left):
        raise Refusal("In this campaign the bot rolls players' dice. Leave out `dice`.")
    typed = read_dice(request.dice)
    if request.dice_left:
        typed.skip(len(typed.tokens) - request.dice_left)
    unasked = request.unasked if who_rolls == "ask" or request.retyping else None
    return LiveDice(typed, rolls_in(request.kept), unasked)


def play_out(
    scene: Scene[Any],
    rule: Callable[[Scene[Any]], None],
    request: Played,
    character: Character,
) -> None:
    """Resolve a rule with live dice, or raise Waiting with all that has been rolled so far."""
    try:
        with refusing_for(character.name, character.key):
            resolve(scene, rule)
    except Question as question:
        about, facts = _lines(character, question.about), _facts(scene, question.about)
        choices = [*question.fills, *question.choices]
        raise Waiting(
            request, about, choices, character, question.risk, fills=question.fills, facts=facts
        ) from None
    except RollWanted as wanted:
        story, notation, name = _story_so_far(scene), wanted.roll.notation(), wanted.roll.name
        about = [*_lines(character, story), f"Roll **{notation}** for {escape(label(name))}."]
        facts = [*_facts(scene, story), notation, name]
        choices = [ENTER_ROLL, ROLL_FOR_ME, ROLL_THE_REST]
        raise Waiting(_so_far(scene, request), about, choices, character, facts=facts) from None
    except ChoiceWanted as wanted:
        choice, story = wanted.choice, [*_story_so_far(scene, _STORY), *wanted.choice.about]
        waits_for = OpenChoice(key=wanted.key, for_gm=choice.for_gm, in_menu=choice.in_menu)
        raise Waiting(
            _so_far(scene, request).but(choice=waits_for),
            _lines(character, story),
            list(choice.options),
            character,
            facts=[*_facts(scene, story), wanted.key],
            hints=choice.options,
        ) from None


def _so_far(scene: Scene[Any], request: Played) -> Played:
    """The request with the rolls that have been made, and the typed dice that are left."""
    dice = scene.dice
    assert isinstance(dice, LiveDice)
    left = len(dice.typed.rest)
    return request.but(
        kept=packed(dice.thrown + dice.kept),
        dice=request.dice if left else None,
        dice_left=left,
        unasked=dice.unasked or 0,
    )


def _facts(scene: Scene[Any], events: Sequence[Event]) -> list[object]:
    """Whose events they are, and each one's kind and numbers. Text may be reworded."""
    return [scene.key, *([event.kind, _without_text(vars(event).values())] for event in events)]


def _without_text(values: Iterable[object]) -> list[object]:
    kept = (value for value in values if not isinstance(value, str))
    return [_without_text(value) if isinstance(value, tuple) else value for value in kept]


def _story_so_far(scene: Scene[Any], latest: int = 9) -> list[Event]:
    """The events to show above a prompt. Secrets are left out, except at dawn or if all are."""
    known = [event for event, secret in scene.told if scene.at_dawn or not secret]
    events = known or [told.event for told in scene.told]
    listed = [event for event in events if not event.unlisted]
    return listed[:1] + listed[1:][-latest:]


def _lines(character: Character, events: Sequence[Event]) -> list[str]:
    lead = next((event for event in events if event.leads), None)
    rest = (words(event) for event in events if event is not lead)
    name = f"**{escape(character.name)}**" if character.name else "You"
    return [f"{name} {words(lead) if lead else ''}".rstrip(), *filter(None, rest)]
