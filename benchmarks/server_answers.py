"""Counts people's translations that would be taken for a chat model's refusal, or cut as its remarks."""

from data import arguments, row

from hypotaxis.tasks.translation.servers.answers import extract_translation
from hypotaxis.tasks.translation.servers.refusals import is_refusal

SETS = "pairs/tatoeba", "pairs/wesnoth", "pairs/python-docs", "pairs/news-commentary"
PAIRS = 6_000  # of each set, in each part


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--development", action="store_true", help="use the other half, and print each mistake")
    options = parser.parse_args()
    row("Set", "Translations", "Taken for refusals", "Cut")
    for name in SETS:
        pairs = list(zip(*options.data.columns(name), strict=True))[0 if options.development else 1 :: 2]
        pairs = pairs[:: max(len(pairs) // PAIRS, 1)][:PAIRS]
        pairs += [(english, chinese) for chinese, english in pairs]
        refused = [pair for pair in pairs if is_refusal(*pair)]
        cut = [pair for pair in pairs if extract_translation(*pair) != " ".join(pair[1].split())]
        row(name, len(pairs), len(refused), len(cut))
        if options.development:
            for source, answer in refused + cut:
                print(f"    {source}\t{answer}")


if __name__ == "__main__":
    main()
