// The form that starts a table. Its games and their table rules come from the server.

import { ask } from "./connection.js";
import { createTable } from "./create.js";
import { byId, html } from "./drawing/elements.js";
import { clearFault, Fault, faultBehind, readClock, showFault } from "./form-faults.js";
import { attempt, showScreen } from "./screen.js";
import { obstacleToSigning } from "./signing/player-key.js";
import { showTableList } from "./table-list.js";

const HOLDERS = {
  me: { word: "Me", stockName: "Host" },
  guest: { word: "Guest", stockName: "Guest" },
  quick: { word: "Quick bot", stockName: "Bot", level: "BOT_LEVEL_QUICK" },
  strong: { word: "Strong bot", stockName: "Bot", level: "BOT_LEVEL_STRONG" },
};

const form = byId("start-form");
const fields = form.elements;
const all = (name) => [...form.querySelectorAll(`[name="${name}"]`)];

export async function showStart() {
  const [{ rulesets }, obstacle] = await Promise.all([ask("ListRulesets"), obstacleToSigning()]);
  const chosen = () => rulesets.find(({ name }) => name === new FormData(form).get("game"));

  byId("games").replaceChildren(...rulesets.map(gameChoice));
  byId("games").onchange = () => offerGame(chosen());
  fields.count.onchange = () => offerSeats(chosen());
  fields.clocked.onchange = fields.timeout.onchange = offerClock;
  byId("holders").onchange = ({ target }) => seatHolders(target);
  fields.signed.onchange = offerSigning;
  fields.signed.checked = !obstacle;
  fields.signed.disabled = Boolean(obstacle);
  byId("cannot-sign").hidden = !obstacle;
  byId("obstacle").textContent = obstacle;
  form.oninput = clearFault;
  form.onsubmit = attempt(() => submit(chosen()));
  offerGame(chosen());
  offerClock();
  showTableList();
  showScreen("start");
}

function gameChoice({ name, title, playerCounts }, index) {
  const counts = new Intl.ListFormat("en-GB", { type: "disjunction" }).format(
    playerCounts.map(String),
  );
  return html(
    "label",
    {},
    html("input", { type: "radio", name: "game", value: name, checked: index === 0 }),
    html("b", {}, title),
    html("small", {}, `${counts} players`),
  );
}

function offerGame(ruleset) {
  const { playerCounts, defaultPlayerCount, tableRules = [] } = ruleset;
  fields.count.replaceChildren(...playerCounts.map((count) => new Option(count)));
  fields.count.value = defaultPlayerCount;
  offerSeats(ruleset);
  byId("rules").replaceChildren(...tableRules.map(ruleRow));
  byId("table-rules").hidden = tableRules.length === 0;
}

/** Rows that stay keep what was typed in them. */
function offerSeats({ botLevels }) {
  const rows = [...byId("holders").children];
  const length = Number(fields.count.value);
  byId("holders").replaceChildren(...Array.from({ length }, (_, s) => rows[s] ?? seatRow(s)));
  all("holder").forEach((holder, seat) => offerHolders(holder, seat, botLevels));
  byId("partners").hidden = length !== 4;
  seatHolders();
}

function seatRow(seat) {
  const label = `Seat ${seat + 1}`;
  return html(
    "li",
    {},
    html("input", { name: "player", "aria-label": `${label}: name`, maxlength: 64 }),
    html("select", { name: "holder", "aria-label": `${label}: played by` }),
  );
}

/** In a game with one bot, a seat that was the strong bot's goes to that one. */
function offerHolders(field, seat, botLevels) {
  const wanted = field.value || (seat === 0 ? "me" : "guest");
  const options = Object.entries(HOLDERS)
    .filter(([, { level }]) => !level || botLevels.includes(level))
    .map(([holder, { word }]) => new Option(word, holder));
  field.replaceChildren(...options);
  field.value = options.some(({ value }) => value === wanted) ? wanted : "quick";
}

/** The host has one seat at most. A name that is left empty is the one that its field suggests. */
function seatHolders(changed) {
  all("holder").forEach((holder, seat) => {
    const hostMoved = changed?.name === "holder" && changed.value === "me" && changed !== holder;
    if (hostMoved && holder.value === "me") holder.value = "guest";
    const number = holder.value === "me" ? "" : ` ${seat + 1}`;
    all("player")[seat].placeholder = HOLDERS[holder.value].stockName + number;
  });
  const hasLevels = form.querySelector('[name="holder"] [value="strong"]');
  byId("levels").hidden = !hasLevels || botSeats().length === 0;
  offerSigning();
}

function hasSeveralPeople() {
  return all("holder").length - botSeats().length > 1;
}

function offerSigning() {
  byId("fair-play").hidden = !hasSeveralPeople();
  byId("if-signed").hidden = !fields.signed.checked;
  byId("if-unsigned").hidden = fields.signed.checked;
}

function botSeats() {
  const seats = all("holder").map((holder, seat) => ({ seat, level: HOLDERS[holder.value].level }));
  return seats.filter(({ level }) => level);
}

function ruleRow({ name, defaultValue = "", description = "" }) {
  const field = ruleField(defaultValue, description);
  Object.assign(field, { name: "rule", id: `rule-${name}` }).dataset.rule = name;
  field.setAttribute("aria-describedby", `about-${name}`);
  return html(
    "li",
    { class: defaultValue.length > 16 && "long" },
    html("label", { for: field.id }, name.replaceAll("_", " ")),
    field,
    html("small", { id: `about-${name}` }, description),
  );
}

/** A rule has no type, but its default shows a switch, and "open: … one_round: …" a choice. */
function ruleField(value, description) {
  if (["true", "false"].includes(value)) {
    return html("input", { type: "checkbox", checked: value === "true" });
  }
  const choices = Array.from(description.matchAll(/(?:^|\. )(\w+): /g), (match) => match[1]);
  if (choices.length > 1 && choices.includes(value)) {
    const option = (choice) => new Option(choice, choice, false, choice === value);
    return html("select", {}, choices.map(option));
  }
  return html("input", { value, autocapitalize: "off", spellcheck: "false" });
}

function offerClock() {
  byId("clock").hidden = byId("clock").disabled = !fields.clocked.checked;
  byId("time-outs").hidden = fields.timeout.value !== "ON_TIMEOUT_BOT_MOVES";
}

async function submit(ruleset) {
  clearFault();
  try {
    await start(ruleset);
  } catch (error) {
    const fault = faultBehind(error);
    if (!(fault instanceof Fault)) throw error;
    showFault(fault);
  }
}

function start(ruleset) {
  const holders = all("holder").map((holder) => holder.value);
  const rules = all("rule").map((field) => [
    field.dataset.rule,
    field.type === "checkbox" ? String(field.checked) : field.value.trim(),
  ]);
  const request = {
    ruleset: ruleset.name,
    players: all("player").map((field) => field.value.trim() || field.placeholder),
    bots: botSeats(),
    tableRules: Object.fromEntries(rules.filter(([, value]) => value)),
  };
  if (fields.clocked.checked) request.clock = readClock();
  if (hasSeveralPeople()) {
    request.playersSign = fields.signed.checked;
    if (!fields.hints.checked) request.hints = "HINTS_NONE";
    else if (request.playersSign) request.hints = "HINTS_QUICK";
  }
  return createTable(request, holders.indexOf("me"));
}
