import grpc

from tablewright.log.location import open_log
from tablewright.log.values import PAGE
from tablewright.operation.abort_entry import Aborter
from tablewright.v1.game_pb2 import ENDING_ABORTED
from tablewright.v1.log_pb2 import SENDER_OPERATOR
from tests.operation.club import Club, Table, all_of


def test_the_operator_ends_a_game_by_a_prefix_with_a_signed_entry(club):
    game_id = club.add_game(moves=PAGE + 5, game_id="ab" + "0" * 30)
    other = club.add_game(game_id="ac" + "0" * 30)
    key = club.rotate()  # No server has told the log of it yet.
    output = club.run("abort", "AB", "--note", "Zoë left.")
    assert output == f"Aborted {game_id} at position {PAGE + 6}.\n"
    before, last = club.entries(game_id)[-2:]
    assert (last.sender, last.note, last.key_id) == (SENDER_OPERATOR, "Zoë left.", key.key_id)
    assert last.action.HasField("abort")
    assert not last.HasField("seat")
    assert (last.scores, last.events[-1].ended.winners) == (before.scores, [])
    assert club.running() == {other}
    club.run("audit")


def test_an_abort_that_is_refused_writes_nothing(club):
    assert "There is no log" in club.refusal("abort", "ab")
    club.add_game(game_id="ab" + "0" * 30)
    club.add_game(game_id="ac" + "0" * 30, to_the_end=True)
    before = all_of(club.log)
    assert "More than one game" in club.refusal("abort", "a")
    assert "No game's id" in club.refusal("abort", "\x1b[2J")
    assert "is already over" in club.refusal("abort", "ac")
    for arguments in [[], [""], ["ab", "--note", "x" * 257], ["ab", "--note", "\udcff"]]:
        club.run("abort", *arguments, exit_code=2)
    assert all_of(club.log) == before


def test_an_abort_that_a_move_overtakes_tries_again_and_the_players_hear_of_it(club):
    with club.serve() as server, open_log(club.log, writable=True) as store:
        table, append, overtakings = Table(server), store.append, [1, 1]

        def append_after_a_move(appends):
            table.move(server, overtakings.pop() if overtakings else 0)
            return append(appends)

        store.append = append_after_a_move
        keyring, seed = club.keyring(), store.game(table.game_id).seed
        watch = table.watch(server)
        aborter = Aborter(table.game_id, seed, keyring.active, keyring.public_keys())
        assert aborter.abort_in(store, "").position == 3
        assert [update.outcome.ending for update in watch] == [0, 0, 0, ENDING_ABORTED]
        assert table.refusal(server) == grpc.StatusCode.ABORTED
        assert table.latest(server).outcome.ending == ENDING_ABORTED


def test_games_whose_keys_are_lost_end_only_on_the_operators_word(club):
    stranded = [club.add_game(), club.add_game(), club.add_game()]
    new = Club(club.folder / "new", club.log)
    assert "--lost-keys" in new.refusal("abort", stranded[0])
    assert "Trusting the log's own public keys" in new.run("abort", stranded[0], "--lost-keys")
    assert club.running() == set(stranded[1:])
    assert "Ended 2 running games." in new.run("abort", "--lost-keys")
    sound = new.add_game()
    assert "Ended 0 running games." in new.run("abort", "--lost-keys")
    assert club.running() == {sound}
    assert club.entries(stranded[2])[-1].note == "The game's keys were lost."
    club.run("audit", "--trust-signer")
