//! Blasting, digging, building, pouring and dropping, with undo by whole strokes.

use std::collections::VecDeque;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_terrane::prelude::*;
use bevy_terrane::side::rapier2d::prelude::{ColliderBuilder, RigidBodyBuilder, Vector};
use bevy_terrane::side::{SideBody, SidePhysics};
use terrane::side::{Edit, Phase, Scorch, Shape, Terrain};

use crate::document::Document;
use crate::input::{Action, Keys, Pointer, WorldView};
use crate::notices::Notices;

/// Each step of undo is a copy of the map. They are kept up to this, and at least one.
const UNDO_BYTES: usize = 256 << 20;
/// A body that falls this far, in world units, is taken away.
const DEEPEST_FALL: f32 = 1000.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SideTool {
    Blast,
    Dig,
    Build,
    Sand,
    Water,
    Drain,
    Crumble,
    Crate,
    Ball,
}

impl SideTool {
    /// With its name and what it does, in the order of the keys 1 to 9.
    pub const ALL: [(Self, &str, &str); 9] = [
        (Self::Blast, "Blast", "Click to set off a blast."),
        (Self::Dig, "Dig", "Drag to dig a tunnel."),
        (Self::Build, "Build", "Drag to add ground."),
        (Self::Sand, "Sand", "Hold to pour sand."),
        (Self::Water, "Water", "Hold to pour water."),
        (Self::Drain, "Drain", "Hold to take water away."),
        (Self::Crumble, "Crumble", "Drag to turn rock to sand."),
        (Self::Crate, "Crate", "Click to drop a crate."),
        (Self::Ball, "Ball", "Click to drop a ball."),
    ];
}

#[derive(Resource)]
pub struct SideBrush {
    pub tool: SideTool,
    /// In the map's pixels.
    pub radius: f64,
}

impl SideBrush {
    pub const RADII: std::ops::RangeInclusive<f64> = 2.0..=200.0;
}

impl Default for SideBrush {
    fn default() -> Self {
        Self { tool: SideTool::Blast, radius: 40.0 }
    }
}

#[derive(Resource, Default)]
pub struct History {
    /// The map before each stroke, oldest first.
    before: VecDeque<Terrain>,
    undone: Vec<Terrain>,
    /// Where the present stroke was in the last frame, in pixels.
    last: Option<[f64; 2]>,
}

pub fn keep_history(
    mut actions: MessageReader<Action>,
    mut edited: MessageReader<SideEdited>,
    mut map: Single<&mut SideTerrain>,
    (mut history, mut document): (ResMut<History>, ResMut<Document>),
) {
    // What settles after the user's edits is part of their work, but a fresh map's own flow is not.
    if edited.read().count() > 0 && document.has_unsaved_work() {
        document.revision += 1;
    }
    for action in actions.read() {
        let restored = match action {
            Action::Undo => history.before.pop_back(),
            Action::Redo => history.undone.pop(),
            _ => None,
        };
        let Some(restored) = restored else { continue };
        let replaced = std::mem::replace(&mut map.0, restored);
        match action {
            Action::Undo => history.undone.push(replaced),
            _ => history.before.push_back(replaced),
        }
        document.revision += 1;
    }
}

#[derive(SystemParam)]
pub struct BodySpawner<'w, 's> {
    meshes: ResMut<'w, Assets<Mesh>>,
    materials: ResMut<'w, Assets<ColorMaterial>>,
    commands: Commands<'w, 's>,
}

impl BodySpawner<'_, '_> {
    fn drop_body(
        &mut self,
        is_ball: bool,
        circle: (Vec2, f32),
        terrain: Entity,
        physics: &mut SidePhysics,
    ) {
        let (at, radius) = circle;
        // The ground's colliders are hollow, so a fast body could slip through them.
        let body =
            RigidBodyBuilder::dynamic().translation(Vector::new(at.x, at.y)).ccd_enabled(true);
        let (shape, mesh, colour): (_, Mesh, _) = if is_ball {
            let shape = ColliderBuilder::ball(radius).restitution(0.5);
            (shape, Circle::new(radius).into(), Color::srgb(0.85, 0.25, 0.2))
        } else {
            let shape = ColliderBuilder::cuboid(radius, radius);
            (shape, Rectangle::from_length(2.0 * radius).into(), Color::srgb(0.85, 0.62, 0.25))
        };
        self.commands.spawn((
            physics.add_body(body, shape),
            (Mesh2d(self.meshes.add(mesh)), MeshMaterial2d(self.materials.add(colour))),
            (Transform::from_translation(at.extend(0.1)), ChildOf(terrain)),
        ));
    }
}

pub fn apply(
    (pointer, keys, camera): (Res<Pointer>, Keys, WorldView),
    terrain: Single<(Entity, &SideTerrain, &mut SidePhysics)>,
    (mut brush, mut history): (ResMut<SideBrush>, ResMut<History>),
    (mut document, mut notices): (ResMut<Document>, ResMut<Notices>),
    (mut spawner, mut gizmos): (BodySpawner, Gizmos),
    mut edits: MessageWriter<EditSide>,
) {
    let (terrain, map, mut physics) = terrain.into_inner();
    brush.tool =
        keys.digit().and_then(|digit| SideTool::ALL.get(digit)).map_or(brush.tool, |own| own.0);
    brush.radius =
        (brush.radius * keys.resize()).clamp(*SideBrush::RADII.start(), *SideBrush::RADII.end());
    let last = history.last.take().filter(|_| pointer.is_held && !pointer.has_pressed);
    let Some(at) = pointer.ray(*camera).map(|ray| ray.origin.truncate()) else { return };
    let SideBrush { tool, radius } = *brush;
    let reach = (radius / map.settings().pixels_per_unit) as f32;
    gizmos.circle_2d(at, reach, Color::WHITE).resolution(48);
    if !pointer.has_pressed && last.is_none() {
        return;
    }
    if let SideTool::Crate | SideTool::Ball = tool {
        return spawner.drop_body(tool == SideTool::Ball, (at, reach / 2.0), terrain, &mut physics);
    }
    if pointer.has_pressed {
        let memory = map.memory();
        let most =
            (UNDO_BYTES / (1 + memory.solidity + memory.colours + memory.other)).clamp(1, 64);
        history.before.push_back(map.0.clone());
        let excess = history.before.len().saturating_sub(most);
        history.before.drain(..excess);
        history.undone.clear();
    }
    let centre = map.to_pixels(at.as_dvec2().to_array());
    let (spot, stroke) =
        (Shape::circle(centre, radius), Shape::capsule(last.unwrap_or(centre), centre, radius));
    let mut fill = |shape: Shape, phase: Phase| {
        let materials = map.materials();
        let material = materials.iter().position(|own| own.phase == phase && !own.indestructible);
        if material.is_none() {
            notices.info("This map has no such material.");
        }
        material.map(|material| Edit::fill(shape, material as u8)).into_iter().collect()
    };
    let made = match tool {
        SideTool::Blast => {
            physics.throw(at, 2.5 * reach, 5.0);
            let scorch = Some(Scorch::new((radius / 6.0).clamp(1.0, 32.0) as u8));
            vec![
                Edit::Throw { centre, radius: 1.5 * radius, speed: 6.0 },
                Edit::Carve { shape: spot, scorch, hold: false },
            ]
        }
        SideTool::Dig => vec![Edit::carve(stroke)],
        SideTool::Build => fill(stroke, Phase::Rigid),
        SideTool::Sand => fill(spot, Phase::Powder),
        SideTool::Water => fill(spot, Phase::Liquid),
        SideTool::Drain => vec![Edit::Drain { shape: stroke }],
        SideTool::Crumble => vec![Edit::Crumble { shape: stroke, hold: false }],
        SideTool::Crate | SideTool::Ball => Vec::new(),
    };
    history.last = (tool != SideTool::Blast).then_some(centre);
    document.revision += 1;
    edits.write_batch(made.into_iter().map(|edit| EditSide::new(terrain, edit)));
}

pub fn drop_fallen(bodies: Query<(Entity, &Transform), With<SideBody>>, mut commands: Commands) {
    for (body, _) in bodies.iter().filter(|(_, own)| own.translation.y < -DEEPEST_FALL) {
        commands.entity(body).despawn();
    }
}
