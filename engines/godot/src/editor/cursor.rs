//! Finds the ground under the pointer, and draws the brush there.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3, Vec3Swizzles, dvec3};
use godot::classes::{Camera3D, Control, EditorInterface, SubViewportContainer};
use godot::prelude::*;
use terrane::{Ray, World};

use super::brush::{Aim, Brush, Tool};
use crate::origin::Origin;

const SIDES: u32 = 48;

/// The mouse, in one of the editor's 3D viewports.
#[derive(Clone)]
pub struct Pointer {
    pub camera: Gd<Camera3D>,
    pub position: Vector2,
    pub has_shift: bool,
}

impl Pointer {
    /// Whether a control is part of its viewport.
    pub fn is_in_view_of(&self, control: &Gd<Control>) -> bool {
        let view = container(&self.camera).and_then(|own| own.get_parent());
        view.is_some_and(|own| own.is_ancestor_of(control))
    }

    /// A hole has no ground to hit, so with `level` it falls back on the plane at that height.
    pub fn aim(&self, world: &World, origin: Origin, level: Option<f64>) -> Option<Aim> {
        let position = self.position / self.shrink();
        let eye = DVec3::from(origin.to_world(self.camera.project_ray_origin(position)));
        let way = DVec3::from(self.camera.project_ray_normal(position).to_array().map(f64::from));
        let reach = f64::from(self.camera.get_far());
        let mut ray = Ray::new(eye.into(), way.into(), reach);
        (ray.hits_props, ray.hits_structures) = (false, false);
        let hit = world.raycast(&ray).ok().flatten().filter(|own| way.dot(own.normal.into()) < 0.0);
        let on_plane = level.map(|y| (y - eye.y) / way.y).filter(|own| (0.0..reach).contains(own));
        let in_hole =
            |&distance: &f64| world.height((eye + way * distance).xz().into()) == Ok(None);
        let distance = on_plane.filter(in_hole).into_iter().chain(hit.map(|own| own.distance));
        Some(Aim { eye, point: eye + way * distance.reduce(f64::min)? })
    }

    /// `start` is where the stroke began, if there is one.
    pub fn draw(
        &self,
        overlay: &mut Gd<Control>,
        (world, origin): (&World, Origin),
        brush: &Brush,
        aim: Aim,
        start: Option<Aim>,
    ) {
        let drape = |at: DVec2| {
            dvec3(at.x, world.height(at.into()).ok().flatten().unwrap_or(aim.point.y), at.y)
        };
        let turns =
            || (0..=SIDES).map(|side| DVec2::from_angle(TAU * f64::from(side) / f64::from(SIDES)));
        let ring = |centre: Aim, radius| {
            Vec::from_iter(turns().map(|own| drape(centre.point.xz() + own * radius)))
        };
        let mut lines = vec![ring(aim, brush.radius), ring(aim, 0.04 * brush.radius)];
        if brush.tool.has_ball() {
            let (right, up) = (aim.eye - aim.point).normalize_or(DVec3::Y).any_orthonormal_pair();
            let facing = |radius| {
                turns().map(|own| aim.point + (right * own.x + up * own.y) * radius).collect()
            };
            lines = vec![facing(brush.radius), facing(0.04 * brush.radius)];
        } else if let Some(start) = start.filter(|_| brush.tool == Tool::Level) {
            let [from, to] = [start, aim].map(|own| own.point.xz());
            let aside = (to - from).normalize_or_zero().perp() * brush.radius;
            let along =
                || (0..=SIDES).map(|step| from.lerp(to, f64::from(step) / f64::from(SIDES)));
            lines.extend([aside, -aside].map(|own| along().map(|at| drape(at + own)).collect()));
            lines.push(ring(start, brush.radius));
        }
        let scale = EditorInterface::singleton().get_editor_scale();
        let runs = Vec::from_iter(lines.iter().flat_map(|line| self.project(line, origin)));
        // A dark edge keeps it visible on snow.
        for (colour, width) in [(Color::BLACK.with_alpha(0.5), 3.5), (Color::WHITE, 1.5)] {
            for run in &runs {
                overlay.draw_polyline_ex(run, colour).width(width * scale).antialiased(true).done();
            }
        }
    }

    /// The parts of a line that are in front of the camera, in the overlay's pixels.
    fn project(&self, line: &[DVec3], origin: Origin) -> Vec<PackedVector2Array> {
        let points = Vec::from_iter(line.iter().map(|own| origin.to_local(own.to_array())));
        let runs =
            points.split(|own| self.camera.is_position_behind(*own)).filter(|run| run.len() > 1);
        let shrink = self.shrink();
        runs.map(|run| {
            run.iter().map(|own| self.camera.unproject_position(*own) * shrink).collect()
        })
        .collect()
    }

    /// 2 if the view is at half resolution.
    fn shrink(&self) -> f32 {
        container(&self.camera).map_or(1.0, |own| own.get_stretch_shrink() as f32)
    }
}

/// What shows the viewport of one of the editor's cameras.
pub fn container(camera: &Gd<Camera3D>) -> Option<Gd<SubViewportContainer>> {
    camera.get_viewport()?.get_parent()?.try_cast().ok()
}
