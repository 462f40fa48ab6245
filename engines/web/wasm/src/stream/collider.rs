//! A collider as the shapes of Rapier's JavaScript build.

use terrane::Collider;
use terrane_base::grid::triangle::CELL_TRIANGLES;
use terrane_world::mesh::Heightfield;
use wasm_bindgen::JsValue;

use crate::value::{object, typed};

pub fn shapes(own: &Collider) -> Vec<JsValue> {
    let props = own.footprints().iter().map(|prop| {
        let [x, y, z] = prop.foot;
        object! {
            "type": "cylinder", "position": [x, y + prop.height / 2.0, z], "halfHeight": prop.height / 2.0,
            "radius": prop.radius, "prop": prop.prop,
        }
    });
    let structures = own.structures().iter().map(|part| {
        object! {
            "type": "trimesh", "position": own.origin(), "vertices": typed(&part.vertices),
            "indices": typed(&part.triangles), "structure": part.structure,
        }
    });
    let volumes = own.volumes().iter().map(|part| {
        let triangles = Vec::from_iter(part.triangles().iter().map(|own| own.map(u32::from)));
        ground_mesh(own.origin(), &Vec::from_iter(part.vertices()), &triangles)
    });
    ground(own).into_iter().chain(props).chain(structures).chain(volumes).collect()
}

fn ground_mesh(position: [f64; 3], vertices: &[[f32; 3]], triangles: &[[u32; 3]]) -> JsValue {
    object! {
        "type": "trimesh", "position": position, "vertices": typed(vertices), "indices": typed(triangles),
        "structure": JsValue::NULL,
    }
}

/// That build cannot leave cells out of a heightfield, so one with holes is a mesh.
fn ground(own: &Collider) -> Option<JsValue> {
    let Heightfield { cells: [columns, rows], size, heights, lacking } = own.heightfield();
    let position = own.heightfield_centre();
    if lacking.is_empty() {
        return Some(object! {
            "type": "heightfield", "position": position, "rows": rows, "columns": columns,
            "heights": typed(&heights), "scale": [size[0], 1.0, size[1]],
        });
    }
    let vertices = heights.iter().enumerate().map(|(at, &y)| {
        let shares =
            [(at / (rows + 1)) as f32 / columns as f32, (at % (rows + 1)) as f32 / rows as f32];
        [(shares[0] - 0.5) * size[0], y, (shares[1] - 0.5) * size[1]]
    });
    let cells = (0..columns).flat_map(|column| (0..rows).map(move |row| [column, row]));
    let triangles = Vec::from_iter(
        cells.filter(|cell| lacking.binary_search(cell).is_err()).flat_map(|[column, row]| {
            CELL_TRIANGLES.map(|corners| {
                corners.map(|corner| ((column + corner % 2) * (rows + 1) + row + corner / 2) as u32)
            })
        }),
    );
    (!triangles.is_empty()).then(|| ground_mesh(position, &Vec::from_iter(vertices), &triangles))
}
