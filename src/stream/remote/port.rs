//! The host's channel between a renderer and a worker.

use std::sync::Arc;

use parking_lot::Mutex;

/// One end of a channel between a [`Renderer`](crate::Renderer) and a
/// [`RemoteWorker`](crate::RemoteWorker), such as a browser's `MessagePort`. Messages must arrive
/// whole, once and in order, and no call may wait.
///
/// Both ends must run the same build. A port on which a message is damaged is dropped, with a warning.
pub trait Port: Send + Sync {
    /// Queues a message for the far end, which need not have started yet.
    fn send(&self, message: Vec<u8>);

    /// The next message from there, if one has come.
    fn receive(&self) -> Option<Vec<u8>>;

    /// False once the far end has died. Its jobs then go to the other workers.
    fn is_open(&self) -> bool {
        true
    }
}

/// A renderer's end, which outlasts its streams and stays closed once it has been.
#[derive(Clone)]
pub(super) struct SharedPort(Arc<Mutex<Option<Box<dyn Port>>>>);

impl SharedPort {
    pub fn close(&self) {
        *self.0.lock() = None;
    }
}

impl Port for SharedPort {
    fn send(&self, message: Vec<u8>) {
        if let Some(port) = &*self.0.lock() {
            port.send(message);
        }
    }

    fn receive(&self) -> Option<Vec<u8>> {
        self.0.lock().as_ref()?.receive()
    }

    fn is_open(&self) -> bool {
        self.0.lock().as_ref().is_some_and(|port| port.is_open())
    }
}

/// Those that a renderer was last given.
#[derive(Clone, Default)]
pub(crate) struct Ports(pub(super) Arc<[SharedPort]>);

impl Ports {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl FromIterator<Box<dyn Port>> for Ports {
    fn from_iter<All: IntoIterator<Item = Box<dyn Port>>>(ports: All) -> Self {
        Self(ports.into_iter().map(|port| SharedPort(Arc::new(Some(port).into()))).collect())
    }
}
