//! A hook group's `matcher`: everything, exact names, or a JavaScript regular expression.

use crate::dialect::claude_code::catalog::CATALOG;

/// The engine backtracks and cannot be interrupted, so an expression is weighed before it is run.
const MAX_COST: u64 = 1 << 22;
/// The choices that one `*`, `+` or `{…}` is taken to have.
const REPEAT: u64 = 64;
const MAX_BYTES: usize = 2_000;
const MAX_NAME_BYTES: usize = 200;

#[derive(Debug)]
pub enum Matcher {
    Everything,
    Names(Vec<String>),
    Expression(Box<regress::Regex>),
    Invalid,
    TooCostly,
}

impl Matcher {
    pub fn new(text: &str) -> Self {
        if matches!(text, "" | "*") {
            Self::Everything
        } else if text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_- ,|".contains(&byte)) {
            Self::Names(
                text.split(['|', ',']).map(str::trim).filter(|name| !name.is_empty()).map(str::to_owned).collect(),
            )
        } else if text.len() > MAX_BYTES || cost(text) > MAX_COST {
            Self::TooCostly
        } else {
            regress::Regex::new(text).map_or(Self::Invalid, |expression| Self::Expression(Box::new(expression)))
        }
    }

    /// `None` if it is too costly to find out.
    pub fn takes(&self, name: &str) -> Option<bool> {
        match self {
            Self::Everything => Some(true),
            Self::Names(names) => Some(names.iter().any(|known| known == name)),
            Self::Expression(expression) => (name.len() <= MAX_NAME_BYTES).then(|| expression.find(name).is_some()),
            Self::Invalid => Some(false),
            Self::TooCostly => None,
        }
    }

    pub fn takes_tool(&self, tool: &str) -> Option<bool> {
        if let Self::Names(names) = self {
            return Some(names.iter().any(|name| name == tool || CATALOG.tool_aliases.get(&**name) == Some(&tool)));
        }
        CATALOG.spellings(tool).map(|name| self.takes(name)).find(|taken| *taken != Some(false)).unwrap_or(Some(false))
    }
}

/// An upper bound on the ways in which the expression can be tried at one position.
fn cost(expression: &str) -> u64 {
    const MAX_GROUPS_OPEN: usize = 16;
    /// The finished alternatives of a group, the current one up to its last element, and that element.
    #[derive(Clone, Copy)]
    struct Group(u64, u64, u64);
    let total = |Group(finished, current, last): Group| finished.saturating_add(current.saturating_mul(last));
    let then = |Group(finished, current, last): Group, next| Group(finished, current.saturating_mul(last), next);
    let (mut open, mut group) = (Vec::new(), Group(0, 1, 1));
    let (mut bytes, mut before) = (expression.bytes(), b'(');
    while let Some(byte) = bytes.next() {
        group = match byte {
            b'(' if open.len() == MAX_GROUPS_OPEN => return u64::MAX,
            b'(' => {
                open.push(group);
                Group(0, 1, 1)
            }
            b')' => open.pop().map_or(group, |outer| then(outer, total(group))),
            b'|' => Group(total(group), 1, 1),
            b'?' if b"(*+}".contains(&before) => group,
            b'?' => Group(group.0, group.1, group.2.saturating_add(1)),
            b'*' | b'+' | b'{' if group.2 > 1 => return u64::MAX,
            b'*' | b'+' | b'{' => Group(group.0, group.1, REPEAT),
            _ => then(group, 1),
        };
        before = byte;
        if byte == b'\\' {
            bytes.next();
        } else if byte == b'[' {
            while bytes.next().is_some_and(|byte| byte != b']' && (byte != b'\\' || bytes.next().is_some())) {}
        } else if byte == b'{' {
            let bounds = bytes.clone().take_while(|byte| byte.is_ascii_digit() || b",}".contains(byte)).count();
            before = bytes.by_ref().take(bounds).last().unwrap_or(byte);
        }
    }
    total(group)
}
