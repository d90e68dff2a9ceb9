//! Changing blocks, with undo and redo.

use glam::IVec3;
use voxlean::{BlockId, ColumnPos, Hit, World};

use crate::Result;

/// A block to put in a cell.
type Change = ([i32; 3], BlockId);

#[derive(Default)]
pub struct Editor {
    /// What is placed.
    pub held: BlockId,
    undoable: Vec<Change>,
    redoable: Vec<Change>,
}

impl Editor {
    pub fn break_block(&mut self, world: &mut World, hit: Hit) -> Result<()> {
        self.change(world, (hit.position, BlockId::AIR))
    }

    /// Against the side that was hit.
    pub fn place(&mut self, world: &mut World, hit: Hit) -> Result<()> {
        let cell = IVec3::from(hit.position) + IVec3::from(hit.side.normal());
        self.change(world, (cell.into(), self.held))
    }

    pub fn undo(&mut self, world: &mut World) -> Result<()> {
        replay(world, &mut self.undoable, &mut self.redoable)
    }

    pub fn redo(&mut self, world: &mut World) -> Result<()> {
        replay(world, &mut self.redoable, &mut self.undoable)
    }

    fn change(&mut self, world: &mut World, change: Change) -> Result<()> {
        self.undoable.push(apply(world, change)?);
        self.redoable.clear();
        Ok(())
    }
}

fn replay(world: &mut World, from: &mut Vec<Change>, to: &mut Vec<Change>) -> Result<()> {
    if let Some(&change) = from.last() {
        to.push(apply(world, change)?);
        from.pop();
    }
    Ok(())
}

/// Returns the change that takes it back.
fn apply(world: &mut World, (cell, block): Change) -> Result<Change> {
    let former = world.column(ColumnPos::containing(cell))?.block(cell);
    world.edit(|edit| edit.set(cell, block))?;
    Ok((cell, former))
}

#[cfg(test)]
mod tests {
    use voxlean::Blocks;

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
        assert_eq!(pillar(&world), [stone, BlockId::AIR]);
        editor.redo(&mut world).unwrap();
        assert_eq!(pillar(&world), [stone, glass]);

        editor.place(&mut world, hit).unwrap();
        editor.redo(&mut world).unwrap();
        assert_eq!(pillar(&world), [stone, glass]);
    }
}
