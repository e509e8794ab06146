// Stepping through a game that is over, as is any round. By then any token may see every seat's cards.

import { collect } from "./api.js";
import { persist } from "./connection.js";
import { byId } from "./drawing/elements.js";
import { drawFelt } from "./felt.js";
import { drawScoreboard } from "./scoreboard.js";
import { drawScoring } from "./scoring.js";
import { redraw, say } from "./screen.js";
import { scenesFor, storyEntry, TOLD } from "./story.js";

const MOVE_MS = 1000;
const STORY_ENTRIES = 30;

/** There is one for the page, so that a replay that starts again stops the one before. */
let timer = null;

export async function showReplay(table) {
  const request = { ...table.access, include: { ...TOLD, seats: [...table.setup.players.keys()] } };
  const updates = (await persist(() => collect("WatchGame", request))).map(({ update }) => update);
  // While a round ran, an onlooker was not told where each hand ended.
  for (const update of updates) table.handScores.note(update);
  const scenes = [];
  for (const update of updates) scenes.push(...scenesFor(table.game, scenes.at(-1), update));
  scenes.splice(
    0,
    scenes.findIndex(({ picture }) => picture),
  );
  const slider = byId("slider");

  function goTo(index, keepsPlaying = false) {
    slider.value = index;
    const at = slider.valueAsNumber;
    const scene = scenes[at];
    const place = `Move ${scene.update.position ?? 0} of ${updates.length - 1}`;
    slider.ariaValueText = place;
    say(byId("waiting-for"), place);
    drawFelt(table.game, scene, null);
    drawScoreboard(table, scene.update, { ...scene.update, deadlineMs: null });
    drawScoring(table, scene, null);
    const told = scenes.slice(Math.max(0, at + 1 - STORY_ENTRIES), at + 1);
    redraw(byId("story"), told.reverse().map(storyEntry));
    say(byId("replay-story"), storyEntry(scene)?.textContent);

    clearTimeout(timer);
    const goesOn = keepsPlaying && at < scenes.length - 1;
    timer = goesOn ? setTimeout(() => goTo(at + 1, true), scene.dwell * MOVE_MS) : null;
    byId("autoplay").textContent = goesOn ? "Stop" : "Play";
  }

  slider.max = scenes.length - 1;
  slider.oninput = () => goTo(slider.value);
  byId("back").onclick = () => goTo(slider.valueAsNumber - 1);
  byId("next").onclick = () => goTo(slider.valueAsNumber + 1);
  byId("autoplay").onclick = () =>
    timer ? goTo(slider.value) : goTo(slider.value === slider.max ? 0 : slider.value, true);

  // The whole story is redrawn at each step, so a screen reader is told only of the newest part.
  byId("story-log").ariaLive = "off";
  byId("timeline").hidden = false;
  byId("game").classList.remove("no-view");
  goTo(0);
  slider.focus({ preventScroll: true });
  byId("play-area").scrollIntoView();
}
