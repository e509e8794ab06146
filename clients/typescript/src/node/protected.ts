/** The files that no save may replace, since they cannot be made again: a server's secrets and log. */

import { createReadStream } from "node:fs";
import { realpath, stat } from "node:fs/promises";
import { basename } from "node:path";
import { buffer } from "node:stream/consumers";

const LARGEST_KEY_FILE = 2 ** 20;
const DATABASE_MAGIC = "SQLite format 3\0";
const JOURNAL_MAGICS = ["\x37\x7f\x06\x82", "\x37\x7f\x06\x83", "\xd9\xd5\x05\xf9"];
const SIDE_FILE = /^(.+)-(?:wal|shm|journal)$/s;
const ASCII_ESCAPE = /\\u00[0-7][0-9a-fA-F]/g;
const SECRET_KEYS = /^[^!-~]*\{.*"format"\s*:\s*"tablewright-keys"/s;

export async function checkReplaceable(path: string): Promise<void> {
  let kind: string | undefined;
  try {
    kind = await protectedKind(await followLinks(path));
  } catch (cause) {
    const why = `it cannot be checked for secret keys or a log (${(cause as Error).message})`;
    throw new Error(`Cannot save ${path}: ${why}.`, { cause });
  }
  if (kind) throw new Error(`Cannot save ${path}: it is ${kind}, and is never replaced.`);
}

async function protectedKind(path: string): Promise<string | undefined> {
  // Even one that is not there yet: SQLite would take ours for its own.
  const owner = SIDE_FILE.exec(path)?.[1];
  if (owner && (await isDatabase(owner))) return "part of a database, perhaps a log";
  if (!(await isFile(path))) return undefined;
  if (await isDatabase(path)) return "a database, perhaps a log";
  const content = await startOf(path, LARGEST_KEY_FILE);
  if (JOURNAL_MAGICS.includes(content.slice(0, 4))) return "part of a database, perhaps a log";
  if (holdsSecretKeys(content)) return "a server's secret key file";
  return basename(path) === "api-key" ? "a server's API key" : undefined;
}

/** Closing a live database would drop this process's locks on it. Its journal bears none. */
async function isDatabase(path: string): Promise<boolean> {
  if (!(await isFile(path))) return false;
  if ((await isJournal(`${path}-wal`)) || (await isJournal(`${path}-journal`))) return true;
  return (await startOf(path, DATABASE_MAGIC.length)) === DATABASE_MAGIC;
}

/** A new journal is empty, or starts with zeros until it is synced. */
async function isJournal(path: string): Promise<boolean> {
  const starts = ["", "\0\0\0\0", ...JOURNAL_MAGICS];
  return (await isFile(path)) && starts.includes(await startOf(path, 4));
}

/**
 * It parses no JSON, so that a damaged key file counts too. Without its zero bytes, ASCII reads the
 * same in UTF-8, UTF-16 and UTF-32.
 */
function holdsSecretKeys(content: string): boolean {
  const character = (escape: string) => JSON.parse(`"${escape}"`) as string;
  return SECRET_KEYS.test(content.replaceAll("\0", "").replace(ASCII_ESCAPE, character));
}

async function followLinks(path: string): Promise<string> {
  try {
    return await realpath(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return path;
    throw error;
  }
}

function isFile(path: string): Promise<boolean> {
  return stat(path).then(
    (found) => found.isFile(),
    () => false,
  );
}

/** One character for each byte. */
async function startOf(path: string, size: number): Promise<string> {
  return (await buffer(createReadStream(path, { end: size - 1 }))).toString("latin1");
}
