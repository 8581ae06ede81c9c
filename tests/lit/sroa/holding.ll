; The value that holds a partition keeps poison, provenance and undef as memory does.
; RUN: verify-pass opt sroa %s -o %t
; RUN: FileCheck %s --implicit-check-not=alloca < %t
; RUN: opt-22 -passes=verify -disable-output %t
; RUN: verify-pass sroa --engine lockstep,concrete --accept tested %s
target datalayout = "e-n8:16:32:64-ni:2"

; Masks on one integer would let the old poison swallow the fresh byte.
; CHECK-LABEL: @byte_over_poison(
; CHECK: bitcast float %x to <4 x i8>
; CHECK-NEXT: insertelement <4 x i8> {{.*}}, i8 90, i32 2
; CHECK-NEXT: extractelement <4 x i8> {{.*}}, i32 2
define i8 @byte_over_poison(float %x) {
  %slot = alloca float
  %third = getelementptr inbounds i8, ptr %slot, i64 2
  store float %x, ptr %slot
  store i8 90, ptr %third
  %byte = load i8, ptr %third
  ret i8 %byte
}

; CHECK-LABEL: @widened(
; CHECK-NEXT: [[BITS:%.*]] = bitcast float %x to i32
; CHECK-NEXT: [[REST:%.*]] = and i32 [[BITS]], -16711681
; CHECK-NEXT: or i32 [[REST]], 5898240
define float @widened(float noundef %x) {
  %slot = alloca float
  %third = getelementptr inbounds i8, ptr %slot, i64 2
  store float %x, ptr %slot
  store i8 90, ptr %third
  %result = load float, ptr %slot
  ret float %result
}

; Two halves of %mask that travel apart could make 0x00ff.
; CHECK-LABEL: @entangled(
; CHECK: ret i16 %mask
define i16 @entangled(i1 %bit, ptr %out) {
  %slot = alloca i16
  %mask = sext i1 %bit to i16
  store i16 %mask, ptr %slot
  %low = load i8, ptr %slot
  store i8 %low, ptr %out
  %all = load i16, ptr %slot
  ret i16 %all
}

; CHECK-LABEL: @lanes(
; CHECK-NEXT: [[NEW:%.*]] = insertelement <4 x float> %v, float %x, i32 1
; CHECK-NEXT: shufflevector <4 x float> [[NEW]], <4 x float> poison, <2 x i32> <i32 1, i32 2>
define <2 x float> @lanes(<4 x float> %v, float %x) {
  %slot = alloca <4 x float>
  %second = getelementptr inbounds float, ptr %slot, i64 1
  store <4 x float> %v, ptr %slot
  store float %x, ptr %second
  %middle = load <2 x float>, ptr %second, align 4
  ret <2 x float> %middle
}

; CHECK-LABEL: @subvector(
; CHECK-NEXT: [[WIDE:%.*]] = shufflevector <2 x i32> %half, {{.*}} <i32 poison, i32 poison, i32 0, i32 1>
; CHECK-NEXT: shufflevector <4 x i32> %v, <4 x i32> [[WIDE]], <4 x i32> <i32 0, i32 1, i32 6, i32 7>
define <4 x i32> @subvector(<4 x i32> %v, <2 x i32> %half) {
  %slot = alloca <4 x i32>
  %upper = getelementptr inbounds i8, ptr %slot, i64 8
  store <4 x i32> %v, ptr %slot
  store <2 x i32> %half, ptr %upper
  %all = load <4 x i32>, ptr %slot
  ret <4 x i32> %all
}

; CHECK-LABEL: @pointer_lanes(
; CHECK-NEXT: extractelement <2 x ptr> %v, i32 1
define i8 @pointer_lanes(<2 x ptr> %v) {
  %slot = alloca <2 x ptr>
  %second = getelementptr inbounds ptr, ptr %slot, i64 1
  store <2 x ptr> %v, ptr %slot
  %p = load ptr, ptr %second
  %byte = load i8, ptr %p
  ret i8 %byte
}

; CHECK-LABEL: @pointer_as_number(
; CHECK-NEXT: ptrtoint ptr %p to i64
define i64 @pointer_as_number(ptr %p) {
  %slot = alloca ptr
  store ptr %p, ptr %slot
  %bits = load i64, ptr %slot
  ret i64 %bits
}

; CHECK-LABEL: @non_integral(
; CHECK-NEXT: alloca
; CHECK-NOT: ptrtoint
define i64 @non_integral(ptr addrspace(2) %p) {
  %slot = alloca ptr addrspace(2)
  store ptr addrspace(2) %p, ptr %slot
  %bits = load i64, ptr %slot
  ret i64 %bits
}

; No value holds a pointer with one of its bytes replaced.
; CHECK-LABEL: @patched_pointer(
; CHECK-NEXT: alloca
define ptr @patched_pointer(ptr %p, i8 %tag) {
  %slot = alloca ptr
  store ptr %p, ptr %slot
  store i8 %tag, ptr %slot
  %tagged = load ptr, ptr %slot
  ret ptr %tagged
}

; CHECK-LABEL: @flag_as_byte(
; CHECK-NEXT: zext i1 %flag to i8
define i8 @flag_as_byte(i1 %flag) {
  %slot = alloca i8
  store i1 %flag, ptr %slot
  %byte = load i8, ptr %slot
  ret i8 %byte
}

; CHECK-LABEL: @variable_fill(
; CHECK: shufflevector <1 x i8> {{.*}}, <4 x i32> zeroinitializer
; CHECK-NEXT: bitcast <4 x i8> {{.*}} to float
define float @variable_fill(i8 %byte) {
  %slot = alloca [3 x float]
  call void @llvm.memset.p0.i64(ptr %slot, i8 %byte, i64 12, i1 false)
  %value = load float, ptr %slot
  ret float %value
}
