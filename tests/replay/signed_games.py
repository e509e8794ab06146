"""Games signed as the referee signs them, and the means to tamper with them."""

import json
from base64 import b64encode
from functools import cache
from hashlib import sha256
from itertools import count

from tablewright.engine.advice import suggest
from tablewright.engine.chance import ByMove
from tablewright.engine.game import new_game
from tablewright.engine.rulesets import find_ruleset
from tablewright.engine.setups import setup_of
from tablewright.log.location import open_log
from tablewright.log.values import Derived, StoredGame
from tablewright.match.clock import stored_clock
from tablewright.match.deeds import Deed, deed_in
from tablewright.match.seating import stored_bots
from tablewright.match.table_actions import GiveTime, Outage, TokenReplaced, read_any_action
from tablewright.record import json_lines
from tablewright.record.chain import Link, signed_message
from tablewright.record.entries import match_from
from tablewright.record.snapshots import has_snapshot
from tablewright.referee.keys.keyring import Key, Status
from tablewright.referee.keys.signing import now_ms, sign_creation, sign_deed, sign_snapshot
from tablewright.v1.game_pb2 import Action
from tablewright.v1.log_pb2 import SENDER_BOT, SENDER_CLOCK, SENDER_HOST, SENDER_SEAT, Entry
from tablewright.v1.table_pb2 import Bot

SERVER = Key(b"s" * 32, Status.ACTIVE)
NEXT_KEY = Key(b"n" * 32, Status.ACTIVE)
STRANGER = Key(b"x" * 32, Status.ACTIVE)

HOSTILE_NAMES = [
    "<script>alert(1)</script>",
    "\x1b[2J\x9b\u202e\n",
    "[bold red]x[/]",
    "=SUM(A1,=1)",
]


# A log lists its games by the time of their first entries, so no two of these share one.
_TIMES = count(now_ms())
_EARLIER = now_ms() - 1000
"""For the games that tests share, whichever test asks for them first."""


class Signed:
    """With a clock, time stands still until `wait`. Without one, entries bear the real time."""

    def __init__(
        self,
        ruleset="pepper",
        players=4,
        seed=1,
        *,
        game_id=None,
        labels=None,
        at=None,
        clock=None,
        bots=(),
        strong=(),
        start_paused=False,
        event="",
        **rules,
    ):
        """`clock` is a `Clock` message, and `bots` are the bots' seats: quick, but for the `strong`."""
        names = [] if isinstance(players, int) else players
        game = new_game(find_ruleset(ruleset), len(names) or players, names, rules)
        game.chance = ByMove(sha256(f"{seed}".encode()).digest())
        self.id = game_id or sha256(f"{ruleset} {players} {seed}".encode()).hexdigest()[:32]
        self.key = SERVER
        setup = setup_of(game, labels or {})
        seated = [Bot(seat=at, level="BOT_LEVEL_STRONG" if at in strong else None) for at in bots]
        setup.bots.extend(stored_bots(seated, game))
        setup.start_paused, setup.event = start_paused, event
        if clock is not None:
            setup.clock.CopyFrom(stored_clock(clock))
        self.match = match_from(setup, game, at or next(_TIMES))
        self.time_ms = self.match.time_ms
        self.links = [sign_creation(self.key, self.id, setup, self.match)]
        self._snapshots = []

    @property
    def game(self):
        return self.match.game

    def wait(self, time_ms):
        self.time_ms += time_ms
        return self

    def act(self, action, seat=None, sender=SENDER_SEAT, note=""):
        """A move or a table action. With no seat, it is for the one to move, if it takes a seat."""
        if isinstance(action, str):
            action = read_any_action(self.game.ruleset, Action(text=action))
        return self._sign(deed_in(self.game, sender, seat, action, note))

    def abort(self, sender=SENDER_HOST, note=""):
        return self.act("abort", sender=sender, note=note)

    def pause(self):
        return self.act("pause", sender=SENDER_HOST)

    def resume(self):
        return self.act("resume", sender=SENDER_HOST)

    def give_time(self, seat, time_ms):
        return self.act(GiveTime(time_ms), seat, SENDER_HOST)

    def outage(self, time_ms):
        return self.act(Outage(time_ms), sender=SENDER_CLOCK)

    def replace_token(self, seat, request_hash=b""):
        """None stands for the spectator."""
        return self._sign(Deed(SENDER_HOST, seat, TokenReplaced(request_hash), ""))

    def replace_host_token(self):
        return self._sign(Deed(SENDER_HOST, None, TokenReplaced(b"h" * 16, is_host=True), ""))

    def time_out(self):
        """Wait for the deadline, and do what the table does then."""
        self.time_ms = max(self.time_ms, self.match.deadline_ms())
        action = "resign" if self.match.clock.forfeits else suggest(self.game)
        return self.act(action, sender=SENDER_CLOCK)

    def play(self, moves=10_000):
        """Make some moves, or finish the game. Each comes from whoever holds its seat."""
        for _ in range(moves):
            if self.game.outcome is not None:
                break
            is_bot = self.match.seating.is_bot(self.game.turn())
            self.act(suggest(self.game), sender=SENDER_BOT if is_bot else SENDER_SEAT)
        return self

    def _sign(self, deed):
        self.match = self.match.after(deed, now_ms() if self.match.clock is None else self.time_ms)
        self.links.append(sign_deed(self.key, self.id, self.links[-1].hash(), self.match))
        if has_snapshot(self.match):
            link = self.links[-1]
            self._snapshots.append((link, sign_snapshot(self.key, link, self.match)))
        return self

    def kept_snapshots(self):
        """Without those of any entries that a test has since rewritten."""
        return [
            snapshot
            for link, snapshot in self._snapshots
            if self.links[link.position : link.position + 1] == [link]
        ]

    def save(self, path, keys=(SERVER,)):
        return save_record(path, self.links, keys, finished=self.game.outcome is not None)


@cache
def one_hand(seed=1):
    """A whole game of Pepper. Do not change it."""
    return Signed("pepper", 4, seed, at=_EARLIER + seed, hand_limit="1").play()


@cache
def two_hands():
    return Signed("pepper", 4, 7, at=_EARLIER + 100, hand_limit="2").play()


@cache
def whole_ginny_o():
    return Signed("ginny-o", 2, at=_EARLIER + 200).play()


def entry_of(link):
    return Entry.FromString(link.entry)


def signed(entry, key=SERVER):
    entry.key_id = key.key_id
    return signed_bytes(entry.game_id, entry.position, entry.SerializeToString(), key)


def signed_bytes(game_id, position, data, key=SERVER):
    signature = key.sign(signed_message(game_id, position, sha256(data).digest()))
    return Link(game_id, position, data, signature)


def rewritten(links, position, change=lambda entry: None, key=SERVER):
    """Change one entry, then hash the rest afresh. With no key, the old signatures stay."""
    links = list(links)
    for place in range(position, len(links)):
        entry = entry_of(links[place])
        entry.previous_hash = links[place - 1].hash() if place else b""
        if place == position:
            change(entry)
        old = links[place]
        unsigned = Link(old.game_id, old.position, entry.SerializeToString(), old.signature)
        links[place] = signed(entry, key) if key else unsigned
    return links


def save_record(path, links, keys=(SERVER,), finished=True, game_id=None):
    public_keys = {key.key_id: key.public_key for key in keys}
    first_line = json_lines.first_line(game_id or links[0].game_id, finished, public_keys)
    path.write_bytes(
        b"".join([first_line, *map(json_lines.entry_line, links), json_lines.LAST_LINE])
    )
    return path


def save_log(location, *games, owner=""):
    with open_log(str(location), writable=True) as store:
        store.add_public_key(SERVER.key_id, SERVER.public_key)
        for each in games:
            seed = each.game.chance.reveal() if each.game.outcome is None else None
            stored = StoredGame(each.id, entry_of(each.links[0]).time_ms, seed, owner)
            store.create(stored, each.links, Derived(each.match.due(), each.kept_snapshots()))
    return location


def in_base64(data):
    return b64encode(data).decode()


def save_keys(path, *keys):
    listed = [{"key_id": key.key_id, "public_key": in_base64(key.public_key)} for key in keys]
    path.write_text(json.dumps({"format": "tablewright-public-keys", "version": 1, "keys": listed}))
    return path


def save_receipt(path, link, **changes):
    receipt = {
        "format": "tablewright-receipt",
        "version": 1,
        "game_id": link.game_id,
        "position": link.position,
        "digest": in_base64(link.digest()),
        "key_id": entry_of(link).key_id,
        "signature": in_base64(link.signature),
    }
    path.write_text(json.dumps(receipt | changes))
    return path
