//! Which properties a block has, and which values they take.

use std::{collections::BTreeSet, sync::LazyLock};

use rustc_hash::FxHashMap;

use super::{Block, Shape, vanilla};
use crate::{Error, Result};

type Values<'a> = BTreeSet<&'a str>;

/// The properties that Minecraft's blocks of each shape have between them, with all their values.
static FAMILIES: LazyLock<FxHashMap<Shape, FxHashMap<String, Values<'static>>>> =
    LazyLock::new(|| {
        let mut families: FxHashMap<_, FxHashMap<_, Values>> = FxHashMap::default();
        for block in vanilla::blocks() {
            for &shape in block.shape.fixed_values().filter(|shape| shape.has_properties()) {
                for (property, _) in block.defaults.iter() {
                    let values =
                        families.entry(shape).or_default().entry(property.into()).or_default();
                    values.extend(vanilla::values(&block.name, property));
                }
            }
        }
        families
    });

impl Block {
    /// Fails, saying what there is instead, unless it has this property with this value.
    pub(super) fn check_property(&self, property: &str, value: &str) -> Result<()> {
        let name = &self.name;
        let values = match (self.defaults.get(property), self.is_vanilla) {
            _ if let Some(values) = self.declared.get(property) => {
                values.iter().map(String::as_str).collect()
            }
            _ if self.rules_mention(property, Some(value)) => return Ok(()),
            ("", _) if self.rules_mention(property, None) => return Ok(()),
            ("", true) => Values::new(),
            ("", false) => self.values_by_shape(property),
            (default, true) if vanilla::values(name, property).any(|own| own == default) => {
                vanilla::values(name, property).collect()
            }
            // A table's default state lists no other values.
            _ => return Ok(()),
        };
        if values.contains(value) {
            return Ok(());
        }
        let listed = |mut items: Vec<&str>| {
            items.sort_by_key(|item| item.parse::<u8>().ok());
            items.join(", ")
        };
        let known = Vec::from_iter(self.defaults.iter().map(|(property, _)| property));
        Err(Error::invalid(match (values.is_empty(), known.is_empty()) {
            (false, _) => format!(
                "the `{property}` of {name} cannot be `{value}`; choose from {}",
                listed(Vec::from_iter(values))
            ),
            (true, false) => {
                format!("{name} has no property `{property}`; choose from {}", listed(known))
            }
            (true, true) => format!("{name} has no property `{property}`; leave it out"),
        }))
    }

    /// What its maker cannot have meant.
    pub(super) fn slips(&self) -> impl Iterator<Item = String> {
        let is_odd = |word: &&String| {
            word.is_empty() || !word.chars().all(|own| own.is_alphanumeric() || "_-.".contains(own))
        };
        let words =
            self.declared.iter().flat_map(|(property, values)| values.iter().chain([property]));
        let odd = words.filter(is_odd).map(|word| {
            format!("`{word}` cannot be written in a state; use letters, digits and _")
        });
        let unmet =
            self.conditions.iter().filter(|(property, value)| match self.declared.get(property) {
                Some(values) => !values.contains(value),
                None => !self.values_by_shape(property).contains(&**value),
            });
        let unmet = unmet.map(|(property, value)| {
            format!("no state has {property}={value}; declare that property and value")
        });
        odd.chain(unmet).map(|slip| format!("{}: {slip}", self.name))
    }

    fn values_by_shape(&self, property: &str) -> Values<'static> {
        if property == "waterlogged" {
            return Values::from(["false", "true"]);
        }
        let families = self.shape.fixed_values().filter_map(|shape| FAMILIES.get(shape));
        families.filter_map(|family| family.get(property)).flatten().copied().collect()
    }

    fn rules_mention(&self, property: &str, value: Option<&str>) -> bool {
        self.shape.mentions(property, value)
            || self.parts.mentions(property, value)
            || self.textures.mentions(property, value)
            || self.opacity.mentions(property, value)
            || self.emission.mentions(property, value)
            || self.tint.mentions(property, value)
    }
}

impl Shape {
    fn has_properties(self) -> bool {
        !matches!(
            self,
            Self::Air | Self::Barrier | Self::Cube | Self::Glass | Self::Cross | Self::Box { .. }
        )
    }
}
