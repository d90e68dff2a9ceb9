//! The markings among a chunk's or a schematic's block entities, in every form from 1.13 on.

use std::{collections::BTreeMap, fmt};

use fastnbt::Value;
use glam::IVec3;
use serde::{
    Deserialize, Deserializer,
    de::{SeqAccess, Visitor},
};
use serde_json_lenient::Value as Json;

use super::{coordinates, field, position};
use crate::{
    Blocks, Section, SectionPos,
    block::{
        markings::{DYES, Letter, PATTERNS, SHERDS, TEXTS, encode_line},
        parse_color,
        state::Properties,
    },
};

/// The data version from which a line of text is itself NBT, and not JSON in a string.
pub(super) const NBT_TEXT: i32 = 4290;
/// More than fit on a sign.
const MAX_LINE_LETTERS: usize = 48;
const MAX_NAME_BYTES: usize = 128;
/// The game's abbreviations until 1.20.5, each before its pattern.
pub(super) const OLD_PATTERNS: &str = "b base bl square_bottom_left br square_bottom_right tl square_top_left \
    tr square_top_right bs stripe_bottom ts stripe_top ls stripe_left rs stripe_right cs stripe_center \
    ms stripe_middle drs stripe_downright dls stripe_downleft ss small_stripes cr cross \
    sc straight_cross bt triangle_bottom tt triangle_top bts triangles_bottom tts triangles_top \
    ld diagonal_left rd diagonal_up_right lud diagonal_up_left rud diagonal_right mc circle \
    mr rhombus vh half_vertical hh half_horizontal vhr half_vertical_right hhb half_horizontal_bottom \
    bo border cbo curly_border gra gradient gru gradient_up bri bricks glb globe cre creeper \
    sku skull flo flower moj mojang pig piglin";

/// In the order of their codes.
const TEXT_COLORS: [(&str, [u8; 3]); 16] = [
    ("black", [0, 0, 0]),
    ("dark_blue", [0, 0, 170]),
    ("dark_green", [0, 170, 0]),
    ("dark_aqua", [0, 170, 170]),
    ("dark_red", [170, 0, 0]),
    ("dark_purple", [170, 0, 170]),
    ("gold", [255, 170, 0]),
    ("gray", [170, 170, 170]),
    ("dark_gray", [85, 85, 85]),
    ("blue", [85, 85, 255]),
    ("green", [85, 255, 85]),
    ("aqua", [85, 255, 255]),
    ("red", [255, 85, 85]),
    ("light_purple", [255, 85, 255]),
    ("yellow", [255, 255, 85]),
    ("white", [255, 255, 255]),
];

/// By section, each with its cell.
#[derive(Default)]
pub(in crate::formats) struct Markings(BTreeMap<[i32; 3], Vec<(usize, Properties)>>);

impl Markings {
    /// Those of a whole file. `origin_of` gives the corner of a Litematica region, by its name.
    /// Blocks stay as they are without them, so what cannot be read is passed over.
    pub fn read(bytes: &[u8], version: Option<i32>, origin_of: impl Fn(&str) -> IVec3) -> Self {
        let (mut markings, root) =
            (Self::default(), super::parse_with_bulk::<Holder>(bytes, super::is_bulk).ok());
        let mut pending = Vec::from_iter(root.map(|root| (root, IVec3::ZERO)));
        while let Some((Holder { list: Marked(list), inner, regions }, origin)) = pending.pop() {
            pending.extend(inner.map(|inner| (*inner, origin)));
            pending.extend(regions.into_iter().map(|(name, region)| (region, origin_of(&name))));
            for entity in list {
                let (Some(at), Some(own)) = (entity.position(), entity.markings(version)) else {
                    continue;
                };
                let at = at.wrapping_add(origin);
                let cell = (at.y & 15) << 8 | (at.z & 15) << 4 | at.x & 15;
                markings.0.entry((at >> 4_i32).into()).or_default().push((cell as usize, own));
            }
        }
        markings
    }

    /// `section` has nothing but blocks yet.
    pub fn apply(
        &self,
        section: Section,
        SectionPos { x, y, z }: SectionPos,
        blocks: &Blocks,
    ) -> Section {
        let Some(markings) = self.0.get(&[x, y, z]) else { return section };
        let mut cells = section.blocks.to_dense();
        markings.iter().for_each(|(cell, own)| cells[*cell] = blocks.marked(cells[*cell], own));
        Section::dense(&cells)
    }
}

/// A compound that lists block entities, or lies around one that does.
#[derive(Deserialize)]
struct Holder {
    #[serde(
        default,
        alias = "block_entities",
        alias = "TileEntities",
        alias = "BlockEntities",
        alias = "blocks"
    )]
    list: Marked,
    #[serde(alias = "Level", alias = "Schematic", alias = "Blocks")]
    inner: Option<Box<Holder>>,
    #[serde(default, rename = "Regions")]
    regions: BTreeMap<String, Holder>,
}

/// The block entities of a list that have markings. The list may be of any length.
#[derive(Default)]
struct Marked(Vec<BlockEntity>);

impl<'de> Deserialize<'de> for Marked {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self::default())
    }
}

impl<'de> Visitor<'de> for Marked {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a list of block entities")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        while let Some(entity) = list.next_element::<BlockEntity>()? {
            self.0.extend(entity.markings(Some(NBT_TEXT)).map(|_| entity));
        }
        Ok(self)
    }
}

/// Mods give these keys other types, so each is any value; and may use both spellings, so none is an alias.
#[derive(Deserialize)]
struct BlockEntity {
    x: Option<Value>,
    y: Option<Value>,
    z: Option<Value>,
    pos: Option<Value>,
    #[serde(rename = "Pos")]
    sponge_pos: Option<Value>,
    /// Structure files keep the rest in here, and Sponge's third version in the next.
    nbt: Option<Value>,
    #[serde(rename = "Data")]
    data: Option<Value>,
    front_text: Option<Value>,
    back_text: Option<Value>,
    #[serde(rename = "Text1")]
    text_1: Option<Value>,
    #[serde(rename = "Text2")]
    text_2: Option<Value>,
    #[serde(rename = "Text3")]
    text_3: Option<Value>,
    #[serde(rename = "Text4")]
    text_4: Option<Value>,
    #[serde(rename = "Color")]
    color: Option<Value>,
    #[serde(rename = "GlowingText")]
    glows: Option<Value>,
    patterns: Option<Value>,
    #[serde(rename = "Patterns")]
    old_patterns: Option<Value>,
    sherds: Option<Value>,
}

impl BlockEntity {
    fn position(&self) -> Option<IVec3> {
        [&self.sponge_pos, &self.pos]
            .into_iter()
            .flatten()
            .find_map(position)
            .or_else(|| coordinates([&self.x, &self.y, &self.z].into_iter().flatten()))
    }

    fn markings(&self, version: Option<i32>) -> Option<Properties> {
        if let Some(nested) = self.data.as_ref().or(self.nbt.as_ref())
            && let Some(markings) =
                fastnbt::from_value::<Self>(nested).ok().and_then(|own| own.markings(version))
        {
            return Some(markings);
        }
        let side = |side: &Option<Value>| {
            let side = side.as_ref()?;
            text(
                items(field(side, "messages")),
                field(side, "color"),
                field(side, "has_glowing_text"),
                version,
            )
        };
        let old_lines =
            [&self.text_1, &self.text_2, &self.text_3, &self.text_4].into_iter().flatten();
        let front = side(&self.front_text)
            .or_else(|| text(old_lines, self.color.as_ref(), self.glows.as_ref(), version));
        let patterns = Vec::from_iter(
            items(self.patterns.as_ref().or(self.old_patterns.as_ref())).filter_map(layer).take(16),
        );
        let sherds = items(self.sherds.as_ref()).take(4).map(|item| {
            name(item)
                .and_then(|own| own.rsplit(':').next()?.strip_suffix("_pottery_sherd"))
                .unwrap_or("plain")
        });
        let values = [
            (TEXTS[0], front.unwrap_or_default()),
            (TEXTS[1], side(&self.back_text).unwrap_or_default()),
            (PATTERNS, patterns.join("/")),
            (SHERDS, Vec::from_iter(sherds).join("/")),
        ];
        let given = values.iter().filter(|(_, value)| !value.is_empty());
        Some(Properties::new(given.map(|(key, value)| (*key, &**value))))
            .filter(|own| *own != Properties::default())
    }
}

fn items(list: Option<&Value>) -> impl Iterator<Item = &Value> {
    if let Some(Value::List(items)) = list { items.iter() } else { [].iter() }
}

/// A string that can be a marking's field.
fn name(value: &Value) -> Option<&str> {
    let is_plain = |own: &&str| {
        own.len() <= MAX_NAME_BYTES
            && own.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_:.-".contains(&byte))
    };
    value.as_str().filter(is_plain)
}

fn layer(layer: &Value) -> Option<String> {
    if let Some(short) = field(layer, "Pattern") {
        let (dye, ..) = DYES.get(usize::try_from(field(layer, "Color")?.as_i64()?).ok()?)?;
        let mut words = OLD_PATTERNS.split(' ');
        words.find(|word| Some(*word) == short.as_str())?;
        return Some(format!("{dye}/{}", words.next()?));
    }
    let pattern = field(layer, "pattern")?;
    let pattern =
        name(field(pattern, "asset_id").unwrap_or(pattern))?.trim_start_matches("minecraft:");
    Some(format!("{}/{pattern}", name(field(layer, "color")?)?))
}

/// One side of a sign, unless that is blank.
fn text<'a>(
    lines: impl Iterator<Item = &'a Value>,
    dye: Option<&Value>,
    glows: Option<&Value>,
    version: Option<i32>,
) -> Option<String> {
    let lines = Vec::from_iter(lines.take(4).map(|line| {
        let json = line
            .as_str()
            .filter(|_| version < Some(NBT_TEXT))
            .and_then(|own| serde_json_lenient::from_str(own).ok());
        let component =
            json.or_else(|| serde_json_lenient::to_value(line).ok()).unwrap_or_default();
        let mut letters = Vec::new();
        add_letters(&component, None, &mut letters);
        encode_line(&letters)
    }));
    let finish = if glows.and_then(Value::as_i64) > Some(0) { "glowing" } else { "matt" };
    let dye = dye.and_then(name).unwrap_or("black");
    lines.iter().any(|line| !line.is_empty()).then(|| format!("{dye}/{finish}/{}", lines.join("/")))
}

/// The letters of a text component, each in its colour, without its other styles and its actions.
fn add_letters(component: &Json, inherited: Option<[u8; 3]>, letters: &mut Vec<Letter>) {
    let text = match component {
        Json::Null => return,
        Json::Array(parts) => {
            return parts.iter().for_each(|own| add_letters(own, inherited, letters));
        }
        Json::Object(fields) => {
            let named =
                |name: &str| TEXT_COLORS.iter().find(|(own, _)| *own == name).map(|(_, rgb)| *rgb);
            let color =
                component["color"].as_str().and_then(|own| named(own).or(parse_color(own).ok()));
            let own = ["text", "", "fallback", "translate", "keybind"]
                .into_iter()
                .find_map(|key| fields.get(key));
            let parts = own.into_iter().chain(fields.get("extra"));
            return parts.for_each(|part| add_letters(part, color.or(inherited), letters));
        }
        Json::String(text) => text.clone(),
        other => other.to_string(),
    };
    let (mut color, mut characters) = (inherited, text.chars());
    while let Some(character) = characters.next().filter(|_| letters.len() < MAX_LINE_LETTERS) {
        // It and the character after it choose a style.
        if character != '§' {
            letters.push(Letter { character, color });
        } else if let Some(code) = characters.next() {
            let coded = code.to_digit(16).map(|number| TEXT_COLORS[number as usize].1);
            color = if code == 'r' { inherited } else { coded.or(color) };
        }
    }
}
