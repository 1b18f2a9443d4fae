"""The Chinese and English words for numbers and months."""

HAN_DIGITS = dict(zip("零〇一二两三四五六七八九", (0, 0, 1, 2, 2, 3, 4, 5, 6, 7, 8, 9), strict=True))
FINANCIAL_NUMERALS = str.maketrans("壹贰叁肆伍陆柒捌玖拾佰仟", "一二三四五六七八九十百千")
HAN_SCALES = {"十": 10, "百": 100, "千": 1e3, "万": 1e4, "亿": 1e8, "兆": 1e12}
ENGLISH_SCALES = {"hundred": 100, "thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12}
ENGLISH_SCALES |= {"lakh": 1e5, "crore": 1e7}  # of Indian English
SCALES = HAN_SCALES | ENGLISH_SCALES
SCALE_ABBREVIATIONS = {"k": 1e3, "w": 1e4, "m": 1e6, "mn": 1e6, "mln": 1e6, "b": 1e9, "bn": 1e9, "tn": 1e12}
MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()


def _count_off(words: str, first: int, step: int = 1) -> dict[str, int]:
    return {word: first + step * position for position, word in enumerate(words.split())}


ENGLISH_NUMBERS = {
    **_count_off("zero one two three four five six seven eight nine", first=0),
    **_count_off("ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen", first=10),
    **_count_off("first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth", first=1),
    **_count_off("thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth", first=13),
    **_count_off("twenty thirty forty fifty sixty seventy eighty ninety", first=20, step=10),
    **_count_off("twenties thirties forties fifties sixties seventies eighties nineties", first=20, step=10),
}

_IMPLYING_WORDS = {
    0.25: "quarter",
    0.5: "half 半",
    1: "a an once single another per each every last next unit half i 首 元旦 单 半 每 头",
    2: "twice double doubled doubling both couple pair twin twins dual half ii 双 俩 倍 半 次 对",
    3: "thrice triple tripled trio iii 仨",
    4: "quarter quadruple iv",
    6: "半年",
    10: "decade tens",
    12: "dozen noon midnight 中午 午夜",
    14: "fortnight 两周",
    15: "quarter 刻",
    18: "half 年半",
    19: "covid 新冠 冠状",
    20: "decades",
    24: "全天 昼夜 clock",
    30: "half decades 半",
    40: "decades",
    45: "quarter 刻",
    50: "half 半",
    100: "century centenary centennial 世纪",
    2019: "covid",
}
# Words that may stand for a number but need not, each with the values that it may have.
IMPLIED_VALUES = {
    word: [value for value, words in _IMPLYING_WORDS.items() if word in words.split()]
    for word in " ".join(_IMPLYING_WORDS.values()).split()
}
