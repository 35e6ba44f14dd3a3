// Sizes: 16777216 1000003
#ifndef SIZE
#define SIZE 16777216
#endif

__global__ void grey_to_rgba(const float* grey, float* rgba, int pixels) {
  int p = blockIdx.x * blockDim.x + threadIdx.x;
  if (p < pixels) {
    float v = grey[p];
    rgba[4 * p] = v;
    rgba[4 * p + 1] = 0.5f * v;
    rgba[4 * p + 2] = 0.25f * v;
    rgba[4 * p + 3] = 1;
  }
}

void run(float* grey, float* rgba, float*) { grey_to_rgba<<<(SIZE + 255) / 256, 256>>>(grey, rgba, SIZE); }
