"""Finds where the sentences of a line end, in Chinese, English or both."""

from bisect import bisect_left, bisect_right
from itertools import pairwise

import regex

from hypotaxis.core.language import HAN
from hypotaxis.core.normalization import normalize
from hypotaxis.parsing.atoms import BLANK

LONGEST_ASIDE = 300  # characters; a bracket that closes later than this is taken for a stray one
QUOTED_SENTENCES = 3  # a quotation of up to so many stays whole, with the clause that introduces it

_CONTENT = regex.compile(rf"(?s)[^{BLANK}](?:.*[^{BLANK}])?")
_WORDY = regex.compile(r"[\p{L}\p{N}]")
_STOP = regex.compile(r"[.。!?！？…]+")
_INNER_STOP = regex.compile(r"[.。!?！？…．｡].")  # a stop with anything after it
_CLOSERS = regex.compile(
    r"(?:\s*[”）)\]】》〉〕]|\s?\[\d{1,3}\]|[¹²³⁰⁴-⁹]|</\w+>|[’'\"](?!\p{Latin}\w)|[.。!?！？…\p{M}\u200d]|\s+\.(?!\w))*"
)
_BRACKETS = regex.compile(r"[“”\"（）()《》〈〉【】\[\]〔〕‘]|(?<!\w)'(?=\p{Lu})|(?<=[\p{P}\p{Han}])[’'](?!\p{Latin})")
_OPENER = dict(zip("”’）)》〉】]〕", "“‘((《〈【[〔", strict=True))
_WORD_BEFORE = regex.compile(r"(?r)[\p{Latin}\d.&'’/-]{0,24}")
_WORD_AFTER = regex.compile(r"\s*[\"“‘'(\[¿]*(\w*)(\.?)")
_LIST_MARK = regex.compile(
    r"(?r)(?:^(?:图|表|步骤|Table|Figure|Step)?|(?<!\d)[:：]|[;；])[\s(（*•-]*"
    r"(?:\d{1,3}(?:\.\d{1,3})*|[A-Za-z]|[ivx]+|[IVX]+|[一二三四五六七八九十]+)"
)
_ADDRESS = regex.compile(r"(?r)://[!-~]*")
_DOTTED = regex.compile(r"(?:\p{Latin}{1,2}\.)+\p{Latin}|\p{Lu}")
_EMOTICON = regex.compile(r"\s*[:;]-?[()DP](?!\w)")
_CHINESE_SPEAKER = regex.compile(
    r"[^。！？“”\"：:]{0,40}?(?:说|道|问|答|喊|叫|称|表示|指出|强调|认为|介绍|解释|补充|告诉\p{Han}{1,8}|坦言|感叹|回忆|嘀咕|想)"
    r"[着了]?(?:[。，,.]|$)"
)
_CHINESE_GOES_ON = regex.compile(r"的(?!确)|这[句个一种样]|之类|等(?![到待])|是|和|与|或")
_ENGLISH_SPEAKER = regex.compile(
    r"\s+(?:[\w.]+ ){1,3}(?:said|says|asked|asks|cried|shouted|replied|answered|whispered|exclaimed|added|yelled)"
    r"(?: \w+){0,3}[.,]"
)


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_NEVER_LAST = _words(
    "mr mrs ms mx dr drs prof rev hon messrs mme mlle gen col lt sgt capt cpl maj adm cmdr gov sen reps pres supt "
    "e.g i.e p.s eg ie cf viz vs v approx incl excl esp resp"
)
_BEFORE_NUMBERS = _words(
    "no nos fig figs tab eq eqs art sec sect ch chap para pat ser appl pub vol vols p pp op ref refs ex ext tel est "
    "ca c rs mar may sun sat wed ver ed min max app"
)
_MAYBE_LAST = _words(
    "etc al inc ltd co corp bros dept univ assn jr sr st mt ft ave blvd rd rep fr esq ph.d jan feb apr jun jul aug "
    "sep sept oct nov dec mon tue tues thu thur thurs fri wt oz lb lbs sq hr hrs yr yrs pt pts eds fig figs pat ser "
    "appl vol pp calif fla mich conn ibid govt misc spp sp"
)
_OPENING_WORDS = _words(
    "A About According Additionally After All Also Although An And Another Any Are As At Because Before Both But By "
    "Can Despite Did Do Does During Each Even Every Finally For From Furthermore He Her Here His How However I If In "
    "Is It Its Let Many Meanwhile Moreover Most My No Not Now Of On Once One Only Or Other Our Please See She Since So "
    "Some Such Thank Thanks That The Their Then There Therefore These They This Those Though Thus To Under We What "
    "When Where Whether Which While Who Why With Yet You Your"
)


def _enclosures(text: str) -> list[tuple[int, int, bool]]:
    """Where each pair of brackets, title marks or quotation marks opens and closes, and if it is a quotation."""
    found = []
    waiting: dict[str, list[int]] = {opener: [] for opener in _OPENER.values()}
    for match in _BRACKETS.finditer(text):
        mark, at = match[0].replace("（", "("), match.start()
        if mark == '"':
            before, after = text[at - 1 : at] or " ", text[at + 1 : at + 2] or " "
            opens = after.isalnum() and before == " " if waiting["“"] else not after.isspace()
            mark = "“" if opens else "”"
        elif mark == "'":
            mark = "‘" if text[at + 1 : at + 2].isupper() else "’"
        if mark in waiting:
            waiting[mark].append(at)
        elif waiting[_OPENER[mark]]:
            found.append((waiting[_OPENER[mark]].pop(), at, mark in "”’"))
    return found


def _english_end(text: str, start: int, stop: regex.Match[str], end: int) -> bool:
    after = _WORD_AFTER.match(text, end)
    before = _WORD_BEFORE.match(text, start, stop.start())
    assert after and before
    word, following, dotted = before[0], after[1], bool(after[2])
    if HAN.match(text, end):
        return word[-1:].islower() and word.lower() not in _NEVER_LAST | _MAYBE_LAST
    if not text[end].isspace():  # a missing space, as in "ended.Then", but not a name, as in "System.Text"
        return word.isalpha() and word.islower() and len(word) > 2 and following in _OPENING_WORDS and not dotted
    if (
        end > stop.end()
        and text[end - 1] in "\"”’')]"
        and (following[:1].islower() or _ENGLISH_SPEAKER.match(text, end))
    ):
        return False
    if text[stop.start() - 1].isspace() and following[:1].islower() and len(stop[0]) == 1:
        return text[start : stop.start()].islower()  # tokenised and in lower case; else a mark that is spoken of
    if text[max(stop.start() - 3, 0) : stop.start()].replace(" ", "").endswith(("°C", "°F")):
        return following[:1].isupper()
    if stop[0] != ".":
        trails_off = stop[0][-1] in ".…"
        return following[:1].isupper() and following != "I" if trails_off else word != "Yahoo"
    key, opening = word.lower(), following in _OPENING_WORDS and not (dotted and len(following) <= 2)
    if key in _NEVER_LAST and word != "V" and (key != "ms" or word != key):
        return False
    if key in _BEFORE_NUMBERS and any(map(str.isdigit, following)):
        return False
    if key in _MAYBE_LAST or key == "v" or _DOTTED.fullmatch(word):
        return opening
    if following[:1].islower() and following.islower():  # an abbreviation, unless the writer uses no capitals
        return text[start : start + 2].strip()[:1].islower() and bool(regex.search("[aeiouy]", key))
    return True


def _chinese_end(text: str, start: int, stop: regex.Match[str], end: int, opened: int | None) -> bool:
    """`opened` is where the quotation opens that closes at this stop."""
    if text[end - 1] in "》〉" or stop[0][-1] == "…" or stop[0].endswith(".."):
        return False
    if opened is None:
        return True
    lead = text[start:opened].strip()
    if not lead:
        return not (_CHINESE_SPEAKER.match(text, end) or _CHINESE_GOES_ON.match(text, end))
    return lead[-1] in "：:，," or (stop[0] == "。" and not text.startswith(("的", "就", "便", "后", "之后"), end))


def _ends(text: str) -> list[int]:
    stops = list(_STOP.finditer(text))
    if not stops or not _WORDY.search(text, stops[0].end()):
        return []
    closed = _enclosures(text)
    quotations = {closing: opening for opening, closing, quoted in closed if quoted}
    ends, start = [], 0
    for stop in stops:
        if stop.start() < start or not (closers := _CLOSERS.match(text, stop.end())):
            continue
        end = closers.end()
        if text[end - 1] == '"' and end - 1 not in quotations and text[end : end + 1].strip():
            end -= 1  # it opens the next sentence
        if smile := _EMOTICON.match(text, end):
            end = smile.end()
        if not _WORDY.search(text, end) or not _WORDY.search(text, start, end):
            continue
        if text[end : end + 8].lstrip()[:1] in tuple(",，、;；:："):
            continue
        if stop[0] == "." and _LIST_MARK.match(text[max(start, stop.start() - 24) : stop.start()]):
            continue
        if stop[0].isascii() and not text[end].isspace() and _ADDRESS.match(text, max(start, end - 200), stop.start()):
            continue
        previous, following = text[stop.start() - 1], text[end : end + 8].lstrip()[:1]
        if HAN.match(previous) or not stop[0].replace("…", "").isascii() or (stop[0] != "." and HAN.match(following)):
            opened = next((quotations[at] for at in range(stop.end(), end) if at in quotations), None)
            is_suffix = stop[0] == "." and text[end].isascii() and text[end].isalnum()  # 报告.docx
            found = not is_suffix and _chinese_end(text, start, stop, end, opened)
        else:
            found = _english_end(text, start, stop, end)
        if found:
            ends.append(start := end)
    kept = [True] * len(ends)
    for opening, closing, quoted in closed:
        low, high = bisect_right(ends, opening), bisect_left(ends, closing + 1)
        if high - low < QUOTED_SENTENCES if quoted else closing - opening <= LONGEST_ASIDE:
            kept[low:high] = [False] * (high - low)
    return [end for end, keep in zip(ends, kept, strict=True) if keep]


def sentence_spans(line: str, split: bool = True) -> list[tuple[int, int]]:
    """Where each sentence starts and ends, less the space around it. Without `split`, the line is one sentence."""
    cuts = [0]
    for part in line.split("\n") if split else [line]:  # a table's cell may hold several lines
        ends = _ends(normalize(part)) if split and _INNER_STOP.search(part) else []
        cuts += [cuts[-1] + end for end in (*ends, len(part) + 1)]
    return [found.span() for start, end in pairwise(cuts) if (found := _CONTENT.search(line, start, end))]
