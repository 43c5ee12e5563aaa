"""Help, and a campaign's rules. The docs' rules pages are made from the same lines."""

from collections.abc import Sequence

from bot.core.rulebook import Topic
from bot.core.text import count, escape, listing
from bot.core.world import World
from bot.rules import SYSTEMS
from bot.service.access.seat import Seat, create_example
from bot.service.ledger.summaries import plain
from bot.service.prompts.deadline_hours import OFF
from bot.service.views import RulesView
from bot.ui.buttons import menus, option, paged
from bot.ui.play.first_steps import history_button, join_button, spell_button
from bot.ui.reply import Reply, card

_KEY = (
    "**Article**: the author's rule. **Base game**: what it assumes. **Ruling**: how the bot "
    "settles a gap. **Stand-in**: a table written for the bot, which a GM can replace."
)
_PLAYING = (
    "`/cast` a spell. `/odds` and `/forecast` show the price first.",
    "`/sheet`, `/party` and `/history` show where things stand, and `/rules` why.",
    "Rolled real dice? Add `dice:` with the faces. `secret:` keeps a roll from other players.",
    "`/character use`, `/character rename` and `/character retire` manage your characters.",
    "`/privacy export` gives you your data, and `/privacy delete` erases it.",
)
_RUNNING = (
    "`/gm undo` and `/gm amend` mend mistakes. `/gm set` and `/gm adjust` change a score.",
    "`/gm advance` passes days. `/gm inbox` holds secrets and decisions.",
    "`/campaign settings` has the optional rules and the clock, and `/table show` the tables.",
)
_AT_THE_TABLE = {
    "dice": {
        "either": "The bot rolls, unless you type your own dice",
        "bot": "Only the bot rolls for players",
        "ask": "You are asked for each roll",
    },
    "clock": {
        "daily": "A day passes every real day, at {dawn}",
        "gm": "Days pass only when a GM says so",
    },
    "report": {
        "rolls": "A dawn with any roll gets a digest",
        "events": "A dawn gets a digest only if something happens",
        "off": "Dawns get no digest",
    },
}


def in_use(topic: Topic, world: World) -> bool:
    return topic.switch is None or world.setting(topic.switch) == topic.when


def topic_lines(topic: Topic, world: World) -> list[str]:
    lines = [f"- **{passage.origin}.** {passage.text}" for passage in topic.passages]
    if not in_use(topic, world):
        switch = f"`/campaign set setting:{topic.switch} value:{topic.when}`"
        lines.insert(0, f"*Off until a GM types* {switch}.\n")
    return lines


def key_to(topics: Sequence[Topic]) -> str:
    own = any(passage.origin == "House rule" for topic in topics for passage in topic.passages)
    return f"{_KEY} **House rule**: this campaign's own." if own else _KEY


def table_lines(world: World) -> list[str]:
    """How the settings of every campaign stand, since players cannot see them otherwise."""
    dawn = f"{world.setting('dawn')} {escape(world.setting('timezone'))}"
    lines = [
        f"- {meanings[world.setting(name)].format(dawn=dawn)} (`{name}`: {world.setting(name)})."
        for name, meanings in _AT_THE_TABLE.items()
    ]
    if (hours := world.setting("deadline")) != OFF and world.setting("dice") == "ask":
        lines.insert(1, f"- The bot makes a roll after {count(int(hours), 'hour')} (`deadline`).")
    return lines


def rules_reply(view: RulesView, page: int = 0, *, private: bool = False) -> Reply:
    system, campaign = view.system, view.campaign
    if topic := view.topic:
        lines = [*topic_lines(topic, view.world), f"\n{key_to([topic])}"]
        title = f"{system.title}: {topic.title}"
    else:
        lines = [f"- **{escape(t.title)}.** {t.gist}" for t in view.topics if in_use(t, view.world)]
        if off := [t.title for t in view.topics if not in_use(t, view.world)]:
            lines.append(f"\nNot in use: {listing(off, 'and')}.")
        lines += ["\n__At this table__", *table_lines(view.world)]
        lines.append(f"\nRules: {system.credit}.")
        title = f"The rules of {escape(campaign.name)}"
    where = campaign.id, "rules", topic.key if topic else ""
    options = [option(t.title, t.key, plain(t.gist)) for t in view.topics]
    rows = menus("Read a topic in full", options, "topic", campaign.id)
    return paged(lines, page, where, title=title, private=private, rows=rows)


def help_reply(seat: Seat | None, offered: Sequence[str] = ()) -> Reply:
    if seat is None:
        return card(starting_lines(offered), title="Magic that corrupts")
    system = seat.system
    lines = [f"This channel plays **{escape(seat.campaign.name)}**, in {system.title}."]
    if (usual := seat.usual()) is None:
        lines.append(f"**Start here:** `{create_example(system)}`")
    lines += ["\n__Playing__", *(f"- {line}" for line in _PLAYING)]
    lines.append(f"- Try {listing(f'`{tip}`' for tip in system.tips)}.")
    if seat.gm:
        lines += ["\n__Running the game__", *(f"- {line}" for line in _RUNNING)]
    first = spell_button(seat.campaign.id, usual) if usual else join_button(seat.campaign)
    return card(lines, title="Magic that corrupts", rows=[[first, history_button(seat.campaign)]])


def starting_lines(offered: Sequence[str]) -> list[str]:
    systems = [SYSTEMS[key] for key in offered or SYSTEMS]
    first = systems[0]
    titles = listing((system.title for system in systems), "and")
    return [
        f"I keep track of what magic does to its casters, in {titles}.",
        "Three commands start a game:",
        f"1. Someone with Manage Server: `/campaign create name:Nightfall system:{first.key}`",
        f"2. Each player: `{create_example(first)}`",
        f"3. `{first.tips[0]}`",
        "\n`/campaign list` shows where games are already played.",
    ]
