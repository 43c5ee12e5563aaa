"""Commands as mentions, and the buttons under a refusal."""

import asyncio
import re

import discord
import pytest
from sqlalchemy import select

from bot.core.text import size
from bot.rules import SYSTEMS
from bot.service import dispatch
from bot.service.access.seat import create_example
from bot.service.prompts.reruns import take
from bot.store.schema import reruns
from bot.ui import mentions
from bot.ui.reply import card, note
from tests.server import Seen

MIRA = "/pathfinder create name:Mira level:5 will:5 ability:18"


@pytest.fixture
async def ashes(server):
    await server.gm("/campaign create name:Ashes system:pathfinder clock:gm")
    await server.ana(MIRA)
    return server


@pytest.fixture
def known(monkeypatch):
    monkeypatch.setattr(mentions, "COMMAND_IDS", {"cast": 10**18, "gm undo": 7})


async def kept(server):
    async with server.bot.database.read() as connection:
        return (await connection.execute(select(reruns))).all()


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("See `/gm undo`.", "See </gm undo:7>."),
        ("`/gm undo entry:AB`", "</gm undo:7> `entry:AB`"),
        ("`/gm` or `/sheet`", None),
        (r"\`/gm undo\` and **/gm undo**", None),
        ("```\n`/gm undo`\n```", None),
        ("`a`/gm undo`b`", None),
    ],
)
def test_only_our_own_known_commands_become_mentions(known, written, shown):
    assert note(written).arguments()["content"] == (shown or written)


def test_mentions_stop_at_each_limit_and_skip_titles_and_footers(known):
    text = note("`/cast` " * 240).arguments()["content"]
    assert size(text) <= 2000
    assert (text.count("/cast"), text.count("</cast")) == (240, 4)
    reply = card(["`/cast` " * 400], title="`/cast`", footer="`/cast`")
    for _ in range(3):
        reply.embed.add_field(name="A", value="`/cast` " * 70)
    [embed] = reply.arguments()["embeds"]
    assert 5980 < len(embed) <= 6000
    assert len(embed.description) <= 4096
    assert max(len(field.value) for field in embed.fields) <= 1024
    assert embed.title == embed.footer.text == "`/cast`"
    assert "</" not in reply.embed.description


async def test_ids_outlive_a_restart_at_which_discord_does_not_give_them(server, monkeypatch):
    [mention] = re.findall(r"</campaign create:\d+>", (await server.ana("/sheet")).markdown)

    async def fail(*_):
        raise OSError

    monkeypatch.setattr(discord.http.HTTPClient, "get_global_commands", fail)
    mentions.COMMAND_IDS.clear()
    assert "`/campaign create" in (await server.ana("/sheet")).markdown
    await server.restart()
    assert mention in (await server.ana("/sheet")).markdown


async def test_a_tap_runs_the_command_once_with_its_other_options_after_a_restart(ashes):
    refused = await ashes.ana("/cast spell:Fireball character:Mria dice:1")
    assert refused.private
    assert refused.buttons == ["Mira"]
    await ashes.restart()
    assert "Fireball" in (await ashes.ana.click("Mira", refused)).public
    assert await ashes.score() == 3
    assert not await kept(ashes)


@pytest.mark.parametrize(
    ("line", "taps", "said"),
    [
        ("/rules topic:doorwya", ["doorway"], "Doorway"),
        ("/campaign set setting:take-baks value:playrs", ["take_backs", "players"], "players"),
        ("/character rename name:Mria character:Mria", ["Mira"], "Mria"),
        (
            '/pathfinder cast spell:Shield metamagic:"extend, silnet" character:Mria',
            ["Mira", "Silent"],
            "Extend",
        ),
        ("/gm condition character:Mira name:posessed", ["possessed"], "possessed"),
        ("/gm condition character:Mira name:posessed", ["posessed"], "posessed"),
        ("/character transfer player:bo character:Mria", ["Mira"], "bo"),
        ("/pathfinder possess character:Mira creature:Buton\\ Imp", ["Button Imp"], "fingers"),
        ("/campaign set setting:doorway_chance value:'2 * scor'", ["score"], "2  score"),
    ],
)
async def test_each_slip_is_mended_by_a_tap(ashes, line, taps, said):
    await ashes.gm(line)
    for label in taps:
        await ashes.gm.click(label)
    assert said in newest(ashes, ashes.gm)
    assert not await kept(ashes)


def newest(server, person):
    return Seen(server.table.history(viewer=person.actor)[-1:])


async def test_a_condition_of_the_gms_own_is_not_questioned(ashes):
    await ashes.gm("/gm condition character:Mira name:shaken")
    assert (await ashes.sheet())["conditions"] == ["shaken"]


async def test_a_refused_tap_leaves_the_other_choices_and_none_is_hidden(ashes):
    await ashes.bo("/pathfinder create name:Mirko level:5 will:5 ability:18")
    await ashes.gm("/pathfinder create name:Mirage level:5 will:5 ability:18 hidden:true")
    refused = await ashes.ana("/cast spell:Fireball character:Mir dice:1")
    assert refused.buttons == ["Mira", "Mirko"]
    assert "Only Mirko's player" in await ashes.ana.click("Mirko", refused)
    await ashes.ana.click("Mira", refused)
    assert await ashes.score() == 3


async def test_only_whoever_typed_it_gets_a_command_back_and_only_once(ashes):
    await ashes.ana("/sheet character:Mria")
    [rerun] = await kept(ashes)
    where = ashes.bot.database, rerun.code, rerun.guild_id
    assert not await take(*where, ashes.gm.id)
    assert await take(*where, ashes.ana.id)
    await ashes.ana.click("Mira")
    assert "run already" in newest(ashes, ashes.ana)


async def test_a_gm_turns_on_a_rule_that_is_off(ashes):
    line = "/pathfinder cast spell:Shield seduction:Extend character:Mira"
    assert not (await ashes.ana(line)).buttons
    refused = await ashes.gm(line)
    assert (await ashes.gm.click("Turn on", refused)).buttons == ["Try again", "Undo"]
    assert "Mira casts Shield" in (await ashes.gm.click("Try again")).public
    assert "is off" not in await ashes.ana(line)


async def test_bind_with_no_name_offers_the_campaigns(ashes):
    await ashes.gm("/campaign create name:Embers system:acks", ashes.annex)
    third = ashes.guild.create_text_channel("third")
    await ashes.env.settle()
    asked = await ashes.gm("/campaign bind", third)
    assert asked.buttons == ["Ashes", "Embers"]
    assert "Embers is now played" in await ashes.gm.click("Embers", asked)


@pytest.fixture
async def gritty(server):
    """Mira was made before the rules asked for grit and wit."""
    await server.gm("/campaign create name:Ashes system:house clock:gm")
    await server.gm("/house import", file=("rules.yaml", b"name: Plain\ncast: [gain: 1]"))
    await server.ana("/house create name:Mira")
    server.cast = await server.ana("/cast level:1")
    server.odds = await server.ana("/odds level:1")
    rules = b"name: Grit\nstats: {grit: ask, wit: ask, luck: 2}\ncast: [gain: grit + wit + luck]"
    await server.gm("/house import", file=("rules.yaml", rules))
    return server


def held_by(form):
    [box] = form.result.modal["components"]
    return box["component"]["value"]


STATS = {"for:Mira": "grit: 3\nwit: 1"}


async def test_a_missing_stat_opens_the_form_and_the_command_waits(gritty):
    form = await gritty.ana("/cast level:1")
    assert held_by(form) == "grit: \nwit: "
    assert (form.private, form.buttons) == (True, ["Enter stats", "Try again"])
    await gritty.ana.fill(form, **STATS)
    await gritty.restart()
    assert "has all its stats" in await gritty.ana.click("Enter stats", form)
    assert await gritty.score() == 1
    await gritty.ana.click("Try again", form)
    assert await gritty.score() == 7


async def test_the_form_is_for_whom_the_command_was_for(gritty):
    await gritty.gm("/house create name:Mira hidden:True stats:'grit 1, wit 1'")
    await gritty.gm.fill(await gritty.gm("/gm adjust character:Mira points:1"), **STATS)
    await gritty.ana("/cast level:1")
    assert await gritty.score() == 7


async def test_a_slow_refusal_has_the_form_behind_its_button(gritty, monkeypatch):
    perform = dispatch.perform

    async def slowly(*arguments):
        await asyncio.sleep(0.05)
        return await perform(*arguments)

    monkeypatch.setattr(dispatch, "perform", slowly)
    monkeypatch.setattr("bot.cogs.respond.PATIENCE", 0)
    assert not (await gritty.ana("/cast level:1")).result.modal
    assert held_by(await gritty.ana.click("Enter stats")) == "grit: \nwit: "


@pytest.mark.parametrize(("card", "label"), [("cast", "Cast again"), ("odds", "Cast it")])
async def test_a_button_that_meets_a_missing_stat_offers_the_form_and_stays(gritty, card, label):
    refused = await gritty.ana.click(label, getattr(gritty, card))
    await gritty.ana.fill(await gritty.ana.click("Enter stats", refused), **STATS)
    await gritty.ana.click(label)
    assert await gritty.score() == 7


async def test_a_new_characters_form_keeps_the_stats_that_were_typed(gritty):
    await gritty.gm("/house create name:Odo stats:'wti 4, luck 5' player:bo")
    form = await gritty.gm.click("wit")
    assert held_by(form) == "grit: \nwit: 4\nluck: 5"
    await gritty.gm.fill(form, **{"for:Odo": held_by(form).replace("grit: ", "grit: 1")})
    await gritty.bo("/cast level:1")
    assert await gritty.score("Odo") == 10


async def test_red_dice_offer_the_spells_that_were_expended(server):
    await server.gm("/campaign create name:Ashes system:reddice clock:gm")
    await server.ana(create_example(SYSTEMS["reddice"]), slots="1")
    await server.ana("/cast spell:Sleep level:1")
    refused = await server.ana("/reddice cast spell:Shield level:1")
    assert "Sleep" in (await server.ana.click("Sleep", refused)).public


async def test_a_trigger_offers_each_insanity_that_it_could_mean(server):
    await server.gm("/campaign create name:Ashes system:acks clock:gm")
    await server.ana(create_example(SYSTEMS["acks"]))
    await server.gm("/gm set character:Wren score:20")
    for insanity in ("phobia", "voices"):
        await server.ana(f"/acks shed insanity:{insanity}")
        await server.gm("/gm condition character:Wren name:bedridden on:False")
    refused = await server.gm("/acks trigger character:Wren")
    assert refused.buttons == ["phobia", "voices"]
    assert "Paralysis" in (await server.gm.click("voices", refused)).public


async def test_a_command_that_a_card_suggests_is_not_left_in_its_footer(server):
    founded = await server.gm("/campaign create name:Ashes system:pathfinder clock:gm")
    assert "</rules:" in founded.markdown
    assert "</campaign set:" in (await server.gm("/campaign settings")).markdown
    assert "</table edit:" in (await server.gm("/table list")).markdown


async def test_a_mistyped_preset_and_action_are_offered(server):
    await server.gm("/campaign create name:Ashes system:house clock:gm")
    await server.gm.click("wild-magic", await server.gm('/house use preset:"Wlid Magic"'))
    assert b"name: Wild" in await (await server.gm("/house export")).file()
    rules = b"name: Plain\ncast: [gain: 1]\nactions: {brood: [gain: 2]}"
    await server.gm("/house import", file=("rules.yaml", rules))
    await server.ana("/house create name:Mira")
    await server.ana.click("brood", await server.ana("/house do action:borod"))
    assert await server.score() == 2


async def test_erasure_takes_the_commands_that_may_name_someone(ashes):
    await ashes.bo("/sheet character:Mria")
    await ashes.gm("/character transfer player:bo character:Mria")
    assert len(await kept(ashes)) == 2
    assert b"Mira" in await (await ashes.bo("/privacy export")).file()
    asked = await ashes.bo("/privacy delete")
    await ashes.bo.click(asked.buttons[0], asked)
    assert not await kept(ashes)
    await ashes.gm("/sheet character:Mria")
    await ashes.ana.click(asked.buttons[0], await ashes.ana("/privacy delete"))
    assert not await kept(ashes)


@pytest.mark.rounds(hours=24)
async def test_a_command_is_kept_for_a_week(ashes):
    await ashes.ana("/sheet character:Mria")
    await ashes.wait(6 * 24, step=24)
    assert await kept(ashes)
    await ashes.wait(2 * 24, step=24)
    assert not await kept(ashes)
