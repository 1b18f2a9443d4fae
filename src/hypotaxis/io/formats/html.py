"""HTML. The commands that have a page render it themselves, and pages are not read."""

from hypotaxis.io.format import Format, write_utf8

HTML = Format("HTML", (".html",), xml_roots=("html",), write_page=write_utf8)
