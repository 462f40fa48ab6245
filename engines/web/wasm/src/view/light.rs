//! The shadows of mountains, and what water mirrors.

use terrane_look::live::{LandLevel, LandUpload, Lighting, Scene, Stage};

use crate::stream::Packet;
use crate::value::{object, typed};

pub struct Light {
    lighting: Lighting,
    /// Its squares are from the eye, so it is not the scene that the host is sent.
    scene: Box<Scene>,
}

impl Default for Light {
    fn default() -> Self {
        Self { lighting: Lighting::default(), scene: bytemuck::zeroed_box() }
    }
}

impl Light {
    pub fn update(&mut self, stage: &mut Stage, [x, y, z]: [f32; 3], packet: &mut Packet) {
        let eye = stage.eyes.first().copied().unwrap_or_default();
        self.scene.light = [x, y, z, 0.0];
        // A level's texels and its square must change in the same frame.
        let mut written = Vec::new();
        self.lighting.update((stage, &mut self.scene), eye, |upload| match upload {
            LandUpload::Resize { side, layers } => {
                packet.upload(object! { "type": "resizeLand", "side": side, "layers": layers });
            }
            LandUpload::Write { level, .. } => written.push(level),
        });
        for LandLevel { level, light, skyline, .. } in written {
            let [east, south, scale, _] = self.scene.land_levels[level].map(f64::from);
            packet.upload(object! {
                "type": "land", "level": level, "light": typed(&light), "skyline": typed(&skyline),
                "corner": [eye[0] + east, eye[2] + south], "scale": scale, "reach": self.scene.land[1],
            });
        }
    }
}
