"""A methods paragraph for a paper, with its references. Written from a tree's report alone."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from engine.cognates.registry import METHODS as DETECTORS
from engine.cognates.registry import PARTITIONS, has_threshold
from engine.cognates.settings import Settings
from engine.trees.selection import listed
from engine.trees.settings import BURN_IN, CHAINS, TreeSettings

Report = Mapping[str, Any]

REFERENCES = {
    "Brown et al. 2008": "Brown, Holman, Wichmann & Velupillai 2008. Automated classification of the world's "
    "languages: a description of the method and preliminary results. STUF 61(4), 285–308.",
    "Cho et al. 2014": "Cho et al. 2014. Learning phrase representations using RNN encoder–decoder for statistical "
    "machine translation. Proceedings of EMNLP, 1724–1734.",
    "Felsenstein 1985": "Felsenstein 1985. Confidence limits on phylogenies: an approach using the bootstrap. "
    "Evolution 39(4), 783–791.",
    "Jäger 2013": "Jäger 2013. Phylogenetic inference from word lists using weighted alignment with empirically "
    "determined weights. Language Dynamics and Change 3(2), 245–291.",
    "Jäger 2018": "Jäger 2018. Global-scale phylogenetic linguistic inference from lexical resources. Scientific Data "
    "5, 180189.",
    "Lewis 2001": "Lewis 2001. A likelihood approach to estimating phylogeny from discrete morphological character "
    "data. Systematic Biology 50(6), 913–925.",
    "Notredame et al. 2000": "Notredame, Higgins & Heringa 2000. T-Coffee: a novel method for fast and accurate "
    "multiple sequence alignment. Journal of Molecular Biology 302(1), 205–217.",
    "Ronquist et al. 2012": "Ronquist et al. 2012. MrBayes 3.2: efficient Bayesian phylogenetic inference and model "
    "choice across a large model space. Systematic Biology 61(3), 539–542.",
    "Saitou & Nei 1987": "Saitou & Nei 1987. The neighbor-joining method: a new method for reconstructing "
    "phylogenetic trees. Molecular Biology and Evolution 4(4), 406–425.",
    "Stamatakis 2014": "Stamatakis 2014. RAxML version 8: a tool for phylogenetic analysis and post-analysis of large "
    "phylogenies. Bioinformatics 30(9), 1312–1313.",
}
_MARKED = {"keep": "were kept in their sets", "alone": "were each given a set of their own"}
_CHARACTERS = {
    "cognates": "Each cognate set of each concept was one binary character, unknown where a language has no word",
    "alignments": "The words of each concept were aligned in ASJP sound classes (Brown et al. 2008) in the manner of "
    "T-Coffee (Notredame et al. 2000), and each column was one binary character, sound or gap",
    "autoencoder": "Each word, in ASJP sound classes (Brown et al. 2008), was encoded as 100 binary characters by a "
    "GRU autoencoder (Cho et al. 2014)",
}
# The scores and partitions that are not quite those of their papers, as docs/methods.md lists them.
_DEPARTURES = {
    "sca": "SCA departs from its paper: the sound classes are cognateweb's, with scores learnt from expert cognates.",
    "pmi": "PMI departs from its paper: the scores of sounds are cognateweb's, learnt from expert cognates.",
    "lexstat": "LexStat departs from its paper: the sound classes and their scores are cognateweb's, words are "
    "shuffled once for the whole list and not for each pair of languages, and expected counts are for the geometric "
    "mean of the attested pairs and all pairs.",
    "calibration": "PMI is calibrated on at most 250 words of each language.",
    "crp": "The restaurant process departs from its authors' model: a word's distances count as eight independent "
    "ones, and each concept's distances are shifted by a random amount.",
}
_PARTS = {"svm": ["lexstat", "pmi", "calibration"], "nj-pmi": ["pmi", "calibration"], "crp-map": ["crp"]}


def methods_paragraph(
    report: Report, source: str, outgroup: Sequence[str] = (), beside: Sequence[str] = (), least_support: int = 0
) -> str:
    """`source` names the data and their state, as in “the dataset Turkic (snapshot Submitted)”.

    `beside` is what `beside_outgroup` gives. `least_support` is the percentage under which branches were dissolved.
    """
    settings = TreeSettings.from_json(report["settings"])
    detector = report["detector"] if settings.uses_sets and report["proposed_words"] else None
    sentences = [
        f"The tree was inferred with cognateweb {report['version']} from {source}, using {report['languages']:,} "
        f"languages and {report['concepts']:,} concepts.",
        *_data(report, settings),
        *_inference(report, settings),
        *_departures(settings, detector),
        *_support(settings),
        rooting_sentence(outgroup, beside),
        *([f"Branches with support under {least_support}% were then dissolved."] if least_support else []),
        f"The random seed was {settings.seed}.",
        *report["notes"],
    ]
    text = " ".join(sentences)
    references = sorted(reference for key, reference in REFERENCES.items() if key in text)
    if detector:
        method, partition = DETECTORS[detector["method"]], PARTITIONS[detector["partition"]]
        cited = {f"Method {method.label}": method.citation, f"Partition {partition.label}": partition.citation}
        references += [f"{name}: {citation}." for name, citation in cited.items() if citation]
    return text + "\n\n" + "\n".join(references) + "\n"


def rooting_sentence(outgroup: Sequence[str], beside: Sequence[str]) -> str:
    chosen = ", ".join(outgroup)
    if beside:
        return (
            f"As {chosen} form no clade, the tree was rooted on the smallest that holds them, which also holds "
            f"{listed(list(beside))}."
        )
    return f"The tree was rooted on the outgroup {chosen}." if outgroup else "The tree was rooted at its midpoint."


def _departures(settings: TreeSettings, detector: Report | None) -> list[str]:
    used = [settings.method, *([detector["method"], detector["partition"]] if detector else [])]
    return [_DEPARTURES[part] for name in used for part in _PARTS.get(name, [name]) if part in _DEPARTURES]


def _data(report: Report, settings: TreeSettings) -> Iterator[str]:
    if settings.uses_sounds:
        yield f"The sounds of loans were {'used' if settings.loans == 'keep' else 'not used'}."
    if not settings.uses_sets:
        return
    fates = {
        "judged_words": "had a cognacy judgment",
        "proposed_words": f"were grouped automatically{_detector(report['detector'])}",
        "unknown_words": "were treated as missing data",
    }
    counts = [f"{report[count]:,} words {fate}" for count, fate in fates.items() if report[count]]
    yield f"In all, {'; '.join(counts) or 'no word was in a cognate set'}."
    loans, doubt = (_MARKED.get(policy, "were treated as missing data") for policy in (settings.loans, settings.doubt))
    yield f"Loans ({report['loans']:,}) {loans}, and doubtful cognates {doubt}."
    if settings.morphemes == "strict":
        yield "Words judged by morpheme counted as cognate only if all their morphemes were."
    else:
        yield "In words judged by morpheme, each morpheme's set counted."


def _detector(used: Report | None) -> str:
    if not used:
        return ""
    method, partition = DETECTORS[used["method"]].label, PARTITIONS[used["partition"]].label
    is_cut = used["threshold"] is not None and has_threshold(Settings(**used))
    threshold = f", threshold {used['threshold']:.2f}" if is_cut else ""
    return f" (method {method}, partition {partition}{threshold})"


def _inference(report: Report, settings: TreeSettings) -> Iterator[str]:
    if settings.method == "combined":
        if report["characters"]:
            kinds = "Three distances between languages were computed: from the cognate sets,"
        else:
            kinds = "As no cognate set tells the languages apart, two distances between them were computed: from"
        yield (
            f"{kinds} the ASJP sound classes (Brown et al. 2008; Jäger 2018) and the pairs of neighbouring classes "
            "that their words for a concept share, each trait weighted by the negative logarithm of the share of "
            "languages that have it. The distances were scaled to the same mean, averaged, and passed to neighbour "
            "joining (Saitou & Nei 1987)."
        )
    elif settings.method == "nj-pmi":
        yield (
            "Words were aligned in ASJP sound classes (Brown et al. 2008) by pointwise mutual information, calibrated "
            "against words of different meanings (Jäger 2013). The negative logarithms of the languages' mean "
            "similarities were passed to neighbour joining (Saitou & Nei 1987)."
        )
    else:
        yield f"{_CHARACTERS[settings.characters]}; {report['characters']:,} characters vary."
        yield from _raxml(report, settings) if settings.method == "raxml" else _mrbayes(report, settings)


def _raxml(report: Report, settings: TreeSettings) -> Iterator[str]:
    starts = "one parsimony tree" if settings.starts == 1 else f"{settings.starts} parsimony trees"
    yield (
        f"RAxML {report['program_version']} (Stamatakis 2014) searched from {starts} under a binary model with "
        "gamma-distributed rates and a correction for ascertainment (ASC_BINGAMMA; Lewis 2001). The best tree has a "
        f"log likelihood of {report['log_likelihoods'][0]:.2f}."
    )


def _mrbayes(report: Report, settings: TreeSettings) -> Iterator[str]:
    yield (
        f"MrBayes {report['program_version']} (Ronquist et al. 2012) made {settings.starts} independent runs of "
        f"{CHAINS} chains and {settings.generations:,} generations under the restriction model, with gamma-distributed "
        f"rates, coding=noabsencesites and default priors. The first {BURN_IN:.0%} of each run was discarded."
    )
    yield (
        f"The average standard deviation of split frequencies was {report['split_deviation']:.3f}, the smallest "
        f"effective sample size {report['effective_sample_size']:.0f} and the largest potential scale reduction factor "
        f"{report['scale_reduction']:.2f}{'' if report['converged'] else ', so the runs had not converged'}."
    )
    yield (
        f"The tree is the extended majority-rule consensus of {report['sampled_trees']:,} sampled trees, and support "
        "is posterior probability."
    )


def _support(settings: TreeSettings) -> Iterator[str]:
    if settings.method == "mrbayes":
        if settings.sample_sets:
            yield (
                f"These runs were made on each of {settings.resamples} partitions drawn from the probabilities of the "
                "automatic grouping, and pooled; the figures of convergence are the worst of any partition."
            )
    elif settings.resamples:
        yield f"Support is the share of {settings.resamples:,} bootstrap resamples of the concepts (Felsenstein 1985)."
        if settings.sample_sets:
            yield "For each resample, the automatically grouped words were grouped afresh by their probabilities."
