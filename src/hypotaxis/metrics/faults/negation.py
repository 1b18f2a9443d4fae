"""Finds where a translation says the opposite of its source: by a negation lost or added, or by an antonym."""

import re
from collections.abc import Iterator

import regex

from hypotaxis.core.lazy_pattern import lazy_pattern
from hypotaxis.metrics.faults.pair import CheckedSide, Finding, Pair, Span, quote
from hypotaxis.metrics.faults.polarity import Polarity

_FLAGS = regex.VERBOSE | regex.IGNORECASE
# A negation that hardly has an idiomatic use.
_PLAIN_NEGATION = lazy_pattern(
    r"""
      不 (?: 得 (?! [不已了] ) | 含 | 能 (?! 不 ) | 可以 | 要 | 会 | 应该? | 允许 | 是 (?! 很 )
          | 支持 | 包[括含] | 需要 | 存在 )
    | [没沒] 有? | 无法 | 未能? | 勿 | 不 (?= \p{Han} )
    | \b (?: not | never | cannot ) \b | n['’]t \b
    """,
    _FLAGS,
)
_MAY_NEGATE = re.compile("不|没|沒|无法|未|勿|n(?:ot|ever|['’]t)")  # a quick test of a text in lower case
_NEGATING_WORD = lazy_pattern(r"[并从尚请切毫]?(?:不[得含能可要会应是再]?|没有?|无法|未能?|勿)|not|never|cannot|n['’]t")
# Words besides those of `Polarity` by which a translator may do without a negation.
_PARAPHRASE = lazy_pattern(
    r"""
      [别莫甭休忌毋乏欠差少仅只才失错违停断脱离避摆除绝反异疏忽漠弱低小坏假疑]
    | \b (?: only | just | alone | less | least | few\w* | little | too | yet | still | until | unless | before | except
           | but | instead | rather | other | else | whether | if | hard | difficult\w* | barely | rarely | seldom
           | scarce\w* | refus\w+ | den[yi]\w* | reject\w* | declin\w+ | stop\w* | ceas\w+ | quit | ban\w* | bar\w*
           | forb[ia]d\w* | refrain\w* | against | beyond | outside | out | off | away
           | (?: under | within | below ) [ ] \d+ | short\w*
           | miss\w* | los\w+ | ignor\w+ | wrong\w* | bad\w* | poor\w* | false | differ\w+ | remain\w*
           | keep\w* | kept | stay\w* | zero | nobody | nowhere | empty | same | pending | oppos\w+ | hate\w*
           | doubt\w* | optional\w* | regardless | need\w* | limit\w* | far | safe\w* | omit\w*
           | skip\w* | reluct\w* | (?: dis | i[lr] ) \w{5,}
         ) \b
    """,
    _FLAGS,
)
_PROHIBITION = lazy_pattern(r"(?<![记舍怪恨巴顾见由认晓])不得|[请切]勿|^Do not|(?:must|shall) not")
_QUESTION_OR_DOUBLE = lazy_pattern(r"[?？吗呢]|何[不尝]|岂|难道|[吧嘛][。！]|(\p{Han})[不没]\1|才|not only|until|but")

# Each row has two opposites, each in Chinese and in English.
_OPPOSITES = (
    (
        "上方|之上|上面|上侧",
        r"above|over|upper|top|on|up\w*",
        "下方|之下|下面|下侧",
        r"below|under\w*|beneath|lower|bottom",
    ),
    ("左[侧边端手转]", "left", "右[侧边端手转]", "right"),
    (
        "增[加长大多]|上[升涨]|提高",
        r"increas\w+|r[io]se[sn]?|rising|gr[eo]w\w*|up|rais\w+|improv\w+|more",
        "减[少小]|下[降跌]|降低",
        r"decreas\w+|f[ae]ll\w*|drop\w*|declin\w+|reduc\w+|down|lower\w*|less|fewer",
    ),
    ("最大", r"max\w*|largest|biggest|greatest|most", "最小", r"mini\w*|smallest|least"),
    ("进口", r"import\w*|inlets?", "出口", r"export\w*|outlets?|exits?"),
    ("输入", r"inputs?|enter\w*|typ\w+", "输出", "outputs?"),
    ("[打开]开|开启|启用", r"open\w*|on|enabl\w+|start\w*", "关闭|禁用", r"clos\w+|off|disabl\w+|shut\w*"),
    ("(?<!逆)顺时针", r"(?<!-)clockwise", "逆时针", r"(?:counter|anti)-?clockwise"),
    ("阳性", "positive", "阴性", "negative"),
)
_OPPOSITE_PATTERNS = [
    (lazy_pattern(rf"{row[0]}|\b(?:{row[1]})\b", regex.I), lazy_pattern(rf"{row[2]}|\b(?:{row[3]})\b", regex.I))
    for row in _OPPOSITES
]
_HAS_OPPOSITE = lazy_pattern("|".join(chinese for row in _OPPOSITES for chinese in row[::2]))


def _sentence_around(side: CheckedSide, token: int) -> str:
    start, _ = side.span_of(token, token)
    sentence = next(sentence for sentence in reversed(side.side.sentences) if sentence.offset <= start)
    return side.normalized[sentence.offset : sentence.offset + len(sentence.text)]


def _negated_token(side: CheckedSide, span: Span) -> int | None:
    """Returns the verb or adjective that a negation bears on, unless the negation is a part of some other word."""
    tokens = side.tokens_in(span)
    if not tokens or not _NEGATING_WORD.fullmatch(side.forms[tokens.start]):
        return None
    token = tokens.start if side.upos[tokens.start] == "VERB" else side.heads[tokens.start]
    return token if token >= 0 and side.upos[token] in ("VERB", "ADJ") else None


def _lone_negations(pair: Pair, in_source: bool) -> Iterator[tuple[Span, Span]]:
    """Yields each negated word of one side whose partner's sentence has nothing negative, and that partner."""
    side, other = (pair.source, pair.translation) if in_source else (pair.translation, pair.source)
    if not _MAY_NEGATE.search(side.normalized.lower()):
        return
    for match in _PLAIN_NEGATION.finditer(side.normalized):
        token = _negated_token(side, match.span())
        if token is None:
            continue
        partners = [word for word in pair.partners([token], in_source) if other.upos[word] in ("VERB", "ADJ")]
        if not partners:
            continue
        sentence = _sentence_around(side, token)
        rendering = _sentence_around(other, partners[0])
        if Polarity(rendering).most or _QUESTION_OR_DOUBLE.search(sentence + rendering) or Polarity(sentence).least > 1:
            continue
        is_literal = pair.is_literal(*((token, partners[0]) if in_source else (partners[0], token)))
        paraphrases = {word.lower() for word in _PARAPHRASE.findall(rendering)}
        if is_literal:  # so it is no paraphrase, though it be a word such as "safe"
            paraphrases.discard(other.forms[partners[0]])
        if not paraphrases and (is_literal or _PROHIBITION.search(sentence)):
            start, end = side.span_of(token, token)
            yield (min(start, match.start()), max(end, match.end())), other.span_of(partners[0], partners[0])


def _antonyms(pair: Pair) -> Iterator[Finding]:
    """Each side must have only one of the two opposites, and no negation. The two are linked to nothing else."""
    source, translation = pair.source.normalized, pair.translation.normalized
    if not _HAS_OPPOSITE.search(source + translation):
        return
    for patterns in _OPPOSITE_PATTERNS:
        for word, opposite in patterns, patterns[::-1]:
            written = word.search(source)
            rendered = written and opposite.search(translation)
            if not written or not rendered or opposite.search(source) or word.search(translation):
                continue
            partners = pair.partners(pair.source.tokens_in(written.span()))
            rendered_tokens = pair.translation.tokens_in(rendered.span())
            both_unlinked = not partners and not pair.partners(rendered_tokens, of_source=False)
            correspond = both_unlinked or not set(partners).isdisjoint(rendered_tokens)
            if correspond and not Polarity(source).least and not Polarity(translation).least:
                yield Finding(f"“{rendered[0]}” is the opposite of “{written[0]}”", written.span(), rendered.span())


def negation_findings(pair: Pair) -> Iterator[Finding]:
    for span, partner in _lone_negations(pair, in_source=True):
        yield Finding(f"{quote(pair.source.text, span)} is negative, and its translation is not", span, partner)
    for span, partner in _lone_negations(pair, in_source=False):
        yield Finding(f"{quote(pair.translation.text, span)} is negative, and its source is not", partner, span)
    yield from _antonyms(pair)
