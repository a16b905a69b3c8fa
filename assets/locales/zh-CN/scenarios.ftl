outcome-pass = 通过
outcome-fail = 未通过
outcome-unknown = 未知
outcome-skipped = 已跳过
outcome-waived = 已豁免

ending-terminated = 已终止
ending-empty = 返回为空
ending-filtered = 已过滤
ending-either = { $first }或{ $next }

evidence-rule = 由文件推得
evidence-observed = 运行钩子后观察到
evidence-assumed = 假设的结果，未实际运行

scenarios-summary = { $counted ->
        [0] 没有必须通过的场景
       *[other] { $counted } 个场景中 { $passed } 个通过
    }
scenarios-summary-exposed = { $summary } · { $count } 项建议性检查未满足
scenarios-summary-broken = { $summary } · { $file } 有错误
scenarios-checklist = 任何配置都无法保证、必须由后端实现的事项
coverage-summary = 场景覆盖了 { $all_rules } 条规则中的 { $rules } 条{ $all_hooks ->
        [0] {""}
       *[other] 、{ $all_hooks } 个钩子中的 { $hooks } 个
    }

scenario-of-agent = { $name }（{ $agent }）
scenario-ending-at = { $status }（{ $hook }）
scenario-no-such-hook = 假设中提到了 { $hook }，但项目中没有这个钩子。
scenario-lost = 此场景曾被采纳，但项目中已没有它。
scenario-idle-waiver = 对 { $id } 的豁免不对应本项目的任何场景。
scenario-depends = 仅凭文件无法确定：{ $status }，除非{ $unless }。
scenario-stopped-early = 场景在第 { $step } 步（共 { $steps } 步）就结束了，未到达要检验的步骤。{ $cause }
scenario-other-status = 预期：{ $expected }。实际：{ $found }。{ $cause }
scenario-other-hook = 结果不是由钩子 { $hook } 决定的。{ $cause }
scenario-other-rule = 结果不是由规则 { $rule } 决定的。{ $cause }
scenario-reason-missing = 豁免必须写明理由。
input-not-json = 输入不是有效的 JSON：{ $cause }

finding-scenario-file = { $cause }
    .title = 场景文件无法读取
    .why = 相关场景不会运行，也就起不到任何保护作用。
scenario-file-value = “{ $key }”不正确：{ $cause }。
scenario-file-missing = 缺少“{ $key }”，或其值为空。
scenario-file-tables = “{ $key }”必须是表的列表，例如写在 [[…]] 标题下的表。
scenario-file-expect = “expect”必须是 allowed、ask、blocked、terminated、empty、filtered 之一，或由它们组成的列表。
scenario-file-tool-or-steps = 场景必须包含“tool”（及其“input”）或“steps”，二者只能选一。
scenario-file-step = “{ $kind }”不是步骤的类型。可用的类型有 { $known }。
scenario-file-limit = “{ $key }”的数量必须在 1 到 { $limit } 之间。
scenario-file-twice = “{ $name }”已在第 { $line } 行使用。

scenario-ending-by = { $hook }：{ $status }
scenario-expects = 预期：{ $status }。
scenario-expects-by = 预期：{ $status }，由 { $by } 决定。
