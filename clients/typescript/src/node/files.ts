import { randomUUID } from "node:crypto";
import { rename, rm, writeFile } from "node:fs/promises";

import { checkReplaceable } from "./protected.js";

/** A failure leaves no part of the new file, and does not harm an older one. */
export async function replaceFile(path: string, content: string): Promise<void> {
  await checkReplaceable(path);
  const draft = `${path}.${randomUUID()}.part`;
  try {
    await writeFile(draft, content, { flag: "wx", flush: true });
    await rename(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
}
