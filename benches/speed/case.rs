//! The generated projects, and the words that choose among them.

use std::fmt;

use crate::support::Sandbox;
use crate::support::generate::{DIALECTS, Generated, Shape, Size};

const SIZES: [&str; 3] = ["small", "large", "tenfold"];
const SHAPES: [(&str, Shape); 4] = [
    ("agents", Shape::ManyAgents),
    ("globs", Shape::ManyGlobs),
    ("deep", Shape::DeepDelegation),
    ("one-file", Shape::OneFile),
];

#[derive(Clone, Copy, PartialEq)]
pub struct Case {
    pub dialect: &'static str,
    pub size: &'static str,
    shape: (&'static str, Shape),
}

impl Case {
    pub fn new(dialect: &'static str, size: &'static str) -> Self {
        Self { dialect, size, shape: SHAPES[0] }
    }

    pub fn generate(self, adjust: impl FnOnce(Size) -> Size) -> Generated {
        let size = match self.size {
            "small" => Size::SMALL,
            "large" => Size::LARGE,
            _ => Size::LARGE.times(10),
        };
        Generated::new(self.dialect, adjust(size), self.shape.1, 1)
    }

    pub fn on_disk(self) -> Sandbox {
        Sandbox::new(self.generate(|size| size).files())
    }

    /// A git repository whose working tree is ten entries, added or removed, ahead of `main`.
    pub fn edited(self) -> Sandbox {
        let (mut project, mut rng) = (self.generate(|size| size), fastrand::Rng::with_seed(2));
        let before = project.files();
        let sandbox = Sandbox::new(&before);
        sandbox.git(&["init", "--initial-branch", "main"]);
        sandbox.git(&["config", "gc.auto", "0"]);
        sandbox.commit_all();
        let mut edits = 0;
        while edits < 10 {
            let mut next = project.clone();
            if next.edit(&mut rng).plain {
                (project, edits) = (next, edits + 1);
            }
        }
        for (path, text) in project.files().iter().filter(|(path, text)| before.get(*path) != Some(text)) {
            sandbox.write(path, text);
        }
        sandbox
    }

    /// The case of which this one is ten times the size.
    pub fn tenth(self) -> Option<Self> {
        (self.size == "tenfold").then_some(Self { size: "large", ..self })
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.size {
            "small" => write!(f, "{} small", self.dialect),
            size => write!(f, "{} {size} {}", self.dialect, self.shape.0),
        }
    }
}

/// Each word rules out the other words of its kind.
pub struct Filter {
    ruled_out: Vec<&'static str>,
}

impl Filter {
    pub fn new<'a>(words: impl Iterator<Item = &'a str>) -> Result<Self, String> {
        let words: Vec<&str> = words.collect();
        let (parts, shapes) = (crate::PARTS.map(|(name, _)| name), SHAPES.map(|(name, _)| name));
        let kinds: [&[&str]; 5] = [&parts, &DIALECTS, &SIZES, &shapes, &crate::commands::NAMES];
        if let Some(unknown) = words.iter().find(|word| !kinds.concat().contains(word)) {
            return Err(format!("`{unknown}` is none of: {}", kinds.concat().join(", ")));
        }
        let narrowed = kinds.into_iter().filter(|kind| kind.iter().any(|word| words.contains(word)));
        Ok(Self { ruled_out: narrowed.flatten().copied().filter(|word| !words.contains(word)).collect() })
    }

    pub fn admits(&self, word: &str) -> bool {
        !self.ruled_out.contains(&word)
    }

    /// Small projects come in one shape, and three-layer lists have no wildcards.
    pub fn cases(&self) -> Vec<Case> {
        let mut cases = Vec::new();
        for dialect in DIALECTS {
            cases.push(Case::new(dialect, "small"));
            for shape in SHAPES.into_iter().filter(|(name, _)| (dialect, *name) != ("three-layer", "globs")) {
                cases.extend(["large", "tenfold"].map(|size| Case { dialect, size, shape }));
            }
        }
        cases.retain(|case| [case.dialect, case.size, case.shape.0].iter().all(|word| self.admits(word)));
        cases
    }

    /// One shape of each dialect.
    pub fn cases_of(&self, size: &'static str) -> impl Iterator<Item = Case> {
        let cases = DIALECTS.into_iter().map(move |dialect| Case::new(dialect, size));
        cases.filter(|case| self.admits(case.dialect) && self.admits(case.size))
    }
}
