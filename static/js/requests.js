// What every request to the server has in common: its headers, and what to say when it fails.

/** The token is read anew each time, as a login changes it. The user is the one whom the page names. */
export const credentials = () => ({
  "X-CSRFToken": document.cookie.match(/cognateweb_csrf=([^;]+)/)?.[1] ?? "",
  "X-Page-User": document.documentElement.dataset.user,
});

/** With one of these, the server carries out a write once, however often it is sent. */
export const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** Why a request failed. A `status` of 0 means that no answer came. */
export function explain({ status, plain, text }) {
  if (plain) return text;
  if (!status || status > 500) return "The server cannot be reached.";
  if (status === 404) return "That is no longer there.";
  return `The server failed (error ${status}).`;
}

/** Fills a notice. After the end of a session, it offers a way back in that leaves this page as it is. */
export function showNotice(notice, text, status) {
  Object.assign(notice, { textContent: text, hidden: !text });
  if (status !== 401) return;
  const link = Object.assign(document.createElement("a"), { href: "/login/", target: "_blank", textContent: "Log in in a new tab" });
  notice.append(" ", link, ", then come back to this one. What you typed stays here.");
}
