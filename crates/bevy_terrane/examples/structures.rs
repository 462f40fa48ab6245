//! Click the balcony or the ground to send the agents there: they take the stairs up, and jump down.
//! Right-click to stack crates.
//!
//! `cargo run --release -p bevy_terrane --example structures`

mod common;

use bevy::math::DVec3;
use bevy::prelude::*;
use bevy_terrane::prelude::*;
use bevy_terrane::terrane::nav::AgentSettings;
use bevy_terrane::terrane::{Link, Model, NewStructure};
use bevy_terrane::{FinishLink, LinkReached};

#[derive(Component)]
struct Jump {
    ends: [Vec3; 2],
    seconds: f32,
}

fn main() -> AppExit {
    App::new()
        .add_plugins(common::scene)
        .add_systems(
            Update,
            (build.run_if(on_message::<TerrainOpened>.and_then(run_once)), command, jump),
        )
        .run()
}

fn build(
    ground: TerrainQuery,
    (mut meshes, mut materials): (ResMut<Assets<Mesh>>, ResMut<Assets<StandardMaterial>>),
    mut edits: MessageWriter<EditTerrain>,
    mut commands: Commands,
) {
    let plot = Vec3::Y * ground.height(Vec3::ZERO).unwrap_or_default();
    let at = DVec3::from(ground.origin().to_world(plot));
    let [balcony, garden] = [DVec3::new(3.0, 3.2, 5.2), DVec3::new(3.0, 0.0, 8.5)];
    let all = [
        Edit::Flatten { at: at.xz().into(), radius: 30.0, height: Some(at.y), strength: 1.0 },
        Edit::AddModel { name: "house".into(), model: Model::house() },
        Edit::AddStructure(NewStructure::new("house", at.into())),
        Edit::AddLink(Link::new((at + balcony).into(), (at + garden).into())),
    ];
    edits.write_batch(all.map(EditTerrain::from));

    let body = meshes.add(Mesh::from(Capsule3d::new(0.3, 1.2)).translated_by(Vec3::Y * 0.9));
    let look = (Mesh3d(body), MeshMaterial3d(materials.add(Color::srgb(0.9, 0.2, 0.15))));
    let mut settings = AgentSettings::default();
    (settings.speed, settings.waits_on_links) = (3.0, true);
    for x in [-2.0, 0.0, 2.0] {
        let place = Transform::from_translation(plot + vec3(x, 0.0, 14.0));
        commands.spawn((NavAgent(settings), place, look.clone()));
    }
}

fn command(
    (clicks, origin): (common::Clicks, Res<TerrainOrigin>),
    agents: Query<Entity, With<NavAgent>>,
    mut orders: MessageWriter<MoveAgent>,
    mut edits: MessageWriter<EditTerrain>,
) {
    if let Some(hit) = clicks.on_ground(MouseButton::Left) {
        orders.write_batch(agents.iter().map(|own| MoveAgent::new(own, Order::GoTo(hit.position))));
    }
    if let Some(hit) = clicks.on_ground(MouseButton::Right) {
        let new = NewStructure::cuboid(origin.to_world(hit.position), [1.5, 0.45, 1.5]);
        edits.write(Edit::AddStructure(new).into());
    }
}

fn jump(
    mut entered: MessageReader<LinkReached>,
    mut jumpers: Query<(Entity, &mut Jump, &mut Transform)>,
    time: Res<Time>,
    mut commands: Commands,
) {
    for link in entered.read() {
        commands.entity(link.agent).insert(Jump { ends: [link.from, link.to], seconds: 0.0 });
    }
    for (agent, mut jump, mut transform) in &mut jumpers {
        jump.seconds = (jump.seconds + time.delta_secs()).min(1.0);
        let Jump { ends: [from, to], seconds } = *jump;
        transform.translation = from.lerp(to, seconds) + Vec3::Y * 9.0 * seconds * (1.0 - seconds);
        if seconds == 1.0 {
            commands.entity(agent).remove::<Jump>();
            commands.write_message(FinishLink(agent));
        }
    }
}
