"""The measure of plug-ins' bots still runs, and counts as it says. The deals are those of its seed 0."""

from click.testing import CliRunner

from tests.bench.plugin_bots import main


def rows(*arguments):
    output = CliRunner().invoke(main, [*arguments, "--deals", "2"], catch_exceptions=False).stdout
    return [" ".join(line.split()) for line in output.splitlines()[2:]]


def test_open_spiel_plays_hearts_from_every_seat_and_pieces_add_up(tmp_path):
    piece = ["hearts", "ismcts", "script", "--simulations", "5", "--keep", str(tmp_path / "kept")]
    rows(*piece)
    peer, script, difference = rows(*piece, "--first", "2")
    assert peer.startswith("ismcts 5 ")
    assert script.startswith("script 4 deals")
    assert "less script 4 deals" in difference


def test_a_script_wins_its_share_against_itself():
    [row] = rows("shedding", "script", "--players", "4")
    assert row.startswith("script 2 deals 25.0%")
