//! The table that gives every block state an id.

use std::{
    collections::BTreeSet,
    fmt,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    path::PathBuf,
    sync::Arc,
};

use arc_swap::ArcSwap;
use parking_lot::{Mutex, RwLock};
use rustc_hash::FxHashMap;

use super::{
    Block, BlockId, Optics, Shape,
    bakery::Bakery,
    biome_table::Biomes,
    climate::Colormaps,
    state::{Properties, State, namespaced},
    swatch::Swatch,
    theme::Theme,
    vanilla,
};
use crate::error::Warnings;

/// The blocks and biomes of a world. It only grows, so ids stay valid.
///
/// A clone is another handle to the same table, and any thread may add to it at any time.
///
/// ```
/// # use voxlean::*;
/// let blocks = Blocks::vanilla();
/// let log = blocks.state("oak_log")?;
/// assert_eq!(blocks.describe(log), "minecraft:oak_log[axis=y]");
/// assert_ne!(blocks.state("oak_log[axis=x]")?, log);
/// # Result::<()>::Ok(())
/// ```
#[derive(Clone)]
pub struct Blocks(Arc<Shared>);

#[derive(Default)]
struct Shared {
    table: RwLock<Table>,
    biomes: RwLock<Biomes>,
    /// Frames read it, so it is behind no lock.
    bakery: ArcSwap<Bakery>,
    warnings: Warnings,
    /// The images that tables have named.
    table_files: Mutex<Vec<PathBuf>>,
}

#[derive(Default)]
struct Table {
    /// By present and former names.
    kinds: FxHashMap<String, Arc<Block>>,
    states: Vec<Arc<State>>,
    /// One for each of `states`.
    optics: Arc<Vec<Optics>>,
    ids: FxHashMap<Arc<State>, BlockId>,
    /// The states of each name.
    by_name: FxHashMap<String, Vec<BlockId>>,
    /// The exclusive or of each kind's [`shape_hash`].
    shapes: u64,
}

/// A state with its kind, and a value for each of that kind's properties.
pub(super) struct Resolved {
    pub block: Arc<Block>,
    pub properties: Properties,
}

pub(super) const AIRS: [&str; 3] = ["minecraft:air", "minecraft:cave_air", "minecraft:void_air"];

impl Blocks {
    /// A table with nothing but air.
    pub fn new() -> Self {
        let blocks = Self(Arc::default());
        for name in AIRS {
            blocks.define(Block::new(name).shape(Shape::Air));
        }
        blocks
    }

    /// A table with Minecraft's blocks and biomes, in textures of our own.
    pub fn vanilla() -> Self {
        let blocks = Self::new();
        for block in vanilla::blocks() {
            blocks.add_kind(block);
        }
        for (name, colors, climate) in vanilla::biomes() {
            let (id, mut biomes) = (blocks.biome(name), blocks.0.biomes.write());
            biomes.colors[usize::from(id.0)] = colors;
            biomes.climates.insert(id, (colors, climate));
        }
        blocks
    }

    /// Adds a kind of block, or replaces the one of that name, and returns its default state.
    /// Terrain that is already drawn takes the new look.
    pub fn define(&self, block: Block) -> BlockId {
        let state = State { name: block.name.clone(), properties: block.defaults.clone() };
        block.slips().for_each(|slip| self.warnings().push(slip));
        if self.add_kind(block) {
            self.restyle();
        }
        self.intern(state)
    }

    /// The id of a state exactly as a file lists it. It looks as if the missing properties had their
    /// defaults, but [`describe`](Self::describe) gives back only these.
    pub fn saved_state<'a>(
        &self,
        name: &str,
        properties: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> BlockId {
        self.intern(State { name: namespaced(name), properties: Properties::new(properties) })
    }

    /// Every state so far, by [`BlockId::index`]. States are added as they are first used.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = BlockId> + use<> {
        (0..self.0.table.read().states.len() as u32).map(BlockId)
    }

    /// The state with that [`BlockId::index`], if there is one.
    pub fn id(&self, index: u32) -> Option<BlockId> {
        ((index as usize) < self.ids().len()).then_some(BlockId(index))
    }

    /// The namespaced name of every kind of block that is defined, sorted.
    pub fn names(&self) -> Vec<String> {
        let table = self.0.table.read();
        let names: BTreeSet<&String> = table.kinds.values().map(|block| &block.name).collect();
        names.into_iter().cloned().collect()
    }

    /// The namespaced name that the block which is or was called `name` has today, if it is defined.
    pub fn present_name(&self, name: &str) -> Option<String> {
        Some(self.defined_kind(&namespaced(name))?.name.clone())
    }

    /// The files that its tables' images were read from, and all that its packs' folders hold, so that
    /// no output is written over one.
    pub fn files(&self) -> Vec<PathBuf> {
        let themed = self.bakery().theme.as_ref().map(|theme| theme.files());
        [self.0.table_files.lock().clone(), themed.unwrap_or_default()].concat()
    }

    #[cfg(feature = "tables")]
    pub(crate) fn add_files(&self, files: impl IntoIterator<Item = PathBuf>) {
        self.0.table_files.lock().extend(files);
    }

    /// The id of `state` with the defaults for what it leaves out, whatever else it has.
    pub(crate) fn completed_state(&self, state: State) -> BlockId {
        let properties = state.properties.or(&self.kind(&state).defaults);
        self.intern(State { properties, ..state })
    }

    pub(crate) fn warnings(&self) -> &Warnings {
        &self.0.warnings
    }

    pub(super) fn biomes(&self) -> &RwLock<Biomes> {
        &self.0.biomes
    }

    /// What each state does to light, by id.
    pub(crate) fn optics(&self) -> Arc<Vec<Optics>> {
        self.0.table.read().optics.clone()
    }

    /// Differs between two tables whose blocks differ in their bulk or their emission.
    pub(crate) fn shapes_hash(&self) -> u64 {
        self.0.table.read().shapes
            ^ self.bakery().theme.as_ref().map_or(0, |theme| theme.mods_hash())
    }

    /// The bakery of the current generation.
    pub(crate) fn bakery(&self) -> Arc<Bakery> {
        self.0.bakery.load_full()
    }

    /// Starts a new generation, so that everything is baked and meshed again.
    pub(super) fn restyle(&self) {
        self.0.bakery.rcu(|bakery| bakery.successor(bakery.theme.clone()));
    }

    /// Gives all blocks, those already drawn included, the look of `theme` or the built-in one.
    #[cfg_attr(not(feature = "packs"), expect(dead_code))]
    pub(crate) fn set_theme(&self, theme: Option<Arc<dyn Theme>>) {
        let maps = theme.as_deref().map(|theme| Colormaps::of(theme, self.warnings()));
        // Held across the swap, so that no mesh of the new generation gets the old colours.
        let mut biomes = self.0.biomes.write();
        biomes.recolor(maps.unwrap_or_default());
        self.0.bakery.rcu(|bakery| bakery.successor(theme.clone()));
        // What was inferred from the former theme no longer holds.
        let states = self.0.table.read().states.clone();
        let inferred =
            states.iter().enumerate().filter(|(_, state)| self.defined_kind(&state.name).is_none());
        for (index, state) in inferred {
            let optics = self.optics_by_kind(state);
            Arc::make_mut(&mut self.0.table.write().optics)[index] = optics;
        }
    }

    pub(super) fn resolve(&self, id: BlockId) -> Resolved {
        let state = self.state_of(id);
        let block = self.kind(&state);
        Resolved { properties: state.properties.or(&block.defaults), block }
    }

    pub(crate) fn defined_kind(&self, name: &str) -> Option<Arc<Block>> {
        self.0.table.read().kinds.get(name).cloned()
    }

    /// What `waterlogged` blocks stand in: Minecraft's water, or else the first by name of that shape.
    pub(super) fn water(&self) -> Option<Arc<Block>> {
        self.defined_kind("minecraft:water").or_else(|| {
            let table = self.0.table.read();
            let waters =
                table.kinds.values().filter(|own| own.shape_of(&own.defaults) == Shape::Water);
            waters.min_by_key(|own| &own.name).cloned()
        })
    }

    fn kind(&self, state: &State) -> Arc<Block> {
        let name = &state.name;
        let swatch = || Some(Arc::new(Swatch::of(state)?.block(name)));
        self.defined_kind(name)
            .or_else(swatch)
            .unwrap_or_else(|| self.bakery().inferred(state, self))
    }

    fn optics_by_kind(&self, state: &State) -> Optics {
        let block = self.kind(state);
        Optics::of(&block, &state.properties.or(&block.defaults))
    }

    /// Returns whether that changes states that already have an id.
    fn add_kind(&self, block: Block) -> bool {
        let block = Arc::new(block);
        let Table { kinds, states, optics, by_name, shapes, .. } = &mut *self.0.table.write();
        let names = || block.former_names.iter().chain([&block.name]);
        for name in names() {
            let former = kinds.insert(name.clone(), block.clone());
            *shapes ^=
                shape_hash(name, &block) ^ former.map_or(0, |former| shape_hash(name, &former));
        }
        let mut is_in_use = false;
        for id in names().filter_map(|name| by_name.get(name)).flatten().map(|id| id.0 as usize) {
            let properties = states[id].properties.or(&block.defaults);
            Arc::make_mut(optics)[id] = Optics::of(&block, &properties);
            is_in_use = true;
        }
        is_in_use
    }

    pub(crate) fn state_of(&self, id: BlockId) -> Arc<State> {
        let table = self.0.table.read();
        table.states.get(id.0 as usize).unwrap_or(&table.states[0]).clone()
    }

    pub(crate) fn intern(&self, state: State) -> BlockId {
        if let Some(&id) = self.0.table.read().ids.get(&state) {
            return id;
        }
        let own = self.optics_by_kind(&state);
        let Table { states, optics, ids, by_name, .. } = &mut *self.0.table.write();
        *ids.entry(Arc::new(state)).or_insert_with_key(|state| {
            Arc::make_mut(optics).push(own);
            let id = BlockId(states.len() as u32);
            states.push(state.clone());
            by_name.entry(state.name.clone()).or_default().push(id);
            id
        })
    }
}

/// Zero for a plain cube, which is what a block that is not defined counts as.
fn shape_hash(name: &str, block: &Block) -> u64 {
    let [own, plain] = [block, &Block::new(name)].map(
        |Block { shape, parts, emission, submerged, defaults, .. }| {
            BuildHasherDefault::<DefaultHasher>::default()
                .hash_one((name, shape, parts, emission, submerged, defaults))
        },
    );
    own ^ plain
}

impl Default for Blocks {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Blocks {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let states = self.0.table.read().states.len();
        formatter.debug_struct("Blocks").field("states", &states).finish_non_exhaustive()
    }
}
