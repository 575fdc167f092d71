"""What a file holds, for `inspect` and for the preview of an import."""

from collections import defaultdict
from typing import Any

from engine.formats.reading import Reading, some
from engine.sounds.unknown import unknown_sounds
from engine.wordlist import Wordlist


def totals(wordlist: Wordlist) -> dict[str, int]:
    return {
        "languages": len(wordlist.languages),
        "concepts": len(wordlist.concepts),
        "words": len(wordlist.forms),
        "judged words": len({judgment.form for judgment in wordlist.judgments}),
        "cognate sets": len({judgment.cognate_set for judgment in wordlist.judgments}),
        "alignments": sum(bool(judgment.alignment) for judgment in wordlist.judgments),
        "loans": sum(form.loan for form in wordlist.forms),
    }


def counts(wordlist: Wordlist) -> dict[str, int]:
    """The totals, named for a person to read."""
    return {what.removesuffix("s" * (number == 1)): number for what, number in totals(wordlist).items()}


def all_warnings(reading: Reading) -> list[str]:
    """The reader's, and one about unknown sounds, for which it does not take the time."""
    unknown = unknown_sounds(reading.wordlist.forms, reading.wordlist.transcription)
    if not unknown:
        return reading.warnings
    examples = some([f"{each.sound} (in {each.forms[0].text})" for each in unknown])
    return [*reading.warnings, f"Some segments are no known sounds, and will match nothing: {examples}."]


def described_forms(wordlist: Wordlist) -> list[dict[str, Any]]:
    """Each form with its names and sets, in plain values."""
    languages = {language.id: language.name for language in wordlist.languages}
    concepts = {concept.id: concept.name for concept in wordlist.concepts}
    doubted = {judgment.form for judgment in wordlist.judgments if judgment.doubt}
    sets: dict[str, dict[str, None]] = defaultdict(dict)
    for judgment in wordlist.judgments:
        sets[judgment.form][judgment.cognate_set] = None
    return [
        {
            "id": form.id,
            "language": languages[form.language],
            "concept": concepts[form.concept],
            "form": form.text,
            "segments": list(form.segments),
            "sets": list(sets[form.id]),
            "loan": form.loan,
            "doubt": form.id in doubted,
        }
        for form in wordlist.forms
    ]
