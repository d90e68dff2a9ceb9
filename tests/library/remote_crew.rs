//! Remote workers that a test steps by hand, and the worlds that they are tried on.

use std::sync::{
    Arc,
    atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
};

use crossbeam_channel::{Receiver, Sender, unbounded};
use parking_lot::Mutex;
use voxlean::{
    Blocks, ChunkRequest, ChunkSource, ChunkWriter, ColumnPos, Generator, Port, RemoteWorker,
    Renderer, SourceError, Supply, WorkerState, World,
};

use crate::stage::{Picture, Stage};

#[derive(Clone)]
pub struct End {
    pub outgoing: Sender<Vec<u8>>,
    pub incoming: Receiver<Vec<u8>>,
    pub is_cut: Arc<AtomicBool>,
}

impl Port for End {
    fn send(&self, message: Vec<u8>) {
        drop(self.outgoing.send(message));
    }

    fn receive(&self) -> Option<Vec<u8>> {
        self.incoming.try_recv().ok()
    }

    fn is_open(&self) -> bool {
        !self.is_cut.load(Relaxed)
    }
}

pub struct Member {
    pub worker: RemoteWorker,
    /// The renderer's end of its channel, and its own.
    pub near: End,
    pub far: End,
}

pub struct Crew(pub Vec<Member>);

impl Crew {
    /// Each one's table has other ids.
    pub fn hire(stage: &mut Stage, count: usize, replica: impl Fn() -> World) -> Self {
        let member = |number| {
            let (there, back, is_cut) = (unbounded(), unbounded(), Arc::<AtomicBool>::default());
            let near = End { outgoing: there.0, incoming: back.1, is_cut: is_cut.clone() };
            let (far, world) = (End { outgoing: back.0, incoming: there.1, is_cut }, replica());
            let others = ["lectern", "poppy", "oak_fence", "bricks"].into_iter().cycle();
            let others = others.skip(number).take(number + 1);
            world.blocks().sprites_with(others.map(|name| world.blocks().state(name).unwrap()));
            Member { worker: RemoteWorker::new(world, far.clone()), near, far }
        };
        let crew = Self((0..count).map(member).collect());
        crew.join(&mut stage.renderer);
        crew
    }

    pub fn join(&self, renderer: &mut Renderer) {
        let port = |own: &Member| Box::new(own.near.clone()) as Box<dyn Port>;
        renderer.set_remote_workers(self.0.iter().map(port).collect());
    }

    /// Has those that live do what they can.
    pub fn work(&mut self) {
        for Member { worker, .. } in self.0.iter_mut().filter(|own| own.far.is_open()) {
            while worker.step() == WorkerState::Busy {}
        }
    }

    pub fn run(&mut self, stage: &mut Stage, world: &mut World, frames: usize) {
        for _ in 0..frames {
            stage.tick(world).unwrap();
            self.work();
        }
    }

    pub fn settle(&mut self, stage: &mut Stage, world: &mut World) -> voxlean::Result<()> {
        stage.run_until(world, |renderer| {
            self.work();
            renderer.progress().is_finished()
        })
    }

    pub fn shoot(&mut self, stage: &mut Stage, world: &mut World) -> Picture {
        self.settle(stage, world).unwrap();
        stage.snap(world)
    }
}

/// What a [`Moody`] source says of a column in place of supplying it. `None` is an error.
type Excuse = fn(ColumnPos) -> Option<Option<Supply>>;

/// Controls and watches the worlds that it makes.
#[derive(Clone, Default)]
pub struct Weather {
    pub excuse: Arc<Mutex<Option<Excuse>>>,
    pub loads: Arc<AtomicUsize>,
}

impl Weather {
    pub fn set(&self, excuse: Option<Excuse>) {
        *self.excuse.lock() = excuse;
    }

    pub fn world(&self) -> World {
        let blocks = Blocks::vanilla();
        World::new(blocks.clone(), Moody(Generator::new(&blocks, 2), self.clone()))
    }
}

/// Generated terrain that answers no survey, so that its coarse nodes are read from columns.
struct Moody(Generator, Weather);

impl ChunkSource for Moody {
    fn load(
        &self,
        request: &ChunkRequest,
        writer: &mut ChunkWriter,
    ) -> Result<Supply, SourceError> {
        let excuse = *self.1.excuse.lock();
        if let Some(answer) = excuse.and_then(|excuse| excuse(request.column())) {
            return answer.ok_or("torn page".into());
        }
        self.1.loads.fetch_add(1, Relaxed);
        self.0.load(request, writer)
    }
}
