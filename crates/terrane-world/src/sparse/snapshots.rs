//! All that meshes are made from, as it was at one revision.

use std::sync::Arc;

use super::kinds::bricks::Bricks;
use super::kinds::cover::Cover;
use super::kinds::ground::GroundEdits;
use super::kinds::water::FlowingWater;
use super::{Edits, Snapshot};

pub struct Snapshots {
    pub revision: u64,
    pub(crate) ground: Arc<Snapshot<GroundEdits>>,
    pub(crate) bricks: Arc<Snapshot<Bricks>>,
    pub(crate) cover: Arc<Snapshot<Cover>>,
    pub(crate) water: Arc<Snapshot<FlowingWater>>,
}

impl Snapshots {
    pub fn has_expired(&self) -> bool {
        self.ground.has_expired()
            || self.bricks.has_expired()
            || self.cover.has_expired()
            || self.water.has_expired()
    }
}

impl Edits {
    /// One that may expire suits a holder that might stop calling while edits go on.
    pub(crate) fn snapshot(&self, may_expire: bool) -> Arc<Snapshots> {
        let journal = self.journal.lock();
        let revision = journal.revision();
        Arc::new(Snapshots {
            revision,
            ground: self.table().records().snapshot(revision, may_expire),
            bricks: self.table().records().snapshot(revision, may_expire),
            cover: self.table().records().snapshot(revision, may_expire),
            water: self.table().records().snapshot(revision, may_expire),
        })
    }
}
