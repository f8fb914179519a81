// What the `reduce` family computes of an array of errors.
#pragma once

#include "common/index.cuh"

namespace contend::bench {

struct Figures {
  double absolute;  // the sum of |error|
  double squared;   // the sum of error * error
  u64 count;

  CONTEND_ANYWHERE Figures operator+(const Figures& other) const {
    return {absolute + other.absolute, squared + other.squared, count + other.count};
  }
};

}  // namespace contend::bench
