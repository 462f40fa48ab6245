//! What multiplayer games rely on: edits as values, the hash and snapshots.

use terrane::side::*;

use super::plain::*;
use crate::support::Random;

/// Leaves a fragment, a held piece, grains in flight and sand on the move.
pub fn battle() -> Vec<Edit> {
    let star = Plain::drawn(&[".#.", "###", ".#."]).sprite();
    vec![
        Edit::fill(Shape::circle([30.0, 150.0], 25.0), WATER),
        Edit::fill(Shape::circle([215.5, 60.25], 22.0), SAND),
        Edit::fill(
            Shape::Stencil { sprite: star, centre: [40.0, 40.0], angle: 0.4, scale: 9.0 },
            GROUND,
        ),
        Edit::Carve {
            shape: Shape::capsule([20.0, 30.0], [60.0, 42.0], 1.5),
            scorch: None,
            hold: true,
        },
        Edit::Carve { shape: stem(), scorch: Some(Scorch::new(5)), hold: false },
        Edit::Wind { speed: 0.3 },
        Edit::Step { count: 40 },
        Edit::Throw { centre: [30.0, 178.0], radius: 20.0, speed: 6.0 },
        Edit::Step { count: 3 },
    ]
}

pub fn fought() -> Terrain {
    let mut terrain = mushroom().terrain(Anchoring::Largest);
    battle().iter().for_each(|edit| drop(terrain.apply(edit).unwrap()));
    terrain.move_fragment(FragmentId(1), Pose { position: [140.25, -90.0], angle: 0.3 }).unwrap();
    terrain
}

/// They are equal now, and stay so.
pub fn assert_twins(mut a: Terrain, mut b: Terrain) {
    assert_eq!((a.hash(), a.settings()), (b.hash(), b.settings()));
    assert!(a.fragments().map(Fragment::pose).eq(b.fragments().map(Fragment::pose)));
    assert_eq!(a.settle().unwrap(), b.settle().unwrap());
    assert!(Plain::of(&a).pixels().all(|at| a.pixel(at) == b.pixel(at)));
    assert!(a.leaves().eq(b.leaves()));
}

#[test]
fn edits_sent_as_text_give_the_same_pinned_bits() {
    let (mut replica, mut hashes) = (mushroom().terrain(Anchoring::Largest), Vec::new());
    for edit in battle() {
        replica
            .apply(serde_json::from_str::<Edit>(&serde_json::to_string(&edit).unwrap()).unwrap())
            .unwrap();
        assert!(!hashes.contains(&replica.hash()), "{edit:?}");
        hashes.push(replica.hash());
    }
    let mut original = fought();
    assert_eq!(replica.hash(), original.hash());
    original.settle().unwrap();
    assert_eq!(format!("{:016x}", original.hash()), "9720ec70e50e524d");
}

#[test]
fn a_late_joiner_catches_up_from_a_snapshot_in_mid_flow() {
    let (base, terrain) = (mushroom().terrain(Anchoring::Largest), fought());
    assert!(terrain.fragments().len() == 1 && terrain.grains().len() > 0);
    assert_twins(Terrain::from_snapshot(&terrain.snapshot()).unwrap(), terrain.clone());
    let (changes, mut joiner) = (terrain.snapshot_since(&base), base.clone());
    joiner.restore(&changes).unwrap();
    let hash = joiner.hash();
    assert!(joiner.restore(&changes).unwrap_err().to_string().contains("fresh copy"));
    assert_eq!(joiner.hash(), hash);
    assert_twins(joiner, terrain);
}

#[test]
fn a_snapshot_of_changes_is_as_small_as_the_changes() {
    let base = Plain::new([700, 500], |_| true).terrain(Anchoring::Largest);
    let mut terrain = base.clone();
    carve(&mut terrain, Shape::circle([320.0, 256.0], 30.0));
    let bytes = terrain.snapshot_since(&base).len();
    assert!(bytes < 1500, "{bytes}");
}

#[test]
fn a_damaged_snapshot_is_refused() {
    let (bytes, mut random) = (fought().snapshot(), Random(1));
    for _ in 0..50 {
        let (mut flipped, at) = (bytes.clone(), random.bits() as usize % bytes.len());
        flipped[at] ^= 4;
        assert!(
            Terrain::from_snapshot(&flipped).is_err()
                && Terrain::from_snapshot(&bytes[..at]).is_err()
        );
    }
}
