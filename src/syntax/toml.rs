//! TOML values with spans, and splices that change one of them.
//!
//! A path names keys from the top, with a number for a position in an array: `["scenario", "2", "name"]`.

use std::ops::Range;

use serde_json::Value;
use toml_edit::{Item, TableLike};

use crate::text::Msg;
use crate::workspace::{Source, Splice};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Shape {
    Scalar,
    Array,
    InlineTable,
    /// Under a `[header]` of its own, or the whole file.
    #[default]
    Table,
    /// Only named on the way to a deeper header.
    Implied,
    /// Made by a dotted key.
    Dotted,
    /// The tables under `[[header]]`s.
    Tables,
}

#[derive(Clone, Debug, Default)]
pub struct Node {
    /// For a member of an array, its position.
    pub key: String,
    pub key_span: Range<usize>,
    /// Of a value, or of a table's header.
    pub span: Range<usize>,
    /// `Null` for a table or an array.
    pub scalar: Value,
    pub children: Vec<Node>,
    shape: Shape,
}

#[derive(Clone, Debug)]
pub struct SyntaxError {
    pub span: Range<usize>,
    pub message: Msg,
}

pub fn parse(text: &str) -> Result<Node, SyntaxError> {
    let document = toml_edit::Document::parse(text).map_err(|error| explained(text, &error))?;
    Ok(Node { children: members(document.as_table()), ..Node::default() })
}

/// Names the causes that the parser's own message would not lead a reader to.
fn explained(text: &str, error: &toml_edit::TomlError) -> SyntaxError {
    let span = error.span().unwrap_or(0..0);
    let start = text.floor_char_boundary(span.start);
    let line = &text[line_start(text, start).min(start)..line_end(text, start)];
    let is_odd = |sign: &char| !sign.is_ascii() && sign.is_whitespace() || "：＝，［］“”‘’".contains(*sign);
    // What stands in a string or a comment is not the cause.
    let bare = line.split('#').next().unwrap_or_default().split('"').step_by(2);
    let message = match bare.flat_map(str::chars).find(is_odd) {
        Some(sign) => msg!("toml-odd-character", sign = sign.to_string(), code = format!("U+{:04X}", u32::from(sign))),
        None if line.starts_with("```") => msg!("toml-fence"),
        None => Msg::verbatim(error.message()),
    };
    SyntaxError { span, message }
}

fn members(table: &dyn TableLike) -> Vec<Node> {
    let member = |(key, item): (&str, &Item)| {
        let node = match item {
            Item::Value(value) => of_value(value),
            Item::Table(table) => of_table(table),
            Item::ArrayOfTables(tables) => numbered(Shape::Tables, tables.span(), tables.iter().map(of_table)),
            Item::None => Node::default(),
        };
        let key_span = table.key(key).and_then(toml_edit::Key::span).unwrap_or_default();
        Node { key: key.to_owned(), key_span, ..node }
    };
    table.iter().map(member).collect()
}

fn numbered(shape: Shape, span: Option<Range<usize>>, nodes: impl Iterator<Item = Node>) -> Node {
    let children =
        nodes.enumerate().map(|(at, node)| Node { key: at.to_string(), key_span: node.span.clone(), ..node });
    Node { shape, span: span.unwrap_or_default(), children: children.collect(), ..Node::default() }
}

fn of_table(table: &toml_edit::Table) -> Node {
    let shape = match (table.is_dotted(), table.is_implicit()) {
        (true, _) => Shape::Dotted,
        (_, true) => Shape::Implied,
        _ => Shape::Table,
    };
    Node { shape, span: table.span().unwrap_or_default(), children: members(table), ..Node::default() }
}

fn of_value(value: &toml_edit::Value) -> Node {
    use toml_edit::Value as Toml;
    let span = value.span().unwrap_or_default();
    let scalar = match value {
        Toml::Array(array) => return numbered(Shape::Array, Some(span), array.iter().map(of_value)),
        Toml::InlineTable(table) => {
            let shape = if table.is_dotted() { Shape::Dotted } else { Shape::InlineTable };
            return Node { shape, span, children: members(table), ..Node::default() };
        }
        Toml::String(text) => text.value().as_str().into(),
        Toml::Integer(number) => (*number.value()).into(),
        Toml::Float(number) => (*number.value()).into(),
        Toml::Boolean(switch) => (*switch.value()).into(),
        Toml::Datetime(time) => time.value().to_string().into(),
    };
    Node { shape: Shape::Scalar, span, scalar, ..Node::default() }
}

impl Node {
    pub fn get(&self, path: &[&str]) -> Option<&Self> {
        path.iter().try_fold(self, |node, key| node.children.iter().find(|child| child.key == *key))
    }

    pub fn is_table(&self) -> bool {
        !matches!(self.shape, Shape::Scalar | Shape::Array | Shape::Tables)
    }

    pub fn to_json(&self) -> Value {
        match self.shape {
            Shape::Scalar => self.scalar.clone(),
            Shape::Array | Shape::Tables => self.children.iter().map(Self::to_json).collect(),
            _ => self.children.iter().map(|child| (child.key.clone(), child.to_json())).collect(),
        }
    }

    /// It stands after an `=`.
    fn is_value(&self) -> bool {
        matches!(self.shape, Shape::Scalar | Shape::Array | Shape::InlineTable)
    }

    /// The value written last in this table itself, not under a further header.
    fn last_value(&self) -> Option<&Self> {
        let values = self.children.iter().filter_map(|child| match child.shape {
            Shape::Dotted => child.last_value(),
            _ => Some(child).filter(|child| child.is_value()),
        });
        values.max_by_key(|value| value.span.end)
    }

    /// The whole lines that hold it.
    fn lines(&self, text: &str, lines: &mut Vec<Range<usize>>) {
        if self.is_value() {
            return lines.push(line_start(text, self.key_span.start)..next_line(text, self.span.end));
        }
        if self.shape == Shape::Table {
            lines.push(line_start(text, self.span.start)..next_line(text, self.span.start));
        }
        self.children.iter().for_each(|child| child.lines(text, lines));
    }
}

/// A value as TOML, on one line. TOML has no null: such members are left out.
pub fn literal(value: &Value) -> String {
    match value {
        Value::Array(items) => {
            format!("[{}]", items.iter().filter(|item| !item.is_null()).map(literal).collect::<Vec<_>>().join(", "))
        }
        Value::Object(members) if members.is_empty() => "{}".to_owned(),
        Value::Object(_) => format!("{{ {} }}", assignments(value).collect::<Vec<_>>().join(", ")),
        // JSON's escapes are TOML's too, but for the one control character that JSON leaves as it is.
        _ => value.to_string().replace('\u{7f}', "\\u007f"),
    }
}

fn assignments(table: &Value) -> impl Iterator<Item = String> {
    let members = table.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null());
    members.map(|(key, value)| assignment(&[key], value))
}

fn assignment(path: &[&str], value: &Value) -> String {
    format!("{} = {}", dotted(path), literal(value))
}

fn dotted(path: &[&str]) -> String {
    path.iter().map(|key| toml_edit::Key::new(*key).to_string()).collect::<Vec<_>>().join(".")
}

/// Sets a value, making the tables on the way to it.
pub fn set(source: &Source, path: &[&str], value: &Value) -> Result<Vec<Splice>, Msg> {
    let (root, text, newline) = (root(source)?, &source.text, source.newline());
    let found: Vec<&Node> = (0..=path.len()).map_while(|depth| root.get(&path[..depth])).collect();
    let deepest = found[found.len() - 1];
    let host_depth = found.iter().rposition(|node| node.shape != Shape::Dotted).unwrap_or(0);
    let (host, line) = (found[host_depth], assignment(&path[host_depth..], value));
    let needs_header = deepest.shape == Shape::Implied
        || deepest.shape == Shape::Table && found.len() < path.len() && found.iter().all(|node| node.is_table());
    let splice = if found.len() > path.len() {
        let keeps_quotes = |new: &&str| text[deepest.span.clone()].starts_with('\'') && !new.contains(['\'', '\n']);
        let new = value.as_str().filter(keeps_quotes).map_or_else(|| literal(value), |new| format!("'{new}'"));
        Splice::replace(deepest.span.clone(), new)
    } else if host.shape == Shape::InlineTable {
        after_last(source, host, &line)
    } else if needs_header {
        let (table, key) = path.split_at(path.len() - 1);
        at_end(source, &format!("[{}]{newline}{}", dotted(table), assignment(key, value)))
    } else if let Some(last) = host.last_value() {
        let start = &text[line_start(text, last.key_span.start)..];
        let indent = &start[..start.len() - start.trim_start_matches([' ', '\t']).len()];
        Splice::insert(line_end(text, last.span.end), format!("{newline}{indent}{line}"))
    } else if host_depth == 0 {
        Splice::insert(line_start(text, 0), format!("{line}{newline}"))
    } else {
        Splice::insert(line_end(text, host.span.start), format!("{newline}{line}"))
    };
    checked(source, vec![splice], |root| root.get(path).is_some())
}

/// Removes a key, a table or a member of an array. Comments on lines of their own stay.
pub fn unset(source: &Source, path: &[&str]) -> Result<Vec<Splice>, Msg> {
    let (root, text) = (root(source)?, &source.text);
    let (Some(node), Some((_, above))) = (root.get(path), path.split_last()) else { return Ok(Vec::new()) };
    let mut ranges = Vec::new();
    if (1..=above.len()).any(|depth| root.get(&above[..depth]).is_some_and(Node::is_value)) {
        let after = text[node.span.end..].trim_start_matches([' ', '\t']);
        let before = text[..node.key_span.start].trim_end_matches([' ', '\t']);
        ranges.push(match (after.strip_prefix(','), before.strip_suffix(',')) {
            (Some(rest), _) if before.ends_with('\n') && rest.starts_with(['\r', '\n']) => {
                before.len()..next_line(text, node.span.end)
            }
            (Some(rest), _) => node.key_span.start..text.len() - rest.trim_start_matches(' ').len(),
            (None, Some(start)) => start.len()..node.span.end,
            (None, None) => node.key_span.start..node.span.end,
        });
    } else {
        node.lines(text, &mut ranges);
    }
    checked(source, ranges.into_iter().map(Splice::delete).collect(), |_| true)
}

/// Adds to the end of an array. An object joins a missing array as a `[[table]]` at the end of the file.
pub fn push(source: &Source, path: &[&str], value: &Value) -> Result<Vec<Splice>, Msg> {
    let root = root(source)?;
    let array = root.get(path);
    let splice = match array {
        Some(array) if array.shape == Shape::Array => after_last(source, array, &literal(value)),
        None if !value.is_object() => return set(source, path, &Value::Array(vec![value.clone()])),
        _ => {
            let lines: Vec<String> = [format!("[[{}]]", dotted(path))].into_iter().chain(assignments(value)).collect();
            at_end(source, &lines.join(source.newline()))
        }
    };
    let length = array.map_or(0, |array| array.children.len());
    checked(source, vec![splice], |root| root.get(path).is_some_and(|array| array.children.len() == length + 1))
}

fn root(source: &Source) -> Result<Node, Msg> {
    parse(&source.text).map_err(|error| msg!("toml-broken", place = &source.locate(error.span), cause = error.message))
}

fn checked(source: &Source, splices: Vec<Splice>, holds: impl Fn(&Node) -> bool) -> Result<Vec<Splice>, Msg> {
    match Splice::apply(&splices, &source.text).map(|text| parse(&text)) {
        Some(Ok(root)) if holds(&root) => Ok(splices),
        _ => Err(msg!("edit-needs-source", file = &source.path)),
    }
}

/// Inside the brackets or braces of `host`.
fn after_last(source: &Source, host: &Node, new: &str) -> Splice {
    let (text, newline) = (&source.text, source.newline());
    let indent = |last: &Node| &text[line_start(text, last.key_span.start)..last.key_span.start];
    let ends_its_line =
        |last: &Node| text[last.span.end..].starts_with(',') && line_end(text, last.span.end) < host.span.end;
    match host.last_value() {
        Some(last) if indent(last).trim().is_empty() && ends_its_line(last) => {
            Splice::insert(line_end(text, last.span.end), format!("{newline}{}{new},", indent(last)))
        }
        Some(last) => Splice::insert(last.span.end, format!(", {new}")),
        None => Splice::insert(host.span.start + 1, new),
    }
}

fn at_end(source: &Source, block: &str) -> Splice {
    let (text, newline) = (&source.text, source.newline());
    let body = text.trim_end_matches(['\r', '\n']);
    let wanted: usize = if body.trim_start_matches('\u{feff}').is_empty() { 0 } else { 2 };
    let gap = newline.repeat(wanted.saturating_sub(text[body.len()..].matches('\n').count()));
    Splice::insert(text.len(), format!("{gap}{block}{newline}"))
}

fn line_start(text: &str, at: usize) -> usize {
    let first = text.len() - text.strip_prefix('\u{feff}').unwrap_or(text).len();
    text[..at].rfind('\n').map_or(first, |end| end + 1)
}

fn line_end(text: &str, at: usize) -> usize {
    text[at..].find(['\r', '\n']).map_or(text.len(), |length| at + length)
}

fn next_line(text: &str, at: usize) -> usize {
    text[at..].find('\n').map_or(text.len(), |length| at + length + 1)
}
