//! Finds the credentials that the files hold.

use super::OpenClaw;
use super::config::{assignments, env_file};
use crate::syntax::json::{Document, Flavour, Kind, Node};
use crate::workspace::{Location, Source};

const ENDINGS: [&str; 16] = [
    "token",
    "secret",
    "password",
    "passphrase",
    "apikey",
    "privatekey",
    "secretkey",
    "accesskey",
    "encryptkey",
    "authorization",
    "cookie",
    "credential",
    "credentials",
    "serviceaccount",
    "identitydata",
    "clientkey",
];

/// Whether a key's value is a credential, going by its name.
pub fn names_a_secret(key: &str) -> bool {
    let backwards = || key.bytes().rev().filter(u8::is_ascii_alphanumeric).map(|byte| byte.to_ascii_lowercase());
    let last = backwards().next();
    let ends_in =
        |ending: &&str| ending.bytes().next_back() == last && backwards().take(ending.len()).eq(ending.bytes().rev());
    key.ends_with("_KEY") || key.ends_with("_PASS") || ENDINGS.iter().any(ends_in)
}

/// A reference such as `${TOKEN}` or `Bearer ${TOKEN}` gives nothing away.
pub fn is_literal(text: &str) -> bool {
    let inner = text.trim().trim_start_matches("Bearer ").strip_prefix("${").and_then(|rest| rest.strip_suffix('}'));
    let is_reference = inner.is_some_and(|name| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_'));
    !text.trim().is_empty() && !is_reference
}

fn is_url_with_secret(text: &str) -> bool {
    let secret = |url: url::Url| {
        url.password().is_some() || url.query_pairs().any(|(key, _)| key == "key" || names_a_secret(&key))
    };
    text.contains("://") && url::Url::parse(text).is_ok_and(secret)
}

/// Goes through the text as written, so that a value which another one overrides is found too.
fn collect(source: &Source, node: &Node, secret: bool, found: &mut Vec<Location>) {
    match &node.kind {
        Kind::String(text) if secret || text.bytes().any(|byte| byte == b'=' || byte == b':') => {
            let assigned = text.split_once('=').is_some_and(|(name, value)| names_a_secret(name) && is_literal(value));
            if secret && is_literal(text) || assigned || is_url_with_secret(text) {
                found.push(source.locate(node.range.start + 1..node.range.end - 1));
            }
        }
        Kind::Number(_) if secret => found.push(source.locate(node.range.clone())),
        Kind::Array(items) => {
            let mut after_flag = false;
            for item in items {
                collect(source, item, secret || after_flag, found);
                after_flag = item.as_str().is_some_and(|flag| flag.starts_with("--") && names_a_secret(flag));
            }
        }
        _ => {
            for member in node.written_members() {
                collect(source, &member.value, !member.value.is_object() && names_a_secret(&member.key), found);
            }
        }
    }
}

struct Written(Vec<Location>);

impl Written {
    fn in_file(source: &Source) -> Self {
        let mut found = Vec::new();
        Document::of(source, Flavour::Json5).root.iter().for_each(|root| collect(source, root, false, &mut found));
        Self(found)
    }
}

impl OpenClaw {
    pub(super) fn find_secrets(&self) -> Vec<Location> {
        let mut found = Vec::new();
        for source in &self.config.sources {
            found.extend_from_slice(&source.parsed(Written::in_file).0);
        }
        if let Ok(source) = self.files.read(&env_file()) {
            let secret = |name: &str, value: &str| names_a_secret(name) || is_url_with_secret(value);
            let values = assignments(&source).filter(|(name, range)| secret(name, &source.text[range.clone()]));
            found.extend(values.map(|(_, range)| source.locate(range)));
        }
        found
    }
}
