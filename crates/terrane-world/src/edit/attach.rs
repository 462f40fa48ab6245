//! Keeps the game's data with its owners as they come, move and go.

use std::collections::BTreeMap;

use terrane_base::grid::{Area, check_position};
use terrane_base::{Error, Result};
use terrane_gen::props::Plot;

use super::check::gone;
use super::{Edit, Target};
use crate::sparse::kinds::attached::{self, Attached, Changes, Owner};
use crate::sparse::kinds::built::{Built, Key, Value};
use crate::sparse::kinds::props::PropEdits;
use crate::sparse::{Delta, Reverted, Table};
use crate::structure::{Anchor, Origin, StructureId};

const MAX_BYTES: usize = 64 << 10;

/// The plot that keeps an owner's data; `None` where the owner does not exist.
type Home = Option<Plot>;

#[derive(Default)]
struct Draft(BTreeMap<attached::Key, Changes>);

impl Draft {
    fn set(&mut self, owner: Owner, plot: Plot, data: Option<Vec<u8>>) {
        self.0.entry(owner.key(plot)).or_default().0.insert(owner, data);
    }
}

fn plot_of([x, _, z]: [f64; 3]) -> Plot {
    Plot::containing([x, z])
}

impl Target<'_> {
    fn attached(&self) -> &Table<Attached> {
        self.ground.edits.table()
    }

    /// Where an anchor's data would be, without asking whether the recipe has its owner.
    fn shelf_of(&self, anchor: Anchor) -> Home {
        match anchor {
            Anchor::Prop(id) => Some(id.plot),
            Anchor::Ground(point) => Some(Plot::containing(point)),
            Anchor::Structure(id) => match id.origin() {
                Origin::Placed(number) => {
                    Some(plot_of(self.structures.table().structure(number)?.position))
                }
                Origin::Bridge(plot, _) => Some(plot),
                Origin::Building(prop) => Some(prop.plot),
            },
        }
    }

    /// Fails if the owner is not in the world.
    fn check_anchor(&self, anchor: Anchor) -> Result<()> {
        match anchor {
            Anchor::Prop(id) => {
                self.props.prop(id)?.map(drop).ok_or_else(|| gone(format!("the prop {id}")))
            }
            Anchor::Structure(id) => self.structure(id).map(drop),
            Anchor::Ground(point) => {
                check_position(&point).and(self.check_bounds(&[Area::around(point, 0.0)]))
            }
        }
    }

    /// See `World::attached`.
    pub fn data_of(&self, anchor: Anchor) -> Result<Option<Vec<u8>>> {
        if let Anchor::Ground(point) = anchor {
            check_position(&point)?;
        }
        self.shelf_of(anchor).map_or(Ok(None), |plot| self.attached().data(Owner::of(anchor), plot))
    }

    /// See `World::anchors`.
    pub fn anchors_in(&self, area: &Area) -> Result<Vec<Anchor>> {
        let mut found = Vec::new();
        for key in self.attached().keys_on(area) {
            for (owner, _) in self.attached().get(key, None)?.unwrap_or_default().iter() {
                let place = match owner.anchor() {
                    Anchor::Ground(corner) => {
                        Some(Area::new(corner, corner.map(|c| (c + 1.0).next_down())))
                    }
                    Anchor::Prop(id) => {
                        self.props.prop(id)?.map(|own| Area::around(own.on_map(), 0.0))
                    }
                    Anchor::Structure(id) => self.structures.get(self.props, id)?.map(|own| {
                        let [x, _, z] = own.position;
                        if own.is_bridge() { own.area() } else { Area::around([x, z], 0.0) }
                    }),
                };
                found.extend(place.and_then(|place| place.overlap(area)).map(|_| owner.anchor()));
            }
        }
        Ok(found)
    }

    /// The home that each owner has after `delta`, if that adds, moves or removes it.
    fn new_homes(delta: &Delta) -> BTreeMap<Owner, Home> {
        let mut homes = BTreeMap::new();
        for (plot, edit) in delta.get::<PropEdits>() {
            homes.extend(edit.remove.iter().map(|&id| (Owner::of(Anchor::Prop(id)), None)));
            let coming = edit.add.iter().map(|own| own.id).chain(edit.restore.iter().copied());
            homes.extend(coming.map(|id| (Owner::of(Anchor::Prop(id)), Some(*plot))));
        }
        for (key, new) in delta.get::<Built>() {
            let (id, home) = match (*key, new.0.as_deref()) {
                (Key::Structure(number, _), Some(Value::Structure(own))) => {
                    (StructureId::new(number), Some(plot_of(own.position)))
                }
                (Key::Structure(number, _), _) => (StructureId::new(number), None),
                (Key::RemovedBridge(plot, hash), own) => {
                    (StructureId::of_bridge(plot, hash), own.is_none().then_some(plot))
                }
                _ => continue,
            };
            let known = homes.entry(Owner::of(Anchor::Structure(id))).or_default();
            *known = known.or(home);
        }
        homes
    }

    /// Moves or drops the data of those owners, and returns what was dropped.
    fn follow(
        &self,
        homes: &BTreeMap<Owner, Home>,
        draft: &mut Draft,
    ) -> Result<Vec<(Anchor, Vec<u8>)>> {
        let mut dropped = Vec::new();
        for (&owner, &new) in homes {
            let Some(old) = self.shelf_of(owner.anchor()).filter(|&old| Some(old) != new) else {
                continue;
            };
            let Some(data) = self.attached().data(owner, old)? else { continue };
            draft.set(owner, old, None);
            match new {
                Some(plot) => draft.set(owner, plot, Some(data)),
                None => dropped.push((owner.anchor(), data)),
            }
        }
        Ok(dropped)
    }

    fn finish(&self, draft: Draft, delta: &mut Delta) -> Result<()> {
        for (&key, changes) in draft.0.iter().filter(|own| own.1.0.values().any(Option::is_some)) {
            if self.attached().get(key, None)?.unwrap_or_default().size_after(changes)
                > attached::MAX_RECORD
            {
                return Err(Error::limit(format!(
                    "the data near {:?} is past the limit of 4 MiB to a quarter of a 64 m square; keep large things in the world's own data, under a key",
                    key.0.area().centre()
                )));
            }
        }
        delta.set::<Attached>(draft.0.into_iter().collect());
        Ok(())
    }

    /// Adds to an edit's `delta` what it does to data, and returns what it drops.
    pub(super) fn change_data(
        &self,
        edit: &Edit,
        delta: &mut Delta,
    ) -> Result<Vec<(Anchor, Vec<u8>)>> {
        let mut draft = Draft::default();
        if let Edit::Attach { to, data } = edit {
            if let Some(length) = data.as_ref().map(Vec::len).filter(|&length| length > MAX_BYTES) {
                return Err(Error::limit(format!(
                    "{length} bytes are past the limit of 64 KiB on one thing; keep large things in the world's own data, under a key"
                )));
            }
            self.check_anchor(*to)?;
            self.shelf_of(*to)
                .into_iter()
                .for_each(|plot| draft.set(Owner::of(*to), plot, data.clone()));
        } else if self.attached().records().keys().len() == 0 {
            return Ok(Vec::new());
        }
        let dropped = self.follow(&Self::new_homes(delta), &mut draft)?;
        self.finish(draft, delta).map(|()| dropped)
    }

    /// The same for a `delta` that takes back one player's edit. Data goes back only if it is as the edit
    /// left it, and its owner is there. Returns what goes with its owner.
    pub fn revert_data(
        &self,
        delta: &mut Delta,
        reverted: Reverted,
    ) -> Result<Vec<(Anchor, Vec<u8>)>> {
        let (homes, mut draft) = (Self::new_homes(delta), Draft::default());
        let dropped = self.follow(&homes, &mut draft)?;
        for (owner, [left, before]) in reverted {
            let present =
                || self.check_anchor(owner.anchor()).ok().and(self.shelf_of(owner.anchor()));
            if let Some(plot) = homes.get(&owner).copied().unwrap_or_else(present)
                && self.data_of(owner.anchor())? == left
            {
                draft.set(owner, plot, before);
            }
        }
        self.finish(draft, delta).map(|()| dropped)
    }
}
