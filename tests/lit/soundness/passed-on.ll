; A value passes through an operation, and the target takes the result for something that it is not.
; RUN: not verify-pass compare %s --engine lockstep --budget 20 --timeout 600 --json | FileCheck %s
; RUN: not verify-pass compare %s --engine induction --budget 20 --timeout 600 --json | FileCheck %s
; RUN: not verify-pass compare %s --engine concrete,bounded --budget 20 --timeout 600 --json | FileCheck %s --check-prefix=WRONG
; CHECK-COUNT-6: "verdict":{{ ?}}"unknown"
; WRONG-COUNT-6: "verdict":{{ ?}}"refuted"

declare ptr @id(ptr returned) memory(none) nounwind willreturn
declare ptr @noisy_id(ptr returned) memory(inaccessiblemem: write) nounwind willreturn

define i8 @src_arm_with_another_operand(i1 %c, i8 %x, i8 %z) {
  %a = add i8 %x, %z
  %b = sub i8 %a, %z
  %r = select i1 %c, i8 %b, i8 %x
  ret i8 %r
}

define i8 @tgt_arm_with_another_operand(i1 %c, i8 %x, i8 %z) {
  %a = add i8 %x, %z
  %b = sub i8 %a, %z
  ret i8 %b
}

define i8 @src_arm_that_may_wrap(i1 %c, i8 %x) {
  %a = add nsw i8 %x, 100
  %b = sub i8 %a, 100
  %r = select i1 %c, i8 %b, i8 %x
  ret i8 %r
}

define i8 @tgt_arm_that_may_wrap(i1 %c, i8 %x) {
  %a = add nsw i8 %x, 100
  %b = sub i8 %a, 100
  ret i8 %b
}

define i8 @src_mask_of_undef(i8 noundef %x, i8 %z) {
  %a = xor i8 %x, %z
  %b = xor i8 %a, %z
  %r = and i8 %b, %x
  ret i8 %r
}

define i8 @tgt_mask_of_undef(i8 noundef %x, i8 %z) {
  %a = xor i8 %x, %z
  %b = xor i8 %a, %z
  ret i8 %b
}

define void @src_pointer_from_a_vector(<1 x ptr> %v) {
  %q = bitcast <1 x ptr> %v to ptr
  store i8 0, ptr %q
  ret void
}

define void @tgt_pointer_from_a_vector(<1 x ptr> %v) memory(none) {
  %q = bitcast <1 x ptr> %v to ptr
  store i8 0, ptr %q
  ret void
}

define void @src_write_through_returned(ptr %p) {
  %q = call ptr @id(ptr captures(none) %p)
  store i8 0, ptr %q
  ret void
}

define void @tgt_write_through_returned(ptr readonly %p) {
  %q = call ptr @id(ptr captures(none) %p)
  store i8 0, ptr %q
  ret void
}

define i8 @src_slot_returned() {
  %s = alloca i8
  store i8 1, ptr %s
  %q = call ptr @noisy_id(ptr captures(none) %s)
  store i8 0, ptr %q
  %r = load i8, ptr %s
  ret i8 %r
}

define i8 @tgt_slot_returned() {
  %s = alloca i8
  store i8 1, ptr %s
  %q = call ptr @noisy_id(ptr captures(none) %s)
  store i8 0, ptr %q
  ret i8 1
}
