//! `inspect --find`: where a block is. However many there are, only the first few places are kept.

use std::collections::{BTreeSet, BinaryHeap};

use glam::IVec3;
use parking_lot::Mutex;
use voxlean::{BlockId, Blocks, Column, ColumnPos};

use crate::{Result, census::Census, console};

/// How alike two names must be, from 0 to 1, for one to be offered in place of the other.
const LEAST_LIKENESS: f64 = 0.7;
const MAX_SUGGESTIONS: usize = 3;

pub struct Search {
    blocks: Blocks,
    /// Today's name if the table knows the block, and otherwise as it was given.
    name: String,
    properties: Vec<(String, String)>,
    /// Places are in order of their distance from here, and then of X, Y and Z.
    centre: Option<IVec3>,
    limit: usize,
    places: Mutex<BinaryHeap<(i128, [i32; 3])>>,
}

pub struct Found {
    pub places: Vec<[i32; 3]>,
    /// Of all that match, listed or not.
    pub count: u64,
}

impl Search {
    /// `text` is a name, and the properties that must match: `oak_door[half=lower]`.
    pub fn new(
        text: &str,
        blocks: &Blocks,
        centre: Option<[i32; 3]>,
        limit: usize,
    ) -> Result<Self> {
        let text = text.trim();
        let (name, list) = text.split_once('[').unwrap_or((text, "]"));
        let property =
            |pair: &str| pair.split_once('=').map(|(key, value)| (key.into(), value.into()));
        let properties = list.strip_suffix(']').filter(|_| !name.is_empty()).and_then(|list| {
            list.split([',', ' ']).filter(|pair| !pair.is_empty()).map(property).collect()
        });
        let properties = properties.ok_or_else(|| {
            format!("`{text}` is not a block to find; write it as spawner or oak_log[axis=x]")
        })?;
        let known = blocks.present_name(name);
        // This also refuses a property or a value that the block cannot have.
        if known.is_some() && blocks.state(text)? == BlockId::AIR {
            return Err("air is wherever no block is, so it has no list; find another block".into());
        }
        Ok(Self {
            blocks: blocks.clone(),
            name: known.unwrap_or(name.into()),
            properties,
            centre: centre.map(IVec3::from),
            limit,
            places: Mutex::default(),
        })
    }

    pub fn look_in(&self, position: ColumnPos, column: &Column) {
        for (y, section) in column.sections() {
            let wanted = section.counts().map(|(block, _)| block).filter(|&own| self.matches(own));
            let wanted = Vec::from_iter(wanted);
            if wanted.is_empty() {
                continue;
            }
            let cells =
                (0..4096_u16).map(|cell| [cell, cell >> 4, cell >> 8].map(|at| at as u8 & 15));
            let origin = IVec3::from(position.section(y).min_block());
            let found = cells.filter(|&cell| wanted.contains(&section.block(cell)));
            self.keep(Vec::from_iter(found.map(|cell| origin + IVec3::from(cell.map(i32::from)))));
        }
    }

    /// `census` is of the columns that it has looked in.
    ///
    /// # Errors
    /// If neither the world nor the table has a block of that name.
    pub fn finish(self, census: &Census) -> Result<Found> {
        let is_known = self.blocks.present_name(&self.name).is_some()
            || census.states.keys().any(|&state| self.is_named(state));
        if !is_known {
            let complaint = self.complaint(census);
            // A mod's block may be rightly spelt, and only missing from this world.
            match self.name.split_once(':').is_some_and(|(space, _)| space != "minecraft") {
                true => console::warn([complaint]),
                false => return Err(complaint.into()),
            }
        }
        let matching = census.states.iter().filter(|(state, _)| self.matches(**state));
        let count = matching.map(|(_, count)| count).sum();
        let places = self.places.into_inner().into_sorted_vec();
        Ok(Found { places: places.into_iter().map(|(_, place)| place).collect(), count })
    }

    fn keep(&self, found: Vec<IVec3>) {
        let mut places = self.places.lock();
        for place in found {
            let gap = self.centre.map(|centre| place.as_i64vec3() - centre.as_i64vec3());
            let squares = gap.unwrap_or_default().to_array().map(|own| i128::from(own).pow(2));
            let entry = (squares.iter().sum(), place.to_array());
            if places.len() < self.limit {
                places.push(entry);
            } else if let Some(mut last) = places.peek_mut().filter(|last| entry < **last) {
                *last = entry;
            }
        }
    }

    fn matches(&self, state: BlockId) -> bool {
        let has = |(key, value): &(String, String)| {
            self.blocks.property(state, key).as_ref() == Some(value)
        };
        self.is_named(state) && self.properties.iter().all(has)
    }

    /// A name without a namespace that is none of Minecraft's may be any mod's.
    fn is_named(&self, state: BlockId) -> bool {
        let own = self.blocks.name(state);
        let own = self.blocks.present_name(&own).unwrap_or(own);
        own == self.name || without_namespace(&own) == self.name
    }

    /// Of names that are equally alike, the world's own are offered first.
    fn complaint(&self, census: &Census) -> String {
        let typed = without_namespace(&self.name).to_lowercase().replace(' ', "_");
        let in_world = BTreeSet::from_iter(census.states.keys().map(|&own| self.blocks.name(own)));
        let names = BTreeSet::from_iter(self.blocks.names().into_iter().chain(in_world.clone()));
        let likeness = |name: &str| {
            let own = without_namespace(name);
            let likeness = strsim::normalized_damerau_levenshtein(own, &typed);
            likeness.max(if own.contains(&typed) { LEAST_LIKENESS } else { 0.0 })
        };
        let mut alike =
            Vec::from_iter(names.iter().filter(|name| likeness(name) >= LEAST_LIKENESS));
        let rank = |name: &String| (likeness(name), in_world.contains(name));
        alike.sort_by(|a, b| rank(b).partial_cmp(&rank(a)).expect("no likeness is NaN"));
        let alike =
            alike.iter().take(MAX_SUGGESTIONS).map(|own| own.trim_start_matches("minecraft:"));
        let remedy = match Vec::from_iter(alike).join(" or ") {
            none if none.is_empty() => "`voxlean inspect` lists those of the world".into(),
            some => format!("try {some}"),
        };
        format!("no block is called `{}`; {remedy}", self.name)
    }
}

fn without_namespace(name: &str) -> &str {
    name.split_once(':').map_or(name, |(_, path)| path)
}
