front-matter-absent = it does not start with front matter between two --- lines
front-matter-unclosed = its front matter has no closing --- line
front-matter-text-above = there is text or a blank line above the opening ---
front-matter-not-keys = its front matter is not a list of “key: value” lines (a full-width ： is not a colon)
front-matter-invalid = its front matter is not valid YAML ({ $cause })
front-matter-too-complex = its front matter is past the limit of { $depth } levels, 100 aliases or { $values } aliased values
front-matter-aliases = its front matter uses YAML aliases
front-matter-not-editable = { $file } can only be edited as text, because { $cause }.
