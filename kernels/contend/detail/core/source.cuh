// The source of a reduction by key: which key and which value item i has.
#pragma once

#include "contend/detail/core/bins.cuh"
#include "contend/inputs.cuh"

namespace contend::detail {

// Engines issue several loads before they use any. So they take a mapped input apart, into what is
// stored and the function to apply to that. Only items that fit a vector load are worth it.
template <class Items>
constexpr bool kComesApart = false;
template <class T, class Items, class Function>
constexpr bool kComesApart<mapped_input<T, Items, Function>> = sizeof(ItemOf<Items>) <= 8 &&
                                                               sizeof(ItemOf<Items>) ==
                                                                   alignof(ItemOf<Items>);

// So that T* and const T* share their kernels.
template <class Items>
using ReadOnly =
    std::conditional_t<std::is_pointer_v<Items>, const std::remove_pointer_t<Items>*, Items>;

template <class Items>
auto stored(const Items& items) {
  if constexpr (kComesApart<Items>) {
    return ReadOnly<decltype(items.items)>(items.items);
  } else {
    return ReadOnly<Items>(items);
  }
}

struct Unchanged {
  template <class T>
  __device__ T operator()(T item) const {
    return item;
  }
};

// `Next`, after a mapped input's function. It keeps the members of `Next`, such as a rule's `bins`.
template <class T, class Function, class Next>
struct After : Next {
  Function function;

  template <class Stored>
  __device__ auto operator()(Stored item) const {
    return Next::operator()(static_cast<T>(function(item)));
  }
};

// What to apply to an item of stored(items), to get next(items[i]).
template <class Items, class Next>
auto after_mapping([[maybe_unused]] const Items& items, Next next) {
  if constexpr (kComesApart<Items>) {
    return After<ItemOf<Items>, decltype(items.function), Next>{next, items.function};
  } else {
    return next;
  }
}

// The values of a histogram.
struct Ones {
  using value_type = unsigned;
  __device__ unsigned operator[](std::int64_t) const { return 1; }
  __host__ __device__ Ones operator+(std::int64_t) const { return {}; }
};

// Item i has the bin bin_of(keys[i]), and the value value_of(values[i]).
template <class Keys, class Rule, class Values, class Map>
struct Source {
  using Key = ItemOf<Keys>;
  using Value = ItemOf<Values>;
  static constexpr bool kCounts = std::is_same_v<Values, Ones>;
  static constexpr int kItemBytes = sizeof(Key) + (kCounts ? 0 : sizeof(Value));
  // A thread reads this many neighbours at once, and has this many such rows in flight.
  static constexpr int kPerLoad = kCounts                                  ? kItemsPerLoad<Key>
                                  : sizeof(Key) == 8 || sizeof(Value) == 8 ? 2
                                                                           : 4;
  static constexpr int kRows = kCounts ? kLoadsInFlight : kLoadsInFlight / 2;

  struct Item {
    Key key;
    Value value;
  };

  __device__ Item load(std::int64_t i) const { return {keys[i], values[i]}; }

  template <class Other>
  __host__ __device__ Source<Keys, Other, Values, Map> with_rule(Other rule) const {
    return {keys, rule, values, value_of, n};
  }

  Keys keys;
  Rule bin_of;
  Values values;
  Map value_of;
  std::int64_t n;
};

// From a caller's inputs. `rule` takes keys[i], and `map` takes values[i].
template <class Keys, class Rule, class Values, class Map = Unchanged>
auto source_of(const Keys& keys, Rule rule, const Values& values, std::int64_t n, Map map = {}) {
  const auto bin_of = after_mapping(keys, rule);
  const auto value_of = after_mapping(values, map);
  return Source<decltype(stored(keys)), std::remove_const_t<decltype(bin_of)>,
                decltype(stored(values)), std::remove_const_t<decltype(value_of)>>{
      stored(keys), bin_of, stored(values), value_of, n};
}

template <class Samples, class Rule>
__host__ __device__ Source<Samples, Rule, Ones, Unchanged> counting(Samples samples, std::int64_t n,
                                                                    Rule bin_of) {
  return {samples, bin_of, {}, {}, n};
}

}  // namespace contend::detail
