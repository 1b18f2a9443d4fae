import pytest

from hypotaxis.metrics.quality.numbers import differing_numbers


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


def test_changed_numbers_are_named():
    assert differing_numbers("2. 一种夹具", "3. A clamp") == (["2"], ["3"])
    assert differing_numbers("人口为14亿。", "It has 14 billion people.") == (["14亿"], ["14 billion"])
    assert differing_numbers("涂层厚0.35毫米", "It is 0.53 mm thick") == (["0.35"], ["0.53"])
    assert differing_numbers("2015年，3人中的3人", "In 2005, 3 of 3") == (["2015"], ["2005"])
    assert differing_numbers("有三个，共12元", "There are 4") == (["12"], ["4"])
