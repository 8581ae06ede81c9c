; Where a slot is cut, and what becomes of accesses that cross a cut.
; RUN: verify-pass opt sroa %s -o %t
; RUN: FileCheck %s --implicit-check-not=alloca < %t
; RUN: opt-22 -passes=verify -disable-output %t
; RUN: verify-pass sroa --engine lockstep,concrete --accept tested %s
target datalayout = "e-n8:16:32:64-ni:2"

; CHECK-LABEL: @fields(
; CHECK-NEXT: %sum = add i32 %x, %y
define i32 @fields(i32 %x, i32 %y) {
  %pair = alloca { i32, i32 }
  %second = getelementptr inbounds { i32, i32 }, ptr %pair, i32 0, i32 1
  store i32 %x, ptr %pair
  store i32 %y, ptr %second
  %a = load i32, ptr %pair
  %b = load i32, ptr %second
  %sum = add i32 %a, %b
  ret i32 %sum
}

; CHECK-LABEL: @wide_store(
; CHECK-NEXT: [[SHIFTED:%.*]] = lshr i64 %x, 32
; CHECK-NEXT: [[HIGH:%.*]] = trunc i64 [[SHIFTED]] to i32
; CHECK-NEXT: ret i32 [[HIGH]]
define i32 @wide_store(i64 %x) {
  %slot = alloca i64
  store i64 %x, ptr %slot
  %upper = getelementptr inbounds i8, ptr %slot, i64 4
  %high = load i32, ptr %upper
  ret i32 %high
}

; CHECK-LABEL: @wide_load(
; CHECK-NEXT: [[LOW:%.*]] = zext i32 %x to i64
; CHECK-NEXT: [[WIDE:%.*]] = zext i32 %y to i64
; CHECK-NEXT: [[HIGH:%.*]] = shl i64 [[WIDE]], 32
; CHECK-NEXT: %both = or i64 [[LOW]], [[HIGH]]
define i64 @wide_load(i32 %x, i32 %y) {
  %slot = alloca [2 x i32], align 8
  %upper = getelementptr inbounds i8, ptr %slot, i64 4
  store i32 %x, ptr %slot
  store i32 %y, ptr %upper
  %both = load i64, ptr %slot
  ret i64 %both
}

; An integer that only carries two floats to another slot is never built.
; CHECK-LABEL: @presplit(
; CHECK-NOT: i64
; CHECK: fadd float
define float @presplit(float %x, float %y) {
  %a = alloca i64
  %b = alloca i64
  %a1 = getelementptr inbounds i8, ptr %a, i32 4
  %b1 = getelementptr inbounds i8, ptr %b, i32 4
  store float %x, ptr %a
  store float %y, ptr %a1
  %both = load i64, ptr %a
  store i64 %both, ptr %b
  %p = load float, ptr %b
  %q = load float, ptr %b1
  %sum = fadd float %p, %q
  ret float %sum
}

; CHECK-LABEL: @across_a_loop(
; CHECK: loop:
; CHECK-DAG: phi i32 [ 0, %entry ], [ %next, %loop ]
; CHECK-DAG: phi i16 [ 1, %entry ], [ %twice, %loop ]
define i16 @across_a_loop(i32 noundef %n) {
entry:
  %state = alloca { i32, i16 }
  %power = getelementptr inbounds { i32, i16 }, ptr %state, i32 0, i32 1
  store i32 0, ptr %state
  store i16 1, ptr %power
  br label %loop
loop:
  %i = load i32, ptr %state
  %p = load i16, ptr %power
  %next = add i32 %i, 1
  %twice = shl i16 %p, 1
  store i32 %next, ptr %state
  store i16 %twice, ptr %power
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i16 %p
}

; The second round finds the struct once the slot with its address is gone.
; CHECK-LABEL: @address_in_a_slot(
; CHECK-NEXT: ret i32 %x
define i32 @address_in_a_slot(i32 %x) {
  %pair = alloca { i32, i32 }
  %holder = alloca { i64, ptr }
  %field = getelementptr inbounds { i64, ptr }, ptr %holder, i32 0, i32 1
  store ptr %pair, ptr %field
  %address = load ptr, ptr %field
  store i32 %x, ptr %address
  %value = load i32, ptr %pair
  ret i32 %value
}

; CHECK-LABEL: @dead_uses(
; CHECK-NOT: store
; CHECK: ret i32 7
define i32 @dead_uses(i1 noundef %never, ptr %elsewhere) {
entry:
  %slot = alloca i32
  store i32 7, ptr %slot
  call void @llvm.memcpy.p0.p0.i64(ptr %slot, ptr %elsewhere, i64 0, i1 false)
  call void @llvm.memmove.p0.p0.i64(ptr %slot, ptr %slot, i64 4, i1 false)
  %unused = select i1 %never, ptr %slot, ptr %elsewhere
  br i1 %never, label %outside, label %done
outside:
  %past = getelementptr i8, ptr %slot, i64 8
  store i32 1, ptr %past
  br label %done
done:
  %value = load i32, ptr %slot
  ret i32 %value
}

; CHECK-LABEL: @restart(
; CHECK-NEXT: %masked = and i32 undef, 0
define i32 @restart(i32 %stale) {
  %slot = alloca [2 x i32]
  call void @llvm.lifetime.start.p0(ptr %slot)
  store i32 %stale, ptr %slot
  call void @llvm.lifetime.end.p0(ptr %slot)
  call void @llvm.lifetime.start.p0(ptr %slot)
  %fresh = load i32, ptr %slot
  %masked = and i32 %fresh, 0
  ret i32 %masked
}

; CHECK-LABEL: @huge_array(
; CHECK-NEXT: ret i32 -16843010
define i32 @huge_array() {
  %array = alloca [4096 x i32]
  call void @llvm.memset.p0.i64(ptr %array, i8 -2, i64 16384, i1 false)
  %far = getelementptr inbounds i32, ptr %array, i64 4000
  %value = load i32, ptr %far
  ret i32 %value
}

; CHECK-LABEL: @atomic(
; CHECK-NEXT: ret i32 %x
define i32 @atomic(i32 %x) {
  %slot = alloca [2 x i32]
  store atomic i32 %x, ptr %slot seq_cst, align 4
  %value = load atomic i32, ptr %slot acquire, align 4
  ret i32 %value
}

; CHECK-LABEL: @promise_is_kept(
; CHECK-NEXT: [[HOLDS:%.*]] = icmp ne ptr %p, null
; CHECK-NEXT: call void @llvm.assume(i1 [[HOLDS]])
define ptr @promise_is_kept(ptr %p) {
  %slot = alloca [2 x ptr]
  store ptr %p, ptr %slot
  %value = load ptr, ptr %slot, !nonnull !{}, !noundef !{}
  ret ptr %value
}
