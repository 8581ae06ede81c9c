; A frozen value is one value, whatever sign or payload a float operation chose on the way to it.
; RUN: not verify-pass compare %s --engine bounded --timeout 600 | FileCheck %s
; CHECK-NOT: {{^}}proved
; CHECK: {{^refuted .*}}@src_sign_of_zero
; CHECK-NOT: {{^}}proved
; CHECK: {{^refuted .*}}@src_sign_through_a_slot
; CHECK-NOT: {{^}}proved
; CHECK: {{^refuted .*}}@src_only_one_element
; CHECK: {{^}}proved {{.*}}@src_freeze_kept

define float @src_sign_of_zero() {
  %z = select i1 undef, float 0.0, float -0.0
  %f = fmul nsz float %z, 1.0
  %r = freeze float %f
  ret float %r
}

define float @tgt_sign_of_zero() {
  %z = select i1 undef, float 0.0, float -0.0
  %f = fmul nsz float %z, 1.0
  ret float %f
}

define i32 @src_sign_through_a_slot() {
  %slot = alloca float
  %z = select i1 undef, float 0.0, float -0.0
  %f = fmul nsz float %z, 1.0
  store float %f, ptr %slot
  %bits = load i32, ptr %slot
  %r = freeze i32 %bits
  ret i32 %r
}

define i32 @tgt_sign_through_a_slot() {
  %r = select i1 undef, i32 0, i32 -2147483648
  ret i32 %r
}

define float @src_only_one_element() {
  %z = select i1 undef, float 1.0, float 2.0
  %zero = fmul float %z, 0.0
  %f = fmul nsz float %zero, 1.0
  ret float %f
}

define float @tgt_only_one_element() {
  %r = select i1 undef, float 0.0, float -0.0
  ret float %r
}

define half @src_freeze_kept(half %x, half %y) {
  %f = fadd half %x, %y
  %r = freeze half %f
  ret half %r
}

define half @tgt_freeze_kept(half %x, half %y) {
  %unused = fneg half %x
  %f = fadd half %x, %y
  %r = freeze half %f
  ret half %r
}
