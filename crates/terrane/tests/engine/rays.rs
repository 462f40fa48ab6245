//! Rays, against a twin that tries every triangle and every prop.

use terrane::{Area, Edit, ErrorKind, NewProp, Observer, Ray, Stream, StreamSettings, World};

use crate::edits::{FLAT, WOODS, any_edit};
use crate::host::Host;
use crate::support::{HILLS, Random, world};

type Point = [f64; 3];

fn minus(a: Point, b: Point) -> Point {
    [0, 1, 2].map(|i| a[i] - b[i])
}

fn dot(a: Point, b: Point) -> f64 {
    (0..3).map(|i| a[i] * b[i]).sum()
}

fn cross(a: Point, b: Point) -> Point {
    [1, 2, 0].map(|i| a[i] * b[(i + 1) % 3] - a[(i + 1) % 3] * b[i])
}

/// Möller and Trumbore's test.
fn distance_to(ray: &Ray, [a, b, c]: [Point; 3]) -> Option<f64> {
    let (first, second, from) = (minus(b, a), minus(c, a), minus(ray.origin, a));
    let (p, q) = (cross(ray.direction, second), cross(from, first));
    let [u, v, distance] =
        [dot(from, p), dot(ray.direction, q), dot(second, q)].map(|part| part / dot(first, p));
    (u >= 0.0 && v >= 0.0 && u + v <= 1.0 && (0.0..=ray.length).contains(&distance))
        .then_some(distance)
}

/// The colliders within about 100 m of a point, as triangles in the world.
fn triangles(world: &World, [x, z]: [f64; 2]) -> Vec<[Point; 3]> {
    let mut settings = StreamSettings::default();
    settings.collision_reach = 100.0 / (192.0 * world.spacing());
    let (mut stream, mut host) = (Stream::new(world, settings).unwrap(), Host::default());
    stream.add_observer(Observer::body([x, 0.0, z])).unwrap();
    host.apply(stream.load_colliders());
    let placed = |collider: &terrane::Collider| {
        let ((vertices, triangles), corner) = (collider.triangle_mesh(), collider.area().min);
        let place = move |at: u32| {
            minus(vertices[at as usize].map(f64::from), [-corner[0], 0.0, -corner[1]])
        };
        triangles.into_iter().map(move |triangle| triangle.map(&place))
    };
    host.colliders.values().flat_map(placed).collect()
}

fn any_ray(random: &mut Random, world: &World, centre: [f64; 2]) -> Ray {
    let [x, z] = centre.map(|c| c + random.between(-28.0, 28.0));
    let y = world.height([x, z]).unwrap().unwrap_or(10.0) + random.between(-2.0, 14.0);
    let mut direction =
        [random.between(-1.0, 1.0), random.between(-0.6, 0.15), random.between(-1.0, 1.0)];
    // Many rays run along the axes, or straight down.
    [0, 2].into_iter().filter(|_| random.one_in(4)).for_each(|axis| direction[axis] = 0.0);
    Ray::new([x, y, z], direction.map(|part| part / dot(direction, direction).sqrt()), 60.0)
}

#[test]
fn rays_hit_the_colliders_triangles_loaded_or_not() {
    for (recipe, centre) in [
        (HILLS.into(), [0.0; 2]),
        (format!("spacing = 2\n{HILLS}"), [1e9, -1e9]),
        (format!("size = [70, 45]\n{HILLS}"), [50.0, 30.0]),
    ] {
        let [loaded, cold] = [(); 2].map(|()| {
            let (world, random) = (world(&recipe, 0), &mut Random(2));
            (0..20).for_each(|_| drop(world.apply(any_edit(random, centre, 50.0)).unwrap()));
            world
        });
        let (triangles, random, mut hits) = (triangles(&loaded, centre), &mut Random(3), 0);
        for _ in 0..120 {
            let ray = any_ray(random, &loaded, centre);
            let expected = triangles
                .iter()
                .filter_map(|&triangle| Some((distance_to(&ray, triangle)?, triangle)))
                .min_by(|a, b| a.0.total_cmp(&b.0));
            let hit = loaded.raycast(&ray).unwrap();
            assert_eq!(
                (hit.is_some(), cold.raycast(&ray).unwrap().is_some()),
                (expected.is_some(), expected.is_some()),
                "{ray:?}"
            );
            if let Some((hit, (distance, [a, b, c]))) = hit.zip(expected) {
                let normal = cross(minus(b, a), minus(c, a));
                assert!(
                    (hit.distance - distance).abs() < 1e-4
                        && dot(hit.normal, normal) > 0.9999 * dot(normal, normal).sqrt(),
                    "{ray:?}"
                );
                hits += 1;
            }
        }
        assert!((30..115).contains(&hits), "{hits}");
    }
}

#[test]
fn rays_name_the_prop_that_they_hit() {
    let (world, random, mut props_hit) = (world(WOODS, 0), &mut Random(4), 0);
    let mut boulder = NewProp::new("rock", [-1.0, 2.0]);
    boulder.scale = 8.0;
    world.apply(Edit::AddProp(boulder)).unwrap();
    let props = world.props(Area::around([0.0; 2], 100.0), None).unwrap();
    for _ in 0..300 {
        let mut ray = any_ray(random, &world, [0.0; 2]);
        let hit = world.raycast(&ray).unwrap();
        ray.hits_props = false;
        let clear = world.raycast(&ray).unwrap().map_or(ray.length, |hit| hit.distance);
        let is_inside = |prop: &terrane::Prop, distance: f64| {
            let (kind, scale) = (&world.prop_kinds()[prop.kind], f64::from(prop.scale));
            let [x, y, z] = minus(
                [0, 1, 2].map(|i| ray.origin[i] + ray.direction[i] * distance),
                prop.position,
            );
            (x * x + z * z).sqrt() <= kind.footprint * scale
                && (0.0..=kind.height * scale).contains(&y)
        };
        let beside = |prop: &&terrane::Prop| {
            cross(minus(prop.position, ray.origin), ray.direction)[1].abs() < 7.0
                && !is_inside(prop, 0.0)
        };
        let nearby: Vec<_> = props.iter().filter(beside).collect();
        let mut steps = (0..(clear * 50.0) as u32).map(|step| f64::from(step) / 50.0);
        let marched = steps.find(|&distance| nearby.iter().any(|prop| is_inside(prop, distance)));
        match hit.and_then(|hit| Some((hit.distance, hit.prop?))) {
            Some((distance, id)) => {
                assert!(
                    is_inside(&world.prop(id).unwrap().unwrap(), distance + 1e-6)
                        && marched.is_none_or(|marched| distance <= marched)
                );
                props_hit += 1;
            }
            None => assert_eq!(marched, None, "{ray:?}"),
        }
    }
    assert!(props_hit > 12, "{props_hit}");
}

/// A ray dropped from just above any sample must find it, so no bound may lie under the ground.
#[test]
fn skipping_empty_space_never_skips_ground() {
    let random = &mut Random(6);
    for recipe in [
        "preset = 'highlands'",
        "[[noise]]\nkind = 'simplex'\nfractal = 'billow'\namplitude = -80\nwarp = 300",
        HILLS,
    ] {
        let world = world(recipe, 0);
        for _ in 0..25 {
            let patch = world
                .patch(Area::around([(); 2].map(|()| random.between(-3e4, 3e4).round()), 40.0), 1.0)
                .unwrap();
            let order = |a: &(usize, &f32), b: &(usize, &f32)| a.1.total_cmp(b.1);
            let heights = || patch.heights.iter().enumerate();
            let (at, &height) =
                if random.one_in(2) { heights().max_by(order) } else { heights().min_by(order) }
                    .unwrap();
            let origin = [
                patch.area.min[0] + (at % 81) as f64,
                f64::from(height) + 0.01,
                patch.area.min[1] + (at / 81) as f64,
            ];
            let mut ray = Ray::new(origin, [0.0, -1.0, 0.0], 0.02);
            ray.hits_props = false;
            assert!(world.raycast(&ray).unwrap().is_some(), "{recipe}: {origin:?}");
        }
    }
}

#[test]
fn a_ray_high_over_unloaded_ground_samples_none_of_it() {
    let world = world(HILLS, 0);
    assert!(world.line_of_sight([-20_000.0, 130.0, 0.0], [20_000.0, 130.0, 9000.0]).unwrap());
    assert_eq!(
        world.raycast(&Ray::new([0.0, 130.0, 0.0], [1.0, 0.1, 0.0], f64::INFINITY)),
        Ok(None)
    );
    assert_eq!(world.stats().tiles_computed, 0);
    world.apply(Edit::Raise { at: [0.0, 4500.0], radius: 30.0, height: 300.0 }).unwrap();
    assert!(!world.line_of_sight([-20_000.0, 130.0, 0.0], [20_000.0, 130.0, 9000.0]).unwrap());
    assert!(world.stats().tiles_computed < 4);
}

#[test]
fn queries_from_other_threads_see_whole_edits() {
    let world = world(FLAT, 1);
    std::thread::scope(|scope| {
        let editor = scope.spawn(|| {
            (0..300).for_each(|_| {
                drop(
                    world
                        .apply(Edit::Raise { at: [-0.5; 2], radius: 900.0_f64.sqrt(), height: 1.0 })
                        .unwrap(),
                )
            })
        });
        while !editor.is_finished() {
            let hit = world
                .raycast(&Ray::new([-0.4, 900.0, -0.4], [0.0, -1.0, 0.0], 1000.0))
                .unwrap()
                .unwrap();
            assert!(
                hit.normal[1] == 1.0 && world.ground([-0.4; 2]).unwrap().unwrap().slope() == 0.0
            );
        }
    });
    assert_eq!(
        world.height([0.0; 2]).unwrap(),
        world.ground([0.0; 2]).unwrap().map(|ground| ground.height)
    );
}

#[test]
fn bad_rays_are_refused() {
    let world = world(FLAT, 0);
    let kind = |origin, direction, length| {
        world.raycast(&Ray::new(origin, direction, length)).unwrap_err().kind()
    };
    assert_eq!(kind([f64::NAN; 3], [1.0; 3], 1.0), ErrorKind::Argument);
    assert_eq!(kind([0.0; 3], [0.0; 3], 1.0), ErrorKind::Argument);
    assert_eq!(kind([0.0; 3], [1.0; 3], -1.0), ErrorKind::Argument);
    assert!(world.line_of_sight([0.0, 10.0, 0.0], [50.0, 12.0, 0.0]).unwrap());
}
