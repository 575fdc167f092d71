"""What an alignment of two words shows. Each measure is scaled to lie mostly within ±3."""

import numpy as np

from engine.align.pairwise import Alignments, Floats
from engine.cognates.items import MAX_SEGMENTS
from engine.cognates.learned.spelling import TONE_KIND, VOWEL_KIND, Spelling
from engine.kernels import kernel_with
from engine.sounds.encoding import Indices

# Of the pair: counts and scores of matched sounds. Those from _SAME_LETTERS to _LOSSES, and the best stretch, weigh a
# sound by its surprisal, so that a shared affix counts for little.
_TONES, _SAME_VOWELS, _OTHER_VOWELS, _VOWEL_SCORE, _SAME_CONSONANTS, _LIKE_CONSONANTS, _OTHER_CONSONANTS = range(7)
_FIRST_CONSONANT, _SECOND_CONSONANT, _WORST_CONSONANT, _SAME_LETTERS, _GAINS, _LOSSES = range(7, 13)
_BEGINNING, _BEST_STRETCH, _OF_PAIR = range(13, 16)
# Of each word, the shorter first: its size, the surprisal left unmatched before, after and between the matches, the
# share that is well matched, and the morphemes without a match at either end.
_LENGTH, _SURPRISAL, _HEAD, _TAIL, _INSIDE, _SHARED, _MORPHEMES_AFTER, _MORPHEMES_BEFORE, _OF_WORD = range(9)

MEASURES = _OF_PAIR + 2 * _OF_WORD


@kernel_with(fastmath=True, error_model="numpy")
def measure_alignments(
    spelling: Spelling, sound_scores: Floats, left: Indices, right: Indices, found: Alignments, measures: Floats
) -> None:
    offsets, classes, kinds, letters, morphemes, surprisal = spelling
    sides = np.zeros((2, _OF_WORD), dtype=np.float32)
    for pair in range(len(left)):
        row = measures[pair]
        sides[:] = 0
        matches = consonants = 0
        run = best_run = morpheme_score = best_morpheme = 0.0
        morpheme = -1
        for column in range(found.offsets[pair], found.offsets[pair + 1]):
            x, y = found.left[column], found.right[column]
            if x < 0 or y < 0:
                side, at = (1, y) if x < 0 else (0, x)
                if kinds[at] != TONE_KIND:
                    sides[side, _TAIL if matches else _HEAD] += surprisal[at] / 5
                    sides[side, _LENGTH] += 0.25
                    sides[side, _SURPRISAL] += surprisal[at] / 10
                    run = max(run - 1, 0.0)
                continue
            if kinds[x] == TONE_KIND:
                row[_TONES] += 1 if letters[x] == letters[y] else -0.5
                continue
            score = sound_scores[classes[x], classes[y]]
            weight = (surprisal[x] + surprisal[y]) / 5
            if kinds[x] == VOWEL_KIND:
                row[_SAME_VOWELS if classes[x] == classes[y] else _OTHER_VOWELS] += 0.5
                row[_VOWEL_SCORE] += score / 2
            else:
                if classes[x] == classes[y]:
                    row[_SAME_CONSONANTS] += 0.7
                else:
                    row[_LIKE_CONSONANTS if kinds[x] == kinds[y] else _OTHER_CONSONANTS] += 0.7
                if consonants < 2:
                    row[_SECOND_CONSONANT if consonants else _FIRST_CONSONANT] = score / 2
                consonants += 1
                row[_WORST_CONSONANT] = min(row[_WORST_CONSONANT], score)
            row[_SAME_LETTERS] += weight * (letters[x] == letters[y]) / 2
            row[_GAINS] += weight * max(score, 0) / 5
            row[_LOSSES] += weight * min(score, 0) / 2
            if x == offsets[left[pair]] and y == offsets[right[pair]]:
                row[_BEGINNING] = 0.5 + score / 2
            run = max(run + weight * score, 0.0)
            best_run = max(best_run, run)
            if morphemes[x] * MAX_SEGMENTS + morphemes[y] != morpheme:
                morpheme, morpheme_score = morphemes[x] * MAX_SEGMENTS + morphemes[y], 0.0
            morpheme_score += weight * score
            best_morpheme = max(best_morpheme, morpheme_score)
            for side, at in ((0, x), (1, y)):
                sides[side, _INSIDE] += sides[side, _TAIL]
                sides[side, _TAIL] = 0
                sides[side, _LENGTH] += 0.25
                sides[side, _SURPRISAL] += surprisal[at] / 10
                sides[side, _SHARED] += surprisal[at] / 10 * (score > 0.3)
                sides[side, _MORPHEMES_AFTER] = morphemes[at]
                if not matches:
                    sides[side, _MORPHEMES_BEFORE] = morphemes[at]
            matches += 1
        for side, word in ((0, left[pair]), (1, right[pair])):
            if offsets[word + 1] > offsets[word]:  # so far it held the morpheme of the last match
                sides[side, _MORPHEMES_AFTER] = morphemes[offsets[word + 1] - 1] - sides[side, _MORPHEMES_AFTER]
            sides[side, _SHARED] *= 2 / (sides[side, _SURPRISAL] + 0.01)
        shorter = int(sides[1, _SURPRISAL] < sides[0, _SURPRISAL])
        row[_BEST_STRETCH] = (best_run + best_morpheme) / 10
        for measure in range(_OF_WORD):
            row[_OF_PAIR + measure] = sides[shorter, measure]
            row[_OF_PAIR + _OF_WORD + measure] = sides[1 - shorter, measure]
