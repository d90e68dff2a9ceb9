//! Values that depend on a block's properties, as in `0 lit=true?13` or `wheat_stage{age}`.

use std::{
    hash::{Hash, Hasher},
    str::FromStr,
};

use super::state::Properties;
use crate::{Error, Result};

/// Terms in order; of those whose condition holds, the last wins.
#[derive(Clone, Debug, Hash)]
pub(crate) struct Rule<T>(Vec<Term<T>>);

#[derive(Clone, Debug, Hash)]
struct Term<T> {
    /// Each property must have one of the `|`-separated values.
    condition: Properties,
    value: Value<T>,
}

#[derive(Clone, Debug)]
enum Value<T> {
    Fixed(T),
    /// Text with `{property}` in it, and what reads that once it is filled in.
    Pattern(String, fn(&str) -> Result<T>),
}

impl<T: Hash> Hash for Value<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Fixed(value) => value.hash(state),
            Self::Pattern(text, _) => text.hash(state),
        }
    }
}

impl<T> Default for Rule<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Clone> Rule<T> {
    /// Adds a term that always holds.
    pub fn push(&mut self, value: T) {
        self.0.push(Term { condition: Properties::default(), value: Value::Fixed(value) });
    }

    /// The values of the terms that hold, in order. A pattern that gives no valid value is left out.
    pub fn matches(&self, properties: &Properties) -> impl DoubleEndedIterator<Item = T> {
        let holds = |term: &&Term<T>| {
            term.condition
                .iter()
                .all(|(name, values)| values.split('|').any(|value| value == properties.get(name)))
        };
        self.0.iter().filter(holds).filter_map(|term| match &term.value {
            Value::Fixed(value) => Some(value.clone()),
            Value::Pattern(pattern, parse) => {
                let fill =
                    |text: String, (name, value)| text.replace(&format!("{{{name}}}"), value);
                parse(&properties.iter().fold(pattern.clone(), fill)).ok()
            }
        })
    }

    /// Whether any term depends on `property`, and if a `value` is given, names that.
    pub fn mentions(&self, property: &str, value: Option<&str>) -> bool {
        self.0.iter().any(|term| {
            let values = term.condition.get(property);
            let is_filled_in = || {
                matches!(&term.value, Value::Pattern(text, _) if text.contains(&format!("{{{property}}}")))
            };
            match value {
                Some(value) => values.split('|').any(|own| own == value),
                None => !values.is_empty() || is_filled_in(),
            }
        })
    }

    pub fn resolve(&self, properties: &Properties) -> Option<T> {
        self.matches(properties).next_back()
    }
}

impl<T> Rule<T> {
    /// Adds the terms of `later`, which win over these wherever `condition` holds too.
    pub fn append_where(&mut self, condition: &Properties, later: Self) {
        let narrowed = |term: Term<T>| Term { condition: term.condition.or(condition), ..term };
        self.0.extend(later.0.into_iter().map(narrowed));
    }

    pub fn fixed_values(&self) -> impl Iterator<Item = &T> {
        self.0.iter().filter_map(|term| match &term.value {
            Value::Fixed(value) => Some(value),
            Value::Pattern(..) => None,
        })
    }

    /// The values that have no property to fill in.
    #[cfg(feature = "tables")]
    pub fn fixed_values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.0.iter_mut().filter_map(|term| match &mut term.value {
            Value::Fixed(value) => Some(value),
            Value::Pattern(..) => None,
        })
    }
}

impl<T: FromStr<Err = Error>> FromStr for Rule<T> {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::from_terms(text.split_whitespace())
    }
}

impl<T: FromStr<Err = Error>> Rule<T> {
    pub fn from_terms<'a>(terms: impl Iterator<Item = &'a str>) -> Result<Self> {
        let terms = terms.map(|term| {
            let (condition, value) = term.split_once('?').unwrap_or(("", term));
            let value = match value.contains('{') {
                true => Value::Pattern(value.to_owned(), T::from_str),
                false => Value::Fixed(value.parse()?),
            };
            Ok(Term { condition: condition.replace('&', ",").parse()?, value })
        });
        terms.collect::<Result<_>>().map(Self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::block::definition::Level;

    #[test]
    fn the_last_term_that_holds_wins() {
        let rule: Rule<Level> = "1 lit=true?{power} lit=true&mode=a|b?9".parse().unwrap();
        let level = |properties: &str| rule.resolve(&properties.parse().unwrap()).unwrap().0;
        assert_eq!(level("lit=false power=4"), 1);
        assert_eq!(level("lit=true power=4 mode=c"), 4);
        assert_eq!(level("lit=true power=4 mode=b"), 9);
        assert_eq!(level("lit=true power=99"), 1);
    }
}
