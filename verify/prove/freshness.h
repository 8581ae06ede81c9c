// The moving collector in the prover (verify/gc/collector.h has its rules). The product leaves
// objects where they are, and reads a relocation as its derived pointer. That is right if each
// relocation's base is in the object of its derived pointer, which is a goal, and if the target
// uses no reference from before the latest safepoint, which is checked here.
#pragma once

#include "verify/prove/product.h"

// NULL, or which reference may be stale.
const char *freshness_check(Product *product);
