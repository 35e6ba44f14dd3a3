// Runs one case before and after its fix, compares all that they write, and times both.
// measure.sh builds it with BEFORE and AFTER set to the two files. Its argument moves each array
// by that many bytes, so that none is aligned.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

namespace before {
#include BEFORE
}
namespace after {
#include AFTER
}

constexpr size_t WORDS = 80 << 20;  // In each of three arrays, with room past the end of any case.
constexpr int LAUNCHES = 11;

struct Array {
  char *start;
  template <class T> operator T *() const { return (T *)start; }
};

// Floats from 1 to 2, whose low bytes serve as random chars and shorts.
__global__ void fill(unsigned *words) {
  size_t i = blockIdx.x * (size_t)blockDim.x + threadIdx.x;
  words[i] = 0x3f800000 | (i * 0x9e3779b97f4a7c15 >> 41);
}

__global__ void compare(const unsigned *one, const unsigned *other, unsigned *differences) {
  size_t i = blockIdx.x * (size_t)blockDim.x + threadIdx.x;
  if (one[i] != other[i]) atomicAdd(differences, 1);
}

unsigned *filled() {
  unsigned *words;
  cudaMalloc(&words, 3 * WORDS * 4);
  fill<<<3 * WORDS / 256, 256>>>(words);
  return words;
}

unsigned differences(const unsigned *one, const unsigned *other) {
  unsigned *count;
  cudaMallocManaged(&count, 4);
  *count = 0;
  compare<<<3 * WORDS / 256, 256>>>(one, other, count);
  cudaDeviceSynchronize();
  return *count;
}

// The median in microseconds. Reading another array first empties L2, and lets the launch be
// queued before the clock starts.
template <class Run> float timed(Run run, unsigned *spare) {
  cudaEvent_t start, end;
  cudaEventCreate(&start);
  cudaEventCreate(&end);
  std::vector<float> times(LAUNCHES);
  for (float &time : times) {
    compare<<<3 * WORDS / 256, 256>>>(spare, spare, nullptr);
    cudaEventRecord(start);
    run();
    cudaEventRecord(end);
    cudaEventSynchronize(end);
    cudaEventElapsedTime(&time, start, end);
  }
  std::sort(times.begin(), times.end());
  return 1000 * times[LAUNCHES / 2];
}

int main(int count, char **arguments) {
  int shift = count > 1 ? atoi(arguments[1]) : 0;
  unsigned *one = filled(), *other = filled(), *untouched = filled();
  auto array = [&](unsigned *words, int place) { return Array{(char *)(words + place * WORDS) + shift}; };
  auto old_kernel = [&] { before::run(array(one, 0), array(one, 1), array(one, 2)); };
  auto new_kernel = [&] { after::run(array(other, 0), array(other, 1), array(other, 2)); };
  old_kernel();
  new_kernel();
  unsigned written = differences(one, untouched), different = differences(one, other);
  float old_time = timed(old_kernel, untouched), new_time = timed(new_kernel, untouched);
  cudaError_t error = cudaGetLastError();
  printf("%u,%u,%.1f,%.1f\n", written, different, old_time, new_time);
  if (error) fprintf(stderr, "%s\n", cudaGetErrorString(error));
  return error || different || !written;
}
