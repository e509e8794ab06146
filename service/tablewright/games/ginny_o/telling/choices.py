"""What a Ginny-O player may do now. Nobody but the seat to move is told."""

from tablewright.games.telling.scene import Scene


def prompt(scene: Scene) -> str | None:
    """Where the next play must lie, when that is not just beside any tile."""
    view = scene.view.ginny_o
    if not scene.is_own_turn:
        return None
    if view.turn_section:
        return f"Play again in the section at {view.turn_section}, or end your turn."
    if not any(view.board.squares):
        return "Lay a set or a run of three or more over the star."
    return None


def instead_of_a_play(scene: Scene) -> str | None:
    """The verb of the one other action that the rules allow."""
    view = scene.view.ginny_o
    if not scene.is_own_turn:
        return None
    if view.turn_section:
        return "done"
    return "exchange" if view.drew else "pass"
