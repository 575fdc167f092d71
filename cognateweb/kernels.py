"""Getting the engine's kernels ready before anyone needs them. Numba compiles each once, and keeps it on disk."""

import threading
import time

from numba.core import event

from engine.wordlist import CognateSet, Concept, Form, Judgment, Language, Wordlist


class CompilerWatch(event.Listener):
    """Tells whether numba is compiling. Loading a kernel from its cache does not count."""

    def __init__(self) -> None:
        self._depth = 0  # numba compiles on one thread at a time, and one kernel within another
        self.began = False
        event.register("numba:compile", self)

    @property
    def busy(self) -> bool:
        return self._depth > 0

    def on_start(self, started: event.Event) -> None:
        self._depth += 1
        self.began = True

    def on_end(self, ended: event.Event) -> None:
        self._depth -= 1


def load_kernels(compiler: CompilerWatch) -> None:
    """Tells the terminal if that means compiling."""

    def announce() -> None:
        while not loaded.wait(0.2):
            if compiler.began:
                print("Compiling for this computer in the background. The first proposals wait for that.", flush=True)
                return

    loaded, start = threading.Event(), time.monotonic()
    threading.Thread(target=announce, daemon=True).start()
    run_defaults()
    loaded.set()
    if compiler.began:
        print(f"Compiled in {time.monotonic() - start:.0f} s. Later starts skip this.", flush=True)


def run_defaults() -> None:
    from engine.cognates.detect import detect
    from engine.trees.infer import build_tree
    from engine.trees.settings import TreeSettings

    detect(made_up_words())
    build_tree(made_up_words(), TreeSettings(resamples=2))


def made_up_words() -> Wordlist:
    languages, concepts = ["ptk", "bdg", "fsx", "mnŋ"], ["a", "e", "i", "o", "u"]
    forms = [
        Form(language + vowel, language, vowel, "", (language[place % 3], vowel, "r", "a"))
        for language in languages
        for place, vowel in enumerate(concepts)
    ]
    wordlist = Wordlist([Language(name, name) for name in languages], [Concept(name, name) for name in concepts], forms)
    # Learning from judgments has kernels of its own.
    wordlist.judgments = [
        Judgment(form.id, form.concept + str(form.language < "g")) for form in forms if form.concept < "i"
    ]
    wordlist.sets = [CognateSet(name) for name in dict.fromkeys(one.cognate_set for one in wordlist.judgments)]
    return wordlist
