//! JSON as leniently as the game reads it.

use std::{fmt::Display, str::FromStr};

use serde::{
    Deserialize, Deserializer,
    de::{DeserializeOwned, Error},
};
use serde_json_lenient::Value;

pub(super) const MAX_MEBIBYTES: u64 = 4;

/// Takes a byte-order mark, comments, trailing commas, repeated keys and text after the end.
pub(super) fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, String> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let value = Value::deserialize(&mut serde_json_lenient::Deserializer::from_str(&text))
        .map_err(|error| format!("it is not JSON ({error})"))?;
    T::deserialize(value).map_err(|error| format!("its contents are malformed ({error})"))
}

/// A number, boolean or word, whether in quotes or not.
#[derive(Clone, Copy, Default)]
pub(super) struct Scalar<T>(pub T);

impl<'de, T: FromStr<Err: Display>> Deserialize<'de> for Scalar<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = match Value::deserialize(deserializer)? {
            Value::String(text) => text,
            Value::Bool(flag) => flag.to_string(),
            Value::Number(number) => number.as_f64().unwrap_or_default().to_string(),
            _ => return Err(D::Error::custom("expected a number, a boolean or a string")),
        };
        let value = text.trim().parse();
        value.map(Self).map_err(|error| D::Error::custom(format!("`{text}`: {error}")))
    }
}

/// A rotation by a multiple of 90°, as 0 to 3 quarters.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(try_from = "Scalar<i32>")]
pub(super) struct Quarters(pub u8);

impl TryFrom<Scalar<i32>> for Quarters {
    type Error = String;

    fn try_from(Scalar(degrees): Scalar<i32>) -> Result<Self, String> {
        match degrees % 90 {
            0 => Ok(Self((degrees / 90).rem_euclid(4) as u8)),
            _ => Err(format!("a rotation of {degrees}° is not a multiple of 90°")),
        }
    }
}
