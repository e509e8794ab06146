import { randomUUID } from "node:crypto";
import { createReadStream, statSync } from "node:fs";
import { rename, rm, writeFile } from "node:fs/promises";
import { buffer } from "node:stream/consumers";

type Kind = "record" | "receipt" | "public-keys" | "sheet";

/** A failure leaves no part of the new file, and does not harm an older one. */
export async function replaceFile(path: string, kind: Kind, content: string): Promise<void> {
  await checkReplaceable(path, kind);
  const draft = `${path}.${randomUUID()}.part`;
  try {
    await writeFile(draft, content, { flag: "wx", flush: true });
    await rename(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
}

/** Allows only an empty file or one of the same kind, so a wrong path costs no key or log. */
async function checkReplaceable(path: string, kind: Kind): Promise<void> {
  const found = statSync(path, { throwIfNoEntry: false });
  if (!found) return;
  if (!found.isFile()) throw new Error(`Cannot save ${path}: it is not a regular file.`);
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
