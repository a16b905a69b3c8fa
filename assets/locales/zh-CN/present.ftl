command-lesson = 课程：{ $title }
present-lessons = 学习课程
    .help = 每课只需几分钟，全屏显示。
present-lesson-lacks = 课程需要 { $name }，但它的示例中没有。
present-begin = 按 → 开始
present-and = { $first }{ $next }
present-list = { $first }、{ $next }

present-all = 全部工具
    .say = 在这 { $count } 个工具中，{ $agent } 能用哪些？三层规则各有发言权。
present-layer = 第 { $number } 层：{ $layer }
    .say = { $fallen ->
        [0] 这一层没有拿走任何工具
       *[other] 这一层拿走了 { $fallen } 个工具
    }，还剩 { $left } 个。
present-effective = 有效工具
present-pool = 尚未淘汰 · { $count }
present-tray = { $count } 个止于{ $layer }
present-still-in = 尚未淘汰
present-stopped-by = 止于{ $layer }
present-chip = { $tool }：{ $place }
present-diagram = 三层都放行的才是有效工具。拖动工具即可尝试另一种策略。
present-mark = （{ $mark } { $access }）
present-hooks = 钩子链
    .say = 拥有工具还不算完。每次调用仍要经过运行时的守卫和项目的钩子。

present-question = 这会被允许吗？
    .say = 先自己判断，再按 → 跟踪这次调用。
    .way = { $agent } 的调用依次经过每个守卫和钩子。
present-tries = { $agent } 尝试：
present-suppose = 假设 { $hook } { $conduct }。
present-reveal = 揭晓
present-checks = { $count } 项检查
present-deciding = 正在判定…
present-ask-tool = 工具
present-ask-input = 输入（可选）
present-ask-confirm = 向大家提问

present-scratch = { $count } 处草稿修改 · 按 R 还原
present-tools = 工具
present-close-editor = 关闭编辑器
present-hook = 要编辑的钩子
present-no-hook = 没有可设置的钩子
present-agent = 要演示的智能体
present-place = { $at } / { $count }
present-control = { $label }（{ $key }）
present-next = 下一页或揭晓
present-back = 上一页
present-first = 第一页
present-last = 最后一页
present-ask = 就另一次调用提问
present-edit = 编辑草稿副本
present-undo = 撤销一处草稿修改
present-reset = 还原草稿副本
present-larger = 放大文字
present-smaller = 缩小文字，显示更多
present-full-screen = 切换全屏
present-keys = 演示快捷键
    .help = 空格键和翻页笔也可以翻页。在这里做的修改不会影响你的项目。
present-leave = 结束演示
present-runtime = { $dialect ->
        [three-layer] 三层格式
       *[other] { $runtime }
    }
