//! The models of props and structures, split into parts that an engine's plain material can draw: one
//! side of each triangle, and a texture that has its colour already.

mod gltf;
mod obj;
mod pictures;

use std::collections::BTreeMap;

use glam::{Vec3, Vec4};
use rustc_hash::FxHashMap;
use terrane_base::glb::Surface;
use terrane_look::art::{BUILT_IN_SKINS, KindArt, Model, Skin, Vertex};
use terrane_world::scene::PLAIN_STRUCTURE;
use terrane_world::structure::Structure;
use terrane_world::world::World;

pub(super) use self::gltf::GltfModels;
pub(super) use self::pictures::Pictures;
use crate::textures::light;
use crate::{safe_name, structures};

/// Parts share a material if no channel of one's colour is over this many times the other's.
const SAME_COLOUR: f32 = 1.2;
/// The share of its colour that a vertex keeps if it sees no sky.
const SHADE: f32 = 0.35;
/// In metres, between a leaf's faces. Welded together they would have no outline, and Godot's importer would
/// simplify them to nothing.
const BACK_GAP: f32 = 0.001;

#[derive(Default)]
pub(super) struct Models {
    materials: Vec<Material>,
    /// Of each kind of prop, and none if the world has no such prop. Variant `i` has shape `i % len`.
    kinds: Vec<Vec<Shape>>,
    /// By the name of the model.
    structures: BTreeMap<String, Shape>,
}

/// Where a material's pictures come from.
#[derive(Clone, Copy, PartialEq)]
enum Source {
    None,
    BuiltIn(Skin),
    /// A place among the skins of all the recipe's own meshes.
    Own(usize),
}

struct Material {
    name: String,
    source: Source,
    /// In linear light. It multiplies an own skin, and is the mean of a built-in one.
    colour: Vec3,
    is_cut_out: bool,
    has_normals: bool,
}

struct Shape {
    /// Of its files.
    name: String,
    near: Vec<Part>,
    /// Empty if it is no simpler than `near`.
    far: Vec<Part>,
}

struct Part {
    material: usize,
    /// Its colours multiply the material's, and only add variety and shade.
    surface: Surface,
}

impl Models {
    /// Adds the world's kinds. Those with no mesh of their own get the generated models if `is_textured`, and
    /// else the simple ones in flat colours.
    pub fn add_props(&mut self, world: &World, is_textured: bool) {
        let arts = KindArt::all(world, |_| false);
        for (number, (kind, art)) in world.prop_kinds().iter().zip(arts).enumerate() {
            let (owner, first) =
                (format!("prop{number}_{}", safe_name(&kind.name)), self.materials.len());
            let models =
                art.models.into_iter().filter(|_| world.prop_index().may_have_props(number));
            let shapes = models.zip(0..).map(|(mut model, variant)| {
                if !is_textured && kind.own_model.is_none() {
                    let mesh = kind.mesh(variant);
                    model = flat(mesh.triangles.into_iter().zip(mesh.colours));
                }
                self.split(world, format!("{owner}_{variant}"), &model, (&owner, first))
            });
            let shapes = shapes.collect();
            self.kinds.push(shapes);
        }
    }

    /// Whether the world has props of a kind, and so there are shapes for it.
    pub fn has_kind(&self, number: usize) -> bool {
        !self.kinds[number].is_empty()
    }

    /// Adds each model once, with both faces of its triangles.
    pub fn add_structures(&mut self, world: &World, all: &[Structure]) {
        let first = self.materials.len();
        for (name, model) in
            BTreeMap::from_iter(all.iter().map(|own| (structures::model_name(own), &own.model)))
        {
            let facets = model.triangles().iter().enumerate().flat_map(|(number, own)| {
                let colour = model.colours().get(number).copied().unwrap_or(PLAIN_STRUCTURE);
                let [a, b, c] = own.map(|at| model.vertices()[at as usize]);
                [([a, b, c], colour), ([a, c, b], colour)]
            });
            let shape =
                self.split(world, format!("structure_{name}"), &flat(facets), ("structure", first));
            self.structures.insert(name, shape);
        }
    }

    /// Its materials are named after `owner`, whose own start at `first`.
    fn split(
        &mut self,
        world: &World,
        name: String,
        model: &Model,
        (owner, first): (&str, usize),
    ) -> Shape {
        // Each leaf has a colour of its own, but those of one skin make one part.
        let key = |own: &Vertex| {
            let [red, green, blue, _] = own.colour.map(|byte| byte / 16);
            (own.traits[0], (!is_leaf(own)).then_some([red, green, blue]))
        };
        let mut sums = BTreeMap::<_, Vec4>::new();
        model
            .vertices
            .iter()
            .for_each(|own| *sums.entry(key(own)).or_default() += colour(own).extend(1.0));
        let materials = BTreeMap::from_iter(sums.into_iter().map(|(key, sum)| {
            (key, self.material(world, key.0.into(), sum.truncate() / sum.w, (owner, first)))
        }));
        let parts = |triangles: &[[u32; 3]], place: fn(&Vertex) -> [f32; 3]| {
            let mut groups = BTreeMap::<usize, Vec<_>>::new();
            for &corners in triangles {
                let material = materials[&key(&model.vertices[corners[0] as usize])];
                groups.entry(material).or_default().push(corners);
            }
            let each = groups.into_iter().flat_map(|(material, triangles)| {
                // So few cannot have more vertices than 16 bits can number.
                Vec::from_iter(triangles.chunks(10_000).map(|triangles| Part {
                    material,
                    surface: surface(model, triangles, place, self.materials[material].colour),
                }))
            });
            Vec::from_iter(each)
        };
        let far = if model.far.len() < model.near.len() { &model.far[..] } else { &[] };
        Shape {
            name,
            near: parts(&model.near, |own| own.position),
            far: parts(far, |own| own.far_position),
        }
    }

    /// Finds or adds the one for a layer of the world's skins.
    fn material(
        &mut self,
        world: &World,
        layer: usize,
        colour: Vec3,
        (owner, first): (&str, usize),
    ) -> usize {
        let (source, is_cut_out, has_normals) = match Skin::ALL.get(layer) {
            Some(Skin::Plain) => (Source::None, false, false),
            Some(&skin) => (Source::BuiltIn(skin), skin.is_cut_out(), !skin.is_cut_out()),
            None => {
                let own = pictures::own_skins(world)[layer - BUILT_IN_SKINS];
                (Source::Own(layer - BUILT_IN_SKINS), own.is_cut_out, own.normals.is_some())
            }
        };
        let colour = colour.max(Vec3::splat(1e-4));
        let known = self.materials[first..].iter().position(|own| {
            own.source == source
                && (own.colour / colour).max(colour / own.colour).max_element() < SAME_COLOUR
        });
        let at = known.unwrap_or(self.materials.len() - first);
        if known.is_none() {
            let name = format!("{owner}_material{at}");
            self.materials.push(Material { name, source, colour, is_cut_out, has_normals });
        }
        first + at
    }
}

impl Material {
    /// What multiplies its texture, in linear light.
    fn factor(&self) -> Vec3 {
        if matches!(self.source, Source::BuiltIn(_)) { Vec3::ONE } else { self.colour }
    }
}

fn is_leaf(vertex: &Vertex) -> bool {
    vertex.traits[3] > 0
}

fn colour(&Vertex { colour: [red, green, blue, _], .. }: &Vertex) -> Vec3 {
    light([red, green, blue])
}

fn normal(&Vertex { normal: [x, y, z, _], .. }: &Vertex) -> Vec3 {
    Vec3::new(x.into(), y.into(), z.into()).normalize_or(Vec3::Y)
}

/// Triangles that each have a colour in sRGB, shaded flat.
fn flat(facets: impl Iterator<Item = ([[f32; 3]; 3], [u8; 3])>) -> Model {
    let mut model = Model::default();
    for (corners, [red, green, blue]) in facets {
        let [a, b, c] = corners.map(Vec3::from);
        let normal = ((b - a).cross(c - a).normalize_or(Vec3::Y) * 127.0).round().extend(0.0);
        let first = model.vertices.len() as u32;
        model.vertices.extend(corners.map(|position| Vertex {
            position,
            far_position: position,
            uv: [0.0; 2],
            normal: normal.to_array().map(|part| part as i8),
            colour: [red, green, blue, u8::MAX],
            traits: [Skin::Plain as u8, 0, 0, 0],
        }));
        model.near.push([first, first + 1, first + 2]);
    }
    model.far.clone_from(&model.near);
    model
}

/// Some of a model's triangles, under a material of the colour `mean`.
fn surface(
    model: &Model,
    triangles: &[[u32; 3]],
    place: fn(&Vertex) -> [f32; 3],
    mean: Vec3,
) -> Surface {
    let (mut surface, mut numbers) = (Surface::default(), FxHashMap::default());
    for corners in triangles {
        let vertices = corners.map(|at| &model.vertices[at as usize]);
        let mut face = |is_back: bool| {
            corners.map(|at| {
                *numbers.entry((at, is_back)).or_insert_with(|| {
                    let own = &model.vertices[at as usize];
                    let shade = SHADE + (1.0 - SHADE) * f32::from(own.colour[3]) / 255.0;
                    let tint = (colour(own) / mean * shade).min(Vec3::ONE).extend(1.0);
                    let [x, y, z] = place(own);
                    surface.positions.push([x, if is_back { y - BACK_GAP } else { y }, z]);
                    surface.normals.push(normal(own).into());
                    surface.uvs.push(own.uv);
                    surface
                        .colours
                        .push(tint.to_array().map(|part| (part * 65_535.0 + 0.5) as u16));
                    surface.positions.len() as u16 - 1
                })
            })
        };
        let [a, b, c] = face(false);
        // A leaf has its crown's normal on both faces. A two-sided material would turn it over on one.
        if is_leaf(vertices[0]) {
            let [d, e, f] = face(true);
            surface.indices.extend([a, b, c, d, f, e]);
        } else {
            let [from, second, third] = vertices.map(|own| Vec3::from(place(own)));
            let faces_out =
                (second - from).cross(third - from).dot(vertices.map(normal).iter().sum()) >= 0.0;
            surface.indices.extend(if faces_out { [a, b, c] } else { [a, c, b] });
        }
    }
    surface
}
