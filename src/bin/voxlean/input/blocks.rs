//! The table of blocks that `--pack` and `--blocks` ask for.

use voxlean::{Blocks, Pack};

use crate::{Result, args::WorldArgs, files_read, launcher::GameFiles, packs};

/// For a command without a world. `top` goes over the packs of `args`.
pub fn blocks(args: &WorldArgs, top: Option<Pack>) -> Result<Blocks> {
    let below = packs::open(&args.files, &args.packs, &GameFiles::default())?;
    let blocks = Blocks::vanilla();
    dress(&blocks, below.into_iter().chain(top).collect(), args).map(|()| blocks)
}

/// Gives `blocks` these packs, from the bottom up, and the tables of `args`.
pub fn dress(blocks: &Blocks, packs: Vec<Pack>, args: &WorldArgs) -> Result<()> {
    blocks.set_packs(packs);
    args.blocks.iter().try_for_each(|table| blocks.load_table_in(&args.files, table))?;
    files_read::note(args.blocks.iter().chain(&blocks.files()));
    Ok(())
}
