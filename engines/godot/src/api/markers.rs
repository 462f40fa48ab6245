//! Links, doors and zones, which only walkers notice.

use godot::prelude::*;
use terrane::{Door, Edit, Link, MAX_COORDINATE, Marker, MarkerId, Zone};

use super::convert::{chosen, clockwise_degrees, given, parts, text, vector, whole};
use crate::origin::Origin;
use crate::terrain::Terrane3D;

#[godot_api(secondary)]
impl Terrane3D {
    /// Opens a door or a link to walkers of every group.
    #[constant]
    const ALL_GROUPS: i64 = Link::ALL_GROUPS as i64;

    /// Adds a jump, a ladder or a teleport. Each end must be within about a metre of where a walker can stand. `kind`
    /// is your word for how to play it out, and `cost` is in metres of walking, by default its length. The report has
    /// its `id`, which is `number` unless that is 0.
    #[func]
    #[expect(clippy::too_many_arguments, reason = "most are optional")]
    fn add_link(
        &mut self,
        from: Vector3,
        to: Vector3,
        #[opt(default = "")] kind: GString,
        #[opt(default = false)] both_ways: bool,
        #[opt(default = f64::NAN)] cost: f64,
        #[opt(default = Terrane3D::ALL_GROUPS)] open_to: i64,
        #[opt(default = 0)] number: i64,
    ) -> VarDictionary {
        self.edit_with(|origin| {
            let mut link = Link::new(origin.to_world(from), origin.to_world(to));
            (link.kind, link.both_ways, link.cost) = (kind.to_string(), both_ways, given(cost));
            (link.open_to, link.id) = (whole("`open_to`", open_to)?, chosen(number)?.map(MarkerId));
            Ok(Edit::AddLink(link))
        })
    }

    /// Adds a box that blocks walkers on its own storey until [method set_open]. `position` is the middle of its
    /// threshold, and `angle` turns it about Y, in radians. Rays and bodies pass it, so give it a collider too.
    #[func]
    fn add_door(
        &mut self,
        position: Vector3,
        size: Vector3,
        #[opt(default = 0.0)] angle: f64,
        #[opt(default = 0)] open_to: i64,
        #[opt(default = 0)] number: i64,
    ) -> VarDictionary {
        self.edit_with(|origin| {
            let mut door = Door::new(origin.to_world(position), 0.0, 0.0, clockwise_degrees(angle));
            (door.size, door.open_to) = (parts(size), whole("`open_to`", open_to)?);
            door.id = chosen(number)?.map(MarkerId);
            Ok(Edit::AddDoor(door))
        })
    }

    /// Marks a polygon for [member TerraneWalker.zone_costs] to price, on the floors between two heights. Any number
    /// of zones can share a name.
    #[func]
    fn add_zone(
        &mut self,
        name: GString,
        points: PackedVector3Array,
        #[opt(default = f64::NEG_INFINITY)] lowest: f64,
        #[opt(default = f64::INFINITY)] highest: f64,
        #[opt(default = 0)] number: i64,
    ) -> VarDictionary {
        self.edit_with(|origin| {
            let mut zone = Zone::new(&name.to_string(), origin.outline_of(&points));
            zone.heights = ([lowest, highest] != EVERY_STOREY)
                .then(|| [lowest, highest].map(|y| y.clamp(-MAX_COORDINATE, MAX_COORDINATE)));
            zone.id = chosen(number)?.map(MarkerId);
            Ok(Edit::AddZone(zone))
        })
    }

    /// Opens a door or a link to the walkers that have any of these bits in [member TerraneWalker.groups], and shuts
    /// it to the rest. Use [constant ALL_GROUPS] for all, and 0 for none.
    #[func]
    fn set_open(&mut self, id: GString, open_to: i64) -> VarDictionary {
        self.edit_with(|_| {
            Ok(Edit::SetOpen {
                marker: id.to_string().parse()?,
                open_to: whole("`open_to`", open_to)?,
            })
        })
    }

    /// Removes a link, a door or a zone.
    #[func]
    fn remove_marker(&mut self, id: GString) -> VarDictionary {
        self.edit_with(|_| Ok(Edit::RemoveMarker(id.to_string().parse()?)))
    }

    /// A marker's `id`, its `type`, which is `link`, `door` or `zone`, and the arguments that would add it. It is empty
    /// if the marker was removed.
    #[func]
    fn get_marker(&self, id: GString) -> VarDictionary {
        self.ask(|world, origin| {
            let found = world.marker(id.to_string().parse()?);
            Ok(found.map(|own| marker_record(origin, &own)).unwrap_or_default())
        })
    }

    /// The doors, zones and ends of links that come within `radius` of `center` along x and z. Each is as
    /// [method get_marker] gives it.
    #[func]
    fn get_markers(&self, center: Vector3, radius: f64) -> Array<VarDictionary> {
        self.ask(|world, origin| {
            let all = world.markers(origin.square_of(center, radius)?)?;
            Ok(all.iter().map(|own| marker_record(origin, own)).collect())
        })
    }
}

const EVERY_STOREY: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];

/// With its ends in the order that it is taken.
pub fn link_record(origin: Origin, link: &Link, [from, to]: [[f64; 3]; 2]) -> VarDictionary {
    record! {
        "id" => text(link.id),
        "type" => "link",
        "from" => origin.to_local(from),
        "to" => origin.to_local(to),
        "kind" => link.kind,
        "both_ways" => link.both_ways,
        "cost" => link.price(),
        "open_to" => link.open_to,
    }
}

fn marker_record(origin: Origin, marker: &Marker) -> VarDictionary {
    let id = marker.id().to_string();
    match marker {
        Marker::Link(link) => link_record(origin, link, [link.from, link.to]),
        Marker::Door(door) => record! {
            "id" => id,
            "type" => "door",
            "position" => origin.to_local(door.position),
            "size" => vector(door.size),
            "angle" => (0.0 - door.angle.to_radians()),
            "open_to" => door.open_to,
        },
        Marker::Zone(zone) => {
            let [lowest, highest] = zone.heights.unwrap_or(EVERY_STOREY);
            record! {
                "id" => id,
                "type" => "zone",
                "name" => zone.name,
                "points" => origin.line_of(zone.points.iter().map(|&[x, z]| [x, 0.0, z])),
                "lowest" => lowest,
                "highest" => highest,
            }
        }
        _ => record! { "id" => id },
    }
}
