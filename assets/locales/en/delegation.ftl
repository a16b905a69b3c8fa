delegation-title = Who can reach whom
delegation-working = Finding the links…
delegation-empty = No agents
    .help = Add an agent to see whom it can spawn or message.
delegation-hint = Pick a link to see what the agent at its end can use.
delegation-no-links = No agent can spawn or message another.
delegation-partial = There are too many links to draw. The list has all of the selected agent's.
delegation-show-spawn = Spawns · { $count }
delegation-show-message = Messages · { $count }
delegation-cycles = { $count ->
        [one] 1 cycle
        *[other] { $count } cycles
        }
delegation-cycle = cycle
delegation-cycle-with = It is in a cycle with { $others }: they can start each other.
delegation-in-cycle = In a cycle of spawns
delegation-spawns-itself = Can spawn itself
delegation-depth = Depth { $depth }
delegation-loners = Not spawned
delegation-choose = Selected agent
delegation-is-messaged = The selected agent can message it
delegation-all-message = Every agent can message every other. The list has all links of the selected agent.
delegation-agent = { $agent }, at depth { $depth }
delegation-itself = Itself
delegation-edge-spawn = { $from } spawns { $to }
delegation-edge-itself = { $from } spawns itself
delegation-edge-message = { $from } messages { $to }
delegation-spawn-to = Can spawn · { $count }
delegation-spawn-from = Can be spawned by · { $count }
delegation-message-to = Can message · { $count }
delegation-message-from = Can get messages from · { $count }
delegation-alone = No links
    .help = It can neither spawn nor message another agent, and none reaches it.
