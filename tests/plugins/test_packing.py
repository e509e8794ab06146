"""A game goes the same way whether its table stays in this process or is stored after every move."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property

import pytest
from msgspec import msgpack

from tablewright.engine.chance import ByDeal
from tablewright.engine.game import new_game
from tablewright.engine.rulesets import find_ruleset
from tablewright.match.deeds import BY_HOST, Deed
from tablewright.match.match import new_match
from tablewright.match.table_actions import PAUSE
from tablewright.plugin import Table
from tablewright.record.match_state import is_state_of, padded_length, read_match, write_match
from tablewright.record.match_state_pb2 import MatchState
from tablewright_client import TablewrightError, plugin_data
from tablewright_client.engine import LocalGame, step
from tests.plugins.installing import in_this_process, install

STOCK = ["x", "y"]


@dataclass
class Notes(Table):
    """One seat makes two moves. Each game below notes something in `seen` that a stale table would change."""

    title = "Notes"
    player_counts = (1,)
    verbs = ("go",)

    seen: list[str] = field(default_factory=list)
    first: list[str] = field(default_factory=list)
    second: list[str] = field(default_factory=list)
    counts: dict[str, int] = field(default_factory=dict)

    def ending(self):
        return "DONE" if len(self.seen) == 2 else None

    def deal_due(self):
        return None

    def receive(self, items):
        raise AssertionError

    def turn(self):
        return 0

    def legal_actions(self):
        return ["go"]

    def apply(self, action):
        self.seen.append(self.note())

    def winners(self, resigned):
        return []

    def view(self, seats):
        return {"seen": self.seen}


class Keys(Notes):
    def note(self):
        self.counts |= {"b": 1, "a": 1}
        return "".join(self.counts)


class SharedList(Notes):
    def note(self):
        self.first.append("x")
        noted = "".join(self.second)
        self.second = self.first
        return noted


class ModuleConstant(Notes):
    def note(self):
        self.first.clear()
        self.first = STOCK
        return "".join(self.first)


class StrayAttribute(Notes):
    def legal_actions(self):
        self.asked = "asked"
        return ["go"]

    def note(self):
        noted, self.moved = getattr(self, "asked", "") + getattr(self, "moved", ""), "moved"
        return noted


class MeddlingQuestions(Notes):
    def turn(self):
        self.first.append("turn")
        return 0

    def legal_actions(self):
        self.second.append("legal")
        return [] if self.first else ["go"]

    def note(self):
        return "".join(self.first + self.second)


class ReorderingQuestion(Notes):
    def start(self):
        self.counts = {"a": 1, "b": 1}

    def legal_actions(self):
        self.counts["a"] = self.counts.pop("a")
        return ["go"]

    def note(self):
        return "".join(self.counts)


@dataclass
class Pile:
    cards: list[str] = field(default_factory=list)

    @cached_property
    def size(self):
        return len(self.cards)


@dataclass
class CachedInAPart(Notes):
    piles: list[Pile] = field(default_factory=lambda: [Pile()])

    def turn(self):
        return self.piles[0].size * 0

    def note(self):
        self.piles[0].cards.append("x")
        return str(self.piles[0].size)


@dataclass
class Numbers(Notes):
    numbers: list = field(default_factory=list)

    def note(self):
        return ""


@dataclass
class WrittenAsText(Notes):
    """An open state holds these fields as text."""

    board: bytes = b"\xff"
    day: datetime = datetime(2000, 1, 2, tzinfo=UTC)

    def note(self):
        self.board += b"\0"
        return f"{self.board.hex()} {self.day.day}"


SEEN = {
    Keys: ["ba", "ab"],
    SharedList: ["", "x"],
    ModuleConstant: ["xy", "xy"],
    StrayAttribute: ["", ""],
    MeddlingQuestions: ["", ""],
    ReorderingQuestion: ["ab", "ab"],
    CachedInAPart: ["1", "2"],
    WrittenAsText: ["ff00 2", "ff0000 2"],
}


@pytest.fixture(autouse=True, scope="module")
def _installed(tmp_path_factory):
    games = {}
    for kind in [*SEEN, Numbers]:
        kind.name = kind.__name__.lower()
        games[kind.name] = f"{__name__}:{kind.__name__}"
    with in_this_process(install(tmp_path_factory.mktemp("games"), games)):
        yield


def move_by_move(game):
    for _ in range(2):
        [action] = game.legal_actions()
        game.apply(action)
    return game


def in_a_playout(game):
    game.play_out("random")
    return game


def from_state_to_state(game):
    return LocalGame.from_state(step(step(game.to_bytes(), "go"), "go"))


def after_a_copy_has_gone_ahead(game):
    move_by_move(game.copy())
    return move_by_move(game)


WAYS = [move_by_move, in_a_playout, from_state_to_state, after_a_copy_has_gone_ahead]


@pytest.mark.parametrize("play", WAYS)
@pytest.mark.parametrize("kind", SEEN)
def test_each_step_finds_the_table_as_if_it_had_been_stored(kind, play):
    game = play(LocalGame(kind.name))
    assert plugin_data(game.view_of(0).plugin.data)["seen"] == SEEN[kind]


def noting(numbers):
    def note(self):
        self.numbers = numbers
        return ""

    return note


@pytest.mark.parametrize("play", WAYS)
@pytest.mark.parametrize("number", [0.5, 2**53 + 1, -(2**53) - 1, 2**64])
def test_a_number_that_a_server_could_not_send_fails_the_move_here_too(monkeypatch, number, play):
    monkeypatch.setattr(Numbers, "note", noting([number]))
    game = LocalGame("numbers")
    with pytest.raises(TablewrightError, match="failed to take an action"):
        play(game)
    assert game.position == 0


def test_a_small_number_takes_one_byte_of_the_state_size(monkeypatch):
    """In a `Struct` these would take 20,900 bytes."""
    numbers = [6] * 1900 + [2**53]
    monkeypatch.setattr(Numbers, "note", noting(numbers))
    state = from_state_to_state(LocalGame("numbers")).to_state()
    assert plugin_data(state.plugin.data)["numbers"] == numbers


def test_a_stored_match_that_fills_its_state_size_fits_its_padding_and_reads_back(monkeypatch):
    monkeypatch.setattr(Numbers, "start", noting([6] * 1900))
    game = new_game(find_ruleset("numbers"), 1, [], {})
    game.chance = ByDeal(bytes(64))
    match = new_match(game, 0)
    monkeypatch.setattr(Numbers, "state_size", len(game.table.position.state))
    monkeypatch.setattr(game.ruleset.messages, "state_room", Numbers.state_size)
    written = write_match(match)
    assert len(written) <= padded_length(match)
    again = read_match(MatchState.FromString(written))
    assert again.game.table.position.table().numbers == [6] * 1900


@dataclass
class Trick:
    winner: int = 0
    lead: int = 1


def test_a_snapshot_is_sound_though_reading_it_has_sorted_an_untyped_part(monkeypatch):
    monkeypatch.setattr(Numbers, "start", noting([Trick()]))
    audited = new_match(new_game(find_ruleset("numbers"), 1, [], {}), 0)
    served = read_match(MatchState.FromString(write_match(audited)))
    pause = Deed(BY_HOST, None, PAUSE, "")
    snapshot = MatchState.FromString(write_match(served.after(pause, 0)))
    assert is_state_of(audited.after(pause, 0), snapshot)
    packed = snapshot.packed_table
    snapshot.packed_table = msgpack.encode(dict(reversed(msgpack.decode(packed).items())))
    assert is_state_of(audited.after(pause, 0), snapshot)
    altered = [packed.replace(b"lead\x01", b"lead" + other) for other in (b"\x02", b"\xc3")]
    for other in [*altered, b"", packed[:-1], b"\x81\x01\x01", b"\x91" * 100_000, b"\xa1\xff"]:
        snapshot.packed_table = other
        assert not is_state_of(audited.after(pause, 0), snapshot)


def test_a_state_that_is_nested_too_deeply_is_the_callers_fault():
    def nested(depth):
        state = LocalGame("numbers", seed=1).to_state()
        part = state.plugin.data["numbers"]
        for _ in range(depth - 1):
            part = part.add_list()
        return state

    assert LocalGame.from_state(nested(16)).to_state() == nested(16)
    with pytest.raises(TablewrightError, match=r"IMPOSSIBLE_STATE.*nested 16 deep"):
        LocalGame.from_state(nested(17))
