// The `splat` family: the backward pass of Gaussian splatting.
#include "splat/adders.cuh"
#include "splat/input.cuh"

namespace contend::bench::splat_family {
namespace {

struct DropOnePixel : AddEachValue {
  __device__ void operator()(u32 gaussian, const float (&gradients)[kGradients]) const {
    if (thread_index() != kTilePixels - 1) AddEachValue::operator()(gaussian, gradients);
  }
};

const auto declared =
    Declare<Splat>({.name = "splat",
                    .question =
                        "How should many pixels add their gradients to one Gaussian, in the "
                        "backward pass of Gaussian splatting?",
                    .unit = "us",
                    .item = "update of nine gradients",
                    .peer = "global"})
        .strategy(atomic_per_value(), Splat::adding<AddEachValue>)
        .strategy({.name = "shuffles",
                   .about = "The warp sums each value by its own shuffles, and one lane adds them",
                   .title = "shuffles per value"},
                  Splat::adding<SumEachValue>)
        .strategy({.name = "transposed",
                   .about = "The warp sums all nine values together, and nine lanes add one each",
                   .title = "transposed sum"},
                  Splat::adding<SumTransposed>)
        .strategy(warp_add_per_value(), Splat::adding<WarpAddEachValue>)
        .strategy(
            in_library({.name = "warp_array",
                        .about = "Each covered lane calls contend::warp_add with all nine values",
                        .title = "warp_add, covered lanes"}),
            Splat::adding<WarpAddRecord>)
        .strategy(
            as_tuned(
                {.name = "tuned",
                 .about =
                     "Like warp_array, but the lanes that are not covered call it too, with zeros",
                 .title = "contend::warp_add"}),
            Splat::adding<WarpAddAsWholeWarp>)
        .strategy(no_atomics(), Splat::without_atomics)
        .settable({{"size"}, {"n", 1 << 12, 1 << 22}})
        .fault("drops_one_pixel", Splat::adding<DropOnePixel>)
        .sweep({.title = "By the size of the Gaussians; 400,000 of them cover 1920 x 1088 pixels",
                .inputs = cross({{"size", {"large", "small"}}, {"n", {kUsualGaussians}}})});

}  // namespace
}  // namespace contend::bench::splat_family
