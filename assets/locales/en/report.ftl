# The report's template gets every message that starts with page-, so these take no arguments.
page-title = Permission review
page-changes = What changed
page-findings = Findings
page-capabilities = Capabilities
page-matrix = Access matrix
page-agents = Layers of each agent
page-hooks = Hook chains
page-scenarios = Scenarios
page-not-checked = What was not checked
page-not-compared = This report was not compared with an earlier version.
page-no-findings = No findings.
page-fix = Fix:
page-indirect = Through another agent
page-agent = Agent
page-tools = Tools
page-matrix-help = Tools that the agents of a table have alike share a row. A tool that is not listed is blocked for all of them.
page-agents-help = A circle holds the tools that its layer lets through. The centre holds what the agent really has.
page-routine = Those that pass or do not apply
page-reviewer = Reviewed by
page-date = Date
page-decision = Decision

review-advice = { $outcome } (advice)
review-matrix-cut = { $count } more agents do not fit this page. The whole matrix comes from report --format csv.
review-scenarios-cut = { $count } more passed or do not apply.
review-report-written = Wrote { $file }
review-report-over-policy = { $file } is a file of the policy. Choose another name for the report.

unchecked-machine = Personal settings, managed settings and environment variables of the machine that runs the agents were not read.
unchecked-other-machines = The answers rest on this machine's own settings ({ $sources }), and may differ on another.
unchecked-hooks = The matrix and the capabilities show what the rules allow. A hook may still stop or approve a call.
unchecked-commands = { $count ->
        [one] 1 command hook was
       *[other] { $count } command hooks were
    } not run.
unchecked-hook = The hook { $hook } could not be run. { $why }
unchecked-tools = What these tools can do was guessed from their names: { $tools }. Declare it in policy-review.toml.
unchecked-prose = Prompts and other prose are advice to a model, and were not counted as guards.
unchecked-oc-approvals = Command approvals and allowlists are kept in OpenClaw's database, and were not read.
unchecked-oc-plugins = The code of plugin tools, skills and MCP servers was not read, and an MCP server may offer tools that no file names.
unchecked-cc-launch = Options given when Claude Code starts, and approvals given during a session, are in no file.
unchecked-cc-extensions = Skills, plugins and the code of MCP servers were not read.
