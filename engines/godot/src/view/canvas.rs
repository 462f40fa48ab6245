//! What a view has in Godot's rendering server. Each thing is freed when it is dropped.

use std::cell::RefCell;
use std::rc::Rc;

use godot::classes::RenderingServer;
use godot::classes::rendering_server::ShadowCastingSetting;
use godot::prelude::*;
use rustc_hash::FxHashMap;

use crate::origin::Origin;

/// Godot brings its whole scene up to date whenever an instance is freed, so this many are kept for the next use.
const MAX_SPARES: usize = 1024;

pub fn server() -> Gd<RenderingServer> {
    RenderingServer::singleton()
}

pub struct Handle(pub Rid);

impl Drop for Handle {
    fn drop(&mut self) {
        server().free_rid(self.0);
    }
}

pub struct Material(Handle);

impl Material {
    pub fn new(shader: Rid) -> Self {
        let material = Handle(server().material_create());
        server().material_set_shader(material.0, shader);
        Self(material)
    }

    pub fn rid(&self) -> Rid {
        self.0.0
    }

    pub fn set(&self, name: &str, value: impl ToGodot) {
        server().material_set_param(self.rid(), name, &value.to_variant());
    }
}

pub fn aabb([min, max]: [[f32; 3]; 2]) -> Aabb {
    Aabb::new(Vector3::from_array(min), Vector3::from_array(max) - Vector3::from_array(min))
}

struct Inner {
    origin: Origin,
    /// Invalid while the view is hidden.
    scenario: Rid,
    layers: u32,
    /// Where each instance is in the world.
    placed: FxHashMap<Rid, ([f64; 3], Basis)>,
    /// They draw nothing, and are in the scenario.
    spares: Vec<Rid>,
}

impl Drop for Inner {
    fn drop(&mut self) {
        self.spares.iter().for_each(|&rid| server().free_rid(rid));
    }
}

/// All the instances of one view, which move and appear together.
#[derive(Clone)]
pub struct Canvas(Rc<RefCell<Inner>>);

impl Canvas {
    pub fn new(origin: Origin, layers: u32) -> Self {
        let (placed, spares) = Default::default();
        let inner = Inner { origin, scenario: Rid::Invalid, layers, placed, spares };
        Self(Rc::new(RefCell::new(inner)))
    }

    pub fn origin(&self) -> Origin {
        self.0.borrow().origin
    }

    pub fn set_origin(&self, origin: Origin) {
        let own = &mut *self.0.borrow_mut();
        own.origin = origin;
        for (&rid, &(position, basis)) in &own.placed {
            server()
                .instance_set_transform(rid, Transform3D::new(basis, origin.to_local(position)));
            server().instance_teleport(rid);
        }
    }

    pub fn reveal(&self, scenario: Rid) {
        let own = &mut *self.0.borrow_mut();
        own.scenario = scenario;
        let all = own.placed.keys().chain(&own.spares);
        all.for_each(|&rid| server().instance_set_scenario(rid, scenario));
    }

    /// One that draws nothing yet, and casts shadows.
    pub fn add(&self, position: [f64; 3], basis: Basis) -> Instance {
        let spare = self.0.borrow_mut().spares.pop();
        let rid = spare.unwrap_or_else(|| {
            let (own, mut server) = (self.0.borrow(), server());
            let rid = server.instance_create();
            server.instance_set_scenario(rid, own.scenario);
            server.instance_set_layer_mask(rid, own.layers);
            rid
        });
        let instance = Instance { rid, canvas: self.clone() };
        instance.place(position, basis);
        instance
    }
}

pub struct Instance {
    rid: Rid,
    canvas: Canvas,
}

impl Instance {
    /// `position` is in the world.
    pub fn place(&self, position: [f64; 3], basis: Basis) -> &Self {
        let (canvas, mut server) = (&mut *self.canvas.0.borrow_mut(), server());
        let transform = Transform3D::new(basis, canvas.origin.to_local(position));
        server.instance_set_transform(self.rid, transform);
        // Temporal antialiasing must not take it to have moved there.
        server.instance_teleport(self.rid);
        canvas.placed.insert(self.rid, (position, basis));
        self
    }

    /// `base` is a mesh or a multimesh.
    pub fn draw(&self, base: Rid) -> &Self {
        server().instance_set_base(self.rid, base);
        self
    }

    pub fn paint(&self, material: Rid) -> &Self {
        server().instance_geometry_set_material_override(self.rid, material);
        self
    }

    pub fn bound(&self, bounds: [[f32; 3]; 2]) -> &Self {
        server().instance_set_custom_aabb(self.rid, aabb(bounds));
        self
    }

    pub fn cast(&self, shadows: ShadowCastingSetting) -> &Self {
        server().instance_geometry_set_cast_shadows_setting(self.rid, shadows);
        self
    }

    pub fn show(&self, is_visible: bool) -> &Self {
        server().instance_set_visible(self.rid, is_visible);
        self
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        let canvas = &mut *self.canvas.0.borrow_mut();
        canvas.placed.remove(&self.rid);
        if canvas.spares.len() == MAX_SPARES {
            return server().free_rid(self.rid);
        }
        // Empty bounds are none.
        self.bound([[0.0; 3]; 2]).draw(Rid::Invalid).paint(Rid::Invalid);
        self.cast(ShadowCastingSetting::ON).show(true);
        canvas.spares.push(self.rid);
    }
}
