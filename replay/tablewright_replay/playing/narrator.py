"""Printing a live game, one update at a time."""

from rich.text import Text

from tablewright.facade.rules import TableAction, read_any_action
from tablewright.facade.telling import table_news
from tablewright.v1.game_pb2 import Action
from tablewright.v1.log_pb2 import SENDER_BOT, SENDER_CLOCK, SENDER_HOST
from tablewright.v1.referee_pb2 import Update
from tablewright_replay.renderers.pen import Pen
from tablewright_replay.renderers.renderer import Renderer
from tablewright_replay.renderers.scene import Scene


class Narrator:
    """It follows one person's seat. Every other seat is a bot's, which needs no saying."""

    def __init__(self, seat: int, renderer: Renderer, pen: Pen) -> None:
        self._seat = seat
        self._renderer = renderer
        self._pen = pen
        self.scene: Scene | None = None
        self.time_outs = 0
        """In a row, since the person last moved or was handed over."""

    def tell(self, update: Update) -> None:
        before, renderer, pen = self.scene, self._renderer, self._pen
        is_move = not update.HasField("table_action")
        is_own = update.HasField("acting_seat") and update.acting_seat == self._seat
        sender = {SENDER_CLOCK: "clock", SENDER_BOT: "bot"}.get(update.sender) if is_own else None
        scene = self.scene = Scene(
            position=update.position,
            move=0 if before is None else before.move + is_move,
            view=update.view,
            events=list(update.events),
            scores=list(update.scores),
            turn=update.turn if update.HasField("turn") else None,
            view_before=None if before is None else before.view,
            scores_before=None if before is None else before.scores,
            sender=sender,
            is_move=is_move,
            news=self._news(update, is_own, sender),
        )
        for number, part in enumerate(renderer.teller.split(scene)):
            if (chapter := renderer.chapter(part)) is not None:
                pen.put(Text(), pen.heading(chapter))
            if story := renderer.teller.story(part):
                pen.put(*pen.story(story, part.move if is_move and not number else 0))
            if part.turn is None and (part.outcome or renderer.is_landmark(part)):
                pen.put(Text(), *renderer.draw(part, pen))

    def _news(self, update: Update, is_own: bool, sender: str | None) -> list[str]:
        if update.HasField("table_action"):
            action = read_any_action(self._renderer.ruleset, Action(table=update.table_action))
            assert isinstance(action, TableAction)
            # This program is the host, and says in its own words what it does as one.
            if update.sender == SENDER_HOST:
                return []
            return [table_news.tell(action, self._seat, None)]
        if is_own and sender != "bot":
            self.time_outs = self.time_outs + 1 if sender == "clock" else 0
        if self.time_outs == 2 and not update.HasField("outcome"):
            self.time_outs = 0
            return [table_news.handed_over(self._seat)]
        return []
