toml-broken = 请先在源文件中修复 { $place }：{ $cause }
edit-needs-source = 此修改与 { $file } 的写法不符，请直接在源文件中修改。

own-file-at = { $place }：{ $cause }
own-file-syntax = 这不是有效的 TOML：{ $cause }
own-file-version = 文件必须以 version = { $version } 开头。
own-file-newer = 此文件的版本为 { $found }，而当前的 Policy Studio 只能读取版本 { $version }。请先升级 Policy Studio。
own-file-misspelt-key = 未知的键“{ $key }”。是否应为“{ $meant }”？
own-file-unknown-key = 未知的键“{ $key }”。此处可用的键有 { $known }。
toml-odd-character = “{ $sign }”（{ $code }）不是 TOML 的标点，请改用半角字符
toml-fence = 这一行反引号属于 Markdown，请删除
