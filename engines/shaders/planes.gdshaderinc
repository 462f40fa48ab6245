// Reads a chunk from its planes, and blends it towards its parent. Each word of the library's `ChunkTexels` is a
// texel here, since Godot has no textures of integers.

uniform sampler2D u_planes : filter_nearest, repeat_disable;
// The metres across a cell, and the chunk's level.
uniform vec2 u_size;
uniform vec4 u_morph;

vec4 word_of(ivec2 at, int word) {
	return texelFetch(u_planes, ivec2(8 * at.x + word, at.y), 0);
}

float as_float(vec4 word) {
	uvec4 bytes = uvec4(round(word * 255.0));
	return uintBitsToFloat(bytes.x | (bytes.y << 8u) | (bytes.z << 16u) | (bytes.w << 24u));
}

// Exact at 0 and 1, which the built-in `mix` need not be. Shared vertices must match to the bit.
float blend(float start, float end, float share) {
	return share <= 0.0 ? start : (share >= 1.0 ? end : start + (end - start) * share);
}

// From 0 (its own values) to 1 (its parent's), at a place in cells.
float morph_at(vec2 cells) {
	vec2 across = cells / 64.0;
	return blend(blend(u_morph.x, u_morph.y, across.x), blend(u_morph.z, u_morph.w, across.x), across.y);
}

float height_of(ivec2 at, float share) {
	return blend(as_float(word_of(at, 0)), as_float(word_of(at, 1)), share);
}

// From its x and z, each around a half.
vec3 normal_of(vec2 bytes) {
	vec2 level = (bytes * 255.0 - 128.0) / 127.0;
	return vec3(level.x, sqrt(max(1.0 - dot(level, level), 0.002)), level.y);
}

// The corners of the triangle under a place in cells, and the share of each.
struct Triangle {
	ivec2 east;
	ivec2 south;
	ivec2 third;
	vec3 shares;
};

Triangle triangle_at(vec2 cells) {
	ivec2 cell = ivec2(clamp(cells, vec2(0.0), vec2(63.0)));
	vec2 offset = clamp(cells - vec2(cell), vec2(0.0), vec2(1.0));
	float past = offset.x + offset.y - 1.0;
	vec3 shares = past > 0.0 ? vec3(1.0 - offset.yx, past) : vec3(offset, -past);
	return Triangle(cell + ivec2(1, 0), cell + ivec2(0, 1), cell + ivec2(int(past > 0.0)), shares);
}
