//! Draws the map: a texture for each tile and each fragment, and one mesh for the grains.

use std::collections::{BTreeMap, VecDeque};
use std::time::{Duration, Instant};

use godot::classes::image::Format;
use godot::classes::rendering_server::CanvasItemTextureFilter;
use godot::classes::{Image, RenderingServer};
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use terrane::side::{Change, Cursor, FragmentId, Layer, Mesh, TILE_SIDE, Terrain, TileId};

use super::edits::color_of;
use super::space::{local, offset, rect_of, transform_of};
use crate::image;
use crate::view::Handle;

/// Any more grains in flight are not drawn.
const MAX_GRAINS: usize = 16_384;

pub fn image_of([width, height]: [u32; 2], pixels: &[[u8; 4]]) -> Option<Gd<Image>> {
    image::from_texels([width as usize, height as usize], Format::RGBA8, pixels)
}

fn item(parent: Rid, order: i32, light_mask: i32) -> Handle {
    let mut server = RenderingServer::singleton();
    let item = server.canvas_item_create();
    server.canvas_item_set_parent(item, parent);
    server.canvas_item_set_draw_index(item, order);
    server.canvas_item_set_use_parent_material(item, true);
    server.canvas_item_set_light_mask(item, light_mask);
    server.canvas_item_set_visibility_layer(item, u32::MAX);
    server.canvas_item_set_default_texture_filter(item, CanvasItemTextureFilter::NEAREST);
    Handle(item)
}

struct Picture {
    item: Handle,
    texture: Handle,
    rect: Rect2,
}

impl Picture {
    fn new(item: Handle, rect: Rect2, image: &Gd<Image>) -> Self {
        let mut server = RenderingServer::singleton();
        let texture = Handle(server.texture_2d_create(image));
        server.canvas_item_add_texture_rect(item.0, rect, texture.0);
        Self { item, texture, rect }
    }
}

pub struct View {
    cursor: Cursor,
    tiles: FxHashMap<TileId, Picture>,
    /// Tiles that wait to be drawn, oldest first, and the same as a set.
    queue: VecDeque<TileId>,
    queued: FxHashSet<TileId>,
    fragments: BTreeMap<FragmentId, Picture>,
    /// A merged fragment stays until this many more tiles are drawn, so that it does not blink.
    leaving: Vec<(usize, Picture)>,
    are_grains_stale: bool,
    pixels: Vec<[u8; 4]>,
    light_mask: i32,
    tint: Color,
    grains: Handle,
    fragment_layer: Handle,
    tile_layer: Handle,
    root: Handle,
}

impl View {
    /// It is drawn behind the node's children.
    pub fn new(parent: Rid) -> Self {
        let root = item(parent, -1, 1);
        let [tile_layer, fragment_layer, grains] = [0, 1, 2].map(|order| item(root.0, order, 1));
        Self {
            cursor: Cursor::default(),
            tiles: FxHashMap::default(),
            queue: VecDeque::new(),
            queued: FxHashSet::default(),
            fragments: BTreeMap::new(),
            leaving: Vec::new(),
            are_grains_stale: true,
            pixels: Vec::new(),
            light_mask: 1,
            tint: Color::WHITE,
            grains,
            fragment_layer,
            tile_layer,
            root,
        }
    }

    pub fn waiting(&self) -> usize {
        self.queue.len()
    }

    pub fn invalidate_grains(&mut self) {
        self.are_grains_stale = true;
    }

    /// At least one tile is drawn, whatever the budget. Fragments and grains never wait.
    pub fn follow(&mut self, map: &Terrain, node: &Gd<Node2D>, budget: Duration) {
        let started = Instant::now();
        self.follow_node(node);
        self.follow_changes(map, node);
        if std::mem::take(&mut self.are_grains_stale) {
            self.draw_grains(map);
        }
        let mut drawn = 0;
        while (drawn == 0 || started.elapsed() < budget)
            && let Some(tile) = self.queue.pop_front()
        {
            self.queued.remove(&tile);
            self.draw_tile(map, tile);
            drawn += 1;
        }
        self.leaving.retain_mut(|(left, _)| {
            *left = left.saturating_sub(drawn);
            *left > 0
        });
    }

    /// The server's items do not inherit these.
    fn follow_node(&mut self, node: &Gd<Node2D>) {
        let (mut server, mask) = (RenderingServer::singleton(), node.get_light_mask());
        let tint = node.get_self_modulate();
        if std::mem::replace(&mut self.tint, tint) != tint {
            server.canvas_item_set_modulate(self.root.0, tint);
        }
        if std::mem::replace(&mut self.light_mask, mask) != mask {
            let pictures = self.tiles.values().chain(self.fragments.values());
            let items = pictures.map(|picture| &picture.item).chain([&self.grains]);
            items.for_each(|item| server.canvas_item_set_light_mask(item.0, mask));
        }
    }

    fn follow_changes(&mut self, map: &Terrain, node: &Gd<Node2D>) {
        let mut is_new = self.tiles.is_empty();
        for change in map.changes(&mut self.cursor) {
            let mut add =
                |tile: TileId| self.queue.extend(self.queued.insert(tile).then_some(tile));
            match change {
                // The old tiles stay until their turn, so the map never blanks.
                Change::Reset => {
                    self.tiles.keys().copied().for_each(add);
                    self.fragments.clear();
                    (is_new, self.are_grains_stale) = (true, true);
                }
                Change::Tile { tile, pixels: true, .. } => add(tile),
                Change::AddFragment { fragment, .. } | Change::ReshapeFragment { fragment, .. } => {
                    let picture = self.draw_fragment(map, fragment);
                    self.fragments.extend(picture.map(|own| (fragment, own)));
                }
                Change::MoveFragment { fragment, pose, .. } => {
                    if let Some(Picture { item, .. }) = self.fragments.get(&fragment) {
                        let transform = transform_of(map, pose);
                        RenderingServer::singleton().canvas_item_set_transform(item.0, transform);
                    }
                }
                Change::RemoveFragment { fragment, .. } => {
                    let picture = self.fragments.remove(&fragment);
                    self.leaving.extend(picture.map(|own| (self.queue.len(), own)));
                }
                _ => {}
            }
        }
        if is_new {
            self.start_from_middle_of_screen(node);
        }
    }

    fn start_from_middle_of_screen(&mut self, node: &Gd<Node2D>) {
        let (to_screen, middle) =
            (node.get_global_transform_with_canvas(), node.get_viewport_rect().center());
        self.queue.make_contiguous().sort_by_cached_key(|tile| {
            let at =
                Vector2::new(tile.column as f32 + 0.5, tile.row as f32 + 0.5) * TILE_SIDE as f32;
            (to_screen * at).distance_to(middle) as u32
        });
    }

    fn draw_tile(&mut self, map: &Terrain, tile: TileId) {
        // A tile of the map before may lie outside this one.
        let region = map.tile_region(tile);
        let shows = !region.size.contains(&0)
            && map.draw(region, Layer::All, &mut self.pixels).is_ok()
            && self.pixels.iter().any(|pixel| pixel[3] > 0);
        let Some(image) = shows.then(|| image_of(region.size, &self.pixels)).flatten() else {
            self.tiles.remove(&tile);
            return;
        };
        let rect = rect_of(region).to_rect2();
        if let Some(picture) = self.tiles.get(&tile).filter(|picture| picture.rect == rect) {
            RenderingServer::singleton().texture_2d_update(picture.texture.0, &image, 0);
        } else {
            let item = item(self.tile_layer.0, 0, self.light_mask);
            self.tiles.insert(tile, Picture::new(item, rect, &image));
        }
    }

    fn draw_fragment(&mut self, map: &Terrain, id: FragmentId) -> Option<Picture> {
        let (fragment, mut mesh) = (map.fragment(id).ok()?, Mesh::default());
        let [width, height] = fragment.draw(&mut self.pixels);
        let size = Vector2::new(width as f32, height as f32);
        // Any one vertex says where the texture lies.
        fragment.mesh(&mut mesh);
        let (vertex, &[u, v]) = (mesh.positions.first()?, mesh.uvs.first()?);
        let corner = (offset(map, vertex.map(f64::from)) - Vector2::new(u, v) * size).round();
        let item = item(self.fragment_layer.0, id.0 as i32, self.light_mask);
        let mut server = RenderingServer::singleton();
        server.canvas_item_set_transform(item.0, transform_of(map, fragment.pose()));
        server.canvas_item_reset_physics_interpolation(item.0);
        Some(Picture::new(
            item,
            Rect2::new(corner, size),
            &image_of([width, height], &self.pixels)?,
        ))
    }

    fn draw_grains(&self, map: &Terrain) {
        let (mut indices, mut points, mut colors) = (Vec::new(), Vec::new(), Vec::new());
        for (at, pixel) in map.grains().take(MAX_GRAINS) {
            let (first, corner) = (points.len() as i32, local(map, at).floor());
            indices.extend([0, 1, 2, 0, 2, 3].map(|index| first + index));
            let steps = [Vector2::ZERO, Vector2::RIGHT, Vector2::ONE, Vector2::DOWN];
            points.extend(steps.map(|step| corner + step));
            colors.extend([color_of(pixel.colour); 4]);
        }
        let (mut server, item) = (RenderingServer::singleton(), self.grains.0);
        server.canvas_item_clear(item);
        if !points.is_empty() {
            server.canvas_item_add_triangle_array(
                item,
                &indices.into(),
                &points.into(),
                &colors.into(),
            );
        }
    }
}
