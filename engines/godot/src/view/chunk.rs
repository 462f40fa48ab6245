//! One chunk: its ground, what casts its shadows, its water and its volumes.

use godot::classes::image::Format;
use godot::classes::rendering_server::ShadowCastingSetting as Shadows;
use godot::classes::{Image, Shader};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use terrane::{ChunkMesh, Indices, Stitch, VolumeId, VolumeMesh, World};
use terrane_look::live::{CHUNK_TEXELS, ChunkTexels, Grid, LiveChunk, Packer, Page, Walls};

use super::canvas::{Canvas, Handle, Instance, Material};
use super::mesh::MeshData;
use super::pages::PageTextures;
use super::shaders::Shaders;
use super::texture;
use crate::image;

/// What the chunks of one view share.
pub struct Kit {
    pub canvas: Canvas,
    pub shaders: std::rc::Rc<Shaders>,
    packer: Packer,
    walls: Walls,
    textured_cell: f64,
    /// One for each stitch, and then the coarse one.
    grids: Vec<Handle>,
    water: Material,
}

impl Kit {
    pub fn new(
        world: &World,
        canvas: Canvas,
        shaders: std::rc::Rc<Shaders>,
        textured_cell: f64,
    ) -> Self {
        let grids = Stitch::all().map(Grid::whole).chain([Grid::coarse()]);
        let grids = grids.map(|own| MeshData::grid(own).upload()).collect();
        let (packer, walls) = (Packer::new(world), Walls::new(world));
        Self {
            canvas,
            water: Material::new(shaders.water.get_rid()),
            shaders,
            packer,
            walls,
            textured_cell,
            grids,
        }
    }
}

/// What its materials were last given of what can change.
#[derive(Clone, Copy, PartialEq)]
struct Sent {
    morph: [u8; 4],
    pages: [Option<Page>; 2],
    fade: u8,
}

/// Fields are dropped in order, so each comes before what it draws with.
pub struct Chunk {
    pub live: LiveChunk,
    pub is_shown: bool,
    /// The ground, and what casts its shadows.
    instances: [Instance; 2],
    water: Option<(Instance, Handle)>,
    /// Whether that has another stitch than the ground.
    is_water_stale: bool,
    volumes: FxHashMap<VolumeId, (Instance, Handle)>,
    /// Of the ground, the caster, the volumes and the cover. The last two are made when they are first needed.
    materials: [Option<Material>; 4],
    sent: Option<Sent>,
    indices: Indices,
    own_grid: Option<Handle>,
    planes: Handle,
    slots: [Vector4i; 2],
}

const VOLUME: usize = 2;
const COVER: usize = 3;

fn planes_image(texels: &ChunkTexels) -> Option<Gd<Image>> {
    image::from_texels([4 * CHUNK_TEXELS[0], CHUNK_TEXELS[1]], Format::RGBA8, &texels.0)
}

impl Chunk {
    pub fn new(mesh: &ChunkMesh, serial: u64, kit: &Kit) -> Self {
        let texels = kit.packer.chunk(mesh, None);
        let mut chunk = Self {
            live: LiveChunk::new(mesh, serial),
            is_shown: false,
            instances: [(); 2].map(|()| kit.canvas.add(mesh.origin(), Basis::IDENTITY)),
            water: None,
            is_water_stale: false,
            volumes: FxHashMap::default(),
            materials: Default::default(),
            sent: None,
            indices: mesh.indices(Stitch::default()),
            own_grid: None,
            planes: texture::flat(planes_image(&texels)),
            slots: texels.materials().map(|own| Vector4i::from_array(own.map(i32::from))),
        };
        chunk.stitch(kit);
        chunk.remake_water(kit);
        let ground = &kit.shaders.ground[usize::from(chunk.live.is_plain_at(0, kit.textured_cell))];
        let ([low, high], side) = (mesh.height_range(), mesh.side() as f32);
        let parts = [(ground, Shadows::OFF), (&kit.shaders.caster, Shadows::SHADOWS_ONLY)];
        for (at, (shader, shadows)) in parts.into_iter().enumerate() {
            let material = chunk.material(at, shader, kit);
            let bounds = [[0.0, low, 0.0], [side, high, side]];
            chunk.instances[at].paint(material).cast(shadows).bound(bounds).show(false);
        }
        chunk
    }

    fn material(&mut self, at: usize, shader: &Gd<Shader>, kit: &Kit) -> Rid {
        let make = || {
            let (material, mesh) = (Material::new(shader.get_rid()), &self.live.mesh);
            let [is_plain, is_last] = [0, 1].map(|up| self.live.is_plain_at(up, kit.textured_cell));
            material.set("u_planes", self.planes.0);
            material.set("u_size", Vector2::new((mesh.side() / 64.0) as f32, mesh.level().into()));
            material.set("u_textured", Vector2::new((!is_plain).into(), is_last.into()));
            material.set("u_first_materials", self.slots[0]);
            material.set("u_last_materials", self.slots[1]);
            self.sent = None;
            material
        };
        self.materials[at].get_or_insert_with(make).rid()
    }

    pub fn prepare_cover(&mut self, kit: &Kit) {
        self.material(COVER, &kit.shaders.cover, kit);
    }

    pub fn cover_material(&self) -> Option<Rid> {
        self.materials[COVER].as_ref().map(Material::rid)
    }

    fn stitch(&mut self, kit: &Kit) {
        let mesh = &self.live.mesh;
        let grid = Grid::of(mesh, &self.indices).map_err(|own| MeshData::grid(own).upload());
        let grids = match &grid {
            Ok(stitch) if mesh.level() == 0 => [&kit.grids[stitch.number()]; 2],
            Ok(stitch) => [&kit.grids[stitch.number()], &kit.grids[kit.grids.len() - 1]],
            Err(own) => [own; 2],
        };
        self.instances.iter().zip(grids).for_each(|(own, grid)| _ = own.draw(grid.0));
        self.own_grid = grid.err();
        self.is_water_stale = self.live.mesh.has_water();
    }

    /// It waits for a frame that has time. Until then a steep river may have a crack where two levels meet.
    pub fn stitch_water(&mut self, kit: &Kit) {
        if self.is_water_stale {
            self.remake_water(kit);
        }
    }

    fn remake_water(&mut self, kit: &Kit) {
        self.is_water_stale = false;
        let water =
            self.live.mesh.water(self.indices.stitch()).filter(|own| !own.indices.is_empty());
        self.water = water.map(|water| {
            let mesh = MeshData::water(water).upload();
            let instance = kit.canvas.add(self.live.mesh.origin(), Basis::IDENTITY);
            instance.draw(mesh.0).paint(kit.water.rid()).cast(Shadows::OFF).show(self.is_shown);
            (instance, mesh)
        });
    }

    /// Takes a mesh with the same ground and other water. The planes say how wet the ground is.
    pub fn soak(&mut self, mesh: &ChunkMesh, kit: &Kit) {
        self.live.mesh = mesh.compact();
        texture::rewrite(&self.planes, 0, planes_image(&kit.packer.chunk(mesh, None)));
        self.remake_water(kit);
    }

    /// Shows it with these indices, or with `None` hides it.
    pub fn show(&mut self, indices: Option<Indices>, kit: &Kit) {
        self.is_shown = indices.is_some();
        if let Some(indices) = indices.filter(|own| *own != self.indices) {
            self.indices = indices;
            self.stitch(kit);
        }
        let water = self.water.iter().map(|own| &own.0);
        self.instances.iter().chain(water).for_each(|own| _ = own.show(self.is_shown));
    }

    pub fn add_volume(&mut self, id: VolumeId, mesh: &VolumeMesh, kit: &Kit) {
        let (mesh, material) = (
            MeshData::volume(mesh, &kit.walls).upload(),
            self.material(VOLUME, &kit.shaders.volume, kit),
        );
        let instance = kit.canvas.add(self.live.mesh.origin(), Basis::IDENTITY);
        instance.draw(mesh.0).paint(material);
        self.volumes.insert(id, (instance, mesh));
    }

    pub fn remove_volume(&mut self, id: VolumeId) {
        self.volumes.remove(&id);
    }

    /// After the origin has moved.
    pub fn forget_sent(&mut self) {
        self.sent = None;
    }

    /// Gives its materials what has changed.
    pub fn send(&mut self, textures: &PageTextures, kit: &Kit) {
        let LiveChunk { morph, pages, fade, .. } = self.live;
        let before = self.sent.replace(Sent { morph, pages, fade });
        if before.is_none_or(|own| own.morph != morph) {
            let morph = Vector4::from_array(morph.map(|own| f32::from(own) / 255.0));
            self.materials.iter().flatten().for_each(|own| own.set("u_morph", morph));
        }
        if let Some(cover) = self.materials[COVER].as_ref().filter(|_| before.is_none()) {
            let corner = kit.canvas.origin().to_local(self.live.mesh.origin());
            cover.set("u_corner", Vector2::new(corner.x, corner.z));
        }
        for material in [0, VOLUME].into_iter().filter_map(|at| self.materials[at].as_ref()) {
            if before.is_none_or(|own| (own.pages, own.fade) != (pages, fade)) {
                let is_same = pages[0] == pages[1];
                material.set("u_fade", Vector2::new(f32::from(fade) / 255.0, is_same.into()));
            }
            let names = [["u_own_page", "u_own_place"], ["u_parent_page", "u_parent_place"]];
            for (at, [texture, place]) in names.into_iter().enumerate() {
                if before.is_none_or(|own| own.pages[at] != pages[at]) {
                    material.set(
                        texture,
                        pages[at].map_or(self.planes.0, |own| textures.rid(own.slot)),
                    );
                    material.set(place, pages[at].map_or(Vector4::ZERO, place_in));
                }
            }
        }
    }
}

fn place_in(page: Page) -> Vector4 {
    let [x, z, side] = page.square();
    Vector4::new(x, z, side, 1.0)
}
