"""A player cannot tell apart two games that differ only in their secrets."""

import json
from dataclasses import dataclass, replace
from functools import partial

import pytest

from bot.core.sheet import Condition, Sheet, Spell
from bot.rules import SYSTEMS
from bot.service.access.viewer import EVERYONE, GMS, Viewer
from bot.service.ledger.draft import Draft
from bot.ui.whispers import whisper_card
from tests.service.twins import SPELLS, Twins

pytestmark = pytest.mark.rounds(hours=6)


async def play(server, monkeypatch, system, seed, rounds=2):
    servers = (server, await server.another())
    await Twins(servers, SYSTEMS[system], seed, monkeypatch).play(rounds)


@pytest.mark.parametrize(("seed", "system"), list(enumerate(SYSTEMS)))
async def test_games_that_differ_only_in_secrets_look_the_same(server, monkeypatch, system, seed):
    await play(server, monkeypatch, system, seed)


async def haunt(server, monkeypatch):
    settings = {"possession": "public", "doorway_save": "player", "doorway_chance": 30}
    servers = (server, await server.another())
    await Twins(servers, SYSTEMS["pathfinder"], 1, monkeypatch, settings).haunt(days=12)


async def test_a_secret_possession_changes_no_dawn_where_others_are_public(server, monkeypatch):
    await haunt(server, monkeypatch)


async def test_it_would_if_a_secret_host_skipped_the_doorway(server, monkeypatch):
    monkeypatch.setattr(
        "bot.rules.pathfinder.doorway._known_to_be_possessed",
        lambda scene: scene.sheet.has("possessed"),
    )
    with pytest.raises(AssertionError, match="ana can tell the games apart"):
        await haunt(server, monkeypatch)


CHOICES_AND_COUNTS = b"""name: Strain
spell_counters: [strain]
cast:
  - roll: d6
  - ask: Hold on to {spell}?
    choices:
      Hold: [gain: 1, set: {strain: strain + 1}]
      Let go:
actions:
  soothe: [set: {strain: 0}]
  rest: [clear: strain]
"""


async def test_choices_and_spell_counters_show_nothing_of_a_secret_cast(server, monkeypatch):
    twins = Twins((server, await server.another()), SYSTEMS["house"], 0, monkeypatch)
    await twins.type("gm", "/campaign create name:Ashes system:house")
    await twins.type("gm", "/house import", file=("rules.yaml", CHOICES_AND_COUNTS))
    await twins.type("ana", "/house create name:Mira")
    await twins.type("bo", "/house create name:Bran")

    async def cast(game, who, whose):
        line = f"/cast character:{whose} spell:{SPELLS[game.number][0]} secret:True"
        await getattr(game.server, who).click("Hold", await game.type(who, line))

    for action in ("soothe spell:Whisper", "rest"):
        await twins.both(partial(cast, who="gm", whose="Mira"))
        await twins.both(partial(cast, who="bo", whose="Bran"))
        for who in ("ana", "bo"):
            await twins.type(who, f"/house do action:{action}")
        await twins.look_around()
        await twins.both(lambda game: game.offers("/house do action:soothe", "spell", "wh"))
    # A secret question that waits in one game alone holds nobody up.
    await twins.games[0].type("gm", "/cast character:Mira spell:Gloom secret:True")
    await twins.type("ana", "/house do action:rest")
    await twins.look_around()


REDACTIONS = {
    "sheets": (Sheet, "redacted", lambda sheet, raw=False: sheet),
    "characters": (Viewer, "knows", lambda viewer, character: True),
    "events": (Viewer, "events", lambda viewer, entry, change: [t.event for t in change.told]),
    "whispers": (
        "bot.cogs.handler.whisper_card",
        lambda w: replace(whisper_card(w), private=False),
    ),
    "options": (Draft, "_names_a_secret", lambda draft: False),
    "spare dice": ("bot.service.play.actions.tell_afterwards", lambda scene, e: scene.tell(e)),
}


@pytest.mark.parametrize("removed", REDACTIONS)
async def test_the_games_differ_once_a_redaction_is_removed(server, monkeypatch, removed):
    monkeypatch.setattr(*REDACTIONS[removed])
    with pytest.raises(AssertionError, match="ana can tell the games apart"):
        await play(server, monkeypatch, "pathfinder", 0)


@pytest.mark.parametrize("move", [Twins.slip, Twins.browse])
async def test_taps_and_menus_would_show_a_hidden_character(server, monkeypatch, move):
    twins = Twins((server, await server.another()), SYSTEMS["pathfinder"], 0, monkeypatch)
    await twins.begin()
    monkeypatch.setattr(*REDACTIONS["characters"])
    with pytest.raises(AssertionError, match="ana can tell the games apart"):
        await move(twins)


@dataclass(frozen=True)
class Vow:
    words: str
    secret: bool = False


class Pilgrim(Sheet):
    omens: tuple[int, ...] = ()
    vows: tuple[Vow, ...] = ()


def test_a_sheet_loses_only_what_it_declares_secret():
    sheet = Pilgrim(
        omens=(3, 1),
        vows=(Vow("poverty"), Vow("revenge", secret=True)),
        conditions=(Condition("damp"), Condition("haunted", secret=True)),
        secret_spells=(Spell("Hush", 1), Spell("Gloom", 1, gm_only=True)),
    )
    assert EVERYONE.sheet(sheet, raw=True).stored() == {
        "omens": [3, 1],
        "vows": [{"words": "poverty"}],
        "conditions": [{"name": "damp"}],
    }
    for_the_rules = json.dumps(EVERYONE.sheet(sheet).stored())
    assert [word in for_the_rules for word in ("Hush", "Gloom", "haunted")] == [True, False, False]
    assert GMS.sheet(sheet, raw=True) == sheet


async def test_a_spare_die_is_as_secret_as_its_roll(ashes):
    await ashes.gm("/campaign set setting:possession value:secret")
    attack = await ashes.gm('/pathfinder possess character:Mira dice:"3 1"')
    assert attack.private
    assert "not needed: 1" in attack
    assert "not needed" not in await ashes.ana("/history")
    assert (await ashes.gm("/gm undo")).private


@pytest.mark.parametrize(
    ("line", "posted"),
    [
        ("/gm advance days:1 except:Vex", "Dawn of day 1"),
        ("/gm advance days:1 except:'Mira, ve'", "Sits out 1 dawn"),
        ("/gm advance days:1 dice:77", "Dawn of day 1"),
        ("/pathfinder area name:Mire intensity:2 characters:Vex", "Mire"),
    ],
)
async def test_options_that_name_a_secret_get_a_private_reply_and_a_post(ashes, line, posted):
    await ashes.gm("/campaign set setting:pollution value:on")
    await ashes.gm("/pathfinder create name:Vex level:9 will:8 ability:20 hidden:true score:3")
    reply = await ashes.gm(line, ashes.annex)
    assert reply.private
    assert "Vex" in await ashes.gm.click("Show me", reply)
    assert "ordinary post" in reply
    [post] = ashes.annex.history(viewer=ashes.ana.actor)
    assert post.interaction_metadata is None
    said = str(post.embeds[0].to_dict())
    assert posted in said
    assert "Vex" not in said


async def test_revealing_a_character_by_name_is_answered_in_public(ashes):
    await ashes.gm("/pathfinder create name:Vex level:9 will:8 ability:20 hidden:true")
    assert "Vex" in (await ashes.gm("/gm reveal character:Vex")).public
