//! Source made ready for the engine.

use std::path::Path;

use oxc::allocator::Allocator;
use oxc::codegen::Codegen;
use oxc::parser::ParserReturn;
use oxc::semantic::SemanticBuilder;
use oxc::span::SourceType;
use oxc::syntax::module_record::{ExportImportName, ImportImportName};
use oxc::transformer::{TransformOptions, Transformer};
use serde_json::Value;

use super::{Problem, Site, parse, range};
use crate::text::Msg;
use crate::workspace::{Source, Splice};

/// The name under which a module that the engine stands in for exports the whole of itself.
const WHOLE: &str = "__whole";

#[derive(Clone, Debug)]
pub struct Import {
    pub specifier: String,
    /// The names taken from it; `None` if all of them are.
    pub names: Option<Vec<String>>,
}

pub(super) fn imports(parsed: &ParserReturn<'_>) -> Vec<Import> {
    let record = &parsed.module_record;
    let import = |specifier: &str| {
        let imported = record.import_entries.iter().filter(|entry| entry.module_request.name == specifier);
        let imported = imported.map(|entry| match &entry.import_name {
            ImportImportName::Name(name) => Some(name.name.to_string()),
            ImportImportName::Default(_) => Some("default".to_owned()),
            ImportImportName::NamespaceObject => (!specifier.starts_with('.')).then(|| WHOLE.to_owned()),
        });
        let passed_on = (record.indirect_export_entries.iter().chain(&record.star_export_entries))
            .filter(|entry| entry.module_request.as_ref().is_some_and(|request| request.name == specifier))
            .map(|entry| match &entry.import_name {
                ExportImportName::Name(name) => Some(name.name.to_string()),
                _ => None,
            });
        Import { specifier: specifier.to_owned(), names: imported.chain(passed_on).collect() }
    };
    let mut imports: Vec<Import> = record.requested_modules.keys().map(|specifier| import(specifier)).collect();
    imports.sort_by(|a, b| a.specifier.cmp(&b.specifier));
    imports
}

pub(super) fn code(
    source: &Source,
    parsed: &ParserReturn<'_>,
    sites: &[Site],
    language: SourceType,
) -> Result<String, Problem> {
    let file = Value::from(source.path.to_string());
    let mut splices = Vec::new();
    for (index, site) in sites.iter().enumerate() {
        splices.push(Splice::insert(site.layout.event.start, format!("__studio.at({file}, {index}, ")));
        splices.push(Splice::insert(site.layout.event.end, ")"));
    }
    let record = &parsed.module_record;
    for entry in &record.import_entries {
        let from_package = !entry.module_request.name.starts_with('.');
        if from_package && matches!(entry.import_name, ImportImportName::NamespaceObject) {
            let (statement, name) = (range(entry.statement_span), range(entry.local_name.span));
            if let Some(star) = source.text[statement.start..name.start].rfind('*') {
                let named = format!("{{ {WHOLE} as {} }}", entry.local_name.name);
                splices.push(Splice::replace(statement.start + star..name.end, named));
            }
        }
    }
    splices.extend(record.import_metas.iter().map(|span| Splice::replace(range(*span), "__studio.meta")));
    splices.extend(parsed.program.hashbang.iter().map(|line| Splice::delete(range(line.span))));
    let code = Splice::apply(&splices, &source.text).unwrap_or_else(|| source.text.clone());
    if language.is_typescript() { without_types(&code, source.path.name()) } else { Ok(code) }
}

fn without_types(code: &str, file_name: &str) -> Result<String, Problem> {
    let arena = Allocator::default();
    let mut program = parse(&arena, code, SourceType::ts())?.program;
    let scoping = SemanticBuilder::new().with_enum_eval(true).build(&program).semantic.into_scoping();
    let done = Transformer::new(&arena, Path::new(file_name), &TransformOptions::default())
        .build_with_scoping(scoping, &mut program);
    match done.diagnostics.errors().next() {
        Some(error) => Err(Problem { range: 0..0, message: Msg::verbatim(&*error.message), past_limit: true }),
        None => Ok(Codegen::new().build(&program).code),
    }
}
