"""`export --format results` is a table for standings, which Excel opens as it is."""

import codecs
import csv
import io

from tests.replay.command_line import run
from tests.replay.signed_games import HOSTILE_NAMES, Signed, one_hand, rewritten, save_log


def rows_of(*arguments):
    result = run("export", *arguments, "--format", "results")
    assert result.exit_code == 0, result.stderr
    return list(csv.DictReader(io.StringIO(result.stdout_bytes.decode("utf-8-sig"))))


def columns(rows, *names):
    return [[row[name] for row in rows] for name in names]


def test_a_row_says_how_a_player_fared(tmp_path):
    game = Signed(players=["Zoë", "李"], labels={"round": "2", "room": "café"}).act("resign", 1)
    game.links = rewritten(game.links, 0, lambda entry: setattr(entry, "time_ms", 1798831800999))
    start = f'"{game.id}","pepper","2027-01-01 19:30:00","room=café, round=2"'
    result = run("export", save_log(tmp_path / "log", game), "--format", "results")
    assert result.stdout_bytes.decode() == (
        "\ufeffgame_id,game,date,labels,player,side,score,won,ending,moves,own_moves\r\n"
        f'{start},"Zoë",0,0,1,"resigned",0,0\r\n'
        f'{start},"李",1,0,0,"resigned",1,1\r\n'
    )


def test_partners_share_a_score_and_a_win(tmp_path):
    scores, [winner] = one_hand().game.table.scores, one_hand().game.outcome.winners
    rows = rows_of(save_log(tmp_path / "log", one_hand()))
    assert columns(rows, "side", "score", "won") == [
        list("0101"),
        [str(score) for score in scores] * 2,
        list("0101" if winner else "1010"),
    ]


def test_a_tie_is_shared_and_a_game_without_a_winner_is_nobodys_loss(tmp_path):
    tied = Signed("ginny-o", 3).act("resign", 1)
    log = save_log(tmp_path / "log", tied, Signed(players=2).abort(), Signed(players=3))
    assert len(rows_of(log)) == 5
    assert columns(rows_of(log, "--include-running"), "won", "ending") == [
        ["1", "0", "1", *[""] * 5],
        ["resigned"] * 3 + ["aborted"] * 2 + ["running"] * 3,
    ]


def test_a_sheets_games_are_told_apart_by_their_place(tmp_path):
    sheet = tmp_path / "friday.txt"
    sheet.write_text("game pepper\nplayers A B\ndealer A\nB resign\ngame ginny-o\nplayers A B\n")
    assert columns(rows_of(sheet), "game_id", "date", "won") == [
        [f"{sheet}, game {number}" for number in (1, 1, 2, 2)],
        [""] * 4,
        ["1", "0", "", ""],
    ]


def test_names_and_labels_stay_text(tmp_path):
    game = Signed(players=HOSTILE_NAMES, labels={"=1+1": "\n", "@A1": ""}).abort()
    rows = rows_of(save_log(tmp_path / "log", game))
    assert (rows[3]["player"], rows[3]["labels"]) == ("'=SUM(A1,=1)", "'=1+1=\\u{a}, '@A1=")
    assert all(cell.isprintable() for row in rows for cell in row.values())


def test_each_file_has_one_byte_order_mark_and_the_other_csv_has_none(tmp_path):
    log = save_log(tmp_path / "log", one_hand(), one_hand(2))
    for output in ["all.csv", "each/"]:
        run("export", log, "--format", "results", "-o", f"{tmp_path}/{output}")
    files = [path.read_bytes() for path in tmp_path.rglob("*.csv")]
    assert [content.rfind(codecs.BOM_UTF8) for content in files] == [0, 0, 0]
    assert run("export", log, "--format", "csv").stdout_bytes.startswith(b"game_id,number,")
