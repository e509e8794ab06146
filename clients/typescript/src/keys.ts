/** A player's Ed25519 key and the text of its file, by WebCrypto in Node.js and in a browser alike. */

import { base64Decode, base64Encode } from "@bufbuild/protobuf/wire";

import { jsonFile } from "./proofs.js";

const FORMAT = "tablewright-player-key";
const ALGORITHM = "Ed25519";
/** WebKit on Linux fails to make about one key in 200. */
const ATTEMPTS_TO_GENERATE = 8;
const PROBE = new TextEncoder().encode(FORMAT);

/** @internal */
export interface KeyParts {
  publicKey: Uint8Array;
  privateKey: Uint8Array;
  fingerprint: string;
  signingKey: CryptoKey;
}

/** What a player signs with. One key serves for any number of games. Only `text` shows its secret. */
export class PlayerKey {
  /** The public key, short enough for people to compare. */
  readonly fingerprint: string;
  readonly #parts: KeyParts;

  /** @internal */
  constructor(parts: KeyParts) {
    this.fingerprint = parts.fingerprint;
    this.#parts = parts;
  }

  /** A new key. It fails in a page that has no WebCrypto, or no Ed25519. */
  static async generate<Class extends typeof PlayerKey>(this: Class): Promise<Class["prototype"]> {
    const pair = await withEd25519(newPair);
    const { x = "", d = "" } = await crypto.subtle.exportKey("jwk", pair.privateKey);
    return new this(await partsOf(base64Decode(x), base64Decode(d)));
  }

  /** Reads the text of a key's file, from any client. Other text is a `SyntaxError`. */
  static async parse<Class extends typeof PlayerKey>(
    this: Class,
    text: string,
  ): Promise<Class["prototype"]> {
    const file = fieldsOf(text);
    const halves = [bytesIn(file, "public_key"), bytesIn(file, "private_key")] as const;
    try {
      const parts = await partsOf(...halves);
      if (await halvesMatch(parts)) return new this(parts);
    } catch (error) {
      if ((error as Error).name !== "DataError") throw error; // Some engines check as they import.
    }
    throw notAKey("its public_key is not that of its private_key");
  }

  /** The 32 bytes to give to others, as for `playerKeys`. */
  get publicKey(): Uint8Array {
    return this.#parts.publicKey.slice();
  }

  /** The text of the key's file. Whoever has it can play as you. */
  text(): string {
    return jsonFile(FORMAT, {
      public_key: base64Encode(this.#parts.publicKey),
      private_key: base64Encode(this.#parts.privateKey),
    });
  }

  /** @internal */
  async sign(message: Uint8Array): Promise<Uint8Array> {
    const { signingKey } = this.#parts;
    return new Uint8Array(await crypto.subtle.sign(ALGORITHM, signingKey, message.slice()));
  }
}

/** @internal */
export async function sha256(bytes: Uint8Array): Promise<Uint8Array> {
  return new Uint8Array(await crypto.subtle.digest("SHA-256", bytes.slice()));
}

/** @internal */
export async function verifies(publicKey: Uint8Array, signature: Uint8Array, message: Uint8Array) {
  const { subtle } = crypto;
  try {
    const key = await subtle.importKey("raw", publicKey.slice(), ALGORITHM, false, ["verify"]);
    return await subtle.verify(ALGORITHM, key, signature.slice(), message.slice());
  } catch (error) {
    if ((error as Error).name !== "DataError") throw error;
    return false; // It is no key.
  }
}

async function newPair(subtle: SubtleCrypto): Promise<CryptoKeyPair> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await subtle.generateKey(ALGORITHM, true, ["sign"]);
    } catch (error) {
      if ((error as Error).name !== "OperationError" || attempt === ATTEMPTS_TO_GENERATE)
        throw error;
    }
  }
}

async function partsOf(publicKey: Uint8Array, privateKey: Uint8Array): Promise<KeyParts> {
  // Not PKCS #8, in which WebKit on Linux refuses a private key that starts with a zero.
  const jwk = {
    kty: "OKP",
    crv: ALGORITHM,
    x: base64Encode(publicKey, "url"),
    d: base64Encode(privateKey, "url"),
  };
  const signingKey = await withEd25519((subtle) =>
    subtle.importKey("jwk", jwk, ALGORITHM, false, ["sign"]),
  );
  const start = (await sha256(publicKey)).subarray(0, 8);
  const fingerprint = Array.from(start, (byte) => byte.toString(16).padStart(2, "0")).join("");
  return { publicKey, privateKey, fingerprint, signingKey };
}

async function halvesMatch({ publicKey, signingKey }: KeyParts): Promise<boolean> {
  const signature = await crypto.subtle.sign(ALGORITHM, signingKey, PROBE);
  return verifies(publicKey, new Uint8Array(signature), PROBE);
}

async function withEd25519<T>(use: (subtle: SubtleCrypto) => Promise<T>): Promise<T> {
  if (!(crypto as Partial<Crypto>).subtle) {
    throw new Error("Signing needs WebCrypto, which a page has only on HTTPS or on localhost.");
  }
  try {
    return await use(crypto.subtle);
  } catch (cause) {
    if ((cause as Error).name !== "NotSupportedError") throw cause;
    throw new Error("Signing needs Ed25519, which this browser lacks. Use a newer one.", { cause });
  }
}

function fieldsOf(text: string): Record<string, unknown> {
  let file: Record<string, unknown> | null;
  try {
    file = JSON.parse(text.trim()) as typeof file; // `trim` takes a byte order mark too.
  } catch {
    throw notAKey("it is not JSON"); // The parser's own complaint would quote the key.
  }
  if (file?.format !== FORMAT) throw notAKey(`its format is not "${FORMAT}"`);
  if (file.version !== 1)
    throw notAKey("its version is not 1, the only one that this client reads");
  return file;
}

function bytesIn(file: Record<string, unknown>, name: string): Uint8Array {
  const text = file[name];
  if (typeof text === "string" && /^[A-Za-z0-9+/]{43}=$/.test(text)) {
    const bytes = base64Decode(text);
    if (base64Encode(bytes) === text) return bytes;
  }
  throw notAKey(`its ${name} is not 32 bytes in base64`);
}

function notAKey(why: string): SyntaxError {
  return new SyntaxError(`The text is not a player's key: ${why}.`);
}
