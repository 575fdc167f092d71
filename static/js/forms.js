// Every form is sent by script. So a refusal, an ended session or a cut network leaves the page as it was typed.

import { credentials, explain, newKey, showNotice } from "./requests.js";

const TOAST_MS = 8000;
const keys = new WeakMap(); // of each form or button, until it is known what became of its write
let toastTimer;

const isWrite = ({ requestConfig }) => requestConfig.verb === "post";

function toast(text, status, stays) {
  const box = document.getElementById("toast");
  showNotice(box.firstElementChild, text, status);
  box.hidden = !text;
  clearTimeout(toastTimer);
  if (!stays) toastTimer = setTimeout(() => (box.hidden = true), TOAST_MS);
}

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (event.defaultPrevented || form.getAttribute("method") !== "post") return;
  event.preventDefault();
  const question = submitter?.dataset.confirm ?? form.dataset.confirm;
  if (form.matches(".htmx-request") || (question && !confirm(question))) return;
  const address = submitter?.getAttribute("formaction") ?? form.getAttribute("action") ?? location.href;
  const values = submitter?.name ? { [submitter.name]: submitter.value } : {};
  htmx.ajax("POST", address, { source: form, values, target: "#main", select: "#main", swap: "outerHTML show:window:top" })
    .catch(() => {}) // it is reported below
    // Choosing the same file again must count as a change.
    .finally(() => form.matches("[data-submit-on-change]") && form.reset());
});

document.addEventListener("htmx:configRequest", ({ detail: { elt, verb, headers, parameters } }) => {
  if (verb !== "post") return;
  if (!keys.has(elt)) keys.set(elt, newKey());
  // A login changes the token, so the page's own may be past.
  delete parameters.csrfmiddlewaretoken;
  Object.assign(headers, credentials(), { "Idempotency-Key": keys.get(elt) });
});

// A form that the server has drawn again with its errors is an answer like any other.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const isPage = detail.xhr.getResponseHeader("Content-Type")?.startsWith("text/html");
  if (isWrite(detail) && isPage && [400, 409, 410, 429].includes(detail.xhr.status)) Object.assign(detail, { shouldSwap: true, isError: false });
});

document.addEventListener("htmx:beforeOnLoad", ({ detail }) => {
  const { xhr, elt } = detail;
  if (!isWrite(detail) || xhr.status >= 400) return;
  toast("");
  // While the next page loads, this one can still be clicked.
  if (!xhr.getResponseHeader("HX-Redirect")) keys.delete(elt);
});

function report({ detail }) {
  const { xhr, requestConfig: { elt } } = detail;
  const { status } = xhr;
  if (!isWrite(detail) && status !== 401 && elt.closest("[data-quiet]")) return;
  const reason = explain({ status, plain: xhr.getResponseHeader("Content-Type")?.startsWith("text/plain"), text: xhr.responseText });
  const mayPass = !status || status > 500;
  const text = isWrite(detail) ? `Not saved. ${reason}${mayPass ? " What you typed stays here: try again in a moment." : ""}` : reason;
  // The page's own notice would lie behind an open dialog.
  const inDialog = document.querySelector("dialog[open] .notice.error");
  if (inDialog) showNotice(inDialog, text, status);
  else toast(text, status, isWrite(detail));
}

document.addEventListener("htmx:responseError", report);
document.addEventListener("htmx:sendError", report);

// The second click of a double click would land on whatever has taken the button's place.
document.addEventListener("click", (event) => {
  if (event.detail < 2 || !event.target.closest("button:not([data-repeats])")) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}, { capture: true });

// Where a form does much, Enter in one of its fields only finishes that field.
document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (key !== "Enter" || !target.matches("[data-by-button] :is(input, select)")) return;
  event.preventDefault();
  target.blur();
  target.focus();
});

// The browser can point at an invalid field only if that is in view.
document.addEventListener("invalid", ({ target }) => target.closest("details")?.setAttribute("open", ""), { capture: true });

document.addEventListener("change", ({ target }) => {
  if (target.closest("[data-submit-on-change]")) target.form.requestSubmit();
});
document.addEventListener("click", ({ target }) => target.closest("#toast button") && toast(""));
