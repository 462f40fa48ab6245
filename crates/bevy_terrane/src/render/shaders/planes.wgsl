// Reads a chunk from its planes, and blends it towards its parent. See the library's `ChunkTexels`.
#define_import_path bevy_terrane::planes

#import bevy_terrane::scene::{bytes, chunk_planes, chunk_table}

// A slot's size in texels, and how many a layer has across and down. See atlas.rs.
const SLOT: vec2<u32> = vec2(130u, 66u);
const SLOTS: vec2<u32> = vec2(15u, 15u);

struct Chunk {
    // Its first texel and its layer.
    corner: vec3<u32>,
    // The material of each slot, a byte each.
    materials: vec2<u32>,
    // In metres.
    cell: f32,
    level: u32,
    // The morph factors, its page, its parent's page, and its flags. See chunks.rs.
    row: vec4<u32>,
}

fn chunk_in(slot: u32) -> Chunk {
    let corner = vec3(vec2(slot % SLOTS.x, slot / SLOTS.x % SLOTS.y) * SLOT, slot / (SLOTS.x * SLOTS.y));
    let head = textureLoad(chunk_planes, corner.xy + vec2(0u, 65u), corner.z, 0);
    return Chunk(corner, head.xy, bitcast<f32>(head.z), head.w, textureLoad(chunk_table, vec2(slot % 256u, slot / 256u), 0, 0));
}

// `second` is 0 or 1.
fn texel_of(chunk: Chunk, vertex: vec2<u32>, second: u32) -> vec4<u32> {
    return textureLoad(chunk_planes, chunk.corner.xy + vec2(2u * vertex.x + second, vertex.y), chunk.corner.z, 0);
}

// Exact at 0 and 1, which the built-in `mix` need not be. Shared vertices must match to the bit.
fn blend(start: f32, end: f32, share: f32) -> f32 {
    return select(select(start + (end - start) * share, end, share >= 1.0), start, share <= 0.0);
}

// From 0 (its own values) to 1 (its parent's), at a place in cells.
fn morph_at(chunk: Chunk, cells: vec2<f32>) -> f32 {
    let factors = bytes(chunk.row.x);
    let across = cells / 64.0;
    return blend(blend(factors.x, factors.y, across.x), blend(factors.z, factors.w, across.x), across.y);
}

fn height_of(texel: vec4<u32>, share: f32) -> f32 {
    return blend(bitcast<f32>(texel.x), bitcast<f32>(texel.y), share);
}

// From its x and z, each around a half.
fn normal_of(packed: vec2<f32>) -> vec3<f32> {
    let level = (packed * 255.0 - 128.0) / 127.0;
    return vec3(level.x, sqrt(max(1.0 - dot(level, level), 0.002)), level.y);
}
