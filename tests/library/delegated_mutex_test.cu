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

}  // namespace
}  // namespace contend::test
