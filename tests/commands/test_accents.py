"""Every kind of name is found without its accents, and an exact one wins."""

SHEET = "level:5 will:5 ability:18"


async def party_of(server, *names):
    await server.gm("/campaign create name:Forêt system:pathfinder clock:gm")
    for name in names:
        await server.ana(f'/pathfinder create name:"{name}" {SHEET}')


async def test_a_list_of_characters_takes_any_comma_and_no_accents(server):
    await party_of(server, "Éloïse, la Rouge", "Renée", "Renee", "Groß")
    await server.gm('/gm adjust character:"Renée、ＧＲＯＳＳ" points:1')
    await server.gm('/gm adjust character:"eloise, la rouge，renee；gross" points:2')
    assert [one["score"] for one in (await server.export())["characters"]] == [2, 1, 2, 3]
    assert await server.gm.offers("/gm adjust", "character", "Renée、re") == ["Renée, Renee"]


async def test_a_name_that_may_be_new_is_the_known_one_if_only_its_accents_are_missing(server):
    await party_of(server, "Mira")
    await server.gm("/table edit table:marks row:Größe description:Tall")
    assert "Tall" in await server.gm("/gm mutation add character:Mira name:grosse")
    await server.ana("/character bonus name:Héroïsme value:2")
    assert "Héroïsme" in await server.ana("/character bonus name:heroisme value:3")
    await server.gm("/campaign set setting:pollution value:on")
    await server.gm("/pathfinder area name:Côte intensity:1")
    assert "Côte" in await server.gm("/pathfinder area name:cote intensity:2")
    for name in ("gelé", "gele", "gèle", "'\"gele\"'"):
        await server.gm(f"/gm condition character:Mira name:{name}")
    [mira] = (await server.export())["characters"]
    assert mira["conditions"] == ["gelé", "gèle", "gele"]
    assert len(mira["sheet"]["standing_bonuses"]) == 1


async def test_a_deleted_character_is_found_without_accents(server):
    await party_of(server, "Zoë", "Zoey")
    await server.ana.click("Confirm", await server.ana("/character delete character:zoe"))
    await server.gm("/gm undo character:zoe")
    assert len((await server.export())["characters"]) == 2
