//! Which nodes are resident: a cut through the quadtree that is finer near the cameras.
//!
//! The cut moves in small steps, and never leaves a hole. A node is drawn until all its children
//! are built, and children until their parent is. Each branch knows how far the cameras can go
//! before anything in it changes, so a move visits little more than the rims of the levels.

use std::collections::BTreeMap;

use glam::IVec2;

use super::lens::Lens;
use crate::world::{Level, Node};

/// A node stays as it is until a camera is this far past where it would change, or half its width
/// if that is more. So pacing about rebuilds nothing.
pub(super) const KEEP_MARGIN: u32 = 32;
/// The first nodes are so many levels coarser than the farthest will be, so the horizon comes at once.
const DRAFT_LEVELS: u32 = 2;
/// In chunks: where terrain is taken to lie until a node over it is built.
const USUAL_HEIGHTS: [i32; 2] = [-4, 16];

/// All that the cut follows. Distances are in blocks.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Plan {
    /// `None` for all of the roots that were added.
    pub distance: Option<u32>,
    /// `None` for full detail throughout.
    pub detail: Option<u32>,
    pub lenses: Vec<Lens>,
    /// What the budget leaves of the lenses' needs.
    pub lens_share: f32,
}

impl Plan {
    /// That of the first nodes to be built.
    pub fn draft_level(&self) -> Level {
        let Some(detail) = self.detail else { return Level::FULL_DETAIL };
        let doublings =
            self.distance.map(|distance| distance.div_ceil(detail).next_power_of_two().ilog2());
        doublings
            .map_or(Level::COARSEST, |own| Level((own + DRAFT_LEVELS) as u8).min(Level::COARSEST))
    }
}

/// Why a node is to be built.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Role {
    #[default]
    Leaf,
    /// It stands in for finer nodes that are to come, and is not worth reading columns for.
    Draft,
    /// It is to replace finer nodes.
    Merger,
    /// It has come within reach, and no coarser node is left to stand in for it.
    Rim,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Change {
    /// It may have been wanted before, in another role.
    Wanted(Node, Role),
    /// Other nodes are built in its place.
    Replaced(Node),
    Dropped(Node),
}

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    #[default]
    Unwanted,
    Wanted(Role),
    Built,
}

#[derive(Default)]
struct Branch {
    state: State,
    is_split: bool,
    /// Whether the budget ends the terrain before it, so that no parent waits for it.
    is_refused: bool,
    was_built: bool,
    /// Its lowest and highest chunk of full detail, once it has been built.
    heights: Option<[i32; 2]>,
    children: Option<Box<[Option<Self>; 4]>>,
    summary: Summary,
}

/// Of a branch and all under it.
#[derive(Clone, Copy, Default)]
pub(super) struct Summary {
    /// The odometer's reading at which it must be visited again.
    due: u64,
    /// Whether part of it that is in reach has no built node.
    has_hole: bool,
    /// Whether the cut is still on its way down.
    pub is_refining: bool,
    pub is_merging: bool,
}

#[derive(Default)]
pub(super) struct Quadtree {
    roots: BTreeMap<Node, Option<Branch>>,
    pub plan: Plan,
    centres: Vec<IVec2>,
    /// How far the cameras have gone in all, in blocks.
    odometer: u64,
    pub summary: Summary,
}

impl Quadtree {
    /// Unless it `keeps_margins`, nodes that are split only by their margin merge.
    pub fn follow(&mut self, plan: Plan, centres: Vec<IVec2>, keeps_margins: bool) -> Vec<Change> {
        let steps =
            self.centres.iter().zip(&centres).map(|(a, b)| a.as_dvec2().distance(b.as_dvec2()));
        self.odometer += steps.fold(0.0, f64::max).ceil() as u64;
        let is_new = plan != self.plan || centres.len() != self.centres.len();
        if let Some(distance) = plan.distance {
            let around = |&centre| Node::around(Level::COARSEST, centre, distance.cast_signed());
            centres.iter().flat_map(around).for_each(|root| self.add_root(root));
        }
        (self.plan, self.centres) = (plan, centres);
        self.walk(is_new, keeps_margins)
    }

    /// Adds the root that holds `node`, for a plan without a distance.
    pub fn add_root(&mut self, node: Node) {
        self.roots.entry(node.ancestor(Level::COARSEST)).or_default();
    }

    /// Takes on a node that was wanted before there was a tree.
    pub fn adopt(&mut self, node: Node, is_built: bool) {
        self.add_root(node);
        self.change(node, true, |own| {
            own.state = if is_built { State::Built } else { State::Wanted(Role::Leaf) }
        });
    }

    /// `heights` are its lowest and highest chunk of full detail, if it has any.
    pub fn note_built(&mut self, node: Node, heights: Option<[i32; 2]>) {
        self.change(node, false, |own| {
            (own.state, own.was_built, own.heights) = (State::Built, true, heights)
        });
    }

    /// The budget refuses it, and has taken it if it was built; or allows it again.
    pub fn note_refusal(&mut self, node: Node, is_refused: bool) {
        self.change(node, false, |own| {
            own.is_refused = is_refused;
            if is_refused && own.state == State::Built {
                own.state = State::Wanted(Role::Leaf);
            }
        });
    }

    /// A draft would take too long, so its children come without it.
    pub fn note_declined(&mut self, node: Node) {
        self.change(node, false, |own| own.state = State::Unwanted);
    }

    /// What follows from the notes since the last call.
    pub fn settle(&mut self) -> Vec<Change> {
        self.walk(false, true)
    }

    fn walk(&mut self, visits_all: bool, keeps_margins: bool) -> Vec<Change> {
        let Self { roots, plan, centres, odometer, summary } = self;
        let (odometer, draft_level, changes) = (*odometer, plan.draft_level(), Vec::new());
        let mut walk =
            Walk { plan, centres, odometer, draft_level, visits_all, keeps_margins, changes };
        let summaries = roots.iter_mut().map(|(&root, slot)| {
            walk.visit(
                slot,
                root,
                Above { heights: USUAL_HEIGHTS, state: State::Unwanted, was_built: false },
            )
        });
        *summary = summaries.reduce(Summary::and).unwrap_or_default();
        roots.retain(|_, slot| slot.is_some());
        walk.changes
    }

    /// Makes every branch over `node` due. With `grows`, those that are missing are added.
    fn change(&mut self, node: Node, grows: bool, change: impl FnOnce(&mut Branch)) {
        let Some(mut slot) = self.roots.get_mut(&node.ancestor(Level::COARSEST)) else { return };
        for level in (node.level.0..=Level::COARSEST.0).rev() {
            let branch = if grows { Some(slot.get_or_insert_default()) } else { slot.as_mut() };
            let Some(branch) = branch else { return };
            branch.summary.due = 0;
            if level == node.level.0 {
                return change(branch);
            }
            let child = node.ancestor(Level(level - 1));
            slot = &mut branch.children.get_or_insert_default()
                [((child.z & 1) * 2 + (child.x & 1)) as usize];
        }
    }
}

impl Summary {
    fn and(self, other: Self) -> Self {
        Self {
            due: self.due.min(other.due),
            has_hole: self.has_hole || other.has_hole,
            is_refining: self.is_refining || other.is_refining,
            is_merging: self.is_merging || other.is_merging,
        }
    }
}

/// What a branch takes from its ancestors.
#[derive(Clone, Copy)]
struct Above {
    /// Of the nearest that has any.
    heights: [i32; 2],
    /// Its parent's.
    state: State,
    was_built: bool,
}

struct Walk<'a> {
    plan: &'a Plan,
    centres: &'a [IVec2],
    odometer: u64,
    draft_level: Level,
    visits_all: bool,
    keeps_margins: bool,
    changes: Vec<Change>,
}

impl Walk<'_> {
    fn visit(&mut self, slot: &mut Option<Branch>, node: Node, above: Above) -> Summary {
        if let Some(branch) =
            slot.as_ref().filter(|own| own.summary.due > self.odometer && !self.visits_all)
        {
            return branch.summary;
        }
        let margin = KEEP_MARGIN.max(node.level.node_width().cast_unsigned() / 2);
        let (distance, is_new) = (self.distance(node), slot.is_none());
        let reach = self.plan.distance.unwrap_or(u32::MAX);
        if distance > reach.saturating_add(if is_new { 0 } else { margin }) {
            slot.take().into_iter().for_each(|branch| self.remove(branch, node, Change::Dropped));
            return self.lasting(distance, [Some(reach)]);
        }

        let branch = slot.get_or_insert_default();
        let heights = branch.heights.unwrap_or(above.heights);
        let radius = self
            .plan
            .detail
            .filter(|_| node.is_coarse())
            .map(|detail| detail << (node.level.0 - 1));
        let kept = if branch.is_split && self.keeps_margins { margin } else { 0 };
        let is_needed = |lens: &Lens| lens.splits(node, heights, kept, self.plan.lens_share);
        branch.is_split = node.is_coarse()
            && (radius.is_none_or(|radius| distance <= radius + kept)
                || self.plan.lenses.iter().any(is_needed));
        let radius = radius.map(|radius| radius + u32::from(branch.is_split) * margin);
        let own = self.lasting(distance, [Some(reach.saturating_add(margin)), radius]);
        branch.summary = own.and(match branch.is_split {
            // Drafts come at every other level, which halves their cost.
            true => self.split(branch, node, heights, is_new && above.state != State::Built),
            false => self.keep_whole(branch, node, above),
        });
        branch.summary
    }

    fn split(
        &mut self,
        branch: &mut Branch,
        node: Node,
        heights: [i32; 2],
        may_draft: bool,
    ) -> Summary {
        let is_wanted = matches!(branch.state, State::Wanted(_));
        if branch.children.is_none() && (is_wanted || (may_draft && node.level <= self.draft_level))
        {
            self.want(branch, node, Role::Draft);
            return Summary {
                due: u64::MAX,
                has_hole: !branch.is_refused,
                is_refining: true,
                is_merging: false,
            };
        }
        let above = Above { heights, state: branch.state, was_built: branch.was_built };
        let children = branch.children.get_or_insert_default().iter_mut().zip(node.children());
        let below =
            children.map(|(slot, child)| self.visit(slot, child, above)).reduce(Summary::and);
        let below = below.unwrap_or_default();
        match branch.state {
            State::Built if below.has_hole => {
                return Summary { has_hole: false, is_refining: true, ..below };
            }
            State::Built => self.changes.push(Change::Replaced(node)),
            State::Wanted(_) => self.changes.push(Change::Dropped(node)),
            State::Unwanted => {}
        }
        branch.state = State::Unwanted;
        below
    }

    fn keep_whole(&mut self, branch: &mut Branch, node: Node, above: Above) -> Summary {
        if branch.state == State::Built {
            self.remove_children(branch, node, Change::Replaced);
            return Summary { due: u64::MAX, ..Summary::default() };
        }
        let is_merging = self.call_off_children(branch, node);
        let role =
            if above.was_built && above.state == State::Unwanted { Role::Rim } else { Role::Leaf };
        self.want(branch, node, if is_merging { Role::Merger } else { role });
        Summary {
            due: u64::MAX,
            has_hole: !branch.is_refused,
            is_refining: !node.is_coarse(),
            is_merging,
        }
    }

    fn want(&mut self, branch: &mut Branch, node: Node, role: Role) {
        if branch.state != State::Wanted(role) {
            branch.is_refused &= branch.state != State::Unwanted;
            branch.state = State::Wanted(role);
            self.changes.push(Change::Wanted(node, role));
        }
    }

    /// Drops what is not built under a branch, and returns whether anything is left.
    fn call_off_children(&mut self, branch: &mut Branch, node: Node) -> bool {
        let Some(children) = &mut branch.children else { return false };
        let mut has_built = false;
        for (branch, child) in children.iter_mut().zip(node.children()) {
            let Some(branch) = branch else { continue };
            if matches!(branch.state, State::Wanted(_)) {
                branch.state = State::Unwanted;
                self.changes.push(Change::Dropped(child));
            }
            branch.summary.due = 0;
            has_built |= self.call_off_children(branch, child) | (branch.state == State::Built);
        }
        branch.children.take_if(|_| !has_built);
        has_built
    }

    fn remove(&mut self, mut branch: Branch, node: Node, change: fn(Node) -> Change) {
        self.remove_children(&mut branch, node, change);
        self.changes.extend((branch.state != State::Unwanted).then(|| change(node)));
    }

    fn remove_children(&mut self, branch: &mut Branch, node: Node, change: fn(Node) -> Change) {
        let Some(children) = branch.children.take() else { return };
        for (branch, child) in children.into_iter().zip(node.children()) {
            branch.into_iter().for_each(|branch| self.remove(branch, child, change));
        }
    }

    /// From the nearest camera, rounded up.
    fn distance(&self, node: Node) -> u32 {
        let squared = self.centres.iter().map(|&centre| node.gap(centre).length_squared()).min();
        squared.map_or(u32::MAX, |squared| {
            (squared - 1).checked_isqrt().map_or(0, |root| root as u32 + 1)
        })
    }

    /// A summary that holds until a node's `distance` may have passed one of the `limits`.
    fn lasting<const COUNT: usize>(&self, distance: u32, limits: [Option<u32>; COUNT]) -> Summary {
        let slack = limits.into_iter().flatten().map(|limit| limit.abs_diff(distance)).min();
        Summary {
            due: self.odometer + u64::from(slack.unwrap_or(u32::MAX).max(2) - 1),
            ..Summary::default()
        }
    }
}
