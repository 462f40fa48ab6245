//! The props that a game has removed and added, as one small value for each plot.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Plot, PropId};
use crate::error::{Error, Result};
use crate::grid::Area;

/// A prop for [`Edit::AddProp`](crate::Edit::AddProp).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct NewProp {
    /// The name of one of the world's kinds.
    pub kind: String,
    /// Where it stands, as `[x, z]`.
    pub at: [f64; 2],
    /// From 0.01 to 20.
    #[serde(default = "full_size")]
    pub scale: f32,
    /// A quaternion, as `[x, y, z, w]`. It is normalised for you.
    #[serde(default = "upright")]
    pub rotation: [f32; 4],
    /// Below its kind's `variants`.
    #[serde(default)]
    pub variant: u32,
}

impl NewProp {
    /// Upright and of scale 1.
    pub fn new(kind: &str, at: [f64; 2]) -> Self {
        Self { kind: kind.into(), at, scale: full_size(), rotation: upright(), variant: 0 }
    }
}

fn full_size() -> f32 {
    1.0
}

fn upright() -> [f32; 4] {
    [0.0, 0.0, 0.0, 1.0]
}

/// A prop that the game placed. Its foot follows the ground.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Added {
    pub id: PropId,
    pub point: [f64; 2],
    pub scale: f32,
    pub rotation: [f32; 4],
    pub variant: u32,
}

/// A kind's place in a set of kinds. A few may share one.
pub(crate) fn kind_bit(tag: u32) -> u128 {
    1 << (tag % 128)
}

/// How one plot differs from what the recipe puts there.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct PlotChanges {
    /// The recipe's props that are gone, sorted.
    pub removed: Vec<PropId>,
    /// In the order that they came.
    pub added: Vec<Added>,
    /// Never falls, so that no id is used twice.
    pub next_serial: u32,
}

impl PlotChanges {
    pub fn is_removed(&self, id: PropId) -> bool {
        self.removed.binary_search(&id).is_ok()
    }

    /// Says whether the prop was still there.
    pub fn remove(&mut self, id: PropId) -> bool {
        if id.is_added() {
            let at = self.added.iter().position(|added| added.id == id);
            return at.map(|at| self.added.remove(at)).is_some();
        }
        self.removed.binary_search(&id).map_err(|at| self.removed.insert(at, id)).is_err()
    }

    /// Says whether the recipe's prop had been removed.
    pub fn restore(&mut self, id: PropId) -> bool {
        self.removed.binary_search(&id).map(|at| self.removed.remove(at)).is_ok()
    }

    /// An id for a new prop of the kind with this tag.
    pub fn take_id(&mut self, plot: Plot, kind: u32) -> Result<PropId> {
        if self.next_serial > PropId::MAX_SERIAL {
            return Err(Error::limit("2^30 props have been added within 64 m; that is the limit"));
        }
        self.next_serial += 1;
        Ok(PropId::added(plot, kind, self.next_serial - 1))
    }

    /// `None` if the plot is just as the recipe has it.
    pub fn unless_blank(self) -> Option<Arc<Self>> {
        (self != Self::default()).then(|| Arc::new(self))
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&self.removed[..]) + size_of_val(&self.added[..])
    }

    pub fn hash(&self, plot: Plot) -> u64 {
        xxhash_rust::xxh3::xxh3_64(&postcard::to_stdvec(&(plot, self)).unwrap_or_default())
    }

    /// Whether edits could have led to it. What comes from a file or the network is checked so.
    pub fn is_sound(&self, plot: Plot) -> bool {
        let stands = |added: &Added| {
            let length: f32 = added.rotation.iter().map(|part| part * part).sum();
            let placed = added.point.iter().all(|c| c.abs() <= crate::grid::MAX_COORDINATE)
                && Plot::containing(added.point) == plot;
            let named = added.id.plot == plot
                && added.id.is_added()
                && added.id.local & PropId::MAX_SERIAL < self.next_serial;
            placed && named && (0.01..=20.0).contains(&added.scale) && (length - 1.0).abs() < 1e-3
        };
        self.removed.is_sorted_by(|a, b| a < b)
            && self.removed.iter().all(|id| id.plot == plot)
            && self.added.iter().all(stands)
    }

    /// Holds every prop that only one of two states of a plot has. Also gives their kinds.
    pub fn difference(plot: Plot, before: Option<&Self>, after: Option<&Self>) -> (Area, u128) {
        let blank = Self::default();
        let [before, after] = [before, after].map(|state| state.unwrap_or(&blank));
        let mut points = Vec::new();
        for (one, other) in [(before, after), (after, before)] {
            points.extend(
                one.removed
                    .iter()
                    .filter(|id| !other.is_removed(**id))
                    .map(|id| (id.near(), id.kind)),
            );
            // Props keep their order, so what the two share at their ends is all but what changed.
            let pairs = || one.added.iter().zip(&other.added);
            let start = pairs().take_while(|(a, b)| a == b).count();
            let ends = one.added[start..].iter().rev().zip(other.added[start..].iter().rev());
            let end = one.added.len() - ends.take_while(|(a, b)| a == b).count();
            points.extend(one.added[start..end].iter().map(|added| (added.point, added.id.kind)));
        }
        let kinds = points.iter().fold(0, |kinds, &(_, tag)| kinds | kind_bit(tag));
        let boxes = points.into_iter().map(|(point, _)| Area::around(point, 0.01));
        (boxes.reduce(|a, b| a.joined(&b)).unwrap_or(plot.area()), kinds)
    }
}
