// Brings a part of the page up to date, keeping every element that has not changed: the browser then lays out and
// paints only the rest.

const CONTAINERS = "#board, #suggestions, .set, .words, .grid, .grid-word";

// Each element as the server sent it, before the cursor left its marks.
const sources = new WeakMap();

const keyOf = (element, place) => element.dataset.row ?? element.dataset.letter ?? `${element.className} ${place}`;

export function remember(element) {
  if (element.matches(CONTAINERS)) [...element.children].forEach(remember);
  else if (!sources.has(element)) sources.set(element, element.outerHTML);
}

export function replace(old, fresh) {
  remember(fresh);
  old.replaceWith(fresh);
  return fresh;
}

export function patch(old, fresh) {
  if (!old.matches(CONTAINERS) || !fresh.matches(CONTAINERS)) {
    return sources.get(old) === fresh.outerHTML ? old : replace(old, fresh);
  }
  for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);

  const spare = new Map([...old.children].map((child, place) => [keyOf(child, place), child]));
  const children = [...fresh.children].map((child, place) => {
    const key = keyOf(child, place);
    const twin = spare.get(key);
    spare.delete(key);
    if (twin) return patch(twin, child);
    remember(child);
    return child;
  });
  for (const gone of spare.values()) gone.remove();
  children.forEach((child, place) => old.children[place] === child || old.insertBefore(child, old.children[place] ?? null));
  return old;
}
