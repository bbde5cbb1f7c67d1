"""List every file that was handed in: in folders, in zips, and in zips inside those."""

import os
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from tempfile import mkdtemp
from typing import NamedTuple

NOT_HANDED_IN = re.compile(r"(?i)\..*|__pycache__|__macosx|venv|thumbs\.db|desktop\.ini")
MAX_BYTES = 1 << 30  # Unpacked, in all the zips together. A class hands in far less.
MAX_FILES = 50_000  # Enough for a thousand students.
MAX_ZIP_DEPTH = 3  # A teacher's zip, of an export, of a student's zip.
NAMES_ARE_UTF8 = 0x800


class File(NamedTuple):
    """`name` is as the teacher knows it, and `path` is where it now lies."""

    name: str
    path: str
    problem: str = ""  # The key of a phrase, for a zip that could not be opened.
    folders: tuple[str, ...] = ()  # Those that it lies in, and the zips, from the outermost.


class Unpacker:
    """It unpacks into `folder`, which the caller deletes."""

    def __init__(self, folder: str, encodings: Sequence[str]) -> None:
        self.folder, self.encodings = folder, ["utf-8", *encodings]
        self.bytes = self.members = 0

    def files(self, name: str, path: str, folders: tuple[str, ...] = ()) -> Iterator[File]:
        """The files at this path, in sorted order."""
        if os.path.isdir(path):
            for entry in sorted(os.listdir(path)):
                inner = os.path.join(path, entry)
                is_a_circle = os.path.islink(inner) and os.path.isdir(inner)
                if not NOT_HANDED_IN.fullmatch(entry) and not is_a_circle:
                    yield from self.files(os.path.join(name, entry), inner, (*folders, name))
        elif path.lower().endswith(".zip"):
            folder = mkdtemp(dir=self.folder)
            depth = sum(outer.lower().endswith(".zip") for outer in folders)
            problem = self._unpack(path, folder) if depth < MAX_ZIP_DEPTH else "huge zip"
            inside = [] if problem else list(self.files(name, folder, folders))
            yield from inside or [File(name, path, problem or "no answers", folders)]
        else:
            yield File(name, path, "", folders)

    def _unpack(self, path: str, folder: str) -> str:
        try:
            with zipfile.ZipFile(path) as archive:
                members = archive.infolist()
                size = self.bytes + sum(member.file_size for member in members)
                if size > MAX_BYTES or self.members + len(members) > MAX_FILES:
                    return "huge zip"
                self.bytes, self.members = size, self.members + len(members)
                for member in members:
                    member.filename = self._name_of(member)
                    archive.extract(member, folder)  # It keeps each name inside the folder.
        except (zipfile.BadZipFile, zlib.error, RuntimeError, OSError, EOFError, ValueError):
            return "broken zip"
        return ""

    def _name_of(self, member: zipfile.ZipInfo) -> str:
        """Windows writes names in its own encoding, and does not say which that is."""
        name = member.filename
        if not (member.flag_bits & NAMES_ARE_UTF8 or name.isascii()):
            readings = [name.encode("cp437").decode(e, "replace") for e in self.encodings]
            whole = [text for text in readings if "\ufffd" not in text and text[-1] == name[-1]]
            # A wrong reading gives more characters, or odd ones from the alphabets.
            name = min(whole, key=lambda text: (len(text), max(text) < "\u0800"), default=name)
        return name.replace("\\", "/")
