"""What a rule system tells the rest of the bot about itself."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Generic, NamedTuple, TypeVar

from bot.core.cures import Cure, WayOut
from bot.core.errors import Refusal
from bot.core.events import ConditionGained, Event, ScoreChanged
from bot.core.options import Options, checked, sample_values
from bot.core.rulebook import Topic
from bot.core.sheet import SCORE_LIMIT, Cause, Condition, Decision, Sheet
from bot.core.spellbook import Spellbook
from bot.core.tables import Table, TableSpec
from bot.core.tables.draws import Kind, kind_when_held
from bot.core.world import Setting, World

S = TypeVar("S", bound=Sheet)
SCORES_LISTED = 4
# A `Scene`. A scene holds its system, so this module comes first and cannot name the class.
AnyScene = Any
# A die of 1 leaves its size to the rows.
ADDED_TABLE = TableSpec("", "Added by a GM", die=1)
FIRST_CHOICES = "Each question takes its first choice, or its first row."


@dataclass(frozen=True)
class Action:
    """Something that a character does. It becomes a command with the same name and options."""

    name: str
    summary: str
    options: type[Options]
    rule: Callable[[AnyScene, Any], None]
    gm: bool = False
    # Whether the command takes `modifier`, `dice`, `odds` and `secret`.
    rolls: bool = True
    # For a cast, the option that holds its level. Casts can be amended and cast again.
    level_option: str | None = None
    # If not, someone with no character may use it too, on a sheet that is thrown away.
    needs_character: bool = True
    # For a cast: the options of **Cast again**, given the last's. It leaves out or moves on
    # those that described a moment.
    again: Callable[[Mapping[str, Any]], dict[str, Any]] = dict
    # False if the dice are someone else's, such as an exorcist's. No player is called to roll them.
    own_dice: bool = True

    def cast_plainly(self, scene: AnyScene, spell: str | None, level: int | None) -> None:
        """Play a cast with no other options, as a forecast does."""
        given = {"spell": spell, self.level_option or "level": level}
        self.rule(scene, checked(self.options, given))


def without(*names: str) -> Callable[[Mapping[str, Any]], dict[str, Any]]:
    """An `Action.again` that leaves out some options."""
    return lambda given: {name: value for name, value in given.items() if name not in names}


@dataclass(frozen=True)
class PartyAction:
    """A GM's action on the campaign, given a scene for each character in play.

    The rule returns the events that concern no one character.
    """

    name: str
    summary: str
    options: type[Options]
    rule: Callable[[World, Sequence[AnyScene], Any], Sequence[Event]]


@dataclass(frozen=True)
class DecisionKind:
    """How one kind of open decision is asked and settled. It is closed before `rule` runs."""

    kind: str
    # Markdown to follow the character's name. The decision's subject arrives escaped.
    ask: Callable[[Decision], str]
    # Keys, whose labels are on the buttons.
    choices: tuple[str, ...]
    rule: Callable[[AnyScene, Decision, str], None]
    gm: bool = True
    # A condition whose end closes it.
    ends_with: str = ""


class Threshold(NamedTuple):
    score: int
    # What happens there, in a few plain words.
    label: str


@dataclass(frozen=True)
class Descent(Generic[S]):
    """What a forecast needs to know of a system."""

    # What to call the point of no return ("" if there is none), and whether a sheet is there.
    end: str
    reached: Callable[[S, World], bool]
    # One cast of a forecast: the system's cast, with any choice made as a reckless caster would.
    cast: Callable[[AnyScene, str | None, int | None], None]
    # The sheet with everything that cannot change a later score, pool or watched condition taken
    # away or made canonical, given its own day, so that equal states merge. Ending with
    # `undated` merges them across days too. A score that decides nothing may be given as 0.
    essence: Callable[[S, World], S]
    # Conditions, or events' `outcome_key`s, whose chance of ever coming is reported.
    watched: tuple[str, ...] = ()
    # Conditions that come and go. The share of days that are spent in each is reported.
    spent_in: Callable[[World], tuple[str, ...]] = lambda world: ()
    # For a day with no casts: what a character who wants to get clean does before dawn.
    recover: Callable[[AnyScene], None] | None = None
    # The lowest score that `recover` and dawn can reach.
    clean: int = 0
    # What `cast` and `recover` take for granted, each as a plain sentence for the user.
    casting: str = ""
    abstaining: str = ""
    # For a preview: whether `cast` meets choices and takes the first, and whether dawn may undo
    # some of a day's casting, so that several casts in one day differ from one on each.
    takes_first: bool = False
    paced: bool = False
    # For rules that never count or remove marks: the rows whose being held can change a save to
    # come. Of the other marks, a forecast then remembers only the total bonus.
    telling_rows: Callable[[World], Collection[str]] | None = None
    # The level of the spell that is cast when the user names none.
    level: int = 1
    # How many times the usual number of runs a forecast may spend, where the rules run quickly.
    effort: int = 1
    # Every score up to this one that may be a threshold, rising. With it, a forecast forgets how
    # far past a threshold a future has been.
    rungs: Callable[[S, World, int], Sequence[int]] | None = None
    # Which of "score" and "pool" cannot change when the end comes. A wait for it forgets them.
    idle: Callable[[World], tuple[str, ...]] = lambda world: ()
    # For a preview: the sheet with stand-ins for values that it lacks, and those in plain words.
    assume: Callable[[S], tuple[S, str]] = lambda sheet: (sheet, "")


def kind_on_sheet(sheet: Sheet, table: Table) -> Kind:
    """Tells rows apart as a rule does that passes over those on the sheet."""
    held, kind = {mark.row_name for mark in sheet.marks}, kind_when_held(table.rows)
    return lambda number: (kind(row := table.at(number)), row.name in held)


def usual_kind(sheet: Sheet, world: World, table: Table) -> Kind | None:
    return kind_on_sheet(sheet, table) if table.acts else None


@dataclass(frozen=True, eq=False, kw_only=True)
class System(Generic[S]):
    key: str
    title: str
    # Who wrote the rules and where, in Markdown.
    credit: str
    score_name: str
    pool_name: str | None = None
    mark_noun: str
    # Where the score's drawn track ends; 0 for no track.
    track: Callable[[S], int]
    # What the number at the end of the track is, as in "cap 14".
    track_name: Callable[[S], str] = lambda sheet: "of"
    # For the odds. True if the rules never ask which marks are held, and never take one away.
    marks_add_up: Callable[[World], bool] = lambda world: False
    # Otherwise, which rows of a table are alike to the rules. None if all that do the same are.
    row_kind: Callable[[S, World, Table], Kind | None] = usual_kind
    # The highest score or pool that a GM may type.
    highest: int = SCORE_LIMIT
    # The sheet's fields that are declared with `option` are those of `create` and `edit`.
    sheet: type[S]
    settings: tuple[Setting, ...] = ()
    # Each is bundled as tables/<name>.csv in the system's package. The first that holds marks is
    # the default of `/gm mutation add`.
    tables: tuple[TableSpec, ...]
    # The shape of a table that a GM imports under a spell's name, if the system reads any.
    own_tables: TableSpec | None = None
    # Names that a row's `then` may give besides those of tables.
    routines: Collection[str] = ()
    # Plays one of them, for a row that a GM has given.
    play_routine: Callable[[AnyScene, str], None] = lambda scene, name: None
    # Given the names in each table's `then`: refuses them if they misuse a routine.
    check_leads: Callable[[Mapping[str, Collection[str]]], None] = lambda leads: None
    # The type of each kind of fact that it keeps in the world, so that an import can check them.
    facts: Mapping[str, Any] = field(default_factory=dict)
    actions: tuple[Action | PartyAction, ...]
    # What `/cast` does, given only `spell` and its level option. It need not be among `actions`.
    cast: Action
    decisions: tuple[DecisionKind, ...] = ()
    # The condition names that the rules use. They change rolls that players see, so a GM cannot
    # make one secret unless it is in `secrets`, where the rules take care not to give it away.
    conditions: tuple[str, ...] = ()
    secrets: Collection[str] = ()
    # What a GM can do about a condition. The inbox lists whoever has one, with these as buttons.
    ways_out: Callable[[Condition, World], Sequence[WayOut]] = lambda held, world: ()
    # The being behind a condition, if there is one. A GM can whisper in its voice.
    cause_of: Callable[[Condition, World], Cause | None] = lambda held, world: None
    # The events that record such a being, and how to read each. `/gm condition` looks there first.
    meetings: Mapping[type[Event], Callable[[Any], Cause]] = field(default_factory=dict)
    # Which events are grave, besides a death and those whose class says so.
    grave: Callable[[Event], bool] = lambda event: False
    # What a GM can do about a grave event, as a sentence or two of Markdown.
    remedies: Callable[[Event], str] = lambda event: ""
    # The same as buttons, the likeliest first. The inbox adds one to end a condition, or to adjust.
    ways_back: Callable[[Event], Sequence[WayOut]] = lambda event: ()

    # One character's dawn. Conditions whose days have run out are already gone.
    dawn: Callable[[AnyScene], None]
    # How many ordinary dawns one of them may cost at worst. Slow ones are played in a worker.
    heft: int = 1
    # The most scores that `/odds` gives one by one.
    scores_listed: int = SCORES_LISTED
    # Why a character's dawn must wait, if it must. Their own day then stands still.
    dawn_waits: Callable[[S], Event | None] = lambda sheet: None
    # Whether its rules may call `Scene.choose`, so that a choice can wait with dice rolled.
    asks_midway: bool = False
    # A gain or loss as in play, for `/gm adjust`.
    adjust: Callable[[AnyScene, int], None]
    # After creation, an edit or `/gm set`, given the earlier sheet (None at creation): refuse what
    # is impossible and bring dependent fields into line. It rolls nothing.
    settle: Callable[[AnyScene, S | None], None]

    # These describe a sheet in plain text, and must give no secret away.
    # Figures for `/sheet`, by keys that `label` words. An edit reports those that changed.
    figures: Callable[[S, World], Mapping[str, str]]
    # Figures that only a GM and the character's player see, in place of any with the same key.
    secret_figures: Callable[[S], Mapping[str, str]] = lambda sheet: {}
    # After a rule, given the earlier sheet: tells of figures that the rule changed indirectly.
    tell_figures: Callable[[AnyScene, S], None] = lambda scene, before: None
    # Standing effects, each an `Effect` or plain words. Any action reports those that begin or end.
    effects: Callable[[S, World], Sequence[str]]
    # What comes next and when, counted from today.
    due: Callable[[S, World], Sequence[str]]
    # Scores that matter, rising, from the first to at least the next above the sheet's own.
    thresholds: Callable[[S, World], Sequence[Threshold]]
    # A cast warns when the next threshold is at most this far away.
    near: int = 1
    # Spell names for autocomplete, beyond the `spells` table and those remembered.
    known_spells: Callable[[S], Sequence[str]] = lambda sheet: ()
    spellbook: Spellbook = field(default_factory=Spellbook)
    # Headings for `/sheet`, each with the keys of its figures. The rest come first, together.
    figure_groups: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    # The ways back that suit a sheet. They are offered on `/sheet`, and when it gets worse.
    cures: Callable[[S, World], Sequence[Cure]] = lambda sheet, world: ()
    # Gives the marks that go with a starting score. Once a sheet has them, it gives no more.
    starting_marks: Callable[[AnyScene], None] = lambda scene: None

    descent: Descent[S]
    rulebook: Callable[[World], Sequence[Topic]]
    # Builds the system as one campaign plays it, where its dials or its own file change what is
    # declared here. It is called for every command, so it caches by what it reads of the world.
    vary: "Callable[[World], System[S]] | None" = None
    # The demo's characters, as options of `create` by name, and commands to try there. Read them
    # through `examples` and `tips`, which make up for a system that gives none.
    demo_party: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    demo_tips: tuple[str, ...] = ()

    @property
    def inline_tables(self) -> dict[str, Table] | None:
        """The tables, for a system that holds them itself and not as CSV files."""
        return None

    @cached_property
    def defaults(self) -> dict[str, str]:
        return {setting.name: setting.values[0] for setting in self.settings}

    @cached_property
    def examples(self) -> Mapping[str, Mapping[str, Any]]:
        """Characters that `create` accepts, at least one. Help shows the first."""
        return self.demo_party or {"Mira": sample_values(self.sheet)}

    @property
    def tips(self) -> tuple[str, ...]:
        """Commands to try, at least one. Help shows the first."""
        return self.demo_tips or ("/cast level:1",)

    def variant(self, world: World) -> "System[S]":
        """The system as that campaign plays it."""
        return self.vary(world) if self.vary else self

    def check_typed(self, **numbers: int | None) -> None:
        """Refuse a `score` or a `pool` that is too high for these rules."""
        for name, number in numbers.items():
            if number and number > self.highest:
                raise Refusal(f"`{name}` must be from 0 to {self.highest:,}, not {number:,}.")

    def score_changed(self, sheet: S, before: int, lost_to_cap: int = 0) -> ScoreChanged:
        end = self.track(sheet)
        named = self.track_name(sheet) if end > 0 else "of"
        return ScoreChanged(self.score_name, before, sheet.score, end, lost_to_cap, named)

    def is_grave(self, event: Event) -> bool:
        """Whether it is a possession, a death, a fall or the point of no return."""
        died = isinstance(event, ConditionGained) and event.name == "dead"
        return not event.quiet and (event.grave or died or self.grave(event))

    def spec(self, table: str) -> TableSpec:
        """The shape of one of its tables, or of one that a GM adds under that name."""
        bundled = next((spec for spec in self.tables if spec.name == table), None)
        return bundled or replace(self.own_tables or ADDED_TABLE, name=table)
