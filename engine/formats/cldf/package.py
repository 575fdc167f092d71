"""Loads the metadata and the tables of a CLDF dataset, following no reference out of the upload."""

import posixpath
import re
from base64 import b64encode
from dataclasses import dataclass, field
from typing import Any, TypeVar

import orjson

from engine.errors import InputError
from engine.formats import limits
from engine.formats.archive import Archive, Files, Folder, resolve
from engine.formats.cells import slug, unused
from engine.formats.cldf.schema import FIELDS, FILE_NAMES, FORMS, TERMS, CldfTable, Field, Json, component_of, term_of
from engine.formats.reading import Report
from engine.formats.text import decode, parse_csv

METADATA_NAME, SOURCES_NAME = "cldf-metadata.json", "sources.bib"
NEW_METADATA = {"@context": "http://www.w3.org/ns/csvw", "dc:conformsTo": TERMS + "Wordlist"}
METADATA_BYTES = 10 * limits.MEGABYTE
INHERITED = ("null", "default", "separator", "required", "datatype")
Kind = TypeVar("Kind")


@dataclass(slots=True)
class Package:
    """Its tables are in the default dialect, lie in one folder, and have their schemas inline."""

    metadata: Json  # without the tables
    tables: list[CldfTable]
    bibliography: str = ""
    media: dict[str, str] = field(default_factory=dict)  # the files of a MediaTable, in base64


def find_metadata(files: Archive | Folder, report: Report) -> str | None:
    """The path of the description of the wordlist."""
    modules = {}
    for path in files.paths:
        data = (files.get(path) or b"") if path.lower().endswith(".json") else b""
        if b"cldf.clld.org" in data and (path.endswith("metadata.json") or b'"tableSchema"' in data):
            modules[path] = term_of(_json(data, path).get("dc:conformsTo"))
    described = [path for path, module in modules.items() if module and not module.endswith("Table")]
    described.sort(key=lambda path: (modules[path] != "Wordlist", "raw" in path.split("/")))
    for other in described[1:]:
        report.add(f"There are several datasets. {described[0]} was read, and not", other)
    return described[0] if described else None


def load(files: Files, path: str, report: Report) -> Package:
    metadata = _json(files.get(path), path)
    folder = posixpath.dirname(path)
    context = metadata.get("@context")
    for entry in context if isinstance(context, list) else [context]:
        if isinstance(entry, dict) and (base := _typed(entry.pop("@base", ""), str, "@base")):
            folder = posixpath.dirname(resolve(base + "x", folder))
    descriptions = [_typed(table, dict, "A table") for table in _typed(metadata.pop("tables", []), list, "tables")]
    limits.check(len(descriptions), limits.TABLES, "tables")
    source = metadata.pop("dc:source", None) or SOURCES_NAME
    source_path = resolve(source, folder) if isinstance(source, str) else ""
    for holder in (metadata, *descriptions):
        _inline(holder, files, folder)
    paths = [resolve(_typed(table.get("url"), str, "A table's url"), folder) for table in descriptions]
    if not any(term_of(table.get("dc:conformsTo")) == FORMS for table in descriptions):
        module = term_of(metadata.get("dc:conformsTo")) or "dataset"
        raise InputError(f"This CLDF {module} is not a wordlist: it has no FormTable.")
    urls: dict[str, str] = {}
    for table_path in paths:
        if table_path in urls:
            raise InputError(f"The metadata lists {table_path} twice.")
        stem = slug(posixpath.splitext(posixpath.basename(table_path))[0])
        urls[table_path] = unused(stem, [url.removesuffix(".csv") for url in urls.values()]) + ".csv"
    for description in descriptions:
        _settle_schema(description, metadata, folder, urls)
    tables = []
    for description, table_path in zip(descriptions, paths, strict=True):
        data = files.get(table_path)
        if data is None:
            raise InputError(f"The metadata lists the table {description['url']}, which is missing.")
        dialect = description.pop("dialect", None) or metadata.get("dialect") or {}
        tables.append(_table(data, description, dialect))
        description["url"] = urls[table_path]
    for key in ("dialect", "tableSchema", *INHERITED):
        metadata.pop(key, None)
    bibliography = files.get(source_path) if source_path else None
    if bibliography is None and source != SOURCES_NAME:
        report.add("The bibliography that the metadata names is missing")
    return Package(metadata, tables, _bibliography(bibliography), _media(tables, files, folder))


def load_without_metadata(files: Files, forms_path: str) -> Package:
    """Tables and columns are known by their usual names."""
    folder = posixpath.dirname(forms_path)
    tables = []
    for component, name in FILE_NAMES.items():
        data = files.get(forms_path if component == FORMS else posixpath.join(folder, name))
        if data is not None:
            table = _table(data, CldfTable.new(component, name).description, {})
            for wanted in FIELDS[component].values():
                if (position := table.find(wanted)) is not None and not wanted.is_flag:
                    table.columns[position] = wanted.description(table.names[position])
            tables.append(table)
    return Package(dict(NEW_METADATA), tables, _bibliography(files.get(posixpath.join(folder, SOURCES_NAME))))


def _bibliography(data: bytes | None) -> str:
    try:
        return decode(data or b"")
    except InputError as error:
        raise InputError(f"The bibliography: {error}") from None


def _typed(value: Any, kind: type[Kind], what: str) -> Kind:
    if not isinstance(value, kind):
        raise InputError(f"The CLDF metadata is malformed. {what} is missing, or has the wrong type.")
    return value


def _json(data: bytes | None, path: str) -> Json:
    if data is None:
        raise InputError(f"The metadata refers to {path}, which is missing.")
    limits.check_size(len(data), METADATA_BYTES, path)
    try:
        content = orjson.loads(decode(data).replace("\\u0000", ""))
        orjson.dumps(content)  # refuses what is nested too deeply to be written again
    except (orjson.JSONDecodeError, orjson.JSONEncodeError) as error:
        raise InputError(f"{path} is not valid JSON: {error}.") from None
    return content if isinstance(content, dict) else {}


def _inline(holder: Json, files: Files, folder: str) -> None:
    for key in ("dialect", "tableSchema"):
        if isinstance(holder.get(key), str):
            path = resolve(holder[key], folder)
            holder[key] = _json(files.get(path), path)
            holder[key].pop("@context", None)
        _typed(holder.get(key) or {}, dict, key)


def _settle_schema(table: Json, metadata: Json, folder: str, urls: dict[str, str]) -> None:
    """Give each column its name and inherited properties, and each foreign key its table's new url."""
    schema = table["tableSchema"] = orjson.loads(orjson.dumps(table.get("tableSchema") or metadata.get("tableSchema")))
    columns = [_typed(each, dict, "A column") for each in _typed((schema or {}).get("columns"), list, "columns")]
    limits.check(len(columns), limits.COLUMNS, "columns")
    inherited = {key: holder[key] for holder in (metadata, table, schema) for key in INHERITED if key in holder}
    for key in INHERITED:
        table.pop(key, None)
        schema.pop(key, None)
    schema["columns"] = [inherited | column for column in columns if not column.get("virtual") or _is_stated(column)]
    for column in schema["columns"]:
        column["name"] = _typed(column.get("name") or next(iter(_titles(column)), None), str, "A column's name")
        if "null" in column:
            column["null"] = _strings([] if column["null"] is None else column["null"], "null")
        _typed(column.get("separator") or "", str, "separator")
        _typed(column.get("default", ""), str, "default")
    if "primaryKey" in schema:
        schema["primaryKey"] = _strings(schema["primaryKey"] or [], "primaryKey")
    for key in _typed(schema.setdefault("foreignKeys", []), list, "foreignKeys"):
        reference = _typed(_typed(key, dict, "A foreign key").get("reference"), dict, "A foreign key's reference")
        for holder in (key, reference):
            holder["columnReference"] = _strings(holder.get("columnReference"), "columnReference")
        target = _typed(reference.get("resource") or reference.get("schemaReference"), str, "A foreign key's table")
        path = resolve(target, folder)
        if "resource" in reference:
            reference["resource"] = urls.get(path, target)


def _is_stated(virtual: Json) -> bool:
    """Whether a virtual column gives each row a value for a CLDF term, such as the language of a whole table."""
    return bool(term_of(virtual.get("propertyUrl"))) and isinstance(virtual.get("valueUrl"), str)


def _strings(value: object, what: str) -> list[str]:
    return [_typed(item, str, what) for item in (value if isinstance(value, list) else [value])]


def _titles(column: Json) -> list[str]:
    titles = column.get("titles") or []
    groups = titles.values() if isinstance(titles, dict) else [titles]
    return [title for group in groups for title in _strings(group, "titles")]


def _table(data: bytes, description: Json, dialect: Json) -> CldfTable:
    table = CldfTable(description)
    try:
        records = _records(data, dialect)
        header_rows = _typed(dialect.get("headerRowCount", int(dialect.get("header") is not False)), int, "header")
        header = records[0][1] if header_rows > 0 and records else table.names
        _match_header(table, header)
        width = len(table.columns)
        limits.check(width * len(records), limits.CELLS, "cells")
        for number, cells in records[max(header_rows, 0) :]:
            if len(cells) != width or width != len(header):
                if any(cells[len(header) :]):
                    raise InputError(f"Row {number} has more cells than the header.")
                cells = cells[:width] + [""] * (width - len(cells))
            table.rows.append(cells)
            table.numbers.append(number)
        _write_out_virtual_columns(table)
    except InputError as error:
        raise InputError(f"{table.url}: {error}") from None
    return table


def _write_out_virtual_columns(table: CldfTable) -> None:
    """Each becomes a real one. Its `valueUrl` is a text in which `{name}` stands for the row's cell."""
    positions = {name: position for position, name in enumerate(table.names)}
    for position, column in enumerate(table.columns):
        if not column.pop("virtual", False):
            continue
        template, what = column.pop("valueUrl"), f"characters in the virtual column {column['name']}"
        limits.check(len(template), limits.NAME_CHARACTERS, what)
        parts = re.split(r"\{\+?([^{}]*)\}", template)
        for row in table.rows:
            cells = [row[positions[name]] if name in positions else "" for name in parts[1::2]]
            row[position] = "".join(text + cell for text, cell in zip(parts[::2], [*cells, ""], strict=True))
            limits.check(len(row[position]), limits.NAME_CHARACTERS, what)


def _records(data: bytes, dialect: Json) -> list[tuple[int, list[str]]]:
    """The numbered rows that hold anything, under a CSVW dialect."""
    encoding = _typed(dialect.get("encoding", "utf-8"), str, "encoding")
    delimiter = _typed(dialect.get("delimiter", ","), str, "delimiter").replace("\\t", "\t")
    quote = _typed(dialect.get("quoteChar", '"') or "", str, "quoteChar")
    if len(delimiter) != 1 or len(quote) > 1 or delimiter == quote or re.search(r"[\r\n]", delimiter + quote):
        raise InputError("The dialect's delimiter and quoteChar must be two different single characters.")
    is_doubled = bool(dialect.get("doubleQuote", True))
    records = parse_csv(
        decode(data, re.sub(r"(?i)-(sig|bom)$", "", encoding)),
        delimiter=delimiter,
        quotechar=quote or None,
        doublequote=is_doubled,
        escapechar=None if is_doubled or not quote or "\\" in (delimiter, quote) else "\\",
        skipinitialspace=bool(dialect.get("skipInitialSpace")) and " " not in (delimiter, quote),
    )
    comment = _typed(dialect.get("commentPrefix") or "", str, "commentPrefix")
    skipped_rows = _typed(dialect.get("skipRows", 0), int, "skipRows")
    rows = [
        (number, cells)
        for number, cells in enumerate(records, 1)
        if number > skipped_rows and any(cells) and not (comment and cells[0].startswith(comment))
    ]
    if skipped_columns := _typed(dialect.get("skipColumns", 0), int, "skipColumns"):
        rows = [(number, cells[skipped_columns:]) for number, cells in rows]
    trims = {"true": str.strip, "start": str.lstrip, "end": str.rstrip}
    if trim := trims.get(str(dialect.get("trim")).lower()):
        rows = [(number, [trim(cell) for cell in cells]) for number, cells in rows]
    return rows


def _match_header(table: CldfTable, header: list[str]) -> None:
    """Put the columns in the file's order. One that the file lacks goes last, and is empty."""
    limits.check(len(header), limits.COLUMNS, "columns")
    by_title = {title: column for column in table.columns for title in _titles(column)}
    by_name = {column["name"]: column for column in table.columns}
    columns: dict[str, Json] = {}
    for cell in header:
        name = cell.strip()
        column = by_name.get(cell) or by_name.get(name) or by_title.get(name) or {"name": name or "Column"}
        if column["name"] in columns:
            if name:
                raise InputError(f"The header has the column {name} twice.")
            column = {"name": unused("Column", columns)}
        columns[column["name"]] = column
    table.columns[:] = (columns | by_name).values()


def _media(tables: list[CldfTable], files: Files, folder: str) -> dict[str, str]:
    """The files that lie in the dataset's folder. As in pycldf, `file:///a` is the file `a` there."""
    table = component_of(tables, "MediaTable")
    media = {}
    for url in dict.fromkeys(table.values(table.find(Field("Download_URL", "downloadUrl"))) if table else ()):
        relative = url.removeprefix("file:").lstrip("/")
        try:
            path = resolve(relative)
        except InputError:  # it is on the web, or elsewhere outside the upload
            continue
        if data := files.get(posixpath.join(folder, path)):
            media[path] = b64encode(data).decode()
    return media
