// A prop's mesh. It turns into its far model by degrees, and then dissolves into its impostor or shrinks away.

global uniform sampler2DArray terrane_skin_colours : source_color, FILTER, repeat_enable;
global uniform sampler2DArray terrane_skin_details : FILTER, repeat_enable;

// Its place in the scene's `kinds`.
uniform int u_kind;

// With how far it has dissolved.
varying vec4 v_place;
// With how much light it lets through.
varying vec4 v_normal;
// With how much of the sky it sees.
varying vec4 v_colour;
// With how much of the sun it sees past the mountains, and past its own leaves.
varying vec4 v_uv;
varying flat float v_layer;

// See each host's meshes, and the library's `Vertex`.
void vertex() {
	vec3 foot = MODEL_MATRIX[3].xyz;
	vec4 kind = table(KINDS + u_kind);
	float away = eye_distance(foot, vec3(1.0));
	// What has no impostor goes by the map, as the stream does, so that a high camera still sees it.
	float ending = smoothstep(0.82 * kind.y, kind.y, eye_distance(foot, vec3(1.0, kind.w, 1.0)));
	vec3 local = mix(VERTEX, CUSTOM0.xyz, smoothstep(0.45 * kind.x, kind.x, away)) * (1.0 - ending * (1.0 - kind.w));
	vec3 place = (MODEL_MATRIX * vec4(local, 1.0)).xyz;

	// It leans with each gust and swings about that, and its leaves flutter. An impostor is still.
	vec2 heading = normalize(MODEL_MATRIX[0].xz + vec2(1e-6, 0.0));
	float strength = (gust(foot.xz) + 0.03 * min(terrane_wind.z, 12.0)) * (1.0 - smoothstep(0.4 * kind.y, 0.82 * kind.y, away));
	float height = kind.z * length(MODEL_MATRIX[1].xyz);
	float swing = sin(phase(kind.z < 3.0 ? 0.83 : 0.31) + 9.0 * heading.x + 0.25 * dot(CUSTOM0.xyz, vec3(1.0)));
	vec2 bend = (terrane_wind.xy * (1.0 + 0.45 * swing) + 0.2 * swing * heading) * CUSTOM2.y * (0.035 * height + 0.13 * min(height, 1.0));
	float flutter = sin(phase(1.37) + dot(VERTEX, vec3(2.9, 3.7, 4.3))) * CUSTOM2.z * 0.05;
	place += strength * (vec3(bend.x, 0.0, bend.y) + flutter * vec3(0.6, 1.0, 0.6));
	place = ending >= 1.0 || terrane_forest.z == 0.0 ? foot : place;

	// A structure may be stretched along its own axes.
	mat3 axes = mat3(MODEL_MATRIX);
	vec3 normal = normalize(axes * (CUSTOM1.xyz / vec3(dot(axes[0], axes[0]), dot(axes[1], axes[1]), dot(axes[2], axes[2]))));
	Land land = land_at(foot.xz);
	float layer = round(CUSTOM2.x * 255.0);
	vec3 tint = (CUSTOM2.w > 0.0 ? tree_tint(heading) : vec3(1.0)) * (layer < BUILT_IN_SKINS ? SKIN_GAIN : 1.0);
	float up = saturate((place.y - foot.y) / 12.0);
	float canopy = land.canopy * (1.0 - saturate(2.0 * up));
	v_place = vec4(place, ending * kind.w);
	v_normal = vec4(normal, CUSTOM2.w);
	v_colour = vec4(to_linear(COLOR.rgb) * tint, COLOR.a * min(land.openness, 1.0) * (1.0 - 0.1 * canopy));
	v_uv = vec4(UV, mix(land.sunlit.x, land.sunlit.y, up), smoothstep(0.15, 0.85, COLOR.a) * (1.0 - 0.7 * canopy));
	v_layer = layer;
	VERTEX = (VIEW_MATRIX * vec4(place, 1.0)).xyz;
	NORMAL = mat3(VIEW_MATRIX) * normal;
}

Point shade(vec2 pixel, vec3 camera, bool is_front) {
	vec3 place = v_place.xyz;
	vec3 normal = normalize(v_normal.xyz);
	vec4 texel = texture(terrane_skin_colours, vec3(v_uv.xy, v_layer));
	vec2 relief = 2.0 * texture(terrane_skin_details, vec3(v_uv.xy, v_layer)).xy - 1.0;
	// The directions in which u and v grow, from how they change between pixels.
	vec3 first = cross(dFdy(place), normal);
	vec3 second = cross(normal, dFdx(place));
	vec3 across = first * dFdx(v_uv.x) + second * dFdy(v_uv.x);
	vec3 down = first * dFdx(v_uv.y) + second * dFdy(v_uv.y);
	float scale = sign(dot(dFdx(place), first)) * inversesqrt(max(max(dot(across, across), dot(down, down)), 1e-30));
	normal = normalize(normal + (across * relief.x - down * relief.y) * scale);

	Point point = matte(place, normal, saturate3(from_texture(texel.rgb) * v_colour.rgb));
	point.alpha = float(texel.a >= 0.5 && dither(pixel) >= v_place.w);
	point.leafiness = v_normal.w;
	point.openness = saturate(v_colour.a);
	point.sunlit = saturate(v_uv.z);
	point.unshaded = saturate(v_uv.w);
	// Leaves let some light through, so those just behind others are not in full shadow.
	point.shadow_place += terrane_light.xyz * 0.35 * v_normal.w;
	return point;
}
