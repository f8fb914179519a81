// Runs a reduction of rows with a given engine, so that small inputs reach them all.
#pragma once

#include "contend/scatter_rows.cuh"
#include "library/buffer.cuh"

namespace contend::test {

// With `least_strays` of 0 a sample always finds enough, and with more than its size it never does.
constexpr detail::Choice kRowChoices[] = {
    {detail::Engine::tiles},
    {detail::Engine::sort},
    {detail::Engine::leaders},                 // or the sort, unless it sums 16-bit floats
    {detail::Engine::sort, false, {}, 8},      // strip by strip
    {detail::Engine::tiles, true, {3, 0}},     // in three slices
    {detail::Engine::tiles, true, {0, 0}},     // left to the sort
    {detail::Engine::tiles, true, {0, 5000}},  // with a sort that has nothing to do
    {detail::Engine::tiles, true, {2, 5000}}};

template <class Keys, class Values, class Cells>
cudaError_t reduce_rows_by(detail::Choice choice, void* temp, std::size_t& bytes, Keys keys,
                           Values values, std::int64_t n, Cells cells, std::int64_t rows,
                           row_layout layout) {
  detail::Device device;
  ok(detail::current_device(device));
  if (n < detail::KeySample::kLeastKeys) choice.samples = false;
  return detail::reduce_rows<false>({temp, bytes},
                                    detail::row_call(keys, values, n, cells, rows, layout), choice,
                                    device, nullptr);
}

}  // namespace contend::test
