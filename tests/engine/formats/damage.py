"""What the seeded test and the fuzzer both do with arbitrary bytes. Run as a module, it fuzzes with atheris."""

import contextlib
import json
import random
import sys

from engine.errors import InputError
from engine.formats import read_bytes, to_bytes
from engine.formats.archive import Archive
from engine.formats.profile_files import read_profile
from engine.sounds.segmentation import segment
from tests.engine.formats.samples import cldf_files, random_wordlist, zipped

ODD_VALUES = [None, True, -1, 3, 1.5, "", "x", "ID", "forms.csv", "\t", [], ["x"], [None], {}, {"base": 1}]
KEYS = ["dialect", "null", "separator", "default", "datatype", "titles", "required", "primaryKey", "header", "trim"]


def seeds():
    wide = b'Concept,Up,Up cognate,Coast\nfire,"api, ahi","1, 2",afi\nnet,dala,1?,-\n'
    return [to_bytes(random_wordlist(3), name) for name in ("tsv", "csv")] + [wide, b"Grapheme\tIPA\n^sh\t\xca\x83\n"]


def read_and_write(data):
    """Nothing but an InputError may come out, and whatever was read can be written."""
    with contextlib.suppress(InputError):
        wordlist = read_bytes(data, "damaged").wordlist
        for format_name in ("tsv", "cldf", "html"):
            to_bytes(wordlist, format_name)


def try_as_text(data):
    read_and_write(data)
    text = data.decode(errors="ignore")[:300]
    for transcription in ("ipa", "asjp"):
        assert all(sound and sound.split() == [sound] for sound in segment(text, transcription))
    with contextlib.suppress(InputError):
        read_profile(data).segment(text)


def try_in_a_zip(rng):
    """Damage one file of a dataset or workbook, a value of the metadata, or the archive itself."""
    files = cldf_files()
    kind = rng.randrange(10)
    if kind < 5:
        _damage_json(files["cldf-metadata.json"], rng)
    elif kind < 9:
        files = Archive(to_bytes(random_wordlist(3), "xlsx")).all_files() if kind == 8 else files
        name = rng.choice(sorted(files))
        content = json.dumps(files[name]) if isinstance(files[name], dict) else files[name]
        files[name] = damaged(content if isinstance(content, bytes) else content.encode(), rng)
    read_and_write(damaged(zipped(files), rng) if kind == 9 else zipped(files))


def damaged(data, rng):
    for _ in range(rng.randint(1, 4)):
        start, source = rng.randrange(len(data) + 1), rng.randrange(len(data) + 1)
        patch = rng.choice([b"", b",", b"\t", b"\n", b'"', b"0", b" ", rng.randbytes(1), data[source : source + 12]])
        data = data[:start] + patch + data[start + rng.choice([0, 1, 1, 8]) :]
    return data


def _damage_json(metadata, rng):
    holders, waiting = [], [metadata]
    while waiting:
        holder = waiting.pop()
        holders.append(holder)
        values = holder.values() if isinstance(holder, dict) else holder
        waiting += [value for value in values if isinstance(value, dict | list) and value]
    for holder in rng.sample(holders, rng.randint(1, 2)):
        key = rng.choice([*holder, rng.choice(KEYS)]) if isinstance(holder, dict) else rng.randrange(len(holder))
        holder[key] = rng.choice([*ODD_VALUES, {rng.choice(KEYS): rng.choice(ODD_VALUES)}])


def _fuzz_one(data):
    if data.startswith(b"Z"):
        try_in_a_zip(random.Random(data))
    elif data.startswith(b"C"):
        files = cldf_files()
        read_and_write(zipped(files | {sorted(files)[sum(data[1:2]) % len(files)]: data[2:]}))
    else:
        try_as_text(data)


if __name__ == "__main__":
    from pathlib import Path

    import atheris

    corpus = Path(sys.argv[1])
    corpus.mkdir(exist_ok=True)
    contents = [json.dumps(each) if isinstance(each, dict) else each for _, each in sorted(cldf_files().items())]
    tables = [b"C" + bytes([number]) + content.encode() for number, content in enumerate(contents)]
    for number, seed in enumerate([*seeds(), *tables, b"Z"]):
        (corpus / f"seed-{number}").write_bytes(seed)
        _fuzz_one(seed)
    for name, module in list(sys.modules.items()):
        for member in vars(module).values() if name.startswith("engine.") else ():
            for function in vars(member).values() if isinstance(member, type) else [member]:
                if hasattr(function, "__code__") and function.__module__ == name:
                    atheris.instrument_func(function)
    atheris.Setup(sys.argv, _fuzz_one)
    atheris.Fuzz()
