import pytest
from given_splits import given_split

from hypotaxis.tasks.splitting.rewriting import standalone

REWRITINGS = {
    "The rain stopped, |the sky grew dark, |and everyone still refused to go home.": [
        "The rain stopped, the sky grew dark, and everyone still refused to go home."
    ],
    "The bridge was designed by a local engineer |and completed in the spring of 1932.": [
        "The bridge was designed by a local engineer.",
        "The bridge was completed in the spring of 1932.",
    ],
    "Although the river had flooded twice that year, |the farmers planted rice in the lower fields.": [
        "The river had flooded twice that year.",
        "However, the farmers planted rice in the lower fields.",
    ],
    "She spent the whole summer restoring the old mill, |which had stood empty for forty years.": [
        "She spent the whole summer restoring the old mill.",
        "The old mill had stood empty for forty years.",
    ],
    "She applied for the post at the museum in January |but was turned down by the committee.": [
        "She applied for the post at the museum in January.",
        "But she was turned down by the committee.",
    ],
    "The poster in the hall read “Keep the library open,” |while the staff went on packing the books.": [
        "The poster in the hall read “Keep the library open.”",
        "Meanwhile, the staff went on packing the books.",
    ],
    "The plant in the north will close next March |because the company has lost two of its largest customers.": [
        "The plant in the north will close next March.",
        "This is because the company has lost two of its largest customers.",
    ],
    "The old stone bridge, |designed by a local engineer, |carried trains for more than forty years.": [
        "The old stone bridge carried trains for more than forty years.",
        "The old stone bridge was designed by a local engineer.",
    ],
    "公司今年在欧洲新建了两座大型工厂；|同时加大了对电池技术的研发投入。": [
        "公司今年在欧洲新建了两座大型工厂。",
        "同时公司加大了对电池技术的研发投入。",
    ],
    "县政府去年修了三条公路，|并在河上建了桥。": ["县政府去年修了三条公路。", "县政府在河上建了桥。"],
    "县政府去年修了三条公路，|村民的收入明显提高了。": ["县政府去年修了三条公路。", "村民的收入明显提高了。"],
    "The form must be signed by both parents |and contain the full name of the child.": [
        "The form must be signed by both parents.",
        "The form must contain the full name of the child.",
    ],
    "The storm hit the coast on Sunday night, |causing floods in three small towns.": [
        "The storm hit the coast on Sunday night.",
        "This caused floods in three small towns.",
    ],
    "The prices were raised to this year’s level |and “rounded” to the nearest whole pound.": [
        "The prices were raised to this year’s level.",
        "The prices were “rounded” to the nearest whole pound.",
    ],
}


@pytest.mark.parametrize(("text", "sentences"), REWRITINGS.items())
def test_units_become_sentences(text, sentences):
    assert standalone(given_split(text)) == sentences


@pytest.mark.parametrize(
    "text",
    [
        "If the lid is opened while the motor is running, |the fan stops at once and for good.",
        "The ministry will not raise the tax on fuel this year |or change the rules for importers.",
        'He said, "We tried everything we could think of, |and nothing worked at all," before leaving.',
        "Nobody in the village owned a boat that year |and crossed the river to the market.",
        "Did she open the door of the old barn |and let all of the horses out?",
        "Unless the patient objects in writing, the hospital will keep the samples |and share them with others.",
        "The suspect allegedly broke into the house on Sunday night |and stole a large amount of cash and jewellery.",
        "Only two of the engineers attended the meeting on Monday |and voted against the plan to close the plant.",
        "Each record may be given a short index or identifier, |which can be used to find it in the table.",
        "“Although the river had flooded twice that year, |the farmers planted rice in the lower fields.”",
        "The curator said the two vases were the finest in the whole collection |and deserved a room of their own.",
        "The firm has lost a third of its customers in the north, |a new survey suggests, |as its rivals cut prices.",
        "不过，由于仓库里存放的都是容易受潮的纸箱，|每到雨季，工人们搬到楼上去。",
        "这家工厂生产的零件平均合格率是百分之九十，|也就是每十个零件中有一个需要返工。",
        "如果温度超过设定的阈值，控制器就关闭第一阀门，|水泵停止运转，报警器发出警报。",
        "专家担心房价明年会大幅下跌，银行将出现大量坏账，|经济将陷入衰退。",
        "你每天晚上不吃这种药，|你的病就会加重。",
        "我昨天在市场上买了一条鱼，|闻起来有一股很难闻的味道。",
        "The truth is that the old bridge was badly designed from the start "
        "|and was never repaired by the city council.",
        "The point is that regular exercise can improve your sleep at night "
        "|and can also reduce your risk of heart disease.",
        "Three firms in the north closed their plants last year |and moved their offices to the capital.",
    ],
)
def test_what_would_mean_something_else_is_not_rewritten(text):
    split = given_split(text)
    assert len(split.units) == text.count("|") + 1
    assert standalone(split) == [split.sentence.text]
