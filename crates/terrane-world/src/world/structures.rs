//! Asking for structures, markers, and the data that is attached in place.

use terrane_base::grid::Area;
use terrane_base::{Error, Result};

use super::World;
use crate::structure::{Anchor, Marker, MarkerId, Model, Structure, StructureId};

/// In metres: the side of the largest square in which the recipe's structures are listed.
const MAX_SIDE: f64 = 32_768.0;

impl World {
    /// The structures that reach into `area`, loaded or not, sorted by id: those that edits added, and the
    /// recipe's bridges and buildings. In a world that has the latter, the limit is 32 km square.
    pub fn structures(&self, area: Area) -> Result<Vec<Structure>> {
        let (index, props) = (self.structure_index(), self.prop_index());
        self.list_in(area, |area| {
            let squares: f64 = area.size().iter().map(|side| side.max(64.0) / MAX_SIDE).product();
            if squares > 1.0 && (index.has_bridges() || index.building_reach(props).is_some()) {
                return Err(Error::limit(
                    "the area is past the limit of 32 km square for structures; take a smaller area at a time",
                ));
            }
            index.within(props, area)
        })
    }

    /// Only those that edits added, sorted by id, with no limit.
    #[doc(hidden)]
    pub fn placed_structures(&self, area: &Area) -> Vec<Structure> {
        let mut all = self.structure_index().table().structures(area);
        all.dedup_by_key(|own| own.id);
        all
    }

    /// The structure with this id; `None` if it was removed, or is not of this world.
    pub fn structure(&self, id: StructureId) -> Result<Option<Structure>> {
        self.structure_index().get(self.prop_index(), id)
    }

    /// The model that was last added under this name.
    pub fn model(&self, name: &str) -> Option<Model> {
        self.structure_index().table().model(name)
    }

    /// Sorted. [`Model::BOX`] is always among them.
    pub fn model_names(&self) -> Vec<String> {
        self.structure_index().table().model_names()
    }

    /// The doors and zones that reach into `area`, and the links that have an end there, sorted by id.
    pub fn markers(&self, area: Area) -> Result<Vec<Marker>> {
        area.check().map(|()| self.structure_index().markers(&area))
    }

    /// The link, the door or the zone with this id; `None` if it was removed, or is not of this world.
    pub fn marker(&self, id: MarkerId) -> Option<Marker> {
        self.structure_index().table().marker(id)
    }

    /// The bytes that [`Edit::Attach`](crate::edit::Edit::Attach) left with something.
    pub fn attached(&self, anchor: Anchor) -> Result<Option<Vec<u8>>> {
        self.target().data_of(anchor)
    }

    /// Whatever in `area` has bytes attached, always in the same order. A prop counts where its foot is, a
    /// structure where its origin is, and a building is listed as a prop.
    pub fn anchors(&self, area: Area) -> Result<Vec<Anchor>> {
        area.check()?;
        self.target().anchors_in(&area)
    }
}
