//! YAML front matter.
