//! The textures that a table names, with the PNG files among them.

use std::{
    path::{Component, Path, PathBuf},
    sync::Arc,
};

use rustc_hash::FxHashMap;

use crate::{
    Error, Files, Result,
    block::{
        MAX_IMAGE_BYTES,
        rule::Rule,
        textures::{SlotTexture, Texture},
    },
    formats::{file, reduced::Reduced},
    text::file_name,
};

pub(super) const MAX_MEBIBYTES: u64 = 64;

/// Reads each file once.
#[derive(Default)]
pub(super) struct Images {
    files: Files,
    folder: PathBuf,
    /// `None` for a file that cannot be used.
    known: FxHashMap<PathBuf, Option<Texture>>,
    /// Of those that were read, in RGBA.
    bytes: u64,
    pub warnings: Vec<String>,
}

pub(super) fn is_image(term: &str) -> bool {
    term.trim_end_matches('!').to_lowercase().ends_with(".png")
}

impl Images {
    pub fn beside(files: &Files, table: &Path) -> Self {
        let folder = table.parent().unwrap_or(table).into();
        Self { files: files.clone(), folder, ..Self::default() }
    }

    pub fn files(&self) -> Vec<PathBuf> {
        self.known.keys().cloned().collect()
    }

    /// The rule that `terms` spell, or `None` if one of its images cannot be used.
    pub fn rule(&mut self, terms: &[String]) -> Result<Option<Rule<SlotTexture>>> {
        let terms: Vec<String> = terms.iter().map(|term| checked(term)).collect::<Result<_>>()?;
        let mut rule: Rule<SlotTexture> = Rule::from_terms(terms.iter().map(String::as_str))?;
        let mut is_whole = true;
        for SlotTexture { texture, .. } in rule.fixed_values_mut() {
            let file = texture.as_ref().and_then(Texture::name).filter(|name| is_image(name));
            if let Some(image) = file.map(|file| self.load(file)) {
                is_whole &= image.is_some();
                *texture = image;
            }
        }
        Ok(is_whole.then_some(rule))
    }

    fn load(&mut self, file: &str) -> Option<Texture> {
        let file = &*file.replace('\\', "/");
        let path = self.folder.join(file);
        let read = |path: &PathBuf| {
            let png = match self.bytes < MAX_IMAGE_BYTES {
                true => file::read(&self.files, path, MAX_MEBIBYTES, "use a smaller image")
                    .and_then(|png| {
                        Reduced::from_png(&png).map_err(|problem| file::fault(path, problem))
                    }),
                false => {
                    Err(file::fault(path, "the table's images before it reach the limit of 2 GiB"))
                }
            };
            let is_below =
                Path::new(file).components().all(|part| matches!(part, Component::Normal(_)));
            let name = if is_below { file.into() } else { file_name(path) };
            let png = png.map_err(|error| self.warnings.push(error.to_string())).ok()?;
            self.warnings.extend(png.warning(path.display()));
            self.bytes += png.image.rgba().len() as u64;
            Some(Texture::Image(Arc::new(png.image.into()), name.into()))
        };
        self.known.entry(path).or_insert_with_key(read).clone()
    }
}

/// A term's condition and slot, and the name of its texture or file.
pub(super) fn split(term: &str) -> (&str, &str) {
    term.split_at(term.rfind([':', '?']).map_or(0, |mark| mark + 1))
}

/// `term` in lower case, but for the name of its file.
fn checked(term: &str) -> Result<String> {
    let (prefix, name) = split(term);
    let problem = match is_image(name) {
        true if name.contains('{') => {
            "a file's name takes no property; write a term for each value"
        }
        true => return Ok(prefix.to_lowercase() + name),
        false if name.contains(['.', '#']) || name.contains(char::is_whitespace) => {
            "it is neither a texture's name nor a PNG file; name one of those"
        }
        false => return Ok(term.to_lowercase()),
    };
    Err(Error::invalid(format!("`{name}` cannot be used, as {problem}")))
}
