"""Two games played alike in public and differently in secret, and what ana gets of each."""

import random
import re
import shlex
from functools import partial
from types import SimpleNamespace

import discord
from simcord.results import to_discord_message

from bot.core.scene import Scene
from tests.server import Person, Seen, buttons, markdown
from tests.service.examples import EXAMPLES, SHEETS

# Each game's own. The last is also a visible character's name.
HIDDEN = (("Vex", "Shade", "Mira"), ("Umber", "Vexilla", "Bran"))
SPELLS = (("Whisper", "Gloom"), ("Hush", "Wither"))
CONDITIONS = (("haunted", "marked"), ("cursed", "hollow"))
VOICES = (("A cold voice", "Hold the door."), ("The Lamplighter", "Put out the light."))
POSSESSORS = ("Widow Hoarfrost", "Auntie Undertow", "the Baron")
PATHFINDER = {"possession": "secret", "pollution": "on", "struggle": "on"}
MARKS = b"""d4,name,description,then,bonus
1,Itch,For [[1d4]] days.,,-1
2,Fangs,They deal 1d6.,,
3,Terrors,,"phobias, dreams",
4,Roll twice,,"again, again",
"""
PHOBIAS = b"d2,name,bonus\n1,Heights,\n2,[[2d6]] Moths,1"
_CODES = re.compile(r"\b[2-9BCDFGHJKMNP-TV-XZ]{8}\b|\d{15,}")


class Twin:
    def __init__(self, server, number, system, seed, settings):
        self.server, self.number, self.system, self.settings = server, number, system, settings
        self.secretly = random.Random(f"{seed} {number}")
        self.hidden, self.codes, self._read, self._got = [], [], set(), []

    async def type(self, who, line, **more):
        """Whatever is asked is answered with its first choice."""
        person = getattr(self.server, who)
        seen = await person(line, **more)
        # Discord shows everyone the options of a command that is answered in public. An entry's
        # code says nothing, and a GM who must confirm first is answered through a button.
        if seen.public and "entry:" not in line:
            self._got.append(f"{who}: {line} {more}")
        return await self.answer(person, seen)

    async def answer(self, person, seen):
        while {"Cancel", "Roll for me"} & set(seen.buttons):
            await self._look()
            seen = await person.click(seen.buttons[0], seen)
        await self._look()
        return seen

    async def create(self, who, name, **more):
        fields = self.system.sheet.model_fields
        sheet = {fields[key].title or key: value for key, value in SHEETS[self.system.key].items()}
        return await self.type(who, f"/{self.system.key} create", name=name, **sheet, **more)

    async def import_tables(self):
        gm, marks = self.server.gm, next(spec.name for spec in self.system.tables if spec.marks)
        await gm.click("Create", await gm("/table import table:phobias", file=("t.csv", PHOBIAS)))
        assert "4 rows" in await gm(f"/table import table:{marks}", file=("t.csv", MARKS))

    async def offers(self, line, option, typed):
        self._got.append(str(await self.server.ana.labels(line, option, typed)))

    async def _look(self):
        # The channel's `history` would build every message again at each look.
        env = self.server.env
        for number, held in sorted(env.backend.messages.get(self.server.table.id, {}).items()):
            if number not in self._read and held.visible_to(self.server.ana.id):
                self._read.add(number)
                message = to_discord_message(env, held)
                files = [(await file.read()).decode("latin-1") for file in message.attachments]
                menus = [
                    f"{option.label} {option.description}"
                    for row in message.components
                    for menu in row.children
                    if isinstance(menu, discord.SelectMenu)
                    for option in menu.options
                ]
                self._got += [markdown(message), str(buttons(message) + menus), *files]

    async def got(self):
        """All that ana has been able to read since she last looked, less codes and ids."""
        await self._look()
        got, self._got = self._got, []
        return [_CODES.sub("#", text) for text in got]

    async def whisper(self, who, character, terms, label):
        """In this game's own words. It comes with a command, and is answered in private."""
        voice, text = VOICES[self.number]
        await self.type(
            "gm", f"/gm whisper character:{character} from:'{voice}' {terms}", text=text
        )
        await self.type(who, "/party")
        user = getattr(self.server, who).user
        at_home = Person(self.server, user)
        seen = await at_home.click(label, Seen(user.dm_channel.history()))
        await (at_home.fill(seen, text=text) if label == "Reply" else self.answer(at_home, seen))

    async def press(self, who, line, *labels):
        """Each button is on the reply before it. Ana tries it first, whoever it is meant for."""
        person, seen = getattr(self.server, who), await self.type(who, line)
        for label in labels:
            if label in seen.buttons:
                if who != "ana":
                    await self.server.ana.click(label, seen)
                seen = await self.answer(person, await person.click(label, seen))

    async def pick_and_press(self, line, who="ana", most=1):
        person, shown = getattr(self.server, who), await self.type(who, line)
        for label in shown.menu[:most]:
            chosen = await self.answer(person, await person.pick(label, shown))
            if "In full" in chosen.buttons:
                await self.answer(person, await person.click("In full", chosen))

    async def tap_under(self, who, line, labels=(), **more):
        """Press those buttons under the line's refusal, or else its first."""
        person = getattr(self.server, who)
        refused = await self.type(who, line, **more)
        for label in labels or [refused.buttons[0]]:
            await self.answer(person, await person.click(label, refused))

    async def press_on_the_call(self, who, label):
        """Its post is edited, so ana reads it again afterwards."""
        person = getattr(self.server, who)
        if label in (post := self._call()).buttons:
            await self.answer(person, await person.click(label, post))
        self._got.append(self._call().markdown)

    def _call(self):
        shown = self.server.table.history(viewer=self.server.ana.actor)
        return Seen([m for m in shown if "calls for a roll" in markdown(m)][-1:])

    async def keep_a_secret(self):
        """One that the other game does not have, and that must leave no trace at all."""
        pick, key = self.secretly.choice, self.system.key
        who, whom = pick(("Mira", "Bran")), shlex.quote(pick(self.hidden))
        condition = f"/gm condition character:{who} name:{pick(CONDITIONS[self.number])}"
        lines = [
            f"/cast character:{whom} spell:{pick(SPELLS[self.number])} level:{pick((1, 2))}",
            f"/gm adjust character:{whom} points:{pick((1, 4, 9))}",
            f"/gm mutation add character:{whom}",
            f"{condition} secret:True",
            f"{condition} secret:True days:2 detail:badly",
            f"{condition} on:False",
            f"{condition} secret:True bonus:-3",
            f"/gm condition character:{whom} name:blessed bonus:2",
        ]
        ways_out = [
            f"/pathfinder release character:{who}",
            f"/pathfinder exorcise character:{who} caster_level:5 dice:{pick((1, 20))}",
        ]
        if self.settings.get("possession") == "public":
            # To end or replace a possession that everyone knows of would be no secret.
            if "possessed" not in await self.server.bo(f"/sheet character:{who} private:True"):
                inside = f"/gm condition character:{who} name:possessed secret:True"
                lines += [f"{inside} detail:'by {pick(POSSESSORS)}'"] * 12 + ways_out
        elif key == "pathfinder":
            lines += [f"/pathfinder possess character:{who} dice:'{pick((1, 20))} 7'"] * 3
            lines += ways_out
        made = await self.type("gm", pick(lines))
        if "entry" in made and self.secretly.random() < 0.25:
            await self.type("gm", f"/gm undo entry:{made.code}")


class Twins:
    def __init__(self, servers, system, seed, monkeypatch, settings=None):
        self.settings = PATHFINDER | (settings or {}) if system.key == "pathfinder" else {}
        self.games = [Twin(one, n, system, seed, self.settings) for n, one in enumerate(servers)]
        self.key, self.random = system.key, random.Random(seed)
        self.pick, self._luck, self._playing = self.random.choice, seed, 0
        roll = Scene.roll

        def loaded(scene, wanted):
            """The same faces in both games, however many secret rolls came before."""
            if hasattr(scene.dice, "_generator"):
                before = sum(not told.secret for told in scene.told)
                own = self._playing if scene.secret and not scene.private else None
                luck = (self._luck, scene.today, wanted.name, scene.sheet.score, before, own)
                scene.dice._generator = random.Random(repr(luck))
            return roll(scene, wanted)

        monkeypatch.setattr(Scene, "roll", loaded)
        # A chart is compared by what it would draw.
        for chart in ("bot.ui.play.history.history_chart", "bot.ui.outcomes.forecast_chart"):
            monkeypatch.setattr(chart, lambda *drawn: (repr(drawn).encode(), "A chart"))

        async def here(caller, job, **how):
            return job()

        monkeypatch.setattr("bot.cogs.handler.offload", SimpleNamespace(run=here))

    async def both(self, move):
        self._luck = self.random.random()
        for game in self.games:
            self._playing = game.number
            await move(game)
        first, second = [await game.got() for game in self.games]
        assert first == second, f"ana can tell the games apart:\n{first}\n{second}"

    async def type(self, who, line, **more):
        async def move(game):
            seen = await game.type(who, line, **more)
            # To undo a renaming would give a visible character a hidden one's name.
            if "· entry" in seen.public and "rename" not in line:
                game.codes.append(seen.public.code)

        await self.both(move)

    async def begin(self):
        await self.type("gm", f"/campaign create name:Ashes system:{self.key}")
        for name, value in self.settings.items():
            await self.type("gm", f"/campaign set setting:{name} value:{value}")
        await self.type("gm", "/campaign set setting:take_backs value:players")
        await self.both(Twin.import_tables)
        await self.both(lambda game: game.create("ana", "Mira"))
        await self.both(lambda game: game.create("bo", "Bran"))
        await self.type("gm", "/gm adjust character:Mira points:3")
        await self.both(self._hide)
        await self.type("gm", "/gm mutation add character:Mira dice:'4 1 2 3'")
        await self.both(self._roll_in_secret)

    async def _roll_in_secret(self, game):
        """Rows that differ between the games, and the button under one."""
        faces, hidden = ("4 1 1 2", "4 2 3")[game.number], game.hidden[0]
        for line in (
            f"/gm mutation add character:{hidden}",
            "/table roll table:phobias secret:True",
        ):
            card = await game.type("gm", line, dice=faces if "mutation" in line else "2")
            for label in (label for label in card.buttons if label.startswith("Roll")):
                await game.server.gm.click(label, card)

    async def _hide(self, game):
        for name in HIDDEN[game.number][: 2 + game.number]:
            await game.create("gm", name, hidden=True, score=game.secretly.choice((2, 9)))
            game.hidden.append(f"{name} (hidden)" if name in ("Mira", "Bran") else name)

    async def play(self, rounds):
        await self.begin()
        moves = (self.cast, self.act, self.secret_cast, self.pass_days, self.correct, self.probe)
        moves += (self.tap, self.take_back, self.tempt, self.call, self.press)
        for _ in range(rounds):
            for move in self.random.sample(moves, len(moves)):
                await self.both(Twin.keep_a_secret)
                await move()
            await self.look_around()
        await self.slip()
        await self.browse()
        await self.inherit()

    async def haunt(self, days):
        """Dawn after dawn, with whatever **Resist** each brings to ana."""
        await self.begin()
        await self.type("gm", "/gm set character:Bran score:4")

        async def resist(game):
            sheet = await game.type("ana", "/sheet")
            if "Resist" in sheet.buttons:
                await game.answer(game.server.ana, await game.server.ana.click("Resist", sheet))

        for day in range(days):
            await self.both(Twin.keep_a_secret)
            await self.type("gm", f"/gm advance days:{self.pick((1, 1, 3))}")
            await (self.both(resist) if day % 2 else self.type("ana", "/party"))
        await self.look_around()
        await self.type("ana", "/chronicle")

    async def cast(self):
        spell = self.pick(("Zap", "Web", "Fireball"))
        await self.type(self.pick(("ana", "bo")), f"/cast spell:{spell} level:{self.pick((1, 2))}")

    async def act(self):
        name, example = self.pick(list(EXAMPLES[self.key].items()))
        # Red Dice's slot is played by `/cast`, and has no command of its own.
        line = "/cast" if name == "slot" else f"/{self.key} {name}"
        await self.type("ana", line, **example.options)

    async def secret_cast(self):
        """Its effect on a visible sheet is no secret, so the games differ in the spell alone."""
        who, whose = self.pick((("gm", "Mira"), ("gm", "Bran"), ("bo", "Bran")))
        which, line = self.pick((0, 1)), f"/cast character:{whose} level:1 secret:True"
        await self.both(lambda game: game.type(who, line, spell=SPELLS[game.number][which]))

    async def tap(self):
        """Ana uses the menu and a button of her sheet."""
        await self.type("ana", "/character bonus name:Luck value:1 days:2")

        async def move(game):
            ana = game.server.ana
            sheet = await game.type("ana", "/sheet")
            if sheet.menu:
                await game.answer(ana, await ana.pick(sheet.menu[0], sheet))
            for label in sheet.buttons[-1:]:
                await game.answer(ana, await ana.click(label, sheet))

        await self.both(move)

    async def press(self):
        """Ana uses each menu and button that looks something up, and then those of a cast."""
        for line in ("/history", "/character list", "/rules"):
            await self.both(lambda game, line=line: game.pick_and_press(line))
        await self.both(lambda game: game.press("ana", "/forecast days:2", "No casts"))
        await self.both(
            lambda game: game.press("ana", "/odds spell:Web level:2", "Cast it", "Reroll", "Undo")
        )
        await self.both(lambda game: game.press("gm", "/gm adjust character:Mira points:1", "Undo"))

    async def slip(self):
        """Ana's slips are near the hidden names, and the GM's taps choose those."""
        for typed in ("Vxe", "Umbr", "Barn"):
            for line in ("/sheet", "/history", "/cast spell:Web level:2"):
                await self.both(partial(Twin.tap_under, who="ana", line=line, character=typed))

        async def mistype_a_secret(game):
            name, condition = game.hidden[0], ("deaf", "tired")[game.number]
            for line in ("/gm adjust points:1 character:", "/gm advance days:1 except:"):
                await game.tap_under("gm", f"{line}{name}h", [name])
            line = f"/gm condition character:Bran secret:True name:{condition}"
            await game.tap_under("gm", line, [condition])
            if self.key == "pathfinder":
                line = f"/pathfinder cast character:{name} level:1 seduction:Extend"
                spell = SPELLS[game.number][0]
                await game.tap_under("gm", line, ["Turn on", "Try again"], spell=spell)

        await self.both(mistype_a_secret)

    async def browse(self):
        """Every option of the menus that list entries and characters, a GM's among them."""
        for who in ("ana", "gm"):
            for line in ("/history", "/character list"):
                await self.both(partial(Twin.pick_and_press, line=line, who=who, most=None))
        # A GM who acts for nobody gets the party.
        await self.both(lambda game: game.type("gm", "/campaign gm member:bo"))
        await self.both(
            lambda game: game.type("bo", "/character transfer character:Bran player:gm")
        )
        await self.both(partial(Twin.pick_and_press, line="/sheet", who="bo", most=None))

    async def take_back(self):
        """Even a secret entry refuses it, so each cast follows an open one and no secret."""
        for who in ("ana", "bo"):
            await self.type(who, "/character bonus name:Nerve value:1 days:1")
        await self.type("ana", "/cast spell:Web level:2")
        await self.type("ana", self.pick(("/character reroll", "/character undo")))
        which = self.pick((0, 1))
        line = "/cast level:1 secret:True"
        await self.both(lambda game: game.type("bo", line, spell=SPELLS[game.number][which]))
        await self.type("bo", self.pick(("/character reroll", "/character undo")))

    async def tempt(self):
        """What bo accepts shows on Bran's sheet, and no other answer shows at all."""
        await self.both(
            lambda game: game.whisper("bo", "Bran", "points:1 bonus:2 days:2", "Accept")
        )
        others = (("points:3", "Refuse"), ("", "Reply"))
        await self.both(lambda game: game.whisper("bo", "Bran", *others[game.number]))
        await self.type("bo", "/cast spell:Web level:2")

    async def call(self):
        """The games name different hidden characters, in a call and in a roll for several."""
        line, named = "/cast spell:Web level:1", "Mira,{},Bran"
        await self.type("gm", f"{line} character:all call:True")
        await self.both(lambda game: game.press_on_the_call("ana", "Roll"))
        await self.both(Twin.keep_a_secret)
        await self.both(lambda game: game.press_on_the_call("gm", "Roll the rest"))
        for call in (False, True):
            await self.both(
                lambda game, call=call: game.type(
                    "gm", line, character=named.format(game.hidden[0]), call=call
                )
            )
        for who in ("ana", "bo"):
            await self.both(lambda game, who=who: game.press_on_the_call(who, "Roll"))

    async def inherit(self):
        """Ana becomes Bran's next player, with a whisper still waiting in one game."""
        await self.games[0].type("gm", "/gm whisper character:Bran text:Soon")
        await self.type("gm", "/character transfer character:Bran player:ana")
        for line in ("/history character:Bran", "/chronicle", "/privacy export"):
            await self.type("ana", line)

    async def pass_days(self):
        line = f"/gm advance days:{self.pick((1, 2, 9))}"
        await self.type("gm", line)
        await self.both(lambda game: game.type("gm", f"{line} except:{game.hidden[0]}"))
        await self.games[0].server.env.advance_time(24 * 3600)
        if self.key == "pathfinder":
            area = "/pathfinder area name:Mire intensity:2 characters:Mira,"
            await self.both(lambda game: game.type("gm", area + game.hidden[0]))

    async def correct(self):
        line = self.pick(("/gm undo", "/gm amend modifier:-5"))
        await self.both(lambda game: game.type("gm", f"{line} entry:{game.codes[-1]}"))

    async def probe(self):
        """Ana guesses at the secrets."""
        name = self.pick((*HIDDEN[0][:2], *HIDDEN[1][:2], "V"))
        for line in ("/sheet", "/history", "/odds level:1", "/character use"):
            await self.type("ana", line, character=name)
        await self.type("ana", f"/cast spell:{self.pick(SPELLS[0] + SPELLS[1])[:-1]}")
        guess = self.pick(SPELLS[0] + SPELLS[1])
        await self.type("ana", f"/odds spell:{guess}")
        await self.type("ana", f"/character forget spell:{guess}")
        # No code is kept, or a later undo could leave her with a hidden character's name.
        await self.both(lambda game: game.type("ana", "/character rename name:Vex"))
        await self.both(lambda game: game.type("ana", "/character rename name:Mira"))

    async def look_around(self):
        for line in ("/sheet", "/sheet character:Bran", "/party", "/character list", "/history"):
            await self.type("ana", line)
        for line in ("/odds level:2", "/forecast days:2", "/history character:Bran", "/gm inbox"):
            await self.type("ana", line)
        await self.type("ana", "/privacy export")
        await self.type("gm", "/party")
        for line, option, typed in (
            ("/cast", "spell", ""),
            ("/cast", "spell", "wh"),
            ("/sheet", "character", ""),
            ("/history", "entry", ""),
            ("/gm condition character:Mira", "name", ""),
        ):
            await self.both(lambda game, asked=(line, option, typed): game.offers(*asked))
