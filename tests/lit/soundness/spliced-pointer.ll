; Two stores of pointers overlap, so an address that is loaded depends on where %slot1 lies. That differs
; between the two sides only because the target has one slot less.
; RUN: not verify-pass sroa %s --opt opt-22 --engine concrete | FileCheck %s
; CHECK: tested

define ptr @spliced() {
entry:
  %slot = alloca [16 x i8], align 8
  %slot1 = alloca [3 x ptr], align 8
  store { ptr, { i16, i16 } } { ptr null, { i16, i16 } { i16 62, i16 1 } }, ptr %slot, align 8
  %gep = getelementptr i8, ptr %slot1, i64 10
  %gep1 = getelementptr i8, ptr %slot1, i64 8
  store ptr %slot1, ptr %gep1, align 8
  store ptr %gep, ptr %gep, align 2
  %load = load [3 x ptr], ptr %slot1, align 8
  %gep2 = getelementptr i8, ptr %slot, i64 8
  %load1 = load ptr, ptr %gep2, align 8
  call void @use([3 x ptr] %load)
  ret ptr %load1
}

declare void @use([3 x ptr])

