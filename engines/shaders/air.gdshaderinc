// The sky, its clouds, and what air or water does to the light on its way to the camera.

// Above the camera, so that it never flies into them.
const float CLOUD_HEIGHT = 2200.0;
const float CLOUD_PERIOD = 16384.0;
// The haze thins to a third in this much height.
const float HAZE_HEIGHT = 1700.0;

// What is seen is the colour times `clear`, plus `added`.
struct Haze {
	vec3 clear;
	vec3 added;
};

// The light on level ground in the open, as a share of white.
vec3 daylight() {
	return terrane_sunlight.rgb * saturate(terrane_light.y) + terrane_ambient.rgb;
}

// Godot maps each channel's tone by itself, which greys a bright sky. This makes up for that.
vec3 vivid(vec3 colour) {
	vec3 load = min(colour, mix(vec3(dot(colour, vec3(0.21, 0.72, 0.07))), colour, 0.3));
	return colour / max(1.0 + load - colour, vec3(0.5));
}

// With no clouds. Below the horizon it stays as it is there.
vec3 clear_sky(vec3 way) {
	float towards = saturate(0.5 + 0.5 * dot(way, terrane_sun.xyz));
	vec3 horizon = mix(terrane_horizon_1.rgb, terrane_horizon_0.rgb, towards * towards * towards);
	// Red gives out first, so dusk runs through yellow and pale green into blue.
	vec3 low = exp(-saturate(way.y) * vec3(5.6, 4.6, 3.6) * mix(1.7, 1.0, saturate(3.0 * terrane_sun.y)));
	float glow = 0.55 * pow(towards, 14.0) + 0.9 * pow(towards, 160.0);
	return vivid(mix(terrane_zenith.rgb, horizon, low) + terrane_glow.rgb * glow);
}

// Positive inside a cloud. `blur` is a mip level.
float cloud_depth(vec2 place, float blur) {
	float shape = textureLod(terrane_noise, (place + terrane_drift.zw) / CLOUD_PERIOD, blur).r;
	return shape - mix(0.8, 0.24, terrane_clouds.w) - float(terrane_clouds.w <= 0.0);
}

// How much of the sun the clouds let through to a place. Its rays pass under them when it is low.
float cloud_shade(vec3 place) {
	float up = CLOUD_HEIGHT / max(terrane_light.y, 0.25);
	float cover = smoothstep(0.0, 0.09, cloud_depth(place.xz + terrane_light.xz * up, 0.0));
	return 1.0 - 0.6 * cover * smoothstep(0.15, 0.4, terrane_light.y);
}

// Their colour, and how much they hide. `is_sharp` gives them their finest wisps.
vec4 clouds(vec3 way, bool is_sharp) {
	// The layer curves down to the horizon, as the earth does.
	vec2 place = terrane_eye_0.xz + way.xz * CLOUD_HEIGHT * 1.1 / (max(way.y, 0.0) + 0.1);
	float depth = cloud_depth(place, is_sharp ? 0.0 : 2.0);
	float wisps = 0.0;
	if (is_sharp) {
		vec2 uv = (place + terrane_drift.zw) / CLOUD_PERIOD;
		wisps = texture(terrane_noise, uv * 7.0 + 0.3).r - 0.5;
		wisps += 0.4 * (texture(terrane_noise, uv.yx * 19.0).r - 0.5);
		depth += 0.22 * wisps;
	}
	// A cloud has height. Its near side shows its lit top, and its far side its shaded base.
	vec2 lit_from = normalize(terrane_light.xz + vec2(1e-4, 0.0)) * (1.0 - 0.6 * terrane_light.y) - 0.8 * way.xz;
	float slope = cloud_depth(place, 1.0) - cloud_depth(place + 200.0 * lit_from, 1.0);
	float lit = saturate(0.8 + 4.2 * slope - 2.4 * depth - 0.7 * wisps);
	float lining = pow(saturate(dot(way, terrane_sun.xyz)), 10.0) * (1.0 - smoothstep(0.0, 0.14, depth));
	vec3 shaded = 0.42 * mix(terrane_horizon_1.rgb, terrane_zenith.rgb, 0.35) + 0.14 * terrane_clouds.rgb;
	vec3 colour = mix(shaded, terrane_clouds.rgb, lit * lit) + 1.5 * terrane_glow.rgb * lining;
	return vec4(colour, smoothstep(0.0, 0.11, is_sharp ? depth : 0.35 * depth + 0.015) * smoothstep(0.005, 0.16, way.y));
}

float level_near(vec4 eye, vec3 camera) {
	return distance(eye.xyz, camera) < 2.0 ? eye.w : -1e9;
}

// The level of the water that a camera is in, or a level far below it.
float flood_level(vec3 camera) {
	float first = max(level_near(terrane_eye_0, camera), level_near(terrane_eye_1, camera));
	return max(first, max(level_near(terrane_eye_2, camera), level_near(terrane_eye_3, camera)));
}

// For each metre of water. Darker water is murkier.
vec3 absorption() {
	return vec3(0.36, 0.1, 0.075) * clamp(0.12 / max(terrane_water.g, 0.01), 0.7, 3.0);
}

Haze through_water(vec3 way, float metres) {
	vec3 murk = (terrane_water.rgb + vec3(0.0, 0.025, 0.01)) * daylight() * (0.5 + 0.5 * way.y);
	vec3 clear = exp(-metres * (0.5 * absorption() + 0.015));
	return Haze(clear, murk * (1.0 - clear));
}

Haze through_air(vec3 start, vec3 end) {
	float metres = distance(start, end);
	// The mean thickness along the way, by Simpson's rule.
	vec3 thickness = exp(-max(vec3(start.y, 0.5 * (start.y + end.y), end.y), vec3(0.0)) / HAZE_HEIGHT);
	float depth = terrane_horizon_0.w * metres * dot(thickness, vec3(1.0, 4.0, 1.0) / 6.0);
	// Air scatters blue most, so hills turn blue before they turn pale.
	vec3 clear = exp(-depth * vec3(0.55, 0.72, 1.0));
	vec3 behind = clear_sky((end - start) / max(metres, 1e-3));
	float ending = pow(smoothstep(0.7, 1.0, distance(start.xz, end.xz) / terrane_horizon_1.w), 2.0);
	// Near air is partly in the land's shadow, and has little of the glow around the sun.
	vec3 air = mix(0.55 * min(behind, 1.2 * vivid(terrane_horizon_1.rgb)), behind, saturate(0.9 * depth));
	return Haze(clear * (1.0 - ending), mix(air * (1.0 - clear), behind, ending));
}

Haze to_camera(vec3 place, vec3 camera) {
	float level = flood_level(camera);
	if (camera.y < level) {
		float share = place.y > level ? saturate((level - camera.y) / max(place.y - camera.y, 1e-3)) : 1.0;
		return through_water(normalize(place - camera), distance(place, camera) * share);
	}
	return through_air(camera, place);
}
