// The textures of the ground's materials. They are projected along all three axes, so that cliffs do not
// stretch them, and shuffled, so that they do not repeat.

global uniform sampler2DArray terrane_ground_colours : source_color, FILTER, repeat_enable;
global uniform sampler2DArray terrane_ground_details : FILTER, repeat_enable;

// They follow the world's materials, and bedrock follows them.
const int FOREST_FLOOR = 64;
const int SOIL = 65;
const int CRAGS = 66;

struct Footprint {
	vec3 place;
	// The steps to the next pixels.
	vec3 right;
	vec3 down;
	// The weight of the projection along each axis.
	vec3 axes;
	// About the metres across a pixel.
	float blur;
};

struct Texel {
	// Multiplies the ground's colour.
	vec3 tone;
	// To add to the normal.
	vec3 tilt;
	// Its height around a half, its roughness and its openness.
	vec3 traits;
};

// The three greatest weights, and the numbers of the first two.
struct Ranking {
	vec3 weights;
	ivec2 numbers;
};

// `part` is 0 for its gain, 1 for its colour and 2 for its layer.
vec4 surface(int number, int part) {
	return table(SURFACES + 3 * number + part);
}

Footprint footprint(vec3 place, vec3 normal) {
	vec3 sizes = abs(normal) * vec3(1.0, 1.1, 1.0);
	vec3 axes = max(sizes - 0.8 * max(sizes.x, max(sizes.y, sizes.z)), vec3(0.0));
	// With no anisotropic filter, the longer step is shortened, or ground would blur at a glancing angle.
	vec2 steps = vec2(length(dFdx(place)), length(dFdy(place)));
	vec2 shares = mix(vec2(1.0), clamp(sqrt(steps.yx / max(steps, vec2(1e-9))), vec2(0.35), vec2(1.0)), terrane_fine.w);
	float blur = pow(steps.x * steps.y * max(steps.x, steps.y), 1.0 / 3.0);
	return Footprint(place + terrane_offset.xyz, dFdx(place) * shares.x, dFdy(place) * shares.y, axes / (axes.x + axes.y + axes.z), blur);
}

// A bit for each projection that counts. Loops run over these, since some GPUs pay for both sides of a branch.
int mask_of(vec3 axes) {
	return int(axes.x > 0.0) | (int(axes.y > 0.0) << 1) | (int(axes.z > 0.0) << 2);
}

// The projection along an axis: its u, its v upwards, and the axis.
mat3 projection(int bit) {
	vec3 axis = vec3(notEqual(ivec3(bit) & ivec3(9, 18, 36), ivec3(0)));
	return mat3(vec3(1.0 - axis.x, 0.0, axis.x), vec3(0.0, 1.0 - axis.y, -axis.y), axis);
}

// Each whole number of `pattern` shifts the texture elsewhere. Between two, and between projections, the
// higher shows, so that nothing is blurred.
Texel surface_at(Footprint at, int number, float pattern) {
	vec4 gain = surface(number, 0);
	vec4 layer = surface(number, 2);
	float next = smoothstep(0.3, 0.7, fract(pattern)) * layer.y;
	int wanted = mask_of(at.axes);
	vec2 scale = vec2(gain.w, -gain.w);
	vec4 colour = vec4(0.0);
	vec2 detail = vec2(0.0);
	vec3 tilt = vec3(0.0);
	float total = 0.0;
	for (int left = (next < 1.0 ? wanted : 0) | (next > 0.0 ? wanted << 3 : 0); left != 0; left &= left - 1) {
		int bit = left & (-left);
		mat3 axes = projection(bit);
		vec3 uv = vec3((at.place * axes).xy * scale + draws(uint(pattern) + uint(bit > 4) + 1u).xy * layer.y, layer.x);
		vec2 right = (at.right * axes).xy * scale;
		vec2 down = (at.down * axes).xy * scale;
		vec4 own = textureGrad(terrane_ground_colours, uv, right, down);
		vec4 rest = textureGrad(terrane_ground_details, uv, right, down);
		float share = dot(axes[2], at.axes) * (bit > 4 ? next : 1.0 - next) * (0.1 + own.a * own.a);
		float weight = share * share * share + 1e-9;
		colour += weight * vec4(from_texture(own.rgb), own.a);
		detail += weight * rest.zw;
		tilt += weight * (axes * vec3(2.0 * rest.xy - 1.0, 0.0));
		total += weight;
	}
	return Texel(colour.rgb / total * gain.rgb, tilt / total, vec3(colour.a, detail.x * surface(number, 1).w, detail.y) / total);
}

// Noise that repeats in `period` metres, from the one mip level that suits the pixel.
vec4 blurred_noise(Footprint at, vec2 place, float period) {
	return textureLod(terrane_noise, place / period, max(round(log2(at.blur * 256.0 / period)), 0.0));
}

// The faces of a cliff: what to add to its normal, and how much of the sky they see. They are `times`
// as many as usual, and `warp` hides their repeats.
vec4 crags_at(Footprint at, float times, vec2 warp) {
	float frequency = times * surface(CRAGS, 0).w;
	float level = max(round(log2(at.blur * frequency * float(textureSize(terrane_ground_details, 0).x))), 0.0);
	vec4 sum = vec4(0.0);
	for (int left = mask_of(at.axes); left != 0; left &= left - 1) {
		mat3 axes = projection(left & (-left));
		vec2 uv = (at.place * axes).xy * vec2(frequency, -frequency) + warp;
		vec4 own = textureLod(terrane_ground_details, vec3(uv, surface(CRAGS, 2).x), level);
		sum += dot(axes[2], at.axes) * vec4(axes * vec3(2.0 * own.xy - 1.0, 0.0), own.w);
	}
	return sum;
}

Ranking ranked(Ranking best, float weight, int number) {
	bvec3 beats = greaterThan(vec3(weight), best.weights);
	vec3 weights = mix(best.weights, min(vec3(weight), vec3(2.0, best.weights.xy)), beats);
	return Ranking(weights, beats.x ? ivec2(number, best.numbers.x) : ivec2(best.numbers.x, beats.y ? number : best.numbers.y));
}

Ranking ranked_four(Ranking best, vec4 weights, ivec4 numbers) {
	return ranked(ranked(ranked(ranked(best, weights.x, numbers.x), weights.y, numbers.y), weights.z, numbers.z), weights.w, numbers.w);
}

// Of the two strongest materials, the higher shows. `sharpness` is how much their colours part there too.
Texel blended(Footprint at, Ranking best, float pattern, float sharpness) {
	// Less the third, so that nothing jumps where that takes the second's place.
	float second = (best.weights.y - best.weights.z) / max(best.weights.x + best.weights.y - 2.0 * best.weights.z, 1e-4);
	Texel one = Texel(vec3(0.0), vec3(0.0), vec3(0.0));
	Texel other = one;
	for (int turn = 0; turn < 1 + int(second > 0.04); turn++) {
		other = surface_at(at, turn == 1 ? best.numbers.y : best.numbers.x, pattern);
		if (turn == 0) {
			one = other;
		}
	}
	float lead = 2.0 * second - 1.0 + (other.traits.x - one.traits.x) * 1.3;
	float share = smoothstep(-0.12, 0.12, lead) * smoothstep(0.04, 0.14, second);
	// The ground's colour is a soft blend of the two, which this sharpens. Soil and bedrock have no colour of their own.
	vec3 first_colour = surface(best.numbers.x, 1).rgb;
	vec3 second_colour = surface(best.numbers.y, 1).rgb;
	vec3 parted = mix(first_colour, second_colour, share) / max(mix(first_colour, second_colour, second), vec3(1e-4));
	vec3 parting = mix(vec3(1.0), clamp(parted, vec3(0.12), vec3(4.0)), sharpness * float(max(best.numbers.x, best.numbers.y) < SOIL));
	return Texel(mix(one.tone, other.tone, share) * parting, mix(one.tilt, other.tilt, share), mix(one.traits, other.traits, share));
}
