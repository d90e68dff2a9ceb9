//! wgpu's error scopes. Native backends answer them at once. WebGPU answers later, and we never wait.

use std::{
    pin::Pin,
    task::{Context, Poll, Waker},
};

use parking_lot::Mutex;

use crate::{Error, Result};

type Answer = Pin<Box<dyn Future<Output = Option<wgpu::Error>> + Send>>;
type Blame = Box<dyn FnOnce(wgpu::Error) -> Error + Send>;

/// The scopes that the device has yet to answer.
#[derive(Default)]
pub(crate) struct ErrorScopes(Mutex<Vec<(Answer, Blame)>>);

impl ErrorScopes {
    /// Fails with what `blame` makes of the scope's error: now, or else in [`check`](Self::check).
    pub fn settle(
        &self,
        answer: impl Future<Output = Option<wgpu::Error>> + Send + 'static,
        blame: impl FnOnce(wgpu::Error) -> Error + Send + 'static,
    ) -> Result<()> {
        let mut answer: Answer = Box::pin(answer);
        match at_once(answer.as_mut()) {
            Some(error) => return error.map(blame).map_or(Ok(()), Err),
            None => self.0.lock().push((answer, Box::new(blame))),
        }
        Ok(())
    }

    /// Fails with the first error that has come since the last call.
    pub fn check(&self) -> Result<()> {
        let waiting = std::mem::take(&mut *self.0.lock());
        let outcomes = waiting.into_iter().map(|(answer, blame)| self.settle(answer, blame));
        Vec::from_iter(outcomes).into_iter().collect()
    }
}

/// `None` if the answer is yet to come.
pub(super) fn at_once<T>(answer: impl Future<Output = T>) -> Option<T> {
    match std::pin::pin!(answer).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(answer) => Some(answer),
        Poll::Pending => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_that_comes_late_is_told_once() {
        let (scopes, mut polls) = (ErrorScopes::default(), 0..2);
        let answer = std::future::poll_fn(move |_| match polls.next() {
            Some(_) => Poll::Pending,
            None => Poll::Ready(Some(wgpu::Error::OutOfMemory { source: "full".into() })),
        });
        scopes.settle(answer, |_| Error::OutOfMemory { bytes: 7 }).unwrap();
        let outcomes = [(); 3].map(|()| scopes.check());
        assert!(matches!(outcomes, [Ok(()), Err(Error::OutOfMemory { bytes: 7 }), Ok(())]));
    }
}
