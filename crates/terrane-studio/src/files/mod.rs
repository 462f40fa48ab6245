//! Opening and saving documents.

mod open;
mod save;

use bevy::prelude::*;
use bevy_terrane::Terrain;

pub use open::Opening;
pub use save::Saving;

use crate::args::Args;
use crate::input::Action;
use crate::notices::Notices;
use crate::recovery::Recovery;
use crate::schedule::StudioSet;

pub fn plugin(app: &mut App) {
    let args = app.world().resource::<Args>().clone();
    app.insert_resource(Recovery::new(args.recovery))
        .init_resource::<Opening>()
        .init_resource::<Saving>()
        .add_systems(
            Update,
            (
                save::on_request,
                save::back_up,
                open::start,
                open::finish.run_if(not(is_regenerating)),
                quit,
            )
                .chain()
                .in_set(StudioSet::Files),
        )
        .add_systems(Last, save::on_exit.after(bevy::window::ExitSystems));
    if let Some(world) = args.world {
        app.add_systems(Startup, mention_unsaved_work);
        app.add_systems(Startup, move |mut actions: MessageWriter<Action>| {
            actions.write(Action::Open(world.clone(), args.flags.clone()));
        });
    }
}

/// For when the start screen, which offers that work, is skipped.
fn mention_unsaved_work(recovery: Res<Recovery>, mut notices: ResMut<Notices>) {
    if let Some(found) = recovery.found.first() {
        notices.info(format!(
            "Work on {} was left unsaved. Press Start to recover it.",
            found.note.name
        ));
    }
}

/// Whether a changed recipe is still on its way to the screen. A save would lack it.
fn is_regenerating(land: Query<&Terrain>) -> bool {
    land.iter().any(|terrain| terrain.world().is_some() && terrain.is_opening())
}

fn quit(
    mut actions: MessageReader<Action>,
    land: Query<&Terrain>,
    mut notices: ResMut<Notices>,
    mut asked: Local<usize>,
    mut exit: MessageWriter<AppExit>,
) {
    *asked += actions.read().filter(|action| matches!(action, Action::Quit)).count();
    match *asked {
        0 => {}
        1 if is_regenerating(land) => {
            notices.info("Quitting once the new recipe is ready. Quit again to go without it.");
        }
        _ => drop(exit.write(AppExit::Success)),
    }
}
