//! Joins the toolbar, the pointer and Godot's history.

use godot::classes::editor_plugin::{AfterGuiInput, CustomControlContainer};
use godot::classes::object::ConnectFlags;
use godot::classes::{
    Camera3D, Control, EditorPlugin, EditorProperty, IEditorPlugin, Input, InputEvent,
    InputEventKey, InputEventMouse, InputEventMouseButton,
};
use godot::global::{Key, MouseButton};
use godot::prelude::*;
use terrane::World;

use super::brush::{Aim, Brush, Tool};
use super::camera;
use super::cursor::Pointer;
use super::export::TerraneExportPlugin;
use super::stroke::Stroke;
use super::tick_boxes;
use super::toolbar::Toolbar;
use crate::origin::Origin;
use crate::report::{log, logged};
use crate::terrain::Terrane3D;

const MENU: CustomControlContainer = CustomControlContainer::SPATIAL_EDITOR_MENU;

/// The editor's brushes for a [Terrane3D]. It adds itself.
#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
struct TerraneEditorPlugin {
    base: Base<EditorPlugin>,
    toolbar: Option<Toolbar>,
    export: Option<Gd<TerraneExportPlugin>>,
    /// The terrain that last entered the tree, and the address of its recipe when the camera was last checked.
    shown: Option<(InstanceId, usize)>,
    selected: Option<InstanceId>,
    pointer: Option<Pointer>,
    aim: Option<Aim>,
    /// What `aim` was found for. A ray over ground that is not loaded is slow.
    aimed: Option<(Vector2, Transform3D, u64)>,
    /// The height of the last aim.
    level: Option<f64>,
    stroke: Option<Stroke>,
}

#[godot_api]
impl IEditorPlugin for TerraneEditorPlugin {
    fn enter_tree(&mut self) {
        let (mut toolbar, export) = (Toolbar::new(), TerraneExportPlugin::new_gd());
        toolbar.go.connect("pressed", &self.base().callable("_go_to_ground"));
        toolbar.clear.connect("pressed", &self.base().callable("_clear_edits"));
        let listener = self.base().callable("_on_node_added");
        {
            let mut base = self.base_mut();
            // Deferred, since nodes may enter while the plugin is busy.
            base.get_tree().connect_flags("node_added", &listener, ConnectFlags::DEFERRED);
            base.add_control_to_container(MENU, &toolbar.row);
            base.add_export_plugin(&export);
            // After the viewports have moved their cameras.
            base.set_process_priority(1);
        }
        (self.toolbar, self.export) = (Some(toolbar), Some(export));
    }

    fn exit_tree(&mut self) {
        let Some((toolbar, export)) = self.toolbar.take().zip(self.export.take()) else { return };
        let listener = self.base().callable("_on_node_added");
        let mut base = self.base_mut();
        base.get_tree().disconnect("node_added", &listener);
        base.remove_export_plugin(&export);
        base.remove_control_from_container(MENU, &toolbar.row);
        toolbar.row.free();
    }

    fn get_plugin_name(&self) -> GString {
        "Terrane".into()
    }

    fn handles(&self, object: Gd<Object>) -> bool {
        object.try_cast::<Terrane3D>().is_ok()
    }

    fn edit(&mut self, object: Option<Gd<Object>>) {
        self.finish_stroke();
        self.selected = object.map(|own| own.instance_id());
        (self.pointer, self.aim) = (None, None);
        if let Some(id) = self.selected.filter(|id| self.shown.is_none_or(|own| own.0 != *id)) {
            self.shown = Some((id, 0));
        }
    }

    fn make_visible(&mut self, visible: bool) {
        self.toolbar.iter_mut().for_each(|own| own.row.set_visible(visible));
    }

    fn apply_changes(&mut self) {
        self.finish_stroke();
    }

    fn process(&mut self, seconds: f64) {
        self.mind_camera();
        let ground = self.ground();
        if let Some(toolbar) = self.toolbar.as_mut().filter(|own| own.row.is_visible()) {
            toolbar.fit_to(ground.as_ref().map(|(world, _)| world));
        }
        let hovered = self.base().get_viewport().and_then(|own| own.gui_get_hovered_control());
        if self.stroke.is_none() {
            self.pointer.take_if(|own| hovered.is_some_and(|control| !own.is_in_view_of(&control)));
        } else if !Input::singleton().is_mouse_button_pressed(MouseButton::LEFT) {
            // Another window took the release.
            self.finish_stroke();
        }
        self.take_aim();
        self.work(|stroke, world, brush, aim| stroke.hold(world, brush, aim, seconds));
    }

    fn forward_3d_gui_input(
        &mut self,
        camera: Option<Gd<Camera3D>>,
        event: Option<Gd<InputEvent>>,
    ) -> i32 {
        let has_brush = self.toolbar.as_ref().is_some_and(|own| own.tool() != Tool::Select);
        let is_taken = camera.zip(event).filter(|_| has_brush).is_some_and(|(camera, event)| {
            match event.try_cast::<InputEventMouse>() {
                Ok(mouse) => self.on_mouse(camera, mouse),
                Err(other) => other.try_cast().is_ok_and(|key| self.on_key(&key)),
            }
        });
        if is_taken { AfterGuiInput::STOP } else { AfterGuiInput::PASS }.ord()
    }

    fn forward_3d_draw_over_viewport(&mut self, overlay: Option<Gd<Control>>) {
        if let (Some(mut overlay), Some(pointer), Some(aim)) = (overlay, &self.pointer, self.aim)
            && pointer.is_in_view_of(&overlay)
            && let (Some((world, origin)), Some(brush)) = (self.ground(), self.brush())
        {
            let start = self.stroke.as_ref().map(|own| own.start);
            pointer.draw(&mut overlay, (&world, origin), &brush, aim, start);
        }
    }
}

#[godot_api]
impl TerraneEditorPlugin {
    #[func]
    fn _on_node_added(&mut self, node: Variant) {
        // It may have been freed by now.
        let Ok(node) = node.try_to::<Gd<Node>>() else { return };
        match node.try_cast::<Terrane3D>().map_err(Gd::try_cast::<EditorProperty>) {
            Ok(terrain) => self.shown = Some((terrain.instance_id(), 0)),
            Err(Ok(mut row)) if tick_boxes::needs_help(&row) => {
                let on_tick = self.base().callable("_on_tick").bind(vslice![row]);
                if !row.is_connected("property_checked", &on_tick) {
                    row.connect("property_checked", &on_tick);
                }
            }
            Err(_) => {}
        }
    }

    #[func(gd_self)]
    fn _on_tick(_own: Gd<Self>, property: StringName, is_ticked: bool, row: Gd<EditorProperty>) {
        tick_boxes::tick(row, &property, is_ticked);
    }

    #[func]
    fn _go_to_ground(&mut self) {
        let Some((world, origin)) = self.ground() else { return };
        let _reentrant = self.base_mut();
        logged(camera::go_to_start(&world, origin));
    }

    #[func]
    fn _clear_edits(&mut self) {
        let (Some(terrain), Some(mut history)) = (self.terrain(), self.base().get_undo_redo())
        else {
            return;
        };
        let (before, _reentrant) = (terrain.get("scene_edits"), self.base_mut());
        if before.booleanize() {
            history.create_action_ex("Terrain: Clear Edits").custom_context(&terrain).done();
            history.add_do_property(&terrain, "scene_edits", &PackedByteArray::new().to_variant());
            history.add_undo_property(&terrain, "scene_edits", &before);
            history.commit_action();
        }
    }
}

impl TerraneEditorPlugin {
    fn terrain(&self) -> Option<Gd<Terrane3D>> {
        Gd::try_from_instance_id(self.selected?).ok()
    }

    /// Of the selected terrain. Do not keep it.
    fn ground(&self) -> Option<(World, Origin)> {
        ground_of(self.selected?)
    }

    fn brush(&self) -> Option<Brush> {
        let has_shift = self.pointer.as_ref().is_some_and(|own| own.has_shift);
        Some(self.toolbar.as_ref()?.brush(has_shift)).filter(|own| own.tool != Tool::Select)
    }

    fn mind_camera(&mut self) {
        let Some((id, checked)) = self.shown else { return };
        let Some((world, origin)) = ground_of(id) else { return };
        let address = std::ptr::from_ref(world.recipe()).addr();
        self.shown = Some((id, address));
        // Moving a camera sends its viewport input, which comes back here.
        let _reentrant = self.base_mut();
        if address != checked {
            logged(camera::keep_in_the_open(&world, origin));
        }
        camera::see_far(&world);
    }

    /// Gives whether the editor should be kept from the event.
    fn on_mouse(&mut self, camera: Gd<Camera3D>, event: Gd<InputEventMouse>) -> bool {
        let (position, has_shift) = (event.get_position(), event.is_shift_pressed());
        self.pointer = Some(Pointer { camera, position, has_shift });
        let button = event.try_cast::<InputEventMouseButton>().ok();
        let Some(button) = button.filter(|own| own.get_button_index() == MouseButton::LEFT) else {
            return self.stroke.is_some();
        };
        self.take_aim();
        if !button.is_pressed() {
            let had_stroke = self.stroke.is_some();
            self.work(Stroke::release);
            self.finish_stroke();
            return had_stroke;
        }
        // Some schemes of navigation use Alt and the left button.
        if !button.is_alt_pressed() {
            self.start_stroke();
        }
        !button.is_alt_pressed()
    }

    fn on_key(&mut self, event: &Gd<InputEventKey>) -> bool {
        let Some(toolbar) = self.toolbar.as_mut().filter(|_| event.is_pressed()) else {
            return false;
        };
        match event.get_keycode() {
            Key::BRACKETLEFT => toolbar.resize(1.0 / 1.2),
            Key::BRACKETRIGHT => toolbar.resize(1.2),
            Key::ESCAPE => {
                toolbar.put_down();
                self.finish_stroke();
            }
            _ => return false,
        }
        self.base().update_overlays();
        self.base().get_viewport().into_iter().for_each(|mut own| own.set_input_as_handled());
        true
    }

    fn take_aim(&mut self) {
        let all = self.pointer.clone().zip(self.ground()).zip(self.brush());
        let Some(((pointer, (world, origin)), brush)) = all else {
            if self.aimed.take().is_some() {
                self.aim = None;
                self.base().update_overlays();
            }
            return;
        };
        let state = Some((
            pointer.position,
            pointer.camera.get_global_transform(),
            world.edits().revision(),
        ));
        if std::mem::replace(&mut self.aimed, state) != state {
            self.aim = pointer.aim(&world, origin, self.level.filter(|_| brush.tool == Tool::Hole));
            self.level = self.aim.map(|own| own.point.y).or(self.level);
            self.base().update_overlays();
        }
    }

    fn start_stroke(&mut self) {
        self.finish_stroke();
        let all = (self.terrain(), self.ground(), self.brush(), self.aim);
        let (Some(mut terrain), Some((world, _)), Some(brush), Some(aim)) = all else { return };
        if logged(terrain.bind_mut().begin_stroke()).is_some() {
            self.stroke = Some(Stroke::new(&world, brush.tool, aim));
            self.work(|stroke, world, brush, _| stroke.press(world, brush));
        }
    }

    /// An edit that fails ends the stroke.
    fn work(&mut self, step: impl FnOnce(&mut Stroke, &World, &Brush, Aim) -> terrane::Result<()>) {
        if self.stroke.is_some()
            && let (Some((world, _)), Some(brush), Some(aim)) =
                (self.ground(), self.brush(), self.aim)
            && let Some(Err(error)) = self.stroke.as_mut().map(|own| step(own, &world, &brush, aim))
        {
            log(error);
            self.finish_stroke();
        }
    }

    fn finish_stroke(&mut self) {
        let (Some(stroke), Some(mut terrain)) = (self.stroke.take(), self.terrain()) else {
            return;
        };
        let areas = stroke.areas();
        let steps = (!areas.is_empty()).then(|| logged(terrain.bind_mut().end_stroke(&areas)));
        let (Some([before, after]), Some(mut history)) =
            (steps.flatten(), self.base().get_undo_redo())
        else {
            return;
        };
        let (name, _reentrant) = (format!("Terrain: {}", stroke.tool.name()), self.base_mut());
        history.create_action_ex(&name).custom_context(&terrain).done();
        history.add_do_method(&terrain, "_restore_stroke", vslice![after]);
        history.add_undo_method(&terrain, "_restore_stroke", vslice![before]);
        history.commit_action_ex().execute(false).done();
    }
}

/// `None` unless it is a terrain in the tree, with a world.
fn ground_of(id: InstanceId) -> Option<(World, Origin)> {
    let node = Gd::<Terrane3D>::try_from_instance_id(id).ok().filter(|own| own.is_inside_tree())?;
    let terrain = node.bind();
    Some((terrain.world().ok()?.clone(), terrain.origin()))
}
