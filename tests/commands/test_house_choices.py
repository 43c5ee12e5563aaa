"""A question in the middle of an action: its dice stand, and nobody escapes them."""

import pytest

from tests.commands.test_house import file
from tests.commands.test_house_counters import playing
from tests.rules.house.files import SECOND_THOUGHTS
from tests.server import menus

FAIL = "/cast spell:Sleep level:1 dice:'5 3'"
TWICE = """
cast: [{run: bargain, times: 2}]
routines:
  bargain:
    - roll: d6
    - ask: Keep the {roll}?
      choices: {Keep: [gain: roll], Drop: }
"""
JUDGED = """
cast:
  - roll: d20
  - ask: Was anyone watching?
    by: gm
    choices:
      Nobody:
      A priest:
        - ask: Confess?
          choices: {Confess: [gain: 1], Lie: [gain: 2]}
"""
AT_THRESHOLDS = """
cast: [gain: 1]
dawn: [gain: 1]
thresholds:
  - every: 1
    do:
      - roll: d6
      - ask: Which price?
        choices: {Blood: [set: {pool: pool + 1}], Gold: [set: {pool: pool + 10}]}
"""


@pytest.fixture
async def moor(server):
    return await playing(server, SECOND_THOUGHTS)


async def test_the_die_stands_through_a_restart_and_another_cast(moor):
    asked = await moor.ana(FAIL)
    assert ("(5, typed)" in asked, "slipping away" in asked, asked.private) == (True, True, True)
    assert asked.buttons == ["Let it go", "Spend luck"]
    await moor.restart()
    again = await moor.ana("/cast spell:Web level:1 dice:20")
    assert ("Finish this roll first" in again, "(5, typed)" in again) == (True, True)
    done = await moor.ana.click("Spend luck")
    assert "Chose Spend luck" in done.public
    assert ("Luck 1 → 0" in done, "Typed but not needed: 3" in done) == (True, True)
    assert "already been answered" in await moor.ana.click("Let it go", on=asked)
    assert "The only choice: Let it go" in await moor.ana("/cast spell:Sleep dice:'1 2'")
    assert await moor.score("Una") == 2


@pytest.mark.parametrize("dice", ["typed", "ask", "bot"])
async def test_the_bots_die_stands_under_every_setting(moor, dice):
    await moor.gm(f"/campaign set setting:dice value:{dice}".replace("typed", "default"))
    asked = await moor.ana("/cast spell:Wish level:20")
    if dice == "ask":
        asked = await moor.ana.click("Roll the rest")
    die = next(line for line in asked.text.splitlines() if "d20" in line)
    for line in ("/cast spell:Web level:0", "/house do action:pray", "/character retire"):
        assert die in await moor.ana(line)
    assert die in (await moor.ana.click("Let it go")).public


async def test_under_asked_dice_the_next_roll_is_asked_for_after_the_choice(moor):
    await moor.gm("/campaign set setting:dice value:ask")
    await moor.ana("/cast spell:Sleep level:1 dice:5")
    assert "Roll d4" in await moor.ana.click("Let it go")
    await moor.ana.fill(await moor.ana.click("Enter roll"), dice="4")
    assert await moor.score("Una") == 4


async def test_a_typed_die_that_does_not_fit_after_the_choice_is_asked_for_again(moor):
    await moor.ana("/cast spell:Sleep level:1 dice:'5 9'")
    asked = await moor.ana.click("Let it go")
    assert ("not a face of the d4" in asked, "Cancel" in asked.buttons) == (True, False)
    await moor.ana.fill(await moor.ana.click("Enter roll"), dice="2")
    assert await moor.score("Una") == 2


async def test_a_question_before_any_die_can_be_cancelled_and_no_dawn_answers_it(moor):
    asked = await moor.ana("/house do action:pray")
    assert asked.buttons == ["Fortune", "Nobody", "Cancel"]
    assert "settled" not in await moor.gm("/gm advance days:1")
    assert "Nothing changed" in await moor.ana.click("Cancel")


async def test_the_same_question_is_asked_each_time_that_it_comes(server):
    await playing(server, TWICE)
    assert "Keep the 6?" in await server.ana("/cast dice:'6 2'")
    assert "Keep the 2?" in await server.ana.click("Drop")
    await server.ana.click("Keep")
    assert await server.score("Una") == 2


@pytest.mark.parametrize(
    "line",
    [
        "/house edit stats:'luck 9'",
        "/character transfer player:bo",
        "/character retire",
        "/character delete",
        "/character undo",
        "/cast spell:Web level:1 secret:True dice:20",
    ],
)
async def test_a_player_has_no_way_round_an_open_question(moor, line):
    await moor.gm("/campaign set setting:take_backs value:players")
    await moor.ana(FAIL)
    before = await moor.sheet("Una")
    assert (await moor.ana(line)).private
    assert await moor.sheet("Una") == before
    await moor.ana.click("Let it go")
    assert await moor.score("Una") == 3


@pytest.mark.parametrize(
    ("line", "label"), [("/character delete", "Confirm"), ("/house do action:pray", "Fortune")]
)
async def test_nor_is_a_prompt_that_was_opened_before_it(moor, line, label):
    early = await moor.ana(line)
    await moor.ana(FAIL)
    assert "must be finished first" in await moor.ana.click(label, on=early)


@pytest.mark.parametrize(
    "line",
    [
        "/gm advance days:1",
        "/house use preset:shadow",
        "/campaign set setting:dc value:2",
        "/character transfer character:Una player:bo",
        "/character retire character:Una",
    ],
)
async def test_a_gms_change_first_settles_it_by_the_first_choice(moor, line):
    asked = await moor.ana(FAIL)
    assert "the first is taken: Let it go" in await moor.gm(line)
    assert await moor.score("Una") == 3
    assert any("Sleep" in (e.description or "") for m in moor.table.history() for e in m.embeds)
    assert "already been answered" in await moor.ana.click("Spend luck", on=asked)


async def test_an_advance_that_is_refused_or_sat_out_settles_nothing(moor):
    await moor.ana(FAIL)
    await moor.gm("/gm advance days:1 except:Una")
    assert "Only a GM" in await moor.bo("/gm advance days:1")
    assert (await moor.gm("/house import", file=file("cast: [gain: nothing]"))).private
    assert "Luck 1 → 0" in await moor.ana.click("Spend luck")


async def test_the_daily_dawn_settles_a_secret_cast_in_secret_and_a_hidden_characters(moor):
    await moor.gm("/campaign set setting:clock value:daily")
    await moor.bo("/house create name:Vex")
    await moor.ana(f"{FAIL} secret:True")
    await moor.bo("/cast spell:Hex level:1 dice:'5 9'")
    await moor.gm("/gm hide character:Vex")
    posted = await moor.wait(36, step=12)
    assert ("Sleep" in posted, "Hex" in posted) == (False, False)
    assert (await moor.score("Una"), await moor.score("Vex") > 0) == (3, True)
    assert "Sleep" in await moor.ana("/history")


async def test_a_deadline_reminds_and_then_takes_the_first_choice(moor):
    await moor.gm("/campaign set setting:deadline value:4")
    await moor.ana(FAIL)
    reminder = await moor.wait(3)
    assert ("I will take the first" in reminder, "slipping" in reminder) == (True, False)
    posted = await moor.wait(2)
    assert ("the first is taken: Let it go" in posted, "bot rolled" in posted) == (True, False)
    assert await moor.score("Una") == 3


async def test_a_gm_finishes_a_characters_choice_before_anyone_acts_for_them(moor):
    await moor.gm(f"{FAIL} character:Una")
    assert "Finish this roll first" in await moor.gm("/cast character:Una spell:Web level:1")
    assert "waits for a GM" in await moor.ana("/cast spell:Web level:1 dice:20")
    assert (await moor.gm("/gm adjust character:Una points:1")).public


async def test_a_gms_secret_choice_holds_up_no_player(moor):
    await moor.gm(f"{FAIL} character:Una secret:True")
    assert (await moor.ana("/cast spell:Web level:1 dice:20")).public


async def test_a_question_by_gm_pings_the_gms_and_is_theirs_alone_to_answer(server):
    await playing(server, JUDGED)
    asked = await server.ana("/cast dice:7")
    assert ("A GM makes this choice" in asked, asked.buttons) == (True, [])
    assert f"<@{server.gm.id}>" in server.table.history()[-1].content
    assert "Only a GM" in await server.ana.click("Nobody")
    assert "waits for a GM" in await server.ana("/cast dice:20")
    inbox = await server.gm("/gm inbox")
    assert ("Waiting for a GM" in inbox, "(7, typed)" in inbox) == (True, True)
    await server.gm.click("A priest", on=inbox)
    assert f"<@{server.ana.id}>" in server.table.history()[-1].content
    done = await server.ana.click("Lie", on=await server.ana.click("Show it"))
    assert ("The GM chose A priest" in done.public, await server.score("Una")) == (True, 2)


async def test_a_secret_question_by_gm_goes_only_to_the_inbox(server):
    await playing(server, JUDGED)
    seen = len(server.table.history(viewer=server.bo.actor))
    await server.ana("/cast dice:7 secret:True")
    assert (await server.gm.click("Nobody", on=await server.gm("/gm inbox"))).private
    assert len(server.table.history(viewer=server.bo.actor)) == seen


async def test_an_amend_keeps_an_answer_that_fits_even_after_an_import(moor):
    await moor.ana("/cast spell:Sleep level:1 dice:5")
    await moor.ana.click("Spend luck")
    await moor.gm("/campaign import", moor.annex, file=await exported(moor))
    assert "slipping" not in await moor.gm("/gm amend modifier:10", moor.annex)
    amended = await moor.gm("/gm amend modifier:1", moor.annex)
    assert "Chose Spend luck" in amended.public
    await moor.gm("/gm undo")
    assert "Luck 1" in await moor.ana("/sheet")


async def exported(server):
    reply = await server.gm("/campaign export")
    return reply.files[0].filename, await reply.file()


async def test_an_amend_asks_a_new_question_and_one_whose_answer_is_off_the_list(server):
    await playing(
        server,
        """
        cast:
          - roll: d20
            at_least: 10
            failed:
              - ask: Pay?
                choices: {Little: {if: level < 3, do: [gain: 1]}, Much: [gain: 5], All: [gain: 9]}
        """.replace("\n        ", "\n"),
    )
    await server.ana("/cast spell:Sleep level:1 dice:12")
    assert (await server.gm("/gm amend modifier:-5")).buttons == ["Little", "Much", "All"]
    await server.gm.click("Little")
    assert (await server.gm("/gm amend level:4")).buttons == ["Much", "All"]
    await server.gm.click("Much")
    assert await server.score("Una") == 5


async def test_a_reroll_and_cast_again_ask_again_and_a_reroll_is_settled_too(moor):
    await moor.gm("/campaign set setting:take_backs value:players")
    await moor.ana("/house edit stats:'luck 5'")
    await moor.ana("/cast spell:Wish level:20")
    await moor.ana.click("Spend luck")
    assert "slipping" in await moor.ana.click("Cast again")
    await moor.ana.click("Spend luck")
    assert (await moor.ana("/character reroll dice:'2 4'")).buttons == ["Let it go", "Spend luck"]
    await moor.gm("/gm advance days:1")
    assert (await moor.score("Una"), "Luck 4" in await moor.ana("/sheet")) == (4, True)


async def test_a_dawn_takes_the_first_choice_and_an_adjustment_asks_for_each_character(server):
    await playing(server, AT_THRESHOLDS)
    await server.bo("/house create name:Vex")
    assert "the first is taken: Blood" in await server.gm("/gm advance days:1")
    assert "Una" in await server.gm("/gm adjust character:all points:1")
    assert "Vex" in await server.gm.click("Gold")
    await server.gm.click("Blood")
    assert [(await server.sheet(name))["pool"] for name in ("Una", "Vex")] == [11, 2]


async def test_a_label_is_only_text_even_if_it_is_one_of_the_bots_own(server):
    choices = "{Roll the rest: [gain: 1], Enter roll: [gain: 2], '@everyone **x**': }"
    await playing(server, f"cast: [roll: d6, {{ask: '*Well*?', choices: {choices}}}]")
    assert "\\*Well\\*?" in (await server.ana("/cast")).markdown
    await server.ana.click("Enter roll")
    assert await server.score("Una") == 2


async def test_odds_forecasts_and_rules_say_what_is_chosen(moor):
    odds = await moor.ana("/odds spell:Sleep level:1")
    assert ("50% Takes the first choice: Let it go" in odds, "1.25" in odds) == (True, True)
    assert "Each question takes its first choice" in await moor.ana("/forecast days:2")
    rules = await moor.ana("/rules topic:casting")
    assert "On Spend luck (only if luck > 0), take 1 off luck." in rules


def table_of(size, choose):
    rows = "".join(f"    - Scar {n}: Number {n}.\n" for n in range(1, size + 1))
    return f"cast: [roll: d6, {{mark: scars, choose: {choose}}}]\ntables:\n  scars:\n{rows}"


async def test_drawn_rows_are_shown_with_their_words_and_an_amend_keeps_the_one_chosen(server):
    await playing(server, table_of(6, 2))
    asked = await server.ana("/cast dice:'1 4 2'")
    assert (asked.buttons, "Number 2." in asked) == (["Scar 4", "Scar 2"], True)
    assert "Scar 4 or Scar 2? Chose Scar 2" in (await server.ana.click("Scar 2")).public
    assert "Chose Scar 2" in (await server.gm("/gm amend modifier:1")).public
    assert [mark["name"] for mark in (await server.sheet("Una"))["mutations"]] == ["Scar 2"]


async def test_a_long_table_is_chosen_from_in_pages_or_by_name(server):
    await playing(server, table_of(230, "any"))
    first = await server.ana("/cast")
    assert (len(first.menu), first.buttons) == (100, ["Next", "Find"])
    await server.restart()
    last = await server.ana.click("Next", on=await server.ana.click("Next", on=first))
    assert (last.menu[0], last.menu[-1]) == ("Scar 201", "Scar 230")
    assert "No row has" in await server.ana.fill(await server.ana.click("Find"), name="gills")
    found = await server.ana.fill(await server.ana.click("Find"), name="SCAR 17")
    assert len(found.menu) == 11
    assert "Number 177." in (await server.ana.pick("Scar 177", found)).public
    assert "Scar 177" not in (await server.ana.click("Next", on=await server.ana("/cast"))).menu


async def test_a_menu_shows_a_rows_dice_without_their_marks(server):
    await playing(server, table_of(2, "any").replace("Number 2", "For [[1d6]] days"))
    (menu,) = menus((await server.ana("/cast")).messages[0])
    assert [option.description for option in menu.options] == ["Number 1.", "For 1d6 days."]


@pytest.mark.parametrize(
    "step", ["{ask: Well?, choices: [Stay, Go]}", "{mark: scars, choose: any}", "run: both"]
)
async def test_a_question_says_why_it_is_asked(server, step):
    rules = f"cast: [roll: d6, {{if: roll < 3, then: [{{if: score = 0, then: [{step}]}}]}}]\n"
    rules += "routines: {both: [{show: scars, choose: 2}]}\ntables: {scars: [Gills, Horns]}"
    await playing(server, rules)
    assert "Why: roll 2 is below 3; Corruption is 0" in await server.ana("/cast dice:'2 1 2'")


async def test_a_gm_reaches_a_players_menu_from_the_inbox(server):
    await playing(server, table_of(3, "any"))
    await server.ana("/cast")
    shown = await server.gm.click("Show it", on=await server.gm("/gm inbox"))
    assert "Number 3." in (await server.gm.pick("Scar 3", shown)).public


async def test_an_accepted_offer_that_waits_on_a_choice_is_settled_and_paid_once(server):
    await playing(server, AT_THRESHOLDS.replace("dawn: [gain: 1]", ""))
    await server.gm("/gm whisper character:Una text:Sign points:1 bonus:2")
    offer = await server.ana("/party")
    assert "Which price?" in await server.ana.click("Accept", on=offer)
    assert "the first is taken: Blood" in await server.gm("/gm advance days:1")
    assert "Accept" not in (await server.ana("/party")).buttons
    assert "accept" in (await server.gm("/gm inbox")).text.lower()
    assert await server.score("Una") == 1


async def test_a_called_roll_asks_its_player_and_is_settled_like_any_other(moor):
    await moor.gm("/cast character:Una spell:Wish level:20 call:True")
    assert (await moor.ana.click("Roll")).buttons == ["Let it go", "Spend luck"]
    assert "the first is taken: Let it go" in await moor.gm("/gm advance days:1")
    assert await moor.score("Una") > 0
    assert "Nothing waits" in await moor.gm("/gm inbox")


async def test_a_deleted_character_comes_back_to_the_same_die(moor):
    await moor.ana(FAIL)
    await moor.gm.click("Confirm", on=await moor.gm("/character delete character:Una"))
    await moor.gm("/gm undo")
    assert "(5, typed)" in await moor.ana("/cast spell:Web level:1 dice:20")


@pytest.mark.parametrize("change", ["import", "edit"])
async def test_a_changed_table_first_settles_the_choices_that_drew_from_it(server, change):
    await playing(server, table_of(6, 2) + "  omens: [Crow, Comet]\n")
    await server.ana("/cast dice:'1 4 2'")
    assert "settled" not in await server.gm("/table edit table:omens row:1 name:Owl")
    if change == "import":
        rows = ("t.csv", b"d2,name\n1,Gills\n2,Horns")
        changed = await server.gm("/table import table:scars", file=rows)
    else:
        changed = await server.gm("/table edit table:scars row:4 name:Gills")
    assert "the first is taken: Scar 4" in changed
    assert [mark["name"] for mark in (await server.sheet("Una"))["mutations"]] == ["Scar 4"]


@pytest.mark.parametrize("change", ["rules", "dial", "table"])
async def test_no_undo_changes_the_rules_under_a_waiting_die(server, change):
    text = "dials: {many: 2}\n" + table_of(6, "many")
    await playing(server, text)
    if change == "rules":
        made = await server.gm("/house import", file=file(text.replace("d6", "d8")))
    elif change == "dial":
        made = await server.gm("/campaign set setting:many value:'1 + 1'")
    else:
        made = await server.gm("/table edit table:scars row:4 name:Gills")
    await server.ana("/cast dice:'1 4 2'")
    assert "under its dice" in await server.gm(f"/gm undo entry:{made.code}")
    await server.ana.click("Scar 2")
    assert "under its dice" not in await server.gm(f"/gm undo entry:{made.code}")


async def test_an_undo_that_a_waiting_die_does_not_rest_on_goes_ahead(server):
    await playing(server, table_of(6, 2) + "  omens: [Crow, Comet]\n")
    await server.gm("/table edit table:omens row:1 name:Owl")
    await server.ana("/cast dice:'1 4 2'")
    assert "Undone" in await server.gm("/gm undo")
