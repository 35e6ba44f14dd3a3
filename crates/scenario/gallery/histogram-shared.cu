// Each block counts in bins of its own, and
// adds them to the global bins once.
__global__ void histogram(const int *index,
                          int *bins, int n) {
  __shared__ int mine[256];
  mine[threadIdx.x] = 0;
  __syncthreads();
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  int threads = gridDim.x * blockDim.x;
  for (int i = t; i < n; i += threads)
    atomicAdd(&mine[index[i] % 256], 1);
  __syncthreads();
  atomicAdd(&bins[threadIdx.x], mine[threadIdx.x]);
}

void run(int *index, int *bins) {
  histogram<<<1024, 256>>>(index, bins, 1 << 22);
}
