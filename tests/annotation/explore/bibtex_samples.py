"""Entries written as each program writes them, with the reference and the CLDF values that they stand for."""

ZOTERO_BIBTEX = r"""
@article{list_potential_2017,
	title = {The {Potential} of {Automatic} {Word} {Comparison} for {Historical} {Linguistics}},
	volume = {12},
	doi = {10.1371/journal.pone.0170046},
	number = {1},
	journal = {PLOS ONE},
	author = {List, Johann-Mattis and Greenhill, Simon J. and Gray, Russell D.},
	month = jan,
	year = {2017},
	annote = {Ask someone@example.org},
	annote = {A second note},
}

@phdthesis{jackson_internal_1983,
	address = {Honolulu},
	type = {{PhD} {Thesis}},
	title = {The internal and external relationships of the {Trukic} languages of {Micronesia}},
	school = {University of Hawaii},
	author = {Jackson, Frederick H.},
	year = {1983},
}
"""

ZOTERO_BIBLATEX = r"""
@online{noauthor_glottolog_nodate,
	title = {Glottolog {\textbar} About},
	url = {https://example.org/~a_b--c%20d},
	urldate = {2024-05-01},
}

@collection{bowern_routledge_2015,
	location = {London},
	title = {The Routledge handbook of historical linguistics},
	publisher = {Routledge},
	editor = {Bowern, Claire and Evans, Bethwyn},
	date = {2015},
}

@report{noauthor_survey_2001,
	location = {Dallas},
	title = {Which words are loans?},
	institution = {{SIL} International},
	date = {2001-06},
}
"""

BETTER_BIBTEX = r"""
@preamble{ "\providecommand{\noopsort}[1]{} " }
@book{driemLanguages2001,
  title = {Languages of the {{Himalayas}}},
  subtitle = {An Ethnolinguistic Handbook},
  author = {family=Driem, given=George, prefix=van, useprefix=true},
  date = {2001},
  publisher = {Brill},
  location = {Leiden}
}
% == BibLaTeX quality report for driemLanguages2001:
% ? unused Extra ("see @other{key,")

@book{vaanEtymological2008,
  title = {Etymological Dictionary of {{Latin}}},
  author = {{\noopsort{vaan}}{de Vaan}, Michiel},
  year = 2008,
  address = {Leiden}
}

@article{swadeshTowards1955,
  title = {Towards Greater Accuracy in Lexicostatistic Dating},
  author = {Swadesh, Morris},
  date = {1955-04-01},
  journaltitle = {International Journal of American Linguistics},
  volume = {21},
  pages = {121--137}
}
"""

JABREF = r"""% Encoding: UTF-8

@String{mouton = {Mouton}}
@STRING(gruyter = mouton # " de Gruyter")

@InCollection{Tadmor2009,
  author   = {Tadmor, Uri},
  title    = {Loanwords in {I}ndonesian},
  % note   = {left out},
  pages    = {686--716},
  crossref = {Haspelmath2009},
}

@Collection{Haspelmath2009,
  editor    = {Martin Haspelmath and Uri Tadmor},
  title     = {Loanwords in the World's Languages},
  date      = {2009},
  publisher = Gruyter,
  location  = {Berlin},
}

@Thesis{Kümmel1996,
  author      = {Kümmel, Martin},
  title       = {Stativ und Passivaorist},
  type        = {mathesis},
  institution = {Universität Freiburg},
  date        = {1994/1996},
}

@Comment{jabref-meta: databaseType:biblatex;}
@Comment{
@Book{Dropped, title = {Commented out}}
}
"""

BIBDESK = r"""%% This BibTeX bibliography file was created using BibDesk.
%% Created for someone@example.org (home, work)

@string{lg = {Language}}

@article{Bergsland:1962aa,
	Author = {Knut Bergsland and Hans Vogt},
	Date-Added = {2020-01-01 10:00:00 +0100},
	Journal = "Current " # {Anthropology},
	Month = apr # "~1",
	Title = {On the Validity of Glottochronology},
	Volume = 3,
	Year = {1962},
	Bdsk-Url-1 = {https://example.org/}}

@article{Lees:1953aa, Author = {Robert B. Lees}, Journal = lg, Title = {The Basis of Glottochronology}, Year = 1953}

@comment{BibDesk Static Groups{
<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0"><array><string>@work</string></array></plist>
}}
"""

GLOTTOLOG = r"""@book{hh:g:Heath:Tamashek,
  author     = {Heath, Jeffrey},
  address    = {Berlin},
  publisher  = {Berlin: Mouton de Gruyter},
  title      = {A grammar of Tamashek (Tam\textschwa{}\v{s}\ae{}q)},
  year       = {2005},
  fn         = {africa\heath_tamashek2005.pdf},
  lgcode     = {Mali Tamasheq [taq]}
}
"""

EXPORTS = [ZOTERO_BIBTEX, ZOTERO_BIBLATEX, BETTER_BIBTEX, JABREF, BIBDESK, GLOTTOLOG]

REFERENCES = {
    "list_potential_2017": "List, Johann-Mattis, Simon J. Greenhill & Russell D. Gray. 2017. The Potential of Automatic"
    " Word Comparison for Historical Linguistics. PLOS ONE 12(1). doi: 10.1371/journal.pone.0170046",
    "jackson_internal_1983": "Jackson, Frederick H. 1983. The internal and external relationships of the Trukic"
    " languages of Micronesia. Honolulu: University of Hawaii PhD Thesis.",
    "noauthor_glottolog_nodate": "n.d. Glottolog | About. https://example.org/~a_b--c%20d",
    "bowern_routledge_2015": "Bowern, Claire & Bethwyn Evans (eds.) 2015. The Routledge handbook of historical"
    " linguistics. London: Routledge.",
    "noauthor_survey_2001": "2001. Which words are loans? Dallas: SIL International.",
    "driemLanguages2001": "Driem, George van. 2001. Languages of the Himalayas: An Ethnolinguistic Handbook."
    " Leiden: Brill.",
    "vaanEtymological2008": "de Vaan, Michiel. 2008. Etymological Dictionary of Latin. Leiden.",
    "swadeshTowards1955": "Swadesh, Morris. 1955. Towards Greater Accuracy in Lexicostatistic Dating. International"
    " Journal of American Linguistics 21. 121–137.",
    "Tadmor2009": "Tadmor, Uri. 2009. Loanwords in Indonesian. In Martin Haspelmath and Uri Tadmor (eds.), Loanwords"
    " in the World's Languages, 686–716. Berlin: Mouton de Gruyter.",
    "Haspelmath2009": "Haspelmath, Martin & Uri Tadmor (eds.) 2009. Loanwords in the World's Languages."
    " Berlin: Mouton de Gruyter.",
    "Kümmel1996": "Kümmel, Martin. 1994–1996. Stativ und Passivaorist. Universität Freiburg MA thesis.",
    "Bergsland:1962aa": "Bergsland, Knut & Hans Vogt. 1962. On the Validity of Glottochronology. Current"
    " Anthropology 3.",
    "Lees:1953aa": "Lees, Robert B. 1953. The Basis of Glottochronology. Language.",
    "hh:g:Heath:Tamashek": "Heath, Jeffrey. 2005. A grammar of Tamashek (Taməšæq). Berlin: Mouton de Gruyter.",
}

VALUES = {
    "list_potential_2017": {"month": "January", "annote": "Ask someone@example.org", "annote_2": "A second note"},
    "noauthor_glottolog_nodate": {"url": "https://example.org/~a_b--c%20d", "urldate": "2024-05-01"},
    "bowern_routledge_2015": {"editor": "Bowern, Claire and Evans, Bethwyn", "year": "2015", "address": "London"},
    "noauthor_survey_2001": {"institution": "{SIL} International", "year": "2001", "date": "2001-06"},
    "driemLanguages2001": {"author": "van Driem, George", "subtitle": "An Ethnolinguistic Handbook"},
    "swadeshTowards1955": {"journal": "International Journal of American Linguistics", "year": "1955"},
    "Tadmor2009": {"booktitle": "Loanwords in the World's Languages", "publisher": "Mouton de Gruyter", "note": None},
    "Kümmel1996": {"school": "Universität Freiburg", "year": "1994–1996", "date": "1994/1996"},
    "Bergsland:1962aa": {"journal": "Current Anthropology", "month": "April~1", "volume": "3"},
    "Lees:1953aa": {"author": "Lees, Robert B.", "title": "The Basis of Glottochronology", "journal": "Language"},
    "hh:g:Heath:Tamashek": {"fn": r"africa\heath_tamashek2005.pdf"},
}
