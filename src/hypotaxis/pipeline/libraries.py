"""The libraries whose releases change a result, for its signature."""

import unicodedata

import onnxruntime
import opencc
import regex


def library_versions() -> str:
    """Returns, for example, `ort1.22.0,opencc1.1.9,regex2.5.148,ucd14.0.0`.

    Each release of onnxruntime rounds in its own way, which now and then decides an arc. The others bring tables of
    characters: OpenCC's of Traditional ones, and regex's and Python's copies of the Unicode Character Database.
    """
    versions = {
        "ort": onnxruntime.__version__,
        "opencc": opencc.__version__,
        "regex": regex.__version__,
        "ucd": unicodedata.unidata_version,
    }
    return ",".join(f"{library}{version}" for library, version in versions.items())
