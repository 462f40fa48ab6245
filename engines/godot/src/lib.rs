//! Terrane as an add-on for Godot 4. Comments on what Godot sees are the editor's help.

mod api;
mod editor;
mod engine;
mod feed;
mod image;
mod nav;
mod origin;
mod physics;
mod recipe;
mod report;
mod side;
mod terrain;
mod view;
mod workers;

#[expect(unsafe_code, reason = "Godot's entry point is a foreign interface")]
mod entry {
    use godot::prelude::*;

    struct Extension;

    // SAFETY: nothing but Godot calls it. Nodes are used from one thread at a time, and resources lock what they cache.
    #[gdextension]
    unsafe impl ExtensionLibrary for Extension {
        fn on_stage_init(stage: InitStage) {
            crate::recipe::register(stage);
        }
    }
}
