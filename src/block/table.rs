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
    Block, Bulk, Optics, Shape,
    bakery::Bakery,
    biome_table::Biomes,
    climate::Colormaps,
    markings,
    state::{Properties, State, namespaced},
    swatch::Swatch,
    theme::Theme,
    vanilla,
};
use crate::{Result, error::Warnings};

/// Names a block state in one [`Blocks`] table, for as long as that table lives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BlockId(pub(crate) u32);

impl BlockId {
    /// Nothing at all, in every table.
    pub const AIR: Self = Self(0);

    /// Its place in its table, counted from zero without gaps, for a host's own arrays. It depends on
    /// the order in which states were first used, so store names and not this.
    pub const fn index(self) -> u32 {
        self.0
    }

    /// `optics` is by id.
    #[inline]
    pub(crate) fn bulk(self, optics: &[Optics]) -> Bulk {
        optics.get(self.0 as usize).map_or(Bulk::Nothing, |optics| optics.bulk)
    }
}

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

const AIRS: [&str; 3] = ["minecraft:air", "minecraft:cave_air", "minecraft:void_air"];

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

    /// The id of a state such as `stone` or `minecraft:oak_log[axis=x]`. Properties that are left
    /// out take their defaults. A block that the table lacks is inferred from a pack's model of it,
    /// or else from its name, with a warning.
    ///
    /// Every table knows `vox:RRGGBB`, a cube of that flat colour. It may have `glass`, from 0 to 100
    /// percent clear, and `light`, a level from 0 to 15: `vox:ff8800[glass=60,light=12]`.
    ///
    /// # Errors
    /// If `text` is not of that form, or has a property or a value that its block does not. A block
    /// of your own has those of its [`Shape`] and `waterlogged`, and those that it declares or its table's row names.
    pub fn state(&self, text: &str) -> Result<BlockId> {
        let state = self.parse(text)?;
        self.check(&state).map(|()| self.completed_state(state))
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

    /// The namespaced name of the block that `id` is a state of. An id that this table never gave
    /// out is air, here and everywhere.
    pub fn name(&self, id: BlockId) -> String {
        self.state_of(id).name.clone()
    }

    /// The whole state, as `minecraft:oak_log[axis=y]`, with its properties sorted.
    pub fn describe(&self, id: BlockId) -> String {
        self.state_of(id).unmarked().to_string()
    }

    /// Each property of `id` with its value, sorted. One that a file left out has its default.
    pub fn properties(&self, id: BlockId) -> Vec<(String, String)> {
        self.resolve(id)
            .properties
            .iter()
            .filter(|(name, _)| !markings::is_marking(name))
            .map(|(name, value)| (name.into(), value.into()))
            .collect()
    }

    /// The value of one of those, if it has that.
    pub fn property(&self, id: BlockId, name: &str) -> Option<String> {
        Some(self.resolve(id).properties.get(name).to_owned()).filter(|value| !value.is_empty())
    }

    /// The state that differs from `id` in one property.
    ///
    /// # Errors
    /// If its block lacks that property or value.
    pub fn with_property(&self, id: BlockId, name: &str, value: impl ToString) -> Result<BlockId> {
        let (state, changed) = (self.state_of(id), Properties::new([(name, &*value.to_string())]));
        self.check(&State { name: state.name.clone(), properties: changed.clone() })?;
        Ok(self.completed_state(State {
            name: state.name.clone(),
            properties: changed.or(&state.properties),
        }))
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

    /// Whether `id` is one of the kinds of air.
    pub fn is_air(&self, id: BlockId) -> bool {
        AIRS.contains(&self.state_of(id).name.as_str())
    }

    /// Whether `id` has a shape or a fluid to draw. Air, barriers and light blocks have none.
    pub fn is_visible(&self, id: BlockId) -> bool {
        self.optics_of(id).bulk != Bulk::Nothing
    }

    /// The level of light that `id` gives off, from 0 to 15.
    pub fn emission(&self, id: BlockId) -> u8 {
        self.optics_of(id).emission
    }

    /// How many levels light loses in passing through `id`, from 0 to 15.
    pub fn opacity(&self, id: BlockId) -> u8 {
        self.optics_of(id).opacity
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

    fn check(&self, state: &State) -> Result<()> {
        // A pack's blockstate may know more of a mod's block than a table's row does.
        let is_open = |block: &Block| !block.is_vanilla && self.is_in_theme(&block.name);
        match self.defined_kind(&state.name) {
            Some(block) if is_open(&block) => Ok(()),
            Some(block) => state
                .properties
                .iter()
                .try_for_each(|(key, value)| block.check_property(key, value)),
            None => Swatch::check(state),
        }
    }

    /// The name of a block that is defined may have any characters.
    fn parse(&self, text: &str) -> Result<State> {
        let with_list = text.strip_suffix(']').and_then(|text| text.rsplit_once('['));
        let mut readings = [(text, "")].into_iter().chain(with_list);
        match readings.find(|(name, _)| self.defined_kind(&namespaced(name)).is_some()) {
            Some((name, list)) => Ok(State { name: namespaced(name), properties: list.parse()? }),
            None => text.parse(),
        }
    }

    fn is_in_theme(&self, name: &str) -> bool {
        self.bakery().theme.as_ref().is_some_and(|theme| theme.has_block(name))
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

    fn optics_of(&self, id: BlockId) -> Optics {
        self.optics().get(id.0 as usize).copied().unwrap_or_default()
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
