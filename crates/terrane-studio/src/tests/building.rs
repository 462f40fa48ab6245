use bevy::math::DVec3;
use bevy::prelude::*;
use bevy_terrane::prelude::*;
use terrane::{Area, Marker, Model, NewStructure, Ray};

use super::{MIDDLE, Studio};
use crate::input::Action;
use crate::land::{Piece, Tool};
use crate::notices::Notices;

fn is_near(a: [f64; 3], b: [f64; 3], metres: f64) -> bool {
    DVec3::from(a).distance(b.into()) < metres
}

#[test]
fn every_piece_is_placed_moved_and_removed_and_each_click_is_undone() {
    let mut studio = Studio::looking("0,-89,70");
    let world = studio.world();
    let area = Area::around(MIDDLE, 64.0);
    let named = |name: &str| {
        world.structures(area).unwrap().into_iter().find(|own| own.model_name.starts_with(name))
    };
    let mut hashes = vec![world.hash()];
    let mut build = |studio: &mut Studio, piece: Piece, points: &[[f64; 2]]| {
        let positions = Vec::from_iter(points.iter().map(|&[x, z]| studio.on_ground(x, z)));
        studio.build(piece, &positions);
        assert_ne!(hashes.last(), Some(&world.hash()), "{piece:?} did nothing");
        hashes.push(world.hash());
        positions
    };

    studio.hold(KeyCode::KeyB, 1);
    (0..6).for_each(|_| studio.hold(KeyCode::KeyR, 1));
    let plot = build(&mut studio, Piece::House, &[MIDDLE])[0];
    let house = named("house").unwrap();
    // A quarter turn clockwise brings its door from the south to the west.
    assert!((Quat::from_array(house.rotation) * Vec3::Z).distance(Vec3::NEG_X) < 1e-3);
    assert!((studio.on_ground(68.0, 69.0)[1] - plot[1]).abs() < 0.02);
    assert!(world.props(Area::around(MIDDLE, 6.0), None).unwrap().is_empty());

    let ends = build(&mut studio, Piece::Bridge, &[[42.0, 44.0], [60.0, 40.0]]);
    for share in [0.02, 0.98] {
        let end = DVec3::from(ends[0]).lerp(ends[1].into(), share);
        let mut down = Ray::new((end + DVec3::Y * 5.0).into(), [0.0, -1.0, 0.0], 9.0);
        down.hits_props = false;
        let hit = world.raycast(&down).unwrap().unwrap();
        assert_eq!(hit.structure, Some(named("footbridge").unwrap().id));
        assert!((hit.distance - 5.0).abs() < 0.15, "{hit:?}");
    }

    build(&mut studio, Piece::Box, &[[84.0, 64.0]]);
    let to = build(&mut studio, Piece::Move, &[[84.0, 64.0], [84.0, 74.0]])[1];
    assert!(is_near(named("box").unwrap().position, to, 0.01));
    build(&mut studio, Piece::Remove, &[[84.0, 74.0]]);
    assert_eq!(named("box"), None);

    let file = studio.folder.path().join("Ramp.OBJ");
    std::fs::write(&file, "v 0 0 0\nv 0 0 2\nv 2 1 0\nf 1 2 3\n").unwrap();
    studio.drop_file(&file);
    studio.frame();
    build(&mut studio, Piece::Model, &[[84.0, 48.0]]);
    assert_eq!(named("Ramp").unwrap().model.triangles().len(), 1);
    std::fs::write(&file, "v 0 0 0\nf 1 2 3\n").unwrap();
    studio.drop_file(&file);
    studio.until(|own| own.app.world().resource::<Notices>().0.iter().any(|own| own.is_problem));

    let markers = || world.markers(area).unwrap();
    for open_to in [0, u32::MAX] {
        build(&mut studio, Piece::Door, &[[44.0, 64.0]]);
        assert!(matches!(&markers()[..], [Marker::Door(door)] if door.open_to == open_to));
    }
    build(&mut studio, Piece::Remove, &[[44.0, 64.0]]);
    let ends = build(&mut studio, Piece::Link, &[[44.0, 74.0], [48.0, 78.0]]);
    assert!(matches!(&markers()[..], [Marker::Link(link)] if is_near(link.to, ends[1], 0.01)));
    build(&mut studio, Piece::Zone, &[[64.0, 86.0]]);
    build(&mut studio, Piece::Move, &[[66.0, 86.0], [80.0, 86.0]]);
    let zones = [64.0, 80.0].map(|x| world.markers(Area::around([x, 86.0], 1.0)).unwrap().len());
    assert_eq!(zones, [0, 1]);

    while hashes.len() > 1 {
        hashes.pop();
        studio.app.world_mut().write_message(Action::Undo);
        studio.frame();
        assert_eq!(hashes.last(), Some(&world.hash()), "with {} left", hashes.len());
    }
}

#[test]
fn walkers_cross_a_bridge_and_are_in_the_save() {
    let mut studio = Studio::looking("0,-89,50");
    let world = studio.world();
    let clearing = Edit::Flatten { at: MIDDLE, radius: 40.0, height: Some(20.0), strength: 1.0 };
    world.apply(clearing).unwrap();
    for prop in world.props(Area::around(MIDDLE, 30.0), None).unwrap() {
        world.apply(Edit::RemoveProp(prop.id)).unwrap();
    }
    world.apply(Edit::CutHole { at: MIDDLE, radius: 6.0 }).unwrap();
    studio.build(Piece::Bridge, &[[54.0, 20.0, 64.0], [74.0, 20.0, 64.0]]);
    studio.click(Tool::Walkers, [48.0, 20.0, 64.0]);
    studio.click(Tool::Walkers, [80.0, 20.0, 64.0]);
    let mut highest: f64 = 0.0;
    studio.until(|studio| {
        highest = studio.walkers().iter().map(|own| own[1]).fold(highest, f64::max);
        studio.walkers().iter().all(|own| own[0] > 77.0)
    });
    // It arches by a sixteenth of its length.
    assert!((highest - 21.25).abs() < 0.1, "{highest}");

    let path = studio.folder.path().join("crossed.terrane");
    studio.app.world_mut().write_message(Action::Save(Some(path.clone())));
    studio.until(|own| !own.app.world().resource::<crate::document::Document>().has_unsaved_work());
    let copy = studio.folder.path().join("copy.terrane");
    std::fs::copy(path, &copy).unwrap();
    studio.drop_file(&copy);
    studio.until(|studio| studio.name() == "copy" && studio.walkers().len() == 4);
    assert!(studio.walkers().iter().all(|&own| is_near(own, [80.0, 20.0, 64.0], 4.0)));
}

#[test]
fn the_camera_walks_up_the_stairs_and_stops_at_the_wall() {
    let mut studio = Studio::looking("90,0,2");
    let (world, [_, ground, _]) = (studio.world(), studio.on_ground(64.0, 64.0));
    world.apply(Edit::Flatten { at: MIDDLE, radius: 30.0, height: None, strength: 1.0 }).unwrap();
    world.apply(Edit::AddModel { name: "house".into(), model: Model::house() }).unwrap();
    // The foot of its stairs is 2 m east of the camera.
    world.apply(Edit::AddStructure(NewStructure::new("house", [68.5, ground, 66.9]))).unwrap();
    studio.hold(KeyCode::KeyG, 1);
    studio.hold(KeyCode::KeyW, 40);
    let eye = studio.eye().translation;
    assert!((studio.above_ground() - 4.9).abs() < 0.05, "{eye}");
    let ahead = Ray::new(eye.as_dvec3().into(), [1.0, 0.0, 0.0], 9.0);
    assert!((0.25..0.6).contains(&world.raycast(&ahead).unwrap().unwrap().distance), "{eye}");
}
