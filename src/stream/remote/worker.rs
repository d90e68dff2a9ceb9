//! The far end of a port, as its host sees it.

use std::fmt;

use web_time::Instant;

use super::{
    port::Port,
    protocol::{self, Answer, Epoch, Report, Request, damaged},
    replica::Replica,
};
use crate::{Error, RamReport, Result, World, threads::without_panic};

/// When a [`RemoteWorker`] wants its next step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WorkerState {
    /// At once.
    Busy,
    /// In a few milliseconds, or when a message comes: it has to ask its source again.
    Waiting,
    /// When a message comes.
    Idle,
}

/// Loads and meshes for a [`Renderer`](crate::Renderer) that it shares no memory with, as in a Web
/// Worker. See [`set_remote_workers`](crate::Renderer::set_remote_workers).
///
/// ```
/// # use voxlean::*;
/// # struct Quiet;
/// # impl Port for Quiet {
/// #     fn send(&self, _: Vec<u8>) {}
/// #     fn receive(&self) -> Option<Vec<u8>> { None }
/// # }
/// # let port = Quiet;
/// let blocks = Blocks::vanilla();
/// let mut worker = RemoteWorker::new(World::new(blocks.clone(), Generator::new(&blocks, 7)), port);
/// // On each message:
/// while worker.step() == WorkerState::Busy {}
/// ```
pub struct RemoteWorker {
    world: World,
    port: Box<dyn Port>,
    state: State,
}

enum State {
    /// Until a renderer begins an epoch.
    Unemployed,
    Working(Epoch, Box<Replica>),
    /// For good, as it has missed a request.
    Stopped,
}

impl RemoteWorker {
    /// `world` must have the same source, blocks and packs as the renderer's. What was written to it
    /// does not count: the renderer sends its own world's edits and crops.
    pub fn new(world: World, port: impl Port + 'static) -> Self {
        Self { world, port: Box::new(port), state: State::Unemployed }
    }

    /// Takes the messages that have come, and does about one job. It waits for nothing but the source.
    pub fn step(&mut self) -> WorkerState {
        while let Some(message) = self.port.receive() {
            if !matches!(self.state, State::Stopped)
                && let Err(error) = protocol::open(&message).and_then(|request| self.take(request))
            {
                self.stop(&error);
            }
        }
        let State::Working(epoch, replica) = &mut self.state else { return WorkerState::Idle };
        let (epoch, worked) = (*epoch, without_panic(|| Ok(replica.work())));
        let mut reports = std::mem::take(&mut replica.reports);
        let due = worked.unwrap_or_else(|error| {
            self.state = State::Unemployed;
            reports.push(Report::Failed(match error {
                Error::Worker(panic) => panic,
                error => error.to_string(),
            }));
            None
        });

        let warnings = Vec::from_iter(self.world.take_warnings().iter().map(ToString::to_string));
        let warnings = (!warnings.is_empty()).then_some(Answer::Warnings(warnings));
        let mut answers =
            warnings.into_iter().chain(reports.into_iter().map(|own| Answer::Report(epoch, own)));
        if let Err(error) = answers.try_for_each(|answer| self.send(&answer)) {
            self.stop(&error);
        }
        match due {
            Some(due) if due <= Instant::now() => WorkerState::Busy,
            Some(_) => WorkerState::Waiting,
            None => WorkerState::Idle,
        }
    }

    /// What the terrain that it holds takes. That is the surroundings of its last few hundred jobs,
    /// and all edits.
    pub fn ram(&self) -> RamReport {
        match &self.state {
            State::Working(_, replica) => replica.ram(),
            State::Unemployed | State::Stopped => RamReport::default(),
        }
    }

    fn take(&mut self, request: Request) -> Result<()> {
        match (request, &mut self.state) {
            (Request::Begin { epoch, geometry, crops }, state) => {
                *state =
                    State::Working(epoch, Box::new(Replica::new(&self.world, geometry, &crops)));
            }
            // The renderer is about to learn of a panic, and starts over then.
            (_, State::Unemployed | State::Stopped) => {}
            (Request::Write { depth, columns }, State::Working(_, replica)) => {
                replica.write(depth, columns)?
            }
            (Request::Build { job, resumes }, State::Working(_, replica)) => {
                replica.queue_job(job, resumes)
            }
            (Request::Lend(node), _) if node.is_coarse() => {
                return Err(damaged("a coarse node has no light"));
            }
            (Request::Lend(stack), State::Working(_, replica)) => replica.queue_loan(stack),
        }
        Ok(())
    }

    fn send(&self, answer: &Answer) -> Result<()> {
        protocol::seal(answer).map(|message| self.port.send(message))
    }

    fn stop(&mut self, error: &Error) {
        self.state = State::Stopped;
        // Only too long a list cannot be written.
        drop(self.send(&Answer::Refusal(error.to_string())));
    }
}

impl fmt::Debug for RemoteWorker {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("RemoteWorker").field("world", &self.world).finish_non_exhaustive()
    }
}
