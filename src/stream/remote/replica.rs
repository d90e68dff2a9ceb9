//! A worker's copy of the renderer's world, and the work that waits to be done on it.

use std::{sync::Arc, time::Duration};

use glam::IVec3;
use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};
use web_time::Instant;

use super::{
    assets::SentAssets,
    columns::ColumnsRecord,
    protocol::{Report, damaged},
    recent::RecentNodes,
};
use crate::{
    Geometry, RamReport, Result, World,
    stream::{
        builder::{ChunkBuilder, Step, Task},
        job::{Job, Outcome},
        unloading::with_margin,
    },
    world::{Changes, Hold, Level, Node, Reduction, Terrain, points},
};

/// How soon a source that said "not yet" is asked again.
const RETRY_AFTER: Duration = Duration::from_millis(8);
/// How long that goes on before the renderer is told, and can ask for something else.
const PATIENCE: Duration = Duration::from_millis(500);

enum Assignment {
    Build(Job),
    Lend(Node),
}

struct Queued {
    assignment: Assignment,
    /// Once the source has said "not yet": when it first did, and when to ask again.
    parked: Option<[Instant; 2]>,
}

pub(super) struct Replica {
    /// The whole world, and each crop of it.
    worlds: Vec<World>,
    /// That of the last, which is meshed.
    terrain: Arc<Terrain>,
    hold: Hold,
    recent: RecentNodes,
    changes: Arc<Mutex<Changes>>,
    builder: ChunkBuilder,
    queue: Vec<Queued>,
    /// Of coarse nodes whose jobs were set aside.
    reductions: FxHashMap<Node, Reduction>,
    assets: SentAssets,
    /// What is to be sent, in this order.
    pub reports: Vec<Report<'static>>,
}

impl Replica {
    pub fn new(world: &World, geometry: Geometry, crops: &[[[i32; 3]; 2]]) -> Self {
        let mut worlds = vec![world.afresh()];
        for (depth, &bounds) in crops.iter().enumerate() {
            worlds.push(worlds[depth].cropped(bounds));
        }
        let terrain = worlds[crops.len()].terrain.clone();
        Self {
            worlds,
            hold: terrain.hold(),
            recent: RecentNodes::default(),
            changes: terrain.listen(),
            terrain,
            builder: ChunkBuilder::new(geometry),
            queue: Vec::new(),
            reductions: FxHashMap::default(),
            assets: SentAssets::default(),
            reports: Vec::new(),
        }
    }

    pub fn ram(&self) -> RamReport {
        self.worlds[self.worlds.len() - 1].ram()
    }

    pub fn write(&mut self, depth: usize, columns: ColumnsRecord) -> Result<()> {
        let world = self.worlds.get_mut(depth).ok_or_else(|| damaged("there is no such crop"))?;
        for (position, column) in columns.columns(&self.terrain.blocks)? {
            match column {
                Some(column) => world.insert_column(position, Arc::unwrap_or_clone(column))?,
                None => world.remove_column(position)?,
            }
        }
        // The renderer knows what its own writes have outdated.
        *self.changes.lock() = Changes::default();
        Ok(())
    }

    pub fn queue_job(&mut self, mut job: Job, resumes: bool) {
        // A node has one job at a time, so an earlier one has been called off.
        let is_void = |own: &mut Queued| matches!(&own.assignment, Assignment::Build(own) if own.node == job.node);
        for void in Vec::from_iter(self.queue.extract_if(.., is_void)) {
            self.give_back(void.assignment);
        }
        job.reduction = self.reductions.remove(&job.node).filter(|_| resumes);
        self.queue.push(Queued { assignment: Assignment::Build(job), parked: None });
    }

    pub fn queue_loan(&mut self, stack: Node) {
        self.queue.insert(0, Queued { assignment: Assignment::Lend(stack), parked: None });
    }

    /// Does one assignment, an edit if there is one. Returns how soon there is more to do, if there is.
    pub fn work(&mut self) -> Option<Instant> {
        let (next_retry, now) = (self.terrain.retry(), Instant::now());
        let due = |own: &Queued| own.parked.map_or(now, |[_, due]| due);
        let is_edit =
            |own: &Queued| matches!(&own.assignment, Assignment::Build(job) if job.is_edit);
        let ready = self.queue.iter().enumerate().filter(|(_, own)| due(own) <= now);
        if let Some((place, _)) = ready.min_by_key(|(_, own)| !is_edit(own)) {
            let Queued { assignment, parked } = self.queue.remove(place);
            if let Some(assignment) = self.run(assignment) {
                let since = parked.map_or(now, |[since, _]| since);
                let parked = Some([since, Instant::now() + RETRY_AFTER]);
                match now - since < PATIENCE {
                    true => self.queue.push(Queued { assignment, parked }),
                    false => self.give_back(assignment),
                }
            }
        }
        self.report_on_source();
        self.queue.iter().map(due).chain(next_retry).min()
    }

    /// Returns it if the source has to be asked again.
    fn run(&mut self, assignment: Assignment) -> Option<Assignment> {
        match assignment {
            Assignment::Lend(stack) => {
                self.keep(stack);
                let Some(columns) = self.terrain.lend(stack.stack()) else {
                    return Some(assignment);
                };
                self.reports
                    .push(Report::Lent(Some(ColumnsRecord::of(&columns, &self.terrain.blocks))));
            }
            Assignment::Build(job) => match self.build(job) {
                Outcome::NotYet(job) => return Some(Assignment::Build(job)),
                outcome => self.finish(outcome),
            },
        }
        None
    }

    fn build(&mut self, job: Job) -> Outcome {
        if !job.work.is_empty() {
            self.keep(job.node);
        }
        let (bakery, mut task) = (self.terrain.blocks.bakery(), Task::from(job));
        let outcome = loop {
            match self.builder.step(task, &self.terrain) {
                Step::Worked(rest) | Step::Waits(rest) => task = rest,
                Step::Done(outcome) => break outcome,
            }
        };
        match outcome {
            // Its chunks may be from two bakeries.
            Outcome::Built(built) if !Arc::ptr_eq(&bakery, &self.terrain.blocks.bakery()) => {
                Outcome::NotYet(Job { reduction: None, ..built.job })
            }
            outcome => {
                self.reports.extend(self.assets.update(&bakery).map(Report::Assets));
                outcome
            }
        }
    }

    fn give_back(&mut self, assignment: Assignment) {
        match assignment {
            Assignment::Build(job) => self.finish(Outcome::NotYet(job)),
            Assignment::Lend(_) => self.reports.push(Report::Lent(None)),
        }
    }

    fn finish(&mut self, mut outcome: Outcome) {
        let reduction = outcome.job_mut().reduction.take();
        if let Some(reduction) = reduction.filter(|_| !matches!(outcome, Outcome::Built(_))) {
            self.reductions.insert(outcome.job().node, reduction);
        }
        self.reports.push(Report::Finished { outcome, scratch_bytes: self.builder.scratch_bytes });
    }

    /// Notes that a node is worked on, and now and then frees what older ones needed.
    fn keep(&mut self, node: Node) {
        if self.recent.insert(node) {
            // Under these, placeholders stay. The renderer may draw their gaps for much longer.
            let roots = self.recent.all().map(|node| node.ancestor(Level::COARSEST));
            self.hold.set(self.recent.all().flat_map(with_margin).chain(roots).collect());
            self.terrain.unload();
            self.reductions.retain(|&node, _| self.recent.contains(node));
        }
    }

    fn report_on_source(&mut self) {
        let Changes { pushed, .. } = std::mem::take(&mut *self.changes.lock());
        // Those beside them count too, as their columns may have left memory here.
        let level = IVec3::new(1, 0, 1);
        let around = pushed.iter().flat_map(|chunk| points(chunk.0 - level, chunk.0 + level));
        let arrived = Vec::from_iter(FxHashSet::from_iter(around.map(|chunk| chunk.to_array())));
        self.reports.extend((!arrived.is_empty()).then_some(Report::Arrived(arrived)));

        let omitted = self.terrain.take_omissions().into_iter();
        let omitted = Vec::from_iter(omitted.map(|(at, is_damaged)| ([at.x, at.z], is_damaged)));
        self.reports.extend((!omitted.is_empty()).then_some(Report::Omitted(omitted)));
    }
}
