"""The closed classes of Chinese words that the standard names."""


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


SUBORDINATORS = word_set(
    "如果 如 若 若是 假如 假若 假使 倘若 倘 要是 万一 一旦 只要 只有 除非 的话 "  # condition
    "因为 因 由于 既然 鉴于 "  # cause
    "虽然 虽 虽说 尽管 即使 即便 就算 纵使 纵然 哪怕 无论 不论 不管 "  # concession
    "为了 以便 以免 以期 免得 以致 以至于 从而 以 来"  # purpose and result
)
COORDINATORS = word_set("和 与 及 或 或者 或是 以及 并 并且 且 而 而且 但 但是 可是 不过 然而 而是")
LOCALISERS = word_set(
    "上 下 中 内 外 里 前 后 间 时 旁 起 来 底 初 末 之上 之下 之中 之内 之外 之前 之后 之间 以上 以下 以内 以外 "
    "以前 以后 以来 以东 以西 以南 以北 当中 期间 左右 前后"
)
LIST_ENDINGS = word_set("等 等等 之类")
TIME_NOUNS = word_set(
    "现在 目前 当时 今年 去年 明年 同年 次年 翌年 今天 昨天 明天 今日 现时 现今 如今 此时 这时 那时 最初 起初 "
    "最后 最终 后来 之后 之前 此后 其后 以后 以前 过去 将来 未来 早期 初期 后期 晚年 近年 晚上 早上 上午 下午"
)
# Verbs whose object is also the subject of the verb after it.
PIVOT_VERBS = word_set(
    "使 使得 让 令 叫 请 要求 命 命令 派 派遣 逼 迫使 促使 允许 容许 准许 邀请 鼓励 劝 劝说 呼吁 帮助 协助 禁止 "
    "阻止 任命 委托 吸引 带领"
)
# Nouns that a clause before them fills with content, and in which they have no role.
CONTENT_NOUNS = word_set(
    "消息 新闻 事实 说法 想法 看法 观点 传说 传闻 谣言 故事 问题 可能 可能性 机会 能力 权利 权力 义务 责任 计划 "
    "决定 建议 要求 请求 命令 目标 目的 愿望 希望 意图 情况 情形 现象 过程 结果 原因 理由 风险 危险 事件 行为 "
    "经验 习惯 声音 证据 条件 任务"
)
# Transitive verbs whose subject, if they have no object, is most often what undergoes them.
PATIENT_SUBJECT_VERBS = word_set(
    "做 写 卖 洗 修 建 吃 喝 煮 烧 缝 印 盖 摆 放 挂 藏 锁 绑 埋 丢 用 装 设 做好 修好 写好 建成 制成 打开 关上 "
    "打破 卖掉 用完 完成 解决 发表 出版 发布 公布 出售 销售 生产 制造 制作 建造 修建 建立 设立 举行 举办 召开 "
    "取消 推迟 关闭 废除 实施 施行 安装 设置 固定 连接 布置 配置 放置 安置 设计 构造 存储 储存 保存 加热 冷却 "
    "混合 密封 包装 焊接 套设 设于 置于 应用 用于 使用 确定 批准 处理 运送 输送 发送 传输 记录 证实 修复 修改 "
    "更换 清洗 准备 划分 翻译 录制 播出"
)
# Endings of nouns for people and bodies, which do what a verb says and seldom undergo it.
AGENT_ENDINGS = tuple(
    "人 者 员 们 生 师 家 民 方 队 军 局 部 院 会 厂 商 户 亲 妈 爸 子女 孩子 朋友 公司 政府 企业 机构 部门".split()
)
SUBJECTLESS_VERBS = word_set("有 没有 没 还有 下雨 下雪 请")
