folder-missing = { $folder } 不是文件夹。
file-not-utf8 = { $file } 不是 UTF-8 文本。请以 UTF-8 重新保存。
file-unreadable = 无法读取 { $file }：{ $cause }
file-not-regular = { $file } 不是普通文件。
file-too-large = { $file } 超过了 { $limit } MiB 的上限。
edit-does-not-fit = 该修改已与 { $file } 的内容不符。
