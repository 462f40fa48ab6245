//! Structures, markers and attached data in reports.

use serde_json::{Value, json};
use terrane::{Anchor, Marker, Structure};

pub fn structure_json(own: &Structure) -> Value {
    let Structure {
        id, model_name: name, position, rotation, scale, walkable, bounds, model, ..
    } = own;
    json!({
        "id": id.to_string(), "model": **name, "position": position, "rotation": rotation,
        "scale": scale, "walkable": walkable, "bounds": bounds, "triangles": model.triangles().len(),
    })
}

pub fn structure_line(own: &Structure) -> String {
    let Structure { id, model_name: name, position: [x, y, z], bounds: [min, max], .. } = own;
    let [width, height, depth] = [0, 1, 2].map(|axis| max[axis] - min[axis]);
    format!(
        "{id}: {name} at {x:.1}, {y:.1}, {z:.1}, {width:.1} × {depth:.1} m and {height:.1} m tall"
    )
}

/// The fields of the edit that adds it, with its `type`, and its id as text.
pub fn marker_json(marker: &Marker) -> Value {
    let Value::Object(tagged) = json!(marker) else { return Value::Null };
    let (kind, mut fields) = tagged.into_iter().next().unwrap_or_default();
    (fields["type"], fields["id"]) = (kind.into(), marker.id().0.to_string().into());
    fields
}

pub fn marker_line(marker: &Marker) -> String {
    let place = |[x, y, z]: [f64; 3]| format!("{x:.1}, {y:.1}, {z:.1}");
    let state = |open_to: u32| match open_to {
        0 => "shut".into(),
        u32::MAX => "open".into(),
        bits => {
            let groups = (1..=32).filter(|group| bits >> (group - 1) & 1 == 1);
            format!("open to groups {:?}", Vec::from_iter(groups))
        }
    };
    let what = match marker {
        Marker::Link(link) => format!(
            "a link from {} to {}{}, {}",
            place(link.from),
            place(link.to),
            if link.both_ways { " and back" } else { "" },
            state(link.open_to)
        ),
        Marker::Door(door) => {
            format!("a door at {}, {}", place(door.position), state(door.open_to))
        }
        Marker::Zone(zone) => format!("the zone {}, of {} corners", zone.name, zone.points.len()),
        _ => "a marker".into(),
    };
    format!("{}: {what}", marker.id().0)
}

/// As the edit that attaches it: text if it is UTF-8, and otherwise a list of bytes.
pub fn data_json((anchor, bytes): &(Anchor, Vec<u8>)) -> Value {
    let data = std::str::from_utf8(bytes).map_or_else(|_| json!(bytes), Value::from);
    json!({ "to": anchor, "data": data })
}

pub fn data_line(record: &(Anchor, Vec<u8>)) -> String {
    let json = data_json(record);
    format!("{}: {}", json["to"], json["data"])
}
