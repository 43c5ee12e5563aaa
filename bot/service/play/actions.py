"""Playing an action: a cast, any other rule of a system, or a correction."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from bot.core.choosing import Chooser
from bot.core.errors import Refusal
from bot.core.events import Told
from bot.core.odds import Odds, odds_of
from bot.core.options import Options, checked, declared, hint
from bot.core.resolve import tell_effects
from bot.core.rolls.dice import Dice, LiveDice
from bot.core.rolls.twice import NoCheckToRepeat
from bot.core.scene import Question, Scene
from bot.core.sheet import Cause, Condition
from bot.core.spells import UnknownSpell, unlabelled
from bot.core.system import Action, PartyAction, System
from bot.core.text import escape, fold, split_list, unaccented
from bot.core.world import World
from bot.rules.shared.bargains import ACCEPT
from bot.rules.shared.corrections import CONDITION, CORRECTIONS, RETIRE
from bot.rules.shared.suggested_commands import refusing_for
from bot.rules.shared.upkeep import UPKEEP
from bot.service.access.seat import Seat
from bot.service.access.viewer import EVERYONE
from bot.service.ledger.draft import Draft, with_sheet
from bot.service.ledger.events import NothingToModify, NotNeeded
from bot.service.play import next_steps
from bot.service.play.scenes import scene_for, tell_afterwards
from bot.service.prompts import choices
from bot.service.prompts.waiting import Commit, Waiting, dice_for, play_out
from bot.service.requests import Act, Amend, Reroll
from bot.store.records import Character, Fields, Kind

MODIFIER_LIMIT = 100
_MEETINGS_READ = 200
# The action of `/cast`, whose `level` becomes the system's own option.
PLAIN_CAST = "/cast"
# The actions that every system has.
SHARED = CORRECTIONS | UPKEEP | {ACCEPT.name: ACCEPT}


@dataclass
class Play:
    """An action that has passed its checks. It can be run many times, each on a new scene."""

    system: System[Any]
    action: Action
    options: Options
    request: Act
    character: Character
    sheet: Any
    world: World
    others: dict[str, Any]
    gm: bool
    # Whether the caller is there to make a choice.
    present: bool
    company: Sequence[Any] = ()
    met: Sequence[Cause] = ()

    def stage(self, dice: Dice, *answers: str) -> Scene[Any]:
        scene = scene_for(
            self.system,
            self.character,
            self.world.copy(),
            dice,
            sheet=self.sheet.model_copy(),
            by_gm=self.gm,
            request=self.request,
        )
        scene.answers, scene.others = (*scene.answers, *answers), self.others
        scene.company, scene.met = self.company, self.met
        return scene

    def rule(self, scene: Scene[Any]) -> None:
        self.action.rule(scene, self.options)

    def odds(self, *answers: str) -> Odds:
        """If the rule asks a question, these are the odds of choosing its risky answer."""
        try:
            with refusing_for(self.character.name, self.character.key):
                return odds_of(lambda dice: self.stage(dice, *answers), self.rule)
        except Question as question:
            if question.risk is None:
                raise Refusal(
                    "The odds depend on a question that this would ask first. "
                    f"Answer it with an option of `/{self.system.key} {self.action.name}`."
                ) from None
            return self.odds(*answers, question.risk)


def find_action(system: System[Any], name: str) -> Action | PartyAction:
    actions = {action.name: action for action in (system.cast, *system.actions)}
    return system.cast if name == PLAIN_CAST else (actions | SHARED)[name]


def kind_of(action: Action, request: Act) -> Kind:
    if action.name in SHARED and not request.secret:
        return Kind.CORRECTION
    return Kind.CAST if action.level_option else Kind.ACTION


def prepare(seat: Seat, request: Act, draft: Draft | None = None, *, called: bool = False) -> Play:
    """Check a request. With a draft, it is played on what that draft has so far.

    One that a GM has `called` for has that GM's rights, whoever rolls it.
    """
    system = seat.system
    action = find_action(system, request.action)
    assert isinstance(action, Action)
    if action.gm and not called:
        seat.require_gm()
    if abs(request.modifier) > MODIFIER_LIMIT:
        raise Refusal(f"`modifier` must be from −{MODIFIER_LIMIT} to {MODIFIER_LIMIT}.")
    character = seat.keyed(request.key or "") if called else _actor(seat, request, action)
    sheet = system.sheet.model_validate(draft.fields(character) if draft else character.fields)
    if not (sheet.in_play or action.gm or action.name in SHARED):
        state = "dead" if sheet.has("dead") else "retired"
        way_back = f" {next_steps.way_back(character)}" if state == "retired" else ""
        raise Refusal(
            f"**{escape(character.name)}** is {state}. Choose another character with "
            f"`/character use`, or make one with `/{system.key} create`.{way_back}"
        )
    world = replace(seat.world, state=draft.state) if draft else seat.world
    given = dict(request.options)
    if isinstance(spell := given.get("spell"), str):
        given["spell"] = unlabelled(spell, system.spellbook, world, sheet)
    if request.action == PLAIN_CAST and "level" in given:
        given[action.level_option or "level"] = given.pop("level")
    given, others = with_keys(seat, action, given, pinned=request.key is not None)
    request = request.but(
        action=action.name, options=given, key=character.key, character=None, system=None
    )
    if request.secret and not seat.gm:
        request = request.but(by_player=True)
    choices.require_chosen(action, request, character)
    sheets = {other.key: seat.sheet_as_seen(other) for other in others}
    options = checked(action.options, given)
    who = seat.gm or called, not seat.caller.absent
    play = Play(system, action, options, request, character, sheet, world, sheets, *who)
    if action.gm and action.name not in SHARED:
        known = EVERYONE.known(seat.characters)
        company = (draft.fields(one) if draft else one.fields for one in known)
        play.company = [system.sheet.model_validate(fields) for fields in company]
    return play


def _actor(seat: Seat, request: Act, action: Action) -> Character:
    if action.needs_character or request.character or request.key or seat.usual():
        return seat.acting(request.character, request.key)
    stand_in = next(iter(seat.system.examples.values()))
    return Character(0, "", {"name": "", **stand_in})


def with_keys(
    seat: Seat, action: Action | PartyAction, given: Fields, *, pinned: bool
) -> tuple[Fields, list[Character]]:
    """Put keys in place of the characters that options name."""
    others: list[Character] = []
    for name, field in declared(action.options).items():
        several = hint(field).names_characters
        if name not in given or not (several or hint(field).names_character):
            continue
        if pinned:
            found = [seat.keyed(key) for key in given[name].split()]
        else:
            found = named_list(seat, given[name]) if several else [seat.named(given[name])]
        given = given | {name: " ".join(character.key for character in found)}
        others += found
    return given, others


def named_list(seat: Seat, typed: str) -> list[Character]:
    """The characters in a list with commas, whose own names may hold commas too."""
    known = {tuple(split_list(fold(name))): c for name, c in seat.roster().items()}
    bare = {tuple(map(unaccented, name)) for name in known}
    parts, found = split_list(typed), []
    if fold(typed) in ("nobody", "none", "no one") and (fold(typed),) not in known:
        return []
    while parts:
        lengths = range(min(len(parts), 5), 0, -1)
        length = next((n for n in lengths if tuple(map(unaccented, parts[:n])) in bare), 1)
        name = parts[:length]
        found.append(known.get(tuple(map(fold, name))) or seat.named(", ".join(name)))
        del parts[:length]
    return [seat.mentioned(character) for character in found]


async def act(seat: Seat, request: Act) -> Commit:
    seat.require_system(request.system)
    action = find_action(seat.system, request.action)
    if isinstance(action, PartyAction):
        return _act_on_party(seat, request, action).commit
    play = prepare(seat, request)
    if action is CONDITION:
        play.met = await _beings_met(seat, request.options["name"])
    scene = run(play, dice_for(seat, request), play.request)
    draft = Draft(seat, kind_of(action, request), secret=scene.private)
    record(draft, play, scene, play.request.without_dice())
    return next_steps.naming_who_acts(draft) if action is RETIRE else draft.commit


async def _beings_met(seat: Seat, condition: str) -> list[Cause]:
    """Those in the ledger, newest first, if a being can be behind that condition."""
    meetings = seat.system.meetings
    if not (meetings and seat.system.cause_of(Condition(fold(condition)), seat.world)):
        return []
    events = await seat.history.events_of([meeting.kind for meeting in meetings], _MEETINGS_READ)
    return [meetings[type(event)](event) for event in events]


def run(
    play: Play, dice: LiveDice, request: Act | Amend | Reroll, *, last: bool = True
) -> Scene[Any]:
    """Play with live dice, which may go on to other plays. A prompt would run `request` again."""
    scene = play.stage(dice)
    if play.system.asks_midway:
        scene.chooser = Chooser(scene.key, play.request.chosen | request.chosen, play.present)
    try:
        play_out(scene, play.rule, request, play.character)
    except Waiting as waiting:
        if risk := waiting.risk:
            waiting.reckon = partial(_odds_if_known, play, risk)
        raise
    except UnknownSpell as unknown:
        if isinstance(request, Reroll):
            raise
        raise choices.which_spell(unknown, play.action, request, play.character) from None
    if scene.modifier:
        tell_afterwards(scene, NothingToModify())
    if scene.twice:
        tell_afterwards(scene, NoCheckToRepeat())
    if last and (spare := dice.typed.spare()):
        tell_afterwards(scene, NotNeeded(spare))
    return scene


def _odds_if_known(play: Play, risk: str) -> Odds | None:
    """There are none yet if the spell's level is the next thing to be asked."""
    try:
        return play.odds(risk)
    except UnknownSpell:
        return None


def record(draft: Draft, play: Play, scene: Scene[Any], request: Act) -> None:
    character = play.character
    if not character.id:
        draft.record_world(scene.world.state, scene.told)
        return
    if scene.chooser:
        request = request.but(chosen=scene.chooser.own_answers)
    draft.record(character, with_sheet(draft.fields(character), scene.sheet), scene.told, request)
    draft.record_world(scene.world.state | {"day": draft.state["day"]})
    if play.action.level_option:
        draft.report.notes += next_steps.warning(scene, play.sheet)
    draft.report.cures += next_steps.cures_after(scene, play.sheet, character)


def _act_on_party(seat: Seat, request: Act, action: PartyAction) -> Draft:
    seat.require_gm()
    given, _ = with_keys(seat, action, request.options, pinned=False)
    world, draft = seat.world.copy(), Draft(seat, Kind.CORRECTION)
    scenes = {c: scene_for(seat.system, c, world, LiveDice(), by_gm=True) for c in seat.characters}
    events = action.rule(world, list(scenes.values()), checked(action.options, given))
    draft.record_world(world.state, [Told(event) for event in events])
    for character, scene in scenes.items():
        if scene.told:
            tell_effects(scene, seat.sheet(character))
            draft.record(character, with_sheet(character.fields, scene.sheet), scene.told)
    return draft
