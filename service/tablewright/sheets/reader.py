"""Playing one game of a score sheet through the rules, line by line."""

import re
from collections.abc import Iterator
from typing import Any, Final

from tablewright.engine.actions import parse_words, plain_verb
from tablewright.engine.chance import NO_SEED, Chance
from tablewright.engine.game import ABORT, Game, new_game
from tablewright.engine.players import Roster
from tablewright.engine.rulesets import find_ruleset
from tablewright.engine.words import OPENERS, VERBS
from tablewright.games.refusal import Reason, Refusal, quote
from tablewright.games.ruleset import Ruleset
from tablewright.games.statement import Statement
from tablewright.games.table import Action, Event
from tablewright.sheets.lines import SheetLine, prefix_fault, unreadable
from tablewright.sheets.players import read_names

_SCORE: Final = re.compile(r"[-+]?[0-9]{1,9}")
_MINUS_SIGNS: Final = str.maketrans("−–", "--")


class Step:
    """What one line did: an action or, if there is none, a deal or a draw."""

    def __init__(
        self, seat: int | None, action: Action | None, events: list[Event], sender: str | None
    ) -> None:
        self.seat = seat
        self.action = action
        self.events = events
        self.sender = sender
        """The host or the operator, where the sheet says that one of them sent the action."""


class SheetReader:
    """If `steps` raises a refusal, `line` is the bad line, and `game` stands as it did before it."""

    def __init__(self, lines: list[SheetLine], chance: Chance = NO_SEED) -> None:
        self._lines = lines
        self._chance = chance
        self._roster = Roster([])
        self._body_start = 0
        self.line = lines[0].number
        self.ruleset: Ruleset[Any] | None = None
        self.game: Game | None = None
        """None until the players are known."""
        self.refused: Step | None = None
        """The action of the bad line, if it could be read and the rules turned it down."""

    def start(self) -> Game:
        """Read the header, unless that is done, and return the game before its first deal."""
        if self.game is None or not self._body_start:
            self.game, self._body_start = self._read_header()
        return self.game

    def steps(self) -> Iterator[Step]:
        try:
            game = self.start()
            for index in range(self._body_start, len(self._lines)):
                step = self._read_line(game, index)
                if step is not None:
                    yield step
        except Refusal as refusal:
            if refusal.reason is Reason.MALFORMED_ACTION:
                raise unreadable(refusal.message) from None
            raise

    def _reach(self, line: SheetLine) -> SheetLine:
        self.line = line.number
        if line.fault is not None:
            raise unreadable(line.fault)
        return line

    def _read_header(self) -> tuple[Game, int]:
        """Return the game before its first deal, and the index of the first line after the header."""
        if self._reach(self._lines[0]).keyword() != "game":
            raise unreadable("Expected a `game` line, such as `game pepper`, before this one.")
        ruleset = self.ruleset = find_ruleset(*self._lines[0].game_and_version())
        end = 1
        while end < len(self._lines) and _is_in_header(self._lines[end]):
            end += 1
        header = self._lines[1:end]
        seatings = [line for line in header if line.keyword() == "players"]
        if seatings:
            game = self._seat_players(ruleset, self._reach(seatings[0]))
        elif len(self._lines) == 1:  # A sheet may stop at any point.
            game = new_game(ruleset, ruleset.default_player_count, [], {})
        else:
            faults = [line for line in header if line.fault is not None]
            line = self._reach(faults[0] if faults else self._lines[min(end, len(self._lines) - 1)])
            raise unreadable(self._prefix_in(line) or "Expected a `players` line after `game`.")
        game.chance, self.game = self._chance, game

        rules: dict[str, str] = {}
        for line in header:
            if self._reach(line).keyword() == "score":
                _check_score(game, line.texts(1))
            elif line.keyword() == "rule":
                self._read_rule(game, rules, line, header)
            elif line is not seatings[0]:
                raise unreadable("The players have been given already.")
        game.table = ruleset.new_table(game.table.players, rules)
        return game, end

    def _read_rule(
        self, game: Game, rules: dict[str, str], line: SheetLine, header: list[SheetLine]
    ) -> None:
        name = line.keyword(1)
        if len(line.words) < 3 or not name:
            raise unreadable("Expected a name and a value after `rule`.")
        if not any(rule.is_grid and rule.name == name for rule in game.ruleset.table_rules):
            if name in rules:
                raise Refusal(Reason.BAD_TABLE_RULE, f"The rule {quote(name)} is given twice.")
            rules[name] = " ".join(line.texts(2))
        elif name in rules:
            return
        else:
            rules[name] = self._read_rows(name, header)
            self._reach(line)
        new_game(game.ruleset, game.table.players, [], {name: rules[name]})

    def _read_rows(self, name: str, header: list[SheetLine]) -> str:
        """Such a rule is judged whole, at its first line. A ragged row is named here, at its own."""
        rows: list[str] = []
        for line in header:
            if self._reach(line).keyword() == "rule" and line.keyword(1) == name:
                rows += ["".join(row.split()) for row in " ".join(line.texts(2)).split("/")]
                if len(rows[-1]) != len(rows[0]):
                    raise Refusal(
                        Reason.BAD_TABLE_RULE,
                        f"Expected {len(rows[0])} squares, as in the first row, not {len(rows[-1])}.",
                    )
        return "/".join(rows)

    def _seat_players(self, ruleset: Ruleset[Any], line: SheetLine) -> Game:
        names = read_names(ruleset, line, self._lines)
        game = new_game(ruleset, len(names), names, {})
        self._roster = Roster(names)
        return game

    def _read_line(self, game: Game, index: int) -> Step | None:
        line, ruleset = self._reach(self._lines[index]), game.ruleset
        if line.may_be_a_heading and game.outcome is not None:
            return None
        if line.keyword() == "score":
            _check_score(game, line.texts(1))
            return None
        if line.keyword() in ("players", "rule"):
            raise unreadable(f"A `{line.keyword()}` line goes before the first deal or draw.")
        statement = self._statement(ruleset, line)
        notation = ruleset.notation
        chance_words = notation.seat_keywords + notation.chance_verbs + notation.chance_keywords
        if statement.keyword in chance_words:
            game.check_running()
            ahead, stream = self._ahead(ruleset, index), game.chance.stream(game.position)
            chance = notation.parse_chance(game.table, statement, ahead, stream)
            if chance is None:
                return None
            events: list[Event] = []
            game.receive(chance, events)
            return Step(None, None, events, None)
        action = parse_words(ruleset, statement.keyword, statement.words)
        seat = None if action is ABORT else statement.seat
        try:
            return Step(seat, action, game.act(seat, action), line.sender)
        except Refusal:
            self.refused = Step(seat, action, [], line.sender)
            raise

    def _statement(self, ruleset: Ruleset[Any], line: SheetLine) -> Statement:
        if line.keyword() == "abort" or line.keyword() in ruleset.notation.chance_keywords:
            return Statement(line.keyword(), None, line.texts(1))
        if line.keyword() in ruleset.notation.seat_keywords:
            if len(line.words) < 2:
                raise unreadable(f"Expected a player's name after `{line.keyword()}`.")
            return Statement(line.keyword(), self._seat(line, 1), line.texts(2))
        seat = self._seat(line, 0)
        if len(line.words) < 2:
            raise unreadable("Expected an action after the player's name.")
        verb, words = plain_verb(ruleset, line.words[1].text.lower(), line.texts(2))
        is_verb = verb in VERBS or verb in ruleset.notation.action_verbs
        if not is_verb and (prefix := self._prefix_in(line)):
            raise unreadable(prefix)
        return Statement(verb, seat, words)

    def _seat(self, line: SheetLine, place: int) -> int:
        name, names = line.words[place].text, self._roster.names
        seats = self._roster.seats_called(name)
        if len(seats) == 1:
            return seats[0]
        if seats:
            players = " or ".join([quote(names[seat]) for seat in seats])
            raise unreadable(f"{quote(name)} could be {players}. Spell it as `players` does.")
        players = ", ".join([quote(player) for player in names])
        message = f"Expected a keyword or a player ({players}), but found {quote(name)}."
        if line.may_be_a_heading:
            message += " A heading needs a blank line above it, or a # in front."
        raise unreadable(message if place else self._prefix_in(line) or message)

    def _prefix_in(self, line: SheetLine) -> str | None:
        """What to say of a line whose statement starts after its first word."""
        for place in range(1, len(line.words) - 1):
            is_player = bool(self._roster.seats_called(line.words[place].text))
            if line.keyword(place) in OPENERS or (is_player and line.keyword(place + 1) in VERBS):
                fault = prefix_fault(line.typed(place))
                could_be_a_name = is_player and place == 1 and line.words[1].gap == " "
                return fault + (" A name with a space needs quotes." if could_be_a_name else "")
        return None

    def _ahead(self, ruleset: Ruleset[Any], index: int) -> Iterator[Statement]:
        """The statements after a line, up to one that cannot be read."""
        for later in range(index + 1, len(self._lines)):
            line = self._lines[later]
            if line.fault is not None:
                return
            if line.keyword() != "score":
                try:
                    statement = self._statement(ruleset, line)
                except Refusal:
                    return
                yield statement


def _is_in_header(line: SheetLine) -> bool:
    return line.fault is not None or line.keyword() in ("players", "rule", "score")


def _check_score(game: Game, words: list[str]) -> None:
    scores = game.table.scores
    claims = [word.translate(_MINUS_SIGNS) for word in words]
    if len(claims) != len(scores) or not all(_SCORE.fullmatch(claim) for claim in claims):
        raise unreadable(f"Expected {len(scores)} whole numbers after `score`, one for each side.")
    if [int(claim) for claim in claims] != scores:
        actual = " ".join([str(score) for score in scores])
        raise Refusal(
            Reason.WRONG_SCORE, f"The sheet claims {' '.join(claims)}, but the score is {actual}."
        )
