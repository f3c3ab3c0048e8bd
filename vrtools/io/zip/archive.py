"""Zip files, read in memory as folders."""

import bz2
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Iterable
from copy import copy
from functools import cached_property
from pathlib import Path

from vrtools.io import limits
from vrtools.io.errors import FormatError, LimitError, VrtoolsError, quote
from vrtools.io.zip import legacy
from vrtools.io.zip.manifest import MANIFEST, Manifest
from vrtools.io.zip.paths import Member, case_blind, normal_parts, parts_of

_ENTRY_SIGNATURE = b"PK\x01\x02"
# Flags of a member.
_ENCRYPTED = 0x1
_UTF8_NAME = 0x800
# Methods of compression.
_SHRUNK = 1
_IMPLODED = 6
_UNREAD_METHODS = {
    **dict.fromkeys([2, 3, 4, 5], "Reduce"),
    9: "Deflate64",
    10: "DCL Implode",
    93: "Zstandard",
    95: "XZ",
    98: "PPMd",
}
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, ValueError, NotImplementedError)


class Archive:
    """One zip. Its whole directory is checked at once, and a member is expanded only when it is read."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.members: dict[Member, zipfile.ZipInfo] = {}
        self._listings: dict[Member, dict[str, str]] = {}
        size = path.stat().st_size
        limits.ZIP_BYTES.check(size, path)
        data = path.read_bytes()
        limits.ZIP_MEMBERS.check(
            data.count(_ENTRY_SIGNATURE), path
        )  # Far quicker than candidate the entries.
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except _DAMAGE as error:
            raise FormatError(f"{path}: this is not a zip, or it is damaged or cut short ({error})") from None
        entries = self._zip.infolist()
        limits.ZIP_BYTES.check(sum(entry.file_size for entry in entries), path)
        old = (entry for entry in entries if entry.compress_type in (_SHRUNK, _IMPLODED))
        limits.OLD_ZIP_BYTES.check(sum(max(entry.file_size, entry.compress_size) for entry in old), path)
        if sum(entry.compress_size for entry in entries) > size:
            raise FormatError(f"{path}: this zip is damaged: its members overlap, or run past its end")
        for entry in entries:
            self._enter(entry)
        self._listings = {folder: case_blind(names) for folder, names in self._listings.items()}

    def _enter(self, entry: zipfile.ZipInfo) -> None:
        name = entry.orig_filename.replace("\\", "/")
        member = parts_of(name)
        if name.startswith("/") or any(part == ".." or re.match("[A-Za-z]:", part) for part in member):
            raise FormatError(f"{self.path}: refused, since its member {quote(name)} leads outside the zip")
        limits.NESTING.check(len(member), self.path)
        if name.endswith("/") or not member:
            return
        self.members[member] = entry
        # A DOS file names another by the very bytes that the zip has, whichever code page they are in.
        as_in_text = member
        if not (name.isascii() or entry.flag_bits & _UTF8_NAME):
            as_in_text = parts_of(name.encode("cp437").decode("utf-8", "surrogateescape"))
        for depth in reversed(range(len(member))):
            folder = member[:depth]
            known = folder in self._listings
            listing = self._listings.setdefault(folder, {})
            listing[as_in_text[depth]] = listing[member[depth]] = member[depth]
            if known:  # And so are the folders above it.
                break
        limits.ZIP_MEMBERS.check(len(self._listings), self.path)

    @cached_property
    def manifest(self) -> Manifest:
        """What `vrtools pack` noted; for any other zip, nothing."""
        if (MANIFEST,) not in self.members:
            return Manifest()
        where = self.path / MANIFEST
        return Manifest.from_bytes(self.read((MANIFEST,), where), where)

    def listing(self, folder: Member) -> dict[str, str]:
        """A folder's entries by exact and by case-blind name."""
        return self._listings.get(folder, {})

    def spelt(self, typed: Iterable[str]) -> Member | None:
        """A member or a folder as the zip spells it, from its parts in any letter case."""
        member: Member = ()
        for part in typed:
            listing = self.listing(member)
            name = listing.get(part) or listing.get(part.casefold())
            if name is None:
                return None
            member += (name,)
        return member

    def follow(self, folder: Member, name: str, candidates: Iterable[list[str]]) -> Path | None:
        """The file that a name stands for, by the first candidate to reach one within the zip."""
        link = self.manifest.links.get("/".join(folder), {}).get(name)
        paths = [link.split("/")] if link else ([*folder, *candidate] for candidate in candidates)
        for parts in paths:
            member = self.spelt(normal_parts(parts))
            if member and member in self.members:
                return self.path.joinpath(*member)
        return None

    def read(self, member: Member, where: object) -> bytes:
        """A member's bytes. No more is expanded than was declared, and so no more than the limit."""
        entry = self.members[member]
        if entry.flag_bits & _ENCRYPTED:
            raise VrtoolsError(f"{where}: this needs a password, so unpack the zip first")
        try:
            data = _expand(self._packed(entry), entry)
        except _DAMAGE as error:
            raise FormatError(f"{where}: this part of the zip is damaged ({error})") from None
        if data is None:
            method = _UNREAD_METHODS.get(entry.compress_type, f"number {entry.compress_type}")
            raise VrtoolsError(
                f"{where}: this is compressed by the method {method}, which vrtools does not read; "
                "unpack the zip first, as with 7-Zip"
            )
        if len(data) > entry.file_size:
            raise LimitError(
                f"{where}: this expands past the {entry.file_size:,} bytes that the zip declares"
            )
        if zlib.crc32(data) != entry.CRC:
            raise FormatError(f"{where}: this part of the zip is damaged (its checksum is wrong)")
        return data

    def _packed(self, entry: zipfile.ZipInfo) -> bytes:
        """The compressed bytes, got by candidate the member as if it were stored."""
        stored = copy(entry)
        stored.compress_type = zipfile.ZIP_STORED
        stored.file_size = entry.compress_size
        del stored.CRC
        return self._zip.read(stored)


def _expand(packed: bytes, entry: zipfile.ZipInfo) -> bytes | None:
    """zipfile puts no bound on what bzip2 and LZMA give at one go, so the expanding is done here."""
    if entry.compress_type == _SHRUNK:
        return legacy.unshrink(packed, entry.file_size)
    if entry.compress_type == _IMPLODED:
        return legacy.explode(packed, entry.file_size, entry.flag_bits)
    most = entry.file_size + 1
    match entry.compress_type:
        case zipfile.ZIP_STORED:
            return packed
        case zipfile.ZIP_DEFLATED:
            return zlib.decompressobj(-zlib.MAX_WBITS).decompress(packed, most)
        case zipfile.ZIP_BZIP2:
            return bz2.BZ2Decompressor().decompress(packed, most)
        case zipfile.ZIP_LZMA:  # Its five bytes of settings and "size unknown" make a .lzma file's header.
            expander = lzma.LZMADecompressor(lzma.FORMAT_ALONE, limits.ZIP_BYTES.most)
            return expander.decompress(packed[4:9] + b"\xff" * 8 + packed[9:], most)
    return None
