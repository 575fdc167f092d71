"""The methods and partitions that can be chosen, with what to cite. Light to import: forms and help texts use it."""

from dataclasses import dataclass, replace

from engine.cognates.settings import Settings
from engine.errors import InputError


@dataclass(frozen=True, slots=True)
class Method:
    label: str
    summary: str
    citation: str
    partition: str  # its default
    learns: bool = False  # from the wordlist's judgments, beyond keeping to them


@dataclass(frozen=True, slots=True)
class Partition:
    label: str
    summary: str
    citation: str
    is_sampled: bool = False  # by MCMC: its threshold is a posterior probability, not a distance


DEFAULT_METHOD = "learned"

METHODS = {
    "learned": Method(
        "Learned",
        "Weighs sounds, regular correspondences and the concept's other words, and learns from your judgments.",
        "cognateweb's own detector, described in its model card",
        "tapered",
        learns=True,
    ),
    "lexstat": Method(
        "LexStat",
        "Scores sounds by how regularly they correspond in each pair of languages. Wants 100 concepts or more.",
        "List 2012, LexStat: automatic detection of cognates in multilingual wordlists. Proceedings of the EACL 2012 "
        "Joint Workshop of LINGVIS & UNCLH, 117–125",
        "infomap",
    ),
    "svm": Method(
        "SVM",
        "Weighs LexStat, PMI and how close the two languages are. Holds up on short lists.",
        "Jäger, List & Sofroniev 2017, Using support vector machines and state-of-the-art algorithms for phonetic "
        "alignment to identify cognates in multi-lingual wordlists. Proceedings of EACL 2017, 1205–1216",
        "infomap",
    ),
    "sca": Method(
        "SCA",
        "Aligns sound classes, and weighs sounds by their place in the word.",
        "List 2012, SCA: phonetic alignment based on sound classes. New Directions in Logic, Language and "
        "Computation, 32–51",
        "upgma",
    ),
    "pmi": Method(
        "PMI",
        "Aligns ASJP sound classes, scored by how often cognates match them worldwide.",
        "Jäger 2013, Phylogenetic inference from word lists using weighted alignment with empirically determined "
        "weights. Language Dynamics and Change 3(2), 245–291",
        "upgma",
    ),
    "edit": Method(
        "Edit distance",
        "Counts the segments to change, over the length of the longer word.",
        "Levenshtein 1966, Binary codes capable of correcting deletions, insertions, and reversals. Soviet Physics "
        "Doklady 10(8), 707–710",
        "upgma",
    ),
    "turchin": Method(
        "Turchin",
        "Joins words whose first two consonants agree in class.",
        "Turchin, Peiros & Gell-Mann 2010, Analyzing genetic connections between languages by matching consonant "
        "classes. Journal of Language Relationship 3",
        "upgma",
    ),
}

_UPGMA_CITATION = (
    "Sokal & Michener 1958, A statistical method for evaluating systematic relationships. University of Kansas "
    "Science Bulletin 38, 1409–1438"
)
_CRP_CITATION = "The model of Maurits, List & Greenhill, whose code is at github.com/lmaurits/crp-cognates"

PARTITIONS = {
    "tapered": Partition(
        "Tapered UPGMA",
        "Like UPGMA, but asks for more before it merges two large sets, since that mistake is the dearest to undo.",
        f"After {_UPGMA_CITATION}",
    ),
    "upgma": Partition(
        "UPGMA",
        "Merges sets while their mean distance is within the threshold.",
        _UPGMA_CITATION,
    ),
    "infomap": Partition(
        "Infomap",
        "Finds communities in the network of pairs within the threshold.",
        "Rosvall & Bergstrom 2008, Maps of random walks on complex networks reveal community structure. "
        "PNAS 105(4), 1118–1123",
    ),
    "mcl": Partition(
        "Markov clustering",
        "Follows random walks in the network of pairs within the threshold.",
        "van Dongen 2000, Graph clustering by flow simulation. PhD thesis, University of Utrecht",
    ),
    "crp": Partition(
        "Chinese restaurant process",
        "Samples partitions, and joins words whose posterior probability reaches the threshold.",
        _CRP_CITATION,
        is_sampled=True,
    ),
    "crp-map": Partition(
        "Chinese restaurant process, MAP",
        "Samples partitions, and takes the most probable. The threshold plays no part.",
        _CRP_CITATION,
        is_sampled=True,
    ),
}


def has_threshold(settings: Settings) -> bool:
    """Whether moving the threshold of a run with these complete settings can regroup it."""
    return settings.partition == "crp" or (settings.method != "turchin" and settings.partition != "crp-map")


def resolve_names(settings: Settings) -> Settings:
    """The settings with their method and partition filled in. Refuses what cannot be run."""
    method = settings.method or DEFAULT_METHOD
    if method not in METHODS:
        raise InputError(f"There is no method “{method}”. Choose from {', '.join(METHODS)}.")
    partition = settings.partition or METHODS[method].partition
    if partition not in PARTITIONS:
        raise InputError(f"There is no partition “{partition}”. Choose from {', '.join(PARTITIONS)}.")
    if settings.threshold is not None and not 0 <= settings.threshold <= 1:
        raise InputError(f"The threshold must lie between 0 and 1, not {settings.threshold}.")
    if not 0 <= settings.seed < 2**31:
        raise InputError(f"The seed must be a whole number from 0 to {2**31 - 1}.")
    return replace(settings, method=method, partition=partition)
