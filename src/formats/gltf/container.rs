//! The GLB container. Its JSON comes first but is known last, so the binary data waits in a file.
//!
//! ```text
//! header   | "glTF" | version 2 | the file's length |      little-endian words
//! chunk    | length | "JSON" | text, padded to a word with spaces |
//! chunk    | length | "BIN\0" | data, padded with zeros |       left out if empty
//! ```

use std::{
    fs::File,
    io::{self, Seek, Write},
    path::{Path, PathBuf},
};

use crate::{Error, Result};

const VERSION: u32 = 2;
const WORD: usize = 4;
const HEADER_BYTES: u64 = 12;
const CHUNK_HEADER_BYTES: u64 = 8;

pub(super) struct Container {
    spool: File,
    folder: PathBuf,
    data_bytes: u32,
}

impl Container {
    pub fn new(folder: PathBuf) -> Result<Self> {
        let spool = tempfile::tempfile_in(&folder).map_err(|error| no_room(&folder, &error))?;
        Ok(Self { spool, folder, data_bytes: 0 })
    }

    pub fn data_bytes(&self) -> u32 {
        self.data_bytes
    }

    /// Adds binary data and returns its offset, which is a multiple of a word.
    pub fn append(&mut self, mut data: Vec<u8>) -> Result<u32> {
        data.resize(data.len().next_multiple_of(WORD), 0);
        let end = length_word(u64::from(self.data_bytes) + data.len() as u64)?;
        self.spool.write_all(&data).map_err(|error| no_room(&self.folder, &error))?;
        Ok(std::mem::replace(&mut self.data_bytes, end))
    }

    pub fn write(mut self, mut json: Vec<u8>, mut output: impl Write) -> Result<()> {
        json.resize(json.len().next_multiple_of(WORD), b' ');
        let chunks = [json.len() as u64, self.data_bytes.into()];
        let chunks = chunks.iter().filter(|&&bytes| bytes > 0);
        let length = length_word(
            HEADER_BYTES + chunks.map(|bytes| CHUNK_HEADER_BYTES + bytes).sum::<u64>(),
        )?;

        let mut write = || {
            output.write_all(&[*b"glTF", VERSION.to_le_bytes(), length.to_le_bytes()].concat())?;
            output.write_all(&[(json.len() as u32).to_le_bytes(), *b"JSON"].concat())?;
            output.write_all(&json)?;
            if self.data_bytes > 0 {
                output.write_all(&[self.data_bytes.to_le_bytes(), *b"BIN\0"].concat())?;
                self.spool.rewind()?;
                io::copy(&mut self.spool, &mut output)?;
            }
            output.flush()
        };
        write().map_err(Error::Output)
    }
}

fn length_word(bytes: u64) -> Result<u32> {
    u32::try_from(bytes).map_err(|_| {
        Error::invalid(
            "the mesh passes the 4 GiB that a .glb file can hold; export a part of the world, such as one region file",
        )
    })
}

fn no_room(folder: &Path, error: &io::Error) -> Error {
    let problem =
        format!("cannot hold a temporary file ({error}); make room there or choose another folder");
    Error::File { path: folder.into(), problem }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neither_data_nor_json_may_take_the_file_past_4_gib() {
        let mut container = Container::new(std::env::temp_dir()).unwrap();
        container.data_bytes = u32::MAX - 35;
        assert!(container.append(vec![0; 36]).unwrap_err().to_string().contains("4 GiB"));

        let mut output = Vec::new();
        let refusal = container.write(b"{ } ".repeat(2), &mut output).unwrap_err();
        assert!(refusal.to_string().contains("4 GiB") && output.is_empty());
    }
}
