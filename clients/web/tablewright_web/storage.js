// What the page remembers. A browser may block storage or be out of room, and play must go on.

const PREFIX = "tablewright.";

/** `unsaved` holds what the storage refuses. It has the methods of a Map. */
function shelf(storageName, unsaved = new Map()) {
  return {
    get(key) {
      try {
        return unsaved.get(key) ?? JSON.parse(window[storageName].getItem(PREFIX + key));
      } catch {
        return null;
      }
    },
    set(key, value) {
      try {
        window[storageName].setItem(PREFIX + key, JSON.stringify(value));
        unsaved.delete(key);
      } catch {
        unsaved.set(key, value);
      }
    },
    delete(key) {
      unsaved.delete(key);
      try {
        window[storageName].removeItem(PREFIX + key);
      } catch {
        // Storage that is blocked holds nothing.
      }
    },
    /** The keys of what is saved. */
    keys() {
      try {
        const own = Object.keys(window[storageName]).filter((key) => key.startsWith(PREFIX));
        return own.map((key) => key.slice(PREFIX.length));
      } catch {
        return [];
      }
    },
    isUnsaved: (key) => unsaved.has(key),
  };
}

/** The state of this tab's place in its history. No address shows it, and it survives a reload. */
const historyState = {
  has: (key) => historyState.get(key) !== undefined,
  get: (key) => history.state?.[key],
  set: (key, value) => history.replaceState({ ...history.state, [key]: value }, ""),
  delete: (key) => historyState.has(key) && historyState.set(key, undefined),
};

export const inBrowser = shelf("localStorage");
export const inTab = shelf("sessionStorage");
/** Like `inBrowser`, for what a reload must not lose. Browsers limit how often it may be set. */
export const lasting = shelf("localStorage", historyState);
