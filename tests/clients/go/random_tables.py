"""Random games with clocks, bots and table actions, and validly signed cheats in them."""

import random

from tablewright.engine.advice import suggest
from tablewright.engine.chance import ByDeal, ByMove
from tablewright.engine.game import ABORT, RESIGN, new_game
from tablewright.games.refusal import Refusal
from tablewright.match.clock import LONGEST_MS
from tablewright.match.deeds import BY_BOT, BY_CLOCK, BY_HOST, BY_OPERATOR, BY_SEAT, Deed
from tablewright.match.table_actions import (
    COME_BACK,
    LEAVE,
    PAUSE,
    RESUME,
    GiveTime,
    Outage,
    TokenReplaced,
    write_any_action,
)
from tablewright.record.entries import match_from
from tablewright.referee.keys.signing import sign_creation, sign_deed
from tablewright.v1 import game_pb2, table_pb2
from tablewright.v1.log_pb2 import Entry
from tests.replay.signed_games import SERVER, Signed, entry_of, signed

SENDERS = [BY_SEAT, BY_HOST, BY_OPERATOR, BY_BOT, BY_CLOCK]
GAMES = [("pepper", {"hand_limit": "2"}), ("ginny-o", {}), ("ginny-o", {"several_plays": "true"})]
OTHER_GAMES = ["a" * 32, "b" * 32]


class RandomTable:
    """A match is offered deeds at random. It signs those that it takes, and notes the others.

    Its times are a few milliseconds, so that many fall exactly on a limit.
    """

    def __init__(self, seed, in_round=False):
        self.random = chance = random.Random(seed)
        ruleset, rules = GAMES[seed % len(GAMES)]
        self.players = chance.randint(2, 4)
        clock = None
        if chance.random() < 0.85:
            clock = table_pb2.Clock()
            clock.move_ms, clock.bank_ms = chance.choice([(10, 0), (0, 25), (6, 20)])
            clock.increment_ms = chance.choice([0, 3, 3])
            if chance.random() < 0.4:
                clock.on_timeout = table_pb2.ON_TIMEOUT_FORFEIT
        bots = [seat for seat in range(self.players) if chance.random() < 0.2]
        strong = bots[seed % 2 :: 2]  # No audit asks how well they then play.
        model = Signed(
            ruleset,
            self.players,
            seed,
            clock=clock,
            bots=bots,
            strong=strong,
            start_paused=seed % 5 == 0,
            **rules,
        )
        setup = entry_of(model.links[0]).setup
        game = new_game(model.game.ruleset, self.players, [], rules)
        game.chance = (ByDeal if in_round or seed % 4 < 2 else ByMove)(model.game.chance.reveal())
        self.id = model.id
        if in_round:
            setup.round.extend(chance.sample([self.id, *OTHER_GAMES], 1 + len(OTHER_GAMES)))
        self.match = self._new_match(setup, game)
        self.links = [sign_creation(SERVER, self.id, setup, self.match)]
        self.refused = {}
        """By the kind of refusal: the entries that would have made it."""
        self._play(moves=chance.randint(5, 60 if ruleset == "pepper" else 25))

    def _new_match(self, setup, game):
        return match_from(setup, game, 1000, self.id)

    def _play(self, moves):
        while self.match.game.outcome is None and self.match.game.position < moves:
            move, made = suggest(self.match.game), self.match.game.position
            while self.match.game.position == made:
                for deed in self._deeds(move):
                    self._offer(deed, self._time())
        if self.random.random() < 0.2:
            return  # The game is left running.
        if (deadline_ms := self.match.deadline_ms()) and self.random.random() < 0.7:
            for time_ms in [deadline_ms - 1, deadline_ms]:
                self._offer(Deed(BY_CLOCK, self.match.game.turn(), RESIGN, ""), time_ms)
        while self.match.game.outcome is None:
            self._offer(self._giving_up(), self._time())

    def _time(self):
        time_ms, deadline_ms = self.match.time_ms, self.match.deadline_ms()
        times = [time_ms + passed_ms for passed_ms in (-1, 0, 0, 1, 1, 2, 3, 5, 8)]
        if deadline_ms is not None:
            times += [deadline_ms - 1, deadline_ms, deadline_ms + 4]
        return self.random.choice(times)

    def _deeds(self, move):
        pick, roll = self.random.choice, self.random.random()
        mover, seat = self.match.game.turn(), self.random.randrange(self.players)
        if roll < 0.6:
            return [Deed(pick([BY_SEAT, BY_HOST, BY_BOT, BY_CLOCK, BY_CLOCK]), mover, move, "")]
        if roll < 0.62:
            return [Deed(BY_SEAT, seat, action, "") for action in [LEAVE, COME_BACK] * 3]
        deed = pick(
            [
                Deed(pick([BY_SEAT, BY_HOST]), pick([seat, mover]), LEAVE, ""),
                *[Deed(pick([BY_SEAT, BY_HOST]), seat, COME_BACK, "")] * 3,
                Deed(BY_HOST, None, PAUSE, pick(["", "Lunch."])),
                *[Deed(BY_HOST, None, RESUME, "")] * 3,
                Deed(BY_HOST, seat, GiveTime(pick([0, 1, 7, 7, LONGEST_MS + 1])), ""),
                Deed(BY_HOST, pick([seat, None]), TokenReplaced(pick([b"", b"r" * 16])), ""),
                Deed(BY_HOST, pick([seat, None, None]), TokenReplaced(b"h" * 16, True), ""),
                *[Deed(BY_CLOCK, None, Outage(pick([0, 1, 2, 5])), "")] * 2,
            ]
        )
        return [self._garbled(deed) if roll > 0.92 else deed]

    def _giving_up(self):
        pick, mover = self.random.choice, self.match.game.turn()
        deed = pick(
            [
                Deed(pick([BY_SEAT, BY_HOST]), self.random.randrange(self.players), RESIGN, ""),
                Deed(pick([BY_HOST, BY_OPERATOR]), None, ABORT, pick(["", "Rain."])),
                Deed(BY_CLOCK, pick([mover, self.random.randrange(self.players)]), RESIGN, ""),
            ]
        )
        return pick([deed, deed, self._garbled(deed)])

    def _garbled(self, deed):
        pick = self.random.choice
        return pick(
            [
                Deed(pick([0, *SENDERS]), deed.seat, deed.action, deed.note),
                Deed(deed.sender, pick([None, -1, 0, self.players]), deed.action, deed.note),
                Deed(deed.sender, deed.seat, deed.action, "A note."),
            ]
        )

    def _offer(self, deed, time_ms):
        try:
            self.match = self.match.after(deed, time_ms)
        except Refusal as refusal:
            self._note_refused("".join(filter(str.isalpha, refusal.message)), deed, time_ms)
        else:
            self.links.append(sign_deed(SERVER, self.id, self.links[-1].hash(), self.match))

    def _note_refused(self, why, deed, time_ms):
        action = write_any_action(self.match.game.ruleset, deed.action)
        entry = Entry(
            game_id=self.id,
            position=len(self.links),
            time_ms=time_ms,
            sender=deed.sender,
            seat=deed.seat,
            action=game_pb2.Action.FromString(action),
            note=deed.note,
            scores=self.match.game.table.scores,
            signed=deed.signed and _fields_of(deed.signed),
        )
        self.refused.setdefault((why, kind_of(entry)), []).append(entry)

    def with_refused(self, kind):
        """The game, had the server signed a deed that it should have refused."""
        entries, forged = self._entries(), self.random.choice(self.refused[kind])
        entries.insert(forged.position, Entry.FromString(forged.SerializeToString()))
        return self._chained(_with_true_needs(entries), forged.position)

    def with_edit(self, edit):
        """The game with one of `EDITS`, or None. It may still be sound, or go wrong only later."""
        entries = self._entries()
        suits, change = EDITS[edit]
        if not (places := [entry.position for entry in entries if suits(entry)]):
            return None
        position = self.random.choice(places)
        change(entries, entries[position], self.random.choice)
        return self._chained(entries, position)

    def _entries(self):
        return [entry_of(link) for link in self.links]

    def _chained(self, entries, start):
        links = self.links[:start]
        for entry in entries[start:]:
            entry.position, entry.previous_hash = len(links), links[-1].hash() if links else b""
            links.append(signed(entry))
        return links


def kind_of(entry):
    return entry.action.table.WhichOneof("kind") or entry.action.WhichOneof("kind")


def _fields_of(signature):
    return {name: getattr(signature, name) for name in ["answers", "spelling", "signature"]}


def _with_true_needs(entries):
    table_actions = [entry for entry in entries if _is_table_action(entry)]
    host_tokens = [entry for entry in entries if entry.action.table.token_replaced.host]
    for entry in table_actions:
        entry.needs[:] = []
    for feature, needing in [("host_token", host_tokens), ("table_actions", table_actions)]:
        if needing:
            needing[0].needs.append(feature)
    return entries


def _is_table_action(entry):
    return entry.action.HasField("table")


def _gives_up(entry):
    return kind_of(entry) in ("resign", "abort")


def _hasten(entries, entry, pick):
    entry.time_ms -= 1


def _delay(entries, entry, pick):
    for later in entries[entry.position :]:
        later.time_ms += 9


def _swap_sender(entries, entry, pick):
    entry.sender = pick([sender for sender in SENDERS if sender != entry.sender])


def _swap_seat(entries, entry, pick):
    entry.seat = (entry.seat + 1) % len(entries[0].setup.players)


def _drop(entries, entry, pick):
    del entries[entry.position]
    _with_true_needs(entries)


def _misname_needs(entries, entry, pick):
    entry.needs[:] = pick([entry.needs[1:], entry.needs[::-1], [*entry.needs, "table_actions"]])


def _change_clock(entries, entry, pick):
    name = pick(["move_ms", "bank_ms", "increment_ms"])
    setattr(entry.setup.clock, name, getattr(entry.setup.clock, name) + pick([-1, 1, LONGEST_MS]))


def _add_bot(entries, entry, pick):
    entry.setup.bots.add(seat=pick(range(5)), level=table_pb2.BOT_LEVEL_QUICK)
    entry.needs[:] = sorted({"bots", *entry.needs})


def _swap_start(entries, entry, pick):
    entry.setup.start_paused ^= True
    entry.needs[:] = pick([entry.needs[:], sorted({"start_paused"} ^ set(entry.needs))])


def _change_round(entries, entry, pick):
    own, ids = entry.game_id, entry.setup.round[:]
    entry.setup.round[:] = pick([[], [own], [own, own], ids[1:], [*ids, "c"], [own, *OTHER_GAMES]])
    needs = set(entry.needs) - {"same_deals"} | ({"same_deals"} if entry.setup.round else set())
    entry.needs[:] = pick([entry.needs[:], sorted(needs), sorted(needs)])


def _swap_token(entries, entry, pick):
    entry.action.table.token_replaced.host ^= True
    if pick([False, True]):
        _with_true_needs(entries)


def _add_field(entries, entry, pick):
    fields = [
        Entry(events=entries[0].events[-1:]),
        Entry(scores=[1]),
        Entry(commitment=entries[0].commitment),
        Entry(setup=entries[0].setup),
        Entry(time_ms=2**62),
    ]
    entry.MergeFrom(pick(fields if entry.seed else [*fields, Entry(seed=b"early")]))


def _change_ending(entries, entry, pick):
    ended = entry.events[-1].ended
    if pick([False, True]):
        ended.ending = pick(["ENDING_RESIGNED", "ENDING_TIMED_OUT", "ENDING_ABORTED"])
    else:
        ended.resigned_seat += 1


EDITS = {
    "an earlier time-out": (lambda entry: entry.sender == BY_CLOCK, _hasten),
    "a longer wait": (lambda entry: entry.position > 0, _delay),
    "another sender": (lambda entry: entry.position > 0, _swap_sender),
    "another seat": (lambda entry: entry.HasField("seat") and _is_table_action(entry), _swap_seat),
    "a table action dropped": (_is_table_action, _drop),
    "other features": (lambda entry: entry.needs or entry.position == 2, _misname_needs),
    "another clock": (lambda entry: entry.setup.HasField("clock"), _change_clock),
    "another bot": (lambda entry: entry.position == 0, _add_bot),
    "another start": (lambda entry: entry.position == 0, _swap_start),
    "another round": (lambda entry: entry.position == 0, _change_round),
    "another's token": (lambda entry: kind_of(entry) == "token_replaced", _swap_token),
    "a stray field": (lambda entry: _is_table_action(entry) or _gives_up(entry), _add_field),
    "another ending": (_gives_up, _change_ending),
}
"""The entries that each edit suits, and the edit."""
