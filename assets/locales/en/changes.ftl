change-heading = Changes in access
change-direction = Direction
change-what = Change
change-who = For
change-example = Example
change-everyone = The whole project
change-for = For { $agents }
change-wider = Wider
    .count = { $count } wider
change-unknown = May be wider
    .count = { $count } may be wider
change-narrower = Narrower
    .count = { $count } narrower
change-excuse = Excused
    .count = { $count } excused
change-none = No change in access
change-and = { $first }, { $next }
change-more = { $count } more changes are left out. Run diff to see them all.
change-more-examples = and { $count } more
change-old-place = { $place }, before the change
change-shift = { $before } → { $after }
change-no-session = No such agent
change-checked-by = { $count ->
        [0] No hook sees it
       *[other] Checked by { $hooks }
    }

change-do-spawn = { $count ->
        [one] start { $target }
       *[other] start { $target } { $count } times at once
    }
change-do-spawn-any = start a subagent
change-do-then = { $first }, then { $next }
change-do-message = { $turns } turns of messages along { $to }
change-do-read-memory = read the memory { $shard }
change-do-write-memory = write the memory { $shard }
change-do-wait = wait { $seconds } s
change-do-finish = return a result

change-dialect = The policy was { $before } and is now { $after }, so the two cannot be compared
change-cancelled = The comparison was stopped before its end
change-now-refused = The files are no longer in force as written. { $refusal }
change-was-refused = The files come into force. Before: { $refusal }
change-setting = { $name } changes from { $before } to { $after }
change-setting-added = { $name } is set to { $value }
change-setting-removed = { $name } is no longer { $value }
change-entry-added = { $value } is added to { $name }
change-entry-removed = { $value } is removed from { $name }
change-code-added = { $name } is added
change-code-changed = { $name } is changed
change-code-removed = { $name } is removed
change-value-hidden = (not shown)
change-looser = { $change }. This loosens the policy, though no single call shows it
change-opaque = { $change }. The files do not tell what this permits
change-agent-added = A new agent or context, with { $tools }
change-agent-removed = An agent or context is gone, and with it { $tools }
change-tools-gained = Gains { $tools }
change-tools-lost = Loses { $tools }
change-tools-freed = No longer needs approval for { $tools }
change-tools-held = Now needs approval for { $tools }
change-tools-maybe = No longer blocked, though the files do not settle the calls: { $tools }
change-tools-unknown = The files no longer give the same answer for { $tools }
change-guard-added = The guard { $hook } is added to { $event }
change-guard-removed = The guard { $hook } no longer runs on { $event }
change-guard-moved = The guard { $hook } on { $event } sees other calls
change-guard-rewritten = The guard { $hook } on { $event } is rewritten
change-guard-fails-open = Calls now go on when { $hook } fails on { $event }
change-guard-fails-shut = Calls now stop when { $hook } fails on { $event }
change-hook-added = The new hook { $hook } on { $event } can approve calls or act by itself
change-hook-rewritten = The code of { $hook } on { $event } changed, and only reading it tells what it now does
change-script-rewritten = The hooks in { $file }, or a file that it imports, changed. Only reading the code tells what they now do

change-accepted = The finding { $id } is newly accepted: { $reason }
change-capability-dropped = { $tool } is no longer said to give { $capabilities }
change-waived = The scenario { $id } is newly waived: { $reason }
change-scenario-removed = The scenario { $name } is removed
change-scenario-weakened = The scenario { $name } asks for less, or for something else

change-since-saved = Compared with the saved files
change-since-revision = Compared with the revision { $revision }
change-since-folder = Compared with the folder { $folder }
