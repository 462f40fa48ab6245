// A tree as a picture that faces the camera. Its numbers are in its instance's basis; see the library's `Tree::instances`.

global uniform sampler2DArray terrane_impostor_colours : source_color, filter_linear_mipmap, repeat_disable;
global uniform sampler2DArray terrane_impostor_details : filter_linear_mipmap, repeat_disable;

const float ROW_ANGLE = 0.6;
const float HANDOVER = 0.72;
// Smaller mip levels would mix one view with the next.
const float LAST_MIP = 4.0;

uniform int u_level;

// With how far it has taken over from the mesh.
varying vec4 v_place;
// Its place in a view, and the column and row of that view.
varying vec4 v_uv;
// Its heading, how much of the sun it sees, and how much of the sky.
varying vec4 v_light;
// Just clear of its own picture in the shadow maps.
varying vec3 v_shadow_place;
varying flat float v_layer;

// From 0 to 1, as a level of the forest hands over at `reach`. Each tree takes its own turn.
float handed_over(float away, float reach, float turn) {
	float start = reach * mix(HANDOVER, 0.9, turn);
	return smoothstep(start, start + 0.1 * reach, away);
}

void vertex() {
	vec3 foot = MODEL_MATRIX[3].xyz;
	vec2 corner = VERTEX.xy;
	float layer = round(MODEL_MATRIX[0].z);
	float end = table(KINDS + int(round(MODEL_MATRIX[1].z))).y;
	float shown = smoothstep(0.82 * end, end, eye_distance(foot, vec3(1.0)));
	float away = eye_distance(foot, vec3(1.0, 0.0, 1.0));
	float reach = terrane_forest.x * float(1 << u_level);
	float turn = MODEL_MATRIX[2].z;
	float grown = (u_level == 0 ? 1.0 : handed_over(away, 0.5 * reach, turn)) * (1.0 - handed_over(away, reach, turn));
	vec2 scale = MODEL_MATRIX[0].xy * sqrt(grown) * (1.0 - smoothstep(0.95, 1.0, away / terrane_forest.y));

	vec4 shape = table(IMPOSTORS + int(layer)) * scale.xyyx * float(shown * terrane_forest.w > 0.0);
	vec3 upright = normalize(vec3(MODEL_MATRIX[2].x, 1.0, MODEL_MATRIX[2].y));
	vec3 middle = foot + upright * shape.z;
	bool is_parallel = PROJECTION_MATRIX[3].w == 1.0;
	vec3 back = is_parallel ? INV_VIEW_MATRIX[2].xyz : normalize(INV_VIEW_MATRIX[3].xyz - middle);
	vec3 right = normalize(cross(upright, back) + 1e-4 * INV_VIEW_MATRIX[0].xyz);
	float rise = clamp(dot(back, upright), -1.0, 1.0);
	float tall = length(vec2(shape.y * sqrt(1.0 - rise * rise), shape.w * rise));
	vec3 place = middle + right * shape.x * (2.0 * corner.x - 1.0) + cross(back, right) * tall * (1.0 - 2.0 * corner.y);
	vec2 heading = MODEL_MATRIX[1].xy;
	vec2 facing = cross(right, upright).xz;
	float column = atan(dot(facing, heading), dot(facing, vec2(-heading.y, heading.x))) / TAU * VIEWS.x + VIEWS.x;

	v_shadow_place = place + terrane_light.xyz * (dot(middle - place, terrane_light.xyz) + 0.6 * shape.x);
	// Seen from above, it is brought forward, or the ground would cut it.
	place += back * 0.5 * shape.x * saturate(rise) * float(!is_parallel);
	Land land = land_at(foot.xz);
	float sunlit = mix(land.sunlit.x, land.sunlit.y, (1.0 - corner.y) * saturate(shape.y / 6.0));
	v_place = vec4(place, shown);
	v_uv = vec4(corner, column, clamp(asin(rise) / ROW_ANGLE, 0.0, VIEWS.y - 1.0));
	v_light = vec4(heading, sunlit, min(land.openness, 1.0) * (1.0 - 0.3 * land.canopy * corner.y));
	v_layer = layer;
	VERTEX = (VIEW_MATRIX * vec4(place, 1.0)).xyz;
	NORMAL = mat3(VIEW_MATRIX) * terrane_light.xyz;
}

Point shade(vec2 pixel, vec3 camera, bool is_front) {
	// One view dissolves into the next in patches, which pass for leaves.
	vec2 within = clamp(v_uv.xy, vec2(0.0), vec2(1.0));
	vec2 picked = floor(v_uv.zw + vec2(dither(28.0 * within), dither(28.0 * within.yx + 5.0)) * 0.98 + 0.01);
	vec3 uv = vec3((vec2(mod(picked.x, VIEWS.x), picked.y) + within) / VIEWS, v_layer);
	float texels = float(textureSize(terrane_impostor_colours, 0).x) / VIEWS.x;
	float mip = clamp(log2(texels * max(length(dFdx(v_uv.xy)), length(dFdy(v_uv.xy)))), 0.0, LAST_MIP);
	vec4 texel = textureLod(terrane_impostor_colours, uv, mip);
	vec4 detail = textureLod(terrane_impostor_details, uv, mip);

	vec3 own = 2.0 * detail.xyz - 1.0;
	vec2 level = own.x * v_light.xy + own.z * vec2(-v_light.y, v_light.x);
	vec3 normal = normalize(vec3(level.x, own.y + 1e-3, level.y));
	Point point = matte(v_place.xyz, normal, saturate3(from_texture(texel.rgb) * tree_tint(v_light.xy)));
	point.alpha = float(texel.a >= 0.5 && dither(pixel) < v_place.w);
	point.shadow_place = v_shadow_place;
	point.leafiness = 0.75;
	point.openness = detail.a * saturate(v_light.w);
	// It casts no shadow on itself, so its inner leaves are darkened instead.
	point.sunlit = saturate(v_light.z) * smoothstep(0.1, 0.95, detail.a);
	return point;
}
