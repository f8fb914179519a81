#pragma once

namespace contend {

// The order in which a scatter adds floating-point values. Integer sums are the same in any order.
enum class summation {
  any_order,      // the faster; the last bits may differ between runs
  deterministic,  // the same bits on every run of the same input on one GPU model
};

}  // namespace contend
