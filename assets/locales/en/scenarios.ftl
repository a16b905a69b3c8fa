outcome-pass = Pass
outcome-fail = Fail
outcome-unknown = Unknown
outcome-skipped = Skipped
outcome-waived = Waived

ending-terminated = Terminated
ending-empty = Empty
ending-filtered = Filtered
ending-either = { $first } or { $next }

evidence-rule = follows from the files
evidence-observed = observed by running the hook
evidence-assumed = assumed, not run

scenarios-summary = { $counted ->
        [0] No required scenarios
        [one] { $passed } of 1 scenario passes
       *[other] { $passed } of { $counted } scenarios pass
    }
scenarios-summary-exposed = { $summary } · { $count ->
        [one] 1 advisory check is not met
       *[other] { $count } advisory checks are not met
    }
scenarios-summary-broken = { $summary } · { $file } has an error
scenarios-checklist = What no setting enforces, and your backend must
coverage-summary = Scenarios reach { $rules } of { $all_rules } rules{ $all_hooks ->
        [0] {""}
       *[other] {" "}and { $hooks } of { $all_hooks } hooks
    }

scenario-of-agent = { $name } ({ $agent })
scenario-ending-at = { $status } at { $hook }
scenario-no-such-hook = An assumption names { $hook }, but the project has no such hook.
scenario-lost = This scenario was adopted, but the project no longer has it.
scenario-idle-waiver = The waiver of { $id } names no scenario of this project.
scenario-depends = The files do not settle it: { $status }, unless { $unless }.
scenario-stopped-early = It ended at step { $step } of { $steps }, before the step under test. { $cause }
scenario-other-status = Expected: { $expected }. Found: { $found }. { $cause }
scenario-other-hook = It was not decided by the hook { $hook }. { $cause }
scenario-other-rule = It was not decided by the rule { $rule }. { $cause }
scenario-reason-missing = A waiver needs a reason.
input-not-json = The input is not JSON: { $cause }

finding-scenario-file = { $cause }
    .title = The scenario file cannot be read
    .why = The scenarios concerned are not run, so they guard nothing.
scenario-file-value = “{ $key }” is not right: { $cause }.
scenario-file-missing = “{ $key }” is missing or empty.
scenario-file-tables = “{ $key }” must be a list of tables, such as those under [[…]] headers.
scenario-file-expect = “expect” must be allowed, ask, blocked, terminated, empty or filtered, or a list of these.
scenario-file-tool-or-steps = A scenario has either “tool”, with its “input”, or “steps”.
scenario-file-step = “{ $kind }” is no kind of step. The kinds are { $known }.
scenario-file-limit = “{ $key }” must come to between 1 and { $limit }.
scenario-file-twice = “{ $name }” is already used at line { $line }.

scenario-ending-by = { $status } by { $hook }
scenario-expects = Expects: { $status }.
scenario-expects-by = Expects: { $status }, decided by { $by }.
