//! Props and bridges as triangles for a view.

use glam::{DVec3, Quat, Vec3, Vec3Swizzles};
use rayon::prelude::*;
use terrane_base::Result;
use terrane_base::grid::Area;
use terrane_gen::field::Bridge;
use terrane_gen::props::{Prop, PropKind, PropMesh};
use terrane_recipe::PropModel;
use terrane_world::world::World;

use super::camera::{Camera, HALF_WIDTH};
use super::rasteriser::Model;
use crate::light::{linear, smooth_step};
use crate::map::within_limits;

/// Props are left out once they would be fewer pixels tall than this.
const SMALLEST: f64 = 2.4;
/// Under this many pixels, the distant model stands in.
const DETAILED: f32 = 11.0;
/// Ground is asked for its props in squares of this many metres.
const PIECE: f64 = 256.0;
/// In metres.
const BRIDGE_REACH: f64 = 4000.0;
/// The most props to a model, whose vertices are numbered in 16 bits.
const MODEL_PROPS: usize = 128;

/// How a triangle of a prop takes the light.
#[derive(Clone, Copy)]
pub struct Facet {
    pub normal: Vec3,
    /// In linear light.
    pub colour: Vec3,
}

/// The props on the ground in `seen`, as models and the facets of each.
pub fn models(
    world: &World,
    seen: &[Area],
    camera: &Camera,
    pixel_angle: f32,
) -> Result<(Vec<Model>, Vec<Vec<Facet>>)> {
    let mut all = Vec::new();
    for kind in world.prop_kinds() {
        let reach = (kind.height / (SMALLEST * f64::from(pixel_angle))).min(8000.0);
        let meshes: Vec<_> = (0..kind.variants)
            .map(|variant| [kind.mesh(variant), kind.distant_mesh(variant)])
            .collect();
        let placer = Placer { kind, meshes, camera, pixel_angle, reach: reach as f32 };
        let pieces: Vec<Area> = seen.iter().flat_map(|area| pieces(area, camera, reach)).collect();
        let built = pieces.par_iter().map(|piece| {
            let mut props = world.props(*piece, Some(&kind.name))?;
            // Those on the east and south edges are also in the next piece.
            props.retain(|prop| (0..2).all(|axis| prop.on_map()[axis] < piece.max[axis]));
            Ok(props.chunks(MODEL_PROPS).map(|props| placer.model(props)).collect::<Vec<_>>())
        });
        all.extend(built.collect::<Result<Vec<_>>>()?.into_iter().flatten());
    }
    let near = within_limits(Area::around([camera.position.x, camera.position.z], BRIDGE_REACH));
    let seen = seen.iter().filter_map(|area| area.overlap(&near)).reduce(|a, b| a.joined(&b));
    if let Some(seen) = seen {
        let bridges = world.bridges(seen)?.into_iter().filter(|own| seen.contains(own.on_map()));
        all.extend(bridges.map(|bridge| bridge_model(&bridge, camera)));
    }
    Ok(all.into_iter().unzip())
}

fn bridge_model(bridge: &Bridge, camera: &Camera) -> (Model, Vec<Facet>) {
    let (mesh, origin) = (bridge.mesh(), (DVec3::from(bridge.ends[0]) - camera.position).as_vec3());
    let facets = mesh.triangles.iter().zip(&mesh.colours).map(|(corners, &colour)| {
        let [a, b, c] = corners.map(Vec3::from);
        Facet { normal: (b - a).cross(c - a).normalize_or(Vec3::Y), colour: linear(colour) }
    });
    let positions = mesh.triangles.as_flattened().iter().map(|&own| origin + Vec3::from(own));
    faceted(positions.collect(), facets.collect())
}

/// Each facet has three positions of its own.
fn faceted(positions: Vec<Vec3>, facets: Vec<Facet>) -> (Model, Vec<Facet>) {
    let triangles = (0..facets.len() as u16).map(|first| [0, 1, 2].map(|i| 3 * first + i));
    (Model::new(positions, triangles.collect()), facets)
}

/// The parts of `area` that are within `reach` of the camera, and about in front of it.
fn pieces(area: &Area, camera: &Camera, reach: f64) -> Vec<Area> {
    let eye = [camera.position.x, camera.position.z];
    let near = area.overlap(&within_limits(Area::around(eye, reach)));
    let squares = near.into_iter().flat_map(|near| near.squares(PIECE));
    // Stopping just short of the next piece saves placing the props of its first plots.
    let all = squares.map(|square| Area { max: square.max.map(|c| c - 1e-4), ..square });
    all.filter(|piece| piece.size().iter().all(|&side| side > 0.0))
        .filter(|piece| {
            let [x, z] = piece.centre();
            let to = Vec3::new((x - eye[0]) as f32, 0.0, (z - eye[1]) as f32);
            let aside = to.dot(camera.right).abs() - to.dot(camera.forward) * HALF_WIDTH;
            f64::from(to.length()) < reach + PIECE && f64::from(aside) < 1.3 * PIECE
        })
        .collect()
}

struct Placer<'a> {
    kind: &'a PropKind,
    /// Of each variant, near and distant.
    meshes: Vec<[PropMesh; 2]>,
    camera: &'a Camera,
    pixel_angle: f32,
    reach: f32,
}

impl Placer<'_> {
    fn model(&self, props: &[Prop]) -> (Model, Vec<Facet>) {
        // Leaves scatter light, so their facets are lit as if they faced more upwards.
        let softness = match self.kind.model {
            PropModel::Rock => 0.0,
            model if model.is_building() => 0.0,
            PropModel::Grass => 2.0,
            _ => 0.35,
        };
        let (mut positions, mut facets) = (Vec::new(), Vec::new());
        for prop in props {
            let foot = (DVec3::from(prop.position) - self.camera.position).as_vec3();
            // They shrink away towards the end of their reach, which then shows no edge.
            let scale =
                prop.scale * (1.0 - smooth_step(0.7 * self.reach, self.reach, foot.xz().length()));
            let pixels = scale * self.kind.height as f32 / (foot.length() * self.pixel_angle);
            // One that the camera stands in, or next to, would fill the picture.
            if pixels < 0.5 || foot.length() < 1.6 * scale * self.kind.height as f32 {
                continue;
            }
            let variants = &self.meshes[prop.variant as usize % self.meshes.len()];
            let (mesh, rotation) =
                (&variants[usize::from(pixels < DETAILED)], Quat::from_array(prop.rotation));
            let tone = 1.0 + 0.18 * rotation.y;
            for (corners, &colour) in mesh.triangles.iter().zip(&mesh.colours) {
                let [a, b, c] = corners.map(|corner| rotation * Vec3::from(corner) * scale);
                let facing = (b - a).cross(c - a).normalize_or(Vec3::Y);
                // A model's far side is never seen, and would double the memory.
                if pixels >= DETAILED || facing.dot(foot) < 0.4 * foot.length() {
                    positions.extend([a, b, c].map(|corner| foot + corner));
                    let normal = (facing + Vec3::Y * softness).normalize_or(Vec3::Y);
                    facets.push(Facet { normal, colour: linear(colour) * tone });
                }
            }
        }
        faceted(positions, facets)
    }
}
