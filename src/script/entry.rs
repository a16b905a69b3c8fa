//! What a dialect hands to the engine.

use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::meter::Halt;
use super::session::moment;
use crate::workspace::{FilePath, Location, Snapshot};

/// What all of a project's scripts share.
pub struct Host {
    pub files: Snapshot,
    /// What a script finds in `api.config`.
    pub config: Arc<Value>,
    /// Masked in whatever the scripts say.
    pub secrets: Vec<String>,
}

impl Host {
    pub(super) fn read_reply<T: DeserializeOwned>(&self, reply: Option<&str>) -> Result<T, Halt> {
        let read = serde_json::from_str(reply.unwrap_or_default()).and_then(|mut value| {
            self.mask(&mut value);
            serde_json::from_value(value)
        });
        read.map_err(|error| Halt::Engine(error.to_string()))
    }

    fn mask(&self, value: &mut Value) {
        // A shorter one would match ordinary words, such as an event's name.
        const SHORTEST: usize = 6;
        match value {
            Value::String(text) => {
                for secret in &self.secrets {
                    if secret.len() >= SHORTEST && text.contains(secret) {
                        *text = text.replace(secret, "••••");
                    }
                }
            }
            Value::Array(items) => items.iter_mut().for_each(|item| self.mask(item)),
            Value::Object(fields) => fields.values_mut().for_each(|field| self.mask(field)),
            _ => {}
        }
    }
}

/// A script that the runtime loads.
#[derive(Clone, Debug, Default)]
pub struct Entry {
    pub file: FilePath,
    /// What its unnamed handlers are called.
    pub name: String,
    /// The data on the `api` object that it is given.
    pub api: Value,
    /// The runtime refuses a `register` that returns a promise.
    pub sync: bool,
    pub declared: Option<Declared>,
}

/// For a script that exports a handler, whose events stand in another file.
#[derive(Clone, Debug, Serialize)]
pub struct Declared {
    pub events: Vec<String>,
    pub export: String,
    #[serde(skip)]
    pub location: Location,
}

impl Entry {
    pub fn location(&self) -> Location {
        self.declared.as_ref().map_or_else(|| Location::start_of(self.file.clone()), |it| it.location.clone())
    }

    pub(super) fn request(&self, script: usize, at: usize) -> Value {
        let Self { file, api, sync, declared, .. } = self;
        json!({ "script": script, "entry": file, "api": api, "sync": sync, "declared": declared, "moment": moment(at) })
    }
}
