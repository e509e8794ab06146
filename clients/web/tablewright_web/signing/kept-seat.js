// What this browser keeps for a seat at a table where players sign.
//
// It is in IndexedDB, where a change is one step for all tabs, and is on disk before the page goes on.
// localStorage promises neither. If the database cannot be used, the seat goes where its table does.

import { lasting } from "../storage.js";

const STORE = "seats";

/**
 * Its value is null until the seat has a key, and then has:
 *
 * keys         Every key that has played the seat here. The last is in use.
 * receipts     Every receipt that they have signed.
 * commitment   The server's, as it was first seen.
 * cut          The cut that was promised, with its `cutHash`.
 * reveal       The `roster` for which the cut was revealed, and the update that it answered.
 * start        The `event` in which the ledger has the game's start, and the `head` that showed it.
 * hasSeenDeal  If so, the cut is gone.
 * complaint    Why the page has stopped playing this seat.
 */
export class KeptSeat {
  /** As of the last read or change. */
  value = null;
  #name;

  constructor(gameId, seat) {
    this.#name = `seat.${gameId}.${seat}`;
  }

  /** Whether it will still be known once this tab has closed. */
  get isSaved() {
    return !lasting.isUnsaved(this.#name);
  }

  read() {
    return this.change(() => null);
  }

  /** `alter(value)` gives the fields to change, or null. Resolves to the value as it is then kept. */
  async change(alter) {
    const altered = (value) => {
      const changes = alter(value);
      // Another tab may have forgotten the table, and then only a key starts the seat again.
      return changes && (value || changes.keys) ? { ...value, ...changes } : value;
    };
    if (!lasting.get(this.#name)) {
      try {
        return (this.value = await this.#changeInDatabase(altered));
      } catch (cause) {
        // A second copy elsewhere would not know what another tab does with the first.
        if (this.value) throw new Error("This browser's storage has failed. Reload.", { cause });
      }
    }
    const before = lasting.get(this.#name);
    this.value = altered(before);
    if (this.value !== before) lasting.set(this.#name, this.value);
    return this.value;
  }

  async #changeInDatabase(altered) {
    let value;
    await inDatabase((store) => {
      store.get(this.#name).onsuccess = ({ target: { result = null } }) => {
        value = altered(result);
        if (value !== result) store.put(value, this.#name);
      };
    });
    return value;
  }
}

export function forgetSeats(gameId) {
  const names = window.IDBKeyRange.bound(`seat.${gameId}.`, `seat.${gameId}/`);
  // A database that cannot be used holds nothing.
  return inDatabase((store) => store.delete(names)).catch(() => {});
}

/** One transaction, on a connection of its own: Safari drops that of a page in the background. */
function inDatabase(work) {
  return new Promise((resolve, reject) => {
    const opening = window.indexedDB.open("tablewright", 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => resolve(opening.result);
  }).then(
    (database) =>
      new Promise((resolve, reject) => {
        const transaction = database.transaction(STORE, "readwrite", { durability: "strict" });
        transaction.oncomplete = resolve;
        transaction.onabort = () => reject(transaction.error);
        work(transaction.objectStore(STORE));
        database.close();
      }),
  );
}
