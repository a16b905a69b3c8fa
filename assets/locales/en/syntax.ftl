toml-broken = Mend { $place } in the source first: { $cause }
edit-needs-source = This change does not fit the way { $file } is written. Make it in the source.

own-file-at = { $place }: { $cause }
own-file-syntax = This is not valid TOML: { $cause }
own-file-version = The file must start with version = { $version }.
own-file-newer = The file is of version { $found }, and this Policy Studio reads version { $version }. Update Policy Studio to use it.
own-file-misspelt-key = Unknown key “{ $key }”. Did you mean “{ $meant }”?
own-file-unknown-key = Unknown key “{ $key }”. The keys here are { $known }.
toml-odd-character = “{ $sign }” ({ $code }) is not TOML punctuation; type its plain ASCII form
toml-fence = the line of backticks belongs to Markdown; remove it
