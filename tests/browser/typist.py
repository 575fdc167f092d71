"""A reviewer who knows the right sets, and takes the shortest way to each correction."""

from collections import deque
from itertools import combinations

from engine.cognates.evaluation import count_corrections

READ_PAGE = """() => ({
  rows: [...document.querySelectorAll("#board [data-row]")].map((row) => ({
    key: row.dataset.row,
    letter: row.closest("[data-letter]").dataset.letter,
    cursor: row.classList.contains("cursor"),
    doubt: Number(row.dataset.certainty) + !row.classList.contains("proposed"),
  })),
  suggestions: [...document.querySelectorAll("#suggestions button")].map((button) => ({ ...button.dataset })),
})"""


def settle(page):
    page.wait_for_selector("body[aria-busy=false]", state="attached")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    settle(page)


def corrections_left(page, gold):
    rows = page.evaluate(READ_PAGE)["rows"]
    return count_corrections([gold[row["key"]] for row in rows], [row["letter"] for row in rows])


def next_correction(page, gold):
    """The fewest keys that bring the page nearer to `gold`, the right set of each row; None once it is there."""
    state = page.evaluate(READ_PAGE)
    rows = state["rows"]
    right, letters = [gold[row["key"]] for row in rows], [row["letter"] for row in rows]

    def distance(labels):
        return count_corrections(right, labels)

    def wrong_pairs(labels):
        return sum((right[i] == right[j]) != (labels[i] == labels[j]) for i, j in combinations(range(len(rows)), 2))

    if not distance(letters):
        return None
    options = sorted(_options(rows, letters, right, state["suggestions"]), key=lambda option: len(option[0]))
    now = distance(letters)
    for keys, labels in options:
        if distance(labels) < now:
            return keys
    return next(
        keys for keys, labels in options if distance(labels) == now and wrong_pairs(labels) < wrong_pairs(letters)
    )


def _options(rows, letters, right, suggestions):
    def moved(place, letter):
        return [*letters[:place], letter, *letters[place + 1 :]]

    def merged(source, target):
        return [target if letter == source else letter for letter in letters]

    places = {row["key"]: place for place, row in enumerate(rows)}
    for one in suggestions:
        is_merge = one["action"] == "merge"
        yield (
            [one["argument"]],
            merged(one["source"], one["target"]) if is_merge else moved(places[one["word"]], one["target"]),
        )
    for place, way in _ways(rows, letters).items():
        yield [*way, "+"], moved(place, "new")
        for target in sorted({letter for letter, label in zip(letters, right, strict=True) if label == right[place]}):
            yield [*way, *_letter_keys(target)], moved(place, target)
            yield [*way, *_letter_keys(target, shift=True)], merged(letters[place], target)


def _letter_keys(letter, shift=False):
    return [";"] * (int(letter[1:] or 1) - 1) + [f"Shift+{letter[0]}" if shift else letter[0].lower()]


def _ways(rows, letters):
    """The shortest run of keys from the cursor to each row."""
    firsts = {letter: letters.index(letter) for letter in letters}
    order = list(firsts)
    start = next(place for place, row in enumerate(rows) if row["cursor"])
    by_doubt = sorted(range(len(rows)), key=lambda place: rows[place]["doubt"])
    jumps = [(0, ["Home"]), (len(rows) - 1, ["End"])]
    jumps += [(place, ["."] * (rank + 1)) for rank, place in enumerate(by_doubt)]
    jumps += [(place, ["'", *_letter_keys(letter)]) for letter, place in firsts.items()]
    ways, waiting = {}, deque([(start, []), *jumps])
    while waiting:
        place, way = waiting.popleft()
        if 0 <= place < len(rows) and (place not in ways or len(way) < len(ways[place])):
            ways[place] = way
            waiting += [(place - 1, [*way, "ArrowUp"]), (place + 1, [*way, "ArrowDown"])]
            for step, key in ((-1, "PageUp"), (1, "PageDown")):
                if 0 <= (neighbour := order.index(letters[place]) + step) < len(order):
                    waiting.append((firsts[order[neighbour]], [*way, key]))
    return ways
