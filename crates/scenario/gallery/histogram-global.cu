// Every thread adds to one of 256 bins in
// global memory.
__global__ void histogram(const int *index,
                          int *bins, int n) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  int threads = gridDim.x * blockDim.x;
  for (int i = t; i < n; i += threads)
    atomicAdd(&bins[index[i] % 256], 1);
}

void run(int *index, int *bins) {
  histogram<<<1024, 256>>>(index, bins, 1 << 22);
}
