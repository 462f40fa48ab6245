//! Props as triangles for a view.

use std::sync::OnceLock;

use glam::{DVec3, Quat, Vec3, Vec3Swizzles};
use rayon::prelude::*;
use terrane_base::Result;
use terrane_base::grid::Area;
use terrane_gen::props::{Prop, PropKind};
use terrane_world::world::World;

use super::camera::{Camera, HALF_WIDTH};
use super::rasteriser::Model;
use crate::art::{Facet, KindArt, Shading, Skins};
use crate::light::{linear, smooth_step};
use crate::map::within_limits;

/// Props are left out once they would be fewer pixels tall than this.
const SMALLEST: f64 = 2.4;
/// Under this many pixels, the distant model stands in.
const DETAILED: f32 = 11.0;
/// Ground is asked for its props in squares of this many metres.
const PIECE: f64 = 256.0;
/// The most facets to a model, whose vertices are numbered in 16 bits. Fewer are culled better.
pub const MODEL_FACETS: usize = 4096;
/// A textured model is cut into facets at this many sizes, each twice the last.
const SIZES: usize = 8;
/// In texels.
const SKIN_SIDE: usize = 64;

/// The props on the ground in `seen`, as models and the facets of each.
pub fn models(
    world: &World,
    seen: &[Area],
    camera: &Camera,
    pixel_angle: f32,
) -> Result<Vec<(Model, Vec<Shading>)>> {
    let (mut all, skins) = (Vec::new(), Skins::new(world, SKIN_SIDE));
    for (kind, art) in world.prop_kinds().iter().zip(&KindArt::all(world, |_| false)) {
        let reach = (f64::from(art.height) / (SMALLEST * f64::from(pixel_angle))).min(8000.0);
        let shapes = art.models.iter().map(|_| Default::default()).collect();
        let placer =
            Placer { kind, art, skins: &skins, shapes, camera, pixel_angle, reach: reach as f32 };
        let pieces: Vec<Area> = seen.iter().flat_map(|area| pieces(area, camera, reach)).collect();
        let built = pieces.par_iter().map(|piece| {
            let mut props = world.props(*piece, Some(&kind.name))?;
            // Those on the east and south edges are also in the next piece.
            props.retain(|prop| (0..2).all(|axis| prop.on_map()[axis] < piece.max[axis]));
            Ok(placer.models(&props))
        });
        all.extend(built.collect::<Result<Vec<_>>>()?.into_iter().flatten());
    }
    Ok(all)
}

/// Each facet has three positions of its own.
pub fn faceted(positions: Vec<Vec3>, facets: Vec<Shading>) -> (Model, Vec<Shading>) {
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
    art: &'a KindArt,
    skins: &'a Skins,
    /// Of each model at each size, made when first needed.
    shapes: Vec<[OnceLock<Vec<Facet>>; SIZES]>,
    camera: &'a Camera,
    pixel_angle: f32,
    reach: f32,
}

impl Placer<'_> {
    /// A variant that is `pixels` tall.
    fn shape(&self, variant: u32, pixels: f32) -> &[Facet] {
        let number = variant as usize % self.shapes.len();
        let size = (((pixels / DETAILED).log2() + 1.0) as usize).min(SIZES - 1);
        self.shapes[number][size].get_or_init(|| {
            let pixel = self.art.height / (0.7 * DETAILED * (size as f32).exp2());
            let facets = self.skins.facets(&self.art.models[number], pixel);
            if size == 0 { self.stand_in(variant, &facets) } else { facets }
        })
    }

    /// The kind's distant mesh, in the mean colour of its model.
    fn stand_in(&self, variant: u32, model: &[Facet]) -> Vec<Facet> {
        let (mesh, count) = (self.kind.distant_mesh(variant), model.len().max(1) as f32);
        let mean = model.iter().map(|own| own.shading.colour).sum::<Vec3>() / count;
        let is_building = self.kind.model.is_building() && self.kind.own_model.is_none();
        let facet = |(corners, &colour): (&[[f32; 3]; 3], &[u8; 3])| {
            let corners @ [a, b, c] = corners.map(Vec3::from);
            let normal = (b - a).cross(c - a).normalize_or(Vec3::Y);
            let shading = match is_building {
                true => Shading { normal, colour: linear(colour), openness: 1.0 },
                // Leaves scatter light, so they are lit as if they faced more upwards.
                false => Shading {
                    normal: (normal + Vec3::Y * 0.35).normalize(),
                    colour: mean,
                    openness: 0.75,
                },
            };
            Facet { corners, shading }
        };
        mesh.triangles.iter().zip(&mesh.colours).map(facet).collect()
    }

    fn models(&self, props: &[Prop]) -> Vec<(Model, Vec<Shading>)> {
        let (mut models, mut positions, mut facets) = (Vec::new(), Vec::new(), Vec::new());
        for prop in props {
            let foot = (DVec3::from(prop.position) - self.camera.position).as_vec3();
            // They shrink away towards the end of their reach, which then shows no edge.
            let scale =
                prop.scale * (1.0 - smooth_step(0.7 * self.reach, self.reach, foot.xz().length()));
            let pixels = scale * self.art.height / (foot.length() * self.pixel_angle);
            // One that the camera stands in, or next to, would fill the picture.
            if pixels < 0.5 || foot.length() < 1.6 * scale * self.art.height {
                continue;
            }
            let rotation = Quat::from_array(prop.rotation);
            let tone = 1.0 + 0.18 * rotation.y;
            for &Facet { corners, shading } in self.shape(prop.variant, pixels) {
                let normal = rotation * shading.normal;
                // A distant mesh's far side is never seen, and would double the memory.
                if pixels >= DETAILED || normal.dot(foot) < 0.4 * foot.length() {
                    positions.extend(corners.map(|corner| foot + rotation * corner * scale));
                    facets.push(Shading { normal, colour: shading.colour * tone, ..shading });
                }
                if facets.len() == MODEL_FACETS {
                    models
                        .push(faceted(std::mem::take(&mut positions), std::mem::take(&mut facets)));
                }
            }
        }
        positions.shrink_to_fit();
        facets.shrink_to_fit();
        models.extend((!facets.is_empty()).then(|| faceted(positions, facets)));
        models
    }
}
