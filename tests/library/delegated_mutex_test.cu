#include "contend/delegated_mutex.cuh"

#include "library/buffer.cuh"
#include "library/ledger.cuh"

namespace contend::test {
namespace {

struct Request {
  const unsigned* amount;
  unsigned* receipt;
};

// The argument and the receipt are plain data, so both directions of the ordering are needed.
template <class Mutex>
__global__ void post(Mutex* mutexes, Ledger* ledgers, Traffic traffic, unsigned* mail,
                     unsigned* bad_receipts) {
  const unsigned thread = Traffic::this_thread();
  unsigned* own = mail + 2 * thread;
  for (unsigned round = 0; round < Traffic::kRounds; ++round) {
    const unsigned drawn = traffic.draw(thread, round);
    if (traffic.skips(drawn)) continue;
    Ledger* ledger = ledgers + drawn % traffic.ledgers;
    own[0] = drawn;
    mutexes[drawn % traffic.ledgers].run({own, own + 1}, [ledger](const Request& request) {
      ledger->record(*request.amount);
      *request.receipt = ~*request.amount;
    });
    if (own[1] != ~drawn) atomicAdd(bad_receipts, 1U);
  }
}

template <class Mutex>
void expect_right_ledgers() {
  for (unsigned seed = 0; seed < 30; ++seed) {
    const Traffic traffic = Traffic::of(seed);
    const Buffer<Mutex> mutexes(traffic.ledgers);
    const Buffer<Ledger> ledgers(traffic.ledgers);
    const Buffer<unsigned> mail(2 * Traffic::kBlocks * Traffic::kThreads);
    const Buffer<unsigned> bad_receipts(1);
    mutexes.clear();
    ledgers.clear();
    bad_receipts.clear();
    post<<<Traffic::kBlocks, Traffic::block()>>>(mutexes.data(), ledgers.data(), traffic,
                                                 mail.data(), bad_receipts.data());
    EXPECT_TRUE(same(ledgers.to_host(), traffic.on_cpu())) << "seed " << seed;
    EXPECT_EQ(bad_receipts.at(0), 0U) << "seed " << seed;
  }
}

TEST(DelegatedMutex, RunsEachSectionAloneAndHandsDataBothWays) {
  expect_right_ledgers<delegated_mutex<Request>>();
}
TEST(DelegatedMutex, LosesNothingWhenBatchesOverflow) {
  expect_right_ledgers<delegated_mutex<Request, 5>>();
}

enum class Differ { captures, types, references, arguments, own_state, large_captures, one_thread };

struct AddAndCount {
  Ledger* ledger;
  unsigned calls;

  __device__ void operator()(const unsigned*) { ledger->record(++calls); }
};

// The threads record 1 to their number in all, unless one runs another's section.
__global__ void record_own_number(delegated_mutex<const unsigned*>* mutex, Ledger* ledger,
                                  Differ how) {
  const unsigned own = blockIdx.x * blockDim.x + threadIdx.x + 1;
  __shared__ unsigned in_shared[256];
  in_shared[threadIdx.x] = own;
  unsigned in_local[2] = {own, own};
  if (how == Differ::captures) {
    mutex->run(nullptr, [=](const unsigned*) { ledger->record(own); });
  } else if (how == Differ::types && own % 2 == 0) {
    mutex->run(nullptr, [=](const unsigned*) { ledger->record(2); });
  } else if (how == Differ::types) {
    mutex->run(nullptr, [=](const unsigned*) { ledger->record(gridDim.x * blockDim.x - 1); });
  } else if (how == Differ::references) {
    mutex->run(nullptr, [&](const unsigned*) { ledger->record(own); });
  } else if (how == Differ::arguments) {
    mutex->run(blockIdx.x % 2 == 0 ? in_shared + threadIdx.x : in_local + own % 2,
               [=](const unsigned* number) { ledger->record(*number); });
  } else if (how == Differ::own_state) {
    AddAndCount section{ledger, own - 1};
    mutex->run(nullptr, section);
    if (section.calls != own) atomicAdd(&ledger[1].torn, 1U);
  } else if (how == Differ::large_captures) {
    unsigned numbers[50] = {};
    numbers[49] = own;
    mutex->run(nullptr, [=](const unsigned*) { ledger->record(numbers[49]); });
  } else {
    const unsigned threads = gridDim.x * blockDim.x;
    const unsigned amount = own == 777 ? threads * (threads + 1) / 2 : 0;
    mutex->run(nullptr, [=](const unsigned*) { ledger->record(amount); });
  }
}

TEST(DelegatedMutex, RunsEachCallersOwnSection) {
  constexpr unsigned kThreads = 12 * 256;
  const Buffer<delegated_mutex<const unsigned*>> mutex(1);
  const Buffer<Ledger> ledgers(2);
  mutex.clear();
  for (int how = 0; how <= static_cast<int>(Differ::one_thread); ++how) {
    ledgers.clear();
    record_own_number<<<12, 256>>>(mutex.data(), ledgers.data(), static_cast<Differ>(how));
    const Ledger expected{kThreads, kThreads * (kThreads + 1) / 2, kThreads, 0};
    EXPECT_TRUE(same(ledgers.to_host(), {expected, Ledger{}})) << "way " << how;
  }
}

__global__ void count_delegated(delegated_mutex<unsigned>* mutex, unsigned* on_other_threads) {
  mutex->run(threadIdx.x, [=](unsigned caller) { *on_other_threads += caller != threadIdx.x; });
}

TEST(DelegatedMutex, OneThreadRunsEqualSections) {
  const Buffer<delegated_mutex<unsigned>> mutex(1);
  const Buffer<unsigned> on_other_threads(1);
  mutex.clear();
  on_other_threads.clear();
  count_delegated<<<12, 256>>>(mutex.data(), on_other_threads.data());
  EXPECT_GT(on_other_threads.at(0), 12U * 200);
}

}  // namespace
}  // namespace contend::test
