//! Bevy with the plugin, drawing into a picture so that no screen sets the pace.

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use bevy::app::PluginsState;
use bevy::camera::RenderTarget;
use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::render::render_resource::{PollType, TextureFormat};
use bevy::render::renderer::RenderDevice;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::render::{Render, RenderApp, RenderPlugin, RenderSystems};
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;
use bevy_terrane::Quality;
use bevy_terrane::prelude::*;
use image::RgbImage;

/// Morphing eases in over ten.
const SETTLING_FRAMES: u32 = 15;
const FRAME: Duration = Duration::from_millis(16);

pub fn quality(name: &str) -> Result<Quality> {
    Ok(match name {
        "low" => Quality::Low,
        "medium" => Quality::Medium,
        "high" => Quality::High,
        _ => bail!("use low, medium or high"),
    })
}

pub struct Screen {
    pub app: App,
    pub camera: Entity,
    target: Handle<Image>,
}

#[derive(Resource)]
struct Taken(Image);

impl Screen {
    /// `extend` adds to the app before it starts.
    pub fn new([width, height]: [u32; 2], extend: impl FnOnce(&mut App)) -> Self {
        let no_window = WindowPlugin {
            primary_window: None,
            exit_condition: ExitCondition::DontExit,
            ..default()
        };
        let mut tasks = TaskPoolPlugin::default();
        tasks.task_pool_options.async_compute.min_threads = 2;
        let plugins = DefaultPlugins
            .set(tasks)
            .set(no_window)
            .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
            .set(AssetPlugin { watch_for_changes_override: Some(false), ..default() })
            .set(LogPlugin { level: Level::WARN, ..default() })
            .disable::<WinitPlugin>();
        let mut app = App::new();
        app.add_plugins((plugins, TerranePlugin));
        app.sub_app_mut(RenderApp).add_systems(Render, wait_for_gpu.in_set(RenderSystems::Cleanup));
        extend(&mut app);
        while app.plugins_state() == PluginsState::Adding {
            bevy::tasks::tick_global_task_pools_on_main_thread();
        }
        app.finish();
        app.cleanup();

        let ecs = app.world_mut();
        let target: Handle<Image> = ecs.add_asset(Image::new_target_texture(
            width,
            height,
            TextureFormat::Rgba8UnormSrgb,
            None,
        ));
        let view = (Camera3d::default(), Msaa::Sample4, RenderTarget::from(target.clone()));
        let camera = ecs.spawn((view, TerrainObserver)).id();
        Self { app, camera, target }
    }

    pub fn update(&mut self) -> Result<()> {
        self.app.update();
        ensure!(self.app.should_exit().is_none(), "the renderer stopped");
        Ok(())
    }

    /// Drawing on a CPU is slow, so the camera is off while the view loads.
    pub fn set_drawing(&mut self, is_active: bool) {
        self.app
            .world_mut()
            .get_mut::<Camera>(self.camera)
            .into_iter()
            .for_each(|mut own| own.is_active = is_active);
    }

    /// Waits until all of the view is there.
    pub fn refine(&mut self, terrain: Entity) -> Result<()> {
        self.set_drawing(false);
        let mut settled = 0;
        while settled < SETTLING_FRAMES {
            self.update()?;
            // A frame that draws nothing would take the cores from those that load.
            std::thread::sleep(FRAME);
            settled = if self.app.world().get(terrain).is_some_and(Terrain::is_refined) {
                settled + 1
            } else {
                0
            };
        }
        Ok(())
    }

    pub fn photograph(&mut self) -> Result<RgbImage> {
        self.set_drawing(true);
        let keep = |shot: On<ScreenshotCaptured>, mut commands: Commands| {
            commands.insert_resource(Taken(shot.image.clone()))
        };
        self.app.world_mut().spawn(Screenshot::image(self.target.clone())).observe(keep);
        loop {
            self.update()?;
            self.set_drawing(false);
            if let Some(Taken(image)) = self.app.world_mut().remove_resource() {
                return Ok(image
                    .try_into_dynamic()
                    .context("the picture cannot be read")?
                    .to_rgb8());
            }
        }
    }
}

/// With no screen to wait for, frames would otherwise queue up and seem quick.
fn wait_for_gpu(device: Res<RenderDevice>) -> bevy::prelude::Result {
    device.poll(PollType::wait_indefinitely())?;
    Ok(())
}
