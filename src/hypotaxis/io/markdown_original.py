"""Writes Markdown again with drafts for its text. Code, addresses, front matter and blocks of HTML stay."""

from collections.abc import Iterator, Sequence
from typing import BinaryIO, NamedTuple

import regex
from markdown_it.token import Token as MarkdownToken

from hypotaxis.core.errors import InputError
from hypotaxis.io.format import InputFile
from hypotaxis.io.inline import Code, Inline, Role, Run, Token, merge_runs, plain_text
from hypotaxis.io.inline_text import find_codes, find_wraps, tag_code
from hypotaxis.io.markdown_text import STRAY_EMPHASIS, TASK_BOX, parse_markdown
from hypotaxis.io.original import DraftRequest, Drafts, Original, target_language
from hypotaxis.io.reader import Row
from hypotaxis.io.splicing import Edit, splice

_LINE = regex.compile(r"[^\r\n]*(?:\r\n?|\n|$)")
_SOFT_BREAK = regex.compile(r"\n")
_WOULD_BE_MARKUP = regex.compile(
    r"""[\\`*\[\]] | <(?=[\w/!]) | &(?=\#?\w+;) | ~(?=~)
      | (?<!\w)_ | _(?!\w)     # within a word it is text""",
    regex.VERBOSE,
)
_WOULD_OPEN_BLOCK = regex.compile(r"^(?:\d+\K[.)]|[-+#>])(?= )")
_LINE_BREAK = "<br>"  # unlike the other ways to break a line, it works in a heading and in a cell


class _Passage(NamedTuple):
    """A paragraph, a heading or a cell."""

    line: int
    start: int
    end: int
    tokens: Inline
    is_cell: bool


def _address(token: MarkdownToken, attribute: str) -> str:
    address = str(token.attrs[attribute])
    title = str(token.attrs.get("title", "")).replace('"', r"\"")
    if regex.search(r"[\s()]", address):
        address = f"<{address}>"
    return f'({address} "{title}")' if title else f"({address})"


def _leaf_token(token: MarkdownToken) -> Token:
    match token.type:
        case "softbreak":
            return Run("\n")
        case "hardbreak":
            return tag_code(_LINE_BREAK)
        case "html_inline":
            return tag_code(token.content)
        case "code_inline":
            padding = " " if "`" in token.content else ""
            return Code(Role.VARIABLE, f"{token.markup}{padding}{token.content}{padding}{token.markup}", token.content)
        case "image":
            return Code(Role.ANCHOR, f"![{token.content}]{_address(token, 'src')}")
        case "footnote_ref":
            return Code(Role.ANCHOR, f"[^{token.meta['label']}]")
    return Run(token.content)


def _inline_tokens(children: Sequence[MarkdownToken]) -> list[Token]:
    tokens: list[Token] = []
    link_end = ""
    for child in children:
        if child.markup == "autolink":
            if child.nesting < 0:
                address = tokens.pop().text
                tokens.append(Code(Role.VARIABLE, f"<{address}>", address))
        elif child.type == "link_open":
            link_end = f"]{_address(child, 'href')}"
            tokens.append(Code(Role.OPEN, "[", pair=child.tag))
        elif child.type == "link_close":
            tokens.append(Code(Role.CLOSE, link_end, pair=child.tag))
        elif child.nesting:  # an underscore marks nothing beside a Chinese character
            role = Role.OPEN if child.nesting > 0 else Role.CLOSE
            tokens.append(Code(role, child.markup.replace("_", "*"), pair=child.tag))
        else:
            tokens.append(_leaf_token(child))
    tokens = find_codes(merge_runs(tokens), STRAY_EMPHASIS, lambda match: [])
    return find_wraps(tokens, _SOFT_BREAK)


def _passages(text: str, name: str) -> Iterator[_Passage]:
    """The library gives a passage's lines and its content, which is then looked for in them."""
    line_spans = [match.span() for match in _LINE.finditer(text)]
    position = 0
    is_cell = False
    for block in parse_markdown(text, name):
        if block.type != "inline" or not block.content or not block.map:
            is_cell = block.type in ("td_open", "th_open")
            continue
        box = TASK_BOX.match(block.content)
        content = block.content.replace("|", r"\|") if is_cell else block.content
        spans = []
        for number, line in enumerate(map(str.strip, content.split("\n")), block.map[0]):
            line_start, line_end = line_spans[number]
            if is_cell:
                start = text.find(line, max(position, line_start), line_end)
            else:
                start = text.rfind(line, line_start, line_end)
            if start < 0:
                raise InputError(f"{name}, line {number + 1}: cannot be written back. Write the drafts as text.")
            position = start + len(line)
            spans.append((start, position))
        tokens = _inline_tokens(block.children or ())
        if box and isinstance(tokens[0], Run) and tokens[0].text.startswith(box[0]):
            tokens[0] = Run(tokens[0].text.removeprefix(box[0]))
            spans[0] = spans[0][0] + len(box[0]), spans[0][1]
        if plain_text(tokens):
            yield _Passage(block.map[0] + 1, spans[0][0], spans[-1][1], tokens, is_cell)


def _markdown(tokens: Inline, is_cell: bool) -> str:
    """A draft stands on one line, so it needs no marks of the list or the quotation that it is in."""
    parts = (
        _WOULD_BE_MARKUP.sub(r"\\\g<0>", token.text) if isinstance(token, Run) else token.markup for token in tokens
    )
    line = _WOULD_OPEN_BLOCK.sub(r"\\\g<0>", " ".join("".join(parts).split()))
    return line.replace("|", r"\|") if is_cell else line


def _without_wraps(tokens: Inline) -> list[Token]:
    return [Run(token.text) if isinstance(token, Code) and token.role is Role.WRAP else token for token in tokens]


def open_markdown(file: InputFile, request: DraftRequest) -> Original:
    """A draft takes its source's place, or follows it after a line break if the file is to be bilingual."""
    text = file.text.read()
    passages = list(_passages(text, file.file.name))
    rows = []
    for passage in passages:
        tokens = merge_runs(_without_wraps(passage.tokens))
        rows.append(Row(passage.line, [plain_text(tokens)], tokens=tokens))

    def edit(passage: _Passage, tokens: Inline) -> Edit:
        draft = _markdown(tokens, passage.is_cell)
        if request.bilingual:
            return Edit(passage.end, passage.end, _LINE_BREAK + draft)
        return Edit(passage.start, passage.end, draft)

    def write(output: BinaryIO, drafts: Drafts) -> None:
        edits = [edit(passages[index], draft.tokens) for index, draft in drafts.items() if draft.target != draft.source]
        output.write(splice(text, edits).encode())

    return Original(target_language(file.file.name, request.to, [], rows), rows, write)
