import { create, type MessageInitShape } from "@bufbuild/protobuf";

import {
  type Action,
  ActionSchema,
  type Card,
  type GinnyOActionSchema,
  type PepperActionSchema,
  PepperBid,
  type PepperTrump,
} from "./v1.js";

/** The moves of Pepper, for `Game.apply`. */
export const pepper = {
  bid: (bid: PepperBid) => pepperAction({ kind: { case: "bid", value: bid } }),
  passTurn: () => pepperAction({ kind: { case: "bid", value: PepperBid.PASS } }),
  trump: (trump: PepperTrump) => pepperAction({ kind: { case: "trump", value: trump } }),
  play: (card: Card) => pepperAction({ kind: { case: "play", value: card } }),
};

/** The moves of Ginny-O, for `Game.apply`. */
export const ginnyO = {
  /** For a joker, `card` is the card that it stands for. */
  play: (...placements: { square: string; card: Card; joker?: boolean }[]) =>
    ginnyOAction({ kind: { case: "play", value: { placements } } }),
  exchange: (...cards: Card[]) => ginnyOAction({ kind: { case: "exchange", value: { cards } } }),
  passTurn: () => ginnyOAction({ kind: { case: "passTurn", value: {} } }),
  /** Ends the turn after one play or more, under the table rule `several_plays`. */
  done: () => ginnyOAction({ kind: { case: "done", value: {} } }),
};

function pepperAction(value: MessageInitShape<typeof PepperActionSchema>): Action {
  return create(ActionSchema, { kind: { case: "pepper", value } });
}

function ginnyOAction(value: MessageInitShape<typeof GinnyOActionSchema>): Action {
  return create(ActionSchema, { kind: { case: "ginnyO", value } });
}
