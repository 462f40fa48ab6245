//! Other players, guards and wolves.

use bevy::prelude::*;
use bevy_terrane::prelude::*;
use outpost::client::Client;
use outpost::protocol::Figure;

/// Its kind, and its place among those of that kind in the client's view.
#[derive(Component)]
struct Shown(Figure, usize);

/// The most of each kind that are drawn.
const MOST: usize = 24;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_systems(Update, place);
}

pub fn colour_of(figure: Figure) -> [u8; 3] {
    match figure {
        Figure::Player => [240, 190, 40],
        Figure::Guard => [50, 90, 220],
        Figure::Wolf => [150, 30, 30],
    }
}

fn spawn(
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut commands: Commands,
) {
    let upright = Mesh::from(Capsule3d::new(0.3, 1.2));
    let wolf = upright.clone().rotated_by(Quat::from_rotation_x(1.4)).scaled_by(Vec3::splat(0.8));
    let wolf = meshes.add(wolf.translated_by(Vec3::Y * 0.5));
    let upright = meshes.add(upright.translated_by(Vec3::Y * 0.9));
    for (figure, mesh) in
        [(Figure::Player, &upright), (Figure::Guard, &upright), (Figure::Wolf, &wolf)]
    {
        let material = materials.add(Color::from(Srgba::from_u8_array_no_alpha(colour_of(figure))));
        let look = (Mesh3d(mesh.clone()), MeshMaterial3d(material), Visibility::Hidden);
        commands.spawn_batch((0..MOST).map(move |place| (Shown(figure, place), look.clone())));
    }
}

fn place(
    (client, origin, time): (NonSend<Client>, Res<TerrainOrigin>, Res<Time>),
    mut shown: Query<(&Shown, &mut Transform, &mut Visibility)>,
) {
    for (&Shown(figure, place), mut transform, mut visibility) in &mut shown {
        let own = client.view.figures.iter().filter(|own| own.0 == figure).nth(place);
        visibility.set_if_neq(own.map_or(Visibility::Hidden, |_| Visibility::Visible));
        let Some(feet) = own.map(|own| origin.to_local(own.1.into())) else { continue };
        let stride = feet - transform.translation;
        if stride.length() > 5.0 {
            transform.translation = feet;
        } else if stride.length() > 0.01 {
            // Ticks are rarer than frames.
            transform.look_to(stride.with_y(0.0), Vec3::Y);
            transform.translation.smooth_nudge(&feet, 15.0, time.delta_secs());
        }
    }
}
