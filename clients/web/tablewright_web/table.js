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

/** They are sent typed, since a plug-in may have a move of the same name. */
const TABLE_ACTIONS = { leave: "leave", return: "comeBack", pause: "pause", resume: "resume" };

function named(word) {
  return word in TABLE_ACTIONS ? { table: { [TABLE_ACTIONS[word]]: {} } } : { text: word };
}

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
  /** The position at which this page's story starts. */
  storyStart;

  #feed;
  #openedAt;
  #newestScene;
  #isDrawDue = false;

  /**
   * `game` is the reply that `token` has had from GetGame. An invitation to a table where players
   * sign has a `signer` too, and any `obstacle` to signing in this browser.
   */
  constructor(link, { game: { update, setup, sides }, token, signer, obstacle }) {
    super();
    this.signer = signer;
    this.obstacle = obstacle;
    this.link = link;
    this.access = { gameId: link.gameId, token };
    this.setup = setup;
    this.sides = sides;
    this.game = gameFor(setup);
    /** Undefined for a spectator, and for anyone else who does not play. */
    this.seat = update.view?.seat;
    /** The seat that the link is for, whether or not this viewer has taken it. */
    this.ownSeat = signer?.seat ?? this.seat;

    this.#openedAt = update.position ?? 0;
    this.storyStart = Math.max(0, this.#openedAt - STORY_POSITIONS);
    this.hasBegun = this.storyStart > 0;
    this.#feed = new Feed(this.access, this.storyStart, (next) => this.#receive(next));
  }

  /** Whether this page holds the key of a seat where players sign. */
  get isSeated() {
    return this.seat !== undefined && Boolean(this.signer?.sitsIn(this.latest.roster));
  }

  get isDealt() {
    return !this.latest.roster || Boolean(this.latest.roster.dealt);
  }

  get isAway() {
    return this.isHeldByBot(this.seat);
  }

  /** Now, whether or not from the start. */
  isHeldByBot(seat) {
    return (this.latest.botSeats ?? []).includes(seat);
  }

  /** Whether the game has gone on without a seat. */
  hasWithdrawn(seat) {
    return (this.latest.view?.plugin?.withdrawn ?? []).includes(seat);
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
    if (this.storyStart > 0)
      this.handScores.noteUpTo(this.storyStart, this.access).then(() => this.draw(), showProblem);
    return this.#feed.run();
  }

  /** Makes `follow` reject. */
  stop(error) {
    this.#feed.stop(error);
  }

  /** Takes an action at an update. It is an `Action`, or the word for one. The host may name a `seat`. */
  async apply(action, { at = this.latest, token = this.access.token, seat } = {}) {
    if (typeof action === "string") action = named(action);
    const isOwn = token === this.access.token;
    const { update } = await ask("Apply", {
      state: at.state,
      token,
      seat,
      action,
      signature: isOwn ? await this.signer?.signAction(action, at) : undefined,
      include: TOLD,
      requestId: randomId(),
    });
    // A reply to the host's token does not hold this seat's view.
    if (isOwn) this.#feed.offer(update);
  }

  /** Resigns or aborts. A resignation goes stale if anyone moves first. */
  async end(text, token = this.access.token) {
    for (let at = this.latest; ;) {
      try {
        return await this.apply(text, { at, token });
      } catch (error) {
        if (error.reason !== "STALE_STATE") throw error;
        at = (await ask("GetGame", this.access)).update;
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
      ? Boolean(update.tableAction.resume || (update.roster?.dealt && !update.paused))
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
