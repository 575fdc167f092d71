"""What a column of a long table can mean, and the headers by which it is known."""

import re
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Role:
    label: str
    header: str  # as we write it
    aliases: str = ""  # the best first, in lower case and without punctuation


ROLES = {
    "id": Role("Row ID", "ID"),
    "language": Role(
        "Language",
        "DOCULECT",
        "language taxon languagename doculects languages taxa lect variety varieties dialect lang",
    ),
    "concept": Role("Concept", "CONCEPT", "gloss meaning conceptname concepts glosses meanings parameter englishgloss"),
    "form": Role("Word", "FORM", "ipa word counterpart transcription asjp forms words lexeme entry value orthography"),
    "segments": Role("Segments", "TOKENS", "segments ipatokens"),
    "set": Role(
        "Cognate set",
        "COGID",
        "cognateclass cognatesetid cognateset cognateid cognacy cognate cognates "
        "cognatecode cognategroup cognatejudgment cognatejudgement cogclass cogsetid cogset cog",
    ),
    "morpheme_sets": Role("Cognate sets of morphemes", "COGIDS", "partialcognacy partialids"),
    "alignment": Role("Alignment", "ALIGNMENT"),
    "doubt": Role("Doubt", "DOUBT", "doubtful uncertain"),
    "loan": Role("Loan", "LOAN", "borrowed borrowing loanword"),
    "loan_source": Role("Source of the loan", "LOAN_SOURCE", "donor"),
    "note": Role("Note", "NOTE", "notes comment comments remark remarks"),
    "sources": Role("Sources", "SOURCE", "sources"),
    "glottocode": Role("Glottocode", "GLOTTOCODE", "glottolog"),
    "group": Role("Language group", "SUBGROUP", "group branch clade"),
    "concepticon": Role("Concepticon ID", "CONCEPTICON_ID", "concepticon"),
    "proto_form": Role("Proto-form of the set", "PROTO_FORM"),
    "set_note": Role("Note on the set", "SET_NOTE"),
    # What LingPy's columns cannot say, so that an export imports again to the same dataset.
    "form_id": Role("ID of the word", "FORM_ID"),
    "language_id": Role("ID of the language", "LANGUAGE_ID"),
    "concept_id": Role("ID of the concept", "CONCEPT_ID", "parameterid"),
    "set_ids": Role("IDs of the sets", "SET_IDS"),
    "more_sets": Role("Further sets", "MORE_SETS"),
    "word_alignment": Role("Alignment of the whole word", "WORD_ALIGNMENT"),
    "proposed": Role("Proposed by a program", "PROPOSED"),
}

# The roles of a wide table's columns. Sets and notes belong to the words that their header names, or to their left.
WIDE_ROLES = {
    "key": "Names of the rows",
    "words": "Words",
    "set": "Their cognate sets",
    "note": "Notes on them",
    "glottocode": ROLES["glottocode"].label,
    "group": ROLES["group"].label,
    "concepticon": ROLES["concepticon"].label,
}


def role_labels(layout: str | None) -> dict[str, str]:
    """The roles that a column can have in a layout."""
    return {name: role.label for name, role in ROLES.items()} if layout in ("long", None) else WIDE_ROLES


def plain(header: str) -> str:
    """A header without its case, punctuation and any remark in brackets."""
    return re.sub(r"(?<=\w) ?\([^()]*\)|[\W_]", "", header[:100].casefold())


_KNOWN = {
    alias: (name, rank)
    for name, role in ROLES.items()
    for rank, alias in enumerate([plain(role.header), *role.aliases.split()])
}


def role_of(header: str) -> str:
    return _KNOWN.get(plain(header), ("", 0))[0]


def long_roles(header: list[str]) -> list[str]:
    """A role for each column. Of several that could have one role, that with the best header gets it."""
    roles = [""] * len(header)
    known = [(_KNOWN[key][1], position) for position, key in enumerate(map(plain, header)) if key in _KNOWN]
    taken = set()
    for _, position in sorted(known):
        if (role := role_of(header[position])) not in taken:
            roles[position] = role
            taken.add(role)
    return roles


def missing_roles(roles: list[str]) -> list[str]:
    """Which of language, concept and form a long table lacks."""
    stand_ins = {"language": "language_id", "concept": "concept_id", "form": "segments"}
    return [role for role, stand_in in stand_ins.items() if role not in roles and stand_in not in roles]
