"""What every reader checks, whatever the format."""

from engine.formats import limits
from engine.formats.reading import Reading, Report
from engine.sounds.segmentation import looks_like_asjp
from engine.wordlist import Transcription

WORDS_SAMPLED = 2000


def guess_transcription(words: list[str], report: Report) -> Transcription:
    if not looks_like_asjp(words[:: len(words) // WORDS_SAMPLED + 1]):
        return "ipa"
    report.add("The words were read as ASJP code, not as IPA")
    return "asjp"


def finish(reading: Reading, report: Report) -> Reading:
    if all(form.guessed for form in reading.wordlist.forms):
        for form in reading.wordlist.forms:
            form.guessed = False  # the forms are all the transcription that the file has
    limits.check_wordlist(reading.wordlist)
    seen: dict[tuple[str, str, str], str] = {}
    for form in reading.wordlist.forms:
        first = seen.setdefault((form.language, form.concept, form.text), form.id)
        if first != form.id:
            row = reading.form_rows.get(form.id)
            place = f"{form.text} (row {row})" if row else f"{form.text} (IDs {first} and {form.id})"
            report.add("Words that repeat in one language and concept were all kept", place)
    reading.warnings = report.warnings()
    return reading
