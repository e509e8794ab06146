"""Random tables at which players sign: keys come and go, and some of what they sign is spoilt."""

from tablewright.engine.actions import format_action
from tablewright.engine.chance import ByDeal
from tablewright.engine.game import ABORT, RESIGN
from tablewright.match.deeds import BY_BOT, BY_CLOCK, BY_HOST, BY_SEAT, Deed, Signature
from tablewright.match.table_actions import (
    COME_BACK,
    LEAVE,
    Cut,
    Sit,
    TableAction,
    TokenReplaced,
    write_any_action,
)
from tablewright.v1.game_pb2 import Action
from tests.clients.go.random_tables import RandomTable
from tests.replay.signed_games import entry_of
from tests.replay.signing_games import message_for
from tests.signing import messages

KEYS = [messages.key_numbered(number) for number in range(2, 7)]
"""One for each seat, and one to spare."""
CUTS = [bytes([number]) * 32 for number in range(3)]

_BY_PUBLIC_KEY = {messages.public(key): key for key in KEYS}
_WORDS = {LEAVE: "leave", COME_BACK: "return"}


class RandomSigningTable(RandomTable):
    def _new_match(self, setup, game):
        pick = self.random.choice
        if len(setup.bots) == self.players:
            del setup.bots[0]
        bots = [bot.seat for bot in setup.bots]
        setup.players_sign, setup.hints = True, pick(["HINTS_NONE", "HINTS_QUICK", "HINTS_ANY"])
        if pick([False, True]):
            setup.player_keys.extend(
                b"" if seat in bots else pick([b"", messages.public(KEYS[seat])])
                for seat in range(self.players)
            )
        game.chance = ByDeal(game.chance.reveal())
        return super()._new_match(setup, game)

    def _play(self, moves):
        patience = self.random.choice([12, 1000, 1000, 1000, 1000, 1000])
        while self.match.game.awaits_players and len(self.links) < patience:
            early_move = Deed(self.random.choice([BY_SEAT, BY_CLOCK]), 0, RESIGN, "")
            deeds = [deed for deed in super()._deeds(RESIGN) if not deed.is_move()]
            self._offer(self.random.choice([early_move, *deeds[:1]]), self._time())
            self._offer(self._seating(), self._time())
        if self.match.game.awaits_players:
            self._offer(Deed(BY_HOST, None, ABORT, ""), self.match.time_ms)
        else:
            super()._play(moves // 2)

    def _deeds(self, move):
        if self.random.random() < 0.1:
            return [self._seating()]
        if self.random.random() < 0.2:
            return [Deed(self.random.choice([BY_SEAT, BY_BOT]), self.match.game.turn(), move, "")]
        return super()._deeds(move)

    def _seating(self):
        pick, seat = self.random.choice, self.random.randrange(self.players)
        key = messages.public(pick([KEYS[seat], KEYS[seat], KEYS[-1]]))
        promise = messages.cut_hash(pick(CUTS))
        right, wrong = (b"", promise) if self.match.in_round else (promise, b"")
        return pick(
            [
                *[Deed(BY_SEAT, seat, Sit(key, right), "")] * 5,
                Deed(BY_SEAT, seat, Sit(key, pick([wrong, promise[1:]])), ""),
                *[Deed(BY_SEAT, seat, Cut(pick(CUTS)), "")] * 6,
                Deed(BY_HOST, seat, TokenReplaced(b""), ""),
                *[Deed(BY_HOST, seat, LEAVE, "")] * (2 if self.match.in_round else 0),
            ]
        )

    def _offer(self, deed, time_ms):
        """The match verifies no signature, so it is offered none that does not hold."""
        roll = self.random.random()
        deed = Deed(deed.sender, deed.seat, deed.action, deed.note)
        if deed.seat not in range(self.players) or roll < 0.05:
            return super()._offer(deed, time_ms)
        if deed.sender != BY_SEAT and roll > 0.1:
            return super()._offer(deed, time_ms)

        is_sitting = isinstance(deed.action, Sit)
        seated = deed.action.public_key if is_sitting else self.match.roster.keys[deed.seat]
        key, spelling = _BY_PUBLIC_KEY.get(seated), self._spelling(deed.action)
        if key is None or roll > 0.95:
            stranger = self.random.choice([each for each in KEYS if each is not key])
            deed.signed = self._signature(deed, stranger, spelling)
            return self._note_refused("another key", deed, time_ms)
        if roll > 0.85:
            deed.signed = self._signature(deed, key, self._misspelling(spelling))
            return self._note_refused(f"another spelling {deed.signed.spelling[:1]}", deed, time_ms)
        deed.signed = self._signature(deed, key, spelling)
        return super()._offer(deed, time_ms)

    def _spelling(self, action):
        """Typed or as text, and with Ginny-O's tiles in any order."""
        if isinstance(action, (Sit, Cut)):
            return b""
        ruleset = self.match.game.ruleset
        message = Action.FromString(write_any_action(ruleset, action))
        if message.ginny_o.HasField("play"):
            message.ginny_o.play.placements.reverse()
        text = _WORDS.get(action) if isinstance(action, TableAction) else None
        if action is not ABORT and not isinstance(action, TableAction):
            verb, *words = format_action(ruleset, action).split()
            text = " ".join([verb, *self.random.sample(words, len(words))])
        return self.random.choice(
            [message, Action(text=text) if text else message]
        ).SerializeToString()

    def _misspelling(self, spelling):
        text = Action.FromString(spelling).text
        others = [Action(text=text.upper()), Action(text=f"{text} "), Action(table={"pause": {}})]
        spellings = [each.SerializeToString() for each in others] + [spelling + b"\x78\x01"]
        return self.random.choice([each for each in spellings if each != spelling])

    def _signature(self, deed, key, spelling):
        last, roster, action = len(self.links) - 1, self.match.roster, deed.action
        answers = max(0, last - self.random.choice([0, 0, 0, 0, 0, 1, 1, 3, -1]))
        commitment, digest = (
            entry_of(self.links[0]).commitment,
            self.links[min(answers, last)].digest(),
        )
        place = messages.place(self.id, commitment, deed.seat, answers, digest)
        message = message_for(place, action, roster, spelling)
        return Signature(answers, spelling, key.sign(message).signature)
