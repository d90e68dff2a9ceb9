//! The Linear region file of some servers: all 1,024 chunks in one Zstandard frame behind a table
//! or, from version 3 of its header on, in a grid of buckets with a frame each.

use std::{
    collections::VecDeque,
    io::{self, BufReader, Read, Seek, SeekFrom},
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
    time::SystemTime,
};

use parking_lot::Mutex;
use ruzstd::decoding::StreamingDecoder;

use super::region::FileFault;
use crate::{FileReader, Files, formats::nbt};

const SIGNATURE: [u8; 8] = [0xc3, 0xff, 0x13, 0x18, 0x3c, 0xca, 0x9d, 0x9a];
/// After the signature and the version.
const PLAIN_HEADER_BYTES: usize = 23;
const SLOTS: usize = 1024;
const MAX_INFLATED_BYTES: u64 = 1 << 30;
/// Enough for the regions around a camera, and for one to each thread that scans a world.
const KEPT_REGIONS: usize = 16;

/// Each slot's NBT data in LZ4, if it has any.
type Chunks = Vec<Result<Option<Vec<u8>>, String>>;
/// Read by the first who asks.
type Region = Arc<OnceLock<Result<Chunks, String>>>;
/// A file as it was at one time.
type Key = (PathBuf, u64, Option<SystemTime>);

pub(super) fn is_linear(start: &[u8]) -> bool {
    start.starts_with(&SIGNATURE)
}

/// No chunk can be read without those before it, so the latest regions are kept.
#[derive(Default)]
pub(super) struct Cache(Mutex<VecDeque<(Key, Region)>>);

impl Cache {
    pub fn chunk(
        &self,
        files: &Files,
        path: &Path,
        slot: usize,
    ) -> Result<Option<Vec<u8>>, FileFault> {
        let file = files.open(path)?;
        let key = (path.to_owned(), file.length()?, file.modified());
        let region = {
            let mut kept = self.0.lock();
            let known = kept.iter().position(|(own, _)| *own == key).and_then(|at| kept.remove(at));
            kept.push_front(known.unwrap_or((key, Arc::default())));
            kept.truncate(KEPT_REGIONS);
            kept[0].1.clone()
        };
        let chunks = region.get_or_init(|| read_chunks(file)).as_ref();
        let chunk = chunks.and_then(|chunks| chunks[slot].as_ref());
        let chunk = chunk.map_err(|problem| FileFault::Linear(problem.clone()))?;
        Ok(chunk.as_ref().and_then(|packed| lz4_flex::decompress_size_prepended(packed).ok()))
    }
}

/// The slots that may hold a chunk.
pub(super) fn slots(file: FileReader) -> Result<Vec<usize>, String> {
    Ok(match Layout::read(&mut BufReader::new(file))? {
        Layout::Plain(lengths, _) => (0..SLOTS).filter(|&slot| lengths[slot] > 0).collect(),
        Layout::Buckets(buckets) => buckets.into_iter().flat_map(|own| own.slots).collect(),
    })
}

enum Layout<'a> {
    /// The length of each slot's data, and the stream that has those in turn.
    Plain(Vec<u32>, Box<dyn Read + 'a>),
    /// Those that are not empty. The header's map of chunks is not used, as some servers leave out of
    /// it the buckets that they did not open.
    Buckets(Vec<Bucket>),
}

struct Bucket {
    offset: u64,
    length: u64,
    /// In the order of its entries.
    slots: Vec<usize>,
}

impl<'a> Layout<'a> {
    fn read(file: &'a mut BufReader<FileReader>) -> Result<Self, String> {
        match bytes::<9>(file).map_err(damaged)? {
            [.., 1 | 2] => Self::plain(file).map_err(damaged),
            [.., 3] => Self::buckets(file).map_err(damaged),
            [.., version] => Err(format!(
                "it is a Linear file of version {version}, and only 1 to 3 are read; convert it to .mca"
            )),
        }
    }

    fn plain(file: &'a mut BufReader<FileReader>) -> io::Result<Self> {
        bytes::<PLAIN_HEADER_BYTES>(file)?;
        let mut stream = StreamingDecoder::new(file).map_err(io::Error::other)?;
        // Each is a length and a date.
        let length = |_| bytes::<8>(&mut stream).map(|own| (u64::from_be_bytes(own) >> 32) as u32);
        Ok(Self::Plain((0..SLOTS).map(length).collect::<io::Result<_>>()?, Box::new(stream)))
    }

    fn buckets(file: &mut BufReader<FileReader>) -> io::Result<Self> {
        // A date before it; the region's place and the map of chunks after.
        let grid = usize::from(bytes::<{ 8 + 1 + 8 + 128 }>(file)?[8]);
        if !grid.is_power_of_two() || grid > 32 {
            return Err(io::Error::other(format!("its grid is {grid} buckets wide")));
        }
        // Features, each a name and a number.
        while let [length @ 1..=u8::MAX] = bytes(file)? {
            file.seek_relative(i64::from(length) + 4)?;
        }
        let (side, mut buckets) = (32 / grid, Vec::new());
        let mut offset = file.stream_position()? + (grid * grid * 13) as u64;
        for index in 0..grid * grid {
            let length = u32::from_be_bytes(bytes(file)?).into();
            // Its level of compression, and a hash.
            bytes::<9>(file)?;
            let [x, z] = [index / grid * side, index % grid * side];
            let slots = (0..side * side).map(|at| (z + at % side) * 32 + x + at / side).collect();
            buckets.extend((length > 0).then_some(Bucket { offset, length, slots }));
            offset += length;
        }
        Ok(Self::Buckets(buckets))
    }
}

/// Damage costs the chunks from there to the end of its frame.
fn read_chunks(file: FileReader) -> Result<Chunks, String> {
    let (mut file, mut chunks) = (BufReader::new(file), vec![Ok(None); SLOTS]);
    let mut allowance = MAX_INFLATED_BYTES;
    let mut chunk = |stream: &mut dyn Read, length: u32| {
        allowance = (allowance.checked_sub(length.into())).ok_or_else(|| {
            io::Error::other("it is larger than the limit of 1 GiB once inflated")
        })?;
        let bytes = nbt::read_bounded(stream.take(length.into())).map_err(io::Error::other)?;
        match length {
            _ if bytes.len() < length as usize => Err(io::ErrorKind::UnexpectedEof.into()),
            0 => Ok(None),
            _ => Ok(Some(lz4_flex::compress_prepend_size(&bytes).as_slice().to_vec())),
        }
    };
    let mut fill = |slots: &[usize], next: &mut dyn FnMut(usize) -> io::Result<_>| {
        let mut last = Ok(None);
        for &slot in slots {
            last = last.and_then(|_| next(slot).map_err(damaged));
            chunks[slot].clone_from(&last);
        }
    };
    let buckets = match Layout::read(&mut file)? {
        Layout::Plain(lengths, mut stream) => {
            let slots = Vec::from_iter((0..SLOTS).filter(|&slot| lengths[slot] > 0));
            fill(&slots, &mut |slot| chunk(&mut stream, lengths[slot]));
            Vec::new()
        }
        Layout::Buckets(buckets) => buckets,
    };
    for Bucket { offset, length, slots } in buckets {
        file.seek(SeekFrom::Start(offset)).map_err(damaged)?;
        let mut stream = StreamingDecoder::new(file.by_ref().take(length));
        fill(&slots, &mut |_| {
            let stream = stream.as_mut().map_err(|error| io::Error::other(error.to_string()))?;
            // The length counts a date, which even an empty slot has.
            let length = u32::from_be_bytes(bytes(stream)?);
            bytes::<8>(stream)?;
            chunk(stream, length.saturating_sub(8))
        });
    }
    Ok(chunks)
}

fn bytes<const COUNT: usize>(stream: &mut impl Read) -> io::Result<[u8; COUNT]> {
    let mut bytes = [0; COUNT];
    stream.read_exact(&mut bytes).map(|()| bytes)
}

fn damaged(error: io::Error) -> String {
    format!("its Linear data is cut short or damaged ({error})")
}
