"""The balance of native text, genre by genre: the range that the summary of `analyze` quotes."""

from data import arguments, row

import hypotaxis

TRANSLATED = "zh-tech-lctt", "zh-wiki-xquad"
SENTENCES = 500

if __name__ == "__main__":
    data = arguments(__doc__).parse_args().data
    row("Text", "Balance")
    for name in sorted(path.name.split(".")[0] for path in data.folder.glob("mono/*.txt.xz")):
        if name not in TRANSLATED:
            lines = data.lines(f"mono/{name}.txt")
            summary = hypotaxis.analyze(lines[:: len(lines) // SENTENCES + 1], lines=True, keep=False).summary
            row(name, f"{summary['source']['measures']['balance']:.3f}")
