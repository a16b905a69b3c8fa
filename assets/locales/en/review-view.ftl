review-write-report = Write report…
review-report-heading = Write the report
review-working = Working it out…
review-copied = Copied
review-try = Try this call
review-no-match = Nothing to show
review-no-match-help = Nothing fits the search and the filter.

review-search-findings = Search findings
review-no-findings-help = Nothing in these files is known to be a mistake. The matrix and the capabilities show what they allow.
review-group-count = { $label }{ $count ->
        [one] {""}
       *[other] {" "}× { $count }
    }
review-fix = Fix
review-apply-fix = Apply fix
review-fix-one = This one
review-fix-all = All of this kind
review-fix-several = { $count ->
        [one] Make 1 fix
       *[other] Make { $count } fixes
    }
review-fix-only-safe = A fix that may widen access, add an error or change a file outside the project is left out. Apply those one by one.
review-trying-fix = Trying the fix…
review-fix-adds-error = It would add an error: { $error }
review-accept-heading = Accept the finding
review-accept = Accept
review-accept-all = Accept all { $count }
review-reason = Reason for accepting it
review-accept-help = The reason is kept in policy-review.toml, and the finding no longer counts.
review-withdraw = Withdraw the acceptance

review-search-matrix = Search agents and tools
review-filter = Filter
review-any-access = Any access
review-sort = Sort
review-order-tree = As in the tree
review-order-name = By name
review-order-widest = Most access first
review-copy-csv = Copy as CSV
review-matrix-size = { $agents ->
        [one] 1 agent
       *[other] { $agents } agents
    } × { $tools ->
        [one] 1 tool
       *[other] { $tools } tools
    }
review-matrix-empty = The project names no agent or no tool yet.
review-table = Table: { $name }. { $cell }
review-cell = { $agent } · { $what } · { $access }
review-pick-cell = Pick a cell
review-pick-cell-help = Its reason appears here. The arrow keys move from cell to cell.
review-open-layers = Open in Layers
review-examples = Example calls

review-search-agents = Search agents
review-only-flagged = Only with all three risks
review-routes = Routes
review-own-tools = Your tools
exposure-why = Text from outside could steer such an agent into sending private data away. Take one of the three from it.
review-no-own-tools = No tools of your own
review-no-own-tools-help = Every tool here comes with the runtime, so what it can do is known.
review-search-tools = Search tools
review-declared = { $count } declared
review-guessed = { $count } guessed
review-declared-help = As declared in policy-review.toml.
review-guessed-help = Guessed from the name. Switch on what the tool really does.
review-confirm-guess = Confirm
review-declare = Say what { $tool } can do

review-against-saved = Unsaved edits
review-against-revision = Git revision
review-against-folder = Another folder
review-revision = Branch, tag or commit
review-old-folder = Folder with the earlier version
review-compare-again = Compare again
review-comparing = Comparing access…
review-nothing-unsaved = No unsaved edits
    .help = Edit the policy, or compare it with a git revision or another folder.
review-choose-folder = Choose a folder
    .help = Type its path and press Enter, or browse for it.
review-changes-help = Access is compared, not text. Every widening comes with a call that both versions were asked about.
review-no-change-help = Both versions allow the same, however they are written.
review-copy-markdown = Copy as Markdown
review-change-line = { $label }: { $summary }
review-before = Before: { $answer }
review-after = After: { $answer }
