// Bytes, and the ways in which the API, a file and a link write them.

export const fromBase64 = (text = "") => Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0));
export const toBase64 = (bytes) => btoa(String.fromCharCode(...bytes));

export const fromHex = (text) => Uint8Array.from(text.match(/../g), (pair) => parseInt(pair, 16));
export const toHex = (bytes) => Array.from(bytes, (n) => n.toString(16).padStart(2, "0")).join("");

/** Each part is bytes, or a string for its UTF-8. */
export function joined(...parts) {
  const bytesOf = (part) => (typeof part === "string" ? new TextEncoder().encode(part) : part);
  return Uint8Array.from(parts.flatMap((part) => [...bytesOf(part)]));
}

export async function sha256(bytes) {
  return new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
}
