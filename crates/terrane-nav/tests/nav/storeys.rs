//! Floors, stairs and bridges, against a twin that knows only upright boxes.

use std::time::Duration;

use terrane::nav::{
    AgentSettings, AgentState, Crowd, Navmesh, Path, PathQuery, PathStatus, Walker,
};
use terrane::{Area, Edit, Model, NewProp, NewStructure, Ray, World};

use crate::support::{Random, world};
use crate::{FLAT, WOODS, between, build, build_house, distance, navmesh, on_map, pass};

const GENTLE: &str =
    "[[biome]]\nname = 'downs'\nnoise = [{ wavelength = 40, amplitude = 1.5, octaves = 2 }]";

fn find(nav: &mut Navmesh, from: [f64; 3], to: [f64; 3]) -> Path {
    nav.find_path(PathQuery::between(from, to)).unwrap()
}

/// A point of a structure that was turned by `degrees`.
fn turned(origin: [f64; 3], degrees: f64, [x, y, z]: [f64; 3]) -> [f64; 3] {
    let (sine, cosine) = degrees.to_radians().sin_cos();
    [origin[0] + x * cosine - z * sine, origin[1] + y, origin[2] + x * sine + z * cosine]
}

struct Block {
    base: [f64; 3],
    size: [f64; 3],
    degrees: f64,
}

struct Twin {
    world: World,
    blocks: Vec<Block>,
}

impl Twin {
    /// Slabs, walls, pillars and flights of steps, heaped around the corner of four tiles.
    fn random(random: &mut Random) -> Self {
        let (world, mut blocks) = (world(GENTLE, 0), Vec::new());
        for _ in 0..14 {
            let [x, z] = [0; 2].map(|_| random.between(-9.0, 9.0));
            let (base, degrees) =
                ([x, world.height([x, z]).unwrap().unwrap(), z], random.between(0.0, 360.0));
            let mut add =
                |at, size| blocks.push(Block { base: turned(base, degrees, at), size, degrees });
            match random.bits() % 4 {
                0 => {
                    add([0.0, random.between(0.0, 4.0), 0.0], [random.between(3.0, 9.0), 0.2, 5.0])
                }
                1 => {
                    add([0.0, -1.0, 0.0], [random.between(1.0, 7.0), random.between(1.2, 4.0), 0.2])
                }
                2 => add([0.0, -1.0, 0.0], [2.5, random.between(1.1, 4.0), 2.5]),
                _ => {
                    (0..10)
                        .map(f64::from)
                        .for_each(|step| add([0.45 * step, 0.3 * step, 0.0], [0.5, 0.3, 2.0]));
                    add([6.7, 2.8, 0.0], [5.0, 0.2, 5.0]);
                }
            }
        }
        for Block { base, size, degrees } in &blocks {
            build(
                &world,
                NewStructure::cuboid(*base, size.map(|side| side as f32)).turned(*degrees),
            );
        }
        Self { world, blocks }
    }

    /// Where the default walker has headroom. Each box is `wider` on every side.
    fn levels(&self, [x, z]: [f64; 2], wider: f64) -> Vec<f64> {
        let over = self.blocks.iter().filter(|Block { base, size, degrees }| {
            let [x, _, z] = turned([0.0; 3], -degrees, [x - base[0], 0.0, z - base[2]]);
            x.abs() <= size[0] / 2.0 + wider && z.abs() <= size[2] / 2.0 + wider
        });
        let ground = [f64::MIN, self.world.height([x, z]).unwrap().unwrap()];
        let spans = Vec::from_iter(
            over.map(|own| [own.base[1], own.base[1] + own.size[1]]).chain([ground]),
        );
        let is_free = |&top: &f64| spans.iter().all(|&[low, high]| high <= top || low >= top + 1.8);
        spans.iter().map(|span| span[1]).filter(is_free).collect()
    }

    /// The height after a straight walk; `None` if something is in the way.
    fn walk(&self, from: [f64; 3], to: [f64; 2], [step, wider]: [f64; 2]) -> Option<f64> {
        let strides = (distance(on_map(from), to) / 0.02).ceil().max(1.0);
        (1..=strides as u32).try_fold(from[1], |height, stride| {
            let levels = self.levels(between(on_map(from), to, f64::from(stride) / strides), wider);
            levels.into_iter().find(|level| (level - height).abs() <= step)
        })
    }

    fn has_room(&self, at: [f64; 3], radius: f64, rules: [f64; 2]) -> bool {
        (0..48).all(|way| {
            self.walk(at, on_map(turned(at, 7.5 * f64::from(way), [radius, 0.0, 0.0])), rules)
                .is_some()
        })
    }
}

#[test]
fn heaps_of_boxes_are_walkable_where_a_twin_says_so() {
    let (mut free, mut blocked, mut upstairs, mut climbs) = (0, 0, 0, 0);
    let seeds = std::env::var("TERRANE_SOAK").map_or(6, |seeds| seeds.parse().unwrap());
    for seed in 0..seeds {
        let mut random = Random(seed);
        let twin = Twin::random(&mut random);
        let (mut nav, mut places) = (navmesh(&twin.world), Vec::new());
        for _ in 0..250 {
            let [x, z] = [0; 2].map(|_| random.between(-11.0, 11.0));
            for (storey, y) in twin.levels([x, z], 0.0).into_iter().enumerate() {
                let (at, case) = ([x, y, z], format!("seed {seed} at {:?}", [x, y, z]));
                let found = nav.nearest_position(Walker::default(), at, 0.0).unwrap();
                let is_on_mesh = found.is_some_and(|found| (found[1] - y).abs() < 1e-3);
                if [0.0, 0.04].iter().all(|&wider| twin.has_room(at, 0.54, [0.46, wider])) {
                    assert!(is_on_mesh, "{case}: {found:?}");
                    (free, upstairs) = (free + 1, upstairs + storey.min(1));
                    places.push(at);
                } else if [0.0, 0.03].iter().all(|&wider| !twin.has_room(at, 0.3, [0.56, wider])) {
                    assert!(!is_on_mesh, "{case}");
                    blocked += 1;
                }
            }
        }
        for (&from, &to) in places.iter().zip(&places[1..]).take(40) {
            let (path, case) =
                (find(&mut nav, from, to), format!("seed {seed}, {from:?} to {to:?}"));
            for leg in path.corners.windows(2) {
                let ends =
                    [0.0, 0.03].map(|wider| twin.walk(leg[0], on_map(leg[1]), [0.56, wider]));
                assert!(
                    ends.iter().flatten().any(|end| (end - leg[1][1]).abs() <= 0.56),
                    "{case}: {leg:?}"
                );
            }
            if path.status == PathStatus::Found {
                assert!((path.corners[path.corners.len() - 1][1] - to[1]).abs() < 1e-3, "{case}");
                assert!((find(&mut nav, to, from).length - path.length).abs() < 1e-3, "{case}");
                climbs += usize::from((from[1] - to[1]).abs() > 2.0);
            }
        }
        // Neighbours with room between them are joined in a straight line.
        for &from in &places {
            let to = on_map(turned(from, random.between(0.0, 360.0), [0.12, 0.0, 0.0]));
            let to = [to[0], twin.walk(from, to, [0.46, 0.0]).unwrap(), to[1]];
            let path = find(&mut nav, from, to);
            assert!(
                path.status == PathStatus::Found && path.length < 0.2,
                "seed {seed}, {from:?}: {path:?}"
            );
        }
    }
    assert!(
        free > 500 && blocked > 100 && upstairs > 20 && climbs > 5,
        "{free} {blocked} {upstairs} {climbs}"
    );
}

/// One wall has an outline on the ground and another on the box beside it, and they are all but in line.
#[test]
fn no_path_climbs_the_corner_between_two_boxes() {
    for seed in 0..std::env::var("TERRANE_SOAK").map_or(150, |seeds| seeds.parse().unwrap()) {
        let (world, mut random) = (world(FLAT, 0), Random(seed));
        let low = [random.between(20.0, 40.0), 0.0, random.between(20.0, 40.0)];
        let high = turned(low, random.between(0.0, 360.0), [3.5, 0.0, 0.0]);
        for (base, size) in [(low, [4.0, 1.5, 4.0]), (high, [4.0, 2.3, 9.0])] {
            let away = (high[2] - low[2]).atan2(high[0] - low[0]).to_degrees();
            build(
                &world,
                NewStructure::cuboid(base, size).turned(away + random.between(-20.0, 20.0)),
            );
        }
        let path = find(&mut navmesh(&world), [5.0, 0.0, 5.0], [low[0], 1.5, low[2]]);
        assert_eq!(path.status, PathStatus::Unreachable, "seed {seed}");
        assert!(path.corners.iter().all(|corner| corner[1] == 0.0), "seed {seed}: {path:?}");
    }
}

#[test]
fn a_goal_on_a_floor_with_no_room_is_not_found_on_the_ground_below() {
    let world = world(FLAT, 0);
    build(&world, NewStructure::cuboid([20.0, 2.8, 20.0], [0.6, 0.2, 9.0]));
    let status = |to| find(&mut navmesh(&world), [9.0, 0.0, 9.0], to).status;
    assert_eq!(status([20.0, 3.0, 20.0]), PathStatus::Unreachable);
    let down = find(&mut navmesh(&world), [20.0, 3.0, 20.0], [9.0, 0.0, 9.0]);
    assert_eq!((down.status, down.corners), (PathStatus::Unreachable, vec![[20.0, 3.0, 20.0]]));
    // A height that is on nothing still chooses the nearest storey.
    assert_eq!([0.0, -50.0, 30.0].map(|y| status([20.0, y, 20.0])), [PathStatus::Found; 3]);
}

#[test]
fn a_tangle_of_slopes_is_refused_unless_it_only_blocks() {
    let (world, mut random) = (world(FLAT, 0), Random(3));
    let count = 400;
    let corners = (0..3 * count).map(|_| [0; 3].map(|_| random.between(0.0, 10.0) as f32));
    let triangles = (0..count).map(|at| [0, 1, 2].map(|own| 3 * at + own));
    let model = Model::new(corners.collect(), triangles.collect()).unwrap();
    world.apply(Edit::AddModel { name: "tangle".into(), model }).unwrap();
    let mut tangle = NewStructure::new("tangle", [20.0, 0.0, 20.0]);
    let path = || navmesh(&world).find_path(PathQuery::new([5.0; 2], [50.0; 2]));
    build(&world, tangle.clone());
    assert_eq!(path().unwrap_err().kind(), terrane::ErrorKind::Limit);
    world.undo().unwrap();
    tangle.walkable = false;
    build(&world, tangle);
    assert_eq!(path().unwrap().status, PathStatus::Found);
}

#[test]
fn a_house_is_climbed_however_it_is_turned_and_paths_lie_on_its_floors() {
    for (origin, degrees) in
        [([20.0, 0.0, 20.0], 0.0), ([64.0, 0.0, 63.0], 37.0), ([1e9, 0.0, -1e9], 200.0)]
    {
        let world = world(FLAT, 0);
        build_house(&world, origin, degrees);
        let [street, balcony] =
            [[0.0, 0.0, 12.0], [3.0, 3.2, 5.0]].map(|own| turned(origin, degrees, own));
        let path = find(&mut navmesh(&world), street, balcony);
        assert!(
            path.status == PathStatus::Found && (27.0..31.0).contains(&path.length),
            "{path:?}"
        );
        for [x, y, z] in path.along_ground(&world, 0.02).unwrap() {
            let under =
                world.raycast(&Ray::new([x, y + 1.0, z], [0.0, -1.0, 0.0], 5.0)).unwrap().unwrap();
            assert!((under.position[1] - y).abs() < 1e-3, "{:?} is over {under:?}", [x, y, z]);
        }
        // With no height, the same point means the ground under the balcony.
        let below =
            navmesh(&world).find_path(PathQuery::new(on_map(street), on_map(balcony))).unwrap();
        assert!(
            below.length < 8.0 && below.corners[below.corners.len() - 1][1] == 0.0,
            "{below:?}"
        );
    }
}

#[test]
fn a_walker_needs_its_width_its_height_and_its_step() {
    for degrees in [0.0, 23.0, 45.0] {
        let (world, origin) = (world(FLAT, 0), [63.9, 0.0, 10.0]);
        // A wall of 60 m, with a doorway of 0.84 by 2 m over a sill of 0.3.
        for (at, size) in [
            ([-15.42, 0.0, 0.0], [30.0, 3.0, 0.2]),
            ([15.42, 0.0, 0.0], [30.0, 3.0, 0.2]),
            ([0.0, 2.3, 0.0], [0.84, 0.7, 0.2]),
            ([0.0, 0.0, 0.0], [0.84, 0.3, 0.2]),
        ] {
            build(&world, NewStructure::cuboid(turned(origin, degrees, at), size).turned(degrees));
        }
        let (mut nav, [from, to]) =
            (navmesh(&world), [-3.0, 3.0].map(|z| turned(origin, degrees, [0.0, 0.0, z])));
        for (size, fits) in [
            ([0.4, 1.8, 0.5], true),
            ([0.0, 1.98, 0.32], true),
            ([0.44, 1.8, 0.5], false),
            ([0.4, 2.02, 0.5], false),
            ([0.4, 1.8, 0.28], false),
        ] {
            let mut walker = Walker::default();
            [walker.radius, walker.height, walker.step] = size;
            let path = nav.find_path(PathQuery::between(from, to).walked_by(walker)).unwrap();
            assert!(
                path.status == PathStatus::Found && (path.length < 6.01) == fits,
                "{size:?}, {degrees}°: {path:?}"
            );
        }
    }
}

#[test]
fn a_bridge_of_loose_planks_or_a_sample_one_crosses_a_moat() {
    let world = world(&format!("size = [120, 12]\nwater = {{ sea_level = -9 }}\n{FLAT}"), 0);
    world
        .apply(Edit::Flatten { at: [64.0, 6.0], radius: 200.0, height: Some(0.0), strength: 1.0 })
        .unwrap();
    for z in [0.0, 4.0, 8.0, 12.0] {
        world.apply(Edit::Lower { at: [64.0, z], radius: 7.0, depth: 12.0 }).unwrap();
    }
    let (mut nav, from, to) = (navmesh(&world), [40.0, 0.0, 6.0], [90.0, 0.0, 6.0]);
    assert_eq!(find(&mut nav, from, to).status, PathStatus::Unreachable);
    let plank =
        |at: u32| NewStructure::cuboid([55.0 + 0.34 * f64::from(at), 0.0, 6.0], [0.3, 0.05, 2.0]);
    let planks = Vec::from_iter((0..54).map(|at| build(&world, plank(at))));
    let path = find(&mut nav, from, to);
    assert!((path.length - 50.0).abs() < 0.01, "{path:?}");
    world.apply(Edit::RemoveStructure(planks[27])).unwrap();
    assert_eq!(find(&mut nav, from, to).status, PathStatus::Unreachable);
    world.apply(Edit::AddModel { name: "bridge".into(), model: Model::footbridge(18.0) }).unwrap();
    build(&world, NewStructure::new("bridge", [64.0, 0.0, 2.5]));
    let path = find(&mut nav, from, to);
    let top = path.along_ground(&world, 0.02).unwrap().iter().fold(0.0, |top, own| own[1].max(top));
    assert!(
        path.status == PathStatus::Found && (top - 18.0 / 16.0).abs() < 0.03,
        "{top}: {path:?}"
    );
}

#[test]
fn solids_have_no_inside_and_props_block_only_their_own_storey() {
    let world = world(&format!("scatter = [{{ prop = 'rock', density = 0 }}]\n{FLAT}"), 0);
    let (mut nav, walker) = (navmesh(&world), Walker::default());
    build(&world, NewStructure::cuboid([10.0, -1.0, 10.0], [8.0, 6.0, 8.0]));
    assert_eq!(nav.nearest_point(walker, [10.0, 10.0], 0.0).unwrap(), Some([10.0, 5.0, 10.0]));
    let mut crate_ = NewStructure::cuboid([30.0, 0.0, 10.0], [4.0, 0.3, 4.0]);
    crate_.walkable = false;
    build(&world, crate_);
    assert_eq!(nav.nearest_point(walker, [30.0, 10.0], 0.0).unwrap(), None);
    build(&world, NewStructure::cuboid([50.0, 2.5, 10.0], [8.0, 0.5, 8.0]));
    world.apply(Edit::AddProp(NewProp::new("rock", [50.0, 10.0]))).unwrap();
    assert_eq!(nav.nearest_point(walker, [50.0, 10.0], 0.0).unwrap(), Some([50.0, 3.0, 10.0]));
    assert_eq!(nav.nearest_point(walker, [52.0, 10.0], 0.0).unwrap(), Some([52.0, 0.0, 10.0]));
}

#[test]
fn a_cellar_is_reached_through_a_hole() {
    let world = world(FLAT, 0);
    world.apply(Edit::CutHole { at: [10.0, 10.0], radius: 3.5 }).unwrap();
    build(&world, NewStructure::cuboid([20.0, -3.2, 10.0], [30.0, 0.2, 8.0]));
    for step in (0..10).map(f64::from) {
        build(
            &world,
            NewStructure::cuboid([7.0 + 0.5 * step, -0.2 - 0.3 * step, 10.0], [0.5, 0.2, 2.0]),
        );
    }
    let path = find(&mut navmesh(&world), [30.0, 0.0, 10.0], [30.0, -3.0, 10.0]);
    assert!(path.status == PathStatus::Found && (46.0..52.0).contains(&path.length), "{path:?}");
}

#[test]
fn tiles_that_follow_every_edit_are_those_of_a_fresh_build() {
    let (world, mut random, mut ids) = (world(WOODS, 2), Random(5), Vec::new());
    let (mut nav, area) = (navmesh(&world), Area::new([0.0; 2], [128.0, 64.0]));
    for step in 0..30 {
        let [x, z] = [random.between(50.0, 78.0), random.between(20.0, 44.0)];
        let position = [x, world.height([x, z]).unwrap().unwrap() + random.between(-0.5, 2.0), z];
        match random.bits() % 7 {
            0 => ids.push(build_house(&world, position, random.between(0.0, 360.0))),
            1 => {
                let mut tilted = NewStructure::cuboid(position, [8.0, 0.3, 4.0]);
                tilted.rotation = [0.2, random.between(-1.0, 1.0) as f32, 0.1, 1.0];
                ids.push(build(&world, tilted));
            }
            2 => drop(
                ids.last()
                    .map(|&id| world.apply(Edit::MoveStructure { id, position, rotation: None })),
            ),
            3 => drop(ids.pop().map(|id| world.apply(Edit::RemoveStructure(id)))),
            4 => drop(world.apply(Edit::crater([x, z], 3.0)).unwrap()),
            5 => drop(
                world.apply(Edit::AddDoor(terrane::Door::new(position, 3.0, 2.0, 20.0))).unwrap(),
            ),
            _ => drop(world.undo().unwrap()),
        }
        nav.built_polygons(Walker::default(), area).unwrap();
        nav.update(Duration::from_micros(200));
        if step % 3 == 2 {
            let [kept, fresh] = [&mut nav, &mut navmesh(&world)]
                .map(|own| own.polygons(Walker::default(), area).unwrap());
            assert!(kept == fresh, "at step {step}");
        }
    }
}

#[test]
fn agents_climb_and_those_on_other_storeys_are_not_dodged() {
    let world = world(FLAT, 0);
    let house = build_house(&world, [64.0, 0.0, 64.0], 0.0);
    let (mut nav, mut crowd, settings) = (navmesh(&world), Crowd::new(), AgentSettings::default());
    let [low, high] = [[60.0, 0.2, 65.0], [68.0, 3.2, 65.0]]
        .map(|at| crowd.add_at(&mut nav, at, settings).unwrap());
    crowd.go_to_position(low, [68.0, 0.2, 65.0]).unwrap();
    crowd.go_to_position(high, [60.0, 3.2, 65.0]).unwrap();
    pass(&mut crowd, &mut nav, 6, |crowd| {
        assert!(crowd.agents().iter().all(|own| (own.position()[2] - 65.0).abs() < 1e-3))
    });

    // Six come in from the street, and one follows another up from right below it.
    for at in 0..6 {
        let id = crowd.add(&mut nav, [60.0 + f64::from(at), 76.0], settings).unwrap();
        crowd.go_to_position(id, [61.0 + f64::from(at), 3.2, 66.5]).unwrap();
    }
    crowd.follow(low, high).unwrap();
    let mut before = Vec::from_iter(crowd.agents().iter().map(|own| own.position()[1]));
    pass(&mut crowd, &mut nav, 50, |crowd| {
        for (agent, before) in crowd.agents().iter().zip(&mut before) {
            assert!(
                (std::mem::replace(before, agent.position()[1]) - agent.position()[1]).abs() < 0.5,
                "{agent:?}"
            );
        }
    });
    for agent in crowd.agents() {
        assert!(
            agent.state() == AgentState::Arrived && (agent.position()[1] - 3.2).abs() < 1e-3,
            "{agent:?}"
        );
    }
    world.apply(Edit::RemoveStructure(house)).unwrap();
    pass(&mut crowd, &mut nav, 1, |_| {});
    assert!(crowd.agents().iter().all(|own| own.position()[1] == 0.0));
}

#[test]
fn the_recipes_bridges_are_crossed_and_its_houses_walked_around() {
    let world = World::open("riverlands").unwrap();
    let (mut nav, area) = (navmesh(&world), Area::around(world.start().unwrap(), 2500.0));
    let bridges =
        Vec::from_iter(world.site_roads(area).unwrap().into_iter().flat_map(|road| road.bridges));
    assert!(bridges.len() >= 2);
    for bridge in bridges.iter().take(6) {
        let ([from, to], length) =
            (bridge.ends, distance(on_map(bridge.ends[0]), on_map(bridge.ends[1])));
        let [from, to] = [-4.0 / length, 1.0 + 4.0 / length]
            .map(|share| between(on_map(from), on_map(to), share));
        let path = nav.find_path(PathQuery::new(from, to)).unwrap();
        assert!(
            path.status == PathStatus::Found && path.length < length + 8.5,
            "{bridge:?}: {path:?}"
        );
    }
    let village = &world.sites(area, Some("village")).unwrap()[0];
    let houses = world.structures(Area::around(village.on_map(), village.radius)).unwrap();
    assert!(houses.len() > 3);
    for house in houses.iter().filter(|own| own.id.prop().is_some()) {
        assert_eq!(
            nav.nearest_point(Walker::default(), on_map(house.position), 1.0).unwrap(),
            None
        );
    }
    world.apply(Edit::RemoveStructure(houses[0].id)).unwrap();
    assert!(
        nav.nearest_point(Walker::default(), on_map(houses[0].position), 1.0).unwrap().is_some()
    );
}

#[test]
#[ignore = "needs ../shared/data"]
fn recasts_test_level_agrees_with_detour_wherever_it_stands() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/data/structures/nav_test");
    let model = Model::from_file(format!("{folder}.obj")).unwrap();
    let mut wrong = Vec::new();
    for (origin, degrees) in
        [([0.0, 50.0, 0.0], 0.0), ([-1e6, 300.0, 7.3], 31.0), ([20.5, 20.0, 40.1], 250.0)]
    {
        let world = world(FLAT, 0);
        world.apply(Edit::AddModel { name: "level".into(), model: model.clone() }).unwrap();
        build(&world, NewStructure::new("level", origin).turned(degrees));
        let mut nav = navmesh(&world);
        for line in std::fs::read_to_string(format!("{folder}.csv")).unwrap().lines().skip(1) {
            let row = Vec::from_iter(line.split(',').map(|own| own.parse().unwrap_or(f64::NAN)));
            let [from, to] =
                [0, 3].map(|at| turned(origin, degrees, [row[at], row[at + 1], row[at + 2]]));
            let path = find(&mut nav, from, to);
            let is_right = match path.status {
                PathStatus::Found => (row[7]..=row[8]).contains(&path.length),
                status => status == PathStatus::Unreachable && row[6] == 0.0,
            };
            wrong.extend(
                (!is_right)
                    .then(|| format!("{degrees}°, {line}: {:?}, {}", path.status, path.length)),
            );
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}
