// What does a counting semaphore cost?
#include "harness/family.hpp"
#include "semaphore/semaphores.cuh"
#include "support/each.cuh"
#include "support/spin_guard.cuh"

namespace contend::bench::semaphore_family {
namespace {

struct Permits : Workload {
  explicit Permits(const Axes& axes)
      : permits(axes.number("permits")),
        work(axes.number("work")),
        grid{gpu().sm_count, axes.is("contenders", "warps") ? 256 : 32} {
    items = axes.number("n");
    contenders = grid.blocks * grid.threads / 32;
    cache = Cache::warm;
    placements = kPlacements;
  }

  void reset() override {
    holders.clear();
    guard.reset();
  }

  Check verify() override {
    const Holders found = holders.at(0);
    if (found.most > permits) {
      return Check::wrong(std::to_string(found.most) + " threads held " + std::to_string(permits) +
                          " permits");
    }
    Check check =
        guard.unless_gave_up(check_figure("the count of sections", found.sections, items));
    check.counters["most_holders"] = found.most;
    return check;
  }

  u32 permits;
  u32 work;
  Grid grid;
  DeviceArray<Holders> holders{1, kContended};
  // The same for every semaphore, since latency depends on the address.
  DeviceArray<Line> memory{2, kContended};
  SpinGuard guard;
};

template <class Semaphore, u32 kExtraPermits = 0>
Launch with(Permits& w) {
  static_assert(sizeof(Semaphore) <= 2 * sizeof(Line));
  const auto semaphore = [&w] { return reinterpret_cast<Semaphore*>(w.memory.data()); };
  return {.run =
              [=, &w] {
                launch(hold_permits<Semaphore>, w.grid, semaphore(), w.holders.data(), w.items,
                       w.work, 0, w.guard.limit());
              },
          .reset = [=, &w] { construct_each(semaphore(), 1, w.permits + kExtraPermits); }};
}

const auto declared =
    Declare<Permits>(
        {.name = "semaphore",
         .question = "What does a counting semaphore cost?",
         .unit = "ns",
         .item = "section",
         .peer = "libcudacxx",
         .figures = {{"most_holders", "The largest number of threads that held a permit at once"}}})
        .strategy({.name = "cas",
                   .about = "Takes a permit with compare-and-swap",
                   .title = "compare-and-swap semaphore"},
                  with<CasSemaphore>)
        .strategy({.name = "ticket",
                   .about = "Takes a ticket, and waits until it is granted",
                   .title = "ticket semaphore"},
                  with<TicketSemaphore>)
        .strategy({.name = "libcudacxx",
                   .about = "cuda::counting_semaphore at device scope",
                   .title = "cuda::counting_semaphore"},
                  with<LibraryCountingSemaphore>)
        .settable({{"contenders"}, {"work", 0, 1 << 14}, {"permits", 1, 1024}, {"n", 1, 1 << 15}})
        .fault("has_a_permit_too_many", with<TicketSemaphore, 1>)
        .sweep({.title = "By the number of permits (without work, a slow semaphore never reaches "
                         "32 holders)",
                .inputs = cross({{"contenders", {"blocks", "warps"}},
                                 {"work", {0, 1024}},
                                 {"permits", {1, 4, 32}},
                                 {"n", {2048}}}),
                .along = "permits"});

}  // namespace
}  // namespace contend::bench::semaphore_family
