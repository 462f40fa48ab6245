//! Finds the sun, and uploads the light that it leaves on the land.

use bevy::prelude::*;
use terrane_look::live::{LandLevel, LandUpload, Lighting};

use super::gpu::{Sheet, Uploads};
use super::stage::Stage;
use super::uniform::Scene;
use crate::origin::TerrainOrigin;

pub(super) fn update(
    (mut stage, mut scene, mut uploads): (ResMut<Stage>, ResMut<Scene>, ResMut<Uploads>),
    lights: Query<(&DirectionalLight, &GlobalTransform, &InheritedVisibility)>,
    origin: Res<TerrainOrigin>,
    mut own: Local<Lighting>,
) {
    let lit = lights.iter().filter(|(.., visibility)| visibility.get());
    let brightest = lit.max_by(|a, b| a.0.illuminance.total_cmp(&b.0.illuminance));
    let sun = brightest.map_or(Vec3::Y, |(_, transform, _)| {
        transform.affine().matrix3.z_axis.normalize_or(Vec3A::Y).into()
    });
    scene.light = sun.extend(0.0).into();
    own.update((&mut stage, &mut scene), origin.0.into(), |upload| match upload {
        LandUpload::Resize { side, layers } => {
            uploads.resize(Sheet::Light, [side, side, layers], false);
            uploads.resize(Sheet::Skyline, [side, side, layers], false);
        }
        LandUpload::Write { side, level: LandLevel { level, light, skyline, .. } } => {
            uploads.write(Sheet::Light, [0, 0, level], [side; 2], || light);
            uploads.write(Sheet::Skyline, [0, 0, level], [side; 2], || skyline);
        }
    });
}
