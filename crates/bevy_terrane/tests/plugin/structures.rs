use avian3d::prelude::*;
use bevy::math::DVec3;
use bevy::prelude::*;
use bevy_terrane::prelude::*;
use bevy_terrane::{EditUndone, OwnLook};
use terrane::{Anchor, Model, NewStructure, StructureId};

use crate::support::{Game, recipe};

const PLAIN: &str = "[[biome]]\nheight = 5\nnoise = []";

fn add_box(game: &mut Game, number: u64, position: [f64; 3]) -> StructureId {
    let new = NewStructure::cuboid(position, [4.0, 2.0, 1.0]).turned(90.0).numbered(number);
    game.send(EditTerrain::from(Edit::AddStructure(new)));
    StructureId::new(number)
}

/// The least and the greatest corner of an entity's mesh, in the world.
fn drawn_bounds(game: &Game, entity: Entity) -> [DVec3; 2] {
    let (place, origin) =
        (game.get::<GlobalTransform>(entity), game.world().resource::<TerrainOrigin>());
    let corners = game.mesh(entity).attribute(Mesh::ATTRIBUTE_POSITION).unwrap();
    let corners = corners.as_float3().unwrap().iter().copied().map(Vec3::from);
    let corners = corners.map(|own| DVec3::from(origin.to_world(place.transform_point(own))));
    corners.fold([DVec3::MAX, DVec3::MIN], |[min, max], own| [min.min(own), max.max(own)])
}

#[track_caller]
fn assert_box_at(game: &Game, entity: Entity, foot: DVec3) {
    let [min, max] = drawn_bounds(game, entity);
    assert!(min.abs_diff_eq(foot - DVec3::new(0.5, 0.0, 2.0), 1e-3), "{min}");
    assert!(max.abs_diff_eq(foot + DVec3::new(0.5, 2.0, 2.0), 1e-3), "{max}");
}

#[test]
fn a_structure_is_drawn_through_a_move_a_shift_a_new_recipe_and_an_undo() {
    let (mut game, terrain, camera) = Game::looking_at(PLAIN);
    let id = add_box(&mut game, 1, [20.0, 5.0, 30.0]);
    game.settle();
    let [entity] = game.shown::<TerrainStructure>()[..] else { panic!("one should be shown") };
    assert_box_at(&game, entity, DVec3::new(20.0, 5.0, 30.0));

    let foot = DVec3::new(-200.0, 6.0, 30.0);
    game.send(EditTerrain::from(Edit::MoveStructure { id, position: foot.into(), rotation: None }));
    game.world_mut().entity_mut(camera).insert(FloatingOrigin::new(4.0));
    game.settle();
    assert_ne!(game.world().resource::<TerrainOrigin>().0, DVec3::ZERO);
    assert_eq!(game.shown::<TerrainStructure>(), [entity]);
    assert_box_at(&game, entity, foot);

    game.get_mut::<Terrain>(terrain).set_recipe(recipe(&PLAIN.replace('5', "2")));
    game.run_until(|game| {
        let [shown] = game.shown::<TerrainStructure>()[..] else { panic!("it should not blink") };
        assert_box_at(game, shown, foot);
        game.terrain().is_complete().then_some(())
    });

    let position = [9000.0, 5.0, 0.0];
    game.send(EditTerrain::from(Edit::MoveStructure { id, position, rotation: None }));
    game.settle();
    assert!(game.shown::<TerrainStructure>().is_empty());
    for shown in [1, 1, 0] {
        game.send(EditTerrain::Undo);
        game.settle();
        assert_eq!(game.shown::<TerrainStructure>().len(), shown);
    }
}

#[test]
fn structures_share_a_mesh_unless_the_game_draws_them() {
    let (mut game, ..) = Game::looking_at(PLAIN);
    game.add_observer(
        |added: On<Add, TerrainStructure>,
         all: Query<&TerrainStructure>,
         mut commands: Commands| {
            if &*all.get(added.entity).unwrap().model_name == "inn" {
                commands.entity(added.entity).insert(OwnLook);
            }
        },
    );
    let red = Model::cube().with_colours(vec![[255, 0, 0]; 12]).unwrap();
    for (name, model) in [("inn", Model::house()), ("red", red)] {
        game.send(EditTerrain::from(Edit::AddModel { name: name.into(), model }));
        for x in [0.0, 40.0] {
            game.send(EditTerrain::from(Edit::AddStructure(NewStructure::new(
                name,
                [x, 5.0, 0.0],
            ))));
        }
    }
    game.settle();
    let (drawn, own): (Vec<_>, Vec<_>) = (game.shown::<TerrainStructure>().into_iter())
        .partition(|&entity| game.world().get::<Mesh3d>(entity).is_some());
    assert_eq!((drawn.len(), own.len()), (2, 2));
    assert_eq!(game.get::<Mesh3d>(drawn[0]), game.get::<Mesh3d>(drawn[1]));
    let colours = game.mesh(drawn[0]).attribute(Mesh::ATTRIBUTE_COLOR).unwrap();
    assert_eq!(*colours, vec![[1.0_f32, 0.0, 0.0, 1.0]; 36].into());

    let mesh = game.get::<Mesh3d>(drawn[0]).id();
    for entity in drawn {
        let id = game.get::<TerrainStructure>(entity).id;
        game.send(EditTerrain::from(Edit::RemoveStructure(id)));
    }
    game.run_until(|game| (!game.world().resource::<Assets<Mesh>>().contains(mesh)).then_some(()));
}

#[test]
fn a_ray_finds_a_players_chest_and_only_that_player_undoes_it() {
    let (mut game, ..) = Game::looking_at(PLAIN);
    game.listen::<TerrainEdited>();
    game.listen::<EditUndone>();
    let chest = NewStructure::cuboid([0.0, 5.0, 0.0], [1.0; 3]);
    game.send(EditTerrain::ApplyAs(7, Edit::AddStructure(chest)));
    let edited = game.next::<TerrainEdited>();
    let id = edited.report.structure_added.unwrap();
    assert_eq!(edited.player, Some(7));
    let to = Anchor::Structure(id);
    game.send(EditTerrain::ApplyAs(7, Edit::Attach { to, data: Some(b"gold".into()) }));
    game.send(EditTerrain::ApplyAs(8, Edit::Raise { at: [50.0; 2], radius: 5.0, height: 2.0 }));
    game.update();
    let down = Ray3d::new(vec3(0.1, 20.0, 0.2), Dir3::NEG_Y);
    let hits = move |ground: TerrainQuery| {
        [
            ground.raycast(down, 99.0),
            ground.raycast_floor(down, 99.0),
            ground.raycast_ground(down, 99.0),
        ]
        .map(|hit| (hit.unwrap().position.y.round(), hit.unwrap().structure))
    };
    assert_eq!(game.ask(hits), [(6.0, Some(id)), (6.0, Some(id)), (5.0, None)]);
    assert_eq!(game.ask(move |ground| ground.attached(to)), Some(b"gold".into()));

    (0..3).for_each(|_| game.send(EditTerrain::UndoAs(7)));
    game.update();
    assert_eq!(game.heard::<EditUndone>().len(), 2);
    assert_eq!(game.ask(hits), [(5.0, None); 3]);
    assert!(game.ask(|ground| ground.height(vec3(50.0, 0.0, 50.0))).unwrap() > 6.9);
    game.send(EditTerrain::RedoAs(7));
    assert!(game.next::<EditUndone>().is_redo);
    assert!(
        game.ask(move |ground| ground.structure(id).is_some() && ground.attached(to).is_none())
    );
}

#[test]
fn on_a_server_a_ball_rests_on_a_structure_until_that_is_removed() {
    let mut game = Game::with(|app| _ = app.add_plugins(crate::avian::plugin));
    let mut settings = TerrainSettings::default();
    settings.stream.collision_reach = 0.02;
    game.spawn((Terrain::from_recipe(recipe(PLAIN)), settings));
    let id = add_box(&mut game, 1, [96.0, 5.0, 96.0]);
    game.settle();
    let place = Transform::from_xyz(96.1, 8.0, 96.6);
    let ball = game.spawn((RigidBody::Dynamic, Collider::sphere(0.5), CollisionObserver, place));
    let rest = |game: &mut Game| {
        game.run_until(|game| game.world().get::<Sleeping>(ball).map(drop));
        game.get::<Transform>(ball).translation.y
    };
    assert!((rest(&mut game) - 7.5).abs() < 0.02);
    assert_eq!(game.all::<TerrainStructure>().len(), 1);
    assert!(game.world().resource::<Assets<Mesh>>().is_empty());
    game.send(EditTerrain::from(Edit::RemoveStructure(id)));
    game.run_until(|game| game.world().get::<Sleeping>(ball).is_none().then_some(()));
    assert!((rest(&mut game) - 5.5).abs() < 0.02);
}
