// Runs a shared `vertex` function.

#ifdef INSTANCED
// Three texels for each instance: the rows of its transform.
uniform sampler2D u_instances;
uniform int u_first;

vec4 instance_row(int row) {
	int at = 3 * (u_first + gl_InstanceID) + row;
	int width = textureSize(u_instances, 0).x;
	return texelFetch(u_instances, ivec2(at % width, at / width), 0);
}
#endif

#include <logdepthbuf_pars_vertex>

void main() {
	mat3 turn = mat3(viewMatrix);
	VIEW_MATRIX = mat4(turn);
	VIEW_MATRIX[3].xyz = -(turn * u_camera);
	INV_VIEW_MATRIX = mat4(transpose(turn));
	INV_VIEW_MATRIX[3].xyz = u_camera;
	MODEL_MATRIX = u_model;
#ifdef INSTANCED
	MODEL_MATRIX = transpose(mat4(instance_row(0), instance_row(1), instance_row(2), vec4(0.0, 0.0, 0.0, 1.0)));
	MODEL_MATRIX[3].xyz += u_model[3].xyz;
#endif
	VERTEX = position;
	vertex();
#ifdef IN_MODEL_SPACE
	VERTEX = (VIEW_MATRIX * vec4(MODEL_MATRIX[3].xyz + VERTEX, 1.0)).xyz;
#endif
	gl_Position = projectionMatrix * vec4(VERTEX, 1.0);
	#include <logdepthbuf_vertex>
}
