cli-refusal = Not in force as written. { $refusal }
cli-runtime = { $dialect ->
        [three-layer] Holds for the three-layer format.
       *[other] Holds for { $runtime }.
    }
cli-personal = Rests on this machine's own settings: { $sources }. Use --scope project to leave them out.
cli-step = { $name }: { $detail }
cli-depends-on = This holds unless

cli-no-folder-or-command = { $name } is neither a folder nor a command. See policy-studio --help.
cli-no-display = There is no display to open a window on. The commands work without one, such as policy-studio check PROJECT and policy-studio verify PROJECT. See policy-studio --help.
cli-no-window = This build has no window. Use a command, such as policy-studio check PROJECT. See policy-studio --help.

cli-tools-effective = Tools of { $agent } ({ $count })
cli-tools-unbounded = and every other tool that is not removed: no list narrows them
cli-tools-removed = Removed ({ $count })

cli-verify-advice = Advice on what is exposed. These count once adopted, or with --strict.
cli-verify-entry = Saved at { $place }
cli-verify-id = id = "{ $id }"

cli-sample-written = Wrote { $name } into { $folder }.
