//! The renderer's record of one worker: what it has been asked for, and what its ids mean.

use std::sync::{Arc, atomic::Ordering::Relaxed};

use crossbeam_channel::Sender;

use super::{
    port::{Port, SharedPort},
    protocol::{self, Answer, Epoch, Report, Request, damaged},
    recent::RecentNodes,
};
use crate::{
    ChunkPos, ColumnPos, Error, Result,
    block::Bakery,
    mesh::Renumbering,
    stream::{
        job::{BuiltChunk, Job, Outcome},
        message::{Counters, Event},
    },
    world::{CHUNK_SIZE, Level, Loan, Node, Reduction, Terrain},
};

/// Loading and lighting all around a stack takes about as long as this many jobs next to earlier ones.
const COLD_START_JOBS: usize = 4;

/// Where the reports of one epoch go.
pub(super) struct Recipient {
    pub epoch: Epoch,
    pub terrain: Arc<Terrain>,
    pub bakery: Arc<Bakery>,
    pub events: Sender<Event>,
    pub counters: Arc<Counters>,
}

/// Dropping it gives its jobs back to the scheduler.
pub(super) struct Link {
    pub port: SharedPort,
    recipient: Arc<Recipient>,
    /// Those that have yet to be answered.
    pub jobs: Vec<Job>,
    pub loan: Option<Loan>,
    ids: Renumbering,
    /// About as the worker has them.
    recent: RecentNodes,
    scratch_bytes: u64,
}

impl Link {
    pub fn new(port: SharedPort, recipient: Arc<Recipient>) -> Self {
        Self {
            port,
            recipient,
            jobs: Vec::new(),
            loan: None,
            ids: Renumbering::default(),
            recent: RecentNodes::default(),
            scratch_bytes: 0,
        }
    }

    pub fn load(&self) -> usize {
        self.jobs.len() + usize::from(self.loan.is_some())
    }

    /// In jobs: how long it would take to get to a stack, and to load what it lacks around that.
    pub fn delay(&self, stack: Node) -> usize {
        let around = Node::around(Level::FULL_DETAIL, stack.origin(), CHUNK_SIZE);
        let held = around.filter(|&node| self.recent.contains(node)).take(2).count();
        self.load() + COLD_START_JOBS * (2 - held) / 2
    }

    pub fn send(&self, request: &Request<&Job>) {
        match protocol::seal(request) {
            Ok(message) => self.port.send(message),
            Err(error) => self.give_up(&error),
        }
    }

    pub fn build(&mut self, job: Job) {
        self.send(&Request::Build { job: &job, resumes: job.reduction.is_some() });
        if !job.work.is_empty() {
            self.recent.insert(job.node);
        }
        self.jobs.push(job);
    }

    pub fn borrow(&mut self, stack: Node) {
        self.loan = Some(self.recipient.terrain.begin_loan(stack.stack()));
        self.recent.insert(stack);
        self.send(&Request::Lend(stack));
    }

    /// Takes in one message, if one has come, and returns its bytes.
    pub fn receive(&mut self) -> Option<u64> {
        let message = self.port.receive()?;
        if let Err(error) = protocol::open(&message).and_then(|answer| self.take_answer(answer)) {
            self.give_up(&error);
        }
        Some(message.len() as u64)
    }

    fn give_up(&self, error: &Error) {
        let warnings = self.recipient.terrain.blocks.warnings();
        warnings.push(format_args!("a worker is no longer used: {error}"));
        self.port.close();
    }

    fn take_answer(&mut self, answer: Answer) -> Result<()> {
        match answer {
            Answer::Report(epoch, report) if epoch == self.recipient.epoch => {
                self.take_report(report)?
            }
            Answer::Report(..) => {}
            Answer::Warnings(all) => {
                all.iter().for_each(|own| self.recipient.terrain.blocks.warnings().push(own));
            }
            Answer::Refusal(problem) => return Err(Error::BadMessage(problem)),
        }
        Ok(())
    }

    fn take_report(&mut self, report: Report) -> Result<()> {
        let Recipient { terrain, bakery, events, counters, .. } = &*self.recipient;
        match report {
            Report::Assets(assets) => assets.add_to(bakery, &mut self.ids)?,
            Report::Finished { outcome, scratch_bytes } => {
                let growth = scratch_bytes.saturating_sub(self.scratch_bytes);
                counters.scratch_bytes.fetch_add(growth, Relaxed);
                self.scratch_bytes += growth;
                self.finish(outcome)?;
            }
            Report::Lent(columns) => {
                let columns = columns.map(|own| own.columns(&terrain.blocks)).transpose()?;
                let loan = self.loan.take().ok_or_else(|| damaged("no columns were asked for"))?;
                terrain.end_loan(loan, columns);
            }
            Report::Arrived(chunks) => {
                terrain.note_arrival(chunks.into_iter().map(|chunk| ChunkPos(chunk.into())));
            }
            Report::Omitted(columns) => {
                for ([x, z], is_damaged) in columns {
                    terrain.note_omission(ColumnPos::new(x, z), is_damaged);
                }
            }
            Report::Failed(panic) => drop(events.send(Event::Failed(Error::Worker(panic)))),
        }
        Ok(())
    }

    fn finish(&mut self, mut outcome: Outcome) -> Result<()> {
        // Chunks that were only sorted had the renderer's ids all along.
        if let Outcome::Built(built) = &mut outcome {
            let adopted = built.chunks.iter_mut().try_for_each(|chunk| self.adopt(chunk));
            adopted.ok_or_else(|| damaged("a mesh has an unknown sprite or template"))?;
        }
        let place = self.jobs.iter().position(|job| job.ticket == outcome.job().ticket);
        let mut job = self.jobs.swap_remove(place.ok_or_else(|| damaged("there is no such job"))?);
        // The worker keeps the real one. This tells the scheduler that there is one.
        if job.node.is_coarse() {
            job.reduction.get_or_insert_with(|| Reduction::new(job.node));
        }
        *outcome.job_mut() = job;
        drop(self.recipient.events.send(Event::Finished(outcome)));
        Ok(())
    }

    fn adopt(&self, chunk: &mut BuiltChunk) -> Option<()> {
        chunk.bakery.clone_from(&self.recipient.bakery);
        chunk.parts.iter_mut().try_for_each(|part| self.ids.part(&mut part.data))?;
        chunk.translucency.iter_mut().try_for_each(|own| self.ids.quads(&mut own.quads))
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        let Recipient { terrain, events, counters, .. } = &*self.recipient;
        for job in self.jobs.drain(..) {
            drop(events.send(Event::Finished(Outcome::NotYet(job))));
        }
        self.loan.into_iter().for_each(|loan| terrain.end_loan(loan, None));
        counters.scratch_bytes.fetch_sub(self.scratch_bytes, Relaxed);
    }
}
