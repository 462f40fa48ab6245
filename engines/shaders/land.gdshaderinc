// The light on the land, and a point that is to be lit.

global uniform sampler2DArray terrane_land_light : filter_linear, repeat_disable;

struct Land {
	// On the ground, and at the tops of trees.
	vec2 sunlit;
	// How much of the sky it sees: 1 on a plain.
	float openness;
	// How much of it trees cover.
	float canopy;
};

struct Point {
	vec3 place;
	vec3 normal;
	// Where shadow maps are read.
	vec3 shadow_place;
	vec3 colour;
	// Light that it mirrors.
	vec3 mirrored;
	float alpha;
	float roughness;
	// Of light that strikes it squarely.
	float reflectance;
	// How much of the sky it sees, and of the sun past the mountains.
	float openness;
	float sunlit;
	// Stands in for the shadow maps where they end, or where there are none.
	float unshaded;
	// How much light it lets through.
	float leafiness;
	// How much daylight gets to it past the ground overhead.
	float outdoors;
};

Point matte(vec3 place, vec3 normal, vec3 colour) {
	return Point(place, normal, place, colour, vec3(0.0), 1.0, 0.9, 0.004, 1.0, 1.0, 1.0, 0.0, 1.0);
}

// The finest level that reaches a place, with how far it is towards the next as its fraction.
float land_level(vec2 place) {
	vec2 away = abs(place - terrane_eye_0.xz);
	return max(log2(max(max(away.x, away.y), 1.0) / max(terrane_land.y, 1.0)) + 1.0, 0.0);
}

vec3 land_uv(vec2 place, int level) {
	vec4 square = table(LAND_LEVELS + level);
	return vec3((place - square.xy) * square.z, float(level));
}

Land land_at(vec2 place) {
	float wanted = land_level(place);
	vec4 sum = vec4(0.0);
	float left = 1.0;
	// A level that lags behind a fast eye leaves its share to the next.
	for (int level = int(wanted); level < int(terrane_land.x) && left > 0.0; level++) {
		vec3 uv = land_uv(place, level);
		vec2 inset = 0.5 - abs(uv.xy - 0.5);
		float share = left * saturate(2.5 * (float(level) + 1.0 - wanted)) * saturate(80.0 * min(inset.x, inset.y));
		sum += share * textureLod(terrane_land_light, uv, 0.0);
		left -= share;
	}
	sum += left * vec4(1.0, 1.0, 0.8, 0.0);
	return Land(sum.xy * sum.xy * (3.0 - 2.0 * sum.xy), sum.z / 0.8, sum.w);
}

// How much of the sun gets past the trees. A low sun throws longer shadows.
float past_canopy(float canopy) {
	return pow(1.0 - 0.95 * canopy, 1.0 / max(terrane_light.y, 0.3));
}

// What a tree's leaves are multiplied by, so that no two are alike. Its impostor has the same heading.
vec3 tree_tint(vec2 heading) {
	vec2 turned = vec2(heading.x * heading.x - heading.y * heading.y, 2.0 * heading.x * heading.y);
	return (1.0 + 0.16 * turned.x) * (1.0 + turned.y * vec3(0.13, 0.02, -0.08));
}

// Patches of a few metres and of tens, from two samples of noise: lusher and drier where it is turf.
vec3 mottle(vec4 small, vec4 large, float turf) {
	float dry = (large.r - 0.5) + 0.6 * (small.r - 0.5);
	float tone = 1.0 + (0.2 + 0.2 * turf) * (small.g - 0.5) + 0.2 * (large.g - 0.5);
	return tone * mix(vec3(0.88 + 0.25 * dry), vec3(0.62, 0.68, 0.48) * (1.0 + dry * vec3(1.1, 0.5, 0.5)), turf);
}

// How much of the turf has given way to fallen leaves.
float litter(float canopy, vec4 small) {
	return smoothstep(0.26, 0.62, canopy * (0.2 + 1.3 * small.r));
}

// The sky is brighter on the sun's side, which keeps relief there.
float surroundings(Point point) {
	return point.openness * (1.0 + 0.5 * dot(point.normal.xz, terrane_light.xz) + 0.25 * (point.normal.y - 1.0));
}

// Its share of the ambient light. What faces down has that from the ground.
float skylight(Point point) {
	return surroundings(point) * mix(0.55, 1.0, 0.5 + 0.5 * point.normal.y);
}

// Sunlit ground nearby warms the shade. `share` is how much of the sun gets past mountains and clouds.
vec3 bounced(Point point, float share) {
	vec3 bounce = (vec3(0.013, 0.013, 0.007) * share + 0.03 * point.colour) * PI * terrane_sunlight.rgb;
	return point.colour * bounce * saturate(3.0 * terrane_light.y) * surroundings(point);
}

// Leaves scatter light round their crown, and glow with the sun behind them.
vec3 through_leaves(vec3 way, vec3 towards, float shadow, float openness) {
	float behind = pow(saturate(dot(-way, towards)), 3.0);
	return mix(shadow, openness, 0.3) * (0.1 + 0.6 * behind) * vec3(1.15, 1.1, 0.6);
}

// GGX, with Kelemen's visibility.
float gloss(vec3 normal, vec3 way, vec3 towards, float roughness, float reflectance) {
	vec3 middle = normalize(way + towards);
	float spread = pow(max(roughness, 0.09), 4.0);
	float facing = saturate(dot(normal, middle));
	float slant = clamp(dot(towards, middle), 0.1, 1.0);
	float peak = spread / pow(facing * facing * (spread - 1.0) + 1.0, 2.0);
	return peak * mix(reflectance, saturate(50.0 * reflectance), pow(1.0 - slant, 5.0)) * 0.25 / (slant * slant);
}
