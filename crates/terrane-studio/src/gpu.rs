//! Checks that there is something to draw with, before Bevy would panic for the lack of it.

use anyhow::{Context, Result, ensure};
use bevy::prelude::Resource;
use bevy::tasks::block_on;

const OTHERWISE: &str = "`terrane build WORLD -o DIR` draws pictures without one";

#[derive(Resource)]
pub struct Adapter {
    pub name: String,
    /// Whether the CPU draws, at a few frames a second.
    pub is_software: bool,
}

pub fn find() -> Result<Adapter> {
    let instance =
        wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let options = wgpu::RequestAdapterOptions {
        power_preference: wgpu::PowerPreference::HighPerformance,
        ..Default::default()
    };
    let adapter = block_on(instance.request_adapter(&options)).ok().with_context(|| {
        format!(
            "no usable GPU was found. Studio needs Vulkan, Metal or DirectX 12: install or update \
             your graphics driver. {OTHERWISE}"
        )
    })?;
    ensure!(
        !cfg!(target_os = "linux")
            || std::env::var_os("DISPLAY").is_some_and(|own| !own.is_empty()),
        "there is no display to open a window on, as DISPLAY is not set. Run Studio on a desktop \
         with X11 or XWayland, or under `xvfb-run`. {OTHERWISE}"
    );
    let info = adapter.get_info();
    Ok(Adapter { name: info.name, is_software: info.device_type == wgpu::DeviceType::Cpu })
}
