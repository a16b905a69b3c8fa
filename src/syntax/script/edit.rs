//! The smallest changes to a registration.

use std::ops::Range;

use serde_json::Value;

use super::Site;
use super::sites::{Options, Property};
use crate::workspace::Splice;

impl Site {
    pub fn has_editable_options(&self) -> bool {
        !matches!(self.layout.options, Options::Hidden)
    }

    /// Where an option's value is written.
    pub fn option_range(&self, name: &str) -> Option<Range<usize>> {
        let Options::Object { properties, .. } = &self.layout.options else { return None };
        deciding(properties, name).map(|index| properties[index].value.clone())
    }

    pub fn set_event(&self, text: &str, event: &str) -> Splice {
        Splice::replace(self.layout.event.clone(), self.literal(text, &event.into()))
    }

    pub fn set_method(&self, text: &str, method: &str) -> Splice {
        let range = self.layout.method.clone();
        let quoted = text[range.clone()].starts_with(['"', '\'', '`']);
        Splice::replace(range, if quoted { self.literal(text, &method.into()) } else { method.to_owned() })
    }

    pub fn set_option(&self, text: &str, name: &str, value: &Value) -> Option<Splice> {
        let value = self.literal(text, value);
        let entry = format!("{name}: {value}");
        Some(match &self.layout.options {
            Options::Hidden => return None,
            Options::Absent { handler_end } => Splice::insert(*handler_end, format!(", {{ {entry} }}")),
            Options::Computed(range) => {
                Splice::replace(range.clone(), format!("{{ ...{}, {entry} }}", &text[range.clone()]))
            }
            Options::Object { range, properties } => match (deciding(properties, name), properties.last()) {
                (Some(index), _) => {
                    let Property { range, value: old, .. } = &properties[index];
                    let shorthand = range == old;
                    Splice::replace(old.clone(), if shorthand { entry } else { value })
                }
                (None, Some(last)) => {
                    Splice::insert(last.range.end, format!(",{}{entry}", gap_before(text, last.range.start)))
                }
                (None, None) => Splice::insert(range.start + 1, format!(" {entry} ")),
            },
        })
    }

    /// `None` if the option is not written in the call itself.
    pub fn unset_option(&self, text: &str, name: &str) -> Option<Vec<Splice>> {
        let Options::Object { properties, .. } = &self.layout.options else { return None };
        let index = deciding(properties, name)?;
        let entry = &properties[index].range;
        // A line break stays where the line before may end in a comment that would swallow what follows.
        let before = text[..entry.start].trim_end();
        let after_comment = before.rsplit('\n').next().is_some_and(|line| line.contains("//"));
        let start = if after_comment { entry.start } else { before.len() };
        let comma_after = |end: usize| text[end..].starts_with(',').then(|| Splice::delete(end..end + 1));
        let earlier = index.checked_sub(1).filter(|_| index + 1 == properties.len());
        let comma = comma_after(entry.end).or_else(|| comma_after(properties[earlier?].range.end));
        Some(std::iter::once(Splice::delete(start..entry.end)).chain(comma).collect())
    }

    /// A value as source, with the quotes that the event's name has.
    fn literal(&self, text: &str, value: &Value) -> String {
        match value {
            Value::Array(items) => {
                format!("[{}]", items.iter().map(|item| self.literal(text, item)).collect::<Vec<_>>().join(", "))
            }
            Value::String(word) if text[self.layout.event.clone()].starts_with('\'') && !word.contains('\'') => {
                let escaped = value.to_string();
                format!("'{}'", &escaped[1..escaped.len() - 1])
            }
            _ => value.to_string(),
        }
    }
}

/// The property that gives the option its value, unless a later spread could override it.
fn deciding(properties: &[Property], name: &str) -> Option<usize> {
    let index = properties.iter().rposition(|property| property.name.as_deref().is_none_or(|own| own == name))?;
    properties[index].name.as_ref().map(|_| index)
}

/// The line break and indent of a property that starts its line; otherwise one space.
fn gap_before(text: &str, start: usize) -> &str {
    let before = text[..start].trim_end_matches([' ', '\t']);
    match before.strip_suffix("\r\n").or_else(|| before.strip_suffix('\n')) {
        Some(earlier) => &text[earlier.len()..start],
        None => " ",
    }
}
