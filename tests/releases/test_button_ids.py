"""Messages keep their buttons for ever, so every id that a release posted must find its answer."""

import inspect

import pytest

from bot.cogs.routes import PAGES, VERBS
from bot.ui.buttons import button
from bot.ui.reply import card

# By how many parts follow the campaign in the id.
RELEASED = {
    0: "erase house keep mend preset repost rules start system",
    1: "again begin cancel clear clock dismiss entry marks merge odds paste readers recent restore"
    " reveal undo unveil zone",
    2: "answer cure enter merge paste",
    3: "found page retable",
    4: "decide newcomer",
}
VIEWS = "campaigns characters history inbox party rules sheet table"


@pytest.mark.parametrize("parts", RELEASED)
def test_a_released_verb_still_takes_its_parts(parts):
    for verb in RELEASED[parts].split():
        assert inspect.signature(VERBS[verb]).bind("click", *["part"] * parts)


def test_a_released_view_still_turns_its_pages():
    assert set(VIEWS.split()) <= set(PAGES)


async def posted(server, custom_id, footer=None):
    reply = card(["An old message"], footer=footer, rows=[[button("Old", custom_id)]])
    await server.bot.get_channel(server.table.id).send(**reply.arguments())


@pytest.mark.parametrize("zone", ["America/Argentina/Buenos_Aires", "Etc/GMT+5"])
async def test_a_released_zone_button_sets_the_zone_for_a_gm(ashes, zone):
    await posted(ashes, f"zone:1:{zone}")
    assert "Only a GM" in await ashes.ana.click("Old")
    await ashes.gm.click("Old")
    assert f"timezone {zone}" in await ashes.gm("/campaign settings")


@pytest.mark.parametrize(("clock", "says"), [("gm", "only with /gm advance"), ("", "Next dawn")])
async def test_a_released_zone_button_creates_the_campaign_in_its_footer(server, clock, says):
    await posted(server, f"found:0:acks:{clock}:Asia/Kolkata", "To create: The Fen: é*")
    assert "Manage Server" in await server.ana.click("Old")
    founded = (await server.gm.click("Old")).public
    assert "in Asia/Kolkata" in founded
    assert says in founded
    assert (await server.export())["name"] == "The Fen: é*"


async def test_the_released_reveal_button_names_no_condition_and_still_reveals(ashes):
    await ashes.gm("/gm condition character:Mira name:cursed secret:True")
    [row] = (await ashes.gm("/gm inbox")).messages[0].components[:1]
    await posted(ashes, row.children[-1].custom_id.rpartition(":")[0])
    assert "cursed" in (await ashes.gm.click("Old")).public


@pytest.mark.parametrize("custom_id", ["nothing:1", "again:1:A:B", "page:1:nowhere::0", "cure:1"])
async def test_an_id_that_fits_no_function_is_answered_privately(ashes, custom_id):
    await posted(ashes, custom_id)
    answer = await ashes.ana.click("Old")
    assert answer.private
    assert "I do not know that button" in answer
