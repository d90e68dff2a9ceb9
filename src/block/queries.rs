//! What hosts ask of block states: an id for a text, and an id's name, properties and light.

use super::{
    Block, BlockId, Blocks, Bulk, Optics, Swatch, markings,
    state::{Properties, State, namespaced},
    table::AIRS,
};
use crate::Result;

impl Blocks {
    /// The id of a state such as `stone` or `minecraft:oak_log[axis=x]`. Properties that are left
    /// out take their defaults. A block that the table lacks is inferred from a pack's model of it,
    /// or else from its name, with a warning.
    ///
    /// Every table knows `vox:RRGGBB`, a cube of that flat colour. It may have `glass`, from 0 to 100
    /// percent clear, and `light`, a level from 0 to 15: `vox:ff8800[glass=60,light=12]`.
    ///
    /// # Errors
    /// If `text` is not of that form, or has a property or a value that its block does not. A block
    /// of your own has those of its [`Shape`](super::Shape) and `waterlogged`, and those that it declares or its table's row names.
    pub fn state(&self, text: &str) -> Result<BlockId> {
        let state = self.parse(text)?;
        self.check(&state).map(|()| self.completed_state(state))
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
        Some(self.resolve(id).properties.get(name).to_owned())
            .filter(|value| !value.is_empty() && !markings::is_marking(name))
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

    fn optics_of(&self, id: BlockId) -> Optics {
        self.optics().get(id.0 as usize).copied().unwrap_or_default()
    }
}
