layers-form = Form
    .of = Form of { $layer }
layers-source = Source
    .of = Source of { $layer }
layers-file-of = File of { $layer }
layers-problems = { $count ->
        [one] 1 problem
       *[other] { $count } problems
    }
layers-diagram = Venn diagram of the three layers
layers-drag-hint = Drag a tool to change the policy
layers-chip = { $tool } in: { $region }
layers-count = { $count } more in: { $region }
layers-find-tool = Find a tool
layers-no-tool = No tool matches
layers-all-tools = All tools
layers-try = Try an input
layers-to-allow = To allow it
layers-to-block = To block it
layers-allow = Allow { $tool } for { $agent }
layers-block-in = Block { $tool } in { $layer }
layers-move = Move { $tool } to: { $region }
layers-move-to = Move to
layers-write-rule = Write a rule…
layers-follow-call = Follow a call
layers-changes-nothing-else = Changes nothing else.
layers-also = Also { $change }

form-set = Set { $field }
form-unset = Clear { $field }
form-not-set = Not set
form-secret-set = Set; type to replace it
form-count-set = { $count } set
form-apply = Apply
form-add = Add
form-add-to = Add to { $list }
form-new-entry = New entry of { $list }
form-add-entry = Add { $entry } to { $list }
form-remove = Remove { $entry } from { $list }
form-remove-entry = Remove
form-move-to = Move to { $place }
form-show-source = Show in the source
form-stands-for = Stands for { $count } tools
form-more = { $count } more
form-fewer = Show fewer
form-find-in = Find in { $list }

source-of = Text of { $file }
source-typing = Typing in { $file }
source-outside = This file is outside the project: an edit here holds for all your projects.
source-managed = Managed settings are read-only unless their folder is the one opened.
source-lines = Lines { $from }–{ $to } of { $total }
source-earlier = Earlier lines
source-later = Later lines
source-masked-paste = That text holds a masked secret. Pasting it would write the mask, so nothing was pasted.
