change-heading = 权限变化
change-direction = 方向
change-what = 改动
change-who = 影响
change-example = 示例
change-everyone = 整个项目
change-for = 影响 { $agents }
change-wider = 放宽
    .count = { $count } 项放宽
change-unknown = 可能放宽
    .count = { $count } 项可能放宽
change-narrower = 收紧
    .count = { $count } 项收紧
change-excuse = 豁免
    .count = { $count } 项豁免
change-none = 权限没有变化
change-and = { $first }，{ $next }
change-more = 另有 { $count } 项变化未列出。运行 diff 可查看全部。
change-more-examples = 另有 { $count } 个
change-old-place = { $place }（改动前）
change-shift = { $before } → { $after }
change-no-session = 没有这个智能体
change-checked-by = { $count ->
        [0] 没有钩子检查
       *[other] 由 { $hooks } 检查
    }

change-do-spawn = { $count ->
        [1] 启动 { $target }
       *[other] 同时启动 { $count } 个 { $target }
    }
change-do-spawn-any = 启动子智能体
change-do-then = { $first }，然后{ $next }
change-do-message = 沿 { $to } 往返 { $turns } 轮消息
change-do-read-memory = 读取记忆 { $shard }
change-do-write-memory = 写入记忆 { $shard }
change-do-wait = 等待 { $seconds } 秒
change-do-finish = 返回结果

change-dialect = 策略从 { $before } 换成了 { $after }，两者无法比较
change-cancelled = 比较尚未完成就被中止
change-now-refused = 这些文件不再按所写内容生效。{ $refusal }
change-was-refused = 这些文件开始生效。此前：{ $refusal }
change-setting = { $name } 从 { $before } 改为 { $after }
change-setting-added = { $name } 被设为 { $value }
change-setting-removed = { $name } 不再是 { $value }
change-entry-added = { $name } 中新增 { $value }
change-entry-removed = { $name } 中移除 { $value }
change-code-added = 新增 { $name }
change-code-changed = { $name } 被修改
change-code-removed = 移除 { $name }
change-value-hidden = （未显示）
change-looser = { $change }。这会放宽策略，但无法用单次调用体现
change-opaque = { $change }。仅凭文件无法判断它允许什么
change-agent-added = 新增智能体或上下文，可使用 { $tools }
change-agent-removed = 智能体或上下文已移除，不再使用 { $tools }
change-tools-gained = 获得 { $tools }
change-tools-lost = 失去 { $tools }
change-tools-freed = { $tools } 不再需要审批
change-tools-held = { $tools } 现在需要审批
change-tools-maybe = 不再被拦截，但文件无法确定调用的结果：{ $tools }
change-tools-unknown = 文件对 { $tools } 不再给出相同的答案
change-guard-added = { $event } 上新增守卫 { $hook }
change-guard-removed = 守卫 { $hook } 不再在 { $event } 上运行
change-guard-moved = { $event } 上的守卫 { $hook } 检查的调用变了
change-guard-rewritten = { $event } 上的守卫 { $hook } 被改写
change-guard-fails-open = { $hook } 在 { $event } 上出错时，调用现在会继续
change-guard-fails-shut = { $hook } 在 { $event } 上出错时，调用现在会被拦截
change-hook-added = { $event } 上的新钩子 { $hook } 可以批准调用或自行操作
change-hook-rewritten = { $event } 上 { $hook } 的代码已改动，需要阅读代码才能知道它现在做什么
change-script-rewritten = { $file } 中的钩子或它导入的文件已改动，需要阅读代码才能知道它们现在做什么

change-accepted = 问题 { $id } 新近被接受：{ $reason }
change-capability-dropped = { $tool } 不再被标为具有 { $capabilities }
change-waived = 场景 { $id } 新近被豁免：{ $reason }
change-scenario-removed = 场景 { $name } 已被删除
change-scenario-weakened = 场景 { $name } 的要求降低或改变了

change-since-saved = 与已保存的文件比较
change-since-revision = 与版本 { $revision } 比较
change-since-folder = 与文件夹 { $folder } 比较
