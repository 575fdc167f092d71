// Other people's edits, and who else is here. The board is drawn again only while the reviewer is at rest.

import * as cursor from "./cursor.js";
import { board, byId, conceptUrl, say } from "./page.js";
import { lookAhead, reloadQueue } from "./queue.js";
import { refresh, request } from "./server.js";
import { idleFor, takeTurn } from "./turns.js";

const BEAT_MS = 3_000;
const AT_REST_MS = 1_500;
const QUEUE_EVERY_MS = 15_000;
let queueState = null;
let queueLoaded = 0;
let aheadState = null;

const atRest = () => idleFor() > AT_REST_MS && !byId("dialog").open && !cursor.hasSelection();

async function beat() {
  const { concept, version, proposal, view } = board().dataset;
  const news = JSON.parse((await request(conceptUrl(concept, "pulse/"), { proposal, view })).text);
  if (board().dataset.concept !== concept || board().dataset.version !== version) return;
  if (news.queue !== aheadState && aheadState !== null) lookAhead();
  aheadState = news.queue;
  byId("others").textContent = news.others.length ? `Also here: ${news.others.join(", ")}` : "";
  if (!atRest()) return;
  const edited = String(news.version) !== version;
  // A newer proposal never replaces the one on screen; a first one fills the gap.
  if (edited || (news.proposal && !proposal)) {
    takeTurn(async () => {
      await refresh();
      say(edited ? news.last_edit : "Sets have been proposed.", "prompt");
    });
  } else if (news.queue !== queueState && Date.now() - queueLoaded > QUEUE_EVERY_MS) {
    if (queueState !== null) await reloadQueue({ keepPlace: true, wanted: atRest });
    [queueState, queueLoaded] = [news.queue, Date.now()];
  }
}

async function keepBeating() {
  // A missed beat harms nothing: an edit that cannot be saved says so itself.
  if (!document.hidden) await beat().catch(() => {});
  setTimeout(keepBeating, BEAT_MS);
}

keepBeating();
