hooks-listing = Reading the hooks…
hooks-lifecycle = Lifecycle
hooks-filter-all = All hooks
hooks-filter-agent = For { $agent }
hooks-filter-tool = For its call of { $tool }
hooks-all-events = All { $count } events
hooks-none = No hooks yet
    .help = A hook runs your own code at an event, such as a tool call, and can watch, change or block it.
hooks-none-apply = No hook applies here
    .help = Choose “All hooks” to see the others.
hooks-never-fire = Never { $count ->
        [one] fires
       *[other] fire
    } · { $count }
hooks-built-in = { $count ->
        [one] { $only }
       *[other] Built-in guards
    }
hooks-priority = priority { $priority }
hooks-moved = Move { $hook } to priority { $priority }
hooks-displaced = No priority was free there, so { $hooks } moved too, in the same order.
hooks-earlier = Run earlier (Alt+↑)
hooks-later = Run later (Alt+↓)

hooks-pane-handler = Selected hook
hooks-pane-prompt = Prompt
hooks-pane-settings = Manage hooks
hooks-select = Select a hook
    .help = See what it did, change its settings, or ask what happens if it fails. A hook with a priority can be dragged along its chain.
hooks-dead-because = It never fires. { $why }
hooks-what-if = What if it
hooks-if-pass = passes
hooks-if-block = blocks
hooks-if-throw = throws
hooks-if-timeout = times out
hooks-not-tried = What is being tried does not reach this hook.
hooks-assuming = { $count ->
        [one] One hook's outcome is
       *[other] { $count } hooks' outcomes are
    } assumed, not observed.
hooks-assume-nothing = Clear

hooks-try = Try
hooks-try-what = What to try
hooks-a-call = A tool call
hooks-tool = Tool
hooks-input = Input
hooks-name-a-tool = Name a tool to try.
hooks-open-path = Step through this call in Scenarios
hooks-asked-as = As { $session }. Choose another agent on the left.
hooks-event-ended = { $hook }: { $outcome }
hooks-event-unheard = No hook applies to this event.
hooks-event-passed = The event goes on.

hooks-run = Run
hooks-run-trial = Run the command hooks on this
hooks-run-prompt = Run the command hooks that add to the prompt
hooks-stop = Stop
hooks-stale-verdict = Stale, from before the last change: { $verdict }
hooks-stale-prompt = The hooks' text is stale: something changed after they ran.
hooks-consent = Run this project's commands?
    .help = These commands can run on this machine with your rights. They can read and change your files and use the network. Scripts run as they are saved. You are asked again when a command or its script changes.
hooks-consent-lapsed = A command or its script has changed since you agreed.
hooks-consent-place = { $place }{ $scripts ->
        [0] {""}
        [one] {" "}· uses one file
       *[other] {" "}· uses { $scripts } files
    }
hooks-consent-unmask = Show the masked parts
hooks-consent-agree = Run these commands

hooks-budget = Budget
hooks-tokens = Hooks add about { $tokens } tokens
hooks-tokens-so-far = About { $tokens } tokens, without the hooks not run
hooks-tokens-over = About { $tokens } tokens: { $over } over the budget
hooks-part-tokens = about { $tokens } tokens
hooks-prompt-no-own = This agent has no instructions of its own in the project.
hooks-prompt-no-added = No hook adds anything to this agent's prompt.
