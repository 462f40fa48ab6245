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

	// What faces down has its light from the ground. The sky is brighter on the sun's side, which keeps relief there.
	float around = point.openness * (1.0 + 0.5 * dot(point.normal.xz, terrane_light.xz) + 0.25 * (point.normal.y - 1.0));
	float skylit = around * mix(0.55, 1.0, 0.5 + 0.5 * point.normal.y);
	// Sunlit ground nearby warms the shade.
	vec3 bounce = (vec3(0.013, 0.013, 0.007) * share + 0.03 * point.colour) * PI * terrane_sunlight.rgb;
	vec3 added = point.mirrored + point.colour * bounce * saturate(3.0 * terrane_light.y) * around;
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

// GGX, with Kelemen's visibility.
float gloss(vec3 normal, vec3 way, vec3 towards, float roughness, float reflectance) {
	vec3 middle = normalize(way + towards);
	float spread = pow(max(roughness, 0.09), 4.0);
	float facing = saturate(dot(normal, middle));
	float slant = clamp(dot(towards, middle), 0.1, 1.0);
	float peak = spread / pow(facing * facing * (spread - 1.0) + 1.0, 2.0);
	return peak * mix(reflectance, saturate(50.0 * reflectance), pow(1.0 - slant, 5.0)) * 0.25 / (slant * slant);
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
		// Leaves scatter light round their crown, and glow with the sun behind them.
		float behind = pow(saturate(dot(-VIEW, LIGHT)), 3.0);
		diffuse += mix(shadow, l_sun.z, 0.3) * l_sun.w * (0.1 + 0.6 * behind) * vec3(1.15, 1.1, 0.6);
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
