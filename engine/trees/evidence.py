"""All that a tree method reads of a wordlist, worked out once for any number of resamples."""

from dataclasses import dataclass, field, replace

import numpy as np

from engine.align.scores import SoundScores, shipped_scores
from engine.cognates.detect import detect
from engine.cognates.items import encode
from engine.cognates.proposals import with_proposals
from engine.cognates.result import Detection
from engine.cognates.scores.batches import Scorer
from engine.cognates.settings import Settings
from engine.errors import InputError
from engine.progress import Progress, ignore_progress, part_of
from engine.trees.cognacy import UNKNOWN, ConceptSets, concept_sets
from engine.trees.distances import Similarities
from engine.trees.matrix import Matrix, cognate_matrix
from engine.trees.sampling import SetSampler
from engine.trees.selection import check_size, listed, restricted, select
from engine.trees.settings import TreeSettings
from engine.trees.similarities import pmi_similarities, sound_pair_similarities, sound_similarities
from engine.trees.sound_characters import alignment_blocks, autoencoder_blocks
from engine.wordlist import Wordlist

FEW_CONCEPTS = 10


@dataclass(slots=True)
class Evidence:
    """Every list and array over concepts follows `sets`."""

    settings: TreeSettings  # with every default filled in
    names: list[str]
    sets: list[ConceptSets]
    cognates: Matrix
    characters: Matrix  # the same, unless the settings ask for characters of sounds
    detector: Settings | None  # what proposed sets, where that is known
    loans: int = 0
    samplers: dict[int, SetSampler] = field(default_factory=dict)
    sounds: list[Similarities] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def drawn_sets(self, number: int, random: np.random.Generator) -> list[ConceptSets]:
        drawn = {concept: sampler.draw(number, random) for concept, sampler in self.samplers.items()}
        return [drawn.get(concept, sets) for concept, sets in enumerate(self.sets)]


def gather(
    wordlist: Wordlist,
    settings: TreeSettings,
    *,
    detection: Detection | None = None,
    sounds: SoundScores | None = None,
    threads: int | None = None,
    progress: Progress = ignore_progress,
    by_identifier: bool = False,
) -> Evidence:
    """Proposals are `detection`'s, or else the wordlist's own, or else made afresh.

    `sounds` replaces the shipped scores. With `by_identifier`, languages go by that instead of by their names.
    """
    wordlist = select(wordlist, settings)
    check_size(len({form.language for form in wordlist.forms}), settings)
    must_sample = bool(settings.sample_sets)
    settings = settings.completed(has_judgments=bool(wordlist.judgments))
    if settings.sets == "proposed":
        wordlist = replace(wordlist, judgments=[], proposals=[])
    if _wants_proposals(wordlist, settings):
        if not detection and (must_sample or settings.detector or not _is_all_placed(wordlist)):
            asked = Settings(settings.detector, seed=settings.seed)
            detection = detect(wordlist, asked, threads=threads, progress=part_of(progress, 0, 0.6))
        wordlist = with_proposals(wordlist, detection) if detection else wordlist
    else:
        detection = None

    wordlist, notes = _without_empty_languages(wordlist, settings)
    names = [language.id if by_identifier else language.name for language in wordlist.languages]
    sets = concept_sets(wordlist, settings)
    cognates = cognate_matrix(names, sets)
    evidence = Evidence(
        settings, names, sets, cognates, cognates, detection.settings if detection else None, notes=notes
    )
    evidence.loans = sum(form.loan for form in wordlist.forms)
    if settings.sample_sets and detection and not detection.settings.morphemes:
        evidence.samplers = {
            number: SetSampler(one, detection.concepts[one.concept])
            for number, one in enumerate(sets)
            if one.proposed.any() and one.concept in detection.concepts
        }
    if not evidence.samplers:
        evidence.settings = replace(settings, sample_sets=False).completed(has_judgments=True)
    _add_sounds(
        evidence, wordlist, Scorer(sounds or shipped_scores(), settings.seed, threads, part_of(progress, 0.6, 1))
    )
    return evidence


def _wants_proposals(wordlist: Wordlist, settings: TreeSettings) -> bool:
    return settings.sets != "judged" and len(wordlist.word_sets()) < len(wordlist.forms)


def _is_all_placed(wordlist: Wordlist) -> bool:
    return len({one.form for one in wordlist.judgments + wordlist.proposals}) == len(wordlist.forms)


def _without_empty_languages(wordlist: Wordlist, settings: TreeSettings) -> tuple[Wordlist, list[str]]:
    """A language of which the method knows nothing would land anywhere, and look like a finding."""
    concepts = {language.id: set[str]() for language in wordlist.languages}
    if settings.uses_sets:
        for sets in concept_sets(wordlist, settings):
            for position in sets.languages[sets.sets != UNKNOWN].tolist():
                concepts[wordlist.languages[position].id].add(sets.concept)
    if settings.uses_sounds:
        items = encode(_inherited(wordlist, settings))
        for item in np.flatnonzero(~items.is_opaque).tolist():
            concepts[items.language_ids[items.languages[item]]].add(items.concept_ids[items.concepts[item]])

    lacking = "no usable words" if settings.uses_sounds else "no word in a cognate set"
    empty = [language.name for language in wordlist.languages if not concepts[language.id]]
    thin = [language.name for language in wordlist.languages if 0 < len(concepts[language.id]) < FEW_CONCEPTS]
    notes = [f"Left out, with {lacking}: {listed(empty)}."] if empty else []
    try:
        check_size(len(concepts) - len(empty), settings)
    except InputError as error:
        advice = ["Judge more words, or let proposals fill in."] if settings.uses_sets else []
        raise InputError(" ".join([str(error), *notes, *advice])) from None
    if thin:
        notes.append(f"Placed on fewer than {FEW_CONCEPTS} concepts, so with little certainty: {listed(thin)}.")
    kept = {language for language, found in concepts.items() if found}
    return restricted(wordlist, kept, {concept.id for concept in wordlist.concepts}), notes


def _inherited(wordlist: Wordlist, settings: TreeSettings) -> Wordlist:
    """A loan that is kept out of its set must not come back in through its sounds."""
    if settings.loans == "keep":
        return wordlist
    return replace(wordlist, forms=[replace(one, text="", segments=()) if one.loan else one for one in wordlist.forms])


def _add_sounds(evidence: Evidence, wordlist: Wordlist, scorer: Scorer) -> None:
    settings = evidence.settings
    if not settings.uses_sounds:
        return
    items = encode(_inherited(wordlist, settings))
    if settings.characters == "alignments":
        evidence.characters = Matrix(evidence.names, alignment_blocks(items, scorer.sounds))
    elif settings.characters == "autoencoder":
        evidence.characters = Matrix(evidence.names, autoencoder_blocks(items))
    elif settings.method == "nj-pmi":
        evidence.sounds = [pmi_similarities(items, scorer)]
    else:
        evidence.sounds = [sound_similarities(items), sound_pair_similarities(items)]
