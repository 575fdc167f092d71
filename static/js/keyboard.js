// Commands are named by their keys on a US keyboard. This finds the command on other keyboards, and names their keys.

// What a US keyboard types, without and with Shift, where other scripts have letters.
const PLACES = {
  Backslash: "\\|", BracketLeft: "[{", BracketRight: "]}", Comma: ",<", Period: ".>", Quote: "'\"", Semicolon: ";:",
};
// For the keyboards that cannot type these at all.
const STAND_INS = { "№": "#", F2: "@", F4: "&", F8: "|", F9: "*" };

const RUSSIAN = { "[": "х", "]": "ъ", "{": "Shift х", "}": "Shift ъ", "'": "э", "<": "Shift б", ">": "Shift ю", "#": "№", "@": "F2", "&": "F4", "|": "F8" };
/** `tells` has keys that give the layout away; `pc` and `mac` say how to type what is not plain to see. */
export const LAYOUTS = {
  us: { name: "US", tells: { Semicolon: ";", Quote: "'", BracketLeft: "[" } },
  de: {
    name: "German",
    tells: { KeyY: "z", KeyZ: "y", Semicolon: "ö" },
    pc: { "[": "AltGr 8", "]": "AltGr 9", "{": "AltGr 7", "}": "AltGr 0", "\\": "AltGr ß", "@": "AltGr Q", "|": "AltGr <", Ctrl: "Strg", Del: "Entf", PgUp: "Bild ↑", PgDn: "Bild ↓" },
    mac: { "[": "⌥ 5", "]": "⌥ 6", "{": "⌥ 8", "}": "⌥ 9", "\\": "⌥ ⇧ 7", "@": "⌥ L", "|": "⌥ 7" },
  },
  fr: {
    name: "French",
    tells: { KeyQ: "a", KeyA: "q", Semicolon: "m" },
    pc: { "#": "AltGr 3", "{": "AltGr 4", "[": "AltGr 5", "|": "AltGr 6", "\\": "AltGr 8", "@": "AltGr 0", "]": "AltGr )", "}": "AltGr =", Del: "Suppr", Shift: "Maj" },
    mac: { "[": "⌥ ⇧ (", "]": "⌥ ⇧ )", "{": "⌥ (", "}": "⌥ )", "|": "⌥ ⇧ L", "\\": "⌥ ⇧ :" },
  },
  ru: { name: "Russian", tells: {}, pc: RUSSIAN, mac: { ...RUSSIAN, "\\": "ё", "*": "F9" } },
};
const IS_MAC = /Mac|iP/.test(navigator.platform);
const MAC = { Ctrl: "⌘", Del: "delete", "⌫": "delete", PgUp: "fn ↑", PgDn: "fn ↓" };

const inLanguage = navigator.language.slice(0, 2);
export const layout = () => [localStorage.keyboard, inLanguage, "us"].find((name) => name in LAYOUTS);

export function chooseLayout(name) {
  if (name === layout()) return;
  localStorage.keyboard = name;
  nameKeys();
}

/** The key's name on a US keyboard: a capital for a letter. A letter of another script counts by its place. */
export function keyOf({ key, code, shiftKey }) {
  if (/^[a-z]$/i.test(key)) return key.toUpperCase();
  const isLetter = /^\p{L}$/u.test(key);
  // On US International, the quotes wait for a letter to put an accent on.
  const byPlace = isLetter ? !/\p{Script=Latin}/u.test(key) : key === "Dead" && code === "Quote";
  return (byPlace && PLACES[code]?.[Number(shiftKey)]) || (isLetter && code.match(/^Key(.)$/)?.[1]) || STAND_INS[key] || key;
}

/** Has each `kbd` show the user's own key. */
export function nameKeys() {
  const names = { ...(IS_MAC && MAC), ...LAYOUTS[layout()][IS_MAC ? "mac" : "pc"] };
  for (const element of document.querySelectorAll("kbd")) {
    const key = element.dataset.usKey ?? element.textContent;
    if (!(key in names) && !element.dataset.usKey) continue;
    element.dataset.usKey = key;
    element.textContent = names[key] ?? key;
  }
}

// No browser says which layout is in use, so it is told from what the keys type.
document.addEventListener("keydown", ({ key, code, target }) => {
  if (target.closest("input, textarea")) return; // words are often typed in another layout
  const told = Object.keys(LAYOUTS).find((name) => LAYOUTS[name].tells[code] === key);
  if (/^\p{Script=Cyrillic}$/u.test(key)) chooseLayout("ru");
  else if (told || (layout() === "ru" && /^[a-z]$/.test(key))) chooseLayout(told ?? "us");
}, { capture: true });
nameKeys();
