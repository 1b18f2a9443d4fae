"""Marked texts for the terminal."""

from collections.abc import Iterator, Sequence

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.text import Text

from hypotaxis.core.display import printable, terminal_table
from hypotaxis.core.language import join_lines
from hypotaxis.tasks.grading.grades import name_of
from hypotaxis.tasks.grading.target.passages import Passage, headline, passages, percent, pieces
from hypotaxis.tasks.grading.target.records import MarkedGrade, Marking

_WORD_STYLE = "bold yellow"
_GRAMMAR_STYLE = "underline"
_NOTE_INDENT = 4


def show_marked(grades: Sequence[MarkedGrade]) -> RenderableType:
    """Returns each text with its notes and its coverage."""
    parts: list[RenderableType] = []
    for grade in grades:
        parts.append(Text(printable(f"{name_of(grade)}: {grade['level'] or 'not graded'}"), "bold"))
        if marking := grade.get("target"):
            parts += _marked_text(marking)
    return Group(*parts)


def _marked_text(marking: Marking) -> Iterator[RenderableType]:
    yield Text(f"{headline(marking)}\n")
    for passage in passages(marking["sentences"]):
        yield _text(passage)
        yield Padding(Group(*_notes(passage)), (0, 0, 1, _NOTE_INDENT), expand=False)
    rows = ([row["level"], f"{row['words']:,}", percent(row["cumulative"])] for row in marking["levels"])
    yield terminal_table(["Level", "Words", "Coverage"], rows)


def _text(passage: Passage) -> Text:
    text = Text()
    for number, sentence in passage.sentences.items():
        if sentence["above"]:
            text.append(f"[{number}: {sentence['level']}] ", "cyan")
        for piece in pieces(sentence):
            styled = Text(printable(piece.text), _WORD_STYLE if piece.word else "")
            if piece.in_grammar:
                styled.stylize(_GRAMMAR_STYLE)
            text.append(styled)
        text.append(" ")
    return text


def _notes(passage: Passage) -> Iterator[Text]:
    for word in passage.new_words:
        details = " ".join(filter(None, [word["pinyin"], f"({word['level']})", word["gloss"]]))
        easier = f" → {word['easier']}" if word["easier"] else ""
        yield Text.assemble((printable(word["word"]), _WORD_STYLE), " ", details, (easier, "bold"))
    for point, words in passage.points:
        yield Text.assemble((point["name"], _GRAMMAR_STYLE), printable(f" ({point['level']}) {words}"))
    for number, sentence in passage.sentences.items():
        if sentence["split"]:
            yield Text.assemble((f"[{number}] split: ", "cyan"), printable(join_lines(sentence["split"])))
