"""A form that is refused opens again with all that was typed."""

import pytest

from bot.service.manage import characters
from bot.ui.buttons import button
from bot.ui.reply import card
from tests.commands.test_house import file

ODD = "*a* `b` ```\n\n```\n@everyone `/gm undo` \\"


def held(form):
    boxes = (row["component"] for row in form.result.modal["components"])
    return {box["custom_id"]: box.get("value") for box in boxes}


async def mended(person, form, wrong, right):
    """Send the form with `wrong`, and then with `right` put over what has come back."""
    for _ in range(2):
        refused = await person.fill(form, **wrong)
        assert refused.private
        assert "</gm undo" not in refused.markdown
        await person.server.restart()
        again = await person.click("Edit again", refused)
        assert held(again) == held(form) | wrong
        form = again
    done = await person.fill(form, **wrong | right)
    assert "Edit again" not in done.buttons
    return done


async def test_a_new_characters_stats_keep_its_name_and_other_options(server):
    await server.gm("/campaign create name:Moor system:house clock:gm")
    await server.gm("/house import", file=file("stats: {bonus: ask}\ncast: [gain: bonus]"))
    name = "1. *Old*_Tom: `@here`"
    form = await server.gm("/house create score:2 player:bo", name=name)
    await mended(server.gm, form, {f"for:{name}": ODD}, {f"for:{name}": "bonus: 4"})
    assert await server.score(name) == 2
    assert "Bonus 4" in await server.bo("/sheet")


async def test_missing_stats_come_back_and_the_command_still_waits(server):
    await server.gm("/campaign create name:Moor system:house clock:gm")
    await server.ana("/house create name:Mira stats:'bonus 1'")
    await server.gm("/house import", file=file("stats: {grit: ask}\ncast: [gain: grit]"))
    form = await server.ana("/cast level:1")
    await mended(server.ana, form, {"for:Mira": "grit: three"}, {"for:Mira": "grit: 3"})
    await server.ana.click("Try again", form)
    assert await server.score() == 3


@pytest.mark.parametrize(("merge", "says"), [(False, "replaced, 2 rows"), (True, "2 added")])
async def test_a_pasted_table_comes_back(ashes, merge, says):
    form = await ashes.gm(f"/table import table:marks merge:{merge}")
    assert says in await mended(
        ashes.gm, form, {"text": "1 Fins\n1 Wool\n9-3 Fur"}, {"text": "Fins\nWool"}
    )


async def test_each_of_several_fields_comes_back_in_its_own_place(ashes):
    form = await ashes.bo.click("Make a character")
    typed = {"name": "Odo", "level": "five", "will": "2", "ability": "16"}
    made = await mended(ashes.bo, form, typed, {"level": "5"})
    form = await ashes.bo.click("Cast a spell", made)
    cast = await mended(ashes.bo, form, {"level": "x"}, {"level": "1"})
    form = await ashes.gm.click("Amend", await ashes.gm(f"/history entry:{cast.code}"))
    await mended(ashes.gm, form, {"level": "two", "spell": "Zap"}, {"level": "2"})
    assert await ashes.score("Odo") == 2


async def test_dice_come_back_and_their_roll_still_waits(ashes):
    await ashes.gm("/campaign set setting:dice value:ask")
    form = await ashes.ana.click("Enter roll", await ashes.ana("/cast spell:Fireball"))
    assert "20, typed" in (await mended(ashes.ana, form, {"dice": "200"}, {"dice": "20"})).public


async def test_a_failure_of_the_bots_own_loses_nothing_either(ashes, monkeypatch, errors):
    async def fail(*_):
        raise OSError

    monkeypatch.setattr(characters, "create", fail)
    typed = {"name": "Odo", "level": "5", "will": "2", "ability": "16"}
    await ashes.bo.fill(await ashes.bo.click("Make a character"), **typed)
    assert errors.take()
    assert held(await ashes.bo.click("Edit again")) == typed


async def test_text_that_is_too_long_to_show_comes_back_as_a_file(ashes):
    text = "1 Fins\n3 " + "`" * 3000
    refused = await ashes.gm.fill(await ashes.gm("/table import table:marks"), text=text)
    assert await refused.file() == text.encode()


async def test_the_button_that_1_1_0_posted_still_brings_the_rules_back(server):
    await server.gm("/campaign create name:Moor system:house clock:gm")
    old = card(["```", "cap: 1o", "```"], rows=[[button("Edit again", "mend", 1)]])
    await server.bot.get_channel(server.table.id).send(**old.arguments())
    assert held(await server.gm.click("Edit again")) == {"text": "cap: 1o"}
