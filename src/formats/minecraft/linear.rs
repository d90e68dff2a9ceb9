//! The Linear region file of some servers: a table and all 1,024 chunks in one Zstandard frame.

use std::{
    collections::VecDeque,
    fs::File,
    io::{self, BufReader, Read},
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
    time::SystemTime,
};

use parking_lot::Mutex;
use ruzstd::decoding::StreamingDecoder;

use super::region::FileFault;
use crate::formats::nbt;

const SIGNATURE: [u8; 8] = [0xc3, 0xff, 0x13, 0x18, 0x3c, 0xca, 0x9d, 0x9a];
const HEADER_BYTES: usize = 32;
const MAX_INFLATED_BYTES: u64 = 1 << 30;
/// Enough for the regions around a camera, and for one to each thread that scans a world.
const KEPT_REGIONS: usize = 16;

/// Each slot's NBT data, in LZ4. It is empty where there is no chunk.
type Chunks = Result<Vec<Vec<u8>>, String>;
/// A file as it was at one time.
type Key = (PathBuf, u64, Option<SystemTime>);

pub(super) fn is_linear(start: &[u8]) -> bool {
    start.starts_with(&SIGNATURE)
}

/// No chunk can be read without those before it, so the latest regions are kept.
#[derive(Default)]
pub(super) struct Cache(Mutex<VecDeque<(Key, Arc<OnceLock<Chunks>>)>>);

impl Cache {
    pub fn chunk(&self, path: &Path, slot: usize) -> Result<Option<Vec<u8>>, FileFault> {
        let metadata = path.metadata()?;
        let key = (path.to_owned(), metadata.len(), metadata.modified().ok());
        let region = {
            let mut kept = self.0.lock();
            let known = kept.iter().position(|(own, _)| *own == key).and_then(|at| kept.remove(at));
            kept.push_front(known.unwrap_or((key, Arc::default())));
            kept.truncate(KEPT_REGIONS);
            kept[0].1.clone()
        };
        let file = File::open(path)?;
        let chunks = region
            .get_or_init(|| read_chunks(file))
            .as_ref()
            .map_err(|problem| FileFault::Linear(problem.clone()))?;
        Ok(lz4_flex::decompress_size_prepended(&chunks[slot]).ok())
    }
}

/// The length of each slot's data, and the stream that has those in turn.
pub(super) fn open(file: File) -> Result<(Vec<u32>, impl Read), String> {
    let (mut file, mut header) = (BufReader::new(file), [0; HEADER_BYTES]);
    file.read_exact(&mut header).map_err(damaged)?;
    if let version @ (0 | 3..) = header[SIGNATURE.len()] {
        return Err(format!(
            "it is a Linear file of version {version}, and only 1 and 2 are read; convert it to .mca"
        ));
    }
    let mut stream =
        StreamingDecoder::new(file).map_err(|error| damaged(io::Error::other(error)))?;
    // Each is a length and a date.
    let mut table = [[[0; 4]; 2]; 1024];
    stream.read_exact(table.as_flattened_mut().as_flattened_mut()).map_err(damaged)?;
    let lengths = Vec::from_iter(table.map(|[length, _]| u32::from_be_bytes(length)));
    if lengths.iter().copied().map(u64::from).sum::<u64>() > MAX_INFLATED_BYTES {
        return Err("it is larger than the limit of 1 GiB once inflated".into());
    }
    Ok((lengths, stream))
}

fn read_chunks(file: File) -> Chunks {
    let (lengths, mut stream) = open(file)?;
    let read = |length: u32| {
        let bytes = nbt::read_bounded(stream.by_ref().take(length.into()))
            .map_err(|error| damaged(io::Error::other(error)))?;
        match length {
            _ if bytes.len() < length as usize => Err(damaged(io::ErrorKind::UnexpectedEof.into())),
            0 => Ok(Vec::new()),
            _ => Ok(lz4_flex::compress_prepend_size(&bytes).as_slice().to_vec()),
        }
    };
    lengths.into_iter().map(read).collect()
}

fn damaged(error: io::Error) -> String {
    format!("its Linear data is cut short or damaged ({error})")
}
