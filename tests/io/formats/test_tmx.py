from reading import PAIRS, read_rows, sample


def test_the_units_may_name_the_source_language(write):
    memory = sample("pairs.tmx").replace('srclang="zh-CN"', 'srclang="*all*"').replace("<tu ", '<tu srclang="zh-CN" ')
    assert read_rows(write("a.tmx", memory)) == PAIRS
