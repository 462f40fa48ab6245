// Water: clear in the shallows, with ripples and foam that drift with its flow, and a mirror of land and sky.

global uniform sampler2DArray terrane_skyline : filter_linear, repeat_disable;

// In seconds. Two copies of the ripples take turns to drift for this long, so that neither smears.
const float CYCLE = 2.0;

varying vec3 v_place;
// Depth, then flow along x and z.
varying vec3 v_state;

void vertex() {
	v_place = MODEL_MATRIX[3].xyz + VERTEX;
	v_state = CUSTOM0.xyz;
	VERTEX = (VIEW_MATRIX * vec4(v_place, 1.0)).xyz;
	NORMAL = VIEW_MATRIX[1].xyz;
}

// Noise around 0 that is carried along at `flow`.
vec4 carried(vec2 place, vec2 flow, float period) {
	vec2 ages = fract(terrane_offset.w / CYCLE + vec2(0.0, 0.5));
	vec4 first = texture(terrane_noise, (place - flow * CYCLE * (ages.x - 0.5)) / period) - 0.5;
	vec4 second = texture(terrane_noise, (place - flow * CYCLE * (ages.y - 0.5)) / period + 0.37) - 0.5;
	float share = abs(2.0 * ages.x - 1.0);
	return mix(first, second, share) / length(vec2(share, 1.0 - share));
}

// The land or the sky that lies along `way`.
vec3 reflection(vec3 start, vec3 way) {
	vec4 cloud = clouds(way, false);
	float growth = pow(2500.0, 1.0 / terrane_water.w);
	float clear = 1.0;
	// Its colour, and how far away it is.
	vec4 land = vec4(0.0);
	for (float far = 3.0; far < 7600.0 && clear > 0.02; far *= growth) {
		vec2 place = start.xz + way.xz * far;
		int level = int(land_level(place));
		if (level >= int(terrane_land.x)) {
			break;
		}
		vec4 there = textureLod(terrane_skyline, land_uv(place, level), 0.0);
		// Waves smear the skyline. Heights are coarse, so the water's own must not count.
		float rise = there.a - start.y - 0.5;
		float left = min(clear, 1.0 - smoothstep(-0.025, 0.025, rise / far - way.y) * saturate(rise));
		land += (clear - left) * vec4(there.rgb, far);
		clear = left;
	}
	land /= max(1.0 - clear, 1e-4);
	Haze haze = through_air(start, start + way * land.a);
	vec3 shore = land.rgb * (terrane_sunlight.rgb + terrane_ambient.rgb) * haze.clear + haze.added;
	return mix(shore, mix(clear_sky(way), cloud.rgb, cloud.a), clear);
}

Point shade(vec2 pixel, vec3 camera, bool is_front) {
	vec2 on_map = v_place.xz + terrane_offset.xz;
	float depth = max(v_state.x, 0.0);
	float speed = length(v_state.yz);
	float rapids = smoothstep(1.3, 3.2, speed);
	vec3 way = normalize(camera - v_place);

	// The wind ruffles it in patches, and more where it is deep.
	float broad = texture(terrane_noise, (v_place.xz + terrane_drift.xy) / 512.0).r;
	float ruffle = (0.3 + min(terrane_wind.z, 15.0) / 6.0) * (0.25 + smoothstep(0.35, 0.65, broad));
	vec2 flow = v_state.yz + terrane_wind.xy * 0.25;
	vec4 fine = carried(on_map, flow, 4.0);
	vec4 middling = carried(on_map.yx, flow.yx, 16.0);
	vec4 swell = texture(terrane_noise, on_map / 128.0 + terrane_offset.w / 256.0) - 0.5;
	vec2 tilt = (0.2 * fine.zw + 0.2 * middling.wz) * (ruffle + 0.7 * speed) + 0.14 * swell.zw * ruffle * saturate(depth / 4.0);
	tilt /= max(1.0, 2.0 * length(tilt));
	vec3 face = normalize(cross(dFdy(v_place), dFdx(v_place)));
	vec3 normal = normalize(vec3(-tilt.x, 1.0, -tilt.y) + 0.8 * face * sign(face.y) * rapids);

	// Waves lap at a shore in bands, and rapids churn.
	float lap = pow(saturate(0.5 + 0.5 * sin(depth * 9.0 + phase(0.16) + 9.0 * swell.g)), 3.0);
	float shore = (0.1 + 0.34 * lap) * (1.0 - smoothstep(0.02, 0.1 + 0.5 * lap, depth)) * (1.0 - 0.6 * saturate(2.0 * speed));
	vec4 bubbles = carried(on_map, flow, 1.0);
	float froth = shore + 0.2 * saturate(speed) + 0.26 * rapids + 0.6 * fine.r + 0.5 * middling.r + 0.55 * bubbles.r - 0.36;
	// It opens into a net before it is gone.
	float foam = smoothstep(0.0, 0.4, froth) * (1.0 - 0.6 * smoothstep(0.0, 0.2, abs(bubbles.g)) * saturate(1.0 - 1.5 * froth));

	float metres = depth * (1.0 + 1.0 / sqrt(0.44 + 0.56 * way.y * way.y));
	float murk = 1.0 - exp(-metres * (0.7 * absorption().g + 0.07));
	vec3 hue = mix(terrane_water.rgb * vec3(1.2, 1.9, 1.2) + vec3(0.0, 0.015, 0.0), terrane_water.rgb * 0.6, 1.0 - exp(-depth / 7.0));
	float edge = smoothstep(0.0, 0.04, depth);
	// Schlick's approximation. Ripples too small to see turn their near sides to the eye.
	float mirror = 0.025 + 0.8 * pow(1.0 - saturate(dot(normal, way)), 5.0);
	float hidden = max(mix(mix(murk, 1.0, mirror), 1.0, foam), 0.01);

	Point point = matte(v_place, normal, mix(hue * murk * (1.0 - mirror), vec3(0.7), foam) / hidden);
	vec3 ray = reflect(-way, normal);
	point.mirrored = reflection(v_place, normalize(vec3(ray.x, abs(ray.y) + 0.01, ray.z))) * mirror * (1.0 - foam) / hidden;
	point.alpha = hidden * edge;
	point.roughness = mix(0.1 + 0.12 * saturate(length(fwidth(on_map))), 0.9, foam);
	point.reflectance = 0.02;
	point.sunlit = land_at(v_place.xz).sunlit.x;
	// Its triangles are counter-clockwise from above, which is Godot's back.
	if (is_front) {
		// The sky shows within 48 degrees of overhead, and the rest is a mirror of the depths.
		float window = smoothstep(0.5, 0.75, -dot(normalize(normal * vec3(5.0, 1.0, 5.0)), way));
		vec3 depths = through_water(vec3(0.0, clamp(14.0 * tilt.x + 0.4, -0.6, 2.0), 0.0), 1e3).added;
		point.mirrored = mix(depths, clear_sky(-way) + 0.3 * daylight(), max(window, 0.5 * foam));
		point.colour = vec3(0.0);
		point.sunlit = 0.0;
		// A camera that is under it but not in it is in a tunnel.
		point.alpha = (1.0 - 0.5 * window) * edge * float(flood_level(camera) > -1e8);
	}
	return point;
}
