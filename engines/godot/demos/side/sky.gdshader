// A sky with clouds and three ranges of hills, which move more slowly than the camera.
shader_type canvas_item;

uniform vec2 camera;

float hash(vec2 cell) {
	vec2 mixed = fract(cell * vec2(0.3183, 0.3671) + 0.13) * 19.0;
	return fract(mixed.x * mixed.y * (mixed.x + mixed.y));
}

float noise(vec2 at) {
	vec2 cell = floor(at);
	vec2 blend = smoothstep(0.0, 1.0, fract(at));
	float top = mix(hash(cell), hash(cell + vec2(1.0, 0.0)), blend.x);
	return mix(top, mix(hash(cell + vec2(0.0, 1.0)), hash(cell + 1.0), blend.x), blend.y);
}

float rough(vec2 at) {
	return 0.6 * noise(at) + 0.28 * noise(at * 2.3) + 0.12 * noise(at * 5.9);
}

void fragment() {
	vec2 at = vec2(UV.x * SCREEN_PIXEL_SIZE.y / SCREEN_PIXEL_SIZE.x, UV.y);
	vec3 colour = mix(vec3(0.29, 0.56, 0.86), vec3(0.98, 0.91, 0.80), smoothstep(-0.1, 0.8, at.y));
	float cloud = rough((at + camera * 0.00005 + vec2(TIME * 0.004, 0.0)) * vec2(2.6, 9.0));
	colour = mix(colour, vec3(1.0), 0.75 * smoothstep(0.55, 0.75, cloud) * (1.0 - smoothstep(0.2, 0.6, at.y)));
	for (float range = 1.0; range < 3.5; range++) {
		vec2 seen = at + (camera - vec2(0.0, 550.0)) * 0.00012 * range;
		float ridge = 0.56 + 0.11 * range - 0.3 * rough(vec2(seen.x * (1.6 + range * 0.5), range * 7.0));
		vec3 haze = mix(vec3(0.80, 0.84, 0.90), vec3(0.45, 0.61, 0.72), range / 3.0);
		colour = mix(colour, haze, smoothstep(0.0, 0.003, seen.y - ridge));
	}
	COLOR = vec4(colour, 1.0);
}
