use glam::Vec3;
use terrane_look::art::{IMPOSTOR_VIEWS, Impostors, KindArt, Model, Skins, Style, Texels};
use terrane_recipe::Colour;

use crate::world;

const KINDS: &str = "generator = 2
prop = [
  { name = 'palm', model = 'palm' },
  { name = 'cactus', model = 'cactus' },
  { name = 'reed', model = 'reed' },
  { name = 'silver birch', model = 'tree', variants = 64 },
]";

/// The mean difference in green between a column and the next, or a row and the next.
fn step_after(texels: &Texels, line: usize, is_row: bool) -> f32 {
    let green = |line: usize, along: usize| {
        let [x, y] = if is_row { [along, line % texels.side] } else { [line % texels.side, along] };
        texels.rgba[y * texels.side + x][1]
    };
    (0..texels.side).map(|at| f32::from(green(line, at).abs_diff(green(line + 1, at)))).sum::<f32>()
        / texels.side as f32
}

#[test]
fn ground_textures_have_relief_and_no_seam() {
    for style in Style::ALL {
        let texture = style.paint(128);
        for (texels, is_row) in
            [(&texture.colours, false), (&texture.colours, true), (&texture.details, true)]
        {
            let within = (0..127).map(|line| step_after(texels, line, is_row)).fold(0.0, f32::max);
            let seam = step_after(texels, 127, is_row);
            assert!(within > 0.5 && seam < 1.25 * within, "{style:?}: {seam} against {within}");
        }
    }
}

#[test]
fn a_material_is_textured_by_its_name_or_else_its_colour() {
    let of = |name, colour| Style::of(name, Colour(colour));
    assert_eq!(of("Red Sandstone", [0; 3]), Style::Strata);
    assert_eq!(of("dirt road", [0; 3]), Style::Road);
    assert_eq!(of("Wiese", [90, 140, 60]), Style::Turf);
    assert_eq!(
        [of("bedrock", [0; 3]), of("rice_paddy", [90, 140, 60])],
        [Style::Rock, Style::Turf]
    );
    assert_eq!(of("lava", [200, 60, 20]), Style::Soil);
}

fn far_area(model: &Model, triangles: &[[u32; 3]]) -> f32 {
    let area = |corners: &[u32; 3]| {
        let [a, b, c] = corners.map(|at| Vec3::from(model.vertices[at as usize].far_position));
        (b - a).cross(c - a).length() / 2.0
    };
    triangles.iter().map(area).sum()
}

/// So the far model can take over unseen.
#[test]
fn a_near_model_ends_as_the_surface_of_its_far_one() {
    let world = world(KINDS);
    for (kind, art) in world.prop_kinds().iter().zip(KindArt::all(&world, |_| true)) {
        assert!(
            (art.height / kind.height as f32 - 1.0).abs() < 0.25,
            "{} is {} m",
            kind.name,
            art.height
        );
        for model in &art.models {
            let [near, far] = [&model.near, &model.far].map(|own| far_area(model, own));
            assert!(
                far > 0.0 && (near / far - 1.0).abs() < 1e-3,
                "{}: {near} against {far}",
                kind.name
            );
            assert!(
                model.vertices.iter().any(|own| own.position[1] < 0.0),
                "{} has no root",
                kind.name
            );
        }
    }
}

#[test]
fn an_impostor_covers_what_its_model_does() {
    const SIDE: usize = 64;
    let world = world(KINDS);
    let cactus = world.prop_kinds().iter().position(|kind| kind.name == "cactus").unwrap();
    let kinds = KindArt::all(&world, |kind| kind == cactus);
    let Impostors { shapes, colours, .. } = Impostors::bake(&kinds, &Skins::new(&world, 32), SIDE);
    let (model, shape) = (&kinds[cactus].models[0], shapes[0]);
    // From +z and from +x, by testing each texel's middle against every triangle.
    for (column, right) in [(0, Vec3::X), (2, Vec3::NEG_Z)] {
        let flat = |at: u32| {
            let point = Vec3::from(model.vertices[at as usize].far_position);
            glam::vec2(point.dot(right), point.y)
        };
        let (mut covered, mut wrong) = (0, 0);
        for (x, y) in (0..SIDE * SIDE).map(|at| (at % SIDE, at / SIDE)) {
            let share = |at: usize| (2 * at + 1) as f32 / SIDE as f32 - 1.0;
            let point = glam::vec2(
                share(x) * shape.half_width,
                shape.middle - share(y) * shape.half_height,
            );
            let is_inside = |corners: &[u32; 3]| {
                let [a, b, c] = corners.map(flat);
                let sides =
                    [(a, b), (b, c), (c, a)].map(|(from, to)| (to - from).perp_dot(point - from));
                sides.iter().all(|&own| own > 0.0) || sides.iter().all(|&own| own < 0.0)
            };
            let truth = point.y > 0.0 && model.far.iter().any(is_inside);
            covered += usize::from(truth);
            wrong += usize::from(
                truth != (colours.rgba[(y * IMPOSTOR_VIEWS[0] + column) * SIDE + x][3] > 0),
            );
        }
        assert!(covered > 300 && wrong < covered / 50, "{wrong} of {covered}");
    }
}
