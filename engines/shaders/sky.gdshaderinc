// The sky behind all else.

// One at most in each cell of a cube around the eye.
float stars(vec3 way) {
	vec3 place = way * 110.0;
	uvec3 cell = uvec3(place + 128.0);
	vec4 own = draws(cell.x + 256u * cell.y + 65536u * cell.z);
	vec3 star = normalize(floor(place) + 0.25 + 0.5 * own.xyz);
	float size = max(length(fwidth(way)) * 0.7, 5e-4);
	return pow(own.w, 20.0) * own.x * own.x * own.y * (1.0 - smoothstep(0.0, size, distance(way, star))) * 2.0 * saturate(4.0 * way.y);
}

// A little larger than life.
float disc(vec3 way, vec3 towards, float radius) {
	return 1.0 - smoothstep(0.85 * radius, radius, distance(way, towards));
}

void sky() {
	float seas = 0.4 + 1.2 * textureLod(terrane_noise, (EYEDIR + terrane_sun.xyz).xy * 9.0, 0.0).r;
	vec3 night = (stars(EYEDIR) + seas * disc(EYEDIR, -terrane_sun.xyz, 0.016)) * terrane_zenith.w * vec3(0.9, 0.95, 1.1);
	vec3 lights = (night + disc(EYEDIR, terrane_sun.xyz, 0.011) * terrane_glow.rgb * 60.0) * smoothstep(-0.005, 0.03, EYEDIR.y);
	// Godot draws its reflections again when a light changes, if the shader reads one.
	lights *= float(!AT_CUBEMAP_PASS || !LIGHT0_ENABLED);
	vec4 cloud = clouds(EYEDIR, true);
	vec3 colour = mix(clear_sky(EYEDIR) + lights * (1.0 - cloud.a), cloud.rgb, cloud.a);
	// Under water, a ray that rises meets the surface, which has its own murk.
	float depth = terrane_eye_0.w - terrane_eye_0.y;
	if (depth > 0.0) {
		Haze haze = through_water(EYEDIR, depth / max(EYEDIR.y, 1e-4));
		colour = colour * haze.clear + haze.added;
	}
	COLOR = to_output(colour);
}
