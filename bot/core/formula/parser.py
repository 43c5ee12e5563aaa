"""Reading a formula. Its words are rewritten as Python, which `ast` parses and nothing runs."""

import ast
import re
from collections.abc import Iterator
from itertools import pairwise

from bot.core.errors import Unclear
from bot.core.formula import tree
from bot.core.formula.tree import LOOKS, Node, Term
from bot.core.text import fold, quote
from bot.core.text.keyboards import with_counted_d, with_plain_signs

WORDS = frozenset({"and", "or", "not", "if", "else"})
# The fewest and the most values that each takes, and an example.
FUNCTIONS = {
    "min": (2, 99, "min(level, 5)"),
    "max": (2, 99, "max(level, 1)"),
    "abs": (1, 1, "abs(score - 5)"),
    "remainder": (2, 2, "remainder(day, 7)"),
    "has": (1, 1, "has(shaken)"),
    "natural": (1, 1, "natural(roll)"),
    "highest": (1, 1, "highest(roll)"),
    "match": (1, 1, "match(roll)"),
    "count": (2, 3, "count(roll, 4, 6)"),
}
# Files may be older than `remainder`, so it can also be a name.
FUNCTIONS_ONLY = FUNCTIONS.keys() - {"remainder"}
NAME = re.compile(r"[^\W\d]\w*")
READS_AS_DICE = re.compile(r"d|d[0-9]+(k[hl][0-9]*)?")

_LOOKALIKES = str.maketrans(
    {"×": "*", "÷": "/", "≥": ">=", "≤": "<=", "≠": "!=", "“": '"', "”": '"'}
)
_TOKEN = re.compile(
    r"""has\ ?\((?P<condition>[^()]*)\)
    | (?P<decimal>[0-9]*\.[0-9]+)
    | (?P<die>d(?:(?:%|[0-9]+(?!\w)|[0-9]+(?=k[hl][0-9]*\b))|(?=\ ?\()))
    | (?P<keep>(?<=[0-9%)])k[hl][0-9]*\b)
    | (?P<number>[0-9]+)
    | (?P<name>[^\W\d]\w*)
    | (?P<sign>[=!<>]=|=[<>]|<>|\*\*|//|&&|\|\||\S)""",
    re.VERBOSE,
)
_QUOTES = "\"' "
_SIGNS = {"+", "-", "*", "/", "(", ")", ",", "==", "!=", "<", "<=", ">", ">="}
_MEANT = {"=>": ">=", "=<": "<=", "<>": "!=", "//": "/", "&&": "and", "||": "or"}
_MEANT |= {"[": "(", "]": ")", "{": "(", "}": ")"}
_SPOKEN = dict.fromkeys(("vs", "versus", "against"), "A roll's target goes in its `at_least`.")
_SPOKEN |= dict.fromkeys(("adv", "advantage"), "Write advantage as `2d20kh1`.")
_SPOKEN |= dict.fromkeys(("dis", "disadvantage"), "Write disadvantage as `2d20kl1`.")
_SPOKEN |= dict.fromkeys(("rounded", "round"), "Division rounds down: half, up, is `(x + 1) / 2`.")
_SPOKEN |= {"is": "Write `=` for “is”, or `has(name)` for a condition."}
_CHOICE = "A choice is written `A if C else B`, as in `2 if level > 5 else 1`."
_SPOKEN |= {"then": _CHOICE}
_OPERATORS: dict[type, str] = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"}
_OPERATORS |= {ast.And: "and", ast.Or: "or", ast.USub: "neg", ast.Not: "not"}
_OPERATORS |= {ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">"}
_OPERATORS |= {ast.GtE: ">="}
_TOO_DEEP = f"A formula nests at most {tree.DEPTH_LIMIT} deep. Make it simpler."


class BadFormula(Unclear):
    """What is wrong with a formula, and how to mend it."""


def parse(text: str) -> Node:
    """The tree of a formula, with its names folded. Whether they exist is the caller's to check."""
    if len(text) > tree.LENGTH_LIMIT or len(folded := fold(text)) > tree.LENGTH_LIMIT:
        raise BadFormula(f"A formula has at most {tree.LENGTH_LIMIT} characters.")
    # In `min` or `max`, it would pass for two numbers.
    if re.search(r"[0-9],0[0-9]{2}\b", folded):
        raise BadFormula("Write a number with no commas, as in `1000`.")
    tokens = list(_tokens(with_counted_d(with_plain_signs(folded)).translate(_LOOKALIKES)))
    _check_order(tokens)
    try:
        parsed = ast.parse(" ".join(python for _, python in tokens), mode="eval")
    except (SyntaxError, RecursionError, MemoryError):
        raise BadFormula(_why_unreadable([python for _, python in tokens])) from None
    return _node(parsed.body, 0)


def _tokens(text: str) -> Iterator[tuple[str, str]]:
    """Each word as typed and as Python. `2d6kh1` is `2 ** 6 ** kh(1)`, to bind most tightly.

    A name is spelt in hexadecimal, so that one such as `class` means nothing to Python.
    """
    python = ""
    for found in _TOKEN.finditer(text):
        word, kind = found[0], found.lastgroup
        if kind == "condition":
            python = f"has({_hidden(found[kind].strip(_QUOTES))})"
        elif kind == "decimal":
            raise BadFormula(
                f"{quote(word)} is a decimal, and formulas take whole numbers. "
                "Multiply, then divide: `level * 3 / 2`."
            )
        elif kind == "die":
            counted = python.isdecimal() or python == ")"
            sides = "100" if word == "d%" else word[1:] and _number(word[1:])
            python = f"{'' if counted else '1 '}** {sides}".strip()
        elif kind == "keep":
            python = f"** {word[:2]}({_number(word[2:] or '1')})"
        elif kind == "number":
            python = _number(word)
        elif kind == "name":
            python = word if word in WORDS else _hidden(word)
        else:
            python = _sign(word)
        yield word, python


def _hidden(name: str) -> str:
    return f"_{name.encode(errors='replace').hex()}"


def _shown(name: ast.Name) -> str:
    return bytes.fromhex(name.id[1:]).decode()


def _number(digits: str) -> str:
    if int(digits) > tree.NUMBER_LIMIT:
        raise BadFormula(f"{quote(digits)} is too large. The limit is {tree.NUMBER_LIMIT:,}.")
    return str(int(digits))


def _sign(sign: str) -> str:
    if sign == "=":
        return "=="
    if sign in "、،":
        return ","
    if sign == "!":
        raise BadFormula(
            "Write `not` for “!”. Dice do not explode: test for the face, and roll on."
        )
    if sign == "%":
        raise BadFormula(
            "“%” means nothing in a formula, except in `d%`. Leave it out, or roll for a 10% "
            "chance with `d% <= 10`. What a division leaves over is `remainder(a, b)`."
        )
    if sign in _MEANT:
        raise BadFormula(f"Write `{_MEANT[sign]}` for {quote(sign)}.")
    if sign not in _SIGNS:
        raise BadFormula(
            f"{quote(sign)} means nothing in a formula. Use whole numbers, names, dice, "
            "`+ - * /`, comparisons and brackets."
        )
    return sign


def _check_order(tokens: list[tuple[str, str]]) -> None:
    """Refuse two values with nothing between them, and two signs with no value."""
    if not tokens:
        raise BadFormula("The formula is empty. Type one, such as `10 + level`.")
    for (word, left), (after, right) in pairwise(tokens):
        ends = left[-1] == ")" or (left[-1].isalnum() and left not in WORDS)
        begins = right == "(" or (right[0] in "_h0123456789")
        if ends and begins and not (left[0] == "_" and right == "("):
            if left[0] == "_" and right.startswith("1 **"):
                raise BadFormula(f"Put a count of dice in brackets: {quote(f'({word}){after}')}.")
            if re.fullmatch(r"x[0-9]*", after):
                raise BadFormula("Write `*` or `×` to multiply, not the letter x.")
            sign = f"Put a sign, such as `+` or `*`, between {quote(word)} and {quote(after)}"
            other = f"write one name as {quote(f'{word}_{after}')}"
            other = other if left[0] == right[0] == "_" else "leave out any word that is no name"
            raise BadFormula(_SPOKEN.get(after) or f"{sign}, or {other}.")
        if not ends and right in _SIGNS - {"(", "+", "-"}:
            raise BadFormula(f"A value is missing between {quote(word)} and {quote(after)}.")


def _why_unreadable(words: list[str]) -> str:
    if words.count("(") != words.count(")"):
        return "Its brackets do not pair up. Close each `(` with a `)`."
    if words.count("if") != words.count("else") or words[0] == "if":
        return _CHOICE
    if words[-1] in WORDS | _SIGNS - {")"}:
        return f"A value is missing after the last {quote(words[-1])}."
    if words.count("(") > tree.DEPTH_LIMIT:
        return _TOO_DEEP
    return "That is not a formula. One looks like `10 + level` or `2 if score > 5 else d4`."


def _node(node: ast.expr, depth: int) -> Node:  # noqa: C901 (a case for each kind of term)
    if depth > tree.DEPTH_LIMIT:
        raise BadFormula(_TOO_DEEP)

    def each(*parts: ast.expr) -> tuple[Node, ...]:
        return tuple(_node(part, depth + 1) for part in parts)

    match node:
        case ast.Constant(value=int(number)):
            return number
        case ast.Name():
            return _name(_shown(node))
        case ast.BinOp(op=ast.Pow()):
            return _dice(node, depth)
        case ast.BinOp():
            return Term(_OPERATORS[type(node.op)], each(node.left, node.right))
        case ast.UnaryOp(op=ast.UAdd()):
            return each(node.operand)[0]
        case ast.UnaryOp():
            return Term(_OPERATORS[type(node.op)], each(node.operand))
        case ast.BoolOp(values=[*first, last]):
            left = ast.BoolOp(node.op, first) if first[1:] else first[0]
            return Term(_OPERATORS[type(node.op)], each(left, last))
        case ast.Compare():
            signs = " ".join(_OPERATORS[type(op)] for op in node.ops)
            return Term("compare", each(node.left, *node.comparators), signs)
        case ast.IfExp():
            return Term("if", each(node.test, node.body, node.orelse))
        case ast.Call(func=ast.Name(id=function)) if function not in ("kh", "kl"):
            return _call(node, depth)
    raise BadFormula(
        "Commas belong only in a function, as in `max(1, level)`, and `kh` and `kl` only after "
        "dice, as in `2d20kh1`."
    )


def _name(name: str) -> Term:
    if name in FUNCTIONS_ONLY:
        raise BadFormula(f"`{name}` needs brackets, as in `{FUNCTIONS[name][2]}`.")
    if name == "d":
        raise BadFormula("A die needs its sides, as in `d6` or `d(4 + level)`.")
    return Term("name", (), name)


def _dice(node: ast.BinOp, depth: int) -> Term:
    op, parts = "d", [node.left, node.right]
    match node.right:
        case ast.BinOp(left=sides, op=ast.Pow(), right=ast.Call(ast.Name("kh" | "kl" as op), kept)):
            parts = [node.left, sides, *kept]
    args = tuple(_node(part, depth + 1) for part in parts)
    try:
        tree.check_dice(*(arg if isinstance(arg, int) else 1 for arg in args[:2]))
    except tree.PastLimit as limit:
        raise BadFormula(str(limit)) from None
    return Term(op, args)


def _call(call: ast.Call, depth: int) -> Term:
    assert isinstance(call.func, ast.Name)
    function = call.func.id if call.func.id == "has" else _shown(call.func)
    if function in ("floor", "ceil", "round"):
        raise BadFormula(
            f"There is no `{function}`. Division rounds down, and `(score + 1) / 2` is half "
            "rounded up."
        )
    if function not in FUNCTIONS:
        raise BadFormula(
            f"{quote(function)} is not a function. Put `*` before the bracket to multiply, or use "
            f"{', '.join(f'`{name}`' for name in FUNCTIONS)}."
        )
    least, most, example = FUNCTIONS[function]
    named = function in LOOKS or function == "has"
    first = call.args[0] if call.args else None
    name = _shown(first) if named and isinstance(first, ast.Name) else ""
    if not least <= len(call.args) <= most or (named and not name):
        raise BadFormula(f"`{function}` is written as in `{example}`.")
    return Term(function, tuple(_node(arg, depth + 1) for arg in call.args[named:]), name)
