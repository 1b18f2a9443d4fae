"""Fills a template. A page carries its style and script, and tells the browser to load and run nothing else."""

import base64
import gzip
import hashlib
from functools import cache
from pathlib import Path

import jinja2
import msgspec
from markupsafe import Markup

_FOLDER = Path(__file__).parent


@cache
def _environment() -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.FileSystemLoader(_FOLDER),
        autoescape=True,
        optimized=False,  # folding constants takes longer than it saves in the one use of a template
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def embed_json(data: object) -> Markup:
    """Returns JSON that cannot end the script element that holds it."""
    return Markup(msgspec.json.encode(data).decode().replace("<", r"\u003c"))


def compress_json(data: object) -> str:
    """Returns JSON in gzip and Base64, which a browser unpacks with DecompressionStream."""
    return base64.b64encode(gzip.compress(msgspec.json.encode(data), compresslevel=6, mtime=0)).decode()


def _content_policy(script: str) -> str:
    """Returns a Content-Security-Policy that allows no request, and no script but this one."""
    script_hash = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return f"default-src 'none'; style-src 'unsafe-inline'; img-src data:; script-src 'sha256-{script_hash}'"


def render(template: str, scripts: tuple[str, ...] = (), **variables: object) -> str:
    """Returns a whole page. The template and the scripts are named by their files in this folder."""
    script = "\n".join((_FOLDER / name).read_text("utf-8") for name in scripts)
    style = (_FOLDER / "page.css").read_text("utf-8")
    page = _environment().get_template(template)
    return page.render(script=Markup(script), style=Markup(style), policy=_content_policy(script), **variables)
