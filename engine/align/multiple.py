"""Multiple alignment in the manner of T-Coffee (Notredame, Higgins & Heringa 2000).

Global and local pairwise alignments make a library of matched sounds. Two sounds then score by all the third words in
which both match the same sound, the consistency step, and profiles are merged along a guide tree by that score.
"""

from collections.abc import Sequence
from itertools import groupby, pairwise

import numpy as np
from numpy.typing import NDArray

from engine.align.linkage import average_linkage
from engine.align.pairwise import Floats, Scoring, align_pairs, normalised_distances, score_pairs, self_scores
from engine.align.scores import END_GAPS, shipped_scores
from engine.kernels import kernel_with
from engine.sounds.encoding import Indices, Sequences, encode_words, offsets_of
from engine.wordlist import GAP, Transcription

# More third words than this no longer change the columns, and would make the time cubic in the words.
_MAX_WITNESSES = 32
_LEAST_WEIGHT = 0.05
_BATCH_WORDS = 2000  # bounds the memory

Word = tuple[str, ...]


def align_words(words: Sequence[Sequence[str]], transcription: Transcription = "ipa") -> list[Word]:
    """A row for each word, all of one length, with "-" for gaps. Takes a cognate set or a whole concept."""
    return align_groups([list(map(tuple, words))], transcription)[0]


def align_groups(groups: Sequence[Sequence[Word]], transcription: Transcription) -> list[list[Word]]:
    """An alignment for each group. Most sets are small, and together they take a fraction of the time."""
    distinct = [sorted(set(words)) for words in groups]
    aligned = [list(words) for words in groups]
    varied = [place for place, words in enumerate(distinct) if len(words) > 1]
    batch_of = dict(zip(varied, np.cumsum([len(distinct[place]) for place in varied]) // _BATCH_WORDS, strict=True))
    for _, places in groupby(varied, key=batch_of.__getitem__):
        batch = list(places)
        sequences = encode_words([word for place in batch for word in distinct[place]], transcription).sca
        starts = offsets_of([len(distinct[place]) for place in batch])
        columns = align_sequences(sequences, _scorings(), starts)
        for place, (first, last) in zip(batch, pairwise(sequences.offsets[starts].tolist()), strict=True):
            rows = dict(zip(distinct[place], _rows(distinct[place], columns[first:last]), strict=True))
            aligned[place] = [rows[word] for word in groups[place]]
    return aligned


def extend_alignment(
    fixed_rows: Sequence[Sequence[str]], words: Sequence[Sequence[str]], transcription: Transcription = "ipa"
) -> list[Word]:
    """Rows for `fixed_rows`, then for `words`. The fixed rows keep their columns: only columns of gaps come between."""
    if not fixed_rows:
        return align_words(words, transcription)
    fixed_width = max(map(len, fixed_rows))
    places = [place for row in fixed_rows for place, cell in enumerate(row) if cell != GAP]
    everyone = [*([cell for cell in row if cell != GAP] for row in fixed_rows), *words]
    sequences, scorings = encode_words(everyone, transcription).sca, _scorings()
    own = self_scores(sequences, scorings[0].table)
    (by_sound,) = _libraries(sequences, offsets_of([len(everyone)]), scorings, own)

    # The fixed rows act as one word, whose sounds are their columns.
    library = np.concatenate((np.zeros((fixed_width, by_sound.shape[1]), dtype=np.float32), by_sound[len(places) :]))
    np.add.at(library, np.array(places, dtype=np.intp), by_sound[: len(places)])
    merges = np.array([(0, word + 1) for word in range(len(words))], dtype=np.int32).reshape(-1, 2)
    columns = np.empty(len(library), dtype=np.int32)
    _merge_profiles(offsets_of([fixed_width, *map(len, words)]), merges, library, columns)
    return _rows(everyone, np.concatenate((columns[places], columns[fixed_width:])), columns.max(initial=-1) + 1)


def align_sequences(words: Sequences, scorings: Sequence[Scoring], starts: Indices | None = None) -> Indices:
    """The column of every symbol. Each scoring adds to the library; the first also gives the guide tree.

    With `starts`, the words from one of those up to the next are aligned by themselves.
    """
    starts = offsets_of([len(words.lengths)]) if starts is None else starts
    spans = list(pairwise(starts.tolist()))
    own = self_scores(words, scorings[0].table)
    pairs = [_all_pairs(stop - start) + start for start, stop in spans]
    left, right = np.hstack(pairs)
    distances = normalised_distances(score_pairs(words, left, right, scorings[0]), own[left], own[right])
    guides = np.split(distances, np.cumsum([one.shape[1] for one in pairs[:-1]], dtype=np.intp))

    columns = np.empty(len(words.symbols), dtype=np.int32)
    for (start, stop), guide, library in zip(spans, guides, _libraries(words, starts, scorings, own), strict=True):
        offsets = words.offsets[start : stop + 1]
        merges, _ = average_linkage(guide, stop - start)
        _merge_profiles(offsets - offsets[0], merges, library, columns[offsets[0] : offsets[-1]])
    return columns


def _all_pairs(size: int) -> Indices:
    numbers = np.arange(size)
    return np.array(np.nonzero(numbers[:, np.newaxis] < numbers), dtype=np.int32)


def _scorings() -> list[Scoring]:
    return [shipped_scores().sca_scoring(END_GAPS), shipped_scores().sca_scoring(local=True)]


def _rows(words: Sequence[Sequence[str]], columns: Indices, least_width: int = 0) -> list[Word]:
    places = columns.tolist()
    width, following = max(max(places, default=-1) + 1, least_width), iter(places)
    rows = [[GAP] * width for _ in words]
    for row, word in zip(rows, words, strict=True):
        for segment in word:
            row[next(following)] = segment
    return list(map(tuple, rows))


def _libraries(words: Sequences, starts: Indices, scorings: Sequence[Scoring], own: Floats) -> list[Floats]:
    """For every sound, how strongly it is matched with each sound of its witnesses: by the two words' similarity."""
    sizes = np.diff(starts)
    counts = np.minimum(sizes, _MAX_WITNESSES)
    group = np.repeat(np.arange(len(sizes)), counts)  # of each witness
    witnesses = starts[group] + _counting(counts) * sizes[group] // counts[group]
    partners = np.repeat(counts, sizes)
    left = np.repeat(np.arange(len(own), dtype=np.int32), partners)
    right = witnesses[np.repeat(offsets_of(counts)[:-1], sizes * counts) + _counting(partners)]

    # The libraries lie end to end in one array, row by row.
    is_witness = np.zeros(len(own), dtype=bool)
    is_witness[witnesses] = True
    witnessed, first_sounds = offsets_of(is_witness[words.owners]), words.offsets[starts]
    heights, widths = np.diff(first_sounds), np.diff(witnessed[first_sounds])
    row_starts = offsets_of(np.repeat(widths, heights))
    places_in_row = witnessed[:-1] - np.repeat(witnessed[first_sounds[:-1]], heights)
    cells = np.zeros(row_starts[-1], dtype=np.float32)
    for scoring in scorings:
        found = align_pairs(words, left, right, scoring)
        weights = np.maximum(1 - normalised_distances(found.scores, own[left], own[right]), _LEAST_WEIGHT)
        matched = np.flatnonzero((found.left >= 0) & (found.right >= 0))
        cells[row_starts[found.left[matched]] + places_in_row[found.right[matched]]] += weights[found.owners[matched]]
    parts = np.split(cells, row_starts[first_sounds[1:-1]])
    return [part.reshape(height, width) for part, height, width in zip(parts, heights, widths, strict=True)]


def _counting(counts: Indices) -> NDArray[np.intp]:
    """From 0 up to each count in turn."""
    return np.arange(counts.sum()) - np.repeat(offsets_of(counts)[:-1], counts)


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
