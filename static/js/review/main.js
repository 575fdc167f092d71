import { reset } from "./cursor.js";
import "./evidence.js";
import "./keys.js";
import "./mouse.js";
import { board } from "./page.js";
import "./pulse.js";

reset(board().dataset.word || new URLSearchParams(location.search).get("word")?.match(/^\d+$/)?.[0]);
document.body.ariaBusy = false;
