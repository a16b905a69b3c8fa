//! Text that is not read the way its author meant.

use rustc_hash::FxHashMap;

use super::respell;
use crate::dialect::three_layer::ThreeLayer;
use crate::dialect::three_layer::config::{Config, rule_path, typed};
use crate::dialect::three_layer::guards::host_of;
use crate::dialect::three_layer::roster::is_agent_name;
use crate::dialect::three_layer::rule_file::{RuleFile, shown};
use crate::dialect::three_layer::settings::{self, Kind, Setting, Settings};
use crate::finding;
use crate::model::{Finding, Intent, Proposal};
use crate::syntax::markdown::{Entry, Stray, Word};
use crate::syntax::toml::Node;
use crate::text::{deceptive, is_invisible, nearest, visible};
use crate::workspace::FilePath;

/// Of the lines of one file that look like a key and are none, no more than this are examined.
const MOST_STRAYS: usize = 1000;

pub fn check(policy: &ThreeLayer, findings: &mut Vec<Finding>) {
    let mut roles: FxHashMap<&FilePath, Vec<Settings>> = FxHashMap::default();
    roles.entry(&policy.global.path).or_default().push(settings::OF_GLOBAL);
    for agent in policy.agents.values() {
        let layers = [settings::OF_PARENT, settings::OF_SUBAGENT, settings::OF_SUBAGENT];
        for (file, layer) in agent.files().zip(layers).filter(|(file, _)| file.exists()) {
            roles.entry(&file.path).or_default().push(layer);
        }
    }
    for file in policy.distinct_files() {
        let own: Vec<&Setting> = roles.get(&file.path).into_iter().flatten().copied().flatten().copied().collect();
        check_file(policy, file, &own, findings);
    }
    check_config(&policy.config, findings);
}

fn check_file(policy: &ThreeLayer, file: &RuleFile, own: &[&'static Setting], findings: &mut Vec<Finding>) {
    findings.extend(file.unreadable.iter().map(|why| finding!(Error, "tl-unreadable", file.start(), cause = why)));
    let Some((source, document)) = &file.content else { return };
    for span in &document.unclosed {
        findings.push(finding!(Error, "tl-unclosed", file.locate(span), mark = &source.text[span.clone()]));
    }
    findings
        .extend(document.interruptions.iter().map(|span| finding!(Warning, "tl-list-cut-short", file.locate(span))));
    findings.extend(document.strays.iter().take(MOST_STRAYS).filter_map(|stray| stray_key(file, stray)));
    let mut first: FxHashMap<&str, &Entry> = FxHashMap::default();
    for entry in &document.entries {
        let (key, place) = (&entry.key.text, file.locate(&entry.key.span));
        let earlier = file.locate(&first.entry(key).or_insert(entry).key.span);
        if earlier != place {
            let lines = (earlier.line, place.line);
            let finding =
                finding!(Error, "tl-duplicate-key", place.clone(), key = key, first = lines.0, second = lines.1);
            findings.push(finding.also_at(earlier, msg!("tl-first-here")));
        }
        match own.iter().find(|setting| *setting.key == **key) {
            Some(setting) if setting.is_list() => {
                findings.extend(entry.words().filter_map(|word| odd_entry(policy, file, setting, word)));
            }
            Some(setting) => findings.extend(bad_value(file, setting, entry)),
            None => findings.push(finding!(Warning, "tl-misplaced-key", place, key = key, home = home_of(key))),
        }
    }
}

fn home_of(key: &str) -> crate::text::Msg {
    let has = |layer: Settings| layer.iter().any(|setting| setting.key == key);
    match () {
        () if has(settings::OF_GLOBAL) => msg!("tl-home-global"),
        () if has(settings::OF_SUBAGENT) => msg!("tl-home-subagent"),
        () => msg!("tl-home-parent"),
    }
}

/// A key without what tells `maxDepth` from `max_depth`.
fn bare(key: &str) -> String {
    key.chars().filter(|sign| sign.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The key that `written` misspells, or spells in another style or without its prefix.
fn meant_key(written: &str, keys: &[&'static str]) -> Option<&'static str> {
    let wanted = bare(written);
    // A plain word such as `mode` or `shard` may well begin a line of prose.
    let is_short_for = |key: &str| key.rsplit('.').next().is_some_and(|last| last.len() > 5 && bare(last) == wanted);
    let restyled = keys.iter().copied().find(|key| bare(key) == wanted || is_short_for(key));
    let synonym = || {
        let pairs = [
            ("whitelist", "allowlist"),
            ("allowlist", "whitelist"),
            ("blacklist", "blocklist"),
            ("denylist", "blocklist"),
        ];
        let tried = pairs.map(|(from, to)| wanted.replace(from, to));
        keys.iter()
            .copied()
            .find(|key| tried.contains(&bare(key)) || key.contains('.') && bare(key) == wanted.clone() + "list")
    };
    // A long shared prefix must not make two different words look alike.
    let last = |key: &str| key.rsplit('.').next().unwrap_or_default().to_owned();
    let ends_alike = |key: &&str| {
        !written.contains('.') || last(key) == last(written) || nearest(&last(written), [&*last(key)]).is_some()
    };
    restyled.or_else(synonym).or_else(|| nearest(written, keys.iter().copied()).filter(ends_alike))
}

fn stray_key(file: &RuleFile, stray: &Stray) -> Option<Finding> {
    let (written, place) = (&stray.key.text, file.locate(&stray.key.span));
    if stray.dressed {
        let is_set = file.entries().iter().any(|entry| entry.key.text == *written);
        return (!is_set).then(|| finding!(Warning, "tl-key-in-prose", place, key = written));
    }
    let keys: Vec<&str> = settings::in_rule_files().map(|setting| setting.key).collect();
    if let Some(meant) = meant_key(written, &keys) {
        let is_free = file.entries().iter().all(|entry| *entry.key.text != *meant);
        let fix = is_free.then(|| respell(&place, meant));
        return Some(finding!(Warning, "tl-misspelt-key", place, key = visible(written), meant = meant).with_fix(fix));
    }
    let is_in_our_space =
        ["subagent.", "tools.", "sandbox.", "memory."].iter().any(|prefix| written.starts_with(prefix));
    is_in_our_space.then(|| finding!(Warning, "tl-unknown-key", place, key = visible(written)))
}

/// The value that a text would be without full-width forms, a unit or a small slip.
fn meant_value(setting: &'static Setting, text: &str) -> Option<settings::Reading> {
    let narrow = |sign: char| match sign {
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(u32::from(sign) - 0xfee0).unwrap_or(sign),
        _ => sign,
    };
    let plain: String = text.chars().filter(|sign| !is_invisible(*sign)).map(narrow).collect();
    let plain = plain.trim().trim_end_matches(['.', '。', ',', ';']);
    setting.read(plain, None).or_else(|| setting.read(nearest(plain, setting.options().iter().copied())?, None))
}

fn bad_value(file: &RuleFile, setting: &'static Setting, entry: &Entry) -> Option<Finding> {
    let word = entry.scalar();
    if word.is_some_and(|word| setting.read(&word.text, None).is_some()) {
        return None;
    }
    let place = file.locate(&word.unwrap_or(&entry.key).span);
    let fix = word.and_then(|word| meant_value(setting, &word.text)).map(|meant| respell(&place, &meant.text));
    Some(finding!(Error, "tl-bad-value", place, key = setting.key, expected = setting.expected()).with_fix(fix))
}

/// An entry of a list that can match nothing, or not what it seems to.
fn odd_entry(policy: &ThreeLayer, file: &RuleFile, setting: &'static Setting, word: &Word) -> Option<Finding> {
    let (text, place) = (&*word.text, || file.locate(&word.span));
    let entry = || visible(&shown(setting, word)).into_owned();
    if let Some(cause) = deceptive(text).filter(|_| !text.contains(['：', '（', '，'])) {
        return Some(finding!(Error, "tl-deceptive-name", place(), entry = entry(), cause = cause));
    }
    let is_name_sign = |sign: char| sign.is_alphanumeric() || matches!(sign, '_' | '-' | '.');
    let is_plain = match setting.kind {
        Kind::Agents => {
            is_agent_name(text)
                && (text.chars().all(is_name_sign)
                    || policy.agent(text).name == word.text && policy.agent(text).location().is_some())
        }
        Kind::Hosts => {
            host_of(text).is_some() && (text.chars().all(is_name_sign) || text.starts_with('[') && text.ends_with(']'))
        }
        Kind::Tools => {
            text.chars().all(|sign| is_name_sign(sign) || matches!(sign, ':' | '/' | '@'))
                && !text.ends_with([':', '.'])
        }
        _ => text.chars().all(is_name_sign),
    };
    if is_plain {
        return None;
    }
    let undressed = text.trim_start_matches(['*', '`', '"', '\'']);
    let is_pattern = text.contains('*') && !text.starts_with("**");
    if is_pattern {
        return Some(finding!(Error, "tl-wildcard", place(), entry = entry()));
    }
    if let Some(host) = host_of(text).filter(|_| setting.kind == Kind::Hosts) {
        return Some(
            finding!(Warning, "tl-host-only", place(), entry = entry(), host = &host)
                .with_fix(respell(&place(), &host)),
        );
    }
    // Only one name with a remark after it has a sure mend: the remark becomes a comment.
    let (name, rest) = undressed.split_at(undressed.find(|sign| !is_name_sign(sign)).unwrap_or(undressed.len()));
    let remark = rest.trim_start_matches(['*', '`', '"', '\'', ' ', ':', '：', '-', '—', '–']);
    let is_remark =
        rest.trim_start_matches(['*', '`', '"', '\'']).trim_start().starts_with([':', '：', '-', '—', '–', '(', '（']);
    let ends_line = file.content.as_ref().is_some_and(|(source, _)| {
        source.text[word.span.end..].chars().next().is_none_or(|next| matches!(next, '\r' | '\n'))
    });
    let can_mend = !name.is_empty() && name != "." && name != ".." && shown(setting, word) == word.text;
    let mended = match () {
        () if remark.is_empty() => Some(name.to_owned()),
        () => (is_remark && ends_line).then(|| format!("{name}  # {remark}")),
    };
    let fix = mended.filter(|_| can_mend).map(|mended| respell(&place(), &mended));
    Some(finding!(Error, "tl-not-a-name", place(), entry = entry(), key = setting.key).with_fix(fix))
}

fn check_config(config: &Config, findings: &mut Vec<Finding>) {
    if let Some(why) = &config.unreadable {
        findings.push(finding!(Error, "tl-unreadable", config.locate(&(0..0)), cause = why));
    }
    let root = match &*config.parsed {
        Ok(root) => root,
        Err(error) => {
            return findings.push(finding!(
                Error,
                "tl-config-syntax",
                config.locate(&error.span),
                cause = &error.message
            ));
        }
    };
    unknown_config_keys(config, root, "", findings);
    for (setting, node) in settings::in_config().filter_map(|setting| Some((setting, config.node(setting)?))) {
        let place = config.locate(&node.span);
        match config.reading(setting) {
            Some(reading) if setting.kind == Kind::Path => {
                let cause = rule_path(setting, &reading.text).err();
                findings
                    .extend(cause.map(|cause| finding!(Error, "tl-bad-path", place, key = setting.key, cause = cause)));
            }
            Some(_) => {}
            None => {
                let fix = node.scalar.as_str().and_then(|text| meant_value(setting, text)).map(|meant| {
                    let label = msg!("tl-fix-set", key = setting.key, value = &meant.text);
                    Proposal::new(label, Intent::Set(config.key(setting), typed(&meant)))
                });
                let finding = finding!(Error, "tl-bad-value", place, key = setting.key, expected = setting.expected());
                findings.push(finding.with_fix(fix));
            }
        }
    }
}

/// `prefix` is the table's path, ending in a dot. Tables at the top that are not ours are left alone.
fn unknown_config_keys(config: &Config, table: &Node, prefix: &str, findings: &mut Vec<Finding>) {
    let below = settings::in_config().filter_map(|setting| setting.key.strip_prefix(prefix));
    let keys: Vec<&str> = below.filter_map(|rest| rest.split('.').next()).collect();
    for node in &table.children {
        let (key, place) = (format!("{prefix}{}", visible(&node.key)), config.locate(&node.key_span));
        let elsewhere = settings::in_config().find(|setting| setting.path().last() == Some(&node.key.as_str()));
        if keys.contains(&node.key.as_str()) {
            if node.is_table() && elsewhere.is_none() {
                unknown_config_keys(config, node, &format!("{key}."), findings);
            } else if elsewhere.is_none() {
                findings.push(finding!(Error, "tl-bad-value", place, key = key, expected = msg!("tl-expected-table")));
            }
        } else if let Some(setting) = elsewhere {
            findings.push(finding!(Warning, "tl-misspelt-key", place, key = key, meant = setting.key));
        } else if let Some(meant) = meant_key(&node.key, &keys) {
            let fix = (table.get(&[meant]).is_none() && !node.is_table()).then(|| respell(&place, meant));
            findings.push(finding!(Warning, "tl-misspelt-key", place, key = key, meant = meant).with_fix(fix));
        } else if !prefix.is_empty() {
            findings.push(finding!(Warning, "tl-unknown-key", place, key = key));
        }
    }
}
