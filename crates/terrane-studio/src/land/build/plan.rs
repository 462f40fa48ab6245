//! What a click of the Build tool would do.

use std::f64::consts::TAU;

use bevy::math::{DQuat, DVec2, DVec3};
use bevy::prelude::*;
use bevy_terrane::prelude::*;
use terrane::{Area, Door, Link, Marker, Model, NewStructure, Structure, StructureId, Zone};

use super::builder::{Builder, Piece, Thing};
use super::markers;
use crate::land::camera::reach;
use crate::land::preferences::ZONE;

/// In metres: the lengths of [`Model::footbridge`].
const SPANS: std::ops::RangeInclusive<f64> = 4.0..=200.0;
/// In metres: how far a house's origin is over the ground, which keeps blades of grass under its floor.
const PLINTH: f64 = 0.25;
/// In metres: the widest plot that is levelled, from its middle.
const MAX_PLOT: f64 = 100.0;
const DOOR_HEIGHT: f64 = 2.3;
const ZONE_CORNERS: u8 = 12;

#[derive(Resource, Default)]
pub struct Plan {
    edits: Vec<Edit>,
    /// The structure as it would stand.
    pub structure: Option<(Model, NewStructure)>,
    /// The same for a link, a door or a zone.
    pub marker: Option<Marker>,
    /// The first end of a bridge or a link, which the click would choose.
    pub start: Option<[f64; 3]>,
    /// What it would pick up, remove, open or shut.
    pub(super) picked: Option<Thing>,
    /// Why it would do nothing.
    pub problem: Option<&'static str>,
    /// The height to level the ground under the structure to.
    level: Option<f64>,
}

/// The point under the pointer, in the world, and the structure that it is on.
#[derive(Clone, Copy)]
struct Spot {
    position: [f64; 3],
    on: Option<StructureId>,
}

/// In degrees, clockwise as seen from above.
fn heading(structure: &Structure) -> f64 {
    let along = Quat::from_array(structure.rotation) * Vec3::X;
    f64::from(along.xz().to_angle().to_degrees())
}

impl Plan {
    pub fn new(builder: &Builder, ray: Ray3d, ground: &TerrainQuery) -> Option<Self> {
        let reach = reach(ground.world()?);
        let mut hit = ground.raycast_floor(ray, reach)?;
        if matches!(&builder.held, Some(Thing::Structure(held)) if hit.structure == Some(held.id)) {
            hit = ground.raycast_ground(ray, reach)?;
        }
        let spot = Spot { position: ground.origin().to_world(hit.position), on: hit.structure };
        let (Spot { position, on }, angle) = (spot, builder.angle);
        let marker = || markers::pick(ray, hit.position, ground);
        let pick = || {
            // The recipe's buildings stop only a ray that props stop too.
            let structure = || ground.structure(ground.raycast(ray, reach)?.structure.or(on)?);
            marker().map(Thing::Marker).or_else(|| structure().map(Thing::Structure))
        };
        Some(match (builder.piece, builder.start) {
            (Piece::House, _) => Self::building(builder, ("house", &builder.house), spot),
            (Piece::Model, _) => match &builder.model {
                Some((name, model)) => Self::building(builder, (name, model), spot),
                None => Self::refused("Choose a model first."),
            },
            (Piece::Box, _) => {
                let new = NewStructure::cuboid(position, builder.box_size);
                Self::placing(Model::cube(), new.turned(angle))
            }
            (Piece::Bridge | Piece::Link, None) => Self { start: Some(position), ..default() },
            (Piece::Bridge, Some(start)) => Self::bridge(start.into(), position.into()),
            (Piece::Link, Some(start)) => {
                let mut link = Link::new(start, position);
                (link.both_ways, link.kind) = (builder.both_ways, "jump".into());
                Self::marking(Marker::Link(link))
            }
            (Piece::Door, _) => match marker() {
                Some(Marker::Door(door)) => {
                    let open_to = if door.open_to == 0 { u32::MAX } else { 0 };
                    let edits = vec![Edit::SetOpen { marker: door.id?, open_to }];
                    Self { edits, picked: Some(Thing::Marker(Marker::Door(door))), ..default() }
                }
                _ => {
                    // It lines up with the walls of what it stands on.
                    let walls = on.and_then(|id| ground.structure(id)).map(|own| heading(&own));
                    let angle = angle + walls.unwrap_or_default();
                    let mut door = Door::new(position, builder.door_width, DOOR_HEIGHT, angle);
                    door.open_to = if builder.is_open { u32::MAX } else { 0 };
                    Self::marking(Marker::Door(door))
                }
            },
            (Piece::Zone, _) => {
                let corner = |at: u8| {
                    let way = DVec2::from_angle(f64::from(at) * TAU / f64::from(ZONE_CORNERS));
                    (DVec3::from(position).xz() + way * builder.zone_radius).to_array()
                };
                let mut zone = Zone::new(ZONE, (0..ZONE_CORNERS).map(corner));
                zone.heights = on.map(|_| [position[1] - 1.0, position[1] + 1.0]);
                Self::marking(Marker::Zone(zone))
            }
            (Piece::Move, _) => match (&builder.held, pick()) {
                (Some(held), _) => Self::moving(held, spot, builder, ground.world()?),
                (_, Some(Thing::Structure(own))) if own.is_bridge() || own.id.prop().is_some() => {
                    Self::refused("The recipe's own bridges and buildings can only be removed.")
                }
                (_, picked) => Self { picked, ..default() },
            },
            (Piece::Remove, _) => {
                let picked = pick()?;
                let edit = match &picked {
                    Thing::Structure(own) => Edit::RemoveStructure(own.id),
                    Thing::Marker(own) => Edit::RemoveMarker(own.id()),
                };
                Self { edits: vec![edit], picked: Some(picked), ..default() }
            }
        })
    }

    fn refused(problem: &'static str) -> Self {
        Self { problem: Some(problem), ..default() }
    }

    fn placing(model: Model, new: NewStructure) -> Self {
        let named = Edit::AddModel { name: new.model.clone(), model: model.clone() };
        let edits = vec![named, Edit::AddStructure(new.clone())];
        Self { edits, structure: Some((model, new)), ..default() }
    }

    fn marking(marker: Marker) -> Self {
        let edit = match marker.clone() {
            Marker::Link(link) => Some(Edit::AddLink(link)),
            Marker::Door(door) => Some(Edit::AddDoor(door)),
            Marker::Zone(zone) => Some(Edit::AddZone(zone)),
            _ => None,
        };
        Self { edits: edit.into_iter().collect(), marker: Some(marker), ..default() }
    }

    fn building(builder: &Builder, (name, model): (&str, &Model), spot: Spot) -> Self {
        let mut new = NewStructure::new(name, spot.position).turned(builder.angle);
        if builder.piece == Piece::Model {
            new.scale = [builder.scale; 3];
        }
        Self::placing(model.clone(), new).founded(builder, spot)
    }

    /// Gives a house its plinth, and a building its level plot, if it stands on the ground.
    fn founded(mut self, builder: &Builder, spot: Spot) -> Self {
        let Some((model, new)) = self.structure.as_mut().filter(|_| spot.on.is_none()) else {
            return self;
        };
        let is_house = *model == builder.house;
        let is_imported = builder.model.as_ref().is_some_and(|own| own.1 == *model);
        self.level = (builder.levels && (is_house || is_imported)).then_some(spot.position[1]);
        new.position[1] += if is_house { PLINTH } else { 0.0 };
        if let Some(
            Edit::AddStructure(NewStructure { position, .. })
            | Edit::MoveStructure { position, .. },
        ) = self.edits.last_mut()
        {
            *position = new.position;
        }
        self
    }

    fn bridge(from: DVec3, to: DVec3) -> Self {
        let (span, length) = (to - from, (from.distance(to) * 10.0).round() / 10.0);
        if !SPANS.contains(&length) {
            return Self::refused("A bridge spans 4 to 200 m.");
        }
        let pitch = DQuat::from_rotation_z(span.y.atan2(span.xz().length()));
        let mut new = NewStructure::new(&format!("footbridge {length}"), from.midpoint(to).into());
        new.rotation = (DQuat::from_rotation_y(-span.xz().to_angle()) * pitch).as_quat().into();
        Self::placing(Model::footbridge(length as f32), new)
    }

    fn moving(held: &Thing, spot: Spot, builder: &Builder, world: &terrane::World) -> Self {
        let held = match held {
            Thing::Structure(held) => held,
            Thing::Marker(held) => {
                let mut plan = Self::marking(markers::moved(held, spot.position, builder.angle));
                plan.edits.insert(0, Edit::RemoveMarker(held.id()));
                return plan;
            }
        };
        let mut new = NewStructure::new(&held.model_name, spot.position).turned(builder.angle);
        new.rotation = (Quat::from_array(new.rotation) * Quat::from_array(held.rotation)).into();
        new.scale = held.scale;
        // Over water, a bridge keeps its height.
        if world.water_depth([new.position[0], new.position[2]]).is_ok_and(|depth| depth > 0.0) {
            new.position[1] = new.position[1].max(held.position[1]);
        }
        let (position, rotation) = (new.position, Some(new.rotation));
        let edits = vec![Edit::MoveStructure { id: held.id, position, rotation }];
        Self { edits, structure: Some((held.model.clone(), new)), ..default() }
            .founded(builder, spot)
    }

    /// With those that make a plot ready, and without a model that the world has.
    pub fn all_edits(&self, world: &terrane::World) -> Vec<Edit> {
        let mut edits = Vec::new();
        if let (Some((model, new)), Some(height)) = (&self.structure, self.level) {
            let [min, max] = model.bounds().map(|own| Vec3::from(own).xz().abs());
            let reach = f64::from(min.max(max).length() * new.scale[0]).min(MAX_PLOT);
            let at = DVec3::from(new.position).xz();
            let props = world.props(Area::around(at.into(), reach), None).unwrap_or_default();
            let under =
                props.iter().filter(|own| DVec3::from(own.position).xz().distance(at) < reach);
            edits.extend(under.map(|prop| Edit::RemoveProp(prop.id)));
            // The brush is level over the inner 0.6 of its radius.
            let radius = (reach / 0.6).max(world.spacing());
            edits.push(Edit::Flatten {
                at: at.into(),
                radius,
                height: Some(height),
                strength: 1.0,
            });
        }
        let is_known = |edit: &Edit| match edit {
            Edit::AddModel { name, model } => world.model(name).as_ref() == Some(model),
            _ => false,
        };
        edits.extend(self.edits.iter().filter(|edit| !is_known(edit)).cloned());
        edits
    }
}
