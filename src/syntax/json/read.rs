//! Text to tree.

use std::ops::Range;
use std::sync::Arc;

use jsonc_parser::ast::{self, ObjectPropName};
use jsonc_parser::common::Ranged;
use jsonc_parser::errors::{ParseError, ParseErrorKind};
use jsonc_parser::{CollectOptions, ParseOptions, ParseStringErrorKind};
use rustc_hash::FxHashSet;

use super::style::is_identifier;
use super::{Kind, Member, Node};
use crate::text::Msg;
use crate::workspace::Source;

/// How deep objects and arrays may nest.
pub const MAX_DEPTH: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flavour {
    /// What `JSON.parse` takes, after a byte order mark.
    Strict,
    Json5,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SyntaxError {
    pub range: Range<usize>,
    pub message: Msg,
}

/// A text with a small fault, such as a missing comma, has both an error and a tree.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Document {
    pub root: Option<Node>,
    /// Why a runtime would refuse the text.
    pub error: Option<SyntaxError>,
}

impl Document {
    /// The parse of a file, made once for each text.
    pub fn of(source: &Source, flavour: Flavour) -> Arc<Self> {
        struct Kept<const STRICT: bool>(Arc<Document>);
        let parse = |source: &Source| Arc::new(Self::parse(&source.text, flavour));
        match flavour {
            Flavour::Strict => source.parsed(|source| Kept::<true>(parse(source))).0.clone(),
            Flavour::Json5 => source.parsed(|source| Kept::<false>(parse(source))).0.clone(),
        }
    }

    pub fn parse(text: &str, flavour: Flavour) -> Self {
        let exact = match flavour {
            Flavour::Strict => read(text, &options(false)).and_then(|root| plain_spaces(text, &root).map(|()| root)),
            // JSON5 allows a tab inside a string and the parser does not; a space keeps every offset.
            Flavour::Json5 => read(text, &options(true))
                .or_else(|_| read(&text.replace('\t', " "), &options(true)))
                .and_then(|root| identifier_keys(text, &root).map(|()| root)),
        };
        match exact {
            Ok(root) => Self { root: Some(root), error: None },
            Err(error) => Self { root: read(text, &ParseOptions::default()).ok(), error: Some(error) },
        }
    }
}

fn options(json5: bool) -> ParseOptions {
    ParseOptions {
        allow_comments: json5,
        allow_loose_object_property_names: json5,
        allow_trailing_commas: json5,
        allow_missing_commas: false,
        allow_single_quoted_strings: json5,
        allow_hexadecimal_numbers: json5,
        allow_unary_plus_numbers: json5,
        allow_bare_decimal_point_numbers: json5,
        allow_non_finite_numbers: json5,
        allow_extended_string_escapes: json5,
    }
}

fn read(text: &str, options: &ParseOptions) -> Result<Node, SyntaxError> {
    let parsed = jsonc_parser::parse_to_ast(text, &CollectOptions::default(), options);
    match parsed.map_err(|error| explain(text, &error))?.value {
        Some(value) => convert(&value, 0),
        None => Err(SyntaxError { range: 0..0, message: msg!("json-empty") }),
    }
}

fn convert(value: &ast::Value<'_>, depth: usize) -> Result<Node, SyntaxError> {
    let range = value.start()..value.end();
    if depth > MAX_DEPTH {
        return Err(SyntaxError { range, message: msg!("json-too-deep", limit = MAX_DEPTH) });
    }
    let kind = match value {
        ast::Value::NullKeyword(_) => Kind::Null,
        ast::Value::BooleanLit(literal) => Kind::Bool(literal.value),
        ast::Value::NumberLit(literal) => Kind::Number(parse_number(literal.value)),
        ast::Value::StringLit(literal) => Kind::String(Arc::from(&*literal.value)),
        ast::Value::Array(array) => {
            let mut items = Vec::with_capacity(array.elements.len());
            for item in &array.elements {
                items.push(convert(item, depth + 1)?);
            }
            Kind::Array(items)
        }
        ast::Value::Object(object) => {
            const FEW: usize = 8;
            let mut seen = FxHashSet::default();
            let mut members: Vec<Member> = Vec::with_capacity(object.properties.len());
            for property in object.properties.iter().rev() {
                let (key, span) = match &property.name {
                    ObjectPropName::String(name) => (&*name.value, name.range),
                    ObjectPropName::Word(name) => (name.value, name.range),
                };
                let is_few = object.properties.len() <= FEW;
                let shadowed = if is_few { members.iter().any(|later| *later.key == *key) } else { !seen.insert(key) };
                let value = convert(&property.value, depth + 1)?;
                members.push(Member { key: key.into(), key_range: span.start..span.end, value, shadowed });
            }
            members.reverse();
            Kind::Object(members)
        }
    };
    Ok(Node { range, kind })
}

fn parse_number(literal: &str) -> f64 {
    match literal.split_once(['x', 'X']) {
        Some((sign, digits)) => {
            let size = digits.chars().filter_map(|c| c.to_digit(16)).fold(0.0, |sum, d| sum * 16.0 + f64::from(d));
            if sign.starts_with('-') { -size } else { size }
        }
        None => literal.parse().unwrap_or(f64::NAN),
    }
}

/// The parser takes `a-b` and `1` as keys; JSON5 does not.
fn identifier_keys(text: &str, node: &Node) -> Result<(), SyntaxError> {
    for member in node.written_members() {
        if !matches!(text.as_bytes()[member.key_range.start], b'"' | b'\'') && !is_identifier(&member.key) {
            let message = msg!("json-key-needs-quotes", key = &member.key);
            return Err(SyntaxError { range: member.key_range.clone(), message });
        }
        identifier_keys(text, &member.value)?;
    }
    node.items().iter().filter(|item| item.as_str().is_none()).try_for_each(|item| identifier_keys(text, item))
}

/// The parser skips every kind of space; strict JSON knows four.
fn plain_spaces(text: &str, root: &Node) -> Result<(), SyntaxError> {
    let odd = |c: char| (c.is_whitespace() || c == '\u{feff}') && !matches!(c, ' ' | '\t' | '\n' | '\r');
    if text.bytes().fold(true, |plain, byte| plain & (byte < 0x80) & (byte != 0x0b) & (byte != 0x0c)) {
        return Ok(());
    }
    match text.match_indices(odd).find(|(at, c)| (*at, *c) != (0, "\u{feff}") && !in_string(root, *at)) {
        Some((at, space)) => {
            let code = format!("U+{:04X}", space.chars().next().map_or(0, u32::from));
            Err(SyntaxError { range: at..at + space.len(), message: msg!("json-odd-space", code = code) })
        }
        None => Ok(()),
    }
}

fn in_string(node: &Node, at: usize) -> bool {
    match &node.kind {
        Kind::Array(items) => {
            items.get(items.partition_point(|item| item.range.end <= at)).is_some_and(|item| in_string(item, at))
        }
        Kind::Object(members) => members
            .get(members.partition_point(|member| member.value.range.end <= at))
            .is_some_and(|member| member.key_range.contains(&at) || in_string(&member.value, at)),
        _ => node.range.contains(&at),
    }
}

fn explain(text: &str, error: &ParseError) -> SyntaxError {
    use ParseErrorKind as E;
    let range = error.range().start..error.range().end;
    let near = text.get(range.clone()).unwrap_or_default();
    let after = text.get(range.end..).and_then(|rest| rest.chars().next());
    let typographic = near.chars().take(1).chain(after).find(|c| "，：“”‘’｛｝［］【】、".contains(*c));
    let message = match (error.kind(), typographic) {
        (E::String(ParseStringErrorKind::UnterminatedStringLiteral), _)
        | (E::String(ParseStringErrorKind::UnexpectedControlCharacter), _) => msg!("json-open-string"),
        (E::String(_), _) => msg!("json-bad-escape"),
        (E::CommentsNotAllowed, _) => msg!("json-comment"),
        (_, Some(mark)) => msg!("json-typographic", mark = mark.to_string()),
        (E::TrailingCommasNotAllowed, _) => msg!("json-trailing-comma"),
        (E::SingleQuotedStringsNotAllowed | E::ExpectedStringObjectProperty, _) => msg!("json-double-quotes"),
        (E::ExpectedComma, _) => msg!("json-missing-comma"),
        (E::ExpectedColonAfterObjectKey, _) => msg!("json-missing-colon"),
        (E::UnterminatedArray | E::UnterminatedObject | E::UnterminatedCommentBlock | E::ExpectedObjectValue, _) => {
            msg!("json-unfinished")
        }
        (E::MultipleRootJsonValues, _) => msg!("json-after-end"),
        (E::NestingDepthExceeded, _) => msg!("json-too-deep", limit = MAX_DEPTH),
        // The text itself is not quoted: it may be a secret that lost its quotes.
        (E::UnexpectedWord, _) => msg!("json-bare-word"),
        _ => msg!("json-unexpected", column = error.column_display()),
    };
    SyntaxError { range, message }
}
