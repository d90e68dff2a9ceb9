//! Blockstate files: which models each state of a block shows, and how they are turned.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, de::Error};
use serde_json_lenient::{Map, Value};

use super::{location::Location, renames::Alias};
use crate::block::model::Turn;
use crate::formats::json::{Quarters, Scalar};

/// Before this pack format, that of 1.21.5, `!a|b` meant neither.
const NEGATES_ONE_VALUE: u64 = 55;

#[derive(Default, Deserialize)]
#[serde(expecting = "an object with variants or multipart")]
pub(super) struct Blockstate {
    #[serde(default, deserialize_with = "variants")]
    variants: Vec<Case>,
    #[serde(default)]
    multipart: Vec<Case>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with apply")]
struct Case {
    when: Option<Condition>,
    #[serde(deserialize_with = "one_or_more")]
    apply: Vec<Placement>,
}

/// A model as a blockstate uses it.
#[derive(Clone, Deserialize)]
#[serde(expecting = "an object with a model")]
pub(super) struct Placement {
    pub model: Location,
    #[serde(default)]
    x: Quarters,
    #[serde(default)]
    y: Quarters,
    #[serde(default)]
    z: Quarters,
    #[serde(default)]
    uvlock: Scalar<bool>,
    weight: Option<Scalar<u32>>,
}

/// Holds if everything in it does.
#[derive(Default, Deserialize)]
#[serde(expecting = "an object of conditions")]
struct Condition {
    #[serde(rename = "AND", default)]
    all: Vec<Condition>,
    #[serde(rename = "OR")]
    any: Option<Vec<Condition>>,
    /// For each property, values as `a|!b`, of which one must hold. `!` negates the one value.
    #[serde(flatten)]
    values: BTreeMap<String, Scalar<String>>,
}

impl Blockstate {
    /// The parts of the state's model, each a list to pick one from. `None` if this file does not
    /// describe the state. `format` is its pack's.
    pub fn parts(&self, state: &Alias, format: u64) -> Option<Vec<&[Placement]>> {
        let conditions = self.variants.iter().chain(&self.multipart).flat_map(|case| &case.when);
        if let Some(property) = state.must_test
            && !conditions.into_iter().any(|when| when.values.contains_key(property))
        {
            return None;
        }
        // A world may be older than a property, and then any of its values will do.
        let variant = [false, true].into_iter().find_map(|if_absent| {
            self.variants.iter().find(|case| case.holds(state, format, if_absent))
        });
        if let Some(variant) = variant {
            return Some(vec![&variant.apply]);
        }
        let parts = self.multipart.iter().filter(|case| case.holds(state, format, false));
        (!self.multipart.is_empty()).then(|| parts.map(|case| &case.apply[..]).collect())
    }
}

impl Case {
    fn holds(&self, state: &Alias, format: u64, if_absent: bool) -> bool {
        self.when.as_ref().is_none_or(|when| when.holds(state, format, if_absent))
    }
}

impl Condition {
    /// `if_absent` is the outcome of comparing a property that the state does not have.
    fn holds(&self, state: &Alias, format: u64, if_absent: bool) -> bool {
        let holds = |inner: &Self| inner.holds(state, format, if_absent);
        let is_met = |(property, Scalar(values)): (&String, &Scalar<String>)| {
            let has = |value: &str| {
                state.has(property, value.trim_start_matches('!')).unwrap_or(if_absent)
            };
            match values.rfind('!') == Some(0) && format < NEGATES_ONE_VALUE {
                true => !values.split('|').any(has),
                false => values.split('|').any(|value| has(value) != value.starts_with('!')),
            }
        };
        self.values.iter().all(is_met)
            && self.all.iter().all(holds)
            && self.any.as_ref().is_none_or(|any| any.iter().any(holds))
    }

    /// Of a key such as `facing=north,lit=true`. The keys `""` and `normal` always hold.
    fn of_variant(key: &str) -> Self {
        let pairs = key.split(',').filter_map(|pair| pair.split_once('='));
        let values = pairs.map(|(name, value)| (name.trim().into(), Scalar(value.trim().into())));
        Self { values: values.collect(), ..Self::default() }
    }
}

impl Placement {
    pub fn turn(&self) -> Turn {
        let quarters = [self.x, self.y, self.z].map(|Quarters(count)| count.into());
        Turn { quarters, lock_uv: self.uvlock.0 }
    }

    pub fn weight(&self) -> u32 {
        self.weight.map_or(1, |Scalar(weight)| weight.max(1))
    }
}

fn variants<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Case>, D::Error> {
    let case = |(key, value): (String, Value)| {
        let apply = one_or_more(value).map_err(D::Error::custom)?;
        Ok(Case { when: Some(Condition::of_variant(&key)), apply })
    };
    Map::deserialize(deserializer)?.into_iter().map(case).collect()
}

fn one_or_more<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Placement>, D::Error> {
    match Value::deserialize(deserializer)? {
        Value::Array(list) if list.is_empty() => Err(Error::custom("a list of models is empty")),
        list @ Value::Array(_) => Vec::deserialize(list),
        one => Placement::deserialize(one).map(|placement| vec![placement]),
    }
    .map_err(D::Error::custom)
}
