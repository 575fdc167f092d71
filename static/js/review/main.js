import { reset } from "./cursor.js";
import "./evidence.js";
import "./keys.js";
import "./mouse.js";
import "./pulse.js";

reset(new URLSearchParams(location.search).get("word")?.match(/^\d+$/)?.[0]);
document.body.ariaBusy = false;
