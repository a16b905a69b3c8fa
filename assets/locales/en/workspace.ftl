folder-missing = { $folder } is not a folder.
file-not-utf8 = { $file } is not UTF-8 text. Save it again as UTF-8.
file-unreadable = { $file } cannot be read: { $cause }
file-not-regular = { $file } is not a regular file.
file-too-large = { $file } is larger than the limit of { $limit } MiB.
edit-does-not-fit = The edit no longer fits the text of { $file }.
