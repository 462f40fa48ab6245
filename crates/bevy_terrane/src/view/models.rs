//! The mesh and material of each kind and variant of prop.

use bevy::math::DVec3;
use bevy::prelude::*;
use rustc_hash::FxHashMap;
use terrane::PropKind;

use super::frame::Frame;
use crate::opening::Textured;
use crate::parts::TerrainProp;
#[cfg(feature = "render")]
use crate::render::Styled;
use crate::vertices::flat_shaded;

#[cfg(feature = "render")]
pub(super) type PropMaterial = MeshMaterial3d<StandardMaterial>;
#[cfg(not(feature = "render"))]
pub(super) type PropMaterial = ();

/// A tree has its mesh this much farther out than the shader needs it, in shares and in metres, since
/// entities follow a few frames late.
#[cfg(feature = "render")]
const MARGIN: (f64, f64) = (1.1, 12.0);

/// Which of its meshes a prop has.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Detail {
    Near,
    Distant,
    /// An impostor stands for it.
    Bare,
}

struct Model {
    /// Near and distant.
    meshes: [Handle<Mesh>; 2],
    material: PropMaterial,
}

pub(super) struct Models {
    kinds: Vec<PropKind>,
    /// The game's own, by kind. With an empty list, it draws that kind itself.
    own: FxHashMap<usize, Vec<Model>>,
    #[cfg_attr(not(feature = "render"), expect(dead_code, reason = "it is empty"))]
    textured: Textured,
    /// Without those: by kind and variant, made when first needed.
    plain: FxHashMap<(usize, u32), Model>,
    distant_props: f64,
}

impl Models {
    pub fn new(world: &terrane::World, textured: Textured, frame: &mut Frame) -> Self {
        let (own, kinds) = (looks(world, frame), world.prop_kinds().to_vec());
        let mut models = Self { kinds, own, textured, plain: default(), distant_props: 0.0 };
        models.follow(frame, false);
        models
    }

    /// Takes the settings, and says whether any prop may need another mesh.
    #[cfg_attr(
        not(feature = "render"),
        expect(unused_variables, reason = "only the renderer reads it")
    )]
    pub fn follow(&mut self, frame: &mut Frame, is_revealed: bool) -> bool {
        let wanted = frame.settings.distant_props;
        let has_changed =
            std::mem::replace(&mut self.distant_props, wanted).to_bits() != wanted.to_bits();
        #[cfg(feature = "render")]
        if let Some(textured) = &mut self.textured
            && textured.set_ranges(frame.ecs, frame.terrain, frame.settings)
        {
            if is_revealed {
                textured.publish(frame.ecs);
            }
            return true;
        }
        has_changed
    }

    #[cfg_attr(
        not(feature = "render"),
        expect(unused_variables, reason = "only the renderer reads it")
    )]
    pub fn reveal(&self, frame: &mut Frame) {
        #[cfg(feature = "render")]
        self.textured.iter().for_each(|textured| textured.publish(frame.ecs));
    }

    /// In metres: where a kind turns distant, and where it turns bare. Then the axes that distances are
    /// taken along, since what has no impostor goes by the map, as the stream does.
    pub fn ranges(&self, kind: usize) -> ([f64; 2], DVec3) {
        #[cfg(feature = "render")]
        if let Some(textured) = self.textured.as_ref().filter(|_| !self.own.contains_key(&kind)) {
            return (
                textured.range(kind).map(|own| f64::from(own) * MARGIN.0 + MARGIN.1),
                DVec3::ONE.with_y(textured.has_impostor(kind).into()),
            );
        }
        ([self.distant_props * self.kinds[kind].height, f64::INFINITY], DVec3::ONE.with_y(0.0))
    }

    /// Gives a prop the mesh for a distance.
    pub fn dress(
        &mut self,
        prop: TerrainProp,
        detail: Detail,
        target: Target,
        ecs: &mut World,
    ) -> Entity {
        let (TerrainProp { kind, variant, .. }, at) = (prop, usize::from(detail != Detail::Near));
        #[cfg(feature = "render")]
        if let Some(textured) = self.textured.as_mut().filter(|_| !self.own.contains_key(&kind)) {
            return match (target, detail) {
                // The game has taken it over.
                (Target::Known(entity), _) if ecs.get::<PropMaterial>(entity).is_some() => entity,
                (Target::Known(entity), Detail::Bare) => ecs
                    .get_entity_mut(entity)
                    .map(|mut own| own.remove::<(Mesh3d, Styled)>().id())
                    .unwrap_or(entity),
                (_, Detail::Bare) => target.give(prop, (), ecs),
                _ => target.give(prop, textured.get(ecs, kind, variant, at == 1), ecs),
            };
        }
        let model = match self.own.get(&kind) {
            Some(own) => (variant as usize).checked_rem(own.len()).map(|at| &own[at]),
            None => Some(&*self.plain.entry((kind, variant)).or_insert_with(|| {
                let meshes =
                    [self.kinds[kind].mesh(variant), self.kinds[kind].distant_mesh(variant)];
                Model {
                    meshes: meshes.map(|mesh| ecs.add_asset(flat_shaded(&mesh))),
                    material: default(),
                }
            })),
        };
        match (model, target) {
            (None, _) => target.give(prop, (), ecs),
            (Some(model), Target::Known(_)) => {
                target.give(prop, Mesh3d(model.meshes[at].clone()), ecs)
            }
            (Some(model), _) => target.give(
                prop,
                (Mesh3d(model.meshes[at].clone()), PropMaterial::clone(&model.material)),
                ecs,
            ),
        }
    }
}

/// The entity of a prop.
#[derive(Clone, Copy)]
pub(super) enum Target {
    Known(Entity),
    /// One to spawn, under its batch.
    New(Transform, Entity),
}

impl Target {
    fn give(self, prop: TerrainProp, look: impl Bundle, ecs: &mut World) -> Entity {
        match self {
            Self::Known(entity) => {
                ecs.get_entity_mut(entity).map(|mut own| own.insert(look).id()).unwrap_or(entity)
            }
            Self::New(transform, batch) => {
                ecs.spawn((prop, transform, Visibility::Inherited, ChildOf(batch), look)).id()
            }
        }
    }
}

#[cfg(feature = "render")]
fn looks(world: &terrane::World, frame: &Frame) -> FxHashMap<usize, Vec<Model>> {
    use crate::prop_looks::{PropLook, PropLooks};

    let model = |look: &PropLook| Model {
        meshes: [look.mesh.clone(), look.distant_mesh.as_ref().unwrap_or(&look.mesh).clone()],
        material: MeshMaterial3d(look.material.clone()),
    };
    let mut own = FxHashMap::default();
    for (name, looks) in frame.ecs.get::<PropLooks>(frame.terrain).iter().flat_map(|all| &all.0) {
        match world.prop_kinds().iter().position(|kind| kind.name == *name) {
            Some(kind) => drop(own.insert(kind, looks.iter().map(model).collect())),
            None => warn!("`PropLooks` names `{name}`, which is no kind of prop in this world"),
        }
    }
    own
}

#[cfg(not(feature = "render"))]
fn looks(_: &terrane::World, _: &Frame) -> FxHashMap<usize, Vec<Model>> {
    default()
}
