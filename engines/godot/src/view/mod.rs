use godot::prelude::*;
pub struct View;
impl View { pub fn set_origin(&mut self, _: crate::origin::Origin) {} }
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct TerraneProp {}
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct TerraneTexture {}
