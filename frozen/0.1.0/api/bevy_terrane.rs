// FROZEN: the public API of `bevy_terrane`, written by terrane-freeze. Never edit this file.
// An error here means that a change breaks released programs; see frozen/README.md.

fn always() {
{ use bevy_terrane; }
{ fn f(v: bevy_terrane::AgentStateChanged) -> *const bevy::ecs::entity::Entity { &raw const v.agent } }
{ fn f(v: bevy_terrane::AgentStateChanged) -> *const terrane::nav::AgentState { &raw const v.state } }
{ fn f(v: bevy_terrane::AgentStateChanged) -> impl Clone + Copy + Send + Sync + Unpin + bevy::ecs::message::Message + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f() -> bevy_terrane::CollisionObserver { bevy_terrane::CollisionObserver } }
{ fn f(v: bevy_terrane::CollisionObserver) -> impl Clone + Copy + Default + Send + Sync + Unpin + bevy::ecs::component::Component<Mutability = bevy::ecs::component::Mutable> + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(f0: terrane::Edit) -> bevy_terrane::EditTerrain { bevy_terrane::EditTerrain::Apply(f0) } }
{ fn f() -> bevy_terrane::EditTerrain { bevy_terrane::EditTerrain::Undo } }
{ fn f() -> bevy_terrane::EditTerrain { bevy_terrane::EditTerrain::Redo } }
{ fn f(v: bevy_terrane::EditTerrain) { match v { bevy_terrane::EditTerrain::Apply { .. } | bevy_terrane::EditTerrain::Undo { .. } | bevy_terrane::EditTerrain::Redo { .. } => (), _ => () } } }
{ fn f(v: bevy_terrane::EditTerrain) -> impl Clone + From<terrane::Edit> + PartialEq + Send + Sync + Unpin + bevy::ecs::message::Message + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(v: bevy_terrane::FindPath) -> *const bevy::ecs::entity::Entity { &raw const v.asker } }
{ fn f(v: bevy_terrane::FindPath) -> *const bevy::math::Vec3 { &raw const v.from } }
{ fn f(v: bevy_terrane::FindPath) -> *const bevy::math::Vec3 { &raw const v.to } }
{ fn f(v: bevy_terrane::FindPath) -> *const terrane::nav::Walker { &raw const v.walker } }
{ fn f(v: bevy_terrane::FindPath) -> *const Option<f64> { &raw const v.snap } }
let _: fn(bevy::ecs::entity::Entity, bevy::math::Vec3, bevy::math::Vec3) -> bevy_terrane::FindPath = bevy_terrane::FindPath::new;
{ fn f(v: bevy_terrane::FindPath) -> impl Clone + Copy + Send + Sync + Unpin + bevy::ecs::message::Message + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(v: bevy_terrane::FloatingOrigin) -> *const f32 { &raw const v.threshold } }
let _: fn(f32) -> bevy_terrane::FloatingOrigin = bevy_terrane::FloatingOrigin::new;
{ fn f(v: bevy_terrane::FloatingOrigin) -> impl Clone + Copy + Default + Send + Sync + Unpin + bevy::ecs::component::Component<Mutability = bevy::ecs::component::Mutable> + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f() -> bevy_terrane::Foraging { bevy_terrane::Foraging } }
{ fn f(v: bevy_terrane::Foraging) -> impl Clone + Copy + Default + Send + Sync + Unpin + bevy::ecs::component::Component<Mutability = bevy::ecs::component::Mutable> + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(f0: bevy::ecs::entity::Entity) -> bevy_terrane::ForgetPath { bevy_terrane::ForgetPath(f0) } }
{ fn f(v: bevy_terrane::ForgetPath) -> impl Clone + Copy + Send + Sync + Unpin + bevy::ecs::message::Message + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
let _: fn(&bevy_terrane::GroundCollider) -> (Vec<bevy::math::Vec3>, Vec<[u32; 3]>) = bevy_terrane::GroundCollider::trimesh;
{ fn f(a0: &bevy_terrane::GroundCollider) -> impl Iterator<Item = (bevy::math::Vec3, bevy::prelude::Cylinder)> { bevy_terrane::GroundCollider::cylinders(a0) } }
{ fn f(v: bevy_terrane::GroundCollider) -> impl Clone + Send + Sync + Unpin + bevy::ecs::component::Component<Mutability = bevy::ecs::component::Mutable> + std::fmt::Debug + std::ops::Deref<Target = terrane::Collider> + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(v: bevy_terrane::GroundHit) -> *const bevy::math::Vec3 { &raw const v.position } }
{ fn f(v: bevy_terrane::GroundHit) -> *const [f64; 2] { &raw const v.on_map } }
{ fn f(v: bevy_terrane::GroundHit) -> *const bevy::math::Vec3 { &raw const v.normal } }
{ fn f(v: bevy_terrane::GroundHit) -> *const f32 { &raw const v.distance } }
{ fn f(v: bevy_terrane::GroundHit) -> *const Option<terrane::PropId> { &raw const v.prop } }
{ fn f(v: bevy_terrane::GroundHit) -> impl Clone + Copy + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ struct Own; impl bevy_terrane::InheritFromTerrain for Own { fn inherit_from_terrain<C: bevy::ecs::component::Component + Clone, Part: bevy::ecs::component::Component>(self: &mut Self) -> &mut Self { loop {} } } }
{ fn f(v: bevy::app::App) -> impl bevy_terrane::InheritFromTerrain { v } }
{ fn f(v: bevy_terrane::MoveAgent) -> *const bevy::ecs::entity::Entity { &raw const v.agent } }
{ fn f(v: bevy_terrane::MoveAgent) -> *const bevy_terrane::Order { &raw const v.order } }
let _: fn(bevy::ecs::entity::Entity, bevy_terrane::Order) -> bevy_terrane::MoveAgent = bevy_terrane::MoveAgent::new;
{ fn f(v: bevy_terrane::MoveAgent) -> impl Clone + Copy + Send + Sync + Unpin + bevy::ecs::message::Message + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(f0: terrane::nav::AgentSettings) -> bevy_terrane::NavAgent { bevy_terrane::NavAgent(f0) } }
{ fn f(v: bevy_terrane::NavAgent) -> impl Clone + Copy + Default + Send + Sync + Unpin + bevy::ecs::component::Component<Mutability = bevy::ecs::component::Mutable> + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(f0: terrane::nav::Obstacle) -> bevy_terrane::NavObstacle { bevy_terrane::NavObstacle(f0) } }
{ fn f(v: bevy_terrane::NavObstacle) -> impl Clone + Send + Sync + Unpin + bevy::ecs::component::Component<Mutability = bevy::ecs::component::Mutable> + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(v: bevy_terrane::NavigationSettings) -> *const std::time::Duration { &raw const v.budget } }
{ fn f(v: bevy_terrane::NavigationSettings) -> *const terrane::nav::NavSettings { &raw const v.navmesh } }
{ fn f(v: bevy_terrane::NavigationSettings) -> *const terrane::agents::ForagerSettings { &raw const v.foragers } }
{ fn f(v: bevy_terrane::NavigationSettings) -> impl Clone + Default + Send + Sync + Unpin + bevy::ecs::component::Component<Mutability = bevy::ecs::component::Mutable> + bevy::ecs::resource::Resource + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f<'s>(a0: &'s mut bevy_terrane::Navigator<'_>) -> Option<&'s mut terrane::nav::Navmesh> { <bevy_terrane::Navigator<'_>>::navmesh(a0) } }
{ fn f(a0: &mut bevy_terrane::Navigator<'_>, a1: bevy::math::Vec3, a2: bevy::math::Vec3, a3: terrane::nav::Walker) -> Option<Vec<bevy::math::Vec3>> { <bevy_terrane::Navigator<'_>>::find_path(a0, a1, a2, a3) } }
{ fn f<'s>(a0: &'s bevy_terrane::Navigator<'_>, a1: bevy::ecs::entity::Entity) -> Option<&'s terrane::nav::Agent> { <bevy_terrane::Navigator<'_>>::agent(a0, a1) } }
{ fn f<'s>(a0: &'s bevy_terrane::Navigator<'_>, a1: bevy::ecs::entity::Entity) -> Option<&'s terrane::agents::Forager> { <bevy_terrane::Navigator<'_>>::forager(a0, a1) } }
{ fn f(a0: &mut bevy_terrane::Navigator<'_>) { <bevy_terrane::Navigator<'_>>::regrow(a0) } }
{ fn f(v: bevy_terrane::Navigator<'_>) -> impl bevy::ecs::system::SystemParam { v } }
{ fn f<'w>(v: bevy_terrane::Navigator<'w>) -> impl Send + Sync + Unpin { v } }
{ fn f() -> bevy_terrane::NoOriginShift { bevy_terrane::NoOriginShift } }
{ fn f(v: bevy_terrane::NoOriginShift) -> impl Clone + Copy + Default + Send + Sync + Unpin + bevy::ecs::component::Component<Mutability = bevy::ecs::component::Mutable> + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(f0: bevy::math::Vec3) -> bevy_terrane::Order { bevy_terrane::Order::GoTo(f0) } }
{ fn f(f0: bevy::ecs::entity::Entity) -> bevy_terrane::Order { bevy_terrane::Order::Follow(f0) } }
{ fn f() -> bevy_terrane::Order { bevy_terrane::Order::Stop } }
{ fn f(v: bevy_terrane::Order) { match v { bevy_terrane::Order::GoTo { .. } | bevy_terrane::Order::Follow { .. } | bevy_terrane::Order::Stop { .. } => (), _ => () } } }
{ fn f(v: bevy_terrane::Order) -> impl Clone + Copy + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(v: bevy_terrane::OriginShifted) -> *const bevy::math::Vec3 { &raw const v.by } }
{ fn f(v: bevy_terrane::OriginShifted) -> impl Clone + Copy + Send + Sync + Unpin + bevy::ecs::message::Message + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(v: bevy_terrane::PathFound) -> *const bevy::ecs::entity::Entity { &raw const v.asker } }
{ fn f(v: bevy_terrane::PathFound) -> *const terrane::nav::Path { &raw const v.path } }
{ fn f(v: bevy_terrane::PathFound) -> *const Vec<bevy::math::Vec3> { &raw const v.corners } }
{ fn f(v: bevy_terrane::PathFound) -> impl Clone + Send + Sync + Unpin + bevy::ecs::message::Message + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(f0: std::path::PathBuf) -> bevy_terrane::SaveTerrain { bevy_terrane::SaveTerrain::To(f0) } }
{ fn f() -> bevy_terrane::SaveTerrain { bevy_terrane::SaveTerrain::InPlace } }
{ fn f(v: bevy_terrane::SaveTerrain) { match v { bevy_terrane::SaveTerrain::To { .. } | bevy_terrane::SaveTerrain::InPlace { .. } => (), _ => () } } }
{ fn f(v: bevy_terrane::SaveTerrain) -> impl Clone + PartialEq + Send + Sync + Unpin + bevy::ecs::message::Message + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
let _: fn(bevy::asset::Handle<bevy_terrane::WorldRecipe>) -> bevy_terrane::Terrain = bevy_terrane::Terrain::new;
{ fn f(a0: impl Into<std::path::PathBuf>) -> bevy_terrane::Terrain { bevy_terrane::Terrain::open(a0) } }
let _: fn(terrane::Recipe) -> bevy_terrane::Terrain = bevy_terrane::Terrain::from_recipe;
let _: fn(terrane::World) -> bevy_terrane::Terrain = bevy_terrane::Terrain::from_world;
{ fn f(a0: &mut bevy_terrane::Terrain, a1: impl Into<bevy_terrane::WorldRecipe>) { bevy_terrane::Terrain::set_recipe(a0, a1) } }
let _: for<'s> fn(&'s bevy_terrane::Terrain) -> Option<&'s terrane::World> = bevy_terrane::Terrain::world;
let _: fn(&bevy_terrane::Terrain) -> bool = bevy_terrane::Terrain::is_opening;
let _: fn(&bevy_terrane::Terrain) -> bool = bevy_terrane::Terrain::is_complete;
let _: fn(&bevy_terrane::Terrain) -> bevy_terrane::TerrainStats = bevy_terrane::Terrain::stats;
{ fn f(v: bevy_terrane::Terrain) -> impl Send + Sync + bevy::ecs::component::Component<Mutability = bevy::ecs::component::Mutable> + std::fmt::Debug { v } }
let _: for<'s> fn(&'s bevy_terrane::TerrainChunk) -> &'s terrane::ChunkMesh = bevy_terrane::TerrainChunk::mesh;
{ fn f(v: bevy_terrane::TerrainChunk) -> impl Clone + Send + Sync + Unpin + bevy::ecs::component::Component<Mutability = bevy::ecs::component::Mutable> + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(v: bevy_terrane::TerrainEdited) -> *const terrane::Edit { &raw const v.edit } }
{ fn f(v: bevy_terrane::TerrainEdited) -> *const terrane::EditReport { &raw const v.report } }
{ fn f(v: bevy_terrane::TerrainEdited) -> impl Clone + Send + Sync + Unpin + bevy::ecs::message::Message + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(v: bevy_terrane::TerrainFailed) -> *const String { &raw const v.reason } }
{ fn f(v: bevy_terrane::TerrainFailed) -> impl Clone + Send + Sync + Unpin + bevy::ecs::message::Message + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f() -> bevy_terrane::TerrainObserver { bevy_terrane::TerrainObserver } }
{ fn f(v: bevy_terrane::TerrainObserver) -> impl Clone + Copy + Default + Send + Sync + Unpin + bevy::ecs::component::Component<Mutability = bevy::ecs::component::Mutable> + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(v: bevy_terrane::TerrainOpened) -> *const bevy::ecs::entity::Entity { &raw const v.terrain } }
{ fn f(v: bevy_terrane::TerrainOpened) -> impl Clone + Send + Sync + Unpin + bevy::ecs::message::Message + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(f0: bevy::math::DVec3) -> bevy_terrane::TerrainOrigin { bevy_terrane::TerrainOrigin(f0) } }
let _: fn(&bevy_terrane::TerrainOrigin, bevy::math::Vec3) -> [f64; 3] = bevy_terrane::TerrainOrigin::to_world;
let _: fn(&bevy_terrane::TerrainOrigin, bevy::math::Vec3) -> [f64; 2] = bevy_terrane::TerrainOrigin::on_map;
let _: fn(&bevy_terrane::TerrainOrigin, [f64; 3]) -> bevy::math::Vec3 = bevy_terrane::TerrainOrigin::to_local;
{ fn f(v: bevy_terrane::TerrainOrigin) -> impl Clone + Copy + Default + PartialEq + Send + Sync + Unpin + bevy::ecs::component::Component<Mutability = bevy::ecs::component::Mutable> + bevy::ecs::resource::Resource + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(v: bevy_terrane::TerrainProp) -> *const terrane::PropId { &raw const v.id } }
{ fn f(v: bevy_terrane::TerrainProp) -> *const usize { &raw const v.kind } }
{ fn f(v: bevy_terrane::TerrainProp) -> *const u32 { &raw const v.variant } }
{ fn f(v: bevy_terrane::TerrainProp) -> impl Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + bevy::ecs::component::Component<Mutability = bevy::ecs::component::Mutable> + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f<'s>(a0: &'s bevy_terrane::TerrainQuery<'_, '_>) -> Option<&'s terrane::World> { <bevy_terrane::TerrainQuery<'_, '_>>::world(a0) } }
{ fn f(a0: &bevy_terrane::TerrainQuery<'_, '_>) -> bevy_terrane::TerrainOrigin { <bevy_terrane::TerrainQuery<'_, '_>>::origin(a0) } }
{ fn f(a0: &bevy_terrane::TerrainQuery<'_, '_>, a1: bevy::math::Vec3) -> Option<f32> { <bevy_terrane::TerrainQuery<'_, '_>>::height(a0, a1) } }
{ fn f(a0: &bevy_terrane::TerrainQuery<'_, '_>, a1: bevy::math::Vec3) -> Option<bevy::math::Vec3> { <bevy_terrane::TerrainQuery<'_, '_>>::normal(a0, a1) } }
{ fn f(a0: &bevy_terrane::TerrainQuery<'_, '_>, a1: bevy::math::Vec3) -> f32 { <bevy_terrane::TerrainQuery<'_, '_>>::water_depth(a0, a1) } }
{ fn f(a0: &bevy_terrane::TerrainQuery<'_, '_>, a1: bevy::math::Ray3d, a2: f32) -> Option<bevy_terrane::GroundHit> { <bevy_terrane::TerrainQuery<'_, '_>>::raycast(a0, a1, a2) } }
{ fn f(a0: &bevy_terrane::TerrainQuery<'_, '_>, a1: bevy::math::Ray3d, a2: f32) -> Option<bevy_terrane::GroundHit> { <bevy_terrane::TerrainQuery<'_, '_>>::raycast_ground(a0, a1, a2) } }
{ fn f(a0: &bevy_terrane::TerrainQuery<'_, '_>, a1: bevy::math::Vec3, a2: bevy::math::Vec3) -> Option<bool> { <bevy_terrane::TerrainQuery<'_, '_>>::line_of_sight(a0, a1, a2) } }
{ fn f(a0: &bevy_terrane::TerrainQuery<'_, '_>, a1: bevy::math::Vec3) -> bool { <bevy_terrane::TerrainQuery<'_, '_>>::is_solid_at(a0, a1) } }
{ fn f(a0: &bevy_terrane::TerrainQuery<'_, '_>, a1: bevy::math::Vec3) -> bool { <bevy_terrane::TerrainQuery<'_, '_>>::is_ready_at(a0, a1) } }
{ fn f(v: bevy_terrane::TerrainQuery<'_, '_>) -> impl bevy::ecs::system::SystemParam { v } }
{ fn f<'w, 's>(v: bevy_terrane::TerrainQuery<'w, 's>) -> impl Send + Sync + Unpin { v } }
{ fn f(v: bevy_terrane::TerrainSaved) -> *const std::path::PathBuf { &raw const v.path } }
{ fn f(v: bevy_terrane::TerrainSaved) -> impl Clone + Send + Sync + Unpin + bevy::ecs::message::Message + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(v: bevy_terrane::TerrainSettings) -> *const std::time::Duration { &raw const v.budget } }
{ fn f(v: bevy_terrane::TerrainSettings) -> *const terrane::StreamSettings { &raw const v.stream } }
{ fn f(v: bevy_terrane::TerrainSettings) -> *const terrane::OpenSettings { &raw const v.open } }
{ fn f(v: bevy_terrane::TerrainSettings) -> *const f64 { &raw const v.distant_props } }
{ fn f(v: bevy_terrane::TerrainSettings) -> *const bevy_terrane::Tint { &raw const v.tint } }
{ fn f(v: bevy_terrane::TerrainSettings) -> impl Clone + Default + Send + Sync + Unpin + bevy::ecs::component::Component<Mutability = bevy::ecs::component::Mutable> + std::fmt::Debug { v } }
{ fn f(v: bevy_terrane::TerrainStats) -> *const terrane::StreamStats { &raw const v.stream } }
{ fn f(v: bevy_terrane::TerrainStats) -> *const usize { &raw const v.triangles } }
{ fn f(v: bevy_terrane::TerrainStats) -> *const usize { &raw const v.props } }
{ fn f(v: bevy_terrane::TerrainStats) -> *const std::time::Duration { &raw const v.update_time } }
{ fn f(v: bevy_terrane::TerrainStats) -> impl Clone + Copy + Default + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(v: bevy_terrane::TerrainWater) -> impl Clone + Copy + Send + Sync + Unpin + bevy::ecs::component::Component<Mutability = bevy::ecs::component::Mutable> + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f() -> bevy_terrane::TerranePlugin { bevy_terrane::TerranePlugin } }
{ fn f(v: bevy_terrane::TerranePlugin) -> impl Default + Send + Sync + Unpin + bevy::app::Plugin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
const _: () = assert!(bevy_terrane::TerraneSystems::ShiftOrigin as i128 == 0);
const _: () = assert!(bevy_terrane::TerraneSystems::Edit as i128 == 1);
const _: () = assert!(bevy_terrane::TerraneSystems::Stream as i128 == 2);
const _: () = assert!(bevy_terrane::TerraneSystems::Navigate as i128 == 3);
const _: () = assert!(bevy_terrane::TerraneSystems::Dress as i128 == 4);
{ fn f(v: bevy_terrane::TerraneSystems) -> impl Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + bevy::ecs::schedule::SystemSet + std::fmt::Debug + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
const _: () = assert!(bevy_terrane::Tint::Natural as i128 == 0);
const _: () = assert!(bevy_terrane::Tint::Levels as i128 == 1);
const _: () = assert!(bevy_terrane::Tint::Biomes as i128 == 2);
let _: fn(usize) -> bevy::color::Srgba = bevy_terrane::Tint::colour;
{ fn f(v: bevy_terrane::Tint) -> impl Clone + Copy + Default + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(v: bevy_terrane::WorldRecipe) -> *const terrane::Recipe { &raw const v.recipe } }
{ fn f(v: bevy_terrane::WorldRecipe) -> *const Option<terrane::Files> { &raw const v.files } }
{ fn f(v: bevy_terrane::WorldRecipe) -> impl Clone + From<terrane::Recipe> + Send + Sync + Unpin + bevy::asset::Asset + bevy::asset::VisitAssetDependencies + bevy::reflect::TypePath + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ use bevy_terrane::prelude; }
same!(bevy_terrane::prelude::CollisionObserver, bevy_terrane::CollisionObserver);
same!(bevy_terrane::prelude::Edit, terrane::Edit);
same!(bevy_terrane::prelude::EditSide, bevy_terrane::side::EditSide);
same!(bevy_terrane::prelude::EditTerrain, bevy_terrane::EditTerrain);
same!(bevy_terrane::prelude::FindPath, bevy_terrane::FindPath);
same!(bevy_terrane::prelude::FloatingOrigin, bevy_terrane::FloatingOrigin);
same!(bevy_terrane::prelude::Foraging, bevy_terrane::Foraging);
same!(bevy_terrane::prelude::GroundCollider, bevy_terrane::GroundCollider);
same!(bevy_terrane::prelude::InheritFromTerrain, bevy_terrane::InheritFromTerrain);
same!(bevy_terrane::prelude::MoveAgent, bevy_terrane::MoveAgent);
same!(bevy_terrane::prelude::NavAgent, bevy_terrane::NavAgent);
same!(bevy_terrane::prelude::Navigator, bevy_terrane::Navigator);
same!(bevy_terrane::prelude::Order, bevy_terrane::Order);
same!(bevy_terrane::prelude::PathFound, bevy_terrane::PathFound);
same!(bevy_terrane::prelude::SaveTerrain, bevy_terrane::SaveTerrain);
same!(bevy_terrane::prelude::SideEdited, bevy_terrane::side::SideEdited);
same!(bevy_terrane::prelude::SideSource, bevy_terrane::side::SideSource);
same!(bevy_terrane::prelude::SideTerrain, bevy_terrane::side::SideTerrain);
same!(bevy_terrane::prelude::Terrain, bevy_terrane::Terrain);
same!(bevy_terrane::prelude::TerrainChunk, bevy_terrane::TerrainChunk);
same!(bevy_terrane::prelude::TerrainEdited, bevy_terrane::TerrainEdited);
same!(bevy_terrane::prelude::TerrainFailed, bevy_terrane::TerrainFailed);
same!(bevy_terrane::prelude::TerrainObserver, bevy_terrane::TerrainObserver);
same!(bevy_terrane::prelude::TerrainOpened, bevy_terrane::TerrainOpened);
same!(bevy_terrane::prelude::TerrainOrigin, bevy_terrane::TerrainOrigin);
same!(bevy_terrane::prelude::TerrainProp, bevy_terrane::TerrainProp);
same!(bevy_terrane::prelude::TerrainQuery, bevy_terrane::TerrainQuery);
same!(bevy_terrane::prelude::TerrainSaved, bevy_terrane::TerrainSaved);
same!(bevy_terrane::prelude::TerrainSettings, bevy_terrane::TerrainSettings);
same!(bevy_terrane::prelude::TerranePlugin, bevy_terrane::TerranePlugin);
{ use bevy_terrane::side; }
{ fn f(v: bevy_terrane::side::EditSide) -> *const bevy::ecs::entity::Entity { &raw const v.terrain } }
{ fn f(v: bevy_terrane::side::EditSide) -> *const terrane::side::Edit { &raw const v.edit } }
let _: fn(bevy::ecs::entity::Entity, terrane::side::Edit) -> bevy_terrane::side::EditSide = bevy_terrane::side::EditSide::new;
{ fn f(v: bevy_terrane::side::EditSide) -> impl Clone + Send + Sync + Unpin + bevy::ecs::message::Message + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(v: bevy_terrane::side::SideCollider) -> *const terrane::side::TileId { &raw const v.tile } }
{ fn f(v: bevy_terrane::side::SideCollider) -> *const Vec<Vec<bevy::math::Vec2>> { &raw const v.polylines } }
{ fn f(v: bevy_terrane::side::SideCollider) -> impl Clone + Send + Sync + Unpin + bevy::ecs::component::Component<Mutability = bevy::ecs::component::Mutable> + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(v: bevy_terrane::side::SideEdited) -> *const bevy::ecs::entity::Entity { &raw const v.terrain } }
{ fn f(v: bevy_terrane::side::SideEdited) -> *const terrane::side::Edit { &raw const v.edit } }
{ fn f(v: bevy_terrane::side::SideEdited) -> *const terrane::side::EditReport { &raw const v.report } }
{ fn f(v: bevy_terrane::side::SideEdited) -> impl Clone + Send + Sync + Unpin + bevy::ecs::message::Message + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(v: bevy_terrane::side::SideFragment) -> *const terrane::side::FragmentId { &raw const v.id } }
{ fn f(v: bevy_terrane::side::SideFragment) -> *const Vec<Vec<bevy::math::Vec2>> { &raw const v.parts } }
{ fn f(v: bevy_terrane::side::SideFragment) -> *const terrane::side::Mass { &raw const v.mass } }
{ fn f(v: bevy_terrane::side::SideFragment) -> impl Clone + Send + Sync + Unpin + bevy::ecs::component::Component<Mutability = bevy::ecs::component::Mutable> + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(f0: terrane::side::Terrain) -> bevy_terrane::side::SideMap { bevy_terrane::side::SideMap(f0) } }
{ fn f(v: bevy_terrane::side::SideMap) -> impl Clone + Send + Sync + Unpin + bevy::asset::Asset + bevy::asset::VisitAssetDependencies + bevy::reflect::TypePath + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(v: bevy_terrane::side::SideSettings) -> *const std::time::Duration { &raw const v.budget } }
{ fn f(v: bevy_terrane::side::SideSettings) -> *const u32 { &raw const v.steps } }
{ fn f(v: bevy_terrane::side::SideSettings) -> *const f64 { &raw const v.tolerance } }
{ fn f(v: bevy_terrane::side::SideSettings) -> impl Clone + Copy + Default + Send + Sync + Unpin + bevy::ecs::component::Component<Mutability = bevy::ecs::component::Mutable> + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(f0: bevy::asset::Handle<bevy_terrane::side::SideMap>) -> bevy_terrane::side::SideSource { bevy_terrane::side::SideSource(f0) } }
{ fn f(v: bevy_terrane::side::SideSource) -> impl Clone + Send + Sync + bevy::ecs::component::Component<Mutability = bevy::ecs::component::Mutable> + std::fmt::Debug { v } }
{ fn f(f0: terrane::side::Terrain) -> bevy_terrane::side::SideTerrain { bevy_terrane::side::SideTerrain(f0) } }
{ fn f(v: bevy_terrane::side::SideTerrain) -> impl Send + Sync + Unpin + bevy::ecs::component::Component<Mutability = bevy::ecs::component::Mutable> + std::fmt::Debug + std::ops::Deref<Target = terrane::side::Terrain> + std::ops::DerefMut + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
same!(bevy_terrane::terrane, terrane);
}

#[cfg(feature = "rapier2d")]
fn rapier2d() {
{ fn f(v: bevy_terrane::side::SideBody) -> impl Clone + Copy + Send + Sync + Unpin + bevy::ecs::component::Component<Mutability = bevy::ecs::component::Mutable> + std::fmt::Debug + std::ops::Deref<Target = rapier2d::prelude::RigidBodyHandle> + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
{ fn f(v: bevy_terrane::side::SidePhysics) -> *const rapier2d::prelude::PhysicsWorld { &raw const v.world } }
{ fn f(v: bevy_terrane::side::SidePhysics) -> *const terrane::physics::rapier2d::TerrainBodies { &raw const v.ground } }
{ fn f(a0: &mut bevy_terrane::side::SidePhysics, a1: impl Into<rapier2d::prelude::RigidBody>, a2: impl Into<rapier2d::prelude::Collider>) -> bevy_terrane::side::SideBody { bevy_terrane::side::SidePhysics::add_body(a0, a1, a2) } }
let _: fn(&mut bevy_terrane::side::SidePhysics, bevy::math::Vec2, f32, f32) = bevy_terrane::side::SidePhysics::throw;
{ fn f(v: bevy_terrane::side::SidePhysics) -> impl Default + Send + Sync + Unpin + bevy::ecs::component::Component<Mutability = bevy::ecs::component::Mutable> + std::fmt::Debug { v } }
same!(bevy_terrane::side::rapier2d, rapier2d);
}

#[cfg(feature = "render")]
fn render() {
{ fn f(v: bevy_terrane::Drape) -> *const bevy::asset::Handle<bevy::image::Image> { &raw const v.image } }
{ fn f(v: bevy_terrane::Drape) -> *const terrane::Area { &raw const v.area } }
let _: fn(bevy::asset::Handle<bevy::image::Image>, terrane::Area) -> bevy_terrane::Drape = bevy_terrane::Drape::new;
{ fn f(v: bevy_terrane::Drape) -> impl Clone + Send + Sync + std::fmt::Debug { v } }
{ fn f(v: bevy_terrane::GroundTexture) -> *const String { &raw const v.material } }
{ fn f(v: bevy_terrane::GroundTexture) -> *const bevy::asset::Handle<bevy::image::Image> { &raw const v.colours } }
{ fn f(v: bevy_terrane::GroundTexture) -> *const Option<bevy::asset::Handle<bevy::image::Image>> { &raw const v.normals } }
{ fn f(v: bevy_terrane::GroundTexture) -> *const f32 { &raw const v.size } }
let _: fn(&str, bevy::asset::Handle<bevy::image::Image>, f32) -> bevy_terrane::GroundTexture = bevy_terrane::GroundTexture::new;
let _: fn(bevy_terrane::GroundTexture, bevy::asset::Handle<bevy::image::Image>) -> bevy_terrane::GroundTexture = bevy_terrane::GroundTexture::with_normals;
{ fn f(v: bevy_terrane::GroundTexture) -> impl Clone + PartialEq + Send + Sync + std::fmt::Debug { v } }
{ fn f(v: bevy_terrane::PropLook) -> *const bevy::asset::Handle<bevy::mesh::Mesh> { &raw const v.mesh } }
{ fn f(v: bevy_terrane::PropLook) -> *const Option<bevy::asset::Handle<bevy::mesh::Mesh>> { &raw const v.distant_mesh } }
{ fn f(v: bevy_terrane::PropLook) -> *const bevy::asset::Handle<bevy::pbr::StandardMaterial> { &raw const v.material } }
let _: fn(bevy::asset::Handle<bevy::mesh::Mesh>, bevy::asset::Handle<bevy::pbr::StandardMaterial>) -> bevy_terrane::PropLook = bevy_terrane::PropLook::new;
{ fn f(v: bevy_terrane::PropLook) -> impl Clone + Send + Sync + std::fmt::Debug { v } }
{ fn f(a0: bevy_terrane::PropLooks, a1: &str, a2: impl IntoIterator<Item = bevy_terrane::PropLook>) -> bevy_terrane::PropLooks { bevy_terrane::PropLooks::with(a0, a1, a2) } }
{ fn f(v: bevy_terrane::PropLooks) -> impl Clone + Default + Send + Sync + bevy::ecs::component::Component<Mutability = bevy::ecs::component::Mutable> + std::fmt::Debug { v } }
{ fn f(v: bevy_terrane::TerrainLook) -> *const Vec<bevy_terrane::GroundTexture> { &raw const v.textures } }
{ fn f(v: bevy_terrane::TerrainLook) -> *const Option<bevy_terrane::Drape> { &raw const v.drape } }
{ fn f(v: bevy_terrane::TerrainLook) -> *const f32 { &raw const v.detail } }
{ fn f(v: bevy_terrane::TerrainLook) -> *const bevy::color::Color { &raw const v.sky } }
{ fn f(v: bevy_terrane::TerrainLook) -> *const bool { &raw const v.wireframe } }
{ fn f(v: bevy_terrane::TerrainLook) -> impl Clone + Default + Send + Sync + bevy::ecs::component::Component<Mutability = bevy::ecs::component::Mutable> + std::fmt::Debug { v } }
same!(bevy_terrane::prelude::Drape, bevy_terrane::Drape);
same!(bevy_terrane::prelude::GroundTexture, bevy_terrane::GroundTexture);
same!(bevy_terrane::prelude::PropLook, bevy_terrane::PropLook);
same!(bevy_terrane::prelude::PropLooks, bevy_terrane::PropLooks);
same!(bevy_terrane::prelude::TerrainLook, bevy_terrane::TerrainLook);
{ fn f(v: bevy_terrane::side::SideTile) -> *const terrane::side::TileId { &raw const v.tile } }
{ fn f(v: bevy_terrane::side::SideTile) -> impl Clone + Copy + Send + Sync + Unpin + bevy::ecs::component::Component<Mutability = bevy::ecs::component::Mutable> + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe { v } }
}
