// Godot's lights on the point that `shade` gives, less what mountains, clouds and trees keep from it.

// How much of the sun reaches it before shadow maps, and what stands in for those. Its openness and leafiness.
varying vec4 l_sun;
// Its reflectance, and how far outdoors it is.
varying vec2 l_rest;
// The light that it has without the sun, and how much of the sun's gets through the haze.
varying vec4 l_base;

void fragment() {
	Point point = shade(FRAGCOORD.xy, CAMERA_POSITION_WORLD, FRONT_FACING);
#ifdef IS_CUT_OUT
	if (point.alpha <= 0.0) {
		discard;
	}
#endif
	float share = point.sunlit * cloud_shade(point.place);
	float unmapped = smoothstep(0.7 * terrane_sunlight.w, terrane_sunlight.w + 1e-3, -VERTEX.z);
	l_sun = vec4(share, mix(1.0, point.unshaded, unmapped), point.openness, point.leafiness);
	l_rest = vec2(point.reflectance, point.outdoors);

	float skylit = skylight(point);
	vec3 added = point.mirrored + bounced(point, share);
	vec3 colour = point.colour;
#ifdef SKY
	// No sun lights the haze in a cave. Godot's fog has one opacity, so the colour takes the differences.
	Haze haze = to_camera(point.place, CAMERA_POSITION_WORLD);
	float hazy = max(sqrt(point.outdoors), smoothstep(60.0, 150.0, -VERTEX.z));
	vec3 clear = mix(vec3(1.0), haze.clear, hazy);
	float kept = clamp(max(clear.r, clear.b), 1e-3, 0.999);
	colour *= clear / kept;
	added *= clear / kept;
	FOG = vec4(hazy * haze.added / (1.0 - kept), 1.0 - kept);
	l_base = vec4((colour * skylit * terrane_ambient.rgb + added) * kept + hazy * haze.added, kept);
#endif
	ALBEDO = to_output(colour);
	EMISSION = to_output(added);
	NORMAL = mat3(VIEW_MATRIX) * point.normal;
	ROUGHNESS = point.roughness;
	// Godot would mirror the sky in every blade.
	SPECULAR = 0.0;
	AO = skylit;
#ifdef IS_CUT_OUT
	LIGHT_VERTEX = (VIEW_MATRIX * vec4(point.shadow_place, 1.0)).xyz;
#endif
#ifdef BLENDS
	ALPHA = point.alpha;
#endif
}

#if defined(COMPATIBILITY) && defined(SKY)
vec3 to_screen(vec3 colour) {
	return max(1.055 * pow(colour / (1.0 + terrane_ambient.w * colour), vec3(1.0 / 2.4)) - 0.055, vec3(0.0));
}

// This renderer adds a light that has shadows to the screen's colours, which washes them out. So it is given
// the light that makes up the right sum.
vec3 as_second_pass(vec3 colour, vec4 base) {
	vec3 wanted = to_screen(base.rgb + colour * base.a) - to_screen(base.rgb);
	vec3 mapped = pow((max(wanted, vec3(0.0)) + 0.055) / 1.055, vec3(2.4));
	return mapped / max(1.0 - terrane_ambient.w * mapped, vec3(0.02)) / base.a;
}
#endif

void light() {
	vec3 colour = LIGHT_COLOR / PI;
	bool is_sun = LIGHT_IS_DIRECTIONAL && dot(LIGHT, mat3(VIEW_MATRIX) * terrane_light.xyz) > 0.999;
	float shadow = ATTENUATION * (is_sun ? l_sun.y : 1.0);
	float facing = saturate(dot(NORMAL, LIGHT)) * shadow;
	vec3 diffuse = vec3(facing);
	if (LIGHT_IS_DIRECTIONAL) {
		diffuse += l_sun.w * through_leaves(VIEW, LIGHT, shadow, l_sun.z);
		colour *= is_sun ? l_sun.x : l_rest.y;
	} else {
		// The walls of a cave throw some back. Without it, all that faces away would be black.
		diffuse += 0.15 * (1.0 - l_rest.y) * shadow;
	}
	vec3 shine = min(colour * facing * gloss(NORMAL, VIEW, LIGHT, ROUGHNESS, l_rest.x), vec3(12.0));
	diffuse *= colour;
#if defined(COMPATIBILITY) && defined(SKY)
	if (is_sun && terrane_sunlight.w > 0.0) {
		shine = as_second_pass(diffuse * ALBEDO + shine, l_base);
		diffuse = vec3(0.0);
	}
#endif
	DIFFUSE_LIGHT += diffuse;
	SPECULAR_LIGHT += shine;
}
