"""Small files and wordlists of our own, and ways to compare what was read."""

import csv
import io
import json
import random
import zipfile

import openpyxl
import pycldf

from engine.formats import Options, read_bytes
from engine.wordlist import CognateSet, Concept, Form, Judgment, Language, Wordlist, morpheme_spans

TERMS = "http://cldf.clld.org/v1.0/terms.rdf#"


def read_text(text, **options):
    return read_bytes(text.encode(), "list.txt", Options(**options))


def tsv(*lines):
    """Lines with | for the tab."""
    return "".join(line.replace("|", "\t") + "\n" for line in lines)


def words(wordlist):
    languages = {language.id: language.name for language in wordlist.languages}
    concepts = {concept.id: concept.name for concept in wordlist.concepts}
    return [(languages[form.language], concepts[form.concept], form.text) for form in wordlist.forms]


def partition(wordlist):
    """The texts of each set's words."""
    texts = {form.id: form.text for form in wordlist.forms}
    members = {}
    for judgment in wordlist.judgments:
        members.setdefault(judgment.cognate_set, []).append(texts[judgment.form])
    return sorted(sorted(group) for group in members.values())


def essence(wordlist):
    """What every data format must give back."""
    return {
        "words": words(wordlist),
        "forms": [(f.id, f.segments, f.loan, f.loan_source, f.note, f.sources) for f in wordlist.forms],
        "judgments": sorted((j.form, j.cognate_set, j.span, j.doubt, j.alignment) for j in wordlist.judgments),
        "proposed": sorted((each.form, each.span) for each in wordlist.proposals),
        "languages": sorted((each.name, each.glottocode, each.group) for each in wordlist.languages),
        "concepts": sorted((each.name, each.concepticon_id) for each in wordlist.concepts),
        "transcription": wordlist.transcription,
    }


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, json.dumps(content) if isinstance(content, dict) else content)
    return buffer.getvalue()


def tables_in(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {
            name.rpartition("/")[2]: list(csv.reader(io.StringIO(archive.read(name).decode(), newline="")))
            for name in archive.namelist()
            if name.endswith(".csv")
        }


def rows_in(data, name):
    header, *rows = tables_in(data)[name]
    return [dict(zip(header, row, strict=True)) for row in rows]


def assert_valid_cldf(data, folder):
    zipfile.ZipFile(io.BytesIO(data)).extractall(folder)
    assert pycldf.Dataset.from_metadata(folder / "cldf-metadata.json").validate()


def workbook(*rows, prepare=lambda book: None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    prepare(book)
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


def described_table(url, component, columns, **keys):
    described = [
        {"name": name, **({"propertyUrl": TERMS + term} if term else {}), **more} for name, term, more in columns
    ]
    foreign = [
        {"columnReference": [name], "reference": {"resource": target, "columnReference": ["ID"]}}
        for name, target in keys.items()
    ]
    schema = {"columns": described, "primaryKey": ["ID"], "foreignKeys": foreign}
    return {"url": url, "dc:conformsTo": TERMS + component, "tableSchema": schema}


def cldf_files():
    """A dataset with what published ones have: extra columns and tables, copies, machine rows and a missing word."""
    key = ("ID", "id", {"required": True, "datatype": {"base": "string", "format": r"[a-zA-Z0-9_\-]+"}})
    source = ("Source", "source", {"separator": ";"})
    forms = [
        key,
        ("Language_ID", "languageReference", {}),
        ("Parameter_ID", "parameterReference", {}),
        ("Value", "value", {"required": True}),
        ("Form", "form", {}),
        ("Segments", "segments", {"separator": " "}),
        source,
        ("Cognacy", "", {}),
        ("Loan", "", {"datatype": "boolean"}),
        ("Rank", "", {"datatype": "integer", "null": ["?"]}),
    ]
    cognates = [
        key,
        ("Form_ID", "formReference", {}),
        ("Form", "", {}),
        ("Cognateset_ID", "cognatesetReference", {}),
        ("Doubt", "", {"datatype": {"base": "boolean", "format": "yes|no"}}),
        ("Cognate_Detection_Method", "", {}),
        ("Alignment", "alignment", {"separator": " "}),
    ]
    borrowings = [
        key,
        ("Target_Form_ID", "targetFormReference", {"required": True}),
        ("Source_Form_ID", "sourceFormReference", {}),
    ]
    languages = [key, ("Name", "name", {}), ("Glottocode", "glottocode", {}), ("Latitude", "", {})]
    tables = [
        described_table("forms.csv", "FormTable", forms, Language_ID="languages.csv", Parameter_ID="parameters.csv"),
        described_table("languages.csv", "LanguageTable", languages),
        described_table("parameters.csv", "ParameterTable", [key, ("Name", "name", {})]),
        described_table("cognates.csv", "CognateTable", cognates, Form_ID="forms.csv"),
        described_table(
            "borrowings.csv", "BorrowingTable", borrowings, Target_Form_ID="forms.csv", Source_Form_ID="forms.csv"
        ),
    ]
    context = {"@context": "http://www.w3.org/ns/csvw", "dc:conformsTo": TERMS + "Wordlist"}
    return {
        "cldf-metadata.json": context | {"dc:source": "sources.bib", "tables": tables},
        "sources.bib": "@book{Field2001,\n  title = {Notes from the valley}\n}\n",
        "languages.csv": "ID,Name,Glottocode,Latitude\nup,Upland,abcd1234,NA\nco,Coast,abcd1234,4.50\nis,Island,,\n",
        "parameters.csv": "ID,Name\n1,fire\n2,net\n",
        "forms.csv": "ID,Language_ID,Parameter_ID,Value,Form,Segments,Source,Cognacy,Loan,Rank\n"
        "up1,up,1,Api,api,a p i,Field2001[4],f (sure),,1\n"
        "co1,co,1,afi,afi,a  f i,,f,,?\n"
        "is1,is,1,ai,ai,,,f,,2\n"
        "up2,up,2,n/a,,,,,,?\n"
        "co2,co,2,dala,dala,d a l a,,n,,3\n"
        "is2,is,2,dara,dara,d a r a,,n,,4\n",
        "cognates.csv": "ID,Form_ID,Form,Cognateset_ID,Doubt,Cognate_Detection_Method,Alignment\n"
        "a,up1,api,f,no,expert,a p i\n"
        "m1,up1,api,auto1,no,lexstat,\n"
        "b,co1,afi,f,no,R. Field,a f i\n"
        "c,is1,ai,f,yes,expert,\n"
        "d,co2,dala,n,no,expert,\n"
        "e,is2,dara,n,no,expert,\n"
        "e2,is2,dara,n,no,expert,\n"
        "m2,is2,dara,auto2,no,lexstat,\n",
        "borrowings.csv": "ID,Target_Form_ID,Source_Form_ID\nb1,is2,co2\n",
    }


def random_wordlist(seed):
    """Awkward on purpose: odd IDs and names, sets across concepts, morphemes, slices, doubt, loans and proposals."""
    rng = random.Random(seed)
    names = ["Río Alto", "nan", "A, B", 'say "x"', "=1+1", "#7", "Hill", "Hill", "語", "@home"]
    ids = ["1", "07", "7", "a-b", "x_y", "12", "m3", "3"]
    languages = [
        Language(key, name, rng.choice(["", "abcd1234"]), rng.choice(["", "West"]))
        for key, name in zip(rng.sample(ids, 3), rng.sample(names, 3), strict=True)
    ]
    concepts = [
        Concept(key, name, rng.choice(["", "1277"]))
        for key, name in zip(rng.sample(ids, 3), rng.sample(names, 3), strict=True)
    ]
    wordlist = Wordlist(languages, concepts, [], transcription=rng.choice(["ipa", "ipa", "asjp"]))
    form_ids = rng.sample([*ids, *map(str, range(20, 40))], 12)
    places = [(language, concept) for language in languages for concept in concepts]
    for key, (language, concept) in zip(form_ids, places + rng.sample(places, 3), strict=True):
        segments = tuple(rng.choice(["k", "a", "tʰ", "ɛ̃", "á/a", "³⁵", '"']) for _ in range(rng.randint(1, 4)))
        segments += ("+", "n", "a") if rng.random() < 0.4 else ()
        text = rng.choice(["", "-", "=", "+", "@"]) + "".join(segments) + rng.choice(["", ", ka", "?"])
        form = Form(key, language.id, concept.id, text, segments, loan=rng.random() < 0.2)
        form.loan_source = "Latin" if form.loan and rng.random() < 0.5 else ""
        form.note, form.sources = rng.choice(["", "NA", "a; b"]), rng.choice([(), ("Field2001[4]", "Other")])
        wordlist.forms.append(form)
        spans = rng.choice(
            [[], [()], [()], [(), ()], morpheme_spans(segments), [(), *morpheme_spans(segments)], [(0,)]]
        )
        is_aligned = rng.random() < 0.5
        for span, set_id in zip(spans, rng.sample(ids, len(spans)), strict=True):
            sounds = tuple(segments[position] for position in span) or segments
            alignment = sounds + ("-",) * (8 - len(sounds)) if is_aligned else ()
            wordlist.judgments.append(Judgment(key, set_id, span, rng.random() < 0.2, alignment))
        if not spans and rng.random() < 0.7:
            wordlist.proposals.append(Judgment(key, rng.choice([*ids, "new"]), method="cognateweb sca"))
    wordlist.sets = [CognateSet(key) for key in dict.fromkeys(each.cognate_set for each in wordlist.judgments)]
    return wordlist
