"""A file as `/rules` words it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.core.rulebook import Passage, Topic, house_rule, ruling, stand_in
from bot.core.sheet import SCORE_LIMIT
from bot.core.text import clip, escape, listing, minus, naming
from bot.core.world import World
from bot.rules.house.file.model import Threshold
from bot.rules.house.file.steps.step import Step
from bot.rules.house.file.steps.words import title
from bot.rules.house.rules import Rules

_GIST = 600
_PASSAGE = 2_500
_BOOKKEEPING = "The rules update their own counters."
# A paragraph of `about` that starts with one of these gets that label.
_LABELS = {"Ruling: ": ruling, "Stand-in: ": stand_in}


def credit(rules: Rules) -> str:
    name, by = f"“{escape(rules.file.name)}”", rules.file.credit
    return f"{name}, {escape(by.rstrip('.'))}" if by else name


def rulebook(rules: Rules, world: World) -> list[Topic]:
    file = rules.file
    actions = [_steps(rules, steps, f"**{escape(name)}**:") for name, steps in file.actions.items()]
    routines = [
        _steps(rules, steps, f"*{escape(title(name))}*:") for name, steps in file.routines.items()
    ]
    topics = [
        _about(rules),
        _program(rules, "casting", "Casting", file.cast),
        _topic("thresholds", "Thresholds", *(_threshold(rules, t) for t in file.thresholds)),
        _topic("limits", "Limits", *([sentence] for sentence in _limits(rules))),
        _program(rules, "dawn", "At dawn", file.dawn),
        _topic("actions", naming("Actions, with ", "/house do"), *actions),
        _topic("routines", "Routines", *routines),
        _topic("sheet", "Sheets", *([sentence] for sentence in _sheet(rules))),
        _dials(rules),
        _tables(rules),
    ]
    return [topic for topic in topics if topic.passages]


def _topic(key: str, heading: str, *rules: Sequence[str]) -> Topic:
    """Each rule is some lines, of which those in branches are indented items."""
    passages = [house_rule(run) for rule in rules for run in _runs(rule)]
    whole = " ".join(line.removeprefix("  ").lstrip(" -") for rule in rules for line in rule)
    # Run together, the branches of a branch could not be told from what follows them.
    nested = any(line.startswith(" ") for rule in rules for line in rule)
    if nested or len(whole) > _GIST:
        # The sentences of a rule with no branches are one item, so that they stay with its name.
        lines = (line for rule in rules for run in _runs(rule) for line in run.split("\n"))
        items = (f"  {line}" if line[0] == " " else f"  - {line}" for line in lines)
        shown = _runs(["", *items] if rules[1:] else rules[0], _GIST)
        whole = f"{shown[0]} … See `/rules topic:{key}`." if shown[1:] else shown[0]
    return Topic(key, heading, whole, tuple(passages))


def _program(rules: Rules, key: str, heading: str, steps: Sequence[Step]) -> Topic:
    """The summary leaves out the steps that only keep unlisted counters."""
    listed = [s for s in steps if not s.may.sets or s.may.sets.keys() - rules.file.unlisted.keys()]
    gist = _topic(key, heading, _steps(rules, listed)).gist if listed else _BOOKKEEPING
    return replace(_topic(key, heading, _steps(rules, steps)), gist=gist)


def _runs(rule: Sequence[str], limit: int = _PASSAGE) -> list[str]:
    """Whole lines, in runs that are short enough for a page."""
    runs: list[str] = []
    for line in (clip(line, _PASSAGE) for line in rule):
        if not runs or len(runs[-1]) + len(line) > limit:
            runs.append(line.lstrip(" -") if runs else line)
        else:
            after_item = "\n" in runs[-1] and not line.startswith(" ")
            runs[-1] += (
                f"\n  - {line}" if after_item else f"\n{line}" if line[0] == " " else f" {line}"
            )
    return runs


def _steps(rules: Rules, steps: Sequence[Step], lead: str = "") -> list[str]:
    found = [line for step in steps for line in step.lines(rules.words, 0)]
    if any(depth for depth, _ in found):
        return [lead or "In order:", *(f"{'  ' * (depth + 1)}- {text}" for depth, text in found)]
    return [*filter(None, [lead]), *(text for _, text in found)]


def _threshold(rules: Rules, threshold: Threshold) -> list[str]:
    score, size = rules.words.called("score"), rules.words.formula(threshold.score)
    shown = f"While {score} is at least {size}: {escape(threshold.effect.rstrip('.'))}."
    effect = [shown] if threshold.effect else []
    lead = f"When {score} reaches {'each multiple of ' if threshold.every else ''}{size}:"
    return effect + (_steps(rules, threshold.do, lead) if threshold.do else [])


def _limits(rules: Rules) -> Iterator[str]:
    file, score = rules.file, rules.words.called("score")
    start = rules.words.formula(file.start) if file.start else "0"
    cap = rules.words.formula(file.cap) if file.cap else f"{SCORE_LIMIT:,}"
    if file.start or file.cap:
        yield f"{score} starts at {start}, and cannot rise above {cap}."
    if file.end:
        yield f"When {rules.words.formula(file.end)}, a character is **lost**, until a GM ends it."
    else:
        yield "There is no point of no return."


def _sheet(rules: Rules) -> Iterator[str]:
    file = rules.file
    stats = [
        f"`{name}`" + ("" if stat.default is None else f" ({minus(stat.default)} unless given)")
        for name, stat in file.stats.items()
    ]
    if stats:
        yield f"Each has {listing(stats, 'and')}."
    if file.spells == "none":
        yield "The level is given at every cast, and is never remembered."
    elif file.spells:
        yield f"A spell's level comes from the {title(file.spells)} list, unless `level` is given."
    if shown := [rules.words.called(name) for name in file.counters if name not in file.unlisted]:
        yield f"The rules keep count of {listing(shown, 'and')}."
    if file.spell_counters:
        counters = listing(map(rules.words.called, file.spell_counters), "and")
        yield f"For each spell, the rules keep count of {counters}."
    for label, figure in file.figures.items():
        yield f"{escape(label)} is {rules.words.formula(figure)}."
    if file.level:
        yield f"`level` gives the {escape(file.level.lower())}."
    inputs = [
        f"`{name}` ({rules.words.formula(default)} unless given)"
        for name, default in file.inputs.items()
    ]
    if inputs:
        yield f"`with` gives {listing(inputs, 'and')}, on `/house cast` and `/house do`."


def _about(rules: Rules) -> Topic:
    def passage(text: str) -> Passage:
        start = next((start for start in _LABELS if text.startswith(start)), "")
        return _LABELS.get(start, house_rule)(escape(text.removeprefix(start)))

    passages = tuple(map(passage, rules.file.about))
    own = [one.text for one in passages if one.origin == "House rule"]
    gist = _runs(own or [one.text for one in passages[:1]], _GIST)
    return Topic("about", "About", clip(gist[0], _GIST) if gist else "", passages)


def _dials(rules: Rules) -> Topic:
    passages, brief = [], []
    for name, dial in rules.dials.items():
        own, now = rules.file.dials[name], escape(dial.formula.text)
        turned = f", in place of the file's {escape(own.formula.text)}" if dial is not own else ""
        about = f" {escape(clip(own.remark, 200).rstrip('.'))}." if own.remark else ""
        passages.append(house_rule(f"`{name}` is {now}{turned}.{about}"))
        brief.append(f"`{name}` {now}")
    gist = f"{clip('; '.join(brief), _GIST)}. A GM turns them with `/campaign set`."
    return Topic("dials", "Dials", gist, tuple(passages))


def _tables(rules: Rules) -> Topic:
    """Only their names, since a GM may have replaced their rows with `/table`."""
    names = [f"*{escape(title(name))}*" for name in rules.file.tables]
    said = f"{listing(names, 'and')}. `/house export` has the file's rows." if names else ""
    return _topic("tables", "Tables", [said] if said else [])
