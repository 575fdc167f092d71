// Other people's edits, and who else is here. The board is drawn again only while the reviewer is at rest.

import { isPicking } from "./commands.js";
import * as cursor from "./cursor.js";
import { board, byId, conceptUrl, say } from "./page.js";
import { reloadQueue } from "./queue.js";
import { refresh, request } from "./server.js";
import { idleFor, takeTurn } from "./turns.js";

const BEAT_MS = 3_000;
const AT_REST_MS = 1_500;
const QUEUE_EVERY_MS = 20_000;
let queueState = null;
let queueLoaded = 0;

const atRest = () => idleFor() > AT_REST_MS && !byId("dialog").open && !cursor.hasSelection() && !isPicking() && !document.activeElement.matches("#head input");

async function beat() {
  const { concept, version, proposal, view } = board().dataset;
  const queue = Date.now() - queueLoaded > QUEUE_EVERY_MS ? "yes" : "";
  const news = JSON.parse((await request(conceptUrl(concept, "pulse/"), { version, proposal, view, queue })).text);
  if (board().dataset.concept !== concept || board().dataset.version !== version) return;
  byId("others").textContent = news.others.length ? `Also here: ${news.others.join(", ")}` : "";
  if (!atRest()) return;
  const edited = String(news.version) !== version;
  // A newer proposal never replaces the one on screen; a first one fills the gap.
  if (edited || (news.proposal && !proposal)) {
    takeTurn(async () => {
      await refresh();
      say(edited ? news.last_edit : "Sets have been proposed.", "prompt");
    });
  } else if (queue) {
    if (queueState !== null && news.queue !== queueState) await reloadQueue({ keepPlace: true, wanted: atRest });
    [queueState, queueLoaded] = [news.queue, Date.now()];
  }
}

async function keepBeating() {
  // A missed beat harms nothing: an edit that cannot be saved says so itself.
  if (!document.hidden) await beat().catch(() => {});
  setTimeout(keepBeating, BEAT_MS);
}

keepBeating();
