capability-run-commands = 运行命令
capability-change-files = 修改文件
capability-read-secrets = 读取密钥
capability-reach-network = 访问网络
capability-send-messages = 发送消息
capability-start-agents = 启动智能体
capability-private-data = 读取私有数据
capability-untrusted-input = 接收不可信输入

review-error = 错误
review-warning = 警告
review-note = 提示
review-no-findings = 没有发现问题
review-count-errors = { $count } 个错误
review-count-warnings = { $count } 个警告
review-count-notes = { $count } 个提示
review-count-accepted = { $count } 个已接受
review-count-and = { $first }，{ $next }
review-more-of-kind = 另有 { $count } 处 { $id }：

finding-review-file = 审查文件有误：{ $cause }
    .title = 审查文件有误
    .why = policy-review.toml 记录已接受的问题，以及项目自有工具的能力。读不懂的条目不会生效。
review-file-section = 请写成以 { $header } 开头的小节。
review-file-incomplete = 已接受的问题必须有 id 和 reason，且每个值都是非空文本。
review-file-capability = { $tool } 的值应为列表，各项取自 { $known }。
review-reason-missing = 请填写接受该问题的理由。

review-why-label = 原因
review-fix-label = 修复
review-fixed = 已修复 { $place }：{ $fix }
review-fix-collided = 计算修复期间有文件被改动，因此没有写入任何内容。请重新运行命令。
review-agent = 智能体

route-spawn = 启动 { $agent }
route-message = 发消息给 { $agent }
route-further = 再经过 { $count } 个
route-also = { $means }（还有 { $tools }）
route-doubtful = { $call }，它可能做任何事
route-unnamed = 任何未列出的工具
route-reply = 它的回复会发给任何给它写消息的人
route-strangers = 所有者以外的人可以给它发消息
exposure-open = 同时拥有私有数据、不可信输入和对外通道，且无需任何审批
exposure-possible = 可能同时拥有私有数据、不可信输入和对外通道
exposure-held = 同时拥有私有数据、不可信输入和对外通道，但其中一项需要审批
exposure-summary = { $count ->
        [0] 没有智能体能不经审批同时具备三项风险
       *[other] { $count } 个智能体同时具备三项风险
    }
exposure-summary-possible = { $count } 个智能体可能同时具备三项风险
review-accepted = 已接受
review-accepted-because = 已接受：{ $reason }
