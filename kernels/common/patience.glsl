// The bound on every spin. Define ABORT_BINDING first.
//
// A shader may have no clock, and a count of tries is no measure of time: a try takes a thousand
// times as long under contention. So a wait that sees no progress starts to pause between its tries,
// by doing arithmetic whose speed the host has measured. It gives up when the pauses add up to
// `patience` steps of churn(). The pauses start short, so they hardly delay a wait that does end.

// The top bit ends every wait. The other bits count the long waits that have ended. All accesses are
// relaxed, because the word carries no data.
layout(binding = ABORT_BINDING) buffer Abort { uint waits; };

const uint kAborted = 1u << 31;
const uint kTriesPerLook = 256, kLooksBeforePausing = 4, kPauses = 1024;

uint tries = 0;       // in this wait
uint seen_waits = 0;  // at the last look
uint same_looks = 0;  // in a row, that saw no change

bool aborted() { return atomicOr(waits, 0) >= kAborted; }

// Call it once per try.
bool exhausted(uint patience) {
  if (++tries % kTriesPerLook != 0 && same_looks < kLooksBeforePausing) return false;
  const bool gives_up = same_looks >= kLooksBeforePausing + kPauses;
  const uint now = atomicOr(waits, gives_up ? kAborted : 0);
  same_looks = now == seen_waits ? same_looks + 1 : 0;
  seen_waits = now;
  if (same_looks > kLooksBeforePausing) {
    const uint steps = (patience / (kPauses * kPauses / 2) + 1) * (same_looks - kLooksBeforePausing);
    same_looks += uint(churn(tries, steps) == 0);  // almost never, but it keeps the pause
  }
  return gives_up || now >= kAborted;
}

// Call it when a wait has succeeded. It tells the other long waits that their queue is moving.
void end_wait() {
  if (tries >= kTriesPerLook) atomicAdd(waits, 1);
  tries = same_looks = 0;
}
