cli-refusal = 策略不会按所写的生效。{ $refusal }
cli-runtime = 结论适用于 { $runtime }。
cli-personal = 结论依赖本机的个人设置：{ $sources }。使用 --scope project 可将其排除。
