//! A stream under a brush that never rests: meshes, colliders and props all keep arriving.

use std::collections::BTreeMap;
use std::time::Duration;

use terrane::{BatchId, Change, Edit, Observer, ObserverId, PropBatch, Stream, World};

use crate::host::Host;
use crate::support::{lod, world};

const MEADOW: &str = "noise = []\nscatter = [{ prop = 'grass', density = 100, slopes = [0, 90] }]";
/// On the corner of four chunks, four colliders and four plots.
const BRUSH: [f64; 2] = [0.0; 2];

struct Game {
    world: World,
    stream: Stream,
    observer: ObserverId,
    workers: usize,
    host: Host,
    props: BTreeMap<BatchId, PropBatch>,
}

impl Game {
    fn each(observer: Observer) -> [Self; 2] {
        [0, 1].map(|workers| {
            let (world, mut settings) = (world(MEADOW, workers), lod(&[100.0], Some(300.0)));
            settings.collision_reach = 0.5;
            let mut stream = Stream::new(&world, settings).unwrap();
            let observer = stream.add_observer(observer.clone()).unwrap();
            Self { world, stream, observer, workers, host: Host::default(), props: BTreeMap::new() }
        })
    }

    /// Holds the brush, with no budget, until `is_done`.
    #[track_caller]
    fn play(&mut self, mut is_done: impl FnMut(&mut Self) -> bool) {
        let has_ended = (0..4000).any(|_| {
            // The rest of the frame, in which workers work.
            std::thread::sleep(Duration::from_millis(self.workers as u64));
            self.world.apply(Edit::Raise { at: BRUSH, radius: 20.0, height: 0.02 }).unwrap();
            let changes = Vec::from_iter(self.stream.update(Duration::ZERO));
            for change in &changes {
                match change {
                    Change::AddProps { batch, props, .. } => {
                        self.props.insert(*batch, props.clone());
                    }
                    Change::RemoveProps { batch, .. } => drop(self.props.remove(batch)),
                    _ => {}
                }
            }
            self.host.apply(changes);
            is_done(self)
        });
        assert!(has_ended, "with {} workers: {:?}", self.workers, self.stream.stats());
    }

    fn prop_height(&self, point: [f64; 2]) -> Option<f64> {
        let batch = self.props.values().find(|batch| batch.area().contains(point))?;
        batch.props().map(|prop| prop.position[1]).reduce(f64::max)
    }
}

/// One point in each quarter around the brush.
fn around(reach: f64) -> [[f64; 2]; 4] {
    [[-reach, -reach], [reach, -reach], [-reach, reach], [reach, reach]]
}

#[test]
fn ground_arrives_everywhere_and_follows_the_brush() {
    for mut game in Game::each(Observer::camera([0.0, 5.0, 0.0])) {
        for _ in 0..2 {
            let height = game.world.height(BRUSH).unwrap().unwrap() as f32;
            game.play(|game| {
                let mut points = around(1.0).into_iter().chain(around(90.0));
                let has_risen = |chunk: &terrane::ShownChunk| {
                    chunk.mesh.positions().iter().any(|position| position[1] > height)
                };
                points.all(|point| game.stream.is_ready_at(point))
                    && game.stream.shown().iter().any(has_risen)
            });
        }
        game.stream.move_observer(game.observer, [200.0, 5.0, 0.0]).unwrap();
        game.play(|game| game.stream.is_ready_at([250.0, 9.0]));
    }
}

#[test]
fn props_arrive_everywhere_and_follow_the_brush() {
    for mut game in Game::each(Observer::camera([0.0, 5.0, 0.0])) {
        game.play(|game| around(70.0).iter().all(|&point| game.prop_height(point).is_some()));
        for _ in 0..2 {
            let before = around(1.0).map(|point| game.prop_height(point));
            game.play(|game| (0..4).all(|at| game.prop_height(around(1.0)[at]) > before[at]));
        }
        game.stream.move_observer(game.observer, [100.0, 5.0, 0.0]).unwrap();
        game.play(|game| game.prop_height([200.0, 9.0]).is_some());

        game.stream.load().for_each(drop);
        for prop in game.stream.shown_props().iter().flat_map(PropBatch::props) {
            let right = game.world.prop(prop.id).unwrap().unwrap();
            assert!((prop.position[1] - right.position[1]).abs() < 1e-3);
        }
    }
}

#[test]
fn colliders_arrive_everywhere_and_follow_the_brush() {
    let solid = |game: &Game, point| {
        game.host.colliders.values().find_map(|collider| collider.height(point))
    };
    for mut game in Game::each(Observer::body([0.0; 3])) {
        for _ in 0..3 {
            let before = around(1.0).map(|point| solid(&game, point));
            game.play(|game| (0..4).all(|at| solid(game, around(1.0)[at]) > before[at]));
        }
        game.stream.set_velocity(game.observer, [300.0, 0.0, 0.0]).unwrap();
        game.play(|game| game.stream.is_solid_at([290.0, 1.0]));

        game.host.apply(game.stream.load_colliders());
        for point in around(1.0) {
            assert_eq!(solid(&game, point), game.world.height(point).unwrap());
        }
    }
}

#[test]
fn the_ground_follows_the_brush_while_thousands_of_tiles_change_elsewhere() {
    let [mut game, _] = Game::each(Observer::camera([0.0, 5.0, 0.0]));
    game.host.apply(game.stream.load());
    let mut frames = 0;
    game.play(|game| {
        // Each lies on the corner of four tiles, so a snapshot fills up within six frames.
        for at in 0..100 {
            let at = [5120.0 + 64.0 * f64::from(at), 64.0 * f64::from(frames % 8)];
            game.world.apply(Edit::Raise { at, radius: 2.0, height: 0.02 }).unwrap();
        }
        frames += 1;
        assert!(frames < 400);
        let shown = game.stream.shown();
        shown.iter().any(|chunk| chunk.mesh.positions().iter().any(|position| position[1] > 0.01))
    });
}
