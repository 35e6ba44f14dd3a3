__global__ void grey(const unsigned char *rgb, int *y) {
  int p = blockIdx.x * blockDim.x + threadIdx.x;
  y[p] = rgb[3 * p] + rgb[3 * p + 1] + rgb[3 * p + 2];
}
void go(unsigned char *a, int *b) { grey<<<4, 256>>>(a, b); }
