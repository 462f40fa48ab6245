//! The library's results as plain objects. `../src/types.ts` declares them.

use terrane::{
    Anchor, Area, Bridge, Cave, EditReport, Error, Features, Hit, Lake, Link, Marker, MarkerId,
    Material, Model, Prop, PropId, PropKind, Reach, Site, SiteRoad, Structure, StructureId,
    WaterMesh, World,
};
use wasm_bindgen::JsValue;

use crate::host::kind_name;
use crate::value::{Js, list, object, object_of, typed};

/// Implements [`Js`] for each type, with `$own` as the value.
macro_rules! records {
    ($($kind:ty: |$own:ident| $body:expr;)*) => {$(
        impl $crate::value::Js for $kind {
            fn js(&self) -> wasm_bindgen::JsValue {
                let $own = self;
                $body
            }
        }
    )*};
}
pub(crate) use records;

records! {
    Area: |own| object! { "min": own.min, "max": own.max };
    Error: |own| object! { "kind": kind_name(own), "message": own.to_string() };
    PropId: |own| own.to_string().into();
    StructureId: |own| own.to_string().into();
    MarkerId: |own| own.to_string().into();
    Material: |own| object! { "name": own.name, "colour": own.colour.0, "roughness": own.roughness };
    PropKind: |own| object! {
        "name": own.name, "height": own.height, "footprint": own.footprint,
        "variants": own.variants, "drawDistance": own.draw_distance,
    };
    Hit: |own| object! {
        "distance": own.distance, "position": own.position, "normal": own.normal,
        "prop": own.prop, "structure": own.structure,
    };
    Site: |own| object! {
        "id": own.id, "kind": own.kind, "position": own.position, "radius": own.radius,
        "heading": own.heading, "seed": own.seed,
    };
    Bridge: |own| object! {
        "id": own.id, "ends": own.ends, "width": own.width, "height": own.height, "structure": StructureId::of(own),
    };
    SiteRoad: |own| object! {
        "id": own.id, "from": own.from, "to": own.to, "points": own.points, "width": own.width,
        "bridges": own.bridges,
    };
    Reach: |own| object! {
        "id": own.id,
        "points": list(own.points.iter().map(|point| point.position)),
        "widths": list(own.points.iter().map(|point| point.width)),
        "ends": own.ends.name(), "into": own.into,
    };
    Lake: |own| object! { "id": own.id, "level": own.level, "outline": own.outline };
    Cave: |own| object! { "id": own.id, "mouth": own.mouth, "chambers": own.chambers };
    Features: |own| object! {
        "rivers": own.rivers, "lakes": own.lakes, "sites": own.sites, "roads": own.roads, "caves": own.caves,
    };
    Model: |own| object! { "vertices": own.vertices(), "triangles": own.triangles(), "colours": own.colours() };
    Structure: |own| object! {
        "id": own.id, "model": &*own.model_name, "position": own.position, "rotation": own.rotation,
        "scale": own.scale, "walkable": own.walkable,
    };
    Link: |own| object! {
        "type": "link", "id": own.id, "from": own.from, "to": own.to, "bothWays": own.both_ways,
        "kind": own.kind, "cost": own.cost, "openTo": own.open_to,
    };
    Marker: |own| match own {
        Marker::Link(link) => link.js(),
        Marker::Door(door) => object! {
            "type": "door", "id": door.id, "position": door.position, "size": door.size,
            "angle": door.angle, "openTo": door.open_to,
        },
        Marker::Zone(zone) => object! {
            "type": "zone", "id": zone.id, "name": zone.name, "points": zone.points, "heights": zone.heights,
        },
        _ => JsValue::NULL,
    };
    Anchor: |own| match own {
        Anchor::Prop(id) => object! { "prop": id },
        Anchor::Structure(id) => object! { "structure": id },
        Anchor::Ground(point) => object! { "ground": point },
        _ => JsValue::NULL,
    };
    WaterMesh: |own| object! {
        "positions": typed(&own.positions), "depths": typed(&own.depths), "flows": typed(&own.flows),
        "indices": typed(&own.indices),
    };
}

pub fn prop(world: &World, own: &Prop) -> JsValue {
    object! {
        "id": own.id, "kind": world.prop_kinds().get(own.kind).map(|kind| &kind.name),
        "position": own.position, "scale": own.scale, "rotation": own.rotation, "variant": own.variant,
    }
}

pub fn report(world: &World, own: &EditReport) -> JsValue {
    let data =
        |(anchor, data): &(Anchor, Vec<u8>)| object! { "anchor": anchor, "data": typed(data) };
    object! {
        "area": own.area, "volumeAdded": own.volume_added, "volumeRemoved": own.volume_removed,
        "removed": object_of(own.removed.iter().map(|(name, volume)| (&**name, volume.js()))),
        "propsRemoved": list(own.props_removed.iter().map(|each| prop(world, each))),
        "propAdded": own.prop_added, "structureAdded": own.structure_added, "markerAdded": own.marker_added,
        "dataRemoved": list(own.data_removed.iter().map(data)),
    }
}
