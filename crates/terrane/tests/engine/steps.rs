//! With no workers, long work is done a step at a time. These count work, and time nothing.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use terrane::nav::{NavSettings, Navmesh, Walker};
use terrane::stage::Stage;
use terrane::{Area, Change, Observer, Recipe, Simd, Stream, StreamSettings, World};

use crate::support::{loaded, lod, settings_for, world};

fn near() -> StreamSettings {
    let mut settings = lod(&[40.0, 80.0], Some(100.0));
    settings.site_range = 300.0;
    settings
}

/// The bits of all that a stream shows.
fn contents(stream: &Stream) -> Vec<String> {
    let chunks = stream.shown().into_iter().map(|chunk| format!("{:?}", chunk.mesh.planes()));
    chunks.chain(stream.shown_props().iter().map(|own| format!("{:?}", own.instances()))).collect()
}

#[test]
fn a_step_samples_the_ground_at_most_once_even_where_nothing_is_planned() {
    let calls = Arc::new(AtomicUsize::new(0));
    let (own, mut settings) = (Arc::clone(&calls), settings_for(0, Simd::Auto));
    // The sleep spends the step's time, so it must end at the next pause.
    settings.stages.push(Stage::new("count", 1).heights([0.0; 2], move |_| {
        own.fetch_add(1, Relaxed);
        std::thread::sleep(Duration::from_micros(150));
    }));
    let recipe = "preset = 'riverlands'\nseed = 3\nstage = [{ name = 'count', after = 'detail' }]";
    let stepped = World::from_recipe_with(Recipe::from_toml(recipe).unwrap(), &settings).unwrap();
    let plain = world("preset = 'riverlands'\nseed = 3", 1);
    let village = plain.nearest_site([30_000.0; 2], 30_000.0, Some("village")).unwrap().unwrap();

    let (mut stream, mut sites) = (Stream::new(&stepped, near()).unwrap(), BTreeSet::new());
    stream.add_observer(Observer::camera(village.position)).unwrap();
    let first = calls.load(Relaxed);
    while !stream.is_complete() {
        let before = calls.load(Relaxed);
        for change in stream.update(Duration::ZERO) {
            if let Change::AddSite { site, .. } = change {
                sites.insert(site.id);
            }
        }
        assert!(calls.load(Relaxed) <= before + 1, "{} calls", calls.load(Relaxed) - before);
    }
    assert!(calls.load(Relaxed) > first + 100 && sites.contains(&village.id));
    assert!(contents(&stream) == contents(&loaded(&plain, near(), village.position).0));
}

#[test]
fn paused_work_survives_queries_teleports_and_a_load() {
    for preset in ["alpine", "sierra"] {
        let [stepped, plain] =
            [0, 1].map(|workers| world(&format!("preset = '{preset}'"), workers));
        let mut stream = Stream::new(&stepped, near()).unwrap();
        let (camera, mut eye) =
            (stream.add_observer(Observer::camera([0.0; 3])).unwrap(), [0.0; 3]);
        for x in [3000.0, -700.0, 3100.0] {
            eye = [x, plain.height([x, 0.0]).unwrap().unwrap(), 0.0];
            stream.move_observer(camera, eye).unwrap();
            (0..60).for_each(|_| stream.update(Duration::from_micros(300)).for_each(drop));
            assert_eq!(stepped.height([x, 0.0]), Ok(Some(eye[1])));
        }
        stream.remove_observer(camera).unwrap();
        stream.update(Duration::ZERO).for_each(drop);
        stream.load().for_each(drop);
        stream.add_observer(Observer::camera(eye)).unwrap();
        (0..20).for_each(|_| stream.update(Duration::from_micros(300)).for_each(drop));
        stream.load().for_each(drop);
        assert!(contents(&stream) == contents(&loaded(&plain, near(), eye).0), "{preset}");
    }
}

#[test]
fn a_requested_navmesh_tile_arrives_however_many_steps_it_takes() {
    let world = world("preset = 'riverlands'", 0);
    let mut nav = Navmesh::new(&world, NavSettings::default()).unwrap();
    let area = Area::around([100_032.0; 2], 1.0);
    nav.built_polygons(Walker::default(), area).unwrap();
    let (revision, mut updates) = (nav.revision(), 0);
    while nav.revision() == revision {
        nav.update(Duration::ZERO);
        updates += 1;
        assert!(updates < 1_000_000, "the request was lost");
    }
    assert!(updates > 120, "{updates}");
}

#[test]
fn the_ground_underfoot_waits_only_for_the_chunks_that_keep_the_tree_balanced() {
    let (flat, at) = (world("[[biome]]\nnoise = []", 0), [200.0; 2]);
    let mut stream = Stream::new(&flat, StreamSettings::default()).unwrap();
    stream.add_observer(Observer::camera([at[0], 2.0, at[1]])).unwrap();
    while !stream.is_ready_at(at) {
        stream.update(Duration::ZERO).for_each(drop);
    }
    let needed = stream.stats().chunks_built;
    stream.load().for_each(drop);
    let all = stream.stats().chunks_built;
    assert!(3 * needed < 2 * all, "{needed} of {all}");
}
