// The GLSL that the front page shows. Each part runs from "snippet NAME" to "end".
#version 460
#extension GL_KHR_shader_subgroup_vote : require
layout(local_size_x = 128) in;
layout(binding = 0) buffer Lock { uint word; };
layout(binding = 1) coherent buffer Data { uint counter; };

void main() {
  // snippet try_in_loop
  bool done = false;
  while (!subgroupAll(done)) {
    if (!done && atomicCompSwap(word, 0, 1) == 0) {
      memoryBarrierBuffer();
      ++counter;  // in a coherent buffer
      memoryBarrierBuffer();
      atomicExchange(word, 0);
      done = true;
    }
  }
  // end
}
