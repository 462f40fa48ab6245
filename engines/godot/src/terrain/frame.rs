use super::Terrane3D;
use godot::prelude::*;
#[derive(Default)]
pub(super) struct Places;
impl Terrane3D {
    pub(super) fn enter(&mut self) {
        self.base_mut().set_process_internal(true);
        self.base_mut().set_physics_process_internal(true);
        self.follow_recipe();
    }
    pub(super) fn leave(&mut self) {}
    pub(super) fn restream(&mut self) {}
    pub(super) fn draw(&mut self) { self.follow_recipe(); }
    pub(super) fn step(&mut self) {
        let seconds = self.base().get_physics_process_delta_time();
        self.follow_origin();
        self.poll_calls(seconds);
        self.navigate(seconds);
    }
}
