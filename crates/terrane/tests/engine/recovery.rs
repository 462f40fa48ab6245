//! Saves that are killed, replaced or written to by another program.

use std::path::{Path, PathBuf};

use terrane::side::{Shape, Terrain};
use terrane::{Area, Edit, ErrorKind, Observer, OpenSettings, Simd, Stream, World};

use crate::edits::{FLAT, appearance};
use crate::host::Host;
use crate::saves::{cramped, place, sql};
use crate::support::{HILLS, Random, loaded, lod, settings_for, world};

const PAGE: usize = 4096;

/// What the tests need of either kind of ground.
trait Ground: Sized {
    fn new(seed: u64) -> Self;
    fn open(path: &Path) -> terrane::Result<Self>;
    fn dig(&mut self, place: f64);
    fn save(&self, path: Option<&Path>) -> terrane::Result<()>;
    fn hash(&self) -> u64;
}

impl Ground for World {
    fn new(seed: u64) -> Self {
        world(&format!("seed = {seed}\n{FLAT}"), 0)
    }
    fn open(path: &Path) -> terrane::Result<Self> {
        Self::open_with(path, &cramped())
    }
    fn dig(&mut self, place: f64) {
        self.apply(Edit::crater([place; 2], 40.0)).unwrap();
    }
    fn save(&self, path: Option<&Path>) -> terrane::Result<()> {
        path.map_or_else(|| self.save(), |path| self.save_as(path))
    }
    fn hash(&self) -> u64 {
        self.hash()
    }
}

impl Ground for Terrain {
    fn new(seed: u64) -> Self {
        let mut recipe = terrane::side::Recipe::preset("caves").unwrap();
        (recipe.seed, recipe.size) = (seed, [400, 300]);
        Self::from_recipe(&recipe).unwrap()
    }
    fn open(path: &Path) -> terrane::Result<Self> {
        Self::open(path)
    }
    fn dig(&mut self, place: f64) {
        self.apply(terrane::side::Edit::carve(Shape::circle([place + 50.0, 230.0], 45.0))).unwrap();
    }
    fn save(&self, path: Option<&Path>) -> terrane::Result<()> {
        path.map_or_else(|| self.save(), |path| self.save_as(path))
    }
    fn hash(&self) -> u64 {
        self.hash()
    }
}

fn read(path: &Path) -> Vec<u8> {
    std::fs::read(path).unwrap()
}

fn journal_path(path: &Path) -> PathBuf {
    path.with_extension("terrane-journal")
}

/// The contents of every other file in the folder of `path`.
fn neighbours(path: &Path) -> Vec<Vec<u8>> {
    let listed = std::fs::read_dir(path.parent().unwrap()).unwrap();
    let others = listed.map(|entry| entry.unwrap().path()).filter(|other| other != path);
    others.map(|other| read(&other)).collect()
}

/// One real save, with the journal that a kill at its last moment would have left.
struct Killed {
    journal: Vec<u8>,
    /// The file and the ground's hash, before and after.
    files: [Vec<u8>; 2],
    hashes: [u64; 2],
}

impl Killed {
    fn new<G: Ground>() -> Self {
        let ((folder, path), mut ground) = (place(), G::new(1));
        ground.dig(0.0);
        ground.save(Some(&path)).unwrap();
        let before = (read(&path), ground.hash());
        // SQLite writes into the empty journal, and the second name outlasts its deletion.
        let link = folder.path().join("link");
        std::fs::write(&link, "").unwrap();
        std::fs::hard_link(&link, journal_path(&path)).unwrap();
        ground.dig(30.0);
        ground.save(None).unwrap();
        assert!(read(&link).len() > 3 * PAGE && ground.hash() != before.1);
        let (files, hashes) = ([before.0, read(&path)], [before.1, ground.hash()]);
        Self { journal: read(&link), files, hashes }
    }

    /// The file if only some of the pages had been written.
    fn torn(&self, mut is_written: impl FnMut(usize) -> bool) -> Vec<u8> {
        let [mut file, after] = self.files.clone();
        file.resize(file.len().max(after.len()), 0);
        for (page, new) in after.chunks(PAGE).enumerate().filter(|(page, _)| is_written(*page)) {
            file[page * PAGE..][..PAGE].copy_from_slice(new);
        }
        file
    }

    /// A slot that holds `file`, with the journal beside it.
    fn slot(&self, file: &[u8]) -> (tempfile::TempDir, PathBuf) {
        let (folder, path) = place();
        std::fs::write(&path, file).unwrap();
        std::fs::write(journal_path(&path), &self.journal).unwrap();
        (folder, path)
    }

    /// Saves that cloud sync might bring, with their hashes: later ones of the same ground, one
    /// that another machine made from the same start, and those of other ground.
    fn strangers<G: Ground>(&self) -> Vec<(Vec<u8>, u64)> {
        let mut strangers = Vec::new();
        for start in [Some(&self.files[1]), Some(&self.files[0]), None] {
            let (_folder, path) = place();
            match start {
                Some(file) => std::fs::write(&path, file).unwrap(),
                None => G::new(2).save(Some(&path)).unwrap(),
            }
            let mut ground = G::open(&path).unwrap();
            for place in [20.0, 200.0] {
                ground.dig(place);
                ground.save(None).unwrap();
                strangers.push((read(&path), ground.hash()));
            }
        }
        strangers
    }
}

#[test]
fn the_journal_of_a_killed_save_is_never_applied_to_another_file() {
    fn check<G: Ground>() {
        let killed = Killed::new::<G>();
        for (file, hash) in killed.strangers::<G>() {
            let (_folder, path) = killed.slot(&file);
            let mut ground = G::open(&path).unwrap();
            assert!(ground.hash() == hash && read(&path) == file);
            ground.dig(100.0);
            ground.save(None).unwrap();
            assert_eq!(G::open(&path).unwrap().hash(), ground.hash());
            assert!(neighbours(&path) == [&killed.journal[..]], "the journal was destroyed");
        }
    }
    check::<World>();
    check::<Terrain>();
}

#[test]
fn a_journal_recovers_its_own_file_whichever_pages_were_written() {
    fn check<G: Ground>() {
        let (killed, random) = (Killed::new::<G>(), &mut Random(4));
        let pages = killed.files[1].len() / PAGE;
        let mut files: Vec<_> = (0..=pages).map(|end| killed.torn(|page| page < end)).collect();
        files.extend((0..20).map(|_| killed.torn(|_| random.one_in(2))));
        let mut outcomes = [0; 2];
        for file in files {
            let (_folder, path) = killed.slot(&file);
            let mut ground = G::open(&path).unwrap();
            outcomes[killed.hashes.iter().position(|&hash| hash == ground.hash()).unwrap()] += 1;
            assert!(!journal_path(&path).exists());
            assert!(ground.hash() == killed.hashes[1] || neighbours(&path).is_empty());
            ground.dig(100.0);
            ground.save(None).unwrap();
            assert_eq!(G::open(&path).unwrap().hash(), ground.hash());
        }
        assert!(outcomes[0] > 10 && outcomes[1] > 0, "{outcomes:?}");
    }
    check::<World>();
    check::<Terrain>();
}

/// The first release wrote to the file all through a large save, so its journals have many parts.
#[test]
fn a_journal_in_many_parts_recovers_its_own_file() {
    let ((_folder, path), (_other, copy), world) = (place(), place(), world(FLAT, 0));
    world.apply(Edit::crater([0.0; 2], 200.0)).unwrap();
    world.save_as(&path).unwrap();
    let (before, writer) = (read(&path), rusqlite::Connection::open(&path).unwrap());
    let rewrite = "PRAGMA cache_size = 10; BEGIN; UPDATE records SET body = randomblob(3000)";
    writer.execute_batch(rewrite).unwrap();
    std::fs::copy(&path, &copy).unwrap();
    std::fs::copy(journal_path(&path), journal_path(&copy)).unwrap();
    assert!(read(&copy) != before);
    assert_eq!(World::open(&copy).unwrap().hash(), world.hash());
    assert!(read(&copy) == before && neighbours(&copy).is_empty());
}

#[test]
fn a_journal_beside_a_file_that_is_refused_leaves_both_untouched() {
    let killed = Killed::new::<World>();
    let (_folder, newer) = place();
    std::fs::write(&newer, &killed.files[1]).unwrap();
    sql(&newer, "PRAGMA user_version = 3");
    let (later, _) = killed.strangers::<World>().swap_remove(1);
    for (file, words) in [
        (&read(&newer)[..], "newer release"),
        (&later[..later.len() - PAGE], "damaged"),
        (b"", "not a Terrane save"),
        (&[b'x'; 3 * PAGE], "not a Terrane save"),
    ] {
        let (_folder, path) = killed.slot(file);
        for error in [World::open(&path).unwrap_err(), world(FLAT, 0).save_as(&path).unwrap_err()] {
            assert!(error.to_string().contains(words), "{error}");
        }
        assert!(read(&path) == file && read(&journal_path(&path)) == killed.journal);
    }
}

#[test]
fn a_journal_that_was_set_aside_still_recovers_the_file_that_was_moved_away() {
    let killed = Killed::new::<World>();
    let (_folder, path) = killed.slot(&killed.torn(|page| page % 2 == 0));
    let (_elsewhere, moved) = place();
    std::fs::rename(&path, &moved).unwrap();
    let other = <World as Ground>::new(2);
    other.save_as(&path).unwrap();
    assert_eq!(World::open(&path).unwrap().hash(), other.hash());
    assert!(World::open(&moved).is_err());
    std::fs::write(journal_path(&moved), &neighbours(&path)[0]).unwrap();
    assert_eq!(World::open(&moved).unwrap().hash(), killed.hashes[0]);
}

#[test]
fn a_world_that_is_already_open_applies_no_foreign_journal_either() {
    let killed = Killed::new::<World>();
    for (file, _) in killed.strangers::<World>() {
        for reads_first in [false, true] {
            let (_folder, path) = place();
            std::fs::write(&path, &killed.files[0]).unwrap();
            let world = World::open_with(&path, &cramped()).unwrap();
            std::fs::write(&path, &file).unwrap();
            std::fs::write(journal_path(&path), &killed.journal).unwrap();
            if reads_first {
                drop(world.patch(Area::around([0.0; 2], 60.0), 1.0));
            }
            world.set_data("score", Some(b"1")).unwrap();
            assert_eq!(world.save().unwrap_err().kind(), ErrorKind::Conflict);
            assert!(read(&path) == file);
        }
    }
}

#[test]
fn programs_that_open_a_killed_save_at_once_all_recover_it() {
    let killed = Killed::new::<World>();
    for _ in 0..10 {
        let (_folder, path) = killed.slot(&killed.torn(|page| page % 2 == 0));
        std::thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| assert_eq!(World::open(&path).unwrap().hash(), killed.hashes[0]));
            }
        });
        assert!(neighbours(&path).is_empty());
    }
}

/// As sync tools do it: under another name, and then renamed.
#[cfg(unix)]
fn replace(path: &Path, contents: &[u8]) {
    std::fs::write(path.with_extension("part"), contents).unwrap();
    std::fs::rename(path.with_extension("part"), path).unwrap();
}

#[cfg(unix)]
#[test]
fn a_save_that_was_replaced_by_an_identical_copy_can_still_be_written() {
    fn check<G: Ground>() {
        let ((folder, path), mut ground) = (place(), G::new(1));
        ground.save(Some(&path)).unwrap();
        ground = G::open(&path).unwrap();
        for place in [0.0, 30.0, 200.0, 10.0] {
            replace(&path, &read(&path));
            ground.dig(place);
            ground.save((place > 100.0).then_some(&path)).unwrap();
            assert_eq!(G::open(&path).unwrap().hash(), ground.hash());
        }
        ground.save(Some(&folder.path().join("copy.terrane"))).unwrap();
    }
    check::<World>();
    check::<Terrain>();
}

#[cfg(unix)]
#[test]
fn a_save_that_was_replaced_or_deleted_says_so_and_loses_nothing() {
    fn check<G: Ground>() {
        let killed = Killed::new::<G>();
        let cut_off = &killed.files[0][..killed.files[0].len() - PAGE];
        for (other, words) in [
            (Some(&killed.files[1][..]), "another program"),
            (Some(cut_off), "damaged"),
            (None, "moved or deleted"),
        ] {
            let (folder, path) = place();
            std::fs::write(&path, &killed.files[0]).unwrap();
            let mut ground = G::open(&path).unwrap();
            match other {
                Some(other) => replace(&path, other),
                None => std::fs::remove_file(&path).unwrap(),
            }
            ground.dig(200.0);
            let (error, hash) = (ground.save(None).unwrap_err(), ground.hash());
            assert!(error.to_string().contains(words), "{error}");
            assert!(std::fs::read(&path).ok().as_deref() == other);
            let new = other.map_or(path, |_| folder.path().join("new.terrane"));
            ground.save(Some(&new)).unwrap();
            assert_eq!(G::open(&new).unwrap().hash(), hash);
        }
    }
    check::<World>();
    check::<Terrain>();
}

/// Craters 40 m apart, in rows of 55.
fn battlefield(count: u32, settings: &OpenSettings) -> World {
    let world = World::from_recipe_with(terrane::Recipe::from_toml(FLAT).unwrap(), settings);
    let world = world.unwrap();
    for number in 0..count {
        let at = [number % 55, number / 55].map(|line| f64::from(line) * 40.0);
        world.apply(Edit::crater(at, 10.0)).unwrap();
    }
    world
}

#[test]
fn three_thousand_craters_can_be_saved_elsewhere_after_a_second_handle_saves_one_more() {
    let (folder, path) = place();
    battlefield(3000, &settings_for(0, Simd::Auto)).save_as(&path).unwrap();
    let [first, second] = [(); 2].map(|()| World::open(&path).unwrap());
    first.apply(Edit::crater([-500.0; 2], 10.0)).unwrap();
    first.set_data("score", Some(b"12")).unwrap();
    second.apply(Edit::crater([40.0; 2], 10.0)).unwrap();
    second.save().unwrap();
    assert_eq!(first.save().unwrap_err().kind(), ErrorKind::Conflict);
    first.save_as(folder.path().join("mine.terrane")).unwrap();

    let mine = World::open(folder.path().join("mine.terrane")).unwrap();
    assert_eq!((mine.hash(), mine.data("score")), (first.hash(), Some(b"12".into())));
    let heights = [-500.0, 0.0, 40.0, 80.0].map(|c| mine.height([c; 2]).unwrap().unwrap());
    assert_eq!(heights, [6.0, 6.0, 2.0, 6.0]);
    assert_eq!(first.lost_areas(), [0.0, 32.0].map(|z| Area::new([0.0, z], [64.0, z + 32.0])));
}

#[test]
fn far_ground_that_another_program_overwrote_is_rebuilt_and_nothing_is_lost() {
    let ((folder, path), twin) = (place(), battlefield(30, &settings_for(0, Simd::Auto)));
    twin.save_as(&path).unwrap();
    let [first, second] = [(); 2].map(|()| World::open_with(&path, &cramped()).unwrap());
    // It shares no finest tile with the others, but coarser ones.
    second.apply(Edit::crater([64.0, 128.0], 30.0)).unwrap();
    second.save().unwrap();
    for world in [&first, &twin] {
        world.apply(Edit::crater([128.0, 64.0], 12.0)).unwrap();
    }
    first.save_as(folder.path().join("mine.terrane")).unwrap();
    let mine = World::open(first.save_path().unwrap()).unwrap();
    assert!(mine.hash() == twin.hash() && first.lost_areas().is_empty());
    assert!(appearance(&mine, [60.0; 2]) == appearance(&twin, [60.0; 2]));
}

#[test]
fn save_as_succeeds_whichever_tiles_a_second_handle_overwrote() {
    let mut random = Random(5);
    for _ in 0..6 {
        let (folder, path) = place();
        let mut dig = |world: &World| {
            for _ in 0..12 {
                let at = [(); 2].map(|()| random.between(-150.0, 150.0));
                world.apply(Edit::crater(at, 5.0)).unwrap();
            }
        };
        let first = battlefield(0, &cramped());
        dig(&first);
        first.save_as(&path).unwrap();
        let second = World::open(&path).unwrap();
        dig(&second);
        second.save().unwrap();

        let [mine, expected] = ["mine", "twin"].map(|name| folder.path().join(name));
        first.save_as(&mine).unwrap();
        // The twin makes every coarse tile afresh.
        let twin = battlefield(0, &settings_for(0, Simd::Auto));
        twin.take_over_from(&first).unwrap();
        twin.save_as(&expected).unwrap();
        assert!(tiles(&mine) == tiles(&expected) && !first.lost_areas().is_empty());
    }
}

/// Every record of edited ground, at every level.
fn tiles(path: &Path) -> Vec<(Vec<u8>, Vec<u8>)> {
    let file = rusqlite::Connection::open(path).unwrap();
    let all = "SELECT key, body FROM records WHERE shelf = 'tile' ORDER BY key";
    let mut query = file.prepare(all).unwrap();
    query.query_map([], |row| row.try_into()).unwrap().map(Result::unwrap).collect()
}

#[test]
fn save_as_names_what_it_could_not_keep_and_keeps_the_rest() {
    let again = Edit::crater([400.0, 0.0], 10.0);
    let edit_it = |path: &Path| {
        let second = World::open(path).unwrap();
        second.apply(&again).unwrap();
        second.save().unwrap();
    };
    let put_another_world = |path: &Path| {
        let other = <World as Ground>::new(2);
        other.apply(Edit::crater([400.0, 0.0], 30.0)).unwrap();
        other.save_as(path).unwrap();
    };
    let ruin_it = |path: &Path| std::fs::write(path, "ruined").unwrap();
    let harms =
        [(&edit_it as &dyn Fn(&Path), true), (&put_another_world, false), (&ruin_it, false)];
    for (harm, is_same_world) in harms {
        let (folder, path) = place();
        battlefield(30, &cramped()).save_as(&path).unwrap();
        let first = World::open_with(&path, &cramped()).unwrap();
        let twin = battlefield(if is_same_world { 30 } else { 0 }, &cramped());
        for world in [&first, &twin] {
            world.apply(Edit::crater([100.0, 200.0], 30.0)).unwrap();
        }
        first.set_data("score", Some(b"12")).unwrap();
        harm(&path);
        let [mine, expected] = ["mine", "twin"].map(|name| folder.path().join(name));
        // The second is asked for before the first has found the loss.
        let savings = [first.start_save_as(&mine).unwrap(), first.start_save().unwrap()];
        savings.into_iter().for_each(|saving| saving.wait().unwrap());

        let is_lost = |x: f64| first.lost_areas().iter().any(|area| area.contains([x, 0.0]));
        assert!(is_lost(400.0) && is_lost(0.0) != is_same_world);
        assert!(first.lost_areas().iter().all(|area| area.max[1] <= 32.0));
        if is_same_world {
            twin.apply(&again).unwrap();
        }
        twin.save_as(&expected).unwrap();
        assert!(tiles(&mine) == tiles(&expected) && !first.has_unsaved_changes());
        let mine = World::open(mine).unwrap();
        assert_eq!((mine.hash(), mine.data("score")), (first.hash(), Some(b"12".into())));
    }
}

#[test]
fn a_stream_shows_the_ground_that_took_the_place_of_lost_edits() {
    let ((folder, path), other) = (place(), battlefield(10, &cramped()));
    other.save_as(&path).unwrap();
    let world = World::open_with(&path, &cramped()).unwrap();
    let settings = lod(&[40.0, 80.0], Some(300.0));
    let (mut stream, mut host) = (Stream::new(&world, settings.clone()).unwrap(), Host::default());
    stream.add_observer(Observer::camera([0.0; 3])).unwrap();
    host.apply(stream.load());
    for x in [0.0, 240.0] {
        other.apply(Edit::crater([x, 0.0], 12.0)).unwrap();
    }
    other.save().unwrap();
    world.save_as(folder.path().join("mine.terrane")).unwrap();
    host.apply(stream.load());
    host.assert_watertight(1.0, 256.0, None);
    let ground = |stream: &Stream| {
        let shown = stream.shown().into_iter();
        shown.map(|chunk| chunk.mesh.positions().to_vec()).collect::<Vec<_>>()
    };
    assert!(!world.lost_areas().is_empty());
    assert!(ground(&stream) == ground(&loaded(&world, settings, [0.0; 3]).0));
}

#[test]
fn explored_ground_of_a_world_that_took_over_the_slot_is_never_recalled() {
    let (folder, path) = place();
    let [own, other] = [1, 2].map(|seed| format!("seed = {seed}\n{HILLS}"));
    let explore_and_save = |recipe: &str| {
        let world = world(recipe, 0);
        world.keep_explored(usize::MAX);
        let seen = appearance(&world, [0.0; 2]);
        world.save_as(&path).map(|()| seen).unwrap()
    };
    let seen = explore_and_save(&own);
    let first = World::open(&path).unwrap();
    assert!(explore_and_save(&other) != seen);
    first.save_as(folder.path().join("mine.terrane")).unwrap();
    assert!(appearance(&first, [0.0; 2]) == seen);
    assert!(appearance(&World::open(first.save_path().unwrap()).unwrap(), [0.0; 2]) == seen);
}

#[test]
fn a_paged_out_tile_is_read_while_a_save_is_under_way() {
    let ((_folder, path), world) = (place(), battlefield(30, &cramped()));
    world.save_as(&path).unwrap();
    world.apply(Edit::crater([0.0, 300.0], 10.0)).unwrap();
    // As a slow disk would, this keeps the file locked and the save from ending.
    let holder = rusqlite::Connection::open(&path).unwrap();
    holder.execute_batch("BEGIN EXCLUSIVE").unwrap();
    let saving = world.start_save().unwrap();
    for number in 0..30 {
        assert_eq!(world.height([f64::from(number) * 40.0, 0.0]), Ok(Some(6.0)));
    }
    assert!(!saving.is_done());
    drop(holder);
    saving.wait().unwrap();
    assert_eq!(World::open(&path).unwrap().hash(), world.hash());
}

#[test]
fn tiles_that_are_read_during_constant_saving_are_the_right_ones() {
    let ((_folder, path), random) = (place(), &mut Random(6));
    let [world, twin] =
        [cramped(), settings_for(0, Simd::Auto)].map(|caps| battlefield(110, &caps));
    world.save_as(&path).unwrap();
    for _ in 0..12 {
        for _ in 0..10 {
            let edit = Edit::crater([random.between(0.0, 2200.0), 20.0], random.between(3.0, 50.0));
            assert_eq!(world.apply(&edit), twin.apply(&edit));
        }
        let saving = world.start_save().unwrap();
        while !saving.is_done() {
            let point = [random.between(0.0, 2200.0), random.between(-10.0, 50.0)];
            assert_eq!(world.height(point), twin.height(point));
        }
        saving.wait().unwrap();
    }
    assert_eq!(World::open(&path).unwrap().hash(), twin.hash());
}
