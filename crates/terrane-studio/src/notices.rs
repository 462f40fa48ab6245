//! Messages for the user.

use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy_terrane::TerrainFailed;

use crate::gpu::Adapter;
use crate::schedule::StudioSet;

/// How long a notice stays. A problem stays until it is dismissed.
const INFO_TIME: Duration = Duration::from_secs(8);
const MAX_SHOWN: usize = 4;

pub fn plugin(app: &mut App) {
    app.init_resource::<Notices>()
        .add_systems(Startup, mention_software)
        .add_systems(Update, update.in_set(StudioSet::Input));
}

pub struct Notice {
    pub text: String,
    pub is_problem: bool,
    since: Instant,
}

/// Oldest first.
#[derive(Resource, Default)]
pub struct Notices(pub Vec<Notice>);

impl Notices {
    pub fn info(&mut self, text: impl Into<String>) {
        self.add(text.into(), false);
    }

    pub fn problem(&mut self, error: anyhow::Error) {
        eprintln!("error: {error:#}");
        self.add(format!("{error:#}"), true);
    }

    fn add(&mut self, text: String, is_problem: bool) {
        self.0.retain(|notice| notice.text != text);
        self.0.push(Notice { text, is_problem, since: Instant::now() });
        self.0.drain(..self.0.len().saturating_sub(MAX_SHOWN));
    }
}

fn update(mut notices: ResMut<Notices>, mut failures: MessageReader<TerrainFailed>) {
    failures.read().for_each(|failure| notices.add(failure.reason.clone(), true));
    notices.0.retain(|notice| notice.is_problem || notice.since.elapsed() < INFO_TIME);
}

fn mention_software(adapter: Res<Adapter>, mut notices: ResMut<Notices>) {
    if adapter.is_software {
        notices.info(format!("No GPU was found. {} draws on the CPU, slowly.", adapter.name));
    }
}
