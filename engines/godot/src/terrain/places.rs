//! Tells scripts of the sites and structures that come and go, near the cameras or near the bodies.

use godot::prelude::*;
use rustc_hash::FxHashMap;
use terrane::Change;

use super::Terrane3D;

/// Each is a bit.
#[derive(Clone, Copy)]
pub(super) enum Source {
    Cameras = 1,
    Bodies = 2,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Place {
    Site(String),
    Structure(String),
}

/// A position and a rotation.
type Pose = ([f64; 3], [f32; 4]);

/// Each with the sources that have it.
#[derive(Default)]
pub(super) struct Places(FxHashMap<Place, (u8, Pose)>);

impl Terrane3D {
    /// With `is_fresh`, the source has a new stream, which names anew all that it has.
    pub(super) fn announce(&mut self, source: Source, changes: Vec<Change>, is_fresh: bool) {
        let (bit, places, mut events, mut failures) =
            (source as u8, &mut self.places.0, Vec::new(), Vec::new());
        if is_fresh {
            places.values_mut().for_each(|own| own.0 &= !bit);
        } else if changes.is_empty() {
            return;
        }
        for change in changes {
            let (place, pose) = match change {
                Change::AddSite { site, .. } => {
                    (Place::Site(site.id.clone()), Some((site.position, site.rotation())))
                }
                Change::RemoveSite { site, .. } => (Place::Site(site.id), None),
                Change::AddStructure { structure: own, .. } => {
                    (Place::Structure(own.id.to_string()), Some((own.position, own.rotation)))
                }
                Change::RemoveStructure { structure, .. } => {
                    (Place::Structure(structure.to_string()), None)
                }
                Change::Failed { error, .. } => {
                    failures.push(error);
                    continue;
                }
                _ => continue,
            };
            let known = places.get(&place).copied();
            let sources = known.map_or(0, |own| own.0);
            match pose {
                Some(pose) => {
                    let has_moved = known.is_some_and(|own| own.1 != pose);
                    // Another world may have a site of the same id.
                    if has_moved && matches!(place, Place::Site(_)) {
                        events.push((place.clone(), false));
                    }
                    events.extend((has_moved || known.is_none()).then(|| (place.clone(), true)));
                    places.insert(place, (sources | bit, pose));
                }
                None => drop(places.entry(place).and_modify(|own| own.0 &= !bit)),
            }
        }
        events.extend(places.extract_if(|_, own| own.0 == 0).map(|own| (own.0, false)));
        for (place, has_entered) in events {
            match (place, has_entered) {
                (Place::Site(id), true) => self.emit(|own| own.signals().site_entered().emit(&id)),
                (Place::Site(id), false) => self.emit(|own| own.signals().site_exited().emit(&id)),
                (Place::Structure(id), true) => {
                    self.emit(|own| own.signals().structure_entered().emit(&id))
                }
                (Place::Structure(id), false) => {
                    self.emit(|own| own.signals().structure_exited().emit(&id))
                }
            }
        }
        failures.into_iter().for_each(|error| self.fail(error));
    }
}
