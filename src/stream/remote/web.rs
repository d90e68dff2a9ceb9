//! Remote workers as Web Workers. Their messages are `ArrayBuffer`s, which change hands without
//! shared memory, so the page needs no special headers. Messages of other kinds are left to the host.

use std::{cell::Cell, collections::VecDeque, rc::Rc, sync::Arc, time::Duration};

use js_sys::{Array, ArrayBuffer, Function, Uint8Array};
use parking_lot::Mutex;
use wasm_bindgen::{JsCast, JsValue, closure::Closure};
use web_sys::{DedicatedWorkerGlobalScope, EventTarget, MessageChannel, MessageEvent, Worker};
use web_time::Instant;

use super::{Port, RemoteWorker, WorkerState};
use crate::World;

/// After so long, a busy worker lets messages and finished requests in.
const TURN: Duration = Duration::from_millis(8);
/// In milliseconds: how soon a source that said "not yet" is asked again.
const RETRY_AFTER: i32 = 10;

/// The page's end of a Web Worker that calls [`RemoteWorker::serve`]. Dropping it ends the worker.
#[derive(Debug)]
pub struct WebWorker {
    worker: Worker,
    mail: Arc<Mutex<Mailbox>>,
}

#[derive(Debug, Default)]
struct Mailbox {
    received: VecDeque<ArrayBuffer>,
    /// Until the worker says that it listens, as it would miss them.
    held_back: Option<Vec<Vec<u8>>>,
    has_failed: bool,
}

impl WebWorker {
    /// The worker may still be starting. An error that it does not catch closes the port.
    pub fn new(worker: Worker) -> Self {
        let mail =
            Arc::new(Mutex::new(Mailbox { held_back: Some(Vec::new()), ..Mailbox::default() }));
        let (shared, far_end) = (mail.clone(), worker.clone());
        on_buffer(&worker, move |buffer| {
            let mut mail = shared.lock();
            match mail.held_back.take() {
                Some(messages) => messages.iter().for_each(|message| {
                    post(message, |data, transfer| {
                        far_end.post_message_with_transfer(data, transfer)
                    })
                }),
                None => mail.received.push_back(buffer),
            }
        });
        let shared = mail.clone();
        listen(&worker, "error", move |_| shared.lock().has_failed = true);
        Self { worker, mail }
    }
}

impl Port for WebWorker {
    fn send(&self, message: Vec<u8>) {
        match &mut self.mail.lock().held_back {
            Some(messages) => messages.push(message),
            None => post(&message, |data, transfer| {
                self.worker.post_message_with_transfer(data, transfer)
            }),
        }
    }

    fn receive(&self) -> Option<Vec<u8>> {
        Some(Uint8Array::new(&self.mail.lock().received.pop_front()?.into()).to_vec())
    }

    fn is_open(&self) -> bool {
        !self.mail.lock().has_failed
    }
}

impl Drop for WebWorker {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}

/// The worker's end.
#[derive(Clone)]
struct Page {
    scope: DedicatedWorkerGlobalScope,
    received: Arc<Mutex<VecDeque<ArrayBuffer>>>,
}

impl Port for Page {
    fn send(&self, message: Vec<u8>) {
        post(&message, |data, transfer| self.scope.post_message_with_transfer(data, transfer));
    }

    fn receive(&self) -> Option<Vec<u8>> {
        Some(Uint8Array::new(&self.received.lock().pop_front()?.into()).to_vec())
    }
}

impl RemoteWorker {
    /// Has the Web Worker that this runs in work on `world` for its page's [`WebWorker`], from now
    /// on. It returns at once.
    pub fn serve(world: World) {
        let page = Page { scope: js_sys::global().unchecked_into(), received: Arc::default() };
        // A message to itself comes sooner than any timer.
        let turns = MessageChannel::new().expect("every worker has channels");
        let (is_awake, sender) = (Rc::new(Cell::new(false)), turns.port2());
        let wake: Function = {
            let is_awake = is_awake.clone();
            callback(move |_| {
                if !is_awake.replace(true) {
                    drop(sender.post_message(&JsValue::NULL));
                }
            })
        };

        let (received, on_mail) = (page.received.clone(), wake.clone());
        on_buffer(&page.scope, move |buffer| {
            received.lock().push_back(buffer);
            drop(on_mail.call0(&JsValue::NULL));
        });
        page.send(Vec::new());
        let (scope, mut worker, mut timer) = (page.scope.clone(), Self::new(world, page), 0);
        turns.port1().set_onmessage(Some(&callback(move |_| {
            is_awake.set(false);
            scope.clear_timeout_with_handle(timer);
            let start = Instant::now();
            let mut states = std::iter::repeat_with(|| worker.step());
            match states.find(|state| *state != WorkerState::Busy || start.elapsed() >= TURN) {
                Some(WorkerState::Busy) => drop(wake.call0(&JsValue::NULL)),
                Some(WorkerState::Waiting) => {
                    let set = scope
                        .set_timeout_with_callback_and_timeout_and_arguments_0(&wake, RETRY_AFTER);
                    timer = set.unwrap_or_default();
                }
                _ => {}
            }
        })));
    }
}

fn post(message: &[u8], send: impl FnOnce(&JsValue, &JsValue) -> Result<(), JsValue>) {
    let buffer = Uint8Array::from(message).buffer();
    // Only what cannot be cloned fails.
    drop(send(&buffer, &Array::of1(&buffer)));
}

fn on_buffer(target: &EventTarget, mut take: impl FnMut(ArrayBuffer) + 'static) {
    listen(target, "message", move |event| {
        event.unchecked_into::<MessageEvent>().data().dyn_into().into_iter().for_each(&mut take)
    });
}

fn listen(target: &EventTarget, kind: &str, listener: impl FnMut(JsValue) + 'static) {
    drop(target.add_event_listener_with_callback(kind, &callback(listener)));
}

/// The garbage collector frees it.
fn callback(function: impl FnMut(JsValue) + 'static) -> Function {
    Closure::<dyn FnMut(JsValue)>::new(function).into_js_value().unchecked_into()
}
