//! Builds the NBT of chunks, with none of the reader's code.

use fastnbt::{LongArray, Value, nbt};

pub const STONE: &str = "minecraft:stone";

/// Sets fields of a compound.
pub fn with(compound: Value, fields: Value) -> Value {
    let (Value::Compound(mut all), Value::Compound(fields)) = (compound, fields) else {
        panic!("both must be compounds");
    };
    all.extend(fields);
    Value::Compound(all)
}

/// A finished chunk of 1.20.
pub fn chunk([x, z]: [i32; 2], sections: Vec<Value>) -> Value {
    nbt!({ "DataVersion": 3700, "xPos": x, "zPos": z, "Status": "minecraft:full", "isLightOn": 1_i8, "sections": sections })
}

/// A chunk from before 1.18, whose fields are under `Level`.
pub fn old_chunk(version: i32, [x, z]: [i32; 2], fields: Value) -> Value {
    nbt!({ "DataVersion": version, "Level": (with(nbt!({ "xPos": x, "zPos": z }), fields)) })
}

/// A chunk of 1.12, whose blocks are numbers.
pub fn numbered_chunk(position: [i32; 2]) -> Value {
    old_chunk(1343, position, nbt!({ "Sections": [{ "Y": 0_i8, "Blocks": [B; 1] }] }))
}

/// A finished chunk with one section of `block`, at height 0.
pub fn filled_chunk(position: [i32; 2], block: &str) -> Value {
    chunk(position, vec![filled_section(0, block)])
}

pub fn filled_section(y: i8, block: &str) -> Value {
    nbt!({ "Y": y, "block_states": { "palette": [{ "Name": block }] } })
}

/// A section at height 0 whose cells take the entries of `palette` in turn.
pub fn cycling_section(palette: Vec<Value>) -> Value {
    let data = pack((0..4096).map(|cell| cell % palette.len()), 4, Longs::Padded);
    nbt!({ "Y": 0_i8, "block_states": { "palette": palette, "data": data } })
}

#[derive(Clone, Copy, Debug)]
pub enum Longs {
    Padded,
    Spanning,
}

/// Packs one bit at a time.
pub fn pack(indices: impl Iterator<Item = usize>, bits: usize, layout: Longs) -> Value {
    let mut longs = Vec::new();
    let mut used = 64;
    for index in indices {
        if matches!(layout, Longs::Padded) && used + bits > 64 {
            used = 64;
        }
        for bit in 0..bits {
            if used == 64 {
                longs.push(0);
                used = 0;
            }
            *longs.last_mut().unwrap() |= (index as i64 >> bit & 1) << used;
            used += 1;
        }
    }
    Value::LongArray(LongArray::new(longs))
}
