__global__ void clear(float *img, int w) {
  img[(blockIdx.y * blockDim.y + threadIdx.y) * w + blockIdx.x * blockDim.x + threadIdx.x] = 0;
}
void go(float *a) { clear<<<dim3(4, 4), dim3(16, 16)>>>(a, 1001); }
