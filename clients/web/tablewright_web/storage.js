// What the page remembers. A browser may block storage or be out of room, and play must go on.

function shelf(storageName) {
  const unsaved = new Map();
  return {
    get(key) {
      try {
        return unsaved.get(key) ?? JSON.parse(window[storageName].getItem(`tablewright.${key}`));
      } catch {
        return null;
      }
    },
    set(key, value) {
      try {
        window[storageName].setItem(`tablewright.${key}`, JSON.stringify(value));
        unsaved.delete(key);
      } catch {
        unsaved.set(key, value);
      }
    },
  };
}

export const inBrowser = shelf("localStorage");
export const inTab = shelf("sessionStorage");
