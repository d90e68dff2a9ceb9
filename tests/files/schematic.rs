//! Writes schematics, with none of the reader's code.

use std::collections::HashMap;

use fastnbt::{ByteArray, Value, nbt};
use voxlean::Schematic;

use crate::{
    builds::points,
    nbt::{Longs, pack},
    save::Compression,
};

pub fn open(nbt: &Value) -> voxlean::Result<Schematic> {
    Schematic::from_bytes("test", &Compression::Gzip.apply(nbt))
}

/// A box of blocks or of biomes.
#[derive(Clone, Debug)]
pub struct Grid {
    pub size: [i32; 3],
    pub palette: Vec<String>,
    /// X runs fastest, then Z, then Y.
    pub indices: Vec<usize>,
}

impl Grid {
    pub fn new(size: [i32; 3], palette: &[&str], indices: &[usize]) -> Self {
        let palette = palette.iter().map(|&name| name.to_owned()).collect();
        Self { size, palette, indices: indices.to_vec() }
    }

    /// Version 1 or 2.
    pub fn sponge(&self, version: i32) -> Value {
        let [width, height, length] = self.size.map(|side| side as i16);
        nbt!({
            "Version": version, "Width": width, "Height": height, "Length": length,
            "Offset": [I; -7, 64, 3], "Palette": (self.numbering()), "BlockData": (self.varints()),
        })
    }

    /// Version 3.
    pub fn nested_sponge(&self, biomes: Option<&Self>) -> Value {
        let [width, height, length] = self.size.map(|side| side as i16);
        let container =
            |grid: &Self| nbt!({ "Palette": (grid.numbering()), "Data": (grid.varints()) });
        let mut fields = nbt!({
            "Version": 3, "Width": width, "Height": height, "Length": length,
            "Blocks": (container(self)),
        });
        if let Some(biomes) = biomes {
            fields = crate::nbt::with(fields, nbt!({ "Biomes": (container(biomes)) }));
        }
        nbt!({ "Schematic": fields })
    }

    /// A Litematica region from the corner at `position`, whose size has these signs.
    pub fn region(&self, position: [i32; 3], signs: [i32; 3]) -> Value {
        let vector = |[x, y, z]: [i32; 3]| nbt!({ "x": x, "y": y, "z": z });
        let bits = (2..).find(|bits| 1 << bits >= self.palette.len()).unwrap();
        nbt!({
            "Position": (vector(position)),
            "Size": (vector([0, 1, 2].map(|axis| self.size[axis] * signs[axis]))),
            "BlockStatePalette": (self.compounds()),
            "BlockStates": (pack(self.indices.iter().copied(), bits, Longs::Spanning)),
        })
    }

    pub fn structure(&self) -> Value {
        let placed = |(pos, &state): ([i32; 3], &usize)| nbt!({ "pos": (pos.to_vec()), "state": (state as i32) });
        let blocks: Vec<Value> = points(self.size).zip(&self.indices).map(placed).collect();
        nbt!({ "size": (self.size.to_vec()), "palette": (self.compounds()), "blocks": blocks })
    }

    /// In every format and version.
    pub fn files(&self) -> [Value; 5] {
        let regions = litematic(vec![self.region([5, -9, 100], [1, -1, -1])]);
        [self.sponge(1), self.sponge(2), self.nested_sponge(None), regions, self.structure()]
    }

    pub fn numbering(&self) -> Value {
        Value::Compound(self.palette.iter().cloned().zip((0..).map(Value::Int)).collect())
    }

    pub fn varints(&self) -> Value {
        let bytes = self.indices.iter().flat_map(|&index| match index {
            0..128 => vec![index as i8],
            _ => vec![(index | 0x80) as i8, (index >> 7) as i8],
        });
        Value::ByteArray(ByteArray::new(bytes.collect()))
    }

    fn compounds(&self) -> Vec<Value> {
        let compound = |state: &String| {
            let Some((name, list)) = state.split_once('[') else { return nbt!({ "Name": state }) };
            let pairs =
                list.trim_end_matches(']').split(',').filter_map(|pair| pair.split_once('='));
            nbt!({ "Name": name, "Properties": (pairs.collect::<HashMap<_, _>>()) })
        };
        self.palette.iter().map(compound).collect()
    }
}

pub fn litematic(regions: Vec<Value>) -> Value {
    let regions = (0..).map(|number| format!("region {number}")).zip(regions);
    nbt!({ "Version": 6, "MinecraftDataVersion": 3700, "Regions": (Value::Compound(regions.collect())) })
}
