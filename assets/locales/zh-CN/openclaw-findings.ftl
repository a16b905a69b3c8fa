## Entries and blocks

finding-oc-empty-allow = { $key } 的允许列表为空，不起任何限制作用。仍然可用：{ $tools }。
    .title = 空的允许列表
    .why = OpenClaw 把空的允许列表视为没有列表。若要移除所有工具，请禁止 "*"。
finding-oc-unknown-tool = { $entry } 不匹配任何已知工具，因此没有{ $list ->
        [deny] 禁止
        *[allow] 允许
        }任何工具。{ $hint }
    .title = 不匹配已知工具的条目
    .why = OpenClaw 从不检查工具名称。禁止项写错，工具仍然开放；允许项写错，工具就不可用。
oc-hint-elsewhere = 也可能由安装在别处的插件提供。
finding-oc-entry-idle = { $entry } 没有给 { $agent } 带来任何工具。{ $cause }
    .title = 不起作用的允许条目
    .why = 允许列表只是又一道过滤。被预设、父智能体、沙箱或禁止项移除的工具，它无法恢复。
oc-idle-stopped = { $stage }：{ $cause }剩余工具：{ $left }。
oc-idle-in-sandbox = 即使有插件提供它，也会被沙箱的允许列表去掉。请将它加入 tools.sandbox.tools.{ $key }。
finding-oc-group-skips-plugin = { $entry } 不会带来 { $tools }。请同时写出它们的名称。
    .title = 工具组不含插件工具
    .why = 只有列表按名称、插件 ID 或 group:plugins 选中时，插件的工具才会被创建。
finding-oc-block-idle = { $key } 不起作用。{ $cause }
    .title = 不起作用的设置
    .why = 从配置上看这些设置似乎生效，实际上没有会话受其约束。
oc-idle-no-exec = 在 { $version } 中它不会授予 exec。{ $stage }：{ $cause }
oc-idle-no-spawn = 该智能体没有 sessions_spawn。{ $stage }：{ $cause }
oc-idle-no-sandbox = sandbox.mode 为 off，一切都在主机上运行。
oc-idle-host-only = 审批和 safeBins 只限制主机上的命令。在沙箱中任何命令都能运行。
oc-idle-provider-pattern = 提供商的键不能包含 *。

## One list in place of another

finding-oc-deny-replaced = 这里取代了{ $replaced }，因此以下工具被放行：{ $tools }。
    .title = 被取代的禁止列表
    .why = 提供商、群组和发送者的规则块只有最具体的一个生效，沙箱列表也会取代更通用的列表。它们不会合并。
oc-replaced-default = 沙箱的内置禁止列表
oc-replaced-at = 位于 { $place } 的禁止列表
finding-oc-list-replaced = 这里取代了全局的 { $key }，因此 { $agent } 得不到 { $tools }。
    .title = 被取代的全局列表
    .why = 智能体的 alsoAllow 和沙箱列表会取代全局列表，而不是追加。
finding-oc-profile-replaced = 这里取代了全局预设 { $profile }，因此 { $agent } 还会得到 { $tools }。
    .title = 被取代的全局预设
    .why = 全局预设只是默认值，不是上限。只有全局的允许和禁止列表才约束所有智能体。
oc-label-replaced = 此处被取代

## What a session ends up with

finding-oc-still-writes = 已禁止 write，但 { $agent } 仍可用 { $tools } 修改文件。
    .title = 仍然可以修改文件
    .why = 每个工具都需单独禁止，而命令可以写入任何位置。请全部禁止，或使用工作区只读的沙箱。
finding-oc-child-loses-tools = 由 { $parent } 派生时，{ $agent } 会失去 { $tools }。
    .title = 受父智能体限制的子智能体
    .why = 无论自己的规则怎么写，子智能体都得不到被父智能体规则移除的工具。
oc-label-parent = 父智能体
finding-oc-includes-more = { $name } 还包含 { $tools }。
    .title = 看似有限的集合含有高权限工具
    .why = gateway 能修改 OpenClaw 自身的配置，secrets 能处理凭据。包含它们的集合从名称上看不出这一点。
finding-oc-own-backend = { $agent } 运行在 { $backend } 上，因此无法保证 { $tools } 已被移除。
    .title = 自带工具的后端
    .why = 命令行后端自带 shell 和文件工具，OpenClaw 的工具规则未必管得到。
finding-oc-nobody-to-spawn = { $agent } 有 sessions_spawn，但只能派生它自己。请在 { $key } 中列出其他智能体。
    .title = 没有可派生的智能体
    .why = 拥有该工具与获准派生某个目标，是两项独立的检查。
finding-oc-unknown-target = 没有名为 { $agent } 的智能体可供派生。{ $hint }
    .title = allowAgents 中的未知智能体
    .why = OpenClaw 会接受该配置，但在调用时拒绝。
oc-hint-no-patterns = 该列表只接受智能体 ID 或单独的 *。
finding-oc-target-unsandboxed = { $parent } 在沙箱中，不能派生不在沙箱中的 { $agent }。
    .title = 目标没有沙箱
    .why = OpenClaw 会拒绝任何离开沙箱的派生。

## Sandboxes

finding-oc-non-main = 只有 { $agent } 在网页界面中的主会话在主机上运行。它的群组、私信和子智能体都在沙箱中。
    .title = non-main 针对的是会话
    .why = 该模式看的是会话，而不是智能体的名称，所以同一个智能体在不同场合拥有不同的工具。
finding-oc-no-sandbox-for-exec = 命令必须在沙箱中运行，但 { $agent } 没有沙箱，因此所有命令都会失败。
    .title = 命令无处运行
    .why = exec.host 不会启动沙箱，启动沙箱的是 sandbox.mode。
finding-oc-exec-leaves-sandbox = { $agent } 在沙箱中，但它的命令在沙箱之外运行。
    .title = 命令在沙箱之外运行
    .why = 无论 sandbox.mode 如何设置，exec.host 都会把命令送到主机或节点上。
finding-oc-dangerous-bind = 带有挂载 { $bind } 时容器无法启动。{ $cause }
    .title = 危险的挂载
    .why = 挂载会让沙箱看到主机文件。OpenClaw 会接受该配置，但在创建容器时拒绝这个挂载。
oc-bind-system = 它会暴露系统文件或凭据。
oc-bind-external = 挂载源位于工作区之外。
oc-bind-reserved = 它覆盖了 /workspace 或 /agent。

## The ways in

finding-oc-open-gateway = 网关在 { $bind } 上监听，却没有认证。
    .title = 开放的网关
    .why = 能访问网关的人即可以所有者身份操作。该配置能通过 OpenClaw 的校验，但无法启动。
finding-oc-no-gateway-auth = 网关不要求任何凭据。
    .title = 网关没有认证
    .why = 这台机器上的任何程序及其前面的任何代理，都能以所有者身份操作。
finding-oc-no-trusted-proxy = 认证交给了代理，但 gateway.trustedProxies 没有列出任何代理。
    .title = 没有受信任的代理
    .why = 网关只接受来自该列表中代理的身份信息。
finding-oc-public-gateway = Tailscale Funnel 会把网关暴露在公网上。
    .title = 公网上的网关
    .why = 此时任何人与所有者权限之间只隔着一个凭据。
finding-oc-http-ban-lifted = 这里解除了通过 HTTP 调用 { $tool } 的默认禁令。
    .title = HTTP 禁令被解除
    .why = gateway.tools.allow 不是允许列表。它只会开放 /tools/invoke 默认拒绝的工具。
finding-oc-http-allow-idle = 在这里列出 { $tool }，既不会开放也不会限制任何工具。
    .title = 不起作用的网关条目
    .why = gateway.tools.allow 不是允许列表。若要限制 /tools/invoke，请使用 gateway.tools.deny。
finding-oc-http-deny-idle = { $entry } 在这里不会禁止任何工具。
    .title = 网关禁止列表中的工具组或通配符
    .why = gateway.tools.deny 只接受确切的工具名称。
finding-oc-webhooks-refused = 网关将无法启动。{ $cause }
    .title = 导致网关无法启动的 Webhook 设置
    .why = OpenClaw 在启动时才检查这些设置，校验配置时不会检查。
oc-webhooks-need-token = Webhook 需要 hooks.token。
oc-webhooks-at-root = Webhook 路径不能是 /。
oc-webhooks-default-key = 默认会话键不带任何允许的前缀。
oc-webhooks-own-keys = 没有默认会话键时，前缀必须允许 hook:。
finding-oc-webhooks-any-agent = Webhook 调用方可以调用所有智能体。请在 hooks.allowedAgentIds 中列出允许的智能体。
    .title = Webhook 可调用所有智能体
    .why = 此时 Webhook 令牌的权限等同于权限最大的智能体。
finding-oc-webhooks-any-session = Webhook 调用方可以选择任意会话。
    .title = Webhook 可进入所有会话
    .why = 没有前缀限制时，调用方可以写入他人的对话和主会话。
finding-oc-weak-token = { $key } 是占位内容，或不足 { $least } 个字符。
    .title = 弱令牌
    .why = 它可能被猜到。请使用足够长的随机值。
finding-oc-reused-token = Webhook 令牌同时也是网关的凭据。
    .title = 重复使用的令牌
    .why = 这样，每个发送 Webhook 的系统都持有所有者的凭据。
oc-label-gateway-token = 网关的凭据
finding-oc-plain-secret = { $key } 以明文保存了机密。请移到环境变量中，并用 {"${NAME}"} 引用。
    .title = 配置中的机密
    .why = 配置会被提交和分享，拥有文件工具的智能体也能读到它。
finding-oc-dangerous-flag = { $key } 关闭了一项安全检查。
    .title = 安全检查被关闭
    .why = 这些开关只适合在可信的机器上短暂试用。
finding-oc-anyone-elevated = { $channel } 上的任何发送者都可以在沙箱外运行命令。
    .title = 所有人都可提权
    .why = 这样一来，任何人只要提出要求就能离开沙箱。
finding-oc-safe-interpreter = { $name } 能运行任意程序，却被列为安全命令，且没有限制其参数。
    .title = 安全命令中的解释器
    .why = safeBins 用于无需审批的过滤类命令。解释器需要在 safeBinProfiles 中配置，或改用审批清单。
finding-oc-open-channel = 任何人都能在 { $channel } 上给 { $agent } 发消息，而它在主机上拥有 { $tools }。
    .title = 开放渠道可访问主机
    .why = 陌生人的消息可以操纵智能体的工具。请对发送者禁止这些工具，或使用沙箱。
finding-oc-shared-session = 任何人都能在 { $channel } 上发私信，而且所有发送者共用一个会话。
    .title = 发送者共用会话
    .why = 每个发送者都能问出别人写过的内容。session.dmScope 可以让每人拥有独立的会话。
finding-oc-dm-policy = 策略 { $policy } 要求 allowFrom 中{ $policy ->
        [open] 包含 "*"
        *[allowlist] 至少有一个发送者
        }。
    .title = 无人可发的私信
    .why = 视渠道而定，OpenClaw 会拒绝该配置或丢弃消息。
finding-oc-no-route = { $channel } 上没有智能体应答。请添加绑定。
    .title = 没有智能体的渠道
    .why = 有多个智能体且没有默认值时，只能靠绑定来选择。

## The folder

finding-oc-never-read = OpenClaw 从不读取 { $file }，因此其中的规则不会生效。
    .title = 被 OpenClaw 忽略的文件
    .why = OpenClaw 只从 openclaw.json 读取策略。export 命令可以把三层策略转换为该格式。
finding-oc-repeated-key = { $key } 在后面再次出现，因此这里的值被忽略。
    .title = 重复的键
    .why = 以最后一个为准，不会合并。
finding-oc-unset-variable = 变量 { $name } 在这里没有设置，因此该条目保持原样，不匹配任何内容。
    .title = 依赖变量的规则
    .why = 该规则的效果取决于 OpenClaw 启动时的环境。
finding-oc-plugin-not-excluded = plugins.allow 中没有 { $plugin }，但此条目仍会使它被加载。
    .title = 允许列表之外的插件
    .why = OpenClaw 启动时，会把所有已启用或带有设置的插件加入 plugins.allow。
oc-label-plugin-list = 允许列表

oc-fix-add = 将 { $entries } 加入 { $key }
oc-fix-remove = 删除 { $entry }
oc-fix-let-through = 让 { $tool } 通过沙箱
