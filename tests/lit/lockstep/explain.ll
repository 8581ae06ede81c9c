; A failed proof names the instruction, and the claims that stayed open.
; RUN: %exits 3 verify-pass compare %s --engine lockstep --explain | FileCheck %s
; CHECK: a value may differ at `ret i32 %r`
; CHECK: open: mul(add(%x, 1), %y)
; CHECK-NEXT: is refined by mul(add(%x, 2), %y)
; CHECK: for want of: 1
; CHECK-NEXT: is refined by 2

define i32 @src(i32 %x, i32 %y) {
  %slot = alloca i32
  %sum = add i32 %x, 1
  store i32 %sum, ptr %slot
  %v = load i32, ptr %slot
  %r = mul i32 %v, %y
  ret i32 %r
}

define i32 @tgt(i32 %x, i32 %y) {
  %sum = add i32 %x, 2
  %r = mul i32 %sum, %y
  ret i32 %r
}
