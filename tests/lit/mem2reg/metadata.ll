; RUN: verify-pass opt mem2reg %s | FileCheck %s
; RUN: verify-pass mem2reg %s

; CHECK-LABEL: @only_poison(
; CHECK-NEXT: ret ptr %p
define ptr @only_poison(ptr %p) {
  %slot = alloca ptr
  store ptr %p, ptr %slot
  %value = load ptr, ptr %slot, !nonnull !0
  ret ptr %value
}

; CHECK-LABEL: @assumed(
; CHECK-NEXT: %1 = icmp ne ptr %p, null
; CHECK-NEXT: call void @llvm.assume(i1 %1)
define ptr @assumed(ptr %p) {
  %slot = alloca ptr
  store ptr %p, ptr %slot
  %value = load ptr, ptr %slot, !nonnull !0, !noundef !0
  ret ptr %value
}

; CHECK-LABEL: @uninitialized(
; CHECK-NEXT: store i1 true, ptr poison
define i32 @uninitialized() {
  %slot = alloca i32
  %value = load i32, ptr %slot, !noundef !0
  ret i32 %value
}

!0 = !{}
