capability-run-commands = Run commands
capability-change-files = Change files
capability-read-secrets = Read secrets
capability-reach-network = Reach the network
capability-send-messages = Send messages
capability-start-agents = Start agents
capability-private-data = Read private data
capability-untrusted-input = Take in untrusted input

review-error = Error
review-warning = Warning
review-note = Note
review-no-findings = No findings
review-count-errors = { $count ->
        [one] 1 error
       *[other] { $count } errors
    }
review-count-warnings = { $count ->
        [one] 1 warning
       *[other] { $count } warnings
    }
review-count-notes = { $count ->
        [one] 1 note
       *[other] { $count } notes
    }
review-count-accepted = { $count } accepted
review-count-and = { $first }, { $next }
review-more-of-kind = { $count } more of { $id }:

finding-review-file = The review file has a mistake: { $cause }
    .title = Mistake in the review file
    .why = policy-review.toml holds the accepted findings and the capabilities of the project's own tools. An entry that cannot be read has no effect.
review-file-section = write this as a section headed { $header }.
review-file-incomplete = an accepted finding needs an id and a reason, and each of its values is text that is not empty.
review-file-capability = { $tool } needs a list taken from { $known }.
review-reason-missing = Give a reason for accepting the finding.

review-why-label = why
review-fix-label = fix
review-fixed = Fixed { $place }: { $fix }
review-fix-collided = A file changed while the fixes were worked out, so nothing was written. Run the command again.
review-agent = Agent

route-spawn = starts { $agent }
route-message = messages { $agent }
route-further = { $count } more
route-also = { $means } (also { $tools })
route-doubtful = { $call }, which may do anything
route-unnamed = any tool that no list names
route-reply = its replies go to whoever writes to it
route-strangers = people other than the owner can write to it
exposure-open = Has private data, untrusted input and a way out, with no approval in between
exposure-possible = May have private data, untrusted input and a way out together
exposure-held = Has private data, untrusted input and a way out, but one of them needs approval
exposure-summary = { $count ->
        [0] No agent has all three risks without approval
        [one] 1 agent has all three risks
       *[other] { $count } agents have all three risks
    }
exposure-summary-possible = { $count ->
        [one] 1 agent
       *[other] { $count } agents
    } may have all three risks
review-accepted = Accepted
review-accepted-because = Accepted: { $reason }
