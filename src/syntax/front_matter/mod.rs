//! The YAML between two `---` lines at the top of a Markdown file, as the same tree that JSON gives.

mod edit;

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde_saphyr::granit_parser::{Event, Parser, ScalarStyle};

pub use edit::{Editor, scalar};

use super::json::{Kind, Member, Node};
use crate::text::Msg;
use crate::workspace::Source;

const MAX_DEPTH: usize = 32;
/// How many values all aliases of a file together may stand for.
const MAX_ALIASED: usize = 10_000;

#[derive(Clone, Debug, PartialEq)]
pub struct FrontMatter {
    /// An object, with byte ranges in the whole file. It is empty if there is a problem.
    pub root: Node,
    /// Where the text after the closing `---` starts; 0 if there is no such line.
    pub body: usize,
    pub problem: Option<Problem>,
    has_aliases: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub range: Range<usize>,
    pub message: Msg,
    /// The file has no front matter at all, as opposed to a broken one.
    pub absent: bool,
}

impl Problem {
    fn at(offset: usize, message: Msg) -> Self {
        Self { range: offset..offset, message, absent: false }
    }
}

impl FrontMatter {
    /// The parse of a file, made once for each text.
    pub fn of(source: &Source) -> Arc<Self> {
        source.parsed(|source| Self::parse(&source.text))
    }

    pub fn parse(text: &str) -> Self {
        let empty = Node { range: 0..0, kind: Kind::Object(Vec::new()) };
        let mut read = Self { root: empty, body: 0, problem: None, has_aliases: false };
        let tree = fences(text).and_then(|(yaml, body)| {
            read.body = body;
            read.root.range = yaml.start..yaml.start;
            let strictly = Builder::read(text, &text[yaml.clone()], yaml.start, Vec::new());
            strictly.or_else(|problem| {
                let (masked, masks) = mask_loose_values(&text[yaml.clone()], yaml.start);
                if masks.is_empty() { Err(problem) } else { Builder::read(text, &masked, yaml.start, masks) }
            })
        });
        match tree {
            Ok((Some(root), has_aliases)) if root.is_object() => (read.root, read.has_aliases) = (root, has_aliases),
            Ok((None | Some(Node { kind: Kind::Null, .. }), _)) => {}
            Ok((Some(other), _)) => read.problem = Some(Problem::at(other.range.start, msg!("front-matter-not-keys"))),
            Err(problem) => read.problem = Some(problem),
        }
        read
    }
}

fn lines(text: &str, start: usize) -> impl Iterator<Item = (usize, &str)> {
    text.split_inclusive('\n').scan(start, |at, line| Some((std::mem::replace(at, *at + line.len()), line)))
}

/// The YAML's range, and where the body starts.
fn fences(text: &str) -> Result<(Range<usize>, usize), Problem> {
    let content = text.trim_start_matches('\u{feff}');
    let start = text.len() - content.len();
    let mut fences = lines(content, start).filter(|(_, line)| line.trim_end() == "---");
    let absent = Problem { absent: true, ..Problem::at(0, msg!("front-matter-absent")) };
    match (fences.next(), fences.next()) {
        (Some((open, first)), Some((close, last))) if open == start => {
            Ok((open + first.len()..close, close + last.len()))
        }
        (Some((open, _)), None) if open == start => Err(Problem::at(open, msg!("front-matter-unclosed"))),
        (Some((open, _)), Some((close, _))) if text[open..close].contains("\nname:") => {
            Err(Problem { range: start..open, ..Problem::at(0, msg!("front-matter-text-above")) })
        }
        _ => Err(absent),
    }
}

fn is_key(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic())
        && text.bytes().all(|byte| byte.is_ascii_alphabetic() || b"_-".contains(&byte))
}

/// Runtimes take `description: Use when: x` and `tools: *` as text, though YAML does not. This overwrites
/// such values with letters, so that every offset stays, and lists where they are.
fn mask_loose_values(yaml: &str, base: usize) -> (String, Vec<Range<usize>>) {
    let (mut masked, mut masks) = (yaml.to_owned(), Vec::new());
    for (at, line) in lines(yaml, 0) {
        let Some((key, rest)) = line.trim_end().split_once(": ") else { continue };
        let value = rest.trim_start();
        let is_loose = value.contains(": ") || value.ends_with(':') || value.starts_with(['*', '@', '`', '%']);
        let is_quoted = ['"', '\''].iter().any(|quote| value.starts_with(*quote) && value.ends_with(*quote));
        if is_key(key) && is_loose && !is_quoted && !value.starts_with(['{', '|', '>']) {
            let end = at + line.trim_end().len();
            masked.replace_range(end - value.len()..end, &"x".repeat(value.len()));
            masks.push(base + end - value.len()..base + end);
        }
    }
    (masked, masks)
}

/// A collection whose end has not come yet. A mapping holds its keys and values in turn.
struct Open {
    start: usize,
    anchor: usize,
    is_mapping: bool,
    children: Vec<Node>,
    size_before: usize,
}

#[derive(Default)]
struct Builder {
    open: Vec<Open>,
    root: Option<Node>,
    anchors: FxHashMap<usize, (Node, usize)>,
    /// The weight of the values so far: one each, and more for long text.
    size: usize,
    aliased: usize,
}

impl Builder {
    fn read(text: &str, yaml: &str, base: usize, masks: Vec<Range<usize>>) -> Result<(Option<Node>, bool), Problem> {
        let mut builder = Self::default();
        let mut last_end = base;
        for event in Parser::new_from_str(yaml) {
            let (event, span) = event.map_err(|error| {
                let at = base + error.marker().byte_offset().unwrap_or(0);
                let is_wide = |(_, line): &(usize, &str)| line.split_once('：').is_some_and(|(key, _)| is_key(key));
                match lines(yaml, base).find(is_wide) {
                    Some((line, _)) => Problem::at(line, msg!("front-matter-not-keys")),
                    None => Problem::at(at, msg!("front-matter-invalid", cause = error.info())),
                }
            })?;
            let range = span.byte_range().map_or(base..base, |range| base + range.start..base + range.end);
            let written = text.get(range.clone()).unwrap_or_default();
            match event {
                Event::Scalar { value, style, anchor_id, .. } => {
                    let kind = match style {
                        _ if masks.binary_search_by_key(&range.start, |mask| mask.start).is_ok() => {
                            Kind::String(written.into())
                        }
                        ScalarStyle::Plain { .. } => plain(&value),
                        _ => Kind::String(value.as_ref().into()),
                    };
                    let unwritten = kind == Kind::Null && !matches!(written, "~" | "null");
                    let range = if unwritten {
                        last_end..last_end
                    } else {
                        range.start..range.start + written.trim_end().len()
                    };
                    last_end = range.end;
                    builder.add(Node { range, kind }, anchor_id, 1 + value.len() / 64);
                }
                Event::SequenceStart { anchor_id, .. } | Event::MappingStart { anchor_id, .. } => {
                    let is_mapping = matches!(event, Event::MappingStart { .. });
                    let size_before = builder.size;
                    builder.open.push(Open {
                        start: range.start,
                        anchor: anchor_id,
                        is_mapping,
                        children: Vec::new(),
                        size_before,
                    });
                }
                Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                    if written.starts_with([']', '}']) {
                        last_end = range.start + 1;
                    }
                    builder.close(last_end);
                }
                Event::Alias { anchor_id, .. } => {
                    let (kind, size) = builder
                        .anchors
                        .get(&anchor_id)
                        .map_or((Kind::Null, 1), |(node, size)| (node.kind.clone(), *size));
                    // Each use also counts as a level, since it can nest a value one step deeper.
                    builder.aliased += size.max(MAX_ALIASED / 100);
                    last_end = range.end;
                    builder.add(Node { range: range.clone(), kind }, 0, size);
                }
                _ => {}
            }
            if builder.open.len() > MAX_DEPTH || builder.aliased > MAX_ALIASED {
                let message = msg!("front-matter-too-complex", depth = MAX_DEPTH, values = MAX_ALIASED);
                return Err(Problem::at(last_end, message));
            }
        }
        Ok((builder.root, builder.aliased > 0))
    }

    fn add(&mut self, node: Node, anchor: usize, size: usize) {
        self.size += size;
        if anchor != 0 {
            self.anchors.insert(anchor, (node.clone(), size));
        }
        match self.open.last_mut() {
            Some(parent) => parent.children.push(node),
            None => self.root = Some(node),
        }
    }

    fn close(&mut self, end: usize) {
        let Some(open) = self.open.pop() else { return };
        let kind = if open.is_mapping { Kind::Object(members(open.children)) } else { Kind::Array(open.children) };
        let size = 1 + std::mem::replace(&mut self.size, open.size_before) - open.size_before;
        self.add(Node { range: open.start..end.max(open.start), kind }, open.anchor, size);
    }
}

fn members(keys_and_values: Vec<Node>) -> Vec<Member> {
    let mut nodes = keys_and_values.into_iter();
    let mut members = Vec::new();
    while let (Some(key), Some(value)) = (nodes.next(), nodes.next()) {
        let name = match &key.kind {
            Kind::String(name) => name.clone(),
            _ => key.to_value().to_string().into(),
        };
        members.push(Member { key: name, key_range: key.range, value, shadowed: false });
    }
    let mut seen = FxHashSet::default();
    for member in members.iter_mut().rev() {
        member.shadowed = !seen.insert(member.key.clone());
    }
    members
}

/// What a scalar without quotes means in YAML 1.2, where `no` is text.
fn plain(text: &str) -> Kind {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Kind::Null,
        "true" | "True" | "TRUE" => Kind::Bool(true),
        "false" | "False" | "FALSE" => Kind::Bool(false),
        _ => match text.parse::<f64>() {
            Ok(number) if number.is_finite() => Kind::Number(number),
            _ => Kind::String(text.into()),
        },
    }
}
