//! A record's key, which says what it is and where.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use terrane_base::grid::Area;
use terrane_gen::props::Plot;
use xxhash_rust::xxh3::xxh3_64;

use crate::structure::{Marker, Placed};

pub(super) const ORIGIN: Plot = Plot { x: 0, z: 0 };

/// Those with an id also have the first and the last plot that they touch.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Key {
    Mesh(u64),
    /// The hash of a model's name.
    Name(u64),
    Structure(u64, [Plot; 2]),
    /// A door or a zone.
    Marker(u64, [Plot; 2]),
    /// It touches only the plots of its ends.
    Link(u64, [Plot; 2]),
    RemovedBridge(Plot, u32),
}

pub(super) fn plots_of(area: &Area) -> [Plot; 2] {
    [area.min, area.max].map(Plot::containing)
}

impl Key {
    pub fn of_name(name: &str) -> Self {
        Self::Name(xxh3_64(name.as_bytes()))
    }

    pub fn of_structure(number: u64, placed: &Placed) -> Self {
        Self::Structure(number, plots_of(&placed.area()))
    }

    pub fn of_marker(marker: &Marker) -> Self {
        match (marker, marker.areas()) {
            (Marker::Link(_), ends) => {
                Self::Link(marker.id().0, ends.map(|end| Plot::containing(end.min)))
            }
            (_, [area, _]) => Self::Marker(marker.id().0, plots_of(&area)),
        }
    }

    /// The blocks of plots that it touches, which may be the same.
    pub(super) fn blocks(self) -> [[Plot; 2]; 2] {
        match self {
            Self::Mesh(_) | Self::Name(_) => [[ORIGIN; 2]; 2],
            Self::Structure(_, block) | Self::Marker(_, block) => [block; 2],
            Self::Link(_, ends) => ends.map(|plot| [plot; 2]),
            // A bridge reaches out of the plot of its middle.
            Self::RemovedBridge(Plot { x, z }, _) => {
                [[-1, 1].map(|by| Plot { x: x.saturating_add(by), z: z.saturating_add(by) }); 2]
            }
        }
    }

    pub(super) fn plots(self) -> BTreeSet<Plot> {
        let each = |[first, last]: [Plot; 2]| {
            (first.z..=last.z).flat_map(move |z| (first.x..=last.x).map(move |x| Plot { x, z }))
        };
        self.blocks().into_iter().flat_map(each).collect()
    }

    pub(super) fn touches(self, [first, last]: [Plot; 2]) -> bool {
        self.blocks().iter().any(|[min, max]| {
            min.x <= last.x && max.x >= first.x && min.z <= last.z && max.z >= first.z
        })
    }
}
