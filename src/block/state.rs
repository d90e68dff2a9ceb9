//! A block's name with the values of its properties, as text.

use std::{fmt, str::FromStr};

use crate::{Error, Result};

/// `name` with the `minecraft` namespace, unless it has one of its own.
pub(crate) fn namespaced(name: &str) -> String {
    if name.contains(':') { name.to_owned() } else { format!("minecraft:{name}") }
}

/// Property values, sorted by name.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "workers", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Properties(Vec<(Box<str>, Box<str>)>);

impl Properties {
    /// Of two values for one name, the later wins.
    pub fn new<'a>(pairs: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let sorted: std::collections::BTreeMap<_, _> = pairs.into_iter().collect();
        Self(sorted.into_iter().map(|(name, value)| (name.into(), value.into())).collect())
    }

    /// The value of `name`, or the empty string.
    pub fn get(&self, name: &str) -> &str {
        self.iter().find(|(key, _)| *key == name).map_or("", |(_, value)| value)
    }

    pub fn is(&self, name: &str) -> bool {
        self.get(name) == "true"
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (&**name, &**value))
    }

    /// These values, and `defaults` for the names that have none.
    pub fn or(&self, defaults: &Self) -> Self {
        Self::new(defaults.iter().chain(self.iter()))
    }
}

/// Reads `name=value` pairs, apart by commas or spaces.
impl FromStr for Properties {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let pairs = text.split([',', ' ']).filter(|pair| !pair.is_empty()).map(|pair| {
            pair.split_once('=')
                .filter(|(name, value)| !name.is_empty() && !value.is_empty())
                .ok_or_else(|| Error::invalid(format!("`{pair}` is not written as name=value")))
        });
        Ok(Self::new(pairs.collect::<Result<Vec<_>>>()?))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "workers", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct State {
    /// With its namespace.
    pub name: String,
    pub properties: Properties,
}

impl FromStr for State {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (name, list) = text.trim().split_once('[').unwrap_or((text.trim(), "]"));
        match list.strip_suffix(']') {
            Some(list) if !name.is_empty() && !name.contains(char::is_whitespace) => {
                Ok(Self { name: namespaced(name), properties: list.parse()? })
            }
            _ => Err(Error::invalid(format!("`{text}` is not a block state like oak_log[axis=y]"))),
        }
    }
}

impl fmt::Display for State {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.name)?;
        let pairs: Vec<_> =
            self.properties.iter().map(|(name, value)| [name, value].join("=")).collect();
        if pairs.is_empty() { Ok(()) } else { write!(formatter, "[{}]", pairs.join(",")) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn states_print_with_a_namespace_and_sorted_properties() {
        let printed = |text: &str| text.parse::<State>().unwrap().to_string();
        assert_eq!(
            printed(" lever[powered=true, face=wall] "),
            "minecraft:lever[face=wall,powered=true]"
        );
        assert_eq!(printed("mod:gear[]"), "mod:gear");
    }

    #[test]
    fn malformed_states_are_refused() {
        for text in ["", "[a=b]", "log[axis=y", "log[axis]", "log[=y]", "oak log"] {
            assert!(text.parse::<State>().is_err(), "{text}");
        }
    }
}
