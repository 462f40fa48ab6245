//! Meshes with the attributes that the shared shaders read. Arrays of bytes are read as shares of their range.

use terrane::{VolumeMesh, WaterMesh};
use terrane_look::art::Model;
use terrane_look::live::{Grid, WallVertices, Walls, cover_mesh};
use wasm_bindgen::JsValue;

use crate::value::{Element, object, typed};

fn attribute<T: Element, const N: usize>(name: &str, all: impl Iterator<Item = [T; N]>) -> JsValue {
    object! { "name": name, "size": N, "array": typed(&Vec::from_iter(all)) }
}

fn mesh(attributes: &[JsValue], indices: &[impl Element]) -> JsValue {
    object! { "attributes": attributes, "indices": typed(indices) }
}

pub fn grid(own: &Grid) -> JsValue {
    mesh(&[attribute("position", own.places.iter().copied())], &own.indices)
}

pub fn water(own: &WaterMesh) -> JsValue {
    let states = own.depths.iter().zip(&own.flows).map(|(&depth, &[x, z])| [depth, x, z]);
    mesh(
        &[attribute("position", own.positions.iter().copied()), attribute("CUSTOM0", states)],
        &own.indices,
    )
}

pub fn volume(own: &VolumeMesh, walls: &Walls) -> JsValue {
    let WallVertices { surfaces, weights, traits } = walls.vertices(own);
    let normals = own
        .normals()
        .iter()
        .zip(own.parent_heights())
        .map(|(&[x, y, z], &parent)| [x, y, z, parent]);
    let attributes = [
        attribute("position", own.positions().iter().copied()),
        attribute("COLOR", own.colours().iter().copied()),
        attribute("CUSTOM0", normals),
        attribute("CUSTOM1", weights.iter().map(|_| surfaces.map(f32::from))),
        attribute("CUSTOM2", weights.into_iter()),
        attribute("CUSTOM3", traits.into_iter()),
    ];
    mesh(&attributes, own.triangles())
}

pub fn prop(model: &Model, triangles: &[[u32; 3]]) -> JsValue {
    let (all, indices) = model.part(triangles);
    let attributes = [
        attribute("position", all.iter().map(|own| own.position)),
        attribute("COLOR", all.iter().map(|own| own.colour)),
        attribute("UV", all.iter().map(|own| own.uv)),
        attribute("CUSTOM0", all.iter().map(|own| own.far_position)),
        attribute("CUSTOM1", all.iter().map(|own| own.normal)),
        attribute("CUSTOM2", all.iter().map(|own| own.traits)),
    ];
    mesh(&attributes, &indices)
}

pub fn cover(blades: usize, level: usize) -> JsValue {
    let (all, indices) = cover_mesh(blades, level);
    let places = attribute("position", all.iter().map(|&[x, z, rank, _]| [x, rank, z]));
    mesh(&[places, attribute("CUSTOM0", all.iter().map(|own| [own[3]]))], &indices)
}
