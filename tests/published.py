"""A small CLDF dataset with what published ones have: columns of its own, citations, and a table that names sets."""

import csv
import io
from zipfile import ZipFile

import orjson

from annotation.exchange.exports import export
from tests.annotation.exchange.files import imported

TERMS = "http://cldf.clld.org/v1.0/terms.rdf#"
FILES = {
    "forms.csv": """ID,Language_ID,Parameter_ID,Form,Segments,Phonemic_Segments
de-1,German,fruit,fruxt,f r u x t,
nl-1,Dutch,fruit,vrʏxt,v r ʏ x t,
sq-1,Gheg,fruit,pemë,p e m ə,
en-1,English,fruit,fruit,,f r uː t
de-2,German,tree,baum,b au m,
nl-2,Dutch,tree,boːm,b oː m,
en-2,English,tree,beam,,
""",
    "cognates.csv": """ID,Form_ID,Cognateset_ID,Source,Alignment
1,de-1,1,Kluge[3],f r u x t
2,nl-1,1,Kluge[3],v r ʏ x t
3,sq-1,2,Orel,
4,en-1,1,Kluge[3],
5,de-2,3,Kluge[4],
6,nl-2,3,Kluge[4],
7,en-2,3,Kluge[4],
""",
    "cognatesets.csv": """ID,Root_Form,Source,Justification
1,fructus,Kluge,From Latin.
2,poma,Orel,A Balkan word.
3,*baumaz,Kluge,West Germanic.
""",
    "loans.csv": "Cognateset_ID,Source_languoid\n2,Latin\n",
    "sources.bib": "@book{Kluge, title={K}}\n@book{Orel, title={O}}\n",
}
COMPONENTS = {"forms.csv": "FormTable", "cognates.csv": "CognateTable", "cognatesets.csv": "CognatesetTable"}
PROPERTIES = {
    "ID": ("id", None),
    "Language_ID": ("languageReference", None),
    "Parameter_ID": ("parameterReference", None),
    "Form": ("form", None),
    "Segments": ("segments", " "),
    "Form_ID": ("formReference", None),
    "Cognateset_ID": ("cognatesetReference", None),
    "Source": ("source", ";"),
    "Alignment": ("alignment", " "),
}


def published_dataset(user):
    tables = [_table(name, text) for name, text in FILES.items() if name.endswith(".csv")]
    metadata = {"dc:conformsTo": f"{TERMS}Wordlist", "dc:source": "sources.bib", "tables": tables}
    content = io.BytesIO()
    with ZipFile(content, "w") as archive:
        for name, text in (FILES | {"cldf-metadata.json": orjson.dumps(metadata)}).items():
            archive.writestr(name, text)
    return imported(user, content.getvalue())


def exported_tables(scope):
    """The rows of each table of the CLDF export, each without its empty cells."""
    csv.field_size_limit(2**24)
    with ZipFile(io.BytesIO(export(scope, "cldf").content)) as archive:
        texts = {name: archive.read(name).decode() for name in archive.namelist() if name.endswith(".csv")}
    return {
        name: [
            {column: cell for column, cell in row.items() if cell}
            for row in csv.DictReader(io.StringIO(text, newline=""))
        ]
        for name, text in texts.items()
    }


def _table(name, text):
    columns = []
    for header in text.splitlines()[0].split(","):
        term, separator = PROPERTIES.get(header, (None, None))
        described = {"name": header, "propertyUrl": term and TERMS + term, "separator": separator}
        columns.append({key: value for key, value in described.items() if value})
    component = {"dc:conformsTo": TERMS + COMPONENTS[name]} if name in COMPONENTS else {}
    return {"url": name, "tableSchema": {"columns": columns}, **component}
