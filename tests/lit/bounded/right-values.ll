; Bounded search alone proves each of these.
; RUN: verify-pass compare --engine bounded --timeout 600 %s | FileCheck %s
; CHECK: 15 checks in {{.*}}: 15 proved

define i8 @src_freeze_of_defined(i8 noundef %x) {
  %f = freeze i8 %x
  ret i8 %f
}
define i8 @tgt_freeze_of_defined(i8 noundef %x) {
  ret i8 %x
}

define i8 @src_freeze_picks_a_value(i8 noundef %x) {
  %f = freeze i8 undef
  ret i8 %f
}
define i8 @tgt_freeze_picks_a_value(i8 noundef %x) {
  %y = add i8 %x, 1
  ret i8 %y
}

define i8 @src_double_needs_one_use(i8 %x) {
  %r = add i8 %x, %x
  ret i8 %r
}
define i8 @tgt_double_needs_one_use(i8 %x) {
  %r = shl i8 %x, 1
  ret i8 %r
}

define i8 @src_undef_absorbs(i8 noundef %x, i8 noundef %y) {
  %r = add i8 undef, %x
  ret i8 %r
}
define i8 @tgt_undef_absorbs(i8 noundef %x, i8 noundef %y) {
  ret i8 %y
}

define i8 @src_branch_to_select(i8 %x, i8 %y) {
  %c = icmp ult i8 %x, %y
  br i1 %c, label %a, label %b
a:
  ret i8 1
b:
  ret i8 2
}
define i8 @tgt_branch_to_select(i8 %x, i8 %y) {
  %c = icmp ugt i8 %y, %x
  %r = select i1 %c, i8 1, i8 2
  ret i8 %r
}

define i1 @src_branch_defines_condition(i1 %c) {
  br i1 %c, label %a, label %a
a:
  %f = freeze i1 %c
  ret i1 %f
}
define i1 @tgt_branch_defines_condition(i1 %c) {
  ret i1 %c
}

define i64 @src_widened_product(i16 %x, i16 %y) {
  %p = mul nsw i16 %x, %y
  %r = sext i16 %p to i64
  ret i64 %r
}
define i64 @tgt_widened_product(i16 %x, i16 %y) {
  %p = mul i16 %x, %y
  %r = sext i16 %p to i64
  ret i64 %r
}

define double @src_commuted_floats(double noundef %x, double noundef %y) {
  %r = fadd double %x, %y
  ret double %r
}
define double @tgt_commuted_floats(double noundef %x, double noundef %y) {
  %r = fadd double %y, %x
  ret double %r
}

define half @src_nan_may_pass_through(half noundef %x) {
  %r = fmul half %x, 1.0
  ret half %r
}
define half @tgt_nan_may_pass_through(half noundef %x) {
  ret half %x
}

define half @src_zero_sign_is_free(half noundef %x) {
  %r = fadd nsz half %x, 0.0
  ret half %r
}
define half @tgt_zero_sign_is_free(half noundef %x) {
  ret half %x
}

define float @src_reassoc_dropped(float noundef %x, float noundef %y) {
  %r = fadd reassoc float %x, %y
  ret float %r
}
define float @tgt_reassoc_dropped(float noundef %x, float noundef %y) {
  %r = fadd float %x, %y
  ret float %r
}

define x86_fp80 @src_long_double_moves(x86_fp80 noundef %x) {
  %s = alloca x86_fp80
  %y = fmul x86_fp80 %x, %x
  store x86_fp80 %y, ptr %s
  %r = load x86_fp80, ptr %s
  ret x86_fp80 %r
}
define x86_fp80 @tgt_long_double_moves(x86_fp80 noundef %x) {
  %y = fmul x86_fp80 %x, %x
  ret x86_fp80 %y
}

define i32 @src_constant_trip_count(i32 noundef %x) {
entry:
  br label %l
l:
  %i = phi i32 [ 0, %entry ], [ %n, %l ]
  %s = phi i32 [ 0, %entry ], [ %t, %l ]
  %t = add i32 %s, %x
  %n = add i32 %i, 1
  %c = icmp ult i32 %n, 50
  br i1 %c, label %l, label %e
e:
  ret i32 %t
}
define i32 @tgt_constant_trip_count(i32 noundef %x) {
  %r = mul i32 %x, 50
  ret i32 %r
}

define i3 @src_narrow_counter_ends(i3 noundef %x) {
entry:
  br label %l
l:
  %i = phi i3 [ 0, %entry ], [ %n, %l ]
  %n = add i3 %i, 1
  %c = icmp eq i3 %i, %x
  br i1 %c, label %e, label %l
e:
  ret i3 %i
}
define i3 @tgt_narrow_counter_ends(i3 noundef %x) {
  ret i3 %x
}

define i8 @src_irreducible(i1 noundef %c) {
entry:
  br i1 %c, label %a, label %b
a:
  %x = phi i8 [ 0, %entry ], [ %y1, %b ]
  %x1 = add i8 %x, 1
  %d = icmp ugt i8 %x1, 2
  br i1 %d, label %e, label %b
b:
  %y = phi i8 [ 0, %entry ], [ %x1, %a ]
  %y1 = add i8 %y, 1
  br label %a
e:
  ret i8 %x1
}
define i8 @tgt_irreducible(i1 noundef %c) {
  %r = select i1 %c, i8 3, i8 4
  ret i8 %r
}
