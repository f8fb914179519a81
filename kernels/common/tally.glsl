// Counts items on the device, and proves that the shader ran. The host's side is count_on_device().

layout(binding = 1) buffer Tally { uint counted, witnesses; };

// Call it once for every item.
void tally(uint item, bool counts) {
  if (counts) atomicAdd(counted, 1);
  if (item % 1024 == 0) atomicAdd(witnesses, 1);
}
