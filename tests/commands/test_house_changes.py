"""What a change of house rules keeps: dials, tables' rows, and spells' levels."""

import json
from pathlib import Path

import pytest

from bot.service.play import comparison
from tests.commands.test_house import aside, field, file, submit
from tests.rules.house.files import THIN_ICE


@pytest.fixture
async def moor(server, monkeypatch):
    async def left_out(*_):
        return []

    monkeypatch.setattr("bot.service.manage.house_rules.compared", left_out)
    monkeypatch.setattr(comparison, "SECONDS", 0.01)
    await server.gm("/campaign create name:Moor system:house clock:gm")
    return server


async def save_form(moor, change):
    form = await moor.gm("/house import")
    return await submit(moor.gm, form, change(field(form)["value"]))


async def rows(moor, table="marks"):
    return (await (await moor.gm(f"/table export table:{table}")).file()).decode()


async def test_dice_invested_are_asked_at_every_cast_and_never_become_a_level(moor):
    await moor.ana("/house create name:Una stats:'bonus 0'")
    await moor.ana("/cast spell:Web level:2 dice:20")
    await moor.gm("/house use preset:magic-dice")
    await moor.ana("/house edit stats:'magic dice 4'")
    await moor.ana("/cast spell:Sleep level:3 dice:'1 2 3'")
    assert "at every cast" in await moor.ana("/cast spell:Sleep")
    assert "at every cast" in await moor.ana("/cast spell:Web")
    assert await moor.ana.offers("/cast", "spell") == ["Sleep", "Web"]
    await moor.gm("/house use preset:save")
    assert "don't know the level" in await moor.ana("/cast spell:Sleep")
    assert "(level 2)" in await moor.ana("/cast spell:Web dice:20")


async def test_the_preset_that_1_1_0_stored_stops_remembering_and_its_levels_go(moor, monkeypatch):
    released = (Path(__file__).parents[1] / "rules/house/magic-dice-1.1.0.yaml").read_text("utf-8")
    with monkeypatch.context() as earlier:
        earlier.setattr("bot.rules.house.library._FIRST_MAGIC_DICE", "")
        await moor.gm("/house import", file=file(released))
        await moor.ana("/house create name:Una stats:'magic dice 4'")
        await moor.ana("/cast spell:Sleep level:3 dice:'1 2 3'")
        assert "(level 3)" in await moor.ana("/cast spell:Sleep dice:'1 2 3'")
    assert "at every cast" in await moor.ana("/cast spell:Sleep")
    await moor.gm("/house use preset:save")
    await moor.bo("/house create name:Bo")
    for player in (moor.ana, moor.bo):
        assert "don't know the level" in await player("/cast spell:Sleep")


async def test_saving_the_form_leaves_a_dial_turned_unless_its_line_was_changed(moor):
    await moor.gm("/campaign set setting:dc value:'8 + level'")
    await moor.gm("/campaign set setting:limit value:20")
    saved = await save_form(moor, lambda text: text.replace("limit: 10", "limit: 15"))
    assert "still turned: dc is 8 + level" in saved
    assert "put back: limit (was 20)" in saved
    await moor.ana("/house create name:Una stats:bonus=3")
    assert "25%" in await moor.ana("/odds level:1")
    await moor.gm("/campaign set setting:dc value:default")
    assert "35%" in await moor.ana("/odds level:1")


async def test_a_form_that_a_turned_dial_does_not_fit_is_handed_back(moor):
    await moor.gm("/campaign set setting:dc value:'10 + cast_today'")
    refused = await save_form(moor, lambda text: text.replace("cast_today", "used"))
    assert "dc is turned to" in aside(refused)
    assert "used" in field(await moor.gm.click("Edit again", refused))["value"]


async def test_a_row_typed_in_the_form_joins_the_files_table_and_the_gms_own(moor):
    await moor.gm("/table edit table:marks row:21 name:'Secret Gills'")
    saved = await save_form(moor, lambda text: f"{text}\ntables:\n  marks:\n    - Webbed Toes")
    assert "22 rows" in aside(saved)
    played = await rows(moor)
    assert all(name in played for name in ("Ink Veins", "Secret Gills", "Webbed Toes"))
    exported = await (await moor.ana("/house export")).file()
    assert b"Webbed Toes" in exported
    assert b"Secret Gills" not in exported
    await moor.gm("/gm undo")
    assert "Webbed Toes" not in await rows(moor)


async def test_other_rules_pasted_over_the_form_bring_their_own_tables(moor):
    await save_form(moor, lambda _: THIN_ICE.replace("cracks", "marks"))
    assert "Ink Veins" not in await rows(moor)


async def test_a_file_keeps_table_edits_unless_it_changes_that_table(moor):
    await moor.gm("/table edit table:marks row:1 name:'Webbed Toes'")
    text = (await (await moor.gm("/house export")).file()).decode()
    await moor.gm("/house import", file=file(text.replace("limit: 10", "limit: 12")))
    assert "Webbed Toes" in await rows(moor)
    changed = await moor.gm("/house import", file=file(text.replace("Ink Veins", "Tar Veins")))
    assert "Tables put back: marks" in aside(changed)
    assert "Webbed Toes" not in await rows(moor)


WOES = "cast: [mark: woes]\ntables:\n  woes:\n"
WOES += "".join(f"    - {name} for [[1d4]] days\n" for name in ("Small", "Blue", "Mute"))


@pytest.mark.parametrize("format_line", ["format: 1", ""])
async def test_an_export_keeps_which_rows_dice_are_only_text(moor, format_line):
    async def marks_given(channel=None):
        for row in "123":
            await moor.gm(f"/cast character:Una dice:'{row} 3'", channel)
        return [mark["name"] for mark in (await moor.sheet("Una", channel))["mutations"]][-3:]

    await moor.gm("/house import", file=file(WOES + "format: 1\n"))
    await moor.ana("/house create name:Una")
    await moor.gm("/table edit table:woes row:2 description:Quite.")
    given = await marks_given()
    assert given == ["Small for [[1d4]] days", "Blue for 3 (1d4) days", "Mute for [[1d4]] days"]
    await moor.gm("/table edit table:woes row:1 remove:True")
    await moor.gm("/gm undo")

    # A file that was stored before 1.2.0 has no such line.
    text = json.dumps(await moor.export()).replace("format: 1", format_line)
    await moor.gm("/campaign import name:Copy", moor.annex, file=("c.json", text.encode()))
    assert await marks_given(moor.annex) == given
