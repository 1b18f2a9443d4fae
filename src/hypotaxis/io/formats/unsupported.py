"""Formats that are neither read nor written. They are recognised so that the user is told what a file is."""

from hypotaxis.io.format import Format

ADVICE = "Unpack it, or save it as plain text, docx or xlsx."

RTF = Format("RTF", magic=b"{\\rtf", refusal=f"an RTF file. {ADVICE}")
OLD_OFFICE = Format(
    "old Office", input_suffixes=(".doc",), magic=b"\xd0\xcf\x11\xe0", refusal=f"an old or locked Office file. {ADVICE}"
)
BZIP2 = Format("bzip2", magic=b"BZh9", refusal=f"packed with bzip2. {ADVICE}")
SEVEN_ZIP = Format("7z", magic=b"7z\xbc\xaf", refusal=f"a 7z archive. {ADVICE}")
RAR = Format("RAR", magic=b"Rar!\x1a", refusal=f"a RAR archive. {ADVICE}")
TAR = Format("tar", magic=b"ustar", magic_offset=257, refusal=f"a tar archive. {ADVICE}")
WMT_SGML = Format("WMT SGML", xml_roots=("srcset", "refset", "tstset"))
