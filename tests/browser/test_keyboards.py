"""Each key that the help names gives its command. What a keyboard types is asked of XKB, which Chromium needs too."""

import ctypes
from ctypes.util import find_library

import pytest
from playwright.sync_api import expect

from annotation.review.models import Loan
from tests.browser.test_concept_page import GERMANIC, ROMANCE, sets_on, show, word
from tests.browser.typist import press, settle

# The browser's name of each key, by XKB's.
ROWS = {
    "AE": [*(f"Digit{digit}" for digit in "1234567890"), "Minus", "Equal"],
    "AD": [*(f"Key{letter}" for letter in "QWERTYUIOP"), "BracketLeft", "BracketRight"],
    "AC": [*(f"Key{letter}" for letter in "ASDFGHJKL"), "Semicolon", "Quote"],
    "AB": [*(f"Key{letter}" for letter in "ZXCVBNM"), "Comma", "Period", "Slash"],
}
CODES = {f"{row}{place:02}": code for row, codes in ROWS.items() for place, code in enumerate(codes, 1)}
CODES |= {"BKSL": "Backslash", "LSGT": "IntlBackslash", "TLDE": "Backquote"}
COMMANDS = """async (events) => {
  const { commandFor } = await import(new URL("keys.js", document.querySelector("script[src*='review/main']").src));
  return events.map((event) => commandFor(event) ?? null);
}"""


def key_events(layout, variant):
    """For each key, its events when pressed alone, with Shift, with AltGr or Option, and with both."""
    xkb = ctypes.CDLL(find_library("xkbcommon"))
    xkb.xkb_context_new.restype = xkb.xkb_keymap_new_from_names.restype = ctypes.c_void_p
    names = (ctypes.c_char_p * 5)(None, None, layout.encode(), variant.encode(), None)
    keymap = ctypes.c_void_p(xkb.xkb_keymap_new_from_names(ctypes.c_void_p(xkb.xkb_context_new(0)), names, 0))

    def event(name, level):
        symbols, number = ctypes.POINTER(ctypes.c_uint32)(), xkb.xkb_keymap_key_by_name(keymap, name.encode())
        found = xkb.xkb_keymap_key_get_syms_by_level(keymap, number, 0, level, ctypes.byref(symbols))
        typed = found and xkb.xkb_keysym_to_utf32(symbols[0])
        return {
            "key": chr(typed) if typed else "Dead",
            "code": CODES[name],
            "shiftKey": level in (1, 3),
            "altKey": level > 1,
        }

    # XKB gives a US or Russian keyboard the key beside the left Shift, which those do not have.
    return [[event(name, level) for level in range(4)] for name in CODES if name != "LSGT" or layout in ("de", "fr")]


def event_for(chord, keys):
    """A chord such as "⌥ ⇧ 7" names its key by anything that is printed on it."""
    *modifiers, label = chord.split()
    if label.startswith("F") and label[1:]:
        return {"key": label, "code": label}
    printed = [(key, level) for key in keys for level in (0, 1) if key[level]["key"].upper() == label.upper()]
    assert printed, f"no key shows {label}"
    key, level = printed[0]
    if modifiers:
        level = 2 * bool({"AltGr", "⌥"} & set(modifiers)) + bool({"Shift", "⇧"} & set(modifiers))
    return key[level]


def on_a_mac(page):
    page.add_init_script("Object.defineProperty(navigator, 'platform', { value: 'MacIntel' })")


@pytest.mark.parametrize("variant", ["", "mac"])
def test_each_key_that_the_help_shows_gives_the_command_beside_it(page, judged, variant):
    if variant:
        on_a_mac(page)
    press(show(page, judged), "F1")
    for layout in ("de", "fr", "ru", "us"):
        page.get_by_label("on the keyboard").select_option(layout)
        shown = page.locator("dialog dt kbd").evaluate_all(
            "all => all.map(one => [one.dataset.usKey ?? one.textContent, one.textContent])"
        )
        signs = {meant: chord for meant, chord in shown if len(meant) == 1 and meant.isascii() and not meant.isalpha()}
        assert len(signs) > 25
        keys = key_events(layout, variant)
        given = page.evaluate(COMMANDS, [event_for(chord, keys) for chord in signs.values()])
        meant = page.evaluate(COMMANDS, [{"key": key, "code": ""} for key in signs])
        assert all(meant)
        assert dict(zip(signs, given, strict=True)) == dict(zip(signs, meant, strict=True)), layout
        letters = page.evaluate(COMMANDS, [key[0] for key in keys])
        assert len({command[1] for command in letters if command and command[0] == "letter"}) == 26, layout


def test_a_russian_keyboard_is_recognised_and_goes_to_a_set_without_moving_the_word(page, judged):
    session = show(page, judged).context.new_cdp_session(page)
    for key, code, shift in (("э", "Quote", 0), ("и", "KeyB", 0), ("Б", "Comma", 8)):
        session.send("Input.dispatchKeyEvent", {"type": "keyDown", "key": key, "code": code, "modifiers": shift})
    expect(word(page, "Italian")).to_contain_text("loan")
    assert sets_on(page) == {"A": GERMANIC, "B": ROMANCE}
    assert Loan.objects.count() == 1
    expect(page.get_by_role("button", name="Loan").locator("kbd")).to_have_text("Shift б")
    session.send("Input.dispatchKeyEvent", {"type": "keyDown", "key": "ъ", "code": "BracketRight"})
    expect(page.locator("h1")).to_have_text("dog")


def test_a_macs_delete_withdraws_a_judgment_or_removes_a_gap(page, judged):
    on_a_mac(page)
    press(show(page, judged), "ArrowRight", "-", "Backspace")
    expect(word(page, "English").locator("i")).to_have_text(["h", "æ", "n", "d"])
    press(page, "Escape", "Backspace")
    settle(page)
    assert sets_on(page)[""] == ["English"]
