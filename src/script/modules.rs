//! Imports: the project's own files come from the snapshot, and the engine stands in for all others.

use std::sync::Arc;

use rquickjs::loader::{ImportAttributes, Loader, Resolver};
use rquickjs::module::Declared;
use rquickjs::{Ctx, Error, Module};
use rustc_hash::FxHashSet;
use serde_json::{Value, json};

use super::meter::{Halt, Meter};
use crate::syntax::script::{EXTENSIONS, Script, is_script};
use crate::workspace::{FilePath, ReadError, Root, Snapshot, Source};

/// The name of the engine's own code, which imports a script by its full name.
pub const HOST: &str = "<studio>";

/// The inverse of a [`FilePath`]'s `Display`.
pub fn path_named(name: &str) -> FilePath {
    name.strip_prefix("~/").map_or_else(|| FilePath::project(name), |rest| FilePath::new(Root::Home, rest))
}

pub enum Target {
    File(Arc<Source>),
    /// A built-in module or a package.
    Bare,
    Missing,
    /// It may well exist, but the studio cannot read it.
    OutOfReach,
}

fn is_loadable(path: &FilePath) -> bool {
    is_script(path) || path.extension() == "json"
}

/// Finds a file as TypeScript loaders do: the extension is optional, and `.js` may mean `.ts`.
pub fn resolve(files: &Snapshot, base: &str, specifier: &str) -> Target {
    let path = match specifier {
        _ if base == HOST => Some(path_named(specifier)),
        _ if specifier.starts_with(['.', '/']) => path_named(base).parent().join(specifier),
        _ => return Target::Bare,
    };
    let Some(path) = path else { return Target::OutOfReach };
    let (folder, name) = (path.parent(), path.name());
    let typed = name.strip_suffix("js").map(|stem| folder.child(&format!("{stem}ts")));
    let extended = EXTENSIONS.iter().chain(&["json"]).map(|extension| folder.child(&format!("{name}.{extension}")));
    let indexes = EXTENSIONS.iter().map(|extension| path.child(&format!("index.{extension}")));
    let mut target = Target::Missing;
    for candidate in std::iter::once(path.clone()).chain(typed).chain(extended).chain(indexes) {
        match files.read(&candidate) {
            Ok(source) if is_loadable(&candidate) => return Target::File(source),
            Err(ReadError::Missing) => {}
            _ => target = Target::OutOfReach,
        }
    }
    target
}

/// The file, then the project's scripts that it imports, however indirectly.
pub fn with_imports(files: &Snapshot, entry: Arc<Source>) -> Vec<Arc<Source>> {
    let mut seen = FxHashSet::from_iter([entry.path.clone()]);
    let mut sources = vec![entry];
    let mut next = 0;
    while let Some(source) = sources.get(next).cloned() {
        next += 1;
        let script = Script::of(&source);
        for specifier in script.imports.iter().map(|import| &import.specifier).chain(&script.required) {
            if let Target::File(found) = resolve(files, &source.path.to_string(), specifier)
                && is_script(&found.path)
                && seen.insert(found.path.clone())
            {
                sources.push(found);
            }
        }
    }
    sources
}

#[derive(Clone)]
pub struct Modules {
    pub files: Snapshot,
    pub meter: Arc<Meter>,
}

impl Modules {
    /// What `require` finds, for the engine's own code to evaluate.
    pub fn require(&self, base: &str, specifier: &str) -> Value {
        match resolve(&self.files, base, specifier) {
            Target::Bare => json!({ "bare": true }),
            Target::Missing => json!({ "missing": true }),
            Target::File(source) if !is_script(&source.path) => {
                json!({ "name": source.path, "json": source.text.trim_start_matches('\u{feff}') })
            }
            Target::File(source) => match &*Script::of(&source) {
                Script { problem: None, is_module: false, code, .. } => json!({ "name": source.path, "code": code }),
                _ => self.beyond(specifier),
            },
            Target::OutOfReach => self.beyond(specifier),
        }
    }

    fn beyond(&self, specifier: &str) -> Value {
        self.meter.spoil(Halt::Needs(specifier.to_owned()));
        json!({ "bare": true })
    }

    /// An ES module that exports what `base` takes from something that is not one.
    fn stand_in(&self, base: &str, specifier: &str) -> String {
        let importer = self.files.read(&path_named(base)).ok().map(|source| Script::of(&source));
        let import = importer.as_ref().and_then(|script| script.imports.iter().find(|it| it.specifier == specifier));
        let mut names = import.and_then(|import| import.names.clone()).unwrap_or_else(|| {
            if base != HOST {
                self.beyond(specifier);
            }
            vec!["default".to_owned()]
        });
        names.sort();
        names.dedup();
        let exports = names.iter().map(|name| json!(name)).enumerate().map(|(index, name)| {
            format!("const n{index} = __studio.pick(whole, {name}); export {{ n{index} as {name} }};")
        });
        format!("const whole = __studio.require({}, {}); {}", json!(base), json!(specifier), String::from_iter(exports))
    }
}

impl Resolver for Modules {
    fn resolve<'js>(
        &mut self,
        _: &Ctx<'js>,
        base: &str,
        specifier: &str,
        _: Option<ImportAttributes<'js>>,
    ) -> rquickjs::Result<String> {
        Ok(match resolve(&self.files, base, specifier) {
            Target::File(source) if is_script(&source.path) && Script::of(&source).is_module => source.path.to_string(),
            _ => json!([base, specifier]).to_string(),
        })
    }
}

impl Loader for Modules {
    fn load<'js>(
        &mut self,
        ctx: &Ctx<'js>,
        name: &str,
        _: Option<ImportAttributes<'js>>,
    ) -> rquickjs::Result<Module<'js, Declared>> {
        let code = match serde_json::from_str::<(String, String)>(name) {
            Ok((base, specifier)) => self.stand_in(&base, &specifier),
            Err(_) => {
                let source = self.files.read(&path_named(name)).map_err(|_| Error::new_loading(name))?;
                Script::of(&source).code.clone()
            }
        };
        // The parser took this text, so a refusal here is a gap in the engine, not a fault of the script.
        Module::declare(ctx.clone(), name, code).inspect_err(|_| self.meter.spoil(Halt::Needs(name.to_owned())))
    }
}

/// Whether two snapshots of one project agree on every file that a script could load.
pub fn same_scripts(one: &Snapshot, other: &Snapshot) -> bool {
    one.differing(other).is_some_and(|mut paths| !paths.any(is_loadable))
}
