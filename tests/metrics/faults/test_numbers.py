import pytest
from hypothesis import given
from hypothesis import strategies as st

from hypotaxis.metrics.faults.number_matching import differing_numbers


def in_han(number):
    """Spells a number out in full, with 零 for each gap."""
    for scale, name in (10**8, "亿"), (10**4, "万"), (1000, "千"), (100, "百"), (10, "十"):
        if number >= scale:
            high, low = divmod(number, scale)
            return in_han(high) + name + ("零" if 0 < low < scale // 10 else "") + in_han(low)
    return "一二三四五六七八九"[number - 1] if number else ""


@pytest.mark.parametrize(
    ("chinese", "english"),
    [
        ("人口为14亿。", "It has 1.4 billion people."),
        ("花了1亿2000万元", "It cost 120,000,000 yuan"),
        ("三百零五人，二〇二〇年", "305 people in 2020"),
        ("有25人", "Twenty-five came"),
        ("３月５日下午3点", "On March 5th at 15:00"),
        ("打8折", "20% off"),
        ("20世纪90年代", "in the 1990s"),
        ("300万至500万", "3 to 5 million"),
        ("长34.5千米", "34.5 km long"),
        ("融资15亿英镑", "It raised £1.5bn"),
        ("四百一十二点五米，一百二", "412.5 m, 120"),
        ("记者27日获悉", "we learned"),
        ("疫情已过", "COVID-19 is over"),
        ("过去10年", "the past decade"),
        ("厚5毫米，重3公斤", "5 millimetres thick, 3-kg"),
        ("零下20℃至5℃，或10℃-30℃", "from −20 °C to 5 °C, or 10 to 30 °C"),
        ("零下8摄氏度", "8 °C below zero"),
        ("螺杆（30a、30b）", "screws (30b, 30a)"),
        ("2克拉", "2 carats"),
        ("储存温度-20℃", "Store at ‑20°C"),
        ("32~34℃", "32-to-34°C"),
        ("体温——37℃——很稳定", "The heat – 37°C – is stable"),
        ("零下5至10摄氏度", "minus 5°C to minus 10°C"),
        ("壳体(30a、30b)", "housings (30a, b)"),
        ("伍仟元，2万5，一米八，二三十个", "RMB 5,000, 25,000, 1.8 m, 20 to 30"),
        ("两年半，0.5杯，一个半小时", "2.5 years, ½ cup, 90 minutes"),
        ("万分之五，3‰，三成，三分之一", "0.05%, 0.3%, 30%, 33%"),
        ("三块五，年满16周岁，20里", "3.50 yuan, 16 years old, 10 kilometers"),
        ("140万例，206,737例，2021.6.11", "14 lakh cases, 2,06,737 cases, June 11, 2021"),
        ("八五折", "15% off"),
        ("5000米，8公里，80℃，300斤", "5 km, 5 miles, 176°F, 150 kg"),
        ("7. 一种夹具", "A clamp"),
        ("[0012] 门开了", "The door opened"),
    ],
)
def test_one_value_in_two_forms_is_no_change(chinese, english):
    assert differing_numbers(chinese, english) == differing_numbers(english, chinese) == ([], [])


@pytest.mark.parametrize(
    ("chinese", "english"),
    [("厚5毫米", "5 cm thick"), ("温度-5℃", "It is 5 °C"), ("螺杆(5a)", "screw (5c)"), ("加5 mg", "Add 5 grams")],
)
def test_another_unit_sign_or_letter_is_a_change(chinese, english):
    assert differing_numbers(chinese, english) == (["5"], ["5"])


@given(st.integers(1, 10**12 - 1), st.integers(1, 10**12 - 1))
def test_a_number_in_han_characters_equals_its_figures_and_no_others(number, other):
    assert differing_numbers(in_han(number), f"about {number:,} of them") == ([], [])
    assert bool(differing_numbers(in_han(number), f"about {other:,} of them")[1]) == (other != number)


def test_changed_numbers_are_named():
    assert differing_numbers("2. 一种夹具", "3. A clamp") == (["2"], ["3"])
    assert differing_numbers("人口为14亿。", "It has 14 billion people.") == (["14亿"], ["14 billion"])
    assert differing_numbers("涂层厚0.35毫米", "It is 0.53 mm thick") == (["0.35"], ["0.53"])
    assert differing_numbers("2015年，3人中的3人", "In 2005, 3 of 3") == (["2015"], ["2005"])
    assert differing_numbers("有三个，共12元", "There are 4") == (["12"], ["4"])
