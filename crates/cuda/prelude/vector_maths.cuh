// Arithmetic on vectors, field by field: what programs use of `helper_math.h` in NVIDIA's samples.
#define __FIELDS2(F, f) F(x, f), F(y, f)
#define __FIELDS3(F, f) __FIELDS2(F, f), F(z, f)
#define __FIELDS4(F, f) __FIELDS3(F, f), F(w, f)
#define __OF_ONE(field, f) f(a.field)
#define __OF_TWO(field, f) f(a.field, b.field)
#define __BETWEEN(field, op) a.field op b.field
#define __TIMES(field, unused) sum += a.field * b.field

#define __VECTOR_OPERATOR(T, n, op, assign)                                                   \
  __device__ T##n operator op(T##n a, T##n b) { return {__FIELDS##n(__BETWEEN, op)}; }        \
  __device__ T##n operator op(T##n a, T b) { return a op make_##T##n(b); }                    \
  __device__ T##n operator op(T a, T##n b) { return make_##T##n(a) op b; }                    \
  __device__ void operator assign(T##n& a, T##n b) { a = a op b; }                            \
  __device__ void operator assign(T##n& a, T b) { a = a op b; }
#define __VECTOR(T, n)                                                                        \
  __VECTOR_OPERATOR(T, n, +, +=) __VECTOR_OPERATOR(T, n, -, -=)                               \
  __VECTOR_OPERATOR(T, n, *, *=) __VECTOR_OPERATOR(T, n, /, /=)                               \
  __device__ T##n operator-(T##n a) { return {__FIELDS##n(__OF_ONE, -)}; }                    \
  __device__ T##n min(T##n a, T##n b) { return {__FIELDS##n(__OF_TWO, min)}; }                \
  __device__ T##n max(T##n a, T##n b) { return {__FIELDS##n(__OF_TWO, max)}; }                \
  __device__ T##n clamp(T##n a, T##n low, T##n high) { return max(low, min(a, high)); }       \
  __device__ T##n clamp(T##n a, T low, T high) { return clamp(a, make_##T##n(low), make_##T##n(high)); } \
  __device__ T dot(T##n a, T##n b) { T sum = 0; __FIELDS##n(__TIMES, 0); return sum; }        \
  __device__ int##n make_int##n(T##n a) { return {__FIELDS##n(__OF_ONE, int)}; }              \
  __device__ uint##n make_uint##n(T##n a) { return {__FIELDS##n(__OF_ONE, uint)}; }           \
  __device__ float##n make_float##n(T##n a) { return {__FIELDS##n(__OF_ONE, float)}; }
#define __VECTORS(T)                                                                          \
  __device__ T clamp(T a, T low, T high) { return max(low, min(a, high)); }                   \
  __VECTOR(T, 2) __VECTOR(T, 3) __VECTOR(T, 4)                                                \
  __device__ T##2 make_##T##2(T##3 a) { return {a.x, a.y}; }                                  \
  __device__ T##3 make_##T##3(T##4 a) { return {a.x, a.y, a.z}; }                             \
  __device__ T##3 make_##T##3(T##2 a, T z = 0) { return {a.x, a.y, z}; }                      \
  __device__ T##4 make_##T##4(T##3 a, T w = 0) { return {a.x, a.y, a.z, w}; }
__VECTORS(int)
__VECTORS(uint)
__VECTORS(float)

#define __REAL_VECTOR(V, n)                                                                   \
  __device__ V fminf(V a, V b) { return min(a, b); }                                          \
  __device__ V fmaxf(V a, V b) { return max(a, b); }                                          \
  __device__ V fmodf(V a, V b) { return {__FIELDS##n(__OF_TWO, fmodf)}; }                     \
  __device__ V fabs(V a) { return {__FIELDS##n(__OF_ONE, fabsf)}; }                           \
  __device__ V floorf(V a) { return {__FIELDS##n(__OF_ONE, floorf)}; }                        \
  __device__ V fracf(V a) { return a - floorf(a); }                                           \
  __device__ V lerp(V a, V b, float t) { return a + t * (b - a); }                            \
  __device__ float length(V a) { return sqrtf(dot(a, a)); }                                   \
  __device__ V normalize(V a) { return a * rsqrtf(dot(a, a)); }
__REAL_VECTOR(float2, 2)
__REAL_VECTOR(float3, 3)
__REAL_VECTOR(float4, 4)
__device__ float fracf(float a) { return a - floorf(a); }
__device__ float lerp(float a, float b, float t) { return a + t * (b - a); }
__device__ float3 reflect(float3 a, float3 normal) { return a - 2.0f * dot(a, normal) * normal; }
__device__ float3 cross(float3 a, float3 b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
