// A move in the making: the tiles laid so far, or those picked to exchange. It knows nothing of the page.
//
// There are two ways to lay tiles. Pick a tile and then its square. Or pick a square, which puts a cursor
// there, and then tiles one after another.

import { cardNumber, cardText, JOKER } from "../../drawing/cards.js";
import { squareName, squareNumber } from "./squares.js";

export class Draft {
  /** By square, `{slot, card}`: the tile's place on the rack, and its card. An unnamed joker's is JOKER. */
  laid = new Map();
  /** The slots that are picked: one to lay, or any number to exchange. */
  picked = new Set();
  isExchange = false;
  cursor = null;
  isDown = false;

  constructor(picture) {
    this.picture = picture;
    this.rack = picture[`rack${picture.seat}`];
    this.width = picture.layout[0].length;
    this.size = this.width * picture.layout.length;
  }

  cardOn(square) {
    return this.laid.get(square)?.card ?? this.picture[`square${square}`]?.[0];
  }

  /** The square that many steps across and down, or null if that is off the board. */
  beside(square, across, down) {
    const [column, next] = [(square % this.width) + across, square + across + down * this.width];
    return column >= 0 && column < this.width && next >= 0 && next < this.size ? next : null;
  }

  squareOf(slot) {
    return [...this.laid.keys()].find((square) => this.laid.get(square).slot === slot);
  }

  isFree(slot) {
    return this.squareOf(slot) === undefined;
  }

  get isBlank() {
    return !this.isExchange && !this.laid.size && !this.picked.size && this.cursor === null;
  }

  /** The square of the first joker that has no name yet. */
  get unnamed() {
    return [...this.laid.keys()].find((square) => this.cardOn(square) === JOKER);
  }

  /** The move in notation, or null while there is none. */
  get text() {
    if (this.isExchange)
      return this.picked.size
        ? `exchange ${[...this.picked].map((slot) => cardText(this.rack[slot])).join(" ")}`
        : null;
    if (!this.laid.size || this.unnamed !== undefined) return null;
    const word = ([square, { slot, card }]) =>
      `${this.rack[slot] === JOKER ? "JK=" : ""}${cardText(card)}@${squareName(square, this.width)}`;
    return `play ${[...this.laid].map(word).join(" ")}`;
  }

  pickTile(slot) {
    if (this.cursor !== null) this.layAtCursor(slot);
    else if (this.picked.has(slot)) this.picked.delete(slot);
    else this.picked = new Set(this.isExchange ? [...this.picked, slot] : [slot]);
  }

  pickSquare(square) {
    if (this.isExchange || this.picture[`square${square}`]) return;
    if (this.picked.size) this.lay([...this.picked][0], square);
    else if (this.laid.has(square)) this.takeBack(square);
    else if (square === this.cursor) this.isDown = !this.isDown;
    else this.cursor = square;
  }

  /** A tile that was laid there goes back to the rack. One that was laid elsewhere moves. */
  lay(slot, square) {
    if (this.picture[`square${square}`]) return;
    const from = this.squareOf(slot);
    const card = this.laid.get(from)?.card ?? this.rack[slot];
    this.laid.delete(from);
    this.laid.set(square, { slot, card });
    this.picked.clear();
    this.cursor = null;
  }

  layAtCursor(slot) {
    let square = this.cursor;
    this.lay(slot, square);
    while (square !== null && this.cardOn(square))
      square = this.isDown ? this.beside(square, 0, 1) : this.beside(square, 1, 0);
    this.cursor = square;
  }

  takeBack(square) {
    if (this.laid.delete(square) && this.cursor !== null) this.cursor = square;
  }

  nameJoker(card) {
    this.laid.get(this.unnamed).card = card;
  }

  clear({ isExchange = false } = {}) {
    this.laid.clear();
    this.picked.clear();
    Object.assign(this, { isExchange, cursor: null });
  }

  /** Takes over a move in notation, such as a hint. */
  adopt(text) {
    const [verb, ...words] = text.split(" ");
    this.clear({ isExchange: verb === "exchange" });
    for (const word of words) {
      const [name, square] = word.split("@");
      const slot = this.rack.findIndex(
        (card, at) =>
          card === cardNumber(name.slice(0, 2)) && this.isFree(at) && !this.picked.has(at),
      );
      if (square)
        this.laid.set(squareNumber(square, this.width), { slot, card: cardNumber(name.slice(-2)) });
      else this.picked.add(slot);
    }
  }
}
