// The ground: one grid lifted by each chunk's planes. With VOLUME it is a piece of a tunnel or a cave.

// Of its own page and its parent's: the chunk's corner in it and its share of it, and whether there is one.
uniform vec4 u_own_place;
uniform vec4 u_parent_place;
// How much of its own page has faded in, and whether the two are the same.
uniform vec2 u_fade;
// Whether it has textures, and whether its parent lacks them.
uniform vec2 u_textured;
#ifdef DRAPE
global uniform sampler2D terrane_drape_picture : source_color, filter_linear_mipmap, repeat_disable;
#endif

// With the depth of the water over it.
varying vec4 v_place;
// With how craggy it is.
varying vec4 v_normal;
// In sRGB, with how much of it is turf.
varying vec4 v_colour;
// Its place in the chunk from 0 to 1, how much its parent's page counts, and how much of the drape may show.
varying vec4 v_within;
#ifdef NEARBY
varying vec4 v_first_weights;
varying vec4 v_last_weights;
// How bare edits left it, how much textures show, and how sharply materials part.
varying vec3 v_near;
#endif
#ifdef VOLUME
// In sRGB, with its share of the open ground.
varying vec4 v_wall_colour;
// With how craggy it is.
varying vec4 v_wall_normal;
varying vec4 v_wall_weights;
varying flat vec4 v_wall_surfaces;
varying float v_daylight;
#endif

// What a chunk has at a vertex, or between three.
struct Ground {
	// Its height, that of the water over it less that, and how bare edits left it.
	vec3 heights;
	vec4 normal;
	vec4 colour;
	vec4 first_weights;
	vec4 last_weights;
};

vec2 drape_uv(vec3 place) {
	return (place.xz - terrane_drape.xy) * terrane_drape.zw;
}

// A parent's page has all the detail of the finest chunks, which then have nothing to blur towards.
float blur_of(float share) {
	return u_size.y == 0.0 && u_parent_place.w > 0.0 ? 0.0 : share;
}

Ground ground_at(ivec2 at, float share) {
	float height = height_of(at, share);
	vec4 own = word_of(at, 3);
	vec4 colour = word_of(at, 6);
	vec4 rest = word_of(at, 7);
	vec2 bytes = round(own.zw * 255.0);
	float depth = bytes.x / 256.0 + bytes.y - 256.0 * float(bytes.y > 127.0);
	depth += depth > -128.0 ? as_float(word_of(at, 0)) - height : 0.0;
	vec4 normal = vec4(mix(normal_of(own.xy), normal_of(rest.xy), blur_of(share)), colour.a);
	colour = vec4(mix(word_of(at, 2).rgb, colour.rgb, blur_of(share)), rest.w);
	return Ground(vec3(height, depth, rest.z), normal, colour, word_of(at, 4), word_of(at, 5));
}

vec4 between(vec4 east, vec4 south, vec4 third, vec3 shares) {
	return east * shares.x + south * shares.y + third * shares.z;
}

Ground ground_between(vec2 cells, float share) {
	Triangle corners = triangle_at(cells);
	Ground east = ground_at(corners.east, share);
	Ground south = ground_at(corners.south, share);
	Ground third = ground_at(corners.third, share);
	return Ground(
		mat3(east.heights, south.heights, third.heights) * corners.shares,
		between(east.normal, south.normal, third.normal, corners.shares),
		between(east.colour, south.colour, third.colour, corners.shares),
		between(east.first_weights, south.first_weights, third.first_weights, corners.shares),
		between(east.last_weights, south.last_weights, third.last_weights, corners.shares)
	);
}

void vertex() {
#ifdef VOLUME
	// The rim must have the very bits of the chunk's own vertices. Each host's meshes have the attributes.
	vec2 rough = VERTEX.xz / u_size.x;
	vec2 cells = mix(rough, round(rough), lessThan(abs(rough - round(rough)), vec2(1e-4)));
	float share = morph_at(cells);
	Ground ground = ground_between(cells, share);
	// Water soaks only what lies open to it.
	bool is_open = CUSTOM3.x > 0.5 || (ground.heights.y > 0.0 && CUSTOM3.y > 0.5);
	ground.heights.xy = vec2(blend(VERTEX.y, CUSTOM0.w, share), is_open ? ground.heights.y : -2.0);
	v_wall_colour = vec4(COLOR.rgb, CUSTOM3.x);
	v_wall_normal = vec4(CUSTOM0.xyz, CUSTOM3.z);
	v_wall_weights = CUSTOM2;
	v_wall_surfaces = CUSTOM1;
	v_daylight = CUSTOM3.y;
#else
	vec2 cells = VERTEX.xz;
	float share = morph_at(cells);
	Ground ground = ground_at(ivec2(int(VERTEX.y) % 65, int(VERTEX.y) / 65), share);
#endif
	// Neighbours agree on this sum to the bit, and would not on a product with their own matrices.
	vec3 place = MODEL_MATRIX[3].xyz + vec3(cells.x * u_size.x, ground.heights.x, cells.y * u_size.x);
	VERTEX = (VIEW_MATRIX * vec4(place, 1.0)).xyz;
	NORMAL = mat3(VIEW_MATRIX) * ground.normal.xyz;
	v_place = vec4(place, ground.heights.y);
	v_normal = ground.normal;
	v_colour = ground.colour;
	float draped = 1.0;
#ifdef DRAPE
	// Blurred as the vertex's colour is. Where the two still differ, the ground was painted.
	float level = log2(float(textureSize(terrane_drape_picture, 0).x) * terrane_drape.z * u_size.x) + blur_of(share);
	vec3 picture = from_texture(textureLod(terrane_drape_picture, drape_uv(place), level).rgb);
	draped = 1.0 - smoothstep(0.1, 0.25, distance(sqrt(picture), sqrt(to_linear(ground.colour.rgb))));
#endif
	v_within = vec4(clamp(cells / 64.0, vec2(0.0), vec2(1.0)), max(share, 1.0 - u_fade.x) * (1.0 - u_fade.y), draped);
#ifdef NEARBY
	v_first_weights = ground.first_weights;
	v_last_weights = ground.last_weights;
	v_near = vec3(ground.heights.z, u_textured.x * (1.0 - share * u_textured.y), u_size.y == 0.0 ? 1.0 - share : 0.0);
#endif
}
