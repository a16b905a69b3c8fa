new-title = New project
new-dialect = Format
new-three-layer = Three-layer
    .help = For designing and teaching. No runtime reads it: export it to enforce it.
new-openclaw = OpenClaw
    .help = An openclaw.json that the gateway enforces.
new-claude-code = Claude Code
    .help = A .claude folder with settings and subagents.
new-template = Template
new-agents = What each agent starts with
new-folder = Folder for the new project
new-folder-help = Folder, which is made if it is missing
new-create = Create

export-title = Export to a runtime
export-done-title = Exported
export-folder = Folder to export into
export-main = Main session
export-comparing = Reopening the export and comparing…
export-comparison = Comparison
export-names = Tool names
export-not-wider = Reopened as { $runtime }, no agent has more tools or subagents than in its source. Some have fewer: see the last list.
export-losses = { $count ->
        [one] { $runtime } cannot enforce one rule of this policy.
       *[other] { $runtime } cannot enforce { $count } rules of this policy.
    }
export-some-wider = Reopened as { $runtime }, some agents can do more than in the source. Change the policy, or accept each difference.
export-accept = Accept: { $difference }
export-must-accept = Wider than the source. Differences still to accept: { $count }.
export-overwrite = Overwrite { $files }
export-choose-folder = Choose the folder to export into.
export-has-unsaved = The export includes your unsaved edits.
export-confirm = Export
export-open = Open the export
export-stay = Back to the policy
export-names-help = What the runtime calls each tool. Separate several names with commas. Changes are saved with the project, in policy-export.toml.
export-server = MCP server for your own tools
export-find-tool = Find a tool to name
export-name-of = Name of { $tool }
export-no-name = No such tool there
export-usual-name = Restore the usual name of { $tool }
export-edit-names = Change the names for export
