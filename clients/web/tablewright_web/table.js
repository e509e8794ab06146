// One viewer's place at a running game: what has come from the server, and what is in view.

import { randomId } from "./api.js";
import { ask } from "./connection.js";
import { Feed } from "./feed.js";
import { gameFor } from "./games/index.js";
import { HandScores } from "./hand-scores.js";
import { Pacer } from "./pacer.js";
import { showProblem } from "./screen.js";
import { noteServerTime } from "./server-time.js";
import { scenesFor, TOLD } from "./story.js";
import { Turn } from "./turn.js";

/** After a reload, the story starts this many positions back. */
const STORY_POSITIONS = 200;

/** Sends "scene" as each comes into view, and "draw" when anything has changed. */
export class Table extends EventTarget {
  /** The newest update. */
  latest;
  /** The scene in view, which lags while bots' moves are shown one by one. */
  scene;
  /** Set while this seat is to move at `latest`. */
  turn = null;
  /** Whether any person has moved, or the host has started the clocks. */
  hasBegun;
  pacer = new Pacer((scene) => this.#show(scene));
  handScores = new HandScores();

  #feed;
  #openedAt;
  #from;
  #newestScene;
  #isDrawDue = false;

  /** Takes this page's link and the reply of GetGame. */
  constructor(link, { update, setup, sides }) {
    super();
    this.link = link;
    this.access = { gameId: link.gameId, token: link.token };
    this.setup = setup;
    this.sides = sides;
    this.game = gameFor(setup);
    /** Undefined for a spectator, and for a host who does not play. */
    this.seat = update.view.seat;

    this.#openedAt = update.position ?? 0;
    this.#from = Math.max(0, this.#openedAt - STORY_POSITIONS);
    this.hasBegun = this.#from > 0;
    this.#feed = new Feed(this.access, this.#from, (next) => this.#receive(next));
  }

  get isAway() {
    return this.isHeldByBot(this.seat);
  }

  /** Now, whether or not from the start. */
  isHeldByBot(seat) {
    return (this.latest.botSeats ?? []).includes(seat);
  }

  /** What the game needs to offer moves, if this seat may move in the scene in view. */
  get play() {
    const isHeldUp = this.pacer.isBehind || this.latest.paused || this.isAway;
    return isHeldUp ? null : (this.turn?.play ?? null);
  }

  isBot(seat) {
    return this.botAt(seat) !== undefined;
  }

  /** The `Bot` that has had the seat from the start, if any. */
  botAt(seat) {
    return this.setup.bots?.find((bot) => (bot.seat ?? 0) === seat);
  }

  follow() {
    if (this.#from > 0)
      this.handScores.noteUpTo(this.#from, this.access).then(() => this.draw(), showProblem);
    return this.#feed.run();
  }

  /** Takes an action, given as text. The host may name the `seat` that it is for. */
  async apply(text, { state = this.latest.state, token = this.link.token, seat } = {}) {
    const { update } = await ask("Apply", {
      state,
      token,
      seat,
      action: { text },
      include: TOLD,
      requestId: randomId(),
    });
    // A reply to the host's token does not hold this seat's view.
    if (token === this.link.token) this.#feed.offer(update);
  }

  /** Resigns or aborts. A resignation goes stale if anyone moves first. */
  async end(text, token = this.link.token) {
    for (let state = this.latest.state; ;) {
      try {
        return await this.apply(text, { state, token });
      } catch (error) {
        if (error.reason !== "STALE_STATE") throw error;
        state = (await ask("GetGame", this.access)).update.state;
      }
    }
  }

  /** Draws once, however many changes come together. */
  draw() {
    if (this.#isDrawDue || !this.scene || (this.latest.position ?? 0) < this.#openedAt) return;
    this.#isDrawDue = true;
    queueMicrotask(() => {
      this.#isDrawDue = false;
      this.dispatchEvent(new Event("draw"));
    });
  }

  #receive(update) {
    const position = update.position ?? 0;
    this.latest = update;
    this.handScores.note(update);
    noteServerTime(Number(update.timeMs));
    this.hasBegun ||= update.tableAction
      ? Boolean(update.tableAction.resume)
      : Boolean(update.sender) && update.sender !== "SENDER_BOT";

    const isOwnTurn = this.seat !== undefined && update.turn === this.seat;
    if (!update.tableAction) this.turn = null;
    if (isOwnTurn && !this.isAway && position >= this.#openedAt) this.turn ??= new Turn(this);

    // Watching the bots may cost a player a fifth of the time left, and 4 seconds at most.
    const isOnClock = isOwnTurn && update.deadlineMs;
    const spareMs = isOnClock ? Math.min(4000, (update.deadlineMs - update.timeMs) / 5) : Infinity;
    this.pacer.catchUpBy = position > this.#openedAt ? Number(update.timeMs) + spareMs : 0;
    const isOwnMove = update.sender === "SENDER_SEAT" && update.actingSeat === this.seat;
    const scenes = scenesFor(this.game, this.#newestScene, update);
    this.#newestScene = scenes.at(-1);
    // The result waits until the last move has been seen.
    const { story } = this.#newestScene;
    if (update.outcome) scenes.push({ ...this.#newestScene, story: [], closing: story, dwell: 0 });
    this.pacer.add(scenes, isOwnMove);
    if (update.tableAction) this.draw();
  }

  #show(scene) {
    this.scene = scene;
    this.dispatchEvent(new Event("scene"));
    this.draw();
  }
}
