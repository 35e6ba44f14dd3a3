__global__ void fill(float *v, int w) {
  long long at = (long long)blockIdx.x * w + 2 * threadIdx.x;
  *reinterpret_cast<float2 *>(v + at) = make_float2(1, 2);
}
void go(float *a) { fill<<<8, 128>>>(a, 256); }
