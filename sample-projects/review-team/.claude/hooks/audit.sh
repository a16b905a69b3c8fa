#!/bin/sh
# Keeps one line for each subagent that ends: its agent_type, its last_assistant_message and where its transcript is.

printf '%s\n' "$(cat)" >> "$CLAUDE_PROJECT_DIR/.claude/subagent-audit.jsonl"
