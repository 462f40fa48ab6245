//! No cracks, no hitches, bounded memory.

use std::time::Duration;

use terrane::{Area, Change, ErrorKind, Observer, Stream, StreamSettings};

use crate::host::Host;
use crate::support::{HILLS, Random, loaded, lod, world};

const LONG: Duration = Duration::from_secs(60);

struct Flight {
    seed: u64,
    recipe: String,
    centre: [f64; 2],
    distances: &'static [f64],
    view_range: Option<f64>,
    area: Option<Area>,
    workers: usize,
    screen_error: Option<f64>,
}

impl Default for Flight {
    fn default() -> Self {
        let (recipe, distances) = (HILLS.into(), &[100.0, 200.0, 400.0]);
        Self {
            seed: 1,
            recipe,
            centre: [0.0; 2],
            distances,
            view_range: Some(500.0),
            area: None,
            workers: 0,
            screen_error: None,
        }
    }
}

impl Flight {
    /// Observers wander, teleport, come and go, under budgets that leave work queued.
    fn fly(self) {
        let (world, random) = (world(&self.recipe, self.workers), &mut Random(self.seed));
        let mut settings = lod(self.distances, self.view_range);
        (settings.area, settings.cache_bytes) = (self.area, (self.seed as usize % 3) * (20 << 20));
        settings.screen_error = self.screen_error;
        let (mut stream, mut host) = (Stream::new(&world, settings).unwrap(), Host::default());
        let root_side = 64.0 * world.spacing() * f64::from(1 << self.distances.len());
        let check = |host: &Host| {
            host.assert_watertight(world.spacing(), root_side, self.area.or(world.bounds()))
        };
        let somewhere = |random: &mut Random| {
            let [x, z] = self.centre.map(|c| c + random.between(-700.0, 700.0));
            [x, random.between(0.0, 80.0), z]
        };
        let (mut observers, mut mid_morph) = (Vec::new(), 0);
        for update in 0.. {
            if update >= 200 && mid_morph >= 200 {
                break;
            }
            assert!(update < 50_000, "nothing morphs");
            // A frame's worth of time for the workers.
            std::thread::sleep(Duration::from_millis(self.workers as u64));
            if observers.is_empty() || (observers.len() < 3 && random.one_in(40)) {
                let position = somewhere(random);
                observers.push((
                    stream.add_observer(Observer::camera(position)).unwrap(),
                    position,
                    somewhere(random),
                ));
            } else if observers.len() > 1 && random.one_in(50) {
                stream.remove_observer(observers.remove(0).0).unwrap();
            }
            for (id, position, goal) in &mut observers {
                if random.one_in(30) {
                    *goal = somewhere(random);
                }
                let share = if random.one_in(60) { 1.0 } else { 0.02 };
                *position = [0, 1, 2].map(|i| position[i] + (goal[i] - position[i]) * share);
                stream.move_observer(*id, *position).unwrap();
            }
            host.apply(
                stream.update(Duration::from_micros(
                    [0, 100, 1000, 10_000][random.bits() as usize % 4],
                )),
            );
            check(&host);
            mid_morph += host
                .shown()
                .filter(|(.., morph)| morph.iter().any(|&f| f > 0.0 && f < 1.0))
                .count();
        }
        host.apply(stream.load());
        check(&host);
        assert!(stream.is_complete());
        assert_eq!(host.shown().count(), stream.stats().chunks_shown);
        for (id, [x, _, z], _) in observers {
            if self.area.or(world.bounds()).is_none_or(|bounds| bounds.contains([x, z])) {
                assert!(host.covers([x, z]) && stream.is_ready_at([x, z]));
            }
            stream.remove_observer(id).unwrap();
        }
        host.apply(stream.load());
        assert!(host.chunks.is_empty());
    }
}

#[test]
fn flights_across_the_origin_are_watertight() {
    (1..4).for_each(|seed| Flight { seed, workers: seed as usize - 1, ..Default::default() }.fly());
}

#[test]
fn flights_at_a_billion_metres_are_watertight() {
    Flight { seed: 4, centre: [1e9, -1e9], ..Default::default() }.fly();
    Flight {
        seed: 5,
        centre: [-1e9, 1e9],
        recipe: format!("spacing = 0.7\n{HILLS}"),
        workers: 1,
        ..Default::default()
    }
    .fly();
}

#[test]
fn neighbours_differ_by_one_level_whatever_the_distances() {
    Flight {
        seed: 7,
        distances: &[60.0, 61.0, 62.0, 63.0],
        view_range: Some(10.0),
        ..Default::default()
    }
    .fly();
    Flight { seed: 8, distances: &[250.0, 40.0, 700.0], ..Default::default() }.fly();
}

#[test]
fn flights_over_bounded_worlds_and_areas_are_watertight() {
    let recipe = format!("size = [1031, 579]\n{HILLS}");
    Flight { seed: 10, recipe, centre: [500.0, 300.0], view_range: None, ..Default::default() }
        .fly();
    let area = Some(Area::new([-517.0, -259.0], [385.0, 641.0]));
    Flight { seed: 11, area, view_range: None, ..Default::default() }.fly();
}

#[test]
fn chunks_split_by_the_nearest_observer_and_no_further() {
    let (world, distances) = (world(HILLS, 1), [192.0, 384.0, 768.0]);
    let cameras = [[10.0, 40.0, -30.0], [-900.0, 300.0, 700.0]];
    let (mut stream, _) = loaded(&world, lod(&distances, Some(1000.0)), cameras[0]);
    stream.add_observer(Observer::camera(cameras[1])).unwrap();
    stream.load().for_each(drop);
    let shown = stream.shown();
    for mesh in shown.iter().map(|chunk| &chunk.mesh) {
        let ([low, high], area) = (mesh.height_range().map(f64::from), mesh.area());
        let gap = |at: f64, low: f64, high: f64| (low - at).max(at - high).max(0.0);
        let squared = |[x, y, z]: [f64; 3]| {
            [gap(x, area.min[0], area.max[0]), gap(y, low, high), gap(z, area.min[1], area.max[1])]
                .iter()
                .map(|g| g * g)
                .sum::<f64>()
        };
        let (nearest, level) =
            (squared(cameras[0]).min(squared(cameras[1])).sqrt(), usize::from(mesh.level()));
        assert!(level == 0 || nearest >= distances[level - 1], "{mesh:?} is too coarse");
        assert!(
            level == 3 || nearest < distances[level] + 1.5 * mesh.side() + 60.0,
            "{mesh:?} is too fine"
        );
    }
    let level_under = |[x, _, z]: [f64; 3]| {
        shown.iter().find(|chunk| chunk.mesh.area().contains([x, z])).unwrap().mesh.level()
    };
    assert_eq!(cameras.map(level_under), [0, 1]);
}

#[test]
fn a_chunk_merges_five_percent_further_out_than_it_splits() {
    let (mut stream, camera) =
        loaded(&world("size = [128, 128]\nnoise = []", 0), lod(&[100.0], None), [0.0, 500.0, 0.0]);
    for (height, chunks) in [(100.5, 1), (99.5, 4), (104.5, 4), (105.5, 1), (100.5, 1)] {
        stream.move_observer(camera, [64.0, height, 64.0]).unwrap();
        stream.load().for_each(drop);
        assert_eq!(stream.stats().chunks_shown, chunks, "at {height} m");
    }
}

#[test]
fn a_teleport_loads_the_new_range_and_unloads_the_old() {
    let (mut stream, camera) =
        loaded(&world(HILLS, 2), lod(&[100.0, 200.0], Some(600.0)), [0.0; 3]);
    stream.move_observer(camera, [-5e6, 0.0, 3e6]).unwrap();
    stream.load().for_each(drop);
    let area = stream.shown_area().unwrap();
    assert!(area.size()[0] <= 1200.0 + 512.0 && area.size()[1] <= 1200.0 + 512.0);
    for [x, z] in [[599.0, 0.0], [-599.0, 0.0], [0.0, 599.0], [-420.0, -420.0]] {
        assert!(stream.is_ready_at([-5e6 + x, 3e6 + z]));
    }
}

/// With default distances and chunks on time, a chunk appears as its parent and leaves as it too.
#[test]
fn levels_change_unseen_when_the_ground_keeps_up() {
    let world = world("[[noise]]\namplitude = 5\noctaves = 2", 0);
    let (mut stream, camera) =
        (Stream::new(&world, lod(&[192.0, 384.0], Some(400.0))).unwrap(), [0.0, 10.0, 30.0]);
    let (camera, mut host, mut merges) =
        (stream.add_observer(Observer::camera(camera)).unwrap(), Host::default(), 0);
    host.apply(stream.load());
    for step in 0..200 {
        stream.move_observer(camera, [f64::from(step) * 1.5, 10.0, 30.0]).unwrap();
        for change in stream.update(LONG) {
            if let Change::HideChunk { chunk, .. } = change
                && host.chunks[&chunk].mesh.level() == 0
            {
                let morph = host.chunks[&chunk].shown.unwrap().1;
                assert!(morph.iter().all(|&factor| factor > 0.95), "{morph:?}");
                merges += 1;
            }
            host.apply([change]);
        }
    }
    assert!(merges > 20);
}

#[test]
fn an_update_stops_at_its_budget_and_later_ones_finish_the_work() {
    let mut stream = Stream::new(&world(HILLS, 0), lod(&[100.0, 200.0], Some(300.0))).unwrap();
    stream.add_observer(Observer::camera([0.0; 3])).unwrap();
    let mut updates = 0;
    while !stream.is_complete() {
        let built = stream.stats().chunks_built;
        let added = stream
            .update(Duration::ZERO)
            .filter(|change| matches!(change, Change::AddChunk { .. }))
            .count();
        assert!(added <= 1 && stream.stats().chunks_built <= built + 1);
        updates += 1;
        assert!(updates < 5000, "no progress");
    }
    assert!(stream.is_ready_at([0.0, 0.0]));
}

#[test]
fn a_budget_can_cut_between_the_last_child_and_the_split() {
    let mut stream = Stream::new(&world(HILLS, 0), lod(&[100.0, 200.0], Some(300.0))).unwrap();
    stream.add_observer(Observer::camera([0.0; 3])).unwrap();
    let mut splits = 0;
    while !stream.is_complete() {
        let changes = Vec::from_iter(stream.update(Duration::ZERO));
        let adds = changes.iter().any(|change| matches!(change, Change::AddChunk { .. }));
        let hides = changes.iter().filter(|change| matches!(change, Change::HideChunk { .. }));
        let hidden = hides.count();
        assert!(hidden + usize::from(adds) <= 1, "{changes:?}");
        splits += hidden;
    }
    assert!(splits >= 8);
}

#[test]
fn slow_uploads_count_against_the_budget() {
    let (mut stream, camera) =
        loaded(&world(HILLS, 1), lod(&[100.0, 200.0], Some(300.0)), [0.0; 3]);
    for x in [5000.0, 0.0] {
        stream.move_observer(camera, [x, 0.0, 0.0]).unwrap();
        while x == 5000.0 && stream.load().next().is_some() {}
    }
    while !stream.is_complete() {
        let uploads = stream
            .update(Duration::from_millis(3))
            .filter(|change| matches!(change, Change::AddChunk { .. }));
        assert!(uploads.inspect(|_| std::thread::sleep(Duration::from_millis(2))).count() <= 2);
    }
}

#[test]
fn turning_back_builds_nothing() {
    let (mut stream, camera) =
        loaded(&world(HILLS, 1), lod(&[100.0, 200.0], Some(300.0)), [0.0; 3]);
    let mut visit = |x: i32| {
        stream.move_observer(camera, [f64::from(x * 20), 0.0, 0.0]).unwrap();
        stream.load().for_each(drop);
        stream.stats()
    };
    let out = (0..=30).map(&mut visit).last().unwrap();
    let back = (0..30).rev().map(&mut visit).last().unwrap();
    assert_eq!(back.chunks_built, out.chunks_built);
    assert!(back.cache_hits > out.cache_hits + 20);
}

#[test]
fn flying_ten_times_as_far_takes_no_more_memory() {
    let mut settings = lod(&[100.0, 200.0], Some(300.0));
    settings.cache_bytes = 16 << 20;
    let (mut stream, camera) = loaded(&world(HILLS, 0), settings, [0.0; 3]);
    let mut fly = |steps: std::ops::Range<i32>| {
        for step in steps {
            stream
                .move_observer(camera, [f64::from(step) * 29.0, 30.0, f64::from(step) * 7.0])
                .unwrap();
            stream.update(LONG).for_each(drop);
            assert!(stream.stats().cache_bytes <= 16 << 20);
        }
        stream.stats()
    };
    let (near, far) = (fly(0..70), fly(70..700));
    assert!(far.chunks_built > 7 * near.chunks_built);
    // Chunks differ in their biomes, so a longer flight meets a slightly worse mix.
    assert!(far.peak_mesh_bytes < near.peak_mesh_bytes / 50 * 51, "{near:?} {far:?}");
    assert!(
        100 * (far.mesh_allocations - near.mesh_allocations) < far.chunks_built,
        "{near:?} {far:?}"
    );
}

#[test]
fn a_32_km_world_shows_under_two_percent_of_its_triangles() {
    let world = world("size = [32768, 32768]\nspacing = 4\nnoise = []", 1);
    for [x, z] in [[16_384.0, 16_384.0], [9000.0, 21_000.0]] {
        let (stream, _) = loaded(&world, StreamSettings::default(), [x, 2.0, z]);
        let triangles: usize =
            stream.shown().iter().map(|chunk| chunk.stitch.indices().len() / 3).sum();
        assert!(triangles as f64 <= 0.017 * 2.0 * 8192.0 * 8192.0, "{triangles}");
        assert!(
            stream
                .shown()
                .iter()
                .any(|chunk| chunk.mesh.level() == 0 && chunk.mesh.area().contains([x, z]))
        );
    }
}

#[test]
fn bad_settings_positions_and_ids_are_refused() {
    let world = world(HILLS, 0);
    let kind = |settings| Stream::new(&world, settings).unwrap_err().kind();
    assert_eq!(kind(lod(&[f64::NAN], None)), ErrorKind::Argument);
    assert_eq!(kind(lod(&[100.0], Some(-1.0))), ErrorKind::Argument);
    assert_eq!(kind(lod(&[100.0], Some(1e9))), ErrorKind::Limit);
    let (mut stream, camera) = loaded(&world, lod(&[], Some(10.0)), [0.0; 3]);
    assert_eq!(
        stream.move_observer(camera, [0.0, f64::NAN, 0.0]).unwrap_err().kind(),
        ErrorKind::Argument
    );
    assert_eq!(
        stream.add_observer(Observer::camera([2e10, 0.0, 0.0])).unwrap_err().kind(),
        ErrorKind::Limit
    );
    assert!(stream.is_complete());
    stream.remove_observer(camera).unwrap();
    assert_eq!(stream.move_observer(camera, [0.0; 3]).unwrap_err().kind(), ErrorKind::StaleId);
}

#[test]
fn the_ground_under_a_body_follows_an_edit_in_the_very_next_update() {
    let world = world(HILLS, 1);
    let (mut stream, mut host) =
        (Stream::new(&world, StreamSettings::default()).unwrap(), Host::default());
    let feet = [20.3, 30.6];
    stream.add_observer(Observer::body([feet[0], 0.0, feet[1]])).unwrap();
    host.apply(stream.load_colliders());
    for _ in 0..5 {
        world.apply(terrane::Edit::crater(feet, 5.0)).unwrap();
        host.apply(stream.update(LONG));
        let solid = host.colliders.values().find_map(|collider| collider.height(feet));
        assert_eq!(solid, world.height(feet).unwrap());
    }
}

#[test]
fn flights_by_screen_error_are_watertight() {
    for (seed, pixels) in [(1, 0.5), (2, 4.0)] {
        Flight { seed, screen_error: Some(pixels), ..Flight::default() }.fly();
    }
}

#[test]
fn screen_error_spends_triangles_on_rough_ground_and_keeps_to_its_pixels() {
    let view = |recipe: &str, screen_error: Option<f64>| {
        let (world, mut settings) = (world(recipe, 1), StreamSettings::default());
        (settings.view_range, settings.prop_detail) = (Some(2000.0), 0.0);
        settings.screen_error = screen_error;
        let eye = [10.0, world.height([10.0; 2]).unwrap().unwrap() + 2.0, 10.0];
        let (shown, mut errors) = (loaded(&world, settings, eye).0.shown(), Vec::new());
        for mesh in shown.iter().map(|chunk| &chunk.mesh) {
            for edge in
                mesh.positions().chunks(65).step_by(9).flat_map(|row| row.windows(2).step_by(9))
            {
                let [x, y, z] =
                    [0, 1, 2].map(|i| mesh.origin()[i] + f64::from(edge[0][i] + edge[1][i]) / 2.0);
                let distance = libm::hypot(libm::hypot(x - eye[0], z - eye[2]), y - eye[1]);
                errors.push((y - world.height([x, z]).unwrap().unwrap()).abs() / distance * 935.0);
            }
        }
        errors.sort_by(f64::total_cmp);
        assert_eq!(shown[0].mesh.level(), 0);
        (shown.len(), errors[errors.len() * 98 / 100])
    };
    let plain = "noise = [{ wavelength = 2000, amplitude = 30, octaves = 2 }]";
    assert!(2 * view(plain, Some(2.0)).0 < view(plain, None).0);
    let [fine, coarse] = [2.0, 4.0].map(|pixels| view("preset = 'alpine'", Some(pixels)));
    assert!(fine.0 > coarse.0 && fine.1 < 2.0 && coarse.1 < 4.0, "{fine:?} {coarse:?}");

    for pixels in [0.0, -1.0, f64::NAN] {
        let mut settings = StreamSettings::default();
        settings.screen_error = Some(pixels);
        assert!(
            Stream::new(&world(HILLS, 0), settings)
                .unwrap_err()
                .to_string()
                .contains("screen error")
        );
    }
}
