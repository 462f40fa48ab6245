// The ground in shadow maps. All but the finest chunks are drawn there with a far coarser grid.

void vertex() {
	int number = int(VERTEX.y);
	float height = as_float(word_of(ivec2(0, 65), 4 + max(number - 4225, 0)));
	if (number < 4225) {
		height = height_of(ivec2(number % 65, number / 65), morph_at(VERTEX.xz));
	}
	VERTEX = vec3(VERTEX.x * u_size.x, height, VERTEX.z * u_size.x);
}
