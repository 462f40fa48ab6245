//! The ground's collision: a static body for each tile, so that an edit costs only its own tiles.

use godot::classes::physics_server_2d::{BodyMode, BodyParameter, BodyState};
use godot::classes::{PhysicsMaterial, PhysicsServer2D};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use terrane::side::{Change, Cursor, Outline, Terrain, TileId};

use super::space::corner;

/// What all the bodies share.
#[derive(Clone, Copy, PartialEq)]
pub struct Settings {
    /// What a collision names as its collider.
    pub owner: InstanceId,
    pub canvas: Option<InstanceId>,
    pub space: Rid,
    pub transform: Transform2D,
    pub layer: u32,
    /// Friction and bounce.
    pub surface: [f32; 2],
}

/// The server takes rough and absorbent as negative numbers.
pub fn surface_of(material: Option<&Gd<PhysicsMaterial>>) -> [f32; 2] {
    let signed = |value: f32, is_negative: bool| if is_negative { -value } else { value };
    material.map_or([1.0, 0.0], |own| {
        [signed(own.get_friction(), own.is_rough()), signed(own.get_bounce(), own.is_absorbent())]
    })
}

struct Collider {
    body: Rid,
    shape: Rid,
}

impl Collider {
    fn new(segments: &Variant, settings: &Settings) -> Self {
        let mut server = PhysicsServer2D::singleton();
        let (body, shape) = (server.body_create(), server.concave_polygon_shape_create());
        server.shape_set_data(shape, segments);
        server.body_set_mode(body, BodyMode::STATIC);
        server.body_set_collision_mask(body, 0);
        server.body_add_shape(body, shape);
        let collider = Self { body, shape };
        collider.configure(settings);
        collider
    }

    fn configure(&self, settings: &Settings) {
        let (mut server, body) = (PhysicsServer2D::singleton(), self.body);
        let number = |id: InstanceId| id.to_i64().cast_unsigned();
        let [friction, bounce] = settings.surface.map(|own| own.to_variant());
        server.body_attach_object_instance_id(body, number(settings.owner));
        server.body_attach_canvas_instance_id(body, settings.canvas.map_or(0, number));
        server.body_set_state(body, BodyState::TRANSFORM, &settings.transform.to_variant());
        server.body_set_collision_layer(body, settings.layer);
        server.body_set_param(body, BodyParameter::FRICTION, &friction);
        server.body_set_param(body, BodyParameter::BOUNCE, &bounce);
        server.body_set_space(body, settings.space);
    }
}

impl Drop for Collider {
    fn drop(&mut self) {
        let mut server = PhysicsServer2D::singleton();
        server.free_rid(self.body);
        server.free_rid(self.shape);
    }
}

#[derive(Default)]
pub struct Colliders {
    cursor: Cursor,
    outline: Outline,
    tiles: FxHashMap<TileId, Collider>,
    settings: Option<Settings>,
    tolerance: f64,
}

impl Colliders {
    /// Godot wakes the bodies that touch a shape which changes.
    pub fn follow(&mut self, map: &Terrain, settings: Settings, tolerance: f64) {
        if tolerance != self.tolerance {
            *self = Self { tolerance, ..Self::default() };
        }
        if self.settings.replace(settings) != Some(settings) {
            self.tiles.values().for_each(|collider| collider.configure(&settings));
        }
        for change in map.changes(&mut self.cursor) {
            match change {
                Change::Reset => self.tiles.clear(),
                Change::Tile { tile, outline: true, .. } => self.replace(map, tile, &settings),
                _ => {}
            }
        }
    }

    /// Only the surface has segments, and a tile's end where its neighbour's start, so no seam has an edge to catch on.
    fn replace(&mut self, map: &Terrain, tile: TileId, settings: &Settings) {
        map.outline(tile, self.tolerance, &mut self.outline);
        if self.outline.is_empty() {
            self.tiles.remove(&tile);
            return;
        }
        let ends = self.outline.polylines().flat_map(|line| line.windows(2).flatten());
        let ends: Vec<_> = ends.map(|&point| corner(map, point)).collect();
        let segments = PackedVector2Array::from(ends).to_variant();
        match self.tiles.get(&tile) {
            Some(collider) => {
                PhysicsServer2D::singleton().shape_set_data(collider.shape, &segments)
            }
            None => _ = self.tiles.insert(tile, Collider::new(&segments, settings)),
        }
    }
}
