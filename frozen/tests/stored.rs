//! What the release wrote for games to keep and to send: edits, regions and snapshots.

use std::fmt::Debug;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use terrane::side::{self, Terrain};
use terrane::{Area, Edit, Recipe, World};

fn bytes(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/0.1.0/stored/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn text(name: &str) -> String {
    String::from_utf8(bytes(name)).unwrap()
}

fn hash_of(name: &str) -> u64 {
    let hashes = text("hashes.txt");
    let hash = hashes.lines().find_map(|line| line.strip_prefix(name)).unwrap();
    u64::from_str_radix(hash.trim(), 16).unwrap()
}

/// Each line has an edit as a person writes it, as the release wrote it in JSON, and in postcard.
fn checked_edits<E: Serialize + DeserializeOwned + PartialEq + Debug>(name: &str) -> Vec<E> {
    let check = |line: &str| {
        let [typed, json, hex] = Vec::from_iter(line.split('\t'))[..] else { panic!("{line}") };
        let binary =
            Vec::from_iter(hex.split(' ').map(|byte| u8::from_str_radix(byte, 16).unwrap()));
        let edit: E = serde_json::from_str(json).unwrap();
        assert_eq!(serde_json::from_str::<E>(typed).unwrap(), edit);
        assert_eq!(postcard::from_bytes::<E>(&binary).unwrap(), edit);
        assert_eq!(postcard::to_stdvec(&edit).unwrap(), binary, "{json}");
        let written = serde_json::to_string(&edit).unwrap();
        assert_eq!(written.parse::<Value>().unwrap(), json.parse::<Value>().unwrap());
        edit
    };
    text(name).lines().map(check).collect()
}

#[test]
fn released_edits_keep_their_encoding() {
    assert_eq!(checked_edits::<Edit>("edits.tsv").len(), 18);
    assert_eq!(checked_edits::<side::Edit>("side-edits.tsv").len(), 17);
}

#[test]
fn a_released_region_gives_the_ground_and_props_of_its_edits() {
    let open = || World::from_recipe(Recipe::from_toml(&text("world.toml")).unwrap()).unwrap();
    let (received, replayed) = (open(), open());
    received.apply_region(&bytes("region.bin")).unwrap();
    for edit in checked_edits::<Edit>("edits.tsv") {
        replayed.apply(edit).unwrap();
    }
    assert_eq!([received.hash(), replayed.hash()], [hash_of("region.bin"); 2]);
    let contents = |world: &World| {
        let points = (0..10_000).map(|at| [f64::from(at % 100), f64::from(at / 100)]);
        let heights = Vec::from_iter(points.map(|point| world.height(point).unwrap()));
        (heights, world.props(Area::around([50.0; 2], 100.0), None).unwrap())
    };
    assert!(contents(&received) == contents(&replayed) && contents(&received) != contents(&open()));
}

#[test]
fn released_snapshots_open_whole() {
    let whole = Terrain::from_snapshot(&bytes("snapshot.bin")).unwrap();
    let mut joined = Terrain::from_snapshot(&bytes("base.bin")).unwrap();
    assert_eq!(joined.hash(), hash_of("base.bin"));
    joined.restore(&bytes("since-base.bin")).unwrap();
    for terrain in [whole, joined] {
        assert_eq!(terrain.hash(), hash_of("snapshot.bin"));
        // The hash leaves these out.
        let poses = Vec::from_iter(terrain.fragments().map(|fragment| fragment.pose()));
        assert_eq!(poses, [side::Pose { position: [0.25, -0.5], angle: 0.3 }]);
        assert_eq!(terrain.settings().pixels_per_unit, 40.0);
    }
}
