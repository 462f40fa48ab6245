//! Takes the editor's cameras to the ground, which may be far from the origin.

use godot::classes::{Camera3D, EditorInterface, InputEventMagnifyGesture};
use godot::prelude::*;
use terrane::World;

use super::cursor::container;
use crate::origin::Origin;

/// In spacings: how far from the ground the camera stands, and how far it sees at least.
const DISTANCE: f64 = 90.0;
const REACH: f64 = 12_000.0;
/// In metres. A new scene's camera circles the origin at a distance of 4.
const UNMOVED: f32 = 5.0;

fn camera(index: i32) -> Option<Gd<Camera3D>> {
    EditorInterface::singleton().get_editor_viewport_3d_ex().idx(index).done()?.get_camera_3d()
}

/// Looks at the world's start from above.
pub fn go_to_start(world: &World, origin: Origin) -> terrane::Result<()> {
    let (Some(mut camera), at @ [x, z]) = (camera(0), world.start()?) else { return Ok(()) };
    let distance = DISTANCE * world.spacing();
    let distance = world.bounds().map_or(distance, |own| distance.min(own.size()[1]));
    let (y, behind) = (surface(world, at)?.unwrap_or_default(), z + 0.9 * distance);
    let floor = surface(world, [x, behind])?.map_or(y, |own| own.max(y));
    let [eye, target] =
        [[x, floor + 0.4 * distance, behind], [x, y, z]].map(|own| origin.to_local(own));
    if camera.get_global_position().length() < UNMOVED {
        zoom_out(&camera, eye.distance_to(target));
    }
    camera.look_at_from_position(eye, target);
    Ok(())
}

/// Moves a camera that is where a new scene has it, or that a new world has buried.
pub fn keep_in_the_open(world: &World, origin: Origin) -> terrane::Result<()> {
    let Some(mut camera) = camera(0) else { return Ok(()) };
    let position = camera.get_global_position();
    let place @ [x, y, z] = origin.to_world(position);
    let top = surface(world, [x, z])?;
    let is_near = top.is_some_and(|top| (0.0..UNMOVED.into()).contains(&(y - top)));
    if position.length() < UNMOVED && !is_near {
        return go_to_start(world, origin);
    }
    if let Some(top) = top.filter(|&top| y < top)
        && world.is_solid(place)?
    {
        camera.set_global_position(origin.to_local([x, top + 0.4 * DISTANCE * world.spacing(), z]));
    }
    Ok(())
}

/// The editor resets the far plane whenever a camera moves, so call this in every frame. One that the user has
/// chosen stays.
pub fn see_far(world: &World) {
    let settings = EditorInterface::singleton().get_editor_settings();
    let usual = settings
        .and_then(|own| own.get_setting("editors/3d/default_z_far").try_to_relaxed::<f32>().ok());
    let far = (REACH * world.spacing()).min(1e6) as f32;
    for mut camera in (0..4).filter_map(camera) {
        if usual.is_some_and(|usual| (camera.get_far() - usual).abs() < 0.1 && usual < far) {
            camera.set_far(far);
        }
    }
}

fn surface(world: &World, at: [f64; 2]) -> terrane::Result<Option<f64>> {
    Ok(world.water_level(at)?.or(world.height(at)?))
}

/// Sets how far ahead the point is that the camera circles, and so how fast it pans. Only input can.
fn zoom_out(camera: &Gd<Camera3D>, distance: f32) {
    let Some(view) = container(camera).and_then(|own| own.get_parent()) else { return };
    let mut pinch = InputEventMagnifyGesture::new_gd();
    pinch.set_factor(camera.get_global_position().length().max(1.0) / distance);
    for mut surface in view.get_children().iter_shared().filter(|own| own.get_class() == "Control")
    {
        surface.emit_signal("gui_input", vslice![pinch]);
    }
}
