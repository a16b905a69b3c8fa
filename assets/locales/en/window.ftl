window-failed = The window could not be opened: { $cause }. The commands work without it: see --help.

menu-file = File
menu-edit = Edit
menu-view = View
menu-help = Help
tab-layers = Layers
tab-hooks = Hooks
tab-scenarios = Scenarios
tab-delegation = Delegation
tab-review = Review
command-new = New project…
command-open = Open a folder…
command-save = Review and save…
command-discard = Discard unsaved edits
command-export = Export to a runtime…
command-report = Write a report…
command-close = Close the project
command-quit = Quit
command-undo = Undo
command-redo = Redo
command-new-agent = New agent…
command-rename-agent = Rename the agent…
command-remove-agent = Remove the agent
command-palette = Find anything…
command-findings = Show the findings
command-present = Present
command-zoom-in = Zoom in
command-zoom-out = Zoom out
command-zoom-reset = Actual size
command-help-lines = Help under each setting
command-theme-system = Theme of the system
command-theme-light = Light theme
command-theme-dark = Dark theme
command-language-system = Language of the system
command-language-english = English
command-language-chinese = 简体中文
command-scope = Include this machine’s settings
command-shortcuts = Keyboard shortcuts
command-about = About Policy Studio

shell-save = { $count ->
        [0] Save to a folder…
       *[other] Review and save ({ $count })
    }
shell-saved = Saved
shell-undone = Undone: { $step }
shell-redone = Redone: { $step }
shell-discarded = The unsaved edits were discarded. Undo brings them back.
shell-reloaded = Files changed on disk and were read again.
shell-not-recorded = Unsaved edits would not survive a crash. { $cause }
shell-see-findings = See why
shell-folder-gone = The project’s folder was deleted or renamed. What was read from it is still open here.
shell-save-elsewhere = Save elsewhere…
shell-close-source = Close the source
shell-messages = Earlier messages
shell-in-memory = Not in a folder yet
shell-scope = This machine’s settings
    .help = Also reads this machine’s user settings, managed settings and environment. Switch it off to see what everyone gets from the project alone.
shell-personal = Rests on personal settings
    .help = These answers rest on { $sources }. Others may get different ones.
shell-watching = { $count ->
        [one] Watching 1 file
       *[other] Watching { $count } files
    }
shell-answers-as = { $dialect ->
        [three-layer] Answers for the three-layer format
       *[other] Answers for { $runtime }
    }
shell-whose-session = Whose session?
shell-context = { $label }: { $value }

start-tagline = What can this agent do, what stops this call, and what does this change open up?
start-open-help = A folder with rules.md, openclaw.json or .claude/. You can also drop it on this window. Opening a folder runs none of its commands.
start-on-this-machine = On this machine
start-recent = Recent
start-samples = Try a sample
    .help = Change anything: nothing is written until you save it to a folder.
start-open-sample = Open the sample { $name }
open-title = Open a project
open-folder = Path of the project folder
open-confirm = Open
open-as = Open as { $dialect }
open-several = This folder holds several policies. Choose the one to open.
open-new-here = Start a project here…

leave-title = Unsaved edits
leave-question = { $count ->
        [one] One file has edits that are not saved.
       *[other] { $count } files have edits that are not saved.
    }
leave-discard = Discard them
save-title = Review and save
save-choose-folder = Choose a new or empty folder for this project. No file in it is overwritten.
save-folder = Folder to save in
save-checking = Checking the edits…
save-valid = The edits add no error.
save-adds-errors = { $count ->
        [one] The edits add an error. Mend it or undo it, then save.
       *[other] The edits add { $count } errors. Mend them or undo them, then save.
    }
save-confirm = Save
save-done = { $count ->
        [one] Saved 1 file.
       *[other] Saved { $count } files.
    }
save-done-into = Saved in { $folder }.
save-not-done = Not saved; your edits are still here. { $cause }
save-changed-on-disk = A file changed on disk meanwhile.
diff-new-file = New file
diff-removed-file = Removed
diff-outside = Your own settings, outside the project
diff-more-lines = …and { $count } more lines
conflict-title = { $file } changed here and on disk
conflict-intro = Choose which version stays. Keeping yours replaces the other at the next save; taking the disk’s can be undone.
conflict-on-disk = Changed on disk
conflict-here = Changed here
conflict-keep-mine = Keep mine
conflict-take-theirs = Take the disk’s
conflict-banner = { $count ->
        [one] A file that you edited also changed on disk.
       *[other] { $count } files that you edited also changed on disk.
    }
conflict-resolve = Choose…
recover-title = Edits that were not saved
recover-intro = A window on this project ended with these edits unsaved.
recover-banner = A window ended with unsaved edits in { $project }: { $files }.
recover-unnamed = a new project
recover-restore = Restore the edits
recover-dismiss = Throw them away
impact-title = This changes more than you asked
impact-intro = “{ $edit }” also has these effects.
impact-wider = Wider
impact-narrower = Narrower
impact-apply = Apply anyway

agents-title = Agents
agents-find = Find an agent
agents-none = No agent here.
agents-more = More for this agent
agents-tool-count = Effective tools: { $count }
agents-new = New agent
agents-name = Name
agents-parent = Started by
agents-no-parent = No one: a top-level agent
agents-create = Create
agents-add = Add the agent { $agent }
agents-rename = Rename { $agent }
    .help = Its files and the references to it follow.
agents-rename-confirm = Rename
agents-remove = Remove the agent { $agent }
palette-hint = A command, an agent or a tool
palette-nothing = Nothing matches.
palette-agent = Agent
palette-tool = Tool
about-licences = MIT licence. Set in Inter, JetBrains Mono and Noto Sans CJK (SIL Open Font License 1.1), with Lucide icons (ISC and MIT).
about-keyboard = Tab and the arrow keys move between controls; Enter or Space presses one. Instead of dragging a tool, select it and use “Move to”. A divider moves with the arrow keys.

kit-close = Close
kit-cancel = Cancel
kit-resize = Divider
kit-browse = Browse…
kit-no-file-dialog = This system offers no file dialog. Type the path.
kit-or-unless = …or { $unless }
kit-input-not-json = Write the input as a JSON object, such as {"{"}"path": "notes.txt"{"}"}.
kit-picture = Save as a picture
kit-picture-as = Save as { $format }
kit-picture-failed = The picture could not be drawn: { $cause }
kit-file-to-write = File to write
kit-will-replace = This file exists and would be replaced.
kit-write = Write
kit-replace = Replace
kit-writing = Writing…
kit-written = Wrote { $file }.
shell-not-enforced = Export to enforce
