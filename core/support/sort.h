// Sorting of plain numbers. Pack what belongs to a key into its low bits.
#pragma once

#include <stddef.h>
#include <stdint.h>

// Into rising order. Quick for a few, and for those that are nearly in order or in reverse.
void sort_numbers(uint64_t *numbers, size_t count);
