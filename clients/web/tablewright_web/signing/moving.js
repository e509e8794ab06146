// Taking a seat's key to another device, by a link or as a file. A cut never travels.

import { ask } from "../connection.js";
import { copyField, confirmed } from "../dialogs.js";
import { byId } from "../drawing/elements.js";
import { writeLink } from "../links.js";
import { attempt, showProblem } from "../screen.js";
import { inLinkForm, keyInFile, keyInLink, obstacleToSigning } from "./player-key.js";

const LARGEST_KEY_FILE = 4096;

export function setUpMoving(table) {
  const [dialog, field] = [byId("moving"), byId("seat-link")];
  byId("move-seat").onclick = () => {
    field.value = writeLink({ ...table.signer.invitation, key: inLinkForm(table.signer.key) });
    dialog.showModal();
  };
  field.onfocus = () => field.select();
  byId("copy-seat-link").onclick = attempt(() => copyField(field, byId("seat-link-copied")));
  byId("close-moving").onclick = () => dialog.close();
  dialog.onclose = () => (field.value = byId("seat-link-copied").textContent = "");

  const chooser = byId("key-file");
  byId("use-key-file").onclick = () => chooser.click();
  chooser.onchange = async () => {
    showProblem(null);
    await useKeyFile(table, chooser.files[0]).catch(showProblem);
    chooser.value = "";
  };
}

/** For a link that carries a key. The key is kept only if it sits there, and the player knows the link. */
export async function takeOverSeat(signer, offered) {
  const obstacle = await obstacleToSigning();
  if (obstacle) throw new Error(`Your seat cannot move here. ${obstacle}`);
  const key = await keyInLink(offered);
  if (!key) throw new Error("The key in that link is damaged. Check that all of it was copied.");
  if (key.publicKey === signer.key?.publicKey) return;
  if (!(await signer.claim(key))) throw new Error("The key in that link is not in this seat.");
  const risk =
    "Go on only if you made this link yourself, on your other device. " +
    "Whoever made it has the seat's key, and can see your cards unnoticed.";
  if (await confirmed("Move your seat here?", risk, "Move it here")) await signer.adopt(key);
}

/** Choosing the file is the press that takes an empty seat. */
async function useKeyFile({ signer, setup, access }, file) {
  const key = await keyInFile(await file.slice(0, LARGEST_KEY_FILE).text());
  const { roster } = (await ask("GetGame", access)).update;
  const seated = roster.places[signer.seat].publicKey;
  const wanted = seated || setup.playerKeys?.[signer.seat];
  if (wanted && key.publicKey !== wanted) throw new Error("That is not the key of this seat.");
  await signer.adopt(key);
  if (!seated) await signer.sit();
  location.reload();
}
