import { randomUUID } from "node:crypto";
import { createReadStream, type Stats, statSync } from "node:fs";
import { link, readFile, rename, rm, writeFile } from "node:fs/promises";
import { buffer } from "node:stream/consumers";

type Kind = "record" | "receipt" | "public-keys" | "sheet";

/** A failure leaves no part of the new file, and does not harm an older one. */
export async function replaceFile(path: string, kind: Kind, content: string): Promise<void> {
  await checkReplaceable(path, kind);
  await writeWhole(path, content, 0o666, rename);
}

/** The same, but the file keeps its receipts, and gets those that it lacks. */
export async function addReceipts(path: string, content: string): Promise<void> {
  await checkReplaceable(path, "receipt");
  const held = regularFile(path) ? await readFile(path, "utf8") : "";
  const receipts = new Set((held + content).split(/(?<=\}\n)/));
  await writeWhole(path, [...receipts].join(""), 0o666, rename);
}

/** The same for a key, which only its owner may read. */
export async function saveSecret(
  path: string,
  content: string,
  holdsIt: () => Promise<boolean>,
): Promise<void> {
  const found = regularFile(path);
  if (found?.size && !(await holdsIt())) {
    throw new Error(
      `Cannot save ${path}: it is neither empty nor this key, so it is not replaced.`,
    );
  }
  // Unlike a renaming, a link fails if another key has been saved there meanwhile.
  await writeWhole(path, content, 0o600, found ? rename : link);
}

async function writeWhole(path: string, content: string, mode: number, put: typeof rename) {
  const draft = `${path}.${randomUUID()}.part`;
  try {
    await writeFile(draft, content, { flag: "wx", mode, flush: true });
    await put(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
}

function regularFile(path: string): Stats | undefined {
  const found = statSync(path, { throwIfNoEntry: false });
  if (found && !found.isFile()) throw new Error(`Cannot save ${path}: it is not a regular file.`);
  return found;
}

/** Allows only an empty file or one of the same kind, so a wrong path costs no key or log. */
async function checkReplaceable(path: string, kind: Kind): Promise<void> {
  if (!regularFile(path)) return;
  const start = (await buffer(createReadStream(path, { end: 255 }))).toString();
  const own =
    kind === "sheet"
      ? /^game [^\n]*\nplayers /
      : RegExp(`^\\{\\s*"format":\\s*"tablewright-${kind}"`);
  if (start && !own.test(start)) {
    const why = `it is neither empty nor a ${kind} file, so it is not replaced`;
    throw new Error(`Cannot save ${path}: ${why}.`);
  }
}
