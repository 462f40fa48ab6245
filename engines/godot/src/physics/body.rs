//! Static bodies in Godot's physics server, made from the library's colliders.

use godot::classes::physics_server_3d::{BodyMode, BodyParameter, BodyState};
use godot::classes::{PhysicsMaterial, PhysicsServer3D};
use godot::prelude::*;
use terrane::{Collider, VolumePart};

use crate::origin::Origin;

/// A heightmap has no holes of single cells, and a whole tile of triangles is slow to build. So a tile that has
/// holes is cut into squares of this many cells, and only those with a hole are triangles.
const BLOCK: usize = 16;

fn server() -> Gd<PhysicsServer3D> {
    PhysicsServer3D::singleton()
}

/// Friction and bounce. Both physics servers take rough and absorbent as negative numbers.
pub fn surface_of(material: Option<&Gd<PhysicsMaterial>>) -> [f32; 2] {
    let signed = |value: f32, is_negative: bool| if is_negative { -value } else { value };
    material.map_or([1.0, 0.0], |own| {
        [signed(own.get_friction(), own.is_rough()), signed(own.get_bounce(), own.is_absorbent())]
    })
}

/// What every body of a terrain has.
#[derive(Clone, Copy, PartialEq)]
pub struct Style {
    pub space: Rid,
    /// The node that a hit names.
    pub owner: InstanceId,
    pub layer: u32,
    pub friction: f32,
    pub bounce: f32,
    pub origin: Origin,
}

pub struct Body {
    rid: Rid,
    shapes: Vec<Rid>,
    /// In the world.
    position: [f64; 3],
}

impl Body {
    fn new(position: [f64; 3]) -> Self {
        let rid = server().body_create();
        server().body_set_mode(rid, BodyMode::STATIC);
        server().body_set_collision_mask(rid, 0);
        Self { rid, shapes: Vec::new(), position }
    }

    /// A tile's heightfield, props and structures.
    pub fn of_ground(tile: &Collider) -> Self {
        let (mut body, cells) = (Self::new(tile.origin()), tile.size().map(|own| own - 1));
        let side = if tile.holes().is_empty() { cells[0].max(cells[1]) } else { BLOCK };
        for row in (0..cells[1]).step_by(side) {
            for column in (0..cells[0]).step_by(side) {
                body.add_block(
                    tile,
                    [column, row],
                    [(column + side).min(cells[0]), (row + side).min(cells[1])],
                );
            }
        }
        for prop in tile.footprints() {
            let [x, y, z] = [0, 1, 2].map(|axis| prop.foot[axis] - tile.origin()[axis]);
            let middle = Vector3::from_array([x, y + prop.height / 2.0, z].map(|own| own as f32));
            let size = vdict! { "radius" => prop.radius, "height" => prop.height };
            body.add(
                server().cylinder_shape_create(),
                &size,
                Transform3D::new(Basis::IDENTITY, middle),
            );
        }
        for part in tile.structures() {
            let faces = part.triangles.iter().map(|own| own.map(|at| part.vertices[at as usize]));
            body.add_triangles(faces, true);
        }
        body
    }

    pub fn of_volume(part: &VolumePart, tile: &Collider) -> Self {
        let (mut body, vertices) = (Self::new(tile.origin()), Vec::from_iter(part.vertices()));
        body.add_triangles(
            part.triangles().iter().map(|own| own.map(|at| vertices[usize::from(at)])),
            false,
        );
        body
    }

    fn add(&mut self, shape: Rid, data: &VarDictionary, transform: Transform3D) {
        server().shape_set_data(shape, &data.to_variant());
        server().body_add_shape_ex(self.rid, shape).transform(transform).done();
        self.shapes.push(shape);
    }

    /// They are counter-clockwise, and Godot's are clockwise.
    fn add_triangles(
        &mut self,
        triangles: impl Iterator<Item = [[f32; 3]; 3]>,
        is_two_sided: bool,
    ) {
        let corners =
            Vec::from_iter(triangles.flat_map(|[a, b, c]| [a, c, b].map(Vector3::from_array)));
        if !corners.is_empty() {
            let data = vdict! { "faces" => &PackedVector3Array::from(corners), "backface_collision" => is_two_sided };
            self.add(server().concave_polygon_shape_create(), &data, Transform3D::IDENTITY);
        }
    }

    /// The cells between two samples. Godot's heightmaps have the library's diagonal.
    fn add_block(&mut self, tile: &Collider, min: [usize; 2], max: [usize; 2]) {
        let (spacing, columns) = (tile.spacing() as f32, tile.size()[0]);
        let is_within =
            |cell: &[usize; 2]| (0..2).all(|axis| (min[axis]..max[axis]).contains(&cell[axis]));
        let holes =
            Vec::from_iter(tile.holes().iter().map(|own| own.map(usize::from)).filter(is_within));
        let places = |past: usize| {
            (min[1]..max[1] + past).flat_map(move |z| (min[0]..max[0] + past).map(move |x| [x, z]))
        };
        if !holes.is_empty() {
            let vertex = |x: usize, z: usize| {
                [x as f32 * spacing, tile.heights()[z * columns + x], z as f32 * spacing]
            };
            let triangles = places(0).filter(|cell| !holes.contains(cell)).flat_map(|[x, z]| {
                let (east, south) = (vertex(x + 1, z), vertex(x, z + 1));
                [[vertex(x, z), south, east], [east, south, vertex(x + 1, z + 1)]]
            });
            return self.add_triangles(triangles, false);
        }
        // Godot Physics takes only an even scale, so the heights are in cells too.
        let heights =
            Vec::from_iter(places(1).map(|[x, z]| tile.heights()[z * columns + x] / spacing));
        let data = vdict! {
            "width" => (max[0] - min[0] + 1) as i64,
            "depth" => (max[1] - min[1] + 1) as i64,
            "min_height" => heights.iter().copied().fold(f32::MAX, f32::min),
            "max_height" => heights.iter().copied().fold(f32::MIN, f32::max),
            "heights" => &PackedFloat32Array::from(heights),
        };
        let [x, z] = [0, 1].map(|axis| (min[axis] + max[axis]) as f32 / 2.0 * spacing);
        let transform =
            Transform3D::new(Basis::from_scale(Vector3::splat(spacing)), Vector3::new(x, 0.0, z));
        self.add(server().heightmap_shape_create(), &data, transform);
    }

    /// Puts it in its space. Jolt builds its shapes then.
    pub fn set_style(&self, style: &Style) {
        let mut server = server();
        server.body_attach_object_instance_id(self.rid, style.owner.to_i64().cast_unsigned());
        server.body_set_collision_layer(self.rid, style.layer);
        server.body_set_param(self.rid, BodyParameter::FRICTION, &style.friction.to_variant());
        server.body_set_param(self.rid, BodyParameter::BOUNCE, &style.bounce.to_variant());
        server.body_set_state(
            self.rid,
            BodyState::TRANSFORM,
            &style.origin.place(self.position).to_variant(),
        );
        if server.body_get_space(self.rid) != style.space {
            server.body_set_space(self.rid, style.space);
        }
    }
}

impl Drop for Body {
    fn drop(&mut self) {
        std::iter::once(&self.rid).chain(&self.shapes).for_each(|&rid| server().free_rid(rid));
    }
}
