folder-missing = { $folder } is not a folder.
file-not-utf8 = { $file } is not UTF-8 text. Save it again as UTF-8.
file-unreadable = { $file } cannot be read: { $cause }
file-not-regular = { $file } is not a regular file.
file-too-large = { $file } is larger than the limit of { $limit } MiB.
edit-does-not-fit = The edit no longer fits the text of { $file }.
file-exists = { $file } already exists.
file-from-newer-version = { $file } was written by a newer version of Policy Studio, and was left alone.

undo-discard = Discard all edits
undo-take-theirs = Take { $file } from disk
undo-recover = Recover unsaved edits

save-needs-folder = This project is not in a folder yet. Choose one to save it into.
save-folder-gone = { $folder } was deleted or renamed. Your edits are still here: save them into another folder.
save-busy = Another window is still saving in this folder. Try again in a moment.
save-read-only = { $file } cannot be written: it or its folder is read-only.
save-disk-full = { $file } cannot be written: there is no room left on the disk.
save-failed = { $file } cannot be written: { $cause }
save-not-restored = { $cause } These files were already written and could not be put back: { $files }.
save-leaves-root = { $file } was not written: a symbolic link leads it out of the folder.
save-broken-link = { $file } was not written: a symbolic link on its path leads nowhere.
save-same-file = { $file } and { $other } are the same file on disk, but were edited differently.
save-out-of-scope = { $file } lies outside the project. Include this machine's settings to save it.

git-missing = A revision is read with git, which could not be started: { $cause }
git-no-repository = git cannot open { $folder } as a repository: { $cause }
git-no-revision = The repository of { $folder } has no revision { $revision }. In a shallow clone, fetch it first.
