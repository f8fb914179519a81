// From a run-time type to a template argument. Each calls `use` with a value of the type.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "calls.hpp"

namespace contend::python {

// A negative key, read as unsigned, is out of range too. So one kernel serves both.
template <class Use>
cudaError_t with_index_type(Type type, Use use) {
  if (type == Type::i32 || type == Type::u32) return use(std::uint32_t{});
  if (type == Type::i64 || type == Type::u64) return use(std::uint64_t{});
  return cudaErrorInvalidValue;
}

template <class Use>
cudaError_t with_narrow_type(Type type, Use use) {
  if (type == Type::u8) return use(std::uint8_t{});
  if (type == Type::i8) return use(std::int8_t{});
  if (type == Type::u16) return use(std::uint16_t{});
  if (type == Type::i16) return use(std::int16_t{});
  return cudaErrorInvalidValue;
}

template <class Use>
cudaError_t with_value_type(Type type, Use use) {
  if (type == Type::i32) return use(std::int32_t{});
  if (type == Type::i64) return use(std::int64_t{});
  if (type == Type::f16) return use(__half{});
  if (type == Type::bf16) return use(__nv_bfloat16{});
  if (type == Type::f32) return use(float{});
  if (type == Type::f64) return use(double{});
  return cudaErrorInvalidValue;
}

template <class Use>
cudaError_t with_sample_type(Type type, Use use) {
  if (type <= Type::i16) return with_narrow_type(type, use);
  if (type == Type::u32 || type == Type::u64) return with_index_type(type, use);
  return with_value_type(type, use);
}

// Calls `use(index, value)`.
template <class Use>
cudaError_t with_index_and_value_types(const Scatter& job, Use use) {
  return with_index_type(job.index.type, [&](auto index) {
    return with_value_type(job.output.type, [&](auto value) { return use(index, value); });
  });
}

}  // namespace contend::python
