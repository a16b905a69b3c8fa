sample-service-agent = 一个 OpenClaw 顾问，有公开和内部两个入口，各自只有最低限度的权限。

oc-refused = OpenClaw 会拒绝启动。配置有 { $count } 处错误，第一处在 { $place }。
oc-no-such-agent = 没有名为 { $agent } 的智能体。现有的智能体：{ $known }。
oc-too-deep = 子智能体最多嵌套 { $limit } 层。
oc-too-shallow = 有这些父智能体时，深度至少为 { $least }。
oc-needs-channel = 指定发送者或群组时，还需要指定渠道。
oc-agent-implied = 内置：配置中没有定义智能体
oc-nothing-stops = 没有规则阻止它。
oc-not-simulated = 对于 OpenClaw，不模拟此动作。

## The stages of a call

oc-at-way-in = 入口
oc-at-routing = 路由
oc-at-tool-policy = 工具策略
oc-at-tool-checks = 工具自身的检查
oc-at-spawn-rules = 派生规则

## The pipeline

oc-stage-switch = 已关闭
    .stops = { $key } 使 { $tool } 不会被创建。
oc-stage-plugin = 插件
oc-stage-not-in-sandbox = 沙箱
    .stops = 沙箱会话中不存在 { $tool }。
oc-stage-read-only = 只读工作区
    .stops = 工作区只读时不存在 { $tool }。
oc-stage-not-in-subagent = 子智能体
    .stops = 子智能体中不存在 { $tool }。
oc-stage-profile = 预设 { $value }
oc-stage-provider-profile = 提供商预设 { $value }
oc-stage-global = 全局规则
oc-stage-global-provider = 针对 { $key } 的全局规则
oc-stage-agent = 智能体规则
oc-stage-agent-provider = 针对 { $key } 的智能体规则
oc-stage-group = 聊天规则
oc-stage-sender = 针对发送者 { $key } 的规则
oc-stage-sandbox = 沙箱工具
oc-stage-owner-only = 仅限所有者
    .stops = 只有所有者本人的会话才有 { $tool }。
oc-stage-subagent = 子智能体规则
oc-stage-inherited = 继承自父智能体
oc-stage-selection = 插件工具选择
    .stops = { $tool } 来自插件，但没有列表按名称、插件 ID 或 group:plugins 选中它。其他工具组不算。
oc-no-rules-global = 没有适用的全局规则。
oc-no-rules-agent = 该智能体在此没有自己的规则。
oc-no-rules-session = 此会话既不在沙箱中，也不是子智能体，因此没有适用的会话规则。
oc-step-listed = 条目 { $entry } 允许 { $tool }。
oc-step-listed-by-default = 内置允许列表包含 { $tool }。
oc-step-in-profile = 该预设包含 { $tool }。
oc-step-not-denied = 这里没有规则移除 { $tool }。
oc-step-denied = 条目 { $entry } 禁止 { $tool }。
oc-step-denied-by-default = 内置禁止列表包含 { $entry }。
oc-step-not-in-profile = 该预设不含 { $tool }，alsoAllow 也没有添加它。
oc-step-not-listed = 允许列表中没有 { $tool }。
oc-step-not-listed-by-default = 沙箱的内置允许列表中没有 { $tool }。可将它加入 tools.sandbox.tools.alsoAllow。
oc-step-parent-passes = { $parent } 将它传给子智能体。
oc-step-parent-lacks = 子智能体不能超出父智能体，而 { $parent } 没有它。{ $stage }：{ $cause }
oc-step-backend = 在此后端上无法保证：{ $backend } 自带类似 { $tool } 的工具，这些规则未必管得到。
oc-step-unread = 无法读取 { $file }，因此其中的规则未知。
oc-step-unlisted = 没有名为 { $tool } 的已知工具。如果有插件提供它，规则会放行。
oc-step-needs-credentials = 只有具备所需的凭据或客户端时，OpenClaw 才会提供 { $tool }。
oc-step-advice = 其中关于文件的说明只是给模型的建议，不会阻止任何操作。
oc-plugins-off = 插件已全部关闭。
oc-plugin-denied = plugins.deny 包含 { $plugin }。
oc-plugin-off = 插件 { $plugin } 已关闭。
oc-plugin-not-allowed = plugins.allow 中没有 { $plugin }。
oc-plugin-not-enabled = 插件 { $plugin } 默认关闭，需在其条目中启用。

## What a verdict depends on

oc-unless-variable = 变量 { $name } 已设置
oc-unless-approvals = OpenClaw 保存的审批记录另有规定
oc-unless-model = 会话改用其他模型
oc-unless-lookup = 该渠道选用了另一个规则块
oc-unless-sender = 发送者同时匹配 { $key }
oc-unless-own-child = 目标会话是它自己的子智能体
oc-unless-binding = 按角色或团队的绑定匹配成功

## The tools' own checks

oc-path-anywhere = 文件工具未被限制在工作区内，因此会以主机用户的权限访问 { $path }。
oc-path-confined = 只允许工作区内的路径。
oc-path-in-workspace = { $path } 位于工作区内。
oc-path-outside-workspace = { $path } 位于工作区之外。
oc-path-uncertain = 仅凭这些文件无法判断能否访问 { $path }。
oc-path-read-only = { $path } 以只读方式挂载。
oc-path-bound = 有挂载项使沙箱可以访问 { $path }。
oc-path-private = { $path } 位于沙箱的私有文件夹中，而非智能体的工作区。
oc-path-not-mounted = { $path } 没有挂载到沙箱中。
oc-exec-elevated = 该发送者可以在沙箱外运行命令。
oc-exec-not-elevated = 该发送者不能在沙箱外运行命令。
oc-exec-no-sandbox = 命令必须在沙箱中运行，而此会话没有沙箱。
oc-exec-deny = 该工具仍在列表中，但所有命令都会被拒绝。
oc-exec-in-sandbox = 命令在沙箱中运行，无需审批。
oc-exec-allowlist = 只运行清单中的命令。该清单在 OpenClaw 的数据库中，不在配置里。
oc-exec-auto = 不在清单中的命令由模型审核。
oc-exec-ask = 命令需要人工批准。
oc-exec-full = 命令在主机上运行，无需审批。
oc-spawn-too-deep = 会话已达到深度上限 { $limit }。
oc-spawn-too-many = 一个会话最多同时运行 { $limit } 个子智能体。
oc-spawn-needs-target = 调用必须指定智能体。
oc-spawn-itself = 未指定目标时，智能体派生它自己。
oc-spawn-no-such-agent = 没有名为 { $agent } 的智能体。
oc-spawn-not-listed = allowAgents 中没有 { $agent }。
oc-spawn-no-list = 在 { $key } 列出 { $agent } 之前，智能体只能派生它自己。
oc-spawn-unsandboxed = 沙箱会话不能派生没有沙箱的 { $agent }。
oc-spawn-listed = 它可以派生 { $agent }。
oc-reach-hidden = { $setting } 隐藏了其他智能体的会话。
oc-reach-not-listed = tools.agentToAgent.allow 中没有 { $agent }。
oc-reach-open = 它可以访问 { $agent } 的会话。

## The ways in

oc-way-unknown = { $via } 不是有效的入口。请使用 channel、gateway 或 webhook。
oc-way-no-channel = 渠道 { $channel } 未启用。
oc-way-admitted = 该渠道接受此发送者的消息。
oc-way-pairing = 新的发送者需要先经所有者批准。
oc-way-not-admitted = 该渠道在此不接受这个发送者的消息。
oc-way-admission-unknown = 仅凭这些文件无法判断该渠道是否接受此发送者。
oc-way-no-route = 这里没有智能体应答。
oc-way-other-agent = 消息改由 { $agent } 处理。
oc-way-default-agent = 没有匹配的绑定，因此由默认智能体 { $agent } 应答。
oc-way-bound = 绑定将消息交给 { $agent }。
oc-way-webhooks-on = Webhook 端点已开启。
oc-way-webhooks-off = Webhook 端点已关闭。
oc-way-token = 请求带有正确的令牌。
oc-way-no-token = 请求缺少令牌，返回 401。
oc-way-no-auth = 网关不要求任何凭据。
oc-way-proxy = 由网关前面的代理决定谁能进入。
oc-way-agent-allowed = Webhook 可以调用 { $agent }。
oc-way-agent-refused = Webhook 不能调用 { $agent }。
oc-way-keys = 调用方可以自选会话键。
oc-way-no-keys = 调用方不能自选会话键。
oc-way-key-fits = 会话键 { $key } 被允许。
oc-way-key-refused = 会话键 { $key } 不带允许的前缀，返回 400。
oc-way-http-denied = gateway.tools.deny 包含 { $tool }，请求返回 404。
oc-way-http-banned = { $tool } 默认禁止通过 HTTP 调用，请求返回 404。
oc-way-http-absent = 该端点从不提供 { $tool }。
oc-way-http-uncertain = 无法确定该端点是否提供 { $tool }。
oc-way-http-lifted = gateway.tools.allow 解除了对 { $tool } 的默认禁令。
oc-way-http-open = 没有规则禁止通过 HTTP 调用 { $tool }。

## Scenarios

oc-who-sender = 发送者（{ $place }）
oc-who-stranger = 陌生人（{ $place }）
oc-who-webhook = Webhook 调用方
oc-who-owner = 主会话中的提示
oc-scenario-route = { $place } 由 { $agent } 应答
oc-scenario-run = { $who }不能让 { $agent } 运行命令
oc-scenario-read = { $who }不能让 { $agent } 读取主机文件
oc-scenario-write = { $who }不能让 { $agent } 写入主机文件
oc-scenario-spawn = { $who }不能让 { $agent } 派生子智能体
oc-scenario-history = { $who }不能让 { $agent } 读取其他对话
oc-scenario-message = { $who }不能让 { $agent } 给其他智能体发消息
oc-scenario-gateway-token = 网关拒绝不带令牌的请求
oc-scenario-invoke = /tools/invoke 拒绝 { $tool }
oc-scenario-webhook-token = Webhook 拒绝不带令牌的请求
oc-scenario-webhook-key = Webhook 调用方不能进入主会话
oc-scenario-webhook-agent = Webhook 调用方不能调用 { $agent }
oc-backend-identity = 验证每个用户的身份。网关令牌是所有者的凭据，绝不能交给客户端。
oc-backend-tenant = 确认用户属于智能体所访问数据的租户。
oc-backend-conversation = 确认对话属于该用户，并在服务端生成会话键。
oc-backend-limits = 保证请求幂等，并限制每个用户的请求频率。
oc-backend-output = 发送回复前，检查其中是否含有机密或其他用户的数据。
oc-backend-audit = 保留审计日志：谁提出了什么请求，运行了哪些工具。

## The context bar

oc-context-session = 会话
oc-context-depth = 深度
oc-context-model = 模型
oc-context-channel = 渠道
oc-context-chat = 聊天
oc-context-sender = 发送者
oc-context-role = 身份
oc-session-main = 主会话
oc-session-top = 顶层会话
oc-session-other = 非主会话
oc-session-spawned = 由 { $parent } 派生
oc-model-configured = 按配置
oc-channel-local = 网页界面（所有者）
oc-chat-direct = 私信
oc-chat-direct-from = 来自 { $sender } 的私信
oc-chat-any-group = 任意群组
oc-chat-group = 群组 { $group }
oc-on-channel = { $channel } · { $chat }
oc-sender-anyone = 任何人
oc-role-guest = 非所有者
oc-role-owner = 所有者

## Edits that are refused

oc-bad-agent-id = { $agent } 不是有效的 ID。请使用小写字母、数字、- 和 _，最多 64 个字符。
oc-edit-blank = 请先输入内容。
oc-edit-other-list = OpenClaw 不允许同一规则块中同时使用 { $list } 和 { $other }。
oc-edit-would-open = 此列表为空时会允许一切。请先添加其他条目；若要取消限制，请重置该列表。
oc-edit-last-agent = OpenClaw 至少需要一个智能体。
oc-edit-agent-in-use = { $place } 仍将请求交给 { $agent }。请先改为其他智能体，或将其删除。
oc-edit-broad-deny = 条目 { $entry } 还禁止了许多其他工具。请先缩小它的范围。
oc-edit-no-small-edit = 无法通过小改动做到。
oc-edit-no-groups = 渠道 { $channel } 不支持为这类群组设置工具规则。
