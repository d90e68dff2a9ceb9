//! A memory report as JSON.
//!
//! The keys are the fields of [`MemoryReport`], but for a few that the command line promises in
//! another place. Keys may be added within a version, and one that is unknown is passed over.

use std::{io::Read, path::Path};

use serde::Deserialize;
use serde_json_lenient::{Map, Value, json};

use super::{file, json};
use crate::{AtomicFile, Error, Files, MemoryReport, Result, Row};

const FORMAT: &str = "voxlean memory report";
/// Raised when a key changes its meaning or goes.
const VERSION: u64 = 1;
/// Enough for a scene of some gigabytes.
const MAX_MEBIBYTES: u64 = 32;
const TOO_LARGE: &str = "profile a smaller scene";
/// Two bytes can be a value that takes hundreds once it is parsed.
const MAX_VALUES: usize = 1 << 22;
/// A comparison and a chart spell out the path of each row.
const MAX_ROWS: usize = 1 << 14;
const MAX_PATH_BYTES: usize = 4096;
/// The fields whose counts are saved with their category's bytes.
const MERGED: [(&str, &str); 2] = [("terrain_stats", "terrain"), ("entity_stats", "entities")];
const REMEDY: &str = "save one with `voxlean profile --json` or `MemoryReport::save`";

impl MemoryReport {
    /// The report as `voxlean profile --json` prints it.
    pub fn to_json(&self) -> String {
        let mut document = json!({ "format": FORMAT, "version": VERSION });
        document["verdict"] = json!(self.verdict);
        document["advice"] = json!(self.advice());
        document["device_bytes"] = json!(self.device_bytes());
        document["total"] = json!(self.total());
        let fields = members(json!(self));
        for (key, value) in fields {
            match MERGED.iter().find(|(field, _)| *field == key) {
                Some((_, category)) => {
                    members(value)
                        .into_iter()
                        .for_each(|(key, count)| document[category][key] = count);
                }
                None if key == "levels" => document["terrain"][key] = value,
                None => document[key] = value,
            }
        }
        let ram = |name: &str| {
            self.ram.iter().find(|row| row.name == name).map_or(0, |row| row.usage.used_bytes)
        };
        document["ram"] =
            json!({ "block_bytes": ram("blocks"), "light_bytes": ram("light"), "rows": self.ram });
        document["entities"]["draws"] = self.frame.entity_draws.into();
        document["balance"] = json!(self.balance());
        laid_out(&document, 0)
    }

    /// Reads what [`to_json`](Self::to_json) wrote, in UTF-8 or, with a byte-order mark, UTF-16.
    ///
    /// # Errors
    /// If it is no report, is damaged, is past a limit such as 32 MiB, or is of a newer version.
    pub fn from_json(bytes: &[u8]) -> Result<Self> {
        parse(bytes).map_err(Error::invalid)
    }

    /// Writes [`to_json`](Self::to_json) to a file, which `voxlean profile` can open.
    ///
    /// # Errors
    /// If the file cannot be written. It is then as it was.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        AtomicFile::write(path, &[], (self.to_json() + "\n").as_bytes())
    }

    /// Reads a file that [`save`](Self::save) or `voxlean profile --json` wrote.
    ///
    /// # Errors
    /// If it cannot be read, and as [`from_json`](Self::from_json).
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_in(&Files::disk(), path)
    }

    /// As [`open`](Self::open), among `files`.
    ///
    /// # Errors
    /// As [`open`](Self::open).
    pub fn open_in(files: &Files, path: impl AsRef<Path>) -> Result<Self> {
        let bytes = file::read(files, path.as_ref(), MAX_MEBIBYTES, TOO_LARGE)?;
        parse(&bytes).map_err(|problem| file::fault(path.as_ref(), problem))
    }

    /// Whether a file says that it is a report, whatever its name and even if it is damaged.
    pub fn is_saved_at(path: impl AsRef<Path>) -> bool {
        Self::is_saved_in(&Files::disk(), path)
    }

    /// As [`is_saved_at`](Self::is_saved_at), among `files`.
    pub fn is_saved_in(files: &Files, path: impl AsRef<Path>) -> bool {
        const OPENING_BYTES: u64 = 256;
        let text = |limit| {
            let start = files
                .open(&path)
                .and_then(|own| file::read_bounded(own.take(limit), MAX_MEBIBYTES));
            encoding_rs::UTF_8.decode(&start.unwrap_or_default()).0.into_owned()
        };
        files.is_file(&path)
            && text(OPENING_BYTES).trim_start().starts_with(['{', '/'])
            && text(MAX_MEBIBYTES << 20).contains(&format!("\"{FORMAT}\""))
    }
}

fn parse(bytes: &[u8]) -> Result<MemoryReport, String> {
    let values = || bytes.iter().filter(|byte| b",[{".contains(byte)).count();
    if bytes.len() as u64 > MAX_MEBIBYTES << 20 || values() > MAX_VALUES {
        return Err(format!(
            "a report may have {MAX_MEBIBYTES} MiB and {MAX_VALUES} values; {TOO_LARGE}"
        ));
    }
    let mut document: Value = json::parse(bytes).map_err(|why| format!("{why}; {REMEDY}"))?;
    if document["format"] != FORMAT {
        return Err(format!("it is not a memory report; {REMEDY}"));
    }
    match document["version"].as_u64() {
        Some(VERSION) => {}
        Some(newer @ VERSION..) => {
            return Err(format!(
                "the report is of version {newer}, and this voxlean reads up to {VERSION}; update voxlean"
            ));
        }
        _ => return Err(format!("the report has no valid version; {REMEDY}")),
    }
    for (field, category) in MERGED {
        document[field] = document[category].clone();
    }
    document["levels"] = document["terrain"].get("levels").cloned().unwrap_or(json!([]));
    document["ram"] = document["ram"]["rows"].clone();
    let report = MemoryReport::deserialize(document)
        .map_err(|error| format!("the report is damaged ({error}); {REMEDY}"))?;
    check_tree(&report.rows).and(check_tree(&report.ram)).map(|()| report)
}

fn check_tree(rows: &[Row]) -> Result<(), String> {
    let mut path_lengths = Vec::new();
    for (number, (depth, row)) in Row::walk(rows).enumerate() {
        path_lengths.truncate(depth);
        let length = path_lengths.last().unwrap_or(&0) + row.name.len();
        if number == MAX_ROWS || length > MAX_PATH_BYTES {
            return Err(format!(
                "a tree may have {MAX_ROWS} rows, and {MAX_PATH_BYTES} bytes of names down to each; \
                 merge or rename some"
            ));
        }
        path_lengths.push(length);
    }
    Ok(())
}

fn members(object: Value) -> Map<String, Value> {
    match object {
        Value::Object(members) => members,
        _ => Map::new(),
    }
}

/// Indented, but with each record that holds no list of others on one line, as there are thousands.
fn laid_out(value: &Value, depth: usize) -> String {
    let line = |value| laid_out(value, depth + 1);
    let (brackets, lines): (_, Vec<String>) = match value {
        Value::Array(items) if has_list(value) => (['[', ']'], items.iter().map(line).collect()),
        Value::Object(members) if depth < 2 || has_list(value) => {
            let member = |(key, value)| format!("{}: {}", json!(key), line(value));
            (['{', '}'], members.iter().map(member).collect())
        }
        _ => return value.to_string(),
    };
    let ([open, close], indent) = (brackets, "  ".repeat(depth));
    format!("{open}\n{indent}  {}\n{indent}{close}", lines.join(&format!(",\n{indent}  ")))
}

/// Whether it is, or holds, an array of anything but numbers.
fn has_list(value: &Value) -> bool {
    match value {
        Value::Array(items) => !items.iter().all(Value::is_number),
        Value::Object(members) => members.values().any(has_list),
        _ => false,
    }
}
