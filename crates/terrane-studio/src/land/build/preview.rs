//! Shows what a click of the Build tool would do.

use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use bevy_terrane::mesh_of_model;
use bevy_terrane::prelude::*;

use super::builder::{Builder, Thing};
use super::markers::outline;
use super::plan::Plan;
use crate::document::DocumentScoped;
use crate::land::cursor::Cursor;

const PICKED_COLOUR: Color = Color::srgb(1.0, 0.9, 0.3);

/// The structure that is about to be placed, with the hash of the model that its mesh is of.
#[derive(Component, Default)]
#[require(Transform, Visibility, NotShadowCaster, DocumentScoped)]
pub struct Ghost(Option<u64>);

pub fn draw(
    (builder, plan, cursor, ground): (Res<Builder>, Res<Plan>, Res<Cursor>, TerrainQuery),
    ghost: Single<(Entity, &mut Ghost, &mut Transform, &mut Visibility)>,
    (mut meshes, mut materials): (ResMut<Assets<Mesh>>, ResMut<Assets<StandardMaterial>>),
    mut gizmos: Gizmos,
    mut commands: Commands,
) {
    let (entity, mut ghost, mut transform, mut visibility) = ghost.into_inner();
    let place = |position: [f64; 3], rotation: [f32; 4], scale: [f32; 3]| Transform {
        translation: ground.origin().to_local(position),
        rotation: Quat::from_array(rotation),
        scale: scale.into(),
    };
    visibility.set_if_neq(if plan.structure.is_some() {
        Visibility::Inherited
    } else {
        Visibility::Hidden
    });
    if let Some((model, new)) = &plan.structure {
        *transform = place(new.position, new.rotation, new.scale);
        let before = ghost.0.replace(model.hash());
        if before != ghost.0 {
            commands.entity(entity).insert(Mesh3d(meshes.add(mesh_of_model(model))));
        }
        if before.is_none() {
            let mut glass = StandardMaterial::from(Color::srgba(0.75, 0.95, 1.0, 0.65));
            (glass.perceptual_roughness, glass.emissive) = (1.0, LinearRgba::rgb(0.1, 0.2, 0.3));
            commands.entity(entity).insert(MeshMaterial3d(materials.add(glass)));
        }
    }
    if let Some(marker) = &plan.marker {
        outline(marker, Some(Color::WHITE), &ground, &mut gizmos);
    }
    if let (Some(start), Some(end), None) = (builder.start, cursor.point, &plan.marker) {
        let colour =
            if plan.problem.is_some() { Color::srgb(1.0, 0.25, 0.2) } else { Color::WHITE };
        gizmos.line(ground.origin().to_local(start), end, colour);
    }
    match builder.held.as_ref().or(plan.picked.as_ref()) {
        Some(Thing::Marker(marker)) => outline(marker, Some(PICKED_COLOUR), &ground, &mut gizmos),
        Some(Thing::Structure(own)) => {
            let [min, max] = own.model.bounds().map(Vec3::from);
            let around = Transform::from_translation(min.midpoint(max)).with_scale(max - min);
            gizmos.cube(place(own.position, own.rotation, own.scale) * around, PICKED_COLOUR);
        }
        None => {}
    }
}
