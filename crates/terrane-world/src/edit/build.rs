//! What the edits of models, structures and markers would do.

use serde::Serialize;
use terrane_base::grid::Area;
use terrane_base::{Error, Result};
use xxhash_rust::xxh3::xxh3_64;

use super::check::{gone, taken};
use super::{Edit, EditReport, Target};
use crate::sparse::encode;
use crate::sparse::kinds::built::{Key, Put, Value};
use crate::structure::{
    Door, Link, Marker, MarkerId, Model, NewStructure, Origin, Placed, Structure, StructureId,
    check_name,
};

/// Structures, markers and models in one world.
const MAX_RECORDS: usize = 1 << 20;
const MAX_MESH_BYTES: usize = 512 << 20;

type Diffs = Vec<(Key, Put)>;

/// The `chosen` id, or else the first free number from a hash of `contents` on. It is below 2⁵³, so JavaScript reads it whole, and
/// at least 2⁵², out of the way of numbers that are counted.
fn number_for(
    chosen: Option<u64>,
    contents: &impl Serialize,
    is_free: impl Fn(u64) -> bool,
) -> Result<u64> {
    let numbers = || (xxh3_64(&encode(contents)) >> 13 | 1 << 52)..;
    let number = chosen.or_else(|| numbers().find(|&number| is_free(number)));
    // To C and GDScript, 0 means that none was chosen.
    number
        .filter(|&own| own != 0)
        .ok_or_else(|| Error::argument("the id is 0; use 1 or more, or leave it out"))
}

fn removal(keys: Vec<Key>) -> Diffs {
    keys.into_iter().map(|key| (key, Put(None))).collect()
}

impl Target<'_> {
    pub(super) fn change_built(&self, edit: &Edit, report: &mut EditReport) -> Result<Diffs> {
        match *edit {
            Edit::AddModel { ref name, ref model } => self.add_model(name, model),
            Edit::AddStructure(ref new) => self.add_structure(new, report),
            Edit::MoveStructure { id, position, rotation } => {
                self.move_structure(id, position, rotation)
            }
            Edit::RemoveStructure(id) => self.remove_structure(id, report),
            Edit::AddLink(ref link) => self.add_marker(Marker::Link(link.clone()), report),
            Edit::AddDoor(ref door) => self.add_marker(Marker::Door(door.clone()), report),
            Edit::AddZone(ref zone) => self.add_marker(Marker::Zone(zone.clone()), report),
            Edit::SetOpen { marker, open_to } => {
                let marker = match self.marker(marker)? {
                    Marker::Door(door) => Marker::Door(Door { open_to, ..door }),
                    Marker::Link(link) => Marker::Link(Link { open_to, ..link }),
                    _ => {
                        return Err(Error::argument(
                            "a zone cannot be opened or shut; remove it instead",
                        ));
                    }
                };
                Ok(vec![(Key::of_marker(&marker), Put::of(Value::Marker(marker)))])
            }
            Edit::RemoveMarker(id) => {
                self.marker(id).map(|_| removal(self.structures.table().marker_keys(id)))
            }
            _ => Ok(Vec::new()),
        }
    }

    fn check_room(&self, areas: &[Area]) -> Result<()> {
        if self.structures.table().load()[0] >= MAX_RECORDS {
            return Err(Error::limit(format!(
                "a world takes at most {MAX_RECORDS} structures, markers and models"
            )));
        }
        self.check_bounds(areas)
    }

    pub(super) fn check_bounds(&self, areas: &[Area]) -> Result<()> {
        match self.ground.bounds() {
            Some(bounds) if areas.iter().any(|area| area.overlap(&bounds).is_none()) => {
                Err(Error::argument(format!(
                    "it lies outside the world, which runs from {:?} to {:?}",
                    bounds.min, bounds.max
                )))
            }
            _ => Ok(()),
        }
    }

    fn add_model(&self, name: &str, model: &Model) -> Result<Diffs> {
        check_name("the model's name", name).and(self.check_room(&[]))?;
        if name == Model::BOX {
            return Err(taken(format!("the built-in cube has the name `{name}`")));
        }
        let (table, key) = (self.structures.table(), Key::Mesh(model.hash()));
        if !table.records().contains(key) && table.load()[1] + model.bytes() > MAX_MESH_BYTES {
            return Err(Error::limit(
                "the world's models are past the limit of 512 MiB; use simpler ones",
            ));
        }
        let named = Put::of(Value::Name(name.into(), model.hash()));
        Ok(vec![(key, Put::of(Value::Mesh(model.clone()))), (Key::of_name(name), named)])
    }

    fn add_structure(&self, new: &NewStructure, report: &mut EditReport) -> Result<Diffs> {
        let table = self.structures.table();
        let model = table.model(&new.model).ok_or_else(|| {
            let names = table.model_names();
            let hint = terrane_recipe::suggest(
                &new.model,
                &Vec::from_iter(names.iter().map(String::as_str)),
            );
            Error::argument(format!("no model has been added as `{}`; {hint}", new.model))
        })?;
        let placed = Placed::new(new, &model)?;
        self.check_room(&[placed.area()])?;
        let is_free = |number| table.structure_keys(number).is_empty();
        let number = number_for(new.id, &placed, is_free)?;
        if !is_free(number) {
            return Err(taken(format!("a structure has the id {number}")));
        }
        report.structure_added = Some(StructureId::new(number));
        Ok(vec![(Key::of_structure(number, &placed), Put::of(Value::Structure(placed)))])
    }

    pub(super) fn structure(&self, id: StructureId) -> Result<Structure> {
        self.structures.get(self.props, id)?.ok_or_else(|| gone(format!("the structure {id}")))
    }

    fn move_structure(
        &self,
        id: StructureId,
        position: [f64; 3],
        rotation: Option<[f32; 4]>,
    ) -> Result<Diffs> {
        let old = self.structure(id)?;
        let Origin::Placed(number) = id.origin() else {
            return Err(Error::argument(format!(
                "the structure {id} is the recipe's, and cannot be moved; remove it, and add its model elsewhere"
            )));
        };
        let (rotation, Structure { scale, walkable, .. }) =
            (rotation.unwrap_or(old.rotation), &old);
        let new = NewStructure {
            rotation,
            scale: *scale,
            walkable: *walkable,
            ..NewStructure::new(&old.model_name, position)
        };
        let placed = Placed::new(&new, &old.model)?;
        self.check_bounds(&[placed.area()])?;
        let (key, mut diffs) = (
            Key::of_structure(number, &placed),
            removal(self.structures.table().structure_keys(number)),
        );
        diffs.retain(|own| own.0 != key);
        diffs.push((key, Put::of(Value::Structure(placed))));
        Ok(diffs)
    }

    fn remove_structure(&self, id: StructureId, report: &mut EditReport) -> Result<Diffs> {
        let Area { min, max } = self.structure(id)?.area();
        Ok(match id.origin() {
            Origin::Placed(number) => removal(self.structures.table().structure_keys(number)),
            Origin::Bridge(plot, hash) => {
                vec![(Key::RemovedBridge(plot, hash), Put::of(Value::RemovedBridge([min, max])))]
            }
            Origin::Building(prop) => {
                report.props_removed.extend(self.props.prop(prop)?);
                Vec::new()
            }
        })
    }

    fn marker(&self, id: MarkerId) -> Result<Marker> {
        self.structures.table().marker(id).ok_or_else(|| gone(format!("the marker {id}")))
    }

    fn add_marker(&self, mut marker: Marker, report: &mut EditReport) -> Result<Diffs> {
        marker.check()?;
        marker.drop_signs_of_zeros();
        self.check_room(&marker.areas())?;
        let is_free = |id| self.structures.table().marker_keys(MarkerId(id)).is_empty();
        let id = MarkerId(number_for(marker.chosen_id().map(|own| own.0), &marker, is_free)?);
        if !is_free(id.0) {
            return Err(taken(format!("a link, a door or a zone has the id {id}")));
        }
        marker.set_id(id);
        report.marker_added = Some(id);
        Ok(vec![(Key::of_marker(&marker), Put::of(Value::Marker(marker)))])
    }
}
