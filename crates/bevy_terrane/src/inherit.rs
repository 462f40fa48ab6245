//! Copies the game's components from the terrain to its parts.

use bevy::prelude::*;

use crate::schedule::{Drawing, TerraneSystems};
use crate::side::SideTerrain;
use crate::terrain::Terrain;

/// Lets the parts of a terrain inherit components from it.
pub trait InheritFromTerrain {
    /// While a [`Terrain`] or [`SideTerrain`] has a `C`, each of its parts with a `Part` has a
    /// copy, which follows changes and removal. `Part` is usually
    /// [`TerrainChunk`](crate::TerrainChunk), [`TerrainProp`](crate::TerrainProp) or
    /// [`GroundCollider`](crate::GroundCollider).
    ///
    /// `RenderLayers` is inherited by all that is drawn without being asked for.
    fn inherit_from_terrain<C: Component + Clone, Part: Component>(&mut self) -> &mut Self;
}

impl InheritFromTerrain for App {
    fn inherit_from_terrain<C: Component + Clone, Part: Component>(&mut self) -> &mut Self {
        self.add_systems(
            PostUpdate,
            (remove_from_parts::<C, Part>, copy_to_parts::<C, Part>)
                .chain()
                .in_set(TerraneSystems::Dress)
                .after(Drawing),
        )
    }
}

type AnyTerrain = Or<(With<Terrain>, With<SideTerrain>)>;

fn copy_to_parts<C: Component + Clone, Part: Component>(
    terrains: Query<(Entity, Ref<C>), AnyTerrain>,
    (parts, new_parts): (Query<(), With<Part>>, Query<Entity, Added<Part>>),
    (children, parents): (Query<&Children>, Query<&ChildOf>),
    mut commands: Commands,
) {
    for (terrain, component) in &terrains {
        let targets: Vec<Entity> = if component.is_changed() {
            children.iter_descendants(terrain).filter(|&part| parts.contains(part)).collect()
        } else {
            let is_own = |&part: &Entity| parents.iter_ancestors(part).any(|up| up == terrain);
            new_parts.iter().filter(is_own).collect()
        };
        for target in targets {
            commands.entity(target).try_insert(C::clone(&component));
        }
    }
}

fn remove_from_parts<C: Component, Part: Component>(
    mut removed: RemovedComponents<C>,
    terrains: Query<(), (AnyTerrain, Without<C>)>,
    // A chunk that is in the pool has lost its `Part`, but not what it inherited.
    targets: Query<(), Or<(With<Part>, With<crate::view::Pooled>)>>,
    children: Query<&Children>,
    mut commands: Commands,
) {
    for terrain in removed.read().filter(|&entity| terrains.contains(entity)) {
        for target in children.iter_descendants(terrain).filter(|&part| targets.contains(part)) {
            commands.entity(target).try_remove::<C>();
        }
    }
}
