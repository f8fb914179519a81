// Marks a kernel as running in clusters of two blocks, where it is compiled for sm_90 or later.
#pragma once

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900
#define CONTEND_CLUSTER_OF_TWO __cluster_dims__(2)
#else
#define CONTEND_CLUSTER_OF_TWO
#endif
