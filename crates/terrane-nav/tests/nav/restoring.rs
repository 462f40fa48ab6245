//! Crowds that share a navmesh, and agents that are saved and restored.

use std::time::Duration;

use terrane::agents::{ForagerSettings, Foragers};
use terrane::nav::{AgentSettings, Costs, Crowd, Navmesh};
use terrane::{Edit, ErrorKind, Link, World};

use crate::support::{Random, world};
use crate::{FLAT, WOODS, build_house, distance, navmesh, pass};

#[test]
fn foragers_and_other_agents_avoid_each_other() {
    let world = world(&format!("size = [16, 16]\n{FLAT}"), 0);
    let (mut nav, mut crowd) = (navmesh(&world), Crowd::new());
    let mut herd = Foragers::new(&world, ForagerSettings::default()).unwrap();
    herd.scatter(&mut nav, [8.0; 2], 7.0, 8).unwrap();
    let ids =
        [4.0, 8.0, 12.0].map(|z| crowd.add(&mut nav, [0.5, z], AgentSettings::default()).unwrap());
    let (mut nearest, mut meetings) = (f64::INFINITY, 0);
    for step in 0..1200 {
        ids.iter().for_each(|&id| crowd.go_to(id, [[15.0, 1.0][step / 120 % 2], 8.0]).unwrap());
        crowd.update(&mut nav, 0.1, Duration::MAX).unwrap();
        herd.update(&mut nav, 0.1, Duration::MAX).unwrap();
        for (agent, forager) in crowd
            .agents()
            .iter()
            .flat_map(|own| herd.crowd().agents().iter().map(move |other| (own, other)))
        {
            let gap = if step > 10 { distance(agent.on_map(), forager.on_map()) } else { 9.0 };
            (nearest, meetings) = (nearest.min(gap), meetings + u32::from(gap < 1.0));
        }
    }
    assert!(nearest > 0.5 && meetings > 50, "{nearest}, {meetings}");
}

/// Foragers, and agents with costs who leave a house by a jump. One sets out on a long route, and one follows it.
fn household() -> (World, Navmesh, Crowd, Foragers) {
    let (world, mut random) = (world(WOODS, 0), Random(3));
    world
        .apply(Edit::Flatten { at: [60.0, 60.0], radius: 40.0, height: Some(0.0), strength: 1.0 })
        .unwrap();
    build_house(&world, [62.0, 0.0, 60.0], 0.0);
    world.apply(Edit::AddLink(Link::new([62.0, 3.2, 65.5], [62.0, 0.0, 72.0]))).unwrap();
    let (mut nav, mut crowd, mut settings) =
        (navmesh(&world), Crowd::new(), AgentSettings::default());
    let mut herd = Foragers::new(&world, ForagerSettings::default()).unwrap();
    herd.scatter(&mut nav, [60.0; 2], 25.0, 15).unwrap();
    settings.walker.costs = Some(nav.add_costs(&Costs::new().slope(10.0, 2.0)).unwrap());
    for at in 0..8 {
        let id = crowd.add_at(&mut nav, [58.0 + f64::from(at), 3.2, 61.0], settings).unwrap();
        let goal = if at == 0 {
            [5000.0, 900.0]
        } else {
            [random.between(30.0, 90.0), random.between(75.0, 99.0)]
        };
        crowd.go_to(id, goal).unwrap();
    }
    crowd.follow(crowd.agents()[7].id(), crowd.agents()[0].id()).unwrap();
    (world, nav, crowd, herd)
}

/// The files are never written again once they are released.
#[test]
fn agents_that_were_saved_in_format_1_go_on() {
    let (world, mut nav, mut crowd, mut herd) = household();
    let [crowd_file, herd_file] = ["crowd-1.bin", "foragers-1.bin"]
        .map(|name| std::path::Path::new("tests/fixtures").join(name));
    if std::env::var_os("TERRANE_WRITE_FIXTURES").is_some() {
        for _ in 0..45 {
            crowd.update(&mut nav, 0.1, Duration::MAX).unwrap();
            herd.update(&mut nav, 0.1, Duration::MAX).unwrap();
        }
        std::fs::write(&crowd_file, crowd.to_bytes()).unwrap();
        std::fs::write(&herd_file, herd.to_bytes()).unwrap();
    }
    drop((crowd, herd));
    let mut nav = navmesh(&world);
    let mut crowd = Crowd::from_bytes(&mut nav, &std::fs::read(crowd_file).unwrap()).unwrap();
    let bytes = std::fs::read(herd_file).unwrap();
    let herd = Foragers::from_bytes(&mut nav, ForagerSettings::default(), &bytes).unwrap();
    assert_eq!((crowd.agents().len(), herd.crowd().agents().len()), (8, 15));
    assert!(crowd.agents().iter().all(|own| own.settings().walker.costs.is_some()));
    let jump = crowd.agents().iter().find_map(|own| own.crossing()).unwrap();
    assert_eq!((jump.link.from, jump.reversed), ([62.0, 3.2, 65.5], false));

    (0..900).for_each(|_| crowd.update(&mut nav, 0.1, Duration::MAX).unwrap());
    let is_in_the_garden =
        |[x, z]: [f64; 2]| (29.0..91.0).contains(&x) && (74.0..100.0).contains(&z);
    let places = Vec::from_iter(crowd.agents().iter().map(|own| own.on_map()));
    assert!(places[1..7].iter().copied().all(is_in_the_garden), "{places:?}");
    assert!(places[0][0] > 100.0 && distance(places[0], places[7]) < 20.0, "{places:?}");
}

#[test]
fn restored_agents_go_on_exactly_as_the_others_do() {
    let folder = tempfile::tempdir().unwrap();
    let (world, mut nav, mut crowd, mut herd) = household();
    let play = |crowd: &mut Crowd, herd: &mut Foragers, nav: &mut _, steps| {
        for _ in 0..steps {
            crowd.update(nav, 0.1, Duration::MAX).unwrap();
            herd.update(nav, 0.1, Duration::MAX).unwrap();
        }
        (
            Vec::from_iter(
                crowd.agents().iter().map(|own| (own.id(), own.position(), own.state())),
            ),
            herd.state_hash(),
        )
    };
    for steps in [45, 300] {
        play(&mut crowd, &mut herd, &mut nav, steps);
        assert_eq!(crowd.agents().iter().any(|own| own.crossing().is_some()), steps == 45);
        world.set_data("crowd", Some(&crowd.to_bytes())).unwrap();
        world.set_data("herd", Some(&herd.to_bytes())).unwrap();
        world.save_as(folder.path().join("agents.terrane")).unwrap();
        let opened = World::open(folder.path().join("agents.terrane")).unwrap();
        let mut other = navmesh(&opened);
        let mut same_crowd = Crowd::from_bytes(&mut other, &opened.data("crowd").unwrap()).unwrap();
        let mut same_herd = Foragers::from_bytes(
            &mut other,
            ForagerSettings::default(),
            &opened.data("herd").unwrap(),
        )
        .unwrap();
        assert_eq!(
            play(&mut same_crowd, &mut same_herd, &mut other, 900),
            play(&mut crowd, &mut herd, &mut nav, 900)
        );
        assert_eq!(opened.hash(), world.hash());
    }
    assert!(herd.foragers().iter().any(|own| own.meals() > 0));
}

#[test]
fn damaged_bytes_are_refused_and_changed_ground_is_coped_with() {
    let world = world(FLAT, 0);
    build_house(&world, [20.0, 0.0, 20.0], 0.0);
    let (mut nav, mut crowd) = (navmesh(&world), Crowd::new());
    let id = crowd.add_at(&mut nav, [20.0, 3.2, 21.0], AgentSettings::default()).unwrap();
    crowd.go_to(id, [20.0, 40.0]).unwrap();
    pass(&mut crowd, &mut nav, 1, |_| {});
    let bytes = crowd.to_bytes();
    for at in 0..bytes.len() {
        assert_eq!(
            Crowd::from_bytes(&mut nav, &bytes[..at]).unwrap_err().kind(),
            ErrorKind::Format
        );
    }
    assert!(Foragers::from_bytes(&mut nav, ForagerSettings::default(), &bytes).is_err());

    world.undo().unwrap();
    crowd = Crowd::from_bytes(&mut nav, &bytes).unwrap();
    pass(&mut crowd, &mut nav, 30, |_| {});
    assert_eq!(crowd.agent(id).unwrap().position(), [20.0, 0.0, 40.0]);
}
