//! Deals a stream's jobs out to remote workers, keeps their replicas in step with the world, and
//! borrows from them the columns around the cameras.

use std::{hash::BuildHasher, sync::Arc};

use crossbeam_channel::Sender;
use rustc_hash::FxBuildHasher;

use super::{
    columns::ColumnsRecord,
    link::{Link, Recipient},
    port::{Port, Ports},
    protocol::{Epoch, Request},
};
use crate::{
    Geometry, World,
    stream::{
        job::Job,
        message::{Counters, Event},
        scheduler::Scheduler,
        worker::JobReceiver,
    },
    world::{Level, Node, WriteLog, points},
};

/// More than a thread gets, as a worker is given the next only once a frame.
const JOBS_A_WORKER: usize = 6;
/// What a frame costs goes by the bytes that it takes in. It reads one message a worker at least.
const BYTES_A_FRAME: u64 = 256 << 10;
const COLUMNS_A_MESSAGE: usize = 64;
/// In blocks. Culling needs the columns next to a camera, so those are borrowed at once.
const NEAR: i32 = 32;
/// Those for aiming and for the light of entities come one stack at a time, in lulls.
const FAR: i32 = 256;

/// It lasts for one epoch: one world, one set of ports, and one generation of the world's blocks.
pub(in crate::stream) struct Dispatcher {
    ports: Ports,
    recipient: Arc<Recipient>,
    /// By port. `None` once that is closed.
    links: Vec<Option<Link>>,
    /// By the number of crops.
    writes: Vec<WriteLog>,
    /// Whether this frame has had the answer to no job.
    is_lull: bool,
    /// In this frame and the last, as a frame culls before it takes columns in.
    lacks_near_columns: [bool; 2],
}

impl Dispatcher {
    pub fn new(
        ports: &Ports,
        world: &World,
        geometry: Geometry,
        events: &Sender<Event>,
        counters: &Arc<Counters>,
    ) -> Self {
        let (epoch, terrain, bakery) =
            (Epoch::unique(), world.terrain.clone(), world.blocks().bakery());
        terrain.outdate_light();
        let (wholes, crops): (Vec<_>, Vec<_>) = world.cropped_from.iter().cloned().unzip();
        let writes = wholes.into_iter().chain([terrain.clone()]).map(WriteLog::new).collect();
        let recipient = Arc::new(Recipient {
            epoch,
            terrain,
            bakery,
            events: events.clone(),
            counters: counters.clone(),
        });
        let begin = Request::Begin { epoch, geometry, crops };
        let links = ports.0.iter().map(|port| Link::new(port.clone(), recipient.clone()));
        let links = links.inspect(|link| link.send(&begin)).map(Some).collect();
        Self {
            ports: ports.clone(),
            recipient,
            links,
            writes,
            is_lull: false,
            lacks_near_columns: [false; 2],
        }
    }

    pub fn serves(&self, ports: &Ports) -> bool {
        let Recipient { terrain, bakery, .. } = &*self.recipient;
        Arc::ptr_eq(&self.ports.0, &ports.0) && Arc::ptr_eq(bakery, &terrain.blocks.bakery())
    }

    pub fn has_workers(&self) -> bool {
        self.links.iter().any(Option::is_some)
    }

    /// How many jobs may be under way.
    pub fn capacity(&self) -> usize {
        (self.links.iter().flatten().count() * JOBS_A_WORKER).max(1)
    }

    pub fn awaits_columns(&self) -> bool {
        self.has_workers() && self.lacks_near_columns.contains(&true)
    }

    /// Turns a frame's share of the messages into events, from each worker in turn.
    pub fn receive(&mut self, staging_bytes: u64) {
        let (mut bytes, jobs) = (0, self.jobs_under_way());
        // The other half of the staging buffers may still be in flight.
        while bytes < BYTES_A_FRAME.min(staging_bytes / 2) {
            let round = self.links.iter_mut().flatten().filter_map(Link::receive);
            let Some(more) = round.reduce(|all, own| all + own) else { break };
            bytes += more;
        }
        self.is_lull = self.jobs_under_way() == jobs;
        self.links.iter_mut().for_each(|link| drop(link.take_if(|own| !own.port.is_open())));
    }

    /// Sends what has been written, and then the jobs, which may depend on that.
    pub fn send(&mut self, jobs: &JobReceiver, scheduler: &Scheduler) {
        if !self.has_workers() {
            return;
        }
        self.recipient.terrain.retry();
        self.send_writes();
        while let Some(job) = jobs.next() {
            self.link_for(&job).expect("there are workers").build(job);
        }
        self.borrow_columns(scheduler);
        self.bake_around_eyes(scheduler);
    }

    fn jobs_under_way(&self) -> usize {
        self.links.iter().flatten().map(|link| link.jobs.len()).sum()
    }

    fn send_writes(&mut self) {
        for (depth, log) in self.writes.iter_mut().enumerate() {
            for columns in log.take().chunks(COLUMNS_A_MESSAGE) {
                let columns = ColumnsRecord::of(columns, &self.recipient.terrain.blocks);
                let request = Request::Write { depth, columns };
                self.links.iter().flatten().for_each(|link| link.send(&request));
            }
        }
    }

    fn link_for(&mut self, job: &Job) -> Option<&mut Link> {
        if job.node.is_coarse() {
            // The same worker for as long as that lives, since it keeps the reduction.
            let home = FxBuildHasher.hash_one(job.node) as usize % self.links.len();
            let (before, after) = self.links.split_at_mut(home);
            return after.iter_mut().chain(before).flatten().next();
        }
        let delay =
            |link: &Link| if job.work.is_empty() { link.load() } else { link.delay(job.node) };
        self.links.iter_mut().flatten().min_by_key(|link| delay(link))
    }

    /// Only of stacks that are built, which are those that the stream holds.
    fn borrow_columns(&mut self, scheduler: &Scheduler) {
        let (centres, terrain) = (scheduler.focus.centres(), &self.recipient.terrain);
        let distance = |stack: Node| stack.distance(&centres).cast_signed();
        let unlit = |radius| {
            let around =
                centres.iter().flat_map(|&at| Node::around(Level::FULL_DETAIL, at, radius));
            let built = around.filter(|&stack| scheduler.is_built(stack)).map(Node::stack);
            let unlit = terrain.unlit(built).into_iter().map(Node::from);
            unlit.map(|stack| (distance(stack), stack)).filter(|&(own, _)| own <= radius).min()
        };
        let loans = Vec::from_iter(self.links.iter().flatten().filter_map(|link| link.loan));
        let near = unlit(NEAR);
        let lacks_near =
            near.is_some() || loans.iter().any(|own| distance(own.stack.into()) <= NEAR);
        self.lacks_near_columns = [lacks_near, self.lacks_near_columns[0]];

        let is_free = |link: &Link| match near {
            Some(_) => link.loan.is_none(),
            None => self.is_lull && loans.is_empty() && link.load() == 0,
        };
        let free = Vec::from_iter(self.links.iter_mut().flatten().filter(|link| is_free(link)));
        if !free.is_empty()
            && let Some((_, stack)) = near.or_else(|| unlit(FAR))
            && let Some(link) = free.into_iter().min_by_key(|link| link.delay(stack))
        {
            link.borrow(stack);
        }
    }

    /// Frames ask how the blocks at a camera look, and no mesher here bakes them.
    fn bake_around_eyes(&self, scheduler: &Scheduler) {
        let Recipient { terrain, bakery, .. } = &*self.recipient;
        let cells =
            scheduler.focus.eyes.iter().flat_map(|eye| points(eye.block - 1, eye.block + 1));
        for block in cells.filter_map(|cell| terrain.block(cell.into())) {
            bakery.appearance(block, &terrain.blocks);
        }
    }
}
