//! The shaders, drawn into a picture with no window. This is ignored unless asked for: see `.ci/run`.

use bevy::asset::RenderAssetUsages;
use bevy::camera::{RenderTarget, ScalingMode};
use bevy::core_pipeline::prepass::{DepthPrepass, MotionVectorPrepass, NormalPrepass};
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::math::DVec3;
use bevy::mesh::MeshTag;
use bevy::prelude::*;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::render_resource::{
    CachedPipelineState, Extent3d, PipelineCache, PipelineDescriptor, TextureDimension,
    TextureFormat,
};
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::render::{RenderApp, RenderPlugin};
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;
use bevy_terrane::prelude::*;
use image::RgbImage;
use terrane::Area;

use crate::support::{Game, recipe, small_view};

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
    target: Handle<Image>,
}

impl Scene {
    /// Under a sun in the north-east. What is not ground is magenta.
    fn new() -> Self {
        let plugins = DefaultPlugins
            .set(WindowPlugin {
                primary_window: None,
                exit_condition: ExitCondition::DontExit,
                ..default()
            })
            .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
            .set(AssetPlugin { watch_for_changes_override: Some(false), ..default() })
            .disable::<WinitPlugin>()
            .disable::<PipelinedRenderingPlugin>();
        let mut app = App::new();
        app.add_plugins(plugins);
        let mut game = Game::of(app);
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
        game.spawn((
            DirectionalLight { illuminance: 4000.0, ..default() },
            Transform::default().looking_to(vec3(-1.0, -1.2, 1.0), Vec3::Y),
        ));
        Self { terrain: game.spawn(()), game, camera, target }
    }

    /// A world from straight above, with north up and the origin in the top left corner.
    fn show(&mut self, text: &str, metres: f32) {
        self.game.world_mut().despawn(self.terrain);
        self.game.insert_resource(TerrainOrigin::default());
        self.terrain = self.game.spawn((Terrain::from_recipe(recipe(text)), small_view()));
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
        self.game.settle();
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
    the_prepasses_morph_as_the_ground_does(&mut scene);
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
    scene.look().detail = 0.0;
    scene.game.settle();
    // Morphing eases in.
    (0..12).for_each(|_| scene.game.update());
    let plain = scene.photograph();
    let shown = scene.game.shown::<TerrainChunk>();
    assert!(shown.into_iter().any(|chunk| scene.game.get::<MeshTag>(chunk).0 != 0));
    assert!(plain.pixels().all(|pixel| pixel[1] >= pixel[2]), "the ground has holes");

    // Wherever their depth lay above the ground's, it would hide that.
    let prepasses = (DepthPrepass, NormalPrepass, MotionVectorPrepass);
    scene.game.world_mut().entity_mut(scene.camera).insert(prepasses);
    let hidden = scene.photograph().pixels().filter(|pixel| pixel[1] < pixel[2]).count();
    assert_eq!(hidden, 0);

    let cache = scene.game.sub_app(RenderApp).world().resource::<PipelineCache>();
    let has_all = |own: &&bevy::render::render_resource::CachedPipeline| {
        let PipelineDescriptor::RenderPipelineDescriptor(own) = &own.descriptor else {
            return false;
        };
        let flags = format!("{:?}", own.vertex.shader_defs);
        own.vertex
            .shader
            .path()
            .is_some_and(|path| path.to_string().contains("bevy_terrane/render/prepass"))
            && ["NORMAL_PREPASS", "MOTION_VECTOR_PREPASS"].iter().all(|flag| flags.contains(flag))
    };
    let prepass = cache.pipelines().find(has_all).expect("the ground should have a prepass");
    assert!(matches!(prepass.state, CachedPipelineState::Ok(_)), "{:?}", prepass.state);
}
