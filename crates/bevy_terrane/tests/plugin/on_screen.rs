//! The shaders, drawn into a picture with no window. This is ignored unless asked for: see `.ci/run`.

use bevy::asset::RenderAssetUsages;
use bevy::camera::{RenderTarget, ScalingMode};
use bevy::core_pipeline::prepass::{DepthPrepass, MotionVectorPrepass, NormalPrepass};
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::math::DVec3;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy::render::settings::{WgpuLimits, WgpuSettings, WgpuSettingsPriority};
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy_terrane::Quality;
use bevy_terrane::prelude::*;
use image::RgbImage;
use terrane::Area;

use crate::support::{Game, HILLS, recipe, small_view};

/// In pixels.
const SIDE: u32 = 64;
const RED: [u8; 4] = [200, 0, 0, 255];
const GREEN: [u8; 4] = [0, 200, 0, 255];
const BLUE: [u8; 4] = [0, 0, 200, 255];

#[derive(Resource)]
struct Taken(RgbImage);

struct Scene {
    game: Game,
    terrain: Entity,
    camera: Entity,
    sun: Entity,
    target: Handle<Image>,
}

impl Scene {
    /// Under a sun in the north-east. What is not ground is magenta.
    fn new() -> Self {
        // Any shader that is past the limits of WebGL2 then fails.
        let settings = WgpuSettings {
            priority: WgpuSettingsPriority::WebGL2,
            limits: WgpuLimits::downlevel_webgl2_defaults(),
            ..default()
        };
        let mut game = Game::rendering(settings, default());
        let target = Image::new_target_texture(SIDE, SIDE, TextureFormat::Rgba8UnormSrgb, None);
        let target: Handle<Image> = game.world_mut().add_asset(target);
        let camera = game.spawn((
            (Camera3d::default(), TerrainObserver),
            Camera {
                is_active: false,
                clear_color: Color::srgb(1.0, 0.0, 1.0).into(),
                ..default()
            },
            (
                RenderTarget::from(target.clone()),
                Msaa::Off,
                Tonemapping::None,
                DebandDither::Disabled,
            ),
        ));
        let sun = game.spawn((
            DirectionalLight { illuminance: 4000.0, ..default() },
            Transform::default().looking_to(vec3(-1.0, -1.2, 1.0), Vec3::Y),
        ));
        Self { terrain: game.spawn(()), game, camera, sun, target }
    }

    /// A world from straight above, with north up and the origin in the top left corner.
    fn show(&mut self, text: &str, metres: f32) {
        self.game.world_mut().despawn(self.terrain);
        self.game.insert_resource(TerrainOrigin::default());
        self.terrain = self.game.spawn((Terrain::from_recipe(recipe(text)), small_view()));
        self.look().quality = Quality::Low;
        let scaling_mode = ScalingMode::Fixed { width: metres, height: metres };
        let lens = OrthographicProjection { scaling_mode, ..OrthographicProjection::default_3d() };
        let above = Transform::from_xyz(metres / 2.0, 60.0, metres / 2.0);
        let view = (Projection::Orthographic(lens), above.looking_to(Vec3::NEG_Y, Vec3::NEG_Z));
        self.game.world_mut().entity_mut(self.camera).insert(view);
    }

    /// A square of 2 × 2 plain blocks, row by row.
    fn quarters(&mut self, colours: [[u8; 4]; 4], format: TextureFormat) -> Handle<Image> {
        let texels = (0..64 * 64).flat_map(|at| colours[at / 64 / 32 * 2 + at % 64 / 32]);
        let bytes_each = if format == TextureFormat::Rgba16Unorm { 2 } else { 1 };
        let data = texels.flat_map(|byte| std::iter::repeat_n(byte, bytes_each)).collect();
        let size = Extent3d { width: 64, height: 64, depth_or_array_layers: 1 };
        let image =
            Image::new(size, TextureDimension::D2, data, format, RenderAssetUsages::MAIN_WORLD);
        self.game.world_mut().add_asset(image)
    }

    fn look(&mut self) -> Mut<'_, TerrainLook> {
        self.game.get_mut(self.terrain)
    }

    fn photograph(&mut self) -> RgbImage {
        self.game.refine();
        // Drawing on a CPU is slow, so the camera is on only for the frames that count.
        self.game.get_mut::<Camera>(self.camera).is_active = true;
        (0..2).for_each(|_| self.game.update());
        let keep = |shot: On<ScreenshotCaptured>, mut commands: Commands| {
            commands.insert_resource(Taken(shot.image.clone().try_into_dynamic().unwrap().into()));
        };
        self.game.world_mut().spawn(Screenshot::image(self.target.clone())).observe(keep);
        let Taken(picture) = self.game.run_until(|game| game.world_mut().remove_resource());
        self.game.get_mut::<Camera>(self.camera).is_active = false;
        picture
    }

    /// Which of red, green and blue stands out in the middle of each quarter of the view.
    fn hues(&mut self) -> String {
        let hue = |colour: [u8; 3]| {
            let leads = |own: usize| (0..3).all(|at| at == own || colour[own] / 2 > colour[at]);
            (0..3).find(|&own| leads(own)).map_or('-', |own| ['R', 'G', 'B'][own])
        };
        middles(&self.photograph()).map(hue).iter().collect()
    }
}

fn middles(picture: &RgbImage) -> [[u8; 3]; 4] {
    [[1, 1], [3, 1], [1, 3], [3, 3]].map(|[x, y]| picture[(x * SIDE / 4, y * SIDE / 4)].0)
}

/// In one app, since compiling its shaders takes most of the time.
#[test]
#[ignore = "needs a GPU, or a driver that draws on the CPU"]
fn the_ground_is_drawn_as_asked() {
    let mut scene = Scene::new();
    textures_normal_maps_and_a_drape_lie_the_right_way_round(&mut scene);
    mountains_cast_shadows_with_no_shadow_map(&mut scene);
    a_tree_covers_as_much_at_every_distance(&mut scene);
    the_prepasses_morph_as_the_ground_does(&mut scene);
    a_volume_joins_the_ground_unseen(&mut scene);
    a_cave_under_a_lake_is_dry_and_dark_but_for_a_torch(&mut scene);
    all_of_the_look_draws_together_in_webgl2(&mut scene);
}

fn textures_normal_maps_and_a_drape_lie_the_right_way_round(scene: &mut Scene) {
    let slab = "size = [64, 64]\n[[biome]]\nnoise = []\n\
        [[material]]\nname = 'tiles'\ncolour = '#808080'\npatch_colour = '#808080'";
    let srgb = TextureFormat::Rgba8UnormSrgb;
    scene.show(slab, 16.0);
    let tiles = scene.quarters([RED, GREEN, BLUE, RED], srgb);
    scene.look().textures.push(GroundTexture::new("tiles", tiles.clone(), 16.0));
    assert_eq!(scene.hues(), "RGBR");

    // Facing east, west, north and south. The sun lights the first and the third.
    let [more, less] = [218, 38];
    let tilts = [[more, 128], [less, 128], [128, more], [128, less]].map(|[x, y]| [x, y, 218, 255]);
    let grey = scene.quarters([[128, 128, 128, 255]; 4], srgb);
    let normals = scene.quarters(tilts, TextureFormat::Rgba16Unorm);
    scene.look().textures = vec![GroundTexture::new("tiles", grey, 16.0).with_normals(normals)];
    let [east, west, north, south] = middles(&scene.photograph()).map(|colour| colour[0]);
    assert!(east > west + 15 && north > south + 15, "{east} {west} {north} {south}");

    let map = scene.quarters([BLUE, [0; 4], GREEN, RED], srgb);
    scene.look().drape = Some(Drape::new(map.clone(), Area::around([8.0, 8.0], 8.0)));
    assert_eq!(scene.hues(), "B-GR");
    scene.game.insert_resource(TerrainOrigin(DVec3::new(8.0, 0.0, 0.0)));
    assert_eq!(scene.hues(), "--R-");
    let mut images = scene.game.world_mut().resource_mut::<Assets<Image>>();
    let changed = images.get(&tiles).unwrap().clone();
    images.insert(&map, changed).unwrap();
    (0..2).for_each(|_| scene.game.update());
    assert_eq!(scene.hues(), "G-R-");
    assert!(scene.game.heard::<TerrainFailed>().is_empty());

    // A picture that cannot be had is reported, and the ground still shows.
    let missing = scene.game.world().resource::<AssetServer>().load("missing.png");
    scene.look().drape.as_mut().unwrap().image = missing;
    assert!(scene.game.next::<TerrainFailed>().reason.contains("the drape is missing"));
    let is_grey = |[red, green, _]: [u8; 3]| red > 40 && red.abs_diff(green) < 20;
    assert!(middles(&scene.photograph()).into_iter().all(is_grey));
}

fn the_prepasses_morph_as_the_ground_does(scene: &mut Scene) {
    let crags = "size = [256, 256]\n[[biome]]\ncolour = '#40a030'\n\
        [[biome.noise]]\nwavelength = 16\namplitude = 10\noctaves = 3";
    scene.show(crags, 250.0);
    let mut settings = scene.game.get_mut::<TerrainSettings>(scene.terrain);
    settings.stream.lod_distances = Some(vec![70.0, 150.0]);
    settings.stream.morph = false;
    scene.look().detail = 0.0;
    let unmorphed = scene.photograph();
    scene.game.get_mut::<TerrainSettings>(scene.terrain).stream.morph = true;
    scene.game.settle();
    // Morphing eases in.
    (0..12).for_each(|_| scene.game.update());
    let plain = scene.photograph();
    assert!(plain != unmorphed, "some of the ground should be morphed");
    assert!(plain.pixels().all(|pixel| pixel[1] >= pixel[2]), "the ground has holes");

    // Wherever their depth lay above the ground's, it would hide that.
    let prepasses = (DepthPrepass, NormalPrepass, MotionVectorPrepass);
    scene.game.world_mut().entity_mut(scene.camera).insert(prepasses);
    let hidden = scene.photograph().pixels().filter(|pixel| pixel[1] < pixel[2]).count();
    assert_eq!(hidden, 0);
}

const PLAIN: &str =
    "size = [256, 256]\n[[biome]]\nnoise = []\ncolour = '#909090'\npatch_colour = '#909090'\n";

fn mountains_cast_shadows_with_no_shadow_map(scene: &mut Scene) {
    scene.show(PLAIN, 128.0);
    scene.look().detail = 0.0;
    let before = middles(&scene.photograph()).map(|colour| colour[1]);
    // Its shadow falls to the south-west, on the third quarter alone.
    scene
        .game
        .ground()
        .apply(Edit::Raise { at: [52.0, 76.0], radius: 22.0, height: 55.0 })
        .unwrap();
    let after = middles(&scene.photograph()).map(|colour| colour[1]);
    assert!(
        after[2] < before[2] / 2 && after[1].abs_diff(before[1]) < 6,
        "{before:?}, then {after:?}"
    );
}

/// The camera stays, and its observer backs away through both models, the dissolve and the impostor.
fn a_tree_covers_as_much_at_every_distance(scene: &mut Scene) {
    scene.show(PLAIN, 12.0);
    scene.look().wind = Vec2::ZERO;
    scene.game.settle();
    scene
        .game
        .ground()
        .apply(Edit::AddProp(terrane::NewProp::new("tree", [100.0, 100.0])))
        .unwrap();
    let beside = Transform::from_xyz(100.0, 5.5, 130.0);
    scene.game.world_mut().entity_mut(scene.camera).insert(beside).remove::<TerrainObserver>();
    let observer = scene.game.spawn(TerrainObserver);
    let covered = [3.0, 12.0, 25.0, 41.0, 44.0, 90.0].map(|metres| {
        scene.game.get_mut::<Transform>(observer).translation = vec3(100.0, 0.0, 100.0 + metres);
        scene
            .photograph()
            .pixels()
            .filter(|pixel| pixel[1] > pixel[0] && pixel[1] > pixel[2])
            .count()
    });
    assert!(
        covered[0] > 600 && covered.windows(2).all(|two| two[0].abs_diff(two[1]) < two[0] / 7),
        "{covered:?}"
    );
    scene.game.world_mut().despawn(observer);
    scene.game.world_mut().entity_mut(scene.camera).insert(TerrainObserver);
}

/// The cells around a shaft are drawn by its volume.
fn a_volume_joins_the_ground_unseen(scene: &mut Scene) {
    let hills = "size = [128, 128]\n[[biome]]\ncolour = '#40a030'\n\
        [[biome.noise]]\nwavelength = 30\namplitude = 3\noctaves = 3";
    scene.show(hills, 16.0);
    scene.look().ground_cover = false;
    scene.game.settle();
    (0..12).for_each(|_| scene.game.update());
    let (before, world) = (scene.photograph(), scene.game.ground());
    let y = world.height([8.0; 2]).unwrap().unwrap();
    world
        .apply(Edit::Dig { from: [8.0, y + 1.0, 8.0], to: Some([8.0, y - 1.0, 8.0]), radius: 2.0 })
        .unwrap();
    let after = scene.photograph();
    let cuts = scene
        .game
        .shown::<TerrainChunk>()
        .into_iter()
        .find_map(|own| scene.game.get::<TerrainChunk>(own).mesh().cuts().copied());
    let (cuts, mut joined) = (cuts.unwrap(), 0);
    for (x, z, pixel) in after.enumerate_pixels() {
        assert!(pixel[1] >= pixel[2], "a crack at {x}, {z}");
        if ((uvec2(x, z).as_vec2() + 0.5) / 4.0).distance(Vec2::splat(8.0)) > 4.6 {
            let change = (0..3).map(|at| pixel[at].abs_diff(before[(x, z)][at])).max().unwrap();
            assert!(change <= 6, "{change} at {x}, {z}");
            joined += cuts[z as usize / 4] >> (x / 4) & 1;
        }
    }
    assert!(joined > 20, "{joined}");
    let [red, green, _] = after[(SIDE / 2, SIDE / 2)].0;
    assert!(red >= green && red > 40, "the pit should show lit earth, and is {red} {green}");
}

fn a_cave_under_a_lake_is_dry_and_dark_but_for_a_torch(scene: &mut Scene) {
    scene.show(&format!("{PLAIN}[water]\nsea_level = 3"), 1.0);
    scene.game.send(EditTerrain::from(Edit::Dig {
        from: [60.0, -20.0, 60.0],
        to: None,
        radius: 5.0,
    }));
    let eye = Transform::from_xyz(60.0, -20.0, 60.0);
    scene.game.world_mut().entity_mut(scene.camera).insert((eye, Projection::default()));
    assert_eq!(scene.photograph().iter().max(), Some(&0));
    let torch = scene.game.spawn((PointLight::default(), eye));
    let lit = scene.photograph();
    let mean = |at: usize| lit.pixels().map(|own| u32::from(own[at])).sum::<u32>() / (SIDE * SIDE);
    assert!(
        mean(1) > 60 && mean(0) >= mean(1) && mean(0) < mean(1) + 25,
        "{} {}",
        mean(0),
        mean(1)
    );
    scene.game.world_mut().despawn(torch);
}

fn all_of_the_look_draws_together_in_webgl2(scene: &mut Scene) {
    scene.show(&format!("{HILLS}[water]\nsea_level = -1"), 1.0);
    scene.game.world_mut().despawn(scene.sun);
    scene.game.settle();
    let world = scene.game.ground();
    let grid = || (0..900).map(|at| [at % 30, at / 30].map(|own| f64::from(own) * 8.0));
    let [x, z] =
        grid().find(|&at| (0.0..1.0).contains(&world.height(at).unwrap().unwrap())).unwrap();
    let deep = grid().find(|&at| world.water_depth(at).unwrap() > 1.5).unwrap();
    let eye = Transform::from_xyz(x as f32, 3.0, z as f32)
        .looking_at(vec3(deep[0] as f32, 0.0, deep[1] as f32), Vec3::Y);
    scene.game.spawn((PointLight::default(), eye));
    scene.game.world_mut().entity_mut(scene.camera).insert((
        eye,
        Projection::default(),
        TerrainSky::at(12.0),
    ));
    let day = scene.photograph();
    let [sky, ground] = [2, SIDE - 3].map(|row| day[(SIDE / 2, row)].0);
    assert!(sky[2] > 150 && sky[1] > 100 && ground[1] > 40, "{sky:?} {ground:?}");

    scene.game.get_mut::<Transform>(scene.camera).translation =
        vec3(deep[0] as f32, -1.6, deep[1] as f32);
    let [red, green, _] = scene.photograph()[(SIDE / 2, SIDE / 2)].0;
    assert!(green > red + 15, "it should be under water, and is {red} {green}");
    crate::webgl::assert_translates(&scene.game);
}
