//! Path patterns: a base folder, then gitignore's rules without regard to case.

use super::List;
use crate::dialect::claude_code::places::{Places, below};
use crate::dialect::claude_code::settings::Scope;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Base {
    /// `//`.
    Root,
    /// `~/`.
    Home,
    /// `/`: the project, or `~/.claude` for a user's rule.
    Source,
    Working,
}

#[derive(Clone, Debug)]
pub struct PathPattern {
    pub base: Base,
    /// `!x` takes back what earlier rules of its list matched.
    pub is_exception: bool,
    /// In lower case, from the base, with `**/` in front where it matches at any depth.
    /// It names files and folders; a folder covers all that it holds.
    pub glob: String,
    pub only_folders: bool,
}

impl PathPattern {
    pub fn new(specifier: &str, list: List) -> Self {
        let (is_exception, written) = specifier.strip_prefix('!').map_or((false, specifier), |rest| (true, rest));
        let bases = [("//", Base::Root), ("~/", Base::Home), ("/", Base::Source), ("./", Base::Working)];
        let based = bases.into_iter().find_map(|(prefix, base)| Some((base, written.strip_prefix(prefix)?)));
        let (base, rest) = based.unwrap_or((Base::Working, written));
        let contents = rest.strip_suffix("/**");
        let name = contents.unwrap_or(rest).trim_end_matches('/');
        let at_any_depth = base == Base::Working && !name.contains('/') && (contents.is_none() || list != List::Allow);
        let glob = match name {
            "**" => "*".to_owned(),
            _ if at_any_depth => format!("**/{}", name.to_lowercase()),
            _ => name.to_lowercase(),
        };
        Self { base, is_exception, glob, only_folders: rest.ends_with('/') }
    }

    /// The folders from which it is matched.
    pub fn folders(&self, list: List, scope: Scope, places: &Places) -> Vec<String> {
        match self.base {
            Base::Root => vec!["/".to_owned()],
            Base::Home => vec![places.home.clone()],
            Base::Source if scope == Scope::User => vec![places.resolve("~/.claude")],
            Base::Working if list != List::Allow => places.working.clone(),
            Base::Source | Base::Working => vec![places.project.clone()],
        }
    }

    /// How many parts long the shortest beginning of `path` is that it matches from `folder`.
    pub fn depth_in(&self, folder: &str, path: &str) -> Option<usize> {
        let rest = below(folder, path).filter(|rest| !rest.is_empty())?.to_lowercase();
        let names: Vec<&str> = rest.split('/').collect();
        // Whether the pattern so far can end after that many names.
        let mut ends = vec![false; names.len() + 1];
        ends[0] = true;
        for segment in self.glob.split('/') {
            let first = ends.iter().position(|end| *end)?;
            if segment == "**" {
                ends[first..].fill(true);
                continue;
            }
            for at in (0..names.len()).rev() {
                ends[at + 1] = ends[at] && name_matches(segment, names[at]);
            }
            ends[0] = false;
        }
        let depth = ends.iter().skip(1).position(|end| *end)? + 1;
        let above = folder.split('/').filter(|part| !part.is_empty()).count();
        (depth < names.len() || !self.only_folders).then_some(above + depth)
    }

    /// Paths from the base that it matches, with `filler` for each `*`: the shallowest, then a deeper one.
    pub fn examples(&self, filler: &str) -> [String; 2] {
        ["", "*/*/"].map(|deep| {
            let inside = if self.only_folders { "/*" } else { "" };
            format!("{}{inside}", self.glob).replace("**/", deep).replace("**", "*").replace('*', filler)
        })
    }
}

fn name_matches(pattern: &str, name: &str) -> bool {
    if !pattern.contains(['?', '[', '\\']) {
        return crate::text::wildcard(pattern, name);
    }
    let (mut pattern, mut name) = (pattern, name);
    let mut last_star: Option<(&str, &str)> = None;
    while let Some(next) = name.chars().next() {
        if let Some(rest) = pattern.strip_prefix('*') {
            (pattern, last_star) = (rest, Some((rest, name)));
        } else if let Some(rest) = after_one(pattern, next) {
            (pattern, name) = (rest, &name[next.len_utf8()..]);
        } else if let Some((after_star, from)) = last_star {
            (pattern, name) = (after_star, &from[from.ceil_char_boundary(1)..]);
            last_star = Some((pattern, name));
        } else {
            return false;
        }
    }
    pattern.bytes().all(|byte| byte == b'*')
}

/// The rest of the pattern, if its first element matches the character.
fn after_one(pattern: &str, character: char) -> Option<&str> {
    if let Some((class, rest)) = pattern.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
        let (excludes, class) = class.strip_prefix(['!', '^']).map_or((false, class), |class| (true, class));
        let members: Vec<char> = class.chars().collect();
        let in_range = members.windows(3).any(|range| range[1] == '-' && (range[0]..=range[2]).contains(&character));
        return ((in_range || character != '-' && members.contains(&character)) != excludes).then_some(rest);
    }
    pattern.strip_prefix('?').or_else(|| pattern.strip_prefix('\\').unwrap_or(pattern).strip_prefix(character))
}
