//! Opening, saving and recovering documents.

mod open;
mod recovery;
mod save;

use bevy::prelude::*;

pub use open::Opening;
pub use recovery::{Recovery, Slot};
pub use save::Saving;

use crate::Stage;
use crate::args::Args;
use crate::input::Action;
use crate::notices::Notices;

pub fn plugin(app: &mut App) {
    let args = app.world().resource::<Args>().clone();
    app.insert_resource(Recovery::new(args.recovery))
        .init_resource::<Opening>()
        .init_resource::<Saving>()
        .add_systems(
            Update,
            (save::on_request, save::back_up, open::start, open::finish)
                .chain()
                .in_set(Stage::Files),
        )
        .add_systems(Last, save::on_exit.after(bevy::window::ExitSystems));
    if let Some(world) = args.world {
        app.add_systems(Startup, mention_unsaved_work);
        app.add_systems(Startup, move |mut actions: MessageWriter<Action>| {
            actions.write(Action::Open(world.clone(), args.reading.clone()));
        });
    }
}

/// The start screen, which would offer it, is being skipped.
fn mention_unsaved_work(recovery: Res<Recovery>, mut notices: ResMut<Notices>) {
    if let Some(found) = recovery.found.first() {
        notices.news(format!(
            "Work on {} was left unsaved. Press Start to recover it.",
            found.note.name
        ));
    }
}
