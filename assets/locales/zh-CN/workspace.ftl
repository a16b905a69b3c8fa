folder-missing = { $folder } 不是文件夹。
file-not-utf8 = { $file } 不是 UTF-8 文本。请以 UTF-8 重新保存。
file-unreadable = 无法读取 { $file }：{ $cause }
file-not-regular = { $file } 不是普通文件。
file-too-large = { $file } 超过了 { $limit } MiB 的上限。
edit-does-not-fit = 该修改已与 { $file } 的内容不符。
file-exists = { $file } 已存在。
file-from-newer-version = { $file } 由较新版本的 Policy Studio 写入，未作改动。

undo-discard = 放弃全部修改
undo-take-theirs = 采用磁盘上的 { $file }
undo-recover = 恢复未保存的修改

save-needs-folder = 此项目还不在任何文件夹中。请选择要保存到的文件夹。
save-folder-gone = { $folder } 已被删除或重命名。你的修改仍在，请将其保存到其他文件夹。
save-busy = 另一个窗口正在此文件夹中保存，请稍后重试。
save-read-only = 无法写入 { $file }：该文件或其所在文件夹为只读。
save-disk-full = 无法写入 { $file }：磁盘空间不足。
save-failed = 无法写入 { $file }：{ $cause }
save-not-restored = { $cause } 以下文件已写入且无法还原：{ $files }。
save-leaves-root = 未写入 { $file }：符号链接使其指向文件夹之外。
save-broken-link = 未写入 { $file }：其路径上的符号链接已失效。
save-same-file = { $file } 与 { $other } 在磁盘上是同一个文件，但两者的修改不同。
save-out-of-scope = { $file } 位于项目之外。请先纳入本机设置再保存。

git-missing = 读取修订版本需要 git，但无法启动：{ $cause }
git-no-repository = git 无法将 { $folder } 作为仓库打开：{ $cause }
git-no-revision = { $folder } 所在的仓库中没有修订版本 { $revision }。若为浅克隆，请先获取该版本。
