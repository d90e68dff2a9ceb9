//! The messages between a renderer and its workers. They are never stored, so they have no versions.
//!
//! ```text
//! message   | a request or an answer, in postcard | 4 bytes: a hash of that and of the crate's version |
//! ```

use std::{
    hash::BuildHasher,
    sync::atomic::{AtomicU32, Ordering::Relaxed},
};

use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use super::{assets::AssetsRecord, columns::ColumnsRecord};
use crate::{
    Error, Geometry, Result,
    stream::job::{Job, Outcome},
    world::Node,
};

/// Names the time from one [`Request::Begin`] to the next, so that late reports are known for that.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Epoch(u32);

impl Epoch {
    /// Among all renderers, as one may take over the workers of another.
    pub fn unique() -> Self {
        static NEXT: AtomicU32 = AtomicU32::new(0);
        Self(NEXT.fetch_add(1, Relaxed))
    }
}

/// To a worker. The sender keeps its job, and so writes a reference.
#[derive(Serialize, Deserialize)]
pub(super) enum Request<'a, AnyJob = Job> {
    /// Forget all, and take these boxes out of the world, each out of the one before.
    Begin { epoch: Epoch, geometry: Geometry, crops: Vec<[[i32; 3]; 2]> },
    /// What the host has written to the world that is cropped `depth` times.
    Write {
        depth: usize,
        #[serde(borrow)]
        columns: ColumnsRecord<'a>,
    },
    /// It `resumes` if it goes on with the reduction that the node's last job left.
    Build { job: AnyJob, resumes: bool },
    /// A stack's lit columns. There is one such request at a time.
    Lend(Node),
}

/// From a worker.
#[derive(Serialize, Deserialize)]
pub(super) enum Answer<'a> {
    Report(Epoch, #[serde(borrow)] Report<'a>),
    Warnings(Vec<String>),
    /// It could not read a request, and takes no more.
    Refusal(String),
}

#[derive(Serialize, Deserialize)]
pub(super) enum Report<'a> {
    /// They come before the first mesh that refers to them.
    Assets(AssetsRecord),
    Finished {
        outcome: Outcome,
        scratch_bytes: u64,
    },
    /// `None` if the source has to be asked again later.
    Lent(#[serde(borrow)] Option<ColumnsRecord<'a>>),
    /// The chunks that may look different, now that a column has come in place of a placeholder.
    Arrived(Vec<[i32; 3]>),
    /// Columns that the source left out, and whether each is damaged.
    Omitted(Vec<([i32; 2], bool)>),
    /// The source has panicked.
    Failed(String),
}

pub(super) fn seal(content: &impl Serialize) -> Result<Vec<u8>> {
    let mut message = postcard::to_stdvec(content).map_err(damaged)?;
    message.extend(hash(&message));
    Ok(message)
}

pub(super) fn open<'a, Content: Deserialize<'a>>(message: &'a [u8]) -> Result<Content> {
    match message.split_last_chunk() {
        Some((content, own)) if *own == hash(content) => {
            postcard::from_bytes(content).map_err(damaged)
        }
        _ => Err(Error::BadMessage("a message is damaged, or from another version".into())),
    }
}

pub(super) fn damaged(problem: impl std::fmt::Display) -> Error {
    Error::BadMessage(format!("a message makes no sense ({problem})"))
}

/// Not a CRC, which without the processor's help would cost more than all else that is done to a mesh.
fn hash(content: &[u8]) -> [u8; 4] {
    (FxBuildHasher.hash_one((env!("CARGO_PKG_VERSION"), content)) as u32).to_le_bytes()
}
