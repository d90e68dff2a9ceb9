//! Gets the cells of a coarse node by the cheapest way that is open: from the source's own survey,
//! from a cache, from the node's children, or at the first level from its columns.

use std::sync::Arc;

use super::{
    Column, Terrain,
    coarse::{Cells, Prepared, Survey, downsample_children, downsample_columns, downsample_survey},
    node::{Level, Node},
    pyramid::Dependencies,
};
use crate::Error;

/// The nodes of this level are made from columns.
const FIRST_LEVEL: Level = Level(1);
const COLUMNS_A_SIDE: usize = 4;

/// The making of one node's cells. It goes in small steps, and can be set aside between any two.
pub(crate) struct Reduction {
    node: Node,
    /// The nodes that are being made, each a child of the one before.
    open: Vec<OpenNode>,
}

struct OpenNode {
    node: Node,
    /// From before anything of it was read, so that a change meanwhile outdates the result.
    dependencies: Dependencies,
    children: Vec<Arc<Cells>>,
    columns: Vec<Arc<Column>>,
    /// Whether a column could not be read. No cache takes it then, so each opening tries again.
    has_gaps: bool,
}

/// How far [`Reduction::advance`] got.
pub(crate) enum Reduced {
    Ready(Arc<Cells>),
    Stepped,
    /// The next steps read the columns of a node of the first level, which is most of the work.
    NeedsColumns,
    /// The source has to be asked again later.
    NotYet,
}

/// What can be had of a node without its children.
enum Found {
    Cells(Arc<Cells>),
    NotYet,
    /// With what its cells depend on.
    Nothing(Dependencies),
}

impl Reduction {
    pub fn new(node: Node) -> Self {
        Self { node, open: Vec::new() }
    }

    /// Finds, makes or opens one node, or reads one column.
    pub fn advance(&mut self, terrain: &Terrain) -> Reduced {
        let Some(mut last) = self.open.pop() else { return self.enter(self.node, terrain) };
        let cells = if last.node.level != FIRST_LEVEL {
            if let Some(&child) = last.node.children().get(last.children.len()) {
                self.open.push(last);
                return self.enter(child, terrain);
            }
            downsample_children(last.node.level, &last.children)
        } else if last.columns.len() < COLUMNS_A_SIDE.pow(2) {
            let outcome = last.read_column(terrain);
            self.open.push(last);
            return outcome;
        } else {
            downsample_columns(last.node, &last.columns, &terrain.blocks, terrain.has_sky)
        };
        let cells = Arc::new(cells);
        match last.has_gaps {
            true => self.open.iter_mut().for_each(|open| open.has_gaps = true),
            false => terrain.pyramid.keep(last.node, last.dependencies, &cells, &terrain.blocks),
        }
        self.deliver(cells)
    }

    fn enter(&mut self, node: Node, terrain: &Terrain) -> Reduced {
        match terrain.find_cells(node) {
            Found::Cells(cells) => self.deliver(cells),
            Found::NotYet => Reduced::NotYet,
            Found::Nothing(dependencies) => {
                let (children, columns) = (Vec::new(), Vec::new());
                self.open.push(OpenNode { node, dependencies, children, columns, has_gaps: false });
                if node.level == FIRST_LEVEL { Reduced::NeedsColumns } else { Reduced::Stepped }
            }
        }
    }

    fn deliver(&mut self, cells: Arc<Cells>) -> Reduced {
        let Some(parent) = self.open.last_mut() else { return Reduced::Ready(cells) };
        parent.children.push(cells);
        Reduced::Stepped
    }
}

impl OpenNode {
    fn read_column(&mut self, terrain: &Terrain) -> Reduced {
        let [first, _] = self.node.columns();
        let place = |index: usize| {
            first.offset((index % COLUMNS_A_SIDE) as i32, (index / COLUMNS_A_SIDE) as i32)
        };
        let read = |index: usize| {
            let at = place(index);
            // What memory holds of the source's may be older than the revision.
            let written =
                self.dependencies.edition.and_then(|_| terrain.store.read().written_column(at));
            written.map_or_else(|| terrain.fetch(at).map(|own| own.unwrap_or_default().into()), Ok)
        };
        match read(self.columns.len()) {
            Err(Error::NotLoaded) => {
                // The rest are asked for too, so that a slow source can fetch them all at once.
                (self.columns.len() + 1..COLUMNS_A_SIDE.pow(2)).for_each(|index| drop(read(index)));
                return Reduced::NotYet;
            }
            // It stays so for as long as the revision does.
            Err(Error::Damaged { .. }) if self.dependencies.revision.is_some() => {
                self.columns.push(Arc::default())
            }
            column => {
                self.has_gaps |= column.is_err();
                // That leaves a placeholder, which is asked for again and announces its arrival.
                let column = column.or_else(|_| terrain.load(place(self.columns.len())));
                self.columns.push(column.unwrap_or_default());
            }
        }
        Reduced::Stepped
    }
}

impl Terrain {
    /// Whether there is surely no block in a coarse node.
    pub(crate) fn is_void(&self, node: Node) -> bool {
        let is_supplied =
            self.source().is_some_and(|source| self.pyramid.coverage(node, source).is_some());
        !is_supplied && self.store.read().last_write_within(node).is_none()
    }

    fn find_cells(&self, node: Node) -> Found {
        let edition = self.store.read().last_write_within(node);
        let supply =
            self.source().and_then(|source| Some((source, self.pyramid.coverage(node, source)?)));
        if edition.is_none() {
            let Some((source, _)) = supply else {
                self.pyramid.forget(node);
                return Found::Cells(Arc::default());
            };
            let mut survey = Survey::new(node, &self.blocks);
            source.survey(&mut survey);
            match survey.prepared {
                Some(Prepared::Cells(cells)) => return Found::Cells(cells.into()),
                Some(Prepared::NotYet) => return Found::NotYet,
                None if survey.is_answered() => {
                    return Found::Cells(downsample_survey(&survey).into());
                }
                None => {}
            }
        }
        let revision = supply.and_then(|(source, _)| source.revision(node.columns()));
        let context = [self.blocks.shapes_hash(), supply.map_or(0, |(_, coverage)| coverage)];
        let dependencies = Dependencies { edition, revision, context };
        let cached = self.pyramid.find(node, dependencies, &self.blocks);
        cached.map_or(Found::Nothing(dependencies), Found::Cells)
    }
}
