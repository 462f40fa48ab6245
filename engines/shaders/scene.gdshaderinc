// What every shader reads. The `terrane_` globals are the fields of the library's `Scene`; see globals.rs in the
// Godot add-on. These files are in Godot's dialect of GLSL, and web/scripts/shaders.mjs translates them for three.js.

global uniform sampler2D terrane_tables : filter_nearest, repeat_disable;
global uniform sampler2D terrane_noise : filter_linear_mipmap, repeat_enable;

float saturate(float value) {
	return clamp(value, 0.0, 1.0);
}

vec3 saturate3(vec3 value) {
	return clamp(value, vec3(0.0), vec3(1.0));
}

// The same curve as the Compatibility renderer's own.
vec3 to_linear(vec3 colour) {
	return colour * (colour * (colour * 0.305306011 + 0.682171111) + 0.012522878);
}

// That renderer takes and gives colours in sRGB, and the others in linear light.
#ifdef COMPATIBILITY
vec3 from_texture(vec3 colour) {
	return to_linear(colour);
}

// The inverse of `to_linear` by Newton's method, which holds past white too.
vec3 to_output(vec3 colour) {
	vec3 guess = pow(max(colour, vec3(0.0)), vec3(0.43));
	for (int turn = 0; turn < 2; turn++) {
		guess -= (to_linear(guess) - colour) / (guess * (guess * 0.915918 + 1.364342) + 0.012523);
	}
	return guess;
}
#else
vec3 from_texture(vec3 colour) {
	return colour;
}

vec3 to_output(vec3 colour) {
	return colour;
}
#endif

vec4 table(int at) {
	return texelFetch(terrane_tables, ivec2(at, 0), 0);
}

// Four numbers from 0 to 1.
vec4 draws(uint seed) {
	uint bits = (seed ^ (seed >> 15u)) * 739982445u;
	bits = (bits ^ (bits >> 13u)) * 695872825u;
	return vec4((uvec4(bits ^ (bits >> 16u)) >> uvec4(0u, 8u, 16u, 24u)) & uvec4(255u)) / 255.0;
}

// From 0 to under 1 for each pixel. It has no pattern, so among leaves it passes for more of them.
float dither(vec2 pixel) {
	return 0.998 * draws(uint(pixel.x) + 40503u * uint(pixel.y)).y;
}

// Noise that repeats in `period` metres, which must divide 8192.
vec4 noise_at(vec2 place, float period) {
	return textureLod(terrane_noise, place / period, 0.0);
}

// To the nearest eye. `axes` picks those that count.
float eye_distance(vec3 place, vec3 axes) {
	float first = min(length((terrane_eye_0.xyz - place) * axes), length((terrane_eye_1.xyz - place) * axes));
	return min(first, min(length((terrane_eye_2.xyz - place) * axes), length((terrane_eye_3.xyz - place) * axes)));
}

// A phase that goes round about `rate` times a second, and does not jump when the time starts again.
float phase(float rate) {
	return TAU * fract(terrane_offset.w * round(rate * 1024.0) / 1024.0);
}

// How hard the wind blows at a place: about 1 in a stiff breeze.
float gust(vec2 place) {
	return min(terrane_wind.z / 6.0, 2.0) * smoothstep(0.15, 0.85, noise_at(place + terrane_drift.xy, 128.0).g);
}
