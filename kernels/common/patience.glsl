// The bound on every spin. A shader may have no clock, so it is a count of tries.
// Define ABORT_BINDING first. The flag there ends every other invocation's wait too.

layout(binding = ABORT_BINDING) buffer Abort { uint aborted; };

uint tries = 0;  // in this wait

// Call it once per try.
bool exhausted(uint most_tries) {
  if (++tries % 256 != 0) return false;
  // Relaxed: the flag carries no data.
  return atomicOr(aborted, uint(tries >= most_tries)) != 0 || tries >= most_tries;
}
