"""Every command that the bot's own words name is a mention, wherever Discord draws one."""

import ast
import re
from pathlib import Path

from discord import app_commands

from bot.rules.shared.suggested_commands import CODE
from tests.commands.test_house import file

BOT = Path(__file__).parents[2] / "bot"
# These are put between backticks later, or are shown where Discord draws no mention.
_ELSEWHERE = re.compile(
    r"naming\(|.*describe\(|(demo_tips|footer)=|(@property\n)?def _?tips\(|PLAIN_CAST =|_CLOCKS =",
    re.S,
)


def texts(node):
    """The strings under a node that may reach a reply as they are, with `0` for each `{…}`."""
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return
    if isinstance(node, ast.Call | ast.keyword | ast.FunctionDef | ast.Assign) and _ELSEWHERE.match(
        ast.unparse(node)
    ):
        return
    if isinstance(node, ast.JoinedStr):
        yield "".join(one.value if isinstance(one, ast.Constant) else "0" for one in node.values)
        for part in node.values:
            yield from () if isinstance(part, ast.Constant) else texts(part)
    elif isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value
    else:
        for child in ast.iter_child_nodes(node):
            yield from texts(child)


def missed(text, commands):
    """The commands that it names and that would get no mention."""
    rest = CODE.sub(lambda code: "" if code["command"] in commands else code[0], text)
    first_words = "|".join({name.split()[0] for name in commands})
    return re.findall(rf"(?<![\w/])/(?:{first_words})\b[^.,;]*", rest)


async def test_no_text_of_ours_names_a_command_in_a_way_that_gets_no_mention(new_bot):
    bot = new_bot()
    await bot.load_cogs()
    leaves = (one for one in bot.tree.walk_commands() if isinstance(one, app_commands.Command))
    commands = {one.qualified_name for one in leaves}
    for slip in ("See /rules.", "**/gm undo**", "`/roll 1d6`", "`/table`"):
        assert missed(slip, commands)
    found = [
        (path.name, command)
        for path in BOT.rglob("*.py")
        # The demo's own lines and the host's are not Discord's.
        if not {"demo", "hosting"} & set(path.relative_to(BOT).parts)
        for text in texts(ast.parse(path.read_text(encoding="utf-8")))
        for command in missed(text, commands)
    ]
    assert not found, "write it as code, or with `naming` if the text is escaped"


def mentioned(seen):
    return set(re.findall(r"</([a-z ]+):\d+>", seen.markdown))


async def test_a_settings_summary_has_mentions_in_a_reply_and_is_plain_in_autocomplete(ashes):
    assert {"gm advance", "character reroll"} <= mentioned(await ashes.gm("/campaign settings"))
    labels = await ashes.gm.labels("/campaign set", "setting", "clock")
    assert labels["clock"].endswith("only by /gm advance")


async def test_a_sheet_and_the_rules_have_mentions_but_not_in_the_gms_words(server):
    await server.gm("/campaign create name:Moor system:house clock:gm")
    await server.gm("/house create name:Una stats:'bonus 1' score:1 player:ana")
    rules = "cast: [gain: 1]\nactions: {pray: [lose: level]}\ndials:\n  dc: 1 # `/gm set` /gm undo"
    await server.gm("/house import", file=file(rules))
    assert mentioned(await server.ana("/sheet")) == {"house do"}
    assert "house do" in mentioned(await server.ana("/rules"))
    assert not {"gm set", "gm undo"} & mentioned(await server.gm("/campaign settings"))
    await server.gm("/house import", file=file("stats: {a_b: ask}\ncast: [gain: a_b]"))
    for line in ("/sheet", "/party"):
        assert re.search(
            r"waits for </house edit:\d+> to give a\\_b", (await server.ana(line)).markdown
        )
