// In a shadow map, only depth counts.

#include <logdepthbuf_pars_fragment>

void main() {
#ifdef IS_CUT_OUT
	if (shade(gl_FragCoord.xy, u_camera, true).alpha <= 0.0) {
		discard;
	}
#endif
	gl_FragColor = vec4(1.0);
	#include <logdepthbuf_fragment>
}
