//! Structures in rays, colliders, streams, regions, saves and undo.

use std::collections::BTreeMap;
use std::time::Duration;

use terrane::{
    Area, Change, Door, Edit, ErrorKind, Link, MAX_COORDINATE, Model, NewStructure, Observer, Ray,
    Stream, Structure, StructureId, World, Zone,
};

use crate::edits::FLAT;
use crate::support::{Random, lod, world};

type Point = [f64; 3];

pub fn everywhere() -> Area {
    Area::around([0.0; 2], MAX_COORDINATE)
}

pub fn build(world: &World, new: NewStructure) -> StructureId {
    world.apply(Edit::AddStructure(new)).unwrap().structure_added.unwrap()
}

fn minus(a: Point, b: Point) -> Point {
    [0, 1, 2].map(|i| a[i] - b[i])
}

fn dot(a: Point, b: Point) -> f64 {
    (0..3).map(|i| a[i] * b[i]).sum()
}

fn cross(a: Point, b: Point) -> Point {
    [(1, 2), (2, 0), (0, 1)].map(|(i, j)| a[i] * b[j] - a[j] * b[i])
}

fn triangles(own: &Structure) -> impl Iterator<Item = [Point; 3]> {
    let [x, y, z, w] = own.rotation.map(f64::from);
    let place = move |at: u32| {
        let scaled =
            [0, 1, 2].map(|i| f64::from(own.model.vertices()[at as usize][i] * own.scale[i]));
        let once = cross([x, y, z], scaled);
        let twice = cross([x, y, z], once);
        [0, 1, 2].map(|i| own.position[i] + scaled[i] + 2.0 * (w * once[i] + twice[i]))
    };
    own.model.triangles().iter().map(move |corners| corners.map(place))
}

/// In multiples of the ray's direction.
fn first_hit(all: impl Iterator<Item = [Point; 3]>, ray: &Ray) -> Option<f64> {
    let each = all.filter_map(|corners| {
        let [a, b, c] = corners.map(|corner| minus(corner, ray.origin));
        let (sides, normal) = (
            [(a, b), (b, c), (c, a)].map(|(p, q)| dot(cross(p, q), ray.direction)),
            cross(minus(b, a), minus(c, a)),
        );
        let is_inside =
            sides.iter().all(|&side| side > 0.0) || sides.iter().all(|&side| side < 0.0);
        Some(dot(a, normal) / dot(ray.direction, normal)).filter(|&along| is_inside && along >= 0.0)
    });
    each.reduce(f64::min)
}

fn scattered(random: &mut Random, around: [f64; 2]) -> NewStructure {
    let [x, z] = around.map(|c| c + random.between(-70.0, 70.0));
    let mut new = NewStructure::new(
        ["house", "box"][random.bits() as usize % 2],
        [x, random.between(20.0, 40.0), z],
    );
    new.rotation = [0; 4].map(|_| random.between(-1.0, 1.0) as f32);
    new.scale =
        [0; 3].map(|_| random.between(0.5, if new.model == "box" { 30.0 } else { 2.0 }) as f32);
    new
}

fn with_house() -> World {
    let world = world(FLAT, 0);
    world.apply(Edit::AddModel { name: "house".into(), model: Model::house() }).unwrap();
    world
}

#[test]
fn rays_and_colliders_meet_the_triangles_that_a_twin_does() {
    for around in [[0.0; 2], [1e9, -1e9]] {
        let (world, mut random, mut hits) = (with_house(), Random(4), 0);
        (0..20).for_each(|_| _ = build(&world, scattered(&mut random, around)));
        let (all, mut stream) = (
            world.structures(everywhere()).unwrap(),
            Stream::new(&world, lod(&[1200.0], Some(1200.0))).unwrap(),
        );
        stream.add_observer(Observer::body([around[0], 0.0, around[1]])).unwrap();
        let mut solid = Vec::new();
        for change in stream.load_colliders() {
            let Change::AddCollider { shape, .. } = change else { continue };
            for part in shape.structures() {
                let place = |at: u32| {
                    [0, 1, 2].map(|i| shape.origin()[i] + f64::from(part.vertices[at as usize][i]))
                };
                solid.extend(part.triangles.iter().map(|corners| corners.map(place)));
            }
        }
        for _ in 0..150 {
            let [from, to] = [0; 2].map(|_| scattered(&mut random, around).position);
            let length = dot(minus(to, from), minus(to, from)).sqrt();
            let mut ray = Ray::new(from, minus(to, from), length);
            let within =
                |along: Option<f64>| along.filter(|&own| own <= 1.0).map(|own| own * length);
            let (hit, right) = (
                world.raycast(&ray).unwrap(),
                within(first_hit(all.iter().flat_map(triangles), &ray)),
            );
            for found in
                [hit.map(|hit| hit.distance), within(first_hit(solid.iter().copied(), &ray))]
            {
                assert!(
                    found.zip(right).map_or(found == right, |(a, b)| (a - b).abs() < 2e-3),
                    "{found:?}, {right:?}"
                );
            }
            if let Some(hit) = hit {
                let own = world.structure(hit.structure.unwrap()).unwrap().unwrap();
                assert!(
                    within(first_hit(triangles(&own), &ray)) == right
                        && dot(hit.normal, ray.direction) < 0.0
                );
                hits += 1;
            }
            ray.hits_structures = false;
            assert_eq!(world.raycast(&ray).unwrap(), None);
        }
        assert!(hits > 30, "{hits}");
    }
}

#[test]
fn streams_saves_joiners_and_undo_follow_every_edit() {
    let (folder, world, mut random) = (tempfile::tempdir().unwrap(), with_house(), Random(9));
    let (path, mut settings) = (folder.path().join("built.terrane"), lod(&[20.0], Some(20.0)));
    settings.structure_range = 500.0;
    let (mut stream, mut shown) = (Stream::new(&world, settings).unwrap(), BTreeMap::new());
    let camera = stream.add_observer(Observer::camera([0.0; 3])).unwrap();
    let contents = |world: &World| {
        (
            world.hash(),
            world.structures(everywhere()).unwrap(),
            world.markers(everywhere()).unwrap(),
            world.model("house"),
        )
    };
    let mut states = vec![contents(&world)];
    world.save_as(&path).unwrap();
    for step in 0..200 {
        let (new, (_, structures, markers, _)) =
            (scattered(&mut random, [100.0, -60.0]), &states[states.len() - 1]);
        let (at @ [x, _, z], pick) = (new.position, random.bits() as usize);
        let (id, marker) =
            (structures.get(pick % 8).map(|own| own.id), markers.get(pick % 4).map(|own| own.id()));
        let edit = match (random.bits() % 12, id, marker) {
            (0 | 1, Some(id), _) => {
                Edit::MoveStructure { id, position: at, rotation: Some(new.rotation) }
            }
            (2, Some(id), _) => Edit::RemoveStructure(id),
            (3, _, Some(marker)) => Edit::RemoveMarker(marker),
            (4, ..) => Edit::AddLink(Link::new(at, [1e6 * x, 0.0, z])),
            (5, ..) => Edit::AddDoor(Door::new(at, 2.0, 2.0, x)),
            (6, ..) => Edit::AddZone(Zone::new("fire", [[x, z], [x + 90.0, z], [x, z + 9.0]])),
            (7, ..) => Edit::AddModel { name: "house".into(), model: Model::footbridge(x as f32) },
            _ => Edit::AddStructure(new),
        };
        if states.len() > 1 && random.one_in(5) {
            assert!(world.undo().unwrap());
            states.pop();
        } else {
            // As it would come over a network.
            let sent: Edit = postcard::from_bytes(&postcard::to_stdvec(&edit).unwrap()).unwrap();
            assert_eq!(
                serde_json::from_str::<Edit>(&serde_json::to_string(&edit).unwrap()).unwrap(),
                sent
            );
            world.apply(sent).unwrap();
            states.push(contents(&world));
        }
        assert!(contents(&world) == states[states.len() - 1], "at step {step}");

        let is_away = step % 50 > 40;
        stream.move_observer(camera, [if is_away { 5000.0 } else { x }, 0.0, z]).unwrap();
        for change in if step % 5 == 4 { stream.load() } else { stream.update(Duration::ZERO) } {
            match change {
                Change::AddStructure { structure, .. } => {
                    assert!(shown.insert(structure.id, structure).is_none())
                }
                Change::RemoveStructure { structure, .. } => {
                    assert!(shown.remove(&structure).is_some())
                }
                _ => {}
            }
        }
        if step % 5 == 4 {
            assert!(
                shown.values().eq(states[states.len() - 1].1.iter().filter(|_| !is_away)),
                "at step {step}"
            );
        }
        if step % 40 == 39 {
            let (joiner, heir) = (crate::support::world(FLAT, 0), crate::support::world(FLAT, 0));
            for area in world.edited_areas() {
                joiner.apply_region(&world.region(area).unwrap()).unwrap();
                assert_eq!(joiner.region_hash(area).unwrap(), world.region_hash(area).unwrap());
            }
            world.save().and(heir.take_over_from(&world)).unwrap();
            for twin in [joiner, heir, World::open(&path).unwrap()] {
                assert!(contents(&twin) == states[states.len() - 1], "at step {step}");
            }
        }
    }
    assert!(shown.is_empty() && states[states.len() - 1].1.len() > 20);
}

#[test]
fn a_region_far_from_the_origin_brings_the_models_that_it_uses() {
    let (server, client) = (with_house(), world(FLAT, 0));
    let id = build(&server, NewStructure::new("house", [5000.0, 0.0, 5000.0]).numbered(7));
    client.apply_region(&server.region(Area::around([5004.0, 5000.0], 1.0)).unwrap()).unwrap();
    assert_eq!(client.structure(id).unwrap().unwrap().model, Model::house());
    assert_eq!("7".parse(), Ok(id));
    assert!(server.region(Area::around([9000.0; 2], 1.0)).unwrap().len() < 200);
}

#[test]
fn broken_meshes_and_edits_out_of_range_change_nothing() {
    let corners = vec![[0.0; 3], [1.0, 0.0, 0.0], [0.0, 0.0, 1.0]];
    for (vertices, triangles, words) in [
        (corners.clone(), vec![[0, 1, 3]], "vertex 3"),
        (corners.clone(), vec![[0, 1, 1]], "any area"),
        (corners.clone(), Vec::new(), "any area"),
        (vec![[f32::NAN; 3]; 3], vec![[0, 1, 2]], "finite"),
        (corners, vec![[0, 1, 2]; 100_001], "limit of 100000"),
    ] {
        let message = Model::new(vertices, triangles).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
    assert!(
        serde_json::from_str::<Model>(r#"{"vertices": [[0, 0, 0]], "triangles": [[0, 1, 2]]}"#)
            .is_err()
    );

    let world = with_house();
    let id = build(&world, NewStructure::new("house", [0.0; 3]).numbered(1));
    let changed = |change: fn(&mut NewStructure)| {
        let mut new = NewStructure::new("house", [9.0; 3]);
        change(&mut new);
        Edit::AddStructure(new)
    };
    let before = (world.hash(), world.stats().undo_steps);
    for (edit, kind, words) in [
        (changed(|new| new.model = "hause".into()), ErrorKind::Argument, "`house`"),
        (changed(|new| new.id = Some(1)), ErrorKind::Argument, "already"),
        (changed(|new| new.scale = [100.0; 3]), ErrorKind::Limit, "1024 m"),
        (changed(|new| new.scale[1] = -1.0), ErrorKind::Argument, "scale"),
        (changed(|new| new.rotation = [0.0; 4]), ErrorKind::Argument, "quaternion"),
        (changed(|new| new.position[1] = f64::NAN), ErrorKind::Argument, "finite"),
        (
            Edit::MoveStructure { id, position: [2e10; 3], rotation: None },
            ErrorKind::Limit,
            "limit",
        ),
        (
            Edit::RemoveStructure(StructureId::from_bits(u128::MAX / 3)),
            ErrorKind::StaleId,
            "removed",
        ),
        (
            Edit::AddModel { name: "box".into(), model: Model::house() },
            ErrorKind::Argument,
            "built-in",
        ),
        (Edit::AddDoor(Door::new([0.0; 3], 0.0, 2.0, 0.0)), ErrorKind::Argument, "size"),
        (Edit::AddZone(Zone::new("fire", [[0.0; 2], [9.0; 2]])), ErrorKind::Argument, "corners"),
        (Edit::AddLink(Link::new([f64::INFINITY; 3], [0.0; 3])), ErrorKind::Argument, "finite"),
    ] {
        let error = world.apply(edit).unwrap_err();
        assert!(error.kind() == kind && error.to_string().contains(words), "{error}");
    }
    assert_eq!((world.hash(), world.stats().undo_steps), before);
}

#[test]
fn the_recipes_bridges_and_houses_are_structures() {
    let world = World::open("riverlands").unwrap();
    let all = world.structures(Area::around(world.start().unwrap(), 1500.0)).unwrap();
    for name in ["bridge", "house"] {
        let own = all.iter().find(|own| &*own.model_name == name).unwrap();
        let [x, z] =
            if name == "bridge" { own.area().centre() } else { [own.position[0], own.position[2]] };
        let ray = Ray::new([x, 9000.0, z], [0.0, -1.0, 0.0], f64::INFINITY);
        let hit = || world.raycast(&ray).unwrap().map(|hit| (hit.structure, hit.prop));
        assert_eq!(
            (hit(), own.id.to_string().parse()),
            (Some((Some(own.id), own.id.prop())), Ok(own.id))
        );
        assert!(
            world
                .apply(Edit::MoveStructure { id: own.id, position: [0.0; 3], rotation: None })
                .is_err()
        );
        world.apply(Edit::RemoveStructure(own.id)).unwrap();
        assert_eq!((hit(), world.structure(own.id).unwrap()), (Some((None, None)), None));

        // Either end of a bridge tells of it.
        for place in if name == "bridge" { [own.area().min, own.area().max] } else { [[x, z]; 2] } {
            let joiner = World::open("riverlands").unwrap();
            joiner.apply_region(&world.region(Area::around(place, 0.0)).unwrap()).unwrap();
            assert_eq!((joiner.hash(), joiner.structure(own.id).unwrap()), (world.hash(), None));
        }
        world.undo().unwrap();
        assert_eq!(world.structure(own.id).unwrap().as_ref(), Some(own));
    }
}
