//! Findings as SARIF 2.1.0.

use std::path::{Component, Path};

use indexmap::IndexMap;
use serde_json::{Value, json};
use url::Url;

use crate::analysis::Project;
use crate::analysis::review::{Findings, Listed};
use crate::workspace::{FilePath, Location, Root};

/// `folder` is the project as it was named on the command line.
pub fn log(project: &Project, found: &Findings, folder: &Path) -> Value {
    let place = |location: &Location| {
        let artifact = json!({ "uri": uri(project, folder, &location.file) });
        json!({ "physicalLocation": { "artifactLocation": artifact, "region": { "startLine": location.line.max(1) } } })
    };
    let (mut rules, mut results) = (IndexMap::new(), Vec::new());
    for group in &found.groups {
        let rule = rules.entry(group.id);
        let index = rule.index();
        rule.or_insert_with(|| {
            json!({
                "id": group.id,
                "shortDescription": { "text": group.title() },
                "fullDescription": { "text": group.why() },
                "help": { "text": group.why() },
                "defaultConfiguration": { "level": group.severity },
            })
        });
        for Listed { finding, fingerprint, acceptance } in &group.items {
            let related = finding.related.iter().enumerate().map(|(id, (location, label))| {
                let mut related = place(location);
                related["id"] = json!(id);
                related["message"] = json!({ "text": label });
                related
            });
            let suppression = acceptance
                .iter()
                .map(|entry| json!({ "kind": "external", "status": "accepted", "justification": entry.reason }));
            results.push(json!({
                "ruleId": finding.id,
                "ruleIndex": index,
                "level": finding.severity,
                "message": { "text": finding.message },
                "locations": [place(&finding.location)],
                "relatedLocations": related.collect::<Vec<_>>(),
                "partialFingerprints": { "policyStudio/v1": fingerprint },
                "suppressions": suppression.collect::<Vec<_>>(),
            }));
        }
    }
    let rules: Vec<Value> = rules.into_values().collect();
    let driver = json!({ "name": "Policy Studio", "version": env!("CARGO_PKG_VERSION"), "rules": rules });
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{ "tool": { "driver": driver }, "results": results }],
    })
}

/// Relative to where the command ran, if it can be, since code scanning looks files up from the repository's root.
fn uri(project: &Project, folder: &Path, file: &FilePath) -> String {
    let below = folder.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
    if file.root() != Root::Project || !below {
        return Url::from_file_path(project.files.absolute(file)).map_or_else(|()| file.to_string(), String::from);
    }
    let path = folder.join(file.relative());
    let names = path.components().filter(|part| *part != Component::CurDir);
    let encoded = names.map(|name| url::form_urlencoded::byte_serialize(name.as_os_str().as_encoded_bytes()).collect());
    encoded.collect::<Vec<String>>().join("/").replace('+', "%20")
}
