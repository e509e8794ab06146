// A player's Ed25519 key, by WebCrypto. It is `{publicKey, privateKey}` in base64, so that it can be stored.

import { fromBase64, fromHex, joined, sha256, toBase64, toHex } from "./bytes.js";

const FORMAT = "tablewright-player-key";
const KEY_BYTES = 32;
const ED25519 = "Ed25519";

// A JSON Web Key has its bytes in base64url.
const forJwk = (text) => text.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
const fromJwk = (text) => toBase64(fromBase64(text.replaceAll("-", "+").replaceAll("_", "/")));

/** Null if this page can sign. Otherwise what is missing, and what to do. */
export async function obstacleToSigning() {
  if (!window.isSecureContext) {
    return (
      "This page came over plain HTTP, where a browser has no WebCrypto to sign with. " +
      "Whoever runs the server must serve it over HTTPS."
    );
  }
  try {
    await sign(await generateKey(), joined());
    return null;
  } catch {
    return (
      "This browser's WebCrypto lacks Ed25519 signatures. " +
      "Use Safari 17, Firefox 129, Chrome 137 or later."
    );
  }
}

/** WebKit on Linux fails to make about one key in 200. */
async function generatePair(attempts) {
  try {
    return await crypto.subtle.generateKey(ED25519, true, ["sign", "verify"]);
  } catch (error) {
    if (error.name !== "OperationError" || attempts === 1) throw error;
    return generatePair(attempts - 1);
  }
}

export async function generateKey() {
  const pair = await generatePair(8);
  const { x, d } = await crypto.subtle.exportKey("jwk", pair.privateKey);
  return { publicKey: fromJwk(x), privateKey: fromJwk(d) };
}

export async function sign({ publicKey, privateKey }, message) {
  const jwk = { kty: "OKP", crv: ED25519, x: forJwk(publicKey), d: forJwk(privateKey) };
  const key = await crypto.subtle.importKey("jwk", jwk, ED25519, false, ["sign"]);
  return toBase64(new Uint8Array(await crypto.subtle.sign(ED25519, key, message)));
}

/** All three are bytes. */
export async function verifies(publicKey, signature, message) {
  const key = await crypto.subtle.importKey("raw", publicKey, ED25519, false, ["verify"]);
  return crypto.subtle.verify(ED25519, key, signature, message);
}

export async function fingerprint(publicKey) {
  return toHex((await sha256(fromBase64(publicKey))).slice(0, 8));
}

/** What a key's file holds. */
export function inFileForm({ publicKey, privateKey }) {
  return { format: FORMAT, version: 1, public_key: publicKey, private_key: privateKey };
}

export async function keyInFile(text) {
  let file = null;
  try {
    file = JSON.parse(text.trim());
  } catch {
    // The parser's own message may quote the secret.
  }
  if (file?.format !== FORMAT) throw new Error("That file is not a player's key.");
  if (file.version !== 1) throw new Error("That key file is of a version that this page lacks.");
  const key = await paired(() => [file.public_key, file.private_key].map(fromBase64));
  if (!key) throw new Error("That key file is damaged: its two keys do not belong together.");
  return key;
}

export function inLinkForm({ publicKey, privateKey }) {
  return toHex(joined(fromBase64(publicKey), fromBase64(privateKey)));
}

/** Null if it is damaged. */
export function keyInLink(hex) {
  return paired(() => [hex.slice(0, 2 * KEY_BYTES), hex.slice(2 * KEY_BYTES)].map(fromHex));
}

/** Not every browser checks that the halves of a key belong together, so a signature is tried. */
async function paired(readHalves) {
  try {
    const halves = readHalves();
    if (halves.some(({ length }) => length !== KEY_BYTES)) return null;
    const [publicKey, privateKey] = halves.map(toBase64);
    const message = joined(FORMAT);
    const signature = fromBase64(await sign({ publicKey, privateKey }, message));
    return (await verifies(halves[0], signature, message)) ? { publicKey, privateKey } : null;
  } catch {
    return null;
  }
}
