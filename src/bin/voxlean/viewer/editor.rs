//! Changing blocks, with undo and redo.

use voxlean::{BlockId, Blocks, ColumnPos, Hit, World};

use crate::Result;

/// A block to put in a cell.
pub type Change = ([i32; 3], BlockId);

/// A cell, and the state that it was given.
pub type Entry = ([i32; 3], String);

/// Names what the edits so far have made of the world. Undoing goes back to an earlier one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct State(u64);

/// A change, and the state that it leads to.
type Step = (Change, State);

#[derive(Default)]
pub struct Editor {
    /// What is placed.
    pub held: BlockId,
    pub state: State,
    newest: State,
    undoable: Vec<Step>,
    redoable: Vec<Step>,
    /// The changes since [`take_changes`](Self::take_changes) was last called.
    recent: Vec<Change>,
}

impl Editor {
    pub fn break_block(&mut self, world: &mut World, hit: Hit) -> Result<()> {
        self.change(world, (hit.position, BlockId::AIR))
    }

    /// Against the side that was hit.
    pub fn place(&mut self, world: &mut World, hit: Hit) -> Result<()> {
        self.change(world, (hit.beside(), self.held))
    }

    pub fn undo(&mut self, world: &mut World) -> Result<()> {
        self.recent.extend(replay(world, &mut self.state, &mut self.undoable, &mut self.redoable)?);
        Ok(())
    }

    pub fn redo(&mut self, world: &mut World) -> Result<()> {
        self.recent.extend(replay(world, &mut self.state, &mut self.redoable, &mut self.undoable)?);
        Ok(())
    }

    /// What has changed since the last call, undoing included.
    pub fn take_changes(&mut self) -> Vec<Change> {
        std::mem::take(&mut self.recent)
    }

    /// Makes a journal's changes again. One that fails does not stop the others.
    pub fn recover(&mut self, world: &mut World, entries: &[Entry]) -> Result<()> {
        let outcomes = Vec::from_iter(entries.iter().map(|(cell, state)| {
            let block = described(world.blocks(), state);
            self.change(world, (*cell, block))
        }));
        outcomes.into_iter().collect()
    }

    fn change(&mut self, world: &mut World, change: Change) -> Result<()> {
        self.undoable.push((apply(world, change)?, self.state));
        self.recent.push(change);
        self.newest.0 += 1;
        self.state = self.newest;
        self.redoable.clear();
        Ok(())
    }
}

/// Returns the change that it has made, if there was one to make.
fn replay(
    world: &mut World,
    state: &mut State,
    from: &mut Vec<Step>,
    to: &mut Vec<Step>,
) -> Result<Option<Change>> {
    let Some(&(change, next)) = from.last() else { return Ok(None) };
    to.push((apply(world, change)?, std::mem::replace(state, next)));
    Ok(from.pop().map(|_| change))
}

/// The inverse of [`Blocks::describe`], for a state that may have been picked from any file.
fn described(blocks: &Blocks, state: &str) -> BlockId {
    let with_list = state.strip_suffix(']').and_then(|text| text.rsplit_once('['));
    let (name, list) = with_list.unwrap_or((state, ""));
    blocks.saved_state(name, list.split(',').filter_map(|pair| pair.split_once('=')))
}

/// Returns the change that takes it back.
fn apply(world: &mut World, (cell, block): Change) -> Result<Change> {
    let former = world.column(ColumnPos::containing(cell))?.block(cell);
    world.edit(|edit| edit.set(cell, block))?;
    Ok((cell, former))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn changes_are_undone_and_redone_until_a_new_one_is_made() {
        let mut world = World::empty(Blocks::vanilla());
        let [stone, glass] = ["stone", "glass"].map(|name| world.blocks().state(name).unwrap());
        world.edit(|edit| edit.set([0; 3], stone)).unwrap();
        let hit = world.cast_ray([0.5, 5.0, 0.5], [0.0, -1.0, 0.0], 9.0).unwrap();
        let pillar = |world: &World| [0, 1].map(|y| world.block([0, y, 0]).unwrap());

        let mut editor = Editor { held: glass, ..Editor::default() };
        editor.place(&mut world, hit).unwrap();
        editor.break_block(&mut world, hit).unwrap();
        assert_eq!(pillar(&world), [BlockId::AIR, glass]);
        (0..3).for_each(|_| editor.undo(&mut world).unwrap());
        assert_eq!((pillar(&world), editor.state), ([stone, BlockId::AIR], State::default()));
        editor.redo(&mut world).unwrap();
        assert_eq!(pillar(&world), [stone, glass]);

        editor.place(&mut world, hit).unwrap();
        editor.redo(&mut world).unwrap();
        assert_eq!(pillar(&world), [stone, glass]);
    }
}
