cli-refusal = 策略不会按所写的生效。{ $refusal }
cli-runtime = { $dialect ->
        [three-layer] 结论适用于三层格式。
       *[other] 结论适用于 { $runtime }。
    }
cli-personal = 结论依赖本机的个人设置：{ $sources }。使用 --scope project 可将其排除。
cli-step = { $name }：{ $detail }
cli-depends-on = 以上结论成立，除非

cli-no-folder-or-command = { $name } 既不是文件夹，也不是命令。请参阅 policy-studio --help。
cli-no-display = 没有可用于打开窗口的显示器。各项命令无需显示器，例如 policy-studio check PROJECT 和 policy-studio verify PROJECT。请参阅 policy-studio --help。
cli-no-window = 此版本不含窗口。请使用命令，例如 policy-studio check PROJECT。请参阅 policy-studio --help。

cli-tools-effective = { $agent } 的工具（{ $count }）
cli-tools-unbounded = 以及其他所有未被移除的工具：没有任何列表加以限制
cli-tools-removed = 已移除（{ $count }）

cli-verify-advice = 关于暴露面的建议。采纳后或使用 --strict 时才计入结果。
cli-verify-entry = 保存于 { $place }
cli-verify-id = id = "{ $id }"

cli-sample-written = 已将 { $name } 写入 { $folder }。
