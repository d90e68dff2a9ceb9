//! Keeps areas of a world in memory, without a renderer.

use std::{collections::VecDeque, fmt, sync::Arc, thread::JoinHandle, time::Duration};

use glam::IVec2;
use parking_lot::{Condvar, Mutex, MutexGuard};
use rustc_hash::FxHashSet;
use web_time::Instant;

use super::{ColumnPos, Hold, Node, Terrain, World};
use crate::{Error, Result, ray::checked_point, threads::without_panic};

const MAX_RADIUS: u32 = 2048;
const MAX_WORKERS: usize = 256;
/// Columns stay this many blocks beyond an area, so that pacing to and fro loads none twice.
const MARGIN: u32 = 16;
/// How soon a source that said "not yet" is asked again.
const RETRY_AFTER: Duration = Duration::from_millis(25);

/// Loads the columns around some places in the background, and lets others leave memory, as a server
/// needs. A column stays while any loader or renderer wants it, or it has changes that are not stored.
///
/// ```
/// # use voxlean::*;
/// let blocks = Blocks::vanilla();
/// let world = World::new(blocks.clone(), Generator::new(&blocks, 7));
/// let mut loader = ColumnLoader::new(&world, 2)?;
/// // Each tick:
/// loader.keep([([500.0, 70.0, 0.0], 24)])?;
/// # while loader.pending() > 0 { std::thread::yield_now() }
/// assert!(loader.pending() > 0 || world.block([520, 0, 0]).is_some());
/// # Result::<()>::Ok(())
/// ```
pub struct ColumnLoader {
    shared: Arc<Shared>,
    hold: Hold,
    /// Each one's middle and radius.
    areas: Vec<(ColumnPos, u32)>,
    workers: Vec<JoinHandle<()>>,
}

struct Shared {
    terrain: Arc<Terrain>,
    queue: Mutex<Queue>,
    has_news: Condvar,
}

#[derive(Default)]
struct Queue {
    /// The nearest first.
    waiting: VecDeque<ColumnPos>,
    /// Those that the source could not supply yet, each with when it is due.
    put_off: VecDeque<(Instant, ColumnPos)>,
    running: FxHashSet<ColumnPos>,
    wanted: FxHashSet<ColumnPos>,
    failure: Option<Error>,
    is_stopped: bool,
}

impl ColumnLoader {
    /// With that many threads. With none, [`keep`](Self::keep) loads on the caller's.
    ///
    /// # Errors
    /// If there are over 256, or one cannot start.
    pub fn new(world: &World, workers: usize) -> Result<Self> {
        if workers > MAX_WORKERS {
            return Err(Error::invalid("there can be at most 256 workers"));
        }
        let (terrain, hold) = (world.terrain.clone(), world.terrain.hold());
        let shared =
            Arc::new(Shared { terrain, queue: Mutex::default(), has_news: Condvar::new() });
        let mut loader = Self { shared, hold, areas: Vec::new(), workers: Vec::new() };
        for _ in 0..workers {
            let (shared, thread) =
                (loader.shared.clone(), std::thread::Builder::new().name("voxlean loader".into()));
            loader.workers.push(
                thread
                    .spawn(move || shared.run())
                    .map_err(|error| Error::Worker(error.to_string()))?,
            );
        }
        Ok(loader)
    }

    /// Replaces its areas. Each is a point and a level radius in blocks. It does next to nothing while
    /// they stay in their columns, so call it in every tick.
    ///
    /// # Errors
    /// If a point is not finite, a radius is over 2,048, or the source has panicked since the last call.
    pub fn keep(&mut self, areas: impl IntoIterator<Item = ([f64; 3], u32)>) -> Result<()> {
        let area = |(point, radius)| match radius {
            ..=MAX_RADIUS => {
                Ok((ColumnPos::containing(checked_point(point)?.floor().as_ivec3().into()), radius))
            }
            _ => Err(Error::invalid("an area's radius may be 2,048 blocks")),
        };
        let areas = areas.into_iter().map(area).collect::<Result<Vec<_>>>()?;
        if areas != self.areas {
            self.areas = areas;
            self.follow_areas();
        } else if self.shared.terrain.store.read().may_have_spare() {
            self.shared.terrain.unload();
        }
        let mut queue = self.shared.queue.lock();
        if self.workers.is_empty() {
            let now = Instant::now();
            while self.shared.load_one(&mut queue, now) {}
            self.shared.retry(&mut queue);
        }
        queue.failure.take().map_or(Ok(()), Err)
    }

    /// The columns of its areas that are still to come. One that could not be read is not among them:
    /// that is a warning, and it is asked for again now and then.
    pub fn pending(&self) -> usize {
        let queue = self.shared.queue.lock();
        queue.waiting.len() + queue.put_off.len() + queue.running.len()
    }

    fn follow_areas(&self) {
        let Shared { terrain, queue, has_news } = &*self.shared;
        let around = |margin| {
            self.areas.iter().flat_map(move |&(middle, radius)| disc(middle, radius + margin))
        };
        self.hold.set(around(MARGIN).map(|(_, column)| Node::from(column.stack())).collect());
        terrain.unload();

        let mut columns = Vec::from_iter(around(0));
        columns.sort_unstable();
        let mut queue = queue.lock();
        let (Queue { waiting, put_off, running, wanted, .. }, store) =
            (&mut *queue, terrain.store.read());
        wanted.clear();
        put_off.clear();
        let is_missing = |&column: &ColumnPos| {
            wanted.insert(column)
                && terrain.source().is_some()
                && store.column(column).is_none()
                && !running.contains(&column)
        };
        *waiting = columns.into_iter().map(|(_, column)| column).filter(is_missing).collect();
        has_news.notify_all();
    }
}

/// The columns within `radius` blocks of any point of `middle`, each after its squared distance.
fn disc(middle: ColumnPos, radius: u32) -> impl Iterator<Item = (i32, ColumnPos)> {
    let (radius, columns) = (radius.cast_signed(), radius.div_ceil(16).cast_signed());
    let steps =
        (-columns..=columns).flat_map(move |z| (-columns..=columns).map(move |x| IVec2::new(x, z)));
    let within = steps.filter(move |step| {
        ((step.abs() - 1).max(IVec2::ZERO) * 16).length_squared() <= radius.pow(2)
    });
    within.map(move |step| (step.length_squared(), middle.offset(step.x, step.y)))
}

impl Shared {
    fn run(&self) {
        let mut queue = self.queue.lock();
        while !queue.is_stopped {
            let next_retry = self.retry(&mut queue);
            if !queue.is_stopped && !self.load_one(&mut queue, Instant::now()) {
                match next_retry.into_iter().chain(queue.put_off.front().map(|(due, _)| *due)).min()
                {
                    Some(due) => _ = self.has_news.wait_for(&mut queue, due - Instant::now()),
                    None => self.has_news.wait(&mut queue),
                }
            }
        }
    }

    /// Returns whether one was due by `now`.
    fn load_one(&self, queue: &mut MutexGuard<Queue>, now: Instant) -> bool {
        let due = queue.put_off.pop_front_if(|(due, _)| *due <= now).map(|(_, column)| column);
        let Some(column) = due.or_else(|| queue.waiting.pop_front()) else { return false };
        queue.running.insert(column);
        let loaded = MutexGuard::unlocked(queue, || without_panic(|| self.terrain.load(column)));
        queue.running.remove(&column);
        match loaded {
            Err(Error::NotLoaded) if queue.wanted.contains(&column) => {
                queue.put_off.push_back((Instant::now() + RETRY_AFTER, column));
            }
            Err(panic @ Error::Worker(_)) => queue.failure = Some(panic),
            _ => {}
        }
        true
    }

    /// See [`Terrain::retry`].
    fn retry(&self, queue: &mut MutexGuard<Queue>) -> Option<Instant> {
        let next = MutexGuard::unlocked(queue, || without_panic(|| Ok(self.terrain.retry())));
        next.unwrap_or_else(|panic| {
            queue.failure = Some(panic);
            Some(Instant::now())
        })
    }
}

/// It waits for the columns that are being loaded, and then lets go of its areas.
impl Drop for ColumnLoader {
    fn drop(&mut self) {
        self.shared.queue.lock().is_stopped = true;
        self.shared.has_news.notify_all();
        self.workers.drain(..).for_each(|worker| drop(worker.join()));
        self.hold.set(FxHashSet::default());
        self.shared.terrain.unload();
    }
}

impl fmt::Debug for ColumnLoader {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("ColumnLoader")
            .field("pending", &self.pending())
            .finish_non_exhaustive()
    }
}
