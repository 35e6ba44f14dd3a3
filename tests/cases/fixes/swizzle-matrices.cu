// Sizes: 4096 1001
#ifndef SIZE
#define SIZE 4096
#endif

// Tiles of 16-bit numbers arrive by cp.async, and are read by ldmatrix.
__global__ void digest(const short* in, unsigned* out, int steps) {
  __shared__ __align__(128) short tile[64][64];
  int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  unsigned sum = 0;
  for (int step = 0; step < steps; step++) {
    for (int r = threadIdx.x / 8; r < 64; r += 16) {
      int c = threadIdx.x % 8 * 8;
      unsigned to = __cvta_generic_to_shared(&tile[r][c]);
      const short* from = in + ((blockIdx.x % 64 * steps + step) * 64 + r) * 64 + c;
      asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(to), "l"(from));
    }
    asm volatile("cp.async.wait_all;" ::: "memory");
    __syncthreads();
    for (int k = 0; k < 8; k++) {
      unsigned a, b, c, d;
      int row = (warp + k / 4) % 4 * 16 + lane % 16;
      unsigned from = __cvta_generic_to_shared(&tile[row][k % 4 * 16 + lane / 16 * 8]);
      asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                   : "=r"(a), "=r"(b), "=r"(c), "=r"(d) : "r"(from));
      sum = 3 * sum + a + 2 * b + 5 * c + 7 * d;
    }
    __syncthreads();
  }
  out[blockIdx.x * 128 + threadIdx.x] = sum;
}

void run(short* in, unsigned* out, float*) { digest<<<SIZE, 128>>>(in, out, 16); }
