#!/bin/sh
# Stops commands that throw work away, in the spellings that a deny rule would miss.
# The call arrives as JSON on stdin. Status 2 blocks it, and stderr tells the model why.

call=$(cat)

refuse() {
  if printf '%s' "$call" | grep -Eq -e "$1"; then
    echo "$2" >&2
    exit 2
  fi
}

refuse '[" ;&|(/]rm( +[^ ;&|"]+)* +(-[a-zA-Z]*[rR]|--recursive)' 'Remove files one at a time, not whole folders.'
refuse 'git [^;&|"]*push[^;&|"]* (--force|-f|\+)' 'Do not force a push.'
refuse 'git [^;&|"]*(reset [^;&|"]*--hard|clean [^;&|"]*-[a-z]*f)' 'That would throw away uncommitted work.'
exit 0
