toml-broken = Mend { $place } in the source first: { $cause }
edit-needs-source = This change does not fit the way { $file } is written. Make it in the source.
