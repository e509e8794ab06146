/** A player's key and its file. */

import assert from "node:assert/strict";
import { mkdtemp, readdir, readFile, rm, stat, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test, type TestContext } from "node:test";
import { inspect } from "node:util";

import { Client, PlayerKey } from "tablewright-client";

async function folderFor(t: TestContext): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), "keys-"));
  t.after(() => rm(folder, { recursive: true }));
  return folder;
}

const fieldsOf = (key: PlayerKey) => JSON.parse(key.text()) as Record<string, string>;

test("printing a key shows only its fingerprint", async () => {
  const key = await PlayerKey.generate();
  const printed = inspect(key, { showHidden: true, depth: null, compact: true, breakLength: 999 });
  assert.equal(printed, `PlayerKey { fingerprint: '${key.fingerprint}', [publicKey]: [Getter] }`);
  assert.equal(JSON.stringify(key), `{"fingerprint":"${key.fingerprint}"}`);
});

test("a key is made though the engine fails once, as WebKit's does by chance", async (t) => {
  const fail = () => Promise.reject(new DOMException("", "OperationError"));
  t.mock.method(crypto.subtle, "generateKey", fail, { times: 1 });
  assert.equal((await PlayerKey.generate()).publicKey.length, 32);
});

test("a saved key is its owner's alone, and loads however an editor saves it", async (t) => {
  const [key, path] = [await PlayerKey.generate(), join(await folderFor(t), "ann.key.json")];
  await key.save(path);
  assert.equal((await stat(path)).mode & 0o777, 0o600);
  const edited = `\uFEFF${JSON.stringify({ note: "Ann", ...fieldsOf(key) }, null, "\t")}\r\n`;
  for (const encoding of ["utf8", "utf16le"] as const) {
    await writeFile(path, edited, encoding);
    assert.deepEqual((await PlayerKey.load(path)).publicKey, key.publicKey);
  }
  await key.save(path);
  assert.equal(await readFile(path, "utf8"), key.text());
});

test("of two keys saved to one path at once, one is kept, and no other save replaces it", async (t) => {
  const folder = await folderFor(t);
  const path = join(folder, "key.json");
  const keys = [await PlayerKey.generate(), await PlayerKey.generate()];
  const saves = await Promise.allSettled(keys.map((key) => key.save(path)));
  const kept = keys.filter((_, index) => saves[index]?.status === "fulfilled");
  await assert.rejects((await PlayerKey.generate()).save(path), /neither empty nor this key/);
  const client = new Client(process.env.TABLEWRIGHT_SERVER);
  t.after(() => {
    client.close();
  });
  await assert.rejects((await client.createGame("pepper")).saveReceipt(path), /not replaced/);
  assert.deepEqual(
    [await readFile(path, "utf8")],
    kept.map((key) => key.text()),
  );
  assert.deepEqual(await readdir(folder), ["key.json"]);
});

test("text that is no key is refused with the cause, and is never quoted", async () => {
  const own = fieldsOf(await PlayerKey.generate());
  const secret = own.private_key ?? "";
  const changed = (fields: object) => JSON.stringify({ ...own, ...fields });
  const faults: [string, RegExp][] = [
    [`x${secret}`, /not JSON/],
    ["null", /format/],
    [changed({ format: "tablewright-receipt" }), /format/],
    [changed({ version: 2 }), /version/],
    [changed({ private_key: undefined }), /private_key is not 32 bytes/],
    [changed({ private_key: secret.slice(0, -1) }), /private_key is not 32 bytes/],
    [changed({ public_key: `${"A".repeat(42)}B=` }), /public_key is not 32 bytes/],
    [changed({ public_key: `${"A".repeat(43)}=` }), /not that of/],
    [changed({ public_key: fieldsOf(await PlayerKey.generate()).public_key }), /not that of/],
  ];
  for (const [text, cause] of faults) {
    await assert.rejects(PlayerKey.parse(text), (error) => {
      assert(error instanceof SyntaxError && !inspect(error).includes(secret.slice(0, 8)));
      return cause.test(error.message);
    });
  }
});
