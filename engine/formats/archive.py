"""The files of an upload. Nothing is unpacked to disk, and no reference can lead out of it."""

import io
import posixpath
import re
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Protocol
from urllib.parse import unquote

from engine.errors import InputError
from engine.formats import limits
from engine.formats.cells import nfc

ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OverflowError, OSError)
# Real tables pack about ten to one. Far beyond that, a large file is filler.
GREATEST_PACKING = 200
PACKING_CHECKED_FROM = 50 * limits.MEGABYTE


class Files(Protocol):
    def get(self, path: str, /) -> bytes | None:
        """The content at a path that `resolve` gave."""


class Archive:
    def __init__(self, data: bytes, unpacked_before: int = 0) -> None:
        limits.check(data.count(b"PK\x01\x02"), limits.FILES_IN_ARCHIVE, "files in the archive")
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except ZIP_ERRORS:
            raise InputError("The zip archive is damaged or incomplete.") from None
        self.data = data
        members = self._zip.infolist()
        size = sum(member.file_size for member in members)
        self.unpacked = unpacked_before + size
        limits.check_size(self.unpacked, limits.UNPACKED_BYTES, "The unpacked archive")
        if size > max(PACKING_CHECKED_FROM, GREATEST_PACKING * len(data)):
            raise InputError(f"The unpacked archive is too large: the limit is {GREATEST_PACKING} times its own size.")
        self._members = {nfc(member.filename.replace("\\", "/")).removeprefix("./"): member for member in members}
        paths = [path for path in self._members if not _is_litter(path)]
        self.paths = sorted(paths, key=lambda path: (path.count("/"), path))

    def all_files(self) -> dict[str, bytes]:
        return {path: self.get(path) or b"" for path in self._members}

    def get(self, path: str) -> bytes | None:
        member = self._members.get(path)
        if member is None:
            return self._zipped(path)
        if member.flag_bits & 1:
            raise InputError(f"{path} is locked with a password.")
        # zipfile cannot bound what the other methods unpack.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError(f"{path} is packed by an unusual method. Zip it again with the default one.")
        try:
            with self._zip.open(member) as stream:
                return stream.read(member.file_size + 1)
        except ZIP_ERRORS:
            raise InputError(f"The zip archive is damaged at {path}.") from None

    def only_file(self, path: str) -> bytes | None:
        """What the zip of one table or bibliography holds: the file of that name, or else the first."""
        named = [each for each in self.paths if posixpath.basename(each) == posixpath.basename(path)] or self.paths
        return self.get(named[0]) if named else None

    def _zipped(self, path: str) -> bytes | None:
        if path + ".zip" not in self._members:
            return None
        inner = Archive(self.get(path + ".zip") or b"", self.unpacked)
        self.unpacked = inner.unpacked
        return inner.only_file(path)


class Folder:
    """A dataset's folder on disk, or the one above its `cldf`."""

    def __init__(self, root: Path) -> None:
        self._root = root.resolve()
        files = [file for pattern in ("*", "cldf/*") for file in sorted(root.glob(pattern)) if file.is_file()]
        self.paths = [path for file in files if not _is_litter(path := file.relative_to(root).as_posix())]

    def get(self, path: str) -> bytes | None:
        for suffix in ("", ".zip"):
            file = (self._root / (path + suffix)).resolve()
            if not file.is_relative_to(self._root):
                raise InputError(f"{path} is a link that leads outside the dataset's folder.")
            if file.is_file():
                limits.check_size(file.stat().st_size, limits.FILE_BYTES, path)
                return Archive(file.read_bytes()).only_file(path) if suffix else file.read_bytes()
        return None


def resolve(reference: str, folder: str = "") -> str:
    """The path in the upload of a reference made from one of its folders."""
    relative = nfc(unquote(reference)).replace("\\", "/").strip()
    path = posixpath.normpath(posixpath.join(folder, relative))
    if re.match(r"/|[A-Za-z][A-Za-z0-9+.-]*:", relative) or path.split("/")[0] == ".." or "\0" in path:
        raise InputError(f"The reference “{reference[:200]}” leads outside the upload, and is not followed.")
    return path


def pack(files: Mapping[str, bytes]) -> bytes:
    """A zip without dates, so that the same files give the same bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, content in files.items():
            member = zipfile.ZipInfo(path)
            member.external_attr = 0o644 << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED, compresslevel=3)
    return buffer.getvalue()


def _is_litter(path: str) -> bool:
    return path.endswith("/") or any(part == "__MACOSX" or part.startswith(".") for part in path.split("/"))
