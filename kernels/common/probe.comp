#version 460
#extension GL_GOOGLE_include_directive : require
// Variants: clock
// A fixed number of cycles, so that its time shows how fast the device's clock runs.
#include "common/index.glsl"

layout(binding = 0) buffer Zeros { uint zeros[]; };
layout(push_constant) uniform Arguments { uint steps, zero; };

void main() { zeros[0] = churn(gl_LocalInvocationID.x + steps, steps) & zero; }
