cli-refusal = Not in force as written. { $refusal }
cli-runtime = Holds for { $runtime }.
cli-personal = Rests on this machine's own settings: { $sources }. Use --scope project to leave them out.
