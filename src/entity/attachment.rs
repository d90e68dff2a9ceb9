//! Entities that ride on another's bone.

use std::collections::{BTreeMap, BTreeSet};

use super::{BoneId, Entities, EntityId, Transform};
use crate::{Error, Result};

/// How an entity follows a bone of another.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Attachment {
    /// The entity that carries it.
    pub parent: EntityId,
    /// One of that entity's model.
    pub bone: BoneId,
    /// From the bone's pivot and along its axes, in blocks.
    pub offset: Transform,
}

impl Attachment {
    /// Right at the bone's pivot.
    pub fn new(parent: EntityId, bone: BoneId) -> Self {
        Self { parent, bone, offset: Transform::at([0.0; 3]) }
    }

    /// Elsewhere on the bone.
    #[must_use]
    pub fn with_offset(self, offset: Transform) -> Self {
        Self { offset, ..self }
    }
}

#[derive(Default)]
pub(super) struct Attachments {
    by_child: BTreeMap<EntityId, Attachment>,
    /// No set is empty.
    children: BTreeMap<EntityId, BTreeSet<EntityId>>,
}

impl Attachments {
    pub fn of(&self, child: EntityId) -> Option<Attachment> {
        self.by_child.get(&child).copied()
    }

    pub fn carries(&self, parent: EntityId) -> bool {
        self.children.contains_key(&parent)
    }

    /// The entities that carry others and are not carried.
    pub fn roots(&self) -> Vec<EntityId> {
        self.children.keys().copied().filter(|&parent| self.of(parent).is_none()).collect()
    }

    pub fn forget(&mut self, entity: EntityId) {
        self.set(entity, None);
        self.children
            .remove(&entity)
            .into_iter()
            .flatten()
            .for_each(|child| _ = self.by_child.remove(&child));
    }

    fn set(&mut self, child: EntityId, attachment: Option<Attachment>) {
        if let Some(Attachment { parent, .. }) = self.by_child.remove(&child)
            && self
                .children
                .get_mut(&parent)
                .is_some_and(|own| own.remove(&child) && own.is_empty())
        {
            self.children.remove(&parent);
        }
        if let Some(attachment) = attachment {
            self.by_child.insert(child, attachment);
            self.children.entry(attachment.parent).or_default().insert(child);
        }
    }
}

/// Attachments.
impl Entities {
    /// Has an entity follow a bone of another, as a sword follows a hand. It is hidden with that bone.
    /// `None` leaves it where it is.
    ///
    /// # Errors
    /// Besides the usual, if it would come to carry itself.
    pub fn attach(&mut self, entity: EntityId, attachment: Option<Attachment>) -> Result<()> {
        self.get(entity)?;
        if let Some(Attachment { parent, bone, offset }) = attachment {
            offset.check()?;
            let mut carriers =
                std::iter::successors(Some(parent), |&own| Some(self.attachments.of(own)?.parent));
            if parent == entity
                || (self.attachments.carries(entity) && carriers.any(|own| own == entity))
            {
                return Err(Error::invalid(
                    "an entity cannot be attached to itself, or to one that it carries",
                ));
            }
            self.place(entity, self.bone_transform(parent, bone)?.carrying(offset))?;
        }
        self.attachments.set(entity, attachment);
        self.move_attached(entity);
        Ok(())
    }

    /// What an entity is attached to.
    pub fn attachment(&self, entity: EntityId) -> Result<Option<Attachment>> {
        self.get(entity).map(|_| self.attachments.of(entity))
    }

    /// Brings along all that `root` carries. One that would leave the world's range stays behind.
    pub(super) fn move_attached(&mut self, root: EntityId) {
        if !self.attachments.carries(root) {
            return;
        }
        let mut moved = vec![root];
        while let Some(parent) = moved.pop() {
            let first = moved.len();
            moved.extend(self.attachments.children.get(&parent).into_iter().flatten());
            for &child in &moved[first..] {
                let Attachment { bone, offset, .. } = self.attachments.by_child[&child];
                _ = self
                    .bone_transform(parent, bone)
                    .and_then(|bone| self.place(child, bone.carrying(offset)));
            }
        }
    }
}
