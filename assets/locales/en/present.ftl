command-lesson = Lesson: { $title }
present-lessons = Take a lesson
    .help = A few minutes each, in full screen.
present-lesson-lacks = The lesson needs { $name }, which its sample does not have.
present-begin = Press → to begin
present-and = { $first } { $next }
present-list = { $first }, { $next }

present-all = All tools
    .say = Which of these { $count } can { $agent } use? Three layers each have a say.
present-layer = Layer { $number }: { $layer }
    .say = { $fallen ->
        [0] This layer takes nothing away
        [one] One tool falls away here
       *[other] { $fallen } tools fall away here
    }, which leaves { $left }.
present-effective = Effective
present-pool = Still in · { $count }
present-tray = { $count } stopped by { $layer }
present-still-in = still in
present-stopped-by = stopped by { $layer }
present-chip = { $tool }: { $place }
present-diagram = Only what all three layers let through is effective. Drag a tool to try another policy.
present-mark = ({ $mark } { $access })
present-hooks = The hook chain
    .say = Having a tool is not the end. Each call still passes the runtime's guards and the project's hooks.

present-question = Will this be allowed?
    .say = Decide for yourself, then press → to follow the call.
    .way = The call of { $agent } meets each guard and hook in turn.
present-tries = { $agent } tries:
present-suppose = Suppose that { $hook } { $conduct }.
present-reveal = Reveal
present-checks = { $count } checks
present-deciding = Deciding…
present-ask-tool = Tool
present-ask-input = Input, if any
present-ask-confirm = Ask the room

present-scratch = { $count ->
        [one] 1 scratch edit
       *[other] { $count } scratch edits
    } · R resets
present-tools = Tools
present-close-editor = Close the editor
present-hook = Hook to edit
present-no-hook = No hook has settings
present-agent = Agent to present
present-place = { $at } / { $count }
present-control = { $label } ({ $key })
present-next = Next, or reveal
present-back = Back
present-first = First slide
present-last = Last slide
present-ask = Ask about another call
present-edit = Edit the scratch copy
present-undo = Undo a scratch edit
present-reset = Reset the scratch copy
present-larger = Larger type
present-smaller = Smaller type, more room
present-full-screen = Full screen on or off
present-keys = Keys for presenting
    .help = Space and a remote control also turn the slides. Edits made here never reach your project.
present-leave = Stop presenting
present-runtime = { $dialect ->
        [three-layer] three-layer format
       *[other] { $runtime }
    }
