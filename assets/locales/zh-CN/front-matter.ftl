front-matter-absent = 文件开头没有用两行 --- 包住的前置元数据
front-matter-unclosed = 前置元数据缺少结尾的 --- 行
front-matter-text-above = 开头的 --- 上方还有文字或空行
front-matter-not-keys = 前置元数据不是“键: 值”的形式（全角“：”不算冒号）
front-matter-invalid = 前置元数据不是有效的 YAML（{ $cause }）
front-matter-too-complex = 前置元数据超出了上限（{ $depth } 层嵌套、100 个别名或 { $values } 个别名值）
front-matter-aliases = 前置元数据使用了 YAML 别名
front-matter-not-editable = { $file } 只能按文本编辑，因为{ $cause }。
