//! Placed structures and the recipe's bridges as triangles for a view.

use glam::{DVec3, Vec3};
use terrane_base::Result;
use terrane_base::grid::Area;
use terrane_world::structure::{Structure, StructureId};
use terrane_world::world::World;

use super::camera::Camera;
use super::props::{MODEL_FACETS, faceted};
use super::rasteriser::Model;
use crate::art::Shading;
use crate::map::within_limits;
use crate::structures::triangles;

/// In metres.
const REACH: f64 = 4000.0;
/// Past this many, which take 280 MB, the farther structures are left out.
const MAX_FACETS: usize = 4_000_000;

/// The structures on `ground`, as models and the facets of each.
pub fn models(
    world: &World,
    ground: impl Iterator<Item = Area>,
    camera: &Camera,
) -> Result<Vec<(Model, Vec<Shading>)>> {
    let eye = [camera.position.x, camera.position.z];
    let near = within_limits(Area::around(eye, REACH));
    let Some(area) = ground.filter_map(|own| own.overlap(&near)).reduce(|a, b| a.joined(&b)) else {
        return Ok(Vec::new());
    };
    let mut all = world.placed_structures(&area);
    for bridge in world.bridges(area)?.iter().filter(|own| area.contains(own.on_map())) {
        all.extend(world.structure(StructureId::of(bridge))?);
    }
    let distance = |own: &Structure| own.area().distance_squared(eye);
    all.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
    let each = all.iter().flat_map(|own| triangles(own, camera.position)).take(MAX_FACETS);
    let mut facets = each.map(|(corners, colour)| facet(corners, colour)).peekable();
    let mut models = Vec::new();
    while facets.peek().is_some() {
        let (corners, facets): (Vec<_>, _) = facets.by_ref().take(MODEL_FACETS).unzip();
        models.push(faceted(corners.into_flattened(), facets));
    }
    Ok(models)
}

/// It is lit on the side that the camera sees, which is at the origin.
fn facet([a, b, c]: [DVec3; 3], colour: Vec3) -> ([Vec3; 3], Shading) {
    let normal = (b - a).cross(c - a).normalize_or(DVec3::Y);
    let normal = if normal.dot(a) > 0.0 { -normal } else { normal }.as_vec3();
    ([a, b, c].map(|own| own.as_vec3()), Shading { normal, colour, openness: 1.0 })
}
