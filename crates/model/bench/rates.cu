// Microbenchmarks for the time model's constants. Each one loads a single part of the card.
// `measure.py rates.cu` runs them under Nsight Compute; docs/time.md says what is read from each.
#include <cstdio>
#include <string>

constexpr size_t MB = 1 << 20;
constexpr int BLOCK = 256;

__device__ size_t thread_number() { return blockIdx.x * (size_t)blockDim.x + threadIdx.x; }

__device__ unsigned mix(unsigned x) {
  x = (x ^ x >> 16) * 0x7feb352du;
  x = (x ^ x >> 15) * 0x846ca68bu;
  return x ^ x >> 16;
}

// Memory holds zeros, so this never stores, but the compiler must keep the loads.
__device__ void keep(float* a, float sum) {
  if (sum == 1) *a = sum;
}

__global__ void empty() {}
__global__ void copy(const float* a, float* b) { b[thread_number()] = a[thread_number()]; }
__global__ void copy_wide(const float4* a, float4* b) { b[thread_number()] = a[thread_number()]; }

// Runs of `run` floats, `pitch` floats apart, wrapping round after `mask + 1` floats.
struct Pattern {
  unsigned run, pitch, mask;
  bool random;
  __device__ unsigned at(unsigned i) const {
    unsigned number = i >> (31 - __clz(run));
    return ((random ? mix(number) : number) * pitch + (i & (run - 1))) & mask;
  }
};

__device__ unsigned element(int round, int j) {
  return ((round * gridDim.x + blockIdx.x) * 8 + j) * blockDim.x + threadIdx.x;
}

__global__ void read_l2(float* a, Pattern p, int rounds) {
  float sum = 0;
  for (int round = 0; round < rounds; round++)
    for (int j = 0; j < 8; j++) sum += __ldcg(a + p.at(element(round, j)));
  keep(a, sum);
}

__global__ void write_l2(float* a, Pattern p, int rounds) {
  for (int round = 0; round < rounds; round++)
    for (int j = 0; j < 8; j++) a[p.at(element(round, j))] = round;
}

template <class T> __global__ void add(T* a, Pattern p, int rounds) {
  for (int round = 0; round < rounds; round++)
    for (int j = 0; j < 8; j++) atomicAdd(a + p.at(element(round, j)), (T)(round + j));
}

__global__ void read_table(float* a, unsigned lines, int rounds) {
  float sum = 0;
  for (int round = 0; round < rounds; round++)
    for (int j = 0; j < 8; j++)
      sum += __ldcg(a + __umulhi(mix(element(round, j) / 32), lines) * 32 + threadIdx.x % 32);
  keep(a, sum);
}

__global__ void read_l1(float* a, int stride, int rounds) {
  float sum = 0;
  const float* first = a + threadIdx.x % 32 * stride;
  for (int round = 0; round < rounds; round++)
    for (int j = 0; j < 8; j++) {
      float word;
      const float* at = first + round % 3 * 32 + j * 2048;
      asm volatile("ld.global.ca.f32 %0, [%1];" : "=f"(word) : "l"(at) : "memory");
      sum += word;
    }
  keep(a, sum);
}

// Each thread stores the fields of one struct, one straight after another.
template <class T, int FIELDS> __global__ void write_fields(T* a, unsigned structs) {
  T* fields = a + (thread_number() & (structs - 1)) * FIELDS;
#pragma unroll
  for (int j = 0; j < FIELDS; j++) fields[j] = threadIdx.x + j;
}

template <class T, bool ONE> __global__ void add_shared(float* a, int words, int rounds) {
  __shared__ T bins[256];
  bins[threadIdx.x] = 0;
  __syncthreads();
  for (int round = 0; round < rounds; round++)
    atomicAdd(&bins[(threadIdx.x / 32 * 32 + threadIdx.x % words + round) % 256],
              ONE ? 1 : (T)round);
  __syncthreads();
  keep(a, bins[threadIdx.x] + 2);
}

enum Step { SINGLE, DOUBLE, SPECIAL, SHUFFLE, BARRIER, INTEGER };

template <Step STEP> __global__ void chain(float* a, int rounds) {
  float x = a[threadIdx.x];
  double y = x;
  int n = x;
  for (int round = 0; round < rounds; round++)
    for (int j = 0; j < 32; j++) {
      if (STEP == SINGLE) x = x * x + 3;
      if (STEP == DOUBLE) y = y * y + 3;
      if (STEP == SPECIAL) asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(x));
      if (STEP == SHUFFLE) x = __shfl_down_sync(~0u, x, 1);
      if (STEP == BARRIER) __syncthreads();
      if (STEP == INTEGER) n = (n ^ round) + (n >> 3);
    }
  keep(a, x + y + n);
}

// How many loads the compiler keeps in flight in a loop, as a multiple of the first one's time.
__global__ void loop_rolled(float* a, int n) {
  float sum = 0;
#pragma unroll 1
  for (int i = 0; i < n; i++) sum += a[i * 1024 + threadIdx.x];
  keep(a, sum);
}
__global__ void loop_counted(float* a, int n) {
  float sum = 0;
  for (int i = 0; i < n; i++) sum += a[i * 1024 + threadIdx.x];
  keep(a, sum);
}
__global__ void loop_constant_step(float* a, int n) {
  float sum = 0;
  for (int i = threadIdx.x; i < n * 1024; i += 1024) sum += a[i];
  keep(a, sum);
}
__global__ void loop_variable_step(float* a, int n, int step) {
  float sum = 0;
  for (int i = threadIdx.x; i < n * 1024; i += step) sum += a[i];
  keep(a, sum);
}
__global__ void loop_block_step(float* a, int n) {
  float sum = 0;
  for (int i = threadIdx.x; i < n * 1024; i += blockDim.x * 32) sum += a[i];
  keep(a, sum);
}
__global__ void loop_long_body(float* a, int n) {
  float sum = 0;
  for (int i = 0; i < n; i++) sum += expf(a[i * 1024 + threadIdx.x]) / (sum + 2);
  keep(a, sum);
}
__global__ void loop_with_division(float* a, int n) {
  float sum = 0;
  for (int i = 0; i < n; i++) sum += 1 / (a[i * 1024 + threadIdx.x] + 2);
  keep(a, sum);
}
__global__ void loop_with_root(float* a, int n) {
  float sum = 0;
  for (int i = 0; i < n; i++) sum += sqrtf(a[i * 1024 + threadIdx.x] + 2);
  keep(a, sum);
}
__global__ void loop_with_exp(float* a, int n) {
  float sum = 0;
  for (int i = 0; i < n; i++) sum += expf(a[i * 1024 + threadIdx.x] + 2);
  keep(a, sum);
}
__global__ void loop_with_load_after_division(float* a, int n) {
  float sum = 0;
#pragma unroll 1
  for (int i = 0; i < n; i++) {
    sum += 1 / (a[i * 1024 + threadIdx.x] + 2);
    sum += a[i * 1024 + 512 + threadIdx.x];
  }
  keep(a, sum);
}

// A function of the maths library, on arguments between 0 and 1.
template <class T, class F> __global__ void call(float* a, int rounds, F function) {
  T x = a[threadIdx.x] + (T)0.25, sum = 0;
  for (int round = 0; round < rounds; round++, x += (T)0.001) sum += function(x);
  keep(a, sum);
}

// Each block reads its own rows, and then reads them again.
__global__ void read_twice(float* a, int rows) {
  float sum = 0;
  const float* first = a + (size_t)blockIdx.x * rows * BLOCK + threadIdx.x;
  for (int row = 0; row < rows; row++) sum += first[row * BLOCK];
  const float* again = first + (int)sum;
  for (int row = 0; row < rows; row++) sum += again[row * BLOCK];
  keep(a, sum);
}

// Names the next launch, and says how many of its units it does.
void label(const std::string& name, double units) { printf("case,%s,%.0f\n", name.c_str(), units); }
std::string text(size_t number) { return std::to_string(number); }

int main() {
  float *a, *b;
  cudaMalloc(&a, 4096 * MB);
  cudaMalloc(&b, 1024 * MB);
  cudaMemset(a, 0, 4096 * MB);
  cudaMemset(b, 0, 1024 * MB);
  int sms;
  cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);
  const int full = sms * 8;

  for (int blocks : {1, sms, full}) {
    label("empty launch of " + text(blocks) + " blocks", 1), empty<<<blocks, BLOCK>>>();
    label("copy launch of " + text(blocks) + " blocks", 1), copy<<<blocks, BLOCK>>>(a, b);
  }
  cudaFuncSetAttribute(empty, cudaFuncAttributeMaxDynamicSharedMemorySize, 200 << 10);
  cudaFuncSetAttribute(copy, cudaFuncAttributeMaxDynamicSharedMemorySize, 200 << 10);
  for (int threads : {32, 256, 512, 1024}) {
    label("empty block of " + text(threads), 1 << 18), empty<<<1 << 18, threads>>>();
    label("wave of one empty block of " + text(threads), 1000);
    empty<<<sms * 1000, threads, 200 << 10>>>();
    label("wave of one copying block of " + text(threads), 1000);
    copy<<<sms * 1000, threads, 200 << 10>>>(a, b);
  }
  for (int resident : {2, 3, 4, 6, 8}) {
    label("wave of " + text(resident) + " copying blocks of 256", 500);
    copy<<<sms * resident * 500, BLOCK, resident == 8 ? 0 : (200 << 10) / resident>>>(a, b);
  }
  label("wave of 2 copying blocks of 1024", 500), copy<<<sms * 1000, 1024>>>(a, b);
  label("DRAM copy sector", 2048 * MB / 32);
  copy_wide<<<1024 * MB / 16 / BLOCK, BLOCK>>>((float4*)a, (float4*)b);

  struct Shape { const char* name; unsigned run, pitch; bool random; };
  const Shape shapes[] = {
      {"whole line", 32, 32, false},       {"word of each sector", 1, 8, false},
      {"word of each 64 B", 1, 16, false}, {"word of each line", 1, 32, false},
      {"sector of each line", 8, 32, false}, {"word of each 1056 B", 1, 264, false},
      {"random word", 1, 1, true},         {"random sector", 8, 8, true},
      {"random line", 32, 32, true}};
  for (Shape s : shapes) {
    Pattern far{s.run, s.pitch, 1024 * MB - 1, s.random};
    Pattern near{s.run, s.pitch, 2 * MB - 1, s.random};
    size_t runs = s.pitch > 32 ? 4 * MB : 16 * MB;
    int blocks = runs * s.run / 8 / BLOCK;
    std::string name = s.name;
    label("DRAM read " + name, runs), read_l2<<<blocks, BLOCK>>>(a, far, 1);
    label("DRAM write " + name, runs), write_l2<<<blocks, BLOCK>>>(a, far, 1);
    label("DRAM add " + name, runs), add<<<blocks, BLOCK>>>(a, far, 1);
    runs = 1024 * 8 * BLOCK * 64 / s.run;
    label("L2 read " + name, runs), read_l2<<<1024, BLOCK>>>(a, near, 64);
    label("L2 write " + name, runs), write_l2<<<1024, BLOCK>>>(a, near, 64);
    label("L2 add " + name, runs), add<<<1024, BLOCK>>>(a, near, 64);
    runs = 8 * 1024 * 256 / s.run;
    near.mask = MB / 8 - 1;
    label("one SM read " + name, runs), read_l2<<<1, 1024>>>(a, near, 256);
    label("one SM write " + name, runs), write_l2<<<1, 1024>>>(a, near, 256);
    cudaMemset(a, 0, 4096 * MB);
  }
  for (size_t size : {8, 16, 20, 24, 28, 32, 40, 48, 64, 128, 512}) {
    label("line from a table of " + text(size) + " MB", full * 8 * 8 * 256);
    read_table<<<full, BLOCK>>>(a, size * MB / 128, 256);
  }
  for (int stride : {1, 2, 8, 9, 32, 33}) {
    label("L1 request at stride " + text(stride), 64 * 8 * 256);
    read_l1<<<full, BLOCK>>>(a, stride, 256);
  }

#define FIELDS(T, N)                                             \
  label("L2 write of " #N " " #T " fields", (128 * MB) / N * N), \
      write_fields<T, N><<<128 * MB / N / 1024, 1024>>>((T*)b, 1 << 15)
  FIELDS(float, 2); FIELDS(float, 3); FIELDS(float, 4); FIELDS(float, 6); FIELDS(float, 8);
  FIELDS(float, 16); FIELDS(float, 32); FIELDS(char, 3); FIELDS(char, 16); FIELDS(double, 3);

  for (unsigned words : {1, 8, 32, 64, 128, 256, 512, 1024, 4096, 16384, 65536, 1 << 20}) {
    Pattern random{1, 1, words - 1, true}, in_order{32, 32, words - 1, false};
    std::string among = " among " + text(words) + " words";
    label("random int add" + among, 1024 * 8 * BLOCK), add<<<1024, BLOCK>>>((int*)b, random, 1);
    label("random float add" + among, 1024 * 8 * BLOCK), add<<<1024, BLOCK>>>(b, random, 1);
    label("ordered int add" + among, 1024 * 8 * BLOCK * 4);
    add<<<1024, BLOCK>>>((int*)b, in_order, 4);
  }
  for (int words : {32, 8, 1}) {
    std::string among = " request among " + text(words) + " words";
    label("shared count" + among, 64 * 256), add_shared<int, true><<<full, BLOCK>>>(a, words, 256);
    label("shared int add" + among, 64 * 256);
    add_shared<int, false><<<full, BLOCK>>>(a, words, 256);
    label("shared float add" + among, 64 * 256);
    add_shared<float, false><<<full, BLOCK>>>(a, words, 256);
  }

#define CHAIN(STEP)                                               \
  label("latency of " #STEP, 32 * 1024);                          \
  chain<STEP><<<1, STEP == BARRIER ? BLOCK : 32>>>(a, 1024);      \
  label("rate of " #STEP, 64 * 32 * 256);                         \
  chain<STEP><<<full, BLOCK>>>(a, 256)
  CHAIN(SINGLE); CHAIN(DOUBLE); CHAIN(SPECIAL); CHAIN(SHUFFLE); CHAIN(BARRIER); CHAIN(INTEGER);

  label("iteration when rolled", 4096), loop_rolled<<<1, 32>>>(a, 4096);
  label("iteration when counted", 4096), loop_counted<<<1, 32>>>(a, 4096);
  label("iteration with a constant step", 4096), loop_constant_step<<<1, 32>>>(a, 4096);
  label("iteration with a variable step", 4096), loop_variable_step<<<1, 32>>>(a, 4096, 1024);
  label("iteration with a step of blockDim", 4096), loop_block_step<<<1, 32>>>(a, 4096);
  label("iteration with a long body", 4096), loop_long_body<<<1, 32>>>(a, 4096);
  label("iteration with a division", 4096), loop_with_division<<<1, 32>>>(a, 4096);
  label("iteration with a root", 4096), loop_with_root<<<1, 32>>>(a, 4096);
  label("iteration with an exponential", 4096), loop_with_exp<<<1, 32>>>(a, 4096);
  label("iteration with a load after a division", 4096);
  loop_with_load_after_division<<<1, 32>>>(a, 4096);

#define CALL(NAME, RESULT)                                                     \
  label("float " NAME, 64 * 512);                                              \
  call<float><<<full, BLOCK>>>(a, 512, [] __device__(float x) { return RESULT; }); \
  label("double " NAME, 64 * 512);                                             \
  call<double><<<full, BLOCK>>>(a, 512, [] __device__(double x) { return RESULT; })
#define NAMED(NAME) CALL(#NAME, NAME(x))
  CALL("nothing", x); CALL("division", (x + 1) / x); CALL("pow", pow(x, x));
  NAMED(sqrt); NAMED(rsqrt); NAMED(exp); NAMED(log); NAMED(sin); NAMED(tan); NAMED(asin);
  NAMED(atan); NAMED(tanh); NAMED(sinh); NAMED(erf); NAMED(erfc); NAMED(cbrt); NAMED(log1p);
  NAMED(normcdf); NAMED(lgamma);

  for (int rows : {8, 16, 24, 32, 48, 64, 128, 256}) {
    label("sector read twice in blocks of " + text(rows) + " kB", 2048 / rows * full * rows * 32.0);
    read_twice<<<2048 / rows * full, BLOCK>>>(a, rows);
  }
  for (size_t size : {8, 16, 32, 64, 128}) {
    label("word written at random among " + text(size) + " MB", 16 * MB);
    Pattern random{1, 1, unsigned(size * MB / 4 - 1), true};
    write_l2<<<16 * MB / 8 / BLOCK, BLOCK>>>(a, random, 1);
  }
  return cudaDeviceSynchronize() != cudaSuccess;
}
