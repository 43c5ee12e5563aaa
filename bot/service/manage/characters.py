"""Making, editing, naming, handing over and deleting characters."""

from dataclasses import replace
from typing import Any, NamedTuple

from bot.core.errors import Refusal
from bot.core.events import Told
from bot.core.options import Options, checked, declared, name_option, option
from bot.core.paths import PathDice
from bot.core.resolve import tell_effects
from bot.core.scene import Scene
from bot.core.sheet import HIGHEST_SCORE, Sheet
from bot.core.text import escape, match
from bot.core.text.labels import label
from bot.rules.shared.suggested_commands import for_character
from bot.service import settling
from bot.service.access.caller import Caller
from bot.service.access.seat import About, Seat, writing
from bot.service.ledger import events, unrecorded
from bot.service.ledger.differences import figure_changes
from bot.service.ledger.draft import Draft, patched, with_sheet
from bot.service.ledger.edits import for_a_new_player
from bot.service.ledger.limits import require_room
from bot.service.play import next_steps
from bot.service.play.scenes import scene_at
from bot.service.play.waiting_rolls import require_no_half_roll
from bot.service.prompts.waiting import Commit, confirm
from bot.service.requests import DeleteCharacter
from bot.service.results import Notice, Report
from bot.store import campaigns, characters
from bot.store.engine import Database
from bot.store.records import Character, Fields, Kind, Member, new_code


class Player(NamedTuple):
    user_id: int
    name: str


class Naming(Options):
    name: str = name_option("The character's name")


class Newcomer(Naming):
    score: int = option("GM: a starting score", 0, low=0, high=HIGHEST_SCORE)
    npc: bool = option("GM: belongs to no player", False)
    hidden: bool = option("GM: exists only for GMs", False)


async def create(
    database: Database, caller: Caller, system: str, given: Fields, player: Player | None = None
) -> Report:
    async with writing(database, caller, About()) as seat:
        seat.require_system(system)
        new = checked(Newcomer, {k: v for k, v in given.items() if k in Newcomer.model_fields})
        if new.score or new.npc or new.hidden or (player and player.user_id != caller.user_id):
            seat.require_gm("use `score`, `npc`, `hidden` or `player`")
        seat.system.check_typed(score=new.score)
        sheet = checked(seat.system.sheet, given)
        creator = await seat.enrolled()
        owner = await _enrol(seat, player) if player else None if new.npc else creator
        identity = {"name": new.name, "owner": owner and owner.id, "npc": new.npc or None}
        fields = with_sheet(patched(identity, {"hidden": new.hidden or None}), sheet)
        require_room(seat, None, fields)
        # It starts as deleted, so that undoing its creation is an undo like any other.
        character = Character(0, new_code(), fields | {"deleted": True})
        scene = scene_at(seat, character)
        # Unlike a stored sheet, this one knows which fields were typed, even at their defaults.
        scene.sheet = sheet
        scene.tell(events.Created())
        seat.system.settle(scene, None)
        if scene.sheet.score:
            scene.tell(seat.system.score_changed(scene.sheet, 0))
        tell_effects(scene, None)
        # Only now are its fields as they are stored, and not as they were typed.
        character.fields = with_sheet(character.fields, scene.sheet)
        await characters.add(seat.connection, seat.campaign.id, character)
        user = creator if new.hidden or owner is None else owner
        await campaigns.update_member(seat.connection, user.id, active=character.key)
        draft = Draft(seat, Kind.CREATE)
        draft.record(character, with_sheet(fields, scene.sheet), scene.told)
        # The commands of a GM who makes a player's character go on acting for their own.
        whose = "" if user.id == creator.id else new.name
        draft.report.notes += [for_character(line, whose) for line in _welcome(seat, scene.sheet)]
        if _lacks_marks(scene):
            draft.report.unmarked = character
        return await draft.commit()


def _lacks_marks(scene: Scene[Any]) -> bool:
    sheet, world = scene.sheet.model_copy(), scene.world.copy()
    scene.system.starting_marks(
        replace(scene, sheet=sheet, world=world, dice=PathDice((), []), told=[])
    )
    return bool(sheet.marks != scene.sheet.marks)


def _welcome(seat: Seat, sheet: Sheet) -> list[str]:
    """A few figures, to show a mistyped one at once, and the next command."""
    figures = seat.system.figures(sheet, seat.world).items()
    brief = [f"{escape(label(key))} **{escape(text)}**" for key, text in figures if len(text) < 12]
    return [" · ".join(brief[:7]), f"Next: `{seat.system.tips[0]}`, or see `/sheet`."]


async def _enrol(seat: Seat, player: Player) -> Member:
    return await campaigns.enrol(seat.connection, seat.campaign.id, *player)


async def edit(
    database: Database,
    caller: Caller,
    system: str,
    typed: str | None,
    given: Fields,
    key: str | None = None,
) -> Report:
    async with writing(database, caller, About(typed, key)) as seat:
        seat.require_system(system)
        character = seat.acting(typed, key)
        await require_no_half_roll(seat, character)
        scene = scene_at(seat, character)
        before, patch = scene.sheet, dict(given)
        if reset := patch.pop("reset", None):
            optional = optional_fields(seat.system.sheet)
            patch[optional[match(reset, optional, "optional field")]] = None
        scene.sheet = checked(seat.system.sheet, patched(before.stored(), patch))
        scene.tell(events.Edited())
        seat.system.settle(scene, before)
        if scene.sheet.stored() == before.stored():
            example = ", such as `level:6`" if "level" in declared(seat.system.sheet) else ""
            raise Refusal(f"That changes nothing. Give the fields to change{example}.")
        old, new = scene.as_told(before), scene.as_told(scene.sheet)
        scene.told[1:1] = figure_changes(seat.system, seat.world, old, new)
        tell_effects(scene, before)
        draft = Draft(seat, Kind.EDIT)
        draft.record(character, with_sheet(character.fields, scene.sheet), scene.told)
        return await draft.commit()


def optional_fields(sheet: type[Any]) -> dict[str, str]:
    """The fields that can go back to their defaults, by the names that users know."""
    return {f.title or name: name for name, f in declared(sheet).items() if not f.is_required()}


async def use(database: Database, caller: Caller, typed: str | None, key: str = "") -> Notice:
    async with writing(database, caller, About(typed, key)) as seat:
        character = seat.acting(typed, key)
        if seat.sheet(character).has("retired"):
            raise Refusal(f"That character is retired. {next_steps.way_back(character)}")
        member = await seat.enrolled()
        await campaigns.update_member(seat.connection, member.id, active=character.key)
        if seat.gm:
            await unrecorded.note_at(seat, "used `/character use`")
        return Notice(f"Your commands here now act for **{escape(character.name)}**.")


async def rename(database: Database, caller: Caller, typed: str | None, name: str) -> Report:
    async with writing(database, caller, About(typed)) as seat:
        character, name = seat.acting(typed), checked(Naming, {"name": name or None}).name
        require_room(seat, character, character.fields | {"name": name})
        draft = Draft(seat, Kind.EDIT)
        draft.alter(character, events.Renamed(character.name), name=name)
        return await draft.commit()


async def transfer(
    database: Database, caller: Caller, typed: str | None, player: Player | None
) -> Report:
    async with writing(database, caller, About(typed)) as seat:
        character = seat.acting(typed)
        await require_no_half_roll(seat, character)
        settled = await settling.settle(seat, [character] if seat.gm else [])
        draft = Draft(seat, Kind.EDIT)
        patch: Fields = {"owner": None}
        if player is None:
            seat.require_gm("leave a character with no `player`")
        else:
            patch = {"owner": (await _enrol(seat, player)).id, "npc": None}
            draft.report.notes.append(f"Now played by **{escape(player.name)}**.")
        if patch["owner"] != character.fields.get("owner"):
            patch = for_a_new_player(character.fields) | patch
        draft.alter(character, events.Transferred(player is not None), **patch)
        report = await draft.commit()
        settling.mention(report, settled)
        return report


async def hide(database: Database, caller: Caller, typed: str) -> Report:
    async with writing(database, caller, About(typed)) as seat:
        seat.require_gm()
        character, draft = seat.named(typed), Draft(seat, Kind.EDIT)
        if character.hidden:
            raise Refusal("That character is hidden already. `/gm reveal` shows them.")
        require_room(seat, character, character.fields | {"hidden": True})
        draft.alter(character, events.Concealed(), hidden=True)
        return await draft.commit()


async def delete(seat: Seat, request: DeleteCharacter) -> Commit:
    character = seat.acting(request.character, request.key)
    confirm(
        request.but(character=None, key=character.key),
        f"Delete **{escape(character.name)}**? A GM can undo it.",
        "`/character retire` keeps the sheet, and `/privacy delete` erases it for good.",
        character=character,
    )
    draft = Draft(seat, Kind.EDIT)
    draft.record(character, character.fields | {"deleted": True}, [Told(events.Deleted())])
    return next_steps.naming_who_acts(draft)
