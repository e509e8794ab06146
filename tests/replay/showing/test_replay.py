"""`replay` in print and as JSON."""

import json
import re
import shutil

import pytest

from tablewright.engine.rulesets import latest_rulesets
from tablewright_replay.renderers.lookup import renderer_for
from tablewright_replay.viewing.recording import Recording
from tests.programs import ROOT
from tests.replay.command_line import assert_one_error
from tests.replay.showing.games import (
    ALIKE_NAMES,
    AUCTION,
    DEAL,
    HAND,
    HOSTILE_NAMES,
    NEXT_DEAL,
    REVOKE,
    THROWN_IN,
    TRICKS,
    WORKED,
    bot_sheet,
    from_a_later_release,
    lines,
    replay,
)
from tests.replay.signed_games import save_log

COLOUR = {"FORCE_COLOR": "1", "TERM": "xterm-256color"}


def cards_in(text):
    return set(re.findall(r"[2-9TJQKA][♣♦♥♠]", text))


def test_every_game_has_a_renderer_of_its_own():
    kinds = {type(renderer_for(ruleset, [])) for ruleset in latest_rulesets().values()}
    assert len(kinds) == len(latest_rulesets())


def test_a_hand_of_pepper_is_shown_from_the_deal_to_its_score():
    wanted = [
        "Pepper: North & South against East & West",
        "▸ North A♠ A♥ K♥ J♥ 9♣ J♦",
        "West 9♠ J♣ T♣ Q♦ T♦ 9♦ dealer",
        "1 North bids 4.",
        "North wins the auction with 4.",
        "5 North names hearts as trump.",
        "10 North leads J♦.",
        "North wins trick 2 with J♦, a trump.",
        "29 West plays J♣.",
        "+5 North & South bid 4 and took 5 tricks. Made, at 1 a trick.",
        "+1 East & West took 1 trick, at 1 a trick.",
        "Auction 4 pass pass pass",
        "Trick 6 9♣ led A♣ won Q♣ J♣",
        "North opened the auction.",
        "North deals hand 2.",
        "Score so far: North & South 5, East & West 1.",
        "A score sheet is not signed: anyone could have written it.",
    ]
    shown = iter(lines(replay(HAND + NEXT_DEAL)))
    assert [line for line in wanted if line not in shown] == []


def test_the_left_bower_is_held_among_the_trumps():
    assert "▸ North J♥ J♦ A♥ K♥ A♠ 9♣" in lines(replay(HAND, "--move", 5))


@pytest.mark.parametrize(
    ("auction", "reason"),
    [
        (
            AUCTION.replace("bid 4", "bid small"),
            "-6 North & South bid Small Pepper and took 5 tricks. Falling short costs all 6.",
        ),
        (
            "North bid big\n",
            "-12 North & South bid Big Pepper and took 5 tricks. Falling short costs all 6, doubled.",
        ),
    ],
)
def test_falling_short_is_explained(auction, reason):
    assert reason in lines(replay(DEAL + auction + TRICKS))


def test_a_hand_that_is_thrown_in_keeps_its_auction_on_the_table():
    shown = lines(replay(THROWN_IN + NEXT_DEAL, "--move", 4))
    assert shown.index("Auction pass pass pass pass") < shown.index("4 North deals hand 2.")
    assert "Nobody has bid, so the hand is thrown in." in shown


def test_the_worked_scores_of_ginny_o_are_explained():
    assert [line for line in lines(replay(WORKED)) if line.startswith("+")] == [
        "+24 Run 7♥ 8♥ 9♥: 7 + 8 + 9",
        "+30 Run 7♥ 8♥ 9♥ T♥ J♥: 10 + 10×2 (k8 is yellow; 3 tiles were scored before)",
        "+28 Set 7♦ 7♠ 7♥: 7×2 + 7 + 7 (g6 is yellow)",
        "+60 Set A♣ A♦ JK=A♠: (15 + 15 + 0) × 2 (it covers red)",
        "+42 Run 7♥ 8♥ 9♥ T♥ J♥ Q♥ K♥ A♥: (10 + 10 + 1) × 2 "
        "(it covers red; 5 tiles were scored before)",
    ]


@pytest.mark.parametrize("rescore", ["true", "false"])
def test_every_sum_that_explains_a_line_comes_to_its_points(rescore):
    sheet = bot_sheet("ginny-o", 2, extensions_rescore=rescore)
    moves = json.loads(replay(sheet, "--json").stdout)["moves"]
    melds = [line for move in moves for line in move["story"] if line["text"][:3] in ("Run", "Set")]
    assert len(melds) > 10
    for line in melds:
        worked = re.fullmatch(r".*: ([\d +×()]+?)( \([a-z\d][^+×]*\))?", line["text"])[1]
        assert eval(worked.replace("×", "*")) == line["points"]


def test_the_board_shows_its_colours_new_tiles_and_jokers_without_colour():
    shown = replay(WORKED, "--move", 4).stdout
    assert " 3 ·  · +A♣+A♦*A♠ g  ·  ·  ·  g  ·  ·  r  ·  ·" in shown
    assert " 8 ·  r  ·  ·  y  ·  7♥ 8♥ 9♥ T♥ J♥ ·  ·  r  ·" in shown


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("ruleset", ["pepper", "ginny-o"])
def test_a_whole_game_shows_every_move_and_the_sheets_final_score(ruleset, players):
    sheet = bot_sheet(ruleset, players)
    result = replay(sheet)
    actions = re.findall(r"^\w+ (?:bid|pass|trump|play|exchange)", sheet, re.MULTILINE)
    numbers = re.findall(r"^ {0,3}(\d+)  [A-Z]", result.stdout, re.MULTILINE)
    assert list(map(int, numbers)) == list(range(1, len(actions) + 1))
    final, verdict, _ = lines(result)[-3:]
    assert final.startswith("Final score: ")
    assert re.findall(r"-?\d+", final) == sheet.splitlines()[-1].split()[1:]
    assert (verdict.split()[0], result.exit_code) == ("sound", 0)


@pytest.mark.parametrize(
    ("last_line", "told"),
    [
        ("East resign", "5 East resigns. North & South win."),
        ("abort", "5 The game is aborted. Nobody wins."),
    ],
)
def test_a_game_that_is_cut_short_says_how(last_line, told):
    assert told in lines(replay(DEAL + AUCTION + last_line))


def test_a_bad_game_is_shown_up_to_its_finding():
    result = replay(REVOKE + "South play TH\n")
    assert result.exit_code == 1
    assert "6 North leads J♥." in lines(result)
    assert "East plays" not in result.stdout
    assert "East tried to play K♠, which the rules do not allow." in lines(result)
    assert "line 14: MUST_FOLLOW_SUIT: Hearts were led and you hold 9H." in lines(result)


@pytest.mark.parametrize("form", [[], ["--move", 6], ["--json"], ["--html", "-"]], ids=str)
def test_a_finding_does_not_show_a_seat_anothers_card(form):
    shown = replay(REVOKE, *form).output
    assert ("hold 9H" in shown, "play KS" in shown) == (True, True)
    for viewer in (["--seat", "North"], ["--spectator"]):
        result = replay(REVOKE, *viewer, *form)
        assert result.exit_code == 1
        assert "MUST_FOLLOW_SUIT" in result.stdout
        assert "hand 1, trick 1" in result.stdout
        assert not re.search("hold 9H|play KS", result.output)


def test_a_game_that_cannot_be_judged_is_shown_up_to_there(tmp_path):
    result = replay(None, from_a_later_release(tmp_path))
    assert result.exit_code == 2
    assert "2 00:00:02 Bo passes." in lines(result)
    assert "Cy passes" not in result.stdout
    assert "CANNOT JUDGE" in result.stdout


@pytest.mark.parametrize("sheet", [HAND, WORKED], ids=["pepper", "ginny-o"])
def test_a_sheet_may_stop_at_any_line(sheet):
    rows = sheet.splitlines()
    for end in range(1, len(rows) + 1):
        for form in ([], ["--seat", 1], ["--state", "-"]):
            assert replay("\n".join(rows[:end]), *form).exit_code == 0


def test_an_unknown_game_has_only_a_verdict():
    sheet = "game chess\nplayers Ann Bo"
    result = replay(sheet)
    assert (result.exit_code, "UNKNOWN_RULESET" in result.stdout) == (2, True)
    assert "nothing to show" in result.stderr
    assert json.loads(replay(sheet, "--json").stdout)["moves"] == []


def test_without_game_the_last_one_is_shown():
    assert replay(HAND + WORKED).stdout.startswith("Ginny-O")
    assert replay(HAND + WORKED, "--game", 1).stdout.startswith("Pepper")


@pytest.mark.parametrize("seat", ["East", "EAST", "1"])
def test_a_seat_sees_its_own_cards_and_those_played(seat):
    shown = replay(HAND, "--seat", seat, "--move", 6).stdout
    assert cards_in(shown) == {"Q♥", "9♥", "K♠", "Q♠", "A♣", "K♣", "J♥"}


def test_a_seats_name_may_be_typed_with_another_apostrophe_unless_that_is_ambiguous():
    sheet = "game pepper\nplayers O'Neil O’Neil D’Arcy 0\n"
    for typed, seat in {"O'Neil": 0, "o’neil": 1, "D'Arcy": 2, "0": 3, "1": 1}.items():
        assert json.loads(replay(sheet, "--json", "--seat", typed).stdout)["seat"] == seat
    assert "more than one seat" in replay(sheet, "--seat", "O`Neil").stderr


@pytest.mark.parametrize(
    ("names", "columns"),
    [
        (ALIKE_NAMES[::3], "Chri…Anderson Chri… Andrews"),
        (("Christopher A. Anderson", "Christopher B. Anderson"), "Christopher…0 Christopher…1"),
        (("Christopher Anderson", "Bo"), "Christopher … Bo"),
    ],
)
def test_names_that_are_cut_to_fit_stay_apart(names, columns):
    assert columns in lines(replay(bot_sheet("pepper", 2, names, hand_limit="1"), "--move", 1))


def test_a_spectator_sees_only_the_cards_played():
    assert cards_in(replay(HAND, "--spectator", "--move", 7).stdout) == {"J♥", "9♥"}


@pytest.mark.parametrize("form", [[], ["--json"], ["--html", "-"]], ids=str)
@pytest.mark.parametrize(
    ("sheet", "other"),
    [
        (
            DEAL + AUCTION,
            DEAL.replace("East QH", "East TC").replace("JC TC", "JC QH") + AUCTION,
        ),
        (WORKED, WORKED.replace("2S", "3S").replace("5D", "5C")),
    ],
    ids=["pepper", "ginny-o"],
)
def test_changing_what_a_viewer_cannot_see_changes_nothing_that_it_is_shown(sheet, other, form):
    for viewer in (["--seat", "North"], ["--spectator"]):
        assert replay(sheet, *viewer, *form).output == replay(other, *viewer, *form).output
    for viewer in (["--seat", 1], []):
        assert replay(sheet, *viewer, *form).output != replay(other, *viewer, *form).output


def test_once_the_game_is_over_every_hand_is_public():
    assert len(cards_in(replay(DEAL + "abort", "--spectator", "--move", "end").stdout)) == 24


def test_cards_that_a_sheet_never_showed_lie_face_down():
    sheet = re.sub(r"hand .*\n", "", DEAL) + AUCTION + "North trump H\nNorth play JH\nabort"
    for viewer in ([], ["--seat", "North"]):
        result = replay(sheet, *viewer)
        assert cards_in(result.stdout) == {"J♥"}
        assert "▸ North J♥ ░░ ░░ ░░ ░░ ░░" in lines(result)
        document = replay(sheet, "--json", *viewer).stdout
        assert set(re.findall(r"CARD_\w+", document)) == {"CARD_JH"}


def test_json_gives_the_verdict_and_each_move():
    document = json.loads(replay(HAND, "--json", "--seat", "West").stdout)
    assert (document["scores"], document["findings"], document["seat"]) == ([5, 1], [], 3)
    assert [move["position"] for move in document["moves"]] == list(range(30))
    lead = document["moves"][6]
    assert (lead["seat"], lead["turn"], lead["scores"]) == (0, 1, [0, 0])
    assert lead["story"] == [{"text": "North leads JH.", "points": None}]
    assert lead["events"] == [{"pepper": {"cardPlayed": {"card": "CARD_JH"}}}]
    assert lead["view"]["pepper"]["handSizes"] == [5, 6, 6, 6]
    assert json.loads(replay(HAND, "--json", "--seat", 3, "--move", 6).stdout)["moves"] == [lead]


@pytest.mark.parametrize("options", [[], ["--json"]])
def test_one_move_is_drawn_from_itself_and_the_position_before(monkeypatch, options):
    drawn, scene = [], Recording.scene

    def noting(recording, position, *rest):
        drawn.append(position.number)
        return scene(recording, position, *rest)

    monkeypatch.setattr(Recording, "scene", noting)
    assert replay(HAND, "--move", 20, *options).exit_code == 0
    assert drawn == [19, 20]


def test_colour_adds_nothing_that_the_text_lacks():
    coloured = replay(WORKED, "--move", 4, env=COLOUR).stdout
    plain = replay(WORKED, "--move", 4, env=COLOUR | {"NO_COLOR": "1"}).stdout
    assert "\x1b[" in coloured
    assert re.sub(r"\x1b\[[\d;]*m", "", coloured) == plain
    assert "\x1b" not in replay(WORKED).stdout


@pytest.mark.parametrize("sheet", [HAND, WORKED], ids=["pepper", "ginny-o"])
def test_a_terminal_that_is_not_utf_8_gets_ascii(sheet):
    shown = replay(sheet.replace("South", "Zoë"), charset="ascii").stdout
    assert "JH" in shown
    assert set(re.findall(r"\\\w+", shown)) == {"\\xeb"}


@pytest.mark.parametrize("ruleset", ["pepper", "ginny-o"])
def test_names_stay_text(ruleset):
    rules = {"target_score": "1"} if ruleset == "pepper" else {"idle_round_limit": "1"}
    sheet = bot_sheet(ruleset, 4, tuple(HOSTILE_NAMES), **rules)
    shown = replay(sheet, "--seat", 2).stdout
    assert shown.replace("\n", "").isprintable()
    for name in [*HOSTILE_NAMES[:2], r"\u{1b}[2J\u{9b}31m\u{7}", r"\u{202e}evil\u{2066}\u{a}"]:
        assert name in shown
    document = replay(sheet, "--json").stdout
    assert document.isascii()
    assert json.loads(document)["players"] == HOSTILE_NAMES


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--move", "30"], "from 0 to 29"),
        (["--move", "-1"], "from 0 to 29"),
        (["--move", "9" * 5000], "from 0 to 29"),
        (["--seat", "Nobody"], "0 'North', 1 'East'"),
        (["--seat", "4"], "no seat '4'"),
        (["--game", "2"], "no game '2'"),
        (["--seat", "0", "--spectator"], "not both"),
        (["--seat", "0", "--state", "-"], "not both"),
        (["--json", "--html", "-"], "not both"),
        (["--step"], "needs a terminal"),
        (["--html", "no/such/folder.html"], "Cannot write"),
        (["--html", ""], "Cannot write"),
        (["--state", "x" * 5000], "too long"),
        (["missing.txt"], "no file missing.txt"),
    ],
)
def test_bad_input_gets_one_line_and_exit_2(arguments, cause):
    result = replay(HAND, *arguments)
    assert (result.exit_code, result.stdout, len(result.stderr.splitlines())) == (2, "", 1)
    assert cause in result.stderr


def test_a_source_is_never_overwritten(tmp_path):
    (sheet := tmp_path / "game.txt").write_text(HAND)
    (link := tmp_path / "game.html").symlink_to(sheet)
    assert replay(None, sheet, "--html", link).exit_code == 2
    assert sheet.read_text() == HAND


@pytest.mark.parametrize("option", ["--html", "--state"])
def test_neither_secret_keys_nor_a_log_is_overwritten(tmp_path, option):
    keys = shutil.copy(ROOT / "tests/compatibility/v1/keys.json", tmp_path / "secret.json")
    for file, kind in {keys: "secret key file", save_log(tmp_path / "log"): "a log"}.items():
        before = file.read_bytes()
        assert_one_error(replay(HAND, option, file), "Cannot write", kind)
        assert file.read_bytes() == before
