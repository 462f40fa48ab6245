// Shades each pixel of the ground from finer planes. A volume is shaded the same as far as it is open ground.

uniform sampler2D u_own_page : filter_linear, repeat_disable;
uniform sampler2D u_parent_page : filter_linear, repeat_disable;
// The material of each slot.
uniform ivec4 u_first_materials;
uniform ivec4 u_last_materials;

struct Shading {
	// In sRGB, with how much water shows that is too narrow for the mesh.
	vec4 colour;
	// With how much of the sky it sees.
	vec4 normal;
};

// In texels of a page's first square.
vec2 in_page(vec4 place, vec2 within) {
	return 0.5 + (place.xy + within * place.z) * (terrane_fine.x - 1.0);
}

Shading with_page(Shading sum, sampler2D page, vec2 texel, float share) {
	vec2 uv = texel / vec2(2.0 * terrane_fine.x, terrane_fine.x);
	vec4 relief = textureLod(page, uv + vec2(0.5, 0.0), 0.0);
	vec4 normal = vec4(normal_of(relief.xy), clamp(2.0 * relief.z, 0.65, 1.12));
	return Shading(sum.colour + share * textureLod(page, uv, 0.0), sum.normal + share * normal);
}

// From the pages where there are any, and where their texels are not too small for the pixels.
Shading shading() {
	vec2 own = in_page(u_own_place, v_within.xy);
	float sharp = 1.0 - smoothstep(2.0, 5.0, sqrt(length(dFdx(own)) * length(dFdy(own))));
	vec2 shares = vec2(1.0 - v_within.z, v_within.z) * vec2(u_own_place.w, u_parent_place.w) * sharp;
	float rest = 1.0 - shares.x - shares.y;
	Shading sum = Shading(vec4(v_colour.rgb, 0.0) * rest, vec4(v_normal.xyz, 1.0) * rest);
	if (shares.x > 0.0) {
		sum = with_page(sum, u_own_page, own, shares.x);
	}
	if (shares.y > 0.0) {
		sum = with_page(sum, u_parent_page, in_page(u_parent_place, v_within.xy), shares.y);
	}
	return sum;
}

Point shade(vec2 pixel, vec3 camera, bool is_front) {
	vec3 place = v_place.xyz;
	float depth = v_place.w;
	Shading base = shading();
	float cragginess = v_normal.w;
	float wall = 0.0;
#ifdef VOLUME
	// A wall's colour and normal are already blended into the ground's, by that share.
	float ground_share = saturate(v_wall_colour.a);
	float exact = ground_share * ground_share;
	float lit = saturate(v_daylight);
	wall = (1.0 - ground_share) * (1.0 - exact);
	base.colour = mix(vec4(v_wall_colour.rgb, 0.0), base.colour, exact);
	base.normal = mix(vec4(v_wall_normal.xyz, 1.0), base.normal, exact);
	// Grit settles on the floor of a cave.
	float gritty = smoothstep(0.75, 0.93, normalize(v_wall_normal.xyz).y) * (1.0 - smoothstep(0.5, 1.0, lit));
	cragginess = mix(cragginess, v_wall_normal.w * (1.0 - 0.85 * gritty), wall);
#endif
	vec3 normal = normalize(base.normal.xyz);
	Land land = land_at(place.xz);
	Footprint at = footprint(place, normal);
	// Sheared by height, so that it does not streak down a cliff.
	vec2 on_map = at.place.xz + vec2(1.0, -1.0) * at.place.y;
	vec4 small = blurred_noise(at, on_map, 64.0);
	vec4 large = blurred_noise(at, on_map.yx, 1024.0);
	vec4 tiny = vec4(0.0);
#ifdef NEARBY
	tiny = (blurred_noise(at, on_map.yx, 16.0) - 0.5) * saturate(v_near.y);
#endif
	vec3 colour = to_linear(saturate3(base.colour.rgb));
	float detail = terrane_look.w;
#ifdef DRAPE
	vec4 picture = texture(terrane_drape_picture, drape_uv(place));
	float draped = terrane_drape_kind.x * picture.a * v_within.w * (1.0 - wall);
	colour = mix(colour, from_texture(picture.rgb), draped);
	detail *= 1.0 - 0.6 * draped;
#endif
	float turf = saturate(v_colour.a) * (1.0 - wall);
	float leaves = litter(land.canopy, small) * turf * terrane_look.w;
	// Snow is left as white as it is.
	colour *= mix(vec3(1.0), mix(mottle(small, large, turf), vec3(1.1), colour.b) * (1.0 + (0.2 + 0.5 * turf) * tiny.r), detail);
	colour = mix(colour, vec3(0.75, 0.85, 0.78) * surface(FOREST_FLOOR, 1).rgb, leaves * detail);

	float craggy = saturate(cragginess) * detail;
	vec4 crags = vec4(0.0);
	if (craggy > 0.0) {
		crags = crags_at(at, 1.0, vec2(0.55, 0.1) * large.g);
	}
	colour *= mix(1.0, 1.25 * crags.w * crags.w, smoothstep(0.2, 0.8, craggy));
#ifdef VOLUME
	// A wall is seen from a few metres, so it has ledges and cracks of that size too.
	if (craggy * wall > 0.0) {
		vec4 ledges = crags_at(at, 12.0, 0.25 * small.gg);
		colour *= mix(1.0, 1.25 * ledges.w * ledges.w, 0.8 * craggy * wall);
		crags.xyz = crags.xyz * (1.0 - 0.6 * wall) + 0.55 * ledges.xyz * wall;
	}
#endif
	// Tussocks and hummocks, for the distance at which textures are too fine to see.
	vec2 lumps = (0.55 * tiny.zw + 0.4 * (small.zw - 0.5)) * (0.12 + 0.88 * turf) * detail;
	vec3 tilt = 1.5 * crags.xyz * craggy + vec3(lumps.x, 0.0, lumps.y);
	// Its height, its roughness and its openness.
	vec3 traits = vec3(0.5, 0.9, 1.0);
#ifdef NEARBY
	float bare = saturate(v_near.x);
	float sharp = saturate(v_near.z);
	float open = (1.0 - leaves) * (1.0 - bare) * (1.0 - wall);
	Ranking best = ranked(Ranking(vec3(leaves, 0.0, 0.0), ivec2(FOREST_FLOOR)), bare * (1.0 - wall), SOIL);
	best = ranked_four(ranked_four(best, v_first_weights * open, u_first_materials), v_last_weights * open, u_last_materials);
#ifdef VOLUME
	best = ranked_four(ranked(best, 0.7 * gritty * wall, SOIL), v_wall_weights * wall * (1.0 - 0.7 * gritty), ivec4(v_wall_surfaces));
#endif
	Texel texel = blended(at, best, 9.0 * small.g, sharp * (1.0 - 0.4 * wall));
	float near = saturate(v_near.y) * detail;
	colour *= mix(vec3(1.0), texel.tone, near);
	// Blades shade the ground between them.
	colour *= 1.0 - 0.4 * (turf - leaves) * terrane_cover.w * (1.0 - smoothstep(0.1, 0.6, eye_distance(place, vec3(1.0)) / terrane_cover.y));
	// Grain, for where a texel is larger than a pixel. Under water it is the nets of light that ripples throw.
	float grainy = sharp * surface(best.numbers.x, 2).y * float(depth <= 0.0);
	vec2 swirl = 0.12 * sin(phase(0.2) + 9.0 * tiny.zw + 2.0 * at.place.zx);
	vec4 grain = blurred_noise(at, on_map + swirl * float(depth > 0.0), depth > 0.0 ? 4.0 : 0.5) - 0.5;
	colour *= 1.0 + saturate(depth * 3.0) * sharp * (pow(saturate(1.0 - 7.0 * abs(grain.g)), 3.0) - 0.25);
	colour *= 1.0 + 0.5 * grain.r * near * grainy * (1.0 - colour.b);
	tilt += (texel.tilt + 0.4 * vec3(grain.z, 0.0, grain.w) * grainy) * near;
	// Within reach, rock has the same faces again in small.
	float chipped = craggy * grainy * (1.0 - smoothstep(0.004, 0.02, at.blur));
	if (chipped > 0.0) {
		vec4 chips = crags_at(at, 112.0, 0.3 * tiny.yy);
		colour *= mix(1.0, 1.3 * chips.w * chips.w, chipped);
		tilt += 0.7 * chips.xyz * chipped;
	}
	traits = mix(traits, texel.traits, near * vec3(1.0, 1.0, 0.6));
#endif

	// Water soaks its banks, and takes the red from its bed.
	float wet = smoothstep(-0.3, -0.08, depth + 0.25 * (0.5 - traits.x) + 0.3 * (small.r - 0.5)) * (1.0 - 0.8 * turf);
	colour *= (1.0 - 0.42 * wet) * exp(-absorption() * max(depth, 0.0) * 1.6);
	// From afar and from the side, a wood shows its shade and little of its floor.
	colour *= 1.0 - 0.6 * sqrt(land.canopy) * smoothstep(0.15, 0.8, eye_distance(place, vec3(1.0)) / terrane_forest.x);
	float narrows = base.colour.a * (1.0 - smoothstep(-0.05, 0.15, depth)) * float(u_size.y > 0.0);
	vec3 ray = reflect(normalize(place - camera), vec3(0.0, 1.0, 0.0));
	float mirror = narrows * 0.5 * pow(1.0 - saturate(ray.y), 4.0);
	colour = saturate3(mix(colour, 0.7 * terrane_water.rgb, narrows)) * (1.0 - mirror);

	Point point = matte(place, normalize(normal + tilt - normal * dot(normal, tilt)), colour);
	point.mirrored = clear_sky(ray) * mirror;
	point.reflectance = mix(0.02, 0.003, turf);
	point.roughness = mix(traits.y, 0.52, wet * float(depth < 0.0));
	// Hollows also light each other.
	point.openness = mix(1.0, land.openness * base.normal.w * traits.z, 0.75) * (1.0 - 0.1 * land.canopy);
	point.sunlit = land.sunlit.x;
	point.unshaded = past_canopy(land.canopy);
#ifdef VOLUME
	// Where there are shadow maps, they say how far in the sun shines.
	point.sunlit *= smoothstep(0.02, 0.25, lit);
	point.unshaded *= lit * lit;
	point.openness *= lit * (0.4 + 0.6 * lit);
	point.outdoors = lit * lit;
#endif
	return point;
}
