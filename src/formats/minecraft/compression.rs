//! The four ways in which a chunk is compressed.

use flate2::{Decompress, FlushDecompress, Status, bufread::GzDecoder};
use twox_hash::XxHash32;

use crate::{SourceError, formats::nbt};

pub(super) fn inflate(kind: u8, data: Vec<u8>) -> Result<Vec<u8>, SourceError> {
    match kind {
        1 => nbt::read_bounded(GzDecoder::new(&data[..])),
        2 => zlib(&data),
        3 => Ok(data),
        4 => lz4_block_stream(&data),
        _ => Err(format!("its compression type {kind} is unknown").into()),
    }
}

/// Nearly every chunk is in this form. A reader would be asked for a little at a time, which keeps
/// the decoder out of its fast loop.
fn zlib(data: &[u8]) -> Result<Vec<u8>, SourceError> {
    const FIRST_STEP: usize = 96 << 10;
    const LONGEST_STEP: usize = 16 << 20;

    let (mut decoder, mut plain) = (Decompress::new(true), Vec::new());
    loop {
        plain.reserve_exact(plain.len().clamp(FIRST_STEP, LONGEST_STEP));
        let rest = &data[decoder.total_in() as usize..];
        let status = decoder.decompress_vec(rest, &mut plain, FlushDecompress::None)?;
        nbt::check_size(plain.len())?;
        match status {
            Status::StreamEnd => return Ok(plain),
            _ if plain.len() < plain.capacity() => {
                return Err("its deflate stream is cut short".into());
            }
            _ => {}
        }
    }
}

/// lz4-java's own framing. Each block has a magic word, a method, its stored and plain lengths and
/// 28 bits of a checksum; an empty block ends the stream.
fn lz4_block_stream(mut data: &[u8]) -> Result<Vec<u8>, SourceError> {
    const STORED: u8 = 0x10;
    const COMPRESSED: u8 = 0x20;
    const CHECKSUM_SEED: u32 = 0x9747_b28c;
    const DAMAGED: &str = "its LZ4 stream is damaged";

    let mut plain = Vec::new();
    while !data.is_empty() {
        let header = data
            .split_off(..21)
            .and_then(|header| header.strip_prefix(b"LZ4Block"))
            .ok_or(DAMAGED)?;
        let numbers = header[1..].as_chunks().0;
        let [stored_length, length, checksum] =
            [0, 1, 2].map(|index| u32::from_le_bytes(numbers[index]));
        if length == 0 {
            break;
        }
        let block = data.split_off(..stored_length as usize).ok_or(DAMAGED)?;
        let start = plain.len();
        nbt::check_size(start.saturating_add(length as usize))?;
        match header[0] & 0xf0 {
            STORED => plain.extend_from_slice(block),
            COMPRESSED => plain.append(&mut lz4_flex::decompress(block, length as usize)?),
            _ => return Err(DAMAGED.into()),
        }
        if (XxHash32::oneshot(CHECKSUM_SEED, &plain[start..]) ^ checksum) & 0x0fff_ffff != 0 {
            return Err(DAMAGED.into());
        }
    }
    Ok(plain)
}
