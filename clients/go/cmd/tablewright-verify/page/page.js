// The form and the report. Every check, and every sentence about a game, comes from the Go program.

const LARGEST_FILE = 256 * 2 ** 20;
const KEY_IN_BASE64 = /^[A-Za-z0-9+/]{43}=$/;
const ROLES = {
  record: "Record",
  publicKeys: "The server's public keys",
  receipts: "Receipts",
  playerKey: "Your secret key",
  unknown: "Not a record, receipt or key",
  unreadable: "Cannot be read",
};
const VERDICTS = {
  sound: ["Sound", "This page finds no fault in the record."],
  unsound: ["Unsound", "A check has failed. Keep the record and your receipts as evidence."],
  unverified: ["Unverified", "Anyone could have signed this record. Add the server's public keys."],
  cannot_judge: ["Cannot judge", "No check has failed, but this page cannot make them all."],
};
const AWAITS_SEED =
  "The record stops before the game's end, so its deals are not checked. Check again with the whole game.";

const byId = (id) => document.getElementById(id);
const report = byId("report");
/** By name, each file's `bytes` and `role`. */
const files = new Map();
/** Settles once every file that has been chosen is read. */
let reading = Promise.resolve();
const verifier = start();

/** A mistake in the form, whose message is for the reader. */
class Mistake extends Error {}

async function start() {
  if (!globalThis.WebAssembly || !globalThis.DecompressionStream) {
    throw new Error("this browser is too old, or has WebAssembly turned off");
  }
  const packed = atob(byId("wasm").textContent);
  const bytes = new Uint8Array(packed.length).map((_, index) => packed.charCodeAt(index));
  const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const go = new globalThis.Go();
  const program = await new Response(unpacked).arrayBuffer();
  go.run((await WebAssembly.instantiate(program, go.importObject)).instance);
  return globalThis.verifier;
}

/** Strings among the children become text, never markup. */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** A file that cannot be read stays in the list, so that no check passes without it. */
async function add(chosen) {
  report.replaceChildren();
  const { roleOf } = await verifier;
  for (const file of chosen) {
    const buffer = file.size <= LARGEST_FILE && (await file.arrayBuffer().catch(() => null));
    const bytes = new Uint8Array(buffer || 0);
    files.set(nameFor(file.name, bytes), { bytes, role: buffer ? roleOf(bytes) : "unreadable" });
    showFiles();
  }
}

/** Another file of the same name, such as a second `receipt.json`, is evidence too. */
function nameFor(name, bytes) {
  for (let copy = 1; ; copy++) {
    const free = copy === 1 ? name : `${name} (${copy})`;
    const held = files.get(free)?.bytes ?? bytes;
    if (held.length === bytes.length && held.every((byte, at) => byte === bytes[at])) return free;
  }
}

function showFiles() {
  const items = [...files].map(([name, { role }]) => {
    const remove = element("button", { type: "button" }, "Remove");
    remove.setAttribute("aria-label", `Remove ${name}`);
    remove.addEventListener("click", () => {
      files.delete(name);
      report.replaceChildren();
      showFiles();
      byId("files").focus();
    });
    const label = element(
      "strong",
      { className: ["unknown", "unreadable"].includes(role) ? "warning" : "" },
      ROLES[role],
    );
    return element(
      "li",
      {},
      element("span", {}, label, element("bdi", { className: "hint" }, name)),
      remove,
    );
  });
  byId("chosen").replaceChildren(...items);
}

function pastedKey(id, subject) {
  const key = byId(id).value.replace(/[\s"]/g, "");
  if (key && !KEY_IN_BASE64.test(key)) {
    throw new Mistake(`${subject} must be in base64: 44 characters, the last of them =.`);
  }
  return key ? [key] : [];
}

function request() {
  const named = (...roles) =>
    [...files.keys()].filter((name) => roles.includes(files.get(name).role));
  const [unreadable] = named("unreadable");
  if (unreadable) {
    throw new Mistake(`Cannot read ${unreadable}. It may be a folder, or larger than any record.`);
  }
  const playerKeys = [...pastedKey("player-key", "Your public key"), ...named("playerKey")];
  const name = byId("player-name").value.trim();
  if (name && playerKeys.length !== 1) {
    throw new Mistake("With your name, give just one key of your own: pasted, or as a file.");
  }
  // A file of no known kind is tried as a record, so that the report says what is wrong with it.
  const records = named("record", "unknown");
  if (!records.length) {
    throw new Mistake("Choose the game's record. Its name usually ends in .record.jsonl.");
  }
  return {
    records,
    publicKeys: [...pastedKey("server-key", "The server's public key"), ...named("publicKeys")],
    receipts: named("receipts"),
    playerKeys: playerKeys.map((key) => (name ? `${name}=${key}` : key)),
  };
}

async function check() {
  report.replaceChildren(element("p", {}, "Checking…"));
  const { verify } = await verifier;
  await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
  await reading;
  const asked = JSON.stringify(request());
  const contents = new Map([...files].map(([name, { bytes }]) => [name, bytes]));
  const { games, brokenRounds, errors, summary } = JSON.parse(verify(asked, contents));
  show(
    ...(errors.length
      ? [problem(games.length ? "Not all was checked" : "Not checked", errors)]
      : []),
    ...(brokenRounds.length ? [problem("Unsound round", brokenRounds, "unsound")] : []),
    ...(games.length > 1 ? [element("p", {}, summary)] : []),
    ...games.map(gameReport),
  );
}

function gameReport({ verdict, awaitsSeed, facts, cause, keys, table, ledger, checked, caveats }) {
  const [title, meaning] = VERDICTS[verdict];
  const [id, ...result] = facts;
  const scope = [checked, ...caveats].filter(Boolean).map((text) => ({ text }));
  return element(
    "article",
    { className: verdict },
    element("h2", {}, title),
    awaitsSeed && verdict === "sound"
      ? element("p", { className: "warning" }, AWAITS_SEED)
      : element("p", {}, meaning),
    cause && element("p", { className: "cause" }, ...withCode(cause)),
    element("p", { className: "facts" }, `Game ${id}`, element("br", {}), result.join(" · ")),
    ...remarks("Your key", keys),
    ...remarks("At the table", table),
    ...remarks("In the ledger", ledger.text ? [ledger] : []),
    ...remarks("What is checked, and what is not", scope),
  );
}

function remarks(heading, list) {
  if (!list?.length) return [];
  const items = list.map(({ text, isWarning }) =>
    element("li", { className: isWarning ? "warning" : "" }, ...withCode(text)),
  );
  return [element("h3", {}, heading), element("ul", {}, ...items)];
}

function withCode(text) {
  const parts = text.split(/`(tablewright audit)`/);
  return parts.map((part, index) => (index % 2 ? element("code", {}, part) : part));
}

function problem(title, sentences, className = "error") {
  const paragraphs = sentences.map((sentence) => element("p", {}, sentence));
  return element("article", { className }, element("h2", {}, title), ...paragraphs);
}

function show(...parts) {
  report.replaceChildren(...parts);
  report.focus({ preventScroll: true });
  report.scrollIntoView();
}

function fail(error) {
  const isMistake = error instanceof Mistake;
  show(
    problem("Not checked", [
      isMistake ? error.message : `The verifier cannot run: ${error.message}.`,
    ]),
  );
}

function take(list) {
  const chosen = [...list];
  reading = reading.then(() => add(chosen)).catch(fail);
}

function takeChosen() {
  take(byId("files").files);
  byId("files").value = "";
}

byId("files").addEventListener("change", takeChosen);
// On a slow line, files can be chosen before this script has arrived.
takeChosen();
// A report never stays beside a form that has changed.
byId("keys").addEventListener("input", () => report.replaceChildren());
byId("form").addEventListener("submit", (event) => {
  event.preventDefault();
  check().catch(fail);
});
for (const type of ["dragover", "dragleave", "drop"]) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dragging", type === "dragover");
    if (type === "drop") take(event.dataTransfer.files);
  });
}
