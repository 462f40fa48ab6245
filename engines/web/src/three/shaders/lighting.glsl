// The sun, the sky and three.js's point and spot lights on the point that `shade` gives.

#include <logdepthbuf_pars_fragment>

#if defined(USE_SHADOWMAP) && defined(SHADOWMAP_TYPE_PCF) && NUM_SUN_LIGHT_SHADOWS > 0
uniform sampler2DShadow sunShadowMap[NUM_SUN_LIGHT_SHADOWS];
uniform vec4 sunShadowCascade[2 * NUM_SUN_LIGHT_SHADOWS];
// Those of three.js, for places from the view's origin.
uniform mat4 u_shadow_matrices[2];

float cascade_shadow(Point point, mat4 matrix) {
	vec2 texel = 1.0 / vec2(textureSize(sunShadowMap[0], 0));
	float metres = texel.y / length(vec3(matrix[0].y, matrix[1].y, matrix[2].y));
	vec3 at = (matrix * vec4(point.shadow_place + (1.2 * point.normal + 1.5 * terrane_light.xyz) * metres, 1.0)).xyz;
	float sum = 0.0;
	for (int tap = 0; tap < 4; tap++) {
		sum += textureLod(sunShadowMap[0], at + vec3((vec2(tap % 2, tap / 2) - 0.5) * texel, 0.0), 0.0);
	}
	return 0.25 * sum;
}

float shadow_at(Point point, float depth) {
	float end = sunShadowCascade[1].y;
	if (depth >= end) {
		return point.unshaded;
	}
	bool is_near = depth < mix(sunShadowCascade[0].z, sunShadowCascade[0].y, dither(gl_FragCoord.xy));
	float mapped = cascade_shadow(point, is_near ? u_shadow_matrices[0] : u_shadow_matrices[1]);
	return mapped * mix(1.0, point.unshaded, smoothstep(0.7 * end, end, depth));
}
#else
float shadow_at(Point point, float depth) {
	return point.unshaded;
}
#endif

vec3 lit_by(Point point, vec3 way, vec3 towards, vec3 light, float shadow, vec3 scattered) {
	float facing = saturate(dot(point.normal, towards)) * shadow;
	float shine = facing * gloss(point.normal, way, towards, point.roughness, point.reflectance);
	return light * (facing + scattered) * point.colour + min(light * shine, vec3(12.0));
}

// The walls of a cave throw some of it back. Without that, all that faces away would be black.
vec3 by_lamp(Point point, vec3 way, IncidentLight lamp) {
	return lit_by(point, way, lamp.direction * mat3(viewMatrix), lamp.color / PI, 1.0, vec3(0.15 * (1.0 - point.outdoors)));
}

#ifdef GROUND
// Whether each level of detail has a colour of its own.
uniform bool u_shows_levels;

vec3 level_colour(vec3 colour) {
	vec2 inset = min(v_within.xy, 1.0 - v_within.xy) / max(fwidth(v_within.xy), vec2(1e-6));
	vec3 hue = 0.3 + 0.28 * cos(TAU * (0.137 * u_size.y + vec3(0.0, 0.33, 0.67)));
	return u_shows_levels ? mix(colour, hue, 0.75) * smoothstep(0.3, 1.6, min(inset.x, inset.y)) : colour;
}
#endif

void main() {
	// Godot takes the library's triangles for their backs.
	Point point = shade(gl_FragCoord.xy, u_camera, !gl_FrontFacing);
#ifdef IS_CUT_OUT
	if (point.alpha <= 0.0) {
		discard;
	}
#endif
#ifdef GROUND
	point.colour = level_colour(point.colour);
#endif
	vec3 seen = mat3(viewMatrix) * (point.place - u_camera);
	vec3 way = normalize(u_camera - point.place);
	float share = point.sunlit * cloud_shade(point.place);
	float shadow = shadow_at(point, -seen.z);
	vec3 scattered = point.leafiness * through_leaves(way, terrane_light.xyz, shadow, point.openness);
	vec3 colour = point.mirrored + bounced(point, share) + point.colour * skylight(point) * terrane_ambient.rgb;
	colour += lit_by(point, way, terrane_light.xyz, terrane_sunlight.rgb * share, shadow, scattered);

	IncidentLight lamp;
#if NUM_POINT_LIGHTS > 0
	for (int at = 0; at < NUM_POINT_LIGHTS; at++) {
		getPointLightInfo(pointLights[at], seen, lamp);
		colour += by_lamp(point, way, lamp);
	}
#endif
#if NUM_SPOT_LIGHTS > 0
	for (int at = 0; at < NUM_SPOT_LIGHTS; at++) {
		getSpotLightInfo(spotLights[at], seen, lamp);
		colour += by_lamp(point, way, lamp);
	}
#endif

	// No sun lights the haze in a cave.
	Haze haze = to_camera(point.place, u_camera);
	colour = mix(colour, colour * haze.clear + haze.added, max(sqrt(point.outdoors), smoothstep(60.0, 150.0, -seen.z)));
	gl_FragColor = vec4(colour, point.alpha);
	#include <logdepthbuf_fragment>
	#include <tonemapping_fragment>
	#include <colorspace_fragment>
}
