//! Parallel loops on as many threads as the host allows, and on no global pool.

use std::panic::{AssertUnwindSafe, catch_unwind};

use rayon::{ThreadPool, ThreadPoolBuilder, prelude::*};

use crate::{Error, Result};

/// `None` for a host that wants no thread but its own.
pub(crate) struct Pool(Option<ThreadPool>);

impl Pool {
    pub fn new(threads: usize) -> Result<Self> {
        let pool = (threads > 1).then(|| ThreadPoolBuilder::new().num_threads(threads).build());
        pool.transpose().map(Self).map_err(|error| Error::Worker(error.to_string()))
    }

    /// `work` on each of `items`, in their order.
    pub fn map<Item: Sync, Made: Send, Failure: From<Error> + Send>(
        &self,
        items: &[Item],
        work: impl Fn(&Item) -> Result<Made, Failure> + Sync,
    ) -> Result<Vec<Made>, Failure> {
        match &self.0 {
            Some(pool) => {
                without_panic(|| Ok(pool.install(|| items.par_iter().map(&work).collect())))?
            }
            None => items.iter().map(work).collect(),
        }
    }
}

/// Turns a panic, as of a host's source, into an error that can be passed on.
pub(crate) fn without_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied());
        Err(Error::Worker(text.unwrap_or("it panicked").to_owned()))
    })
}
