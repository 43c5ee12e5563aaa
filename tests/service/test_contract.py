"""What holds for every action of every system. A new action needs a line in examples.py."""

import random
from collections import Counter
from math import sqrt

import pytest

from bot.core.events import words
from bot.core.paths import branches
from bot.core.resolve import resolve
from bot.core.rolls.dice import LiveDice
from bot.core.system import Action
from bot.rules import SYSTEMS
from bot.service.play import actions
from bot.service.prompts.waiting import rolls_in
from bot.service.requests import Act
from bot.service.results import Asked
from tests.game import GM
from tests.service.books import books_of, load_dice
from tests.service.examples import EXAMPLES, SHEETS

ACTIONS = {
    (system.key, action.name): action
    for system in SYSTEMS.values()
    for action in (*system.actions, system.cast)
}
THROWS = 600


def test_every_action_has_an_example_and_every_example_an_action():
    assert {(key, name) for key, named in EXAMPLES.items() for name in named} == set(ACTIONS)


async def test_every_action_has_a_command_with_its_options(server):
    commands = {command.qualified_name: command for command in server.bot.tree.walk_commands()}
    for (key, name), action in ACTIONS.items():
        wanted = set(action.options.model_fields)
        if action not in SYSTEMS[key].actions:
            assert wanted <= {option.name for option in commands["cast"].parameters}
            continue
        if isinstance(action, Action):
            wanted |= {
                "character",
                *["modifier", "twice", "dice", "odds", "secret", "call"] * action.rolls,
            }
        assert {option.name for option in commands[f"{key} {name}"].parameters} == wanted


async def set_the_stage(game, key, example):
    await game.found(key)
    for setting in game.system.settings:
        if setting.is_switch and setting.values[0] == "off":
            await game.set(setting.name, "on")
    await game.create("Bran", GM, **SHEETS[key])
    await game.create("Mira", GM, **SHEETS[key], score=example.score)
    for step, options in example.first:
        if step == "set":
            await game.set(*next(iter(options.items())))
        elif step == "advance":
            await game.request(op="advance", options=options)
        else:
            await game.act(step, by=GM, **options)


@pytest.mark.parametrize(("key", "name"), ACTIONS)
async def test_an_action_keeps_the_contract(game, monkeypatch, key, name):
    load_dice(monkeypatch, name)
    example = EXAMPLES[key][name]
    await set_the_stage(game, key, example)
    before, seat = await books_of(game), await game.seat()

    report = await game.act(name, by=GM, **example.options)
    if isinstance(report, Asked):
        assert report.odds
        report = await game.choose(report, example.answer)
    after = await books_of(game)
    stored = after.entries[-1]
    assert [change.told for change in stored.changes] == [c.told for c in report.entry.changes]
    assert after.state == report.entry.campaign.state
    for change in report.entry.changes:
        if change.character:
            assert after.sheets[change.character.id] == change.character.fields

    if isinstance(ACTIONS[key, name], Action):
        staged = actions.prepare(seat, Act.model_validate(stored.changes[0].request))
        replays_from_its_faces(staged, stored.changes[0], await game.sheet(), after.state)
        rolls_as_its_odds_say(staged)

    await game.request(op="undo")
    assert (await books_of(game)).standing == before.standing
    await game.request(op="undo", options={"entry": (await books_of(game)).entries[-1].code})
    assert (await books_of(game)).standing == after.standing


def replays_from_its_faces(staged, change, sheet, state):
    # With no generator, any fresh roll fails.
    dice = LiveDice(kept=rolls_in(change.events), generator=None)
    scene = staged.stage(dice)
    resolve(scene, staged.rule)
    assert not dice.kept
    assert [words(t.event) for t in scene.told] == [words(t.event) for t in change.told]
    assert (scene.sheet.stored(), scene.world.state) == (sheet.stored(), state)
    assert vars(scene.sheet) == vars(sheet)
    assert staged.action.rolls or not any(roll.line() for roll in dice.thrown)


def rolls_as_its_odds_say(staged):
    def run(dice):
        scene = staged.stage(dice)
        staged.rule(scene)
        return scene

    odds = staged.odds()
    assert sum(dice.chance for dice, _ in branches(run)) == sum(odds.scores.values()) == 1
    seen, generator = Counter(), random.Random(1)
    for _ in range(THROWS):
        scene = run(LiveDice(generator=generator))
        seen.update({scene.sheet.score, *filter(None, (t.event.outcome() for t in scene.told))})
    chances = odds.scores | odds.outcomes
    assert seen.keys() <= chances.keys()
    for result, chance in chances.items():
        spread = sqrt(THROWS * chance * (1 - chance))
        assert abs(seen[result] - THROWS * chance) <= 4 * spread + (0 < chance < 1), result
