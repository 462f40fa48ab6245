// Godot's names for what a shader is given. Places are from the view's own origin, which follows the camera, so
// that 32-bit floats do at any distance.

#undef saturate
#define TAU 6.283185307179586

uniform mat4 u_model;
uniform vec3 u_camera;

#define CAMERA_POSITION_WORLD u_camera
#define PROJECTION_MATRIX projectionMatrix

#ifdef VERTEX_STAGE
attribute vec4 COLOR, CUSTOM0, CUSTOM1, CUSTOM2, CUSTOM3;
attribute vec2 UV;
vec3 VERTEX, NORMAL;
mat4 MODEL_MATRIX, VIEW_MATRIX, INV_VIEW_MATRIX;

// Functions that only pixels call must compile here too.
#define dFdx(value) (value)
#define dFdy(value) (value)
#define fwidth(value) (value)
#else
// For the sky.
vec3 EYEDIR, COLOR;
#define AT_CUBEMAP_PASS false
#define LIGHT0_ENABLED false
#endif
