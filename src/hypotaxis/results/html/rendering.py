"""Fills a template. A page carries its style and script, and tells the browser to load and run nothing else."""

import base64
import hashlib
from functools import cache
from pathlib import Path

import jinja2
import orjson
from markupsafe import Markup

_HERE = Path(__file__).parent


@cache
def _templates() -> jinja2.Environment:
    loader = jinja2.FileSystemLoader(_HERE)
    return jinja2.Environment(
        loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )


def embedded(data: object) -> Markup:
    """As JSON that cannot end the element that holds it."""
    return Markup(orjson.dumps(data).decode().replace("<", r"\u003c"))


def render(template: str, scripts: tuple[str, ...] = (), **given: object) -> str:
    script = "\n".join((_HERE / name).read_text("utf-8") for name in scripts)
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; img-src data:; script-src 'sha256-{digest}'"
    style = Markup((_HERE / "page.css").read_text("utf-8"))
    return _templates().get_template(template).render(script=Markup(script), style=style, policy=policy, **given)
