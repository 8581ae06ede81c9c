// Wide integers against the compiler's 128-bit arithmetic, on both sides of the 64-bit boundary.
#include "core/support/base.h"
#include "core/support/random.h"
#include "core/support/wide.h"

#include <setjmp.h>

#include <cmocka.h>

__extension__ typedef unsigned __int128 Unsigned;
__extension__ typedef __int128 Signed;

static Unsigned wrap(Unsigned value, uint32_t bits) {
    return value << (128 - bits) >> (128 - bits);
}

static Signed as_signed(Unsigned value, uint32_t bits) {
    return (Signed)(value << (128 - bits)) >> (128 - bits);
}

static Wide make(Arena *arena, Unsigned value, uint32_t bits) {
    return wide_from_words(arena, bits, (uint64_t[]){(uint64_t)value, (uint64_t)(value >> 64)}, 2);
}

static Unsigned draw(Random *random, uint32_t bits) {
    Unsigned value = (Unsigned)random_next(random) << 64 | random_next(random);
    if (random_percent(random, 50))
        value = (random_percent(random, 50) ? 0 : (Unsigned)1 << (bits - 1)) +
                random_below(random, 5) - 2;
    return wrap(value, bits);
}

#define EXPECT(wide, value) assert_true(wide_equal(wide, make(arena, (Unsigned)(value), bits)))

static void check_pair(Arena *arena, Unsigned x, Unsigned y, uint32_t bits, uint32_t shift) {
    Wide a = make(arena, x, bits), b = make(arena, y, bits);
    Signed sx = as_signed(x, bits), sy = as_signed(y, bits);
    EXPECT(wide_add(arena, a, b), x + y);
    EXPECT(wide_sub(arena, a, b), x - y);
    EXPECT(wide_mul(arena, a, b), x * y);
    EXPECT(wide_xor(arena, wide_and(arena, a, b), wide_or(arena, a, wide_not(arena, b))),
           (x & y) ^ (x | ~y));
    EXPECT(wide_udiv(arena, a, b), y ? x / y : ~(Unsigned)0);
    EXPECT(wide_urem(arena, a, b), y ? x % y : x);
    EXPECT(wide_sdiv(arena, a, b), sy ? sx / sy : sx < 0 ? 1 : -1);
    EXPECT(wide_srem(arena, a, b), sy ? sx % sy : sx);
    EXPECT(wide_shl(arena, a, shift), x << shift);
    EXPECT(wide_lshr(arena, a, shift), x >> shift);
    EXPECT(wide_ashr(arena, a, shift), sx >> shift);
    assert_true(wide_equal(wide_sext(arena, a, 128), make(arena, (Unsigned)sx, 128)));
    assert_int_equal(wide_compare_signed(a, b) < 0, sx < sy);
    assert_int_equal(wide_compare_unsigned(a, b) < 0, x < y);
    assert_int_equal(wide_fits_i64(a), sx == (int64_t)sx);
    assert_int_equal(wide_saturate(a), x >> 64 ? UINT64_MAX : (uint64_t)x);
    assert_true(x >> (bits - wide_leading_zeros(a)) == 0 &&
                (!x || x >> (bits - wide_leading_zeros(a) - 1)));
    EXPECT(wide_extract(arena, wide_concat(arena, a, b), bits, bits), x);
    Buffer text = {0};
    wide_print(&text, a, true);
    EXPECT(wide_parse(arena, bits, text.data, text.length, 10), x);
    buffer_free(&text);
}

static void test_arithmetic(void **state) {
    (void)state;
    Arena arena = {0};
    Random random = {1};
    for (uint32_t round = 0; round < 20000; round++) {
        uint32_t bits = 1 + round % 127;
        Unsigned x = draw(&random, bits), y = draw(&random, bits);
        check_pair(&arena, x, y, bits, random_below(&random, 128));
        arena_reset(&arena);
    }
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_arithmetic)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
