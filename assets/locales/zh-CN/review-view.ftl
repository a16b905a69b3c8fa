review-write-report = 生成报告…
review-report-heading = 生成报告
review-working = 正在计算…
review-copied = 已复制
review-try = 试一试这个调用
review-no-match = 没有可显示的内容
review-no-match-help = 没有符合搜索和筛选条件的内容。

review-search-findings = 搜索问题
review-no-findings-help = 这些文件中没有已知的错误。权限矩阵和能力页会显示它们允许什么。
review-group-count = { $label }{ $count ->
        [1] {""}
       *[other] {" "}× { $count }
    }
review-fix = 修复
review-apply-fix = 应用修复
review-fix-one = 仅此一个
review-fix-all = 全部同类问题
review-fix-several = 进行 { $count } 项修复
review-fix-only-safe = 可能放宽权限、引入错误或改动项目之外文件的修复不包括在内，请逐个应用。
review-trying-fix = 正在试算修复结果…
review-fix-adds-error = 它会引入一个错误：{ $error }
review-accept-heading = 接受此问题
review-accept = 接受
review-accept-all = 全部接受（{ $count } 个）
review-reason = 接受的理由
review-accept-help = 理由会保存在 policy-review.toml 中，此问题不再计入。
review-withdraw = 撤回接受

review-search-matrix = 搜索智能体和工具
review-filter = 筛选
review-any-access = 所有权限
review-sort = 排序
review-order-tree = 按智能体树
review-order-name = 按名称
review-order-widest = 权限多的在前
review-copy-csv = 复制为 CSV
review-matrix-size = { $agents } 个智能体 × { $tools } 个工具
review-matrix-empty = 项目中还没有智能体或工具。
review-table = 表格：{ $name }。{ $cell }
review-cell = { $agent } · { $what } · { $access }
review-pick-cell = 选择一个单元格
review-pick-cell-help = 原因会显示在这里。可用方向键在单元格之间移动。
review-open-layers = 在分层视图中打开
review-examples = 示例调用

review-search-agents = 搜索智能体
review-only-flagged = 只看三项风险俱全的
review-routes = 途径
review-own-tools = 自有工具
exposure-why = 外来文字可能诱使这样的智能体把私有数据发出去。请至少去掉三项中的一项。
review-no-own-tools = 没有自有工具
review-no-own-tools-help = 这里的工具都由运行时提供，它们的能力是已知的。
review-search-tools = 搜索工具
review-declared = 已声明 { $count } 项
review-guessed = 推测 { $count } 项
review-declared-help = 按 policy-review.toml 中的声明。
review-guessed-help = 按名称推测。请打开该工具实际具备的能力。
review-confirm-guess = 确认
review-declare = 声明 { $tool } 的能力

review-against-saved = 未保存的编辑
review-against-revision = Git 版本
review-against-folder = 其他文件夹
review-revision = 分支、标签或提交
review-old-folder = 旧版本所在的文件夹
review-compare-again = 重新比较
review-comparing = 正在比较权限…
review-nothing-unsaved = 没有未保存的编辑
    .help = 可以先编辑策略，或与某个 Git 版本、其他文件夹比较。
review-choose-folder = 选择文件夹
    .help = 输入路径后按回车，或点击浏览。
review-changes-help = 比较的是实际权限，而不是文本。每项放宽都附有一个在两个版本上核对过的调用。
review-no-change-help = 两个版本写法可能不同，但允许的范围相同。
review-copy-markdown = 复制为 Markdown
review-change-line = { $label }：{ $summary }
review-before = 改动前：{ $answer }
review-after = 改动后：{ $answer }
