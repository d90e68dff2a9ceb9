//! How serde writes some fields of the messages between two instances of one program.

/// A slice as its bytes, so that reading it is one copy.
pub(crate) mod pod {
    use bytemuck::Pod;
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    pub fn serialize<T: Pod, S: Serializer>(items: &[T], to: S) -> Result<S::Ok, S::Error> {
        to.serialize_bytes(bytemuck::cast_slice(items))
    }

    pub fn deserialize<'de, T: Pod, D: Deserializer<'de>>(from: D) -> Result<Box<[T]>, D::Error> {
        let bytes = <&[u8]>::deserialize(from)?;
        match bytes.len() % size_of::<T>() {
            0 => Ok(bytemuck::pod_collect_to_vec(bytes).into()),
            _ => Err(Error::custom("an item is cut off")),
        }
    }
}

pub(crate) mod vector {
    use glam::IVec3;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<S: Serializer>(vector: &IVec3, to: S) -> Result<S::Ok, S::Error> {
        vector.to_array().serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<IVec3, D::Error> {
        Deserialize::deserialize(from).map(IVec3::from_array)
    }
}
