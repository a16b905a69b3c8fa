hooks-listing = 正在读取钩子…
hooks-lifecycle = 生命周期
hooks-filter-all = 全部钩子
hooks-filter-agent = 适用于 { $agent }
hooks-filter-tool = 它调用 { $tool } 时
hooks-all-events = 全部 { $count } 个事件
hooks-none = 还没有钩子
    .help = 钩子在某个事件（例如工具调用）发生时运行你的代码，可以观察、改写或拦截它。
hooks-none-apply = 没有适用的钩子
    .help = 选择“全部钩子”可查看其余钩子。
hooks-never-fire = 永不触发 · { $count }
hooks-built-in = { $count ->
        [1] { $only }
       *[other] 内置检查
    }
hooks-priority = 优先级 { $priority }
hooks-moved = 把 { $hook } 的优先级改为 { $priority }
hooks-displaced = 该位置没有空闲的优先级，因此 { $hooks } 的优先级也已调整，先后顺序不变。
hooks-earlier = 提前运行（Alt+↑）
hooks-later = 延后运行（Alt+↓）

hooks-pane-handler = 所选钩子
hooks-pane-prompt = 提示词
hooks-pane-settings = 管理钩子
hooks-select = 请选择一个钩子
    .help = 查看它做了什么、修改它的设置，或假设它失败会怎样。有优先级的钩子可以拖动，以调整它在链中的位置。
hooks-dead-because = 它永远不会触发。{ $why }
hooks-what-if = 假设它
hooks-if-pass = 放行
hooks-if-block = 拦截
hooks-if-throw = 抛出异常
hooks-if-timeout = 超时
hooks-not-tried = 当前的尝试不会经过这个钩子。
hooks-assuming = 有 { $count } 个钩子的结果是假设的，而非实际观察所得。
hooks-assume-nothing = 清除

hooks-try = 尝试
hooks-try-what = 要尝试的内容
hooks-a-call = 一次工具调用
hooks-tool = 工具
hooks-input = 输入
hooks-name-a-tool = 请输入要尝试的工具名。
hooks-open-path = 在“场景”中逐步查看这次调用
hooks-asked-as = 以 { $session } 的身份尝试。可在左侧选择其他智能体。
hooks-event-ended = { $hook }：{ $outcome }
hooks-event-unheard = 没有钩子适用于这个事件。
hooks-event-passed = 事件继续进行。

hooks-run = 运行
hooks-run-trial = 对此运行命令钩子
hooks-run-prompt = 运行向提示词添加内容的命令钩子
hooks-stop = 停止
hooks-stale-verdict = 已过期（来自最近一次改动之前）：{ $verdict }
hooks-stale-prompt = 钩子添加的文本已过期：运行之后又有改动。
hooks-consent = 运行此项目的命令？
    .help = 以下命令可能以你的权限在本机运行，能读取和修改你的文件，也能访问网络。脚本按已保存的内容运行。命令或其脚本变化后会再次询问。
hooks-consent-lapsed = 在你同意之后，有命令或其脚本发生了变化。
hooks-consent-place = { $place }{ $scripts ->
        [0] {""}
       *[other] {" "}· 用到 { $scripts } 个文件
    }
hooks-consent-unmask = 显示被遮盖的部分
hooks-consent-agree = 运行这些命令

hooks-budget = 预算
hooks-tokens = 钩子约添加 { $tokens } 个 token
hooks-tokens-so-far = 约 { $tokens } 个 token，不含未运行的钩子
hooks-tokens-over = 约 { $tokens } 个 token，超出预算 { $over } 个
hooks-part-tokens = 约 { $tokens } 个 token
hooks-prompt-no-own = 这个智能体在项目中没有自己的指令。
hooks-prompt-no-added = 没有钩子向这个智能体的提示词添加内容。
