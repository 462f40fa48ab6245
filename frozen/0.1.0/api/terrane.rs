// FROZEN: the public API of `terrane`, written by terrane-freeze. Never edit this file.
// An error here means that a change breaks released programs; see frozen/README.md.

fn always() {
{ use terrane; }
{ fn f(min: [f64; 2], max: [f64; 2]) -> terrane::Area { terrane::Area { min, max } } }
let _: fn([f64; 2], [f64; 2]) -> terrane::Area = terrane::Area::new;
let _: fn([f64; 2], f64) -> terrane::Area = terrane::Area::around;
let _: fn(&terrane::Area) -> [f64; 2] = terrane::Area::size;
let _: fn(&terrane::Area) -> [f64; 2] = terrane::Area::centre;
let _: fn(&terrane::Area, [f64; 2]) -> bool = terrane::Area::contains;
let _: fn(&terrane::Area, &terrane::Area) -> terrane::Area = terrane::Area::joined;
let _: fn(&terrane::Area, f64) -> terrane::Area = terrane::Area::grown;
let _: fn(&terrane::Area, &terrane::Area) -> Option<terrane::Area> = terrane::Area::overlap;
{ fn f(v: terrane::Area) -> impl Clone + Copy + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(v: terrane::BatchId) -> impl Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin + std::fmt::Debug + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
const _: () = assert!(terrane::ByteOrder::Little as i128 == 0);
const _: () = assert!(terrane::ByteOrder::Big as i128 == 1);
{ fn f(v: terrane::ByteOrder) { match v { terrane::ByteOrder::Little { .. } | terrane::ByteOrder::Big { .. } => () } } }
{ fn f(v: terrane::ByteOrder) -> impl Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f<'de>(v: terrane::ByteOrder) -> impl serde::Deserialize<'de> { v } }
{ fn f(v: terrane::Change) -> *const terrane::ChunkId { let terrane::Change::AddChunk { chunk: x, .. } = v else { loop {} }; &raw const x } }
{ fn f(v: terrane::Change) -> *const terrane::ChunkMesh { let terrane::Change::AddChunk { mesh: x, .. } = v else { loop {} }; &raw const x } }
{ fn f(v: terrane::Change) -> *const terrane::ChunkId { let terrane::Change::ShowChunk { chunk: x, .. } = v else { loop {} }; &raw const x } }
{ fn f(v: terrane::Change) -> *const terrane::Indices { let terrane::Change::ShowChunk { indices: x, .. } = v else { loop {} }; &raw const x } }
{ fn f(v: terrane::Change) -> *const [f32; 4] { let terrane::Change::ShowChunk { morph: x, .. } = v else { loop {} }; &raw const x } }
{ fn f(v: terrane::Change) -> *const terrane::ChunkId { let terrane::Change::HideChunk { chunk: x, .. } = v else { loop {} }; &raw const x } }
{ fn f(v: terrane::Change) -> *const terrane::ChunkId { let terrane::Change::RemoveChunk { chunk: x, .. } = v else { loop {} }; &raw const x } }
{ fn f(v: terrane::Change) -> *const terrane::ChunkId { let terrane::Change::Restitch { chunk: x, .. } = v else { loop {} }; &raw const x } }
{ fn f(v: terrane::Change) -> *const terrane::Indices { let terrane::Change::Restitch { indices: x, .. } = v else { loop {} }; &raw const x } }
{ fn f(v: terrane::Change) -> *const terrane::ChunkId { let terrane::Change::Morph { chunk: x, .. } = v else { loop {} }; &raw const x } }
{ fn f(v: terrane::Change) -> *const [f32; 4] { let terrane::Change::Morph { morph: x, .. } = v else { loop {} }; &raw const x } }
{ fn f(v: terrane::Change) -> *const terrane::BatchId { let terrane::Change::AddProps { batch: x, .. } = v else { loop {} }; &raw const x } }
{ fn f(v: terrane::Change) -> *const terrane::PropBatch { let terrane::Change::AddProps { props: x, .. } = v else { loop {} }; &raw const x } }
{ fn f(v: terrane::Change) -> *const terrane::BatchId { let terrane::Change::RemoveProps { batch: x, .. } = v else { loop {} }; &raw const x } }
{ fn f(v: terrane::Change) -> *const terrane::ColliderId { let terrane::Change::AddCollider { collider: x, .. } = v else { loop {} }; &raw const x } }
{ fn f(v: terrane::Change) -> *const terrane::Collider { let terrane::Change::AddCollider { shape: x, .. } = v else { loop {} }; &raw const x } }
{ fn f(v: terrane::Change) -> *const terrane::ColliderId { let terrane::Change::RemoveCollider { collider: x, .. } = v else { loop {} }; &raw const x } }
{ fn f(v: terrane::Change) -> *const terrane::Error { let terrane::Change::Failed { error: x, .. } = v else { loop {} }; &raw const x } }
{ fn f(v: terrane::Change) { match v { terrane::Change::AddChunk { .. } | terrane::Change::ShowChunk { .. } | terrane::Change::HideChunk { .. } | terrane::Change::RemoveChunk { .. } | terrane::Change::Restitch { .. } | terrane::Change::Morph { .. } | terrane::Change::AddProps { .. } | terrane::Change::RemoveProps { .. } | terrane::Change::AddCollider { .. } | terrane::Change::RemoveCollider { .. } | terrane::Change::Failed { .. } => (), _ => () } } }
{ fn f(v: terrane::Change) -> impl Clone + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(v: terrane::ChunkId) -> impl Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin + std::fmt::Debug + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
let _: fn(&terrane::ChunkMesh) -> u8 = terrane::ChunkMesh::level;
let _: fn(&terrane::ChunkMesh) -> [f64; 3] = terrane::ChunkMesh::origin;
let _: fn(&terrane::ChunkMesh) -> f64 = terrane::ChunkMesh::side;
let _: fn(&terrane::ChunkMesh) -> terrane::Area = terrane::ChunkMesh::area;
let _: fn(&terrane::ChunkMesh) -> [f32; 2] = terrane::ChunkMesh::height_range;
let _: for<'s> fn(&'s terrane::ChunkMesh) -> &'s [[f32; 3]] = terrane::ChunkMesh::positions;
let _: for<'s> fn(&'s terrane::ChunkMesh) -> &'s [[f32; 3]] = terrane::ChunkMesh::normals;
let _: for<'s> fn(&'s terrane::ChunkMesh) -> &'s [[f32; 2]] = terrane::ChunkMesh::uvs;
let _: for<'s> fn(&'s terrane::ChunkMesh) -> &'s [[u8; 4]] = terrane::ChunkMesh::colours;
{ fn f<'s>(a0: &'s terrane::ChunkMesh) -> impl ExactSizeIterator<Item = (usize, &'s [u8])> { terrane::ChunkMesh::biome_weights(a0) } }
{ fn f<'s>(a0: &'s terrane::ChunkMesh) -> impl ExactSizeIterator<Item = (usize, &'s [u8])> { terrane::ChunkMesh::material_weights(a0) } }
{ fn f<'s>(a0: &'s terrane::ChunkMesh) -> impl ExactSizeIterator<Item = (usize, &'s [u8])> { terrane::ChunkMesh::parent_material_weights(a0) } }
let _: for<'s> fn(&'s terrane::ChunkMesh) -> &'s [f32] = terrane::ChunkMesh::parent_heights;
let _: for<'s> fn(&'s terrane::ChunkMesh) -> &'s [[f32; 3]] = terrane::ChunkMesh::parent_normals;
let _: for<'s> fn(&'s terrane::ChunkMesh) -> &'s [[u8; 4]] = terrane::ChunkMesh::parent_colours;
let _: fn(&terrane::ChunkMesh, usize, [f32; 4]) -> f32 = terrane::ChunkMesh::morph_at;
let _: fn(&terrane::ChunkMesh, terrane::Stitch) -> terrane::Indices = terrane::ChunkMesh::indices;
{ fn f(a0: &terrane::ChunkMesh, a1: terrane::Stitch) -> impl Iterator<Item = [u16; 3]> { terrane::ChunkMesh::triangles(a0, a1) } }
let _: fn(&terrane::ChunkMesh) -> bool = terrane::ChunkMesh::has_water;
let _: fn(&terrane::ChunkMesh, terrane::Stitch) -> Option<terrane::WaterMesh> = terrane::ChunkMesh::water;
{ fn f(v: terrane::ChunkMesh) -> impl Clone + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
let _: fn(&terrane::Collider) -> terrane::Area = terrane::Collider::area;
let _: fn(&terrane::Collider) -> [f64; 3] = terrane::Collider::origin;
let _: fn(&terrane::Collider, [f64; 2]) -> Option<f64> = terrane::Collider::height;
let _: fn(&terrane::Collider) -> f64 = terrane::Collider::spacing;
let _: fn(&terrane::Collider) -> [usize; 2] = terrane::Collider::size;
let _: for<'s> fn(&'s terrane::Collider) -> &'s [f32] = terrane::Collider::heights;
let _: for<'s> fn(&'s terrane::Collider) -> &'s [[u16; 2]] = terrane::Collider::holes;
let _: for<'s> fn(&'s terrane::Collider) -> &'s [terrane::Footprint] = terrane::Collider::footprints;
let _: fn(&terrane::Collider) -> (Vec<[f32; 3]>, Vec<[u32; 3]>) = terrane::Collider::triangle_mesh;
{ fn f(v: terrane::Collider) -> impl Clone + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(v: terrane::ColliderId) -> impl Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin + std::fmt::Debug + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(at: [f64; 2], radius: f64, depth: Option<f64>, rim: Option<f64>, scorch: f64) -> terrane::Edit { terrane::Edit::Crater { at, radius, depth, rim, scorch } } }
{ fn f(at: [f64; 2], radius: f64, height: f64) -> terrane::Edit { terrane::Edit::Raise { at, radius, height } } }
{ fn f(at: [f64; 2], radius: f64, depth: f64) -> terrane::Edit { terrane::Edit::Lower { at, radius, depth } } }
{ fn f(at: [f64; 2], radius: f64, strength: f64) -> terrane::Edit { terrane::Edit::Smooth { at, radius, strength } } }
{ fn f(at: [f64; 2], radius: f64, height: Option<f64>, strength: f64) -> terrane::Edit { terrane::Edit::Flatten { at, radius, height, strength } } }
{ fn f(at: [f64; 2], size: f64, height: f64, angle: f64, picture: terrane::Stamp) -> terrane::Edit { terrane::Edit::Stamp { at, size, height, angle, picture } } }
{ fn f(at: [f64; 2], radius: f64, colour: Option<terrane::recipe::Colour>, strength: f64) -> terrane::Edit { terrane::Edit::Paint { at, radius, colour, strength } } }
{ fn f(at: [f64; 2], radius: f64) -> terrane::Edit { terrane::Edit::CutHole { at, radius } } }
{ fn f(at: [f64; 2], radius: f64) -> terrane::Edit { terrane::Edit::CloseHole { at, radius } } }
{ fn f(f0: terrane::NewProp) -> terrane::Edit { terrane::Edit::AddProp(f0) } }
{ fn f(f0: terrane::PropId) -> terrane::Edit { terrane::Edit::RemoveProp(f0) } }
{ fn f(f0: terrane::PropId) -> terrane::Edit { terrane::Edit::RestoreProp(f0) } }
{ fn f(v: terrane::Edit) { match v { terrane::Edit::Crater { .. } | terrane::Edit::Raise { .. } | terrane::Edit::Lower { .. } | terrane::Edit::Smooth { .. } | terrane::Edit::Flatten { .. } | terrane::Edit::Stamp { .. } | terrane::Edit::Paint { .. } | terrane::Edit::CutHole { .. } | terrane::Edit::CloseHole { .. } | terrane::Edit::AddProp { .. } | terrane::Edit::RemoveProp { .. } | terrane::Edit::RestoreProp { .. } => (), _ => () } } }
let _: fn([f64; 2], f64) -> terrane::Edit = terrane::Edit::crater;
{ fn f(v: terrane::Edit) -> impl Clone + PartialEq + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f<'de>(v: terrane::Edit) -> impl serde::Deserialize<'de> { v } }
{ fn f(v: terrane::EditReport) -> *const Option<terrane::Area> { &raw const v.area } }
{ fn f(v: terrane::EditReport) -> *const f64 { &raw const v.volume_added } }
{ fn f(v: terrane::EditReport) -> *const f64 { &raw const v.volume_removed } }
{ fn f(v: terrane::EditReport) -> *const Vec<terrane::Prop> { &raw const v.props_removed } }
{ fn f(v: terrane::EditReport) -> *const Option<terrane::PropId> { &raw const v.prop_added } }
{ fn f(v: terrane::EditReport) -> impl Clone + Default + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
let _: fn(&terrane::Error) -> terrane::ErrorKind = terrane::Error::kind;
{ fn f(v: terrane::Error) -> impl Clone + PartialEq + Send + Sync + Unpin + std::error::Error + std::fmt::Debug + std::fmt::Display + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
const _: () = assert!(terrane::ErrorKind::Recipe as i128 == 0);
const _: () = assert!(terrane::ErrorKind::Argument as i128 == 1);
const _: () = assert!(terrane::ErrorKind::Limit as i128 == 2);
const _: () = assert!(terrane::ErrorKind::StaleId as i128 == 3);
const _: () = assert!(terrane::ErrorKind::Format as i128 == 4);
const _: () = assert!(terrane::ErrorKind::Io as i128 == 5);
const _: () = assert!(terrane::ErrorKind::Conflict as i128 == 6);
const _: () = assert!(terrane::ErrorKind::Cancelled as i128 == 7);
{ fn f(v: terrane::ErrorKind) -> impl Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(v: terrane::Files) -> std::collections::BTreeMap<std::path::PathBuf, std::sync::Arc<[u8]>> { v } }
{ fn f(v: terrane::Footprint) -> *const terrane::PropId { &raw const v.prop } }
{ fn f(v: terrane::Footprint) -> *const [f64; 3] { &raw const v.foot } }
{ fn f(v: terrane::Footprint) -> *const f64 { &raw const v.radius } }
{ fn f(v: terrane::Footprint) -> *const f64 { &raw const v.height } }
{ fn f(v: terrane::Footprint) -> impl Clone + Copy + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(v: terrane::Ground) -> *const f64 { &raw const v.height } }
{ fn f(v: terrane::Ground) -> *const [f64; 3] { &raw const v.normal } }
{ fn f(v: terrane::Ground) -> *const Vec<(usize, f64)> { &raw const v.biomes } }
{ fn f(v: terrane::Ground) -> *const Vec<(usize, f64)> { &raw const v.materials } }
{ fn f(v: terrane::Ground) -> *const f64 { &raw const v.water_depth } }
let _: fn(&terrane::Ground) -> f64 = terrane::Ground::slope;
{ fn f(v: terrane::Ground) -> impl Clone + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(v: terrane::Hit) -> *const f64 { &raw const v.distance } }
{ fn f(v: terrane::Hit) -> *const [f64; 3] { &raw const v.position } }
{ fn f(v: terrane::Hit) -> *const [f64; 3] { &raw const v.normal } }
{ fn f(v: terrane::Hit) -> *const Option<terrane::PropId> { &raw const v.prop } }
{ fn f(v: terrane::Hit) -> impl Clone + Copy + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
let _: fn(&terrane::Indices) -> Option<terrane::Stitch> = terrane::Indices::shared;
{ fn f(v: terrane::Indices) -> impl Clone + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::ops::Deref<Target = [u16]> + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
const _: f64 = terrane::MAX_COORDINATE;
{ fn f(v: terrane::Material) -> *const String { &raw const v.name } }
{ fn f(v: terrane::Material) -> *const terrane::recipe::Colour { &raw const v.colour } }
{ fn f(v: terrane::Material) -> *const f32 { &raw const v.roughness } }
{ fn f(v: terrane::Material) -> impl Clone + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(v: terrane::MemoryCaps) -> *const usize { &raw const v.edits } }
{ fn f(v: terrane::MemoryCaps) -> *const usize { &raw const v.undo } }
{ fn f(v: terrane::MemoryCaps) -> *const usize { &raw const v.ground } }
{ fn f(v: terrane::MemoryCaps) -> impl Clone + Copy + Default + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(v: terrane::NewProp) -> *const String { &raw const v.kind } }
{ fn f(v: terrane::NewProp) -> *const [f64; 2] { &raw const v.at } }
{ fn f(v: terrane::NewProp) -> *const f32 { &raw const v.scale } }
{ fn f(v: terrane::NewProp) -> *const [f32; 4] { &raw const v.rotation } }
{ fn f(v: terrane::NewProp) -> *const u32 { &raw const v.variant } }
let _: fn(&str, [f64; 2]) -> terrane::NewProp = terrane::NewProp::new;
{ fn f(v: terrane::NewProp) -> impl Clone + PartialEq + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f<'de>(v: terrane::NewProp) -> impl serde::Deserialize<'de> { v } }
let _: fn([f64; 3]) -> terrane::Observer = terrane::Observer::camera;
let _: fn([f64; 3]) -> terrane::Observer = terrane::Observer::body;
{ fn f(v: terrane::Observer) -> impl Clone + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(v: terrane::ObserverId) -> impl Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin + std::fmt::Debug + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(v: terrane::OpenSettings) -> *const Option<u64> { &raw const v.seed } }
{ fn f(v: terrane::OpenSettings) -> *const Option<f64> { &raw const v.spacing } }
{ fn f(v: terrane::OpenSettings) -> *const Option<[f64; 2]> { &raw const v.height_range } }
{ fn f(v: terrane::OpenSettings) -> *const Option<terrane::ReadAs> { &raw const v.read_as } }
{ fn f(v: terrane::OpenSettings) -> *const bool { &raw const v.smooth } }
{ fn f(v: terrane::OpenSettings) -> *const Option<[u32; 2]> { &raw const v.raw_size } }
{ fn f(v: terrane::OpenSettings) -> *const Option<terrane::ByteOrder> { &raw const v.raw_order } }
{ fn f(v: terrane::OpenSettings) -> *const Option<terrane::Files> { &raw const v.files } }
{ fn f(v: terrane::OpenSettings) -> *const Option<terrane::Runtime> { &raw const v.runtime } }
{ fn f(v: terrane::OpenSettings) -> *const terrane::MemoryCaps { &raw const v.memory } }
{ fn f(v: terrane::OpenSettings) -> *const Option<terrane::Progress> { &raw const v.progress } }
{ fn f(v: terrane::OpenSettings) -> *const Option<terrane::World> { &raw const v.previous } }
{ fn f(v: terrane::OpenSettings) -> impl Clone + Default + Send + Sync + Unpin + std::fmt::Debug { v } }
{ fn f(v: terrane::Patch) -> *const terrane::Area { &raw const v.area } }
{ fn f(v: terrane::Patch) -> *const f64 { &raw const v.step } }
{ fn f(v: terrane::Patch) -> *const [usize; 2] { &raw const v.size } }
{ fn f(v: terrane::Patch) -> *const Vec<f32> { &raw const v.heights } }
{ fn f(v: terrane::Patch) -> *const Vec<[f32; 3]> { &raw const v.normals } }
{ fn f(v: terrane::Patch) -> *const Vec<[u8; 4]> { &raw const v.colours } }
{ fn f(v: terrane::Patch) -> *const Vec<u16> { &raw const v.biomes } }
{ fn f(v: terrane::Patch) -> *const Vec<f32> { &raw const v.water_depths } }
{ fn f(v: terrane::Patch) -> impl Clone + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
let _: fn(&terrane::Progress) -> f32 = terrane::Progress::fraction;
let _: fn(&terrane::Progress) = terrane::Progress::cancel;
{ fn f(v: terrane::Progress) -> impl Clone + Default + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(v: terrane::Prop) -> *const terrane::PropId { &raw const v.id } }
{ fn f(v: terrane::Prop) -> *const usize { &raw const v.kind } }
{ fn f(v: terrane::Prop) -> *const [f64; 3] { &raw const v.position } }
{ fn f(v: terrane::Prop) -> *const f32 { &raw const v.scale } }
{ fn f(v: terrane::Prop) -> *const [f32; 4] { &raw const v.rotation } }
{ fn f(v: terrane::Prop) -> *const u32 { &raw const v.variant } }
let _: fn(&terrane::Prop) -> [f64; 2] = terrane::Prop::on_map;
{ fn f(v: terrane::Prop) -> impl Clone + Copy + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
let _: fn(&terrane::PropBatch) -> usize = terrane::PropBatch::kind;
let _: fn(&terrane::PropBatch) -> terrane::Area = terrane::PropBatch::area;
let _: fn(&terrane::PropBatch) -> [f64; 3] = terrane::PropBatch::origin;
let _: for<'s> fn(&'s terrane::PropBatch) -> &'s [terrane::PropInstance] = terrane::PropBatch::instances;
let _: for<'s> fn(&'s terrane::PropBatch) -> &'s [terrane::PropId] = terrane::PropBatch::ids;
{ fn f(a0: &terrane::PropBatch) -> impl Iterator<Item = terrane::Prop> { terrane::PropBatch::props(a0) } }
{ fn f(v: terrane::PropBatch) -> impl Clone + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
let _: fn(terrane::PropId) -> u128 = terrane::PropId::to_bits;
let _: fn(u128) -> terrane::PropId = terrane::PropId::from_bits;
{ fn f(v: terrane::PropId) -> impl Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::fmt::Display + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe + std::str::FromStr<Err = terrane::Error> { v } }
{ fn f<'de>(v: terrane::PropId) -> impl serde::Deserialize<'de> { v } }
{ fn f(position: [f32; 3], scale: f32, rotation: [f32; 4], variant: u32) -> terrane::PropInstance { terrane::PropInstance { position, scale, rotation, variant } } }
{ fn f(v: terrane::PropInstance) -> impl Clone + Copy + PartialEq + Send + Sync + Unpin + bytemuck::Pod + bytemuck::Zeroable + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(v: terrane::PropKind) -> *const String { &raw const v.name } }
{ fn f(v: terrane::PropKind) -> *const terrane::PropModel { &raw const v.model } }
{ fn f(v: terrane::PropKind) -> *const terrane::recipe::Colour { &raw const v.colour } }
{ fn f(v: terrane::PropKind) -> *const f64 { &raw const v.height } }
{ fn f(v: terrane::PropKind) -> *const f64 { &raw const v.footprint } }
{ fn f(v: terrane::PropKind) -> *const u32 { &raw const v.variants } }
{ fn f(v: terrane::PropKind) -> *const f64 { &raw const v.draw_distance } }
let _: fn(&terrane::PropKind, u32) -> terrane::PropMesh = terrane::PropKind::mesh;
let _: fn(&terrane::PropKind, u32) -> terrane::PropMesh = terrane::PropKind::distant_mesh;
{ fn f(v: terrane::PropKind) -> impl Clone + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(v: terrane::PropMesh) -> *const Vec<[[f32; 3]; 3]> { &raw const v.triangles } }
{ fn f(v: terrane::PropMesh) -> *const Vec<[u8; 3]> { &raw const v.colours } }
{ fn f(v: terrane::PropMesh) -> impl Clone + Default + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
const _: () = assert!(terrane::PropModel::Bush as i128 == 0);
const _: () = assert!(terrane::PropModel::Grass as i128 == 1);
const _: () = assert!(terrane::PropModel::Pine as i128 == 2);
const _: () = assert!(terrane::PropModel::Rock as i128 == 3);
const _: () = assert!(terrane::PropModel::Tree as i128 == 4);
const _: () = assert!(terrane::PropModel::Cactus as i128 == 5);
const _: () = assert!(terrane::PropModel::Palm as i128 == 6);
{ fn f(v: terrane::PropModel) -> impl Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f<'de>(v: terrane::PropModel) -> impl serde::Deserialize<'de> { v } }
{ fn f(v: terrane::RasterInfo) -> *const usize { &raw const v.width } }
{ fn f(v: terrane::RasterInfo) -> *const usize { &raw const v.height } }
{ fn f(v: terrane::RasterInfo) -> *const f64 { &raw const v.min } }
{ fn f(v: terrane::RasterInfo) -> *const f64 { &raw const v.max } }
{ fn f(v: terrane::RasterInfo) -> *const usize { &raw const v.nodata } }
{ fn f(v: terrane::RasterInfo) -> *const terrane::ReadAs { &raw const v.read_as } }
{ fn f(v: terrane::RasterInfo) -> *const bool { &raw const v.painted } }
{ fn f(v: terrane::RasterInfo) -> *const Option<[f64; 2]> { &raw const v.height_range } }
{ fn f(v: terrane::RasterInfo) -> impl Clone + Copy + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(v: terrane::Ray) -> *const [f64; 3] { &raw const v.origin } }
{ fn f(v: terrane::Ray) -> *const [f64; 3] { &raw const v.direction } }
{ fn f(v: terrane::Ray) -> *const f64 { &raw const v.length } }
{ fn f(v: terrane::Ray) -> *const bool { &raw const v.hits_props } }
let _: fn([f64; 3], [f64; 3], f64) -> terrane::Ray = terrane::Ray::new;
{ fn f(v: terrane::Ray) -> impl Clone + Copy + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
const _: () = assert!(terrane::ReadAs::Heightmap as i128 == 0);
const _: () = assert!(terrane::ReadAs::Picture as i128 == 1);
const _: () = assert!(terrane::ReadAs::TerrainRgb as i128 == 2);
const _: () = assert!(terrane::ReadAs::Terrarium as i128 == 3);
const _: () = assert!(terrane::ReadAs::Walkable as i128 == 4);
{ fn f(v: terrane::ReadAs) -> impl Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::fmt::Display + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f<'de>(v: terrane::ReadAs) -> impl serde::Deserialize<'de> { v } }
{ fn f(v: terrane::Recipe) -> *const u32 { &raw const v.format } }
{ fn f(v: terrane::Recipe) -> *const u32 { &raw const v.generator } }
{ fn f(v: terrane::Recipe) -> *const u64 { &raw const v.seed } }
{ fn f(v: terrane::Recipe) -> *const f64 { &raw const v.spacing } }
{ fn f(v: terrane::Recipe) -> *const Option<[f64; 2]> { &raw const v.size } }
{ fn f(v: terrane::Recipe) -> *const Option<terrane::recipe::Heightmap> { &raw const v.heightmap } }
{ fn f(v: terrane::Recipe) -> *const Vec<terrane::recipe::Layer> { &raw const v.layers } }
{ fn f(v: terrane::Recipe) -> *const Vec<terrane::recipe::NoiseLayer> { &raw const v.noise } }
{ fn f(v: terrane::Recipe) -> *const terrane::recipe::BiomeMap { &raw const v.biome_map } }
{ fn f(v: terrane::Recipe) -> *const Vec<terrane::recipe::Biome> { &raw const v.biomes } }
{ fn f(v: terrane::Recipe) -> *const Vec<[f64; 2]> { &raw const v.curve } }
{ fn f(v: terrane::Recipe) -> *const Option<terrane::recipe::Continents> { &raw const v.continents } }
{ fn f(v: terrane::Recipe) -> *const Vec<terrane::recipe::Falloff> { &raw const v.falloffs } }
{ fn f(v: terrane::Recipe) -> *const Option<terrane::recipe::Simulation> { &raw const v.simulation } }
{ fn f(v: terrane::Recipe) -> *const Option<terrane::recipe::Erosion> { &raw const v.erosion } }
{ fn f(v: terrane::Recipe) -> *const Option<terrane::recipe::Terraces> { &raw const v.terraces } }
{ fn f(v: terrane::Recipe) -> *const Vec<terrane::recipe::Dunes> { &raw const v.dunes } }
{ fn f(v: terrane::Recipe) -> *const Option<terrane::recipe::Water> { &raw const v.water } }
{ fn f(v: terrane::Recipe) -> *const Vec<terrane::recipe::Pad> { &raw const v.pads } }
{ fn f(v: terrane::Recipe) -> *const Vec<terrane::recipe::Road> { &raw const v.roads } }
{ fn f(v: terrane::Recipe) -> *const Vec<terrane::recipe::MaterialRule> { &raw const v.materials } }
{ fn f(v: terrane::Recipe) -> *const Vec<terrane::recipe::PropSettings> { &raw const v.props } }
{ fn f(v: terrane::Recipe) -> *const Option<Vec<terrane::recipe::Scatter>> { &raw const v.scatter } }
{ fn f<'s>(a0: &'s mut terrane::Recipe) -> impl Iterator<Item = &'s mut std::path::PathBuf> { terrane::Recipe::paths_mut(a0) } }
let _: fn() -> Vec<&'static str> = terrane::Recipe::preset_names;
let _: fn(&str) -> terrane::Result<terrane::Recipe> = terrane::Recipe::preset;
let _: fn(&str) -> terrane::Result<&'static str> = terrane::Recipe::preset_toml;
{ fn f(a0: impl AsRef<std::path::Path>) -> terrane::Result<terrane::Recipe> { terrane::Recipe::from_file(a0) } }
let _: fn(&[u8]) -> terrane::Result<terrane::Recipe> = terrane::Recipe::from_bytes;
let _: fn(&str) -> terrane::Result<terrane::Recipe> = terrane::Recipe::from_toml;
let _: fn(&terrane::Recipe) -> terrane::Result<String> = terrane::Recipe::to_toml;
{ fn f(v: terrane::Recipe) -> impl Clone + Default + PartialEq + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f<'de>(v: terrane::Recipe) -> impl serde::Deserialize<'de> where terrane::Recipe: Default { v } }
{ fn f<T, E>(v: terrane::Result<T, E>) -> std::result::Result<T, E> { v } }
{ fn f(v: terrane::RiverPoint) -> *const [f64; 3] { &raw const v.position } }
{ fn f(v: terrane::RiverPoint) -> *const f64 { &raw const v.width } }
{ fn f(v: terrane::RiverPoint) -> impl Clone + Copy + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
let _: fn(usize, terrane::Simd) -> terrane::Result<terrane::Runtime> = terrane::Runtime::new;
let _: fn(&terrane::Runtime) -> usize = terrane::Runtime::workers;
{ fn f(v: terrane::Runtime) -> impl Clone + Default + Send + Sync + Unpin + std::fmt::Debug { v } }
{ fn f(v: terrane::ShownChunk) -> *const terrane::ChunkId { &raw const v.chunk } }
{ fn f(v: terrane::ShownChunk) -> *const terrane::ChunkMesh { &raw const v.mesh } }
{ fn f(v: terrane::ShownChunk) -> *const terrane::Stitch { &raw const v.stitch } }
{ fn f(v: terrane::ShownChunk) -> *const [f32; 4] { &raw const v.morph } }
{ fn f(v: terrane::ShownChunk) -> impl Clone + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
const _: () = assert!(terrane::Simd::Auto as i128 == 0);
const _: () = assert!(terrane::Simd::Scalar as i128 == 1);
const _: () = assert!(terrane::Simd::Sse2 as i128 == 2);
const _: () = assert!(terrane::Simd::Sse42 as i128 == 3);
const _: () = assert!(terrane::Simd::Avx2 as i128 == 4);
const _: () = assert!(terrane::Simd::Avx512 as i128 == 5);
const _: () = assert!(terrane::Simd::Neon as i128 == 6);
let _: fn() -> Vec<terrane::Simd> = terrane::Simd::available;
{ fn f(v: terrane::Simd) -> impl Clone + Copy + Default + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::fmt::Display + std::panic::RefUnwindSafe + std::panic::UnwindSafe + std::str::FromStr<Err = terrane::Error> { v } }
let _: for<'s> fn(&'s terrane::Source) -> &'s std::path::Path = terrane::Source::path;
let _: fn(&terrane::Source) -> terrane::Result<std::sync::Arc<[u8]>> = terrane::Source::bytes;
{ fn f(v: terrane::Source) -> impl Clone + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(v: terrane::SplatMaps) -> *const terrane::Area { &raw const v.area } }
{ fn f(v: terrane::SplatMaps) -> *const f64 { &raw const v.step } }
{ fn f(v: terrane::SplatMaps) -> *const [usize; 2] { &raw const v.size } }
{ fn f(v: terrane::SplatMaps) -> *const Vec<Vec<[u8; 4]>> { &raw const v.layers } }
{ fn f(v: terrane::SplatMaps) -> impl Clone + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
let _: fn([usize; 2], Vec<u16>) -> terrane::Result<terrane::Stamp> = terrane::Stamp::new;
{ fn f(v: terrane::Stamp) -> impl Clone + PartialEq + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f<'de>(v: terrane::Stamp) -> impl serde::Deserialize<'de> { v } }
{ fn f() -> impl Iterator<Item = terrane::Stitch> { terrane::Stitch::all() } }
let _: fn(terrane::Stitch) -> usize = terrane::Stitch::number;
let _: fn(terrane::Stitch) -> &'static [u16] = terrane::Stitch::indices;
{ fn f(v: terrane::Stitch) -> impl Clone + Copy + Default + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
let _: fn(&terrane::World, terrane::StreamSettings) -> terrane::Result<terrane::Stream> = terrane::Stream::new;
let _: for<'s> fn(&'s terrane::Stream) -> &'s terrane::World = terrane::Stream::world;
let _: fn(&mut terrane::Stream, terrane::Observer) -> terrane::Result<terrane::ObserverId> = terrane::Stream::add_observer;
let _: fn(&mut terrane::Stream, terrane::ObserverId, [f64; 3]) -> terrane::Result<()> = terrane::Stream::move_observer;
let _: fn(&mut terrane::Stream, terrane::ObserverId, [f64; 3]) -> terrane::Result<()> = terrane::Stream::set_velocity;
let _: fn(&mut terrane::Stream, terrane::ObserverId) -> terrane::Result<()> = terrane::Stream::remove_observer;
let _: for<'s> fn(&'s mut terrane::Stream, std::time::Duration) -> terrane::Update<'s> = terrane::Stream::update;
let _: for<'s> fn(&'s mut terrane::Stream) -> terrane::Update<'s> = terrane::Stream::load;
let _: for<'s> fn(&'s mut terrane::Stream) -> terrane::Update<'s> = terrane::Stream::load_colliders;
let _: fn(&terrane::Stream, [f64; 2]) -> bool = terrane::Stream::is_solid_at;
let _: fn(&terrane::Stream) -> bool = terrane::Stream::is_complete;
let _: fn(&terrane::Stream, [f64; 2]) -> bool = terrane::Stream::is_ready_at;
let _: fn(&terrane::Stream) -> Vec<terrane::ShownChunk> = terrane::Stream::shown;
let _: fn(&terrane::Stream) -> Vec<terrane::PropBatch> = terrane::Stream::shown_props;
let _: fn(&terrane::Stream) -> Option<terrane::Area> = terrane::Stream::shown_area;
let _: fn(&terrane::Stream) -> terrane::StreamStats = terrane::Stream::stats;
{ fn f(v: terrane::Stream) -> impl Send + Sync + Unpin + std::fmt::Debug { v } }
{ fn f(v: terrane::StreamSettings) -> *const Option<Vec<f64>> { &raw const v.lod_distances } }
{ fn f(v: terrane::StreamSettings) -> *const f64 { &raw const v.detail } }
{ fn f(v: terrane::StreamSettings) -> *const Option<f64> { &raw const v.view_range } }
{ fn f(v: terrane::StreamSettings) -> *const Option<terrane::Area> { &raw const v.area } }
{ fn f(v: terrane::StreamSettings) -> *const usize { &raw const v.cache_bytes } }
{ fn f(v: terrane::StreamSettings) -> *const bool { &raw const v.morph } }
{ fn f(v: terrane::StreamSettings) -> *const f64 { &raw const v.collision_reach } }
{ fn f(v: terrane::StreamSettings) -> *const f64 { &raw const v.look_ahead } }
{ fn f(v: terrane::StreamSettings) -> *const f64 { &raw const v.prop_detail } }
{ fn f(v: terrane::StreamSettings) -> *const usize { &raw const v.prop_bytes } }
{ fn f(v: terrane::StreamSettings) -> impl Clone + Default + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(v: terrane::StreamStats) -> *const usize { &raw const v.chunks_shown } }
{ fn f(v: terrane::StreamStats) -> *const usize { &raw const v.chunks_queued } }
{ fn f(v: terrane::StreamStats) -> *const usize { &raw const v.chunks_built } }
{ fn f(v: terrane::StreamStats) -> *const usize { &raw const v.cache_hits } }
{ fn f(v: terrane::StreamStats) -> *const usize { &raw const v.cache_bytes } }
{ fn f(v: terrane::StreamStats) -> *const usize { &raw const v.mesh_bytes } }
{ fn f(v: terrane::StreamStats) -> *const usize { &raw const v.peak_mesh_bytes } }
{ fn f(v: terrane::StreamStats) -> *const usize { &raw const v.mesh_allocations } }
{ fn f(v: terrane::StreamStats) -> *const usize { &raw const v.props_queued } }
{ fn f(v: terrane::StreamStats) -> *const usize { &raw const v.prop_bytes } }
{ fn f(v: terrane::StreamStats) -> *const usize { &raw const v.colliders_queued } }
{ fn f(v: terrane::StreamStats) -> impl Clone + Copy + Default + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f<'a>(a0: &mut terrane::Update<'a>) { <terrane::Update<'a>>::wind_up(a0) } }
{ fn f(v: terrane::Update<'_>) -> impl Iterator<Item = terrane::Change> + std::fmt::Debug { v } }
{ fn f<'a>(v: terrane::Update<'a>) -> impl Send + Sync + Unpin { v } }
{ fn f(v: terrane::WaterMesh) -> *const Vec<[f32; 3]> { &raw const v.positions } }
{ fn f(v: terrane::WaterMesh) -> *const Vec<f32> { &raw const v.depths } }
{ fn f(v: terrane::WaterMesh) -> *const Vec<[f32; 2]> { &raw const v.flows } }
{ fn f(v: terrane::WaterMesh) -> *const Vec<u16> { &raw const v.indices } }
{ fn f(v: terrane::WaterMesh) -> impl Clone + Default + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
let _: fn(&terrane::World, &terrane::World) -> terrane::Result<()> = terrane::World::take_over_from;
{ fn f(a0: &terrane::World, a1: impl std::borrow::Borrow<terrane::Edit>) -> terrane::Result<terrane::EditReport> { terrane::World::apply(a0, a1) } }
let _: fn(&terrane::World) -> terrane::Result<bool> = terrane::World::undo;
let _: fn(&terrane::World) -> terrane::Result<bool> = terrane::World::redo;
let _: fn(&terrane::World) -> u64 = terrane::World::hash;
let _: fn(&terrane::World, terrane::Area) -> terrane::Result<u64> = terrane::World::region_hash;
let _: fn(&terrane::World, terrane::Area) -> terrane::Result<Vec<u8>> = terrane::World::region;
let _: fn(&terrane::World, &[u8]) -> terrane::Result<Option<terrane::Area>> = terrane::World::apply_region;
let _: fn(&terrane::World, usize) = terrane::World::keep_explored;
let _: fn(&terrane::World, [f64; 2]) -> terrane::Result<Option<f64>> = terrane::World::height;
let _: fn(&terrane::World, [f64; 2]) -> terrane::Result<Option<[f64; 3]>> = terrane::World::normal;
let _: fn(&terrane::World, [f64; 2]) -> terrane::Result<Option<f64>> = terrane::World::slope;
let _: fn(&terrane::World, [f64; 2]) -> terrane::Result<Option<terrane::Ground>> = terrane::World::ground;
let _: fn(&terrane::World, &str, Option<&[u8]>) -> terrane::Result<()> = terrane::World::set_data;
let _: fn(&terrane::World, &str) -> Option<Vec<u8>> = terrane::World::data;
let _: fn(&terrane::World) -> Vec<String> = terrane::World::data_keys;
let _: fn(&terrane::World) -> bool = terrane::World::has_unsaved_changes;
let _: fn(&terrane::World) -> Option<std::path::PathBuf> = terrane::World::save_path;
let _: fn(&terrane::World, terrane::Area, f64) -> terrane::Result<terrane::Patch> = terrane::World::patch;
let _: for<'s> fn(&'s terrane::World) -> &'s [terrane::PropKind] = terrane::World::prop_kinds;
let _: fn(&terrane::World, terrane::Area, Option<&str>) -> terrane::Result<Vec<terrane::Prop>> = terrane::World::props;
let _: fn(&terrane::World, [f64; 2], f64, Option<&str>) -> terrane::Result<Option<terrane::Prop>> = terrane::World::nearest_prop;
let _: fn(&terrane::World, terrane::PropId) -> terrane::Result<Option<terrane::Prop>> = terrane::World::prop;
let _: fn(&terrane::World) -> Option<terrane::RasterInfo> = terrane::World::raster_info;
let _: for<'s> fn(&'s terrane::World) -> &'s [terrane::Source] = terrane::World::sources;
let _: for<'s> fn(&'s terrane::World) -> &'s [String] = terrane::World::warnings;
let _: fn(&terrane::World, [f64; 2]) -> terrane::Result<bool> = terrane::World::is_no_go;
let _: fn(&terrane::World) -> Option<f64> = terrane::World::drape_resolution;
let _: fn(&terrane::World, [f64; 2], f64) -> Option<[u8; 3]> = terrane::World::drape_colour;
let _: fn(&terrane::World, &terrane::Ray) -> terrane::Result<Option<terrane::Hit>> = terrane::World::raycast;
let _: fn(&terrane::World, [f64; 3], [f64; 3]) -> terrane::Result<bool> = terrane::World::line_of_sight;
let _: for<'s> fn(&'s terrane::World) -> &'s [terrane::Material] = terrane::World::materials;
let _: fn(&terrane::World, terrane::Area, f64) -> terrane::Result<terrane::SplatMaps> = terrane::World::splat_maps;
let _: fn(&terrane::World) -> terrane::Result<[f64; 2]> = terrane::World::start;
let _: fn(&terrane::World) -> bool = terrane::World::has_water;
let _: fn(&terrane::World, [f64; 2]) -> terrane::Result<f64> = terrane::World::water_depth;
let _: fn(&terrane::World, [f64; 2]) -> terrane::Result<Option<f64>> = terrane::World::water_level;
let _: fn(&terrane::World) -> terrane::recipe::Colour = terrane::World::water_colour;
let _: fn(&terrane::World) -> Vec<Vec<terrane::RiverPoint>> = terrane::World::rivers;
let _: fn(&terrane::World) -> usize = terrane::World::lake_count;
let _: fn(&terrane::World) -> Vec<Vec<[f64; 3]>> = terrane::World::roads;
let _: for<'s> fn(&'s terrane::World) -> &'s terrane::Recipe = terrane::World::recipe;
let _: fn(&terrane::World) -> f64 = terrane::World::spacing;
let _: fn(&terrane::World) -> Option<terrane::Area> = terrane::World::bounds;
let _: for<'s> fn(&'s terrane::World) -> &'s [String] = terrane::World::biome_names;
let _: fn(&terrane::World) -> terrane::WorldStats = terrane::World::stats;
{ fn f(a0: impl AsRef<std::path::Path>) -> terrane::Result<terrane::World> { terrane::World::open(a0) } }
{ fn f(a0: impl AsRef<std::path::Path>, a1: &terrane::OpenSettings) -> terrane::Result<terrane::World> { terrane::World::open_with(a0, a1) } }
let _: fn(terrane::Recipe) -> terrane::Result<terrane::World> = terrane::World::from_recipe;
let _: fn(terrane::Recipe, &terrane::OpenSettings) -> terrane::Result<terrane::World> = terrane::World::from_recipe_with;
{ fn f(v: terrane::World) -> impl Clone + Send + Sync + Unpin + std::fmt::Debug { v } }
{ fn f(v: terrane::WorldStats) -> *const usize { &raw const v.tiles_computed } }
{ fn f(v: terrane::WorldStats) -> *const usize { &raw const v.tiles_recalled } }
{ fn f(v: terrane::WorldStats) -> *const usize { &raw const v.explored_bytes } }
{ fn f(v: terrane::WorldStats) -> *const usize { &raw const v.edit_bytes } }
{ fn f(v: terrane::WorldStats) -> *const usize { &raw const v.undo_bytes } }
{ fn f(v: terrane::WorldStats) -> *const usize { &raw const v.ground_bytes } }
{ fn f(v: terrane::WorldStats) -> impl Clone + Copy + Default + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ use terrane::agents; }
let _: fn(&str, f64) -> terrane::agents::Action = terrane::agents::Action::new;
{ fn f(a0: terrane::agents::Action, a1: &str, a2: impl Into<terrane::agents::Values>) -> terrane::agents::Action { terrane::agents::Action::needs(a0, a1, a2) } }
{ fn f(a0: terrane::agents::Action, a1: &str, a2: impl Into<i32>) -> terrane::agents::Action { terrane::agents::Action::sets(a0, a1, a2) } }
let _: fn(terrane::agents::Action, &str, i32) -> terrane::agents::Action = terrane::agents::Action::adds;
{ fn f(v: terrane::agents::Action) -> impl Clone + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(v: terrane::agents::Claim) -> *const terrane::Prop { &raw const v.prop } }
{ fn f(v: terrane::agents::Claim) -> *const [f64; 2] { &raw const v.stand } }
{ fn f(v: terrane::agents::Claim) -> impl Clone + Copy + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
let _: fn(&terrane::World) -> terrane::agents::Claims = terrane::agents::Claims::new;
let _: for<'s> fn(&'s terrane::agents::Claims, terrane::nav::AgentId) -> Option<&'s terrane::agents::Claim> = terrane::agents::Claims::of;
let _: fn(&terrane::agents::Claims, terrane::PropId) -> bool = terrane::agents::Claims::is_free;
let _: fn(&mut terrane::agents::Claims, &mut terrane::nav::Navmesh, &terrane::nav::Agent, &[&str], f64) -> terrane::Result<Option<terrane::agents::Claim>> = terrane::agents::Claims::claim_nearest;
let _: fn(&mut terrane::agents::Claims, terrane::nav::AgentId) = terrane::agents::Claims::release;
let _: fn(&mut terrane::agents::Claims, terrane::nav::AgentId, terrane::agents::Harvest) -> terrane::Result<Option<terrane::Prop>> = terrane::agents::Claims::harvest;
let _: fn(&mut terrane::agents::Claims, f64) -> terrane::Result<()> = terrane::agents::Claims::advance;
let _: fn(&mut terrane::agents::Claims) -> terrane::Result<()> = terrane::agents::Claims::regrow_all;
{ fn f(v: terrane::agents::Claims) -> impl Send + Sync + Unpin + std::fmt::Debug { v } }
let _: fn() -> terrane::agents::Facts = terrane::agents::Facts::new;
{ fn f(a0: terrane::agents::Facts, a1: &str, a2: impl Into<i32>) -> terrane::agents::Facts { terrane::agents::Facts::with(a0, a1, a2) } }
{ fn f(a0: &mut terrane::agents::Facts, a1: &str, a2: impl Into<i32>) -> bool { terrane::agents::Facts::set(a0, a1, a2) } }
let _: fn(&terrane::agents::Facts, &str) -> i32 = terrane::agents::Facts::get;
{ fn f(v: terrane::agents::Facts) -> impl Clone + Default + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(v: terrane::agents::Food) -> *const String { &raw const v.kind } }
{ fn f(v: terrane::agents::Food) -> *const f64 { &raw const v.nourishment } }
{ fn f(v: terrane::agents::Food) -> *const terrane::agents::Harvest { &raw const v.harvest } }
let _: fn(&str, f64, terrane::agents::Harvest) -> terrane::agents::Food = terrane::agents::Food::new;
{ fn f(v: terrane::agents::Food) -> impl Clone + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
let _: fn(&terrane::agents::Forager) -> terrane::nav::AgentId = terrane::agents::Forager::id;
let _: fn(&terrane::agents::Forager) -> [f64; 3] = terrane::agents::Forager::position;
let _: fn(&terrane::agents::Forager) -> f64 = terrane::agents::Forager::hunger;
let _: fn(&terrane::agents::Forager) -> f64 = terrane::agents::Forager::tiredness;
let _: fn(&terrane::agents::Forager) -> u32 = terrane::agents::Forager::meals;
let _: fn(&terrane::agents::Forager) -> bool = terrane::agents::Forager::is_alive;
let _: fn(&terrane::agents::Forager) -> bool = terrane::agents::Forager::is_stuck;
let _: for<'s> fn(&'s terrane::agents::Forager) -> Option<&'s str> = terrane::agents::Forager::goal;
{ fn f<'s>(a0: &'s terrane::agents::Forager) -> impl Iterator<Item = &'s str> { terrane::agents::Forager::plan(a0) } }
{ fn f(v: terrane::agents::Forager) -> impl Clone + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(v: terrane::agents::ForagerSettings) -> *const u64 { &raw const v.seed } }
{ fn f(v: terrane::agents::ForagerSettings) -> *const terrane::nav::AgentSettings { &raw const v.agent } }
{ fn f(v: terrane::agents::ForagerSettings) -> *const Option<Vec<terrane::agents::Food>> { &raw const v.foods } }
{ fn f(v: terrane::agents::ForagerSettings) -> *const f64 { &raw const v.sight } }
{ fn f(v: terrane::agents::ForagerSettings) -> *const f64 { &raw const v.hungers_in } }
{ fn f(v: terrane::agents::ForagerSettings) -> *const f64 { &raw const v.starves_in } }
{ fn f(v: terrane::agents::ForagerSettings) -> *const f64 { &raw const v.tires_in } }
{ fn f(v: terrane::agents::ForagerSettings) -> impl Clone + Default + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
let _: fn(&terrane::World, terrane::agents::ForagerSettings) -> terrane::Result<terrane::agents::Foragers> = terrane::agents::Foragers::new;
let _: fn(&mut terrane::agents::Foragers, &mut terrane::nav::Navmesh, [f64; 2]) -> terrane::Result<terrane::nav::AgentId> = terrane::agents::Foragers::add;
let _: fn(&mut terrane::agents::Foragers, &mut terrane::nav::Navmesh, [f64; 2], f64, usize) -> terrane::Result<()> = terrane::agents::Foragers::scatter;
let _: fn(&mut terrane::agents::Foragers, terrane::nav::AgentId) -> terrane::Result<()> = terrane::agents::Foragers::remove;
let _: for<'s> fn(&'s terrane::agents::Foragers, terrane::nav::AgentId) -> terrane::Result<&'s terrane::agents::Forager> = terrane::agents::Foragers::forager;
let _: for<'s> fn(&'s terrane::agents::Foragers) -> &'s [terrane::agents::Forager] = terrane::agents::Foragers::foragers;
let _: for<'s> fn(&'s terrane::agents::Foragers) -> &'s terrane::nav::Crowd = terrane::agents::Foragers::crowd;
let _: for<'s> fn(&'s terrane::agents::Foragers) -> &'s terrane::agents::Claims = terrane::agents::Foragers::claims;
let _: for<'s> fn(&'s mut terrane::agents::Foragers) -> &'s mut terrane::agents::Claims = terrane::agents::Foragers::claims_mut;
let _: fn(&mut terrane::agents::Foragers, &mut terrane::nav::Navmesh, f64, std::time::Duration) -> terrane::Result<()> = terrane::agents::Foragers::update;
let _: fn(&terrane::agents::Foragers) -> u64 = terrane::agents::Foragers::state_hash;
{ fn f(v: terrane::agents::Foragers) -> impl Send + Sync + Unpin + std::fmt::Debug { v } }
let _: fn(&str, i32) -> terrane::agents::Goal = terrane::agents::Goal::new;
{ fn f(a0: terrane::agents::Goal, a1: &str, a2: impl Into<terrane::agents::Values>) -> terrane::agents::Goal { terrane::agents::Goal::wants(a0, a1, a2) } }
{ fn f(a0: terrane::agents::Goal, a1: &str, a2: impl Into<terrane::agents::Values>) -> terrane::agents::Goal { terrane::agents::Goal::when(a0, a1, a2) } }
{ fn f(v: terrane::agents::Goal) -> impl Clone + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(f0: f64) -> terrane::agents::Harvest { terrane::agents::Harvest::Pick(f0) } }
{ fn f(f0: f64) -> terrane::agents::Harvest { terrane::agents::Harvest::Graze(f0) } }
{ fn f() -> terrane::agents::Harvest { terrane::agents::Harvest::Take } }
{ fn f(v: terrane::agents::Harvest) { match v { terrane::agents::Harvest::Pick { .. } | terrane::agents::Harvest::Graze { .. } | terrane::agents::Harvest::Take { .. } => (), _ => () } } }
{ fn f(v: terrane::agents::Harvest) -> impl Clone + Copy + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
let _: fn(std::sync::Arc<terrane::agents::Planner>, terrane::agents::Facts) -> terrane::agents::Mind = terrane::agents::Mind::new;
let _: for<'s> fn(&'s terrane::agents::Mind) -> &'s terrane::agents::Facts = terrane::agents::Mind::facts;
{ fn f(a0: &mut terrane::agents::Mind, a1: &str, a2: impl Into<i32>) { terrane::agents::Mind::set(a0, a1, a2) } }
let _: for<'s> fn(&'s terrane::agents::Mind) -> Option<&'s str> = terrane::agents::Mind::goal;
{ fn f<'s>(a0: &'s terrane::agents::Mind) -> impl Iterator<Item = &'s str> { terrane::agents::Mind::plan(a0) } }
let _: for<'s> fn(&'s mut terrane::agents::Mind, f64) -> Option<&'s str> = terrane::agents::Mind::think;
let _: fn(&mut terrane::agents::Mind) = terrane::agents::Mind::succeed;
let _: fn(&mut terrane::agents::Mind, f64) = terrane::agents::Mind::fail;
{ fn f(v: terrane::agents::Mind) -> impl Clone + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
const _: () = assert!(terrane::agents::NoPlan::Impossible as i128 == 0);
const _: () = assert!(terrane::agents::NoPlan::LimitReached as i128 == 1);
{ fn f(v: terrane::agents::NoPlan) -> impl Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + std::error::Error + std::fmt::Debug + std::fmt::Display + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(v: terrane::agents::Plan) -> *const Vec<String> { &raw const v.actions } }
{ fn f(v: terrane::agents::Plan) -> *const f64 { &raw const v.cost } }
{ fn f(v: terrane::agents::Plan) -> impl Clone + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(a0: impl IntoIterator<Item = terrane::agents::Action>, a1: impl IntoIterator<Item = terrane::agents::Goal>) -> terrane::Result<terrane::agents::Planner> { terrane::agents::Planner::new(a0, a1) } }
let _: fn(&mut terrane::agents::Planner, usize) -> terrane::Result<()> = terrane::agents::Planner::set_limit;
let _: fn(&terrane::agents::Planner, &terrane::agents::Facts, &terrane::agents::Goal) -> terrane::Result<terrane::agents::Plan, terrane::agents::NoPlan> = terrane::agents::Planner::plan;
{ fn f(v: terrane::agents::Planner) -> impl Clone + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(v: terrane::agents::Values) -> impl Clone + Copy + Eq + From<bool> + From<i32> + From<std::ops::Range<i32>> + From<std::ops::RangeFrom<i32>> + From<std::ops::RangeInclusive<i32>> + From<std::ops::RangeTo<i32>> + From<std::ops::RangeToInclusive<i32>> + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ use terrane::nav; }
let _: fn(&terrane::nav::Agent) -> terrane::nav::AgentId = terrane::nav::Agent::id;
let _: fn(&terrane::nav::Agent) -> terrane::nav::AgentSettings = terrane::nav::Agent::settings;
let _: fn(&terrane::nav::Agent) -> [f64; 3] = terrane::nav::Agent::position;
let _: fn(&terrane::nav::Agent) -> [f64; 2] = terrane::nav::Agent::on_map;
let _: fn(&terrane::nav::Agent) -> [f64; 2] = terrane::nav::Agent::velocity;
let _: fn(&terrane::nav::Agent) -> terrane::nav::AgentState = terrane::nav::Agent::state;
let _: for<'s> fn(&'s terrane::nav::Agent) -> &'s [[f64; 2]] = terrane::nav::Agent::path;
{ fn f(v: terrane::nav::Agent) -> impl Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(v: terrane::nav::AgentId) -> impl Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin + std::fmt::Debug + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(v: terrane::nav::AgentSettings) -> *const terrane::nav::Walker { &raw const v.walker } }
{ fn f(v: terrane::nav::AgentSettings) -> *const f64 { &raw const v.speed } }
{ fn f(v: terrane::nav::AgentSettings) -> impl Clone + Copy + Default + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
const _: () = assert!(terrane::nav::AgentState::Idle as i128 == 0);
const _: () = assert!(terrane::nav::AgentState::Planning as i128 == 1);
const _: () = assert!(terrane::nav::AgentState::Moving as i128 == 2);
const _: () = assert!(terrane::nav::AgentState::Arrived as i128 == 3);
const _: () = assert!(terrane::nav::AgentState::Blocked as i128 == 4);
const _: () = assert!(terrane::nav::AgentState::OffMesh as i128 == 5);
{ fn f(v: terrane::nav::AgentState) -> impl Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
let _: fn() -> terrane::nav::Crowd = terrane::nav::Crowd::new;
let _: fn(&mut terrane::nav::Crowd, &mut terrane::nav::Navmesh, [f64; 2], terrane::nav::AgentSettings) -> terrane::Result<terrane::nav::AgentId> = terrane::nav::Crowd::add;
let _: fn(&mut terrane::nav::Crowd, terrane::nav::AgentId) -> terrane::Result<()> = terrane::nav::Crowd::remove;
let _: for<'s> fn(&'s terrane::nav::Crowd, terrane::nav::AgentId) -> terrane::Result<&'s terrane::nav::Agent> = terrane::nav::Crowd::agent;
let _: for<'s> fn(&'s terrane::nav::Crowd) -> &'s [terrane::nav::Agent] = terrane::nav::Crowd::agents;
let _: fn(&mut terrane::nav::Crowd, terrane::nav::AgentId, [f64; 2]) -> terrane::Result<()> = terrane::nav::Crowd::go_to;
let _: fn(&mut terrane::nav::Crowd, terrane::nav::AgentId, terrane::nav::AgentId) -> terrane::Result<()> = terrane::nav::Crowd::follow;
let _: fn(&mut terrane::nav::Crowd, terrane::nav::AgentId) -> terrane::Result<()> = terrane::nav::Crowd::stop;
let _: fn(&mut terrane::nav::Crowd, terrane::nav::AgentId, f64) -> terrane::Result<()> = terrane::nav::Crowd::set_speed;
let _: fn(&mut terrane::nav::Crowd, &mut terrane::nav::Navmesh, f64, std::time::Duration) -> terrane::Result<()> = terrane::nav::Crowd::update;
{ fn f(v: terrane::nav::Crowd) -> impl Default + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(v: terrane::nav::NavSettings) -> *const usize { &raw const v.cache_bytes } }
{ fn f(v: terrane::nav::NavSettings) -> *const usize { &raw const v.search_bytes } }
{ fn f(v: terrane::nav::NavSettings) -> *const Option<f64> { &raw const v.exact_range } }
{ fn f(v: terrane::nav::NavSettings) -> impl Clone + Copy + Default + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(v: terrane::nav::NavStats) -> *const usize { &raw const v.tiles_built } }
{ fn f(v: terrane::nav::NavStats) -> *const usize { &raw const v.cache_bytes } }
{ fn f(v: terrane::nav::NavStats) -> *const usize { &raw const v.searches } }
{ fn f(v: terrane::nav::NavStats) -> impl Clone + Copy + Default + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
let _: fn(&mut terrane::nav::Navmesh, terrane::nav::Walker, terrane::Area, f64) -> terrane::Result<Vec<Vec<[f64; 3]>>> = terrane::nav::Navmesh::polygons_on_ground;
let _: fn(&terrane::World, terrane::nav::NavSettings) -> terrane::Result<terrane::nav::Navmesh> = terrane::nav::Navmesh::new;
let _: for<'s> fn(&'s terrane::nav::Navmesh) -> &'s terrane::World = terrane::nav::Navmesh::world;
let _: fn(&terrane::nav::Navmesh) -> f64 = terrane::nav::Navmesh::tile_size;
let _: fn(&terrane::nav::Navmesh) -> terrane::nav::NavStats = terrane::nav::Navmesh::stats;
let _: fn(&terrane::nav::Navmesh) -> u64 = terrane::nav::Navmesh::revision;
let _: fn(&mut terrane::nav::Navmesh, terrane::nav::Obstacle) -> terrane::Result<terrane::nav::ObstacleId> = terrane::nav::Navmesh::add_obstacle;
let _: fn(&mut terrane::nav::Navmesh, terrane::nav::ObstacleId) -> terrane::Result<()> = terrane::nav::Navmesh::remove_obstacle;
let _: fn(&mut terrane::nav::Navmesh, terrane::nav::PathQuery) -> terrane::Result<terrane::nav::Path> = terrane::nav::Navmesh::find_path;
let _: fn(&mut terrane::nav::Navmesh, terrane::nav::PathQuery) -> terrane::Result<terrane::nav::PathId> = terrane::nav::Navmesh::request_path;
let _: for<'s> fn(&'s terrane::nav::Navmesh, terrane::nav::PathId) -> terrane::Result<Option<&'s terrane::nav::Path>> = terrane::nav::Navmesh::path;
let _: fn(&mut terrane::nav::Navmesh, terrane::nav::PathId) -> terrane::Result<()> = terrane::nav::Navmesh::drop_path;
let _: fn(&mut terrane::nav::Navmesh, std::time::Duration) -> Vec<terrane::nav::PathId> = terrane::nav::Navmesh::update;
let _: fn(&mut terrane::nav::Navmesh, terrane::nav::Walker, [f64; 2], f64) -> terrane::Result<Option<[f64; 3]>> = terrane::nav::Navmesh::nearest_point;
let _: fn(&mut terrane::nav::Navmesh, terrane::nav::Walker, [f64; 2], f64, u64) -> terrane::Result<Option<[f64; 3]>> = terrane::nav::Navmesh::random_point;
let _: fn(&mut terrane::nav::Navmesh, terrane::nav::Walker, [f64; 2], [f64; 2]) -> terrane::Result<Option<terrane::nav::StraightWalk>> = terrane::nav::Navmesh::walk_straight;
let _: fn(&mut terrane::nav::Navmesh, terrane::nav::Walker, terrane::Area) -> terrane::Result<Vec<Vec<[f64; 3]>>> = terrane::nav::Navmesh::polygons;
let _: fn(&mut terrane::nav::Navmesh, terrane::nav::Walker, terrane::Area) -> terrane::Result<Vec<Vec<[f64; 3]>>> = terrane::nav::Navmesh::built_polygons;
{ fn f(v: terrane::nav::Navmesh) -> impl Send + Sync + Unpin + std::fmt::Debug { v } }
let _: fn([f64; 2], f64) -> terrane::nav::Obstacle = terrane::nav::Obstacle::circle;
let _: fn([f64; 2], [f64; 2], f64) -> terrane::nav::Obstacle = terrane::nav::Obstacle::rectangle;
{ fn f(a0: impl IntoIterator<Item = [f64; 2]>) -> terrane::nav::Obstacle { terrane::nav::Obstacle::polygon(a0) } }
{ fn f(v: terrane::nav::Obstacle) -> impl Clone + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(v: terrane::nav::ObstacleId) -> impl Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin + std::fmt::Debug + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(v: terrane::nav::Path) -> *const terrane::nav::PathStatus { &raw const v.status } }
{ fn f(v: terrane::nav::Path) -> *const Vec<[f64; 3]> { &raw const v.corners } }
{ fn f(v: terrane::nav::Path) -> *const f64 { &raw const v.length } }
{ fn f(v: terrane::nav::Path) -> *const bool { &raw const v.approximate } }
let _: fn(&terrane::nav::Path, &terrane::World, f64) -> terrane::Result<Vec<[f64; 3]>> = terrane::nav::Path::along_ground;
{ fn f(v: terrane::nav::Path) -> impl Clone + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(v: terrane::nav::PathId) -> impl Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin + std::fmt::Debug + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(v: terrane::nav::PathQuery) -> *const [f64; 2] { &raw const v.from } }
{ fn f(v: terrane::nav::PathQuery) -> *const [f64; 2] { &raw const v.to } }
{ fn f(v: terrane::nav::PathQuery) -> *const terrane::nav::Walker { &raw const v.walker } }
{ fn f(v: terrane::nav::PathQuery) -> *const Option<f64> { &raw const v.snap } }
{ fn f(v: terrane::nav::PathQuery) -> *const usize { &raw const v.max_tiles } }
let _: fn([f64; 2], [f64; 2]) -> terrane::nav::PathQuery = terrane::nav::PathQuery::new;
let _: fn(terrane::nav::PathQuery, terrane::nav::Walker) -> terrane::nav::PathQuery = terrane::nav::PathQuery::walked_by;
{ fn f(v: terrane::nav::PathQuery) -> impl Clone + Copy + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
const _: () = assert!(terrane::nav::PathStatus::Found as i128 == 0);
const _: () = assert!(terrane::nav::PathStatus::Unreachable as i128 == 1);
const _: () = assert!(terrane::nav::PathStatus::StartOffMesh as i128 == 2);
const _: () = assert!(terrane::nav::PathStatus::GoalOffMesh as i128 == 3);
const _: () = assert!(terrane::nav::PathStatus::LimitReached as i128 == 4);
let _: fn(terrane::nav::PathStatus) -> &'static str = terrane::nav::PathStatus::name;
{ fn f(v: terrane::nav::PathStatus) -> impl Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(v: terrane::nav::StraightWalk) -> *const bool { &raw const v.reached } }
{ fn f(v: terrane::nav::StraightWalk) -> *const [f64; 3] { &raw const v.end } }
{ fn f(v: terrane::nav::StraightWalk) -> impl Clone + Copy + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(v: terrane::nav::Walker) -> *const f64 { &raw const v.radius } }
{ fn f(v: terrane::nav::Walker) -> *const f64 { &raw const v.max_slope } }
{ fn f(v: terrane::nav::Walker) -> *const f64 { &raw const v.max_depth } }
let _: fn(f64) -> terrane::nav::Walker = terrane::nav::Walker::with_radius;
let _: fn(&terrane::nav::Walker, &terrane::World) -> terrane::Result<()> = terrane::nav::Walker::check;
{ fn f(v: terrane::nav::Walker) -> impl Clone + Copy + Default + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ use terrane::recipe; }
{ fn f(v: terrane::recipe::Biome) -> *const String { &raw const v.name } }
{ fn f(v: terrane::recipe::Biome) -> *const f64 { &raw const v.share } }
{ fn f(v: terrane::recipe::Biome) -> *const Option<[f64; 2]> { &raw const v.temperature } }
{ fn f(v: terrane::recipe::Biome) -> *const Option<[f64; 2]> { &raw const v.moisture } }
{ fn f(v: terrane::recipe::Biome) -> *const Option<[f64; 2]> { &raw const v.altitude } }
{ fn f(v: terrane::recipe::Biome) -> *const f64 { &raw const v.height } }
{ fn f(v: terrane::recipe::Biome) -> *const Option<Vec<terrane::recipe::NoiseLayer>> { &raw const v.noise } }
{ fn f(v: terrane::recipe::Biome) -> *const f64 { &raw const v.erosion } }
{ fn f(v: terrane::recipe::Biome) -> *const f64 { &raw const v.terraces } }
{ fn f(v: terrane::recipe::Biome) -> *const f64 { &raw const v.dunes } }
{ fn f(v: terrane::recipe::Biome) -> *const terrane::recipe::Colour { &raw const v.colour } }
{ fn f(v: terrane::recipe::Biome) -> *const Option<terrane::recipe::Colour> { &raw const v.patch_colour } }
{ fn f(v: terrane::recipe::Biome) -> *const terrane::recipe::Colour { &raw const v.cliff_colour } }
{ fn f(v: terrane::recipe::Biome) -> *const [f64; 2] { &raw const v.cliff_slopes } }
{ fn f(v: terrane::recipe::Biome) -> *const Option<terrane::recipe::Colour> { &raw const v.peak_colour } }
{ fn f(v: terrane::recipe::Biome) -> *const [f64; 2] { &raw const v.peak_heights } }
{ fn f(v: terrane::recipe::Biome) -> *const Vec<terrane::recipe::Scatter> { &raw const v.scatter } }
{ fn f(v: terrane::recipe::Biome) -> impl Clone + Default + PartialEq + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f<'de>(v: terrane::recipe::Biome) -> impl serde::Deserialize<'de> where terrane::recipe::Biome: Default { v } }
{ fn f(v: terrane::recipe::BiomeMap) -> *const f64 { &raw const v.size } }
{ fn f(v: terrane::recipe::BiomeMap) -> *const Option<f64> { &raw const v.blend } }
{ fn f(v: terrane::recipe::BiomeMap) -> *const f64 { &raw const v.wander } }
{ fn f(v: terrane::recipe::BiomeMap) -> *const Option<f64> { &raw const v.climate_size } }
{ fn f(v: terrane::recipe::BiomeMap) -> *const f64 { &raw const v.cooling } }
{ fn f(v: terrane::recipe::BiomeMap) -> impl Clone + Default + PartialEq + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f<'de>(v: terrane::recipe::BiomeMap) -> impl serde::Deserialize<'de> where terrane::recipe::BiomeMap: Default { v } }
same!(terrane::recipe::ByteOrder, terrane::ByteOrder);
{ fn f(f0: [u8; 3]) -> terrane::recipe::Colour { terrane::recipe::Colour(f0) } }
{ fn f(v: terrane::recipe::Colour) -> impl Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::fmt::Display + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f<'de>(v: terrane::recipe::Colour) -> impl serde::Deserialize<'de> { v } }
{ fn f(v: terrane::recipe::Continents) -> *const f64 { &raw const v.size } }
{ fn f(v: terrane::recipe::Continents) -> *const f64 { &raw const v.land } }
{ fn f(v: terrane::recipe::Continents) -> *const Option<f64> { &raw const v.coast } }
{ fn f(v: terrane::recipe::Continents) -> *const f64 { &raw const v.depth } }
{ fn f(v: terrane::recipe::Continents) -> impl Clone + Default + PartialEq + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f<'de>(v: terrane::recipe::Continents) -> impl serde::Deserialize<'de> where terrane::recipe::Continents: Default { v } }
{ fn f(v: terrane::recipe::Dunes) -> *const f64 { &raw const v.wavelength } }
{ fn f(v: terrane::recipe::Dunes) -> *const f64 { &raw const v.height } }
{ fn f(v: terrane::recipe::Dunes) -> *const f64 { &raw const v.wind } }
{ fn f(v: terrane::recipe::Dunes) -> *const f64 { &raw const v.wander } }
{ fn f(v: terrane::recipe::Dunes) -> *const Option<[f64; 2]> { &raw const v.heights } }
{ fn f(v: terrane::recipe::Dunes) -> impl Clone + Default + PartialEq + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f<'de>(v: terrane::recipe::Dunes) -> impl serde::Deserialize<'de> where terrane::recipe::Dunes: Default { v } }
{ fn f(v: terrane::recipe::Erosion) -> *const f64 { &raw const v.size } }
{ fn f(v: terrane::recipe::Erosion) -> *const f64 { &raw const v.strength } }
{ fn f(v: terrane::recipe::Erosion) -> *const u32 { &raw const v.octaves } }
{ fn f(v: terrane::recipe::Erosion) -> *const f64 { &raw const v.gain } }
{ fn f(v: terrane::recipe::Erosion) -> *const f64 { &raw const v.slope } }
{ fn f(v: terrane::recipe::Erosion) -> *const f64 { &raw const v.sharpness } }
{ fn f(v: terrane::recipe::Erosion) -> *const f64 { &raw const v.sediment } }
{ fn f(v: terrane::recipe::Erosion) -> *const f64 { &raw const v.crags } }
{ fn f(v: terrane::recipe::Erosion) -> impl Clone + Default + PartialEq + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f<'de>(v: terrane::recipe::Erosion) -> impl serde::Deserialize<'de> where terrane::recipe::Erosion: Default { v } }
{ fn f(v: terrane::recipe::Falloff) -> *const Vec<[f64; 2]> { &raw const v.points } }
{ fn f(v: terrane::recipe::Falloff) -> *const [f64; 2] { &raw const v.distances } }
{ fn f(v: terrane::recipe::Falloff) -> *const bool { &raw const v.inside } }
{ fn f(v: terrane::recipe::Falloff) -> *const f64 { &raw const v.height } }
{ fn f(v: terrane::recipe::Falloff) -> *const Option<f64> { &raw const v.end_height } }
{ fn f(v: terrane::recipe::Falloff) -> *const f64 { &raw const v.relief } }
{ fn f(v: terrane::recipe::Falloff) -> *const f64 { &raw const v.wander } }
{ fn f(v: terrane::recipe::Falloff) -> impl Clone + Default + PartialEq + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f<'de>(v: terrane::recipe::Falloff) -> impl serde::Deserialize<'de> where terrane::recipe::Falloff: Default { v } }
same!(terrane::recipe::Files, terrane::Files);
const _: () = assert!(terrane::recipe::Fractal::Fbm as i128 == 0);
const _: () = assert!(terrane::recipe::Fractal::Ridged as i128 == 1);
const _: () = assert!(terrane::recipe::Fractal::Billow as i128 == 2);
{ fn f(v: terrane::recipe::Fractal) -> impl Clone + Copy + Default + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f<'de>(v: terrane::recipe::Fractal) -> impl serde::Deserialize<'de> { v } }
{ fn f(v: terrane::recipe::Heightmap) -> *const std::path::PathBuf { &raw const v.file } }
{ fn f(v: terrane::recipe::Heightmap) -> *const Vec<Vec<std::path::PathBuf>> { &raw const v.tiles } }
{ fn f(v: terrane::recipe::Heightmap) -> *const Option<u32> { &raw const v.overlap } }
{ fn f(v: terrane::recipe::Heightmap) -> *const Option<terrane::ReadAs> { &raw const v.read_as } }
{ fn f(v: terrane::recipe::Heightmap) -> *const Option<[u32; 4]> { &raw const v.crop } }
{ fn f(v: terrane::recipe::Heightmap) -> *const Option<f64> { &raw const v.pixel_size } }
{ fn f(v: terrane::recipe::Heightmap) -> *const Option<[f64; 2]> { &raw const v.height_range } }
{ fn f(v: terrane::recipe::Heightmap) -> *const f64 { &raw const v.height_scale } }
{ fn f(v: terrane::recipe::Heightmap) -> *const f64 { &raw const v.height_offset } }
{ fn f(v: terrane::recipe::Heightmap) -> *const bool { &raw const v.smooth } }
{ fn f(v: terrane::recipe::Heightmap) -> *const f64 { &raw const v.detail } }
{ fn f(v: terrane::recipe::Heightmap) -> *const [f64; 2] { &raw const v.origin } }
{ fn f(v: terrane::recipe::Heightmap) -> *const bool { &raw const v.endless } }
{ fn f(v: terrane::recipe::Heightmap) -> *const Option<f64> { &raw const v.blend } }
{ fn f(v: terrane::recipe::Heightmap) -> *const Option<[u32; 2]> { &raw const v.raw_size } }
{ fn f(v: terrane::recipe::Heightmap) -> *const Option<terrane::ByteOrder> { &raw const v.raw_order } }
{ fn f(v: terrane::recipe::Heightmap) -> *const terrane::recipe::Picture { &raw const v.picture } }
{ fn f(v: terrane::recipe::Heightmap) -> impl Clone + Default + PartialEq + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f<'de>(v: terrane::recipe::Heightmap) -> impl serde::Deserialize<'de> where terrane::recipe::Heightmap: Default { v } }
{ fn f(v: terrane::recipe::Layer) -> *const std::path::PathBuf { &raw const v.file } }
{ fn f(v: terrane::recipe::Layer) -> *const terrane::recipe::LayerRole { &raw const v.role } }
{ fn f(v: terrane::recipe::Layer) -> *const Option<[f64; 4]> { &raw const v.area } }
{ fn f(v: terrane::recipe::Layer) -> *const Option<std::path::PathBuf> { &raw const v.mask } }
{ fn f(v: terrane::recipe::Layer) -> *const std::collections::BTreeMap<terrane::recipe::Colour, String> { &raw const v.legend } }
{ fn f(v: terrane::recipe::Layer) -> *const f64 { &raw const v.tolerance } }
{ fn f(v: terrane::recipe::Layer) -> *const Option<f64> { &raw const v.blend } }
{ fn f(v: terrane::recipe::Layer) -> *const f64 { &raw const v.opacity } }
{ fn f(v: terrane::recipe::Layer) -> *const Option<[String; 3]> { &raw const v.kinds } }
{ fn f(v: terrane::recipe::Layer) -> *const Option<[f64; 3]> { &raw const v.density } }
{ fn f(v: terrane::recipe::Layer) -> impl Clone + Default + PartialEq + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f<'de>(v: terrane::recipe::Layer) -> impl serde::Deserialize<'de> where terrane::recipe::Layer: Default { v } }
const _: () = assert!(terrane::recipe::LayerRole::Colour as i128 == 0);
const _: () = assert!(terrane::recipe::LayerRole::Biomes as i128 == 1);
const _: () = assert!(terrane::recipe::LayerRole::Props as i128 == 2);
const _: () = assert!(terrane::recipe::LayerRole::Vegetation as i128 == 3);
const _: () = assert!(terrane::recipe::LayerRole::NoGo as i128 == 4);
{ fn f(v: terrane::recipe::LayerRole) -> impl Clone + Copy + Default + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f<'de>(v: terrane::recipe::LayerRole) -> impl serde::Deserialize<'de> { v } }
{ fn f(v: terrane::recipe::MaterialRule) -> *const String { &raw const v.name } }
{ fn f(v: terrane::recipe::MaterialRule) -> *const Option<terrane::recipe::Colour> { &raw const v.colour } }
{ fn f(v: terrane::recipe::MaterialRule) -> *const Option<terrane::recipe::Colour> { &raw const v.patch_colour } }
{ fn f(v: terrane::recipe::MaterialRule) -> *const Option<f64> { &raw const v.roughness } }
{ fn f(v: terrane::recipe::MaterialRule) -> *const Option<[f64; 2]> { &raw const v.slopes } }
{ fn f(v: terrane::recipe::MaterialRule) -> *const Option<[f64; 2]> { &raw const v.heights } }
{ fn f(v: terrane::recipe::MaterialRule) -> *const Option<[f64; 2]> { &raw const v.curvature } }
{ fn f(v: terrane::recipe::MaterialRule) -> *const Option<[f64; 2]> { &raw const v.wetness } }
{ fn f(v: terrane::recipe::MaterialRule) -> *const Option<[f64; 2]> { &raw const v.sediment } }
{ fn f(v: terrane::recipe::MaterialRule) -> *const Vec<String> { &raw const v.biomes } }
{ fn f(v: terrane::recipe::MaterialRule) -> *const f64 { &raw const v.share } }
{ fn f(v: terrane::recipe::MaterialRule) -> *const f64 { &raw const v.opacity } }
{ fn f(v: terrane::recipe::MaterialRule) -> *const f64 { &raw const v.patch_size } }
{ fn f(v: terrane::recipe::MaterialRule) -> *const Option<f64> { &raw const v.bands } }
{ fn f(v: terrane::recipe::MaterialRule) -> *const Option<f64> { &raw const v.fade } }
{ fn f(v: terrane::recipe::MaterialRule) -> *const f64 { &raw const v.ragged } }
{ fn f(v: terrane::recipe::MaterialRule) -> impl Clone + Default + PartialEq + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f<'de>(v: terrane::recipe::MaterialRule) -> impl serde::Deserialize<'de> where terrane::recipe::MaterialRule: Default { v } }
const _: () = assert!(terrane::recipe::NoiseKind::Perlin as i128 == 0);
const _: () = assert!(terrane::recipe::NoiseKind::Simplex as i128 == 1);
{ fn f(v: terrane::recipe::NoiseKind) -> impl Clone + Copy + Default + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f<'de>(v: terrane::recipe::NoiseKind) -> impl serde::Deserialize<'de> { v } }
{ fn f(v: terrane::recipe::NoiseLayer) -> *const terrane::recipe::NoiseKind { &raw const v.kind } }
{ fn f(v: terrane::recipe::NoiseLayer) -> *const terrane::recipe::Fractal { &raw const v.fractal } }
{ fn f(v: terrane::recipe::NoiseLayer) -> *const f64 { &raw const v.wavelength } }
{ fn f(v: terrane::recipe::NoiseLayer) -> *const f64 { &raw const v.amplitude } }
{ fn f(v: terrane::recipe::NoiseLayer) -> *const u32 { &raw const v.octaves } }
{ fn f(v: terrane::recipe::NoiseLayer) -> *const f64 { &raw const v.lacunarity } }
{ fn f(v: terrane::recipe::NoiseLayer) -> *const f64 { &raw const v.gain } }
{ fn f(v: terrane::recipe::NoiseLayer) -> *const f64 { &raw const v.warp } }
{ fn f(v: terrane::recipe::NoiseLayer) -> *const Option<f64> { &raw const v.warp_wavelength } }
{ fn f(v: terrane::recipe::NoiseLayer) -> impl Clone + Default + PartialEq + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f<'de>(v: terrane::recipe::NoiseLayer) -> impl serde::Deserialize<'de> where terrane::recipe::NoiseLayer: Default { v } }
{ fn f(v: terrane::recipe::Pad) -> *const Vec<[f64; 2]> { &raw const v.points } }
{ fn f(v: terrane::recipe::Pad) -> *const Option<f64> { &raw const v.height } }
{ fn f(v: terrane::recipe::Pad) -> *const f64 { &raw const v.shoulder } }
{ fn f(v: terrane::recipe::Pad) -> *const Option<String> { &raw const v.material } }
{ fn f(v: terrane::recipe::Pad) -> *const Option<terrane::recipe::Colour> { &raw const v.colour } }
{ fn f(v: terrane::recipe::Pad) -> impl Clone + Default + PartialEq + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f<'de>(v: terrane::recipe::Pad) -> impl serde::Deserialize<'de> where terrane::recipe::Pad: Default { v } }
{ fn f(v: terrane::recipe::Picture) -> *const Option<bool> { &raw const v.painted } }
{ fn f(v: terrane::recipe::Picture) -> *const Option<bool> { &raw const v.drape } }
{ fn f(v: terrane::recipe::Picture) -> *const Option<Vec<terrane::recipe::NoiseLayer>> { &raw const v.noise } }
{ fn f(v: terrane::recipe::Picture) -> *const f64 { &raw const v.brightness } }
{ fn f(v: terrane::recipe::Picture) -> *const u32 { &raw const v.brightness_blur } }
{ fn f(v: terrane::recipe::Picture) -> *const [String; 3] { &raw const v.kinds } }
{ fn f(v: terrane::recipe::Picture) -> *const f64 { &raw const v.min_saturation } }
{ fn f(v: terrane::recipe::Picture) -> *const f64 { &raw const v.min_value } }
{ fn f(v: terrane::recipe::Picture) -> *const bool { &raw const v.level_dots } }
{ fn f(v: terrane::recipe::Picture) -> impl Clone + Default + PartialEq + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f<'de>(v: terrane::recipe::Picture) -> impl serde::Deserialize<'de> where terrane::recipe::Picture: Default { v } }
same!(terrane::recipe::PropModel, terrane::PropModel);
{ fn f(v: terrane::recipe::PropSettings) -> *const String { &raw const v.name } }
{ fn f(v: terrane::recipe::PropSettings) -> *const Option<terrane::PropModel> { &raw const v.model } }
{ fn f(v: terrane::recipe::PropSettings) -> *const Option<terrane::recipe::Colour> { &raw const v.colour } }
{ fn f(v: terrane::recipe::PropSettings) -> *const Option<f64> { &raw const v.height } }
{ fn f(v: terrane::recipe::PropSettings) -> *const Option<f64> { &raw const v.footprint } }
{ fn f(v: terrane::recipe::PropSettings) -> *const Option<f64> { &raw const v.spacing } }
{ fn f(v: terrane::recipe::PropSettings) -> *const Option<[f64; 2]> { &raw const v.scale } }
{ fn f(v: terrane::recipe::PropSettings) -> *const Option<u32> { &raw const v.variants } }
{ fn f(v: terrane::recipe::PropSettings) -> *const Option<f64> { &raw const v.lean } }
{ fn f(v: terrane::recipe::PropSettings) -> *const Option<f64> { &raw const v.tilt } }
{ fn f(v: terrane::recipe::PropSettings) -> *const Option<f64> { &raw const v.draw_distance } }
{ fn f(v: terrane::recipe::PropSettings) -> impl Clone + Default + PartialEq + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f<'de>(v: terrane::recipe::PropSettings) -> impl serde::Deserialize<'de> where terrane::recipe::PropSettings: Default { v } }
same!(terrane::recipe::ReadAs, terrane::ReadAs);
same!(terrane::recipe::Recipe, terrane::Recipe);
{ fn f(v: terrane::recipe::Road) -> *const Vec<[f64; 2]> { &raw const v.points } }
{ fn f(v: terrane::recipe::Road) -> *const bool { &raw const v.route } }
{ fn f(v: terrane::recipe::Road) -> *const f64 { &raw const v.width } }
{ fn f(v: terrane::recipe::Road) -> *const f64 { &raw const v.shoulder } }
{ fn f(v: terrane::recipe::Road) -> *const f64 { &raw const v.max_grade } }
{ fn f(v: terrane::recipe::Road) -> *const Option<String> { &raw const v.material } }
{ fn f(v: terrane::recipe::Road) -> *const Option<terrane::recipe::Colour> { &raw const v.colour } }
{ fn f(v: terrane::recipe::Road) -> impl Clone + Default + PartialEq + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f<'de>(v: terrane::recipe::Road) -> impl serde::Deserialize<'de> where terrane::recipe::Road: Default { v } }
{ fn f(v: terrane::recipe::Scatter) -> *const String { &raw const v.prop } }
{ fn f(v: terrane::recipe::Scatter) -> *const f64 { &raw const v.density } }
{ fn f(v: terrane::recipe::Scatter) -> *const Option<f64> { &raw const v.spacing } }
{ fn f(v: terrane::recipe::Scatter) -> *const f64 { &raw const v.clumping } }
{ fn f(v: terrane::recipe::Scatter) -> *const f64 { &raw const v.clump_size } }
{ fn f(v: terrane::recipe::Scatter) -> *const [f64; 2] { &raw const v.slopes } }
{ fn f(v: terrane::recipe::Scatter) -> *const Option<[f64; 2]> { &raw const v.heights } }
{ fn f(v: terrane::recipe::Scatter) -> *const Option<[f64; 2]> { &raw const v.scale } }
{ fn f(v: terrane::recipe::Scatter) -> impl Clone + Default + PartialEq + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f<'de>(v: terrane::recipe::Scatter) -> impl serde::Deserialize<'de> where terrane::recipe::Scatter: Default { v } }
{ fn f(v: terrane::recipe::Simulation) -> *const Option<f64> { &raw const v.cell } }
{ fn f(v: terrane::recipe::Simulation) -> *const u32 { &raw const v.steps } }
{ fn f(v: terrane::recipe::Simulation) -> *const f64 { &raw const v.strength } }
{ fn f(v: terrane::recipe::Simulation) -> *const f64 { &raw const v.stream_slope } }
{ fn f(v: terrane::recipe::Simulation) -> *const f64 { &raw const v.talus_slope } }
{ fn f(v: terrane::recipe::Simulation) -> impl Clone + Default + PartialEq + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f<'de>(v: terrane::recipe::Simulation) -> impl serde::Deserialize<'de> where terrane::recipe::Simulation: Default { v } }
same!(terrane::recipe::Source, terrane::Source);
{ fn f(v: terrane::recipe::Terraces) -> *const f64 { &raw const v.step } }
{ fn f(v: terrane::recipe::Terraces) -> *const f64 { &raw const v.strength } }
{ fn f(v: terrane::recipe::Terraces) -> *const f64 { &raw const v.variety } }
{ fn f(v: terrane::recipe::Terraces) -> *const Option<[f64; 2]> { &raw const v.heights } }
{ fn f(v: terrane::recipe::Terraces) -> impl Clone + Default + PartialEq + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f<'de>(v: terrane::recipe::Terraces) -> impl serde::Deserialize<'de> where terrane::recipe::Terraces: Default { v } }
{ fn f(v: terrane::recipe::Water) -> *const Option<f64> { &raw const v.sea_level } }
{ fn f(v: terrane::recipe::Water) -> *const f64 { &raw const v.beach } }
{ fn f(v: terrane::recipe::Water) -> *const Option<f64> { &raw const v.rivers } }
{ fn f(v: terrane::recipe::Water) -> *const f64 { &raw const v.river_width } }
{ fn f(v: terrane::recipe::Water) -> *const Option<f64> { &raw const v.lakes } }
{ fn f(v: terrane::recipe::Water) -> *const terrane::recipe::Colour { &raw const v.colour } }
{ fn f(v: terrane::recipe::Water) -> impl Clone + Default + PartialEq + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f<'de>(v: terrane::recipe::Water) -> impl serde::Deserialize<'de> where terrane::recipe::Water: Default { v } }
{ use terrane::side; }
const _: () = assert!(terrane::side::Anchoring::Largest as i128 == 0);
const _: () = assert!(terrane::side::Anchoring::Bottom as i128 == 1);
const _: () = assert!(terrane::side::Anchoring::Borders as i128 == 2);
const _: () = assert!(terrane::side::Anchoring::Everything as i128 == 3);
{ fn f(v: terrane::side::Anchoring) -> impl Clone + Copy + Default + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f<'de>(v: terrane::side::Anchoring) -> impl serde::Deserialize<'de> { v } }
{ fn f(v: terrane::side::Change) -> *const terrane::side::TileId { let terrane::side::Change::Tile { tile: x, .. } = v else { loop {} }; &raw const x } }
{ fn f(v: terrane::side::Change) -> *const bool { let terrane::side::Change::Tile { pixels: x, .. } = v else { loop {} }; &raw const x } }
{ fn f(v: terrane::side::Change) -> *const bool { let terrane::side::Change::Tile { mesh: x, .. } = v else { loop {} }; &raw const x } }
{ fn f(v: terrane::side::Change) -> *const bool { let terrane::side::Change::Tile { outline: x, .. } = v else { loop {} }; &raw const x } }
{ fn f(v: terrane::side::Change) -> *const terrane::side::FragmentId { let terrane::side::Change::AddFragment { fragment: x, .. } = v else { loop {} }; &raw const x } }
{ fn f(v: terrane::side::Change) -> *const terrane::side::FragmentId { let terrane::side::Change::ReshapeFragment { fragment: x, .. } = v else { loop {} }; &raw const x } }
{ fn f(v: terrane::side::Change) -> *const terrane::side::FragmentId { let terrane::side::Change::MoveFragment { fragment: x, .. } = v else { loop {} }; &raw const x } }
{ fn f(v: terrane::side::Change) -> *const terrane::side::Pose { let terrane::side::Change::MoveFragment { pose: x, .. } = v else { loop {} }; &raw const x } }
{ fn f(v: terrane::side::Change) -> *const terrane::side::FragmentId { let terrane::side::Change::RemoveFragment { fragment: x, .. } = v else { loop {} }; &raw const x } }
{ fn f() -> terrane::side::Change { terrane::side::Change::Reset } }
{ fn f(v: terrane::side::Change) { match v { terrane::side::Change::Reset { .. } | terrane::side::Change::Tile { .. } | terrane::side::Change::AddFragment { .. } | terrane::side::Change::ReshapeFragment { .. } | terrane::side::Change::MoveFragment { .. } | terrane::side::Change::RemoveFragment { .. } => (), _ => () } } }
{ fn f(v: terrane::side::Change) -> impl Clone + Copy + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(v: terrane::side::Cover) -> *const String { &raw const v.material } }
{ fn f(v: terrane::side::Cover) -> *const terrane::side::Pattern { &raw const v.pattern } }
{ fn f(v: terrane::side::Cover) -> *const f64 { &raw const v.thickness } }
{ fn f(v: terrane::side::Cover) -> *const [f64; 2] { &raw const v.depths } }
{ fn f(v: terrane::side::Cover) -> impl Clone + Default + PartialEq + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f<'de>(v: terrane::side::Cover) -> impl serde::Deserialize<'de> where terrane::side::Cover: Default { v } }
{ fn f(v: terrane::side::Cursor) -> impl Clone + Default + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(shape: terrane::side::Shape, scorch: Option<terrane::side::Scorch>, hold: bool) -> terrane::side::Edit { terrane::side::Edit::Carve { shape, scorch, hold } } }
{ fn f(shape: terrane::side::Shape, material: u8, colour: Option<[u8; 4]>) -> terrane::side::Edit { terrane::side::Edit::Fill { shape, material, colour } } }
{ fn f(shape: terrane::side::Shape, hold: bool) -> terrane::side::Edit { terrane::side::Edit::Crumble { shape, hold } } }
{ fn f(shape: terrane::side::Shape) -> terrane::side::Edit { terrane::side::Edit::Drain { shape } } }
{ fn f(centre: [f64; 2], radius: f64, speed: f64) -> terrane::side::Edit { terrane::side::Edit::Throw { centre, radius, speed } } }
{ fn f(shape: terrane::side::Shape, velocity: [f64; 2]) -> terrane::side::Edit { terrane::side::Edit::Gust { shape, velocity } } }
{ fn f(speed: f64) -> terrane::side::Edit { terrane::side::Edit::Wind { speed } } }
{ fn f(count: u32) -> terrane::side::Edit { terrane::side::Edit::Step { count } } }
{ fn f(fragment: terrane::side::FragmentId, placement: terrane::side::Placement, shape: terrane::side::Shape, scorch: Option<terrane::side::Scorch>) -> terrane::side::Edit { terrane::side::Edit::CarveFragment { fragment, placement, shape, scorch } } }
{ fn f(fragment: terrane::side::FragmentId, placement: terrane::side::Placement) -> terrane::side::Edit { terrane::side::Edit::Merge { fragment, placement } } }
{ fn f(fragment: terrane::side::FragmentId) -> terrane::side::Edit { terrane::side::Edit::Discard { fragment } } }
{ fn f() -> terrane::side::Edit { terrane::side::Edit::Release } }
{ fn f(v: terrane::side::Edit) { match v { terrane::side::Edit::Carve { .. } | terrane::side::Edit::Fill { .. } | terrane::side::Edit::Crumble { .. } | terrane::side::Edit::Drain { .. } | terrane::side::Edit::Throw { .. } | terrane::side::Edit::Gust { .. } | terrane::side::Edit::Wind { .. } | terrane::side::Edit::Step { .. } | terrane::side::Edit::Release { .. } | terrane::side::Edit::CarveFragment { .. } | terrane::side::Edit::Merge { .. } | terrane::side::Edit::Discard { .. } => (), _ => () } } }
let _: fn(terrane::side::Shape) -> terrane::side::Edit = terrane::side::Edit::carve;
let _: fn(terrane::side::Shape, u8) -> terrane::side::Edit = terrane::side::Edit::fill;
let _: fn(terrane::side::Shape) -> terrane::side::Edit = terrane::side::Edit::crumble;
{ fn f(v: terrane::side::Edit) -> impl Clone + PartialEq + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f<'de>(v: terrane::side::Edit) -> impl serde::Deserialize<'de> { v } }
{ fn f(v: terrane::side::EditReport) -> *const Vec<u64> { &raw const v.removed } }
{ fn f(v: terrane::side::EditReport) -> *const Vec<u64> { &raw const v.added } }
{ fn f(v: terrane::side::EditReport) -> *const Option<terrane::side::Region> { &raw const v.region } }
{ fn f(v: terrane::side::EditReport) -> *const Vec<terrane::side::FragmentId> { &raw const v.fragments } }
{ fn f(v: terrane::side::EditReport) -> *const Vec<([i32; 2], terrane::side::Pixel)> { &raw const v.debris } }
{ fn f(v: terrane::side::EditReport) -> *const u64 { &raw const v.moved } }
{ fn f(v: terrane::side::EditReport) -> impl Clone + Default + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(v: terrane::side::FloatingIslands) -> *const f64 { &raw const v.spacing } }
{ fn f(v: terrane::side::FloatingIslands) -> *const [f64; 2] { &raw const v.widths } }
{ fn f(v: terrane::side::FloatingIslands) -> *const [f64; 2] { &raw const v.depths } }
{ fn f(v: terrane::side::FloatingIslands) -> impl Clone + Default + PartialEq + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f<'de>(v: terrane::side::FloatingIslands) -> impl serde::Deserialize<'de> where terrane::side::FloatingIslands: Default { v } }
let _: fn(&terrane::side::Fragment) -> terrane::side::FragmentId = terrane::side::Fragment::id;
let _: fn(&terrane::side::Fragment) -> Option<terrane::side::FragmentId> = terrane::side::Fragment::parent;
let _: fn(&terrane::side::Fragment) -> terrane::side::Pose = terrane::side::Fragment::pose;
let _: fn(&terrane::side::Fragment, [f64; 2]) -> [f64; 2] = terrane::side::Fragment::to_world;
let _: fn(&terrane::side::Fragment) -> Vec<u64> = terrane::side::Fragment::material_counts;
let _: fn(&terrane::side::Fragment) -> terrane::side::Mass = terrane::side::Fragment::mass;
let _: fn(&terrane::side::Fragment, &mut Vec<[u8; 4]>) -> [u32; 2] = terrane::side::Fragment::draw;
let _: fn(&terrane::side::Fragment, &mut terrane::side::Mesh) = terrane::side::Fragment::mesh;
let _: fn(&terrane::side::Fragment, f64, &mut terrane::side::Outline) = terrane::side::Fragment::outline;
let _: fn(&terrane::side::Fragment, f64) -> Vec<Vec<[f32; 2]>> = terrane::side::Fragment::convex_parts;
{ fn f(v: terrane::side::Fragment) -> impl Clone + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(f0: u64) -> terrane::side::FragmentId { terrane::side::FragmentId(f0) } }
{ fn f(v: terrane::side::FragmentId) -> impl Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f<'de>(v: terrane::side::FragmentId) -> impl serde::Deserialize<'de> { v } }
{ fn f(v: terrane::side::Hit) -> *const f64 { &raw const v.distance } }
{ fn f(v: terrane::side::Hit) -> *const [f64; 2] { &raw const v.point } }
{ fn f(v: terrane::side::Hit) -> *const [f64; 2] { &raw const v.normal } }
{ fn f(v: terrane::side::Hit) -> *const [i32; 2] { &raw const v.pixel } }
{ fn f(v: terrane::side::Hit) -> *const u8 { &raw const v.material } }
{ fn f(v: terrane::side::Hit) -> impl Clone + Copy + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
const _: () = assert!(terrane::side::Layer::Solid as i128 == 0);
const _: () = assert!(terrane::side::Layer::Liquid as i128 == 1);
const _: () = assert!(terrane::side::Layer::All as i128 == 2);
{ fn f(v: terrane::side::Layer) -> impl Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(v: terrane::side::Leaf) -> *const [u32; 2] { &raw const v.min } }
{ fn f(v: terrane::side::Leaf) -> *const u32 { &raw const v.side } }
{ fn f(v: terrane::side::Leaf) -> *const bool { &raw const v.solid } }
{ fn f(v: terrane::side::Leaf) -> impl Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(v: terrane::side::Mass) -> *const f64 { &raw const v.mass } }
{ fn f(v: terrane::side::Mass) -> *const [f64; 2] { &raw const v.centre } }
{ fn f(v: terrane::side::Mass) -> *const f64 { &raw const v.inertia } }
{ fn f(v: terrane::side::Mass) -> impl Clone + Copy + Default + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(v: terrane::side::Material) -> *const String { &raw const v.name } }
{ fn f(v: terrane::side::Material) -> *const terrane::side::Phase { &raw const v.phase } }
{ fn f(v: terrane::side::Material) -> *const terrane::recipe::Colour { &raw const v.colour } }
{ fn f(v: terrane::side::Material) -> *const Option<terrane::recipe::Colour> { &raw const v.key } }
{ fn f(v: terrane::side::Material) -> *const bool { &raw const v.indestructible } }
{ fn f(v: terrane::side::Material) -> *const f64 { &raw const v.density } }
{ fn f(v: terrane::side::Material) -> *const Option<String> { &raw const v.crumbles_to } }
let _: fn(&str, terrane::side::Phase, terrane::recipe::Colour) -> terrane::side::Material = terrane::side::Material::new;
{ fn f(v: terrane::side::Material) -> impl Clone + Default + PartialEq + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f<'de>(v: terrane::side::Material) -> impl serde::Deserialize<'de> where terrane::side::Material: Default { v } }
{ fn f(v: terrane::side::Memory) -> *const usize { &raw const v.solidity } }
{ fn f(v: terrane::side::Memory) -> *const usize { &raw const v.colours } }
{ fn f(v: terrane::side::Memory) -> *const usize { &raw const v.other } }
{ fn f(v: terrane::side::Memory) -> impl Clone + Copy + Default + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(v: terrane::side::Mesh) -> *const Vec<[f32; 2]> { &raw const v.positions } }
{ fn f(v: terrane::side::Mesh) -> *const Vec<[f32; 2]> { &raw const v.uvs } }
{ fn f(v: terrane::side::Mesh) -> *const Vec<u32> { &raw const v.indices } }
{ fn f(v: terrane::side::Mesh) -> impl Clone + Default + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f<'s>(a0: &'s terrane::side::Outline) -> impl Iterator<Item = &'s [[f32; 2]]> { terrane::side::Outline::polylines(a0) } }
let _: fn(&terrane::side::Outline) -> bool = terrane::side::Outline::is_empty;
{ fn f(v: terrane::side::Outline) -> impl Clone + Default + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
const _: () = assert!(terrane::side::Pattern::Speckled as i128 == 0);
const _: () = assert!(terrane::side::Pattern::Stones as i128 == 1);
const _: () = assert!(terrane::side::Pattern::Banded as i128 == 2);
const _: () = assert!(terrane::side::Pattern::Crystal as i128 == 3);
{ fn f(v: terrane::side::Pattern) -> impl Clone + Copy + Default + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f<'de>(v: terrane::side::Pattern) -> impl serde::Deserialize<'de> { v } }
const _: () = assert!(terrane::side::Phase::Rigid as i128 == 0);
const _: () = assert!(terrane::side::Phase::Powder as i128 == 1);
const _: () = assert!(terrane::side::Phase::Liquid as i128 == 2);
{ fn f(v: terrane::side::Phase) -> impl Clone + Copy + Default + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f<'de>(v: terrane::side::Phase) -> impl serde::Deserialize<'de> { v } }
{ fn f(v: terrane::side::Pixel) -> *const u8 { &raw const v.material } }
{ fn f(v: terrane::side::Pixel) -> *const [u8; 4] { &raw const v.colour } }
{ fn f(v: terrane::side::Pixel) -> impl Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(pixel: [i32; 2], turn: u16) -> terrane::side::Placement { terrane::side::Placement { pixel, turn } } }
{ fn f(v: terrane::side::Placement) -> impl Clone + Copy + Default + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f<'de>(v: terrane::side::Placement) -> impl serde::Deserialize<'de> { v } }
{ fn f(v: terrane::side::Pool) -> *const String { &raw const v.material } }
{ fn f(v: terrane::side::Pool) -> *const f64 { &raw const v.frequency } }
{ fn f(v: terrane::side::Pool) -> *const f64 { &raw const v.deepest } }
{ fn f(v: terrane::side::Pool) -> impl Clone + Default + PartialEq + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f<'de>(v: terrane::side::Pool) -> impl serde::Deserialize<'de> where terrane::side::Pool: Default { v } }
{ fn f(position: [f64; 2], angle: f64) -> terrane::side::Pose { terrane::side::Pose { position, angle } } }
{ fn f(v: terrane::side::Pose) -> impl Clone + Copy + Default + PartialEq + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f<'de>(v: terrane::side::Pose) -> impl serde::Deserialize<'de> { v } }
{ fn f(v: terrane::side::Recipe) -> *const terrane::side::View { &raw const v.view } }
{ fn f(v: terrane::side::Recipe) -> *const u32 { &raw const v.format } }
{ fn f(v: terrane::side::Recipe) -> *const u32 { &raw const v.generator } }
{ fn f(v: terrane::side::Recipe) -> *const u64 { &raw const v.seed } }
{ fn f(v: terrane::side::Recipe) -> *const [u32; 2] { &raw const v.size } }
{ fn f(v: terrane::side::Recipe) -> *const Vec<[f64; 2]> { &raw const v.profile } }
{ fn f(v: terrane::side::Recipe) -> *const f64 { &raw const v.sides } }
{ fn f(v: terrane::side::Recipe) -> *const Vec<terrane::recipe::NoiseLayer> { &raw const v.noise } }
{ fn f(v: terrane::side::Recipe) -> *const f64 { &raw const v.stretch } }
{ fn f(v: terrane::side::Recipe) -> *const u32 { &raw const v.smallest_feature } }
{ fn f(v: terrane::side::Recipe) -> *const Option<f64> { &raw const v.sea_level } }
{ fn f(v: terrane::side::Recipe) -> *const terrane::side::FloatingIslands { &raw const v.floating } }
{ fn f(v: terrane::side::Recipe) -> *const terrane::side::Spikes { &raw const v.spikes } }
{ fn f(v: terrane::side::Recipe) -> *const Vec<terrane::side::Tunnel> { &raw const v.tunnels } }
{ fn f(v: terrane::side::Recipe) -> *const Vec<terrane::side::Stratum> { &raw const v.strata } }
{ fn f(v: terrane::side::Recipe) -> *const Vec<terrane::side::Cover> { &raw const v.covers } }
{ fn f(v: terrane::side::Recipe) -> *const Vec<terrane::side::Vein> { &raw const v.veins } }
{ fn f(v: terrane::side::Recipe) -> *const Vec<terrane::side::Pool> { &raw const v.pools } }
{ fn f(v: terrane::side::Recipe) -> *const terrane::side::Settings { &raw const v.settings } }
let _: fn() -> Vec<&'static str> = terrane::side::Recipe::preset_names;
let _: fn(&str) -> terrane::Result<terrane::side::Recipe> = terrane::side::Recipe::preset;
let _: fn(&str) -> terrane::Result<&'static str> = terrane::side::Recipe::preset_toml;
{ fn f(a0: impl AsRef<std::path::Path>) -> terrane::Result<terrane::side::Recipe> { terrane::side::Recipe::from_file(a0) } }
let _: fn(&[u8]) -> terrane::Result<terrane::side::Recipe> = terrane::side::Recipe::from_bytes;
let _: fn(&str) -> terrane::Result<terrane::side::Recipe> = terrane::side::Recipe::from_toml;
{ fn f(v: terrane::side::Recipe) -> impl Clone + Default + PartialEq + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f<'de>(v: terrane::side::Recipe) -> impl serde::Deserialize<'de> where terrane::side::Recipe: Default { v } }
{ fn f(min: [u32; 2], size: [u32; 2]) -> terrane::side::Region { terrane::side::Region { min, size } } }
{ fn f(v: terrane::side::Region) -> impl Clone + Copy + Default + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(v: terrane::side::Scorch) -> *const u8 { &raw const v.width } }
{ fn f(v: terrane::side::Scorch) -> *const terrane::recipe::Colour { &raw const v.colour } }
let _: fn(u8) -> terrane::side::Scorch = terrane::side::Scorch::new;
{ fn f(v: terrane::side::Scorch) -> impl Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f<'de>(v: terrane::side::Scorch) -> impl serde::Deserialize<'de> { v } }
{ fn f(v: terrane::side::Settings) -> *const f64 { &raw const v.pixels_per_unit } }
{ fn f(v: terrane::side::Settings) -> *const [f64; 2] { &raw const v.pivot } }
{ fn f(v: terrane::side::Settings) -> *const u8 { &raw const v.alpha_threshold } }
{ fn f(v: terrane::side::Settings) -> *const terrane::side::Anchoring { &raw const v.anchoring } }
{ fn f(v: terrane::side::Settings) -> *const u32 { &raw const v.smallest_fragment } }
{ fn f(v: terrane::side::Settings) -> *const bool { &raw const v.keep_debris } }
{ fn f(v: terrane::side::Settings) -> *const Vec<terrane::side::Material> { &raw const v.materials } }
let _: fn(&terrane::side::Settings, &str) -> Option<u8> = terrane::side::Settings::material;
{ fn f(v: terrane::side::Settings) -> impl Clone + Default + PartialEq + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f<'de>(v: terrane::side::Settings) -> impl serde::Deserialize<'de> where terrane::side::Settings: Default { v } }
{ fn f(centre: [f64; 2], radius: f64) -> terrane::side::Shape { terrane::side::Shape::Circle { centre, radius } } }
{ fn f(centre: [f64; 2], size: [f64; 2], angle: f64) -> terrane::side::Shape { terrane::side::Shape::Rectangle { centre, size, angle } } }
{ fn f(from: [f64; 2], to: [f64; 2], radius: f64) -> terrane::side::Shape { terrane::side::Shape::Capsule { from, to, radius } } }
{ fn f(points: Vec<[f64; 2]>) -> terrane::side::Shape { terrane::side::Shape::Polygon { points } } }
{ fn f(sprite: terrane::side::Sprite, centre: [f64; 2], angle: f64, scale: f64) -> terrane::side::Shape { terrane::side::Shape::Stencil { sprite, centre, angle, scale } } }
{ fn f(v: terrane::side::Shape) { match v { terrane::side::Shape::Circle { .. } | terrane::side::Shape::Rectangle { .. } | terrane::side::Shape::Capsule { .. } | terrane::side::Shape::Polygon { .. } | terrane::side::Shape::Stencil { .. } => (), _ => () } } }
let _: fn([f64; 2], f64) -> terrane::side::Shape = terrane::side::Shape::circle;
let _: fn([i32; 2], [u32; 2]) -> terrane::side::Shape = terrane::side::Shape::block;
let _: fn([f64; 2], [f64; 2], f64) -> terrane::side::Shape = terrane::side::Shape::capsule;
let _: fn(terrane::side::Sprite, [f64; 2]) -> terrane::side::Shape = terrane::side::Shape::stencil;
{ fn f(v: terrane::side::Shape) -> impl Clone + PartialEq + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f<'de>(v: terrane::side::Shape) -> impl serde::Deserialize<'de> { v } }
{ fn f(v: terrane::side::Spikes) -> *const f64 { &raw const v.frequency } }
{ fn f(v: terrane::side::Spikes) -> *const f64 { &raw const v.length } }
{ fn f(v: terrane::side::Spikes) -> impl Clone + Default + PartialEq + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f<'de>(v: terrane::side::Spikes) -> impl serde::Deserialize<'de> where terrane::side::Spikes: Default { v } }
let _: fn([u32; 2], Vec<[u8; 4]>) -> terrane::Result<terrane::side::Sprite> = terrane::side::Sprite::new;
let _: fn(&terrane::side::Sprite) -> [u32; 2] = terrane::side::Sprite::size;
let _: for<'s> fn(&'s terrane::side::Sprite) -> &'s [[u8; 4]] = terrane::side::Sprite::pixels;
{ fn f(v: terrane::side::Sprite) -> impl Clone + PartialEq + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f<'de>(v: terrane::side::Sprite) -> impl serde::Deserialize<'de> { v } }
{ fn f(v: terrane::side::Stratum) -> *const String { &raw const v.material } }
{ fn f(v: terrane::side::Stratum) -> *const terrane::side::Pattern { &raw const v.pattern } }
{ fn f(v: terrane::side::Stratum) -> *const f64 { &raw const v.depth } }
{ fn f(v: terrane::side::Stratum) -> impl Clone + Default + PartialEq + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f<'de>(v: terrane::side::Stratum) -> impl serde::Deserialize<'de> where terrane::side::Stratum: Default { v } }
const _: u32 = terrane::side::TILE_SIDE;
{ fn f(a0: &mut terrane::side::Terrain, a1: impl std::borrow::Borrow<terrane::side::Edit>) -> terrane::Result<terrane::side::EditReport> { terrane::side::Terrain::apply(a0, a1) } }
let _: fn(&terrane::side::Terrain, &terrane::side::Shape, Option<terrane::side::Scorch>) -> terrane::Result<Vec<terrane::side::Edit>> = terrane::side::Terrain::fragment_cuts;
let _: fn(&terrane::side::Terrain, &mut terrane::side::Cursor) -> Vec<terrane::side::Change> = terrane::side::Terrain::changes;
{ fn f<'s>(a0: &'s terrane::side::Terrain) -> impl Iterator<Item = terrane::side::TileId> + 's { terrane::side::Terrain::tiles(a0) } }
let _: fn(&terrane::side::Terrain, terrane::side::TileId) -> terrane::side::Region = terrane::side::Terrain::tile_region;
let _: fn(&terrane::side::Terrain) -> bool = terrane::side::Terrain::is_at_rest;
{ fn f<'s>(a0: &'s terrane::side::Terrain) -> impl ExactSizeIterator<Item = ([f64; 2], terrane::side::Pixel)> + 's { terrane::side::Terrain::grains(a0) } }
let _: fn(&terrane::side::Recipe) -> terrane::Result<terrane::side::Terrain> = terrane::side::Terrain::from_recipe;
let _: fn(&terrane::side::Recipe, &terrane::Runtime) -> terrane::Result<terrane::side::Terrain> = terrane::side::Terrain::from_recipe_with;
let _: fn(&mut terrane::side::Terrain, &str, Option<&[u8]>) -> terrane::Result<()> = terrane::side::Terrain::set_data;
let _: fn(&terrane::side::Terrain, &str) -> Option<Vec<u8>> = terrane::side::Terrain::data;
let _: fn(&terrane::side::Terrain) -> Vec<String> = terrane::side::Terrain::data_keys;
let _: fn(&terrane::side::Terrain) -> Option<std::path::PathBuf> = terrane::side::Terrain::save_path;
let _: fn(&terrane::side::Terrain, terrane::side::TileId, &mut terrane::side::Mesh) = terrane::side::Terrain::mesh;
let _: fn(&terrane::side::Terrain, terrane::side::TileId, terrane::side::Region, &mut terrane::side::Mesh) = terrane::side::Terrain::mesh_for;
let _: fn(&terrane::side::Terrain, terrane::side::TileId, f64, &mut terrane::side::Outline) = terrane::side::Terrain::outline;
let _: fn(&terrane::side::Terrain, f64, &mut terrane::side::Outline) = terrane::side::Terrain::whole_outline;
let _: fn(&terrane::side::Terrain, [f64; 2]) -> bool = terrane::side::Terrain::is_solid;
let _: fn(&terrane::side::Terrain, [f64; 2], f64) -> terrane::Result<bool> = terrane::side::Terrain::overlaps_circle;
let _: fn(&terrane::side::Terrain, [f64; 2], [f64; 2], f64) -> terrane::Result<Option<terrane::side::Hit>> = terrane::side::Terrain::raycast;
let _: fn(&terrane::side::Terrain, [f64; 2], f64, [f64; 2], f64) -> terrane::Result<Option<terrane::side::Hit>> = terrane::side::Terrain::sweep_circle;
let _: fn(&terrane::side::Terrain, [f64; 2], f64) -> terrane::Result<Option<[f64; 2]>> = terrane::side::Terrain::normal;
let _: fn(&terrane::side::Terrain, [f64; 2], f64, f64) -> terrane::Result<Option<[f64; 2]>> = terrane::side::Terrain::nearest_free;
let _: fn(&mut terrane::side::Terrain) -> terrane::Result<Vec<terrane::side::Edit>> = terrane::side::Terrain::settle;
let _: fn(&terrane::side::Terrain) -> u64 = terrane::side::Terrain::hash;
let _: fn(&terrane::side::Terrain) -> Vec<u8> = terrane::side::Terrain::snapshot;
let _: fn(&terrane::side::Terrain, &terrane::side::Terrain) -> Vec<u8> = terrane::side::Terrain::snapshot_since;
let _: fn(&[u8]) -> terrane::Result<terrane::side::Terrain> = terrane::side::Terrain::from_snapshot;
let _: fn(&mut terrane::side::Terrain, &[u8]) -> terrane::Result<()> = terrane::side::Terrain::restore;
let _: fn([u32; 2], terrane::side::Settings) -> terrane::Result<terrane::side::Terrain> = terrane::side::Terrain::empty;
let _: fn(&terrane::side::Sprite, terrane::side::Settings) -> terrane::Result<terrane::side::Terrain> = terrane::side::Terrain::from_sprite;
let _: fn(&terrane::side::Sprite, &terrane::side::Sprite, terrane::side::Settings) -> terrane::Result<terrane::side::Terrain> = terrane::side::Terrain::from_sprites;
let _: fn(&terrane::side::Terrain) -> [u32; 2] = terrane::side::Terrain::size;
let _: for<'s> fn(&'s terrane::side::Terrain) -> &'s terrane::side::Settings = terrane::side::Terrain::settings;
let _: for<'s> fn(&'s terrane::side::Terrain) -> &'s [terrane::side::Material] = terrane::side::Terrain::materials;
let _: fn(&mut terrane::side::Terrain, f64, [f64; 2]) -> terrane::Result<()> = terrane::side::Terrain::rescale;
let _: fn(&terrane::side::Terrain, [f64; 2]) -> [f64; 2] = terrane::side::Terrain::to_pixels;
let _: fn(&terrane::side::Terrain, [f64; 2]) -> [f64; 2] = terrane::side::Terrain::to_world;
let _: fn(&terrane::side::Terrain, [f64; 2], f64) -> terrane::side::Shape = terrane::side::Terrain::world_circle;
let _: fn(&terrane::side::Terrain, terrane::side::Region) -> [[f64; 2]; 2] = terrane::side::Terrain::world_bounds;
let _: fn(&terrane::side::Terrain) -> terrane::side::Region = terrane::side::Terrain::region;
let _: fn(&terrane::side::Terrain, [i32; 2]) -> Option<terrane::side::Pixel> = terrane::side::Terrain::pixel;
let _: fn(&terrane::side::Terrain, terrane::side::Region, terrane::side::Layer, &mut Vec<[u8; 4]>) -> terrane::Result<()> = terrane::side::Terrain::draw;
let _: fn(&terrane::side::Terrain) -> Vec<u64> = terrane::side::Terrain::material_counts;
let _: fn(&terrane::side::Terrain) -> u64 = terrane::side::Terrain::solid_count;
let _: fn(&terrane::side::Terrain) -> Vec<u64> = terrane::side::Terrain::piece_sizes;
{ fn f<'s>(a0: &'s terrane::side::Terrain) -> impl Iterator<Item = terrane::side::Leaf> + 's { terrane::side::Terrain::leaves(a0) } }
let _: fn(&terrane::side::Terrain) -> terrane::side::Memory = terrane::side::Terrain::memory;
{ fn f<'s>(a0: &'s terrane::side::Terrain) -> impl ExactSizeIterator<Item = &'s terrane::side::Fragment> { terrane::side::Terrain::fragments(a0) } }
let _: for<'s> fn(&'s terrane::side::Terrain, terrane::side::FragmentId) -> terrane::Result<&'s terrane::side::Fragment> = terrane::side::Terrain::fragment;
let _: fn(&mut terrane::side::Terrain, terrane::side::FragmentId, terrane::side::Pose) -> terrane::Result<()> = terrane::side::Terrain::move_fragment;
let _: fn(&terrane::side::Terrain, terrane::side::Pose) -> terrane::side::Placement = terrane::side::Terrain::placement;
{ fn f(v: terrane::side::Terrain) -> impl Clone + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(column: u32, row: u32) -> terrane::side::TileId { terrane::side::TileId { column, row } } }
{ fn f(v: terrane::side::TileId) -> impl Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin + std::fmt::Debug + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(v: terrane::side::Tunnel) -> *const f64 { &raw const v.wavelength } }
{ fn f(v: terrane::side::Tunnel) -> *const f64 { &raw const v.width } }
{ fn f(v: terrane::side::Tunnel) -> *const [f64; 2] { &raw const v.depths } }
{ fn f(v: terrane::side::Tunnel) -> impl Clone + Default + PartialEq + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f<'de>(v: terrane::side::Tunnel) -> impl serde::Deserialize<'de> where terrane::side::Tunnel: Default { v } }
{ fn f(v: terrane::side::Vein) -> *const String { &raw const v.material } }
{ fn f(v: terrane::side::Vein) -> *const terrane::side::Pattern { &raw const v.pattern } }
{ fn f(v: terrane::side::Vein) -> *const f64 { &raw const v.wavelength } }
{ fn f(v: terrane::side::Vein) -> *const f64 { &raw const v.richness } }
{ fn f(v: terrane::side::Vein) -> *const [f64; 2] { &raw const v.depths } }
{ fn f(v: terrane::side::Vein) -> impl Clone + Default + PartialEq + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f<'de>(v: terrane::side::Vein) -> impl serde::Deserialize<'de> where terrane::side::Vein: Default { v } }
const _: () = assert!(terrane::side::View::Side as i128 == 0);
{ fn f(v: terrane::side::View) -> impl Clone + Copy + Default + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f<'de>(v: terrane::side::View) -> impl serde::Deserialize<'de> { v } }
}

#[cfg(feature = "formats")]
fn formats() {
{ fn f(v: terrane::GlbSummary) -> *const usize { &raw const v.chunks } }
{ fn f(v: terrane::GlbSummary) -> *const usize { &raw const v.triangles } }
{ fn f(v: terrane::GlbSummary) -> *const u128 { &raw const v.full_triangles } }
{ fn f(v: terrane::GlbSummary) -> *const [f64; 2] { &raw const v.origin } }
{ fn f(v: terrane::GlbSummary) -> impl Clone + Copy + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
let _: fn(&terrane::Saving) -> bool = terrane::Saving::is_done;
let _: fn(terrane::Saving) -> terrane::Result<()> = terrane::Saving::wait;
{ fn f(v: terrane::Saving) -> impl Send + Sync + Unpin + std::fmt::Debug { v } }
{ fn f(a0: impl AsRef<std::path::Path>) -> terrane::Result<terrane::Stamp> { terrane::Stamp::from_file(a0) } }
{ fn f(a0: &terrane::Stream, a1: impl AsRef<std::path::Path>) -> terrane::Result<terrane::GlbSummary> { terrane::Stream::write_glb(a0, a1) } }
let _: fn(&terrane::World) -> terrane::Result<()> = terrane::World::save;
{ fn f(a0: &terrane::World, a1: impl AsRef<std::path::Path>) -> terrane::Result<()> { terrane::World::save_as(a0, a1) } }
let _: fn(&terrane::World) -> terrane::Result<terrane::Saving> = terrane::World::start_save;
{ fn f(a0: &terrane::World, a1: impl AsRef<std::path::Path>) -> terrane::Result<terrane::Saving> { terrane::World::start_save_as(a0, a1) } }
{ use terrane::export; }
let _: fn(&terrane::export::Export) -> String = terrane::export::Export::manifest;
let _: fn(&terrane::export::Export) -> String = terrane::export::Export::instructions;
let _: fn(&terrane::World, terrane::export::ExportSettings) -> terrane::Result<terrane::export::Export> = terrane::export::Export::new;
let _: for<'s> fn(&'s terrane::export::Export) -> &'s [String] = terrane::export::Export::warnings;
{ fn f(a0: &terrane::export::Export, a1: impl AsRef<std::path::Path>, a2: &terrane::Progress) -> terrane::Result<()> { terrane::export::Export::write(a0, a1, a2) } }
{ fn f(v: terrane::export::Export) -> impl Send + Sync + Unpin + std::fmt::Debug { v } }
{ fn f(v: terrane::export::ExportSettings) -> *const terrane::export::Target { &raw const v.target } }
{ fn f(v: terrane::export::ExportSettings) -> *const Option<terrane::Area> { &raw const v.area } }
{ fn f(v: terrane::export::ExportSettings) -> *const Option<u32> { &raw const v.size } }
{ fn f(v: terrane::export::ExportSettings) -> *const Option<u32> { &raw const v.tile_size } }
{ fn f(v: terrane::export::ExportSettings) -> *const Option<f64> { &raw const v.max_error } }
{ fn f(v: terrane::export::ExportSettings) -> *const bool { &raw const v.props } }
{ fn f(v: terrane::export::ExportSettings) -> *const Option<terrane::nav::Walker> { &raw const v.navmesh } }
{ fn f(v: terrane::export::ExportSettings) -> *const [u32; 2] { &raw const v.shard } }
let _: fn(terrane::export::Target) -> terrane::export::ExportSettings = terrane::export::ExportSettings::new;
{ fn f(v: terrane::export::ExportSettings) -> impl Clone + Copy + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
const _: () = assert!(terrane::export::Target::Unity as i128 == 0);
const _: () = assert!(terrane::export::Target::Unreal as i128 == 1);
const _: () = assert!(terrane::export::Target::Godot as i128 == 2);
const _: () = assert!(terrane::export::Target::Gltf as i128 == 3);
const _: () = assert!(terrane::export::Target::Obj as i128 == 4);
const _: () = assert!(terrane::export::Target::Png as i128 == 5);
const _: () = assert!(terrane::export::Target::Exr as i128 == 6);
const _: &[terrane::export::Target] = terrane::export::Target::ALL;
let _: fn(terrane::export::Target) -> &'static str = terrane::export::Target::name;
let _: fn(terrane::export::Target) -> bool = terrane::export::Target::is_mesh;
{ fn f(v: terrane::export::Target) -> impl Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::fmt::Display + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe + std::str::FromStr<Err = terrane::Error> { v } }
{ fn f(v: terrane::side::OpenSettings) -> *const Option<f64> { &raw const v.pixels_per_unit } }
{ fn f(v: terrane::side::OpenSettings) -> *const Option<[f64; 2]> { &raw const v.pivot } }
{ fn f(v: terrane::side::OpenSettings) -> *const Option<terrane::side::Anchoring> { &raw const v.anchoring } }
{ fn f(v: terrane::side::OpenSettings) -> *const Option<u8> { &raw const v.alpha_threshold } }
{ fn f(v: terrane::side::OpenSettings) -> *const Option<std::path::PathBuf> { &raw const v.materials } }
{ fn f(v: terrane::side::OpenSettings) -> *const Option<u64> { &raw const v.seed } }
{ fn f(v: terrane::side::OpenSettings) -> *const Option<[u32; 2]> { &raw const v.size } }
{ fn f(v: terrane::side::OpenSettings) -> *const Option<terrane::Runtime> { &raw const v.runtime } }
{ fn f(v: terrane::side::OpenSettings) -> impl Clone + Default + Send + Sync + Unpin + std::fmt::Debug { v } }
{ fn f(a0: impl AsRef<std::path::Path>) -> terrane::Result<terrane::side::Sprite> { terrane::side::Sprite::from_file(a0) } }
{ fn f(a0: &terrane::side::Terrain, a1: impl AsRef<std::path::Path>) -> terrane::Result<()> { terrane::side::Terrain::write_glb(a0, a1) } }
{ fn f(a0: impl AsRef<std::path::Path>) -> terrane::Result<terrane::side::Terrain> { terrane::side::Terrain::open(a0) } }
{ fn f(a0: impl AsRef<std::path::Path>, a1: &terrane::side::OpenSettings) -> terrane::Result<terrane::side::Terrain> { terrane::side::Terrain::open_with(a0, a1) } }
{ fn f(a0: impl AsRef<std::path::Path>) -> bool { terrane::side::Terrain::is_side_view(a0) } }
let _: fn(&terrane::side::Terrain) -> terrane::Result<()> = terrane::side::Terrain::save;
{ fn f(a0: &terrane::side::Terrain, a1: impl AsRef<std::path::Path>) -> terrane::Result<()> { terrane::side::Terrain::save_as(a0, a1) } }
let _: fn(&terrane::side::Terrain) -> terrane::Result<terrane::Saving> = terrane::side::Terrain::start_save;
{ fn f(a0: &terrane::side::Terrain, a1: impl AsRef<std::path::Path>) -> terrane::Result<terrane::Saving> { terrane::side::Terrain::start_save_as(a0, a1) } }
}

#[cfg(feature = "rapier2d")]
fn rapier2d() {
{ use terrane::physics; }
{ use terrane::physics::rapier2d; }
{ fn f(v: terrane::physics::rapier2d::BodySettings) -> *const f64 { &raw const v.tolerance } }
{ fn f(v: terrane::physics::rapier2d::BodySettings) -> *const f32 { &raw const v.friction } }
{ fn f(v: terrane::physics::rapier2d::BodySettings) -> *const f32 { &raw const v.restitution } }
{ fn f(v: terrane::physics::rapier2d::BodySettings) -> *const rapier2d::prelude::InteractionGroups { &raw const v.groups } }
{ fn f(v: terrane::physics::rapier2d::BodySettings) -> *const bool { &raw const v.merge_at_rest } }
{ fn f(v: terrane::physics::rapier2d::BodySettings) -> *const f64 { &raw const v.discard_depth } }
{ fn f(v: terrane::physics::rapier2d::BodySettings) -> impl Clone + Default + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
let _: fn(terrane::physics::rapier2d::BodySettings) -> terrane::physics::rapier2d::TerrainBodies = terrane::physics::rapier2d::TerrainBodies::new;
let _: fn(&terrane::physics::rapier2d::TerrainBodies, terrane::side::FragmentId) -> Option<rapier2d::prelude::RigidBodyHandle> = terrane::physics::rapier2d::TerrainBodies::body;
let _: fn(&terrane::physics::rapier2d::TerrainBodies, terrane::side::TileId) -> Option<rapier2d::prelude::ColliderHandle> = terrane::physics::rapier2d::TerrainBodies::collider;
let _: fn(&mut terrane::physics::rapier2d::TerrainBodies, &mut terrane::side::Terrain, &mut rapier2d::prelude::PhysicsWorld) -> terrane::Result<Vec<terrane::side::Edit>> = terrane::physics::rapier2d::TerrainBodies::sync;
let _: fn(&terrane::physics::rapier2d::TerrainBodies, &mut rapier2d::prelude::PhysicsWorld, [f64; 2], f64, f64) -> terrane::Result<()> = terrane::physics::rapier2d::TerrainBodies::throw;
let _: fn(&mut terrane::physics::rapier2d::TerrainBodies, &mut rapier2d::prelude::PhysicsWorld) = terrane::physics::rapier2d::TerrainBodies::clear;
{ fn f(v: terrane::physics::rapier2d::TerrainBodies) -> impl Default + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
}

#[cfg(feature = "rapier3d")]
fn rapier3d() {
{ use terrane::physics::rapier3d; }
let _: fn(rapier3d::prelude::ColliderBuilder) -> terrane::physics::rapier3d::RapierGround = terrane::physics::rapier3d::RapierGround::new;
let _: fn(&mut terrane::physics::rapier3d::RapierGround, &terrane::Change, &mut rapier3d::prelude::PhysicsWorld) = terrane::physics::rapier3d::RapierGround::apply;
let _: fn(&terrane::physics::rapier3d::RapierGround) -> [f64; 3] = terrane::physics::rapier3d::RapierGround::origin;
let _: fn(&terrane::physics::rapier3d::RapierGround, [f64; 3]) -> rapier3d::parry::math::Vector = terrane::physics::rapier3d::RapierGround::to_physics;
let _: fn(&terrane::physics::rapier3d::RapierGround, rapier3d::parry::math::Vector) -> [f64; 3] = terrane::physics::rapier3d::RapierGround::to_world;
let _: fn(&mut terrane::physics::rapier3d::RapierGround, [f64; 3], &mut rapier3d::prelude::PhysicsWorld) -> terrane::Result<()> = terrane::physics::rapier3d::RapierGround::shift_origin;
let _: fn(&terrane::physics::rapier3d::RapierGround, rapier3d::prelude::ColliderHandle) -> Option<terrane::PropId> = terrane::physics::rapier3d::RapierGround::prop;
{ fn f(v: terrane::physics::rapier3d::RapierGround) -> impl Default + Send + Sync + Unpin + std::fmt::Debug { v } }
}
