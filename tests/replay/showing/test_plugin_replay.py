"""`replay` and `play` for games that are plug-ins."""

import json
import re

import pytest
from playwright.sync_api import expect

from tablewright.v1.log_pb2 import SENDER_HOST
from tablewright.wording import safe
from tablewright_client import parse_state
from tests.plugins.installing import python_path
from tests.replay.command_line import run
from tests.replay.showing.games import ALIKE_NAMES, HOSTILE_NAMES, bot_sheet, lines, replay
from tests.replay.showing.pseudo_terminal import PseudoTerminal
from tests.replay.showing.test_page_layout import DESKTOP, PHONE, is_uncovered
from tests.replay.showing.test_play import replayed
from tests.replay.signed_games import Signed
from tests.replay.small_games import HOSTILE_TEXT, SHEET

pytestmark = pytest.mark.usefixtures("plugins")

# Each seat is dealt one whole suit, and passes its three lowest cards to the left.
SUITS = dict(zip(["Ann", "Bo", "Cy", "Di"], "CDHS", strict=True))
HEARTS = "\n".join(
    [
        "game hearts\nplayers Ann Bo Cy Di",
        *(f"deal {name} {' '.join(r + s for r in '23456789TJQKA')}" for name, s in SUITS.items()),
        *(f"{name} pass 2{suit} 3{suit} 4{suit}" for name, suit in SUITS.items()),
        "Bo play 2C\nCy play 2D\nDi play 5S\nAnn play AC\n",
    ]
)
PICTURED = HEARTS.replace("game hearts", "game pictured-hearts")
RUNNING = SHEET[: SHEET.index("Bo show")]


def of_game(name, sheet=SHEET):
    return sheet.replace("game gems", f"game {name}")


def test_a_game_that_gives_only_its_rules_is_told_and_drawn():
    shown = lines(replay(SHEET))
    start = shown.index("Chance gives Ann jade1 opal3.")
    assert shown[start + 2 : start + 4] == ["Chance gives ruby5.", "Chance gives 2."]
    for line in ["die 2", "hands", "1 onyx4 ruby9", "▸ Ann score 0", "Gems left (Bo): gems onyx4."]:
        assert line in shown
    assert [line for line in shown if "now has" in line] == [
        "+3 Ann now has 3.",
        "+15 Bo now has 15.",
        "+4 Ann now has 7.",
        "+9 Bo now has 24.",
    ]
    assert "The game is over: hands empty. Ann wins." in shown
    assert shown[-2].endswith("gems score 7 24 won by Ann")


def test_hearts_is_shown_in_its_own_words_and_picture():
    shown = lines(replay(HEARTS, "--seat", "Cy"))
    assert "1 Ann passes three cards to Bo." in shown
    assert "3 Cy passes 2♥ 3♥ 4♥ to Di." in shown
    assert "5 Bo leads 2♣." in shown
    assert "Cy receives 2♦ 3♦ 4♦." in shown
    assert "Ann takes the trick: 2♣ 2♦ 5♠ A♣." in shown
    assert "Di 0 taken" + " ░░" * 12 in shown


def test_a_game_with_only_a_picture_and_tell_gets_plain_moves():
    shown = lines(replay(PICTURED, "--seat", "Cy"))
    assert "1 Ann passes in secret." in shown
    assert "3 Cy passes 2♥ 3♥ 4♥ in secret." in shown
    assert "Cy receives 2♦ 3♦ 4♦." in shown
    assert "Di 0 taken" + " ░░" * 12 in shown


def test_a_game_words_the_moves_and_deals_that_it_cares_to():
    sheet = "game eights\nplayers Ann Bo\nchance 4C\nAnn play 2C\nBo draw\ndeal Bo 9H\n"
    for viewer, drawn in [("Ann", "a card"), ("Bo", "9♥")]:
        shown = lines(replay(sheet, "--seat", viewer))
        assert "The table is dealt 4♣." in shown
        assert "1 Ann plays 2♣." in shown
        assert "2 Bo cannot follow 2♣." in shown
        assert f"Bo picks up {drawn}." in shown


@pytest.mark.parametrize("form", [[], ["--json"], ["--html", "-"]], ids=str)
@pytest.mark.parametrize(
    ("viewer", "cards", "gems"),
    [
        (["--spectator"], set(), set()),
        (["--seat", 1], {r + "D" for r in "23456789TJQKA"} | {"3C", "4C"}, {"onyx4", "ruby9"}),
    ],
)
def test_a_viewer_is_shown_nothing_hidden(form, viewer, cards, gems):
    def found(sheet, pattern):
        text = replay(sheet, *viewer, *form).stdout.translate(str.maketrans("♣♦♥♠", "CDHS"))
        return set(
            re.findall(pattern, re.sub(r"<(style|script type=.module).*?</", "", text, flags=re.S))
        )

    assert found(HEARTS, r"\b[2-9TJQKA][CDHS]\b") == cards | {"2C", "2D", "5S", "AC"}
    assert found(RUNNING, r"\b(?:jade|onyx|opal|ruby)\d") == gems | {"jade1"}


def test_json_has_whole_numbers_and_sorted_keys_and_a_state_can_be_read_back():
    text = replay(RUNNING, "--json", "--move", 1).stdout
    [move] = json.loads(text, parse_float=pytest.fail)["moves"]
    assert list(move["view"]["plugin"]["data"].items()) == [
        ("die", 6),
        ("hands", [["opal3"], ["onyx4", "ruby9"]]),
        ("shown_so_far", ["jade1"]),
    ]
    assert move["story"][-1] == {"text": "Ann now has 3.", "points": 3}
    state = parse_state(replay(RUNNING, "--state", "-").stdout).open.plugin
    assert (state.ruleset, state.data["buried"]) == ("gems", "ruby5")


def test_a_game_for_one_may_be_won_by_nobody():
    sheet = "game gems\nplayers Ann\ndeal Ann jade8 jade9\nchance ruby1\nchance 6\nAnn show jade8\n"
    shown = lines(replay(sheet + "chance 6\nAnn show jade9\n"))
    assert (shown[0], shown[-3]) == ("Gems: Ann", "Final score: Ann 29. Nobody wins.")
    assert shown[-2].endswith("won by nobody")


def test_sides_may_differ_in_size():
    sheet = "game team-gems\nplayers Ann Bo Cy\n"
    assert "1 Ann resigns. Bo wins." in lines(replay(sheet + "Ann resign"))
    assert "1 Bo resigns. Ann & Cy win." in lines(replay(sheet + "Bo resign"))


def test_the_twelfth_seat_and_its_sender_are_named(tmp_path):
    game = Signed("gems", 12).play(11)
    game.act(game.game.legal_actions()[0], sender=SENDER_HOST)
    shown = replay(None, game.save(tmp_path / "record"), "--move", 12).stdout
    assert "12  The host, acting for Seat11, shows" in shown


def test_what_a_game_writes_stays_text(visit):
    sheet = bot_sheet("scribbler", 6, (*HOSTILE_NAMES, "AS", "told"))
    told = f"told {safe(HOSTILE_NAMES[1])} {safe(HOSTILE_TEXT)}"
    shown = replay(sheet, "--move", 2).stdout
    assert told in shown
    assert not re.search("[\x1b\x9b\x07\u202e]", shown)
    story = json.loads(replay(sheet, "--json").stdout)["moves"][2]["story"]
    assert story[1]["text"] == f"told {HOSTILE_NAMES[1]} {safe(HOSTILE_TEXT)}"

    page = visit(sheet, "--move", 2)
    expect(page.locator("h1")).to_have_text("<i>$title</i>")
    expect(page.locator("#sequel .told").first).to_have_text(told)
    seated = [f"seated {safe(name)}" for name in [*HOSTILE_NAMES, "AS", "told"]]
    expect(page.locator(".picture .line")).to_have_text([safe(HOSTILE_TEXT), *seated])


def test_if_a_games_own_picture_and_words_fail_the_plain_ones_stand_in():
    result = replay(of_game("clumsy"))
    assert (result.exit_code, lines(result)[:-2]) == (0, lines(replay(SHEET))[:-2])
    assert sorted(re.findall(r"failed to (.*?)\. ", result.stderr)) == [
        "draw the table: it raised SystemExit",
        "lay out the table: `lay_out_view` must give a `Layout`",
        "tell a deal: `tell_deal` must give a string",
        "tell a move: it raised KeyError",
        "tell an event: `tell` must give a string",
    ]


def test_a_view_that_fails_names_nothing_hidden():
    result = replay(of_game("blind"), "--spectator")
    assert result.exit_code == 2
    assert result.stderr.endswith(
        "The plug-in for Gems failed to give a view: it raised KeyError.\n"
    )
    assert "raise KeyError(self.buried)" in result.stderr
    assert "ruby5" not in result.stderr


def test_stepping_goes_from_score_to_score(plugin_folders, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", python_path(plugin_folders))
    (sheet := tmp_path / "gems.txt").write_text(SHEET)
    with PseudoTerminal("replay", sheet, "--step") as terminal:
        terminal.expect("Move 0 of 4")
        terminal.press("]]")
        terminal.expect("now has 15")
        terminal.press("q")
        terminal.expect("won by Ann")


def test_the_page_draws_a_games_cards_as_cards_for_each_viewer(visit):
    page = visit(HEARTS, "--move", 5)
    expect(page.locator("#deed .chip")).to_have_attribute("aria-label", "2 of clubs")
    expect(page.locator(".layout .card:not(.down)")).to_have_count(52)
    page.locator("#viewer").select_option("Cy's view")
    expect(page.locator(".layout .card:not(.down)")).to_have_count(13 + 1)
    # Clockwise from Cy, who is at the bottom: Di, Ann, and Bo, who has led.
    expect(page.locator(".layout .plate .name")).to_have_text(["Di", "Ann", "Bo", "Cy"])
    expect(page.locator(".layout .backs b")).to_have_text(["13", "13", "12"])
    expect(page.locator(".played.east")).to_have_attribute("aria-label", "Bo")


def test_the_page_outlines_a_view_and_marks_the_lowest_score_as_the_winner(visit):
    page = visit(SHEET, "--seat", "Bo")
    expect(page.locator(".outline dt")).to_have_text(["die", "hands", "0", "1", "shown so far"])
    expect(page.locator(".outline .word")).to_have_text(["2", "-", "onyx4", "ruby9", "-"])
    page.keyboard.press("End")
    expect(page.locator("#totals li")).to_have_text(["Annwon7", "Bo24"])


def test_the_page_fits_any_number_of_seats_and_tells_their_lines_apart(visit):
    for players, screen in [(1, DESKTOP), (12, PHONE)]:
        names = (*ALIKE_NAMES, *"abcdefgh")[:players]
        page = visit(bot_sheet("gems", players, names), "--move", "end", **screen)
        expect(page.locator(".plate .name")).to_have_text(list(names))
        assert is_uncovered(page, "#deed")
        assert page.evaluate("document.documentElement.scrollWidth") == screen["viewport"]["width"]
        marks = page.locator("#totals .mark path").evaluate_all(
            "all => all.map(it => it.getAttribute('d') + getComputedStyle(it).fill)"
        )
        assert len(set(marks)) == players


def test_a_layout_keeps_one_size_on_a_phone(visit):
    page = visit(bot_sheet("hearts", 4, tuple(SUITS)), **PHONE)
    sizes = page.evaluate(
        """() => Array.from({ length: 60 }, () => {
            document.getElementById("next").click();
            return [document.getElementById("table").offsetHeight, document.body.scrollWidth];
        })"""
    )
    assert sizes == [[sizes[0][0], PHONE["viewport"]["width"]]] * 60


def test_a_whole_hand_in_a_picture_fits_a_phone(visit):
    page = visit(PICTURED, **PHONE)
    assert page.locator(".picture").evaluate("it => it.scrollWidth <= it.clientWidth")
    assert page.locator(".picture .tile").first.bounding_box()["width"] >= 20


@pytest.fixture
def play(plugin_server, tmp_path):
    where = ["--server", plugin_server.address, "--data", tmp_path]
    return lambda typed, *arguments: run("play", *where, *arguments, input=typed)


@pytest.mark.parametrize(
    "table",
    [["hearts", "--rule", "target_score=1"], ["gems", "--players", 1], ["gems", "--players", 6]],
    ids=str,
)
def test_a_whole_game_is_played_and_replays_to_the_same_score(play, table):
    result = play("help\nmoves\n" + "auto\n" * 20, *table, "--name", "Ada")
    game = replayed(result.stdout)
    assert (result.exit_code, game["finished"]) == (0, True)
    assert game["ending"] in ("target_reached", "hands_empty")
    assert re.findall(r" (\d+)[,.]", result.stdout.splitlines()[-2]) == list(
        map(str, game["scores"])
    )
    assert "start a move" in result.stdout


def test_the_player_sees_no_card_of_a_bot_and_may_leave_out_the_verb(play):
    result = play("2c 2c 2c\nhepl\nquit\n", "hearts", "--seat", 3)
    before_the_end = result.stdout.partition("quit")[0]
    assert len(set(re.findall("[2-9TJQKA][♣♦♥♠]", before_the_end))) == 13
    assert "A pass is three different cards." in before_the_end
    assert "'hepl' is no action in Hearts." in before_the_end


def test_a_games_own_verb_wins_over_a_command(play):
    assert replayed(play("quit\nquit\n", "leaver").stdout)["ending"] == "hands_empty"


def test_a_plugins_game_shows_its_clock_and_its_stand_ins(play):
    result = play("leave\n", "gems", "--players", 2, "--name", "Ada", "--clock", "5+3")
    story = [line["text"] for move in replayed(result.stdout)["moves"] for line in move["story"]]
    assert story.count("Ada leaves, and the bot takes the seat.") == 1
    assert any(text.startswith("The bot, acting for Ada, ") for text in story)
    assert any(text.startswith("South (bot) ") for text in story)


def test_a_game_whose_bot_fails_goes_on(play):
    result = play("hint\nauto\nleave\n", "witless", "--players", 2)
    assert result.stdout.count("Choose a move yourself.") == 2
    assert (result.exit_code, replayed(result.stdout)["ending"]) == (0, "hands_empty")


def test_a_game_whose_rules_fail_is_aborted(play, plugin_server):
    result = play("auto\n", "brittle")
    assert result.exit_code == 2
    assert "failed to take an action: it raised KeyError." in result.stderr
    assert "\taborted\t" in run("games", plugin_server.log, "--game", "brittle").stdout


def test_a_game_whose_rules_fail_in_a_bots_move_is_aborted(play, monkeypatch):
    monkeypatch.setattr("tablewright_replay.playing.terminal_game._LONGEST_STALL_S", 1)
    result = play("auto\n", "brittle", "--players", 2, "--seat", 1)
    assert result.exit_code == 2
    assert "so the game is aborted" in result.stderr
