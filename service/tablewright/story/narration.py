"""One position as the `Sentence` and `Picture` messages of an update."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tablewright.engine.game import Game
from tablewright.engine.views import write_events, write_view
from tablewright.games.cards import parse_card
from tablewright.games.plugins.data import write_data
from tablewright.games.table import Event, Viewer
from tablewright.games.telling.scene import FACE_DOWN, Scene
from tablewright.games.telling.teller import Teller
from tablewright.games.telling.wording import MARK, StoryLine
from tablewright.match.match import Match
from tablewright.story import table_news
from tablewright.v1 import game_pb2
from tablewright.v1.cards_pb2 import Card
from tablewright.v1.story_pb2 import Sentence
from tablewright.wire import writers


@dataclass(frozen=True)
class Narration:
    """A position with nothing hidden. Its teller is given only the messages written for a viewer."""

    teller: Teller
    game: Game
    events: list[Event]
    before: Game | None
    sender: str | None = None
    news: Sequence[str] = ()

    def write(self, viewer: Viewer, witness: Viewer, story: bool, pictures: bool) -> bytes:
        """The update's fields. The view is the viewer's, and the events are the witness's."""
        if self.game.awaits_players:
            return writers.update_telling(story=self.story_for(viewer) if story else [])
        scenes = self._scenes(viewer, witness)
        told = [self.teller.story(scene) for scene in scenes]
        return writers.update_telling(
            story=[self._sentence(line) for lines in told for line in lines] if story else [],
            pictures=list(map(self._picture, scenes, told)) if pictures else [],
        )

    def story_for(self, viewer: Viewer) -> list[bytes]:
        if self.game.awaits_players:
            return [self._sentence(StoryLine(text)) for text in self.news]
        scenes = self._scenes(viewer, viewer)
        return [self._sentence(line) for scene in scenes for line in self.teller.story(scene)]

    def _scenes(self, viewer: Viewer, witness: Viewer) -> list[Scene]:
        game, before = self.game, self.before
        events = write_events(game.ruleset, self.events, witness)
        scene = Scene(
            move=game.position,
            view=_view(game, viewer),
            events=[game_pb2.Event.FromString(event) for event in events],
            scores=game.table.scores,
            turn=game.turn(),
            view_before=_view(before, viewer) if before and events else None,
            scores_before=None if before is None else before.table.scores,
            sender=self.sender,
            news=self.news,
        )
        return self.teller.split(scene)

    def _picture(self, scene: Scene, told: list[StoryLine]) -> bytes:
        outcome = self.game.outcome
        data = self.teller.picture(scene) | {
            "seat": scene.seat,
            "turn": scene.turn,
            "scores": scene.scores,
            "winners": outcome and outcome.winners,
        }
        return writers.picture(sentence_count=len(told), data=write_data(data))

    def _sentence(self, line: StoryLine) -> bytes:
        parts = list(_parts(line.text, self.teller.names))
        text = "".join(part.text for part in parts)
        return Sentence(text=text, parts=parts, points=line.points).SerializeToString()


def narration_of(match: Match, teller: Teller) -> Narration:
    """A match from a sealed state has no deed, and so no story."""
    sender, news = table_news.sender_of(match), table_news.news(match)
    return Narration(teller, match.game, match.events, match.game_before, sender, news)


def _view(game: Game, viewer: Viewer) -> game_pb2.View:
    """If a plug-in fails to give it, the update's own view has already told of that."""
    return game_pb2.View.FromString(write_view(game, viewer, faults=[]))


def _parts(text: str, names: list[str]) -> Iterator[Sentence.Part]:
    words, end = "", 0
    for mark in MARK.finditer(text):
        words += text[end : mark.start()] + (mark["bracket"] or "")
        end = mark.end()
        if mark["bracket"]:
            continue
        if words:
            yield Sentence.Part(text=words)
        words = ""
        if mark["seat"]:
            yield Sentence.Part(text=names[int(mark["seat"])], seat=int(mark["seat"]))
        else:
            card = Card.ValueType(FACE_DOWN if mark["card"] == "??" else parse_card(mark["card"]))
            yield Sentence.Part(text=mark[0][1:-1], card=card, joker=bool(mark["joker"]))
    if rest := words + text[end:]:
        yield Sentence.Part(text=rest)
