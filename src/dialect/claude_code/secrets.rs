//! Credentials that are written into settings, `.mcp.json` or an agent's front matter.

use super::ClaudeCode;
use crate::syntax::json::Node;
use crate::workspace::Location;

impl ClaudeCode {
    pub fn secret_places(&self) -> Vec<Location> {
        let mcp = self.mcp_file();
        let settings = self.settings.iter().map(|file| (&file.source, &file.document));
        let mut places = Vec::new();
        for (source, document) in settings.chain(mcp.iter().map(|(source, document)| (source, document))) {
            let mut found = Vec::new();
            document.root.iter().for_each(|root| secret_values(root, false, &mut found));
            places.extend(found.into_iter().map(|node| source.locate(node.range.clone())));
        }
        for (_, file) in self.agents.custom() {
            let mut found = Vec::new();
            secret_values(&file.front.root, false, &mut found);
            let source = self.files.read(&file.location.file).ok();
            places.extend(source.iter().flat_map(|source| found.iter().map(|node| source.locate(node.range.clone()))));
        }
        places
    }
}

/// The values under `env` and `headers` whose names say that they are credentials.
fn secret_values<'a>(node: &'a Node, is_table: bool, found: &mut Vec<&'a Node>) {
    const WORDS: [&str; 13] = [
        "KEY",
        "APIKEY",
        "TOKEN",
        "SECRET",
        "PASSWORD",
        "PASSWD",
        "PASS",
        "PAT",
        "AUTH",
        "AUTHORIZATION",
        "COOKIE",
        "CREDENTIALS",
        "HEADERS",
    ];
    for member in node.written_members() {
        let is_named = || member.key.to_uppercase().split(['_', '-']).any(|word| WORDS.contains(&word));
        let is_literal = |text: &str| !text.is_empty() && !text.trim_start_matches("Bearer ").starts_with("${");
        if is_table && member.value.as_str().is_some_and(is_literal) && is_named() {
            found.push(&member.value);
        } else if &*member.key != "permissions" {
            secret_values(&member.value, matches!(&*member.key, "env" | "headers"), found);
        }
    }
    node.items().iter().for_each(|item| secret_values(item, false, found));
}
