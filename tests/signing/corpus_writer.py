"""An operator who has the server's key and writes whatever entries it likes, from docs/records.md.

It asks the product only for the game's events, and keeps none of the table's rules. So a forgery is
right in every way but the one that it is made for. Nothing here is random.
"""

import json
from base64 import b64encode
from hashlib import sha256

from tablewright.engine.actions import format_action
from tablewright.engine.advice import suggest
from tablewright.engine.chance import ByDeal
from tablewright.engine.game import new_game
from tablewright.engine.rulesets import find_ruleset
from tablewright.engine.setups import setup_of
from tablewright.engine.views import write_events
from tablewright.games.table import ALL_SEEING
from tablewright.match.table_actions import read_any_action, write_any_action
from tablewright.v1.game_pb2 import Action, Event, Setup
from tablewright.v1.log_pb2 import Entry, PlayerSignature
from tests.signing import messages
from tests.signing.messages import key_numbered, public

SERVER, SUCCESSOR, STRANGER = key_numbered(1), key_numbered(5), key_numbered(8)
ANN, BO, EVE = key_numbered(2), key_numbered(3), key_numbered(9)
"""Ann plays in seat 0, and Bo in seat 1. Eve is the operator."""

GAME_ID, OTHER_GAME_ID = "c0" * 16, "0d" * 16
SECRET = bytes([4]) * 32
"""With Ann's and Bo's own cuts, Ann moves first in Pepper."""
SEAT, HOST, BOT = "SENDER_SEAT", "SENDER_HOST", "SENDER_BOT"


def cut_numbered(number):
    return sha256(f"cut {number}".encode()).digest()


def in_base64(data):
    return b64encode(data).decode()


def key_id(key):
    return sha256(public(key)).hexdigest()[:16]


def listed(*keys):
    return [{"key_id": key_id(key), "public_key": in_base64(public(key))} for key in keys]


def text(words):
    return Action(text=words).SerializeToString()


class Table:
    """Each step writes one entry, and returns the table."""

    def __init__(
        self,
        ruleset="pepper",
        players=2,
        *,
        signs=True,
        game_id=GAME_ID,
        named=(),
        bots=(),
        deals_at_once=False,
        server=SERVER,
        needs=(),
        names=None,
        event="",
        round=(),
        secret=SECRET,
        **rules,
    ):
        self.game_id, self.server, self.links = game_id, server, []
        self.keys, self.cuts, self.revealed, self._stated = {}, {}, {}, {}
        self.game = new_game(
            find_ruleset(ruleset), players, ["Ann", "Bo", "Cy", "Di"][:players], rules
        )
        self.commitment = sha256(b"tablewright/v1/commitment" + secret).digest()
        self._has_table_actions, self._is_over = False, False
        setup = setup_of(self.game, {})
        setup.MergeFrom(Setup(bots=[{"seat": at, "level": "BOT_LEVEL_QUICK"} for at in bots]))
        setup.players[:] = names or list(setup.players)
        setup.player_keys.extend(public(key) if key else b"" for key in named)
        needs = ["deal_streams", *needs, *self.game.ruleset.features(self.game.table)]
        needs += ["bots"] if bots else []
        if event:
            setup.event = event
            needs += ["event"]
        if round:
            setup.round.extend(round)
            needs += ["same_deals"]
        if signs:
            setup.MergeFrom(Setup(players_sign=True, hints="HINTS_NONE"))
            needs += ["hints", "players_sign"]
        events = self._deal(secret) if deals_at_once or not signs else []
        self._write(events, setup=setup, commitment=self.commitment, needs=sorted(needs))

    def sit(self, seat, key=None, cut=None, cut_hash=None, **signing):
        key = self.keys[seat] = key or [ANN, BO][seat]
        self.cuts[seat] = cut or cut_numbered(seat)
        promise = public(key), messages.cut_hash(self.cuts[seat]) if cut_hash is None else cut_hash
        signed = self.sign(seat, lambda place: messages.sitting(place, *promise), **signing)
        sitting = {"public_key": promise[0], "cut_hash": promise[1]}
        return self.table_action({"sit": sitting}, seat, signed)

    def sit_late(self, seat, key=None):
        self.sit(seat, key)
        del self.cuts[seat]
        return self

    def sit_with_no_cut(self, seat, key=None, **signing):
        self.sit(seat, key, cut_hash=b"", **signing)
        del self.cuts[seat]
        return self

    def dealing(self, seed=SECRET):
        """Puts the first deal into the last entry."""
        return self.adding(*self._messages(self._deal(seed)))

    def cut(self, seat, cut=None, roster=None, deals=None, seed=None, **signing):
        cut = self.revealed[seat] = cut or self.cuts[seat]
        roster = roster or self.roster()
        signed = self.sign(seat, lambda place: messages.cutting(place, cut, roster), **signing)
        if deals is None:
            deals = self.revealed.keys() == self.cuts.keys()
        seed = seed or messages.seed(self.game_id, SECRET, self.revealed)
        events = self._deal(seed) if deals else []
        return self.table_action({"cut": {"cut": cut}}, seat, signed, events)

    def seated(self):
        return self.sit(0).sit(1)

    def dealt(self):
        """The deal is at position 4."""
        return self.seated().cut(0).cut(1)

    def act(self, words, seat=None, sender=SEAT, spelling=None, events_of=None, **signing):
        """By default it is for the one to move, whose key signs the typed action."""
        seat = self.game.turn() if seat is None else seat
        action = self.typed(words)
        spelling = action.SerializeToString() if spelling is None else spelling
        signed = None
        if sender == SEAT and self.keys:
            signed = self.sign(seat, lambda place: messages.action(place, spelling), **signing)
            if signed is not None and "signed" not in signing:
                signed.spelling = spelling
        if action.HasField("table"):
            return self.table_action(action.table, seat, signed, sender=sender)
        events = self.game.settle(self.game.act(seat, self._read(events_of or words)))
        return self._write(events, sender=sender, seat=seat, action=action, signed=signed)

    def play(self, moves=1000):
        """The quick bot's choices, typed and as text in turn. The bot sends those of a keyless seat."""
        while moves and self.game.outcome is None:
            words, moves = self.hint(), moves - 1
            sender = BOT if self.keys and self.game.turn() not in self.keys else SEAT
            self.act(words, sender=sender, spelling=text(words) if len(self.links) % 2 else None)
        return self

    def replace_invitation(self, seat):
        return self.table_action({"token_replaced": {}}, seat, sender=HOST)

    def abort(self, secret=SECRET):
        events = self.game.act(None, self._read("abort"))
        return self._write(events, secret, sender=HOST, action={"abort": {}})

    def table_action(self, action, seat=None, signed=None, events=(), sender=SEAT):
        needs, self._has_table_actions = [] if self._has_table_actions else ["table_actions"], True
        return self._write(
            events, sender=sender, seat=seat, action={"table": action}, signed=signed, needs=needs
        )

    def adding(self, *events):
        return self.amend(lambda entry: entry.MergeFrom(Entry(events=events)))

    def amend(self, change):
        """Changes the last entry, and signs it again. An `ended` event brings the seed."""
        entry = self.entry(-1)
        change(entry)
        if any(event.HasField("ended") for event in entry.events):
            entry.seed, self._is_over = SECRET, True
        self.links[-1] = self._link(entry)
        return self

    def sign(self, seat, message, *, by=None, answers=None, label=None, signed=..., **place):
        """`signed` is taken as it is. `place` overrides parts of the place, and `label` the label."""
        if signed is not ...:
            return signed
        answers = len(self.links) - 1 if answers is None else answers
        digest = sha256(self.links[min(answers, len(self.links) - 1)][0]).digest()
        whole = message(
            messages.place(
                place.get("of_game", self.game_id),
                place.get("commitment", self.commitment),
                place.get("of_seat", seat),
                answers,
                place.get("digest", digest),
            )
        )
        whole = whole if label is None else whole.replace(b"action", label, 1)
        signature = (by or self.keys[seat]).sign(whole).signature
        return PlayerSignature(answers=answers, signature=signature)

    def roster(self):
        return messages.roster(
            (public(self.keys[seat]), messages.cut_hash(self.cuts[seat]))
            if seat in self.cuts
            else (b"", b"")
            for seat in range(self.game.table.players)
        )

    def hint(self):
        return format_action(self.game.ruleset, suggest(self.game))

    def typed(self, words):
        return Action.FromString(write_any_action(self.game.ruleset, self._read(words)))

    def entry(self, position):
        return Entry.FromString(self.links[position][0])

    def stating(self, **fields):
        """Sets fields of the record's first line."""
        self._stated |= fields
        return self

    def record(self):
        first = {"format": "tablewright-record", "version": 1, "game_id": self.game_id}
        first |= {"finished": self._is_over, "keys": listed(self.server)} | self._stated
        entries = [{"entry": in_base64(e), "signature": in_base64(s)} for e, s in self.links]
        lines = [first, *entries, {"end": "tablewright-record"}]
        return "".join(json.dumps(line) + "\n" for line in lines)

    def receipts(self, *positions, head=None):
        kept = {"ledger_head": head} if head else {}
        return "".join(json.dumps(self._receipt(position) | kept) + "\n" for position in positions)

    def _receipt(self, position):
        entry, signature = self.links[position]
        return {
            "format": "tablewright-receipt",
            "version": 1,
            "game_id": self.game_id,
            "position": position,
            "digest": in_base64(sha256(entry).digest()),
            "key_id": key_id(self.server),
            "signature": in_base64(signature),
        }

    def _read(self, words):
        return read_any_action(self.game.ruleset, Action(text=words))

    def _deal(self, seed):
        self.game.chance = ByDeal(seed)
        return self.game.settle([])

    def _messages(self, events):
        return map(Event.FromString, write_events(self.game.ruleset, list(events), ALL_SEEING))

    def _write(self, events, secret=SECRET, **fields):
        position, self._is_over = len(self.links), self.game.outcome is not None
        entry = Entry(
            game_id=self.game_id,
            position=position,
            previous_hash=sha256(b"".join(self.links[-1])).digest() if position else b"",
            key_id=key_id(self.server),
            salt=bytes([position]) * 16,
            time_ms=1_800_000_000_000 + 1000 * position,
            events=self._messages(events),
            scores=self.game.table.scores,
            seed=secret if self._is_over else b"",
            **fields,
        )
        self.links.append(self._link(entry))
        return self

    def _link(self, entry):
        data = entry.SerializeToString(deterministic=True)
        place = self.game_id.encode() + entry.position.to_bytes(4, "big")
        message = b"tablewright/v1/entry" + place + sha256(data).digest()
        return data, self.server.sign(message).signature
