// Blades and flowers, stood on a chunk's triangles. See the library's `cover_mesh`.

// In metres: the usual height of a blade, and half its width where there are 100 on a square metre.
const float HEIGHT = 0.4;
const float WIDTH = 0.0105;

// Of the chunk, along x and z.
uniform vec2 u_corner;

// With how much of the sun it sees past the mountains.
varying vec4 v_place;
// With how much of it past trees.
varying vec4 v_normal;
// With how much of the sky it sees.
varying vec4 v_colour;

vec3 petals(float choice) {
	vec3 warm = choice > 0.66 ? vec3(0.62, 0.05, 0.03) : vec3(0.8, 0.55, 0.02);
	return choice > 0.52 ? warm : (choice < 0.36 ? vec3(0.26, 0.18, 0.62) : vec3(0.8, 0.8, 0.74));
}

void vertex() {
	float side = MODEL_MATRIX[0].x;
	float rank = VERTEX.y;
	// Each square shifts the same blades by its own amount.
	uvec2 square = uvec2(ivec2(round(MODEL_MATRIX[3].xz + terrane_offset.xz)) & ivec2(8191));
	uint seed = square.x + 8192u * square.y;
	vec2 within = fract(VERTEX.xz + draws(seed).xy);
	vec4 own = draws(seed + 7919u * uint(rank * 65536.0));
	vec4 more = draws(seed + 104729u * uint(rank * 65536.0) + 1u);

	vec2 cells = (round((MODEL_MATRIX[3].xz - u_corner) / side) + within) * side / u_size.x;
	Triangle under = triangle_at(cells);
	float morph = morph_at(cells);
	vec4 ground = word_of(under.east, 2) * under.shares.x + word_of(under.south, 2) * under.shares.y + word_of(under.third, 2) * under.shares.z;
	float height = dot(under.shares, vec3(height_of(under.east, morph), height_of(under.south, morph), height_of(under.third, morph)));
	vec3 root = MODEL_MATRIX[3].xyz + vec3(within.x * side, height, within.y * side);

	vec2 on_map = root.xz + terrane_offset.xz + vec2(1.0, -1.0) * root.y;
	vec4 small = noise_at(on_map, 64.0);
	vec4 clump = noise_at(on_map, 8.0);
	Land land = land_at(root.xz);
	float away = eye_distance(root, vec3(1.0));
	// The share of the blades that are left at this distance. Those are wider, to cover as much.
	float left = pow(terrane_cover.x / away * side / 8.0, 2.0);
	float kept = min(left, 1.0);
	float leaves = litter(land.canopy, small);
	float thick = smoothstep(0.3, 1.0, ground.a) * (1.0 - 0.97 * leaves + leaves * smoothstep(0.56, 0.66, clump.g));
	float size = (1.0 - smoothstep(0.7, 1.0, rank / left)) * (1.0 - smoothstep(0.55, 1.0, away / terrane_cover.y)) * smoothstep(0.0, 0.1, thick - 0.9 * own.x);
	float spacing = side / sqrt(terrane_cover.z * kept);
	bool is_flower = more.x < 0.06 * smoothstep(0.52, 0.68, noise_at(on_map.yx, 128.0).r) * ground.a * ground.a * sqrt(kept) * (1.0 - leaves) + 0.002 * kept;

	int corner = int(CUSTOM0.x);
	vec4 row = vec4(equal(ivec4(corner / 2), ivec4(0, 1, 2, 3)));
	float along = dot(row, is_flower ? vec4(0.0, 0.945, 0.975, 1.0) : vec4(0.0, 0.42, 0.76, 1.0));
	float width = dot(row, is_flower ? vec4(0.3, 0.25, 1.5, 0.0) : vec4(0.9, 1.0, 0.65, 0.0) * (1.0 + leaves)) * WIDTH * spacing * 10.0;
	float vigour = (0.7 + 0.6 * smoothstep(0.3, 0.7, small.g)) * (0.4 + 1.2 * clump.g) * (0.6 + 0.4 * thick);
	float tall = HEIGHT * vigour * (is_flower ? 1.15 + 0.3 * own.y : 0.45 + 0.85 * own.y * own.y) * size;
	vec2 heading = vec2(cos(TAU * own.z), sin(TAU * own.z));
	float blown = gust(root.xz) * (1.0 + 0.35 * sin(phase(0.9) + TAU * own.w - 0.8 * dot(root.xz, terrane_wind.xy)));
	vec2 lean = (heading * (0.15 + (0.7 + 1.3 * leaves) * more.y) + 3.0 * (clump.zw - 0.5)) * (is_flower ? 0.25 : 1.0) + terrane_wind.xy * blown * 0.8;
	vec3 spine = normalize(vec3(lean.x * along, 1.0, lean.y * along)) * along * tall;
	// Turned partly to the camera, so that none is seen edge on.
	vec2 facing = normalize(CAMERA_POSITION_WORLD.xz - root.xz + vec2(1e-4, 0.0));
	vec2 front = normalize(facing + heading * (is_flower ? 0.2 : 0.8));
	vec3 place = root + spine + vec3(front.y, 0.0, -front.x) * width * size * float(2 * (corner % 2) - 1) - vec3(0.0, 0.01, 0.0);

	// Far blades have the ground's own colour and normal, so that they leave no edge where they end.
	float near = 1.0 - smoothstep(0.15, 1.0, away / terrane_cover.y);
	vec3 tone = mix(vec3(0.4, 0.47, 0.35), vec3(1.3, 1.24, 0.9), along) * (0.8 + 0.4 * more.z);
	vec3 straw = more.w > 0.95 ? vec3(1.65, 1.2, 1.5) : vec3(1.0);
	vec3 colour = to_linear(ground.rgb) * mottle(small, noise_at(on_map.yx, 1024.0), 1.0) * mix(vec3(1.0), tone * straw, near);
	if (is_flower && corner > 3) {
		colour = petals(noise_at(on_map, 256.0).g + 0.25 * (own.w - 0.5));
	}
	v_place = vec4(place, land.sunlit.x);
	v_normal = vec4(normal_of(word_of(under.third, 3).xy) + vec3(heading.x, 0.0, heading.y) * 0.45 * near, past_canopy(land.canopy));
	v_colour = vec4(colour, land.openness * (1.0 - 0.1 * land.canopy) * mix(1.0, 0.55 + 0.45 * along, near));
	VERTEX = (VIEW_MATRIX * vec4(place, 1.0)).xyz;
	NORMAL = VIEW_MATRIX[1].xyz;
}

Point shade(vec2 pixel, vec3 camera, bool is_front) {
	Point point = matte(v_place.xyz, normalize(v_normal.xyz), saturate3(v_colour.rgb));
	point.openness = saturate(v_colour.a);
	point.sunlit = saturate(v_place.w);
	point.unshaded = saturate(v_normal.w);
	point.leafiness = 0.6;
	return point;
}
