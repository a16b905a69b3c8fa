//! Keys and lists in Markdown.
