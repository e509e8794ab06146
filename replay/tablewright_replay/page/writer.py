"""Putting the page together: its markup, styles, scripts and game."""

import json
import re
from collections.abc import Iterator
from html import escape
from importlib.resources import files
from string import Template
from typing import Any, Final

from tablewright.facade.commands import safe
from tablewright.facade.rules import Viewer
from tablewright.facade.telling import wording
from tablewright_replay.output.markup import as_markup, pinned
from tablewright_replay.output.times import utc_time
from tablewright_replay.page.picture_changes import Tracks
from tablewright_replay.page.review import review_data
from tablewright_replay.page.verdict import badge, host_badge, sentences, who_moved
from tablewright_replay.renderers.renderer import Renderer
from tablewright_replay.renderers.scene import Seats
from tablewright_replay.reviewing.review import Review
from tablewright_replay.viewing.recording import Recording
from tablewright_replay.viewing.stop import stop_sentences

_ASSETS: Final = files("tablewright_replay.page")
_DRAWING: Final = files("tablewright_web") / "drawing"
_IMPORTED_SHEET: Final = re.compile(r'^@import "(.*)";', re.MULTILINE)
_MORE_MODULES: Final = {"plugin": ("items", "layout")}
"""What a game's own drawing builds on, besides what all of them do."""
_MODULE_WORDS: Final = re.compile(r"^(import [^;]*;\n|export )", re.MULTILINE)


def write_page(
    recording: Recording, viewer: Viewer, start: int | None, review: Review | None = None
) -> str:
    """For a seat or a spectator, the page holds that one view and no other.

    With no move to `start` at, it opens on the audit's finding, or else on the first deal.
    """
    style, script = _style(recording.ruleset.field), _script(recording.renderer)
    verdict = recording.verdict
    standing, summary = badge(verdict)
    names = [f"<bdi>{as_markup(name)}</bdi>" for name in recording.names]
    line_up = wording.line_up(recording.sides, len(recording.names))
    stop = [wording.plain(text, recording.names) for text in stop_sentences(recording, viewer)]
    reviewed = {} if review is None else {"review": review_data(review)}
    game = json.dumps(_game(recording, viewer, start) | reviewed, separators=(",", ":"))
    return Template((_ASSETS / "page.html").read_text("utf-8")).substitute(
        policy=f"default-src 'none'; style-src {pinned(style)}; script-src {pinned(script)}; "
        "img-src data:; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'",
        style=style,
        script=script,
        # Without these, no text can end the element or open a comment in it.
        game=game.replace("</", "<\\/").replace("<!", "\\u003c!"),
        title=escape(recording.ruleset.title),
        players=as_markup(wording.plain(line_up, recording.names)),
        about=wording.plain(line_up, names),
        standing=standing,
        badge=summary,
        host_badge=host_badge(verdict),
        stop=_paragraphs(stop),
        verdict=_paragraphs(sentences(verdict)),
        senders="".join(f"<p>{wording.plain(line, names)}</p>" for line in who_moved(verdict)),
        unsent="not sent by a player"
        if verdict.signing is None
        else "not signed by their seat's key",
        prologue=_prologue(recording, viewer, names),
        facts="".join(
            f"<dt>{as_markup(name)}</dt><dd>{as_markup(text)}</dd>"
            for name, text in _facts(recording)
        ),
    )


def _prologue(recording: Recording, viewer: Viewer, names: list[str]) -> str:
    """`names` are markup. The sentences hold no other users' text."""
    told = [text for scene in recording.prologue(viewer) for text in scene.news]
    items = "".join(f"<li>{wording.plain(text, names)}</li>" for text in told)
    summary = "<summary>How the players sat down</summary>"
    return items and f'<details id="prologue">{summary}<ol>{items}</ol></details>'


def _style(game: str) -> str:
    theme, felt, cards, table = (
        _DRAWING / f"{name}.css" for name in ("theme", "felt", "cards", game)
    )
    sheets = [theme, felt, cards, _ASSETS / "page.css", _ASSETS / "review.css", table]
    style = "\n".join(sheet.read_text("utf-8") for sheet in sheets)
    return _IMPORTED_SHEET.sub(lambda found: (_DRAWING / found[1]).read_text("utf-8"), style)


def _script(renderer: Renderer) -> str:
    """The web table's modules and the page's own scripts, joined into one module."""
    game = renderer.ruleset.field
    shared = ["elements", "shapes", "cards", "story", *_MORE_MODULES.get(game, ()), game]
    own = ["film", *renderer.page_scripts]
    own += ["chart", "seats", "address", "contents", "review", "timeline"]
    scripts = [
        *(_DRAWING / f"{name}.js" for name in shared),
        *(_ASSETS / f"{name}.js" for name in own),
    ]
    return "\n".join(_MODULE_WORDS.sub("", script.read_text("utf-8")) for script in scripts)


def _paragraphs(texts: list[str]) -> str:
    return "".join(f"<p>{as_markup(text)}</p>" for text in texts)


def _game(recording: Recording, viewer: Viewer, start: int | None) -> dict[str, Any]:
    tracks = Tracks()
    players, sides = len(recording.names), recording.sides
    viewers = [
        {
            "title": safe(recording.title_of(each)),
            "seat": each.seat,
            "stop": stop_sentences(recording, each),
            "items": tracks.add(_pictures(recording, each)),
        }
        for each in (recording.viewers if viewer.sees_all else [viewer])
    ]
    return {
        "names": [safe(name) for name in recording.names],
        "sides": [list(wording.seats_of(side, sides, players)) for side in range(sides)],
        "moves": [scene.move for scene in recording.scenes(viewer)],
        "start": 0 if start is None and recording.verdict.finding is None else start,
        "viewers": viewers,
        **tracks.stored(),
    }


def _pictures(recording: Recording, viewer: Viewer) -> Iterator[dict[str, Any]]:
    renderer, chapter = recording.renderer, None
    for scene in recording.scenes(viewer):
        chapter = renderer.chapter(scene) or chapter
        table = renderer.teller.picture(scene) if scene.is_dealt else {"isUndealt": True}
        yield table | {
            "chapter": chapter,
            "story": recording.story(scene),
            "chapterEnd": renderer.chapter_end(scene),
            "sender": scene.is_move and scene.sender != wording.BOT_SEAT and scene.sender,
            "isAside": not scene.is_move,
            "lag": scene.position - scene.move,
            "time": scene.time and utc_time(scene.time),
            "note": scene.note and safe(scene.note),
            "scores": scene.scores,
            "turn": scene.turn,
            "winners": None if scene.outcome is None else list(scene.outcome.winners),
            **_seats(scene.seats, len(recording.names), scene.view.plugin.withdrawn[:]),
        }


def _seats(seats: Seats | None, players: int, withdrawn: list[int]) -> dict[str, Any]:
    if seats is None:
        return {}
    return {
        "holders": ["out" if seat in withdrawn else seats.holder(seat) for seat in range(players)],
        "isPaused": seats.is_paused,
        **{f"clock{seat}": left.face() for seat, left in seats.clocks.items()},
    }


def _facts(recording: Recording) -> list[tuple[str, str]]:
    facts = recording.facts()
    if key_id := recording.verdict.key_id:
        facts.append(("signing key", key_id))
    return facts
