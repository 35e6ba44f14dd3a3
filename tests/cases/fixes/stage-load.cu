// Sizes: 8192 8191 1001
#ifndef SIZE
#define SIZE 8192
#endif
#define TILE 32

__global__ void add_transposed(const float* a, const float* b, float* c, int n)
{
	const int tx = threadIdx.x;
	const int x = tx + blockIdx.x * TILE;
	const int y = threadIdx.y + blockIdx.y * TILE;
	if (x >= n || y >= n) return;  // the ragged edge

	int straight = y * n + x;
	int turned = x * n + y;
	float other = b[turned];
	c[straight] = a[straight] + 0.5f * other;
}

void run(float* a, float* b, float* c)
{
	int n = SIZE;
	int tiles = (n + TILE - 1) / TILE;
	add_transposed<<<dim3(tiles, tiles), dim3(TILE, TILE)>>>(a, b, c, n);
}
