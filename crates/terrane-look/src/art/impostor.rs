//! Pictures of a model from all around, which stand in for it at a distance.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use terrane_base::colour::srgb_byte;

use super::canvas::byte;
use super::props::Skins;
use super::texture::{Content, bleed};
use super::{Layers, Model, Shading};

/// Columns and rows of views. Column `i` is seen from `i` eighths of a turn from +z towards +x, and row `j`
/// from `j` times `ROW_ANGLE` above level.
pub const IMPOSTOR_VIEWS: [usize; 2] = [8, 3];
/// In radians.
const ROW_ANGLE: f32 = 0.6;

/// In metres. From an angle `a` above level, a view reaches `half_width` to each side, and the length of
/// (`half_height` cos `a`, `half_depth` sin `a`) up and down.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Impostor {
    pub half_width: f32,
    pub half_height: f32,
    pub half_depth: f32,
    /// The height that every view is centred on.
    pub middle: f32,
}

/// A view's right, up and backwards.
fn axes(view: usize) -> [Vec3; 3] {
    let [columns, _] = IMPOSTOR_VIEWS;
    let (sin, cos) = (TAU * (view % columns) as f32 / columns as f32).sin_cos();
    let pitch = Vec2::from_angle(ROW_ANGLE * (view / columns) as f32);
    let (right, back) = (vec3(cos, 0.0, -sin), vec3(sin * pitch.x, pitch.y, cos * pitch.x));
    [right, back.cross(right), back]
}

impl Impostor {
    fn around(points: &[Vec3]) -> Self {
        let most =
            |of: &dyn Fn(Vec3) -> f32| points.iter().map(|&own| of(own)).fold(1e-3, f32::max);
        let middle = most(&|own| own.y) / 2.0;
        let half_width = most(&|own| own.xz().length());
        let mut own = Self { half_width, half_height: middle, half_depth: half_width, middle };
        let views = (0..IMPOSTOR_VIEWS[0] * IMPOSTOR_VIEWS[1]).map(axes);
        let over = views.map(|[_, up, back]| {
            most(&|at| (at - Vec3::Y * middle).dot(up).abs()) / own.reach(back).y
        });
        // With a margin, so that no view runs into the next in a small mip level.
        let growth = 1.06 * over.fold(1.0, f32::max);
        own.half_width *= 1.06;
        own.half_depth *= growth;
        own.half_height *= growth;
        own
    }

    fn reach(&self, back: Vec3) -> Vec2 {
        vec2(
            self.half_width,
            vec2(self.half_height * back.xz().length(), self.half_depth * back.y).length(),
        )
    }

    /// Draws the far model, and adds a layer to each array: its colours and cover, and its normals and
    /// openness.
    pub(super) fn bake(model: &Model, skins: &Skins, [colours, details]: [&mut Layers; 2]) -> Self {
        // The ground hides its roots.
        let points = Vec::from_iter(
            model
                .vertices
                .iter()
                .map(|own| Vec3::from(own.far_position).max(Vec3::MIN.with_y(0.0))),
        );
        let shape = Self::around(&points);
        let ([width, height], side) = (colours.size, colours.size[0] / IMPOSTOR_VIEWS[0]);
        let mut picture = Picture { side, nearest: vec![None; side * side] };
        let (mut colour, mut detail) = (vec![[0; 4]; width * height], vec![[0; 4]; width * height]);
        for view in 0..IMPOSTOR_VIEWS[0] * IMPOSTOR_VIEWS[1] {
            let [right, up, back] = axes(view);
            let scale = 0.5 * side as f32 / shape.reach(back);
            let placed = Vec::from_iter(points.iter().map(|&point| {
                let point = point - Vec3::Y * shape.middle;
                (vec2(point.dot(right), -point.dot(up)) * scale + 0.5 * side as f32)
                    .extend(point.dot(back))
            }));
            picture.nearest.fill(None);
            model.far.iter().for_each(|&corners| picture.fill(model, skins, &placed, corners));
            let corner = view / IMPOSTOR_VIEWS[0] * side * width + view % IMPOSTOR_VIEWS[0] * side;
            for (at, hit) in picture.nearest.iter().enumerate() {
                let Some(Hit { corners, shares, texel, .. }) = *hit else { continue };
                let vertices = corners.map(|at| &model.vertices[at as usize]);
                let shading = Shading::at(vertices, shares, texel);
                let [red, green, blue] = shading.colour.to_array().map(srgb_byte);
                let to = corner + at / side * width + at % side;
                colour[to] = [red, green, blue, 255];
                detail[to] =
                    (0.5 + 0.5 * shading.normal).extend(shading.openness).to_array().map(byte);
            }
        }
        let shows = Vec::from_iter(colour.iter().map(|texel| texel[3] > 0));
        detail
            .iter_mut()
            .zip(&shows)
            .filter(|(_, shows)| !**shows)
            .for_each(|(own, _)| own[3] = 190);
        [&mut colour, &mut detail].into_iter().for_each(|own| bleed(own, &shows, width));
        colours.push(colour, Content::CutOut);
        details.push(detail, Content::Numbers);
        shape
    }
}

#[derive(Clone, Copy)]
struct Hit {
    nearness: f32,
    corners: [u32; 3],
    /// Of each corner.
    shares: Vec3,
    texel: [u8; 4],
}

struct Picture {
    side: usize,
    nearest: Vec<Option<Hit>>,
}

impl Picture {
    /// `placed` has each vertex in pixels, with its nearness.
    fn fill(&mut self, model: &Model, skins: &Skins, placed: &[Vec3], corners: [u32; 3]) {
        let [a, b, c] = corners.map(|at| placed[at as usize]);
        let (to_b, to_c) = ((b - a).xy(), (c - a).xy());
        let area = to_b.perp_dot(to_c);
        if area.abs() < 1e-6 {
            return;
        }
        let uvs = corners.map(|at| Vec2::from(model.vertices[at as usize].uv));
        let spread = ((uvs[1] - uvs[0]).perp_dot(uvs[2] - uvs[0]) / area).abs().sqrt();
        let skin =
            skins.colours.level(model.vertices[corners[0] as usize].traits[0].into(), spread);
        let [low, high] = [a.min(b).min(c), a.max(b).max(c)]
            .map(|own| (own.xy() + 0.5).min(Vec2::splat(self.side as f32)).as_usizevec2());
        for y in low.y..high.y {
            for x in low.x..high.x {
                let point = vec2(x as f32, y as f32) + 0.5 - a.xy();
                let (of_b, of_c) = (point.perp_dot(to_c) / area, to_b.perp_dot(point) / area);
                let shares = vec3(1.0 - of_b - of_c, of_b, of_c);
                let (nearness, hit) =
                    (shares.dot(vec3(a.z, b.z, c.z)), &mut self.nearest[y * self.side + x]);
                if shares.min_element() < 0.0
                    || hit.as_ref().is_some_and(|hit| hit.nearness > nearness)
                {
                    continue;
                }
                let texel = skin(uvs[0] * shares.x + uvs[1] * shares.y + uvs[2] * shares.z);
                if texel[3] >= 128 {
                    *hit = Some(Hit { nearness, corners, shares, texel });
                }
            }
        }
    }
}
