"""Multiple alignment in the manner of T-Coffee (Notredame, Higgins & Heringa 2000).

Global and local pairwise alignments make a library of matched sounds. Two sounds then score by all the third words in
which both match the same sound, the consistency step, and profiles are merged along a guide tree by that score.
"""

from collections.abc import Sequence

import numpy as np

from engine.align.linkage import average_linkage
from engine.align.pairwise import Floats, Scoring, align_pairs, normalised_distances, score_pairs, self_scores
from engine.align.scores import shipped_scores
from engine.kernels import kernel_with
from engine.sounds.encoding import Indices, Sequences, encode_words, offsets_of
from engine.wordlist import GAP, Transcription

# More third words than this no longer change the columns, and would make the time cubic in the words.
_MAX_WITNESSES = 32
_LEAST_WEIGHT = 0.05
_END_GAPS = 0.5


def align_words(words: Sequence[Sequence[str]], transcription: Transcription = "ipa") -> list[tuple[str, ...]]:
    """A row for each word, all of one length, with "-" for gaps. Takes a cognate set or a whole concept."""
    distinct = sorted({tuple(word) for word in words})
    if len(distinct) < 2:
        return [tuple(word) for word in words]
    sequences = encode_words(distinct, transcription).sca
    columns = align_sequences(sequences, _scorings())
    rows = dict(zip(distinct, _rows(distinct, columns, columns.max() + 1), strict=True))
    return [rows[tuple(word)] for word in words]


def extend_alignment(
    fixed_rows: Sequence[Sequence[str]], words: Sequence[Sequence[str]], transcription: Transcription = "ipa"
) -> list[tuple[str, ...]]:
    """Rows for `fixed_rows`, then for `words`. The fixed rows keep their columns: only columns of gaps come between."""
    if not fixed_rows:
        return align_words(words, transcription)
    fixed_width = max(map(len, fixed_rows))
    places = [place for row in fixed_rows for place, cell in enumerate(row) if cell != GAP]
    everyone = [*([cell for cell in row if cell != GAP] for row in fixed_rows), *words]
    sequences, scorings = encode_words(everyone, transcription).sca, _scorings()
    by_sound = _library(sequences, scorings, self_scores(sequences, scorings[0].table))

    # The fixed rows act as one word, whose sounds are their columns.
    library = np.concatenate((np.zeros((fixed_width, by_sound.shape[1]), dtype=np.float32), by_sound[len(places) :]))
    np.add.at(library, np.array(places, dtype=np.intp), by_sound[: len(places)])
    merges = np.array([(0, word + 1) for word in range(len(words))], dtype=np.int32).reshape(-1, 2)
    columns = np.empty(len(library), dtype=np.int32)
    _merge_profiles(offsets_of([fixed_width, *map(len, words)]), merges, library, columns)
    return _rows(everyone, np.concatenate((columns[places], columns[fixed_width:])), columns.max(initial=-1) + 1)


def align_sequences(words: Sequences, scorings: Sequence[Scoring]) -> Indices:
    """The column of every symbol. Each scoring adds to the library; the first also gives the guide tree."""
    size = len(words.lengths)
    own = self_scores(words, scorings[0].table)
    numbers = np.arange(size)
    left, right = np.array(np.nonzero(numbers[:, np.newaxis] < numbers), dtype=np.int32)
    distances = normalised_distances(score_pairs(words, left, right, scorings[0]), own[left], own[right])
    merges, _ = average_linkage(distances, size)

    total = len(words.symbols)
    columns = np.empty(total, dtype=np.int32)
    _merge_profiles(words.offsets, merges, _library(words, scorings, own), columns)
    return columns


def _scorings() -> list[Scoring]:
    return [shipped_scores().sca_scoring(_END_GAPS), shipped_scores().sca_scoring(local=True)]


def _rows(words: Sequence[Sequence[str]], columns: Indices, width: int) -> list[tuple[str, ...]]:
    cells = np.full((len(words), width), GAP, dtype=object)
    owners = np.repeat(np.arange(len(words)), [len(word) for word in words])
    cells[owners, columns] = [segment for word in words for segment in word]
    return list(map(tuple, cells.tolist()))


def _library(words: Sequences, scorings: Sequence[Scoring], own: Floats) -> Floats:
    """For every sound, how strongly it is matched with each sound of the witnesses: by the two words' similarity."""
    size = len(own)
    count = min(size, _MAX_WITNESSES)
    witnesses = np.arange(count) * size // count
    is_witness = np.zeros(size, dtype=bool)
    is_witness[witnesses] = True
    witness_sounds = np.cumsum(is_witness[words.owners]) - 1
    left, right = np.repeat(np.arange(size, dtype=np.int32), count), np.tile(witnesses.astype(np.int32), size)

    library = np.zeros((len(words.symbols), words.lengths[witnesses].sum()), dtype=np.float32)
    for scoring in scorings:
        found = align_pairs(words, left, right, scoring)
        weights = np.maximum(1 - normalised_distances(found.scores, own[left], own[right]), _LEAST_WEIGHT)
        matched = np.flatnonzero((found.left >= 0) & (found.right >= 0))
        library[found.left[matched], witness_sounds[found.right[matched]]] += weights[found.owners[matched]]
    return library


@kernel_with(fastmath=True)
def _merge_profiles(offsets: Indices, merges: Indices, library: Floats, columns: Indices) -> None:
    """A column goes by one of its sounds, whose row of the library gathers those of the others."""
    total = len(columns)
    joined_to = np.arange(total)
    following = np.arange(total) + 1  # each profile is a linked list of columns
    heads = np.empty(len(offsets) - 1, dtype=np.int64)
    widths = np.empty_like(heads)
    for word in range(len(heads)):
        heads[word], widths[word] = offsets[word], offsets[word + 1] - offsets[word]
    upper, lower = np.empty_like(following), np.empty_like(following)

    for step in range(len(merges)):
        a, b = merges[step, 0], merges[step, 1]
        for profile, listed in ((a, upper), (b, lower)):
            column = heads[profile]
            for place in range(widths[profile]):
                listed[place], column = column, following[column]

        best = np.zeros((widths[a] + 1, widths[b] + 1), dtype=np.float32)
        for i in range(widths[a]):
            for j in range(widths[b]):
                x, y, support = upper[i], lower[j], np.float32(0)
                for sound in range(library.shape[1]):
                    support += library[x, sound] * library[y, sound]
                best[i + 1, j + 1] = max(best[i, j] + support, max(best[i, j + 1], best[i + 1, j]))

        i, j, head, width = widths[a], widths[b], -1, 0
        while i or j:
            if j and best[i, j] == best[i, j - 1]:
                j -= 1
                column = lower[j]
            else:
                column = upper[i - 1]
                if best[i, j] != best[i - 1, j]:
                    j -= 1
                    joined_to[lower[j]] = column
                    for sound in range(library.shape[1]):
                        library[column, sound] += library[lower[j], sound]
                i -= 1
            following[column], head, width = head, column, width + 1
        heads[a], widths[a] = head, width

    column = heads[0]
    for place in range(widths[0]):
        columns[column], column = place, following[column]
    for sound in range(total):
        column = sound
        while joined_to[column] != column:
            column = joined_to[column]
        columns[sound] = columns[column]
