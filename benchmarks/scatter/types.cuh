// From the `type` axis of a scatter to its input in that type.
#pragma once

#include "scatter/input.cuh"

namespace contend::bench {

// Signed and unsigned integers add by the same instructions.
template <class Visit>
auto visit_type(const std::string& type, Visit visit) {
  if (type == "f32") return visit(std::type_identity<float>{});
  if (type == "f64") return visit(std::type_identity<double>{});
  if (type == "f16") return visit(std::type_identity<__half>{});
  if (type == "bf16") return visit(std::type_identity<__nv_bfloat16>{});
  if (type == "u32" || type == "i32") return visit(std::type_identity<u32>{});
  if (type == "u64" || type == "i64") return visit(std::type_identity<u64>{});
  throw std::logic_error("no type of value is named " + type);
}

inline std::unique_ptr<Workload> build_scatter(const Axes& axes) {
  return visit_type(axes.text("type"), [&](auto type) -> std::unique_ptr<Workload> {
    return std::make_unique<ScatterOf<typename decltype(type)::type>>(axes);
  });
}

// Calls `prepare` with the input in its own type.
template <class Prepare>
auto typed(Prepare prepare) {
  return [=](Scatter& w) {
    return visit_type(w.type, [&](auto type) -> Launch {
      return prepare(static_cast<ScatterOf<typename decltype(type)::type>&>(w));
    });
  };
}

}  // namespace contend::bench
