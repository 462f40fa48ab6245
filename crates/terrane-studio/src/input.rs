//! The pointer over the view, the keys, and the commands that panels and keys share.

use std::path::PathBuf;

use bevy::ecs::system::SystemParam;
use bevy::platform::collections::HashSet;
use bevy::prelude::*;
use bevy::window::WindowCloseRequested;
use bevy_egui::input::EguiWantsInput;
use terrane::internals::flags::OpenFlags;

use crate::args::{Args, Overlay};
use crate::document::{Document, Kind, WorldCamera};
use crate::schedule::StudioSet;

pub fn plugin(app: &mut App) {
    let overlays = app.world().resource::<Args>().overlay.iter().copied().collect();
    app.add_message::<Action>()
        .init_resource::<Pointer>()
        .insert_resource(Overlays(overlays))
        .add_systems(Update, (shortcuts, window_events).in_set(StudioSet::Input));
}

#[derive(Message, Clone, Debug)]
pub enum Action {
    Open(PathBuf, OpenFlags),
    /// Opens the unsaved work in this file of the recovery folder.
    Recover(PathBuf),
    /// Goes to the start screen.
    Close,
    /// Without a path, to the document's own file. If it has none, the user is asked for one.
    Save(Option<PathBuf>),
    /// Likewise.
    WriteRecipe(Option<PathBuf>),
    /// Makes this picture the stamp brush's.
    UseStamp(PathBuf),
    /// Makes this OBJ or glTF file the Build tool's model.
    UseModel(PathBuf),
    ChooseFile(FilePurpose),
    /// Opens or closes the export window.
    Export,
    /// Takes the camera to the nearest cave that it has not been taken to.
    GoToCave,
    Undo,
    Redo,
    Screenshot,
    TogglePanels,
    Quit,
}

/// What a file is being chosen for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FilePurpose {
    Open,
    Save,
    WriteRecipe,
    Stamp,
    Model,
}

/// What the mouse did over the view in the last frame. The panels fill it in, so a drag that
/// starts on one of them never gets here.
#[derive(Resource, Default)]
pub struct Pointer {
    /// In the window's logical pixels, if it is over the view.
    pub position: Option<Vec2>,
    /// Whether the left button went down.
    pub has_pressed: bool,
    pub is_held: bool,
    /// A drag with the right button, in logical pixels.
    pub turn: Vec2,
    /// A drag with the middle button.
    pub pan: Vec2,
    /// About 1 for each notch of the wheel, away from the user.
    pub zoom: f32,
}

impl Pointer {
    pub fn ray(&self, (camera, transform): (&Camera, &GlobalTransform)) -> Option<Ray3d> {
        camera.viewport_to_world(transform, self.position?).ok()
    }
}

pub type WorldView<'w, 's> =
    Single<'w, 's, (&'static Camera, &'static GlobalTransform), With<WorldCamera>>;

#[derive(Resource)]
pub struct Overlays(HashSet<Overlay>);

impl Overlays {
    pub fn has(&self, overlay: Overlay) -> bool {
        self.0.contains(&overlay)
    }

    pub fn toggle(&mut self, overlay: Overlay) {
        if !self.0.remove(&overlay) {
            // Both of these colour the ground.
            let tints = [Overlay::Quadtree, Overlay::Biomes];
            self.0.retain(|other| !(tints.contains(other) && tints.contains(&overlay)));
            self.0.insert(overlay);
        }
    }
}

/// The keyboard, unless a text field has it.
#[derive(SystemParam)]
pub struct Keys<'w> {
    keys: Res<'w, ButtonInput<KeyCode>>,
    egui: Res<'w, EguiWantsInput>,
}

impl Keys<'_> {
    /// A whole press may fit in one slow frame, so one that has just ended counts too.
    fn was_down(&self, any: &[KeyCode]) -> bool {
        !self.egui.wants_keyboard_input()
            && any.iter().any(|&key| self.keys.pressed(key) || self.keys.just_released(key))
    }

    fn has_control(&self) -> bool {
        use KeyCode::{ControlLeft, ControlRight, SuperLeft, SuperRight};
        self.was_down(&[ControlLeft, ControlRight, SuperLeft, SuperRight])
    }

    pub fn has_shift(&self) -> bool {
        self.was_down(&[KeyCode::ShiftLeft, KeyCode::ShiftRight])
    }

    pub fn tapped(&self, key: KeyCode) -> bool {
        !self.egui.wants_keyboard_input() && !self.has_control() && self.keys.just_pressed(key)
    }

    /// Which of the keys 1 to 9 and 0 was tapped, counted from 0.
    pub fn digit(&self) -> Option<usize> {
        use KeyCode::*;
        [Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9, Digit0]
            .into_iter()
            .position(|key| self.tapped(key))
    }

    /// What `[` and `]` multiply a brush's radius by.
    pub fn resize(&self) -> f64 {
        let steps = [KeyCode::BracketLeft, KeyCode::BracketRight].map(|key| self.tapped(key));
        1.25_f64.powi(i32::from(steps[1]) - i32::from(steps[0]))
    }

    /// Right, up and back, each -1, 0 or 1.
    pub fn movement(&self) -> Vec3 {
        use KeyCode::*;
        let axis = |less: &[KeyCode], more: &[KeyCode]| {
            f32::from(self.was_down(more)) - f32::from(self.was_down(less))
        };
        if self.has_control() {
            return Vec3::ZERO;
        }
        vec3(
            axis(&[KeyA, ArrowLeft], &[KeyD, ArrowRight]),
            axis(&[KeyQ], &[KeyE]),
            axis(&[KeyW, ArrowUp], &[KeyS, ArrowDown]),
        )
    }
}

fn shortcuts(keys: Keys, mut actions: MessageWriter<Action>) {
    for &key in keys.keys.get_just_pressed() {
        let action = match (key, keys.has_control(), keys.has_shift()) {
            (KeyCode::KeyO, true, _) => Action::ChooseFile(FilePurpose::Open),
            (KeyCode::KeyS, true, false) => Action::Save(None),
            (KeyCode::KeyS, true, true) => Action::ChooseFile(FilePurpose::Save),
            (KeyCode::KeyZ, true, false) => Action::Undo,
            (KeyCode::KeyZ, true, true) | (KeyCode::KeyY, true, _) => Action::Redo,
            (KeyCode::F1, ..) => Action::TogglePanels,
            (KeyCode::F12, ..) => Action::Screenshot,
            (KeyCode::KeyQ, true, _) => Action::Quit,
            _ => continue,
        };
        actions.write(action);
    }
}

fn window_events(
    mut drops: MessageReader<FileDragAndDrop>,
    mut closes: MessageReader<WindowCloseRequested>,
    document: Option<Res<Document>>,
    mut actions: MessageWriter<Action>,
) {
    let is_land = document.is_some_and(|own| own.kind == Kind::Land);
    actions.write_batch(closes.read().map(|_| Action::Quit));
    for drop in drops.read() {
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = drop {
            let is_of =
                |kind: &str| path_buf.extension().is_some_and(|own| own.eq_ignore_ascii_case(kind));
            actions.write(match ["obj", "glb", "gltf"].into_iter().any(is_of) && is_land {
                true => Action::UseModel(path_buf.clone()),
                false => Action::Open(path_buf.clone(), OpenFlags::default()),
            });
        }
    }
}
