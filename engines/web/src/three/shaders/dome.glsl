// The sky, on a box around the camera that is drawn at the greatest depth.

varying vec3 v_way;

#ifdef VERTEX_STAGE
void main() {
	v_way = position;
	gl_Position = (projectionMatrix * vec4(mat3(viewMatrix) * position, 1.0)).xyww;
#ifdef USE_REVERSED_DEPTH_BUFFER
	gl_Position.z = 0.0;
#endif
}
#else
void main() {
	EYEDIR = normalize(v_way);
	sky();
	gl_FragColor = vec4(COLOR, 1.0);
	#include <tonemapping_fragment>
	#include <colorspace_fragment>
}
#endif
