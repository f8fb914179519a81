// Kernels that fit no family, with right and wrong variants.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "own/kernel.cuh"

namespace {

using namespace contend::bench;

constexpr int kPixels = 1000;
constexpr int kFragments = 100 * kPixels;

// One output of each kind of type.
struct Depths {
  const float* fragments;
  float* depth;
  long long* hits;
  double* total;
  __half* half;
  __nv_bfloat16* brain;
};

void make_depths(Depths& data, KernelSetup& setup) {
  std::vector<float> fragments(kFragments);
  for (int i = 0; i < kFragments; ++i) fragments[i] = i + 1;
  data.fragments = setup.input(fragments);
  setup.output("depth", data.depth, std::vector<float>(kPixels, FLT_MAX));
  setup.output("hits", data.hits, kPixels);
  setup.output("total", data.total, {0});
  setup.output("half", data.half, kPixels);
  setup.output("brain", data.brain, kPixels);
}

__global__ void draw(Depths data, bool backwards) {
  const i64 i = backwards ? kFragments - 1 - thread_index() : thread_index();
  const i64 pixel = i % kPixels;
  // Positive floats are ordered as their bits are.
  atomicMin(reinterpret_cast<int*>(data.depth + pixel), __float_as_int(data.fragments[i]));
  atomicAdd(reinterpret_cast<u64*>(data.hits + pixel), 1ULL);
  atomicAdd(data.total, 1.0 / data.fragments[i]);
  if (i < kPixels) data.half[i] = data.fragments[i];
  if (i < kPixels) data.brain[i] = data.fragments[i];
}

template <class T>
__global__ void write(T* word, T value) {
  *word = value;
}

using Input = KernelInput<Depths>;

void draw_all(const Input& in, bool backwards = false) {
  draw<<<kPixels, 100, 0, in.stream>>>(in, backwards);
}

template <class T>
void draw_and_write(const Input& in, T* word, T value) {
  draw_all(in);
  write<<<1, 1, 0, in.stream>>>(word, value);
}

const auto depths = add_kernel<Depths>(
    {.name = "depths",
     .setup = make_depths,
     .reference = {"plain", [](const Input& in) { draw_all(in); }},
     .variants = {{"backwards", [](const Input& in) { draw_all(in, true); }},
                  {"one_depth", [](const Input& in) { draw_and_write(in, in.depth + 17, 50.F); }},
                  {"one_hit", [](const Input& in) { draw_and_write(in, in.hits + 5, 101LL); }},
                  {"past", [](const Input& in) { draw_and_write(in, in.depth + kPixels, 1.F); }},
                  {"other_stream", [](const Input& in) { draw<<<kPixels, 100>>>(in, false); }}}});

struct Racy {
  int* order;
};

const auto racy = add_kernel<Racy>(
    {.name = "racy",
     .setup = [](Racy& data, KernelSetup& setup) { setup.output("order", data.order, 1); },
     .reference = {"plain", [](const auto& in) {
                     static int launches = 0;
                     write<<<1, 1, 0, in.stream>>>(in.order, ++launches);
                   }}});

}  // namespace
