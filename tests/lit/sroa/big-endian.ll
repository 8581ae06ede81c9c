; RUN: verify-pass opt sroa %s | FileCheck %s --implicit-check-not=alloca
; RUN: verify-pass sroa --engine lockstep,concrete --accept tested %s
target datalayout = "E-n8:16:32:64"

; CHECK-LABEL: @first_byte(
; CHECK-NEXT: ret i8 17
define i8 @first_byte() {
  %slot = alloca i32
  store i32 u0x11223344, ptr %slot
  %byte = load i8, ptr %slot
  ret i8 %byte
}

; CHECK-LABEL: @assembled(
; CHECK-NEXT: [[WIDE:%.*]] = zext i8 %x to i16
; CHECK-NEXT: [[HIGH:%.*]] = shl i16 [[WIDE]], 8
; CHECK-NEXT: or i16 [[HIGH]], 7
define i16 @assembled(i8 %x) {
  %slot = alloca i16
  %second = getelementptr inbounds i8, ptr %slot, i64 1
  store i8 %x, ptr %slot
  store i8 7, ptr %second
  %both = load i16, ptr %slot
  ret i16 %both
}

; CHECK-LABEL: @masked(
; CHECK: and i32 {{.*}}, 16777215
define float @masked(float noundef %x) {
  %slot = alloca float
  store float %x, ptr %slot
  store i8 0, ptr %slot
  %result = load float, ptr %slot
  ret float %result
}
