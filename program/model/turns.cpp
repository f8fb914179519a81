#include "program/model/turns.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <unordered_map>

namespace contend::bench {

void Time::add(const Time& other, double weight) {
  spread += weight * other.spread;
  hot += weight * other.hot;
  misses += weight * other.misses;
}

void Window::add(std::span<std::uint64_t> addresses, Operation operation, double miss_seconds,
                 int source) {
  const double turn = operation.compares  ? costs_.compare_turn
                      : operation.returns ? costs_.returning_turn
                                          : costs_.spread_turn;
  times_[source].misses += miss_seconds;
  std::ranges::sort(addresses);
  // A sector takes as many turns as its busiest word has lanes.
  int on_word = 0;
  int on_sector = 0;
  for (std::size_t i = 0; i < addresses.size(); ++i) {
    const std::uint64_t sector = addresses[i] / kSectorBytes;
    on_word = i > 0 && addresses[i] == addresses[i - 1] ? on_word + 1 : 1;
    if (i > 0 && sector != addresses[i - 1] / kSectorBytes) on_sector = 0;
    if (on_word <= on_sector) continue;
    ++on_sector;
    times_[source].spread += turn;
    turns_.push_back(
        {static_cast<std::uint32_t>(sector), static_cast<std::uint16_t>(source), operation.floats});
  }
}

// Each source's turns in the busiest queue, or its float turns on the busiest sector. Those that
// are far apart may share a counter, and the prime number of counters keeps strided ones from all
// sharing one.
std::vector<double> Window::busiest(bool floats_on_sector) const {
  constexpr std::uint32_t kCounters = 131'071;
  const auto counter_of = [&](const Turn& turn) {
    return (floats_on_sector ? turn.sector : queue_of(turn.sector)) % kCounters;
  };
  const auto counts = [&](const Turn& turn) { return turn.floats || !floats_on_sector; };
  std::vector<int> counters(kCounters);
  for (const Turn& turn : turns_) counters[counter_of(turn)] += counts(turn) ? 1 : 0;
  const std::size_t most = std::ranges::max_element(counters) - counters.begin();
  std::vector<double> turns(times_.size());
  for (const Turn& turn : turns_) turns[turn.source] += counts(turn) && counter_of(turn) == most;
  return turns;
}

std::vector<Time> Window::times() const {
  const auto sum = [](const std::vector<double>& turns) {
    return std::accumulate(turns.begin(), turns.end(), 0.0);
  };
  double unqueued = 0;
  double misses = 0;
  for (const Time& time : times_) {
    unqueued += time.seconds();
    misses += time.misses;
  }
  const double miss_share =
      misses > 0 ? std::min(1.0, misses / costs_.random_miss / static_cast<double>(turns_.size()))
                 : 0;
  // The busiest queue also serves its share of all the other turns, so these two add up.
  std::vector<double> turns = busiest(false);
  double hot =
      sum(turns) * (costs_.queued_turn + miss_share * costs_.queued_miss - costs_.spread_turn);
  std::vector<double> float_turns = busiest(true);
  if (const double more = sum(float_turns) * costs_.float_turn - unqueued; more > hot) {
    hot = more;
    turns = std::move(float_turns);
  }
  std::vector<Time> times = times_;
  const double all = std::max(1.0, sum(turns));
  for (std::size_t i = 0; i < times.size(); ++i) times[i].hot = hot * turns[i] / all;
  return times;
}

Misses misses_of(std::span<const std::uint32_t> sectors, std::uint32_t one_in, const Costs& costs) {
  // The cache holds whole lines, so a sector also takes its share of the line's unused ones.
  constexpr std::uint32_t kLineSectors = 4;
  std::unordered_map<std::uint32_t, unsigned> used_in_line;
  for (const std::uint32_t sector : sectors)
    used_in_line[sector / kLineSectors] |= 1U << sector % kLineSectors;
  const double capacity = costs.cache_bytes / kSectorBytes / one_in;
  Misses misses{std::vector<double>(sectors.size()),
                static_cast<double>(used_in_line.size()) * kLineSectors <= capacity};

  std::unordered_map<std::uint32_t, double> evicted_at;  // in sectors fetched since the start
  double fetched = 0;
  std::array<std::uint32_t, 8> recent_groups{};
  recent_groups.fill(UINT32_MAX);
  for (std::size_t i = 0, count = 0; i < sectors.size(); ++i) {
    double& end = evicted_at[sectors[i]];
    if (fetched < end) continue;
    fetched += double{kLineSectors} / std::popcount(used_in_line[sectors[i] / kLineSectors]);
    end = fetched + capacity;
    const std::uint32_t group = sectors[i] / kSampledSectors;
    const bool in_order = std::ranges::count(recent_groups, group) != 0;
    recent_groups[count++ % recent_groups.size()] = group;
    misses.seconds[i] = one_in * (in_order ? costs.sequential_miss : costs.random_miss);
  }
  return misses;
}

Time shared_time(std::span<std::uint64_t> addresses, int bytes, SharedAtomic kind,
                 const Costs& costs) {
  constexpr int kBanks = 32;
  constexpr int kBankBytes = 4;
  const int cell_bytes = std::max(bytes, kBankBytes);
  std::array<int, kBanks> lanes{};
  std::array<int, kBanks> words{};
  std::ranges::sort(addresses);
  for (std::size_t i = 0; i < addresses.size(); ++i) {
    const std::size_t bank = addresses[i] / cell_bytes % (kBanks * kBankBytes / cell_bytes);
    ++lanes[bank];
    words[bank] += i == 0 || addresses[i] != addresses[i - 1] ? 1 : 0;
  }
  Time time{.spread = costs.bank_turn};
  double seconds = 0;
  if (kind == SharedAtomic::loop || kind == SharedAtomic::attempt) {
    // In each round, one lane of each bank succeeds, and all that are left read their words again.
    time.spread += costs.retry_round;
    const int rounds = kind == SharedAtomic::loop ? std::ranges::max(lanes) : 1;
    for (int round = 0; round < rounds; ++round) {
      int ways = 0;
      for (int bank = 0; bank < kBanks; ++bank)
        ways = std::max(ways, std::min(words[bank], lanes[bank] - round));
      seconds += costs.retry_round + ways * costs.bank_turn;
    }
  } else {
    seconds = std::ranges::max(kind == SharedAtomic::counting ? words : lanes) * costs.bank_turn;
  }
  time.hot = seconds - time.spread;
  return time;
}

}  // namespace contend::bench
