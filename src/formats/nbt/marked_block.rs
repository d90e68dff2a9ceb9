//! From a state's markings back to a block entity, in the form of a given version of the game.

use std::collections::BTreeMap;

use fastnbt::IntArray;
use glam::IVec3;
use serde::Serialize;
use serde_json_lenient::{Value as Json, json};

use super::block_entities::{NBT_TEXT, OLD_PATTERNS};
use crate::block::{
    markings::{DYES, Letter, PATTERNS, SHERDS, TEXTS, decode_line, fields},
    state::{State, namespaced},
};

/// The data versions from which a sign has two sides, and a banner names its patterns in full.
const TWO_SIDES: i32 = 3439;
const NAMED_PATTERNS: i32 = 3818;

/// As Sponge's second version lists it.
#[derive(Serialize)]
pub(in crate::formats) struct MarkedBlock {
    #[serde(rename = "Pos")]
    position: IntArray,
    #[serde(rename = "Id")]
    id: &'static str,
    #[serde(flatten)]
    content: Content,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Content {
    Sign {
        front_text: Side,
        back_text: Side,
    },
    #[serde(rename_all = "PascalCase")]
    OldSign {
        text_1: String,
        text_2: String,
        text_3: String,
        text_4: String,
        color: String,
        glowing_text: bool,
    },
    Banner {
        patterns: Vec<Layer>,
    },
    #[serde(rename_all = "PascalCase")]
    OldBanner {
        patterns: Vec<OldLayer>,
    },
    Pot {
        sherds: Vec<String>,
    },
}

#[derive(Serialize)]
struct Side {
    messages: Vec<Json>,
    color: String,
    has_glowing_text: bool,
}

#[derive(Serialize)]
struct Layer {
    color: String,
    pattern: String,
}

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct OldLayer {
    color: i32,
    pattern: &'static str,
}

impl MarkedBlock {
    /// `None` for a state without markings.
    pub fn of(state: &State, position: IVec3, version: i32) -> Option<Self> {
        let list = |marking| Vec::from_iter(fields(&state.properties, marking));
        let (texts, patterns, sherds) = (TEXTS.map(list), list(PATTERNS), list(SHERDS));
        let (id, content) = if texts.iter().any(|side| !side.is_empty()) {
            let hangs = state.name.ends_with("hanging_sign");
            let id = if hangs { "minecraft:hanging_sign" } else { "minecraft:sign" };
            (id, Content::sign(texts.map(|side| Side::of(&side, version)), version))
        } else if !patterns.is_empty() {
            ("minecraft:banner", Content::banner(patterns.as_chunks().0, version))
        } else if !sherds.is_empty() {
            let item = |&sherd: &&str| match sherd {
                "plain" => "minecraft:brick".into(),
                _ => format!("minecraft:{sherd}_pottery_sherd"),
            };
            ("minecraft:decorated_pot", Content::Pot { sherds: sherds.iter().map(item).collect() })
        } else {
            return None;
        };
        Some(Self { position: IntArray::new(position.to_array().into()), id, content })
    }
}

impl Content {
    fn sign([front_text, back_text]: [Side; 2], version: i32) -> Self {
        if version >= TWO_SIDES {
            return Self::Sign { front_text, back_text };
        }
        let Side { messages, color, has_glowing_text: glowing_text } = front_text;
        let [text_1, text_2, text_3, text_4] =
            std::array::from_fn(|line| messages[line].as_str().unwrap_or_default().into());
        Self::OldSign { text_1, text_2, text_3, text_4, color, glowing_text }
    }

    /// Each of `layers` is a dye and a pattern.
    fn banner(layers: &[[&str; 2]], version: i32) -> Self {
        let named =
            |&[dye, pattern]: &[&str; 2]| Layer { color: dye.into(), pattern: namespaced(pattern) };
        let words = Vec::from_iter(OLD_PATTERNS.split(' '));
        let abbreviated = |&[dye, pattern]: &[&str; 2]| {
            let color = DYES.iter().position(|(name, ..)| *name == dye)? as i32;
            let &[pattern, _] = words.as_chunks().0.iter().find(|[_, own]| *own == pattern)?;
            Some(OldLayer { color, pattern })
        };
        match version >= NAMED_PATTERNS {
            true => Self::Banner { patterns: layers.iter().map(named).collect() },
            false => Self::OldBanner { patterns: layers.iter().filter_map(abbreviated).collect() },
        }
    }
}

impl Side {
    /// It has four lines, whatever `fields` has.
    fn of(fields: &[&str], version: i32) -> Self {
        let line = |index| {
            let letters = fields.get(index).copied().map(decode_line).unwrap_or_default();
            let run = |run: &[Letter]| {
                let text = String::from_iter(run.iter().map(|letter| letter.character));
                let color =
                    run[0].color.map(|[r, g, b]| ("color", format!("#{r:02x}{g:02x}{b:02x}")));
                BTreeMap::from_iter([("text", text)].into_iter().chain(color))
            };
            let runs = Vec::from_iter(letters.chunk_by(|a, b| a.color == b.color).map(run));
            let component = match &runs[..] {
                [] => json!({ "text": "" }),
                [only] => json!(only),
                _ => json!({ "text": "", "extra": runs }),
            };
            if version < NBT_TEXT { component.to_string().into() } else { component }
        };
        Self {
            messages: (2..6).map(line).collect(),
            color: fields.first().copied().unwrap_or("black").into(),
            has_glowing_text: fields.get(1) == Some(&"glowing"),
        }
    }
}
