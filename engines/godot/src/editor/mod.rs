//! Brushes in the editor, and the edits that a scene keeps.

mod brush;
mod camera;
mod carrier;
mod cursor;
mod export;
mod plugin;
mod scene_edits;
mod stroke;
mod tick_boxes;
mod toolbar;

pub use self::scene_edits::SceneEdits;
