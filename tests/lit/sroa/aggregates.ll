; Loads and stores of structs and arrays.
; RUN: verify-pass opt sroa %s -o %t
; RUN: FileCheck %s --implicit-check-not=alloca < %t
; RUN: opt-22 -passes=verify -disable-output %t
; RUN: verify-pass sroa --engine lockstep,concrete --accept tested %s
target datalayout = "e-n8:16:32:64-ni:2"

; CHECK-LABEL: @returned(
; CHECK-NEXT: [[FIRST:%.*]] = insertvalue { i64, ptr } poison, i64 %x, 0
; CHECK-NEXT: insertvalue { i64, ptr } [[FIRST]], ptr %p, 1
define { i64, ptr } @returned(i64 %x, ptr %p) {
  %slot = alloca { i64, ptr }
  %second = getelementptr inbounds { i64, ptr }, ptr %slot, i32 0, i32 1
  store i64 %x, ptr %slot
  store ptr %p, ptr %second
  %both = load { i64, ptr }, ptr %slot
  ret { i64, ptr } %both
}

; CHECK-LABEL: @nested(
; CHECK-NEXT: [[LEAF:%.*]] = extractvalue { i32, [2 x i16] } %value, 1, 1
; CHECK: ret i16 [[LEAF]]
define i16 @nested({ i32, [2 x i16] } %value) {
  %slot = alloca { i32, [2 x i16] }
  store { i32, [2 x i16] } %value, ptr %slot
  %last = getelementptr inbounds i8, ptr %slot, i64 6
  %leaf = load i16, ptr %last
  ret i16 %leaf
}

; The store makes the padding undef, so the poison that was there is gone.
; CHECK-LABEL: @padding(
; CHECK: and i8 undef, 0
define i8 @padding(i8 %old) {
  %slot = alloca { i8, i32 }
  %gap = getelementptr inbounds i8, ptr %slot, i64 1
  store i8 %old, ptr %gap
  store { i8, i32 } { i8 1, i32 2 }, ptr %slot
  %byte = load i8, ptr %gap
  %zero = and i8 %byte, 0
  ret i8 %zero
}

; The members of %value may choose their undef bits together, so it stays in one piece.
; CHECK-LABEL: @member_replaced(
; CHECK-NEXT: [[NEW:%.*]] = insertvalue [3 x i8] %value, i8 %x, 2
; CHECK-NEXT: ret [3 x i8] [[NEW]]
define [3 x i8] @member_replaced([3 x i8] %value, i8 %x) {
  %slot = alloca [3 x i8]
  %last = getelementptr inbounds i8, ptr %slot, i64 2
  store [3 x i8] %value, ptr %slot
  store i8 %x, ptr %last
  %all = load [3 x i8], ptr %slot
  ret [3 x i8] %all
}

; CHECK-LABEL: @number_as_struct(
; CHECK-NEXT: [[FROZEN:%.*]] = freeze i16 %x
; CHECK-NEXT: trunc i16 [[FROZEN]] to i8
define { i8, i8 } @number_as_struct(i16 %x) {
  %slot = alloca i16
  store i16 %x, ptr %slot
  %halves = load { i8, i8 }, ptr %slot
  ret { i8, i8 } %halves
}

; How clang returns a packed struct of ten bytes. The vector keeps a poison byte from spreading.
; CHECK-LABEL: @coerced(
; CHECK-NEXT: [[BYTES:%.*]] = load <10 x i8>, ptr %from
; CHECK-NEXT: freeze <10 x i8> [[BYTES]]
define { i64, i16 } @coerced(ptr %from) {
  %slot = alloca { i64, i16 }
  call void @llvm.memcpy.p0.p0.i64(ptr %slot, ptr %from, i64 10, i1 false)
  %both = load { i64, i16 }, ptr %slot
  ret { i64, i16 } %both
}

; A vector of bytes would drop the pointer's provenance.
; CHECK-LABEL: @coerced_pointer(
; CHECK-NEXT: alloca
define { ptr, i16 } @coerced_pointer(ptr %from) {
  %slot = alloca { ptr, i16 }
  call void @llvm.memcpy.p0.p0.i64(ptr %slot, ptr %from, i64 10, i1 false)
  %both = load { ptr, i16 }, ptr %slot
  ret { ptr, i16 } %both
}

; The byte after the array is padding, not one more element.
; CHECK-LABEL: @store_past_array(
; CHECK-NOT: , 0, 1
; CHECK: ret { [1 x i8], i16 }
define { [1 x i8], i16 } @store_past_array({ [1 x i8], i16 } %a) {
  %s = alloca { [1 x i8], i16 }
  store { [1 x i8], i16 } %a, ptr %s
  %p = getelementptr i8, ptr %s, i64 1
  store i8 1, ptr %p
  %v = load { [1 x i8], i16 }, ptr %s
  ret { [1 x i8], i16 } %v
}

; The two members make one choice, so they may travel apart only once frozen.
; CHECK-LABEL: @entangled_pair_read_as_one(
; CHECK: freeze { i8, i8 } %pair
define i1 @entangled_pair_read_as_one() {
  %slot = alloca i16
  %pair = select i1 undef, { i8, i8 } zeroinitializer, { i8, i8 } { i8 -1, i8 -1 }
  store { i8, i8 } %pair, ptr %slot
  %both = load i16, ptr %slot
  %mixed = icmp eq i16 %both, 255
  ret i1 %mixed
}
