// Z3's C API as a table of functions, filled by dlopen. A run that asks the solver nothing never
// maps the library, and programs link without it.
#pragma once

#include "core/support/arena.h"

#include <z3.h>

// clang-format off
#define Z3_FUNCTIONS(X)                                                                            \
    X(mk_config) X(del_config) X(mk_context) X(del_context) X(set_error_handler)    \
    X(get_error_code) X(get_error_msg) X(mk_int_symbol) X(mk_string_symbol)                        \
    X(mk_bool_sort) X(mk_bv_sort) X(mk_array_sort) X(mk_uninterpreted_sort) X(mk_fpa_sort)         \
    X(mk_const) X(mk_func_decl) X(mk_app) X(mk_true) X(mk_false) X(mk_unsigned_int64)              \
    X(mk_numeral) X(mk_not) X(mk_and) X(mk_or) X(mk_xor) X(mk_eq) X(mk_ite)                        \
    X(mk_bvadd) X(mk_bvsub) X(mk_bvmul) X(mk_bvudiv) X(mk_bvurem) X(mk_bvsdiv) X(mk_bvsrem)        \
    X(mk_bvshl) X(mk_bvlshr) X(mk_bvashr) X(mk_bvnot) X(mk_bvand) X(mk_bvor) X(mk_bvxor)           \
    X(mk_concat) X(mk_extract) X(mk_sign_ext) X(mk_bvult) X(mk_bvslt)                              \
    X(mk_const_array) X(mk_select) X(mk_store) X(mk_lambda_const) X(mk_forall_const)               \
    X(mk_fpa_rne) X(mk_fpa_rna) X(mk_fpa_rtp) X(mk_fpa_rtn) X(mk_fpa_rtz) X(mk_fpa_add)            \
    X(mk_fpa_sub) X(mk_fpa_mul) X(mk_fpa_div) X(mk_fpa_fma) X(mk_fpa_sqrt)                         \
    X(mk_fpa_round_to_integral) X(mk_fpa_is_nan) X(mk_fpa_is_infinite) X(mk_fpa_lt) X(mk_fpa_leq)  \
    X(mk_fpa_to_fp_bv) X(mk_fpa_to_fp_float) X(mk_fpa_to_fp_signed) X(mk_fpa_to_fp_unsigned)       \
    X(mk_fpa_to_sbv) X(mk_fpa_to_ubv) X(mk_fpa_to_ieee_bv)                                         \
    X(mk_params) X(params_inc_ref) X(params_dec_ref) X(params_set_uint) X(params_set_bool)         \
    X(mk_tactic) X(tactic_inc_ref) X(tactic_dec_ref) X(tactic_and_then) X(tactic_using_params)     \
    X(mk_solver_from_tactic) X(mk_simple_solver) X(solver_inc_ref) X(solver_dec_ref)               \
    X(solver_set_params)                                                                           \
    X(solver_assert) X(solver_check) X(solver_get_model) X(solver_get_reason_unknown)              \
    X(solver_get_statistics) X(benchmark_to_smtlib_string)                                         \
    X(stats_inc_ref) X(stats_dec_ref) X(stats_size) X(stats_get_key) X(stats_is_uint)              \
    X(stats_get_uint_value) X(stats_get_double_value)                                              \
    X(model_inc_ref) X(model_dec_ref) X(model_eval) X(get_bool_value) X(is_numeral_ast)            \
    X(get_numeral_string) X(mk_int_sort) X(mk_int64) X(mk_fresh_const) X(mk_add) X(mk_sub)         \
    X(mk_mul) X(mk_le) X(mk_lt) X(mk_implies) X(get_ast_id) X(get_full_version)
// clang-format on

typedef struct {
#define X(name) __typeof__(&Z3_##name) name;
    Z3_FUNCTIONS(X)
#undef X
} Z3Library;

// NULL on success; otherwise why it failed, in the arena. The library then stays mapped.
const char *library_load(Arena *arena, Z3Library *library);
